//! A search with blocks of cells as the tiles. Answers SAT or UNSAT.
//!
//! With every valid block the recoding is exact. A block's side carries what its cells say together, and
//! where the region goes on, blocks that cannot be continued are dropped once for all places. So
//! propagation sees what a search of cells would have to learn anew at each of them. Larger blocks
//! see more and take longer to list, so the search moves up to them when it has met enough conflicts.

mod patterns;
mod recoding;
mod sizes;
mod tables;

use patterns::{Corners, corners};
use recoding::{Recoding, TICKS_PER_BLOCK};
use sizes::Size;

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::schedule::Outlook;
use crate::solver::OutOfMemory;
use crate::solver::grid::ProofTracer;
use crate::solver::grid::{Edge, Grid};
use crate::solver::model::Task;
use crate::solver::model::{Outcome, Worker};
use crate::solver::shared::{Exchange, Shared};
use crate::solver::turn::Turn;

/// About how many times the work of judging one size the next takes, and the tables of all kinds of block.
const STEP_UP: Ticks = 2;
const TICKS_PER_TILE: Ticks = 10_000;
/// The patterns that the first blocks to be searched should have, and how many times as many the next.
const FIRST_PATTERNS: usize = 80;
const MORE_PATTERNS: usize = 3;

pub(crate) struct Blocks<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    member: usize,
    corners: Corners,
    /// The largest size so far, and the work of judging it.
    largest: Option<Size>,
    judging_cost: Ticks,
    can_grow: bool,
    /// Sizes beyond that of the search, from the smallest up.
    untried: Vec<Size>,
    search: Option<BlockSearch<'a>>,
    /// Whether a search has met enough conflicts to move up.
    has_struggled: bool,
}

struct BlockSearch<'a> {
    size: Size,
    recoding: Recoding,
    grid: Option<Grid>,
    tracer: ProofTracer<'a>,
    conflicts: u64,
}

enum Step {
    Judge,
    Recode(Size),
    Search,
}

impl<'a> Blocks<'a> {
    /// Each `member` makes the same blocks, prefers other ones, and shares its better clauses.
    pub fn new(task: Task<'a>, shared: &'a Shared, member: usize) -> Self {
        let judging_cost = TICKS_PER_TILE * task.tiles.len() as Ticks;
        let (corners, untried) = Default::default();
        Self {
            task,
            shared,
            member,
            corners,
            largest: None,
            judging_cost,
            can_grow: true,
            untried,
            search: None,
            has_struggled: false,
        }
    }

    /// `None` if no size has worked.
    fn next(&self) -> Option<Step> {
        let search = self.search.as_ref();
        if search.is_some_and(|search| search.conflicts < self.task.tuning.blocks.conflicts_per_size) {
            return Some(Step::Search);
        }
        let wanted = search.map_or(FIRST_PATTERNS, |search| MORE_PATTERNS * search.size.patterns);
        match self.untried.last() {
            Some(&size) if size.patterns >= wanted || size.patterns == 0 || !self.can_grow => {
                Some(Step::Recode(size))
            }
            _ if self.can_grow => Some(Step::Judge),
            _ => search.map(|_| Step::Search),
        }
    }

    fn judge(&mut self, turn: &mut Turn<'_>) {
        let before = turn.spent();
        if self.largest.is_none() {
            self.corners = corners(self.task.tiles);
        }
        match Size::after(self.largest.as_ref(), self.task, &self.corners, turn) {
            Some(size) => {
                self.untried.push(size);
                (self.largest, self.judging_cost) = (Some(size), turn.spent() - before);
            }
            None => self.can_grow = false,
        }
    }

    fn recode(&mut self, size: Size, turn: &mut Turn<'_>) -> Result<(), OutOfMemory> {
        let task = self.task;
        // Its search will need more than this, and the list of blocks needs less.
        task.memory.claim(8 * task.region.positions())?;
        let recoding = Recoding::new(task, &self.corners, size.sides, turn);
        if let Some(recoding) = recoding.filter(|recoding| recoding.is_dense(task)) {
            let tracer = ProofTracer::unobserved(task);
            self.search = Some(BlockSearch { size, recoding, grid: None, tracer, conflicts: 0 });
            self.untried.clear();
        } else {
            // Blocks at the border or by a hole have more patterns, and other words.
            self.untried.pop();
            self.can_grow = false;
        }
        Ok(())
    }

    fn search(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let (task, before) = (self.task, turn.conflicts);
        let BlockSearch { recoding, grid, tracer, conflicts, .. } =
            self.search.as_mut().expect("a size has worked");
        let grid = match grid {
            Some(grid) => grid,
            None => {
                tracer.proof.iter_mut().try_for_each(|proof| recoding.declare(task, proof))?;
                grid.insert(recoding.grid(task, self.member as u64, turn)?)
            }
        };
        // Only the last size is sure to be the same for all members.
        let is_last = !self.can_grow && self.untried.is_empty();
        tracer.exports_below = if is_last { Exchange::glue_bound(task, self.shared) } else { 0 };
        let words = recoding.word_numbers.each_ref().map(Vec::as_slice);
        let shape = grid.shape;
        let verdict =
            grid.run_traced(turn, &mut tracer.locating(|var| Edge::in_grid(shape, (0, 0), words, var)))?;
        match verdict {
            Some(false) => return Ok(Outcome::Refuted(tracer.conclude())),
            Some(true) => return recoding.tiling(task, grid, turn).map(Outcome::Tiled),
            None if is_last => self.shared.block_clauses.swap(self.member, tracer, &mut *grid.search)?,
            None => {}
        }
        *conflicts += turn.conflicts - before;
        self.has_struggled |= *conflicts >= task.tuning.blocks.conflicts_per_size;
        Ok(Outcome::Paused)
    }
}

impl Worker for Blocks<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        match self.next() {
            Some(Step::Judge) => self.judge(turn),
            Some(Step::Recode(size)) => self.recode(size, turn)?,
            Some(Step::Search) => return self.search(turn),
            None => return Ok(Outcome::Exhausted),
        }
        Ok(Outcome::Paused)
    }

    fn next_step(&self) -> Ticks {
        let listing = |area: u64| TICKS_PER_BLOCK * self.task.region.positions() / area;
        match self.next() {
            // Judging is in vain until there is time for the blocks themselves.
            Some(Step::Judge) if self.largest.is_none() => self.judging_cost + listing(16),
            Some(Step::Judge) => STEP_UP * self.judging_cost,
            Some(Step::Recode(size)) => STEP_UP * self.judging_cost + listing(size.area() as u64),
            _ => self
                .search
                .as_ref()
                .filter(|search| search.grid.is_none())
                .map_or(0, |search| search.recoding.cost()),
        }
    }

    /// Blocks pay by how large they are, and by how many of them could be dropped. They pay most in a long
    /// refutation, which a free rectangle seldom has, and where no boundary leads a search of cells.
    fn outlook(&self) -> Outlook {
        let region = self.task.region;
        let is_unled = region.edges().is_empty() && !region.pins().is_empty();
        let gain = self.largest.map_or(1.0, |size| size.area() * size.trimming.powi(2) / 8.0);
        let need = match (self.has_struggled, is_unled) {
            (true, _) => 6.0,
            (false, true) => 4.0,
            (false, false) => 1.0,
        };
        match gain * need {
            7.0.. if !region.is_free() => Outlook::Promising,
            0.8.. => Outlook::Probing,
            _ => Outlook::Unlikely,
        }
    }
}
