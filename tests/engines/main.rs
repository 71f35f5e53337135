//! Every engine, against brute force and published facts.

#[path = "../common/mod.rs"]
mod common;

mod agreement;
mod clauses;
mod commands;
#[cfg(feature = "kissat")]
mod strips;
