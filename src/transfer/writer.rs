//! Writes out the tiling that a traversal has found, from the last line to the first.

use std::ops::Range;

use super::direction::Direction;
use crate::limits::{Memory, Meter, OutOfMemory};
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{Region, TileId, TileSet, Tiling};

const CELLS_PER_COPY: usize = 1 << 14;

pub(crate) struct TilingWriter {
    direction: Direction,
    /// Each line is contiguous in it.
    tiling: Tiling,
    lines_left: u32,
    /// Lines that are copies, each of the line this many after it.
    repeats: (Range<u32>, u32),
}

impl TilingWriter {
    pub(crate) fn new(
        tiles: &TileSet,
        region: &Region,
        direction: Direction,
        memory: &Memory,
        meter: &mut Meter<'_>,
    ) -> Result<Self, OutOfMemory> {
        let layout = if direction.ahead.is_horizontal() { Layout::Rows } else { Layout::Columns };
        meter.charge(100);
        let tiling = Tiling::zeroed(region.width(), region.height(), layout, tiles.len(), memory)?;
        Ok(Self { direction, tiling, lines_left: direction.lines, repeats: (0..0, 0) })
    }

    /// The line that is drawn next, unless all are.
    pub(crate) fn next_line(&self) -> Option<u32> {
        self.lines_left.checked_sub(1)
    }

    /// Draws the next line, from its last place to its first.
    #[inline]
    pub(super) fn draw(&mut self, mut next_tile: impl FnMut() -> TileId) {
        self.lines_left -= 1;
        let (start, width) = (self.start_of(self.lines_left), self.direction.width as usize);
        with_cells!(&mut self.tiling.cells, cells => {
            cells[start..][..width].iter_mut().rev().for_each(|cell| *cell = Cell::from_tile(next_tile()));
        });
    }

    /// Draws the next line as a copy of one that is drawn.
    #[inline]
    pub(super) fn copy(&mut self, line: u32) {
        self.lines_left -= 1;
        let (from, to, width) =
            (self.start_of(line), self.start_of(self.lines_left), self.direction.width as usize);
        with_cells!(&mut self.tiling.cells, cells => cells.copy_within(from..from + width, to));
    }

    /// The next `period` lines, once drawn, are to be copied `times` times.
    pub(super) fn repeat_next(&mut self, period: u32, times: u32) {
        let end = self.lines_left - period;
        self.repeats = (end - period * times..end, period);
    }

    /// Draws some of the next lines, if they are copies.
    #[inline]
    pub(crate) fn copy_repeats(&mut self, meter: &mut Meter<'_>) -> bool {
        let (copies, period) = self.repeats.clone();
        if !self.next_line().is_some_and(|line| copies.contains(&line)) {
            return false;
        }
        // All whole periods so far are copied at once, within the size of a turn.
        let (width, drawn) = (self.direction.width as usize, copies.end + period - self.lines_left);
        let longest = (CELLS_PER_COPY / width).max(1) as u32;
        let distance = (drawn.min(longest) / period).max(1) * period;
        let lines = distance.min(longest).min(self.lines_left - copies.start);
        self.lines_left -= lines;
        let start = |first: u32| self.start_of(first).min(self.start_of(first + lines - 1));
        let (from, to, len) =
            (start(self.lines_left + distance), start(self.lines_left), lines as usize * width);
        with_cells!(&mut self.tiling.cells, cells => cells.copy_within(from..from + len, to));
        meter.charge(10 + len / 4);
        true
    }

    fn start_of(&self, line: u32) -> usize {
        self.direction.coordinate(line) as usize * self.direction.width as usize
    }

    pub(crate) fn into_tiling(self) -> Tiling {
        assert_eq!(self.lines_left, 0);
        self.tiling
    }
}
