//! Listing solutions without repeats, in memory that does not grow with their number.
//!
//! The decisions behind a solution determine it, so every other one keeps some first few of them
//! and negates the next. The search is held to each such path in turn. What it learns follows from
//! the network alone, so it stays true on every path.

use super::{Literal, Search};

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub literal: Literal,
    /// Whether the opposite branch is finished.
    negated: bool,
}

impl Search<'_> {
    /// After [`Search::run`] has answered, moves to the next path. Returns false if none is left.
    pub fn take_next_path(&mut self) -> bool {
        let decisions = self.levels.iter().skip(self.path.len());
        self.path.extend(decisions.map(|level| Branch { literal: level.decision, negated: false }));
        while let Some(Branch { literal, negated }) = self.path.pop() {
            if !negated && !self.refuted {
                self.backtrack(self.path.len());
                self.path
                    .push(Branch { literal: Literal { values: !literal.values, ..literal }, negated: true });
                return true;
            }
        }
        false
    }
}
