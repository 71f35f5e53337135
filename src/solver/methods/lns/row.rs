//! Filling one row to fit the row above. A row is a chain, so backtracking that remembers its dead ends takes linear
//! time, and finds a way whenever there is one.

use crate::collections::ClaimedMap;
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::model::{ANY, CellRules, Rule, Task, TileLists, Window, shows, with_color};
use crate::solver::random::{WeightedDraw, mix};
use crate::solver::turn::Turn;
use crate::wang::tiling::Cell;
use crate::wang::{Color, Side, Tile, TileId};

const TICKS_PER_CELL: Ticks = 10;
const TICKS_PER_TILE: Ticks = 3;
const TICKS_PER_DEAD_END: Ticks = 36;

pub struct Row<'a> {
    task: Task<'a>,
    /// The tiles for each north and west colour, in the order of preference.
    by_corner: TileLists,
    /// With a seed, tiles are drawn by their weights instead.
    seed: Option<u64>,
    rules: CellRules,
    pub y: u32,
    /// The cells before this one are laid.
    pub x: u32,
    /// No step back goes past this cell.
    floor: u32,
    /// The furthest cell at which no tile fitted.
    furthest: u32,
    /// Whether every way has failed. It then lays the cells up to `furthest` once more, to be repaired there.
    is_returning: bool,
    /// Cells, each with a west colour from which the row cannot be finished.
    dead_ends: ClaimedMap<(u32, Color), ()>,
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
    pub fn new(task: Task<'a>, by_corner: TileLists, seed: Option<u64>) -> Self {
        let (rules, dead_ends) = (CellRules::new(task.memory), ClaimedMap::new(task.memory));
        Self {
            task,
            by_corner,
            seed,
            rules,
            y: 0,
            x: 0,
            floor: 0,
            furthest: 0,
            is_returning: false,
            dead_ends,
        }
    }

    pub fn start(&mut self, y: u32, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let row = Window { x: 0, y, width: self.task.region.width(), height: 1 };
        self.rules.read(self.task.region, self.task.conditions(turn)?, row, turn)?;
        self.y = y;
        self.resume_at(0);
        Ok(())
    }

    /// Goes on after the cells before `x` have been laid by other means.
    pub fn resume_at(&mut self, x: u32) {
        (self.x, self.floor, self.furthest, self.is_returning) = (x, x, x, false);
        self.forget_dead_ends();
    }

    /// Clearing would take as long as the map has ever been, so it is replaced.
    fn forget_dead_ends(&mut self) {
        if !self.dead_ends.is_empty() {
            self.dead_ends = ClaimedMap::new(self.task.memory);
        }
    }

    /// Lays tiles in `cells`, which are the whole tiling, for about `budget`.
    pub fn fill<T: Cell>(
        &mut self,
        cells: &mut [T],
        budget: Ticks,
        turn: &mut Turn<'_>,
    ) -> Result<Filling, OutOfMemory> {
        let (region, mut ticks) = (self.task.region, 0);
        let filling = loop {
            if self.x == region.width() {
                break Filling::Done;
            } else if ticks > budget {
                break Filling::Pending;
            }
            ticks += TICKS_PER_CELL;
            let (index, rule) =
                (self.y as usize * region.width() as usize + self.x as usize, self.rules.at(self.x, 0));
            if rule.is_hole() {
                cells[index] = T::EMPTY;
                self.resume_at(self.x + 1);
                continue;
            }
            if self.is_returning && self.x == self.furthest {
                break Filling::Stuck;
            }
            let around = self.colors_around(cells, index);
            if let Some(tile) =
                self.choose(rule, around, self.seed.map(|seed| mix(seed, index as u64)), &mut ticks)
            {
                cells[index] = T::from_tile(tile);
                self.x += 1;
                // Round a cylinder the last cell has to fit the first, so the dead ends hold only while that stays.
                self.floor = self.floor.max(region.wrap().x.into());
                continue;
            }
            (ticks, turn.conflicts) = (ticks + TICKS_PER_DEAD_END, turn.conflicts + 1);
            let from_any_west = with_color(around, Side::West, ANY);
            if self.x >= self.furthest && self.choose(rule, from_any_west, None, &mut ticks).is_none() {
                break Filling::Stuck;
            }
            self.step_back(around[Side::West as usize])?;
        };
        turn.charge(ticks);
        Ok(filling)
    }

    /// Notes that the current cell has no tile after this west colour, and goes back to the cell before.
    fn step_back(&mut self, west: Color) -> Result<(), OutOfMemory> {
        self.furthest = self.furthest.max(self.x);
        if self.x > self.floor {
            self.dead_ends.insert((self.x, west), ())?;
            self.x -= 1;
        } else {
            assert!(!self.is_returning, "the furthest cell has been reached before");
            self.forget_dead_ends();
            self.is_returning = true;
        }
        Ok(())
    }

    /// The colours that the laid neighbours of the current cell show it.
    #[inline(always)]
    fn colors_around<T: Cell>(&self, cells: &[T], index: usize) -> Tile {
        let (region, tiles) = (self.task.region, self.task.tiles.tiles());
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

    /// A tile for the current cell that leads to no known dead end: the first, or one drawn by the `random` number.
    #[inline(always)]
    fn choose(&self, rule: Rule, around: Tile, random: Option<u64>, ticks: &mut Ticks) -> Option<TileId> {
        let (Task { tiles, region, .. }, [north, east, south, west]) = (self.task, around);
        let fits_anyway = rule == Rule::FREE && [east, south] == [ANY; 2] && self.x >= self.furthest;
        let is_allowed = |tile: TileId| {
            let colors = tiles.tiles()[usize::from(tile)];
            shows(colors, around)
                && rule.allows(region, tile, colors)
                && !self.dead_ends.contains_key(&(self.x + 1, colors[Side::East as usize]))
        };
        let fitting = self.by_corner.fitting([north, ANY, ANY, west]).iter().copied();
        let mut allowed =
            fitting.inspect(|_| *ticks += TICKS_PER_TILE).filter(|&tile| fits_anyway || is_allowed(tile));
        let Some(random) = random else { return allowed.next() };
        let mut draw = WeightedDraw::new(random);
        allowed.for_each(|tile| {
            draw.offer(tile, tiles.draw_weights().map_or(1.0, |weights| weights[usize::from(tile)]))
        });
        draw.chosen
    }
}
