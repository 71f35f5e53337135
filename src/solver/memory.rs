//! The memory that a solve may use. Whatever grows with the problem is claimed before it is touched.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

/// Claims up to this total are granted without asking the system, which takes longer than a small solve.
const ALWAYS_AVAILABLE: u64 = 32 << 20;

/// Something does not fit the memory that may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this needs {} MiB of memory or more, but only {} MiB may be used", .needed.div_ceil(1 << 20), .limit >> 20)]
pub struct OutOfMemory {
    /// The bytes that would have been in use.
    pub needed: u64,
    /// The bytes that may be used.
    pub limit: u64,
}

/// A budget of bytes. Its clones share it.
#[derive(Clone, Debug, Default)]
pub struct Memory(Arc<Account>);

#[derive(Debug, Default)]
struct Account {
    limit: OnceLock<u64>,
    claimed: AtomicU64,
}

impl Memory {
    /// A budget of `limit` bytes, or else of what the system leaves this process.
    pub fn new(limit: Option<u64>) -> Self {
        Self(Arc::new(Account {
            limit: limit.map_or_else(OnceLock::new, OnceLock::from),
            ..Account::default()
        }))
    }

    /// Takes `bytes` out of the budget until the claim is dropped.
    pub fn claim(&self, bytes: u64) -> Result<Claim, OutOfMemory> {
        let mut claim = Claim { memory: self.clone(), bytes: 0 };
        claim.resize(bytes).map(|()| claim)
    }

    /// Whether `bytes` could be claimed now.
    pub(crate) fn check(&self, bytes: u64) -> Result<(), OutOfMemory> {
        let needed = self.0.claimed.load(Ordering::Relaxed).saturating_add(bytes);
        let limit = self.limit_for(needed);
        if needed <= limit { Ok(()) } else { Err(OutOfMemory { needed, limit }) }
    }

    /// Claims the needs of each thread after the first, for as many of `threads` as fit a quarter of what is left.
    pub(crate) fn claim_threads(&self, threads: NonZeroUsize) -> Vec<Claim> {
        /// The address space of a stack and of an allocator's arena, which `ulimit -v` counts.
        const THREAD_BYTES: u64 = 66 << 20;
        let fitting = if threads.get() > 1 { self.available() / 4 / THREAD_BYTES } else { 0 };
        (0..fitting).take(threads.get() - 1).map_while(|_| self.claim(THREAD_BYTES).ok()).collect()
    }

    /// The bytes that are not claimed.
    pub fn available(&self) -> u64 {
        self.limit_for(u64::MAX).saturating_sub(self.0.claimed.load(Ordering::Relaxed))
    }

    fn limit_for(&self, needed: u64) -> u64 {
        match self.0.limit.get() {
            Some(&limit) => limit,
            None if needed <= ALWAYS_AVAILABLE => ALWAYS_AVAILABLE,
            // A tenth stays for what is too small to claim.
            None => *self.0.limit.get_or_init(|| super::system::available_bytes() / 10 * 9),
        }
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
        let claimed = &self.memory.0.claimed;
        let with_claim = |total: u64| (total - self.bytes).saturating_add(bytes);
        let grant = |total: u64| {
            Some(with_claim(total))
                .filter(|&needed| bytes <= self.bytes || needed <= self.memory.limit_for(needed))
        };
        claimed.fetch_update(Ordering::Relaxed, Ordering::Relaxed, grant).map_err(|total| OutOfMemory {
            needed: with_claim(total),
            limit: self.memory.limit_for(with_claim(total)),
        })?;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.memory.0.claimed.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
