//! A region, or a window of it, as a search with a node for each cell and a variable for each edge.

mod builder;
mod parts;
mod period;
mod repair;
mod root;
mod shape;
mod tracer;
mod write;

pub(crate) use builder::GridBuilder;
pub use parts::{PartId, Parts, dimension};
pub use period::Axis;
pub(crate) use repair::{Progress, Repair, Surroundings, WindowSearch};
pub(crate) use root::{Root, RootDomains};
pub use shape::{SCANS, Shape, centre_outward};
pub(crate) use tracer::{Edge, ProofTracer};
pub(crate) use write::{cut_holes, lay};

use super::cdcl::{RestartPolicy, Searcher, Strategy, Tracer, Value, Var};
use super::model::Task;
use super::turn::Turn;
use crate::limits::{Reason, Ticks};
use crate::wang::Tiling;
use crate::wang::tiling::Layout;

/// A search whose nodes stand in rows and columns, with a limit on its work.
#[derive(Debug)]
pub(crate) struct Grid {
    pub shape: Shape,
    pub search: Box<dyn Searcher>,
    /// The work that it may still take. At first there is no limit.
    pub allowance: Ticks,
}

impl Grid {
    /// The whole region, from the root's domains.
    pub fn whole<'a>(
        task: Task<'a>,
        root: &'a RootDomains,
        strategy: Strategy,
        turn: &mut Turn<'_>,
    ) -> Result<Self, Reason> {
        GridBuilder::of_root(task, root, turn)?.finish(strategy, turn)
    }

    /// Completes a tiling from some values that are known to be part of one, and that leave little to search.
    pub fn complete<'a>(
        task: Task<'a>,
        root: &'a RootDomains,
        values: impl IntoIterator<Item = (Var, Value)>,
        turn: &mut Turn<'_>,
    ) -> Result<Tiling, Reason> {
        let sequence = Shape::whole(task.region).scan(0);
        let strategy =
            Strategy { sequence, preference: task.preference(0), restart_policy: RestartPolicy::Never };
        let mut grid = Self::whole(task, root, strategy, turn)?;
        values.into_iter().try_for_each(|(var, value)| grid.search.hold(var, value))?;
        let is_tiled = grid.search.run(Ticks::MAX, turn, &mut ())?;
        assert_eq!(is_tiled, Some(true), "the values are part of a tiling");
        grid.tiling(task, turn)
    }

    #[must_use]
    pub fn allowing(self, allowance: Ticks) -> Self {
        Self { allowance, ..self }
    }

    pub fn is_spent(&self) -> bool {
        self.allowance == 0
    }

    /// Searches until the turn or the allowance ends. Returns whether there is a solution, if it finds out.
    pub fn run(&mut self, turn: &mut Turn<'_>) -> Result<Option<bool>, Reason> {
        self.run_traced(turn, &mut ())
    }

    /// Like [`run`](Self::run), and tells `tracer` what it learns.
    pub fn run_traced(
        &mut self,
        turn: &mut Turn<'_>,
        tracer: &mut dyn Tracer,
    ) -> Result<Option<bool>, Reason> {
        let before = turn.spent();
        let verdict = self.search.run(turn.left().min(self.allowance), turn, tracer)?;
        self.allowance = self.allowance.saturating_sub(turn.spent() - before);
        Ok(verdict)
    }

    /// The tiling that its solution gives the task's region.
    pub fn tiling(&self, task: Task<'_>, turn: &mut Turn<'_>) -> Result<Tiling, Reason> {
        let mut tiling = task.blank_tiling(Layout::Rows)?;
        lay(self.shape, &self.search.solution(turn)?, task.region, &mut tiling, turn)?;
        Ok(tiling)
    }
}
