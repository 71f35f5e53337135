//! Plain backtracking in 512 branches at once, one to each bit of a wide word. Answers SAT or UNSAT.
//!
//! **The idea.** Where a few choices determine all the rest, as the inputs of a multiplier do, clause learning saves
//! little, and what counts is how fast a choice is propagated. So 512 searches run side by side, each in its own *lane*.
//! Each colour of each edge has a *mask* with one bit for each lane, which says whether the colour is still possible
//! there. The lanes in which a tile fits are the AND of four masks, so a few vector instructions for each tile revise a
//! cell in all lanes. The first nine decisions give the lanes all 2⁹ combinations of yes and no. From then on all lanes
//! branch together, each on its own first open edge, and backtrack together once every lane has met a conflict.
//!
//! For example, the first row of Lights Out settles all other rows. On a board that is 20 wide, there are 2²⁰ first rows
//! to try, and this follows them through in 2¹¹ passes.
//!
//! The size of the tree depends much on the order in which the cells are scanned. So each of the eight scans is first
//! *probed*: it is followed down to its first leaf, and each step counts as often as the whole tree has nodes at that
//! depth. The scan with the least estimate is searched.
//!
//! **Why it is right.** Each lane is an ordinary backtracking search with arc consistency, and the lanes together cover all
//! assignments. A lane without a conflict or an open edge is a tiling. For a proof, each subtree that fails gives the
//! clause that rules out its decisions.
//!
//! **Source.** Heule and van Maaren, *Parallel SAT solving using bit-level operations* (2008), use the bits of a word in
//! this way for local search. The probe is from Knuth, *Estimating the efficiency of backtrack programs* (1975).

mod backtracker;
mod domains;
mod mask;

use backtracker::{Backtracker, Writer};
use domains::{Checkpoint, Domains};
use mask::{LANE_BITS, LANES};

use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::grid::{Grid, ProofTracer, RootDomains, SCANS, Shape};
use crate::solver::model::{Outcome, Task, Worker};
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;

/// About the least that the probes take.
const TICKS_OF_PROBES: Ticks = 150_000;

pub(crate) struct BitParallel<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    domains: Domains,
    stage: Stage,
    /// The scans that have been probed, and the best of them.
    probes: u64,
    best: Option<Estimate>,
    tracer: ProofTracer<'a>,
    spent: Ticks,
}

enum Stage {
    /// The cells are read from the shared root propagation, one at a time.
    Reading,
    /// It has a probe until it reaches its first leaf.
    Searching(Backtracker, Option<Box<Probe>>),
}

struct Probe {
    root: Checkpoint,
    estimate: Estimate,
    spent: Ticks,
}

/// What the search of a scan is likely to take.
#[derive(Clone, Copy, Debug, Default)]
struct Estimate {
    scan: u64,
    work: f64,
    /// The same, with each step counted by the share of the lanes that it serves.
    useful_work: f64,
}

impl Probe {
    /// Counts a step at some depth, as often as the whole search would take one there.
    fn count(&mut self, ticks: Ticks, depth: usize, lanes: u32) {
        let work = ticks as f64 * 2_f64.powi(depth.saturating_sub(LANE_BITS) as i32);
        self.spent += ticks;
        self.estimate.work += work;
        self.estimate.useful_work += work * f64::from(lanes) / LANES as f64;
    }
}

impl<'a> BitParallel<'a> {
    pub fn new(task: Task<'a>, shared: &'a Shared) -> Self {
        Self {
            task,
            shared,
            domains: Domains::new(task.memory),
            stage: Stage::Reading,
            probes: 0,
            best: None,
            tracer: ProofTracer::unobserved(task),
            spent: 0,
        }
    }

    /// Probes the next scan, or after the last searches the best.
    fn begin(&mut self, shape: Shape) -> Option<Outcome> {
        self.stage = if self.probes < SCANS {
            let estimate = Estimate { scan: self.probes, ..Estimate::default() };
            let probe = Probe { root: self.domains.checkpoint(), estimate, spent: 0 };
            Stage::Searching(
                Backtracker::new(shape.scan(self.probes), self.task.memory),
                Some(Box::new(probe)),
            )
        } else if let Some(best) = self.best {
            Stage::Searching(Backtracker::new(shape.scan(best.scan), self.task.memory), None)
        } else {
            return Some(Outcome::Exhausted);
        };
        None
    }

    /// Ends a probe that has reached a leaf, or cannot be the best. Returns whether the search of its scan goes on.
    fn judge_probe(&mut self) -> bool {
        let Stage::Searching(backtracker, slot @ Some(_)) = &mut self.stage else { return true };
        let is_beaten = |probe: &Probe| {
            backtracker.depth() > self.task.tuning.bit_parallel.most_depth
                || self.best.is_some_and(|best| best.work <= probe.estimate.work)
        };
        let Some(probe) = slot.take_if(|probe| is_beaten(probe) || self.domains.alive.is_empty()) else {
            return true;
        };
        self.probes += 1;
        if !is_beaten(&probe) {
            self.best = Some(probe.estimate);
            // Searching this whole tree may take less work than probing the remaining scans.
            if probe.estimate.work <= ((1 + SCANS - self.probes) * probe.spent) as f64 {
                return true;
            }
        }
        self.domains.restore(probe.root);
        false
    }

    /// Takes one step, and returns the outcome if that is the last.
    fn search(&mut self, root: &'a RootDomains, turn: &mut Turn<'_>) -> Result<Option<Outcome>, Reason> {
        let (lanes, before, shape) = (self.domains.alive.len(), turn.spent(), Shape::whole(self.task.region));
        match &mut self.stage {
            Stage::Reading if u64::from(self.domains.cells()) < shape.places() => {
                self.domains.read_cell(self.task, root, turn)?
            }
            Stage::Reading if !self.domains.propagate(turn)? => {}
            Stage::Reading if self.domains.alive.is_empty() => return Ok(Some(self.refuted())),
            Stage::Reading => return Ok(self.begin(shape)),
            Stage::Searching(backtracker, probe) => {
                let is_propagated = self.domains.propagate(turn)?;
                probe
                    .iter_mut()
                    .for_each(|probe| probe.count(turn.spent() - before, backtracker.depth(), lanes));
                if !self.judge_probe() {
                    return Ok(self.begin(shape));
                } else if is_propagated {
                    return self.branch_or_backtrack(root, turn);
                }
            }
        }
        Ok(None)
    }

    /// Branches or backtracks, once propagation has ended.
    fn branch_or_backtrack(
        &mut self,
        root: &'a RootDomains,
        turn: &mut Turn<'_>,
    ) -> Result<Option<Outcome>, Reason> {
        let (Stage::Searching(backtracker, _), domains) = (&mut self.stage, &mut self.domains) else {
            return Ok(None);
        };
        if domains.alive.is_empty() {
            let (shape, colors) = (Shape::whole(self.task.region), self.task.tables.palette()?.colors());
            let writer = self.tracer.proof.as_mut().map(|proof| Writer { proof, shape, colors });
            return Ok((!backtracker.backtrack(domains, writer, turn)?).then(|| self.refuted()));
        }
        let Some(lane) = backtracker.branch(domains, turn)? else { return Ok(None) };
        Ok(Some(Outcome::Tiled(Grid::complete(self.task, root, domains.solution(lane), turn)?)))
    }

    /// How well the method suits the problem, where 1 is as well as any other.
    fn merit(&self) -> f64 {
        let (tuning, spent) = (&self.task.tuning.bit_parallel, self.spent as f64);
        // A revision goes through every tuple of its cell, which the search with clause learning need not do.
        let for_tuples = (tuning.few_tuples / self.domains.tuples_per_cell()).min(1.0).powi(2);
        let Some(Estimate { work, useful_work, .. }) = self.best else {
            return for_tuples / (1.0 + self.probes as f64 + spent / tuning.probing_half_life);
        };
        // A lane that has met a conflict is idle until all have.
        let occupancy = useful_work / work.max(1.0);
        let for_lanes = (occupancy / tuning.even_occupancy).powi(3).min(tuning.most_merit);
        // While the end of the tree is far off, it can only answer by meeting a tiling early.
        let decay = 1.0 / (1.0 + spent / tuning.search_half_life);
        for_tuples * for_lanes * decay.max(tuning.near_end * spent / work).min(1.0)
    }

    fn refuted(&mut self) -> Outcome {
        Outcome::Refuted(self.tracer.conclude())
    }
}

impl Worker for BitParallel<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let Some(root) = self.shared.root.domains() else { return self.shared.root.advance(self.task, turn) };
        let before = turn.spent();
        loop {
            if let Some(outcome) = self.search(root, turn)? {
                return Ok(outcome);
            } else if turn.is_out() {
                self.spent += turn.spent() - before;
                return Ok(Outcome::Paused);
            }
        }
    }

    /// It does not begin before its share suffices to read the cells and probe the scans.
    fn next_step(&self) -> Ticks {
        let reading =
            TICKS_OF_PROBES + Domains::reading_cost(self.task.tiles.len() / 2) * self.task.region.positions();
        if self.spent > 0 { 0 } else { reading }
    }

    /// It waits until the search with clause learning has seen that few choices settle the region.
    fn outlook(&self) -> Outlook {
        let tuning = &self.task.tuning.bit_parallel;
        if self.spent == 0 {
            return if self.shared.has_few_choices.is_raised() { Outlook::Probing } else { Outlook::Waiting };
        }
        match self.merit() {
            merit if merit >= tuning.promising_merit => Outlook::Promising,
            merit if merit >= tuning.unlikely_merit => Outlook::Probing,
            _ => Outlook::Unlikely,
        }
    }
}
