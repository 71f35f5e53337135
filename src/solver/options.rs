//! What a solve is given beside its problem.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::model::EdgeLiteral;
use super::portfolio::{Settings, Statistics};
use crate::limits::{Interrupt, Memory, Reason, Ticks};
use crate::wang::Deadline;

/// The limits and wishes of one solve. The default has no limit but the memory that the process can get.
#[derive(Clone, Debug)]
pub struct Options {
    /// When to give up.
    pub deadline: Deadline,
    /// A way to stop it from another thread.
    pub cancel: Option<Cancel>,
    /// The counted work after which to give up. On one thread this repeats exactly, unlike a deadline.
    pub work: Option<Ticks>,
    /// The bytes that it may use, the tiling included.
    pub memory_limit: Option<u64>,
    /// A budget that it shares with other work, in place of `memory_limit`.
    pub shared_memory: Option<Memory>,
    /// The most threads that it may use. Small problems start none.
    pub threads: NonZeroUsize,
    /// Asks for a varied tiling, steered by the set's weights: the same for the same seed on one thread,
    /// unless a method runs short of memory.
    pub seed: Option<u64>,
    /// Whether an UNSAT answer must come with its proof.
    pub proof: bool,
    /// Hears of progress and of what is learned.
    pub observer: Option<Arc<dyn Observer>>,
    /// How the work is shared between the methods, and their other numbers.
    pub settings: Settings,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            deadline: Deadline::NEVER,
            cancel: None,
            work: None,
            memory_limit: None,
            shared_memory: None,
            threads: NonZeroUsize::MIN,
            seed: None,
            proof: false,
            observer: None,
            settings: Settings::DEFAULT,
        }
    }
}

impl Options {
    /// The default options with a deadline.
    pub fn until(deadline: Deadline) -> Self {
        Self { deadline, ..Self::default() }
    }

    /// Why to stop now, if the deadline has passed or the work was cancelled.
    pub fn should_stop(&self) -> Option<Reason> {
        if self.cancel.as_ref().is_some_and(Cancel::is_cancelled)
            || self.observer.as_ref().is_some_and(|observer| observer.wants_to_stop())
        {
            return Some(Reason::Cancelled);
        }
        self.deadline.has_passed().then_some(Reason::Deadline)
    }

    /// Like [`should_stop`](Self::should_stop), and also once `spent` has reached the limit on work.
    pub(crate) fn should_stop_after(&self, spent: Ticks) -> Option<Reason> {
        self.should_stop().or(self.work.is_some_and(|work| spent >= work).then_some(Reason::Work))
    }

    /// The shared budget, or else a new one of the memory that these options allow.
    pub fn memory(&self) -> Memory {
        self.shared_memory.clone().unwrap_or_else(|| Memory::new(self.memory_limit))
    }
}

impl Interrupt for Options {
    fn should_stop(&self) -> Option<Reason> {
        self.should_stop()
    }
}

/// A switch that stops every solve that holds a clone of it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops the solves, usually within a millisecond.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Watches a solve. It is called on the solve's threads, and should return quickly.
pub trait Observer: Send + Sync {
    /// Called about once a millisecond, with the work so far.
    fn progress(&self, _statistics: &Statistics) {}

    /// Asked wherever the deadline is looked at. Once it is true, the work ends as cancelled.
    fn wants_to_stop(&self) -> bool {
        false
    }

    /// Whether [`learned`](Self::learned) is to be called, which slows the search.
    fn wants_clauses(&self) -> bool {
        false
    }

    /// Called for each clause over the edges of cells that a search learns or imports. Every tiling of the
    /// region satisfies one of its literals.
    fn learned(&self, _clause: &[EdgeLiteral]) {}
}

impl fmt::Debug for dyn Observer + '_ {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad("Observer")
    }
}
