//! Hash tables that claim their capacity.

use std::hash::{BuildHasher, Hash};
use std::ops::Deref;

use hashbrown::{HashMap, HashTable};
use rustc_hash::FxBuildHasher;

use crate::limits::{Claim, Memory, OutOfMemory};

/// Grows a table of entries of type `T` that has room for `capacity`, by `grow`, which returns the bytes of
/// the new table. The old and the new one exist side by side for a moment, so both are claimed.
fn grow_table<T>(
    claim: &mut Claim,
    capacity: usize,
    grow: impl FnOnce() -> Option<usize>,
) -> Result<(), OutOfMemory> {
    // A table has a power of two of buckets, fills seven eighths, and adds a control byte to each.
    let buckets = ((capacity + 1) * 8 / 7).next_power_of_two().max(16) * 2;
    let bytes = claim.allocate((buckets * (size_of::<T>() + 1)) as u64, grow)?;
    claim.shrink_to(bytes as u64);
    Ok(())
}

/// Makes room for one more entry in a table whose memory `claim` covers.
#[inline]
pub(crate) fn reserve_entry<T>(
    table: &mut HashTable<T>,
    claim: &mut Claim,
    hash: impl Fn(&T) -> u64,
) -> Result<(), OutOfMemory> {
    if table.len() < table.capacity() {
        return Ok(());
    }
    grow_table::<T>(claim, table.capacity(), || {
        table.try_reserve(1, hash).ok().map(|()| table.allocation_size())
    })
}

/// Replaces a table by an empty one of twice the capacity, or a small one. Unlike [`reserve_entry`], this leaves it to
/// the caller to put the entries back, which takes long enough to need a look at the deadline now and then.
pub(crate) fn double_emptied<T>(table: &mut HashTable<T>, claim: &mut Claim) -> Result<(), OutOfMemory> {
    let capacity = std::mem::take(table).capacity();
    claim.shrink_to(0);
    grow_table::<T>(claim, capacity, || {
        table.try_reserve((capacity + 1).max(8), |_| 0).ok().map(|()| table.allocation_size())
    })
}

/// A hash map whose capacity is claimed from a [`Memory`]. It reads as a `HashMap`.
#[derive(Debug)]
pub(crate) struct ClaimedMap<K, V> {
    map: HashMap<K, V, FxBuildHasher>,
    claim: Claim,
}

impl<K: Eq + Hash, V> ClaimedMap<K, V> {
    pub(crate) fn new(memory: &Memory) -> Self {
        Self { map: HashMap::default(), claim: memory.empty_claim() }
    }

    pub(crate) fn with_capacity(entries: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        let Self { mut map, mut claim } = Self::new(memory);
        grow_table::<(K, V)>(&mut claim, entries / 2, || {
            map.try_reserve(entries).ok().map(|()| map.allocation_size())
        })?;
        Ok(Self { map, claim })
    }

    #[inline]
    fn reserve_one(&mut self) -> Result<(), OutOfMemory> {
        let Self { map, claim } = self;
        if map.len() < map.capacity() {
            return Ok(());
        }
        grow_table::<(K, V)>(claim, map.capacity(), || {
            map.try_reserve(1).ok().map(|()| map.allocation_size())
        })
    }

    /// Returns the value that the key had before.
    #[inline]
    pub(crate) fn insert(&mut self, key: K, value: V) -> Result<Option<V>, OutOfMemory> {
        self.reserve_one()?;
        Ok(self.map.insert(key, value))
    }

    #[inline]
    pub(crate) fn entry(
        &mut self,
        key: K,
    ) -> Result<hashbrown::hash_map::Entry<'_, K, V, impl BuildHasher + use<K, V>>, OutOfMemory> {
        self.reserve_one()?;
        Ok(self.map.entry(key))
    }

    pub(crate) fn remove(&mut self, key: &K) -> Option<V> {
        self.map.remove(key)
    }

    pub(crate) fn clear(&mut self) {
        self.map.clear();
    }
}

impl<K: Eq + Hash> ClaimedMap<K, u32> {
    /// The number of `key`, where keys are numbered from 0 as they are met.
    #[inline]
    pub(crate) fn number(&mut self, key: K) -> Result<u32, OutOfMemory> {
        let unused = self.map.len() as u32;
        Ok(*self.entry(key)?.or_insert(unused))
    }
}

impl<K, V> Deref for ClaimedMap<K, V> {
    type Target = HashMap<K, V, FxBuildHasher>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.map
    }
}
