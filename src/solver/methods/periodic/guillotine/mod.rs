//! Piecing a rectangle together from smaller ones with the same border. Answers SAT only.
//!
//! If opposite sides have one colour, any such rectangles fit side by side. The smallest that can be tiled
//! are far easier to search than a large one, and a few of them make up most sizes.

mod plan;
mod sizes;

use plan::Plan;
use rustc_hash::FxHashMap;
use sizes::{Size, cut};

use crate::solver::OutOfMemory;
use crate::solver::cdcl::{RestartPolicy, Strategy};
use crate::solver::grid::{Grid, Shape};
use crate::solver::model::context::Context;
use crate::solver::model::parts::{PartId, Parts};
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};
use crate::wang::tiling::{Layout, with_cells};
use crate::wang::{Color, Region, RegionBuilder, Side, TileId, Tiling, Wrap};

/// The side towards which two rectangles lie along each axis.
const TOWARDS: [Side; 2] = [Side::East, Side::South];
/// A larger set would run out of the work that the plan may spend on its areas.
const MOST_TILES: usize = 1024;
const TICKS_PER_TILE: Ticks = 600;
const TICKS_PER_PATCH: Ticks = 2000;
/// A search gets this many times the work of a first trial.
const PATIENCE: Ticks = 4;

pub struct Quilts<'a> {
    context: Context<'a>,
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

impl<'a> Quilts<'a> {
    /// `None` unless all that the region asks is one colour on the north and south, and one on the east and west.
    pub fn new(context: Context<'a>) -> Option<Self> {
        let (region, mut border) = (context.region, [None; 2]);
        if !region.pins().is_empty()
            || !region.holes().is_empty()
            || region.wrap() != Wrap::NONE
            || context.tiles().len() > MOST_TILES
        {
            return None;
        }
        for run in region.edges() {
            let is_outer = region.position_across(run.x, run.y, run.side).is_none();
            (is_outer && *border[run.side as usize % 2].get_or_insert(run.color) == run.color)
                .then_some(())?;
        }
        let (border, parts, made) = ([border[0]?, border[1]?], Parts::default(), FxHashMap::default());
        Some(Self { context, border, plan: None, current: None, searches: 0, parts, made })
    }

    fn begin(&mut self, [width, height]: Size, price: u64, effort: &mut Effort) -> Result<Grid, OutOfMemory> {
        let bordered =
            |builder: RegionBuilder, side: Side| builder.border(side, self.border[side as usize % 2]);
        let patch = Side::ALL
            .into_iter()
            .fold(Region::builder(width, height), bordered)
            .build()
            .expect("it is a rectangle");
        let (context, shape) = (self.context, Shape::whole(&patch));
        self.searches += 1;
        effort.ticks += TICKS_PER_PATCH;
        let preference = context.preference(self.searches);
        // In so small a box, a plain scan finds a tiling in a third of the time that following the conflicts takes.
        let strategy = || Strategy {
            sequence: shape.tightest_first(&patch, self.searches),
            preference,
            restart_policy: RestartPolicy::Fixed,
        };
        let allowance = (PATIENCE * context.settings().trial_ticks_per_cell).saturating_mul(price);
        Ok(Grid::new(context, &patch, shape, strategy, effort)?.allowing(allowance))
    }

    fn keep(&mut self, size: Size, mut grid: Grid) {
        let (parts, mut tuples) = (&mut self.parts, Vec::new());
        grid.search.choose_tuples(&mut tuples);
        let tiles: Vec<PartId> = tuples.into_iter().map(|tile| parts.tile(tile as TileId)).collect();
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

    fn tiling(&mut self, plan: &Plan) -> Result<Tiling, OutOfMemory> {
        let (region, mut tiling) = (self.context.region, self.context.blank_tiling(Layout::Rows)?);
        let whole = [self.assemble([region.width(), region.height()], plan)];
        with_cells!(&mut tiling.cells, cells => self.parts.lay([&whole[..]].into_iter(), cells, region.width() as usize));
        Ok(tiling)
    }
}

impl Worker for Quilts<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let end = effort.ticks + budget;
        let Some(mut plan) = self
            .plan
            .take()
            .or_else(|| Plan::new(self.context.tiles(), self.context.region, &mut effort.ticks))
        else {
            return Ok(Outcome::Exhausted);
        };
        while effort.ticks < end {
            let (size, mut grid) = match self.current.take() {
                Some(current) => current,
                None if plan.is_done() => return self.tiling(&plan).map(Outcome::Tiled),
                None => {
                    let Some(size) = plan.next(&mut effort.ticks) else { return Ok(Outcome::Exhausted) };
                    (size, self.begin(size, plan.price(size), effort)?)
                }
            };
            let verdict = grid.run(end.saturating_sub(effort.ticks), effort)?;
            if verdict.is_none() && !grid.is_spent() {
                self.current = Some((size, grid));
                continue;
            }
            plan.settle(size, verdict, &mut effort.ticks);
            if verdict == Some(true) {
                self.keep(size, grid);
            }
        }
        self.plan = Some(plan);
        Ok(Outcome::PAUSED)
    }

    fn next_step(&self) -> Ticks {
        if self.plan.is_none() { TICKS_PER_TILE * self.context.tiles().len() as Ticks } else { 0 }
    }
}
