//! A tiling that is written a stretch of a line at a time.

use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::model::Task;
use crate::solver::turn::Turn;
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{Region, TileId, Tiling};

/// The length of a line, and the number of lines.
pub fn extent(region: &Region, layout: Layout) -> (usize, usize) {
    let (width, height) = (region.width() as usize, region.height() as usize);
    if layout == Layout::Rows { (width, height) } else { (height, width) }
}

#[derive(Debug)]
pub struct LineWriter {
    tiling: Tiling,
    written: usize,
}

impl LineWriter {
    pub fn new(task: Task, layout: Layout) -> Result<Self, OutOfMemory> {
        Ok(Self { tiling: task.blank_tiling(layout)?, written: 0 })
    }

    /// Writes the next positions, in the order of the lines.
    pub fn append(&mut self, tiles: &[TileId]) {
        with_cells!(&mut self.tiling.cells, cells => {
            for (cell, &tile) in cells[self.written..][..tiles.len()].iter_mut().zip(tiles) {
                *cell = Cell::from_tile(tile);
            }
        });
        self.written += tiles.len();
    }

    /// The tiling, with the region's holes cut out.
    pub fn finish(mut self, region: &Region, turn: &mut Turn<'_>) -> Result<Tiling, Reason> {
        const TICKS_PER_HOLE: Ticks = 2;
        assert_eq!(self.written as u64, region.positions());
        for run in region.holes() {
            turn.spend(TICKS_PER_HOLE * Ticks::from(run.len))?;
            (run.x..run.x + run.len).for_each(|x| self.tiling.set(x, run.y, None));
        }
        Ok(self.tiling)
    }
}
