//! The profile dynamic programme, in one order of the cells.
//!
//! The profile is the line of edges between the cells that are done and the rest. Edges on the
//! boundary are never in it, so tilings that differ only there share a state.

use num_bigint::BigUint;

use super::OutOfTime;
use super::candidates::{Candidates, Grid};
use super::layer::{Layer, LayerBuilder, Slot};
use super::moves::{CLEAR, Moves};
use crate::wang::{Deadline, Side, TileSet};

/// Why a step was not taken. The sweep is as it was.
#[derive(Debug)]
pub(super) enum Halt {
    OutOfTime,
    OutOfMemory,
}

impl From<OutOfTime> for Halt {
    fn from(_: OutOfTime) -> Self {
        Self::OutOfTime
    }
}

/// Moves across a grid towards `ahead`, a line at a time. A line is a column if the
/// sweep moves east or west, and a row otherwise.
pub(super) struct Sweep {
    ahead: Side,
    lines: u32,
    line_length: u32,
    positions_done: u32,
    layer: Layer,
    /// Taken out of every count.
    factors: Vec<u64>,
    moves: Moves,
}

impl Sweep {
    /// The length of the lines that a sweep towards `ahead` crosses, and their number.
    pub(super) fn extent(grid: &Grid, ahead: Side) -> (u32, u32) {
        if ahead.is_horizontal() { (grid.width, grid.height) } else { (grid.height, grid.width) }
    }

    pub(super) fn new(tiles: &TileSet, grid: &Grid, ahead: Side) -> Self {
        let (line_length, lines) = Self::extent(grid, ahead);
        let layer = Layer::initial(Slot::new(line_length, tiles.color_count()));
        let moves = Moves::new(tiles, ahead);
        Self { ahead, lines, line_length, positions_done: 0, layer, factors: Vec::new(), moves }
    }

    /// The number of tilings, once it is known.
    pub(super) fn result(&self) -> Option<BigUint> {
        let factors = self.factors.iter().map(|&factor| factor.into());
        (self.remaining_work() == 0).then(|| self.layer.total() * product(factors.collect()))
    }

    /// The work that is left if the number of states stays as it is.
    pub(super) fn remaining_work(&self) -> u64 {
        self.layer.state_bytes() as u64 * u64::from(self.lines * self.line_length - self.positions_done)
    }

    /// States multiply fastest within the first line.
    pub(super) fn lines_done(&self) -> f64 {
        f64::from(self.positions_done) / f64::from(self.line_length)
    }

    pub(super) fn bytes(&self) -> usize {
        self.layer.bytes()
    }

    /// Frees the memory that is only needed while stepping.
    pub(super) fn rest(&mut self) {
        self.layer.shrink_to_fit();
    }

    /// Places every candidate tile at the next position, in every state.
    pub(super) fn step(
        &mut self,
        candidates: &Candidates,
        grid: &Grid,
        next: &mut LayerBuilder,
        max_bytes: usize,
        deadline: Deadline,
    ) -> Result<(), Halt> {
        let (line, place) = (self.positions_done / self.line_length, self.positions_done % self.line_length);
        let cell = match self.ahead {
            Side::East => (line, place),
            Side::West => (self.lines - 1 - line, place),
            Side::South => (place, line),
            Side::North => (place, self.lines - 1 - line),
        };
        // There is a slot per place along a line, and one for the edge that crosses the line.
        let [front, flank] =
            [place, self.line_length].map(|index| Slot::new(index, candidates.tiles.color_count()));
        let mut moves = self.moves.at(candidates, grid, cell);

        self.factors.extend(self.layer.make_room());
        next.start_after(&self.layer);
        let mut moved = Vec::new();
        for (index, (state, outlook, count)) in self.layer.iter().enumerate() {
            OutOfTime::check_at_times(deadline, index)?;
            moved.clear();
            moved.extend(state.iter().copied());
            let outlook = if place == 0 { CLEAR } else { outlook };
            for step in moves.from(outlook, front.read(state), flank.read(state)) {
                front.write(&mut moved, step.ahead);
                flank.write(&mut moved, step.after);
                next.add(&moved, step.outlook, count, step.tiles);
            }
            if next.layer.bytes() > max_bytes {
                return Err(Halt::OutOfMemory);
            }
        }
        std::mem::swap(&mut self.layer, &mut next.layer);
        self.positions_done += 1;
        Ok(())
    }
}

/// Multiplies numbers of like size, since a running product would take quadratic time.
fn product(mut factors: Vec<BigUint>) -> BigUint {
    while factors.len() > 1 {
        factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
    }
    factors.pop().unwrap_or(BigUint::ONE)
}
