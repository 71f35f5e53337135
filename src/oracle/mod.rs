//! General-purpose solvers as engines: the baselines of the comparison, and its cross-check.
//!
//! Nothing here uses the native solvers or reasons about a region. It only states the problem.

pub mod cnf;
pub mod flatzinc;
#[cfg(feature = "kissat")]
pub mod kissat;
#[cfg(feature = "z3")]
pub mod z3;
