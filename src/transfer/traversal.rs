//! What the two ways of crossing a region have in common.

use super::direction::Direction;
use super::scan::Scan;
use super::writer::TilingWriter;
use crate::limits::{Meter, Reason, Ticks};

/// How a traversal stands after a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Paused,
    /// It has passed the last line, and can draw a tiling.
    Crossed,
    /// No profile is left, after looking at most so many lines ahead.
    Refuted {
        depth: usize,
    },
    GaveUp,
}

/// What a traversal has done, for the solver's statistics.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SearchCounts {
    pub(crate) decisions: u64,
    pub(crate) conflicts: u64,
}

/// A search for a tiling that works in turns. After an error it cannot go on.
pub(crate) trait Traversal: Send {
    /// Works until the meter is out. It counts its decisions and conflicts in `counts`.
    fn advance(
        &mut self,
        scan: &mut Scan<'_>,
        meter: &mut Meter<'_>,
        counts: &mut SearchCounts,
    ) -> Result<Status, Reason>;

    /// The most lines that it has ever passed.
    fn lines_passed(&self) -> u32;

    /// How much work may go by without another line being passed.
    fn patience(&self, _direction: Direction) -> Ticks {
        Ticks::MAX
    }

    /// Draws the next line, after [`Status::Crossed`].
    fn draw_line(
        &mut self,
        scan: &mut Scan<'_>,
        writer: &mut TilingWriter,
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason>;
}
