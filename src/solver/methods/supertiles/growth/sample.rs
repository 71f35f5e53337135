//! A tiled square, and the different supertiles that occur in it.
//!
//! Only the sides of a supertile matter. They are told apart by rolling hashes (Karp and Rabin, 1987), so a supertile
//! costs the same whatever its size.

use std::ops::Range;

use crate::collections::ClaimedVec;
use crate::limits::{Reason, Ticks};
use crate::pieces::DistinctPieces;
use crate::solver::grid::{PartId, Parts};
use crate::solver::model::Task;
use crate::solver::random::mix;
use crate::solver::turn::Turn;
use crate::wang::tiling::Cell;
use crate::wang::{Side, Tile, TileId, TileSet};

/// The hash of a word is the polynomial in this number whose coefficients are the hashes of its colours.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const TICKS_PER_WINDOW: Ticks = 10;
const TICKS_PER_NEW_SUPERTILE: Ticks = 160;

pub struct Sample {
    pub side: usize,
    /// Its tiles, row by row, and the supertiles that have been cut from them.
    pub parts: Parts,
}

impl Sample {
    fn row(&self, y: usize) -> &[TileId] {
        &self.parts.tiles()[y * self.side..][..self.side]
    }
}

/// Whether the colours match on all lines between the supertiles of side `size` in `cells`, which are rows of `width`.
/// They may not, since two words can have the same hash.
pub fn seams_match<T: Cell>(
    tiles: &TileSet,
    size: usize,
    cells: &[T],
    width: usize,
    turn: &mut Turn<'_>,
) -> Result<bool, Reason> {
    let meet = |before: T, side: Side, after: T| {
        tiles.color_at(before.tile(), side) == tiles.color_at(after.tile(), side.opposite())
    };
    let mut all_match = true;
    for (y, row) in cells.chunks(width).enumerate() {
        turn.spend((2 * width / size) as Ticks)?;
        all_match &= (size..width).step_by(size).all(|x| meet(row[x - 1], Side::East, row[x]));
        if y > 0 && y % size == 0 {
            all_match &=
                cells[(y - 1) * width..].iter().zip(row).all(|(&above, &own)| meet(above, Side::South, own));
        }
    }
    Ok(all_match)
}

/// A pass over all square windows of one size in a sample, a row at a time.
pub struct WindowScan {
    size: usize,
    /// The columns, and also the rows, in which a window may start.
    starts: Range<usize>,
    next_row: usize,
    /// For each tile, a hash of its north colour, and of its west one.
    hashes: ClaimedVec<[u64; 2]>,
    /// `BASE` to the power of `size`, which is the factor of a colour as it leaves a word.
    leaving: u64,
    /// For each column, the hash of the `size` west colours from the next row down.
    west_words: ClaimedVec<u64>,
    pub supertiles: DistinctPieces<PartId>,
}

impl WindowScan {
    /// Near its border a tiling has patches that lead nowhere, so the windows keep a margin from it.
    pub fn new(task: Task<'_>, sample: &Sample, size: usize, turn: &mut Turn<'_>) -> Result<Self, Reason> {
        let margin = (sample.side / task.tuning.growth.margins_across).max(1);
        assert!(2 * margin + size <= sample.side, "the ranges of the options leave room for a window");
        let hashes_of =
            |tile: &Tile| [Side::North, Side::West].map(|side| mix(0, tile[side as usize].into()));
        let hashes = ClaimedVec::collect(task.tiles.tiles().iter().map(hashes_of), task.memory)?;
        let mut west_words = ClaimedVec::filled(0, sample.side, task.memory)?;
        for y in margin..margin + size {
            turn.spend(sample.side as Ticks)?;
            for (word, &tile) in west_words.iter_mut().zip(sample.row(y)) {
                *word = appended(*word, hashes[usize::from(tile)][1]);
            }
        }
        Ok(Self {
            size,
            starts: margin..sample.side - margin - size + 1,
            next_row: margin,
            hashes,
            leaving: BASE.wrapping_pow(size as u32),
            west_words,
            supertiles: DistinctPieces::with_capacity(0, task.memory)?,
        })
    }

    pub fn windows(&self) -> usize {
        self.starts.len().pow(2)
    }

    pub fn is_done(&self) -> bool {
        self.next_row == self.starts.end
    }

    /// Takes the windows that start in the next row. The colours on a window's east and south sides are read from the
    /// tiles beyond it, so only west and north colours are needed.
    pub fn take_row(&mut self, sample: &mut Sample, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let (y, size, side, known) = (self.next_row, self.size, sample.side, self.supertiles.len());
        let [mut north, mut south] = [y, y + size].map(|y| {
            let tiles = &sample.row(y)[self.starts.start..][..size];
            tiles.iter().fold(0, |word, &tile| appended(word, self.hashes[usize::from(tile)][0]))
        });
        for x in self.starts.clone() {
            let words = [north, self.west_words[x + size], south, self.west_words[x]];
            self.supertiles.add(words, || sample.parts.cut(y * side + x, side as u32, [size as u32; 2]))?;
            let (top, below) = (sample.row(y), sample.row(y + size));
            north = self.rolled(north, 0, top[x], top[x + size]);
            south = self.rolled(south, 0, below[x], below[x + size]);
        }
        let (top, below) = (sample.row(y), sample.row(y + size));
        for x in self.starts.start..self.starts.end + size {
            self.west_words[x] = self.rolled(self.west_words[x], 1, top[x], below[x]);
        }
        self.next_row += 1;
        turn.charge(
            TICKS_PER_WINDOW * side as Ticks
                + TICKS_PER_NEW_SUPERTILE * (self.supertiles.len() - known) as Ticks,
        );
        Ok(())
    }

    /// A word's hash, once the colour of its first tile has left and that of another has joined its end.
    #[inline(always)]
    fn rolled(&self, word: u64, axis: usize, left: TileId, joined: TileId) -> u64 {
        let [left, joined] = [left, joined].map(|tile| self.hashes[usize::from(tile)][axis]);
        appended(word, joined).wrapping_sub(left.wrapping_mul(self.leaving))
    }
}

#[inline(always)]
fn appended(word: u64, color: u64) -> u64 {
    word.wrapping_mul(BASE).wrapping_add(color)
}
