//! Sets of tiles, and the set that shows each colour on each side.

use crate::solver::cdcl::words_for;
use crate::wang::{Color, Side, TileId, TileSet};

/// The most tiles, and the most colours, that an index holds.
pub const MAX_INDEXED: usize = 1024;

/// One bit per tile. Tiles are the tuples of a cell's table.
pub type TileBits = [u64; MAX_INDEXED / 64];

#[derive(Debug)]
pub struct TileIndex {
    pub tiles: TileSet,
    /// The words of a [`TileBits`] that are in use.
    pub words: usize,
    /// A set for each colour and side, and last the empty sets of the colours on no tile.
    showing: Vec<u64>,
}

impl TileIndex {
    pub fn new(tiles: &TileSet) -> Option<Self> {
        if tiles.len().max(tiles.color_count()) > MAX_INDEXED {
            return None;
        }
        let words = words_for(tiles.len());
        let mut showing = vec![0; 4 * (tiles.color_count() + 1) * words];
        for (tile, colors) in tiles.tiles().iter().enumerate() {
            for (side, &color) in colors.iter().enumerate() {
                showing[(4 * usize::from(color) + side) * words + tile / 64] |= 1 << (tile % 64);
            }
        }
        Some(Self { tiles: tiles.clone(), words, showing })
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
