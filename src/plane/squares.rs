//! Tiles ever larger squares, and if one has no tiling, closes in on the first such.

use super::shared::Shared;

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::solver::Turn;
use crate::solver::{Outcome, Worker};

use crate::wang::{Region, Tiling};

/// A square is at most this much larger than the one before, as a fraction of its side.
const GROWTH_DIVISOR: u32 = 3;
/// A square gets this many ticks, and twice those of all before it. A solve that runs out is lost.
const LEAST_PATIENCE: Ticks = 2_000_000;

/// Ends as [`Outcome::Refuted`], with the proof for the square after the largest.
#[derive(Debug)]
pub struct Squares<'a> {
    shared: &'a Shared<'a>,
    /// The largest square that has been tiled.
    pub largest: Option<Tiling>,
    smallest_refuted: Option<u32>,
    /// By how much the next square is larger.
    stride: u32,
    spent: Ticks,
}

impl<'a> Squares<'a> {
    pub fn new(shared: &'a Shared<'a>) -> Self {
        let largest = (!shared.tiles.is_empty()).then(|| {
            let mut one_tile = Tiling::empty(1, 1);
            one_tile.set(0, 0, Some(0));
            one_tile
        });
        Self { shared, largest, smallest_refuted: None, stride: 1, spent: 0 }
    }

    /// The side of the largest square that has been tiled.
    fn side(&self) -> u32 {
        self.largest.as_ref().map_or(0, Tiling::width)
    }
}

impl Worker for Squares<'_> {
    /// Tries one square, whatever the budget, since a solve cannot be resumed.
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let half_the_gap = self.smallest_refuted.map_or(u32::MAX, |refuted| (refuted - self.side()) / 2);
        let stride = self.stride.min(half_the_gap).max(1);
        let side = self.side() + stride;
        let Ok(square) = Region::rectangle(side, side) else { return Ok(Outcome::Exhausted) };

        let (is_next, before) = (stride == 1, turn.spent());
        let outcome = self.shared.solve(&square, LEAST_PATIENCE + 2 * self.spent, is_next, turn)?;
        self.spent += turn.spent() - before;
        match outcome {
            Outcome::Tiled(tiling) => {
                self.largest = Some(tiling);
                self.stride = (2 * stride).min(side / GROWTH_DIVISOR);
            }
            Outcome::Refuted(_) if !is_next => self.smallest_refuted = Some(side),
            Outcome::Paused => self.stride = stride / 2,
            last => return Ok(last),
        }
        Ok(Outcome::Paused)
    }
}
