//! Finding tiles by their colours: as sets of bits, or as lists.

use std::ops::Range;

use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Memory, OutOfMemory, Ticks};
use crate::solver::cdcl::words_for;
use crate::solver::random::mix;
use crate::wang::{Color, Side, Tile, TileId, TileSet};

/// Stands for any colour.
pub const ANY: Color = Color::MAX;

/// The most tiles, and the most colours, that an index holds.
pub const MAX_INDEXED: usize = 1024;

/// One bit per tile. Tiles are the tuples of a cell's table.
pub type TileBits = [u64; MAX_INDEXED / 64];

/// The set of the tiles that show each colour on each side.
#[derive(Debug)]
pub struct TileIndex {
    pub tiles: TileSet,
    /// The words of a [`TileBits`] that are in use.
    pub words: usize,
    /// A set for each colour and side, and last the empty sets of the colours on no tile.
    showing: ClaimedVec<u64>,
}

impl TileIndex {
    /// Whether a set is small enough for one.
    pub fn holds(tiles: &TileSet) -> bool {
        tiles.len().max(tiles.color_count()) <= MAX_INDEXED
    }

    pub fn new(tiles: &TileSet, memory: &Memory) -> Result<Self, OutOfMemory> {
        assert!(Self::holds(tiles));
        let words = words_for(tiles.len());
        let mut showing = ClaimedVec::filled(0, 4 * (tiles.color_count() + 1) * words, memory)?;
        for (tile, colors) in tiles.tiles().iter().enumerate() {
            for (side, &color) in colors.iter().enumerate() {
                showing[(4 * usize::from(color) + side) * words + tile / 64] |= 1 << (tile % 64);
            }
        }
        Ok(Self { tiles: tiles.clone(), words, showing })
    }

    /// The tiles that have `color` on `side`.
    pub fn showing(&self, side: Side, color: Color) -> &[u64] {
        &self.showing[self.row(side, color)..][..self.words]
    }

    /// Removes from `tiles` those that have none of `colors` on `side`.
    #[inline]
    pub fn keep_showing(&self, tiles: &mut TileBits, side: Side, colors: &[Color]) {
        for (word, tiles) in tiles[..self.words].iter_mut().enumerate() {
            *tiles &=
                colors.iter().fold(0, |union, &color| union | self.showing[self.row(side, color) + word]);
        }
    }

    fn row(&self, side: Side, color: Color) -> usize {
        (4 * usize::from(color).min(self.tiles.color_count()) + side as usize) * self.words
    }

    /// The listed tiles, less numbers that are not in the set.
    pub fn set_of(&self, tiles: impl IntoIterator<Item = TileId>) -> TileBits {
        let mut set = TileBits::default();
        for tile in tiles.into_iter().map(usize::from).filter(|&tile| tile < self.tiles.len()) {
            set[tile / 64] |= 1 << (tile % 64);
        }
        set
    }
}

/// The lists of the tiles that have given colours on some of their sides, for a set of any size.
#[derive(Debug)]
pub struct TileLists {
    tiles: ClaimedVec<TileId>,
    /// By the four colours as one word.
    places: ClaimedMap<u64, Range<u32>>,
}

/// The sides that a look-up names, from north to west.
pub type Sides = [bool; 4];

impl TileLists {
    /// What a cell in reading order has to fit: its north side, its west side, both or neither.
    pub const CORNERS: [Sides; 4] =
        [[true, false, false, true], [true, false, false, false], [false, false, false, true], [false; 4]];
    pub const ONE_SIDE: [Sides; 4] = [
        [true, false, false, false],
        [false, true, false, false],
        [false, false, true, false],
        [false, false, false, true],
    ];
    pub const THREE_SIDES: [Sides; 4] = [
        [false, true, true, true],
        [true, false, true, true],
        [true, true, false, true],
        [true, true, true, false],
    ];

    /// The work of making them.
    pub fn cost(tiles: &TileSet) -> Ticks {
        200 * tiles.len() as Ticks
    }

    /// Lists for look-ups of these kinds. With a `shuffle` of 0, each is in the set's own order.
    pub fn new(set: &TileSet, kinds: [Sides; 4], shuffle: u64, memory: &Memory) -> Result<Self, OutOfMemory> {
        let mut entries = ClaimedVec::with_capacity(kinds.len() * set.len(), memory)?;
        for (tile, colors) in (0..).zip(set.tiles()) {
            let rank = if shuffle == 0 { 0 } else { mix(shuffle, u64::from(tile)) };
            for is_named in kinds {
                let named: Tile = std::array::from_fn(|side| if is_named[side] { colors[side] } else { ANY });
                entries.push_reserved((bytemuck::cast::<_, u64>(named), rank, tile));
            }
        }
        entries.sort_unstable();
        let mut places = ClaimedMap::new(memory);
        for (place, &(key, ..)) in (0..).zip(&entries) {
            places.entry(key)?.or_insert(place..place).end += 1;
        }
        Ok(Self { tiles: ClaimedVec::collect(entries.iter().map(|&(.., tile)| tile), memory)?, places })
    }

    /// The tiles with these colours, where the sides that are not [`ANY`] are one of the kinds that were asked for.
    #[inline]
    pub fn fitting(&self, colors: Tile) -> &[TileId] {
        let places = self.places.get(&bytemuck::cast::<_, u64>(colors));
        places.map_or(&[], |places| &self.tiles[places.start as usize..places.end as usize])
    }
}

/// Whether a tile has the `wanted` colours, of which some may be [`ANY`].
#[inline(always)]
pub fn shows(colors: Tile, wanted: Tile) -> bool {
    (0..4).all(|side| wanted[side] == ANY || wanted[side] == colors[side])
}

/// The same colours, but for one side.
#[inline(always)]
pub fn with_color(mut colors: Tile, side: Side, color: Color) -> Tile {
    colors[side as usize] = color;
    colors
}
