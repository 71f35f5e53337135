//! Memory for tilings and other large arrays. Page faults would be most of their cost, so the
//! kernel is asked for huge pages, or else for all the small ones in one call.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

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
}

impl<T: Pod> Buffer<T> {
    pub(crate) fn zeroed(len: usize) -> Self {
        let bytes = len * size_of::<T>();
        if bytes < HUGE_PAGE_PAYS_FROM {
            let mut storage: Vec<T> = bytemuck::zeroed_vec(len);
            if bytes >= 8 * PAGE {
                advise(&mut storage, Advice::Populate);
            }
            return Self { storage, start: 0, len };
        }
        let (storage, start) = on_huge_pages(len);
        Self { storage, start, len }
    }
}

/// Zeroed storage, and the index from which at least `len` of its items lie on huge pages.
fn on_huge_pages<T: Pod>(len: usize) -> (Vec<T>, usize) {
    // Untouched padding is never resident, and lets the data cover whole huge pages.
    let padded = (len * size_of::<T>()).next_multiple_of(HUGE_PAGE) + HUGE_PAGE;
    let mut storage: Vec<T> = bytemuck::zeroed_vec(padded / size_of::<T>());
    let start = storage.as_ptr().align_offset(HUGE_PAGE);
    advise(&mut storage[start..], Advice::HugePages);
    (storage, start)
}

/// A list that grows at its end, and moves to huge pages when it is told that it will be long.
#[derive(Debug)]
pub(crate) struct Growing<T> {
    /// The items, after some padding.
    storage: Vec<T>,
    start: usize,
}

impl<T: Pod> Growing<T> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { storage: Vec::with_capacity(capacity), start: 0 }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        self.storage.push(item);
    }

    pub(crate) fn items(&self) -> &[T] {
        &self.storage[self.start..]
    }

    pub(crate) fn capacity(&self) -> usize {
        self.storage.capacity() - self.start
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        let is_short = size_of_val(&self.storage[..]) < HUGE_PAGE_PAYS_FROM;
        if is_short && more * size_of::<T>() >= 2 * HUGE_PAGE_PAYS_FROM {
            let (mut storage, start) = on_huge_pages(self.items().len() + more);
            storage.truncate(start);
            storage.extend_from_slice(self.items());
            *self = Self { storage, start };
        } else {
            reserve(&mut self.storage, more);
        }
    }
}

/// Makes room for `more` items, on huge pages as far as they fit into it.
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) {
    items.reserve_exact(more);
    let room = items.spare_capacity_mut();
    if size_of_val(room) >= 2 * HUGE_PAGE {
        advise(room, Advice::HugePages);
    }
}

/// A copy, in memory that is [reserved](reserve).
pub(crate) fn copy_of<T: Clone>(items: &[T]) -> Vec<T> {
    let mut copy = Vec::new();
    reserve(&mut copy, items.len());
    copy.extend_from_slice(items);
    copy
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
        let mut copy = Self::zeroed(self.len);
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
