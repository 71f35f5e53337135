//! Cubic Monotone 1-in-3 formulas.

mod clauses;

pub use clauses::{Clause, Formula, FormulaError};
