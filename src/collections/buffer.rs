//! Memory for tilings and other large arrays. Page faults would be most of their cost, so the
//! kernel is asked for huge pages, or else for all the small ones in one call.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use crate::limits::{Claim, Memory, OutOfMemory};

const PAGE: usize = 4096;
const HUGE_PAGE: usize = 2 << 20;
/// Clearing one huge page costs about as much as faulting in this many bytes of small ones.
const HUGE_PAGE_PAYS_FROM: usize = 256 << 10;

/// A fixed-length slice, zeroed.
#[derive(Debug)]
pub(crate) struct Buffer<T> {
    storage: Vec<T>,
    start: usize,
    len: usize,
    claim: Option<Claim>,
}

impl<T: Pod> Buffer<T> {
    pub(crate) fn zeroed(len: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        let mut claim = memory.empty_claim();
        let bytes = (len as u64).saturating_mul(size_of::<T>() as u64);
        let buffer = claim.allocate(bytes, || Self::unclaimed(len))?;
        Ok(Self { claim: Some(claim), ..buffer })
    }

    fn unclaimed(len: usize) -> Option<Self> {
        let bytes = len * size_of::<T>();
        if bytes < HUGE_PAGE_PAYS_FROM {
            let mut storage: Vec<T> = bytemuck::try_zeroed_vec(len).ok()?;
            if bytes >= 8 * PAGE {
                advise(&mut storage, Advice::Populate);
            }
            return Some(Self { storage, start: 0, len, claim: None });
        }
        let (storage, start) = on_huge_pages(len)?;
        Some(Self { storage, start, len, claim: None })
    }

    /// Takes the buffer out of its budget, for a result that the caller owns from now on.
    pub(crate) fn release_claim(&mut self) {
        self.claim = None;
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(storage: Vec<T>) -> Self {
        Self { len: storage.len(), storage, start: 0, claim: None }
    }
}

/// Zeroed storage, and the index from which at least `len` of its items lie on huge pages.
fn on_huge_pages<T: Pod>(len: usize) -> Option<(Vec<T>, usize)> {
    // Untouched padding is never resident, and lets the data cover whole huge pages.
    let padded = (len * size_of::<T>()).next_multiple_of(HUGE_PAGE) + HUGE_PAGE;
    let mut storage: Vec<T> = bytemuck::try_zeroed_vec(padded / size_of::<T>()).ok()?;
    let start = storage.as_ptr().align_offset(HUGE_PAGE);
    advise(&mut storage[start..], Advice::HugePages);
    Some((storage, start))
}

/// A list that grows at its end, in a few large steps, and lies on huge pages once it is long.
#[derive(Debug)]
pub(crate) struct Growing<T> {
    /// The items, after some padding.
    storage: Vec<T>,
    start: usize,
    claim: Claim,
}

impl<T: Pod> Growing<T> {
    pub(crate) fn new(memory: &Memory) -> Self {
        Self { storage: Vec::new(), start: 0, claim: memory.empty_claim() }
    }

    /// Moves to storage that has room for `more` items.
    pub(crate) fn reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        let (capacity, mut claim) = (self.len() + more, self.claim.memory().empty_claim());
        let bytes = capacity * size_of::<T>();
        let (mut storage, start) = if bytes >= 2 * HUGE_PAGE_PAYS_FROM {
            claim.allocate(bytes as u64, || on_huge_pages(capacity))?
        } else {
            let mut storage = Vec::new();
            claim.allocate(bytes as u64, || storage.try_reserve_exact(capacity).ok())?;
            (storage, 0)
        };
        storage.truncate(start);
        storage.extend_from_slice(self.items());
        *self = Self { storage, start, claim };
        Ok(())
    }

    /// It panics if there is no [`room`](Self::room).
    #[inline(always)]
    pub(crate) fn push_reserved(&mut self, item: T) {
        assert!(self.storage.len() < self.storage.capacity(), "room was reserved");
        self.storage.push(item);
    }

    pub(crate) fn items(&self) -> &[T] {
        &self.storage[self.start..]
    }

    pub(crate) fn len(&self) -> usize {
        self.storage.len() - self.start
    }

    /// How many more items it can take.
    pub(crate) fn room(&self) -> usize {
        self.storage.capacity() - self.storage.len()
    }

    pub(crate) fn clear(&mut self) {
        self.storage.truncate(self.start);
    }
}

/// Asks for huge pages, if `room` is sure to hold one.
pub(super) fn advise_huge_pages<T>(room: &mut [T]) {
    if size_of_val(room) >= 2 * HUGE_PAGE {
        advise(room, Advice::HugePages);
    }
}

enum Advice {
    HugePages,
    Populate,
}

/// A hint about the whole pages in `memory`: if the kernel declines it, only speed is lost.
fn advise<T>(memory: &mut [T], advice: Advice) {
    #[cfg(target_os = "linux")]
    {
        let advice = match advice {
            Advice::HugePages => libc::MADV_HUGEPAGE,
            Advice::Populate => libc::MADV_POPULATE_WRITE,
        };
        let (bytes, start) = (size_of_val(memory), memory.as_mut_ptr().cast::<u8>());
        let skipped = start.align_offset(PAGE).min(bytes);
        // SAFETY: the range lies within `memory`, and neither advice changes its contents.
        unsafe { libc::madvise(start.add(skipped).cast(), (bytes - skipped) / PAGE * PAGE, advice) };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = (memory, advice);
}

impl<T: Pod> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::unclaimed(self.len).expect("there is memory for a copy");
        copy.copy_from_slice(self);
        copy
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.storage[self.start..][..self.len]
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..][..self.len]
    }
}
