//! A quick lower bound, which shows that a large, loose region has more tilings than a limit, or too many to list.
//!
//! Cut one tiling into square blocks and keep the colours along the cuts. Each block can then be
//! tiled anew whatever the others hold, so the region has at least the product of their counts.

use num_bigint::BigUint;

use super::exact_sum::ExactSum;
use super::race::{Ending, Race};
use super::weights::Weights;
use super::windows::{Cutter, Window};
use crate::limits::{Claim, Meter, OutOfMemory, Reason, Ticks};
use crate::solver::Options;
use crate::solver::optimized::Solver;
use crate::transfer::Model;
use crate::wang::Tiling;

const LARGEST_BLOCK: u32 = 64;
/// One block may take as much work as all before it, within these bounds.
const LEAST_WORK_PER_BLOCK: Ticks = 200_000;
const MOST_WORK_PER_BLOCK: Ticks = 100_000_000;
const TICKS_PER_BLOCK: usize = 20_000;
const TICKS_PER_TILE: usize = 200;

/// Tries blocks of growing size, and remembers how far it has come.
pub(super) struct Blocks<'a> {
    tiling: Tiling,
    _claim: Claim,
    cutter: Cutter<'a>,
    size: u32,
    blocks_done: u32,
    product: BigUint,
    spent: Ticks,
}

impl<'a> Blocks<'a> {
    /// `tiling` must have been verified.
    pub(super) fn new(
        model: &'a Model<'a>,
        tiling: Tiling,
        meter: &mut Meter<'_>,
    ) -> Result<Self, OutOfMemory> {
        let claim = model.memory.claim(Tiling::bytes(model.region.positions(), model.tiles.len()))?;
        let cutter = Cutter::new(model, meter)?;
        Ok(Self { tiling, _claim: claim, cutter, size: 2, blocks_done: 0, product: BigUint::ONE, spent: 0 })
    }

    /// Raises `bound` until the meter is out. Returns true once it has reached `goal`, or all sizes are tried.
    pub(super) fn raise(
        &mut self,
        (bound, goal): (&mut BigUint, &BigUint),
        (weights, solver, options): (&Weights, &Solver, &Options),
        meter: &mut Meter<'_>,
    ) -> Result<bool, Reason> {
        let (width, height) = (self.tiling.width(), self.tiling.height());
        while *bound < *goal && self.size <= LARGEST_BLOCK && self.size < width.max(height) {
            if meter.is_out() || !self.cutter.prepare(meter)? {
                return Ok(false);
            }
            let per_row = width.div_ceil(self.size);
            let (left, top) =
                (self.blocks_done % per_row * self.size, self.blocks_done / per_row * self.size);
            if top >= height {
                (self.size, self.blocks_done, self.product) = (2 * self.size, 0, BigUint::ONE);
                continue;
            }
            let window =
                Window { left, top, width: self.size.min(width - left), height: self.size.min(height - top) };
            let block = self.cutter.cut(&self.tiling, window, meter)?;
            let work = Some(self.spent.clamp(LEAST_WORK_PER_BLOCK, MOST_WORK_PER_BLOCK));
            let (options, goal, report) =
                (Options { work, ..options.clone() }, ExactSum(weights), &mut |_: super::Progress<'_>| {});
            let mut race = Race::new(&block, &goal, solver, &options, report);
            // A block that is too hard to count has at least the tiling that it was cut from.
            if let Ok(Ending::Summed(Some(numbers))) = race.run_without_solving() {
                self.product *= &numbers.list[0];
            }
            meter.spend(
                TICKS_PER_BLOCK
                    + TICKS_PER_TILE * block.tiles.len()
                    + race.spent() as usize
                    + self.product.bits() as usize / 32,
            )?;
            (self.blocks_done, self.spent) = (self.blocks_done + 1, self.spent + race.spent());
            if self.product > *bound {
                bound.clone_from(&self.product);
            }
        }
        Ok(true)
    }
}
