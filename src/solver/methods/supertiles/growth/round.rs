//! Tiling a region with the blocks of a sample.

use super::Sample;
use super::harvest::Harvest;
use crate::limits::Reason;
use crate::limits::Ticks;
use crate::solver::cdcl::Preference;
use crate::solver::grid::Grid;
use crate::solver::model::Task;
use crate::solver::turn::Turn;
use crate::wang::tiling::Cell;
use crate::wang::{Region, Side, TileSet};

pub struct Round {
    pub grid: Grid,
    size: usize,
    origins: Vec<usize>,
}

impl Round {
    /// The blocks overhang the region to the east and south, and cover its holes.
    pub fn new(
        task: Task<'_>,
        region: &Region,
        harvest: Harvest,
        preference: Preference,
        turn: &mut Turn<'_>,
    ) -> Result<Self, Reason> {
        let (size, (relation, origins)) = (harvest.size, harvest.finish(task.memory)?);
        let lines = [region.width(), region.height()].map(|len| len.div_ceil(size as u32));
        turn.charge(60 * origins.len() as Ticks);
        let grid = super::super::grid_of(task, lines, relation, preference, turn)?;
        Ok(Self { grid, size, origins })
    }

    /// Writes its solution to the rows of `cells`. Returns false if two sides with one hash differ after all.
    pub fn lay<T: Cell>(
        &self,
        chosen: &[u32],
        tiles: &TileSet,
        sample: &Sample,
        cells: &mut [T],
        width: usize,
    ) -> bool {
        let size = self.size;
        for (band, blocks) in
            cells.chunks_mut(size * width).zip(chosen.chunks(self.grid.shape.x.size() as usize))
        {
            for (y, row) in band.chunks_mut(width).enumerate() {
                for (part, &block) in row.chunks_mut(size).zip(blocks) {
                    let source = &sample.tiles[self.origins[block as usize] + y * sample.side..];
                    part.iter_mut().zip(source).for_each(|(cell, &tile)| *cell = T::from_tile(tile));
                }
            }
        }
        let meet = |before: T, side: Side, after: T| {
            tiles.color_at(before.tile(), side) == tiles.color_at(after.tile(), side.opposite())
        };
        let rows = || cells.chunks(width);
        rows().all(|row| (size..width).step_by(size).all(|x| meet(row[x - 1], Side::East, row[x])))
            && rows().zip(rows().skip(1)).skip(size - 1).step_by(size).all(|(above, below)| {
                above.iter().zip(below).all(|(&above, &below)| meet(above, Side::South, below))
            })
    }
}
