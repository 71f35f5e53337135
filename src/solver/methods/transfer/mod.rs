//! The transfer-matrix method as a worker, whose time is linear in a strip's length.
//!
//! Two traversals from [`crate::transfer`] cross the region, from either end: one follows a profile at a time,
//! and the other keeps all of them. They share the work by how soon each would finish at its present pace.

mod runner;
#[cfg(test)]
mod tests;

use crate::limits::{Meter, Reason};
use crate::solver::model::worker::{Effort, Outcome, Task, Ticks, Worker};
use crate::solver::{OutOfMemory, Proof};
use crate::transfer::{Direction, MAX_PROFILES, Scan, Status, TilingWriter};
use crate::wang::Deadline;
use runner::{Approach, Runner};

/// A runner's turn is this share of what it has spent, within these bounds.
const TURN_SHARE: Ticks = 8;
const SHORTEST_TURN: Ticks = 4_000;
const LONGEST_TURN: Ticks = 100_000;
/// A direction is given up when its moves take this much memory.
const MAX_TABLE_BYTES: usize = 256 << 20;

/// The worker. It answers SAT and UNSAT.
pub(crate) struct Lines<'a> {
    task: Task<'a>,
    /// `None` before the first turn.
    runners: Option<Vec<Runner>>,
    /// By the side ahead, while a runner uses it.
    scans: [Option<Box<Scan<'a>>>; 4],
    /// Once a runner has crossed the region, it is the only one, and draws its tiling.
    writer: Option<TilingWriter>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(task: Task<'a>) -> Self {
        Self { task, runners: None, scans: Default::default(), writer: None }
    }

    fn all_runners(task: Task<'_>) -> Vec<Runner> {
        let mut directions = Direction::promising(task.region).peekable();
        let shortest = directions.peek().map_or(1, |best| best.profile_length());
        let runners_of = |direction: Direction| {
            // Either end of a region is as likely to be the better one, but most problems have no better one.
            let handicap =
                (1 + u64::from(direction.is_reversed())) * (direction.profile_length() / shortest).pow(2);
            [Approach::DepthFirst, Approach::BreadthFirst]
                .map(|approach| Runner::new(direction, approach, handicap))
        };
        directions.flat_map(runners_of).collect()
    }

    fn run(&mut self, meter: &mut Meter<'_>, effort: &mut Effort) -> Result<Outcome, Reason> {
        let task = self.task;
        let runners = self.runners.get_or_insert_with(|| Self::all_runners(task));
        while self.writer.is_none() {
            let Some(index) = (0..runners.len()).min_by_key(|&index| runners[index].rank()) else {
                return Ok(Outcome::Exhausted);
            };
            if meter.is_out() {
                return Ok(Outcome::Paused {
                    remaining: runners.iter().filter_map(Runner::steady_remainder).min(),
                });
            }
            let (direction, runner) = (runners[index].direction, &mut runners[index]);
            let turn = (runner.spent() / TURN_SHARE).clamp(SHORTEST_TURN, LONGEST_TURN);
            let scan = &mut self.scans[direction.ahead as usize];
            // Other methods may need less memory than one that does not fit.
            match runner.take_turn(task, scan, turn, meter, effort).unwrap_or(Status::GaveUp) {
                Status::Paused if scan.as_ref().is_some_and(|scan| scan.table_bytes() <= MAX_TABLE_BYTES) => {
                    continue;
                }
                Status::Paused | Status::GaveUp => drop(runners.remove(index)),
                Status::Refuted => return Ok(Outcome::Refuted(task.wants_proof.then(|| proof(direction)))),
                Status::Crossed => {
                    *runners = vec![runners.swap_remove(index)];
                    self.writer =
                        Some(TilingWriter::new(task.tiles, task.region, direction, task.memory, meter)?);
                }
            }
            for (side, scan) in self.scans.iter_mut().enumerate() {
                scan.take_if(|_| runners.iter().all(|runner| runner.direction.ahead as usize != side));
            }
        }
        self.draw(meter)
    }

    fn draw(&mut self, meter: &mut Meter<'_>) -> Result<Outcome, Reason> {
        let (Some([runner]), Some(writer)) = (self.runners.as_deref_mut(), &mut self.writer) else {
            unreachable!("one runner has crossed the region")
        };
        let scan = self.scans[runner.direction.ahead as usize].as_mut().expect("the runner has used it");
        while let Some(line) = writer.next_line() {
            if meter.is_out() {
                let cells_left = u64::from(line + 1) * u64::from(runner.direction.width);
                return Ok(Outcome::Paused { remaining: Some(runner::TICKS_TO_DRAW_CELL * cells_left) });
            }
            let (drawn, _) = meter.slice(LONGEST_TURN, |meter| {
                while writer.next_line().is_some() && !meter.is_out() {
                    if !writer.copy_repeats(meter) {
                        runner.method().draw_line(scan, writer, meter)?;
                    }
                }
                Ok::<_, Reason>(())
            });
            drawn?;
        }
        Ok(Outcome::Tiled(self.writer.take().expect("it was just drawn on").into_tiling()))
    }
}

impl Worker for Lines<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let mut meter = Meter::new(&Deadline::NEVER, budget);
        let outcome = self.run(&mut meter, effort);
        effort.ticks += meter.spent();
        outcome.map_err(|reason| match reason {
            Reason::Memory(refusal) => refusal,
            _ => unreachable!("the meter has no deadline"),
        })
    }
}

/// The checker finds the sets of profiles again by itself.
fn proof(direction: Direction) -> Proof {
    let mut proof = Proof::new();
    proof.lines(direction.ahead, MAX_PROFILES);
    proof.end()
}
