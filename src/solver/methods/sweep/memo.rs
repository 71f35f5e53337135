//! A small hash table from 64-bit words to 64-bit words.
//!
//! In a sweep each look-up needs the result of the one before, so what counts is latency. Here that is one
//! multiplication and one load, where a general table first loads a group of control bytes and then the entry.

use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};

/// Marks a free entry, so it cannot be a key.
pub const NO_KEY: u64 = u64::MAX;

/// Fibonacci hashing: the high bits of the result depend on all bits of the key.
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

pub struct Memo {
    /// Open addressing with linear probing. The length is a power of two. A key that is not at its first place costs
    /// a mispredicted branch, so half of the entries stay free.
    entries: ClaimedVec<(u64, u64)>,
    /// The shift that turns a hash into an index.
    shift: u32,
    len: usize,
}

impl Memo {
    pub fn new(memory: &Memory) -> Result<Self, OutOfMemory> {
        Self::with_entries(64, memory)
    }

    fn with_entries(entries: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        let shift = u64::BITS - entries.ilog2();
        Ok(Self { entries: ClaimedVec::filled((NO_KEY, 0), entries, memory)?, shift, len: 0 })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The index of the key's entry and its value, or else the index of the free entry that it would get.
    #[inline(always)]
    fn probe(&self, key: u64) -> (usize, Option<u64>) {
        let mut index = (scatter(key) >> self.shift) as usize;
        loop {
            match self.entries[index] {
                (found, value) if found == key => return (index, Some(value)),
                (NO_KEY, _) => return (index, None),
                _ => index = (index + 1) & (self.entries.len() - 1),
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<u64> {
        self.probe(key).1
    }

    /// Adds a key that is not there yet.
    #[inline(never)]
    pub fn insert(&mut self, key: u64, value: u64) -> Result<(), OutOfMemory> {
        debug_assert!(key != NO_KEY && self.get(key).is_none());
        if 2 * self.len >= self.entries.len() {
            let mut larger = Self::with_entries(2 * self.entries.len(), self.entries.memory())?;
            for &(key, value) in self.entries.iter().filter(|&&(key, _)| key != NO_KEY) {
                larger.place(key, value);
            }
            *self = larger;
        }
        self.place(key, value);
        Ok(())
    }

    fn place(&mut self, key: u64, value: u64) {
        let (index, _) = self.probe(key);
        self.entries[index] = (key, value);
        self.len += 1;
    }
}
