//! A first try by plain search, without learning. Answers SAT or UNSAT.
//!
//! **The idea.** The [backtracker](crate::backtrack) needs one small table and a few words for each cell, and a step of
//! it costs a fraction of one with clause learning. That wins on two kinds of region.
//!
//! - A tiny region often takes less time than a fresh process needs to touch the code and the tables of the other
//!   methods. For example, a millisecond is enough to show that the seven tiles of Jeandel and Vanier do not cover
//!   15 × 15 cells. The search gives up after a few times that long.
//! - In a puzzle with a clue in many of its cells, propagation decides most cells, and a wrong choice usually fails at
//!   once. The search gives up as soon as it has taken back a few changes for each cell.
//!
//! **Why it is right.** The search is complete. But it learns no clauses, so it has a proof only if it made no choice.
//! If a proof is wanted of any other refutation, the other methods go on and find one.

use crate::backtrack::{Backtracker, CellId, TileBits};
use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::grid::centre_outward;
use crate::solver::model::{Outcome, Task, TileIndex, Worker};
use crate::solver::turn::Turn;
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{NO_TILE, Region, TileId, Tiling, Wrap};

/// The work of setting up, for each cell and for each condition or tile of a pin.
const TICKS_PER_CELL: Ticks = 8;
const TICKS_PER_CONDITION: Ticks = 4;

/// Setting up a larger region would delay a timeout.
const MOST_POSITIONS: u64 = 1 << 20;

fn is_tiny(task: Task<'_>) -> bool {
    task.region.positions() <= task.tuning.backtracking.tiny_region
}

/// How much the search may take back before it gives up.
fn most_undone(task: Task<'_>) -> u64 {
    let tuning = &task.tuning.backtracking;
    if is_tiny(task) { tuning.most_undone } else { tuning.most_undone_per_position * task.region.positions() }
}

/// The worker, if the region is tiny or has many pins, and the tiles fit two words.
pub(crate) fn start<'a>(task: Task<'a>) -> Option<Box<dyn Worker + 'a>> {
    let Task { tiles, region, tuning, .. } = task;
    let has_many_pins = region.positions()
        <= MOST_POSITIONS.min(tuning.backtracking.positions_per_pin * region.pins().len() as u64);
    if !(is_tiny(task) || has_many_pins) || region.wrap() != Wrap::NONE || !TileIndex::holds(tiles) {
        return None;
    }
    match tiles.len() {
        1..=64 => Some(Box::new(Backtracking::<1> { task, search: None })),
        65..=128 => Some(Box::new(Backtracking::<2> { task, search: None })),
        _ => None,
    }
}

struct Backtracking<'a, const WORDS: usize> {
    task: Task<'a>,
    search: Option<Backtracker<WORDS>>,
}

/// The cells of the search are the positions, row by row, in a frame that holds no tiles. One column of the frame
/// serves as both the east and the west side.
fn cell_at(region: &Region, x: u32, y: u32) -> CellId {
    (y + 1) * (region.width() + 1) + x
}

impl<const WORDS: usize> Backtracking<'_, WORDS> {
    /// `None` if the conditions of a cell leave it no tile.
    fn set_up(&self, turn: &mut Turn<'_>) -> Result<Option<Backtracker<WORDS>>, Reason> {
        let Task { tiles, region, memory, .. } = self.task;
        turn.charge(self.next_step());
        let (mut search, row) = (Backtracker::new(tiles, memory)?, cell_at(region, 0, 0));
        let cells = 0..cell_at(region, 0, region.height() + 1);
        search.set_cells(
            cells.map(|cell| [cell.wrapping_sub(row), cell + 1, cell + row, cell.wrapping_sub(1)]),
        )?;

        let mut add_to_order = |x: u32, y: u32| {
            if region.contains(x, y) {
                search.order.push_reserved(cell_at(region, x, y));
            }
        };
        // A tiny region without conditions is hardest in the middle. A large one is read faster by rows.
        if is_tiny(self.task) {
            centre_outward(region.width(), region.height(), add_to_order);
        } else {
            region.cells().for_each(|(x, y)| add_to_order(x, y));
        }
        search.restart(TileBits::of(0..tiles.len() as TileId));

        let mut is_consistent = true;
        for run in region.edges() {
            turn.spend(TICKS_PER_CONDITION * Ticks::from(run.len))?;
            let showing = search.adjacency.showing(run.side, run.color);
            for (x, y) in run.positions() {
                is_consistent &= search.restrict(cell_at(region, x, y), showing)?;
            }
        }
        for pin in region.pins() {
            turn.spend(TICKS_PER_CONDITION * pin.tiles.len() as Ticks)?;
            let pinned = pin.tiles.iter().copied().filter(|&tile| usize::from(tile) < tiles.len());
            is_consistent &= search.restrict(cell_at(region, pin.x, pin.y), TileBits::of(pinned))?;
        }
        Ok(is_consistent.then_some(search))
    }
}

fn tiling_of<const WORDS: usize>(task: Task<'_>, search: &Backtracker<WORDS>) -> Result<Tiling, Reason> {
    let mut tiling = task.blank_tiling(Layout::Rows)?;
    with_cells!(&mut tiling.cells, cells => {
        for (y, row) in (0..).zip(cells.chunks_mut(task.region.width() as usize)) {
            for (number, cell) in (cell_at(task.region, 0, y)..).zip(row) {
                *cell = Cell::from_tile(search.tile(number).unwrap_or(NO_TILE));
            }
        }
    });
    Ok(tiling)
}

impl<const WORDS: usize> Worker for Backtracking<'_, WORDS> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let task = self.task;
        if self.search.is_none() {
            self.search = self.set_up(turn)?;
        }
        let Some(search) = &mut self.search else { return Ok(Outcome::Refuted(task.proof_by_propagation())) };
        let (decisions, conflicts) = (search.decisions, search.conflicts);
        let verdict = search.search(&mut turn.meter)?;
        turn.decisions += search.decisions - decisions;
        turn.conflicts += search.conflicts - conflicts;

        Ok(match verdict {
            Some(true) => Outcome::Tiled(tiling_of(task, search)?),
            Some(false) if search.decisions == 0 => Outcome::Refuted(task.proof_by_propagation()),
            Some(false) => Outcome::Refuted(None),
            None if search.undone > most_undone(task) => Outcome::Exhausted,
            None => Outcome::Paused,
        })
    }

    fn next_step(&self) -> Ticks {
        if self.search.is_none() { TICKS_PER_CELL * self.task.region.positions() } else { 0 }
    }

    /// In a tiny region it starts in the middle, and so learns of a prescribed boundary last.
    fn outlook(&self) -> Outlook {
        let conflicts = self.search.as_ref().map_or(0, |search| search.conflicts);
        let Task { region, tuning, .. } = self.task;
        if is_tiny(self.task) && conflicts > tuning.backtracking.few_conflicts && !region.edges().is_empty() {
            Outlook::Unlikely
        } else {
            Outlook::Promising
        }
    }
}
