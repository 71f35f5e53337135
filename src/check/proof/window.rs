//! The box whose cells count, and how its positions and edges are numbered.

use std::ops::Range;

use crate::wang::{Region, Side, Tile};

/// A position's number on a board.
pub type Cell = u32;
/// Twice the number of the position to its south or east, plus 1 in the second case.
pub type Edge = u32;

/// The part of one axis that a window covers: `len` of `size` positions from `start`, going on from 0.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: u32,
    pub len: u32,
    size: u32,
    /// Whether its last position touches its first.
    pub wraps: bool,
}

impl Span {
    fn new(start: u32, len: u32, size: u32, wraps: bool) -> Option<Self> {
        let fits = start < size && len > 0 && len <= if wraps { size } else { size - start };
        fits.then_some(Self { start, len, size, wraps: wraps && len == size })
    }

    /// Counts a position of the region from the start of the span.
    #[inline]
    pub fn local(self, at: u32) -> Option<u32> {
        let offset = if at >= self.start { at - self.start } else { at + (self.size - self.start) };
        (at < self.size && offset < self.len).then_some(offset)
    }

    /// The reverse of [`local`](Self::local).
    #[inline]
    pub fn global(self, offset: u32) -> u32 {
        offset.checked_sub(self.size - self.start).unwrap_or(self.start + offset)
    }

    /// The offset before this one, unless the span starts here without wrapping.
    pub fn before(self, offset: u32) -> Option<u32> {
        offset.checked_sub(1).or(self.wraps.then_some(self.len - 1))
    }

    /// The offset after this one, unless the span ends here without wrapping.
    pub fn after(self, offset: u32) -> Option<u32> {
        if offset + 1 < self.len { Some(offset + 1) } else { self.wraps.then_some(0) }
    }

    /// The positions of `range` that the span covers, counted from its start. A seam may cut them in two.
    pub fn clip(self, range: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let end = self.start + self.len;
        let before_seam = range.start.max(self.start)..range.end.min(end).min(self.size);
        let after_seam = range.start..range.end.min(end.saturating_sub(self.size));
        [before_seam, after_seam].into_iter().filter(|part| !part.is_empty()).map(move |part| {
            let start = self.local(part.start).expect("the span covers this part");
            start..start + part.len() as u32
        })
    }
}

/// The box whose cells count.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub x: Span,
    pub y: Span,
}

impl Window {
    pub fn new(region: &Region, x: u32, y: u32, width: u32, height: u32) -> Option<Self> {
        let x = Span::new(x, width, region.width(), region.wrap().x)?;
        Some(Self { x, y: Span::new(y, height, region.height(), region.wrap().y)? })
    }

    pub fn whole(region: &Region) -> Self {
        Self::new(region, 0, 0, region.width(), region.height()).expect("a region is not empty")
    }

    /// A window with a position for each block of this one, given their width and height.
    pub fn in_blocks(self, [width, height]: [u32; 2]) -> Self {
        let [x, y] = [(self.x, width), (self.y, height)].map(|(span, size)| {
            let len = span.len.div_ceil(size);
            Span { start: 0, len, size: len, wraps: span.wraps }
        });
        Self { x, y }
    }

    /// The number of positions, with a frame: a row above, a row below, and a column between the rows.
    pub fn framed_positions(self) -> u64 {
        (u64::from(self.x.len) + 1) * (u64::from(self.y.len) + 2)
    }

    /// The position at `(x, y)`, counted from the window's corner.
    #[inline]
    pub fn cell(self, x: u32, y: u32) -> Cell {
        (y + 1) * (self.x.len + 1) + x
    }

    /// The position at `(x, y)` of the region, if it is in the window.
    #[inline]
    pub fn find(self, x: u32, y: u32) -> Option<Cell> {
        Some(self.cell(self.x.local(x)?, self.y.local(y)?))
    }

    /// The reverse of [`cell`](Self::cell). The frame is nowhere.
    pub fn offsets(self, cell: Cell) -> Option<(u32, u32)> {
        let (x, y) = (cell % (self.x.len + 1), (cell / (self.x.len + 1)).checked_sub(1)?);
        (x < self.x.len && y < self.y.len).then_some((x, y))
    }

    /// The reverse of [`find`](Self::find).
    pub fn position(self, cell: Cell) -> Option<(u32, u32)> {
        self.offsets(cell).map(|(x, y)| (self.x.global(x), self.y.global(y)))
    }

    /// Whether a tile fits where a cell is its own neighbour: on a wrapped axis of length 1.
    pub fn lets_match_itself(self, &[north, east, south, west]: &Tile) -> bool {
        let is_loop = |span: Span| span.wraps && span.len == 1;
        (east == west || !is_loop(self.x)) && (north == south || !is_loop(self.y))
    }

    /// The position across `side`: one of the frame, where the window ends without wrapping.
    #[inline(always)]
    pub fn across(&self, cell: Cell, side: Side) -> Cell {
        let (width, row) = (self.x.len, self.x.len + 1);
        let last_row = self.y.len * row;
        match side {
            Side::North if self.y.wraps && cell < 2 * row => cell - row + last_row,
            Side::North => cell - row,
            Side::South if self.y.wraps && cell >= last_row => cell - last_row + row,
            Side::South => cell + row,
            Side::West if self.x.wraps && cell.is_multiple_of(row) => cell + width - 1,
            Side::West => cell - 1,
            Side::East if self.x.wraps && cell % row == width - 1 => cell + 1 - width,
            Side::East => cell + 1,
        }
    }

    /// The position across each side.
    #[inline(always)]
    pub fn around(&self, cell: Cell) -> [Cell; 4] {
        let row = self.x.len + 1;
        if self.x.wraps | self.y.wraps {
            Side::ALL.map(|side| self.across(cell, side))
        } else {
            [cell - row, cell + 1, cell + row, cell - 1]
        }
    }

    /// The edge on one side of a position. Neighbours get the same number for the edge between them.
    #[inline(always)]
    pub fn edge(&self, cell: Cell, side: Side) -> Edge {
        match side {
            Side::North => 2 * cell,
            Side::West => 2 * cell + 1,
            Side::South => 2 * self.across(cell, side),
            Side::East => 2 * self.across(cell, side) + 1,
        }
    }

    /// The two positions that an edge lies between, each with the side that the edge is on.
    #[inline(always)]
    pub fn ends(&self, edge: Edge) -> [(Cell, Side); 2] {
        let side = if edge.is_multiple_of(2) { Side::North } else { Side::West };
        [(edge / 2, side), (self.across(edge / 2, side), side.opposite())]
    }
}
