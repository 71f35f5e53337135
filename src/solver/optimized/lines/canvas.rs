//! A tiling that is drawn from the last line to the first.

use std::ops::Range;

use super::budget::Meter;
use super::heading::Heading;
use crate::solver::OutOfMemory;
use crate::solver::optimized::technique::Task;
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{TileId, Tiling};

const ECHO_CELLS: usize = 1 << 14;

pub(super) struct Canvas {
    heading: Heading,
    /// Each line is contiguous in it.
    tiling: Tiling,
    lines_left: u32,
    /// Lines that are copies, each of the line this many after it.
    echo: (Range<u32>, u32),
}

impl Canvas {
    pub(super) fn new(task: Task<'_>, heading: Heading, meter: &mut Meter) -> Result<Self, OutOfMemory> {
        let Task { tiles, region, memory, .. } = task;
        let layout = if heading.ahead.is_horizontal() { Layout::Rows } else { Layout::Columns };
        meter.charge(100);
        let tiling = Tiling::zeroed(region.width(), region.height(), layout, tiles.len(), memory)?;
        Ok(Self { heading, tiling, lines_left: heading.lines, echo: (0..0, 0) })
    }

    /// The line that is drawn next, unless all are.
    pub(super) fn next_line(&self) -> Option<u32> {
        self.lines_left.checked_sub(1)
    }

    /// Draws the next line, from its last place to its first.
    #[inline]
    pub(super) fn draw(&mut self, mut next_tile: impl FnMut() -> TileId) {
        self.lines_left -= 1;
        let (start, width) = (self.start_of(self.lines_left), self.heading.width as usize);
        with_cells!(&mut self.tiling.cells, cells => {
            cells[start..][..width].iter_mut().rev().for_each(|cell| *cell = Cell::from_tile(next_tile()));
        });
    }

    /// Draws the next line as a copy of one that is drawn.
    #[inline]
    pub(super) fn copy(&mut self, line: u32) {
        self.lines_left -= 1;
        let (from, to, width) =
            (self.start_of(line), self.start_of(self.lines_left), self.heading.width as usize);
        with_cells!(&mut self.tiling.cells, cells => cells.copy_within(from..from + width, to));
    }

    /// The next `period` lines, once drawn, are to be copied `times` times.
    pub(super) fn repeat_next(&mut self, period: u32, times: u32) {
        let end = self.lines_left - period;
        self.echo = (end - period * times..end, period);
    }

    /// Draws some of the next lines, if they are copies.
    #[inline]
    pub(super) fn echo(&mut self, meter: &mut Meter) -> bool {
        let (copies, period) = self.echo.clone();
        if !self.next_line().is_some_and(|line| copies.contains(&line)) {
            return false;
        }
        // All whole periods so far are copied at once, within the size of a turn.
        let (width, drawn) = (self.heading.width as usize, copies.end + period - self.lines_left);
        let longest = (ECHO_CELLS / width).max(1) as u32;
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
        self.heading.coordinate(line) as usize * self.heading.width as usize
    }

    pub(super) fn into_tiling(self) -> Tiling {
        assert_eq!(self.lines_left, 0);
        self.tiling
    }
}
