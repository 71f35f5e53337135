//! The tilings of a formula's region, counted on the formula.
//!
//! The boundary alone places every crossing: R and L chains cannot pass one another, so the first R
//! can only meet the first L, and so on. The signals then choose each tile. So there is exactly one
//! tiling per satisfying assignment, and those are exact covers of the clauses by true variables.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{CountError, capped};
use crate::formula::{Clause, Formula};
use crate::wang::Deadline;

/// What [`count`](super::count) gives for the formula's region, without building it.
///
/// This is quick for formulas whose region is within the size limit. Far past that, the memory that
/// it needs grows exponentially.
pub fn count_formula(
    formula: &Formula,
    limit: Option<&BigUint>,
    deadline: Deadline,
) -> Result<BigUint, CountError> {
    let clauses_of = formula.occurrences();
    let is_available = |covered: &[bool], variable: u32| {
        let clauses = &clauses_of[variable as usize];
        clauses.windows(2).all(|pair| pair[0] != pair[1]) && clauses.iter().all(|&clause| !covered[clause])
    };

    // Each step makes one more variable true, and so covers three more clauses.
    let mut ways = FxHashMap::from_iter([(vec![false; formula.variables()], BigUint::ONE)]);
    for _ in 0..formula.variables().div_ceil(3) {
        for (covered, count) in std::mem::take(&mut ways) {
            if deadline.has_passed() {
                return Err(CountError::TimedOut { at_least: BigUint::ZERO });
            }
            let choices = |clause: &Clause| clause.iter().filter(|&&v| is_available(&covered, v)).count();
            let open = formula.clauses().iter().zip(&covered).filter(|(_, covered)| !**covered);
            let Some((tightest, _)) = open.min_by_key(|(clause, _)| choices(clause)) else { continue };
            for &variable in tightest.iter().filter(|&&variable| is_available(&covered, variable)) {
                let mut next = covered.clone();
                clauses_of[variable as usize].iter().for_each(|&clause| next[clause] = true);
                *ways.entry(next).or_default() += &count;
            }
        }
    }
    Ok(capped(ways.into_values().sum(), limit))
}
