//! Solving a region that its boundary mostly settles, in time close to that of writing the tiling.
//! Answers SAT or UNSAT.
//!
//! One sweep along the region propagates colours from line to line ([`line`], [`gliders`]) and
//! contracts the cells that only hand a choice on ([`wires`]). The search gets the rest ([`residue`]),
//! and a [`log`] of what changed from line to line turns its answer into the tiling ([`replay`]).

mod beams;
mod gliders;
mod kinds;
mod line;
mod lists;
mod log;
mod memo;
mod race;
mod replay;
mod residue;
mod rules;
mod strip;
#[cfg(test)]
mod tests;
mod window;
mod wires;

use race::Race;
use residue::{Residue, edge_of};
pub use rules::Rules;
pub use strip::Strip;

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::schedule::Outlook;
use crate::solver::cdcl::{NodeId, Preference, RestartPolicy, Searcher, Sequence, Strategy};
use crate::solver::grid::ProofTracer;
use crate::solver::model::Task;
use crate::solver::model::TileIndex;
use crate::solver::model::{Outcome, Worker};
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;
use crate::solver::{Claim, OutOfMemory};
use crate::threads::{Threads, map_in_parallel};
use crate::wang::tiling::{Cell, with_cells};
use crate::wang::{Region, Wrap};

/// Why a sweep ends early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Some cell has no tile left.
    Refuted,
    /// Too little contracts for a sweep to pay.
    TooDense,
    /// The solve is over.
    Stopped,
    Failed(Reason),
}

impl From<Reason> for Stop {
    fn from(reason: Reason) -> Self {
        Self::Failed(reason)
    }
}

impl From<OutOfMemory> for Stop {
    fn from(shortage: OutOfMemory) -> Self {
        Self::Failed(shortage.into())
    }
}

/// How many positions are swept at most between two looks at the work and the memory.
const POSITIONS_PER_ROUND: usize = 1 << 20;
const TICKS_PER_RULE: Ticks = 30;
const BYTES_PER_RULE: u64 = 64;
/// What a line costs where the sweep succeeds.
const TICKS_PER_LINE: Ticks = 30;

pub(crate) struct Sweep<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    stage: Stage<'a>,
}

enum Stage<'a> {
    /// With the count of its rules.
    Unbegun(u64),
    Racing(Box<Race<'a>>),
    Searching(Box<Remainder<'a>>),
}

struct Remainder<'a> {
    strips: Vec<Strip<'a>>,
    _claims: Vec<Claim>,
    search: Box<dyn Searcher>,
    _threads: Option<Threads<'a>>,
    tracer: ProofTracer<'a>,
}

/// Whether there is something to propagate in most lines.
fn is_promising(region: &Region) -> bool {
    let runs = region.edges().iter().map(|run| run.len).chain(region.holes().iter().map(|run| run.len));
    runs.map(u64::from).sum::<u64>() + region.pins().len() as u64
        >= region.width().max(region.height()).into()
}

impl<'a> Sweep<'a> {
    pub fn new(task: Task<'a>, shared: &'a Shared) -> Option<Self> {
        let region = task.region;
        let applies = region.wrap() == Wrap::NONE
            && TileIndex::holds(task.tiles)
            && (task.tuning.sweep.takes_any_region || is_promising(region));
        applies.then(|| Self { task, shared, stage: Stage::Unbegun(Rules::count(region)) })
    }

    fn sweep(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Stop> {
        let task = self.task;
        if let Stage::Unbegun(rules) = self.stage {
            turn.charge(self.next_step());
            let (index, claim) = (task.tables.index()?, task.memory.claim(BYTES_PER_RULE * rules)?);
            self.stage = Stage::Racing(Box::new(Race::new(
                task,
                index,
                Rules::new(task.region)?,
                claim,
                &self.shared.threads,
            )));
        }
        if let Stage::Racing(race) = &mut self.stage {
            let Some((strips, claims)) = race.run(turn)? else {
                return Ok(Outcome::Paused);
            };
            self.stage =
                Stage::Searching(Box::new(Remainder::new(task, strips, claims, race.threads.take(), turn)?));
        }
        let Stage::Searching(remainder) = &mut self.stage else { unreachable!("the stages come in order") };
        Ok(remainder.run(task, turn)?)
    }
}

impl Worker for Sweep<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        self.sweep(turn).or_else(|stop| match stop {
            // The sweep removes only colours that arc consistency would.
            Stop::Refuted => Ok(Outcome::Refuted(self.task.proof_by_propagation())),
            Stop::TooDense | Stop::Stopped => Ok(Outcome::Exhausted),
            Stop::Failed(reason) => Err(reason),
        })
    }

    fn next_step(&self) -> Ticks {
        if let Stage::Unbegun(rules) = self.stage { TICKS_PER_RULE * rules } else { 0 }
    }

    /// A search of the remainder does what one of the grid would, for as much less as the remainder is smaller.
    fn outlook(&self) -> Outlook {
        match &self.stage {
            Stage::Unbegun(_) => Outlook::Probing,
            Stage::Racing(race) => {
                Outlook::OnCourse { remaining: TICKS_PER_LINE * Ticks::from(race.lines_left()) }
            }
            Stage::Searching(remainder) => {
                let nodes: usize = remainder.strips.iter().map(|strip| strip.nodes.len()).sum();
                match self.task.region.positions() / (nodes as u64 + 1) {
                    100.. => Outlook::Promising,
                    10.. => Outlook::Probing,
                    _ => Outlook::Unlikely,
                }
            }
        }
    }
}

impl<'a> Remainder<'a> {
    fn new(
        task: Task<'a>,
        strips: Vec<Strip<'a>>,
        claims: Vec<Claim>,
        threads: Option<Threads<'a>>,
        turn: &mut Turn<'_>,
    ) -> Result<Self, Reason> {
        let network = Residue::new(&strips).into_network(task.tables.limits, task.memory)?;
        // Its tuples are not the tiles, so their weights do not apply.
        let preference =
            task.seed.map_or(Preference::First, |seed| Preference::Drawn { seed, weights: None });
        let strategy = Strategy {
            sequence: Sequence::numbered(network.nodes.len() as u32),
            preference,
            restart_policy: RestartPolicy::StableFirst,
        };
        let search = network.into_search(None, strategy, task.tuning.search, turn)?;
        Ok(Self { strips, _claims: claims, search, _threads: threads, tracer: ProofTracer::new(task) })
    }

    fn run(&mut self, task: Task<'_>, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let verdict = self.search.run(
            turn.left(),
            turn,
            &mut self.tracer.locating(|var| edge_of(&self.strips, var)),
        )?;
        match verdict {
            None => Ok(Outcome::Paused),
            Some(false) => Ok(Outcome::Refuted(self.tracer.conclude())),
            Some(true) => {
                let (mut tiling, tuples) =
                    (task.blank_tiling(self.strips[0].rules.layout)?, self.search.solution(turn)?);
                with_cells!(&mut tiling.cells, cells => write(&self.strips, (&*self.search, &tuples), cells));
                Ok(Outcome::Tiled(tiling))
            }
        }
    }
}

fn write<T: Cell>(strips: &[Strip<'_>], search: (&dyn Searcher, &[u32]), mut cells: &mut [T]) {
    let mut next_node = 0;
    let parts = strips.iter().map(|strip| {
        let len = strip.positions_logged();
        let part = if strip.backward {
            cells.split_off_mut(cells.len() - len..)
        } else {
            cells.split_off_mut(..len)
        };
        let first_node = next_node;
        next_node += (strip.entries.len() + strip.nodes.len()) as NodeId;
        (strip, first_node, part.expect("the strips cover the region"))
    });
    map_in_parallel(parts, |(strip, first_node, part)| replay::replay(strip, search, first_node, part));
}
