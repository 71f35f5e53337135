//! Refutations in a small part.

pub mod contradiction;
pub mod growing;
