//! A finished plan, what it will cost, and its compilation.

use super::super::direction::Direction;
use super::super::labels::Labels;
use super::super::model::Model;
use super::automaton::Automaton;
use super::evaluation::Compiled;
use super::graph::{NEW, OLD, Symbol};
use super::kernel::LANES;
use super::planner::StepId;
use super::program::{Stage, WeightId};
use super::step::{Step, Use};
use crate::collections::{ClaimedVec, Interner};
use crate::limits::{Meter, OutOfMemory, Reason};

/// The profiles between all lines, and the steps from each set to the next.
pub(crate) struct Plan<'a> {
    pub(super) model: &'a Model<'a>,
    pub(crate) direction: Direction,
    pub(crate) labels: Labels,
    pub(super) automata: ClaimedVec<Automaton>,
    pub(super) steps: ClaimedVec<Step>,
    /// The step of each line. Those with even numbers run by rising place.
    pub(super) lines: ClaimedVec<StepId>,
    pub(super) mirror: Option<Mirror>,
}

/// In a symmetric region, the sum over the tilings of the lines from `far` on is that over the lines before `near`.
/// The result is then the scalar product of the values after `near` lines and after `far` lines.
#[derive(Clone, Copy)]
pub(super) struct Mirror {
    pub(super) near: usize,
    pub(super) far: usize,
    /// The step that gives the values after `near` lines the ranks of those after `far`, unless they have them.
    pub(super) copy: Option<StepId>,
}

/// How a plan is going to be evaluated.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub(crate) evaluations: f64,
    /// Further passes, which share no vectors with the evaluations.
    pub(crate) extra_passes: f64,
    pub(crate) value_bytes: f64,
    /// How many times as long the arithmetic takes as that of residues.
    pub(crate) slowdown: f64,
}

/// What it takes to meet a [`Demand`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub(crate) ticks: f64,
    /// The values in memory at once, on one thread.
    pub(crate) values: f64,
    /// The most states at once.
    pub(crate) states: f64,
    /// Whether each state has a value for each of several evaluations, or the lanes hold different states.
    pub(super) lanes: usize,
    /// The crossings of the region, each counted as often as its values are slower than residues.
    passes: f64,
}

impl<'a> Plan<'a> {
    /// The profiles before the line with this number, or after the last.
    pub(super) fn profiles(&self, number: usize) -> &Automaton {
        let (step, side) =
            self.lines.get(number).map_or((&self.lines[self.lines.len() - 1], NEW), |step| (step, OLD));
        &self.automata[self.steps[*step as usize].automata[side] as usize]
    }

    /// The number of profiles before each line, and after the last.
    pub(crate) fn sizes(&self) -> impl Iterator<Item = f64> {
        (0..=self.lines.len()).map(|number| self.profiles(number).len())
    }

    pub(super) fn lines_to_cross(&self) -> usize {
        self.mirror.map_or(self.lines.len(), |mirror| mirror.far)
    }

    /// The symbols of the profile with this rank before the first line, by rising place.
    pub(super) fn first_profile(&self, rank: usize) -> impl Iterator<Item = Symbol> {
        let profiles = self.profiles(0);
        profiles.arcs_of(rank).map(|arc| profiles.arc(arc).symbols[OLD])
    }

    /// The number of results of one evaluation.
    pub(crate) fn results(&self) -> usize {
        self.model.heights.as_ref().map_or(1, |heights| heights.count as usize)
    }

    /// Whether there is plainly no tiling.
    pub(crate) fn is_empty(&self) -> bool {
        self.profiles(0).len() == 0.0
    }

    /// Whether turning a torus along its lines changes nothing, so that one first profile stands for its rotations.
    pub(super) fn is_rotatable(&self) -> bool {
        let region = &self.model.region;
        self.direction.wraps_line
            && region.holes().is_empty()
            && !region.prescribes_anything()
            && self.model.heights.as_ref().is_none_or(|heights| heights.south.iter().all(Option::is_none))
    }

    /// About how many first profiles an evaluation takes one by one.
    pub(crate) fn starts(&self) -> f64 {
        let rotations = if self.is_rotatable() { self.direction.width } else { 1 };
        (self.profiles(0).len() / f64::from(rotations)).ceil()
    }

    /// The positions of the lines.
    pub(crate) fn cells(&self) -> f64 {
        f64::from(self.direction.width) * self.lines.len() as f64
    }

    /// For each step, how often one pass runs it.
    pub(super) fn uses(&self) -> Result<ClaimedVec<f64>, OutOfMemory> {
        let mut uses = ClaimedVec::filled(0.0, self.steps.len(), &self.model.memory)?;
        let lines = &self.lines[..self.lines_to_cross()];
        let copy = self.mirror.and_then(|mirror| mirror.copy);
        lines.iter().chain(&copy).for_each(|&step| uses[step as usize] += 1.0);
        Ok(uses)
    }

    /// The cheapest way to meet a demand, among those that fit the memory.
    pub(crate) fn cost(
        &mut self,
        demand @ Demand { evaluations, extra_passes, value_bytes, slowdown }: Demand,
        meter: &mut Meter<'_>,
    ) -> Result<Cost, Reason> {
        let jobs = evaluations * self.starts();
        let passes = |lanes: usize| ((jobs / lanes as f64).ceil() + extra_passes) * slowdown;
        let (narrow, wide) =
            (self.cost_with(1, passes(1), meter)?, self.cost_with(LANES, passes(LANES), meter)?);
        let fits = |cost: Cost| self.model.memory.check((cost.values * value_bytes) as u64).map(|()| cost);
        match fits(narrow) {
            Ok(_) if wide.ticks < narrow.ticks && fits(wide).is_ok() => Ok(wide),
            // The values at the mirror take a third array.
            Err(_) if self.arrays() > 2 => {
                self.mirror = None;
                self.cost(demand, meter)
            }
            outcome => Ok(outcome?),
        }
    }

    pub(crate) fn cost_with(&self, lanes: usize, passes: f64, meter: &mut Meter<'_>) -> Result<Cost, Reason> {
        let mut cost = Cost { ticks: 0.0, values: 0.0, states: 0.0, lanes, passes };
        for (step, &uses) in self.steps.iter().zip(&self.uses()?).filter(|(_, uses)| **uses > 0.0) {
            let (stages, ticks) = step.divide(Use { lanes: lanes as f64, runs: uses * passes })?;
            cost.ticks += ticks;
            cost.states = stages
                .iter()
                .map(|cells| step.states(cells.end))
                .fold(cost.states.max(step.states(0)), f64::max);
            meter.spend(300 * step.graph.steps())?;
        }
        cost.values = cost.states * (self.arrays() * lanes) as f64;
        Ok(cost)
    }

    /// The arrays of a pass. A third is needed if more is computed while the values at the mirror are kept.
    pub(super) fn arrays(&self) -> usize {
        2 + usize::from(self.mirror.is_some_and(|mirror| mirror.near != mirror.far || mirror.copy.is_some()))
    }

    /// Makes the programs. `classes` is what the [`Planner`](super::Planner) was given.
    pub(crate) fn compile(
        self,
        cost: Cost,
        classes: &[u32],
        meter: &mut Meter<'_>,
    ) -> Result<Compiled<'a>, Reason> {
        let memory = &self.model.memory;
        let (mut weights, mut factors) = (Interner::new(memory), ClaimedVec::new(memory));
        let mut weight_ids = ClaimedVec::<WeightId>::with_capacity(self.labels.len(), memory)?;
        for label in 0..self.labels.len() as u32 {
            let all = self.labels.get(label).iter().map(|placed| classes[usize::from(placed.tile)]);
            factors.clear();
            factors.extend(all.filter(|&class| class != 0))?;
            factors.sort_unstable();
            weight_ids.push_reserved(weights.intern(&factors)?);
        }
        let mut stages = ClaimedVec::new(memory);
        for (step, &uses) in self.steps.iter().zip(&self.uses()?) {
            let mut compiled = ClaimedVec::new(memory);
            if uses > 0.0 {
                for cells in &step.divide(Use { lanes: cost.lanes as f64, runs: uses * cost.passes })?.0 {
                    compiled.push(Stage::compile(
                        step,
                        cells.clone(),
                        &self.automata,
                        &weight_ids,
                        meter,
                    )?)?;
                }
            }
            stages.push(compiled)?;
        }
        Ok(Compiled { plan: self, cost, stages, weights, weight_ids })
    }
}
