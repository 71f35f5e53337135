//! A tile in every cell, each within its cell's conditions, where neighbours need not match.
//!
//! A mismatch moves on when a cell takes a tile that fits it and differs on just one other side. A breadth-first
//! search for such a chain that ends well is an augmenting path for dominoes and ice, and maze routing for wires.

use rustc_hash::FxHashMap;

use super::patch::Progress;
use super::row::Choices;
use super::rule::{ANY, RowRules, Rule};
use crate::solver::model::context::Context;
use crate::solver::model::random::mix;
use crate::solver::model::worker::Ticks;
use crate::wang::{Color, NO_TILE, Region, Side, Tile, TileId};

const TICKS_PER_CELL: Ticks = 25;
const TICKS_PER_STEP: Ticks = 45;
const TICKS_PER_TILE: Ticks = 10;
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
    /// The search for a chain, and how many of its steps have been followed.
    steps: Vec<Step>,
    followed: u32,
    is_reached: Vec<bool>,
}

impl<'a> Draft<'a> {
    /// What it takes at most before any chain is sought.
    pub fn first_bytes(region: &Region) -> u64 {
        let sides: u64 = region.edges().iter().map(|run| u64::from(run.len)).sum();
        let ruled = sides + region.pins().len() as u64 + region.positions() - region.active_cells();
        let rules = 2 * ruled.min(region.positions()) + 2 * u64::from(region.width());
        7 * region.positions() + rules * size_of::<Rule>() as u64
    }

    /// What its chains may take before the next look.
    pub fn chain_bytes(&self) -> u64 {
        (3 * self.steps.capacity() * size_of::<Step>()) as u64
    }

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
        Self { context, tiles, ruled_by, rules, by_three_sides, steps: Vec::new(), followed: 0, is_reached }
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
    pub fn facing(&self, (cell, side): Seam) -> Option<(Seam, Color)> {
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

    /// Lays the tile closest to a `background`, or else one that fits to the north and west if it can.
    /// `None` if the cell allows no tile.
    pub fn sketch(
        &mut self,
        cell: u32,
        background: Option<TileId>,
        choices: &Choices,
        ticks: &mut Ticks,
    ) -> Option<()> {
        let (rule, set) = (*self.rule(cell), self.context.tiles().tiles());
        *ticks += TICKS_PER_CELL;
        if rule.is_hole {
            return Some(());
        }
        let mut is_allowed = |&&tile: &&TileId| {
            *ticks += TICKS_PER_TILE;
            set.get(usize::from(tile)).is_some_and(|&colors| rule.allows(tile, colors))
        };
        let any = rule.pinned.unwrap_or_else(|| choices.fitting([ANY; 2]));
        self.tiles[cell as usize] = match background {
            Some(tile) if is_allowed(&&tile) => tile,
            Some(background) => {
                let differs =
                    |tile: TileId, side: usize| self.colors(tile)[side] != self.colors(background)[side];
                *any.iter()
                    .filter(is_allowed)
                    .min_by_key(|&&tile| (0..4).filter(|&side| differs(tile, side)).count())?
            }
            None => {
                let [north, west] = [Side::North, Side::West]
                    .map(|side| self.facing((cell, side)).map_or(ANY, |facing| facing.1));
                let corners = [[north, west], [north, ANY], [ANY, west]]
                    .into_iter()
                    .filter(|&corner| corner != [ANY; 2]);
                *corners.flat_map(|corner| choices.fitting(corner)).chain(any).find(is_allowed)?
            }
        };
        Some(())
    }

    pub fn is_seeking(&self) -> bool {
        !self.steps.is_empty()
    }

    /// Begins to seek a chain that ends a mismatch from one of its cells, and makes no other.
    pub fn seek(&mut self, start: Seam) {
        let (_, color) = self.facing(start).expect("a mismatch has two cells");
        self.steps.push(Step { seam: start, color, previous: NO_STEP, previous_tile: NO_TILE });
        (self.is_reached[start.0 as usize], self.followed) = (true, 0);
    }

    /// Follows one step, and lays the chain if that completes it.
    pub fn follow(&mut self, luck: u64, ticks: &mut Ticks) -> Progress {
        let end = self.branch(luck, ticks);
        if end.is_none() && self.followed as usize + 1 < self.steps.len() {
            self.followed += 1;
            return Progress::Pending;
        }
        let (mut step, mut tile) = end.map_or((NO_STEP, NO_TILE), |tile| (self.followed, tile));
        while let Some(&Step { seam: (cell, _), previous, previous_tile, .. }) = self.steps.get(step as usize)
        {
            self.tiles[cell as usize] = tile;
            (step, tile) = (previous, previous_tile);
        }
        self.steps.drain(..).for_each(|step| self.is_reached[step.seam.0 as usize] = false);
        if end.is_some() { Progress::Found } else { Progress::Failed }
    }

    /// Adds the steps that the next one leads to, or returns a tile that ends the chain. No cell is on it twice.
    fn branch(&mut self, luck: u64, ticks: &mut Ticks) -> Option<TileId> {
        let Step { seam: (cell, entry), color, .. } = self.steps[self.followed as usize];
        let (wanted, turn) =
            (with(self.colors(self.tiles[cell as usize]), entry, color), mix(luck, cell.into()) % 4);
        *ticks += TICKS_PER_STEP;
        for exit in (0..4).map(|side| Side::ALL[(side + turn as usize) % 4]).filter(|&side| side != entry) {
            let Some(tiles) = self.by_three_sides.get(&with(wanted, exit, ANY)) else { continue };
            let facing = self.facing((cell, exit));
            // The first cell's side is about to change.
            if facing.is_some_and(|(seam, _)| seam == self.steps[0].seam) {
                continue;
            }
            for &tile in tiles {
                let color = self.colors(tile)[exit as usize];
                *ticks += TICKS_PER_TILE;
                if !self.rule(cell).allows(tile, self.colors(tile)) {
                    continue;
                }
                match facing.filter(|&(_, shown)| color != shown && color != wanted[exit as usize]) {
                    None => return Some(tile),
                    Some((seam, _)) if !std::mem::replace(&mut self.is_reached[seam.0 as usize], true) => {
                        self.steps.push(Step { seam, color, previous: self.followed, previous_tile: tile });
                    }
                    Some(_) => {}
                }
            }
        }
        None
    }
}

#[inline(always)]
fn with(mut colors: Tile, side: Side, color: Color) -> Tile {
    colors[side as usize] = color;
    colors
}
