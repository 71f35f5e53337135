//! Growing a large tiling from the patches of a smaller one, round by round.
//!
//! It begins with a *sample*: a small square, which is searched cell by cell. The square windows in the middle of a sample
//! have all been seen to continue, and they are the supertiles with which the next *round* tiles a square of twice the
//! side. That is the next sample. For example, a sample of side 96 gives supertiles of side 6, and 32 × 32 of those give
//! a sample of side 192. The last round tiles the region itself.
//!
//! A sample may lack a supertile that a larger square needs. So if a round fails, it is tried with smaller supertiles,
//! then from the sample before, and at last from a larger first square.

mod sample;

use sample::{Sample, WindowScan, seams_match};

use super::SupertileSearch;
use crate::collections::ClaimedVec;
use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::cdcl::{RestartPolicy, Strategy};
use crate::solver::grid::{Grid, GridBuilder, Parts, Shape, cut_holes};
use crate::solver::model::{Outcome, Task, Worker};
use crate::solver::turn::Turn;
use crate::wang::TileId;
use crate::wang::tiling::{Cell, Layout, with_cells};

/// What the remaining rounds take for each cell of the region, once they go well.
const TICKS_PER_CELL: Ticks = 10;

/// A sample, the side of the supertiles to take from it next, and the rounds that have failed on it.
struct Level {
    sample: Sample,
    size: usize,
    failures: u32,
}

enum Stage {
    /// The next step begins a first square if there is no sample, and else a scan of the last one.
    Between,
    FirstSquare(Grid),
    Scan(Box<WindowScan>),
    Round(SupertileSearch),
}

pub(crate) struct Growth<'a> {
    task: Task<'a>,
    /// Each has grown from the one before, so there are only a few.
    levels: Vec<Level>,
    stage: Stage,
    first_side: usize,
    attempts: u64,
    failures: u32,
}

impl<'a> Growth<'a> {
    /// The region must be free. `None` if it is too small.
    pub fn new(task: Task<'a>) -> Option<Self> {
        let first_side = task.tuning.growth.first_side;
        let growth =
            Self { task, levels: Vec::new(), stage: Stage::Between, first_side, attempts: 0, failures: 0 };
        (first_side <= growth.last_side()).then_some(growth)
    }

    /// The side of a sample from which the region itself can be tiled.
    fn last_side(&self) -> usize {
        (self.task.region.width().min(self.task.region.height()) as usize).div_ceil(2)
    }

    /// The side of the sample that grows from this one. `None` if this one is about large enough for the region.
    fn next_side(&self, sample: &Sample) -> Option<usize> {
        (sample.side < self.last_side() * 7 / 8).then(|| self.last_side().min(2 * sample.side))
    }

    fn last_level(&self) -> &Level {
        self.levels.last().expect("a round has a sample")
    }

    /// The work that a search may take. It grows as failures show that the set is hard.
    fn allowance(&self, shape: Shape) -> Ticks {
        let tuning = &self.task.tuning.growth;
        (shape.places() * tuning.ticks_per_place)
            .saturating_mul((1 + self.failures / tuning.failures_per_raise).into())
    }

    fn begin(&mut self, turn: &mut Turn<'_>) -> Result<Stage, Reason> {
        let task = self.task;
        self.attempts += 1;
        // There is no point in rounds that lead to a tiling which does not fit.
        task.check_room_for_tiling()?;
        if let Some(Level { sample, size, .. }) = self.levels.last() {
            return WindowScan::new(task, sample, *size, turn).map(|scan| Stage::Scan(Box::new(scan)));
        }
        let (shape, preference) = (
            Shape::rectangle(self.first_side as u32, self.first_side as u32),
            task.preference(self.attempts),
        );
        let strategy = Strategy {
            sequence: shape.outward(task.memory)?,
            preference,
            restart_policy: RestartPolicy::Stable,
        };
        let grid = GridBuilder::of_cells(task, shape, turn)?.finish(strategy, turn)?;
        Ok(Stage::FirstSquare(grid.allowing(self.allowance(shape))))
    }

    fn add_level(&mut self, side: usize, tiles: ClaimedVec<TileId>) {
        let size = (side / self.task.tuning.growth.supertiles_across).max(2);
        self.levels.push(Level { sample: Sample { side, parts: Parts::on(tiles) }, size, failures: 0 });
    }

    /// Takes a row of windows, or begins the round once all are taken.
    fn scan(&mut self, mut scan: Box<WindowScan>, turn: &mut Turn<'_>) -> Result<Stage, Reason> {
        let task = self.task;
        // If most supertiles occur only a few times, many more are probably missing.
        if scan.supertiles.len() * task.tuning.growth.windows_per_supertile > scan.windows() {
            self.retreat(false);
            return Ok(Stage::Between);
        } else if !scan.is_done() {
            scan.take_row(&mut self.levels.last_mut().expect("a scan has a sample").sample, turn)?;
            return Ok(Stage::Scan(scan));
        }
        let Level { sample, size, .. } = self.last_level();
        let target = self
            .next_side(sample)
            .map_or([task.region.width(), task.region.height()], |side| [side as u32; 2]);
        let [columns, rows] = target.map(|length| length.div_ceil(*size as u32));
        let (shape, preference) =
            (Shape::rectangle(columns, rows), task.preference(self.attempts).unweighted());
        SupertileSearch::new(task, shape, &scan.supertiles.finish(), preference, self.allowance(shape), turn)
            .map(Stage::Round)
    }

    /// Goes on with smaller supertiles, or from an earlier sample, or from a larger first square.
    fn retreat(&mut self, is_failure: bool) {
        let tuning = &self.task.tuning.growth;
        self.failures += u32::from(is_failure);
        while let Some(level) = self.levels.last_mut() {
            level.failures += u32::from(is_failure);
            level.size = (level.size as f64 * tuning.shrinking) as usize;
            // Once the supertiles have half their first side, a round is four times as long a search.
            let half_size = (level.sample.side / (2 * tuning.supertiles_across)).max(1);
            if level.size > half_size && level.failures < tuning.failures_per_sample {
                return;
            }
            self.levels.pop();
        }
        self.first_side = (self.first_side as f64 * tuning.first_side_growth) as usize;
    }

    /// Writes the solution of a round into rows of `width`. Returns false if it is no tiling after all.
    fn lay<T: Cell>(
        &self,
        round: &SupertileSearch,
        cells: &mut [T],
        width: usize,
        turn: &mut Turn<'_>,
    ) -> Result<bool, Reason> {
        let Level { sample, size, .. } = self.last_level();
        sample.parts.lay(&round.solution(turn)?, round.columns(), cells, width, turn)?;
        seams_match(self.task.tiles, *size, cells, width, turn)
    }

    fn finish_round(&mut self, round: &SupertileSearch, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let task = self.task;
        if let Some(side) = self.next_side(&self.last_level().sample) {
            let mut tiles = ClaimedVec::zeroed(side * side, task.memory)?;
            let is_tiled = self.lay(round, &mut tiles, side, turn)?;
            self.add_level(side, tiles);
            return Ok(if is_tiled { Outcome::Paused } else { Outcome::Exhausted });
        }
        let (mut tiling, width) = (task.blank_tiling(Layout::Rows)?, task.region.width() as usize);
        let is_tiled = with_cells!(&mut tiling.cells, cells => self.lay(round, cells, width, turn)?);
        cut_holes(task.region, &mut tiling);
        Ok(if is_tiled { Outcome::Tiled(tiling) } else { Outcome::Exhausted })
    }

    /// A round that falls far behind the pace of its allowance seldom catches up.
    fn keeps_pace(&self, round: &SupertileSearch) -> bool {
        let allowed_share = f64::from(round.grid.search.progress()) + self.task.tuning.growth.most_lag;
        !round.grid.is_spent() && round.spent() as f64 <= round.allowance as f64 * allowed_share
    }
}

impl Worker for Growth<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        match std::mem::replace(&mut self.stage, Stage::Between) {
            Stage::Between if self.first_side > self.last_side() => return Ok(Outcome::Exhausted),
            Stage::Between => self.stage = self.begin(turn)?,
            Stage::FirstSquare(mut grid) => match grid.run(turn)? {
                None if grid.is_spent() => self.failures += 1,
                None => self.stage = Stage::FirstSquare(grid),
                Some(false) => return Ok(Outcome::Exhausted),
                Some(true) => {
                    let tiles = grid.search.solution(turn)?;
                    let tiles =
                        ClaimedVec::collect(tiles.iter().map(|&tile| tile as TileId), self.task.memory)?;
                    self.add_level(self.first_side, tiles);
                }
            },
            Stage::Scan(scan) => self.stage = self.scan(scan, turn)?,
            Stage::Round(mut round) => match round.grid.run(turn)? {
                None if self.keeps_pace(&round) => self.stage = Stage::Round(round),
                Some(true) => return self.finish_round(&round, turn),
                None | Some(false) => self.retreat(true),
            },
        }
        Ok(Outcome::Paused)
    }

    /// Each round that succeeds makes the next more likely to, and outweighs several failures.
    fn outlook(&self) -> Outlook {
        let (levels, failures, tuning) = (self.levels.len() as u32, self.failures, &self.task.tuning.growth);
        if levels >= tuning.steady_levels && levels > failures {
            Outlook::OnCourse { remaining: TICKS_PER_CELL * self.task.region.positions() }
        } else if levels > 0 && failures <= tuning.failures_per_level * (levels - 1) {
            Outlook::Promising
        } else if failures > tuning.failures_per_level * (2 * levels + 1) {
            Outlook::Unlikely
        } else {
            Outlook::Probing
        }
    }
}
