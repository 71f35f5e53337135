//! Plain backtracking in 512 parts at once, one to each bit of a word. Answers SAT or UNSAT.
//!
//! Where a few choices determine all the rest, as the inputs of a circuit do, learning saves little, and
//! what counts is how fast a choice can be followed through. Here one revision of a cell serves every lane.
//! The first way down of each scan shows how large its whole search would be (after Knuth), and the smallest goes on.

mod board;
mod descent;
mod mask;

use board::{Board, Checkpoint};
use descent::{Descent, Writer};
use mask::{LANE_BITS, LANES};

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::schedule::Outlook;
use crate::solver::grid::ProofTracer;
use crate::solver::grid::{Grid, RootDomains, SCANS, Shape};
use crate::solver::model::Task;
use crate::solver::model::{Outcome, Worker};
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;
use crate::solver::{Claim, OutOfMemory};

/// About the least that the probes take.
const TICKS_OF_PROBES: Ticks = 150_000;

pub(crate) struct BitParallel<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    board: Board,
    claim: Option<Claim>,
    stage: Stage,
    /// The scans that have been probed, and the best of them.
    probes: u64,
    best: Option<Estimate>,
    tracer: ProofTracer<'a>,
    spent: Ticks,
}

enum Stage {
    Reading,
    /// With a probe while it is on its first way down.
    Searching(Descent, Option<Box<Probe>>),
}

struct Probe {
    root: Checkpoint,
    outlook: Estimate,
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
        self.outlook.work += work;
        self.outlook.useful_work += work * f64::from(lanes) / LANES as f64;
    }
}

impl<'a> BitParallel<'a> {
    pub fn new(task: Task<'a>, shared: &'a Shared) -> Self {
        Self {
            task,
            shared,
            board: Board::new(),
            claim: None,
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
            let outlook = Estimate { scan: self.probes, ..Estimate::default() };
            let probe = Probe { root: self.board.checkpoint(), outlook, spent: 0 };
            Stage::Searching(Descent::new(shape.scan(self.probes)), Some(Box::new(probe)))
        } else if let Some(best) = self.best {
            Stage::Searching(Descent::new(shape.scan(best.scan)), None)
        } else {
            return Some(Outcome::Exhausted);
        };
        None
    }

    /// Ends a probe that has reached the bottom, or cannot be the best. Returns whether its descent goes on.
    fn judge_probe(&mut self) -> bool {
        let Stage::Searching(descent, slot @ Some(_)) = &mut self.stage else { return true };
        let is_beaten = |probe: &Probe| {
            descent.depth() > self.task.tuning.bit_parallel.most_depth
                || self.best.is_some_and(|best| best.work <= probe.outlook.work)
        };
        let Some(probe) = slot.take_if(|probe| is_beaten(probe) || self.board.alive.is_empty()) else {
            return true;
        };
        self.probes += 1;
        if !is_beaten(&probe) {
            self.best = Some(probe.outlook);
            // To finish may take less than to look for a better scan.
            if probe.outlook.work <= ((1 + SCANS - self.probes) * probe.spent) as f64 {
                return true;
            }
        }
        self.board.restore(probe.root);
        false
    }

    /// Takes one step, and returns the outcome if that is the last.
    fn search(&mut self, root: &'a RootDomains, turn: &mut Turn<'_>) -> Result<Option<Outcome>, Reason> {
        let (lanes, before, shape) = (self.board.alive.len(), turn.spent(), Shape::whole(self.task.region));
        match &mut self.stage {
            Stage::Reading if u64::from(self.board.cells()) < shape.places() => {
                self.board.read_cell(self.task, root, turn)?
            }
            Stage::Reading if !self.board.propagate(turn) => {}
            Stage::Reading if self.board.alive.is_empty() => return Ok(Some(self.refuted())),
            Stage::Reading => return Ok(self.begin(shape)),
            Stage::Searching(descent, probe) => {
                let is_propagated = self.board.propagate(turn);
                probe.iter_mut().for_each(|probe| probe.count(turn.spent() - before, descent.depth(), lanes));
                if !self.judge_probe() {
                    return Ok(self.begin(shape));
                } else if is_propagated {
                    return self.move_on(root, turn);
                }
            }
        }
        Ok(None)
    }

    /// Goes down or back from a fixpoint.
    fn move_on(&mut self, root: &'a RootDomains, turn: &mut Turn<'_>) -> Result<Option<Outcome>, Reason> {
        let (Stage::Searching(descent, _), board) = (&mut self.stage, &mut self.board) else {
            return Ok(None);
        };
        if board.alive.is_empty() {
            let (shape, colors) = (Shape::whole(self.task.region), self.task.tables.palette()?.colors());
            let proof = self.tracer.proof.as_mut().map(|proof| proof.with_room(1 << 18)).transpose()?;
            let writer = proof.map(|proof| Writer { proof, shape, colors });
            return Ok((!descent.turn_back(board, writer, turn)).then(|| self.refuted()));
        }
        let Err(lane) = descent.go_down(board, turn) else { return Ok(None) };
        Ok(Some(Outcome::Tiled(Grid::complete(self.task, root, board.solution(lane), turn)?)))
    }

    fn refuted(&mut self) -> Outcome {
        Outcome::Refuted(self.tracer.conclude())
    }

    fn make_room(&mut self) -> Result<(), OutOfMemory> {
        self.claim = None;
        self.claim = Some(self.task.memory.claim(self.board.bytes())?);
        Ok(())
    }
}

impl Worker for BitParallel<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let Some(root) = self.shared.root.domains() else { return self.shared.root.advance(self.task, turn) };
        self.make_room()?;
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

    /// To begin is in vain until there is time to read the cells.
    fn next_step(&self) -> Ticks {
        let reading =
            TICKS_OF_PROBES + Board::reading_cost(self.task.tiles.len() / 2) * self.task.region.positions();
        if self.spent > 0 { 0 } else { reading }
    }

    /// It pays by how many of the lanes stay alive to the end. Where the end is far off, it can only be lucky.
    fn outlook(&self) -> Outlook {
        /// Its revisions go through every tuple, which those of a search do not.
        const FEW_TUPLES: f32 = 24.0;
        const PROBING_HALF_LIFE: f32 = 4e6;
        const LUCK_HALF_LIFE: f32 = 1e8;
        if self.spent == 0 {
            return if self.shared.has_few_choices.is_raised() { Outlook::Probing } else { Outlook::Waiting };
        }
        let spent = self.spent as f32;
        let ease = (FEW_TUPLES / self.board.tuples_per_cell()).min(1.0).powi(2);
        let worth = match self.best {
            None => ease / (1.0 + self.probes as f32 + spent / PROBING_HALF_LIFE),
            Some(Estimate { work, useful_work, .. }) => {
                let gain = (4.0 * useful_work / work.max(1.0)).powi(3).min(8.0) as f32;
                ease * gain * (1.0 / (1.0 + spent / LUCK_HALF_LIFE)).max(16.0 * spent / work as f32).min(1.0)
            }
        };
        match worth {
            2.0.. => Outlook::Promising,
            0.15.. => Outlook::Probing,
            _ => Outlook::Unlikely,
        }
    }
}
