//! Counting work, and stopping when the time is up.

use super::OutOfMemory;
use crate::wang::Deadline;

/// Counted work. A tick is about a nanosecond, but no clock is read to count it, so runs repeat exactly.
pub type Ticks = u64;

/// The work between two looks at the deadline.
const TICKS_BETWEEN_LOOKS: Ticks = 1_000_000;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// The deadline passed.
    #[error("the time ran out")]
    Deadline,
    /// [`Cancel::cancel`](crate::solver::Cancel::cancel) was called.
    #[error("the work was cancelled")]
    Cancelled,
    /// The limit on counted work was reached.
    #[error("the limit on work was reached")]
    Work,
    /// What could answer does not fit the memory.
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    /// The settings leave no method that can answer.
    #[error("the methods that the settings allow cannot decide this problem")]
    NoMethod,
}

/// Whatever can ask for work to end early: a deadline, or the options of a solve.
pub(crate) trait Interrupt: Sync {
    /// Why to stop now, if there is a reason.
    fn should_stop(&self) -> Option<Reason>;
}

impl Interrupt for Deadline {
    fn should_stop(&self) -> Option<Reason> {
        self.has_passed().then_some(Reason::Deadline)
    }
}

/// Counts the work of one turn against a budget.
///
/// A loop that can be resumed calls [`charge`](Self::charge) and returns once the meter
/// [`is_out`](Self::is_out); whoever deals out the turns then looks at the deadline. A loop that has to run
/// to its end calls [`spend`](Self::spend), which looks at the deadline itself.
pub(crate) struct Meter<'a> {
    interrupt: &'a dyn Interrupt,
    spent: Ticks,
    budget: Ticks,
    next_look: Ticks,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(interrupt: &'a dyn Interrupt, budget: Ticks) -> Self {
        Self { interrupt, spent: 0, budget, next_look: TICKS_BETWEEN_LOOKS }
    }

    /// For work that does not take turns.
    pub(crate) fn unlimited(interrupt: &'a dyn Interrupt) -> Self {
        Self::new(interrupt, Ticks::MAX)
    }

    #[inline]
    pub(crate) fn charge(&mut self, ticks: usize) {
        self.spent += ticks as Ticks;
    }

    /// Charges `ticks`, and fails if it is time to look at the deadline and that has passed.
    #[inline]
    pub(crate) fn spend(&mut self, ticks: usize) -> Result<(), Reason> {
        self.charge(ticks);
        if self.spent < self.next_look { Ok(()) } else { self.look() }
    }

    #[cold]
    fn look(&mut self) -> Result<(), Reason> {
        self.next_look = self.spent + TICKS_BETWEEN_LOOKS;
        self.interrupt.should_stop().map_or(Ok(()), Err)
    }

    /// Whether the budget of this turn is used up.
    #[inline]
    pub(crate) fn is_out(&self) -> bool {
        self.spent >= self.budget
    }

    pub(crate) fn spent(&self) -> Ticks {
        self.spent
    }

    /// What is left of the budget.
    pub(crate) fn left(&self) -> Ticks {
        self.budget.saturating_sub(self.spent)
    }

    /// Runs `work` with at most `most` ticks of what is left, and also returns what it spent.
    pub(crate) fn slice<T>(&mut self, most: Ticks, work: impl FnOnce(&mut Self) -> T) -> (T, Ticks) {
        let (start, budget) = (self.spent, self.budget);
        self.budget = budget.min(start.saturating_add(most));
        let result = work(self);
        self.budget = budget;
        (result, self.spent - start)
    }
}
