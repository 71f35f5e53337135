//! The transfer-matrix method: dynamic programming from one end of the region to the other. Answers SAT or UNSAT.
//!
//! **The idea.** All that the cells done so far mean for the rest is their *profile*: the colours of the edges between
//! the two. A strip of width 8 has few profiles however long it is, so its time is linear in its length, or less. For
//! example, the profiles that T-tetrominoes reach on such a strip repeat every four lines, so the set after 100,002
//! lines is known at once, and it lacks the profile that would close the strip.
//!
//! Two traversals from [`crate::transfer`] cross the region, in each direction that is narrow enough. One follows a
//! single profile depth first and remembers dead ends. The other keeps all profiles, breadth first, and skips whole
//! periods. They share this method's work by how soon each would finish at its present pace.
//!
//! **Why it is right.** Two partial tilings with the same profile have the same completions. So if no profile is left
//! after some line, there is no tiling. The proof names the direction and the lines that were looked ahead, and the
//! checker finds the profiles again.
//!
//! **Source.** Kramers and Wannier (1941). For tilings of strips, Stanley, *Enumerative combinatorics*, section 4.7.

mod runner;
#[cfg(test)]
mod tests;

use runner::{Approach, Runner};

use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::schedule::{Outlook, Policy, Schedule, Share, Status};
use crate::solver::model::{Outcome, Task, Worker};
use crate::solver::proof::Proof;
use crate::solver::turn::Turn;
use crate::transfer::{self, Direction, MAX_PROFILES, Scan, TilingWriter};

const TICKS_TO_DRAW_CELL: Ticks = 3;

pub(crate) struct Transfer<'a> {
    task: Task<'a>,
    runners: Schedule<Runner>,
    /// By the side ahead, while a runner uses it.
    scans: [Option<Box<Scan<'a>>>; 4],
    /// The runner that has crossed the region, and its tiling so far.
    drawing: Option<(Runner, TilingWriter)>,
    /// The last shortage that made a runner give up.
    shortage: Option<OutOfMemory>,
}

impl<'a> Transfer<'a> {
    pub fn new(task: Task<'a>) -> Self {
        let tuning = &task.tuning.transfer;
        let mut runners = Schedule::new(Policy {
            shortest_turn: tuning.shortest_turn,
            longest_turn: tuning.longest_turn,
            ordinary_work: task.tuning.schedule.ordinary_ticks_per_cell * task.region.positions() as f64,
            ..Policy::PLAIN
        });
        let mut directions = Direction::promising(task.region).peekable();
        let shortest = directions.peek().map_or(1, |best| best.profile_length());
        for direction in directions {
            // Either end of a region is as likely to be the better one, but most problems have no better one.
            let handicap =
                (1 + u64::from(direction.is_reversed())) * (direction.profile_length() / shortest).pow(2);
            for approach in [Approach::DepthFirst, Approach::BreadthFirst] {
                runners.enter(
                    Runner::new(direction, approach),
                    Share::constant(1.0 / handicap as f64),
                    Status::PROBING,
                );
            }
        }
        Self { task, runners, scans: Default::default(), drawing: None, shortage: None }
    }

    fn search(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let Some((mut entry, budget)) = self.runners.next() else {
            return self.shortage.map_or(Ok(Outcome::Exhausted), |shortage| Err(shortage.into()));
        };
        let (task, direction, before) = (self.task, entry.entrant.direction, turn.spent());
        let scan = &mut self.scans[direction.ahead as usize];
        let status = match entry.entrant.take_turn(task, scan, budget, turn) {
            // Another runner may need less memory.
            Err(Reason::Memory(shortage)) => {
                self.shortage = Some(shortage);
                transfer::Status::GaveUp
            }
            status => status?,
        };
        let fits =
            scan.as_ref().is_some_and(|scan| scan.table_bytes() <= task.tuning.transfer.most_table_mib << 20);
        match status {
            transfer::Status::Paused if fits => {
                let status = Status::of(entry.entrant.outlook(task));
                self.runners.resume(entry, turn.spent() - before, status);
            }
            transfer::Status::Paused | transfer::Status::GaveUp => self.runners.retire(turn.spent() - before),
            transfer::Status::Refuted { depth } => {
                return Ok(Outcome::Refuted(task.wants_proof.then(|| self.proof(direction, depth))));
            }
            transfer::Status::Crossed => {
                let writer =
                    TilingWriter::new(task.tiles, task.region, direction, task.memory, &mut turn.meter)?;
                self.drawing = Some((entry.entrant, writer));
                self.runners.retain(|_| false);
            }
        }
        let drawing = self.drawing.as_ref().map(|(runner, _)| runner);
        let in_use = || self.runners.waiting().iter().map(|entry| &entry.entrant).chain(drawing);
        for (side, scan) in self.scans.iter_mut().enumerate() {
            scan.take_if(|_| in_use().all(|runner| runner.direction.ahead as usize != side));
        }
        Ok(Outcome::Paused)
    }

    /// The checker looks as far ahead as the traversal did in the end, so it keeps no more profiles. But it counts
    /// them before it looks, when each may have a successor for every tile.
    fn proof(&self, direction: Direction, depth: usize) -> Proof {
        let mut proof = Proof::new();
        match depth {
            0 => proof.lines(direction.ahead, MAX_PROFILES),
            _ => {
                proof.lines_looking_ahead(direction.ahead, MAX_PROFILES * self.task.tiles.len() as u64, depth)
            }
        }
        proof.end()
    }
}

impl Worker for Transfer<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let Some((runner, writer)) = &mut self.drawing else { return self.search(turn) };
        let scan = self.scans[runner.direction.ahead as usize].as_mut().expect("the runner has used it");
        while writer.next_line().is_some() {
            if turn.is_out() {
                return Ok(Outcome::Paused);
            }
            if !writer.copy_repeats(&mut turn.meter) {
                runner.traversal().draw_line(scan, writer, &mut turn.meter)?;
            }
        }
        Ok(Outcome::Tiled(self.drawing.take().expect("it was just drawn on").1.into_tiling()))
    }

    fn outlook(&self) -> Outlook {
        let remaining = self.runners.waiting().iter().filter_map(|entry| entry.entrant.remaining());
        match remaining.min() {
            _ if self.drawing.is_some() => Outlook::Finishing,
            Some(remaining) => Outlook::OnCourse {
                remaining: remaining.saturating_add(TICKS_TO_DRAW_CELL * self.task.region.positions()),
            },
            None => Outlook::Probing,
        }
    }
}
