//! A search with square blocks as the tiles. Answers SAT or UNSAT.
//!
//! With every valid block the recoding is exact. A block's side carries what its cells say together, and
//! where the region goes on, blocks that cannot be continued are dropped once for all places. So
//! propagation sees what a search of cells would have to learn anew at each of them.

mod patterns;
mod recoding;

use patterns::corners;
use recoding::{Recoding, TICKS_PER_BLOCK};

use super::context::Context;
use super::exchange::Exchange;
use super::grid::Grid;
use super::scribe::Scribe;
use super::technique::{Effort, Outcome, Technique, Ticks};
use crate::solver::OutOfMemory;

/// About how many times the work of the patterns of one size those of the next take.
const STEP_UP: Ticks = 4;
/// Where even blocks of this side are few, propagation on cells does as well.
const LARGEST_SIZE: u32 = 8;
/// Fewer blocks than this along an axis would mostly be ones that cannot be continued.
const LEAST_BLOCKS_ACROSS: u32 = 2;

pub struct Blocks<'a> {
    context: Context<'a>,
    /// The largest blocks so far that are small enough.
    best: Option<Recoding>,
    /// The work of trying the next size, unless none is worth it.
    next_size_cost: Option<Ticks>,
    grid: Option<Grid>,
    scribe: Scribe<'a>,
    member: usize,
}

impl<'a> Blocks<'a> {
    /// Each `member` makes the same blocks, prefers other ones, and shares its better clauses.
    pub fn new(context: Context<'a>, member: usize) -> Self {
        let mut scribe = Scribe::unobserved(context);
        scribe.shares_below = Exchange::glue_bound(context);
        let cost = TICKS_PER_BLOCK * context.region.positions() / 4 + 20_000 * context.tiles().len() as Ticks;
        Self { context, best: None, next_size_cost: Some(cost), grid: None, scribe, member }
    }

    fn try_next_size(&mut self, effort: &mut Effort) {
        let (context, region, before) = (self.context, self.context.region, effort.ticks);
        let size = self.best.as_ref().map_or(2, |best| best.size + 1);
        let has_room =
            size <= LARGEST_SIZE && LEAST_BLOCKS_ACROSS * size <= region.width().min(region.height());
        let larger =
            has_room.then(|| Recoding::new(context, &corners(context.tiles()), size, effort)).flatten();
        let larger = larger.filter(|recoding| recoding.is_dense(context));
        self.next_size_cost = larger.is_some().then_some(STEP_UP * (effort.ticks - before));
        self.best = larger.or(self.best.take());
    }
}

impl Technique for Blocks<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let context = self.context;
        if self.next_size_cost.is_some() {
            // Its search will need more than this, and the list of blocks needs less.
            context.memory().claim(8 * context.region.positions())?;
            self.try_next_size(effort);
            return Ok(if self.best.is_some() { Outcome::PAUSED } else { Outcome::Exhausted });
        }
        let recoding = self.best.as_ref().expect("a size has been chosen");
        let grid = match &mut self.grid {
            Some(grid) => grid,
            None => {
                self.scribe.proof.iter_mut().for_each(|proof| recoding.declare(context, proof));
                self.grid.insert(recoding.grid(context, self.member as u64, effort)?)
            }
        };
        Ok(match grid.run_for(&mut self.scribe, [&recoding.word_numbers; 2], None, budget, effort)? {
            None => {
                grid.search.teach(context.shared.block_clauses.swap(self.member, &mut self.scribe.outbox));
                Outcome::PAUSED
            }
            Some(false) => Outcome::Refuted(self.scribe.conclude()),
            Some(true) => Outcome::Tiled(recoding.tiling(context, grid)?),
        })
    }

    fn next_step(&self) -> Ticks {
        let grid_cost = || self.best.as_ref().filter(|_| self.grid.is_none()).map_or(0, Recoding::cost);
        self.next_size_cost.unwrap_or_else(grid_cost)
    }

    /// Blocks pay by how large they are, and by how many of them could be dropped. They pay most in a
    /// refutation, which a large free rectangle seldom has.
    fn promise(&self) -> f32 {
        let Some(recoding) = &self.best else { return 1.0 };
        let (region, least) = (self.context.region, if self.next_size_cost.is_some() { 0.5 } else { 0.0 });
        let gain = (recoding.size.min(4) as f32 / 2.0).powi(3) * recoding.trimming().min(4.0).powi(2) / 8.0;
        gain.clamp(least, if region.is_free() { 2.0 } else { f32::MAX })
    }
}
