//! Why there is no count.

use num_bigint::BigUint;

use crate::limits::{OutOfMemory, Reason};

/// Why there is no count.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CountError {
    /// The deadline passed.
    #[error("the time ran out{}", how_far(*.share_done))]
    #[non_exhaustive]
    TimedOut {
        /// A lower bound on the number of tilings, which may be far too low.
        at_least: BigUint,
        /// The share of its work, from 0 to 1, that the leading method had done, if one had begun.
        share_done: Option<f64>,
    },
    /// No method can finish in the memory that it may use.
    #[error("the region is too large: {shortage}")]
    #[non_exhaustive]
    TooLarge {
        /// A lower bound on the number of tilings, which may be far too low.
        at_least: BigUint,
        /// What the most frugal method needs.
        shortage: OutOfMemory,
    },
    /// The count was cancelled, or reached its limit on work.
    #[error("{reason}")]
    #[non_exhaustive]
    Stopped {
        /// Which of the two.
        reason: Reason,
        /// A lower bound on the number of tilings, which may be far too low.
        at_least: BigUint,
    },
    /// Each height was asked for, of a region that has a meaning at only one.
    #[error(
        "a count for each height needs a region whose rows are all alike: it may have no holes, pins or edges, and \
         no list of colours for the east or west side"
    )]
    UnequalRows,
    /// A tile, piece or symbol was asked for that does not exist.
    #[error("there is no {noun} {number}: the problem has {count}, numbered from 0")]
    NoSuchItem {
        /// `"tile"`, `"piece"` or `"symbol"`.
        noun: &'static str,
        /// The number that was given.
        number: usize,
        /// How many there are.
        count: usize,
    },
    /// A shard was asked for whose number is past the number of shards.
    #[error("a shard's number must be from 1 to the number of shards")]
    NoSuchShard,
    /// The result failed its check, which is a fault of the program or of the machine.
    #[error("internal fault: the result failed its check")]
    FailedCheck,
}

impl CountError {
    pub(super) fn new(reason: Reason, at_least: BigUint, share_done: Option<f64>) -> Self {
        match reason {
            Reason::Deadline => Self::TimedOut { at_least, share_done },
            Reason::Memory(shortage) => Self::TooLarge { at_least, shortage },
            reason => Self::Stopped { reason, at_least },
        }
    }
}

impl From<Reason> for CountError {
    fn from(reason: Reason) -> Self {
        Self::new(reason, BigUint::ZERO, None)
    }
}

impl From<OutOfMemory> for CountError {
    fn from(shortage: OutOfMemory) -> Self {
        Reason::Memory(shortage).into()
    }
}

fn how_far(share_done: Option<f64>) -> String {
    match share_done {
        Some(share) if share >= 0.001 => format!(" with {:.1}% of the count done", 100.0 * share),
        _ => " with less than 0.1% of the count done".into(),
    }
}
