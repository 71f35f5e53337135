//! Numbers for lists that occur again and again.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::ClaimedVec;
use super::map::reserve_entry;
use crate::limits::{Claim, Memory, OutOfMemory};

/// Numbers distinct lists from 0, in the order in which they are met.
#[derive(Debug)]
pub(crate) struct Interner<T> {
    items: ClaimedVec<T>,
    ends: ClaimedVec<usize>,
    ids: HashTable<u32>,
    ids_claim: Claim,
}

impl<T: Copy + Eq + Hash> Interner<T> {
    pub(crate) fn new(memory: &Memory) -> Self {
        Self {
            items: ClaimedVec::new(memory),
            ends: ClaimedVec::new(memory),
            ids: HashTable::new(),
            ids_claim: memory.empty_claim(),
        }
    }

    /// The number of `list`, which is [`len`](Self::len) if it is new.
    pub(crate) fn intern(&mut self, list: &[T]) -> Result<u32, OutOfMemory> {
        let hash = FxBuildHasher.hash_one(list);
        if let Some(id) = self.find_hashed(hash, list) {
            return Ok(id);
        }
        let Self { items, ends, ids, ids_claim } = self;
        let id = u32::try_from(ends.len()).map_err(|_| items.memory().too_many_to_number())?;
        items.reserve(list.len())?;
        ends.reserve(1)?;
        let hash_of = |&id: &u32| FxBuildHasher.hash_one(list_at(items, ends, id));
        reserve_entry(ids, ids_claim, hash_of)?;
        ids.insert_unique(hash, id, hash_of);
        items.extend_from_slice(list)?;
        ends.push_reserved(items.len());
        Ok(id)
    }

    /// The number of `list`, if it has one.
    pub(crate) fn find(&self, list: &[T]) -> Option<u32> {
        self.find_hashed(FxBuildHasher.hash_one(list), list)
    }

    #[inline]
    fn find_hashed(&self, hash: u64, list: &[T]) -> Option<u32> {
        // The lists are short, and a loop compares them faster than a call to `memcmp`.
        self.ids.find(hash, |&id| self.get(id).iter().eq(list)).copied()
    }

    #[inline]
    pub(crate) fn get(&self, id: u32) -> &[T] {
        list_at(&self.items, &self.ends, id)
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn try_clone(&self) -> Result<Self, OutOfMemory> {
        let mut copy = Self::new(self.items.memory());
        (0..self.len() as u32).try_for_each(|id| copy.intern(self.get(id)).map(drop))?;
        Ok(copy)
    }

    /// The memory in use.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.items) + size_of_val(&*self.ends) + self.ids.allocation_size()
    }
}

#[inline]
fn list_at<'a, T>(items: &'a [T], ends: &[usize], id: u32) -> &'a [T] {
    let start = id.checked_sub(1).map_or(0, |before| ends[before as usize]);
    &items[start..ends[id as usize]]
}
