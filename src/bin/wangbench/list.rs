//! `wangbench list`

use std::path::PathBuf;
use std::time::Duration;

use wangbench::formula::Formula;
use wangbench::input::Input;
use wangbench::plane::Incomplete;
use wangbench::solver::optimized::Solver;
use wangbench::solver::{Memory, Options, Reason};
use wangbench::wang::{Deadline, Problem, verify};

use crate::common::{Outcome, input_path, read_input, write_assignment};
use crate::stream::{self, Lines, Listed};

/// Print each tiling, or each assignment of a formula, on a line of its own
#[derive(clap::Args)]
pub struct Arguments {
    /// A .cm13 formula, a .json problem or the name of a corpus case
    #[arg(value_parser = input_path())]
    file: PathBuf,
    /// Stop after N lines
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    limit: Option<usize>,
    /// Stop after this long, with exit status 1; may be fractional
    #[arg(long, value_name = "S", value_parser = wangbench::harness::parse_timeout, allow_negative_numbers = true)]
    timeout_seconds: Option<Duration>,
}

pub fn run(Arguments { file, limit, timeout_seconds }: Arguments) -> Outcome {
    let (input, limit) = (read_input(&file)?, limit.unwrap_or(usize::MAX));
    let deadline = timeout_seconds.map_or(Deadline::NEVER, Deadline::after);
    stream::list(timeout_seconds, move |lines| match input {
        Input::Problem(problem) => list_tilings(&problem, limit, deadline, &lines),
        Input::Formula(formula) => list_assignments(&formula, limit, deadline, &lines),
    })
}

fn list_tilings(
    Problem { tiles, region }: &Problem,
    limit: usize,
    deadline: Deadline,
    lines: &Lines,
) -> Listed {
    let mut tilings = Solver::new(tiles).tilings_with(region, &Options::until(deadline));
    for tiling in tilings.by_ref().take(limit) {
        verify(tiles, region, &tiling).map_err(Incomplete::WrongTiling)?;
        lines.print_tiling(&tiling)?;
    }
    Ok(tilings.reason())
}

fn list_assignments(formula: &Formula, limit: usize, deadline: Deadline, lines: &Lines) -> Listed {
    let mut assignments = formula.assignments_in(&Memory::default())?.until(deadline);
    for values in assignments.by_ref().take(limit) {
        if !formula.is_satisfied_by(&values) {
            return Err("internal fault: an assignment that was found is wrong".into());
        }
        lines.print(|text| write_assignment(text, &values))?;
    }
    Ok(assignments.gave_up().then_some(Reason::Deadline))
}
