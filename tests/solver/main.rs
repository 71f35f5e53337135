//! The optimized solver against brute force, the reference and Kissat. Each method is forced onto small
//! problems through the public settings. `WANGBENCH_TEST_ROUNDS=100` tries a hundred times as many.

mod circuits;
#[path = "../common/mod.rs"]
mod common;
mod cuts;
mod judge;
mod limits;
mod listing;
mod locality;
mod maps;
mod methods;
mod options;
mod problems;
mod seeds;
mod shipped;
