//! A quick lower bound, which shows that a large, loose region has more tilings than a limit.
//!
//! Cut one tiling into square blocks and keep the colours along the cuts. Each block can then be
//! tiled anew whatever the others hold, so the region has at least the product of their counts.

use num_bigint::BigUint;

use super::heats::Heats;
use super::subject::Subject;
use crate::limits::Meter;
use crate::solver::{Claim, Reason};
use crate::transfer::{Direction, Scan};
use crate::wang::{Region, Side, TileId, Tiling};

const LARGEST_BLOCK: u32 = 64;
const MAX_BYTES_PER_BLOCK: usize = 4 << 20;
const TICKS_PER_CELL: usize = 150;

/// Tries blocks of growing size, and remembers how far it has come.
pub(super) struct Blocks<'a> {
    tiling: Tiling,
    _claim: Claim,
    /// The region, row by row.
    rows: Scan<'a>,
    size: u32,
    blocks_done: u32,
    product: BigUint,
    /// The block being counted.
    block: Option<(Region, Heats<'a>)>,
}

impl<'a> Blocks<'a> {
    /// `tiling` must have been verified.
    pub(super) fn new(subject: &Subject<'a>, tiling: Tiling, meter: &mut Meter<'_>) -> Result<Self, Reason> {
        let Subject { tiles, region, .. } = *subject;
        let rows = Scan::new(tiles, Direction::new(region, Side::South), None, &subject.memory, meter)?;
        let claim = subject.memory.claim(region.positions() * size_of::<TileId>() as u64)?;
        Ok(Self { tiling, _claim: claim, rows, size: 2, blocks_done: 0, product: BigUint::ONE, block: None })
    }

    /// Raises `bound` until the meter is out. Returns true once it has reached `goal`, or all sizes are tried.
    pub(super) fn raise(
        &mut self,
        subject: &Subject<'a>,
        bound: &mut BigUint,
        goal: &BigUint,
        meter: &mut Meter<'_>,
    ) -> Result<bool, Reason> {
        let (width, height) = (self.tiling.width(), self.tiling.height());
        while *bound < *goal && self.size <= LARGEST_BLOCK && self.size < width.max(height) {
            if meter.is_out() || !self.rows.prepare(subject.region, meter)? {
                return Ok(false);
            }
            let per_row = width.div_ceil(self.size);
            let (x, y) = (self.blocks_done % per_row * self.size, self.blocks_done / per_row * self.size);
            if y >= height {
                (self.size, self.blocks_done, self.product) = (2 * self.size, 0, BigUint::ONE);
            } else if let Some((block, heats)) = &mut self.block {
                // A block that is too hard to count has at least the tiling that it was cut from.
                let Some(count) = heats.advance(block, meter).unwrap_or(Some(BigUint::ONE)) else { continue };
                self.product *= count;
                (self.block, self.blocks_done) = (None, self.blocks_done + 1);
                if self.product > *bound {
                    bound.clone_from(&self.product);
                }
            } else {
                let block = self.cut(subject, (x, y), meter)?;
                let heats = subject.heats(&block, MAX_BYTES_PER_BLOCK, meter)?;
                self.block = Some((block, heats));
            }
        }
        Ok(true)
    }

    /// The block with this top left corner, as a region of its own. A seam is cut too.
    fn cut(
        &mut self,
        subject: &Subject<'a>,
        (left, top): (u32, u32),
        meter: &mut Meter<'_>,
    ) -> Result<Region, Reason> {
        let Subject { tiles, region, .. } = *subject;
        let (width, height) = (self.size.min(region.width() - left), self.size.min(region.height() - top));
        let mut block = Region::builder(width, height);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            meter.charge(TICKS_PER_CELL);
            let Some(allowed) = self.rows.tiles_at(top + y, left + x, meter)? else {
                block = block.hole(x, y);
                continue;
            };
            if allowed.len() < tiles.len() {
                block = block.pin(x, y, allowed.iter().copied());
            }
            let tile = self.tiling.get(left + x, top + y).expect("the tiling is valid");
            let is_on_cut = [y == 0, x == width - 1, y == height - 1, x == 0];
            for side in Side::ALL {
                if is_on_cut[side as usize] && region.neighbor(left + x, top + y, side).is_some() {
                    block = block.edge(x, y, side, tiles.color_at(tile, side));
                }
            }
        }
        Ok(block.build().expect("every condition lies on a cell"))
    }
}
