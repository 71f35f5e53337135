//! Passing clauses between searches of the same network, which run on different threads.

use std::sync::{Mutex, PoisonError};

use crate::solver::cdcl::LearnedClause;
use crate::solver::model::context::Context;

/// A search with so many unread clauses has dropped out, or gets too few turns to use more.
const MOST_UNREAD: usize = 10_000;

/// For each search, the clauses that the others have sent it.
#[derive(Debug, Default)]
pub struct Exchange(Mutex<Vec<Vec<LearnedClause>>>);

impl Exchange {
    /// The glue below which clauses are passed on. A proof is the work of one search, so with one none are.
    pub fn glue_bound(context: Context<'_>) -> u16 {
        let shares = context.options.threads.get() > 1 && !context.options.proof;
        if shares { context.settings().most_shared_glue.saturating_add(1) } else { 0 }
    }

    /// Empties a member's `outbox` to the others, and returns what they have sent it.
    pub fn swap(&self, member: usize, outbox: &mut Vec<LearnedClause>) -> Vec<LearnedClause> {
        let mut mailboxes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if mailboxes.len() <= member {
            mailboxes.resize(member + 1, Vec::new());
        }
        for (other, mailbox) in mailboxes.iter_mut().enumerate() {
            if other != member && mailbox.len() < MOST_UNREAD {
                mailbox.extend_from_slice(outbox);
            }
        }
        outbox.clear();
        std::mem::take(&mut mailboxes[member])
    }
}
