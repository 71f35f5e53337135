//! The profile dynamic programme, in one order of the cells.
//!
//! The profile is the line of edges between the cells that are done and the rest. Edges on the
//! boundary are never in it, so tilings that differ only there share a state.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::OutOfTime;
use super::candidates::{Candidates, Grid, SetId, across};
use super::layer::{Layer, LayerBuilder, Slot};
use crate::wang::{Color, Deadline, Side};

/// Tables of moves are made again rather than kept beyond this number.
const MAX_TABLES: usize = 1024;

/// For the colours behind and before a cell in its line: the colours ahead and after, each with the
/// number of tiles that have all four. A side with no neighbour counts as colour 0.
type Moves = FxHashMap<[Color; 2], Vec<([Color; 2], u64)>>;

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

/// Moves across a grid towards `ahead`, a band of `band` lines at a time. A line is a column if the
/// sweep moves east or west, and a row otherwise.
pub(super) struct Sweep {
    ahead: Side,
    band: u32,
    lines: u32,
    line_length: u32,
    positions_done: u32,
    layer: Layer,
    /// Taken out of every count.
    factors: Vec<u64>,
    /// By candidates, and by which sides have a neighbour.
    tables: FxHashMap<(SetId, [bool; 4]), Moves>,
}

impl Sweep {
    /// The length of the lines that a sweep towards `ahead` crosses, and their number.
    pub(super) fn extent(grid: &Grid, ahead: Side) -> (u32, u32) {
        if ahead.is_horizontal() { (grid.width, grid.height) } else { (grid.height, grid.width) }
    }

    pub(super) fn new(grid: &Grid, color_count: usize, ahead: Side, band: u32) -> Self {
        let (line_length, lines) = Self::extent(grid, ahead);
        let layer = Layer::initial(Slot::new(line_length + band - 1, color_count));
        let (factors, tables) = Default::default();
        Self { ahead, band, lines, line_length, positions_done: 0, layer, factors, tables }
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

    /// The number of bands done. States multiply fastest within the first.
    pub(super) fn bands_done(&self) -> f64 {
        f64::from(self.positions_done) / f64::from(self.band * self.line_length)
    }

    pub(super) fn bytes(&self) -> usize {
        self.layer.bytes()
    }

    /// Frees the memory that is only needed while stepping.
    pub(super) fn rest(&mut self) {
        self.layer.shrink_to_fit();
        self.tables.clear();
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
        let (cell, slots) = self.next_position();
        if let Some(set) = grid.get(cell) {
            let [front, flank] = slots.map(|index| Slot::new(index, candidates.tiles.color_count()));
            if self.tables.len() > MAX_TABLES {
                self.tables.clear();
            }
            let shared = Side::ALL.map(|side| grid.get(across(cell, side)).is_some());
            let new_table = || moves(candidates, set, shared, self.ahead);
            let table = self.tables.entry((set, shared)).or_insert_with(new_table);

            self.factors.extend(self.layer.make_room());
            next.start_after(&self.layer);
            let mut moved = Vec::new();
            for (index, (state, count)) in self.layer.iter().enumerate() {
                OutOfTime::check_at_times(deadline, index)?;
                let Some(moves) = table.get(&[front.read(state), flank.read(state)]) else { continue };
                moved.clear();
                moved.extend(state.iter().copied());
                for &([ahead, after], tiles) in moves {
                    front.write(&mut moved, ahead);
                    flank.write(&mut moved, after);
                    next.add(&moved, count, tiles);
                }
                if next.layer.bytes() > max_bytes {
                    return Err(Halt::OutOfMemory);
                }
            }
            std::mem::swap(&mut self.layer, &mut next.layer);
        }
        self.positions_done += 1;
        Ok(())
    }

    /// The next position, and the slots of the two edges that it replaces: there is one for each
    /// place along a line, and then one for each line of the band.
    fn next_position(&self) -> ((u32, u32), [u32; 2]) {
        let in_band = self.positions_done % (self.band * self.line_length);
        let first_line = (self.positions_done - in_band) / self.line_length;
        let band = self.band.min(self.lines - first_line);
        let (place, line) = (in_band / band, first_line + in_band % band);
        let cell = match self.ahead {
            Side::East => (line, place),
            Side::West => (self.lines - 1 - line, place),
            Side::South => (place, line),
            Side::North => (place, self.lines - 1 - line),
        };
        (cell, [place, self.line_length + in_band % band])
    }
}

fn moves(candidates: &Candidates, set: SetId, shared: [bool; 4], ahead: Side) -> Moves {
    let after = if ahead.is_horizontal() { Side::East } else { Side::South };
    let mut tiles_with: BTreeMap<[Color; 4], u64> = BTreeMap::new();
    for &tile in candidates.set(set) {
        let color =
            |side: Side| if shared[side as usize] { candidates.tiles.color_at(tile, side) } else { 0 };
        *tiles_with.entry([ahead.opposite(), after.opposite(), ahead, after].map(color)).or_default() += 1;
    }
    let mut moves = Moves::default();
    for ([behind, before, ahead, after], tiles) in tiles_with {
        moves.entry([behind, before]).or_default().push(([ahead, after], tiles));
    }
    moves
}

/// Multiplies numbers of like size, since a running product would take quadratic time.
fn product(mut factors: Vec<BigUint>) -> BigUint {
    while factors.len() > 1 {
        factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
    }
    factors.pop().unwrap_or(BigUint::ONE)
}
