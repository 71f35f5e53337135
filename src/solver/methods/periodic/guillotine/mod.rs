//! Piecing a rectangle together from smaller ones with the same border. Answers SAT only.
//!
//! If opposite sides have one colour, any such rectangles fit side by side. The smallest that can be tiled
//! are far easier to search than a large one, and a few of them make up most sizes.

mod plan;
mod sizes;

use plan::Plan;
use rustc_hash::FxHashMap;
use sizes::{Size, cut};

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::solver::cdcl::{RestartPolicy, Strategy};
use crate::solver::grid::{Grid, GridBuilder, Shape};
use crate::solver::model::Task;
use crate::solver::model::{Outcome, Worker};
use crate::solver::model::{PartId, Parts};
use crate::solver::turn::Turn;

use crate::wang::tiling::{Layout, with_cells};
use crate::wang::{Color, Side, TileId, Tiling, Wrap};

/// The side towards which two rectangles lie along each axis.
const TOWARDS: [Side; 2] = [Side::East, Side::South];
/// A larger set would run out of the work that the plan may spend on its areas.
const MOST_TILES: usize = 1024;
const TICKS_PER_TILE: Ticks = 600;
const TICKS_PER_PATCH: Ticks = 2000;
/// A search gets this many times the work of a first trial.
const PATIENCE: Ticks = 4;

pub(crate) struct Guillotine<'a> {
    task: Task<'a>,
    /// The colour of the north and south sides, and of the east and west sides.
    border: [Color; 2],
    plan: Option<Plan>,
    /// The search under way.
    current: Option<(Size, Grid)>,
    searches: u64,
    parts: Parts,
    /// Each rectangle that has been tiled or put together.
    made: FxHashMap<Size, PartId>,
}

impl<'a> Guillotine<'a> {
    /// `None` unless all that the region asks is one colour on the north and south, and one on the east and west.
    pub fn new(task: Task<'a>) -> Option<Self> {
        let (region, mut border) = (task.region, [None; 2]);
        if !region.pins().is_empty()
            || !region.holes().is_empty()
            || region.wrap() != Wrap::NONE
            || task.tiles.len() > MOST_TILES
        {
            return None;
        }
        for run in region.edges() {
            let is_outer = region.position_across(run.x, run.y, run.side).is_none();
            (is_outer && *border[run.side as usize % 2].get_or_insert(run.color) == run.color)
                .then_some(())?;
        }
        let (border, parts, made) = ([border[0]?, border[1]?], Parts::default(), FxHashMap::default());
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
        turn.charge(TICKS_PER_PATCH);
        let preference = task.preference(self.searches);
        // In so small a box, a plain scan finds a tiling in a third of the time that following the conflicts takes.
        let strategy = Strategy {
            sequence: shape.scan(self.searches % 4),
            preference,
            restart_policy: RestartPolicy::Never,
        };
        let allowance = (PATIENCE * task.tuning.trials.ticks_per_cell).saturating_mul(price);
        Ok(builder.finish(strategy, turn)?.allowing(allowance))
    }

    fn keep(&mut self, size: Size, tuples: &[u32]) {
        let parts = &mut self.parts;
        let tiles: Vec<PartId> = tuples.iter().map(|&tile| parts.tile(tile as TileId)).collect();
        let rows: Vec<PartId> =
            tiles.chunks(size[0] as usize).map(|row| parts.line(row, Side::East)).collect();
        self.made.insert(size, parts.line(&rows, Side::South));
    }

    /// A rectangle that the plan has tiled, but for multiples of its period.
    fn assemble(&mut self, size: Size, plan: &Plan) -> PartId {
        let period = plan.period;
        if let Some(&part) = self.made.get(&size) {
            return part;
        }
        let (axis, [first, second]) = match (0..2).find(|&axis| size[axis] >= 2 * period) {
            Some(axis) => (axis, cut(size, axis, size[axis] / period / 2 * period)),
            None => plan.tiled.cuts(size).next().expect("a tiled size has been made or can be cut"),
        };
        let [first, second] = [first, second].map(|part| self.assemble(part, plan));
        let part = self.parts.pair(first, TOWARDS[axis], second);
        self.made.insert(size, part);
        part
    }

    fn tiling(&mut self, plan: &Plan) -> Result<Tiling, Reason> {
        let (region, mut tiling) = (self.task.region, self.task.blank_tiling(Layout::Rows)?);
        let whole = [self.assemble([region.width(), region.height()], plan)];
        with_cells!(&mut tiling.cells, cells => self.parts.lay([&whole[..]].into_iter(), cells, region.width() as usize));
        Ok(tiling)
    }
}

impl Worker for Guillotine<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let Some(mut plan) = self
            .plan
            .take()
            .or_else(|| turn.counting(|ticks| Plan::new(self.task.tiles, self.task.region, ticks)))
        else {
            return Ok(Outcome::Exhausted);
        };
        while !turn.is_out() {
            let (size, mut grid) = match self.current.take() {
                Some(current) => current,
                None if plan.is_done() => return self.tiling(&plan).map(Outcome::Tiled),
                None => {
                    let Some(size) = turn.counting(|ticks| plan.next(ticks)) else {
                        return Ok(Outcome::Exhausted);
                    };
                    (size, self.begin(size, plan.price(size), turn)?)
                }
            };
            let verdict = grid.run(turn)?;
            if verdict.is_none() && !grid.is_spent() {
                self.current = Some((size, grid));
                continue;
            }
            turn.counting(|ticks| plan.settle(size, verdict, ticks));
            if verdict == Some(true) {
                self.keep(size, &grid.search.solution(turn)?);
            }
        }
        self.plan = Some(plan);
        Ok(Outcome::Paused)
    }

    fn next_step(&self) -> Ticks {
        if self.plan.is_none() { TICKS_PER_TILE * self.task.tiles.len() as Ticks } else { 0 }
    }
}
