//! One line of the region as a layered graph: a transducer from the profile before it to the profile after it.
//!
//! A node is what one cell passes on to the next. On a cylinder it also remembers what the first cell was passed.

use super::super::cell_types::{Link, TypeId};
use super::super::direction::Direction;
use super::super::labels::{Label, Labels, NOTHING, label_of};
use super::super::pieces::{Pieces, Placement};
use super::super::reader::Reader;
use super::graph::{Edge, Graph, spend};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, Meter, OutOfMemory, Reason};
use crate::wang::{Color, NO_TILE, Side, TileId};

/// A symbol has a bit for each line that a piece may reach beyond its first, and every symbol is tried.
const MAX_DEPTH: u32 = 8;

/// The line whose symbols are the colours of the edges. An edge with no cell across it has the symbol 0, except
/// that `keeps_ahead` keeps the colours ahead of the line.
pub(super) fn of_colors(
    (direction, reader): (Direction, &Reader<'_>),
    cells: &[TypeId],
    keeps_ahead: bool,
    (memory, meter): (&Memory, &mut Meter<'_>),
) -> Result<Graph, Reason> {
    let (types, ahead, after) = (&reader.types, direction.ahead, direction.after());
    let sides = [after.opposite(), ahead.opposite(), ahead, after];
    // The tiles of one type, with their colours before, behind, ahead and after.
    let (mut sorted, mut sorted_type) = (ClaimedVec::<([Color; 4], TileId)>::new(memory), None);
    Graph::explore((0, 0), cells.len(), (memory, meter), |place, (seam, passed), found, meter| {
        let cell = cells[place];
        if sorted_type.replace(cell) != Some(cell) {
            let is_kept =
                |side: Side| types.link(cell, side) != Link::Nothing || keeps_ahead && side == ahead;
            let color = |tile, side| {
                if tile != NO_TILE && is_kept(side) { types.tiles.color_at(tile, side) } else { 0 }
            };
            let tiles = types.tiles_of(cell).unwrap_or(&[NO_TILE]);
            sorted.clear();
            sorted.extend(tiles.iter().map(|&tile| (sides.map(|side| color(tile, side)), tile)))?;
            sorted.sort_unstable();
            meter.charge(40 * sorted.len());
        }
        let first = sorted.partition_point(|(colors, _)| place > 0 && colors[0] < passed);
        let fitting = sorted[first..].iter().take_while(|(colors, _)| place == 0 || colors[0] == passed);
        for &([before, behind, ahead, after], tile) in fitting {
            let seam = if place == 0 { before } else { seam };
            if place + 1 < cells.len() || after == seam {
                found.push(((seam, after), Edge::new([behind.into(), ahead.into()], label_of(tile))))?;
            }
        }
        Ok(())
    })
}

/// The line that copies each of `symbols`, or else replaces it by 0.
pub(super) fn of_symbols(symbols: &Graph, copies: bool, meter: &mut Meter<'_>) -> Result<Graph, Reason> {
    let mut alphabet = ClaimedVec::collect(symbols.edges.iter().map(|arc| arc.symbols[0]), symbols.memory())?;
    alphabet.sort_unstable();
    alphabet.dedup();
    Graph::explore((), symbols.steps(), (symbols.memory(), meter), |_, (), found, _| {
        let edge = |&symbol: &u32| ((), Edge::new([symbol, if copies { symbol } else { 0 }], NOTHING));
        Ok(found.extend(alphabet.iter().map(edge))?)
    })
}

/// Cells as bits: a column of `depth` bits for each place from the present one on.
type Cells = u128;

/// Whether [`of_cells`] can describe lines with these pieces.
pub(super) fn suits(pieces: &Pieces, direction: Direction) -> bool {
    let depth = pieces.depth(direction);
    depth <= MAX_DEPTH && depth * pieces.breadth(direction) <= Cells::BITS
}

/// The line whose symbols tell which cells ahead of each place are taken.
///
/// A piece is laid at the first place that any of its cells has. Each cell passes on the cells that the pieces
/// laid so far take at later places.
pub(super) fn of_cells(
    (direction, pieces): (Direction, &Pieces),
    placements: &[Placement],
    labels: &mut Labels,
    (memory, meter): (&Memory, &mut Meter<'_>),
) -> Result<Graph, Reason> {
    let (width, depth) = (direction.width as usize, pieces.depth(direction));
    let shapes = Shapes::new(direction, depth, placements, labels, memory)?;
    let mut choices = ClaimedVec::new(memory);
    let mut seams = ClaimedVec::filled(0, 1, memory)?;
    if direction.wraps_line {
        for places_before in (1..pieces.breadth(direction) as i16).rev() {
            for &passed in &seams.take() {
                let place = direction.shifted(0, -places_before);
                shapes.choose(place, passed, labels, &mut choices, meter)?;
                seams.extend(choices.iter().map(|(taken, _)| taken >> depth))?;
            }
            seams.sort_unstable();
            seams.dedup();
        }
    }
    Graph::explore((0, 0), width, (memory, meter), |place, key: (Cells, Cells), found, meter| {
        let starts = seams.iter().map(|&seam| (seam, seam)).filter(|_| place == 0);
        for (seam, passed) in starts.chain((place > 0).then_some(key)) {
            shapes.choose(place as u32, passed, labels, &mut choices, meter)?;
            for &(taken, label) in
                choices.iter().filter(|(taken, _)| place + 1 < width || taken >> depth == seam)
            {
                let column = taken as u32 & ((1 << depth) - 1);
                let completes = |behind: &u32| behind & column == 0 && (behind | column) & 1 == 1;
                for behind in (0..1 << (depth - 1)).filter(completes) {
                    found
                        .push(((seam, taken >> depth), Edge::new([behind, (behind | column) >> 1], label)))?;
                }
            }
        }
        Ok(())
    })
}

/// The placements of one line, sorted by the place at which they are laid.
struct Shapes(ClaimedVec<(u32, Cells, Label)>);

impl Shapes {
    fn new(
        direction: Direction,
        depth: u32,
        placements: &[Placement],
        labels: &mut Labels,
        memory: &Memory,
    ) -> Result<Self, OutOfMemory> {
        let mut shapes = ClaimedVec::new(memory);
        for placement in placements {
            let first = labels.get(placement.label).iter().map(|tile| tile.places).min().unwrap_or(0);
            let label = labels.join(NOTHING, placement.label, -first)?;
            let bits =
                labels.get(label).iter().map(|tile| 1 << (tile.places as u32 * depth + tile.lines as u32));
            let cells = bits.reduce(|cells: Cells, bit| cells | bit).unwrap_or(1);
            if cells.count_ones() as usize >= labels.get(label).len() {
                shapes.push((direction.shifted(placement.place, first), cells, label))?;
            }
        }
        shapes.sort_unstable();
        Ok(Self(shapes))
    }

    /// Lists each way to lay some shapes at `place` beside the cells that were `passed`, with all cells then taken.
    fn choose(
        &self,
        place: u32,
        passed: Cells,
        labels: &mut Labels,
        choices: &mut ClaimedVec<(Cells, Label)>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason> {
        choices.clear();
        choices.push((passed, NOTHING))?;
        let first = self.0.partition_point(|shape| shape.0 < place);
        for &(_, cells, label) in self.0[first..].iter().take_while(|shape| shape.0 == place) {
            let known = choices.len();
            for index in 0..known {
                let (taken, laid) = choices[index];
                if taken & cells == 0 {
                    choices.push((
                        taken | cells,
                        if laid == NOTHING { label } else { labels.join(laid, label, 0)? },
                    ))?;
                }
            }
            spend(meter, 2 * known + 20 * (choices.len() - known))?;
        }
        Ok(())
    }
}
