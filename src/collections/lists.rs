//! Many short vectors under one claim.

use std::ops::Deref;

use super::ClaimedVec;
use super::vec::grow_to;
use crate::limits::{Claim, Memory, OutOfMemory};

/// A numbered sequence of lists, each of which can grow. It reads as a slice of vectors.
#[derive(Debug)]
pub(crate) struct ClaimedLists<T> {
    lists: ClaimedVec<Vec<T>>,
    /// Covers the capacity of all the lists.
    claim: Claim,
}

impl<T: Copy> ClaimedLists<T> {
    pub(crate) fn new(memory: &Memory) -> Self {
        Self { lists: ClaimedVec::new(memory), claim: memory.empty_claim() }
    }

    /// So many lists without items.
    pub(crate) fn empty(count: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        Ok(Self { lists: ClaimedVec::filled(Vec::new(), count, memory)?, claim: memory.empty_claim() })
    }

    /// Adds a list after the others.
    pub(crate) fn push_list(&mut self, items: &[T]) -> Result<(), OutOfMemory> {
        self.lists.push(Vec::new())?;
        self.assign(self.lists.len() - 1, items)
    }

    /// Removes the last list.
    pub(crate) fn pop_list(&mut self) {
        self.free(self.lists.len() - 1);
        self.lists.pop();
    }

    /// Adds an item to the list with this number.
    #[inline]
    pub(crate) fn push(&mut self, number: usize, item: T) -> Result<(), OutOfMemory> {
        self.with_capacity(number, self.lists[number].len() + 1)?.push(item);
        Ok(())
    }

    /// Replaces the items of a list.
    #[inline]
    pub(crate) fn assign(&mut self, number: usize, items: &[T]) -> Result<(), OutOfMemory> {
        let list = self.with_capacity(number, items.len())?;
        list.clear();
        list.extend_from_slice(items);
        Ok(())
    }

    pub(crate) fn retain(&mut self, number: usize, keep: impl FnMut(&T) -> bool) {
        self.lists[number].retain(keep);
    }

    /// Sorts a list, and removes its repetitions.
    pub(crate) fn sort_distinct(&mut self, number: usize)
    where
        T: Ord,
    {
        self.lists[number].sort_unstable();
        self.lists[number].dedup();
    }

    /// Empties a list, and gives its memory back.
    pub(crate) fn free(&mut self, number: usize) {
        let capacity = std::mem::take(&mut self.lists[number]).capacity();
        self.claim.shrink_by((capacity * size_of::<T>()) as u64);
    }

    #[inline]
    fn with_capacity(&mut self, number: usize, capacity: usize) -> Result<&mut Vec<T>, OutOfMemory> {
        const FIRST_CAPACITY: usize = 4;
        let list = &mut self.lists[number];
        if list.capacity() < capacity {
            grow_to(list, capacity.max(2 * list.capacity()).max(FIRST_CAPACITY), &mut self.claim)?;
        }
        Ok(list)
    }
}

impl<T> Deref for ClaimedLists<T> {
    type Target = [Vec<T>];

    #[inline]
    fn deref(&self) -> &[Vec<T>] {
        &self.lists
    }
}
