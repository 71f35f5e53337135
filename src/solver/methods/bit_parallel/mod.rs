//! Plain backtracking in 512 parts at once, one to each bit of a word. Answers SAT or UNSAT.
//!
//! Where a few choices determine all the rest, as the inputs of a circuit do, learning saves little, and
//! what counts is how fast a choice can be followed through. Here one revision of a cell serves every lane.
//! The first way down of each scan shows how large its whole search would be (after Knuth), and the smallest goes on.

mod board;
mod descent;
mod mask;

use std::sync::atomic::Ordering;

use board::{Board, Checkpoint};
use descent::{Descent, Writer};
use mask::{LANE_BITS, LANES};

use crate::solver::grid::tracer::ProofTracer;
use crate::solver::grid::{Grid, Rooting, SCANS, Shape};
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};
use crate::solver::{Claim, OutOfMemory};

/// A way down that is longer than this shows that the choices are not few.
pub const MOST_DEPTH: usize = 64;

/// About the least that the probes take.
const TICKS_OF_PROBES: Ticks = 150_000;

pub struct Lanes<'a> {
    context: Context<'a>,
    /// It only propagates, and at last takes the solution.
    whole: Option<Grid>,
    board: Board,
    claim: Option<Claim>,
    stage: Stage,
    /// The scans that have been probed, and the best of them.
    probes: u64,
    best: Option<Outlook>,
    tracer: ProofTracer<'a>,
    spent: Ticks,
}

enum Stage {
    Reading,
    /// With a probe while it is on its first way down.
    Searching(Descent, Option<Box<Probe>>),
    Filling,
}

struct Probe {
    root: Checkpoint,
    outlook: Outlook,
    spent: Ticks,
}

/// What the search of a scan is likely to take.
#[derive(Clone, Copy, Debug, Default)]
struct Outlook {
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

impl<'a> Lanes<'a> {
    pub fn new(context: Context<'a>) -> Self {
        Self {
            context,
            whole: None,
            board: Board::new(),
            claim: None,
            stage: Stage::Reading,
            probes: 0,
            best: None,
            tracer: ProofTracer::unobserved(context),
            spent: 0,
        }
    }

    /// Probes the next scan, or after the last searches the best.
    fn begin(&mut self, shape: Shape) -> Option<Outcome> {
        self.stage = if self.probes < SCANS {
            let outlook = Outlook { scan: self.probes, ..Outlook::default() };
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
            descent.depth() > MOST_DEPTH || self.best.is_some_and(|best| best.work <= probe.outlook.work)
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
    fn step(
        &mut self,
        whole: &mut Grid,
        end: Ticks,
        effort: &mut Effort,
    ) -> Result<Option<Outcome>, OutOfMemory> {
        let (lanes, before) = (self.board.alive.len(), effort.ticks);
        match &mut self.stage {
            Stage::Filling => return whole.complete(self.context, end - before, effort),
            Stage::Reading if u64::from(self.board.cells()) < whole.shape.places() => {
                self.board.read_cell(whole, effort)
            }
            Stage::Reading if !self.board.propagate(end, effort) => {}
            Stage::Reading if self.board.alive.is_empty() => return Ok(Some(self.refuted())),
            Stage::Reading => return Ok(self.begin(whole.shape)),
            Stage::Searching(descent, probe) => {
                let is_propagated = self.board.propagate(end, effort);
                probe.iter_mut().for_each(|probe| probe.count(effort.ticks - before, descent.depth(), lanes));
                if !self.judge_probe() {
                    return Ok(self.begin(whole.shape));
                } else if is_propagated {
                    return Ok(self.move_on(whole, effort));
                }
            }
        }
        Ok(None)
    }

    /// Goes down or back from a fixpoint.
    fn move_on(&mut self, whole: &mut Grid, effort: &mut Effort) -> Option<Outcome> {
        let (Stage::Searching(descent, _), board) = (&mut self.stage, &mut self.board) else { return None };
        if board.alive.is_empty() {
            let colors = self.context.prepared.palette().colors();
            let writer = self.tracer.proof.as_mut().map(|proof| Writer { proof, shape: whole.shape, colors });
            return (!descent.turn_back(board, writer, effort)).then(|| self.refuted());
        }
        if let Err(lane) = descent.go_down(board, effort) {
            board.solution(lane).for_each(|(var, value)| whole.search.hold(var, value));
            self.stage = Stage::Filling;
        }
        None
    }

    fn refuted(&mut self) -> Outcome {
        Outcome::Refuted(self.tracer.conclude())
    }

    fn make_room(&mut self) -> Result<(), OutOfMemory> {
        self.claim = None;
        self.claim = Some(self.context.memory().claim(self.board.bytes() + self.tracer.bytes())?);
        Grid::leave_room(self.context)
    }
}

impl Worker for Lanes<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let (context, end) = (self.context, effort.ticks + budget);
        self.make_room()?;
        let mut whole = match context.shared.root.grid_for(self.whole.take(), context, budget, effort)? {
            Rooting::Pending => return Ok(Outcome::PAUSED),
            Rooting::Refuted => return Ok(self.refuted()),
            Rooting::Ready(whole) => whole,
        };
        while effort.ticks < end {
            if let Some(outcome) = self.step(&mut whole, end, effort)? {
                return Ok(outcome);
            }
        }
        (self.whole, self.spent) = (Some(whole), self.spent + budget);
        Ok(Outcome::PAUSED)
    }

    /// To begin is in vain until there is time to read the cells, and seldom of use without a sign.
    fn next_step(&self) -> Ticks {
        const WITHOUT_SIGN: Ticks = 1000;
        let has_sign = self.context.shared.has_few_choices.load(Ordering::Relaxed);
        let reading = TICKS_OF_PROBES
            + Board::reading_cost(self.context.tiles().len() / 2) * self.context.region.positions();
        if self.whole.is_some() { 0 } else { reading * if has_sign { 1 } else { WITHOUT_SIGN } }
    }

    /// It pays by how many of the lanes stay alive to the end. Where the end is far off, it can only be lucky.
    fn promise(&self) -> f32 {
        /// Its revisions go through every tuple, which those of a search do not.
        const FEW_TUPLES: f32 = 24.0;
        const PROBING_STAMINA: f32 = 4e6;
        const LUCK_STAMINA: f32 = 1e8;
        let spent = self.spent as f32;
        let ease = (FEW_TUPLES / self.board.tuples_per_cell()).min(1.0).powi(2);
        let Some(Outlook { work, useful_work, .. }) = self.best else {
            return ease / (1.0 + self.probes as f32 + spent / PROBING_STAMINA);
        };
        let gain = (4.0 * useful_work / work.max(1.0)).powi(3).min(8.0) as f32;
        let hope = (1.0 / (1.0 + spent / LUCK_STAMINA)).max(16.0 * spent / work as f32).min(1.0);
        if matches!(self.stage, Stage::Filling) { 1024.0 } else { (ease * gain * hope).max(0.02) }
    }
}
