//! The Z3 engines. Each call makes a context of its own, so nothing is kept between solves.

mod booleans;
mod formula;
mod integers;

pub use booleans::solve;
pub use formula::decide_formula;
pub use integers::solve_with_integers;

use std::panic::resume_unwind;
use std::thread;

use z3::{Model, Params, SatResult, Solver};

use crate::wang::{Answer, Deadline};

/// Variables are named by number, and Z3 takes no higher one.
const MAX_SYMBOL: u32 = (1 << 30) - 1;
/// Z3 recurses deeply, and expects at least the stack of a main thread.
const STACK_BYTES: usize = 64 << 20;

/// The version of the library that is loaded, such as `5.5.0.0`.
pub fn version() -> String {
    z3::full_version().trim_start_matches("Z3 ").to_owned()
}

/// The `z3` crate gives each thread a context. Its own way to switch contexts would first make this
/// thread's as well, and making one is most of the time that a small problem takes.
fn in_fresh_context<R: Send>(run: impl FnOnce() -> R + Send) -> R {
    // Compacting simplifies the functions of a model. Ours have none, yet it takes a tenth of the time.
    z3::set_global_param("model.compact", "false");
    thread::scope(|scope| {
        let solving = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run);
        solving.expect("a thread can be started").join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

/// The solver that hands Boolean problems to Z3's SAT core.
fn finite_domain_solver() -> Solver {
    Solver::new_for_logic("QF_FD").expect("every Z3 has the finite-domain logic")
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

fn is_true(model: &Model, variable: &z3::ast::Bool) -> bool {
    model.get_const_interp(variable).and_then(|value| value.as_bool()) == Some(true)
}
