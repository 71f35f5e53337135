//! Row by row, each tile the first that fits, or with a seed any. Where a row cannot go on, a window round that cell is
//! searched. Several orders of the tiles are tried, by successive halving, since the right one may meet no dead end.

use std::ops::RangeFrom;

use super::row::{Filling, Row};
use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::grid::{Progress, Repair, Surroundings};
use crate::solver::model::{Outcome, SuccessiveHalving, Task, TileLists, Trial, Window, Worker};
use crate::solver::random::mix;
use crate::solver::turn::Turn;
use crate::wang::Tiling;
use crate::wang::tiling::{Layout, with_cells};

pub(crate) struct Greedy<'a> {
    task: Task<'a>,
    /// Its entrants are the numbers of orders of the tiles.
    halving: SuccessiveHalving<RangeFrom<u64>>,
    attempt: Option<Box<Attempt<'a>>>,
    failures: u32,
    /// The largest share of the region that a failed attempt had laid.
    furthest_failure: f64,
}

struct Attempt<'a> {
    task: Task<'a>,
    trial: Trial<u64>,
    tiling: Tiling,
    row: Row<'a>,
    repair: Option<Repair>,
    spent: Ticks,
}

impl<'a> Greedy<'a> {
    /// `None` if a cell is its own neighbour.
    pub fn new(task: Task<'a>) -> Option<Self> {
        let halving = SuccessiveHalving::new(0.., &task.tuning.trials);
        (!task.is_thin()).then_some(Self { task, halving, attempt: None, failures: 0, furthest_failure: 0.0 })
    }

    fn begin(&mut self, turn: &mut Turn<'_>) -> Result<Attempt<'a>, Reason> {
        let (task, trial) = (self.task, self.halving.next().expect("the orders never run out"));
        let tiling = task.blank_tiling(Layout::Rows)?;
        turn.charge(TileLists::cost(task.tiles));
        let by_corner = TileLists::new(task.tiles, TileLists::CORNERS, trial.entrant, task.memory)?;
        let mut row = Row::new(task, by_corner, task.seed.map(|seed| mix(seed, trial.entrant)));
        row.start(0, turn)?;
        Ok(Attempt { task, trial, tiling, row, repair: None, spent: 0 })
    }
}

impl Attempt<'_> {
    /// The positions up to the end of the current row, within which it goes back and forth.
    fn laid(&self) -> u64 {
        u64::from(self.row.y + 1) * u64::from(self.task.region.width())
    }

    fn share_done(&self) -> f64 {
        self.laid() as f64 / self.task.region.positions() as f64
    }

    /// Few cells should need any search, so it gets far less for each than a run of the search would. But drawn tiles
    /// meet dead ends all along, and another draw would too.
    fn allowance(&self) -> Ticks {
        let discount = if self.task.seed.is_some() { 1 } else { self.task.tuning.lns.greedy_discount };
        self.trial.allowance(self.laid() / discount, &self.task.tuning.trials)
    }

    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Progress, Reason> {
        if self.repair.is_some() {
            return self.repair(turn);
        }
        let budget = turn.left().min(self.allowance().saturating_sub(self.spent));
        match with_cells!(&mut self.tiling.cells, cells => self.row.fill(cells, budget, turn))? {
            Filling::Pending => {}
            Filling::Stuck => {
                self.repair = Some(Repair::new(Window::of_cell((self.row.x, self.row.y)), self.task))
            }
            Filling::Done if self.row.y + 1 == self.task.region.height() => return Ok(Progress::Found),
            Filling::Done => self.row.start(self.row.y + 1, turn)?,
        }
        Ok(Progress::Pending)
    }

    fn repair(&mut self, turn: &mut Turn<'_>) -> Result<Progress, Reason> {
        let (task, repair) = (self.task, self.repair.as_mut().expect("a repair is under way"));
        let (x, y, width) = (repair.core.x, repair.core.y, task.region.width());
        let is_laid = &|column: u32, row: u32| (row, column) < (y, x);
        let progress =
            repair.run(task, Surroundings { is_laid, ..Surroundings::complete(&self.tiling) }, turn)?;
        if progress != Progress::Found {
            return Ok(progress);
        }
        // The rest of the window was only a look ahead.
        let resumed = if x + repair.radius + 1 >= width { width } else { x + repair.radius / 2 + 1 };
        repair.write(task, &mut self.tiling, |column, row| (row, column) < (y, resumed), turn)?;
        self.row.resume_at(resumed);
        self.repair = None;
        Ok(Progress::Pending)
    }
}

impl Worker for Greedy<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let mut attempt = self.attempt.take().map_or_else(|| self.begin(turn).map(Box::new), Ok)?;
        let before = turn.spent();
        let progress = attempt.step(turn)?;
        attempt.spent += turn.spent() - before;
        if progress == Progress::Found {
            return Ok(Outcome::Tiled(attempt.tiling));
        } else if progress == Progress::Pending && attempt.spent <= attempt.allowance() {
            self.attempt = Some(attempt);
        } else {
            self.halving
                .score(attempt.trial, (progress == Progress::Pending).then(|| attempt.share_done() as f32));
            self.failures += 1;
            self.furthest_failure = self.furthest_failure.max(attempt.share_done());
        }
        Ok(if self.failures < self.task.tuning.lns.most_greedy_attempts {
            Outcome::Paused
        } else {
            Outcome::Exhausted
        })
    }

    fn outlook(&self) -> Outlook {
        // The first row has none above it to fit, so it says nothing of the rest. Nor does a beginning that earlier
        // attempts made as well before they failed.
        let is_steady = |attempt: &&Attempt<'_>| {
            attempt.row.y > 1
                && attempt.share_done() > 2.0 * self.furthest_failure
                && attempt.repair.as_ref().is_none_or(|repair| repair.is_routine(self.task))
        };
        match self.attempt.as_deref().filter(is_steady) {
            Some(attempt) => Outlook::OnCourse {
                remaining: (attempt.spent as f64 * (1.0 / attempt.share_done() - 1.0)) as Ticks,
            },
            // Where it works, it is by far the cheapest way to a varied tiling.
            None if self.task.seed.is_some() && self.failures == 0 => Outlook::Promising,
            None => Outlook::Probing,
        }
    }

    fn next_step(&self) -> Ticks {
        const TICKS_PER_COLUMN: Ticks = 20;
        let first_row = TICKS_PER_COLUMN * Ticks::from(self.task.region.width());
        if self.attempt.is_some() {
            0
        } else {
            self.task.conditions_cost() + TileLists::cost(self.task.tiles) + first_row
        }
    }
}
