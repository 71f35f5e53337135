//! The account of one turn: what a method has done, and how much it may still do.

use crate::limits::{Interrupt, Meter, Reason, Ticks};

/// How much has been done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// How often a value was chosen.
    pub decisions: u64,
    /// How often choices had to be taken back.
    pub conflicts: u64,
    /// How often the search with clause learning removed values from a variable, and passed that on.
    pub propagations: u64,
    /// The counted work.
    pub ticks: Ticks,
}

impl std::ops::AddAssign for Effort {
    fn add_assign(&mut self, other: Self) {
        self.decisions += other.decisions;
        self.conflicts += other.conflicts;
        self.propagations += other.propagations;
        self.ticks += other.ticks;
    }
}

impl std::ops::Sub for Effort {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            decisions: self.decisions - earlier.decisions,
            conflicts: self.conflicts - earlier.conflicts,
            propagations: self.propagations - earlier.propagations,
            ticks: self.ticks - earlier.ticks,
        }
    }
}

/// A [`Meter`] with the counts of a search.
pub(crate) struct Turn<'a> {
    pub meter: Meter<'a>,
    pub decisions: u64,
    pub conflicts: u64,
    propagations: u64,
}

impl<'a> Turn<'a> {
    pub fn new(interrupt: &'a dyn Interrupt, budget: Ticks) -> Self {
        Self { meter: Meter::new(interrupt, budget), decisions: 0, conflicts: 0, propagations: 0 }
    }

    /// Counts work in a loop that ends when the turn [is out](Self::is_out).
    #[inline(always)]
    pub fn charge(&mut self, ticks: Ticks) {
        self.meter.charge(ticks as usize);
    }

    /// Counts work in a loop that cannot pause, and fails if the solve has to stop.
    #[inline(always)]
    pub fn spend(&mut self, ticks: Ticks) -> Result<(), Reason> {
        self.meter.spend(ticks as usize)
    }

    #[inline(always)]
    pub fn is_out(&self) -> bool {
        self.meter.is_out()
    }

    pub fn spent(&self) -> Ticks {
        self.meter.spent()
    }

    pub fn left(&self) -> Ticks {
        self.meter.left()
    }

    /// Counts what a search has done by its own account.
    pub fn add(&mut self, effort: Effort) {
        self.decisions += effort.decisions;
        self.conflicts += effort.conflicts;
        self.propagations += effort.propagations;
        self.charge(effort.ticks);
    }

    pub fn effort(&self) -> Effort {
        let Self { decisions, conflicts, propagations, .. } = *self;
        Effort { decisions, conflicts, propagations, ticks: self.spent() }
    }
}
