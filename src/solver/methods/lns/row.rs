//! Filling one row to fit the row above. A row is a chain, so backtracking that remembers its dead
//! ends takes linear time, and finds a way whenever there is one.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rule::{ANY, RowRules, Rule, shows};
use crate::solver::model::context::Context;
use crate::solver::model::random::{fraction, mix};
use crate::solver::model::worker::{Effort, Ticks};
use crate::wang::tiling::Cell;
use crate::wang::{Color, Side, Tile, TileId, TileSet};

const TICKS_PER_CELL: Ticks = 12;

/// The tiles for each north and west colour, in an order of preference.
pub struct Choices {
    tiles: Vec<TileId>,
    by_corner: FxHashMap<[Color; 2], Range<u32>>,
}

impl Choices {
    /// Attempt 0 prefers the tiles in the set's own order.
    pub fn new(set: &TileSet, attempt: u64) -> Self {
        let mut entries = Vec::with_capacity(4 * set.len());
        for (tile, &[north, _, _, west]) in (0..).zip(set.tiles()) {
            let rank = if attempt == 0 { 0 } else { mix(attempt, u64::from(tile)) };
            entries.extend(
                [[north, west], [ANY, west], [north, ANY], [ANY, ANY]].map(|corner| (corner, rank, tile)),
            );
        }
        entries.sort_unstable();
        let mut by_corner = FxHashMap::default();
        for (place, &(corner, ..)) in (0..).zip(&entries) {
            by_corner.entry(corner).or_insert(place..place).end += 1;
        }
        Self { tiles: entries.into_iter().map(|(.., tile)| tile).collect(), by_corner }
    }

    #[inline]
    pub fn fitting(&self, corner: [Color; 2]) -> &[TileId] {
        self.by_corner
            .get(&corner)
            .map_or(&[], |places| &self.tiles[places.start as usize..places.end as usize])
    }
}

pub struct Row<'a> {
    context: Context<'a>,
    pub y: u32,
    /// The cells before this one are laid.
    pub x: u32,
    /// No step back goes past this cell.
    floor: u32,
    /// The furthest cell at which no tile fitted, and whether it is going back there to give up.
    furthest: u32,
    is_returning: bool,
    /// Cells, each with a west colour from which the row cannot be finished.
    dead_ends: FxHashSet<(u32, Color)>,
    row: RowRules<'a>,
}

/// How a row stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filling {
    Done,
    Pending,
    /// No way of laying the cells so far lets the next one have a tile.
    Stuck,
}

impl<'a> Row<'a> {
    /// The memory that it takes for each column, with a dead end in each.
    pub const BYTES_PER_CELL: u64 = size_of::<Rule>() as u64 + 40;

    pub fn new(context: Context<'a>) -> Self {
        let (row, dead_ends) = (RowRules::new(context.region.width()), FxHashSet::default());
        Self { context, y: 0, x: 0, floor: 0, furthest: 0, is_returning: false, dead_ends, row }
    }

    pub fn start(&mut self, y: u32) {
        self.row.read(self.context, y);
        self.y = y;
        self.resume_at(0);
    }

    /// Goes on after cells up to `x` have been laid by other means.
    pub fn resume_at(&mut self, x: u32) {
        (self.x, self.floor, self.furthest, self.is_returning) = (x, x, x, false);
        if !self.dead_ends.is_empty() {
            self.dead_ends = FxHashSet::default();
        }
    }

    /// Lays tiles in `cells`, the whole tiling, for about `budget`. With a `seed`, it draws them by weight.
    pub fn fill<T: Cell>(
        &mut self,
        cells: &mut [T],
        choices: &Choices,
        seed: Option<u64>,
        budget: Ticks,
        effort: &mut Effort,
    ) -> Filling {
        let (region, mut steps) = (self.context.region, 0);
        let filling = loop {
            if self.x == region.width() {
                break Filling::Done;
            } else if steps > budget / TICKS_PER_CELL {
                break Filling::Pending;
            }
            steps += 1;
            let index = self.y as usize * region.width() as usize + self.x as usize;
            if self.row.rules[self.x as usize].is_hole {
                cells[index] = T::EMPTY;
                self.resume_at(self.x + 1);
                continue;
            }
            if self.is_returning && self.x == self.furthest {
                break Filling::Stuck;
            }
            let around = self.colors_around(cells, index);
            if let Some(tile) = self.choose(choices, around, seed.map(|seed| mix(seed, index as u64))) {
                cells[index] = T::from_tile(tile);
                self.x += 1;
                // The last cell has to fit the first, so what is known of dead ends rests on that.
                self.floor = self.floor.max(region.wrap().x.into());
                continue;
            }
            (steps, effort.conflicts) = (steps + 3, effort.conflicts + 1);
            let from_any_west = [around[0], around[1], around[2], ANY];
            if self.x >= self.furthest && self.choose(choices, from_any_west, None).is_none() {
                break Filling::Stuck;
            }
            self.furthest = self.furthest.max(self.x);
            if self.x > self.floor {
                self.dead_ends.insert((self.x, around[Side::West as usize]));
                self.x -= 1;
            } else {
                assert!(!self.is_returning, "the furthest cell has been reached before");
                (self.dead_ends, self.is_returning) = (FxHashSet::default(), true);
            }
        };
        effort.ticks += TICKS_PER_CELL * steps;
        filling
    }

    /// The colours that the laid neighbours of the current cell show it.
    #[inline(always)]
    fn colors_around<T: Cell>(&self, cells: &[T], index: usize) -> Tile {
        let (region, tiles) = (self.context.region, self.context.tiles().tiles());
        let (x, y, width) = (self.x as usize, self.y as usize, region.width() as usize);
        let shown = |is_laid: bool, index: usize, side: Side| {
            let tile = is_laid.then(|| tiles.get(usize::from(cells[index].tile()))).flatten();
            tile.map_or(ANY, |colors| colors[side as usize])
        };
        [
            shown(y > 0, index.wrapping_sub(width), Side::South),
            shown(region.wrap().x && x + 1 == width, index - x, Side::West),
            shown(region.wrap().y && self.y + 1 == region.height(), x, Side::North),
            shown(x > 0, index.wrapping_sub(1), Side::East),
        ]
    }

    #[inline(always)]
    fn choose(&self, choices: &Choices, around: Tile, random: Option<u64>) -> Option<TileId> {
        let (set, rule, [north, east, south, west]) =
            (self.context.tiles(), &self.row.rules[self.x as usize], around);
        let is_plain = rule.allows_all() && [east, south] == [ANY; 2] && self.x >= self.furthest;
        let is_allowed = |&tile: &TileId| {
            let colors = set.tiles()[usize::from(tile)];
            shows(colors, around)
                && rule.allows(tile, colors)
                && !self.dead_ends.contains(&(self.x + 1, colors[Side::East as usize]))
        };
        let mut allowed =
            choices.fitting([north, west]).iter().copied().filter(|tile| is_plain || is_allowed(tile));
        let Some(random) = random else { return allowed.next() };
        let weight = |tile: TileId| set.weights().map_or(1.0, |weights| weights[usize::from(tile)]);
        let mut mark = fraction(random) * allowed.clone().map(weight).sum::<f64>();
        let mut chosen = None;
        for tile in allowed {
            chosen = if mark >= 0.0 { Some(tile) } else { chosen };
            mark -= weight(tile);
        }
        chosen
    }
}
