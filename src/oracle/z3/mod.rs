//! The Z3 engines. Each call makes a context of its own, so nothing is kept between solves.

mod booleans;
mod formula;
mod integers;

pub use booleans::solve;
pub use formula::decide_formula;
pub use integers::solve_with_integers;

use z3::{Config, Model, Params, SatResult, Solver};

use crate::wang::{Answer, Deadline};

/// Variables are named by number, and Z3 takes no higher one.
const MAX_SYMBOL: u32 = (1 << 30) - 1;

/// The version of the library that is loaded, such as `5.5.0.0`.
pub fn version() -> String {
    z3::full_version().trim_start_matches("Z3 ").to_owned()
}

fn in_fresh_context<R: Send + Sync>(run: impl FnOnce() -> R + Send + Sync) -> R {
    z3::with_z3_config(&Config::new(), run)
}

fn check(solver: &Solver, deadline: Deadline) -> Answer<Model> {
    if let Some(remaining) = deadline.remaining() {
        if remaining.is_zero() {
            return Answer::Unknown;
        }
        // Rounded up, since 0 would mean no limit.
        let mut params = Params::new();
        params.set_u32("timeout", u32::try_from(remaining.as_millis() + 1).unwrap_or(u32::MAX));
        solver.set_params(&params);
    }
    match solver.check() {
        SatResult::Sat => solver.get_model().map_or(Answer::Unknown, Answer::Sat),
        SatResult::Unsat => Answer::Unsat,
        SatResult::Unknown => Answer::Unknown,
    }
}

/// The solver that hands Boolean problems straight to Z3's SAT core.
fn sat_core() -> Solver {
    Solver::new_for_logic("QF_FD").expect("every Z3 has the finite-domain logic")
}

fn is_true(model: &Model, variable: &z3::ast::Bool) -> bool {
    model.get_const_interp(variable).and_then(|value| value.as_bool()) == Some(true)
}
