//! Finds the polyominoes in a tile set, so that a profile need only say which cells are taken.
//!
//! A colour that only one tile has on its south side and only one on its north side glues those two together,
//! and likewise between east and west. If each axis has just one other colour, the *outline*, then the glued
//! groups are polyominoes that may touch in any way, and a tiling is an exact cover by them. A profile of colours
//! would tell which piece crosses each edge, although the future depends only on the cells that those pieces take.

use super::cell_types::{CellTypes, Link};
use super::direction::Direction;
use super::labels::{Label, Labels, NOTHING, Placed};
use super::reader::{PatternId, Reader};
use crate::collections::{ClaimedVec, Interner};
use crate::limits::{Memory, Meter, OutOfMemory, Reason};
use crate::wang::{Color, Side, TileId, TileSet};

/// Larger pieces would not fit a profile.
pub(super) const MAX_PIECE_CELLS: usize = 64;
const TICKS_PER_CELL: usize = 25;

/// What a tile needs across one of its sides.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Joint {
    Outline,
    Tile(TileId),
    /// No tile has this colour on the opposite side.
    Unmatched,
}

pub(crate) struct Pieces {
    /// By tile and side.
    joints: ClaimedVec<[Joint; 4]>,
    /// The outline's colour on the north and south sides.
    pub(super) outline: Option<Color>,
    /// The most columns and the most rows of a piece.
    columns: u32,
    rows: u32,
}

/// A piece as it lies in the region. Where it sticks out over a side with no prescribed colour, each connected
/// part that is left is a placement of its own.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// The place of the first tile in its first line.
    pub(super) place: u32,
    /// Its tiles, counted from that one. A hole is a placement without tiles.
    pub(super) label: Label,
}

impl Pieces {
    /// `None` if the tiles do not form polyominoes.
    pub(crate) fn find(tiles: &TileSet, memory: &Memory) -> Result<Option<Self>, OutOfMemory> {
        // For each colour and side, the number of tiles that have it there, and one of them.
        let mut owners = ClaimedVec::filled([(0_u32, 0); 4], tiles.color_count(), memory)?;
        for (tile, colors) in (0..).zip(tiles.tiles()) {
            for (side, &color) in colors.iter().enumerate() {
                let (count, owner) = &mut owners[usize::from(color)][side];
                (*count, *owner) = (*count + 1, tile);
            }
        }
        let is_shared = |color: Color, side: Side| {
            [side, side.opposite()].iter().any(|&side| owners[usize::from(color)][side as usize].0 > 1)
        };
        let shared = |side| (0..tiles.color_count() as Color).filter(move |&color| is_shared(color, side));
        if shared(Side::South).count() > 1 || shared(Side::East).count() > 1 {
            return Ok(None);
        }
        let joint = |color: Color, side: Side| match owners[usize::from(color)][side.opposite() as usize] {
            _ if is_shared(color, side) => Joint::Outline,
            (0, _) => Joint::Unmatched,
            (_, tile) => Joint::Tile(tile),
        };
        let joints = tiles.tiles().iter().map(|tile| Side::ALL.map(|side| joint(tile[side as usize], side)));
        let joints = ClaimedVec::collect(joints, memory)?;
        let outline = shared(Side::South).next();
        Ok(largest_extent(&joints)?.map(|[columns, rows]| Self { joints, outline, columns, rows }))
    }

    /// The most lines that a piece spans.
    pub(super) fn depth(&self, direction: Direction) -> u32 {
        if direction.ahead.is_horizontal() { self.rows } else { self.columns }
    }

    /// The most places that a piece spans.
    pub(super) fn breadth(&self, direction: Direction) -> u32 {
        if direction.ahead.is_horizontal() { self.columns } else { self.rows }
    }

    /// The placements that begin in the first of the lines with these patterns.
    pub(super) fn placements(
        &self,
        (direction, reader): (Direction, &Reader<'_>),
        patterns: &[PatternId],
        labels: &mut Labels,
        meter: &mut Meter<'_>,
    ) -> Result<ClaimedVec<Placement>, Reason> {
        let memory = self.joints.memory();
        let (mut placements, mut tiles) = (ClaimedVec::new(memory), ClaimedVec::new(memory));
        let lines = Lines { direction, types: &reader.types, patterns: &reader.patterns, ids: patterns };
        for place in 0..direction.width {
            let Some(first_tiles) = reader.types.tiles_of(reader.patterns.get(patterns[0])[place as usize])
            else {
                placements.push(Placement { place, label: NOTHING })?;
                continue;
            };
            for &tile in first_tiles {
                tiles.clear();
                tiles.push(Placed { lines: 0, places: 0, tile })?;
                if self.complete(&lines, place, &mut tiles)? {
                    placements.push(Placement { place, label: labels.intern(&tiles)? })?;
                }
                meter.spend(TICKS_PER_CELL * tiles.len())?;
            }
        }
        Ok(placements)
    }

    /// Adds the tiles that are glued to the one at `place`. Returns whether all fit their cells, and none comes
    /// before it. Two of them may still lie on one cell, which the caller sees when it marks the cells.
    fn complete(
        &self,
        lines: &Lines<'_>,
        place: u32,
        tiles: &mut ClaimedVec<Placed>,
    ) -> Result<bool, Reason> {
        let (ahead, after) = (lines.direction.ahead, lines.direction.after());
        let steps = [(ahead, 1, 0), (ahead.opposite(), -1, 0), (after, 0, 1), (after.opposite(), 0, -1)];
        let mut checked = 0;
        while let Some(&placed) = tiles.get(checked) {
            checked += 1;
            if (placed.lines, placed.places) < (0, 0) {
                return Ok(false);
            }
            let pattern = lines.patterns.get(lines.ids[placed.lines as usize]);
            let cell = pattern[lines.direction.shifted(place, placed.places) as usize];
            if lines.types.tiles_of(cell).is_none_or(|allowed| allowed.binary_search(&placed.tile).is_err()) {
                return Ok(false);
            }
            for (side, line_step, place_step) in steps {
                match self.joints[usize::from(placed.tile)][side as usize] {
                    _ if lines.types.link(cell, side) == Link::Nothing => {}
                    Joint::Unmatched => return Ok(false),
                    Joint::Tile(tile) if tiles.iter().all(|known| known.tile != tile) => {
                        let (lines, places) = (placed.lines + line_step, placed.places + place_step);
                        tiles.push(Placed { lines, places, tile })?;
                    }
                    Joint::Tile(_) | Joint::Outline => {}
                }
            }
        }
        Ok(true)
    }
}

/// The cells of a line and of those ahead of it.
struct Lines<'a> {
    direction: Direction,
    types: &'a CellTypes<'a>,
    patterns: &'a Interner<u32>,
    ids: &'a [PatternId],
}

/// The most columns and rows of a glued group, or `None` if a group glues to itself without end or is too large.
fn largest_extent(joints: &ClaimedVec<[Joint; 4]>) -> Result<Option<[u32; 2]>, OutOfMemory> {
    const STEPS: [[i32; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];
    let mut positions = ClaimedVec::filled(None, joints.len(), joints.memory())?;
    let (mut group, mut extent) = (ClaimedVec::new(joints.memory()), [1, 1]);
    for first in 0..joints.len() {
        if positions[first].is_some() {
            continue;
        }
        positions[first] = Some([0, 0]);
        group.clear();
        group.push((first, [0, 0]))?;
        let mut visited = 0;
        while let Some(&(tile, [x, y])) = group.get(visited) {
            visited += 1;
            for (joint, [dx, dy]) in joints[tile].into_iter().zip(STEPS) {
                let Joint::Tile(next) = joint else { continue };
                match positions[usize::from(next)].replace([x + dx, y + dy]) {
                    None => group.push((next.into(), [x + dx, y + dy]))?,
                    Some(known) if known == [x + dx, y + dy] => {}
                    Some(_) => return Ok(None),
                }
            }
        }
        if group.len() > MAX_PIECE_CELLS {
            return Ok(None);
        }
        for (axis, extent) in extent.iter_mut().enumerate() {
            let coordinates = || group.iter().map(|(_, position)| position[axis]);
            let span = coordinates().max().unwrap_or(0) - coordinates().min().unwrap_or(0);
            *extent = (span as u32 + 1).max(*extent);
        }
    }
    Ok(Some(extent))
}
