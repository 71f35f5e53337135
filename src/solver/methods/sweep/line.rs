//! Making one line arc consistent.
//!
//! The cells of a line form a path. So one pass up its positions and one pass down make it consistent with the colours
//! that enter it (directional arc consistency: Dechter and Pearl, 1987). The line starts as a copy of the line before.
//! Both passes begin only where an input differs from that line, and stop where their result no longer does. So a wire
//! costs nothing until something about it changes.

use std::ops::Range;

use super::cell::{ENTRY, HIGHER, KindId, LOWER, NO_WIRING, Slot};
use super::log::{Log, Step};
use super::pass_through::PassThrough;
use super::revision::Reviser;
use super::stop::Stop;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::solver::cdcl::{bits, members};

/// The positions that the next line has to revise, with a bit for each. Those are the ones whose conditions or entry
/// have changed, and the ones that are not wires.
pub struct Dirty(ClaimedVec<u64>);

impl Dirty {
    #[inline(always)]
    pub fn insert(&mut self, position: usize) {
        self.0[position / 64] |= 1 << (position % 64);
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// In rising order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        members(&self.0)
    }
}

pub struct Line {
    pub slots: ClaimedVec<Slot>,
    pub dirty: Dirty,
    /// The positions that the upward pass has revised, in rising order.
    spans: ClaimedVec<Range<usize>>,
    /// The cells that the downward pass found not to be wires by themselves, from the highest down.
    pub unwired: ClaimedVec<(usize, KindId)>,
    /// How many positions have been in a span, over all lines.
    pub visits: usize,
}

impl Line {
    /// A line in which nothing is known, and nothing is dirty.
    pub fn new(len: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        Ok(Self {
            slots: ClaimedVec::filled(Slot::UNKNOWN, len, memory)?,
            dirty: Dirty(ClaimedVec::filled(0, len.div_ceil(64), memory)?),
            spans: ClaimedVec::with_capacity(len.div_ceil(2), memory)?,
            unwired: ClaimedVec::with_capacity(len, memory)?,
            visits: 0,
        })
    }

    /// Renews the colours that each cell supports on its higher side, from each dirty position on. Returns whether any
    /// position was dirty.
    #[inline(always)]
    pub fn pass_upward(&mut self, reviser: &mut Reviser<'_>) -> Result<bool, Stop> {
        let (slots, mut end) = (&mut self.slots[..], 0);
        self.spans.clear();
        for (index, word) in self.dirty.0.iter_mut().enumerate() {
            for start in bits(std::mem::take(word)).map(|bit| 64 * index + bit) {
                if start < end {
                    continue;
                }
                end = revise_upward_from(start, slots, reviser)?;
                match self.spans.last_mut() {
                    Some(last) if last.end == start => last.end = end,
                    _ => self.spans.push_reserved(start..end),
                }
            }
        }
        Ok(!self.spans.is_empty())
    }

    /// Finds the kind of each cell in the spans, and of those below them for as long as anything changes. It logs the
    /// wires that differ from those of the line before, so the log must have room for a step per position.
    #[inline(always)]
    pub fn pass_downward(
        &mut self,
        reviser: &mut Reviser<'_>,
        pass_through: &mut PassThrough,
        log: &mut Log,
    ) -> Result<(), Stop> {
        let slots = &mut self.slots[..];
        let mut position = slots.len();
        self.unwired.clear();
        for &Range { start, end } in self.spans.iter().rev() {
            if position <= start {
                continue;
            }
            self.visits += end - start;
            position = position.min(end) - 1;
            let mut slot = &mut slots[position];
            loop {
                let revision = reviser.downward(slot.situation)?;
                if revision.wire == NO_WIRING {
                    slot.wire = NO_WIRING;
                    self.unwired.push_reserved((position, revision.kind));
                } else if revision.wire != slot.wire {
                    slot.wire = revision.wire;
                    log.push(Step::Wire { wire: revision.wire, position });
                    if slot.situation.update(ENTRY, revision.exit) {
                        self.dirty.insert(position);
                    }
                }
                if revision.lower == slot.situation.colors(HIGHER) {
                    position =
                        pass_through.downward(&mut slots[..position], start, revision.lower, reviser, log);
                }
                let Some(below) = slots.get_mut(position.wrapping_sub(1)) else { break };
                if !below.situation.update(HIGHER, revision.lower) && position <= start {
                    break;
                }
                (slot, position) = (below, position - 1);
            }
        }
        Ok(())
    }
}

/// Returns the first position after `start` whose lower side did not change.
#[inline(always)]
fn revise_upward_from(start: usize, slots: &mut [Slot], reviser: &mut Reviser<'_>) -> Result<usize, Stop> {
    let mut position = start;
    loop {
        let situation = slots[position].situation;
        let higher = reviser.upward(situation)?;
        position += 1;
        if higher == situation.colors(LOWER) {
            position += PassThrough::upward(&mut slots[position..], higher, reviser);
        }
        if !slots.get_mut(position).is_some_and(|next| next.situation.update(LOWER, higher)) {
            return Ok(position);
        }
    }
}
