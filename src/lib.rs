//! Wang-tiling solvers, the Yang–Zhang reduction, and a protocol to compare them.

pub mod formula;
pub mod harness;
pub mod reduction;
pub mod solver;
pub mod wang;
