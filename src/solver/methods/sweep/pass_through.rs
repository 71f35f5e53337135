//! A quicker loop for colours that pass unchanged along a line, through many wires.
//!
//! In the general loop each look-up needs the result of the one before. But colours that get through one cell unchanged
//! often get through many. These loops assume that and only check it, so the processor can overlap their look-ups.
//! They change no result.

use super::cell::{Colors, ENTRY, HIGHER, LOWER, NO_WIRING, Situation, Slot, WiringId};
use super::log::{Log, Step};
use super::memo::{NO_KEY, scatter};
use super::revision::Reviser;

const CACHE_ENTRIES: usize = 256;

/// A direct-mapped cache of the situations in which a cell is a wire that leaves both its entry and the colours from
/// above as they are.
pub struct PassThrough {
    keys: [u64; CACHE_ENTRIES],
    wires: [WiringId; CACHE_ENTRIES],
}

impl PassThrough {
    pub fn new() -> Self {
        Self { keys: [NO_KEY; _], wires: [NO_WIRING; _] }
    }

    /// Gives the first slots `colors` on their lower side, for as long as that is a change and they are known to pass
    /// those colours on. Returns how many slots that is.
    #[inline(never)]
    pub fn upward(slots: &mut [Slot], colors: Colors, reviser: &Reviser<'_>) -> usize {
        for (crossed, slot) in slots.iter_mut().enumerate() {
            let situation = slot.situation.with(LOWER, colors);
            if situation == slot.situation || reviser.known_upward(situation) != Some(colors) {
                return crossed;
            }
            slot.situation = situation;
        }
        slots.len()
    }

    /// Gives the last slots `colors` on their higher side, for as long as they need a revision and are known to pass
    /// those colours on. The slots from `span_start` on always need one. Returns the lowest position that is done.
    #[inline(always)]
    pub fn downward(
        &mut self,
        slots: &mut [Slot],
        span_start: usize,
        colors: Colors,
        reviser: &Reviser<'_>,
        log: &mut Log,
    ) -> usize {
        let mut position = slots.len();
        loop {
            position = self.cross_cached(&mut slots[..position], span_start, colors, log);
            let Some(next) = slots[..position].last() else { return position };
            if !self.add(next.situation.with(HIGHER, colors), reviser) {
                return position;
            }
        }
    }

    #[inline(never)]
    fn cross_cached(&self, slots: &mut [Slot], span_start: usize, colors: Colors, log: &mut Log) -> usize {
        let mut position = slots.len();
        while let Some(slot) = slots.get_mut(position.wrapping_sub(1)) {
            let situation = slot.situation.with(HIGHER, colors);
            let index = Self::index_of(situation);
            if self.keys[index] != situation.key() || situation == slot.situation && position <= span_start {
                break;
            }
            position -= 1;
            slot.situation = situation;
            if slot.wire != self.wires[index] {
                slot.wire = self.wires[index];
                log.push(Step::Wire { wire: slot.wire, position });
            }
        }
        position
    }

    /// Caches a situation if it belongs here and is missing. Returns whether it did.
    fn add(&mut self, situation: Situation, reviser: &Reviser<'_>) -> bool {
        let index = Self::index_of(situation);
        let Some(revision) = reviser.known_downward(situation) else { return false };
        let is_added = self.keys[index] != situation.key()
            && revision.wire != NO_WIRING
            && revision.lower == situation.colors(HIGHER)
            && revision.exit == situation.colors(ENTRY);
        if is_added {
            (self.keys[index], self.wires[index]) = (situation.key(), revision.wire);
        }
        is_added
    }

    #[inline(always)]
    fn index_of(situation: Situation) -> usize {
        (scatter(situation.key()) >> (u64::BITS - CACHE_ENTRIES.ilog2())) as usize
    }
}
