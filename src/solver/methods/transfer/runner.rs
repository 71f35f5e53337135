//! One method in one direction, and how well it is doing.

use crate::limits::{Meter, Reason};
use crate::solver::model::worker::{Effort, Task, Ticks};
use crate::transfer::{BreadthFirst, DepthFirst, Direction, Scan, SearchCounts, Status, Traversal};

pub(super) const TICKS_TO_DRAW_CELL: Ticks = 3;
/// A runner goes on alone once each of the others has spent this share of what it still needs.
const LEAD: Ticks = 16;
/// One line says nothing of the pace, since the first meets few conditions.
const LINES_TO_JUDGE_PACE: u32 = 2;

#[derive(Clone, Copy, Debug)]
pub(super) enum Approach {
    DepthFirst,
    BreadthFirst,
}

pub(super) struct Runner {
    pub(super) direction: Direction,
    approach: Approach,
    /// How many times its work counts.
    handicap: u64,
    /// `None` until the scan is ready.
    method: Option<Box<dyn Traversal>>,
    spent: Ticks,
    lines_passed: u32,
    /// What it has spent since the turn in which it last passed a new line.
    stalled: Ticks,
}

impl Runner {
    pub(super) fn new(direction: Direction, approach: Approach, handicap: u64) -> Self {
        Self { direction, approach, handicap, method: None, spent: 0, lines_passed: 0, stalled: 0 }
    }

    pub(super) fn spent(&self) -> Ticks {
        self.spent
    }

    pub(super) fn method(&mut self) -> &mut dyn Traversal {
        self.method.as_deref_mut().expect("the runner has started")
    }

    /// The runner with the least rank is next.
    pub(super) fn rank(&self) -> Ticks {
        let by_share = (self.spent + super::SHORTEST_TURN).saturating_mul(self.handicap);
        let by_pace =
            self.remainder().map(|ticks| (ticks / LEAD).saturating_add(self.stalled * self.handicap));
        by_pace.map_or(by_share, |by_pace| by_pace.min(by_share))
    }

    /// The work that is left at the pace so far.
    fn remainder(&self) -> Option<Ticks> {
        let lines_left = self.direction.lines - self.lines_passed;
        (self.lines_passed >= LINES_TO_JUDGE_PACE)
            .then(|| (self.spent as f64 * f64::from(lines_left) / f64::from(self.lines_passed)) as Ticks)
    }

    /// The work that is left, unless the runner has been stuck for much of its time.
    pub(super) fn steady_remainder(&self) -> Option<Ticks> {
        let cells = u64::from(self.direction.lines) * u64::from(self.direction.width);
        let searching = self.remainder().filter(|_| self.stalled <= self.spent / 4)?;
        Some(searching.saturating_add(TICKS_TO_DRAW_CELL * cells))
    }

    /// Works for at most about `turn` ticks, and starts the scan if no other runner has.
    pub(super) fn take_turn<'a>(
        &mut self,
        task: Task<'a>,
        scan: &mut Option<Box<Scan<'a>>>,
        turn: Ticks,
        meter: &mut Meter<'_>,
        effort: &mut Effort,
    ) -> Result<Status, Reason> {
        let was_running = self.method.is_some();
        let (status, ticks) = meter.slice(turn, |meter| {
            let scan = match scan {
                Some(scan) => scan,
                None => {
                    scan.insert(Box::new(Scan::new(task.tiles, self.direction, None, task.memory, meter)?))
                }
            };
            if !scan.prepare(task.region, meter)? {
                return Ok(Status::Paused);
            }
            let method = match &mut self.method {
                Some(method) => method,
                None => self.method.insert(match self.approach {
                    Approach::DepthFirst => Box::new(DepthFirst::new(scan, task.memory, meter)?),
                    // The checker of proofs does not look ahead, and must be able to follow.
                    Approach::BreadthFirst if task.wants_proof => {
                        Box::new(BreadthFirst::new(scan, 0, task.memory)?)
                    }
                    Approach::BreadthFirst => Box::new(BreadthFirst::new(scan, scan.max_depth, task.memory)?),
                }),
            };
            let mut counts = SearchCounts::default();
            let status = method.advance(scan, meter, &mut counts);
            effort.decisions += counts.decisions;
            effort.conflicts += counts.conflicts;
            status
        });
        self.spent += ticks;
        let Some(method) = self.method.as_ref().filter(|_| status == Ok(Status::Paused)) else {
            return status;
        };
        let is_stuck = was_running && method.lines_passed() == self.lines_passed;
        self.stalled = if is_stuck { self.stalled + ticks } else { 0 };
        self.lines_passed = method.lines_passed();
        let earned = self.spent - self.stalled;
        let has_patience = self.stalled <= method.patience(self.direction).saturating_add(earned);
        Ok(if has_patience { Status::Paused } else { Status::GaveUp })
    }
}
