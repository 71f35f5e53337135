//! A Markov chain on the tilings of a region that is too large to sample exactly: block Gibbs sampling, which is also
//! called heat-bath dynamics. Each step draws one window anew, exactly, given the colours round it. That keeps the
//! wanted distribution, whichever window is chosen, so long as the choice does not depend on what the window holds.

use super::exact::Source;
use super::trellis::Trellis;
use crate::count::weights::Weights;
use crate::count::windows::{Cutter, Window};
use crate::limits::{Meter, Reason, Ticks};
use crate::transfer::{Direction, Model, Sweep};
use crate::wang::random::Random;
use crate::wang::{Side, Tiling};

const SIDES: [u32; 8] = [2, 3, 4, 6, 8, 10, 12, 16];
/// The windows of one size that are tried before the chain starts.
const PROBES: u32 = 16;
/// Windows are made larger while a cell takes no more work than this. Their worth grows with their area, since a
/// change spreads by diffusion, but their cost grows exponentially.
const TICKS_PER_CELL: Ticks = 3_000;
/// While no window has a second tiling, they may take this much.
const TICKS_PER_RIGID_CELL: Ticks = 50_000;
/// A window that takes more work than this stays as it is. That depends only on its surroundings.
const MAX_TICKS_PER_WINDOW: Ticks = 30_000_000;

pub(super) struct Chain<'a> {
    model: &'a Model<'a>,
    weights: &'a Weights,
    cutter: Cutter<'a>,
    pub(super) tiling: Tiling,
    random: Random,
    /// The side of the windows.
    pub(super) side: u32,
}

impl<'a> Chain<'a> {
    /// Starts from a valid tiling, and chooses the size of the windows by trying some.
    pub(super) fn new(
        model: &'a Model<'a>,
        weights: &'a Weights,
        (tiling, random): (Tiling, Random),
        meter: &mut Meter<'_>,
    ) -> Result<Self, Reason> {
        let mut chain =
            Self { model, weights, cutter: Cutter::new(model, meter)?, tiling, random, side: SIDES[0] };
        while !chain.cutter.prepare(meter)? {}
        let (width, height) = (model.region.width(), model.region.height());
        let mut is_rigid = true;
        for side in SIDES {
            let (columns, rows) = (side.min(width), side.min(height));
            let allowed =
                if is_rigid { TICKS_PER_RIGID_CELL } else { TICKS_PER_CELL } * Ticks::from(side * side);
            let end = meter.spent() + allowed * Ticks::from(PROBES);
            for _ in 0..PROBES {
                let (left, top) =
                    (chain.random.below(width - columns + 1), chain.random.below(height - rows + 1));
                is_rigid &= !chain.redraw(Window { left, top, width: columns, height: rows }, meter)?;
                if meter.spent() > end {
                    return Ok(chain);
                }
            }
            chain.side = side;
            if side >= width.max(height) {
                break;
            }
        }
        Ok(chain)
    }

    /// Draws every window of a grid that is shifted at random. Each overlaps the next by half.
    pub(super) fn sweep(&mut self, meter: &mut Meter<'_>) -> Result<(), Reason> {
        let region = &self.model.region;
        let columns = self.spans(region.width(), region.wrap().x);
        for (top, height) in self.spans(region.height(), region.wrap().y) {
            for (left, width) in columns.clone() {
                self.redraw(Window { left, top, width, height }, meter)?;
            }
        }
        Ok(())
    }

    /// The start and the length of the windows along one axis.
    fn spans(&mut self, len: u32, wraps: bool) -> impl Iterator<Item = (u32, u32)> + Clone + use<> {
        let (side, stride) = (self.side.min(len), self.side / 2);
        let shift = self.random.below(if wraps { len } else { stride });
        let count = if wraps { len.div_ceil(stride) } else { (len - side + shift).div_ceil(stride) + 1 };
        (0..if side == len && !wraps { 1 } else { count }).map(move |number| match wraps {
            true => ((number * stride + shift) % len, side),
            false => ((number * stride).saturating_sub(shift).min(len - side), side),
        })
    }

    /// Draws a window anew. Returns whether it has several tilings.
    fn redraw(&mut self, window: Window, meter: &mut Meter<'_>) -> Result<bool, Reason> {
        let block = self.cutter.cut(&self.tiling, window, meter)?;
        let direction = Direction::new(&block.region, Side::South);
        let mut sweep = match Sweep::of_cells(&block, direction, Trellis::new(self.weights)?)? {
            Some(sweep) => sweep,
            None => Sweep::of_colors(&block, direction, None, Trellis::new(self.weights)?, meter)?,
        };
        let (is_done, _) = meter.slice(MAX_TICKS_PER_WINDOW, |meter| sweep.advance(f64::INFINITY, meter));
        meter.spend(0)?;
        if !is_done? {
            return Ok(false);
        }
        let has_choice = sweep.values.has_choice();
        let put = |position, tile| {
            let (x, y) = window.position(position, &self.model.region);
            self.tiling.set(x, y, Some(tile));
        };
        Source::Sparse(Box::new(sweep)).draw(&mut self.random, put, meter)?;
        Ok(has_choice)
    }
}
