//! The optimized solver.

use super::{Solution, reference};
use crate::wang::{Deadline, Region, TileSet};

/// Decides whether `tiles` cover `region`.
pub fn solve(tiles: &TileSet, region: &Region, deadline: Deadline) -> Solution {
    reference::solve(tiles, region, deadline)
}

/// The vector instructions chosen for this CPU.
pub fn simd_name() -> &'static str {
    "portable"
}
