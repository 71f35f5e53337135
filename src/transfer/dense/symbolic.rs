//! Runs a stage on names in place of values, which records the additions that it does.
//!
//! The blocks of names are like those of values, but have a row only for each path that the stage has pushed so far,
//! and a column only for each path that it has yet to pop. A value that is only moved keeps its name.

use std::ops::Range;

use super::automaton::Automaton;
use super::graph::{NEW, OLD};
use super::paths::{Paths, running_sums};
use super::program::{Input, Operation, WeightId};
use super::step::Step;
use crate::collections::ClaimedVec;
use crate::limits::{Meter, OutOfMemory, Reason};

/// The name of the value 0.
pub(super) const ZERO: u32 = 0;
const TICKS_PER_NAME: usize = 6;

/// A value after the stage.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Outcome {
    /// The node of the old automaton where the stage ends, and that of the new one where it starts.
    pub(super) nodes: [u32; 2],
    /// Where it is written for the first pair of stacks.
    pub(super) start: usize,
    pub(super) name: u32,
}

/// The values of a stage by name: [`ZERO`], then the inputs, and then the results of the operations.
pub(super) struct Names {
    pub(super) inputs: ClaimedVec<Input>,
    /// Here the operands are names.
    pub(super) operations: ClaimedVec<Operation>,
    /// By name, the last operation in which it was the weighted term. Equal sums are found through this, and made once.
    last_uses: ClaimedVec<u32>,
}

/// The stage of a step that is being run.
struct Run<'a> {
    step: &'a Step,
    old: &'a Automaton,
    new: &'a Automaton,
    popped: Paths,
    pushed: Paths,
}

/// Runs the stage of some `cells`, with the weight of each label. The outcomes are sorted by their nodes.
pub(super) fn run(
    step: &Step,
    cells: Range<usize>,
    [old, new]: [&Automaton; 2],
    weights: &[WeightId],
    meter: &mut Meter<'_>,
) -> Result<(Names, ClaimedVec<Outcome>), Reason> {
    let (memory, width) = (step.graph.memory(), step.graph.steps());
    let (popped, pushed) =
        (Paths::new(old, width - cells.end..width - cells.start)?, Paths::new(new, cells.clone())?);
    let run = Run { step, old, new, popped, pushed };
    let inputs = run.inputs(cells.start, meter)?;
    let last_uses = ClaimedVec::zeroed(1 + inputs.len(), memory)?;
    let mut names = Names { inputs, operations: ClaimedVec::new(memory), last_uses };
    let mut current = ClaimedVec::collect(1..names.first_result(), memory)?;
    for cell in cells.clone() {
        current = run.cross(cell, &current, (&mut names, weights), meter)?;
    }
    Ok((names, run.outcomes(cells.end, &current)?))
}

impl Run<'_> {
    fn blocks(&self, layer: usize) -> &[[u32; 2]] {
        &self.step.blocks[self.step.graph.layer(layer)]
    }

    /// Where each block of a layer starts in the array of values.
    fn value_starts(&self, layer: usize) -> Result<ClaimedVec<usize>, OutOfMemory> {
        let sizes =
            self.blocks(layer).iter().map(|block| self.new.size(block[NEW]) * self.old.size(block[OLD]));
        running_sums(sizes, self.step.graph.memory())
    }

    /// Where each block of a layer starts in the array of names.
    fn name_starts(&self, layer: usize) -> Result<ClaimedVec<usize>, OutOfMemory> {
        let sizes = self
            .blocks(layer)
            .iter()
            .map(|block| self.pushed.count(block[NEW]) * self.popped.count(block[OLD]));
        running_sums(sizes, self.step.graph.memory())
    }

    fn inputs(&self, layer: usize, meter: &mut Meter<'_>) -> Result<ClaimedVec<Input>, Reason> {
        let mut inputs = ClaimedVec::new(self.step.graph.memory());
        for (block, &start) in self.blocks(layer).iter().zip(&self.value_starts(layer)?) {
            let (paths, stride) = (self.popped.reaching(block[OLD]), self.old.size(block[OLD]));
            inputs.extend(paths.iter().map(|&(_, rank)| Input { start: start + rank, stride }))?;
            meter.spend(TICKS_PER_NAME * paths.len())?;
        }
        Ok(inputs)
    }

    /// The names after a cell, from those before it.
    fn cross(
        &self,
        cell: usize,
        current: &[u32],
        (names, weights): (&mut Names, &[WeightId]),
        meter: &mut Meter<'_>,
    ) -> Result<ClaimedVec<u32>, Reason> {
        let (Self { step, popped, pushed, .. }, graph) = (self, &self.step.graph);
        let (starts, next_starts) = (self.name_starts(cell)?, self.name_starts(cell + 1)?);
        let mut next = ClaimedVec::filled(ZERO, next_starts[next_starts.len() - 1], graph.memory())?;
        let edges = graph.leaving_layer(cell).iter().map(|edge| (edge, weights[edge.label as usize]));
        // A sum that starts with an unweighted term needs no operation for that one.
        let (unweighted, weighted) =
            (edges.clone().filter(|edge| edge.1 == 0), edges.filter(|edge| edge.1 != 0));
        for (edge, weight) in unweighted.chain(weighted) {
            let (from, to) = (step.blocks[edge.from as usize], step.blocks[edge.to as usize]);
            let (rows, columns, stride) =
                (pushed.count(from[NEW]), popped.count(to[OLD]), popped.count(from[OLD]));
            let source = starts[edge.from as usize - graph.layer(cell).start] + popped.offset(edge.arcs[OLD]);
            let target = next_starts[edge.to as usize - graph.layer(cell + 1).start]
                + pushed.offset(edge.arcs[NEW]) * columns;
            for row in 0..rows {
                let terms = &current[source + row * stride..][..columns];
                for (sum, &term) in next[target + row * columns..][..columns].iter_mut().zip(terms) {
                    *sum = names.add(*sum, term, weight)?;
                }
            }
            meter.spend(TICKS_PER_NAME * (1 + rows * columns))?;
        }
        Ok(next)
    }

    fn outcomes(&self, layer: usize, names: &[u32]) -> Result<ClaimedVec<Outcome>, OutOfMemory> {
        let mut outcomes = ClaimedVec::with_capacity(names.len(), self.step.graph.memory())?;
        for (block, &start) in self.blocks(layer).iter().zip(&self.value_starts(layer)?) {
            for &(source, rank) in self.pushed.reaching(block[NEW]) {
                let start = start + rank * self.old.size(block[OLD]);
                outcomes.push_reserved(Outcome {
                    nodes: [block[OLD], source],
                    start,
                    name: names[outcomes.len()],
                });
            }
        }
        outcomes.sort_unstable();
        Ok(outcomes)
    }
}

impl Names {
    pub(super) fn first_result(&self) -> u32 {
        1 + self.inputs.len() as u32
    }

    /// The name of `sum + weight × term`.
    #[inline]
    fn add(&mut self, sum: u32, term: u32, weight: WeightId) -> Result<u32, OutOfMemory> {
        if term == ZERO || (sum == ZERO && weight == 0) {
            return Ok(sum | term);
        }
        let last_use = self.last_uses[term as usize].checked_sub(self.first_result());
        if let Some(known) = last_use.map(|index| self.operations[index as usize])
            && (known.plain, known.weight) == (sum, weight)
        {
            return Ok(known.to);
        }
        let name = self.inputs.len() + 1 + self.operations.len();
        let to = u32::try_from(name).map_err(|_| self.inputs.memory().allocation_failed(name as u64))?;
        self.operations.push(Operation { to, plain: sum, extra: ZERO, weighted: term, weight })?;
        self.last_uses[term as usize] = to;
        self.last_uses.push(ZERO)?;
        Ok(to)
    }
}
