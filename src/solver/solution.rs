//! What a solve returns.

use std::fmt;

use super::{Effort, Method, Proof, Reason};
use crate::wang::Answer;

/// A native solver's answer, and how it came by it.
#[derive(Clone, Debug)]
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

/// What each method did in one solve. It displays as a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub(super) efforts: [Effort; Method::ALL.len()],
    /// The method that found the answer.
    pub answered_by: Option<Method>,
}

impl Statistics {
    /// The work of one method.
    pub fn of(&self, method: Method) -> Effort {
        self.efforts[method as usize]
    }

    /// The work of all methods.
    pub fn total(&self) -> Effort {
        let mut total = Effort::default();
        self.efforts.iter().for_each(|&effort| total += effort);
        total
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{:<10}{:>15}{:>8}{:>12}{:>12}",
            "method", "work", "share", "decisions", "conflicts"
        )?;
        let total = self.total().ticks.max(1) as f64;
        for method in Method::ALL {
            let Effort { decisions, conflicts, ticks } = self.of(method);
            let (share, answered) = (100.0 * ticks as f64 / total, self.answered_by == Some(method));
            if ticks > 0 || answered {
                let mark = if answered { "  answered" } else { "" };
                write!(
                    formatter,
                    "\n{method:<10}{ticks:>15}{share:>7.1}%{decisions:>12}{conflicts:>12}{mark}"
                )?;
            }
        }
        Ok(())
    }
}
