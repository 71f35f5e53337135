//! Short lists by number, so that four of them fit into the word that is the key of a look-up.

use super::stop::Stop;
use crate::collections::Interner;
use crate::limits::{Memory, OutOfMemory};

pub type ListId = u16;

/// The number of the empty list.
pub const EMPTY: ListId = 0;
/// Numbers from here up are never given out, which leaves them free to mean something else.
pub const MAX_LISTS: usize = 0x6000;

pub struct Lists(Interner<u16>);

impl Lists {
    pub fn new(memory: &Memory) -> Result<Self, OutOfMemory> {
        let mut lists = Interner::new(memory);
        lists.intern(&[])?;
        Ok(Self(lists))
    }

    pub fn get(&self, id: ListId) -> &[u16] {
        self.0.get(id.into())
    }

    /// The list's number. New lists are numbered in order, from 1.
    pub fn number(&mut self, list: &[u16]) -> Result<ListId, Stop> {
        let id = self.0.intern(list)?;
        if (id as usize) < MAX_LISTS { Ok(id as ListId) } else { Err(Stop::TooDense) }
    }
}
