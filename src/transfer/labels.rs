//! What a transition lays down, so that it can be weighed and, in a sample, written into a tiling.

use crate::collections::{ClaimedVec, Interner};
use crate::limits::{Memory, OutOfMemory};
use crate::wang::TileId;

/// A list of [`Placed`] tiles, as a number.
pub(crate) type Label = u32;

/// The label of a transition that lays no tile.
pub(crate) const NOTHING: Label = 0;

/// The label of one tile on the cell of the transition. [`NO_TILE`](crate::wang::NO_TILE) gives [`NOTHING`].
#[inline]
pub(crate) fn label_of(tile: TileId) -> Label {
    tile.wrapping_add(1).into()
}

/// The inverse of [`label_of`].
#[inline]
pub(super) fn tile_of(label: Label) -> TileId {
    (label as TileId).wrapping_sub(1)
}

/// A tile, so many lines and places from the cell of a transition. The offsets may cross a seam.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Placed {
    pub(crate) lines: i16,
    pub(crate) places: i16,
    pub(crate) tile: TileId,
}

pub(crate) struct Labels {
    lists: Interner<Placed>,
    joined: ClaimedVec<Placed>,
}

impl Labels {
    /// [`NOTHING`], and the [label of](label_of) each tile.
    pub(crate) fn new(tile_count: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        let mut lists = Interner::new(memory);
        lists.intern(&[])?;
        for tile in 0..tile_count as TileId {
            lists.intern(&[Placed { lines: 0, places: 0, tile }])?;
        }
        Ok(Self { lists, joined: ClaimedVec::new(memory) })
    }

    pub(crate) fn len(&self) -> usize {
        self.lists.len()
    }

    pub(crate) fn get(&self, label: Label) -> &[Placed] {
        self.lists.get(label)
    }

    pub(super) fn intern(&mut self, tiles: &[Placed]) -> Result<Label, OutOfMemory> {
        self.lists.intern(tiles)
    }

    /// The tiles of `first`, and those of `second` moved along the line by `shift` places.
    pub(super) fn join(&mut self, first: Label, second: Label, shift: i16) -> Result<Label, OutOfMemory> {
        let shifted = |placed: &Placed| Placed { places: placed.places + shift, ..*placed };
        self.joined.clear();
        self.joined.extend_from_slice(self.lists.get(first))?;
        self.joined.extend(self.lists.get(second).iter().map(shifted))?;
        self.lists.intern(&self.joined)
    }
}
