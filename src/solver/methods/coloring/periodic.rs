//! The search for weights that repeat, from the shortest period up.

use super::decomposition::Decomposition;
use super::equations::{Equations, Progress};
use super::parts::{self, Part};
use crate::collections::ClaimedVec;
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::model::{Outcome, Task, Worker};
use crate::solver::turn::Turn;
use crate::wang::{Color, Side};

/// Refutes a region by weights on colours. It never finds a tiling.
#[derive(Debug)]
pub(crate) struct PeriodicWeights<'a> {
    task: Task<'a>,
    decomposition: Decomposition<'a>,
    /// Known once the decomposition is done.
    parts: Option<ClaimedVec<Part>>,
    weightless: [Color; 2],
    /// The period and the part of the current equations, or of the next ones.
    period: u32,
    part: usize,
    equations: Option<Equations<'a>>,
    /// Whether some equations had a solution, although its total was zero. The tiles then conserve something.
    is_conserving: bool,
    /// The work since the parts became known.
    spent_on_equations: Ticks,
}

impl<'a> PeriodicWeights<'a> {
    /// `None` if nothing is prescribed that the tiles would have to make up.
    pub fn new(task: Task<'a>) -> Option<Self> {
        (!task.region.is_free()).then(|| Self {
            task,
            decomposition: Decomposition::new(task.region, task.memory),
            parts: None,
            weightless: [0; 2],
            period: 1,
            part: 0,
            equations: None,
            is_conserving: false,
            spent_on_equations: 0,
        })
    }

    /// Takes the next small step of cutting the region into blocks, or after the last, groups those into parts.
    fn prepare(&mut self, turn: &mut Turn<'_>) -> Result<(), Reason> {
        if !self.decomposition.is_done() {
            return self.decomposition.step(turn);
        }
        self.parts = Some(parts::divide(self.task, &mut self.decomposition, turn)?);
        self.weightless = [commonest_color(self.task, Side::North)?, commonest_color(self.task, Side::West)?];
        turn.spend(3 * (self.task.tiles.len() + self.task.tiles.color_count()) as Ticks)
    }

    /// The work on equations after which it gives up.
    fn allowance(&self) -> Ticks {
        let tuning = &self.task.tuning.coloring;
        let ticks = tuning.ticks
            + tuning.ticks_per_block * self.decomposition.blocks.len() as Ticks
            + tuning.ticks_per_tile * self.task.tiles.len() as Ticks;
        if self.is_conserving { tuning.conserving_factor * ticks } else { ticks }
    }

    /// Takes the next small step of trying each period on each part.
    fn search(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        if self.period > self.task.tuning.coloring.longest_period
            || self.spent_on_equations > self.allowance()
        {
            return Ok(Outcome::Exhausted);
        }
        turn.charge(3);
        let Some(part) = self.parts.as_ref().expect("the parts are known").get(self.part) else {
            (self.period, self.part) = (self.period + 1, 0);
            return Ok(Outcome::Paused);
        };
        if self.period > part.longest_period {
            self.part += 1;
            return Ok(Outcome::Paused);
        }
        let equations = self.equations.get_or_insert_with(|| {
            Equations::new(self.task, part.blocks.clone(), self.period, self.weightless)
        });
        match equations.step(&self.decomposition, turn)? {
            Progress::Working => {}
            Progress::Failed => {
                self.is_conserving |= equations.has_solution();
                (self.equations, self.part) = (None, self.part + 1);
            }
            Progress::Found(argument) => {
                let Some(mut proof) = self.task.new_proof() else { return Ok(Outcome::Refuted(None)) };
                part.select(self.task.region, proof.with_room(0)?);
                equations.write(argument, &mut proof)?;
                return Ok(Outcome::Refuted(Some(proof.end())));
            }
        }
        Ok(Outcome::Paused)
    }
}

impl Worker for PeriodicWeights<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        loop {
            if self.parts.is_none() {
                self.prepare(turn)?;
            } else {
                let before = turn.spent();
                let outcome = self.search(turn)?;
                self.spent_on_equations += turn.spent() - before;
                if !matches!(outcome, Outcome::Paused) {
                    return Ok(outcome);
                }
            }
            if turn.is_out() {
                return Ok(Outcome::Paused);
            }
        }
    }
}

/// Giving this colour no weight makes the equations sparsest.
fn commonest_color(Task { tiles, memory, .. }: Task<'_>, side: Side) -> Result<Color, OutOfMemory> {
    let mut uses = ClaimedVec::filled(0_u32, tiles.color_count(), memory)?;
    for tile in tiles.tiles() {
        uses[usize::from(tile[side as usize])] += 1;
    }
    Ok((0..).zip(&uses).max_by_key(|&(_, uses)| uses).map_or(0, |(color, _)| color))
}
