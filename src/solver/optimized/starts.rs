//! Many short searches of the whole region, in different orders of cells and tiles. Answers SAT or UNSAT.
//!
//! A good start tiles the region in one pass, and a bad one seldom recovers. So a start lasts only while
//! it keeps up a rate of cells, and those that got furthest return with more patience. All use one grid.

use std::ops::RangeFrom;

use super::contest::{Contest, Trial};
use super::context::Context;
use super::grid::{Grid, Rooting, SCANS, Shape};
use super::random::mix;
use super::scribe::Scribe;
use super::search::{Manner, Pace, Preference, Sequence};
use super::technique::{Effort, Outcome, Technique, Ticks};
use crate::solver::OutOfMemory;

pub struct Starts<'a> {
    context: Context<'a>,
    contest: Contest<RangeFrom<u64>>,
    grid: Option<Grid>,
    outward: Option<Sequence>,
    scribe: Scribe<'a>,
    /// The start under way, and its work so far.
    current: Option<(Trial<u64>, Ticks)>,
    failures: u32,
}

impl<'a> Starts<'a> {
    pub fn new(context: Context<'a>) -> Self {
        let contest = Contest::new(0.., context.settings());
        Self {
            context,
            contest,
            grid: None,
            outward: None,
            scribe: Scribe::new(context),
            current: None,
            failures: 0,
        }
    }

    /// The first or the last tile throughout is often the greedy choice, which no shuffled order is. So every
    /// other start has one of those with a scan of its own, until all pairs have had a go.
    fn manner(&mut self, start: u64) -> Manner {
        let extremes = if self.context.options.seed.is_none() { 2 * SCANS - 1 } else { 0 };
        if start.is_multiple_of(2) || start / 2 >= extremes {
            return self.shuffled_manner(start - extremes.min(start / 2));
        }
        // Each scan is unlike the one before. The first start of all has pair 0.
        let pair = 1 + start / 2;
        let preference =
            if (pair + pair / SCANS).is_multiple_of(2) { Preference::First } else { Preference::Last };
        Manner {
            sequence: Shape::whole(self.context.region).scan(5 * pair % SCANS),
            preference,
            pace: Pace::Patient,
        }
    }

    fn shuffled_manner(&mut self, start: u64) -> Manner {
        let (shape, luck) = (Shape::whole(self.context.region), mix(start, 1));
        // The first starts try each corner with short lines.
        let scan = if start < 2 * SCANS || luck.is_multiple_of(2) {
            start / 2 % (SCANS / 2)
        } else {
            luck / 2 % SCANS
        };
        let pace = [Pace::Fixed, Pace::Patient, Pace::Fixed, Pace::Rapid, Pace::Patient][start as usize % 5];
        // One order for all cells finds what repeats, and a draw at each cell finds what must not.
        let preference = match self.context.preference(start) {
            Preference::Shuffled(seed) if start % 2 == 1 => Preference::Drawn { seed, weights: None },
            preference => preference,
        };
        let is_outward = start % 2 == 1 && self.context.region.edges().is_empty();
        Manner {
            sequence: if is_outward {
                self.outward.get_or_insert_with(|| shape.outward()).clone()
            } else {
                shape.scan(scan)
            },
            preference,
            pace,
        }
    }
}

impl Technique for Starts<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let context = self.context;
        let (palette, cells) = (context.prepared.palette(), context.region.active_cells());
        let mut grid = match context.shared.root.grid_for(self.grid.take(), context, budget, effort)? {
            Rooting::Pending => {
                let pass = context.settings().trial_ticks_per_cell * cells / 4;
                return Ok(Outcome::Paused { remaining: Some(pass).filter(|_| !context.region.is_free()) });
            }
            Rooting::Refuted => return Ok(Outcome::Refuted(self.scribe.conclude())),
            Rooting::Ready(grid) => grid,
        };
        let (end, mut remaining) = (effort.ticks + budget, None);
        while effort.ticks < end {
            let before = effort.ticks;
            let begun = self.current.take();
            let (trial, spent) =
                begun.unwrap_or_else(|| (self.contest.next().expect("starts never run out"), 0));
            let manner = begun.is_none().then(|| self.manner(trial.entrant));
            let allowance =
                |progress: f32| trial.allowance((progress * cells as f32) as u64, context.settings());
            let left =
                allowance(if begun.is_some() { grid.search.progress() } else { 0.0 }).saturating_sub(spent);
            let verdict = grid.run_for(
                &mut self.scribe,
                palette.colors(),
                manner,
                left.clamp(1, end - before),
                effort,
            )?;
            let (spent, progress) = (spent + effort.ticks - before, grid.search.progress());
            if spent < allowance(progress) {
                self.current = Some((trial, spent));
            } else {
                self.contest.score(trial, Some(progress));
                self.failures += 1;
            }
            // The more starts have failed, the less likely this one is to be the last.
            let work_left = spent as f32 * (1.0 / progress - 1.0) * (1 + self.failures) as f32;
            remaining = self.current.filter(|_| progress > 0.0).map(|_| work_left as Ticks);
            match verdict {
                Some(true) => return grid.tiling(context).map(Outcome::Tiled),
                Some(false) => return Ok(Outcome::Refuted(self.scribe.conclude())),
                None => {}
            }
        }
        self.grid = Some(grid);
        Ok(Outcome::Paused { remaining })
    }

    /// The order matters most where there is a boundary to start from.
    fn promise(&self) -> f32 {
        if self.context.region.edges().is_empty() { 1.0 } else { 4.0 }
    }

    fn next_step(&self) -> Ticks {
        if self.grid.is_some() { 0 } else { self.context.shared.root.next_step(self.context) }
    }
}
