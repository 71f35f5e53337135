//! The memory, time and work that a check may use, so that it refuses where it would abort or hang.

use std::cell::Cell;

use super::TooLarge;
use crate::limits::{Memory, Reason};

/// The most look-ups for the rules whose work a few lines of proof can make enormous.
const MAX_WORK: u64 = 1 << 33;
/// A unit of work takes a few nanoseconds at most, so this is a few milliseconds.
const WORK_BETWEEN_LOOKS: usize = 1 << 20;

/// The limits of a check.
#[derive(Clone)]
pub struct Limits<'a> {
    memory: Memory,
    should_stop: &'a (dyn Fn() -> Option<Reason> + Sync),
}

impl<'a> Limits<'a> {
    /// A check that claims from `memory`, and takes as long as it needs.
    pub fn new(memory: Memory) -> Self {
        Self { memory, should_stop: &|| None }
    }

    /// The same, with a question that is asked every few milliseconds. A reason to stop ends the check.
    #[must_use]
    pub fn until(self, should_stop: &'a (dyn Fn() -> Option<Reason> + Sync)) -> Self {
        Self { should_stop, ..self }
    }
}

/// What is left of the [`Limits`] during one check.
pub struct Budget<'a> {
    pub memory: &'a Memory,
    limits: &'a Limits<'a>,
    work_since_look: Cell<usize>,
    most_work: Cell<u64>,
    work: Cell<u64>,
}

impl<'a> Budget<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        Self {
            memory: &limits.memory,
            limits,
            work_since_look: Cell::new(0),
            most_work: Cell::new(MAX_WORK),
            work: Cell::new(0),
        }
    }

    /// Counts work that the lengths of the problem and the proof bound, and looks at the deadline now and then.
    #[inline]
    pub fn pass(&self, work: usize) -> Result<(), TooLarge> {
        self.work_since_look.set(self.work_since_look.get() + work);
        if self.work_since_look.get() < WORK_BETWEEN_LOOKS { Ok(()) } else { self.look() }
    }

    #[cold]
    fn look(&self) -> Result<(), TooLarge> {
        self.work_since_look.set(0);
        (self.limits.should_stop)().map_or(Ok(()), |reason| Err(reason.into()))
    }

    /// Like [`pass`](Self::pass), for work that has no such bound and therefore has a limit.
    #[inline]
    pub fn spend(&self, work: usize) -> Result<(), TooLarge> {
        self.work.set(self.work.get() + work as u64);
        if self.work.get() <= self.most_work.get() {
            self.pass(work)
        } else {
            Err(TooLarge::Work(self.most_work.get()))
        }
    }

    /// Raises the limit by work that a long proof calls for.
    pub fn allow(&self, work: u64) {
        self.most_work.set(self.most_work.get().saturating_add(work));
    }
}
