//! The search for weights that repeat, from the shortest period up.

use super::attempt::{Attempt, Progress};
use super::census::Census;
use super::parts::{self, LONGEST_PERIOD, Part};

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::solver::model::{Outcome, Task, Worker};
use crate::solver::turn::Turn;

use crate::solver::{Claim, OutOfMemory, Proof};
use crate::wang::{Color, Side, TileSet};

/// The work after the census that ends the search: this much, and some for each block and each tile.
const PATIENCE: Ticks = 1_000_000;
const PATIENCE_PER_BLOCK: Ticks = 300;
const PATIENCE_PER_TILE: Ticks = 4_000;
/// Tiles that have been seen to conserve something get this many times as much.
const PROMISE: Ticks = 10;

/// Refutes a region by weights on colours. It never finds a tiling.
#[derive(Debug)]
pub(crate) struct PeriodicWeights<'a> {
    task: Task<'a>,
    census: Census<'a>,
    /// Known once the census is done.
    parts: Option<Vec<Part>>,
    weightless: [Color; 2],
    /// The period and the part of the attempt, or of the next one.
    period: u32,
    part: usize,
    attempt: Option<Attempt<'a>>,
    /// Whether the equations of an attempt had a solution, though one that balanced.
    is_promising: bool,
    spent: Ticks,
    spent_on_census: Ticks,
    claim: Option<Claim>,
}

impl<'a> PeriodicWeights<'a> {
    /// `None` if nothing is prescribed that the tiles would have to make up.
    pub fn new(task: Task<'a>) -> Option<Self> {
        (!task.region.is_free()).then(|| Self {
            task,
            census: Census::new(task.region),
            parts: None,
            weightless: [0; 2],
            period: 1,
            part: 0,
            attempt: None,
            is_promising: false,
            spent: 0,
            spent_on_census: 0,
            claim: None,
        })
    }

    /// Does a little, and returns the outcome if that was the last.
    fn do_a_little(&mut self) -> Option<Outcome> {
        let Task { tiles, region, .. } = self.task;
        if !self.census.is_done() {
            self.spent += self.census.step();
            return None;
        }
        let Some(parts) = &self.parts else {
            self.parts = Some(parts::divide(region, &mut self.census, &mut self.spent));
            self.weightless = [Side::North, Side::West].map(|side| commonest_color(tiles, side));
            self.spent += 3 * (tiles.len() + tiles.color_count()) as Ticks;
            self.spent_on_census = self.spent;
            return None;
        };
        let patience = PATIENCE
            + PATIENCE_PER_BLOCK * self.census.blocks.len() as Ticks
            + PATIENCE_PER_TILE * tiles.len() as Ticks;
        let allowance = if self.is_promising { PROMISE * patience } else { patience };
        if self.period > LONGEST_PERIOD || self.spent - self.spent_on_census > allowance {
            return Some(Outcome::Exhausted);
        }
        self.spent += 3;
        let Some(part) = parts.get(self.part) else {
            (self.period, self.part) = (self.period + 1, 0);
            return None;
        };
        if self.period > part.longest_period {
            self.part += 1;
            return None;
        }
        let attempt = self.attempt.get_or_insert_with(|| {
            Attempt::new(self.task, part.blocks.clone(), self.period, self.weightless)
        });
        match attempt.step(&self.census, &mut self.spent) {
            Progress::Working => {}
            Progress::Failed => {
                self.is_promising |= attempt.has_solution();
                (self.attempt, self.part) = (None, self.part + 1);
            }
            Progress::Found(argument) => {
                return Some(Outcome::Refuted(self.task.wants_proof.then(|| {
                    let mut proof = Proof::new();
                    part.select(region, &mut proof);
                    attempt.write(argument, &mut proof);
                    proof.end()
                })));
            }
        }
        None
    }

    fn claim_memory(&mut self) -> Result<(), OutOfMemory> {
        let bytes = self.census.bytes() + self.attempt.as_ref().map_or(0, Attempt::bytes);
        match &mut self.claim {
            Some(claim) => claim.resize(bytes),
            None => self.task.memory.claim(bytes).map(|claim| self.claim = Some(claim)),
        }
    }
}

impl Worker for PeriodicWeights<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        /// Little memory is touched in this much work.
        const BETWEEN_CLAIMS: Ticks = 20_000;
        let end = self.spent.saturating_add(turn.left());
        loop {
            let (start, mut outcome) = (self.spent, None);
            while outcome.is_none() && self.spent <= end.min(start + BETWEEN_CLAIMS) {
                outcome = self.do_a_little();
            }
            turn.charge(self.spent - start);
            if let Some(outcome) = outcome {
                return Ok(outcome);
            }
            self.claim_memory()?;
            if self.spent >= end {
                return Ok(Outcome::Paused);
            }
        }
    }
}

/// Giving this colour no weight makes the equations sparsest.
fn commonest_color(tiles: &TileSet, side: Side) -> Color {
    let mut uses = vec![0_u32; tiles.color_count()];
    for tile in tiles.tiles() {
        uses[usize::from(tile[side as usize])] += 1;
    }
    (0..).zip(uses).max_by_key(|&(_, uses)| uses).map_or(0, |(color, _)| color)
}
