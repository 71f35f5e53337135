//! A search with blocks of cells as the tiles. Answers SAT or UNSAT.
//!
//! With every valid block the recoding is exact. A block's side carries what its cells say together, and
//! where the region goes on, blocks that cannot be continued are dropped once for all places. So
//! propagation sees what a search of cells would have to learn anew at each of them.

mod patterns;
mod recoding;
mod sizes;

use patterns::{Corners, corners};
use recoding::{Recoding, TICKS_PER_BLOCK};
use sizes::Size;

use super::context::Context;
use super::exchange::Exchange;
use super::grid::Grid;
use super::scribe::Scribe;
use super::technique::{Effort, Outcome, Technique, Ticks};
use crate::solver::OutOfMemory;

/// About how many times the work of judging one size the next takes, and the tables of all kinds of block.
const STEP_UP: Ticks = 2;
const TICKS_PER_TILE: Ticks = 10_000;

pub struct Blocks<'a> {
    context: Context<'a>,
    corners: Corners,
    /// Each is a line larger than the one before. The last is the best that has not been ruled out.
    sizes: Vec<Size>,
    stage: Stage,
    /// The work of judging the last size.
    judging_cost: Ticks,
    scribe: Scribe<'a>,
    member: usize,
}

enum Stage {
    Judging,
    Recoding,
    Searching(Box<Recoding>, Option<Grid>),
}

impl<'a> Blocks<'a> {
    /// Each `member` makes the same blocks, prefers other ones, and shares its better clauses.
    pub fn new(context: Context<'a>, member: usize) -> Self {
        let mut scribe = Scribe::unobserved(context);
        scribe.shares_below = Exchange::glue_bound(context);
        let judging_cost = TICKS_PER_TILE * context.tiles().len() as Ticks;
        let (corners, sizes) = Default::default();
        Self { context, corners, sizes, stage: Stage::Judging, judging_cost, scribe, member }
    }

    fn judge_next_size(&mut self, effort: &mut Effort) {
        let before = effort.ticks;
        if self.sizes.is_empty() {
            self.corners = corners(self.context.tiles());
        }
        match Size::after(self.sizes.last(), self.context, &self.corners, effort) {
            Some(size) => {
                self.sizes.push(size);
                self.judging_cost = effort.ticks - before;
            }
            None => self.stage = Stage::Recoding,
        }
    }

    fn recode(&mut self, effort: &mut Effort) -> Result<(), OutOfMemory> {
        let (context, size) = (self.context, self.sizes.last().expect("a size is left"));
        // Its search will need more than this, and the list of blocks needs less.
        context.memory().claim(8 * context.region.positions())?;
        match Recoding::new(context, &self.corners, size.sides, effort)
            .filter(|recoding| recoding.is_dense(context))
        {
            Some(recoding) => self.stage = Stage::Searching(Box::new(recoding), None),
            // Blocks at the border or by a hole have more patterns, and other words.
            None => drop(self.sizes.pop()),
        }
        Ok(())
    }
}

impl Technique for Blocks<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let context = self.context;
        let Stage::Searching(recoding, grid) = &mut self.stage else {
            match self.stage {
                Stage::Judging => self.judge_next_size(effort),
                _ => self.recode(effort)?,
            }
            return Ok(if self.sizes.is_empty() { Outcome::Exhausted } else { Outcome::PAUSED });
        };
        let grid = match grid {
            Some(grid) => grid,
            None => {
                self.scribe.proof.iter_mut().for_each(|proof| recoding.declare(context, proof));
                grid.insert(recoding.grid(context, self.member as u64, effort)?)
            }
        };
        Ok(
            match grid.run_for(
                &mut self.scribe,
                recoding.word_numbers.each_ref().map(Vec::as_slice),
                None,
                budget,
                effort,
            )? {
                None => {
                    grid.search
                        .teach(context.shared.block_clauses.swap(self.member, &mut self.scribe.outbox));
                    Outcome::PAUSED
                }
                Some(false) => Outcome::Refuted(self.scribe.conclude()),
                Some(true) => Outcome::Tiled(recoding.tiling(context, grid)?),
            },
        )
    }

    fn next_step(&self) -> Ticks {
        let blocks = self.context.region.positions() / self.sizes.last().map_or(4, |size| size.area() as u64);
        match &self.stage {
            // Judging is in vain until there is time for the blocks themselves.
            Stage::Judging if self.sizes.is_empty() => self.judging_cost + TICKS_PER_BLOCK * blocks / 4,
            Stage::Judging => STEP_UP * self.judging_cost,
            Stage::Recoding => STEP_UP * self.judging_cost + TICKS_PER_BLOCK * blocks,
            Stage::Searching(recoding, None) => recoding.cost(),
            Stage::Searching(_, Some(_)) => 0,
        }
    }

    /// Blocks pay by how large they are, and by how many of them could be dropped. They pay most in a
    /// refutation, which a large free rectangle seldom has.
    fn promise(&self) -> f32 {
        let Some(size) = self.sizes.last() else { return 1.0 };
        let gain = size.area().min(16.0) / 4.0 * size.trimming.min(4.0).powi(2) / 2.0;
        gain.min(if self.context.region.is_free() { 2.0 } else { f32::MAX })
    }
}
