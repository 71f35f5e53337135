//! Colours that run along a line through many wires, unchanged.
//!
//! In a pass each look-up waits for the one before. But colours that get through one cell unchanged
//! often get through many, and on that guess the processor can overlap the look-ups.

use super::kinds::{Colors, ENTRY, HIGHER, Kinds, LOWER, Situation};
use super::line::Slot;
use super::log::{Log, Step};
use super::memo::{NO_KEY, scatter};
use super::wires::{NO_WIRING, WiringId};

const PLACES: usize = 256;

/// The latest situations in which a cell was a wire that hands on its entry, and accepts from below what
/// was accepted from it. Each has one place, so that a look-up takes no loop.
#[derive(Debug)]
pub struct Beams {
    keys: [u64; PLACES],
    wires: [WiringId; PLACES],
}

impl Beams {
    pub fn new() -> Self {
        Self { keys: [NO_KEY; PLACES], wires: [NO_WIRING; PLACES] }
    }

    /// Makes `offer` to the first slots, for as long as it is new to them and they are known to hand it on.
    /// Returns how many those are.
    #[inline(never)]
    pub fn upward(slots: &mut [Slot], offer: Colors, kinds: &Kinds<'_>) -> usize {
        for (crossed, slot) in slots.iter_mut().enumerate() {
            let offered = slot.situation.with(LOWER, offer);
            if offered == slot.situation || kinds.known_offer(offered) != Some(offer) {
                return crossed;
            }
            slot.situation = offered;
        }
        slots.len()
    }

    /// Settles the last slots, for as long as they need it and are known to hand on `accepted`. Those from
    /// `span_start` on need it in any case. Returns the lowest position that is settled.
    #[inline(always)]
    pub fn downward(
        &mut self,
        slots: &mut [Slot],
        span_start: usize,
        accepted: Colors,
        kinds: &Kinds<'_>,
        log: &mut Log,
    ) -> usize {
        let mut position = slots.len();
        loop {
            position = self.cross(&mut slots[..position], span_start, accepted, log);
            let Some(next) = slots[..position].last() else { return position };
            if !self.add(next.situation.with(HIGHER, accepted), kinds) {
                return position;
            }
        }
    }

    #[inline(never)]
    fn cross(&self, slots: &mut [Slot], span_start: usize, accepted: Colors, log: &mut Log) -> usize {
        let mut position = slots.len();
        while let Some(slot) = slots.get_mut(position.wrapping_sub(1)) {
            let situation = slot.situation.with(HIGHER, accepted);
            let place = Self::place_of(situation);
            if self.keys[place] != situation.key() || situation == slot.situation && position <= span_start {
                break;
            }
            position -= 1;
            slot.situation = situation;
            if slot.wire != self.wires[place] {
                slot.wire = self.wires[place];
                log.push(Step::Wire { wire: slot.wire, position });
            }
        }
        position
    }

    /// Whether the situation was missing, and belongs here.
    fn add(&mut self, situation: Situation, kinds: &Kinds<'_>) -> bool {
        let place = Self::place_of(situation);
        let Some(outcome) = kinds.known_outcome(situation) else { return false };
        let is_new = self.keys[place] != situation.key()
            && outcome.wire != NO_WIRING
            && outcome.lower == situation.colors(HIGHER)
            && outcome.exit == situation.colors(ENTRY);
        if is_new {
            (self.keys[place], self.wires[place]) = (situation.key(), outcome.wire);
        }
        is_new
    }

    #[inline(always)]
    fn place_of(situation: Situation) -> usize {
        (scatter(situation.key()) >> (u64::BITS - PLACES.ilog2())) as usize
    }
}
