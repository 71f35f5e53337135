//! Finds the profiles between the lines without listing them, by operations on automata.
//!
//! A forward pass finds the profiles that can be reached, and a backward pass keeps those from which the far side can
//! be reached too. Each result is remembered, so equal lines cost a look-up, and an attempt that ran out of work
//! loses little.

use super::super::direction::Direction;
use super::super::labels::Labels;
use super::super::model::Model;
use super::super::pieces::Pieces;
use super::super::reader::{PatternId, Reader};
use super::automaton::Automaton;
use super::graph::{Edge, Graph, NEW, OLD};
use super::plan::{Mirror, Plan};
use super::step::Step;
use super::{lines, symmetry};
use crate::collections::{ClaimedMap, ClaimedVec, Interner};
use crate::limits::{Meter, OutOfMemory, Reason, Ticks};

/// On a torus any profile may come first. This many lines are crossed beforehand to find those that can. It is
/// even, so that the stack ends up in the order that the first line pops.
const LINES_TO_SETTLE: u32 = 8;
/// The forward pass has the largest automata, since they hold the dead ends too.
const FORWARD_SHARE: f64 = 0.6;
const TICKS_PER_LINE: usize = 20;
const LEAST_TICKS_PER_LINE: f64 = 1000.0;

pub(super) type AutomatonId = u32;
pub(super) type StepId = u32;
/// An index into the graphs of the lines. An even one runs by rising place, and the odd one after it runs back.
type LineId = u32;

/// What a line's graph is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    /// A list of patterns.
    Patterns { list: u32, keeps_ahead: bool },
    /// The symbols of an automaton, which are copied or else summed out.
    Symbols { of: AutomatonId, copies: bool },
}

/// The lines from one side of the region to the other, with the profiles before each and after the last.
struct Chain {
    lines: ClaimedVec<LineId>,
    profiles: ClaimedVec<AutomatonId>,
}

/// How many profiles are known to lie in some tiling.
#[derive(Clone, Copy, Default)]
pub(crate) struct LiveProfiles {
    /// Between the two lines that have the most.
    pub(crate) most: f64,
    /// Summed over all lines.
    pub(crate) all: f64,
}

pub(crate) struct Planner<'a> {
    model: &'a Model<'a>,
    pub(crate) direction: Direction,
    /// For each tile, a number that tiles share if they weigh the same, and that is 0 if they weigh nothing.
    classes: &'a [u32],
    /// The bytes for each profile between two lines, which must fit the memory.
    bytes_per_profile: f64,
    reader: Reader<'a>,
    labels: Labels,
    pattern_lists: Interner<PatternId>,
    graphs: ClaimedVec<Graph>,
    graph_ids: ClaimedMap<Source, LineId>,
    automata: ClaimedVec<Automaton>,
    automaton_ids: Interner<[u32; 3]>,
    /// By a line, the profiles on one side of it, and in the backward pass the profiles that were reached on its other.
    images: ClaimedMap<(LineId, AutomatonId, Option<AutomatonId>), AutomatonId>,
    steps: ClaimedVec<Step>,
    step_ids: ClaimedMap<(AutomatonId, LineId, AutomatonId), StepId>,
    /// The work of this attempt after which it begins nothing new.
    budget: Ticks,
    pub(crate) live_profiles: LiveProfiles,
    /// The share of the planning that is done, if the automata grow somewhat from line to line.
    pub(crate) share_done: f64,
}

impl<'a> Planner<'a> {
    pub(crate) fn new(
        model: &'a Model<'a>,
        direction: Direction,
        classes: &'a [u32],
        bytes_per_profile: f64,
    ) -> Result<Self, OutOfMemory> {
        let memory = &model.memory;
        Ok(Self {
            model,
            direction,
            classes,
            bytes_per_profile,
            reader: Reader::new(model.tiles, direction, None, memory)?,
            labels: Labels::new(model.tiles.len(), memory)?,
            pattern_lists: Interner::new(memory),
            graphs: ClaimedVec::new(memory),
            graph_ids: ClaimedMap::new(memory),
            automata: ClaimedVec::new(memory),
            automaton_ids: Interner::new(memory),
            images: ClaimedMap::new(memory),
            steps: ClaimedVec::new(memory),
            step_ids: ClaimedMap::new(memory),
            live_profiles: LiveProfiles::default(),
            share_done: 0.0,
            budget: 0,
        })
    }

    /// The plan, or [`Reason::Work`] if that takes more than `budget`. Only then may it be called again. The line
    /// that it is working on is finished if the meter allows. `folds` allows a plan that crosses half of a symmetric region.
    pub(crate) fn attempt(
        &mut self,
        folds: bool,
        budget: Ticks,
        meter: &mut Meter<'_>,
    ) -> Result<Plan<'a>, Reason> {
        self.budget = budget;
        if !self.reader.gather(&self.model.region, meter)? {
            return Err(Reason::Work);
        }
        let chain = self.chain(false, meter)?;
        let sizes = chain.profiles.iter().map(|&id| self.automata[id as usize].len());
        let most = sizes.clone().fold(0.0, f64::max);
        let is_exact = !self.direction.wraps_ahead && self.model.heights.is_none();
        if is_exact {
            self.live_profiles = LiveProfiles { most, all: sizes.sum() };
        }
        self.model.memory.check((most * self.bytes_per_profile) as u64)?;

        let mut steps = self.steps_of(&chain, meter)?;
        let mut mirror = None;
        if folds && is_exact && most > 0.0 {
            mirror = self.find_mirror(&chain, &steps, meter)?;
            // Where a colour repeats what the cell behind it holds, the first line only makes colours. Its mirror
            // image is then one more line, which only sums them out.
            if mirror.is_none() && self.pieces().is_none() {
                let longer = self.chain(true, meter)?;
                let longer_steps = self.steps_of(&longer, meter)?;
                mirror = self.find_mirror(&longer, &longer_steps, meter)?;
                steps = if mirror.is_some() { longer_steps } else { steps };
            }
        }
        let labels = std::mem::replace(&mut self.labels, Labels::new(0, &self.model.memory)?);
        let (automata, all_steps) = (self.automata.take(), self.steps.take());
        Ok(Plan {
            model: self.model,
            direction: self.direction,
            labels,
            automata,
            steps: all_steps,
            lines: steps,
            mirror,
        })
    }

    /// The least work that planning and evaluating take, however few the profiles are.
    pub(crate) fn least_work(&self) -> f64 {
        f64::from(self.model.lines(self.direction)) * LEAST_TICKS_PER_LINE
    }

    fn begin_line(&self, meter: &mut Meter<'_>) -> Result<(), Reason> {
        meter.spend(TICKS_PER_LINE)?;
        if meter.spent() > self.budget { Err(Reason::Work) } else { Ok(()) }
    }

    fn pieces(&self) -> Option<&'a Pieces> {
        self.model.pieces.as_ref().filter(|pieces| lines::suits(pieces, self.direction))
    }

    fn chain(&mut self, sums_out_last: bool, meter: &mut Meter<'_>) -> Result<Chain, Reason> {
        let (memory, count) = (&self.model.memory, self.model.lines(self.direction));
        let mut lines = ClaimedVec::new(memory);
        let mut profiles = ClaimedVec::filled(self.first_profiles(meter)?, 1, memory)?;
        for number in 0..count + u32::from(sums_out_last) {
            let before = profiles[number as usize];
            let line = match number < count {
                true => self.line(number, sums_out_last && number + 1 == count, meter)?,
                false => self.graph(Source::Symbols { of: before, copies: false }, meter)?,
            };
            lines.push(line + number % 2)?;
            let (known, after) = (self.automata.len(), self.image(line + number % 2, before, None, meter)?);
            profiles.push(after)?;
            if self.automata.len() > known {
                // Automata that have not settled are taken to go on changing, for as many lines as a line has places.
                let lines_left = (count - number.min(count)).min(self.direction.width);
                memory.check(self.automata[after as usize].bytes() * u64::from(lines_left))?;
            }
            let share = f64::from(number + 1) / f64::from(count);
            self.share_done = self.share_done.max(FORWARD_SHARE * share * share.sqrt());
        }
        if self.model.heights.is_none() {
            for (number, &line) in lines.iter().enumerate().rev() {
                profiles[number] =
                    self.image(line ^ 1, profiles[number + 1], Some(profiles[number]), meter)?;
            }
        }
        Ok(Chain { lines, profiles })
    }

    fn first_profiles(&mut self, meter: &mut Meter<'_>) -> Result<AutomatonId, Reason> {
        let Direction { width, lines, wraps_ahead, .. } = self.direction;
        if !wraps_ahead {
            let zeros =
                Graph::explore((), width as usize, (&self.model.memory, meter), |_, (), found, _| {
                    Ok(found.push(((), Edge::default()))?)
                })?;
            return self.automaton(&zeros, meter);
        }
        let line_before = |back: u32| (lines - back % lines) % lines;
        let earliest = self.line(line_before(LINES_TO_SETTLE), false, meter)?;
        let accepted = self.graphs[earliest as usize + 1].determinized(OLD, meter)?;
        let mut profiles = self.automaton(&accepted, meter)?;
        for back in (1..=LINES_TO_SETTLE).rev() {
            // The rows of a model for each height are all alike, except for the conditions on the first.
            let number = if self.model.heights.is_some() { 1 } else { line_before(back) };
            let line = self.line(number, false, meter)?;
            profiles = self.image(line + back % 2, profiles, None, meter)?;
        }
        Ok(profiles)
    }

    fn line(&mut self, number: u32, keeps_ahead: bool, meter: &mut Meter<'_>) -> Result<LineId, Reason> {
        let depth = self.pieces().map_or(1, |pieces| pieces.depth(self.direction));
        let list = self.reader.patterns_from(number, depth, &mut self.pattern_lists, meter)?;
        self.graph(Source::Patterns { list, keeps_ahead }, meter)
    }

    fn graph(&mut self, source: Source, meter: &mut Meter<'_>) -> Result<LineId, Reason> {
        if let Some(&known) = self.graph_ids.get(&source) {
            return Ok(known);
        }
        let (memory, region) = (&self.model.memory, (self.direction, &self.reader));
        let graph = match (source, self.pieces()) {
            (Source::Symbols { of, copies }, _) => {
                lines::of_symbols(&self.automata[of as usize].push, copies, meter)?
            }
            (Source::Patterns { list, keeps_ahead }, None) => {
                let cells = self.reader.patterns.get(self.pattern_lists.get(list)[0]);
                lines::of_colors(region, cells, keeps_ahead, (memory, meter))?
            }
            (Source::Patterns { list, .. }, Some(pieces)) => {
                let placements =
                    pieces.placements(region, self.pattern_lists.get(list), &mut self.labels, meter)?;
                lines::of_cells((self.direction, pieces), &placements, &mut self.labels, (memory, meter))?
            }
        };
        let (id, reversed) = (self.graphs.len() as LineId, graph.reversed(meter)?);
        self.graphs.extend([graph, reversed])?;
        self.graph_ids.insert(source, id)?;
        Ok(id)
    }

    /// The number of the automaton for the words of a deterministic graph.
    fn automaton(&mut self, words: &Graph, meter: &mut Meter<'_>) -> Result<AutomatonId, Reason> {
        let minimal = words.minimized(meter)?;
        let arcs = minimal.edges.iter().map(|arc| [arc.from, arc.symbols[OLD], arc.to]);
        let arcs = ClaimedVec::collect(arcs, &self.model.memory)?;
        if let Some(known) = self.automaton_ids.find(&arcs) {
            return Ok(known);
        }
        self.automata.push(Automaton::new(minimal, meter)?)?;
        Ok(self.automaton_ids.intern(&arcs)?)
    }

    /// The profiles that `line` leads to from `given`. With `among`, it is those among them that lead to `given`.
    fn image(
        &mut self,
        line: LineId,
        given: AutomatonId,
        among: Option<AutomatonId>,
        meter: &mut Meter<'_>,
    ) -> Result<AutomatonId, Reason> {
        self.begin_line(meter)?;
        if let Some(&known) = self.images.get(&(line, given, among)) {
            return Ok(known);
        }
        let (given_side, other_side) = if among.is_some() { (NEW, OLD) } else { (OLD, NEW) };
        let paths =
            self.graphs[line as usize].product(given_side, &self.automata[given as usize].pop, meter)?;
        let mut words = paths.determinized(other_side, meter)?;
        if let Some(among) = among {
            words = words.product(OLD, &self.automata[among as usize].push, meter)?;
        }
        let image = self.automaton(&words, meter)?;
        self.images.insert((line, given, among), image)?;
        Ok(image)
    }

    fn steps_of(&mut self, chain: &Chain, meter: &mut Meter<'_>) -> Result<ClaimedVec<StepId>, Reason> {
        let mut steps = ClaimedVec::with_capacity(chain.lines.len(), &self.model.memory)?;
        for (&line, profiles) in chain.lines.iter().zip(chain.profiles.windows(2)) {
            steps.push_reserved(self.step(profiles[0], line, profiles[1], meter)?);
        }
        Ok(steps)
    }

    fn step(
        &mut self,
        old: AutomatonId,
        line: LineId,
        new: AutomatonId,
        meter: &mut Meter<'_>,
    ) -> Result<StepId, Reason> {
        self.begin_line(meter)?;
        if let Some(&known) = self.step_ids.get(&(old, line, new)) {
            return Ok(known);
        }
        let id = self.steps.len() as StepId;
        self.steps.push(Step::new(&self.graphs[line as usize], [old, new], &self.automata, meter)?)?;
        self.step_ids.insert((old, line, new), id)?;
        Ok(id)
    }

    fn find_mirror(
        &mut self,
        chain: &Chain,
        steps: &[StepId],
        meter: &mut Meter<'_>,
    ) -> Result<Option<Mirror>, Reason> {
        let (near, far) = (steps.len() / 2, steps.len().div_ceil(2));
        // The two halves meet in stacks of the same order if the region is flipped and they end on the same line, or
        // if it is turned and they end on neighbouring lines. Otherwise a line that only copies reverses one stack.
        for needs_copy in [false, true] {
            let is_turned = (near != far) != needs_copy;
            let weights = (&self.labels, self.classes);
            if near > 1 && symmetry::is_palindrome(&self.steps, steps, is_turned, weights, meter)? {
                let (from, to) = (chain.profiles[near], chain.profiles[far]);
                let copy = match needs_copy {
                    true => {
                        let line = self.graph(Source::Symbols { of: from, copies: true }, meter)?;
                        Some(self.step(from, line, to, meter)?)
                    }
                    false => None,
                };
                assert!(needs_copy || from == to, "symmetric lines have symmetric profiles");
                return Ok(Some(Mirror { near, far, copy }));
            }
        }
        Ok(None)
    }
}
