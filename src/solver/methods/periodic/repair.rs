//! A repeated torus, repaired round each condition that it breaks.
//!
//! The torus meets only the conditions that run along much of the region. A repair meets all those in its window and
//! changes nothing outside, so one pass over the other conditions is enough.

use super::tori::Tori;
use crate::collections::ClaimedVec;
use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::grid::{Grid, Progress, Repair, Surroundings};
use crate::solver::model::{Outcome, Task, Window, Worker};
use crate::solver::turn::Turn;
use crate::wang::{EdgeRun, Region, Tiling};

const TICKS_PER_CHECK: Ticks = 20;
const TICKS_PER_REPAIR: Ticks = 10_000;
const CELLS_LAID_PER_TICK: u64 = 4;

pub(crate) struct RepairedTorus<'a> {
    task: Task<'a>,
    tori: Option<Tori<'a>>,
    stage: Stage,
    /// The tori that could not be repaired.
    failures: u32,
}

enum Stage {
    Seeking,
    Found(Grid),
    Repairing(Box<Pass>),
}

/// The pass over the conditions: first the pins, and then the runs of colours.
struct Pass {
    tiling: Tiling,
    /// The conditions before this one hold, and so do `offset` cells of that one.
    checked: usize,
    offset: u32,
    repair: Option<Repair>,
    spent: Ticks,
}

fn is_long(region: &Region, run: &EdgeRun) -> bool {
    run.len > if run.side.is_horizontal() { region.width() } else { region.height() } / 2
}

fn condition_count(region: &Region) -> usize {
    region.pins().len() + region.edges().len()
}

impl<'a> RepairedTorus<'a> {
    /// `None` if the torus would have to meet every condition itself.
    pub fn new(task: Task<'a>) -> Option<Self> {
        let region = task.region;
        let has_short_conditions =
            !region.pins().is_empty() || region.edges().iter().any(|run| !is_long(region, run));
        has_short_conditions.then_some(Self { task, tori: None, stage: Stage::Seeking, failures: 0 })
    }

    fn seek(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let (task, region) = (self.task, self.task.region);
        let tori = match &mut self.tori {
            Some(tori) => tori,
            None => {
                let long_runs = region.edges().iter().copied().filter(|run| is_long(region, run));
                self.tori.insert(Tori::meeting(task, Some(ClaimedVec::collect(long_runs, task.memory)?)))
            }
        };
        match tori.try_next(turn)? {
            Some(grid) => self.stage = Stage::Found(grid),
            None if tori.is_exhausted() => return Ok(Outcome::Exhausted),
            None => {}
        }
        Ok(Outcome::Paused)
    }
}

impl Pass {
    /// Checks the next cell of the conditions. Moves on if that holds, and else returns the cell.
    fn check_next(&mut self, task: Task<'_>) -> Option<(u32, u32)> {
        let (pins, tiling) = (task.region.pins(), &self.tiling);
        let mut cells = 1;
        if let Some(pin) = pins.get(self.checked) {
            if tiling.get(pin.x, pin.y).is_none_or(|tile| pin.tiles.binary_search(&tile).is_err()) {
                return Some((pin.x, pin.y));
            }
        } else if let run = task.region.edges()[self.checked - pins.len()]
            && !is_long(task.region, &run)
        {
            let (x, y) = if run.side.is_horizontal() {
                (run.x + self.offset, run.y)
            } else {
                (run.x, run.y + self.offset)
            };
            if tiling.get(x, y).is_some_and(|tile| task.tiles.color_at(tile, run.side) != run.color) {
                return Some((x, y));
            }
            cells = run.len;
        }
        self.offset = (self.offset + 1) % cells;
        self.checked += usize::from(self.offset == 0);
        None
    }

    fn step(&mut self, task: Task<'_>, turn: &mut Turn<'_>) -> Result<Progress, Reason> {
        if let Some(repair) = &mut self.repair {
            match repair.run(task, Surroundings::complete(&self.tiling), turn)? {
                Progress::Found => repair.write(task, &mut self.tiling, |_, _| true, turn)?,
                progress => return Ok(progress),
            }
        } else if self.checked == condition_count(task.region) {
            return Ok(Progress::Found);
        }
        turn.charge(TICKS_PER_CHECK);
        self.repair = self.check_next(task).map(|cell| Repair::new(Window::of_cell(cell), task));
        Ok(Progress::Pending)
    }
}

impl Worker for RepairedTorus<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        match std::mem::replace(&mut self.stage, Stage::Seeking) {
            Stage::Seeking => return self.seek(turn),
            Stage::Found(grid) => {
                let tiling = grid.tiling(self.task, turn)?;
                self.stage = Stage::Repairing(Box::new(Pass {
                    tiling,
                    checked: 0,
                    offset: 0,
                    repair: None,
                    spent: 0,
                }));
            }
            Stage::Repairing(mut pass) => {
                let before = turn.spent();
                match pass.step(self.task, turn)? {
                    Progress::Found => return Ok(Outcome::Tiled(pass.tiling)),
                    Progress::Failed => self.failures += 1,
                    Progress::Pending => {
                        pass.spent += turn.spent() - before;
                        self.stage = Stage::Repairing(pass);
                    }
                }
            }
        }
        Ok(Outcome::Paused)
    }

    fn outlook(&self) -> Outlook {
        let conditions = condition_count(self.task.region) as Ticks;
        match &self.stage {
            Stage::Found(_) if self.failures == 0 => {
                Outlook::OnCourse { remaining: self.next_step() + TICKS_PER_REPAIR * conditions }
            }
            Stage::Repairing(pass)
                if pass.repair.as_ref().is_none_or(|repair| repair.is_routine(self.task)) =>
            {
                let per_condition = (TICKS_PER_REPAIR + pass.spent) / (pass.checked as Ticks + 1);
                Outlook::OnCourse { remaining: per_condition * (conditions - pass.checked as Ticks) }
            }
            _ => Outlook::Probing,
        }
    }

    fn next_step(&self) -> Ticks {
        match self.stage {
            Stage::Seeking => self.tori.as_ref().map_or(0, Tori::next_step),
            Stage::Found(_) => self.task.region.positions() / CELLS_LAID_PER_TICK,
            Stage::Repairing(_) => 0,
        }
    }
}
