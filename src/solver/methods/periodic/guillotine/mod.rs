//! Putting a bordered rectangle together from smaller ones with the same border. Answers SAT only.
//!
//! **The idea.** Let the region ask for one colour on its north and south sides and one on its east and west sides, as a
//! box that is packed with polyominoes does. Then any two tiled rectangles with that border and the same height fit side
//! by side, and two of the same width fit one above the other. Small rectangles are far easier to search than a large one,
//! and a few of them make up most sizes. For example, L-trominoes tile 3 × 2 and 2 × 3 cells. Three of the first make 3 × 6,
//! two of the second make 2 × 6, and those two make 5 × 6.
//!
//! The [`Plan`] says which size to search next. Once the region can be cut into tiled sizes by straight cuts from side to
//! side, which are called *guillotine cuts*, its tiling is written by copying.
//!
//! **Why it is right.** Each cut has the border's colour on both sides. Some rectangles have only tilings without such a
//! cut, so a failure shows nothing.

mod plan;
mod sizes;

use plan::Plan;
use sizes::{Size, cut};

use crate::collections::ClaimedMap;
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::cdcl::{RestartPolicy, Strategy};
use crate::solver::grid::{Grid, GridBuilder, PartId, Parts, SCANS, Shape};
use crate::solver::model::{Outcome, Task, Worker};
use crate::solver::turn::Turn;
use crate::wang::{Color, Side, TileId, Wrap};

/// The side towards which two rectangles lie along each axis.
const TOWARDS: [Side; 2] = [Side::East, Side::South];
/// The work of making the plan, for each tile, and that of beginning a search, beside its grid.
const TICKS_PER_TILE: Ticks = 600;
const TICKS_PER_SEARCH: Ticks = 2000;

pub(crate) struct Guillotine<'a> {
    task: Task<'a>,
    /// The colour of the north and south sides, and of the east and west sides.
    border: [Color; 2],
    /// `None` before the first turn.
    plan: Option<Plan>,
    /// The search under way.
    current: Option<(Size, Grid)>,
    searches: u64,
    parts: Parts,
    /// Each rectangle that has been tiled or put together.
    made: ClaimedMap<Size, PartId>,
}

impl<'a> Guillotine<'a> {
    /// `None` unless all that the region asks is one colour on the north and south, and one on the east and west.
    pub fn new(task: Task<'a>) -> Option<Self> {
        let Task { tiles, region, tuning, memory, .. } = task;
        let is_plain_box =
            region.pins().is_empty() && region.holes().is_empty() && region.wrap() == Wrap::NONE;
        if !is_plain_box || tiles.len() > tuning.guillotine.most_tiles {
            return None;
        }
        let mut border = [None; 2];
        for run in region.edges() {
            let is_outer = region.position_across(run.x, run.y, run.side).is_none();
            if !is_outer || *border[run.side as usize % 2].get_or_insert(run.color) != run.color {
                return None;
            }
        }
        let (border, parts, made) = ([border[0]?, border[1]?], Parts::new(memory), ClaimedMap::new(memory));
        Some(Self { task, border, plan: None, current: None, searches: 0, parts, made })
    }

    fn begin(&mut self, [width, height]: Size, price: u64, turn: &mut Turn<'_>) -> Result<Grid, Reason> {
        let (task, shape) = (self.task, Shape::rectangle(width, height));
        let mut builder = GridBuilder::of_cells(task, shape, turn)?;
        for x in 0..width {
            builder.fix(x, 0, Side::North, self.border[0])?;
            builder.fix(x, height - 1, Side::South, self.border[0])?;
        }
        for y in 0..height {
            builder.fix(0, y, Side::West, self.border[1])?;
            builder.fix(width - 1, y, Side::East, self.border[1])?;
        }
        self.searches += 1;
        turn.charge(TICKS_PER_SEARCH);
        let preference = task.preference(self.searches);
        // In so small a box, a plain scan finds a tiling in a third of the time that following the conflicts takes.
        let strategy = Strategy {
            sequence: shape.scan(self.searches % (SCANS / 2)),
            preference,
            restart_policy: RestartPolicy::Never,
        };
        let allowance = task.tuning.guillotine.ticks_per_cell.saturating_mul(price);
        Ok(builder.finish(strategy, turn)?.allowing(allowance))
    }

    /// The part for a size that the plan has tiled, or that is longer than such a size by multiples of its period.
    fn assemble(&mut self, size: Size, plan: &Plan) -> Result<PartId, OutOfMemory> {
        if let Some(&part) = self.made.get(&size) {
            return Ok(part);
        }
        // Cutting a long side near its middle leaves few different sizes, and keeps the recursion shallow.
        let (axis, [first, second]) = match (0..2).find(|&axis| size[axis] >= 2 * plan.period) {
            Some(axis) => (axis, cut(size, axis, size[axis] / plan.period / 2 * plan.period)),
            None => plan.tiled.cuts(size).next().expect("a tiled size has been made or can be cut"),
        };
        let (first, second) = (self.assemble(first, plan)?, self.assemble(second, plan)?);
        let part = self.parts.pair(first, TOWARDS[axis], second)?;
        self.made.insert(size, part).map(|_| part)
    }

    /// Begins the next search of the plan, or goes on with the one under way.
    fn follow(&mut self, plan: &mut Plan, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let Some((size, grid)) = &mut self.current else {
            if plan.is_done() {
                let whole = self.assemble([self.task.region.width(), self.task.region.height()], plan)?;
                return self.parts.tiling(self.task, &[whole], 1, turn).map(Outcome::Tiled);
            }
            let Some(size) = plan.next(turn) else { return Ok(Outcome::Exhausted) };
            self.current = Some((size, self.begin(size, plan.price(size), turn)?));
            return Ok(Outcome::Paused);
        };
        let verdict = grid.run(turn)?;
        if verdict == Some(true) {
            let tiles = grid.search.solution(turn)?;
            self.made.insert(*size, self.parts.store(*size, tiles.iter().map(|&tile| tile as TileId))?)?;
        }
        if verdict.is_some() || grid.is_spent() {
            plan.settle(*size, verdict, turn)?;
            self.current = None;
        }
        Ok(Outcome::Paused)
    }
}

impl Worker for Guillotine<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let plan = match self.plan.take() {
            None => Plan::new(self.task, turn)?,
            plan => plan,
        };
        let Some(mut plan) = plan else { return Ok(Outcome::Exhausted) };
        let outcome = self.follow(&mut plan, turn);
        self.plan = Some(plan);
        outcome
    }

    fn next_step(&self) -> Ticks {
        if self.plan.is_none() { TICKS_PER_TILE * self.task.tiles.len() as Ticks } else { 0 }
    }
}
