//! The stack of the choices made so far. A periodic part is stored once, with the number of its repetitions.

use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};

/// The `period` items before `end` occur `times` more times.
struct Repeat {
    end: usize,
    period: usize,
    times: u32,
}

pub(super) struct Trail {
    items: ClaimedVec<u32>,
    repeats: ClaimedVec<Repeat>,
    /// The end of the last repeat, or 0.
    plain_from: usize,
}

impl Trail {
    pub(super) fn new(memory: &Memory) -> Self {
        Self { items: ClaimedVec::new(memory), repeats: ClaimedVec::new(memory), plain_from: 0 }
    }

    #[inline]
    pub(super) fn push(&mut self, item: u32) -> Result<(), OutOfMemory> {
        self.items.push(item)
    }

    /// Panics if the trail is empty.
    #[inline]
    pub(super) fn pop(&mut self) -> u32 {
        if self.items.len() == self.plain_from {
            self.unroll_period();
        }
        self.items.pop().expect("a period has been unrolled")
    }

    fn unroll_period(&mut self) {
        let (period, times) = self.take_repeat().expect("the trail is not empty");
        let end = self.items.len();
        if times > 1 {
            self.plain_from = end;
            self.repeats.push_reserved(Repeat { end, period, times: times - 1 });
        }
        (end - period..end).for_each(|index| self.items.push_reserved(self.items[index]));
    }

    /// If the trail ends in a repeat, leaves just one period of it, and returns the period and how often
    /// it was repeated.
    #[inline]
    pub(super) fn take_repeat(&mut self) -> Option<(usize, u32)> {
        self.repeats.last().filter(|repeat| repeat.end == self.items.len())?;
        let repeat = self.repeats.pop()?;
        self.plain_from = self.repeats.last().map_or(0, |repeat| repeat.end);
        Some((repeat.period, repeat.times))
    }

    /// The items since the last repeat.
    pub(super) fn recent(&self) -> &[u32] {
        &self.items[self.plain_from..]
    }

    /// Pushes the last `period` items, which must be recent, `times` more times.
    pub(super) fn repeat(&mut self, period: usize, times: u32) -> Result<(), OutOfMemory> {
        assert!((1..=self.recent().len()).contains(&period) && times > 0);
        // Room to unroll one period is reserved now, so that `pop` cannot fail.
        self.items.reserve(period)?;
        self.repeats.push(Repeat { end: self.items.len(), period, times })?;
        self.plain_from = self.items.len();
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.items) + size_of_val(&*self.repeats)
    }
}
