//! One stored tile number per position.

use bytemuck::Pod;

use super::TileId;
use crate::collections::ClaimedVec;
use crate::collections::buffer::Buffer;
use crate::limits::{Memory, OutOfMemory};

/// Stands for a position without a tile in the rows of [`Tiling::try_for_each_row`].
pub const NO_TILE: TileId = TileId::MAX;

/// A stored tile number: one byte where the set is small enough, else two.
pub(crate) trait Cell: Pod + Eq + Send + Sync {
    const EMPTY: Self;

    /// Narrows a tile number that fits, or [`NO_TILE`].
    fn from_tile(tile: TileId) -> Self;

    /// The tile number, or [`NO_TILE`].
    fn tile(self) -> TileId;
}

impl Cell for u8 {
    const EMPTY: Self = Self::MAX;

    #[inline]
    fn from_tile(tile: TileId) -> Self {
        tile as Self
    }

    #[inline]
    fn tile(self) -> TileId {
        if self == Self::EMPTY { NO_TILE } else { self.into() }
    }
}

impl Cell for u16 {
    const EMPTY: Self = Self::MAX;

    #[inline]
    fn from_tile(tile: TileId) -> Self {
        tile
    }

    #[inline]
    fn tile(self) -> TileId {
        self
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Cells {
    Narrow(Buffer<u8>),
    Wide(Buffer<u16>),
}

/// Whether a byte holds every number of a set of so many tiles.
fn is_narrow(tile_count: usize) -> bool {
    tile_count <= usize::from(u8::EMPTY)
}

/// Evaluates `$body` with `$cells` bound to the buffer of either width.
macro_rules! with_cells {
    ($storage:expr, $cells:ident => $body:expr) => {
        match $storage {
            $crate::wang::tiling::Cells::Narrow($cells) => $body,
            $crate::wang::tiling::Cells::Wide($cells) => $body,
        }
    };
}

pub(crate) use with_cells;

/// Which lines of cells are contiguous in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Rows,
    Columns,
}

/// A tile, or none, at each position of a box. Only [`verify`](super::verify) says if it is valid.
#[derive(Clone, Debug)]
pub struct Tiling {
    width: u32,
    height: u32,
    pub(crate) layout: Layout,
    pub(crate) cells: Cells,
}

impl Tiling {
    /// A box with no tile placed. It panics if that does not fit the memory.
    pub fn empty(width: u32, height: u32) -> Self {
        Self::try_empty(width, height, 0, &Memory::default()).expect("the tiling fits the memory")
    }

    /// A box with no tile placed, with room for the numbers of a set of `tile_count` tiles. It stays
    /// claimed from `memory` until it is dropped.
    pub fn try_empty(
        width: u32,
        height: u32,
        tile_count: usize,
        memory: &Memory,
    ) -> Result<Self, OutOfMemory> {
        let mut tiling = Self::zeroed(width, height, Layout::Rows, tile_count, memory)?;
        with_cells!(&mut tiling.cells, cells => cells.fill(Cell::EMPTY));
        Ok(tiling)
    }

    /// The memory of a tiling of so many positions by a set of `tile_count` tiles.
    pub(crate) fn bytes(positions: u64, tile_count: usize) -> u64 {
        positions * if is_narrow(tile_count) { 1 } else { 2 }
    }

    /// A box of tile 0, with room for the numbers of a set of `tile_count` tiles.
    pub(crate) fn zeroed(
        width: u32,
        height: u32,
        layout: Layout,
        tile_count: usize,
        memory: &Memory,
    ) -> Result<Self, OutOfMemory> {
        let len = width as usize * height as usize;
        let cells = if is_narrow(tile_count) {
            Cells::Narrow(Buffer::zeroed(len, memory)?)
        } else {
            Cells::Wide(Buffer::zeroed(len, memory)?)
        };
        Ok(Self { width, height, layout, cells })
    }

    /// The tiling whose rows stand end to end in `cells`.
    pub(super) fn from_rows(width: u32, height: u32, cells: Cells) -> Self {
        assert_eq!(with_cells!(&cells, cells => cells.len()), width as usize * height as usize);
        Self { width, height, layout: Layout::Rows, cells }
    }

    /// The same tiling outside the budget that it was made in, for a caller who owns it from now on.
    pub(crate) fn released(mut self) -> Self {
        with_cells!(&mut self.cells, cells => cells.release_claim());
        self
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The distances in memory between neighbours in x, and in y.
    #[inline]
    pub(crate) fn strides(&self) -> (usize, usize) {
        match self.layout {
            Layout::Rows => (1, self.width as usize),
            Layout::Columns => (self.height as usize, 1),
        }
    }

    #[inline]
    pub(crate) fn index(&self, x: u32, y: u32) -> usize {
        let (x_stride, y_stride) = self.strides();
        x as usize * x_stride + y as usize * y_stride
    }

    /// The tile at `(x, y)`, or `None` if the position is empty or outside the box.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> Option<TileId> {
        if x >= self.width || y >= self.height {
            return None;
        }
        let tile = with_cells!(&self.cells, cells => cells[self.index(x, y)].tile());
        (tile != NO_TILE).then_some(tile)
    }

    /// Places or removes a tile. Panics outside the box.
    pub fn set(&mut self, x: u32, y: u32, tile: Option<TileId>) {
        assert!(x < self.width && y < self.height, "({x}, {y}) is outside the tiling");
        let (index, tile) = (self.index(x, y), tile.unwrap_or(NO_TILE));
        self.make_room_for(tile);
        with_cells!(&mut self.cells, cells => cells[index] = Cell::from_tile(tile));
    }

    fn make_room_for(&mut self, tile: TileId) {
        if let Cells::Narrow(narrow) = &self.cells
            && u8::from_tile(tile).tile() != tile
        {
            let mut wide =
                Buffer::zeroed(narrow.len(), &Memory::default()).expect("the tiling fits the memory");
            wide.iter_mut().zip(narrow.iter()).for_each(|(to, from)| *to = from.tile());
            self.cells = Cells::Wide(wide);
        }
    }

    /// Passes each row to `visit`, from the top, with [`NO_TILE`] at empty positions. On a large
    /// tiling this is much faster than [`get`](Self::get).
    pub fn try_for_each_row<E>(&self, visit: impl FnMut(&[TileId]) -> Result<(), E>) -> Result<(), E> {
        self.visit_rows(&mut vec![NO_TILE; self.band_height() * self.width as usize], visit)
    }

    /// Like [`try_for_each_row`](Self::try_for_each_row), with the buffer for the rows claimed from `memory`.
    pub fn try_for_each_row_in<E: From<OutOfMemory>>(
        &self,
        memory: &Memory,
        visit: impl FnMut(&[TileId]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.visit_rows(
            &mut ClaimedVec::filled(NO_TILE, self.band_height() * self.width as usize, memory)?,
            visit,
        )
    }

    /// Stored columns are read a band of rows at a time, so that a cache line is fetched once per band.
    fn band_height(&self) -> usize {
        if self.layout == Layout::Columns { (self.height as usize).div_ceil(8).clamp(1, 16) } else { 1 }
    }

    fn visit_rows<E>(
        &self,
        band: &mut [TileId],
        mut visit: impl FnMut(&[TileId]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (width, height, band_height) = (self.width as usize, self.height as usize, self.band_height());
        let (x_stride, y_stride) = self.strides();
        for top in (0..height).step_by(band_height) {
            let rows = band_height.min(height - top);
            with_cells!(&self.cells, cells => {
                let cells = &cells[top * y_stride..];
                for left in (0..width).step_by(256) {
                    for row in 0..rows {
                        for x in left..width.min(left + 256) {
                            band[row * width + x] = cells[x * x_stride + row * y_stride].tile();
                        }
                    }
                }
            });
            (0..rows).try_for_each(|row| visit(&band[row * width..][..width]))?;
        }
        Ok(())
    }
}

impl PartialEq for Tiling {
    fn eq(&self, other: &Self) -> bool {
        (self.width, self.height) == (other.width, other.height)
            && (0..self.height).all(|y| (0..self.width).all(|x| self.get(x, y) == other.get(x, y)))
    }
}

impl Eq for Tiling {}
