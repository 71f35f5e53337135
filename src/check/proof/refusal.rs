//! Why a proof is not accepted.

use std::io;

use crate::limits::{OutOfMemory, Reason};

/// Why a proof is not accepted. None of these says that the region has a tiling.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// A step does not hold for this problem.
    #[error("line {line}: {fault}")]
    Invalid {
        /// The step's line, from 1.
        line: u64,
        /// What does not hold.
        fault: Fault,
    },
    /// The text is not a proof.
    #[error("line {line}, column {column}: expected {expected}")]
    Malformed {
        /// The line, from 1.
        line: u64,
        /// The byte in that line, from 1.
        column: usize,
        /// What should stand there.
        expected: &'static str,
    },
    /// The proof is past a limit of the checker.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The text could not be read.
    #[error("cannot read the proof: {0}")]
    Unreadable(#[from] io::Error),
}

/// What is wrong with a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The window is empty, or does not lie in the region's box.
    #[error("the window is empty, or does not lie in the region")]
    WindowOutside,
    /// A step names this position, which is not in the window.
    #[error("({0}, {1}) is outside the region or the window")]
    PositionOutside(u32, u32),
    /// The negation of the clause with this number leads to no conflict.
    #[error("clause {0} does not follow: its negation leads to no conflict")]
    ClauseDoesNotFollow(u64),
    /// The clause with this number is deleted before it is stated.
    #[error("there is no clause {0} to delete")]
    NoSuchClause(u64),
    /// Propagation at the end of the proof leads to no conflict.
    #[error("the proof ends without a contradiction")]
    NoContradiction,
    /// The tiles of the cell at this position differ in their gain.
    #[error("the tiles allowed at ({0}, {1}) do not all have the same gain")]
    GainVaries(u32, u32),
    /// The cells' gains may add up to 0.
    #[error("the weights show no contradiction: the gains may add up to 0")]
    GainsBalance,
    /// The sweep holds more states than this, which the proof gave as their bound.
    #[error("the sweep holds more than the stated {0} states")]
    TooManyStates(u64),
    /// The sweep reaches its end.
    #[error("the sweep does not run out of states")]
    StatesRemain,
}

/// A limit of the checker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TooLarge {
    /// More than this many bytes are needed.
    #[error("checking the proof needs more than the {} MiB of memory that may be used", .0 >> 20)]
    Memory(u64),
    /// More than this many look-ups are needed.
    #[error("checking the proof takes more than the limit of {0} look-ups")]
    Work(u64),
    /// The line with this number is longer than [`MAX_LINE_BYTES`](super::MAX_LINE_BYTES).
    #[error("line {} is longer than the limit of {} MiB", .0, super::MAX_LINE_BYTES >> 20)]
    Line(u64),
    /// The window's edges, or the clauses, cannot be numbered in 32 bits.
    #[error("the proof has more edges in its window, or more clauses, than the limit of 2³²")]
    Count,
    /// The [`Limits`](super::Limits) asked the check to stop.
    #[error("the proof was not checked to its end: {0}")]
    Stopped(Reason),
}

impl From<OutOfMemory> for TooLarge {
    fn from(shortage: OutOfMemory) -> Self {
        Self::Memory(shortage.limit)
    }
}

impl From<Reason> for TooLarge {
    fn from(reason: Reason) -> Self {
        Self::Stopped(reason)
    }
}

impl From<OutOfMemory> for Refusal {
    fn from(shortage: OutOfMemory) -> Self {
        Self::TooLarge(shortage.into())
    }
}
