//! Writing the tiling: each line is a copy of the one before, patched as the strip's log says.

use super::kinds::{EXIT, MAX_VALUES};
use super::log::{Step, Steps};
use super::residue::JOINED_ENTRY;
use super::strip::Strip;
use super::window::{Motion, Patch, WINDOW};
use super::wires::{MAX_CELLS, Wiring, WiringId};
use crate::solver::cdcl::{NodeId, Searcher};
use crate::wang::TileId;
use crate::wang::tiling::Cell;

/// Fills `cells`, which are the strip's lines in storage order. Its nodes in the solved `search`,
/// whose `tuples` have been chosen, begin at `first_node`.
pub fn replay<T: Cell>(
    strip: &Strip<'_>,
    (search, tuples): (&dyn Searcher, &[u32]),
    first_node: NodeId,
    cells: &mut [T],
) {
    let (line_len, wirings) = (strip.rules.line_len, &strip.kinds.wirings);
    let (mut tiles, mut values) = (vec![T::EMPTY; line_len], vec![0; line_len]);
    let first_cases = |wiring: &Wiring| {
        let mut cases = [T::EMPTY; MAX_VALUES];
        let tiles = &wirings.tiles[wiring.first_tile as usize..];
        cases.iter_mut().zip(tiles).for_each(|(case, &tile)| *case = T::from_tile(tile));
        cases
    };
    let wire_tiles: Vec<_> = wirings.all().iter().map(first_cases).collect();
    let mut pattern = Pattern { tiles: &mut tiles, values: &mut values, wire_tiles: &wire_tiles };

    let (joint_tuples, cell_tuples) = tuples[first_node as usize..].split_at(strip.entries.len());
    for ((node, &tuple), value) in (first_node..).zip(joint_tuples).zip(&mut *pattern.values) {
        *value = search.values_of(node, tuple as usize)[JOINED_ENTRY] as u8;
    }
    let mut nodes = strip.nodes.iter().zip(cell_tuples);
    let mut unwritten = Unwritten { cells, line_len, backward: strip.backward };
    let mut steps = strip.log.steps();
    while let Some(step) = steps.next() {
        match step {
            Step::Wire { wire, position } => steps = pattern.lay_wires((wire, position), steps),
            Step::Wiring { wiring, highest } => pattern.lay(wirings.get(wiring), &wirings.tiles, highest),
            Step::Node(position) => {
                let (&(kind, _), &tuple) = nodes.next().expect("the log has no more nodes than the strip");
                let (tile, sides) = strip.kinds.get(kind).tiles[tuple as usize];
                (pattern.tiles[position], pattern.values[position]) = (T::from_tile(tile), sides[EXIT]);
            }
            Step::Lines(count) => (0..count).for_each(|_| unwritten.take().copy_from_slice(pattern.tiles)),
            Step::Window(start) => steps = pattern.glide(start, steps, strip.motions(), &mut unwritten),
            Step::Glide(_) => unreachable!("a glider's lines follow its window"),
        }
    }
    assert!(unwritten.cells.is_empty(), "the log has each line of the strip");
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

/// The remainders here and for a place in a window change nothing, and spare a check of the bounds.
#[inline(always)]
fn wire_tile<T: Cell>(wire_tiles: &[[T; MAX_VALUES]], wire: WiringId, value: u8) -> T {
    wire_tiles[usize::from(wire)][usize::from(value) % MAX_VALUES]
}

/// The line that is being written.
struct Pattern<'a, T> {
    /// It lacks the patches of a glider that do not last.
    tiles: &'a mut [T],
    /// The value of the edge that enters each position.
    values: &'a mut [u8],
    /// For each wiring of one cell, its tile by that value.
    wire_tiles: &'a [[T; MAX_VALUES]],
}

impl<T: Cell> Pattern<'_, T> {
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

    /// Writes the lines of the glider whose window is at `start`, and returns the steps after them.
    ///
    /// The glider goes into the copy, not the pattern: a wide load of what narrow stores have just
    /// changed waits for them, and they wait for all the lines before to reach the cache.
    #[inline(never)]
    fn glide<'s>(
        &mut self,
        mut start: usize,
        mut steps: Steps<'s>,
        motions: &[Motion],
        unwritten: &mut Unwritten<'_, T>,
    ) -> Steps<'s> {
        let (tiles, values, wire_tiles) = (&mut *self.tiles, &*self.values, self.wire_tiles);
        while let Some(phase) =
            steps.next_as(|step| if let Step::Glide(phase) = step { Some(phase) } else { None })
        {
            let (motion, line) = (&motions[usize::from(phase)], unwritten.take());
            line.copy_from_slice(tiles);
            let window = start..start + WINDOW;
            let (line, tiles, values) =
                (&mut line[window.clone()], &mut tiles[window.clone()], &values[window]);
            for &Patch { wire, place, lasts } in motion.patches() {
                let place = usize::from(place) % WINDOW;
                let tile = wire_tile(wire_tiles, wire, values[place]);
                line[place] = tile;
                if lasts && tiles[place] != tile {
                    tiles[place] = tile;
                }
            }
            start = motion.heading.expect("only a glider is logged as one").step(start);
        }
        steps
    }
}
