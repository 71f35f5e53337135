//! The tiling verifier. It shares no logic with any solver, and reads every cell.

mod fault;
mod plain;
mod screen;
mod stretches;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;
use std::ops::Range;

pub use fault::Fault;
use fearless_simd::Level;
pub use plain::verify_plainly;
use screen::Screen;
pub use screen::simd_name;

use crate::collections::ClaimedVec;
use crate::limits::Memory;
use crate::threads::map_in_parallel;
use crate::wang::tiling::{Cell, Cells, Layout, with_cells};
use crate::wang::{EdgeRun, Region, Side, TileSet, Tiling};

/// Checks every cell, edge and pin.
pub fn verify(tiles: &TileSet, region: &Region, tiling: &Tiling) -> Result<(), Fault> {
    verify_in_parallel(tiles, region, tiling, NonZeroUsize::MIN)
}

/// Like [`verify`], on up to `threads` threads if the tiling is large.
pub fn verify_in_parallel(
    tiles: &TileSet,
    region: &Region,
    tiling: &Tiling,
    threads: NonZeroUsize,
) -> Result<(), Fault> {
    const LEAST_CELLS_PER_STRIP: usize = 2 << 20;
    /// Prescribed colours are checked a block at a time, while its cells are still in the cache.
    const CELLS_PER_BLOCK: usize = 256 << 10;

    let wanted =
        NonZeroUsize::new(region.positions() as usize / LEAST_CELLS_PER_STRIP).map(|most| most.min(threads));
    // A thread for which there is no memory could not be started.
    let further_threads = wanted.map_or(Vec::new(), |wanted| Memory::default().claim_threads(wanted));
    Checker { tiles, region, tiling, level: Some(Level::new()), cells_per_block: CELLS_PER_BLOCK }
        .check(1 + further_threads.len())
}

/// The cell to the east or south of a position. The solvers' [`Region::neighbor`] is not used, so
/// that a mistake there cannot hide itself.
fn step(region: &Region, (x, y): (u32, u32), side: Side) -> Option<(u32, u32)> {
    let (x, y) = match side {
        Side::East if region.wrap().x => ((x + 1) % region.width(), y),
        Side::East => (x + 1, y),
        Side::South if region.wrap().y => (x, (y + 1) % region.height()),
        Side::South => (x, y + 1),
        Side::North | Side::West => unreachable!("each edge is checked from its other cell"),
    };
    region.contains(x, y).then_some((x, y))
}

fn check_size(region: &Region, tiling: &Tiling) -> Result<(), Fault> {
    let (tiling, region) = ((tiling.width(), tiling.height()), (region.width(), region.height()));
    if tiling == region { Ok(()) } else { Err(Fault::WrongSize { tiling, region }) }
}

fn check_pins(region: &Region, tiling: &Tiling, findings: &mut Findings) {
    for pin in region.pins() {
        if let Some(tile) = tiling.get(pin.x, pin.y).filter(|tile| !pin.tiles.contains(tile)) {
            findings.report(Fault::Unpinned { x: pin.x, y: pin.y, tile });
        }
    }
}

#[derive(Clone, Copy)]
struct Checker<'a> {
    tiles: &'a TileSet,
    region: &'a Region,
    tiling: &'a Tiling,
    /// The vector instructions to screen cells with, if any.
    level: Option<Level>,
    cells_per_block: usize,
}

#[derive(Default)]
struct Findings {
    first: Option<Fault>,
    empty_positions: u64,
}

impl Findings {
    #[cold]
    fn report(&mut self, fault: Fault) {
        if self.first.as_ref().is_none_or(|first| fault.rank() < first.rank()) {
            self.first = Some(fault);
        }
    }
}

impl Checker<'_> {
    fn check(self, strips: usize) -> Result<(), Fault> {
        let Self { region, tiling, .. } = self;
        check_size(region, tiling)?;
        let lines = region.positions() as usize / self.line_len();
        let strips = (0..strips).map(|strip| strip * lines / strips..(strip + 1) * lines / strips);
        let mut findings = Findings::default();
        for found in map_in_parallel(strips, |lines| self.check_strip(lines)) {
            findings.empty_positions += found.empty_positions;
            found.first.into_iter().for_each(|fault| findings.report(fault));
        }
        self.check_shape(&mut findings);
        self.check_seams(&mut findings);
        check_pins(region, tiling, &mut findings);
        findings.first.map_or(Ok(()), Err)
    }

    /// The length of the rows or columns in which the tiling is stored.
    fn line_len(&self) -> usize {
        (if self.tiling.layout == Layout::Rows { self.tiling.width() } else { self.tiling.height() }) as usize
    }

    /// Checks that the empty positions, which have been counted, are just the holes.
    fn check_shape(&self, findings: &mut Findings) {
        let Self { region, tiling, .. } = *self;
        let mut empty_holes = 0;
        for run in region.holes() {
            for x in run.x..run.x + run.len {
                match tiling.get(x, run.y) {
                    None => empty_holes += 1,
                    Some(_) => findings.report(Fault::InHole { x, y: run.y }),
                }
            }
        }
        if findings.empty_positions != empty_holes {
            let (x, y) = region.cells().find(|&(x, y)| tiling.get(x, y).is_none()).expect("a cell is empty");
            findings.report(Fault::Missing { x, y });
        }
    }

    /// Checks the edges that join opposite sides of the box.
    fn check_seams(&self, findings: &mut Findings) {
        let Self { tiles, region, tiling, .. } = *self;
        let colors_at = |(x, y)| tiles.tiles().get(usize::from(tiling.get(x, y)?));
        let mut check = |last @ (x, y), first: (u32, u32), side: Side| {
            if let (Some(own), Some(facing)) = (colors_at(last), colors_at(first))
                && own[side as usize] != facing[side.opposite() as usize]
                && region.contains(first.0, first.1)
            {
                findings.report(Fault::Mismatch { x, y, side });
            }
        };
        if region.wrap().x {
            (0..region.height()).for_each(|y| check((region.width() - 1, y), (0, y), Side::East));
        }
        if region.wrap().y {
            (0..region.width()).for_each(|x| check((x, region.height() - 1), (x, 0), Side::South));
        }
    }

    fn check_strip(&self, lines: Range<usize>) -> Findings {
        let line_len = self.line_len();
        let block_lines = self.cells_per_block.div_ceil(line_len);
        let mut findings = Findings::default();
        let meets_strip =
            |run: &EdgeRun| self.lines_of(run).end > lines.start && self.lines_of(run).start < lines.end;
        let copy = || {
            ClaimedVec::collect(self.region.edges().iter().copied().filter(meets_strip), &Memory::default())
        };
        // Blocks only save time, so without the memory to sort the runs the strip is one block.
        let Some(Ok(mut runs)) = (lines.len() > block_lines).then(copy) else {
            self.check_block(lines, self.region.edges(), &mut findings);
            return findings;
        };
        runs.sort_unstable_by_key(|run| self.lines_of(run).start);
        // The runs before `active` have ended, and those after it have not begun.
        let mut active = 0..0;
        for start in lines.clone().step_by(block_lines) {
            let end = lines.end.min(start + block_lines);
            active.end += runs[active.end..].partition_point(|run| self.lines_of(run).start < end);
            self.check_block(start..end, &runs[active.clone()], &mut findings);
            for index in active.clone() {
                if self.lines_of(&runs[index]).end <= end {
                    runs.swap(active.start, index);
                    active.start += 1;
                }
            }
        }
        findings
    }

    /// Whether a run goes from line to line, and does not stay in one.
    fn crosses_lines(&self, run: &EdgeRun) -> bool {
        run.side.is_horizontal() == (self.tiling.layout == Layout::Columns)
    }

    fn lines_of(&self, run: &EdgeRun) -> Range<usize> {
        let first = if self.tiling.layout == Layout::Rows { run.y } else { run.x } as usize;
        first..first + if self.crosses_lines(run) { run.len as usize } else { 1 }
    }

    #[inline(never)]
    fn check_block(&self, lines: Range<usize>, runs: &[EdgeRun], findings: &mut Findings) {
        let line_len = self.line_len();
        let mut unscreened = lines.start * line_len..lines.end * line_len;
        if let (Cells::Narrow(cells), Some(level)) = (&self.tiling.cells, self.level) {
            let screen = Screen { tiles: self.tiles, cells, line_len, sides: self.forward_sides() };
            let empty_positions =
                screen.run(level, &mut unscreened, &mut |index| self.check_cell(cells, index, findings));
            findings.empty_positions += empty_positions;
        }
        with_cells!(&self.tiling.cells, cells => {
            let screen = Screen { tiles: self.tiles, cells, line_len, sides: self.forward_sides() };
            screen.run_by_stretches(&mut unscreened, &mut |index| self.check_cell(cells, index, findings));
            for index in unscreened {
                self.check_cell(cells, index, findings);
            }
            for run in runs {
                self.check_run(cells, run, &lines, findings);
            }
        });
    }

    /// The sides of a cell that face the next cell of its line, and the next line.
    fn forward_sides(&self) -> [Side; 2] {
        if self.tiling.layout == Layout::Rows { [Side::East, Side::South] } else { [Side::South, Side::East] }
    }

    fn coordinates(&self, index: usize) -> (u32, u32) {
        let (line, position) = ((index / self.line_len()) as u32, (index % self.line_len()) as u32);
        if self.tiling.layout == Layout::Rows { (position, line) } else { (line, position) }
    }

    /// Checks a position's tile, and its edges with the tiles to the east and south.
    #[inline(always)]
    fn check_cell<T: Cell>(&self, cells: &[T], index: usize, findings: &mut Findings) {
        let colors_at = |index: usize| self.tiles.tiles().get(usize::from(cells.get(index)?.tile()));
        let Some(colors) = colors_at(index) else {
            if cells[index] == T::EMPTY {
                findings.empty_positions += 1;
            } else {
                let (x, y) = self.coordinates(index);
                findings.report(Fault::UnknownTile { x, y, tile: cells[index].tile() });
            }
            return;
        };
        for (side, stride) in self.forward_sides().into_iter().zip([1, self.line_len()]) {
            if colors_at(index + stride)
                .is_some_and(|next| next[side.opposite() as usize] != colors[side as usize])
            {
                self.report_mismatch(index, side, findings);
            }
        }
    }

    #[cold]
    fn report_mismatch(&self, index: usize, side: Side, findings: &mut Findings) {
        // The next position in memory is no neighbour at the end of a line.
        let (x, y) = self.coordinates(index);
        if step(self.region, (x, y), side).is_some_and(|neighbor| neighbor > (x, y)) {
            findings.report(Fault::Mismatch { x, y, side });
        }
    }

    /// Checks the part of a run that lies in `lines`.
    fn check_run<T: Cell>(&self, cells: &[T], run: &EdgeRun, lines: &Range<usize>, findings: &mut Findings) {
        let (own, start) = (self.lines_of(run), self.tiling.index(run.x, run.y));
        let (first, end) = (own.start.max(lines.start), own.end.min(lines.end));
        let (stride, offsets) = match self.crosses_lines(run) {
            true => (self.line_len(), first - own.start..end.saturating_sub(own.start)),
            false => (1, 0..if first < end { run.len as usize } else { 0 }),
        };
        for index in offsets.map(|offset| start + offset * stride) {
            let colors = self.tiles.tiles().get(usize::from(cells[index].tile()));
            if colors.is_some_and(|colors| colors[run.side as usize] != run.color) {
                let (x, y) = self.coordinates(index);
                findings.report(Fault::WrongColor { x, y, side: run.side });
            }
        }
    }
}
