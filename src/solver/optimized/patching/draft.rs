//! A tile in every cell, each within its cell's conditions, where neighbours need not match.
//!
//! A mismatch moves on when a cell takes a tile that fits it and differs on just one other side. A breadth-first
//! search for such a chain that ends well is an augmenting path for dominoes and ice, and maze routing for wires.

use rustc_hash::FxHashMap;

use super::row::Choices;
use super::rule::{ANY, RowRules, Rule};
use crate::solver::optimized::context::Context;
use crate::solver::optimized::random::mix;
use crate::solver::optimized::technique::Ticks;
use crate::wang::{Color, NO_TILE, Side, Tile, TileId};

const TICKS_PER_CELL: Ticks = 25;
const TICKS_PER_STEP: Ticks = 70;
const NO_STEP: u32 = u32::MAX;

/// A side of the cell with this number, counted row by row.
pub type Seam = (u32, Side);

/// A cell on a chain, which must take another colour on one side.
#[derive(Clone, Copy)]
struct Step {
    seam: Seam,
    color: Color,
    /// The step before, and the tile that its cell takes.
    previous: u32,
    previous_tile: TileId,
}

pub struct Draft<'a> {
    context: Context<'a>,
    pub tiles: Vec<TileId>,
    /// The number of each cell's rule. The first is free.
    ruled_by: Vec<u32>,
    rules: Vec<Rule<'a>>,
    /// The tiles with three given colours and [`ANY`].
    by_three_sides: FxHashMap<Tile, Vec<TileId>>,
    steps: Vec<Step>,
    is_reached: Vec<bool>,
}

impl<'a> Draft<'a> {
    /// With a rule and a step for every cell.
    pub const BYTES_PER_CELL: u64 = 7 + 2 * (size_of::<Rule>() + size_of::<Step>()) as u64;

    /// A draft with no tiles yet.
    pub fn new(context: Context<'a>) -> Self {
        let (region, mut by_three_sides) = (context.region, FxHashMap::<_, Vec<_>>::default());
        for ((tile, &colors), side) in
            (0..).zip(context.tiles().tiles()).flat_map(|tile| Side::ALL.map(|side| (tile, side)))
        {
            by_three_sides.entry(with(colors, side, ANY)).or_default().push(tile);
        }
        let positions = region.positions() as usize;
        let (mut ruled_by, mut rules, mut row) =
            (vec![0; positions], vec![Rule::FREE], RowRules::new(region.width()));
        for (y, ruled_by) in (0..).zip(ruled_by.chunks_mut(region.width() as usize)) {
            row.read(context, y);
            for x in row.ruled.iter().map(|&x| x as usize) {
                if ruled_by[x] == 0 {
                    ruled_by[x] = rules.len() as u32;
                    rules.push(row.rules[x]);
                }
            }
        }
        let (tiles, is_reached) = (vec![NO_TILE; positions], vec![false; positions]);
        Self { context, tiles, ruled_by, rules, by_three_sides, steps: Vec::new(), is_reached }
    }

    fn rule(&self, cell: u32) -> &Rule<'a> {
        &self.rules[self.ruled_by[cell as usize] as usize]
    }

    #[inline(always)]
    fn colors(&self, tile: TileId) -> Tile {
        self.context.tiles().tiles()[usize::from(tile)]
    }

    /// The other half of a seam and its colour, if there is a tile.
    #[inline(always)]
    fn facing(&self, (cell, side): Seam) -> Option<(Seam, Color)> {
        let (region, width) = (self.context.region, self.context.region.width());
        let (x, y) = region.position_across(cell % width, cell / width, side)?;
        let tile = Some(self.tiles[(y * width + x) as usize]).filter(|&tile| tile != NO_TILE)?;
        Some(((y * width + x, side.opposite()), self.colors(tile)[side.opposite() as usize]))
    }

    pub fn is_mismatched(&self, seam @ (cell, side): Seam) -> bool {
        let tile = self.tiles[cell as usize];
        tile != NO_TILE
            && self.facing(seam).is_some_and(|(_, color)| color != self.colors(tile)[side as usize])
    }

    /// Lays the tiles closest to a `background`, or else ones that fit to the north and west where they can.
    /// Returns the mismatches, or `None` if a cell allows no tile.
    pub fn sketch(
        &mut self,
        background: Option<TileId>,
        choices: &Choices,
        ticks: &mut Ticks,
    ) -> Option<Vec<Seam>> {
        self.tiles.fill(NO_TILE);
        let mut mismatches = Vec::new();
        for cell in 0..self.tiles.len() as u32 {
            let rule = *self.rule(cell);
            *ticks += TICKS_PER_CELL;
            if rule.is_hole {
                continue;
            }
            let mut is_allowed = |&&tile: &&TileId| {
                *ticks += 10;
                rule.allows(tile, self.colors(tile))
            };
            self.tiles[cell as usize] = match background {
                Some(tile) if is_allowed(&&tile) => tile,
                Some(background) => {
                    let distance = |&&tile: &&TileId| {
                        (0..4)
                            .filter(|&side| self.colors(tile)[side] != self.colors(background)[side])
                            .count()
                    };
                    *choices.fitting([ANY; 2]).iter().filter(is_allowed).min_by_key(distance)?
                }
                None => {
                    let [north, west] = [Side::North, Side::West]
                        .map(|side| self.facing((cell, side)).map_or(ANY, |facing| facing.1));
                    let corners = [[north, west], [north, ANY], [ANY, west], [ANY, ANY]];
                    *corners.into_iter().flat_map(|corner| choices.fitting(corner)).find(is_allowed)?
                }
            };
            mismatches.extend(
                Side::ALL.map(|side| (cell, side)).into_iter().filter(|&seam| self.is_mismatched(seam)),
            );
        }
        Some(mismatches)
    }

    /// Ends a mismatch by a chain from either of its cells, and makes no other. Returns whether it could.
    pub fn mend(&mut self, seam: Seam, luck: u64, ticks: &mut Ticks) -> bool {
        let (other, _) = self.facing(seam).expect("a mismatch has two cells");
        let ends = if luck.is_multiple_of(2) { [seam, other] } else { [other, seam] };
        ends.into_iter().any(|start| {
            let end = self.find_chain(start, luck);
            *ticks += TICKS_PER_STEP * (1 + self.steps.len() as Ticks);
            let (mut step, mut tile) = end.unwrap_or((NO_STEP, NO_TILE));
            while let Some(&Step { seam: (cell, _), previous, previous_tile, .. }) =
                self.steps.get(step as usize)
            {
                self.tiles[cell as usize] = tile;
                (step, tile) = (previous, previous_tile);
            }
            self.steps.drain(..).for_each(|step| self.is_reached[step.seam.0 as usize] = false);
            end.is_some()
        })
    }

    /// The last step of a chain, and the tile that its cell takes. No cell is on it twice.
    fn find_chain(&mut self, start: Seam, luck: u64) -> Option<(u32, TileId)> {
        let (other_half, color) = self.facing(start)?;
        self.steps.push(Step { seam: start, color, previous: NO_STEP, previous_tile: NO_TILE });
        self.is_reached[start.0 as usize] = true;
        let mut index = 0;
        while let Some(&Step { seam: (cell, entry), color, .. }) = self.steps.get(index as usize) {
            let (wanted, turn) =
                (with(self.colors(self.tiles[cell as usize]), entry, color), mix(luck, cell.into()) as usize);
            for exit in (0..4).map(|side| Side::ALL[(side + turn % 4) % 4]) {
                if exit == entry || (cell, exit) == other_half {
                    continue;
                }
                let Some(tiles) = self.by_three_sides.get(&with(wanted, exit, ANY)) else { continue };
                let facing = self.facing((cell, exit));
                for &tile in tiles {
                    let color = self.colors(tile)[exit as usize];
                    if !self.rule(cell).allows(tile, self.colors(tile)) {
                        continue;
                    }
                    match facing.filter(|&(_, shown)| color != shown && color != wanted[exit as usize]) {
                        None => return Some((index, tile)),
                        Some((seam, _))
                            if !std::mem::replace(&mut self.is_reached[seam.0 as usize], true) =>
                        {
                            self.steps.push(Step { seam, color, previous: index, previous_tile: tile });
                        }
                        Some(_) => {}
                    }
                }
            }
            index += 1;
        }
        None
    }
}

#[inline(always)]
fn with(mut colors: Tile, side: Side, color: Color) -> Tile {
    colors[side as usize] = color;
    colors
}
