//! The proof checker against the second one in Python and against brute force, and what is made from proofs.

#[path = "../common/mod.rs"]
mod common;
mod prover;
mod second;
mod support;

mod blocks;
mod clauses;
#[cfg(feature = "cli")]
mod commands;
mod cores;
mod drat;
mod limits;
mod lines;
mod reader;
mod solver;
mod weights;
mod windows;
