//! The memory that a job may use. Whatever grows with the input is claimed before it is allocated.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use super::system;

/// Claims up to this total are granted without asking the system, which takes longer than a small solve.
const GRANTED_UNASKED: u64 = 4 << 20;
/// This much, and a tenth of the rest, stays unclaimed for stacks and for allocations too small to count.
const RESERVE: u64 = 4 << 20;

/// Something does not fit the memory that may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this needs {} MiB of memory or more, but only {} MiB may be used", .needed.div_ceil(1 << 20), .limit >> 20)]
pub struct OutOfMemory {
    /// The bytes that would have been in use.
    pub needed: u64,
    /// The bytes that may be used.
    pub limit: u64,
}

impl From<OutOfMemory> for std::io::Error {
    fn from(shortage: OutOfMemory) -> Self {
        Self::new(std::io::ErrorKind::OutOfMemory, shortage)
    }
}

/// A budget of bytes. Its clones share it.
#[derive(Clone, Debug)]
pub struct Memory(Arc<Account>);

#[derive(Debug)]
struct Account {
    /// The limit that the user gave. The system's limits hold as well.
    given_limit: u64,
    /// What the system left when it was first asked. Later answers overlook pages that are claimed but
    /// not yet touched, so they can only lower this.
    first_system_limit: OnceLock<u64>,
    claimed: AtomicU64,
    /// Up to this total, a claim is granted without asking the system again.
    granted: AtomicU64,
    /// For tests: how many more claims may grow before one is refused.
    claims_before_refusal: Option<AtomicU64>,
}

impl Default for Memory {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Memory {
    /// A budget of what the system leaves this process, and of at most `limit` bytes.
    pub fn new(limit: Option<u64>) -> Self {
        Self::with(limit.unwrap_or(u64::MAX), None)
    }

    /// For tests of the paths that a shortage takes: a budget that refuses one claim, after `claims` others.
    #[doc(hidden)]
    pub fn refusing_after(claims: u64) -> Self {
        Self::with(u64::MAX, Some(AtomicU64::new(claims)))
    }

    /// Whether the refusal of [`refusing_after`](Self::refusing_after) has happened.
    #[doc(hidden)]
    pub fn has_refused(&self) -> bool {
        self.0.claims_before_refusal.as_ref().is_some_and(|claims| claims.load(Relaxed) > u64::MAX / 2)
    }

    fn with(given_limit: u64, claims_before_refusal: Option<AtomicU64>) -> Self {
        Self(Arc::new(Account {
            given_limit,
            first_system_limit: OnceLock::new(),
            claimed: AtomicU64::new(0),
            granted: AtomicU64::new(GRANTED_UNASKED.min(given_limit)),
            claims_before_refusal,
        }))
    }

    /// Takes `bytes` out of the budget until the claim is dropped.
    pub fn claim(&self, bytes: u64) -> Result<Claim, OutOfMemory> {
        let mut claim = self.empty_claim();
        claim.resize(bytes).map(|()| claim)
    }

    /// A claim of no bytes, which can grow.
    pub(crate) fn empty_claim(&self) -> Claim {
        Claim { memory: self.clone(), bytes: 0 }
    }

    /// Whether `bytes` could be claimed now.
    pub(crate) fn check(&self, bytes: u64) -> Result<(), OutOfMemory> {
        self.admit(self.claimed().saturating_add(bytes))
    }

    /// Claims the needs of each thread after the first, for as many of `threads` as fit a quarter of what is left.
    pub(crate) fn claim_threads(&self, threads: NonZeroUsize) -> Vec<Claim> {
        /// The address space of a stack and of an allocator's arena, which `ulimit -v` counts.
        const THREAD_BYTES: u64 = 66 << 20;
        let fitting = if threads.get() > 1 { self.available() / 4 / THREAD_BYTES } else { 0 };
        (0..fitting).take(threads.get() - 1).map_while(|_| self.claim(THREAD_BYTES).ok()).collect()
    }

    /// The bytes that are claimed.
    pub fn claimed(&self) -> u64 {
        self.0.claimed.load(Relaxed)
    }

    /// The bytes that are not claimed.
    pub fn available(&self) -> u64 {
        self.limit().saturating_sub(self.claimed())
    }

    /// The refusal for an allocation of `bytes` that was claimed, but that the allocator could not make.
    pub(crate) fn allocation_failed(&self, bytes: u64) -> OutOfMemory {
        let needed = self.claimed();
        OutOfMemory { needed, limit: needed.saturating_sub(bytes) }
    }

    /// The refusal for a structure that has outgrown its 32-bit indices. That takes many gigabytes, so users are
    /// told of it as a lack of memory.
    pub(crate) fn too_many_to_number(&self) -> OutOfMemory {
        self.allocation_failed(1)
    }

    /// The limit as of now. Other processes of the machine or control group may have taken memory since the
    /// last look.
    fn limit(&self) -> u64 {
        let left = system::available_bytes().saturating_sub(RESERVE) / 10 * 9;
        let now = self.claimed().saturating_add(left);
        now.min(*self.0.first_system_limit.get_or_init(|| now)).min(self.0.given_limit)
    }

    #[inline]
    fn admit(&self, needed: u64) -> Result<(), OutOfMemory> {
        if needed <= self.0.granted.load(Relaxed) { Ok(()) } else { self.ask_for(needed) }
    }

    #[cold]
    fn ask_for(&self, needed: u64) -> Result<(), OutOfMemory> {
        let limit = self.limit();
        if needed > limit {
            return Err(OutOfMemory { needed, limit });
        }
        // The system is asked again once the claims have doubled, or taken a quarter of what is left.
        self.0.granted.store(needed + needed.min((limit - needed) / 4), Relaxed);
        Ok(())
    }
}

/// A part of a [`Memory`].
#[derive(Debug)]
pub struct Claim {
    memory: Memory,
    bytes: u64,
}

impl Claim {
    /// Changes the claim to `bytes`, or leaves it as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<(), OutOfMemory> {
        if bytes <= self.bytes {
            self.shrink_to(bytes);
            return Ok(());
        }
        let (account, more) = (&self.memory.0, bytes - self.bytes);
        if account.claims_before_refusal.as_ref().is_some_and(|claims| claims.fetch_sub(1, Relaxed) == 0) {
            let limit = self.memory.claimed();
            return Err(OutOfMemory { needed: limit.saturating_add(more), limit });
        }
        let mut total = self.memory.claimed();
        loop {
            let needed = total.saturating_add(more);
            self.memory.admit(needed)?;
            match account.claimed.compare_exchange_weak(total, needed, Relaxed, Relaxed) {
                Ok(_) => break,
                Err(changed) => total = changed,
            }
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Gives back what is claimed beyond `bytes`.
    pub(crate) fn shrink_to(&mut self, bytes: u64) {
        if bytes < self.bytes {
            self.memory.0.claimed.fetch_sub(self.bytes - bytes, Relaxed);
            self.bytes = bytes;
        }
    }

    /// Gives back `bytes` of what is claimed.
    pub(crate) fn shrink_by(&mut self, bytes: u64) {
        self.shrink_to(self.bytes - bytes);
    }

    /// The budget that it is a part of.
    pub(crate) fn memory(&self) -> &Memory {
        &self.memory
    }

    /// Grows by `bytes` and then calls `allocate`, which says whether it could allocate them. Returns the
    /// claim to what it was if either fails.
    pub(crate) fn allocate<T>(
        &mut self,
        bytes: u64,
        allocate: impl FnOnce() -> Option<T>,
    ) -> Result<T, OutOfMemory> {
        let before = self.bytes;
        self.resize(before.saturating_add(bytes))?;
        allocate().ok_or_else(|| {
            let refusal = self.memory.allocation_failed(bytes);
            self.shrink_to(before);
            refusal
        })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}
