//! A small map between 64-bit words. In a sweep each look-up waits for the one before, so it is
//! their latency that counts, and here that is one multiplication and one load.

/// Marks a free entry, so it is no key.
const NO_KEY: u64 = u64::MAX;

/// Four 16-bit numbers as one key or value.
#[inline(always)]
pub fn pack(parts: [u16; 4]) -> u64 {
    parts.iter().rev().fold(0, |packed, &part| packed << 16 | u64::from(part))
}

#[derive(Debug)]
pub struct Memo {
    /// Open addressing with linear probing. The length is a power of two, and a third stay free.
    entries: Vec<(u64, u64)>,
    /// What brings a 64-bit hash down to an index.
    shift: u32,
    len: usize,
}

impl Default for Memo {
    fn default() -> Self {
        Self::with_capacity(32)
    }
}

impl Memo {
    /// `capacity` must be a power of two.
    pub fn with_capacity(capacity: usize) -> Self {
        Self { entries: vec![(NO_KEY, 0); capacity], shift: u64::BITS - capacity.ilog2(), len: 0 }
    }

    #[inline(always)]
    fn home_of(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize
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
        if 3 * self.len >= 2 * self.entries.len() {
            let old = std::mem::replace(self, Self::with_capacity(2 * self.entries.len()));
            old.entries
                .into_iter()
                .filter(|&(key, _)| key != NO_KEY)
                .for_each(|(key, value)| self.insert(key, value));
        }
        let mut index = self.home_of(key);
        while self.entries[index].0 != NO_KEY {
            index = (index + 1) & (self.entries.len() - 1);
        }
        self.entries[index] = (key, value);
        self.len += 1;
    }
}
