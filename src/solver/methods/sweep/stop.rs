//! Why a sweep ends before its last line.

use crate::limits::{OutOfMemory, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Some cell has no tile left.
    Refuted,
    /// Too few cells are contracted for the sweep to pay, or it has run out of 16-bit numbers.
    TooDense,
    Failed(Reason),
}

impl From<Reason> for Stop {
    fn from(reason: Reason) -> Self {
        Self::Failed(reason)
    }
}

impl From<OutOfMemory> for Stop {
    fn from(shortage: OutOfMemory) -> Self {
        Self::Failed(shortage.into())
    }
}
