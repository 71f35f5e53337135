//! Every way to tile a block, and those of them that can be continued.

use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Reason, Ticks};
use crate::solver::model::{ANY, Task, TileLists};
use crate::solver::turn::Turn;
use crate::wang::{NO_TILE, Side, TileId};

/// The longest side of a block. It lets a `u64` hold a bit for each position, and a `u8` one for each edge of a side.
pub const LONGEST_SIDE: u32 = 8;
const MOST_POSITIONS: usize = (LONGEST_SIDE * LONGEST_SIDE) as usize;

const TICKS_PER_STEP: Ticks = 10;
/// The work of numbering the overlaps of a pattern, beside two ticks for each of its cells.
const TICKS_PER_PATTERN: Ticks = 60;

/// The shape of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outline {
    pub width: usize,
    pub height: usize,
    /// A bit for each position that is a hole, row by row.
    pub holes: u64,
}

impl Outline {
    pub fn area(self) -> usize {
        self.width * self.height
    }

    /// The positions along one side, from west to east or from north to south.
    pub fn along(self, side: Side) -> impl Iterator<Item = usize> {
        let first = [0, self.width - 1, self.area() - self.width, 0][side as usize];
        let (len, step) = if side.is_horizontal() { (self.width, 1) } else { (self.height, self.width) };
        (0..len).map(move |place| first + place * step)
    }
}

/// The tilings of one outline, without regard to any conditions.
pub struct Patterns {
    pub outline: Outline,
    /// Each pattern, row by row.
    tiles: ClaimedVec<TileId>,
    /// For each pattern and side, a number for the tiles that it has in common with a pattern one step further towards that
    /// side. Those are all but the line on the opposite side. They are found when they are first needed.
    overlaps: ClaimedVec<[u32; 4]>,
}

/// A depth-first search that lays the cells of an outline in reading order.
struct Listing<'a> {
    task: Task<'a>,
    corners: &'a TileLists,
    patterns: Patterns,
    laid: [TileId; MOST_POSITIONS],
    steps_left: usize,
}

impl Listing<'_> {
    /// Lists the patterns that begin with the tiles before `position`, which is in `column`. Returns false if that is too much.
    fn complete(&mut self, position: usize, column: usize, turn: &mut Turn<'_>) -> Result<bool, Reason> {
        let outline = self.patterns.outline;
        turn.spend(TICKS_PER_STEP)?;
        self.steps_left = self.steps_left.saturating_sub(1);
        if position == outline.area() {
            self.patterns.tiles.extend_from_slice(&self.laid[..position])?;
            return Ok(self.patterns.tiles.len() <= self.task.tuning.blocks.most_patterns * position);
        }
        let shown = |neighbor: Option<usize>, side: Side| {
            let tile =
                neighbor.and_then(|neighbor| self.task.tiles.tiles().get(usize::from(self.laid[neighbor])));
            tile.map_or(ANY, |colors| colors[side as usize])
        };
        let north = shown(position.checked_sub(outline.width), Side::South);
        let west = shown((column > 0).then(|| position - 1), Side::East);
        let is_hole = outline.holes >> position & 1 == 1;
        let next_column = if column + 1 == outline.width { 0 } else { column + 1 };
        for &tile in if is_hole { &[NO_TILE] } else { self.corners.fitting([north, ANY, ANY, west]) } {
            self.laid[position] = tile;
            if !self.complete(position + 1, next_column, turn)? {
                return Ok(false);
            }
        }
        Ok(self.steps_left > 0)
    }
}

impl Patterns {
    /// `None` if there are too many, or if listing them takes too long. `corners` has the [`TileLists::CORNERS`].
    pub fn list(
        task: Task<'_>,
        corners: &TileLists,
        outline: Outline,
        turn: &mut Turn<'_>,
    ) -> Result<Option<Self>, Reason> {
        let (tuning, memory) = (&task.tuning.blocks, task.memory);
        let patterns = Self { outline, tiles: ClaimedVec::new(memory), overlaps: ClaimedVec::new(memory) };
        let steps_left = tuning.most_steps_per_cell * outline.area();
        let mut listing = Listing { task, corners, patterns, laid: [NO_TILE; MOST_POSITIONS], steps_left };
        Ok(listing.complete(0, 0, turn)?.then_some(listing.patterns))
    }

    pub fn len(&self) -> usize {
        self.tiles.len() / self.outline.area()
    }

    pub fn get(&self, pattern: u32) -> &[TileId] {
        &self.tiles[pattern as usize * self.outline.area()..][..self.outline.area()]
    }

    /// The patterns that can be continued for as many steps towards each side as its `room` says.
    ///
    /// Each round drops the patterns that no other continues by one step. A side takes part in as many of the last rounds
    /// as it has room. The proof checker trims in just this way.
    pub fn trimmed(&mut self, room: [u32; 4], turn: &mut Turn<'_>) -> Result<ClaimedVec<u32>, Reason> {
        let mut left = ClaimedVec::collect(0..self.len() as u32, self.tiles.memory())?;
        if room != [0; 4] && self.overlaps.is_empty() {
            self.number_overlaps(turn)?;
        }
        // For each overlap and side, the last round in which some pattern had it there.
        let mut offered_in = ClaimedVec::filled([u8::MAX; 4], 2 * self.len(), self.tiles.memory())?;
        for round in (0..room.into_iter().max().unwrap_or(0)).rev() {
            turn.spend(TICKS_PER_STEP * left.len() as Ticks)?;
            for &pattern in &left {
                (0..4).for_each(|side| {
                    offered_in[self.overlaps[pattern as usize][side] as usize][side] = round as u8
                });
            }
            left.retain(|&pattern| {
                let continues = |side: Side| {
                    offered_in[self.overlaps[pattern as usize][side as usize] as usize]
                        [side.opposite() as usize]
                        == round as u8
                };
                Side::ALL
                    .into_iter()
                    .fold(true, |stays, side| stays & (room[side as usize] <= round || continues(side)))
            });
        }
        Ok(left)
    }

    fn number_overlaps(&mut self, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let (Outline { width, height, .. }, area, memory) =
            (self.outline, self.outline.area(), self.tiles.memory());
        let by_columns: Vec<usize> = (0..area).map(|place| place % height * width + place / height).collect();
        let mut transposed = ClaimedVec::with_capacity(self.tiles.len(), memory)?;
        for pattern in self.tiles.chunks(area) {
            transposed.extend(by_columns.iter().map(|&position| pattern[position]))?;
        }
        let mut numbers =
            [ClaimedMap::with_capacity(self.len(), memory)?, ClaimedMap::with_capacity(self.len(), memory)?];
        self.overlaps.resize(self.len(), [0; 4])?;
        for ((rows, columns), overlaps) in
            self.tiles.chunks(area).zip(transposed.chunks(area)).zip(&mut self.overlaps)
        {
            turn.spend(TICKS_PER_PATTERN + 2 * area as Ticks)?;
            let kept = [&rows[..area - width], &columns[height..], &rows[width..], &columns[..area - height]];
            for side in 0..4 {
                overlaps[side] = numbers[side % 2].number(kept[side])?;
            }
        }
        Ok(())
    }
}

/// About the work of judging 2 × 2 blocks of so many tiles. Their patterns are taken to be the square of that number.
pub fn first_cost(tiles: usize, most_patterns: usize) -> Ticks {
    (TICKS_PER_PATTERN + 4 * TICKS_PER_STEP) * tiles.pow(2).min(most_patterns) as Ticks
}
