//! Mending the mismatches of a draft one by one. Those that are left come first the next time. Answers SAT only.

use super::draft::{Draft, Seam};
use super::row::Choices;
use crate::solver::optimized::conditions::Conditions;
use crate::solver::optimized::context::Context;
use crate::solver::optimized::random::mix;
use crate::solver::optimized::technique::{Effort, Outcome, Technique, Ticks};
use crate::solver::{Claim, OutOfMemory};
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{Tile, TileId, Tiling};

const TICKS_PER_CELL: Ticks = 30;
const TICKS_PER_TILE: Ticks = 200;
const TICKS_PER_MISMATCH: Ticks = 20;
/// A sketch is hopeless once a try has left so many more mismatches than it has mended.
const MOST_BEHIND: usize = 8;
/// Each sketch gets so many more tries than the one before.
const MORE_TRIES: u64 = 8;

pub struct Chains<'a> {
    context: Context<'a>,
    draft: Option<(Draft<'a>, Claim)>,
    sketches: u64,
    hopeless: u32,
    attempt: Option<Attempt>,
}

/// The tries on one sketch.
struct Attempt {
    sketch: Vec<TileId>,
    /// In the order in which they are mended.
    mismatches: Vec<Seam>,
    /// How many of them this try has come to, and how many it could not mend.
    next: usize,
    failures: usize,
    tries: u64,
}

impl<'a> Chains<'a> {
    /// `None` if there is nothing to mend, or a cell is its own neighbour.
    pub fn new(context: Context<'a>) -> Option<Self> {
        let applies = context.region.prescribes_anything() && !super::is_thin(context.region);
        applies.then_some(Self { context, draft: None, sketches: 0, hopeless: 0, attempt: None })
    }

    /// Every other sketch is on a tile that matches itself, if there is one, and the boundary, if it can.
    fn background(&self) -> Option<TileId> {
        let (tiles, edges) = (self.context.tiles().tiles(), self.context.region.edges());
        let plain = (0..).zip(tiles).filter(|(_, [north, east, south, west])| north == south && east == west);
        let agreement = |colors: &Tile| {
            edges.iter().take(16).filter(|run| colors[run.side as usize] == run.color).count()
        };
        let rank = |&(tile, colors): &(TileId, &Tile)| (agreement(colors), mix(self.sketches, tile.into()));
        plain.max_by_key(rank).map(|(tile, _)| tile).filter(|_| self.sketches.is_multiple_of(2))
    }

    /// `None` if a cell allows no tile.
    fn sketch(&mut self, draft: &mut Draft<'_>, effort: &mut Effort) -> Option<Attempt> {
        effort.ticks += TICKS_PER_TILE * self.context.tiles().len() as Ticks;
        let choices = Choices::new(self.context.tiles(), self.sketches / 2);
        let mismatches = draft.sketch(self.background(), &choices, &mut effort.ticks)?;
        self.sketches += 1;
        Some(Attempt { sketch: draft.tiles.clone(), mismatches, next: 0, failures: 0, tries: 0 })
    }

    fn tiling(&self, draft: &Draft<'_>) -> Result<Tiling, OutOfMemory> {
        let mut tiling = self.context.blank_tiling(Layout::Rows)?;
        with_cells!(&mut tiling.cells, cells => {
            cells.iter_mut().zip(&draft.tiles).for_each(|(cell, &tile)| *cell = Cell::from_tile(tile));
        });
        Ok(tiling)
    }
}

impl Attempt {
    /// Mends the next mismatch, or ends a try. Returns whether none is left.
    fn step(&mut self, draft: &mut Draft<'_>, effort: &mut Effort) -> bool {
        effort.ticks += TICKS_PER_MISMATCH;
        if let Some(&seam) = self.mismatches.get(self.next) {
            self.next += 1;
            if draft.is_mismatched(seam)
                && !draft.mend(seam, mix(self.tries, self.next as u64), &mut effort.ticks)
            {
                (self.failures, effort.conflicts) = (self.failures + 1, effort.conflicts + 1);
            }
            return false;
        }
        self.mismatches.sort_by_cached_key(|&seam| !draft.is_mismatched(seam));
        if self.mismatches.first().is_none_or(|&seam| !draft.is_mismatched(seam)) {
            return true;
        }
        effort.ticks += TICKS_PER_MISMATCH * self.mismatches.len() as Ticks + self.sketch.len() as Ticks / 8;
        draft.tiles.copy_from_slice(&self.sketch);
        (self.next, self.failures, self.tries) = (0, 0, self.tries + 1);
        false
    }
}

impl Technique for Chains<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let (context, end) = (self.context, effort.ticks + budget);
        let (mut draft, claim) = match self.draft.take() {
            Some(draft) => draft,
            None => {
                let bytes_per_cell = Draft::BYTES_PER_CELL + (2 + 6 * size_of::<Seam>()) as u64;
                let claim = context.memory().claim(bytes_per_cell * context.region.positions())?;
                effort.ticks +=
                    Conditions::cost(context.region) + TICKS_PER_TILE * context.tiles().len() as Ticks;
                (Draft::new(context), claim)
            }
        };
        let Some(mut attempt) = self.attempt.take().or_else(|| self.sketch(&mut draft, effort)) else {
            return Ok(Outcome::Exhausted);
        };
        self.attempt = loop {
            if attempt.step(&mut draft, effort) {
                return self.tiling(&draft).map(Outcome::Tiled);
            } else if 2 * attempt.failures > attempt.next + MOST_BEHIND {
                self.hopeless += 1;
                break None;
            } else if attempt.tries > MORE_TRIES * self.sketches {
                break None;
            } else if effort.ticks >= end {
                break Some(attempt);
            }
        };
        self.draft = Some((draft, claim));
        Ok(Outcome::PAUSED)
    }

    fn next_step(&self) -> Ticks {
        let (region, tiles) = (self.context.region, self.context.tiles().len() as Ticks);
        if self.attempt.is_some() { 0 } else { TICKS_PER_CELL * region.positions() + TICKS_PER_TILE * tiles }
    }

    /// It is on its way while a first try has mended every mismatch so far.
    fn promise(&self) -> f32 {
        let is_unbeaten = |attempt: &Attempt| attempt.tries == 0 && attempt.failures == 0;
        (if self.attempt.as_ref().is_some_and(is_unbeaten) { 4.0 } else { 1.0 }) / (1 + self.hopeless) as f32
    }
}
