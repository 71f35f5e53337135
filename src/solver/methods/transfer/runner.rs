//! One traversal in one direction, and how well it is doing.

use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::model::Task;
use crate::solver::turn::Turn;
use crate::transfer::{BreadthFirst, DepthFirst, Direction, Scan, SearchCounts, Status, Traversal};

/// One line says nothing of the pace, since the first meets few conditions.
const LINES_TO_JUDGE_PACE: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    DepthFirst,
    BreadthFirst,
}

pub struct Runner {
    pub direction: Direction,
    approach: Approach,
    /// `None` until the scan is ready.
    traversal: Option<Box<dyn Traversal>>,
    spent: Ticks,
    lines_passed: u32,
    /// The work before the turn in which it passed its first line. That is mostly set-up, and says nothing of its pace.
    set_up: Ticks,
    /// What it has spent since the turn in which it last passed a new line.
    stalled: Ticks,
}

impl Runner {
    pub fn new(direction: Direction, approach: Approach) -> Self {
        Self { direction, approach, traversal: None, spent: 0, lines_passed: 0, set_up: 0, stalled: 0 }
    }

    pub fn traversal(&mut self) -> &mut dyn Traversal {
        self.traversal.as_deref_mut().expect("the runner has started")
    }

    /// The work that is left at its pace so far, unless it has been stuck for much of its time.
    pub fn remaining(&self) -> Option<Ticks> {
        let is_steady = self.lines_passed >= LINES_TO_JUDGE_PACE && self.stalled <= self.spent / 4;
        let lines_left = f64::from(self.direction.lines - self.lines_passed);
        is_steady
            .then(|| ((self.spent - self.set_up) as f64 * lines_left / f64::from(self.lines_passed)) as Ticks)
    }

    /// It asks for more than its share only after a part of its way, so that a quicker runner can show itself first.
    pub fn outlook(&self, task: Task<'_>) -> Outlook {
        let remaining =
            self.remaining().filter(|remaining| remaining / task.tuning.transfer.lead <= self.spent);
        remaining.map_or(Outlook::Probing, |remaining| Outlook::OnCourse { remaining })
    }

    /// Works for at most about `budget`, and starts the scan if no other runner has.
    pub fn take_turn<'a>(
        &mut self,
        task: Task<'a>,
        scan: &mut Option<Box<Scan<'a>>>,
        budget: Ticks,
        turn: &mut Turn<'_>,
    ) -> Result<Status, Reason> {
        let (was_running, mut counts) = (self.traversal.is_some(), SearchCounts::default());
        let (status, ticks) = turn.meter.slice(budget, |meter| {
            let scan = match scan {
                Some(scan) => scan,
                None => {
                    scan.insert(Box::new(Scan::new(task.tiles, self.direction, None, task.memory, meter)?))
                }
            };
            if !scan.prepare(task.region, meter)? {
                return Ok(Status::Paused);
            }
            let traversal = match &mut self.traversal {
                Some(traversal) => traversal,
                None => self.traversal.insert(match self.approach {
                    Approach::DepthFirst => Box::new(DepthFirst::new(scan, task.memory, meter)?),
                    Approach::BreadthFirst => Box::new(BreadthFirst::new(scan, task.memory)?),
                }),
            };
            traversal.advance(scan, meter, &mut counts)
        });
        (turn.decisions, turn.conflicts) =
            (turn.decisions + counts.decisions, turn.conflicts + counts.conflicts);
        if self.lines_passed == 0 {
            self.set_up = self.spent;
        }
        self.spent += ticks;
        let Some(traversal) = self.traversal.as_ref().filter(|_| status == Ok(Status::Paused)) else {
            return status;
        };
        let is_stuck = was_running && traversal.lines_passed() == self.lines_passed;
        self.stalled = if is_stuck { self.stalled + ticks } else { 0 };
        self.lines_passed = traversal.lines_passed();
        // It may be stuck for as long as it has advanced, and for its traversal's patience besides.
        let has_patience =
            self.stalled <= traversal.patience(self.direction).saturating_add(self.spent - self.stalled);
        Ok(if has_patience { Status::Paused } else { Status::GaveUp })
    }
}
