//! One long search of the whole region. Given time and memory, it always answers.
//!
//! With several threads there are several, which prefer different tiles and exchange their better clauses.

use std::sync::atomic::Ordering;

use crate::solver::OutOfMemory;
use crate::solver::cdcl::{RestartPolicy, Strategy};
use crate::solver::grid::exchange::Exchange;
use crate::solver::grid::tracer::ProofTracer;
use crate::solver::grid::{Grid, Rooting, Shape};
use crate::solver::methods::bit_parallel::MOST_DEPTH;
use crate::solver::methods::cdcl::translation::Translations;
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};

/// Whether it fits the memory is found out after no more work than this, so that a refusal is quick.
const ROOM_CHECK: Ticks = 2_000_000;

/// A search that has never decided this share of the variables at once is confined.
const CONFINED: f32 = 0.25;

pub struct LongRun<'a> {
    context: Context<'a>,
    member: usize,
    has_room: bool,
    spent: Ticks,
    conflicts: u64,
    grid: Option<Grid>,
    tracer: ProofTracer<'a>,
    translations: Option<Translations>,
}

impl<'a> LongRun<'a> {
    pub fn new(context: Context<'a>, member: usize) -> Self {
        let (mut tracer, translations) = (ProofTracer::new(context), Translations::new(context));
        tracer.shares_below =
            Exchange::glue_bound(context).max(translations.as_ref().map_or(0, Translations::glue_bound));
        Self { context, member, has_room: false, spent: 0, conflicts: 0, grid: None, tracer, translations }
    }

    /// Passes on what it has learned, to itself at other places and to the other searches, and takes theirs.
    fn exchange(&mut self, grid: &mut Grid, effort: &mut Effort) {
        if let Some(translations) = &mut self.translations {
            grid.search.import(translations.copies(&self.tracer.outbox, self.spent, effort));
        }
        grid.search.import(self.context.shared.cell_clauses.swap(self.member, &mut self.tracer.outbox));
    }

    /// The work left, while it keeps up the rate that is asked of a start.
    fn remaining(&self, progress: f32) -> Option<Ticks> {
        let (settings, cells) = (self.context.settings(), self.context.region.active_cells() as f32);
        let allowance = (settings.trial_ticks + 2 * self.cost()) as f32
            + settings.trial_ticks_per_cell as f32 * cells * progress;
        let is_on_course = self.is_first() && (self.spent as f32) < allowance;
        is_on_course
            .then_some(((self.spent + self.context.shared.root.spent()) as f32 * (1.0 - progress)) as Ticks)
    }

    /// Whether it fails again and again, although a few decisions settle much of the region.
    fn has_few_choices(&self, grid: &Grid) -> bool {
        const AGAIN_AND_AGAIN: u64 = 12;
        self.conflicts >= AGAIN_AND_AGAIN
            && grid.search.deepest_conflict() <= MOST_DEPTH
            && grid.search.progress() >= CONFINED
    }

    /// Whether it is the first whole search to run. Where there is a boundary, the starts are.
    fn is_first(&self) -> bool {
        self.member == 0 && self.context.region.edges().is_empty()
    }

    fn cost(&self) -> Ticks {
        Grid::cost(self.context.region, Shape::whole(self.context.region))
    }
}

impl Worker for LongRun<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let (context, shape) = (self.context, Shape::whole(self.context.region));
        if !std::mem::replace(&mut self.has_room, true)
            && self.cost() > ROOM_CHECK
            && !context.shared.root.has_grid()
        {
            return Grid::check_room(context, 1).map(|()| Outcome::PAUSED);
        }
        let (member, is_new) = (self.member as u64, self.grid.is_none());
        let mut grid = match context.shared.root.grid_for(self.grid.take(), context, budget, effort)? {
            Rooting::Pending => {
                return Ok(Outcome::Paused {
                    remaining: self.remaining(0.0).filter(|_| !context.region.is_free()),
                });
            }
            Rooting::Refuted => return Ok(Outcome::Refuted(self.tracer.conclude())),
            Rooting::Ready(grid) => grid,
        };
        if grid.make_room().is_err() {
            context.shared.root.release();
        }
        let before = *effort;
        let strategy = is_new.then(|| Strategy {
            sequence: shape.tightest_first(context.region, member),
            preference: context.preference(member),
            restart_policy: RestartPolicy::Alternating,
        });
        match grid.run_for(&mut self.tracer, context.prepared.palette().colors(), strategy, budget, effort)? {
            Some(true) => return grid.tiling(context).map(Outcome::Tiled),
            Some(false) => return Ok(Outcome::Refuted(self.tracer.conclude())),
            None if self.tracer.shares_below > 0 => self.exchange(&mut grid, effort),
            None => {}
        }
        self.conflicts += effort.conflicts - before.conflicts;
        context.shared.has_few_choices.store(self.has_few_choices(&grid), Ordering::Relaxed);
        self.spent += effort.ticks - before.ticks;
        let remaining = self.remaining(grid.search.progress());
        self.grid = Some(grid);
        Ok(Outcome::Paused { remaining })
    }

    /// Propagation from the middle often tiles a region without a conflict, so that is tried soon. And a
    /// search that stays in a small part is likely to be refuting it. In a free region, fusion and the windows do both.
    fn promise(&self) -> f32 {
        let is_confined = |grid: &Grid| grid.search.progress() < CONFINED;
        if self.is_first() && !self.context.region.is_free() && self.grid.as_ref().is_none_or(is_confined) {
            3.0
        } else {
            1.0
        }
    }

    fn next_step(&self) -> Ticks {
        match (self.has_room, &self.grid) {
            (false, _) => self.cost().min(ROOM_CHECK),
            (true, None) => self.context.shared.root.next_step(self.context),
            (true, Some(_)) => 0,
        }
    }
}
