//! The optimized solver on several threads.
//!
//! A large swept region is split into strips, for the sweep and for writing the tiling. A search
//! that does not end soon is joined by differing ones, which share their clauses. A small problem
//! starts no thread, and no thread outlives a solve.

use std::num::NonZeroUsize;

use super::Solution;
use super::optimized::{Options, solve_with};
use crate::wang::{Deadline, Region, TileSet};

/// Decides whether `tiles` cover `region`, on up to `threads` threads.
pub fn solve(tiles: &TileSet, region: &Region, threads: NonZeroUsize, deadline: Deadline) -> Solution {
    solve_with(tiles, region, Options::new(threads.get(), deadline))
}
