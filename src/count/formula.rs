//! The tilings of a formula's region, counted on the formula.
//!
//! The boundary alone places every crossing: R and L chains cannot pass one another, so the first R
//! can only meet the first L, and so on. The signals then choose each tile. So there is exactly one
//! tiling per satisfying assignment.

use num_bigint::BigUint;

use super::{CountError, capped};
use crate::formula::Formula;
use crate::solver::Options;
use crate::wang::Deadline;

/// What [`count`](super::count) gives for the formula's region, without building it.
///
/// This is quick for formulas whose region is within the size limit. Far past that, the time that it
/// needs grows exponentially.
pub fn count_formula(
    formula: &Formula,
    limit: Option<&BigUint>,
    deadline: Deadline,
) -> Result<BigUint, CountError> {
    count_formula_with(formula, limit, &Options::until(deadline))
}

/// Like [`count_formula`], within the limits of `options` on time and memory.
pub fn count_formula_with(
    formula: &Formula,
    limit: Option<&BigUint>,
    options: &Options,
) -> Result<BigUint, CountError> {
    match formula.assignments_in(&options.memory())?.count_up_to(limit, options) {
        (found, Some(reason)) => Err(CountError::new(reason, found, None)),
        (found, None) => Ok(capped(found, limit)),
    }
}
