//! Short lists by number, so that equal lists compare and hash as one `u16`.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Stop;
use super::memo::Memo;

pub type ListId = u16;

/// The number of the empty list.
pub const EMPTY: ListId = 0;
/// Numbers from here up are never given out, which leaves them free to mean something else.
pub const MAX_LISTS: usize = 0x6000;

#[derive(Debug)]
pub struct Lists {
    items: Vec<u16>,
    /// List `i` lies between entries `i` and `i + 1`.
    bounds: Vec<u32>,
    /// By the list's hash, or the next free key after it.
    numbers: Memo,
}

impl Lists {
    /// With room for about so many lists, a power of two.
    pub fn with_capacity(lists: usize) -> Self {
        let mut bounds = Vec::with_capacity(2 * lists);
        bounds.extend([0, 0]);
        Self { items: Vec::with_capacity(8 * lists), bounds, numbers: Memo::with_capacity(2 * lists) }
    }

    pub fn get(&self, id: ListId) -> &[u16] {
        &self.items[self.bounds[usize::from(id)] as usize..self.bounds[usize::from(id) + 1] as usize]
    }

    /// The list's number, if it has one.
    pub fn find(&self, list: &[u16]) -> Option<ListId> {
        self.number_or_free_key(list).ok()
    }

    fn number_or_free_key(&self, list: &[u16]) -> Result<ListId, u64> {
        if list.is_empty() {
            return Ok(EMPTY);
        }
        // Halved, so that counting on from it never reaches the key that a memo cannot hold.
        let mut key = FxBuildHasher.hash_one(list) >> 1;
        while let Some(id) = self.numbers.get(key) {
            if self.get(id as ListId).iter().eq(list) {
                return Ok(id as ListId);
            }
            key += 1;
        }
        Err(key)
    }

    /// The list's number. New lists are numbered in order, from 1.
    pub fn number(&mut self, list: &[u16]) -> Result<ListId, Stop> {
        let key = match self.number_or_free_key(list) {
            Ok(id) => return Ok(id),
            Err(key) => key,
        };
        let id = self.bounds.len() - 1;
        if id >= MAX_LISTS {
            return Err(Stop::TooDense);
        }
        self.items.extend_from_slice(list);
        self.bounds.push(self.items.len() as u32);
        self.numbers.insert(key, id as u64);
        Ok(id as ListId)
    }
}
