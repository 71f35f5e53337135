//! Wang-tiling solvers, the Yang–Zhang reduction, and a protocol to compare them.
//!
//! Describe a problem with [`wang`], or get one from a [`formula`] by [`reduction`]. Decide it with
//! [`solver::optimized::Solver`], and check the tiling with [`wang::verify`].

mod backtrack;
pub mod check;
mod collections;
pub mod count;
#[cfg(feature = "cli")]
pub mod engine;
pub mod families;
pub mod formula;
mod graph;
#[cfg(feature = "cli")]
pub mod harness;
pub mod input;
mod limits;
pub mod oracle;
#[cfg(feature = "output")]
pub mod output;
#[cfg(feature = "pictures")]
pub mod picture;
mod pieces;
pub mod plane;
pub mod proof;
#[cfg(feature = "cli")]
pub mod records;
pub mod reduction;
#[cfg(feature = "cli")]
pub mod report;
pub mod sample;
mod schedule;
pub mod solver;
mod threads;
mod transfer;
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

#[cfg(doctest)]
#[doc = include_str!("../docs/plane.md")]
struct ExamplesOfThePlane;
