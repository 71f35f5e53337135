//! Compiles a stage, which is a few consecutive cells of a line, into straight-line programs.
//!
//! A stage only touches the top few symbols of the two stacks. Fix the node of the new automaton where it starts
//! and the node of the old automaton where it ends. Then the same additions are done for every pair of stacks below
//! those nodes. They are found once, by a [symbolic] run. A value that is only moved costs nothing, and
//! the rest stay in the cache from the stage's first cell to its last.

use std::ops::Range;

use super::automaton::Automaton;
use super::graph::{NEW, OLD};
use super::step::Step;
use super::symbolic::{self, Names, Outcome, ZERO};
use crate::collections::ClaimedVec;
use crate::limits::{Meter, OutOfMemory, Reason};

/// The index of a weight. Weight 0 is 1, and is never multiplied by.
pub(crate) type WeightId = u32;

const TICKS_PER_OPERATION: usize = 25;

/// `slots[to] = slots[plain] + slots[extra] + weight × slots[weighted]`. Slot 0 always holds 0.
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

impl Stage {
    /// `weights` has the weight of each label.
    pub(super) fn compile(
        step: &Step,
        cells: Range<usize>,
        automata: &[Automaton],
        weights: &[WeightId],
        meter: &mut Meter<'_>,
    ) -> Result<Self, Reason> {
        let [old, new] = step.automata.map(|id| &automata[id as usize]);
        let (names, outcomes) = symbolic::run(step, cells.clone(), [old, new], weights, meter)?;
        let mut assembler = Assembler::new(&names, step.states(cells.end) as usize)?;
        for outcomes in outcomes.chunk_by(|first, second| first.nodes == second.nodes) {
            let nodes = outcomes[0].nodes;
            assembler.add_program([new.size(nodes[NEW]), old.size(nodes[OLD])], outcomes, meter)?;
        }
        Ok(assembler.stage)
    }

    /// The most roundings between an input and an output. A weight is rounded itself, and so is its product.
    pub(super) fn roundings(&self, meter: &mut Meter<'_>) -> Result<u32, Reason> {
        let (mut by_slot, mut most) = (ClaimedVec::filled(0, self.slots, self.programs.memory())?, 0);
        for program in &self.programs {
            by_slot[..=program.inputs.len()].fill(0);
            for &Operation { to, plain, extra, weighted, weight } in
                &self.operations[program.operations.clone()]
            {
                let term = by_slot[weighted as usize] + if weight == 0 { 0 } else { 2 };
                let addends = [plain, extra].into_iter().filter(|&slot| slot != 0);
                by_slot[to as usize] = addends.fold(term, |sum, slot| sum.max(by_slot[slot as usize]) + 1);
                most = most.max(by_slot[to as usize]);
            }
            meter.spend(1 + 4 * program.operations.len())?;
        }
        Ok(most)
    }
}

/// Orders the operations of each program, and gives their values slots.
struct Assembler<'a> {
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

impl<'a> Assembler<'a> {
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
        outcomes: &[Outcome],
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason> {
        self.needed.clear();
        outcomes.iter().try_for_each(|outcome| self.visit(outcome.name))?;
        meter.spend(TICKS_PER_OPERATION * (self.needed.len() + outcomes.len()))?;
        let inputs = self.add_inputs()?;
        let operations = self.add_operations(1 + inputs.len() as u32)?;
        let output =
            |outcome: &Outcome| Output { start: outcome.start, slot: self.slots[outcome.name as usize] };
        let outputs = self.stage.outputs.len()..self.stage.outputs.len() + outcomes.len();
        self.stage.outputs.extend(outcomes.iter().map(output))?;
        Ok(self.stage.programs.push(Program { rows, columns, inputs, operations, outputs })?)
    }

    /// Takes the inputs out of the needed names, and gives them slots in the order in which they lie in memory.
    fn add_inputs(&mut self) -> Result<Range<usize>, OutOfMemory> {
        let is_input = |name: &u32| *name < self.names.first_result();
        let mut inputs =
            ClaimedVec::collect(self.needed.iter().copied().filter(is_input), self.needed.memory())?;
        inputs.sort_unstable();
        self.needed.retain(|name| !is_input(name));
        for (slot, &name) in (1..).zip(&inputs) {
            self.stage.inputs.push(self.names.inputs[name as usize - 1])?;
            self.slots[name as usize] = slot;
        }
        Ok(self.stage.inputs.len() - inputs.len()..self.stage.inputs.len())
    }

    /// Adds the operations of the needed names. A slot is used again as soon as its value has had its last reader.
    fn add_operations(&mut self, mut slot_count: u32) -> Result<Range<usize>, OutOfMemory> {
        let first = self.stage.operations.len();
        self.free_slots.clear();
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
        self.stage.slots = self.stage.slots.max(slot_count as usize);
        Ok(first..self.stage.operations.len())
    }
}
