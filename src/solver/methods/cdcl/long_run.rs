//! One long search of the whole region.
//!
//! With several threads there is a copy for each. They prefer different tiles, and exchange their better clauses.

use super::translation::Translations;
use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::cdcl::{RestartPolicy, Strategy};
use crate::solver::grid::{Grid, GridBuilder, ProofTracer, Shape};
use crate::solver::model::{Outcome, Task, Worker};
use crate::solver::shared::{Exchange, Shared};
use crate::solver::turn::{Effort, Turn};

/// Whether it fits the memory is found out after no more work than this, so that a refusal is quick.
const ROOM_CHECK: Ticks = 2_000_000;

pub(crate) struct LongRun<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    shape: Shape,
    /// Its number among the copies.
    copy: usize,
    has_room: bool,
    grid: Option<Grid>,
    tracer: ProofTracer<'a>,
    translations: Option<Translations>,
    /// What the search itself has done.
    effort: Effort,
}

impl<'a> LongRun<'a> {
    pub fn new(task: Task<'a>, shared: &'a Shared, copy: usize) -> Self {
        let (mut tracer, translations) = (ProofTracer::new(task), Translations::new(task));
        tracer.exports_below =
            Exchange::glue_bound(task, shared).max(translations.as_ref().map_or(0, Translations::glue_bound));
        let shape = Shape::whole(task.region);
        let has_room = GridBuilder::cost(shape) <= ROOM_CHECK;
        Self {
            task,
            shared,
            shape,
            copy,
            has_room,
            grid: None,
            tracer,
            translations,
            effort: Effort::default(),
        }
    }

    fn set_up(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let (task, copy) = (self.task, self.copy as u64);
        if !std::mem::replace(&mut self.has_room, true) {
            GridBuilder::check_room(task.tables.cell_table()?, self.shape, task.memory)?;
            return Ok(Outcome::Paused);
        }
        let Some(root) = self.shared.root.domains() else { return self.shared.root.advance(task, turn) };
        let strategy = Strategy {
            sequence: self.shape.tightest_first(task.region, copy, task.memory)?,
            preference: task.preference(copy),
            restart_policy: RestartPolicy::StableFirst,
        };
        self.grid = Some(Grid::whole(task, root, strategy, turn)?);
        Ok(Outcome::Paused)
    }

    fn progress(&self) -> f32 {
        self.grid.as_ref().map_or(0.0, |grid| grid.search.progress())
    }

    /// Whether it has never had much of the region decided at once. It is then likely to be refuting a small part.
    fn is_confined(&self) -> bool {
        f64::from(self.progress()) < self.task.tuning.cdcl.confined_below
    }

    /// A confined search may also just be slow, as it is with hundreds of tiles. Then the propagation at the root is
    /// costly, and conflicts are rare.
    fn is_refuting(&self) -> bool {
        let (Task { tuning, region, .. }, effort) = (self.task, self.effort);
        let is_brisk = match effort.conflicts {
            0 => {
                self.shared.root.spent() + effort.ticks
                    <= tuning.cdcl.brisk_ticks_per_cell * region.positions()
            }
            conflicts => effort.decisions <= tuning.cdcl.decisions_per_conflict * conflicts,
        };
        self.is_confined() && is_brisk
    }
}

impl Worker for LongRun<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let Some(grid) = &mut self.grid else { return self.set_up(turn) };
        let before = turn.effort();
        let verdict = grid.run_traced(turn, &mut self.tracer.on_cells(self.shape, (0, 0))?)?;
        match verdict {
            Some(true) => return grid.tiling(self.task, turn).map(Outcome::Tiled),
            Some(false) => return Ok(Outcome::Refuted(self.tracer.conclude())),
            None => {}
        }
        self.effort += turn.effort() - before;
        if let Some(translations) = &mut self.translations {
            translations.copy(&self.tracer.outbox, &mut *grid.search, self.effort.ticks, turn)?;
        }
        if self.tracer.exports_below > 0 {
            self.shared.cell_clauses.swap(self.copy, &mut self.tracer, &mut *grid.search)?;
        }
        // It fails again and again, although a few decisions settle much of the region.
        let tuning = &self.task.tuning.bit_parallel;
        let is_shallow = self.effort.conflicts >= tuning.least_conflicts
            && grid.search.deepest_conflict() <= tuning.most_depth;
        self.shared.has_few_choices.set(is_shallow && !self.is_confined());
        Ok(Outcome::Paused)
    }

    /// Without prescribed colours it grows a tiling from the middle, which often works at the first try. Where there are
    /// some, the short runs try that from each corner, so this one claims nothing.
    fn outlook(&self) -> Outlook {
        let (region, trials, progress) = (self.task.region, &self.task.tuning.trials, self.progress());
        if self.copy > 0 || !region.edges().is_empty() || region.is_free() && self.grid.is_none() {
            return Outlook::Probing;
        }
        let decided = (progress * region.active_cells() as f32) as Ticks;
        if progress > 0.0 && self.effort.ticks < trials.ticks + trials.ticks_per_cell * decided {
            Outlook::OnCourse { remaining: (self.effort.ticks as f32 * (1.0 / progress - 1.0)) as Ticks }
        } else if self.is_refuting() && !region.is_free() {
            Outlook::Promising
        } else {
            Outlook::Probing
        }
    }

    fn next_step(&self) -> Ticks {
        match (self.has_room, &self.grid) {
            (false, _) => ROOM_CHECK,
            (true, None) => self.shared.root.next_step(self.task, GridBuilder::cost(self.shape)),
            (true, Some(_)) => 0,
        }
    }
}
