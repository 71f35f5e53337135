//! A vector that claims its capacity.

use std::ops::{Deref, DerefMut, RangeBounds};
use std::{fmt, io, slice, vec};

use bytemuck::Zeroable;

use super::buffer::advise_huge_pages;
use crate::limits::{Claim, Memory, Meter, OutOfMemory, Reason};

/// Below this size a vector doubles. Above it, it grows by a quarter, so that little of the budget lies unused.
const DOUBLES_BELOW: usize = 16 << 20;
/// The first allocation has at least this many bytes, so that a short vector makes few claims.
const FIRST_BYTES: usize = 128;
const ALLOCATOR_ALIGNMENT: usize = 16;

/// A `Vec` whose capacity is claimed from a [`Memory`]. Each method that may allocate returns a `Result`.
pub(crate) struct ClaimedVec<T> {
    items: Vec<T>,
    claim: Claim,
}

fn bytes_of<T>(len: usize) -> u64 {
    (len as u64).saturating_mul(size_of::<T>() as u64)
}

/// Makes room for `more` items in one of many vectors that share a claim, as the watch lists of a search do.
#[inline]
pub(crate) fn reserve_in<T>(items: &mut Vec<T>, more: usize, claim: &mut Claim) -> Result<(), OutOfMemory> {
    if more <= items.capacity() - items.len() { Ok(()) } else { grow(items, more, claim) }
}

#[cold]
#[inline(never)]
fn grow<T>(items: &mut Vec<T>, more: usize, claim: &mut Claim) -> Result<(), OutOfMemory> {
    let capacity = items.capacity();
    let step = if capacity * size_of::<T>() < DOUBLES_BELOW { capacity } else { capacity / 4 };
    let least = FIRST_BYTES / size_of::<T>().max(1);
    grow_to(items, items.len().saturating_add(more).max(capacity + step).max(least), claim)
}

pub(super) fn grow_to<T>(items: &mut Vec<T>, capacity: usize, claim: &mut Claim) -> Result<(), OutOfMemory> {
    let bytes = bytes_of::<T>(capacity.saturating_sub(items.capacity()));
    // The allocator cannot enlarge a block with a stricter alignment than its own, and copies it instead.
    let copied = if align_of::<T>() > ALLOCATOR_ALIGNMENT { bytes_of::<T>(items.capacity()) } else { 0 };
    claim.allocate(bytes.saturating_add(copied), || items.try_reserve_exact(capacity - items.len()).ok())?;
    claim.shrink_by(copied);
    // Advice would split the mapping of a vector that grows, and it could then only grow by a copy.
    if items.is_empty() {
        advise_huge_pages(items.spare_capacity_mut());
    }
    Ok(())
}

impl<T> ClaimedVec<T> {
    pub(crate) fn new(memory: &Memory) -> Self {
        Self { items: Vec::new(), claim: memory.empty_claim() }
    }

    pub(crate) fn with_capacity(capacity: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        let mut vector = Self::new(memory);
        grow_to(&mut vector.items, capacity, &mut vector.claim).map(|()| vector)
    }

    pub(crate) fn filled(item: T, len: usize, memory: &Memory) -> Result<Self, OutOfMemory>
    where
        T: Clone,
    {
        let mut vector = Self::with_capacity(len, memory)?;
        vector.items.resize(len, item);
        Ok(vector)
    }

    /// Unlike [`filled`](Self::filled), this leaves fresh pages untouched.
    pub(crate) fn zeroed(len: usize, memory: &Memory) -> Result<Self, OutOfMemory>
    where
        T: Zeroable,
    {
        let mut claim = memory.empty_claim();
        let mut items = claim.allocate(bytes_of::<T>(len), || bytemuck::try_zeroed_vec(len).ok())?;
        advise_huge_pages(&mut items);
        Ok(Self { items, claim })
    }

    pub(crate) fn collect(items: impl IntoIterator<Item = T>, memory: &Memory) -> Result<Self, OutOfMemory> {
        let items = items.into_iter();
        let mut vector = Self::with_capacity(items.size_hint().0, memory)?;
        vector.extend(items).map(|()| vector)
    }

    pub(crate) fn copy_of(items: &[T], memory: &Memory) -> Result<Self, OutOfMemory>
    where
        T: Clone,
    {
        let mut vector = Self::with_capacity(items.len(), memory)?;
        vector.items.extend_from_slice(items);
        Ok(vector)
    }

    pub(crate) fn try_clone(&self) -> Result<Self, OutOfMemory>
    where
        T: Clone,
    {
        Self::copy_of(self, self.memory())
    }

    pub(crate) fn memory(&self) -> &Memory {
        self.claim.memory()
    }

    pub(crate) fn capacity(&self) -> usize {
        self.items.capacity()
    }

    /// Makes room for `more` items.
    #[inline]
    pub(crate) fn reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        reserve_in(&mut self.items, more, &mut self.claim)
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Result<(), OutOfMemory> {
        self.reserve(1)?;
        self.items.push(item);
        Ok(())
    }

    /// Pushes into room that was [reserved](Self::reserve). It panics if there is none.
    #[inline]
    pub(crate) fn push_reserved(&mut self, item: T) {
        assert!(self.items.len() < self.items.capacity(), "room was reserved");
        self.items.push(item);
    }

    pub(crate) fn insert(&mut self, index: usize, item: T) -> Result<(), OutOfMemory> {
        self.reserve(1)?;
        self.items.insert(index, item);
        Ok(())
    }

    #[inline]
    pub(crate) fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<(), OutOfMemory> {
        let mut items = items.into_iter();
        match items.size_hint() {
            (len, Some(most)) if len == most => self.reserve(len).map(|()| self.items.extend(items)),
            _ => items.try_for_each(|item| self.push(item)),
        }
    }

    #[inline]
    pub(crate) fn extend_from_slice(&mut self, items: &[T]) -> Result<(), OutOfMemory>
    where
        T: Clone,
    {
        self.reserve(items.len())?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    #[inline]
    pub(crate) fn resize(&mut self, len: usize, item: T) -> Result<(), OutOfMemory>
    where
        T: Clone,
    {
        self.reserve(len.saturating_sub(self.items.len()))?;
        self.items.resize(len, item);
        Ok(())
    }

    /// Like [`resize`](Self::resize), for a length at which filling takes long enough to count as work.
    pub(crate) fn resize_metered(&mut self, len: usize, item: T, meter: &mut Meter<'_>) -> Result<(), Reason>
    where
        T: Clone,
    {
        const BYTES_PER_TICK: usize = 8;
        const ITEMS_AT_A_TIME: usize = 1 << 16;
        self.items.truncate(len);
        self.reserve(len - self.items.len())?;
        while self.items.len() < len {
            let more = ITEMS_AT_A_TIME.min(len - self.items.len());
            meter.spend(more * size_of::<T>() / BYTES_PER_TICK)?;
            self.items.resize(self.items.len() + more, item.clone());
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.items.clear();
    }

    #[inline]
    pub(crate) fn swap_remove(&mut self, index: usize) -> T {
        self.items.swap_remove(index)
    }

    pub(crate) fn remove(&mut self, index: usize) -> T {
        self.items.remove(index)
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }

    pub(crate) fn retain_mut(&mut self, keep: impl FnMut(&mut T) -> bool) {
        self.items.retain_mut(keep);
    }

    pub(crate) fn dedup(&mut self)
    where
        T: PartialEq,
    {
        self.items.dedup();
    }

    pub(crate) fn dedup_by(&mut self, is_merged: impl FnMut(&mut T, &mut T) -> bool) {
        self.items.dedup_by(is_merged);
    }

    pub(crate) fn drain(&mut self, range: impl RangeBounds<usize>) -> vec::Drain<'_, T> {
        self.items.drain(range)
    }

    /// Moves the items out, and leaves an empty vector with the same budget.
    pub(crate) fn take(&mut self) -> Self {
        let empty = Self::new(self.memory());
        std::mem::replace(self, empty)
    }

    /// Like [`into_vec`](Self::into_vec), without the spare room.
    pub(crate) fn into_fitted_vec(mut self) -> Vec<T> {
        self.items.shrink_to_fit();
        self.items
    }

    /// The items, no longer claimed: for a result that the caller owns.
    pub(crate) fn into_vec(self) -> Vec<T> {
        self.items
    }
}

impl<T> Deref for ClaimedVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for ClaimedVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<'a, T> IntoIterator for &'a ClaimedVec<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut ClaimedVec<T> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter_mut()
    }
}

impl io::Write for ClaimedVec<u8> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.extend_from_slice(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<T: fmt::Debug> fmt::Debug for ClaimedVec<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(formatter)
    }
}
