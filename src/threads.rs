//! Scoped threads for work that comes in a few large parts, and the count of those that a job may start.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::limits::{Claim, Memory};

/// Applies `work` to each part at once: to the first on this thread, so one part starts no thread. If the system
/// refuses a thread, its part is done on this one afterwards.
pub(crate) fn map_in_parallel<Part: Send, Output: Send>(
    parts: impl IntoIterator<Item = Part>,
    work: impl Fn(Part) -> Output + Sync,
) -> Vec<Output> {
    let mut parts = parts.into_iter().peekable();
    let Some(first) = parts.next() else { return Vec::new() };
    if parts.peek().is_none() {
        return vec![work(first)];
    }
    let others: Vec<Mutex<Option<Part>>> = parts.map(|part| Mutex::new(Some(part))).collect();
    let work_on = |slot: &Mutex<Option<Part>>| {
        let part = slot.lock().unwrap_or_else(PoisonError::into_inner).take();
        work(part.expect("each part is taken once"))
    };
    thread::scope(|scope| {
        let spawn = |slot| thread::Builder::new().spawn_scoped(scope, move || work_on(slot));
        let threads: Vec<_> = others.iter().map(spawn).collect();
        let joined = threads.into_iter().zip(&others).map(|(thread, slot)| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => work_on(slot),
        });
        std::iter::once(work(first)).chain(joined).collect()
    })
}

/// Runs `own` on this thread, and each of `helpers` on a thread of its own. They must draw their work from a common
/// pool, since a helper is left out if its thread cannot be started. The result is the first error, if there is one.
pub(crate) fn with_helpers<Error: Send>(
    helpers: impl ExactSizeIterator<Item = impl FnOnce() -> Result<(), Error> + Send>,
    own: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    if helpers.len() == 0 {
        return own();
    }
    std::thread::scope(|scope| {
        let start = |helper| std::thread::Builder::new().spawn_scoped(scope, helper).ok();
        let others = Vec::from_iter(helpers.filter_map(start));
        let joined = others
            .into_iter()
            .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.fold(own(), Result::and)
    })
}

/// The threads that a job may still start. Its parts take them from here, so that together they keep to the maximum.
#[derive(Debug)]
pub(crate) struct ThreadBudget {
    most: NonZeroUsize,
    spare: AtomicUsize,
}

impl ThreadBudget {
    /// The thread that the job runs on is one of the `most`.
    pub fn new(most: NonZeroUsize) -> Self {
        Self { most, spare: AtomicUsize::new(most.get() - 1) }
    }

    pub fn has_several(&self) -> bool {
        self.most.get() > 1
    }

    pub fn has_spare(&self) -> bool {
        self.spare.load(Ordering::Relaxed) > 0
    }

    /// Takes up to `wanted` threads beside the caller's own, as far as they are spare and fit the memory.
    pub fn take(&self, wanted: usize, memory: &Memory) -> Threads<'_> {
        let spare = self.spare.swap(0, Ordering::Relaxed);
        let claims = memory.claim_threads(NonZeroUsize::MIN.saturating_add(wanted.min(spare)));
        self.spare.fetch_add(spare - claims.len(), Ordering::Relaxed);
        Threads { budget: self, claims }
    }
}

/// Leave to start some threads. It goes back to the budget when this is dropped.
#[derive(Debug)]
pub(crate) struct Threads<'a> {
    budget: &'a ThreadBudget,
    claims: Vec<Claim>,
}

impl Threads<'_> {
    /// How many may work at once, with the caller's own.
    pub fn count(&self) -> usize {
        1 + self.claims.len()
    }
}

impl Drop for Threads<'_> {
    fn drop(&mut self) {
        self.budget.spare.fetch_add(self.claims.len(), Ordering::Relaxed);
    }
}
