//! Collecting the different square blocks of a tiling. Only their sides matter, which are told apart
//! by rolling hashes (Karp and Rabin), so a block costs the same whatever its size.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Sample;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory, Ticks};
use crate::pieces::number_of;
use crate::solver::cdcl::{Quad, Relation, Value};
use crate::solver::random::mix;
use crate::wang::{Side, TileId, TileSet};

const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const TICKS_PER_WINDOW: Ticks = 10;
const TICKS_PER_BLOCK: Ticks = 250;

pub struct Harvest {
    pub size: usize,
    /// The columns and rows of the sample in which a block may start.
    starts: Range<usize>,
    next_row: usize,
    /// For each tile, a hash of its north colour, and of its west one.
    symbols: Vec<[u64; 2]>,
    /// `BASE` to the power of `size`.
    leaving: u64,
    /// For each column, the hash of the `size` west colours from the next row down.
    west_words: Vec<u64>,
    seen: FxHashSet<u64>,
    /// For each axis, the value of each word.
    values: [FxHashMap<u64, Value>; 2],
    tuples: Vec<Quad<Value>>,
    /// Where each block starts in the sample.
    pub origins: Vec<usize>,
}

impl Harvest {
    /// About what a block takes, here and in its table.
    pub const BYTES_PER_BLOCK: u64 = 400;

    /// Blocks of side `size` that keep `margin` cells, at least 1, from the sample's border.
    pub fn new(tiles: &TileSet, sample: &Sample, size: usize, margin: usize) -> Self {
        assert!(margin > 0 && 2 * margin + size <= sample.side);
        let symbol =
            |tile: &[u16; 4]| [Side::North, Side::West].map(|side| mix(0, tile[side as usize].into()));
        let symbols: Vec<_> = tiles.tiles().iter().map(symbol).collect();
        let mut west_words = vec![0_u64; sample.side];
        for row in (margin..margin + size).map(|y| sample.row(y)) {
            for (word, &tile) in west_words.iter_mut().zip(row) {
                *word = word.wrapping_mul(BASE).wrapping_add(symbols[usize::from(tile)][1]);
            }
        }
        Self {
            size,
            starts: margin..sample.side - margin - size + 1,
            next_row: margin,
            symbols,
            leaving: BASE.wrapping_pow(size as u32),
            west_words,
            seen: FxHashSet::default(),
            values: Default::default(),
            tuples: Vec::new(),
            origins: Vec::new(),
        }
    }

    pub fn windows(&self) -> usize {
        self.starts.len().pow(2)
    }

    pub fn is_done(&self) -> bool {
        self.next_row == self.starts.end
    }

    /// Takes the blocks that start in the next row. Returns the work.
    pub fn take_row(&mut self, sample: &Sample) -> Ticks {
        let (y, size, known) = (self.next_row, self.size, self.origins.len());
        let (top, below) = (sample.row(y), sample.row(y + size));
        let mut north_and_south = [top, below].map(|row| {
            let first = &row[self.starts.start..][..size];
            first.iter().fold(0_u64, |word, &tile| {
                word.wrapping_mul(BASE).wrapping_add(self.symbols[usize::from(tile)][0])
            })
        });
        for x in self.starts.clone() {
            let [north, south] = north_and_south;
            let words = [north, self.west_words[x + size], south, self.west_words[x]];
            if self.seen.insert(
                words.into_iter().fold(0, |key: u64, word| key.rotate_left(23).wrapping_mul(BASE) ^ word),
            ) {
                self.add_block(words, y * sample.side + x);
            }
            north_and_south = [
                self.rolled(north, 0, top[x], top[x + size]),
                self.rolled(south, 0, below[x], below[x + size]),
            ];
        }
        for x in self.starts.start..self.starts.end + size {
            self.west_words[x] = self.rolled(self.west_words[x], 1, top[x], below[x]);
        }
        self.next_row += 1;
        TICKS_PER_WINDOW * sample.side as Ticks + TICKS_PER_BLOCK * (self.origins.len() - known) as Ticks
    }

    /// A word's hash, once its first tile has left and another has joined its end.
    #[inline(always)]
    fn rolled(&self, word: u64, axis: usize, left: TileId, joined: TileId) -> u64 {
        let [left, joined] = [left, joined].map(|tile| self.symbols[usize::from(tile)][axis]);
        word.wrapping_mul(BASE).wrapping_add(joined.wrapping_sub(left.wrapping_mul(self.leaving)))
    }

    fn add_block(&mut self, words: Quad<u64>, origin: usize) {
        self.origins.push(origin);
        self.tuples.push(std::array::from_fn(|side| number_of(&mut self.values[side % 2], words[side])));
    }

    /// The blocks as a table, and where each starts in the sample.
    pub fn finish(self, memory: &Memory) -> Result<(Relation, Vec<usize>), OutOfMemory> {
        let sizes = std::array::from_fn(|side| self.values[side % 2].len() as u32);
        Ok((Relation { sizes, tuples: ClaimedVec::copy_of(&self.tuples, memory)? }, self.origins))
    }
}
