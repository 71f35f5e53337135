//! A small map between 64-bit words. In a sweep each look-up waits for the one before, so it is
//! their latency that counts, and here that is one multiplication and one load.

/// Marks a free entry, so it is no key.
pub const NO_KEY: u64 = u64::MAX;

/// Fibonacci hashing: the high bits depend on all of the key.
#[inline(always)]
pub fn scatter(key: u64) -> u64 {
    key.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Four 16-bit numbers as one key or value.
#[inline(always)]
pub fn pack(parts: [u16; 4]) -> u64 {
    parts.iter().rev().fold(0, |packed, &part| packed << 16 | u64::from(part))
}

#[inline(always)]
pub fn unpack(packed: u64) -> [u16; 4] {
    [packed as u16, (packed >> 16) as u16, (packed >> 32) as u16, (packed >> 48) as u16]
}

/// Each key that is not at its home costs a branch that cannot be predicted. A sparse map grows until
/// this many entries are there for each key...
const SPARSE_ENTRIES_PER_KEY: usize = 16;
/// ...or it would no longer fit the cache.
const MOST_SPARSE_ENTRIES: usize = 8192;

#[derive(Debug)]
pub struct Memo {
    /// Open addressing with linear probing. The length is a power of two, and a third stay free.
    entries: Vec<(u64, u64)>,
    /// What brings a 64-bit hash down to an index.
    shift: u32,
    len: usize,
    is_sparse: bool,
}

impl Memo {
    pub fn with_capacity(capacity: usize) -> Self {
        assert!(capacity.is_power_of_two());
        let shift = u64::BITS - capacity.ilog2();
        Self { entries: vec![(NO_KEY, 0); capacity], shift, len: 0, is_sparse: false }
    }

    pub fn sparse() -> Self {
        Self { is_sparse: true, ..Self::with_capacity(128) }
    }

    pub fn make_sparse(&mut self) {
        self.is_sparse = true;
        while self.is_crowded() {
            self.grow();
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn home_of(&self, key: u64) -> usize {
        (scatter(key) >> self.shift) as usize
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<u64> {
        let mut index = self.home_of(key);
        loop {
            match self.entries[index] {
                (found, value) if found == key => return Some(value),
                (NO_KEY, _) => return None,
                _ => index = (index + 1) & (self.entries.len() - 1),
            }
        }
    }

    /// Adds a key that is not there yet.
    #[inline(never)]
    pub fn insert(&mut self, key: u64, value: u64) {
        debug_assert!(key != NO_KEY && self.get(key).is_none());
        if self.is_crowded() {
            self.grow();
        }
        self.place(key, value);
        self.len += 1;
    }

    fn is_crowded(&self) -> bool {
        let capacity = self.entries.len();
        3 * self.len >= 2 * capacity
            || self.is_sparse && capacity < MOST_SPARSE_ENTRIES.min(SPARSE_ENTRIES_PER_KEY * self.len)
    }

    fn grow(&mut self) {
        let larger = vec![(NO_KEY, 0); 2 * self.entries.len()];
        self.shift -= 1;
        for (key, value) in std::mem::replace(&mut self.entries, larger) {
            if key != NO_KEY {
                self.place(key, value);
            }
        }
    }

    fn place(&mut self, key: u64, value: u64) {
        let mut index = self.home_of(key);
        while self.entries[index].0 != NO_KEY {
            index = (index + 1) & (self.entries.len() - 1);
        }
        self.entries[index] = (key, value);
    }
}
