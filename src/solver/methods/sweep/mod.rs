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

use crate::solver::cdcl::{NodeId, Preference, RestartPolicy, Searcher, Sequence, Strategy};
use crate::solver::grid::tracer::ProofTracer;
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};
use crate::solver::{Claim, OutOfMemory, Proof};
use crate::threads::map_in_parallel;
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
    OutOfMemory(OutOfMemory),
}

impl From<OutOfMemory> for Stop {
    fn from(shortage: OutOfMemory) -> Self {
        Self::OutOfMemory(shortage)
    }
}

/// How many positions are swept at most between two looks at the work and the memory.
const POSITIONS_PER_ROUND: usize = 1 << 20;
const TICKS_PER_RULE: Ticks = 30;
const BYTES_PER_RULE: u64 = 64;
/// What a line costs where the sweep succeeds.
const TICKS_PER_LINE: Ticks = 30;

pub struct Sweep<'a> {
    context: Context<'a>,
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
    clause_claim: Claim,
    tracer: ProofTracer<'a>,
}

/// Whether there is something to propagate in most lines.
fn is_promising(region: &Region) -> bool {
    let runs = region.edges().iter().map(|run| run.len).chain(region.holes().iter().map(|run| run.len));
    runs.map(u64::from).sum::<u64>() + region.pins().len() as u64
        >= region.width().max(region.height()).into()
}

impl<'a> Sweep<'a> {
    pub fn new(context: Context<'a>) -> Option<Self> {
        let region = context.region;
        let applies =
            region.wrap() == Wrap::NONE && (context.settings().always_sweep || is_promising(region));
        applies.then(|| Self { context, stage: Stage::Unbegun(Rules::count(region)) })
    }

    fn step(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, Stop> {
        let context = self.context;
        if let Stage::Unbegun(rules) = self.stage {
            effort.ticks += self.next_step();
            let (index, claim) = (
                context.prepared.index().ok_or(Stop::TooDense)?,
                context.memory().claim(BYTES_PER_RULE * rules)?,
            );
            self.stage =
                Stage::Racing(Box::new(Race::new(context, index, Rules::new(context.region)?, claim)));
        }
        if let Stage::Racing(race) = &mut self.stage {
            let Some((strips, claims)) = race.run(budget, effort)? else {
                return Ok(Outcome::Paused {
                    remaining: Some(TICKS_PER_LINE * Ticks::from(race.lines_left())),
                });
            };
            self.stage = Stage::Searching(Box::new(Remainder::new(context, strips, claims)?));
        }
        let Stage::Searching(remainder) = &mut self.stage else { unreachable!("the stages come in order") };
        Ok(remainder.run(context, budget, effort)?)
    }
}

impl Worker for Sweep<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        self.step(budget, effort).or_else(|stop| match stop {
            // The sweep removes only colours that arc consistency would.
            Stop::Refuted => Ok(Outcome::Refuted(self.context.new_proof().map(Proof::end))),
            Stop::TooDense | Stop::Stopped => Ok(Outcome::Exhausted),
            Stop::OutOfMemory(shortage) => Err(shortage),
        })
    }

    fn next_step(&self) -> Ticks {
        if let Stage::Unbegun(rules) = self.stage { TICKS_PER_RULE * rules } else { 0 }
    }

    /// A search of the remainder does what one of the grid would, for as much less as the remainder is smaller.
    fn promise(&self) -> f32 {
        let Stage::Searching(remainder) = &self.stage else { return 1.0 };
        let nodes: usize = remainder.strips.iter().map(|strip| strip.nodes.len()).sum();
        (self.context.region.positions() as f32 / (32 * nodes + 1) as f32).clamp(1.0 / 8.0, 64.0)
    }
}

impl<'a> Remainder<'a> {
    fn new(context: Context<'a>, strips: Vec<Strip<'a>>, claims: Vec<Claim>) -> Result<Self, OutOfMemory> {
        let network = Residue::new(&strips).into_network(context.settings().tables);
        // Its tuples are not the tiles, so their weights do not apply.
        let preference =
            context.options.seed.map_or(Preference::First, |seed| Preference::Drawn { seed, weights: None });
        let strategy = Strategy {
            sequence: Sequence::numbered(network.nodes.len() as u32),
            preference,
            restart_policy: RestartPolicy::Alternating,
        };
        let (search, clause_claim) =
            (network.into_search(strategy, context.settings().search), context.memory().claim(0)?);
        Ok(Self { strips, _claims: claims, search, clause_claim, tracer: ProofTracer::new(context) })
    }

    fn run(
        &mut self,
        context: Context<'_>,
        budget: Ticks,
        effort: &mut Effort,
    ) -> Result<Outcome, OutOfMemory> {
        self.clause_claim.resize(self.search.clause_bytes() + self.tracer.bytes())?;
        let verdict =
            self.search.run(budget, effort, &mut self.tracer.tracer(|var| edge_of(&self.strips, var)));
        match verdict {
            None => Ok(Outcome::PAUSED),
            Some(false) => Ok(Outcome::Refuted(self.tracer.conclude())),
            Some(true) => {
                let (mut tiling, mut tuples) =
                    (context.blank_tiling(self.strips[0].rules.layout)?, Vec::new());
                self.search.choose_tuples(&mut tuples);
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
