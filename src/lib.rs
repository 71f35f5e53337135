//! Wang-tiling solvers, the Yang–Zhang reduction, and a protocol to compare them.
//!
//! Describe a problem with [`wang`], or get one from a [`formula`] by [`reduction`]. Decide it with
//! [`solver::optimized::Solver`], and check the tiling with [`wang::verify`].

pub mod count;
pub mod engine;
pub mod formula;
pub mod harness;
pub mod input;
pub mod oracle;
pub mod output;
pub mod reduction;
pub mod report;
pub mod solver;
mod threads;
pub mod wang;

// The unit tests share the integration tests' generators, which name this crate.
#[cfg(test)]
extern crate self as wangbench;
#[cfg(test)]
#[path = "../tests/common/mod.rs"]
mod common;

#[cfg(doctest)]
#[doc = include_str!("../docs/solver.md")]
struct ExamplesInTheDocs;
