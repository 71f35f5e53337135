//! The tiles that each cell has left, and their propagation from cell to cell.
//!
//! With hundreds of tiles, one choice takes a few of them from each of a hundred cells. So a cell remembers which tiles
//! it had when it last *told* its neighbours, and a revision reads only those that have gone since, or those that are
//! left if they are fewer. A cell then costs about one reading of the tile set in all, however often it is revised.
//!
//! Changes are made in *attempts*, each of which is either committed or undone. There is no deeper backtracking, and so
//! no trail beyond one attempt. Only the cells that are under way have sets of their own.

use fearless_simd::{Level, dispatch};

use super::groups::{GroupId, Groups};
use crate::collections::ClaimedVec;
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::cdcl::{Agenda, bits, members};
use crate::solver::model::{ANY, Rule, Task};
use crate::solver::turn::Turn;
use crate::wang::{Side, TileId};

const TICKS_PER_REVISION: Ticks = 50;
const TICKS_PER_WORD: Ticks = 3;
const TICKS_PER_TILE: Ticks = 8;

pub type Position = (u32, u32);

/// The row of every cell that has lost no tile.
const ALL_TILES: u32 = 0;
/// Stands for the row of a hole, or of a cell with one tile that its neighbours have been told of.
const SETTLED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    /// The number of its row in [`Wave::rows`].
    row: u32,
    /// How many tiles it has lost, and how many of those its neighbours have been told of.
    lost: u16,
    told: u16,
    /// Its tile, if it is settled.
    tile: TileId,
    /// Whether this attempt has given it a new row, and has saved the cell as it was.
    is_saved: bool,
    /// One more than the most urgent class of the agenda that it waits in, or 0.
    waits_in: u8,
}

/// How an attempt's propagation stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Propagation {
    Consistent,
    Paused,
    /// This cell has no tile left.
    Emptied(Position),
}

pub struct Wave<'a> {
    task: Task<'a>,
    groups: Groups,
    /// The words of one set of tiles.
    words: usize,
    cells: ClaimedVec<Cell>,
    /// Each row is two sets: the tiles of a cell, and those that it had when it last told its neighbours.
    rows: ClaimedVec<u64>,
    free_rows: ClaimedVec<u32>,
    /// The cells that this attempt has changed, as they were before.
    saved: ClaimedVec<(u32, Cell)>,
    agenda: Agenda<Position>,
    pub revisions: u64,
    /// Room for a set of tiles, and for the distinct groups of some tiles on each side. All flags are false between uses.
    scratch: ClaimedVec<u64>,
    listed: [ClaimedVec<GroupId>; 4],
    is_listed: ClaimedVec<bool>,
}

impl<'a> Wave<'a> {
    /// Every cell has every tile, until it is [reset](Self::reset) to its conditions.
    pub fn new(task: Task<'a>, turn: &mut Turn<'_>) -> Result<Self, Reason> {
        let (memory, palette, tiles) = (task.memory, task.tables.palette()?, task.tiles.len());
        if task.region.positions() >= u64::from(SETTLED / 2) {
            return Err(memory.too_many_to_number().into());
        }
        let (groups, words) = (Groups::new(palette, memory)?, tiles.div_ceil(64));
        let mut rows = ClaimedVec::filled(u64::MAX, 2 * words, memory)?;
        rows.chunks_mut(words).for_each(|set| set[words - 1] >>= 64 * words - tiles);
        let mut cells = ClaimedVec::new(memory);
        cells.resize_metered(task.region.positions() as usize, Cell::default(), &mut turn.meter)?;
        let list = |side: usize| ClaimedVec::zeroed(palette.sizes[side] as usize + 1, memory);
        Ok(Self {
            task,
            words,
            cells,
            rows,
            free_rows: ClaimedVec::new(memory),
            saved: ClaimedVec::new(memory),
            agenda: Agenda::new(memory),
            revisions: 0,
            scratch: ClaimedVec::zeroed(words, memory)?,
            listed: [list(0)?, list(1)?, list(2)?, list(3)?],
            is_listed: ClaimedVec::zeroed(groups.len(), memory)?,
            groups,
        })
    }

    #[inline(always)]
    fn index(&self, (x, y): Position) -> usize {
        y as usize * self.task.region.width() as usize + x as usize
    }

    #[inline(always)]
    fn start_of(&self, row: u32) -> usize {
        2 * self.words * row as usize
    }

    /// The tile of a cell that is settled. What it gives for a hole has no meaning.
    #[inline(always)]
    pub fn settled_tile(&self, position: Position) -> Option<TileId> {
        let cell = self.cells[self.index(position)];
        (cell.row == SETTLED).then_some(cell.tile)
    }

    /// The tiles of a cell that is not settled.
    pub fn tiles_of(&self, position: Position) -> impl Iterator<Item = usize> {
        members(&self.rows[self.start_of(self.cells[self.index(position)].row)..][..self.words])
    }

    /// Makes sure that this attempt may write to a cell's row. Returns where that starts.
    #[inline(always)]
    fn own_row(&mut self, index: usize) -> Result<usize, OutOfMemory> {
        let cell = self.cells[index];
        if cell.is_saved {
            return Ok(self.start_of(cell.row));
        }
        self.saved.push((index as u32, cell))?;
        let row = match self.free_rows.pop() {
            Some(row) => row,
            None => self.add_row()?,
        };
        let (start, source) =
            (self.start_of(row), self.start_of(if cell.row == SETTLED { ALL_TILES } else { cell.row }));
        self.rows.copy_within(source..source + 2 * self.words, start);
        self.cells[index] = Cell { row, is_saved: true, ..cell };
        Ok(start)
    }

    #[cold]
    fn add_row(&mut self) -> Result<u32, OutOfMemory> {
        let row = self.rows.len() / (2 * self.words);
        self.rows.resize(self.rows.len() + 2 * self.words, 0)?;
        // Any row may become free, and that must not fail.
        self.free_rows.reserve(row)?;
        Ok(row as u32)
    }

    /// Keeps the tiles of a cell that `scratch` has, or with `is_inverted` those that it lacks. Returns whether any is
    /// left.
    #[inline(always)]
    fn narrow(&mut self, position: Position, is_inverted: bool) -> Result<bool, OutOfMemory> {
        let (index, flip) = (self.index(position), if is_inverted { 0 } else { u64::MAX });
        let tiles = &self.rows[self.start_of(self.cells[index].row)..][..self.words];
        let going: u32 =
            tiles.iter().zip(&self.scratch).map(|(tiles, other)| (tiles & (other ^ flip)).count_ones()).sum();
        if going == 0 {
            return Ok(true);
        }
        let start = self.own_row(index)?;
        self.rows[start..][..self.words]
            .iter_mut()
            .zip(&self.scratch)
            .for_each(|(tiles, other)| *tiles &= !(other ^ flip));
        self.cells[index].lost += going as u16;
        let (cell, all, tuning) = (self.cells[index], self.task.tiles.len() as u32, &self.task.tuning.lns);
        let (left, untold) = (all - u32::from(cell.lost), u32::from(cell.lost - cell.told));
        // The loss of a few tiles of very many hardly ever matters, so it waits until there is more to tell.
        if left > 0 && (left <= tuning.eager_tiles || untold * tuning.lazy_divisor >= left) {
            self.enqueue(position)?;
        }
        Ok(left > 0)
    }

    #[inline(always)]
    fn enqueue(&mut self, position: Position) -> Result<(), OutOfMemory> {
        let index = self.index(position);
        let cell = &mut self.cells[index];
        let class = Agenda::<Position>::class_of(self.task.tiles.len() as u32 - u32::from(cell.lost));
        if cell.waits_in == 0 || cell.waits_in > class + 1 {
            cell.waits_in = class + 1;
            self.agenda.push(position, class)?;
        }
        Ok(())
    }

    /// Gives a cell that is not settled just this one of its tiles, or with `is_inverted` takes that away.
    pub fn choose(&mut self, position: Position, tile: usize, is_inverted: bool) -> Result<(), OutOfMemory> {
        self.scratch.fill(0);
        self.scratch[tile / 64] = 1 << (tile % 64);
        let has_tile = self.narrow(position, is_inverted)?;
        assert!(has_tile, "between attempts, a cell that is not settled has several tiles");
        Ok(())
    }

    /// Gives a cell all the tiles that its conditions allow. Returns whether there are any.
    pub fn reset(&mut self, position: Position, rule: Rule, turn: &mut Turn<'_>) -> Result<bool, Reason> {
        let (index, palette) = (self.index(position), self.task.tables.palette()?);
        assert!(
            !self.cells[index].is_saved,
            "an attempt resets a cell before it changes it in any other way"
        );
        if rule.is_hole() {
            self.cells[index].row = SETTLED;
            return Ok(true);
        }
        turn.spend(TICKS_PER_REVISION / 2 + self.words as Ticks)?;
        let start = self.own_row(index)?;
        self.rows.copy_within(..2 * self.words, start);
        (self.cells[index].lost, self.cells[index].told) = (0, 0);
        let mut has_tile = true;
        for side in Side::ALL.into_iter().filter(|&side| rule.colors[side as usize] != ANY) {
            self.scratch.fill(0);
            if let Some(value) = palette.value(side, rule.colors[side as usize]) {
                self.groups.add_to(self.groups.id(side, value), &mut self.scratch);
            }
            has_tile &= self.narrow(position, false)?;
        }
        if let Some(pinned) = rule.pinned(self.task.region) {
            turn.spend(pinned.len() as Ticks)?;
            self.scratch.fill(0);
            for tile in
                pinned.iter().map(|&tile| usize::from(tile)).filter(|&tile| tile < self.task.tiles.len())
            {
                self.scratch[tile / 64] |= 1 << (tile % 64);
            }
            has_tile &= self.narrow(position, false)?;
        }
        Ok(has_tile)
    }

    /// Has a cell tell its neighbours of all its losses again, since one of them has been reset.
    pub fn tell_again(&mut self, position: Position) -> Result<(), OutOfMemory> {
        let (index, words) = (self.index(position), self.words);
        let (cell, start) = (self.cells[index], self.own_row(index)?);
        self.rows.copy_within(..words, start + words);
        self.cells[index].told = 0;
        if cell.row == SETTLED {
            self.rows[start..][..words].fill(0);
            self.rows[start + usize::from(cell.tile / 64)] = 1 << (cell.tile % 64);
        }
        self.enqueue(position)
    }

    pub fn propagate(&mut self, turn: &mut Turn<'_>) -> Result<Propagation, OutOfMemory> {
        // Counting bits is one instruction only where the processor is known to have it.
        dispatch!(Level::new(), _simd => self.run_agenda(turn))
    }

    #[inline(always)]
    fn run_agenda(&mut self, turn: &mut Turn<'_>) -> Result<Propagation, OutOfMemory> {
        while !turn.is_out() {
            let Some((position, class)) = self.agenda.pop() else { return Ok(Propagation::Consistent) };
            let index = self.index(position);
            if self.cells[index].waits_in == class + 1 {
                self.cells[index].waits_in = 0;
                if let Some(emptied) = self.tell_neighbors(position, turn)? {
                    return Ok(Propagation::Emptied(emptied));
                }
            }
        }
        Ok(Propagation::Paused)
    }

    /// Takes from each neighbour the tiles that no tile of this cell fits. Returns a neighbour that has none left.
    ///
    /// A cell with one tile is always read by what it has left. So the neighbours of a settled cell are sure to fit it,
    /// even if there are colours that it never had, and could not lose.
    #[inline(always)]
    fn tell_neighbors(
        &mut self,
        (x, y): Position,
        turn: &mut Turn<'_>,
    ) -> Result<Option<Position>, OutOfMemory> {
        let index = self.index((x, y));
        let cell = self.cells[index];
        let (left, untold) = (self.task.tiles.len() as u16 - cell.lost, cell.lost - cell.told);
        let (reads_losses, start) = (left > 1 && 2 * untold < left, self.start_of(cell.row));
        self.revisions += 1;
        self.cells[index].told = cell.lost;
        let read = Ticks::from(if reads_losses { untold } else { left });
        turn.charge(TICKS_PER_REVISION + TICKS_PER_WORD * self.words as Ticks + TICKS_PER_TILE * read);
        let counts = self.list_groups(start, reads_losses);
        for side in Side::ALL {
            let neighbor = self.task.region.position_across(x, y, side);
            let neighbor = neighbor.filter(|&neighbor| self.cells[self.index(neighbor)].row != SETTLED);
            let listed = &mut self.listed[side as usize][..counts[side as usize]];
            listed.iter().for_each(|&id| self.is_listed[usize::from(id)] = false);
            let Some(neighbor) = neighbor else { continue };
            let mut kept = listed.len();
            if reads_losses {
                // Only the colours that no other tile of the cell has are gone.
                let tiles = &self.rows[start..][..self.words];
                kept = 0;
                for place in 0..listed.len() {
                    listed[kept] = listed[place];
                    kept += usize::from(!self.groups.meets(listed[place], tiles));
                }
            }
            if kept > 0 {
                self.scratch.fill(0);
                listed[..kept].iter().for_each(|&id| self.groups.add_to(id ^ 1, &mut self.scratch));
                if !self.narrow(neighbor, reads_losses)? {
                    return Ok(Some(neighbor));
                }
            }
        }
        Ok(None)
    }

    /// Lists the groups of the tiles that a row has, or has lost, and notes that it has told of them. Returns how many
    /// there are on each side.
    #[inline(always)]
    fn list_groups(&mut self, start: usize, reads_losses: bool) -> [usize; 4] {
        let (tiles, told) = self.rows[start..][..2 * self.words].split_at_mut(self.words);
        let (listed, is_listed) = (self.listed.each_mut().map(|list| &mut list[..]), &mut self.is_listed[..]);
        let mut counts = [0; 4];
        for ((&tiles, told), groups) in tiles.iter().zip(told).zip(self.groups.of_tile.chunks(64)) {
            for bit in bits(if reads_losses { *told & !tiles } else { tiles }) {
                for (side, id) in groups[bit].into_iter().enumerate() {
                    // Writing every group and keeping the new ones avoids a branch that cannot be predicted.
                    listed[side][counts[side]] = id;
                    counts[side] += usize::from(!std::mem::replace(&mut is_listed[usize::from(id)], true));
                }
            }
            *told = tiles;
        }
        counts
    }

    /// Ends an attempt that is consistent.
    pub fn commit(&mut self) {
        assert!(self.agenda.is_empty());
        while let Some((index, before)) = self.saved.pop() {
            self.free(before.row);
            let mut cell = Cell { is_saved: false, ..self.cells[index as usize] };
            if usize::from(cell.told) + 1 == self.task.tiles.len() && cell.told == cell.lost {
                let tile = members(&self.rows[self.start_of(cell.row)..][..self.words]).next();
                cell.tile = tile.expect("one tile is left") as TileId;
                self.free(std::mem::replace(&mut cell.row, SETTLED));
            }
            self.cells[index as usize] = cell;
        }
    }

    /// Takes an attempt back.
    pub fn undo(&mut self) {
        self.agenda.clear();
        self.is_listed.fill(false);
        while let Some((index, before)) = self.saved.pop() {
            let after = std::mem::replace(&mut self.cells[index as usize], before);
            self.free(after.row);
        }
    }

    #[inline(always)]
    fn free(&mut self, row: u32) {
        if row != ALL_TILES && row != SETTLED {
            self.free_rows.push_reserved(row);
        }
    }
}
