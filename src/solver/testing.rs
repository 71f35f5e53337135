//! What the unit tests of the methods share.

use std::num::NonZeroUsize;

use super::model::{Outcome, Task, TileTables, Worker};
use super::options::Options;
use super::scope::Scope;
use super::turn::Turn;
use crate::families::Recipe;
use crate::limits::{Memory, Reason, Ticks};
use crate::wang::{Deadline, Problem};

/// All that a task borrows. It asks for proofs.
pub struct Fixture<'a> {
    problem: &'a Problem,
    tables: TileTables,
    options: Options,
    pub scope: Scope,
}

impl<'a> Fixture<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self::within(problem, Memory::default())
    }

    pub fn within(problem: &'a Problem, memory: Memory) -> Self {
        let options = Options { proof: true, ..Options::default() };
        let tables = TileTables::new(&problem.tiles, &options.settings.tuning, memory.clone());
        Self { problem, tables, options, scope: Scope::new(memory, NonZeroUsize::MIN) }
    }

    pub fn task(&self) -> Task<'_> {
        self.scope.task(&self.tables, &self.problem.region, &self.options)
    }
}

/// Gives a worker short turns until it ends. Returns how it ended, and its work. No worker counts as exhausted.
pub fn run_to_end(worker: Option<impl Worker>) -> Result<(Outcome, Ticks), Reason> {
    let (Some(mut worker), mut spent) = (worker, 0) else { return Ok((Outcome::Exhausted, 0)) };
    loop {
        let mut turn = Turn::new(&Deadline::NEVER, 200 + spent / 16);
        let outcome = worker.take_turn(&mut turn)?;
        spent += turn.spent();
        if !matches!(outcome, Outcome::Paused) {
            return Ok((outcome, spent));
        }
    }
}

/// The problem of a family and a size, with seed 0.
pub fn generated(recipe: &str) -> Problem {
    format!("{recipe} 0").parse::<Recipe>().unwrap().problem().unwrap()
}
