//! Writing the tiling of a strip, from its log and the solution of the reduced problem.
//!
//! Each line is a copy of the one before, with the few changes that the log has. A node's tile comes from the search. A
//! wiring's tiles follow from the values that enter it, so those are carried along from line to line.

use super::cell::{EXIT, MAX_VALUES, WiringId};
use super::log::{Step, Steps};
use super::segment::{Motion, SEGMENT, WireChange};
use super::strip::Strip;
use super::wires::{MAX_CELLS, Wiring};
use crate::collections::ClaimedVec;
use crate::limits::{Meter, Reason};
use crate::wang::TileId;
use crate::wang::tiling::Cell;

const TICKS_PER_STEP: usize = 4;
const BYTES_PER_TICK: usize = 8;

/// Fills `cells`, which are the strip's lines in the order of storage. `entry_values` enter its first line, and
/// `tuples` are those of its nodes.
pub(super) fn reconstruct<T: Cell>(
    strip: &Strip<'_>,
    mut entry_values: ClaimedVec<u8>,
    tuples: &[u32],
    cells: &mut [T],
    meter: &mut Meter<'_>,
) -> Result<(), Reason> {
    let (line_len, wirings) = (strip.changes.line_len, &strip.reviser.wirings);
    let first_cases = |wiring: &Wiring| {
        let mut cases = [T::EMPTY; MAX_VALUES];
        let tiles = &wirings.tiles[wiring.first_tile as usize..];
        cases.iter_mut().zip(tiles).for_each(|(case, &tile)| *case = T::from_tile(tile));
        cases
    };
    let wire_tiles = ClaimedVec::collect(wirings.all.iter().map(first_cases), entry_values.memory())?;
    let mut tiles = ClaimedVec::filled(T::EMPTY, line_len, entry_values.memory())?;
    let mut current = CurrentLine { tiles: &mut tiles, values: &mut entry_values, wire_tiles: &wire_tiles };
    let mut unwritten = Unwritten { cells, line_len, backward: strip.backward };
    let (mut nodes, mut steps) = (strip.nodes.iter().zip(tuples), strip.log.steps());
    while let Some(step) = steps.next() {
        let bytes_before = size_of_val(unwritten.cells);
        match step {
            Step::Wire { wire, position } => steps = current.lay_wires((wire, position), steps),
            Step::Wiring { wiring, highest } => current.lay(wirings.get(wiring), &wirings.tiles, highest),
            Step::Node(position) => {
                let (&(kind, _), &tuple) = nodes.next().expect("the log has no more nodes than the strip");
                let (tile, sides) = strip.reviser.kind(kind).tiles[tuple as usize];
                (current.tiles[position], current.values[position]) = (T::from_tile(tile), sides[EXIT]);
            }
            Step::Lines(count) => (0..count).for_each(|_| unwritten.take().copy_from_slice(current.tiles)),
            Step::Glider(start) => {
                steps = current.write_glider(start, steps, strip.motions(), &mut unwritten)
            }
            Step::Phase(_) => unreachable!("the phases of a glider follow its start"),
        }
        meter.spend(TICKS_PER_STEP + (bytes_before - size_of_val(unwritten.cells)) / BYTES_PER_TICK)?;
    }
    assert!(unwritten.cells.is_empty(), "the log has each line of the strip");
    Ok(())
}

/// The lines that are still to be written.
struct Unwritten<'a, T> {
    cells: &'a mut [T],
    line_len: usize,
    backward: bool,
}

impl<'a, T> Unwritten<'a, T> {
    #[inline(always)]
    fn take(&mut self) -> &'a mut [T] {
        let line = if self.backward {
            self.cells.split_off_mut(self.cells.len().wrapping_sub(self.line_len)..)
        } else {
            self.cells.split_off_mut(..self.line_len)
        };
        line.expect("the log has no more lines than the strip")
    }
}

/// Taking the remainder changes no value, but lets the compiler leave out a check of the bounds.
#[inline(always)]
fn wire_tile<T: Cell>(wire_tiles: &[[T; MAX_VALUES]], wire: WiringId, value: u8) -> T {
    wire_tiles[usize::from(wire)][usize::from(value) % MAX_VALUES]
}

/// The line that is copied into the tiling.
struct CurrentLine<'a, T> {
    /// It lacks those changes of a glider that do not last.
    tiles: &'a mut [T],
    /// The value of the edge that enters each position.
    values: &'a mut [u8],
    /// For each wiring of one cell, its tile for each such value.
    wire_tiles: &'a [[T; MAX_VALUES]],
}

impl<T: Cell> CurrentLine<'_, T> {
    /// Lays a wire and those that the next steps name, and returns the steps after them.
    #[inline(never)]
    fn lay_wires<'s>(&mut self, first: (WiringId, usize), mut steps: Steps<'s>) -> Steps<'s> {
        let (values, wire_tiles) = (&self.values[..self.tiles.len()], self.wire_tiles);
        let (tiles, mut next) = (&mut *self.tiles, Some(first));
        while let Some((wire, position)) = next {
            tiles[position] = wire_tile(wire_tiles, wire, values[position]);
            next = steps.next_as(|step| match step {
                Step::Wire { wire, position } => Some((wire, position)),
                _ => None,
            });
        }
        steps
    }

    #[inline(always)]
    fn lay(&mut self, wiring: &Wiring, wiring_tiles: &[TileId], highest: usize) {
        let (cells, mut entries, mut case) = (usize::from(wiring.cells), [0; MAX_CELLS], 0);
        for (cell, entry) in entries[..cells].iter_mut().enumerate() {
            *entry = self.values[highest - cell];
            case += usize::from(*entry * wiring.strides[cell]);
        }
        let tiles = &wiring_tiles[wiring.first_tile as usize + case * cells..][..cells];
        for (cell, &tile) in tiles.iter().enumerate() {
            self.tiles[highest - cell] = T::from_tile(tile);
            self.values[highest - cell] = wiring.sources[cell].map_or(0, |from| entries[usize::from(from)]);
        }
    }

    /// Writes the lines of the glider whose segment is at `start`, and returns the steps after them.
    ///
    /// The glider's tiles go into the copy, and into the current line only if they last. That avoids a stall: copying a
    /// line that single bytes have just been stored into has to wait until those stores, and all before, reach the cache.
    #[inline(never)]
    fn write_glider<'s>(
        &mut self,
        mut start: usize,
        mut steps: Steps<'s>,
        motions: &[Motion],
        unwritten: &mut Unwritten<'_, T>,
    ) -> Steps<'s> {
        let (tiles, values, wire_tiles) = (&mut *self.tiles, &*self.values, self.wire_tiles);
        while let Some(phase) =
            steps.next_as(|step| if let Step::Phase(phase) = step { Some(phase) } else { None })
        {
            let (motion, line) = (&motions[usize::from(phase)], unwritten.take());
            line.copy_from_slice(tiles);
            let segment = start..start + SEGMENT;
            let (line, tiles, values) =
                (&mut line[segment.clone()], &mut tiles[segment.clone()], &values[segment]);
            for &WireChange { wire, place, lasts } in motion.changes() {
                let place = usize::from(place) % SEGMENT;
                let tile = wire_tile(wire_tiles, wire, values[place]);
                line[place] = tile;
                if lasts && tiles[place] != tile {
                    tiles[place] = tile;
                }
            }
            start = motion.drift.expect("only a glider is logged as one").step(start);
        }
        steps
    }
}
