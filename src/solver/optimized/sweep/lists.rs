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
    pub fn new() -> Self {
        let mut bounds = Vec::with_capacity(32);
        bounds.extend([0, 0]);
        Self { items: Vec::with_capacity(128), bounds, numbers: Memo::default() }
    }

    pub fn get(&self, id: ListId) -> &[u16] {
        &self.items[self.bounds[usize::from(id)] as usize..self.bounds[usize::from(id) + 1] as usize]
    }

    /// The list's number. New lists are numbered in order, from 1.
    pub fn number(&mut self, list: &[u16]) -> Result<ListId, Stop> {
        if list.is_empty() {
            return Ok(EMPTY);
        }
        let mut key = FxBuildHasher.hash_one(list) >> 1;
        while let Some(id) = self.numbers.get(key) {
            if self.get(id as ListId).iter().eq(list) {
                return Ok(id as ListId);
            }
            key += 1;
        }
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
