//! Clause learning with blocks of cells as the tiles. Answers SAT or UNSAT.
//!
//! **The idea.** The region is cut into blocks of, say, 3 × 4 cells. A *pattern* is a way to tile a block, and it serves as
//! a tile whose colours are the *words* of colours along its sides. Propagation on words is much stronger than on single
//! edges, since a word says what the edges of a side allow together. And where the region goes on beyond a block, the
//! patterns that cannot be continued for a few steps are dropped, once for all places. A search of cells would have to
//! learn that anew at each of them. A pattern is continued by one *step* if another pattern, shifted by one cell, agrees
//! with it where they overlap.
//!
//! For example, let a tile be red to the north only if its east neighbour is blue there. No single edge loses a colour by
//! that, but a block of two such cells never has the word "red, red", and so neither has the block above it.
//!
//! Larger blocks see more, but take longer to list and to revise. So the method begins with small ones, and starts again
//! with larger ones whenever its search has met a number of conflicts.
//!
//! **Why it is right.** Every tiling shows a pattern in each block, and that pattern is continued by the tiling round it.
//! So the blocks can be tiled exactly if the cells can. The proof names the size of the blocks, and the checker lists and
//! trims the patterns for itself.
//!
//! **Source.** In symbolic dynamics this recoding is the *higher power shift* (Lind and Marcus, *An introduction to
//! symbolic dynamics and coding*, 1995).

mod patterns;
mod recoding;
mod sizes;
mod tables;

use recoding::{Recoding, TICKS_PER_BLOCK};
use sizes::Size;

use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::grid::{Edge, Grid, ProofTracer};
use crate::solver::model::{Outcome, Task, TileLists, Worker};
use crate::solver::shared::{Exchange, Shared};
use crate::solver::turn::Turn;

/// Judging a size, or making its tables, takes about this many times as long as judging the size before did.
const COST_GROWTH: Ticks = 2;

pub(crate) struct Blocks<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    /// Its number among the copies.
    copy: usize,
    corners: Option<TileLists>,
    /// The largest size that has been judged, the work that this took, and whether a larger one may be of use.
    largest: Option<Size>,
    judging_cost: Ticks,
    can_grow: bool,
    /// The few sizes beyond that of the search, from the smallest up.
    untried: Vec<Size>,
    search: Option<BlockSearch<'a>>,
    /// Whether a search has met enough conflicts to move up.
    has_struggled: bool,
}

struct BlockSearch<'a> {
    size: Size,
    recoding: Recoding,
    /// Made in a step of its own.
    grid: Option<Grid>,
    tracer: ProofTracer<'a>,
    conflicts: u64,
}

enum Step {
    /// Counts the patterns of the next larger size.
    Judge,
    /// Makes the tables of a size, and drops the search of the one before.
    Recode(Size),
    Search,
}

impl<'a> Blocks<'a> {
    /// With several threads there is a `copy` for each. They make the same blocks, prefer different patterns, and exchange
    /// their better clauses.
    pub fn new(task: Task<'a>, shared: &'a Shared, copy: usize) -> Self {
        Self {
            task,
            shared,
            copy,
            corners: None,
            largest: None,
            judging_cost: 0,
            can_grow: true,
            untried: Vec::new(),
            search: None,
            has_struggled: false,
        }
    }

    /// `None` if no size has worked.
    fn next(&self) -> Option<Step> {
        let (search, tuning) = (self.search.as_ref(), &self.task.tuning.blocks);
        if search.is_some_and(|search| search.conflicts < tuning.conflicts_per_size) {
            return Some(Step::Search);
        }
        let wanted =
            search.map_or(tuning.first_patterns, |search| tuning.pattern_growth * search.size.patterns);
        match self.untried.last() {
            Some(&size) if size.patterns >= wanted || size.patterns == 0 || !self.can_grow => {
                Some(Step::Recode(size))
            }
            _ if self.can_grow => Some(Step::Judge),
            _ => search.map(|_| Step::Search),
        }
    }

    fn judge(&mut self, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let (task, before) = (self.task, turn.spent());
        let corners = match &self.corners {
            Some(corners) => corners,
            None => {
                turn.charge(TileLists::cost(task.tiles));
                self.corners.insert(TileLists::new(task.tiles, TileLists::CORNERS, 0, task.memory)?)
            }
        };
        let size = Size::after(self.largest, task, corners, turn)?;
        if size.is_some() {
            (self.largest, self.judging_cost) = (size, turn.spent() - before);
        }
        self.untried.extend(size);
        self.can_grow = size.is_some();
        Ok(())
    }

    fn recode(&mut self, size: Size, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let corners = self.corners.as_ref().expect("the size has been judged");
        if let Some(recoding) = Recoding::new(self.task, corners, size.sides, turn)? {
            let tracer = ProofTracer::unobserved(self.task);
            self.search = Some(BlockSearch { size, recoding, grid: None, tracer, conflicts: 0 });
            self.untried.clear();
        } else {
            // Blocks at the border or by a hole have more patterns than the one that was judged. A smaller size may do.
            self.untried.pop();
            self.can_grow = false;
        }
        Ok(())
    }

    fn search(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let (task, before) = (self.task, turn.conflicts);
        let BlockSearch { recoding, grid, tracer, conflicts, .. } =
            self.search.as_mut().expect("a size has worked");
        let Some(grid) = grid else {
            tracer.proof.iter_mut().try_for_each(|proof| recoding.declare(task, proof))?;
            *grid = Some(recoding.grid(task, self.copy as u64, turn)?);
            return Ok(Outcome::Paused);
        };
        // The copies move up at different times, so only the last size is sure to be the same for all of them.
        let is_last = !self.can_grow && self.untried.is_empty();
        tracer.exports_below = if is_last { Exchange::glue_bound(task, self.shared) } else { 0 };
        let (shape, words) = (grid.shape, recoding.words_of_values.each_ref().map(|words| &words[..]));
        let verdict =
            grid.run_traced(turn, &mut tracer.locating(|var| Edge::in_grid(shape, (0, 0), words, var)))?;
        match verdict {
            Some(false) => return Ok(Outcome::Refuted(tracer.conclude())),
            Some(true) => return recoding.tiling(task, grid, turn).map(Outcome::Tiled),
            None if is_last => self.shared.block_clauses.swap(self.copy, tracer, &mut *grid.search)?,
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
            Some(Step::Judge) => self.judge(turn)?,
            Some(Step::Recode(size)) => self.recode(size, turn)?,
            Some(Step::Search) => return self.search(turn),
            None => return Ok(Outcome::Exhausted),
        }
        Ok(Outcome::Paused)
    }

    fn next_step(&self) -> Ticks {
        let Task { tiles, region, tuning, .. } = self.task;
        match self.next() {
            Some(Step::Judge) if self.largest.is_none() => {
                TileLists::cost(tiles) + patterns::first_cost(tiles.len(), tuning.blocks.most_patterns)
            }
            Some(Step::Judge) => COST_GROWTH * self.judging_cost,
            Some(Step::Recode(size)) => {
                COST_GROWTH * self.judging_cost
                    + TICKS_PER_BLOCK * region.positions() / Ticks::from(size.area())
            }
            _ => self
                .search
                .as_ref()
                .filter(|search| search.grid.is_none())
                .map_or(0, |search| search.recoding.cost()),
        }
    }

    /// Blocks gain by how large they are, and by how many of their patterns could be dropped. That counts for more once
    /// the search has turned out to be hard, and where there are pins but no boundary that would lead a search of cells.
    /// A free rectangle seldom needs a long refutation.
    fn outlook(&self) -> Outlook {
        let (region, tuning) = (self.task.region, &self.task.tuning.blocks);
        let Some(size) = self.largest else { return Outlook::Probing };
        let has_only_pins = region.edges().is_empty() && !region.pins().is_empty();
        let need = if self.has_struggled || has_only_pins { tuning.need } else { 1.0 };
        let gain = need * f64::from(size.area()) * size.trimming.powi(2);
        if gain >= tuning.promising_gain && !region.is_free() {
            Outlook::Promising
        } else if gain >= tuning.unlikely_gain {
            Outlook::Probing
        } else {
            Outlook::Unlikely
        }
    }
}
