//! `wang-kissat`: Armin Biere's Kissat, in process, on the region's [`Cnf`].

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use rustsat::solvers::{Interrupt, InterruptSolver, Solve, SolverResult};
use rustsat::types::{Cl, Lit, TernaryVal};
use rustsat_kissat::Kissat;

use super::cnf::{Cnf, Literal, TooManyVariables};
use crate::wang::{Answer, Deadline, Region, TileSet};

/// Kissat aborts the process on a higher variable.
const MAX_VARIABLES: u32 = (1 << 30) - 2;

/// The version of Kissat that is built in.
pub fn version() -> &'static str {
    Kissat::version()
}

/// Decides a region. A tiling is not verified yet.
pub fn solve(tiles: &TileSet, region: &Region, deadline: Deadline) -> Result<Answer, TooManyVariables> {
    let cnf = Cnf::new(tiles, region)?;
    TooManyVariables::check(cnf.variables().into(), MAX_VARIABLES, "Kissat")?;
    let mut solver = Kissat::default();
    let mut literals = Vec::new();
    let loaded = cnf.load(deadline, |clause| {
        literals.clear();
        literals.extend(clause.iter().copied().map(to_lit));
        solver.add_clause_ref(Cl::new(&literals)).expect("Kissat takes clauses until it has solved");
    });
    Ok(match if loaded { search(&mut solver, deadline) } else { SolverResult::Interrupted } {
        SolverResult::Sat => Answer::Sat(cnf.decode(|variable| {
            solver.lit_val(to_lit(variable as Literal)).is_ok_and(|value| value == TernaryVal::True)
        })),
        SolverResult::Unsat => Answer::Unsat,
        SolverResult::Interrupted => Answer::Unknown,
    })
}

/// Kissat 4.0.4 stores a termination callback but never calls it, so a sleeping thread interrupts it.
fn search(solver: &mut Kissat, deadline: Deadline) -> SolverResult {
    let interrupter = solver.interrupter();
    thread::scope(|scope| {
        let (_searching, search_ended) = mpsc::channel::<()>();
        if let Some(remaining) = deadline.remaining() {
            scope.spawn(move || {
                if search_ended.recv_timeout(remaining) == Err(RecvTimeoutError::Timeout) {
                    interrupter.interrupt();
                }
            });
        }
        solver.solve().expect("Kissat returns 0, 10 or 20")
    })
}

fn to_lit(literal: Literal) -> Lit {
    Lit::new(literal.unsigned_abs() - 1, literal < 0)
}
