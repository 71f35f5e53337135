//! The states of a sweep at one moment: each is a row of edge colours, with the number of ways to
//! tile everything behind it. Both are packed into flat arrays, since there may be millions.

use std::hash::Hasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use num_bigint::BigUint;
use num_integer::Integer;
use rustc_hash::FxHasher;

use super::moves::{CLEAR, Outlook};
use crate::wang::{Color, MAX_TILES};

/// A state and a tile determine the state before, so one step multiplies a count by at most
/// [`MAX_TILES`]. It cannot overflow if its top word is below this.
const ROOMY_BELOW: u64 = u64::MAX / MAX_TILES as u64;

/// Where one edge's colour lies in a state's words.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Slot {
    pub(super) fn new(index: u32, color_count: usize) -> Self {
        let bits = color_count.next_power_of_two().ilog2().max(1);
        let per_word = u64::BITS / bits;
        Self { word: (index / per_word) as usize, shift: index % per_word * bits, mask: (1 << bits) - 1 }
    }

    pub(super) fn read(self, state: &[u64]) -> Color {
        (state[self.word] >> self.shift & self.mask) as Color
    }

    pub(super) fn write(self, state: &mut [u64], color: Color) {
        state[self.word] = state[self.word] & !(self.mask << self.shift) | u64::from(color) << self.shift;
    }
}

#[derive(Default)]
pub(super) struct Layer {
    state_words: usize,
    count_words: usize,
    states: Vec<u64>,
    outlooks: Vec<Outlook>,
    /// Little-endian numbers.
    counts: Vec<u64>,
}

impl Layer {
    /// One state, with colour 0 in every slot up to `last`, that is reached in one way.
    pub(super) fn initial(last: Slot) -> Self {
        let states = vec![0; last.word + 1];
        Self { state_words: states.len(), count_words: 1, states, outlooks: vec![CLEAR], counts: vec![1] }
    }

    pub(super) fn len(&self) -> usize {
        self.outlooks.len()
    }

    /// The size of the states alone, which unlike that of the counts depends on the order of the cells.
    pub(super) fn state_bytes(&self) -> usize {
        size_of_val(&*self.states)
    }

    pub(super) fn bytes(&self) -> usize {
        self.state_bytes() + size_of_val(&*self.outlooks) + size_of_val(&*self.counts)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&[u64], Outlook, &[u64])> {
        let states = self.states.chunks_exact(self.state_words).zip(&self.outlooks);
        states.zip(self.counts()).map(|((state, &outlook), count)| (state, outlook, count))
    }

    fn counts(&self) -> impl Iterator<Item = &[u64]> {
        self.counts.chunks_exact(self.count_words)
    }

    pub(super) fn total(&self) -> BigUint {
        let halves = |&word: &u64| [word as u32, (word >> 32) as u32];
        self.counts().map(|count| BigUint::new(count.iter().flat_map(halves).collect())).sum()
    }

    /// Makes sure that the next step cannot overflow. Short counts are divided by their common
    /// factor, which is returned, if they have one; that keeps them short in loose or split regions.
    pub(super) fn make_room(&mut self) -> Option<u64> {
        let is_roomy = |layer: &Self| layer.counts().all(|count| count[count.len() - 1] < ROOMY_BELOW);
        if is_roomy(self) {
            return None;
        }
        let factor =
            (self.count_words == 1).then(|| self.counts.iter().fold(0, |gcd, count| count.gcd(&gcd)));
        if let Some(factor) = factor {
            self.counts.iter_mut().for_each(|count| *count /= factor);
        }
        if !is_roomy(self) {
            let mut wider = Vec::with_capacity(self.counts.len() + self.len());
            for count in self.counts() {
                wider.extend_from_slice(count);
                wider.push(0);
            }
            (self.counts, self.count_words) = (wider, self.count_words + 1);
        }
        factor
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.states.shrink_to_fit();
        self.outlooks.shrink_to_fit();
        self.counts.shrink_to_fit();
    }
}

/// Collects the next layer. Its memory is used again from step to step.
#[derive(Default)]
pub(super) struct LayerBuilder {
    pub(super) layer: Layer,
    positions: HashTable<u32>,
}

impl LayerBuilder {
    pub(super) fn start_after(&mut self, previous: &Layer) {
        (self.layer.state_words, self.layer.count_words) = (previous.state_words, previous.count_words);
        self.layer.states.clear();
        self.layer.outlooks.clear();
        self.layer.counts.clear();
        // Clearing costs as much as the table is large.
        if self.positions.capacity() > 64 * previous.len() + 1024 {
            self.positions = HashTable::new();
        }
        self.positions.clear();
    }

    /// Adds `count` × `times` to the ways to reach `state`.
    #[inline]
    pub(super) fn add(&mut self, state: &[u64], outlook: Outlook, count: &[u64], times: u64) {
        let Layer { states, outlooks, counts, .. } = &mut self.layer;
        let stored = |&position: &u32| &states[position as usize * state.len()..][..state.len()];
        // Comparing word by word is quicker than a call to `memcmp` for the usual one or two words.
        let is_state = |position: &u32| stored(position).iter().eq(state);
        let new_position = self.positions.len() as u32;
        match self.positions.entry(hash(state), is_state, |position| hash(stored(position))) {
            Entry::Occupied(entry) => {
                let mut carry = 0;
                for (sum, &word) in counts[*entry.get() as usize * count.len()..].iter_mut().zip(count) {
                    (*sum, carry) = word.carrying_mul_add(times, *sum, carry);
                }
            }
            Entry::Vacant(entry) => {
                entry.insert(new_position);
                outlooks.push(outlook);
                states.extend(state.iter().copied());
                let mut carry = 0;
                counts.extend(count.iter().map(|&word| {
                    let product;
                    (product, carry) = word.carrying_mul(times, carry);
                    product
                }));
            }
        }
    }
}

#[inline]
fn hash(state: &[u64]) -> u64 {
    let mut hasher = FxHasher::default();
    state.iter().for_each(|&word| hasher.write_u64(word));
    hasher.finish()
}
