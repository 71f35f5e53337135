//! Gives the solver ever larger squares. If one has no tiling, it closes in on the first such by bisection.
//!
//! A set that tiles every square also tiles the plane, by König's lemma. So for any other set this search ends, given time.
//! For example, if it has tiled side 12 and refutes side 16, it tries 14 and then 15.

use super::search::{Finding, Search, Subject};
use super::tuning::{GROWTH_DIVISOR, LARGEST_SIDE, LEAST_SQUARE_ALLOWANCE, SQUARES_DELAY};
use crate::limits::{Claim, Meter, OutOfMemory, Reason, Ticks};
use crate::schedule::Status;
use crate::wang::tiling::Layout;
use crate::wang::{Answer, Tiling, Wrap};

/// The search. If it succeeds, it ends with the proof for the square after the largest.
#[derive(Debug)]
pub struct Squares<'a> {
    subject: &'a Subject<'a>,
    /// The largest square that the solver has tiled.
    largest: Option<(Tiling, Claim)>,
    smallest_refuted: Option<u32>,
    /// By how much the next square is larger.
    stride: u32,
    spent: Ticks,
    /// Whether some square is known to have no tiling.
    pub is_finite: bool,
}

impl<'a> Squares<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        Self { subject, largest: None, smallest_refuted: None, stride: 1, spent: 0, is_finite: false }
    }

    /// The side of the largest square that is known to have a tiling. Any tile covers a single cell.
    fn side(&self) -> u32 {
        self.largest.as_ref().map_or(u32::from(!self.subject.tiles.is_empty()), |(square, _)| square.width())
    }

    /// A tiling of that square, unless the set is empty.
    pub fn into_largest(self) -> Result<Option<Tiling>, OutOfMemory> {
        match self.largest {
            Some((square, _)) => Ok(Some(square)),
            None if self.subject.tiles.is_empty() => Ok(None),
            None => Ok(Some(Tiling::zeroed(1, 1, Layout::Rows, 1, &self.subject.memory)?.released())),
        }
    }
}

impl Search for Squares<'_> {
    /// Tries one square, however short the turn is, since a solve cannot be resumed.
    fn take_turn(&mut self, meter: &mut Meter<'_>, work_left: Ticks) -> Result<Finding, Reason> {
        let Subject { tiles, memory, .. } = self.subject;
        let longest_stride = match self.smallest_refuted {
            Some(refuted) => ((refuted - self.side()) / 2).max(1),
            None if self.is_finite => u32::MAX,
            None => LARGEST_SIDE.saturating_sub(self.side()),
        };
        let stride = self.stride.max(1).min(longest_stride);
        let side = self.side() + stride;
        let square = match self.subject.region(side, side, Wrap::NONE) {
            Ok(square) if stride > 0 => square,
            _ => return Ok(Finding::Exhausted),
        };
        // Only the square right after the largest needs a proof.
        let (allowance, before) = (LEAST_SQUARE_ALLOWANCE + 2 * self.spent, meter.spent());
        let solution = self.subject.solve(&square, allowance.min(work_left), stride == 1, meter)?;
        self.spent += meter.spent() - before;
        match (solution.answer, solution.proof) {
            (Answer::Sat(tiling), _) => {
                self.largest = Some((tiling, memory.claim(Tiling::bytes(square.positions(), tiles.len()))?));
                self.stride = (2 * stride).min(side / GROWTH_DIVISOR);
            }
            (Answer::Unsat, Some(proof)) => return Ok(Finding::Proof(proof)),
            (Answer::Unsat, None) => {
                self.smallest_refuted = Some(side);
                return Ok(Finding::NoTiling);
            }
            (Answer::Unknown, _) => self.stride = stride / 2,
        }
        Ok(Finding::Paused)
    }

    fn status(&self) -> Status {
        Status { next_step: if self.spent == 0 { SQUARES_DELAY } else { 0 }, ..Status::PROBING }
    }
}
