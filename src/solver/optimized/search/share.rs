//! Passing learned clauses between searches of the same network.

use super::propagate::Reason;
use super::{Literal, Search};

/// Clauses that span more decision levels are seldom of use to another search.
const MAX_SHARED_GLUE: u16 = 8;

/// Clauses with their glue.
#[derive(Clone, Debug, Default)]
pub struct Lessons(Vec<(Vec<Literal>, u16)>);

impl Lessons {
    pub(super) fn offer(&mut self, clause: &[Literal], glue: u16) {
        if glue <= MAX_SHARED_GLUE {
            self.0.push((clause.to_vec(), glue));
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }
}

impl Search<'_> {
    /// Takes clauses for the next restart, and gives those learned since the last call.
    pub fn exchange(&mut self, mut received: Lessons) -> Lessons {
        self.inbox.0.append(&mut received.0);
        self.outbox.replace(Lessons::default()).unwrap_or_default()
    }

    /// Adds the received clauses. The search must be at the root.
    pub(super) fn take_lessons(&mut self) {
        for (mut clause, glue) in std::mem::take(&mut self.inbox.0) {
            clause.retain(|&literal| !self.fails(literal));
            match clause[..] {
                _ if clause.iter().any(|&literal| self.holds(literal)) => {}
                [] => self.refuted = true,
                [literal] => self.narrow(literal, Reason::Decision),
                _ => drop(self.add_clause(&clause, glue, true)),
            }
        }
    }
}
