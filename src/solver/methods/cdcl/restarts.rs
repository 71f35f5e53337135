//! Many short searches of the whole region, in different orders of cells and tiles. Answers SAT or UNSAT.
//!
//! A good start tiles the region in one pass, and a bad one seldom recovers. So a start lasts only while
//! it keeps up a rate of cells, and those that got furthest return with more patience. All use one grid.

use std::ops::RangeFrom;

use crate::solver::OutOfMemory;
use crate::solver::cdcl::{Preference, RestartPolicy, Sequence, Strategy};
use crate::solver::grid::tracer::ProofTracer;
use crate::solver::grid::{Grid, Rooting, SCANS, Shape};
use crate::solver::model::context::Context;
use crate::solver::model::halving::{SuccessiveHalving, Trial};
use crate::solver::model::random::mix;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};

pub struct Starts<'a> {
    context: Context<'a>,
    halving: SuccessiveHalving<RangeFrom<u64>>,
    grid: Option<Grid>,
    outward: Option<Sequence>,
    tracer: ProofTracer<'a>,
    /// The start under way, and its work so far.
    current: Option<(Trial<u64>, Ticks)>,
    failures: u32,
}

impl<'a> Starts<'a> {
    pub fn new(context: Context<'a>) -> Self {
        let halving = SuccessiveHalving::new(0.., context.settings());
        Self {
            context,
            halving,
            grid: None,
            outward: None,
            tracer: ProofTracer::new(context),
            current: None,
            failures: 0,
        }
    }

    /// The first or the last tile throughout is often the greedy choice, which no shuffled order is. So every
    /// other start has one of those with a scan of its own, until all pairs have had a go.
    fn strategy(&mut self, start: u64) -> Strategy {
        let extremes = if self.context.options.seed.is_none() { 2 * SCANS - 1 } else { 0 };
        if start.is_multiple_of(2) || start / 2 >= extremes {
            return self.shuffled_strategy(start - extremes.min(start / 2));
        }
        // Each scan is unlike the one before. The first start of all has pair 0.
        let pair = 1 + start / 2;
        let preference =
            if (pair + pair / SCANS).is_multiple_of(2) { Preference::First } else { Preference::Last };
        Strategy {
            sequence: Shape::whole(self.context.region).scan(5 * pair % SCANS),
            preference,
            restart_policy: RestartPolicy::Stable,
        }
    }

    fn shuffled_strategy(&mut self, start: u64) -> Strategy {
        let (shape, luck) = (Shape::whole(self.context.region), mix(start, 1));
        // The first starts try each corner with short lines.
        let scan = if start < 2 * SCANS || luck.is_multiple_of(2) {
            start / 2 % (SCANS / 2)
        } else {
            luck / 2 % SCANS
        };
        let restart_policy = [
            RestartPolicy::Fixed,
            RestartPolicy::Stable,
            RestartPolicy::Fixed,
            RestartPolicy::Focused,
            RestartPolicy::Stable,
        ][start as usize % 5];
        // One order for all cells finds what repeats, and a draw at each cell finds what must not.
        let preference = match self.context.preference(start) {
            Preference::Shuffled(seed) if start % 2 == 1 => Preference::Drawn { seed, weights: None },
            preference => preference,
        };
        let is_outward = start % 2 == 1 && self.context.region.edges().is_empty();
        Strategy {
            sequence: if is_outward {
                self.outward.get_or_insert_with(|| shape.outward()).clone()
            } else {
                shape.scan(scan)
            },
            preference,
            restart_policy,
        }
    }
}

impl Worker for Starts<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let context = self.context;
        let (palette, cells) = (context.prepared.palette(), context.region.active_cells());
        let mut grid = match context.shared.root.grid_for(self.grid.take(), context, budget, effort)? {
            Rooting::Pending => {
                let pass = context.settings().trial_ticks_per_cell * cells / 4;
                return Ok(Outcome::Paused { remaining: Some(pass).filter(|_| !context.region.is_free()) });
            }
            Rooting::Refuted => return Ok(Outcome::Refuted(self.tracer.conclude())),
            Rooting::Ready(grid) => grid,
        };
        let (end, mut remaining) = (effort.ticks + budget, None);
        while effort.ticks < end {
            let before = effort.ticks;
            let begun = self.current.take();
            let (trial, spent) =
                begun.unwrap_or_else(|| (self.halving.next().expect("starts never run out"), 0));
            let strategy = begun.is_none().then(|| self.strategy(trial.entrant));
            let allowance =
                |progress: f32| trial.allowance((progress * cells as f32) as u64, context.settings());
            let left =
                allowance(if begun.is_some() { grid.search.progress() } else { 0.0 }).saturating_sub(spent);
            let verdict = grid.run_for(
                &mut self.tracer,
                palette.colors(),
                strategy,
                left.clamp(1, end - before),
                effort,
            )?;
            let (spent, progress) = (spent + effort.ticks - before, grid.search.progress());
            if spent < allowance(progress) {
                self.current = Some((trial, spent));
            } else {
                self.halving.score(trial, Some(progress));
                self.failures += 1;
            }
            // The more starts have failed, the less likely this one is to be the last.
            let work_left = spent as f32 * (1.0 / progress - 1.0) * (1 + self.failures) as f32;
            remaining = self.current.filter(|_| progress > 0.0).map(|_| work_left as Ticks);
            match verdict {
                Some(true) => return grid.tiling(context).map(Outcome::Tiled),
                Some(false) => return Ok(Outcome::Refuted(self.tracer.conclude())),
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
