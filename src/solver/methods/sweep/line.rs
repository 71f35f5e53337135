//! The line that a sweep has reached.
//!
//! A line is a chain, so one pass up its positions and one pass down make it consistent with the
//! colours that enter it. Both passes start only where an input differs from the line before, and
//! stop where their result no longer does. Wires cost nothing until something about them changes.

use std::ops::Range;

use super::Stop;
use super::beams::Beams;
use super::kinds::{Colors, ENTRY, HIGHER, KindId, Kinds, LOWER, Situation};
use super::log::{Log, Step};
use super::wires::{NO_WIRING, WiringId};
use crate::solver::cdcl::{Var, bits};

/// The variable of every edge that has one value.
pub const CONSTANT: Var = 0;

/// What is known at one position of the line.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// Its lower colours are those offered to the cell, and its higher ones those accepted from it.
    pub situation: Situation,
    /// The wire that stands here, unless the cell is more than that. The situation of a slot that
    /// is not stale decides its wire.
    pub wire: WiringId,
    /// The variable of the entry edge.
    pub var: Var,
}

impl Slot {
    pub const UNKNOWN: Self = Self { situation: Situation::UNCONSTRAINED, wire: NO_WIRING, var: CONSTANT };

    pub fn entry(&self) -> Colors {
        self.situation.colors(ENTRY)
    }
}

/// The positions whose rule or entry has changed, or that are no wires, with a bit for each.
#[derive(Debug)]
pub struct Stale(Vec<u64>);

impl Stale {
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
        self.0.iter().enumerate().flat_map(|(index, &word)| bits(word).map(move |bit| 64 * index + bit))
    }
}

#[derive(Debug)]
pub struct Line {
    pub slots: Vec<Slot>,
    pub stale: Stale,
    /// What the upward pass has visited, in rising order.
    spans: Vec<Range<usize>>,
    /// The cells that the downward pass found to be no plain wires, from the highest down.
    pub unwired: Vec<(usize, KindId)>,
    /// There once the sweep has proved long enough to repay them.
    pub beams: Option<Box<Beams>>,
    /// How many positions have been in a span.
    pub visits: usize,
}

impl Line {
    /// A line in which nothing is stale.
    pub fn new(slots: Vec<Slot>) -> Self {
        let stale = Stale(vec![0; slots.len().div_ceil(64)]);
        Self {
            stale,
            spans: Vec::new(),
            unwired: Vec::with_capacity(slots.len()),
            slots,
            beams: None,
            visits: 0,
        }
    }

    /// Renews the offers from each stale position on. Returns whether there was one.
    #[inline(always)]
    pub fn offer_upward(&mut self, kinds: &mut Kinds<'_>) -> Result<bool, Stop> {
        let (slots, mut end) = (&mut self.slots[..], 0);
        self.spans.clear();
        for (index, word) in self.stale.0.iter_mut().enumerate() {
            for start in bits(std::mem::take(word)).map(|bit| 64 * index + bit) {
                if start < end {
                    continue;
                }
                end = offer_from(start, slots, kinds, self.beams.is_some())?;
                match self.spans.last_mut() {
                    Some(last) if last.end == start => last.end = end,
                    _ => self.spans.push(start..end),
                }
            }
        }
        Ok(!self.spans.is_empty())
    }

    /// Fixes the kind of each cell in the spans, and below them for as long as anything changes.
    /// Logs the wires that differ from those of the line before.
    #[inline(always)]
    pub fn settle_downward(&mut self, kinds: &mut Kinds<'_>, log: &mut Log) -> Result<(), Stop> {
        let slots = &mut self.slots[..];
        let mut position = slots.len();
        for &Range { start, end } in self.spans.iter().rev() {
            if position <= start {
                continue;
            }
            self.visits += end - start;
            position = position.min(end) - 1;
            let mut slot = &mut slots[position];
            loop {
                let outcome = kinds.outcome(slot.situation)?;
                if outcome.wire == NO_WIRING {
                    slot.wire = NO_WIRING;
                    self.unwired.push((position, outcome.kind));
                } else if outcome.wire != slot.wire {
                    slot.wire = outcome.wire;
                    log.push(Step::Wire { wire: outcome.wire, position });
                    if slot.situation.update(ENTRY, outcome.exit) {
                        self.stale.insert(position);
                    }
                }
                if let Some(beams) = &mut self.beams
                    && outcome.lower == slot.situation.colors(HIGHER)
                {
                    position = beams.downward(&mut slots[..position], start, outcome.lower, kinds, log);
                }
                let Some(below) = slots.get_mut(position.wrapping_sub(1)) else { break };
                if !below.situation.update(HIGHER, outcome.lower) && position <= start {
                    break;
                }
                (slot, position) = (below, position - 1);
            }
        }
        Ok(())
    }
}

/// Hands offers upward from `start`. Returns the first position that was offered nothing new.
#[inline(always)]
fn offer_from(
    start: usize,
    slots: &mut [Slot],
    kinds: &mut Kinds<'_>,
    follows_beams: bool,
) -> Result<usize, Stop> {
    let mut position = start;
    loop {
        let situation = slots[position].situation;
        let offer = kinds.offer(situation)?;
        position += 1;
        if follows_beams && offer == situation.colors(LOWER) {
            position += Beams::upward(&mut slots[position..], offer, kinds);
        }
        if !slots.get_mut(position).is_some_and(|next| next.situation.update(LOWER, offer)) {
            return Ok(position);
        }
    }
}
