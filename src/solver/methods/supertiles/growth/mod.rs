//! Growing a large tiling from the blocks of a smaller one, round by round. Answers SAT only.
//!
//! An aperiodic set allows many blocks that lead nowhere, and a search finds that out only far away. But
//! the blocks in the middle of a tiling have all been seen to continue, and where a set is orderly they are
//! few. With those as its tiles, a search of the same length covers a much larger square.

mod harvest;
mod round;

use harvest::Harvest;
use round::Round;

use crate::solver::cdcl::{RestartPolicy, Strategy, TableSettings};
use crate::solver::grid::{Grid, Shape, cut_holes};
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};
use crate::solver::{Claim, OutOfMemory};
use crate::wang::tiling::{Layout, with_cells};
use crate::wang::{Region, TileId, Wrap};

/// A level is given up after so many rounds have failed on its blocks.
const MOST_FAILURES: u32 = 3;
const STEADY_LEVELS: usize = 4;
/// What the remaining rounds take once they go well.
const TICKS_PER_CELL: Ticks = 10;

/// The numbers that steer growth.
#[derive(Clone, Copy, Debug)]
pub struct GrowthSettings {
    /// The side of the first square, which is searched cell by cell. At least 8.
    pub first_side: usize,
    /// A square is cut into blocks of which so many make its side. At least 2.
    pub blocks_across: usize,
    /// Blocks are made smaller until each is seen this often on average, or too many would be missing.
    pub windows_per_block: usize,
    /// The work that a round may take for each block that it lays.
    pub ticks_per_block: Ticks,
    /// How the tables of blocks are stored, also of fused ones. A block tells its neighbours much, so it pays to wait for one.
    pub tables: TableSettings,
}

/// A tiled square, row by row.
pub struct Sample {
    side: usize,
    tiles: Vec<TileId>,
    _claim: Claim,
}

impl Sample {
    fn blank(context: Context<'_>, side: usize) -> Result<Self, OutOfMemory> {
        let claim = context.memory().claim((side * side * size_of::<TileId>()) as u64)?;
        Ok(Self { side, tiles: vec![0; side * side], _claim: claim })
    }

    fn row(&self, y: usize) -> &[TileId] {
        &self.tiles[y * self.side..][..self.side]
    }
}

/// A sample, the side of the blocks to take from it next, and the rounds that have failed on it.
struct Level {
    sample: Sample,
    size: usize,
    failures: u32,
}

enum Stage {
    Idle,
    Seeding(Grid),
    Harvesting(Harvest, Claim),
    /// With the side of the next sample, unless the round tiles the region itself.
    Searching(Round, Claim, Option<usize>),
}

pub struct Growth<'a> {
    context: Context<'a>,
    settings: GrowthSettings,
    /// Each has grown from the one before.
    levels: Vec<Level>,
    stage: Stage,
    first_side: usize,
    attempts: u64,
    failures: u32,
}

impl<'a> Growth<'a> {
    /// `None` if the region wraps.
    pub fn new(context: Context<'a>) -> Option<Self> {
        let (settings, stage) = (context.settings().growth, Stage::Idle);
        let growth = Self {
            context,
            settings,
            levels: Vec::new(),
            stage,
            first_side: settings.first_side,
            attempts: 0,
            failures: 0,
        };
        (context.region.wrap() == Wrap::NONE && growth.has_room()).then_some(growth)
    }

    fn shorter_side(&self) -> usize {
        self.context.region.width().min(self.context.region.height()) as usize
    }

    /// Whether the first square is much less than the region.
    fn has_room(&self) -> bool {
        2 * self.first_side <= self.shorter_side()
    }

    /// The work that a search of so many nodes may take. It grows as failures show that the set is hard.
    fn allowance(&self, shape: Shape) -> Ticks {
        shape.places() * self.settings.ticks_per_block * Ticks::from(1 + self.failures / 8)
    }

    fn begin(&mut self, effort: &mut Effort) -> Result<Stage, OutOfMemory> {
        let context = self.context;
        self.attempts += 1;
        // There is no point in rounds that lead to a tiling which does not fit.
        context.memory().claim(context.tiling_bytes())?;
        let Some(Level { sample, size, .. }) = self.levels.last() else {
            let (square, preference) = (square(self.first_side), context.preference(self.attempts));
            let shape = Shape::whole(&square);
            let strategy =
                || Strategy { sequence: shape.outward(), preference, restart_policy: RestartPolicy::Stable };
            let grid = Grid::new(context, &square, shape, strategy, effort)?;
            return Ok(Stage::Seeding(grid.allowing(self.allowance(shape))));
        };
        // Near its border a tiling has blocks that lead nowhere.
        let harvest = Harvest::new(context.tiles(), sample, *size, sample.side / 8);
        effort.ticks += (sample.side * size) as Ticks;
        Ok(Stage::Harvesting(harvest, context.memory().claim(0)?))
    }

    fn start_round(
        &mut self,
        harvest: Harvest,
        claim: Claim,
        effort: &mut Effort,
    ) -> Result<Stage, OutOfMemory> {
        let (context, sample) = (self.context, &self.levels.last().expect("a harvest has a sample").sample);
        // Sides double, but the last sample need be only half the region.
        let last = self.shorter_side().div_ceil(2);
        let next = (sample.side < last * 7 / 8).then(|| last.min(2 * sample.side));
        let (target, preference) = (next.map(square), context.preference(self.attempts).unweighted());
        let mut round = Round::new(
            context,
            target.as_ref().unwrap_or(context.region),
            (sample, harvest),
            preference,
            effort,
        )?;
        round.grid.allowance = self.allowance(round.grid.shape);
        Ok(Stage::Searching(round, claim, next))
    }

    fn add_level(&mut self, sample: Sample) {
        self.levels.push(Level {
            size: (sample.side / self.settings.blocks_across).max(2),
            sample,
            failures: 0,
        });
    }

    /// Goes on with smaller blocks, or from an earlier sample, or from a larger first square.
    fn retreat(&mut self, is_failure: bool) {
        self.failures += u32::from(is_failure);
        while let Some(level) = self.levels.last_mut() {
            level.failures += u32::from(is_failure);
            level.size = level.size * 3 / 4;
            // With much smaller blocks a round would be as long a search as one of cells.
            let least_size = (level.sample.side / (2 * self.settings.blocks_across)).max(1) + 1;
            if level.size >= least_size && level.failures < MOST_FAILURES {
                return;
            }
            self.levels.pop();
        }
        self.first_side = self.first_side * 3 / 2;
    }

    fn step(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let context = self.context;
        match std::mem::replace(&mut self.stage, Stage::Idle) {
            Stage::Idle if self.levels.is_empty() && !self.has_room() => return Ok(Outcome::Exhausted),
            Stage::Idle => self.stage = self.begin(effort)?,
            Stage::Seeding(mut grid) => match grid.run(budget, effort)? {
                None if !grid.is_spent() => self.stage = Stage::Seeding(grid),
                None => self.failures += 1,
                Some(false) => return Ok(Outcome::Exhausted),
                Some(true) => {
                    let (mut sample, mut tuples) = (Sample::blank(context, self.first_side)?, Vec::new());
                    grid.search.choose_tuples(&mut tuples);
                    sample.tiles.iter_mut().zip(tuples).for_each(|(tile, tuple)| *tile = tuple as TileId);
                    self.add_level(sample);
                }
            },
            Stage::Harvesting(harvest, _)
                if harvest.origins.len() * self.settings.windows_per_block > harvest.windows() =>
            {
                self.retreat(false);
            }
            Stage::Harvesting(harvest, claim) if harvest.is_done() => {
                self.stage = self.start_round(harvest, claim, effort)?
            }
            Stage::Harvesting(mut harvest, mut claim) => {
                let sample = &self.levels.last().expect("a harvest has a sample").sample;
                claim.resize(Harvest::BYTES_PER_BLOCK * (harvest.origins.len() + sample.side) as u64)?;
                effort.ticks += harvest.take_row(sample);
                self.stage = Stage::Harvesting(harvest, claim);
            }
            Stage::Searching(mut round, claim, next) => {
                let verdict = round.grid.run(budget, effort)?;
                // A round that falls far behind its allowance seldom catches up.
                let (whole, left) = (self.allowance(round.grid.shape), round.grid.allowance);
                let is_on_course =
                    left > 0 && (whole - left) as f32 <= whole as f32 * (0.2 + round.grid.search.progress());
                match verdict {
                    None if is_on_course => self.stage = Stage::Searching(round, claim, next),
                    Some(true) => return self.finish_round(round, next, effort),
                    _ => self.retreat(true),
                }
            }
        }
        Ok(Outcome::PAUSED)
    }

    fn finish_round(
        &mut self,
        mut round: Round,
        next: Option<usize>,
        effort: &mut Effort,
    ) -> Result<Outcome, OutOfMemory> {
        let (context, sample) = (self.context, &self.levels.last().expect("a round has a sample").sample);
        let Some(side) = next else {
            let (mut tiling, width) = (context.blank_tiling(Layout::Rows)?, context.region.width() as usize);
            let is_whole =
                with_cells!(&mut tiling.cells, cells => round.lay(context.tiles(), sample, cells, width));
            cut_holes(context.region, &mut tiling);
            return Ok(if is_whole { Outcome::Tiled(tiling) } else { Outcome::Exhausted });
        };
        let mut grown = Sample::blank(context, side)?;
        effort.ticks += (side * side) as Ticks;
        if !round.lay(context.tiles(), sample, &mut grown.tiles, side) {
            return Ok(Outcome::Exhausted);
        }
        self.add_level(grown);
        Ok(Outcome::PAUSED)
    }
}

fn square(side: usize) -> Region {
    Region::rectangle(side as u32, side as u32).expect("a sample is smaller than the region")
}

impl Worker for Growth<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let end = effort.ticks + budget;
        while effort.ticks < end {
            match self.step(end - effort.ticks, effort)? {
                Outcome::Paused { .. } => {}
                outcome => return Ok(outcome),
            }
        }
        // After a few rounds in a row have succeeded, the rest usually do.
        let is_steady = self.context.region.is_free()
            && self.levels.len() >= STEADY_LEVELS
            && self.levels.len() > self.failures as usize;
        Ok(Outcome::Paused { remaining: is_steady.then(|| TICKS_PER_CELL * self.context.region.positions()) })
    }

    /// Each round that succeeds makes the next more likely to, but a sample knows nothing of conditions.
    fn promise(&self) -> f32 {
        let by_levels =
            if self.context.region.is_free() { (1 << (2 * self.levels.len().min(3))) as f32 } else { 0.25 };
        by_levels / (1.0 + self.failures.min(60) as f32 / 2.0)
    }
}
