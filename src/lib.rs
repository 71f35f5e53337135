//! Wang-tiling solvers, the Yang–Zhang reduction, and a protocol to compare them.

pub mod engine;
pub mod formula;
pub mod harness;
pub mod input;
pub mod oracle;
pub mod output;
pub mod reduction;
pub mod report;
pub mod solver;
pub mod wang;
