//! An axis of a grid, along which a tiling may be asked to repeat. A period shrinks the problem, and can only lose tilings.

use std::ops::Range;

use crate::limits::{Reason, Ticks};
use crate::solver::turn::Turn;

/// The lines that the period makes equal have one *place* in the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    len: u32,
    period: u32,
    /// Whether the last place is followed by the first.
    is_ring: bool,
}

impl Axis {
    /// An axis with a place for each line.
    pub fn whole(len: u32, wraps: bool) -> Self {
        Self { len, period: len, is_ring: wraps }
    }

    /// The same axis with a period. If it wraps, the period must divide its length.
    pub fn repeating(self, period: u32) -> Self {
        assert!(self.is_whole() && (!self.is_ring || period >= self.len || self.len.is_multiple_of(period)));
        if period < self.len { Self { period, is_ring: true, ..self } } else { self }
    }

    pub fn len(self) -> u32 {
        self.len
    }

    pub fn is_whole(self) -> bool {
        self.period == self.len
    }

    pub fn is_ring(self) -> bool {
        self.is_ring
    }

    /// Whether a place is its own neighbour.
    pub fn is_thin(self) -> bool {
        self.is_ring && self.period == 1
    }

    /// The number of places.
    #[inline]
    pub fn size(self) -> u32 {
        self.period
    }

    #[inline]
    pub fn place_of(self, line: u32) -> u32 {
        line % self.period
    }

    /// The places of some lines, each once.
    pub fn places_of(self, lines: Range<u32>) -> impl Iterator<Item = u32> {
        lines.take(self.period as usize).map(move |line| self.place_of(line))
    }

    /// Copies the first period of `cells`, whose lines have `line_len` entries each, over all the rest.
    pub(crate) fn repeat<T: Copy>(
        self,
        cells: &mut [T],
        line_len: usize,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        /// A source of up to this size stays in the cache, and so is copied faster than a larger one.
        const CACHED_BYTES: usize = 1 << 16;
        const BYTES_PER_TICK: usize = 8;
        let mut source = self.period as usize * line_len;
        let mut filled = source;
        while filled < cells.len() {
            if source * size_of::<T>() < CACHED_BYTES {
                source = filled;
            }
            let count = source.min(cells.len() - filled);
            turn.spend((count * size_of::<T>() / BYTES_PER_TICK) as Ticks)?;
            cells.copy_within(..count, filled);
            filled += count;
        }
        Ok(())
    }
}
