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

/// The sides of the windows. A chain starts with the last, and takes the one before whenever they prove too dear.
/// That happens only a few times, so it does not change the distribution that the chain approaches.
const SIDES: [u32; 8] = [2, 3, 4, 6, 8, 10, 12, 16];
/// What a cell of a window may take on average. A larger window is worth more, since a change spreads by diffusion,
/// but its cost grows exponentially.
const TICKS_PER_CELL: Ticks = 1_000;
const TICKS_PER_CELL_AND_TILE: Ticks = 100;
/// A window that takes this many times the average stays as it is. That depends only on its surroundings.
const DEAREST_WINDOW: Ticks = 64;
const TICKS_PER_WINDOW: usize = 5_000;

pub(super) struct Chain<'a> {
    model: &'a Model<'a>,
    weights: &'a Weights,
    cutter: Cutter<'a>,
    pub(super) tiling: Tiling,
    random: Random,
    /// An index into [`SIDES`].
    size: usize,
}

impl<'a> Chain<'a> {
    /// Starts from a valid tiling.
    pub(super) fn new(
        model: &'a Model<'a>,
        weights: &'a Weights,
        (tiling, random): (Tiling, Random),
        meter: &mut Meter<'_>,
    ) -> Result<Self, Reason> {
        let mut cutter = Cutter::new(model, meter)?;
        while !cutter.prepare(meter)? {}
        Ok(Self { model, weights, cutter, tiling, random, size: SIDES.len() - 1 })
    }

    pub(super) fn side(&self) -> u32 {
        SIDES[self.size]
    }

    /// Draws every window of a grid that is shifted at random. Each overlaps the next by half.
    pub(super) fn sweep(&mut self, meter: &mut Meter<'_>) -> Result<(), Reason> {
        while !self.try_sweep(meter)? {
            self.size -= 1;
        }
        Ok(())
    }

    /// Returns false as soon as the windows prove too dear, if there are smaller ones.
    fn try_sweep(&mut self, meter: &mut Meter<'_>) -> Result<bool, Reason> {
        let Model { tiles, region, .. } = self.model;
        let per_cell = TICKS_PER_CELL + TICKS_PER_CELL_AND_TILE * tiles.len() as Ticks;
        let per_window = per_cell * Ticks::from(self.side().pow(2));
        let mut allowed = meter.spent() + per_window * DEAREST_WINDOW / 2;
        let columns = self.spans(region.width(), region.wrap().x);
        for (top, height) in self.spans(region.height(), region.wrap().y) {
            for (left, width) in columns.clone() {
                let window = Window { left, top, width, height };
                match meter.slice(per_window * DEAREST_WINDOW, |meter| self.redraw(window, meter)).0 {
                    Err(Reason::Memory(_)) if self.size > 0 => return Ok(false),
                    outcome => outcome?,
                }
                // Cheap windows, such as those over holes, save up only a little for dear ones.
                allowed = (allowed + per_window).min(meter.spent() + per_window * DEAREST_WINDOW / 2);
                if meter.spent() > allowed && self.size > 0 {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The start and the length of the windows along one axis.
    fn spans(&mut self, len: u32, wraps: bool) -> impl Iterator<Item = (u32, u32)> + Clone + use<> {
        let (side, stride) = (self.side().min(len), self.side() / 2);
        let shift = self.random.below(if wraps { len } else { stride });
        let count = if wraps { len.div_ceil(stride) } else { (len - side + shift).div_ceil(stride) + 1 };
        (0..if side == len { 1 } else { count }).map(move |number| match wraps {
            true => ((number * stride + shift) % len, side),
            false => ((number * stride).saturating_sub(shift).min(len - side), side),
        })
    }

    /// Draws a window anew, unless the meter is out first.
    fn redraw(&mut self, window: Window, meter: &mut Meter<'_>) -> Result<(), Reason> {
        meter.spend(TICKS_PER_WINDOW)?;
        let block = self.cutter.cut(&self.tiling, window, meter)?;
        let direction = Direction::new(&block.region, Side::South);
        let mut sweep = match Sweep::of_cells(&block, direction, Trellis::new(self.weights)?)? {
            Some(sweep) => sweep,
            None => Sweep::of_colors(&block, direction, None, Trellis::new(self.weights)?, meter)?,
        };
        if !sweep.advance(f64::INFINITY, meter)? {
            return Ok(());
        }
        let put = |position, tile| {
            let (x, y) = window.position(position, &self.model.region);
            self.tiling.set(x, y, Some(tile));
        };
        Source::Sparse(Box::new(sweep)).draw(&mut self.random, put, meter)
    }
}
