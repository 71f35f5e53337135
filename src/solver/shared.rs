//! What the methods of one solve share, beside the task: results, signs for each other, and threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::cdcl::{LearnedClause, Searcher};
use super::grid::{ProofTracer, Root};
use super::model::Task;
use crate::collections::ClaimedVec;
use crate::limits::OutOfMemory;
use crate::threads::ThreadBudget;
use crate::wang::Region;

#[derive(Debug)]
pub(crate) struct Shared {
    pub root: Root,
    /// Raised once the tiles are known not to tile the plane. Then some square has no tiling.
    pub is_finite: Sign,
    /// Raised while the search of the whole region keeps failing after only a few decisions.
    pub has_few_choices: Sign,
    /// Raised once nearly all mismatches of a draft have been mended, and one could not be. That suggests a cut.
    pub has_bottleneck: Sign,
    /// Between the searches of cells on several threads, and between those of blocks.
    pub cell_clauses: Exchange,
    pub block_clauses: Exchange,
    /// The free rectangles, larger than the region, that methods tile in its place. They are kept here so that they
    /// outlive the workers that borrow them.
    pub larger_boxes: [OnceLock<Region>; 4],
    pub threads: ThreadBudget,
}

impl Shared {
    #[cfg(feature = "fitting")]
    pub const SIGNS: usize = 3;

    #[cfg(feature = "fitting")]
    pub fn signs(&self) -> [&Sign; Self::SIGNS] {
        [&self.is_finite, &self.has_few_choices, &self.has_bottleneck]
    }

    pub fn new(threads: ThreadBudget) -> Self {
        let (root, is_finite, has_few_choices, has_bottleneck, cell_clauses, block_clauses, larger_boxes) =
            Default::default();
        Self {
            root,
            is_finite,
            has_few_choices,
            has_bottleneck,
            cell_clauses,
            block_clauses,
            larger_boxes,
            threads,
        }
    }
}

/// Something that one method has seen, and that changes the outlook of another.
#[derive(Debug, Default)]
pub(crate) struct Sign(AtomicBool);

impl Sign {
    pub fn set(&self, is_raised: bool) {
        self.0.store(is_raised, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Passes clauses between searches of the same network. It holds, for each of them, what the others have sent it.
#[derive(Debug, Default)]
pub(crate) struct Exchange(Mutex<Vec<ClaimedVec<LearnedClause>>>);

impl Exchange {
    /// The glue below which clauses are passed on. A proof is the work of one search, so with one none are.
    pub fn glue_bound(task: Task<'_>, shared: &Shared) -> u16 {
        if shared.threads.has_several() && !task.wants_proof {
            task.tuning.search.most_shared_glue + 1
        } else {
            0
        }
    }

    /// Empties the outbox of search number `copy` to the others, and gives it what they have sent.
    pub fn swap(
        &self,
        copy: usize,
        tracer: &mut ProofTracer<'_>,
        search: &mut dyn Searcher,
    ) -> Result<(), OutOfMemory> {
        /// A search with so many unread clauses has dropped out, or gets too few turns to use more.
        const MOST_UNREAD: usize = 10_000;
        let mut inboxes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        while inboxes.len() <= copy {
            inboxes.push(ClaimedVec::new(tracer.outbox.memory()));
        }
        for (other, inbox) in inboxes.iter_mut().enumerate() {
            if other != copy && inbox.len() < MOST_UNREAD {
                inbox.extend_from_slice(&tracer.outbox)?;
            }
        }
        tracer.outbox.clear();
        inboxes[copy].drain(..).try_for_each(|clause| search.import(clause))
    }
}
