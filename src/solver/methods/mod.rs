//! The methods of the optimized solver, a module for each. No method imports another.

pub mod augmenting;
pub mod backtracking;
pub mod balanced;
pub mod bit_parallel;
pub mod blocks;
pub mod cdcl;
pub mod coloring;
pub mod elimination;
pub mod lns;
pub mod periodic;
pub mod supertiles;
pub mod sweep;
pub mod transfer;
pub mod windows;
