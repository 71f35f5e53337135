//! A set of profiles, moved on by one cell at a time. There may be millions, so they lie in flat arrays.

use hashbrown::HashTable;

use super::labels::{Label, label_of};
use super::moves::{CLEAR, Lookahead};
use super::profile::{Place, hash};
use super::scan::{Line, Scan};
use crate::collections::{ClaimedVec, double_emptied};
use crate::limits::{Claim, Memory, Meter, OutOfMemory, Reason};

const TICKS_PER_CELL: usize = 22;
const TICKS_PER_PROFILE: usize = 7;
const TICKS_TO_REINDEX: usize = 3;
const TICKS_PER_MOVE: usize = 9;
/// Each doubling of the profiles beyond this many makes a move dearer, as they leave the caches.
pub(super) const CACHED_PROFILES: usize = 1 << 13;

struct Layer {
    profiles: ClaimedVec<u64>,
    lookaheads: ClaimedVec<Lookahead>,
}

impl Layer {
    fn new(memory: &Memory) -> Self {
        Self { profiles: ClaimedVec::new(memory), lookaheads: ClaimedVec::new(memory) }
    }
}

/// What is kept for each profile, such as the number of ways to reach it.
pub(crate) trait Payload {
    /// The memory for one profile.
    fn bytes_each(&self) -> usize;

    /// Whether a move that leads to `profile` is of interest.
    #[inline]
    fn wants(&self, _place: Place<'_>, _profile: &[u64]) -> bool {
        true
    }

    /// So many `copies` of a transition, the first of which has this label, lead from the profile with index `from` to the one with index `to` after the cell.
    /// Those are numbered in the order in which they are first reached.
    fn carry(&mut self, from: usize, to: usize, label: Label, copies: u16) -> Result<(), OutOfMemory>;

    /// The cell is done, so the values after it become those before the next.
    fn arrive(&mut self);
}

/// The profiles before a cell, and those found so far after it.
pub(super) struct Frontier {
    words: usize,
    current: Layer,
    next: Layer,
    /// Finds the index of a profile: in `next` during a cell, and in `current` once the cell is done.
    positions: HashTable<u32>,
    positions_claim: Claim,
    /// How many profiles have been moved across the cell.
    moved: usize,
    scratch: ClaimedVec<u64>,
}

impl Frontier {
    /// Just the profile before the first cell.
    pub(super) fn new(scan: &Scan<'_>, memory: &Memory) -> Result<Self, OutOfMemory> {
        let words = scan.packing.words();
        let mut frontier = Self {
            words,
            current: Layer::new(memory),
            next: Layer::new(memory),
            positions: HashTable::new(),
            positions_claim: memory.empty_claim(),
            moved: 0,
            scratch: ClaimedVec::filled(0, words, memory)?,
        };
        frontier.current.profiles.resize(words, 0)?;
        frontier.current.lookaheads.push(CLEAR)?;
        Ok(frontier)
    }

    /// Starts again from these profiles, at the start of a line.
    pub(super) fn load(&mut self, profiles: &[u64]) -> Result<(), OutOfMemory> {
        self.moved = 0;
        self.current.profiles.clear();
        self.current.profiles.extend_from_slice(profiles)?;
        self.current.lookaheads.clear();
        self.current.lookaheads.resize(profiles.len() / self.words, CLEAR)
    }

    pub(super) fn len(&self) -> usize {
        self.current.lookaheads.len()
    }

    pub(super) fn profiles(&self) -> &[u64] {
        &self.current.profiles
    }

    /// Whether a cell is begun but not done.
    pub(super) fn is_within_cell(&self) -> bool {
        self.moved > 0
    }

    /// Frees the memory that is only needed within a cell.
    pub(super) fn rest(&mut self) {
        assert!(!self.is_within_cell());
        self.next = Layer::new(self.scratch.memory());
        self.drop_positions();
    }

    fn drop_positions(&mut self) {
        self.positions = HashTable::new();
        self.positions_claim.shrink_to(0);
    }

    /// The memory of the profiles before and after the cell.
    pub(super) fn bytes(&self) -> usize {
        let profiles = self.current.profiles.len() + self.next.profiles.len();
        profiles * size_of::<u64>() + self.positions.allocation_size()
    }

    /// The index of a profile, right after a cell is done.
    pub(super) fn index_of(&self, profile: &[u64]) -> Option<usize> {
        let is_it =
            |&index: &u32| self.current.profiles[index as usize * self.words..][..self.words] == *profile;
        self.positions.find(hash(profile), is_it).map(|&index| index as usize)
    }

    /// Makes every move at one place from every profile. Returns false if the turn ends first, and must
    /// then be called again for the same cell.
    #[inline]
    pub(super) fn cross(
        &mut self,
        scan: &mut Scan<'_>,
        (line, place): (Line, u32),
        payload: &mut impl Payload,
        meter: &mut Meter<'_>,
    ) -> Result<bool, Reason> {
        if self.moved == 0 {
            self.begin_cell(place, meter);
        }
        // The usual single word gets code of its own, without loops over words.
        match self.words {
            1 => self.move_profiles(1, scan, (line, place), payload, meter)?,
            words => self.move_profiles(words, scan, (line, place), payload, meter)?,
        }
        let is_done = self.moved == self.len();
        if is_done {
            std::mem::swap(&mut self.current, &mut self.next);
            self.moved = 0;
            payload.arrive();
        }
        Ok(is_done)
    }

    fn begin_cell(&mut self, place: u32, meter: &mut Meter<'_>) {
        if place == 0 {
            self.current.lookaheads.fill(CLEAR);
        }
        self.next.profiles.clear();
        self.next.lookaheads.clear();
        // Clearing a table takes time in proportion to its capacity, so one that has become far too large is dropped.
        if self.positions.capacity() > 64 * self.len() + 1024 {
            self.drop_positions();
        }
        self.positions.clear();
        meter.charge(TICKS_PER_CELL);
    }

    #[inline(always)]
    fn move_profiles(
        &mut self,
        words: usize,
        scan: &mut Scan<'_>,
        (line, place): (Line, u32),
        payload: &mut impl Payload,
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason> {
        let Self { current, next, positions, moved, scratch, positions_claim, .. } = self;
        let (view, place, scratch) =
            (scan.view(line, place), scan.packing.place(place), &mut scratch[..words]);
        let bytes_each = bytes_per_profile(words, payload);
        let cache_misses = 14 * (current.lookaheads.len() / CACHED_PROFILES + 1).ilog2() as usize;
        let ticks_per_move = TICKS_PER_MOVE + bytes_each / 8 + cache_misses;
        while let Some(&lookahead) = current.lookaheads.get(*moved) {
            let profile = &current.profiles[*moved * words..][..words];
            let ids = scan.moves.find(view, lookahead, place.offered(profile), meter)?;
            meter.charge(TICKS_PER_PROFILE + ticks_per_move * ids.len());
            scratch.copy_from_slice(profile);
            for step in scan.moves.all(ids).iter().filter(|step| place.allows(profile, step)) {
                place.apply(scratch, step);
                if !payload.wants(place, scratch) {
                    continue;
                }
                let stored = |&index: &u32| &next.profiles[index as usize * words..][..words];
                // Comparing word by word is quicker than a call to `memcmp` for a few words.
                let is_it = |index: &u32| stored(index).iter().eq(&*scratch);
                let key = hash(scratch);
                let index = match positions.find(key, is_it) {
                    Some(&known) => known as usize,
                    None => {
                        if positions.len() == positions.capacity() {
                            grow(positions, positions_claim, &next.profiles, words, meter)?;
                        }
                        positions
                            .insert_unique(key, next.lookaheads.len() as u32, |index| hash(stored(index)));
                        next.profiles.extend(scratch.iter().copied())?;
                        next.lookaheads.push(step.lookahead)?;
                        next.lookaheads.len() - 1
                    }
                };
                payload.carry(*moved, index, label_of(step.tile), step.copies)?;
            }
            *moved += 1;
            if meter.is_out() {
                break;
            }
        }
        Ok(())
    }
}

/// Makes a larger index of `profiles`, each of which has so many words.
#[cold]
fn grow(
    positions: &mut HashTable<u32>,
    claim: &mut Claim,
    profiles: &[u64],
    words: usize,
    meter: &mut Meter<'_>,
) -> Result<(), Reason> {
    double_emptied(positions, claim)?;
    for (index, profile) in (0..).zip(profiles.chunks_exact(words)) {
        positions.insert_unique(hash(profile), index, |_| unreachable!("there is room"));
        meter.spend(TICKS_TO_REINDEX)?;
    }
    Ok(())
}

#[inline]
fn bytes_per_profile(words: usize, payload: &impl Payload) -> usize {
    words * size_of::<u64>() + size_of::<Lookahead>() + payload.bytes_each()
}
