//! A line sweep that contracts wires, for regions that their boundary mostly settles. Answers SAT or UNSAT.
//!
//! **The idea.** In a circuit that is laid out as a region, nearly all cells only hand a colour on. This is a presolve
//! that removes those cells without ever storing them. It goes along the region's long axis one *line* at a time, keeps
//! a list of the possible colours for each edge of that line, and makes the line arc consistent. A cell, or a short
//! chain of cells, that accepts whatever enters it and only passes that on is *contracted*: its entry and its exit become
//! one variable. The few other cells are the nodes of a *reduced problem*, which goes to the search with clause learning.
//! The tiling is then *reconstructed* from that solution and a log of how each line differs from the one before.
//!
//! For example, take a row of 1,000 cells whose tiles carry red or blue from west to east, with a gate at each end. The
//! reduced problem has two nodes and one variable. The 998 cells between the gates repeat each other, so they take one
//! step of the sweep and one entry of the log. The work goes with what changes from line to line, and not with the area.
//! On the region of a formula, most of the time goes into filling the tiling's memory.
//!
//! **Why it is right.** The sweep removes only colours that arc consistency removes, so a cell without tiles refutes the
//! region, with a proof of no steps. Contracted cells can be tiled for all values of their variables, so the reduced
//! problem has a solution exactly if the region has a tiling. A learned clause names the first edge of each wire, and
//! the proof checker's propagation carries it along the wire.
//!
//! **Source.** SAT solvers simplify in the same way, by substituting equivalent literals and reconstructing the solution
//! afterwards.
//!
//! | Files | Job |
//! | --- | --- |
//! | `changes` | The region's conditions, as differences between lines |
//! | `cell`, `revision`, `line` | Arc consistency in one line, with each distinct revision worked out once |
//! | `wires` | Which chains of cells can be contracted |
//! | `strip`, `traversal`, `log` | The sweep over many lines; its direction and its threads; its record |
//! | `reduced`, `reconstruction` | The search, and writing the tiling |
//! | `gliders`, `segment`, `pass_through` | Two shortcuts that only save time |
//! | `lists`, `memo`, `stop` | Numbered lists, a hash table, and the ways to end early |

mod cell;
mod changes;
mod gliders;
mod line;
mod lists;
mod log;
mod memo;
mod pass_through;
mod reconstruction;
mod reduced;
mod revision;
mod segment;
mod stop;
mod strip;
#[cfg(test)]
mod tests;
mod traversal;
mod wires;

pub(crate) use changes::Changes;
use reduced::Reduced;
use stop::Stop;
#[cfg(feature = "micro")]
pub(crate) use strip::Strip;
use traversal::Traversal;

use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::model::{Conditions, Outcome, Task, TileIndex, Worker};
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;
use crate::wang::Wrap;

pub(crate) struct Sweep<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    stage: Stage<'a>,
}

enum Stage<'a> {
    /// With the work of reading the conditions.
    Unbegun(Ticks),
    Sweeping(Traversal<'a>),
    Searching(Box<Reduced<'a>>),
}

impl<'a> Sweep<'a> {
    pub fn new(task: Task<'a>, shared: &'a Shared) -> Option<Self> {
        let region = task.region;
        let applies = region.wrap() == Wrap::NONE
            && TileIndex::holds(task.tiles)
            && (task.tuning.sweep.takes_any_region || Conditions::are_many(region));
        applies.then(|| Self { task, shared, stage: Stage::Unbegun(Changes::cost(region)) })
    }

    /// On a long region, the few lines after which it would give up are a small part of the whole. So it goes first, before
    /// another method spends the time and memory for a whole draft.
    fn is_cheap_to_try(&self) -> bool {
        let (width, height) = (self.task.region.width(), self.task.region.height());
        width.max(height) / width.min(height) >= self.task.tuning.sweep.long_ratio
    }

    fn advance(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Stop> {
        let (task, threads) = (self.task, &self.shared.threads);
        match &mut self.stage {
            Stage::Unbegun(_) => {
                let changes = Changes::new(task.region, task.memory, &mut turn.meter)?;
                self.stage = Stage::Sweeping(Traversal::new(task, threads, changes));
            }
            Stage::Sweeping(traversal) => {
                if let Some(strips) = traversal.step(&mut turn.meter)? {
                    self.stage = Stage::Searching(Box::new(Reduced::new(task, strips, turn)?));
                }
            }
            Stage::Searching(reduced) => return Ok(reduced.step(threads, turn)?),
        }
        Ok(Outcome::Paused)
    }
}

impl Worker for Sweep<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        self.advance(turn).or_else(|stop| match stop {
            Stop::Refuted => Ok(Outcome::Refuted(self.task.proof_by_propagation())),
            Stop::TooDense => Ok(Outcome::Exhausted),
            Stop::Failed(reason) => Err(reason),
        })
    }

    fn next_step(&self) -> Ticks {
        if let Stage::Unbegun(cost) = self.stage { cost } else { 0 }
    }

    fn outlook(&self) -> Outlook {
        match &self.stage {
            &Stage::Unbegun(cost) if self.is_cheap_to_try() => {
                Outlook::OnCourse { remaining: cost + Traversal::cost(self.task.region) }
            }
            Stage::Unbegun(_) => Outlook::Probing,
            Stage::Sweeping(traversal) => Outlook::OnCourse { remaining: traversal.remaining() },
            Stage::Searching(reduced) => reduced.outlook(),
        }
    }
}
