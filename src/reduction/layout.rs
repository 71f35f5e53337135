//! The shape and boundary colours of a formula's region.

use super::{routing, tile_set};
use crate::collections::ClaimedVec;
use crate::formula::Formula;
use crate::limits::Memory;
use crate::wang::{EdgeRun, HoleRun, MAX_POSITIONS, Problem, Region, RegionError, Side};

/// The variables' column and two spare ones.
const COLUMNS_BEFORE_BLOCKS: u32 = 3;
/// Two spare columns and the clauses' two.
const COLUMNS_AFTER_BLOCKS: u32 = 4;

/// The columns in which two neighbouring signals cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The block's first column, which holds the crossing. It is `swap + 1` columns wide.
    pub x: u32,
    /// The upper of the two rows that it exchanges.
    pub swap: u32,
}

/// A formula's region, with the crossings that it was laid out for.
#[derive(Clone, Debug)]
pub struct Reduction {
    /// The 23 tiles and the region.
    pub problem: Problem,
    /// The crossings, west to east.
    pub blocks: Vec<Block>,
}

impl Reduction {
    /// Builds the region, unless it would have more than [`MAX_POSITIONS`] positions or does not fit the memory.
    pub fn new(formula: &Formula) -> Result<Self, RegionError> {
        let memory = &Memory::default();
        let rows = 4 * formula.variables() as u64 - 1;
        let fixed_columns = u64::from(COLUMNS_BEFORE_BLOCKS + COLUMNS_AFTER_BLOCKS);
        let block_columns = (MAX_POSITIONS / rows).checked_sub(fixed_columns).ok_or(RegionError::TooLarge)?;
        let mut width = COLUMNS_BEFORE_BLOCKS;
        let place = |&swap: &u32| {
            let x = width;
            width += swap + 1;
            Block { x, swap }
        };
        let blocks =
            ClaimedVec::collect(routing::swaps(formula, block_columns, memory)?.iter().map(place), memory)?;
        let problem = lay_out(&blocks, width + COLUMNS_AFTER_BLOCKS, rows as u32, memory)?;
        Ok(Self { problem, blocks: blocks.into_vec() })
    }
}

fn lay_out(blocks: &[Block], width: u32, height: u32, memory: &Memory) -> Result<Problem, RegionError> {
    let tiles = tile_set();
    let [blank, variable, zero, checked_zero, one, left, right] =
        ["B", "V", "0", "0'", "1", "L", "R"].map(|name| tiles.color(name).expect("a colour of the 23 tiles"));
    let row_width = |y: u32| width - [1, 0, 0, 2][y as usize % 4];
    let run = |x, y, len, side, color| EdgeRun { x, y, len, side, color };
    let mut region = Region::builder_in(width, height, memory);

    for (side, y, anchor) in [(Side::North, 0, right), (Side::South, height - 1, left)] {
        let mut x = 0;
        for block in blocks {
            let anchor_x = if side == Side::North { block.x + block.swap } else { block.x };
            region = region.edge_run(run(x, y, anchor_x - x, side, blank));
            region = region.edge_run(run(anchor_x, y, 1, side, anchor));
            x = anchor_x + 1;
        }
        region = region.edge_run(run(x, y, row_width(y) - x, side, blank));
    }
    for y in 0..height {
        region = region.edge_run(run(0, y, 1, Side::West, if y % 4 == 3 { zero } else { variable }));
    }
    for y in 0..height {
        let end = row_width(y);
        let east = [checked_zero, checked_zero, one, zero][y as usize % 4];
        region = region.hole_run(HoleRun { y, x: end, len: width - end });
        region = region.edge_run(run(end - 1, y, 1, Side::East, east));
        // The notches expose whatever sticks out past the row above or below.
        for (side, other) in [(Side::North, y.wrapping_sub(1)), (Side::South, y + 1)] {
            if other < height && row_width(other) < end {
                region = region.edge_run(run(row_width(other), y, end - row_width(other), side, blank));
            }
        }
    }
    Ok(Problem { tiles, region: region.build()? })
}
