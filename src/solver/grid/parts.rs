//! Tiled rectangles that are made of smaller ones, and writing them out.
//!
//! The methods that search with rectangles in place of tiles keep those here. A *part* is either a rectangle of stored
//! tiles, or a pair of earlier parts. So a square of side 1,024 that repeats one tile takes 21 parts. Writing it out
//! takes each part apart once, and copies its other occurrences line by line.

use super::write::cut_holes;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory, Reason, Ticks};
use crate::solver::model::Task;
use crate::solver::turn::Turn;
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{Region, Side, TileId, Tiling};

const TICKS_PER_LINE: Ticks = 5;
const CELLS_PER_TICK: usize = 8;

pub type PartId = u32;

#[derive(Clone, Copy, Debug)]
enum Makeup {
    /// Its first row begins at `start` in the stored tiles, and each further row `stride` places later.
    Stored { start: u32, stride: u32 },
    /// The second part lies to the east or south of the first.
    Pair(PartId, Side, PartId),
}

#[derive(Clone, Copy, Debug)]
struct Part {
    /// The width and the height. They saturate, since nothing beyond a region is written.
    size: [u32; 2],
    makeup: Makeup,
}

#[derive(Debug)]
pub struct Parts {
    tiles: ClaimedVec<TileId>,
    parts: ClaimedVec<Part>,
}

/// The index in a `[width, height]` of the length that grows towards a side.
pub fn dimension(towards: Side) -> usize {
    usize::from(towards.is_horizontal())
}

impl Parts {
    pub fn new(memory: &Memory) -> Self {
        Self::on(ClaimedVec::new(memory))
    }

    /// No parts yet, but tiles to [cut](Self::cut) some from.
    pub fn on(tiles: ClaimedVec<TileId>) -> Self {
        Self { parts: ClaimedVec::new(tiles.memory()), tiles }
    }

    pub fn tiles(&self) -> &[TileId] {
        &self.tiles
    }

    pub fn size(&self, part: PartId) -> [u32; 2] {
        self.parts[part as usize].size
    }

    /// A rectangle of the stored tiles, whose rows begin at `start` and then every `stride` places.
    pub fn cut(&mut self, start: usize, stride: u32, size: [u32; 2]) -> Result<PartId, OutOfMemory> {
        let start = u32::try_from(start).map_err(|_| self.tiles.memory().too_many_to_number())?;
        self.add(Part { size, makeup: Makeup::Stored { start, stride } })
    }

    /// A rectangle with these tiles, row by row.
    pub fn store(
        &mut self,
        size: [u32; 2],
        tiles: impl IntoIterator<Item = TileId>,
    ) -> Result<PartId, OutOfMemory> {
        let start = self.tiles.len();
        self.tiles.extend(tiles)?;
        debug_assert_eq!(self.tiles.len() - start, (size[0] * size[1]) as usize);
        self.cut(start, size[0], size)
    }

    /// Two parts that fit each other, with the second to the east or south of the first.
    pub fn pair(&mut self, first: PartId, towards: Side, second: PartId) -> Result<PartId, OutOfMemory> {
        let (mut size, along) = (self.size(first), dimension(towards));
        debug_assert_eq!(size[1 - along], self.size(second)[1 - along]);
        size[along] = size[along].saturating_add(self.size(second)[along]);
        self.add(Part { size, makeup: Makeup::Pair(first, towards, second) })
    }

    fn add(&mut self, part: Part) -> Result<PartId, OutOfMemory> {
        let id = PartId::try_from(self.parts.len()).map_err(|_| self.tiles.memory().too_many_to_number())?;
        self.parts.push(part).map(|()| id)
    }

    /// About the work of [`tiling`](Self::tiling), if the parts are large.
    pub fn writing_cost(region: &Region) -> Ticks {
        region.positions() / CELLS_PER_TICK as Ticks
    }

    /// The tiling of the task's region by a grid of parts, as [`lay`](Self::lay) writes it.
    pub(crate) fn tiling(
        &self,
        task: Task<'_>,
        grid: &[PartId],
        columns: u32,
        turn: &mut Turn<'_>,
    ) -> Result<Tiling, Reason> {
        let (mut tiling, width) = (task.blank_tiling(Layout::Rows)?, task.region.width() as usize);
        with_cells!(&mut tiling.cells, cells => self.lay(grid, columns, cells, width, turn)?);
        cut_holes(task.region, &mut tiling);
        Ok(tiling)
    }

    /// Writes a grid of parts that fit each other, given row by row, into `cells`, which are rows of `width`. What
    /// reaches beyond those to the east or south is left out.
    pub(crate) fn lay<T: Cell>(
        &self,
        grid: &[PartId],
        columns: u32,
        cells: &mut [T],
        width: usize,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        let memory = self.tiles.memory();
        let written = ClaimedVec::filled(Written::default(), self.parts.len(), memory)?;
        let mut writer = Writer {
            parts: self,
            height: cells.len() / width,
            cells,
            width,
            written,
            pending: ClaimedVec::new(memory),
        };
        let mut top = 0;
        for row in grid.chunks(columns as usize) {
            let mut left = 0;
            for &part in row {
                writer.pending.push((part, [left, top]))?;
                while let Some((part, corner)) = writer.pending.pop() {
                    writer.write(part, corner, turn)?;
                }
                left += self.size(part)[0] as usize;
            }
            top += self.size(row[0])[1] as usize;
        }
        Ok(())
    }
}

/// Where a part was last taken apart, and how many of its columns and rows were written there.
#[derive(Clone, Copy, Default)]
struct Written {
    start: usize,
    size: [usize; 2],
}

struct Writer<'a, T> {
    parts: &'a Parts,
    cells: &'a mut [T],
    width: usize,
    height: usize,
    written: ClaimedVec<Written>,
    /// The parts that are still to be written, each with the position of its north-west corner. The last is next.
    pending: ClaimedVec<(PartId, [usize; 2])>,
}

impl<T: Cell> Writer<'_, T> {
    #[inline]
    fn write(&mut self, id: PartId, [x, y]: [usize; 2], turn: &mut Turn<'_>) -> Result<(), Reason> {
        if x >= self.width || y >= self.height {
            return Ok(());
        }
        let (Part { size, makeup }, target) = (self.parts.parts[id as usize], y * self.width + x);
        let (columns, rows) =
            ((size[0] as usize).min(self.width - x), (size[1] as usize).min(self.height - y));
        let (earlier, ticks_per_row) =
            (self.written[id as usize], TICKS_PER_LINE + (columns / CELLS_PER_TICK) as Ticks);
        match makeup {
            Makeup::Stored { start, stride } => {
                for row in 0..rows {
                    turn.spend(ticks_per_row)?;
                    let tiles = &self.parts.tiles[start as usize + row * stride as usize..];
                    let cells = &mut self.cells[target + row * self.width..][..columns];
                    cells.iter_mut().zip(tiles).for_each(|(cell, &tile)| *cell = T::from_tile(tile));
                }
            }
            Makeup::Pair(..) if columns <= earlier.size[0] && rows <= earlier.size[1] => {
                for offset in (0..rows).map(|row| row * self.width) {
                    turn.spend(ticks_per_row)?;
                    let source = earlier.start + offset;
                    self.cells.copy_within(source..source + columns, target + offset);
                }
            }
            Makeup::Pair(first, towards, second) => {
                let mut corner = [x, y];
                corner[dimension(towards)] += self.parts.size(first)[dimension(towards)] as usize;
                self.pending.extend([(second, corner), (first, [x, y])])?;
                // Both halves are written before this part can come up again, since no part holds itself.
                self.written[id as usize] = Written { start: target, size: [columns, rows] };
            }
        }
        Ok(())
    }
}
