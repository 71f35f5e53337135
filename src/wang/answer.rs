//! What every engine is given beside its problem, and what it gives back.

use std::time::{Duration, Instant};

use super::Tiling;

/// An engine's verdict. The witness is a [`Tiling`] unless stated otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer<Witness = Tiling> {
    /// There is a solution, and this is one.
    Sat(Witness),
    /// There is no solution.
    Unsat,
    /// The engine gave up, usually at its deadline.
    Unknown,
}

impl<Witness> Answer<Witness> {
    /// Whether there is a solution, or `None` if the engine gave up.
    pub fn is_satisfiable(&self) -> Option<bool> {
        match self {
            Self::Sat(_) => Some(true),
            Self::Unsat => Some(false),
            Self::Unknown => None,
        }
    }

    /// The same verdict with its witness converted.
    pub fn map<Other>(self, convert: impl FnOnce(Witness) -> Other) -> Answer<Other> {
        match self {
            Self::Sat(witness) => Answer::Sat(convert(witness)),
            Self::Unsat => Answer::Unsat,
            Self::Unknown => Answer::Unknown,
        }
    }
}

/// The moment at which an engine gives up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    /// No time limit.
    pub const NEVER: Self = Self(None);

    /// A deadline `limit` from now.
    pub fn after(limit: Duration) -> Self {
        Self(Instant::now().checked_add(limit))
    }

    /// Whether the time is up.
    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|moment| Instant::now() >= moment)
    }

    /// The time left, or `None` if there is no limit.
    pub fn remaining(self) -> Option<Duration> {
        self.0.map(|moment| moment.saturating_duration_since(Instant::now()))
    }
}
