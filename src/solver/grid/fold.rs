//! Asking a tiling to repeat along one axis. A period shrinks the problem, and can only lose tilings.

use std::ops::Range;

/// An axis as a head, a stretch that repeats with a period, and a tail. Lines that the period makes
/// equal have one place in the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    len: u32,
    head: u32,
    period: u32,
    tail: u32,
    /// Whether the last place is followed by the first.
    is_ring: bool,
}

impl Fold {
    /// Asks nothing.
    pub fn whole(len: u32, wraps: bool) -> Self {
        Self { len, head: 0, period: len, tail: 0, is_ring: wraps }
    }

    /// The whole axis repeats. If it wraps, the period must divide its length.
    pub fn repeating(self, period: u32) -> Self {
        assert!(self.is_whole() && (!self.is_ring || period >= self.len || self.len.is_multiple_of(period)));
        if period < self.len { Self { period, is_ring: true, ..self } } else { self }
    }

    /// All repeats but `margin` lines at the start, and at the end as many again and what the period leaves over.
    pub fn framed(self, period: u32, margin: u32) -> Self {
        assert!(self.is_whole());
        match self.len.checked_sub(2 * margin).filter(|&middle| middle >= 2 * period) {
            None => self,
            Some(middle) if margin == 0 && middle.is_multiple_of(period) => self.repeating(period),
            Some(middle) => Self { head: margin, period, tail: margin + middle % period, ..self },
        }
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

    /// The number of places.
    pub fn size(self) -> u32 {
        self.head + self.period + self.tail
    }

    /// The two cuts between places that must have the same colours, if being a ring does not see to that.
    /// Cut `i` comes just before place `i`.
    pub fn linked_cuts(self) -> Option<[u32; 2]> {
        (self.tail > 0).then_some([self.head, self.head + self.period])
    }

    #[inline]
    pub fn place_of(self, line: u32) -> u32 {
        if line < self.head + self.period {
            line
        } else if line >= self.len - self.tail {
            line - (self.len - self.size())
        } else {
            self.head + (line - self.head) % self.period
        }
    }

    /// The places of some lines, in no more steps than there are places.
    pub fn places_of(self, lines: Range<u32>) -> impl Iterator<Item = u32> {
        let tail_start = (self.len - self.tail).clamp(lines.start, lines.end);
        let repeats_from = (lines.start.max(self.head) + self.period).min(tail_start);
        (lines.start..repeats_from).chain(tail_start..lines.end).map(move |line| self.place_of(line))
    }

    /// Whether a place stands for just one line.
    pub fn is_unique(self, place: u32) -> bool {
        self.is_whole() || !(self.head..self.head + self.period).contains(&place)
    }

    /// Spreads the first [`size`](Self::size) chunks of `cells` over the lines that they stand for.
    pub fn unfold<T: Copy>(self, cells: &mut [T], chunk: usize) {
        let [head, mut period, tail] =
            [self.head, self.period, self.tail].map(|lines| lines as usize * chunk);
        let tail_start = cells.len() - tail;
        cells.copy_within(head + period..head + period + tail, tail_start);
        let middle = &mut cells[head..tail_start];
        let mut filled = period;
        while filled < middle.len() {
            // A source that stays in the cache is copied faster.
            if period * size_of::<T>() < 1 << 16 {
                period = filled;
            }
            let count = period.min(middle.len() - filled);
            middle.copy_within(..count, filled);
            filled += count;
        }
    }
}
