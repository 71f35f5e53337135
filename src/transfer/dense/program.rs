//! Compiles a stage, which is a few consecutive cells of a line, into straight-line programs.
//!
//! A stage only touches the top few symbols of the two stacks. Fix the node of the new automaton where it starts
//! and the node of the old automaton where it ends. Then the same additions are done for every pair of stacks below
//! those nodes. They are found once, by running the stage on names in place of values. A value that is only moved
//! keeps its name and costs nothing, and the rest stay in the cache from the stage's first cell to its last.

use std::ops::Range;

use super::automaton::Automaton;
use super::graph::{NEW, OLD};
use super::step::Step;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, Meter, OutOfMemory, Reason};

/// The index of a weight. Weight 0 is 1, and is never multiplied by.
pub(crate) type WeightId = u32;

/// The name of the value 0, and the slot that holds it.
const ZERO: u32 = 0;
const TICKS_PER_NAME: usize = 6;
const TICKS_PER_OPERATION: usize = 25;

/// `slots[to] = slots[plain] + slots[extra] + weight × slots[weighted]`
#[derive(Clone, Copy)]
pub(super) struct Operation {
    pub(super) to: u32,
    pub(super) plain: u32,
    pub(super) extra: u32,
    pub(super) weighted: u32,
    pub(super) weight: WeightId,
}

/// The value for row `i` and column `j` is read from `start + i × stride + j`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Input {
    pub(super) start: usize,
    pub(super) stride: usize,
}

/// The value for row `i` and column `j` is written to `start + i × columns + j`.
#[derive(Clone, Copy)]
pub(super) struct Output {
    pub(super) start: usize,
    pub(super) slot: u32,
}

/// A program that is run for each of `rows × columns` pairs of stacks. Its inputs fill the slots from 1 on.
pub(super) struct Program {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) inputs: Range<usize>,
    pub(super) operations: Range<usize>,
    pub(super) outputs: Range<usize>,
}

/// The programs of a stage, which together write each state after it exactly once.
pub(super) struct Stage {
    pub(super) programs: ClaimedVec<Program>,
    pub(super) inputs: ClaimedVec<Input>,
    pub(super) operations: ClaimedVec<Operation>,
    pub(super) outputs: ClaimedVec<Output>,
    /// The most slots that a program uses.
    pub(super) slots: usize,
    /// The number of states after the stage.
    pub(super) states: usize,
}

/// The paths of an automaton from all nodes of one layer up through some more layers. They are numbered at each node
/// in the way that whole stacks are.
struct Paths {
    first_node: usize,
    first_arc: usize,
    counts: ClaimedVec<usize>,
    offsets: ClaimedVec<usize>,
    /// For each node, where its paths start in `list`.
    starts: ClaimedVec<usize>,
    /// The first node of each path, and what the path adds to a rank.
    list: ClaimedVec<(u32, usize)>,
}

impl Paths {
    fn new(automaton: &Automaton, layers: Range<usize>) -> Result<Self, OutOfMemory> {
        let (graph, memory) = (&automaton.push, automaton.push.memory());
        let (sources, end) = (graph.layer(layers.start), graph.layer(layers.end).end);
        let arcs = graph.edge_range(layers.start).start..graph.edge_range(layers.end).start;
        let (first_node, first_arc) = (sources.start, arcs.start);
        let mut counts =
            ClaimedVec::collect((first_node..end).map(|node| usize::from(node < sources.end)), memory)?;
        let mut offsets = ClaimedVec::with_capacity(arcs.len(), memory)?;
        for arc in &graph.edges[arcs.clone()] {
            offsets.push_reserved(counts[arc.to as usize - first_node]);
            counts[arc.to as usize - first_node] += counts[arc.from as usize - first_node];
        }
        let starts = running_sums(counts.iter().copied(), memory)?;
        let mut list = ClaimedVec::collect(sources.map(|node| (node as u32, 0)), memory)?;
        list.resize(starts[counts.len()], (0, 0))?;
        for (arc, &offset) in graph.edges[arcs].iter().zip(&offsets) {
            let (from, to) = (arc.from as usize - first_node, arc.to as usize - first_node);
            for path in 0..counts[from] {
                let (source, rank) = list[starts[from] + path];
                list[starts[to] + offset + path] = (source, rank + automaton.offset(arc.arcs[OLD]));
            }
        }
        Ok(Self { first_node, first_arc, counts, offsets, starts, list })
    }

    fn count(&self, node: u32) -> usize {
        self.counts[node as usize - self.first_node]
    }

    fn offset(&self, arc: u32) -> usize {
        self.offsets[arc as usize - self.first_arc]
    }

    fn reaching(&self, node: u32) -> &[(u32, usize)] {
        &self.list[self.starts[node as usize - self.first_node]..][..self.count(node)]
    }
}

/// The sum of the items before each one, and then that of all.
pub(super) fn running_sums(
    items: impl Iterator<Item = usize>,
    memory: &Memory,
) -> Result<ClaimedVec<usize>, OutOfMemory> {
    let mut sum = 0;
    ClaimedVec::collect(
        items.chain([0]).map(|item| {
            sum += item;
            sum - item
        }),
        memory,
    )
}

/// The values of a stage by name: [`ZERO`], then the inputs, and then the results of the operations.
struct Names {
    inputs: ClaimedVec<Input>,
    /// Here the operands are names.
    operations: ClaimedVec<Operation>,
    /// By name, the last operation in which it was the weighted term. Equal sums are found through this, and made once.
    last_uses: ClaimedVec<u32>,
}

impl Names {
    fn first_result(&self) -> u32 {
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

impl Stage {
    /// `weights` has the weight of each label.
    pub(super) fn compile(
        step: &Step,
        cells: Range<usize>,
        automata: &[Automaton],
        weights: &[WeightId],
        meter: &mut Meter<'_>,
    ) -> Result<Self, Reason> {
        let (graph, memory) = (&step.graph, step.graph.memory());
        let [old, new] = step.automata.map(|id| &automata[id as usize]);
        let pushed = Paths::new(new, cells.clone())?;
        let popped = Paths::new(old, graph.steps() - cells.end..graph.steps() - cells.start)?;
        let blocks_of = |layer| step.blocks[graph.layer(layer)].iter();
        let value_starts =
            |layer| running_sums(blocks_of(layer).map(|&[q, p]| new.size(p) * old.size(q)), memory);
        let name_starts =
            |layer| running_sums(blocks_of(layer).map(|&[q, p]| pushed.count(p) * popped.count(q)), memory);

        let mut names = Names {
            inputs: ClaimedVec::new(memory),
            operations: ClaimedVec::new(memory),
            last_uses: ClaimedVec::new(memory),
        };
        for (&[node, _], &start) in blocks_of(cells.start).zip(&value_starts(cells.start)?) {
            let input = |&(_, rank): &(u32, usize)| Input { start: start + rank, stride: old.size(node) };
            names.inputs.extend(popped.reaching(node).iter().map(input))?;
            meter.spend(TICKS_PER_NAME * popped.count(node))?;
        }
        names.last_uses.resize(names.first_result() as usize, ZERO)?;
        let (mut current, mut starts) =
            (ClaimedVec::collect(1..names.first_result(), memory)?, name_starts(cells.start)?);
        for layer in cells.clone() {
            let next_starts = name_starts(layer + 1)?;
            let mut next = ClaimedVec::filled(ZERO, next_starts[next_starts.len() - 1], memory)?;
            let edges = graph.leaving_layer(layer).iter().map(|edge| (edge, weights[edge.label as usize]));
            // A sum that starts with an unweighted term needs no operation for it.
            for (edge, weight) in
                edges.clone().filter(|edge| edge.1 == 0).chain(edges.filter(|edge| edge.1 != 0))
            {
                let ([from_old, from_new], [to_old, _]) =
                    (step.blocks[edge.from as usize], step.blocks[edge.to as usize]);
                let (rows, columns) = (pushed.count(from_new), popped.count(to_old));
                let source =
                    starts[edge.from as usize - graph.layer(layer).start] + popped.offset(edge.arcs[OLD]);
                let target = next_starts[edge.to as usize - graph.layer(layer + 1).start]
                    + pushed.offset(edge.arcs[NEW]) * columns;
                for row in 0..rows {
                    let terms = &current[source + row * popped.count(from_old)..][..columns];
                    for (sum, &term) in next[target + row * columns..][..columns].iter_mut().zip(terms) {
                        *sum = names.add(*sum, term, weight)?;
                    }
                }
                meter.spend(TICKS_PER_NAME * (1 + rows * columns))?;
            }
            (current, starts) = (next, next_starts);
        }

        // Each output belongs to the program of its two nodes.
        let (mut outputs, mut results) = (ClaimedVec::with_capacity(current.len(), memory)?, current.iter());
        let starts = value_starts(cells.end)?;
        for (&[old_node, new_node], &start) in blocks_of(cells.end).zip(&starts) {
            for (&(source, rank), &name) in pushed.reaching(new_node).iter().zip(&mut results) {
                outputs.push_reserved(([old_node, source], start + rank * old.size(old_node), name));
            }
        }
        outputs.sort_unstable();
        let mut scheduler = Scheduler::new(&names, starts[starts.len() - 1])?;
        for outputs in outputs.chunk_by(|first, second| first.0 == second.0) {
            let [old_node, new_node] = outputs[0].0;
            scheduler.add_program([new.size(new_node), old.size(old_node)], outputs, meter)?;
        }
        Ok(scheduler.stage)
    }
}

/// Orders the operations of each program, and gives their values slots.
struct Scheduler<'a> {
    names: &'a Names,
    stage: Stage,
    /// By name, how often it is still to be read. No name but [`ZERO`] is in two programs.
    readers: ClaimedVec<u32>,
    slots: ClaimedVec<u32>,
    /// The names that a program needs, each after those that it is made from.
    needed: ClaimedVec<u32>,
    /// Names to visit, each with whether its operands have been visited.
    waiting: ClaimedVec<(u32, bool)>,
    free_slots: ClaimedVec<u32>,
}

impl<'a> Scheduler<'a> {
    fn new(names: &'a Names, states: usize) -> Result<Self, OutOfMemory> {
        let (memory, count) = (names.inputs.memory(), names.first_result() as usize + names.operations.len());
        let stage = Stage {
            programs: ClaimedVec::new(memory),
            inputs: ClaimedVec::new(memory),
            operations: ClaimedVec::new(memory),
            outputs: ClaimedVec::new(memory),
            slots: 1,
            states,
        };
        let (readers, slots) = (ClaimedVec::zeroed(count, memory)?, ClaimedVec::zeroed(count, memory)?);
        let (needed, waiting) = (ClaimedVec::new(memory), ClaimedVec::new(memory));
        Ok(Self { names, stage, readers, slots, needed, waiting, free_slots: ClaimedVec::new(memory) })
    }

    fn operation(&self, name: u32) -> Option<Operation> {
        name.checked_sub(self.names.first_result()).map(|index| self.names.operations[index as usize])
    }

    /// Lists what `name` needs depth first. That leaves out dead values, and uses each soon after it is made.
    fn visit(&mut self, name: u32) -> Result<(), OutOfMemory> {
        self.waiting.push((name, false))?;
        while let Some((name, is_ready)) = self.waiting.pop() {
            if is_ready {
                self.needed.push(name)?;
            } else if name != ZERO {
                self.readers[name as usize] += 1;
                match self.operation(name) {
                    _ if self.readers[name as usize] > 1 => {}
                    Some(made) => {
                        self.waiting.extend([(name, true), (made.plain, false), (made.weighted, false)])?
                    }
                    None => self.needed.push(name)?,
                }
            }
        }
        Ok(())
    }

    fn add_program(
        &mut self,
        [rows, columns]: [usize; 2],
        outputs: &[([u32; 2], usize, u32)],
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason> {
        let firsts = (self.stage.inputs.len(), self.stage.operations.len(), self.stage.outputs.len());
        self.needed.clear();
        outputs.iter().try_for_each(|&(.., name)| self.visit(name))?;
        meter.spend(TICKS_PER_OPERATION * (self.needed.len() + outputs.len()))?;

        // The list of free slots is empty so far, and holds the inputs meanwhile.
        self.free_slots.clear();
        self.free_slots
            .extend(self.needed.iter().copied().filter(|&name| name < self.names.first_result()))?;
        self.free_slots.sort_unstable();
        let mut slot_count = 1;
        for name in self.free_slots.drain(..) {
            self.stage.inputs.push(self.names.inputs[name as usize - 1])?;
            self.slots[name as usize] = slot_count;
            slot_count += 1;
        }
        self.needed.retain(|&name| name >= self.names.first_result());
        let mut deferred = None;
        for index in 0..self.needed.len() {
            let mut operation = self.operation(self.needed[index]).expect("the inputs are left out");
            // A sum that only the next operation adds to is done as a part of that one, and is never stored.
            if let Some(next) = self.needed.get(index + 1).and_then(|&name| self.operation(name))
                && (next.plain, self.readers[operation.to as usize]) == (operation.to, 1)
                && operation.weight == 0
                && deferred.is_none()
            {
                deferred = Some(operation);
                continue;
            }
            if let Some(first) = deferred.take() {
                (operation.plain, operation.extra) = (first.plain, first.weighted);
            }
            let operands = [operation.weighted, operation.extra, operation.plain].map(|name| name as usize);
            for operand in operands.into_iter().filter(|&operand| operand != ZERO as usize) {
                self.readers[operand] -= 1;
                if self.readers[operand] == 0 {
                    self.free_slots.push(self.slots[operand])?;
                }
            }
            let to = self.free_slots.pop().unwrap_or(slot_count);
            (self.slots[operation.to as usize], slot_count) = (to, slot_count.max(to + 1));
            let [weighted, extra, plain] = operands.map(|operand| self.slots[operand]);
            self.stage.operations.push(Operation { to, plain, extra, weighted, weight: operation.weight })?;
        }
        let stage = &mut self.stage;
        stage.outputs.extend(
            outputs.iter().map(|&(_, start, name)| Output { start, slot: self.slots[name as usize] }),
        )?;
        stage.slots = stage.slots.max(slot_count as usize);
        let (inputs, operations, outputs) =
            (firsts.0..stage.inputs.len(), firsts.1..stage.operations.len(), firsts.2..stage.outputs.len());
        Ok(stage.programs.push(Program { rows, columns, inputs, operations, outputs })?)
    }
}
