//! Mending the mismatches of a draft one by one. Those that are left come first the next time. Answers SAT only.

use super::draft::{Draft, Seam};
use super::patch::Progress;
use super::row::Choices;
use crate::solver::model::conditions::Conditions;
use crate::solver::model::context::Context;
use crate::solver::model::random::mix;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};
use crate::solver::{Claim, OutOfMemory};
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{NO_TILE, Side, Tile, TileId, Tiling};

const TICKS_PER_CELL: Ticks = 30;
const TICKS_PER_TILE: Ticks = 500;
const TICKS_PER_MISMATCH: Ticks = 20;
/// A sketch is hopeless once a try has left so many more mismatches than it has mended.
const MOST_BEHIND: usize = 8;
/// The method ends after so many hopeless sketches.
const MOST_HOPELESS: u32 = 8;
/// Each sketch gets so many more tries than the one before.
const MORE_TRIES: u64 = 8;

pub struct Chains<'a> {
    context: Context<'a>,
    /// With the claims of what is fixed, and of what grows.
    draft: Option<(Draft<'a>, [Claim; 2])>,
    sketches: u64,
    hopeless: u32,
    attempt: Option<Attempt>,
}

/// The tries on one sketch.
struct Attempt {
    background: Option<TileId>,
    choices: Choices,
    /// As far as it has been laid.
    sketch: Vec<TileId>,
    /// In the order in which they are mended.
    mismatches: Vec<Seam>,
    /// How many of them this try has come to, and how many it could not mend.
    next: usize,
    failures: usize,
    /// The other half of the seam under way, until a chain has been sought from there too.
    other_half: Option<Seam>,
    tries: u64,
    seed: u64,
    /// About the work of its chains.
    spent: Ticks,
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

    fn begin(&mut self, draft: &mut Draft<'_>, effort: &mut Effort) -> Attempt {
        effort.ticks += TICKS_PER_TILE * self.context.tiles().len() as Ticks;
        draft.tiles.fill(NO_TILE);
        let (background, seed) = (self.background(), self.sketches);
        self.sketches += 1;
        Attempt {
            background,
            choices: Choices::new(self.context.tiles(), seed),
            sketch: Vec::with_capacity(draft.tiles.len()),
            mismatches: Vec::new(),
            next: 0,
            failures: 0,
            other_half: None,
            tries: 0,
            seed,
            spent: 0,
        }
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
    /// Does a little. It fails if a cell allows no tile.
    fn step(&mut self, draft: &mut Draft<'_>, effort: &mut Effort) -> Progress {
        if self.sketch.len() < draft.tiles.len() {
            return self.sketch_next(draft, effort).map_or(Progress::Failed, |()| Progress::Pending);
        }
        let luck = mix(mix(self.seed, self.tries), self.next as u64);
        if draft.is_seeking() {
            if draft.follow(luck, &mut effort.ticks) == Progress::Failed {
                match self.other_half.take() {
                    Some(seam) => draft.seek(seam),
                    None => (self.failures, effort.conflicts) = (self.failures + 1, effort.conflicts + 1),
                }
            }
        } else if let Some(&seam) = self.mismatches.get(self.next) {
            (self.next, effort.ticks) = (self.next + 1, effort.ticks + TICKS_PER_MISMATCH);
            if let Some((other, _)) = draft.facing(seam).filter(|_| draft.is_mismatched(seam)) {
                let [first, second] = if luck.is_multiple_of(2) { [seam, other] } else { [other, seam] };
                draft.seek(first);
                self.other_half = Some(second);
            }
        } else {
            return self.end_try(draft, effort);
        }
        Progress::Pending
    }

    fn sketch_next(&mut self, draft: &mut Draft<'_>, effort: &mut Effort) -> Option<()> {
        let cell = self.sketch.len() as u32;
        draft.sketch(cell, self.background, &self.choices, &mut effort.ticks)?;
        self.sketch.push(draft.tiles[cell as usize]);
        let seams = Side::ALL.map(|side| (cell, side));
        self.mismatches.extend(seams.into_iter().filter(|&seam| draft.is_mismatched(seam)));
        Some(())
    }

    fn end_try(&mut self, draft: &mut Draft<'_>, effort: &mut Effort) -> Progress {
        self.mismatches.sort_by_cached_key(|&seam| !draft.is_mismatched(seam));
        if self.mismatches.first().is_none_or(|&seam| !draft.is_mismatched(seam)) {
            return Progress::Found;
        }
        effort.ticks += TICKS_PER_MISMATCH * self.mismatches.len() as Ticks + self.sketch.len() as Ticks / 8;
        draft.tiles.copy_from_slice(&self.sketch);
        (self.next, self.failures, self.tries) = (0, 0, self.tries + 1);
        Progress::Pending
    }

    /// The work left, while the first try has mended every mismatch so far.
    fn remaining(&self) -> Option<Ticks> {
        let is_unbeaten = self.tries == 0 && self.next > 1 && self.failures == 0;
        is_unbeaten.then(|| self.spent / self.next as Ticks * (self.mismatches.len() - self.next) as Ticks)
    }

    /// What it may take before the next look.
    fn bytes(&self) -> u64 {
        (self.sketch.capacity() * size_of::<TileId>() + 3 * self.mismatches.capacity() * size_of::<Seam>())
            as u64
    }
}

impl Worker for Chains<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let (context, end) = (self.context, effort.ticks + budget);
        let (mut draft, [fixed_claim, mut claim]) = match self.draft.take() {
            Some(draft) => draft,
            None => {
                let claims =
                    [context.memory().claim(Draft::first_bytes(context.region))?, context.memory().claim(0)?];
                effort.ticks +=
                    Conditions::cost(context.region) + TICKS_PER_TILE * context.tiles().len() as Ticks;
                (Draft::new(context), claims)
            }
        };
        let mut attempt = self.attempt.take().unwrap_or_else(|| self.begin(&mut draft, effort));
        claim.resize(draft.chain_bytes() + attempt.bytes())?;
        let before = effort.ticks;
        self.attempt = loop {
            match attempt.step(&mut draft, effort) {
                Progress::Found => return self.tiling(&draft).map(Outcome::Tiled),
                Progress::Failed => return Ok(Outcome::Exhausted),
                Progress::Pending if 2 * attempt.failures > attempt.next + MOST_BEHIND => {
                    self.hopeless += 1;
                    break None;
                }
                Progress::Pending if attempt.tries > MORE_TRIES * self.sketches => break None,
                Progress::Pending if effort.ticks >= end => {
                    attempt.spent += (effort.ticks - before) * Ticks::from(attempt.next > 0);
                    break Some(attempt);
                }
                Progress::Pending => {}
            }
        };
        self.draft = Some((draft, [fixed_claim, claim]));
        let remaining = self.attempt.as_ref().and_then(Attempt::remaining).filter(|_| self.sketches <= 2);
        Ok(if self.hopeless < MOST_HOPELESS { Outcome::Paused { remaining } } else { Outcome::Exhausted })
    }

    fn next_step(&self) -> Ticks {
        let (region, tiles) = (self.context.region, self.context.tiles().len() as Ticks);
        if self.attempt.is_some() { 0 } else { TICKS_PER_CELL * region.positions() + TICKS_PER_TILE * tiles }
    }

    fn promise(&self) -> f32 {
        let is_on_its_way = self.attempt.as_ref().and_then(Attempt::remaining).is_some();
        (if is_on_its_way { 4.0 } else { 1.0 }) / (1 + self.hopeless).pow(2) as f32
    }
}
