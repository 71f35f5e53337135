//! Containers that claim their memory from a [`Memory`](crate::limits::Memory) before they allocate it, and
//! return an error where a `Vec` would abort. Whatever grows with the input belongs in one of these.

pub(crate) mod buffer;
mod interner;
mod lists;
mod map;
mod vec;

pub(crate) use interner::Interner;
pub(crate) use lists::ClaimedLists;
pub(crate) use map::{ClaimedMap, double_emptied, reserve_entry};
pub(crate) use vec::{ClaimedVec, reserve_in};
