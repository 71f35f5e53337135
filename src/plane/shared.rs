//! What the searches of one classification share: the set, its solver and the limits.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::limits::Ticks;
use crate::solver::Outcome;
use crate::solver::Turn;
use crate::solver::optimized::Solver;
use crate::solver::{Options, OutOfMemory, Reason};
use crate::wang::{Answer, Region, TileSet};

#[derive(Debug)]
pub struct Shared<'a> {
    pub tiles: &'a TileSet,
    options: &'a Options,
    /// Most periodic sets never need it.
    solver: OnceLock<Solver>,
    /// The work of the turns that have ended.
    pub spent: AtomicU64,
}

impl<'a> Shared<'a> {
    pub fn new(tiles: &'a TileSet, options: &'a Options) -> Self {
        Self { tiles, options, solver: OnceLock::new(), spent: AtomicU64::new(0) }
    }

    /// The work that the options allow after `turn`.
    fn work_left(&self, spent: Ticks) -> Ticks {
        self.options.work.map_or(Ticks::MAX, |work| work.saturating_sub(spent))
    }

    pub fn may_go_on(&self, spent: Ticks) -> bool {
        self.work_left(spent) > 0 && self.options.should_stop().is_none()
    }

    /// Solves `region` as one turn of a search. It is paused if `budget` or a limit of the options cut it short.
    pub fn solve(
        &self,
        region: &Region,
        budget: Ticks,
        proof: bool,
        turn: &mut Turn<'_>,
    ) -> Result<Outcome, OutOfMemory> {
        let work = Some(budget.min(self.work_left(self.spent.load(Ordering::Relaxed) + turn.spent())));
        let options = Options { work, proof, seed: None, ..self.options.clone() };
        let solution = self.solver.get_or_init(|| Solver::new(self.tiles)).solve_with(region, &options);
        turn.add(solution.statistics.total());
        // No turn is free, so that a limit on work always ends the search.
        turn.charge(region.positions());
        Ok(match (solution.answer, solution.reason) {
            (Answer::Sat(tiling), _) => Outcome::Tiled(tiling),
            (Answer::Unsat, _) => Outcome::Refuted(solution.proof),
            (_, Some(Reason::Memory(shortage))) => return Err(shortage),
            (_, Some(Reason::Work | Reason::Deadline | Reason::Cancelled)) => Outcome::Paused,
            _ => Outcome::Exhausted,
        })
    }
}
