//! A quick lower bound, which shows that a large, loose region has more tilings than a limit.
//!
//! Cut one tiling into square blocks and keep the colours along the cuts. Each block can then be
//! tiled anew whatever the others hold, so the region has at least the product of their counts.

use num_bigint::BigUint;

use super::OutOfTime;
use super::candidates::Candidates;
use super::race::Race;
use crate::wang::{Deadline, Tiling};

const LARGEST_BLOCK: u32 = 64;
const MAX_BYTES_PER_BLOCK: usize = 4 << 20;

/// Tries blocks of growing size, and remembers how far it has come.
pub(super) struct Blocks {
    tiling: Tiling,
    size: u32,
    blocks_done: u32,
    product: BigUint,
}

impl Blocks {
    pub(super) fn new(tiling: Tiling) -> Self {
        Self { tiling, size: 2, blocks_done: 0, product: BigUint::ONE }
    }

    /// Raises `bound` until it reaches `goal` or all sizes have been tried.
    pub(super) fn raise(
        &mut self,
        bound: &mut BigUint,
        goal: &BigUint,
        candidates: &mut Candidates,
        deadline: Deadline,
    ) -> Result<(), OutOfTime> {
        let (width, height) = (self.tiling.width(), self.tiling.height());
        while *bound < *goal && self.size <= LARGEST_BLOCK && self.size < width.max(height) {
            let per_row = width.div_ceil(self.size);
            let (x, y) = (self.blocks_done % per_row * self.size, self.blocks_done / per_row * self.size);
            if y >= height {
                (self.size, self.blocks_done, self.product) = (2 * self.size, 0, BigUint::ONE);
                continue;
            }
            let window = [x..width.min(x + self.size), y..height.min(y + self.size)];
            let grid = candidates.grid(window, Some(&self.tiling), deadline)?;
            let mut race = Race::new(candidates.tiles, grid, MAX_BYTES_PER_BLOCK);
            self.product *= race.run(candidates, deadline)?.unwrap_or(BigUint::ONE);
            self.blocks_done += 1;
            if self.product > *bound {
                bound.clone_from(&self.product);
            }
        }
        Ok(())
    }
}
