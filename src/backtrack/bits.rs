//! Sets of tiles as bits, and the table of the tiles that may lie beside such a set.

use std::ops::{BitAnd, BitOr};

use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::wang::{Color, Side, TileId, TileSet};

/// A set of tiles whose numbers are below `64 * WORDS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileBits<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> TileBits<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);

    pub fn of(tiles: impl IntoIterator<Item = TileId>) -> Self {
        let mut words = [0; WORDS];
        tiles.into_iter().for_each(|tile| words[usize::from(tile / 64)] |= 1 << (tile % 64));
        Self(words)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |union, word| union | word) == 0
    }

    /// The tile with the lowest number, and the set of the others.
    #[inline(always)]
    pub fn split_first(mut self) -> Option<(TileId, Self)> {
        let word = self.0.iter().position(|&bits| bits != 0)?;
        let tile = 64 * word as TileId + self.0[word].trailing_zeros() as TileId;
        self.0[word] &= self.0[word] - 1;
        Some((tile, self))
    }
}

impl<const WORDS: usize> BitAnd for TileBits<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for TileBits<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

/// A set of tiles for each side, from north to west.
type BySide<const WORDS: usize> = [TileBits<WORDS>; 4];

#[inline(always)]
fn united<const WORDS: usize>(first: BySide<WORDS>, second: BySide<WORDS>) -> BySide<WORDS> {
    std::array::from_fn(|side| first[side] | second[side])
}

/// Which tiles of a set may lie next to which.
#[derive(Debug)]
pub struct Adjacency<const WORDS: usize> {
    /// For each colour and side, the tiles that have that colour there.
    showing: ClaimedVec<BySide<WORDS>>,
    /// The tiles are taken in chunks. For each subset of each chunk, this has the tiles that may lie beside it.
    beside: ClaimedVec<BySide<WORDS>>,
}

impl<const WORDS: usize> Adjacency<WORDS> {
    /// The tiles in a chunk. Longer chunks take fewer look-ups, but the table of a large set would leave the cache.
    const CHUNK: usize = if WORDS <= 2 { 4 } else { 1 };
    const SUBSETS: usize = 1 << Self::CHUNK;

    pub fn new(tiles: &TileSet, memory: &Memory) -> Result<Self, OutOfMemory> {
        let none = [TileBits::NONE; 4];
        let mut showing = ClaimedVec::filled(none, tiles.color_count(), memory)?;
        for (tile, colors) in (0..).zip(tiles.tiles()) {
            for (side, &color) in colors.iter().enumerate() {
                let set = &mut showing[usize::from(color)][side];
                *set = *set | TileBits::of([tile]);
            }
        }
        let mut beside = ClaimedVec::filled(none, tiles.len().div_ceil(Self::CHUNK) * Self::SUBSETS, memory)?;
        for (subsets, chunk) in beside.chunks_mut(Self::SUBSETS).zip(tiles.tiles().chunks(Self::CHUNK)) {
            for (bit, colors) in chunk.iter().enumerate() {
                let own = Side::ALL
                    .map(|side| showing[usize::from(colors[side as usize])][side.opposite() as usize]);
                (0..1 << bit).for_each(|subset| subsets[1 << bit | subset] = united(subsets[subset], own));
            }
        }
        Ok(Self { showing, beside })
    }

    /// The tiles that have a colour on one side.
    pub fn showing(&self, side: Side, color: Color) -> TileBits<WORDS> {
        self.showing.get(usize::from(color)).map_or(TileBits::NONE, |sets| sets[side as usize])
    }

    /// For each side, the tiles that may lie there next to one of `tiles`. The second result is the words that were read.
    #[inline(always)]
    pub fn beside(&self, tiles: TileBits<WORDS>) -> (BySide<WORDS>, usize) {
        let mut allowed = [TileBits::NONE; 4];
        if WORDS == 1 {
            // Reading every chunk of a short table is quicker than a loop whose end cannot be predicted.
            let mut rest = tiles.0[0] as usize;
            for subsets in self.beside.chunks_exact(Self::SUBSETS) {
                (allowed, rest) = (united(allowed, subsets[rest % Self::SUBSETS]), rest >> Self::CHUNK);
            }
            return (allowed, self.beside.len() / Self::SUBSETS);
        }
        let mut reads = 0;
        for (word, mut rest) in tiles.0.into_iter().enumerate() {
            while rest != 0 {
                let first = rest.trailing_zeros() as usize / Self::CHUNK * Self::CHUNK;
                let (chunk, subset) =
                    ((64 * word + first) / Self::CHUNK, (rest >> first) as usize % Self::SUBSETS);
                allowed = united(allowed, self.beside[chunk * Self::SUBSETS + subset]);
                rest ^= (subset as u64) << first;
                reads += WORDS;
            }
        }
        (allowed, reads)
    }

    /// Those of `tiles` that can have one of `tiles` on every side.
    pub fn supported(&self, tiles: TileBits<WORDS>) -> TileBits<WORDS> {
        self.beside(tiles).0.into_iter().fold(tiles, BitAnd::bitand)
    }
}
