//! Growing a large tiling from the blocks of a smaller one, round by round. Answers SAT only.
//!
//! An aperiodic set allows many blocks that lead nowhere, and a search finds that out only far away. But
//! the blocks in the middle of a tiling have all been seen to continue, and where a set is orderly they are
//! few. With those as its tiles, a search of the same length covers a much larger square.

mod harvest;
mod round;

use harvest::Harvest;
use round::Round;

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::schedule::Outlook;
use crate::solver::cdcl::{RestartPolicy, Strategy};
use crate::solver::grid::{Grid, GridBuilder, Shape, cut_holes};
use crate::solver::model::Task;
use crate::solver::model::{Outcome, Worker};
use crate::solver::tuning::SupertileTuning;
use crate::solver::turn::Turn;
use crate::solver::{Claim, OutOfMemory};
use crate::wang::tiling::{Layout, with_cells};
use crate::wang::{Region, TileId};

/// A level is given up after so many rounds have failed on its blocks.
const MOST_FAILURES: u32 = 3;
const STEADY_LEVELS: usize = 4;
/// What the remaining rounds take once they go well.
const TICKS_PER_CELL: Ticks = 10;

/// A tiled square, row by row.
pub struct Sample {
    side: usize,
    tiles: Vec<TileId>,
    _claim: Claim,
}

impl Sample {
    fn blank(task: Task<'_>, side: usize) -> Result<Self, OutOfMemory> {
        let claim = task.memory.claim((side * side * size_of::<TileId>()) as u64)?;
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

pub(crate) struct Growth<'a> {
    task: Task<'a>,
    settings: SupertileTuning,
    /// Each has grown from the one before.
    levels: Vec<Level>,
    stage: Stage,
    first_side: usize,
    attempts: u64,
    failures: u32,
}

impl<'a> Growth<'a> {
    /// The region must be free. `None` if it is too small.
    pub fn new(task: Task<'a>) -> Option<Self> {
        let (settings, stage) = (task.tuning.supertiles, Stage::Idle);
        let growth = Self {
            task,
            settings,
            levels: Vec::new(),
            stage,
            first_side: settings.first_side,
            attempts: 0,
            failures: 0,
        };
        (growth.has_room()).then_some(growth)
    }

    fn shorter_side(&self) -> usize {
        self.task.region.width().min(self.task.region.height()) as usize
    }

    /// Whether the first square is much less than the region.
    fn has_room(&self) -> bool {
        2 * self.first_side <= self.shorter_side()
    }

    /// The work that a search of so many nodes may take. It grows as failures show that the set is hard.
    fn allowance(&self, shape: Shape) -> Ticks {
        shape.places() * self.settings.ticks_per_block * Ticks::from(1 + self.failures / 8)
    }

    fn begin(&mut self, turn: &mut Turn<'_>) -> Result<Stage, Reason> {
        let task = self.task;
        self.attempts += 1;
        // There is no point in rounds that lead to a tiling which does not fit.
        task.check_room_for_tiling()?;
        let Some(Level { sample, size, .. }) = self.levels.last() else {
            let (shape, preference) =
                (Shape::whole(&square(self.first_side)), task.preference(self.attempts));
            let strategy = Strategy {
                sequence: shape.outward(task.memory)?,
                preference,
                restart_policy: RestartPolicy::Stable,
            };
            let grid = GridBuilder::of_cells(task, shape, turn)?.finish(strategy, turn)?;
            return Ok(Stage::Seeding(grid.allowing(self.allowance(shape))));
        };
        // Near its border a tiling has blocks that lead nowhere.
        let harvest = Harvest::new(task.tiles, sample, *size, sample.side / 8);
        turn.charge((sample.side * size) as Ticks);
        Ok(Stage::Harvesting(harvest, task.memory.claim(0)?))
    }

    fn start_round(&mut self, harvest: Harvest, claim: Claim, turn: &mut Turn<'_>) -> Result<Stage, Reason> {
        let (task, sample) = (self.task, &self.levels.last().expect("a harvest has a sample").sample);
        // Sides double, but the last sample need be only half the region.
        let last = self.shorter_side().div_ceil(2);
        let next = (sample.side < last * 7 / 8).then(|| last.min(2 * sample.side));
        let (target, preference) = (next.map(square), task.preference(self.attempts).unweighted());
        let mut round = Round::new(task, target.as_ref().unwrap_or(task.region), harvest, preference, turn)?;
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

    fn take_step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let task = self.task;
        match std::mem::replace(&mut self.stage, Stage::Idle) {
            Stage::Idle if self.levels.is_empty() && !self.has_room() => return Ok(Outcome::Exhausted),
            Stage::Idle => self.stage = self.begin(turn)?,
            Stage::Seeding(mut grid) => match grid.run(turn)? {
                None if !grid.is_spent() => self.stage = Stage::Seeding(grid),
                None => self.failures += 1,
                Some(false) => return Ok(Outcome::Exhausted),
                Some(true) => {
                    let (mut sample, tuples) =
                        (Sample::blank(task, self.first_side)?, grid.search.solution(turn)?);
                    sample.tiles.iter_mut().zip(&tuples).for_each(|(tile, &tuple)| *tile = tuple as TileId);
                    self.add_level(sample);
                }
            },
            Stage::Harvesting(harvest, _)
                if harvest.origins.len() * self.settings.windows_per_block > harvest.windows() =>
            {
                self.retreat(false);
            }
            Stage::Harvesting(harvest, claim) if harvest.is_done() => {
                self.stage = self.start_round(harvest, claim, turn)?
            }
            Stage::Harvesting(mut harvest, mut claim) => {
                let sample = &self.levels.last().expect("a harvest has a sample").sample;
                claim.resize(Harvest::BYTES_PER_BLOCK * (harvest.origins.len() + sample.side) as u64)?;
                turn.charge(harvest.take_row(sample));
                self.stage = Stage::Harvesting(harvest, claim);
            }
            Stage::Searching(mut round, claim, next) => {
                let verdict = round.grid.run(turn)?;
                // A round that falls far behind its allowance seldom catches up.
                let (whole, left) = (self.allowance(round.grid.shape), round.grid.allowance);
                let is_on_course =
                    left > 0 && (whole - left) as f32 <= whole as f32 * (0.2 + round.grid.search.progress());
                match verdict {
                    None if is_on_course => self.stage = Stage::Searching(round, claim, next),
                    Some(true) => return self.finish_round(round, next, turn),
                    _ => self.retreat(true),
                }
            }
        }
        Ok(Outcome::Paused)
    }

    fn finish_round(
        &mut self,
        round: Round,
        next: Option<usize>,
        turn: &mut Turn<'_>,
    ) -> Result<Outcome, Reason> {
        let (task, sample) = (self.task, &self.levels.last().expect("a round has a sample").sample);
        let chosen = round.grid.search.solution(turn)?;
        let Some(side) = next else {
            let (mut tiling, width) = (task.blank_tiling(Layout::Rows)?, task.region.width() as usize);
            let is_whole =
                with_cells!(&mut tiling.cells, cells => round.lay(&chosen, task.tiles, sample, cells, width));
            cut_holes(task.region, &mut tiling);
            return Ok(if is_whole { Outcome::Tiled(tiling) } else { Outcome::Exhausted });
        };
        let mut grown = Sample::blank(task, side)?;
        turn.charge((side * side) as Ticks);
        if !round.lay(&chosen, task.tiles, sample, &mut grown.tiles, side) {
            return Ok(Outcome::Exhausted);
        }
        self.add_level(grown);
        Ok(Outcome::Paused)
    }
}

fn square(side: usize) -> Region {
    Region::rectangle(side as u32, side as u32).expect("a sample is smaller than the region")
}

impl Worker for Growth<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        self.take_step(turn)
    }

    /// Each round that succeeds makes the next more likely to.
    fn outlook(&self) -> Outlook {
        let (levels, failures) = (self.levels.len(), self.failures as usize);
        if levels >= STEADY_LEVELS && levels > failures {
            Outlook::OnCourse { remaining: TICKS_PER_CELL * self.task.region.positions() }
        } else if 1 << (2 * levels.min(3)) >= 4 + 2 * failures {
            Outlook::Promising
        } else if failures > 8 + 16 * levels {
            Outlook::Unlikely
        } else {
            Outlook::Probing
        }
    }
}
