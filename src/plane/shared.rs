//! What the searches of one classification share: the set, its solver and the limits.

use std::sync::OnceLock;

use crate::solver::model::worker::{Effort, Outcome, Ticks};
use crate::solver::optimized::Solver;
use crate::solver::{Options, OutOfMemory, Reason};
use crate::wang::{Answer, Region, TileSet};

#[derive(Debug)]
pub struct Shared<'a> {
    pub tiles: &'a TileSet,
    options: &'a Options,
    /// Most periodic sets never need it.
    solver: OnceLock<Solver>,
}

impl<'a> Shared<'a> {
    pub fn new(tiles: &'a TileSet, options: &'a Options) -> Self {
        Self { tiles, options, solver: OnceLock::new() }
    }

    /// The work that the options allow after `effort`.
    fn work_left(&self, effort: &Effort) -> Ticks {
        self.options.work.map_or(Ticks::MAX, |work| work.saturating_sub(effort.ticks))
    }

    pub fn may_go_on(&self, effort: &Effort) -> bool {
        self.work_left(effort) > 0 && self.options.should_stop().is_none()
    }

    /// Solves `region` as one turn of a search. It is paused if `budget` or a limit of the options cut it short.
    pub fn solve(
        &self,
        region: &Region,
        budget: Ticks,
        proof: bool,
        effort: &mut Effort,
    ) -> Result<Outcome, OutOfMemory> {
        let work = Some(budget.min(self.work_left(effort)));
        let options = Options { work, proof, seed: None, ..self.options.clone() };
        let solution = self.solver.get_or_init(|| Solver::new(self.tiles)).solve_with(region, &options);
        *effort += solution.statistics.total();
        // No turn is free, so that a limit on work always ends the search.
        effort.ticks += region.positions();
        Ok(match (solution.answer, solution.reason) {
            (Answer::Sat(tiling), _) => Outcome::Tiled(tiling),
            (Answer::Unsat, _) => Outcome::Refuted(solution.proof),
            (_, Some(Reason::Memory(shortage))) => return Err(shortage),
            (_, Some(Reason::Work | Reason::Deadline | Reason::Cancelled)) => {
                Outcome::Paused { remaining: None }
            }
            _ => Outcome::Exhausted,
        })
    }
}
