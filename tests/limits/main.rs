//! The promises on memory and threads in `docs/limits.md`. These tests count bytes, claims and threads, and read no clock.
//!
//! `WANGBENCH_TEST_ROUNDS=16` makes the regions 16 times as large, and refuses every single claim. With
//! `RUST_BACKTRACE=1`, a failure says where the unclaimed memory was allocated.

mod allocator;
mod claims;
mod jobs;
mod refusals;

/// The factor on the size of the tests.
fn rounds() -> u64 {
    std::env::var("WANGBENCH_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}
