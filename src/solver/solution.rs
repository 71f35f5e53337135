//! What a solve returns.

use super::portfolio::Statistics;
use super::proof::Proof;
use crate::limits::Reason;
use crate::wang::Answer;

/// A native solver's answer, and how it came by it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The verdict. A tiling is not verified yet.
    pub answer: Answer,
    /// Why the answer is [`Answer::Unknown`], if it is.
    pub reason: Option<Reason>,
    /// For an UNSAT answer, if the options asked for it. It is not checked yet.
    pub proof: Option<Proof>,
    /// How often a value was chosen.
    pub decisions: u64,
    /// How often choices had to be taken back.
    pub backtracks: u64,
    /// What each method of the optimized solver did.
    pub statistics: Statistics,
}

impl Solution {
    /// An answer, or the reason for none, with the counts of a search.
    pub(crate) fn new(outcome: Result<Answer, Reason>, decisions: u64, backtracks: u64) -> Self {
        let reason = outcome.as_ref().err().copied();
        let answer = outcome.unwrap_or(Answer::Unknown);
        Self { answer, reason, proof: None, decisions, backtracks, statistics: Statistics::default() }
    }
}
