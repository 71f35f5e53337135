//! Gates and the wires between them, and the elimination of wires that have one or two gates.

use super::gate::Gate;
use crate::collections::{ClaimedLists, ClaimedMap, ClaimedVec};
use crate::limits::{Memory, OutOfMemory, Reason, Ticks};
use crate::solver::cdcl::{Network, Quad, Relation, TableLimits, Tables, Value, Var};
use crate::solver::turn::Turn;
use crate::wang::Side;

const TICKS_PER_STEP: Ticks = 300;
const TICKS_PER_TUPLE: Ticks = 40;
const TICKS_PER_NODE: Ticks = 60;
const GATES_READ_PER_TICK: usize = 4;
const TICKS_PER_TABLE: Ticks = 3000;

/// Its variables are the wires, numbered from 0.
#[derive(Debug)]
pub struct Circuit {
    /// A gate that has been joined into another leaves a trivial one in its place.
    gates: ClaimedVec<Gate>,
    /// For each wire, the edge at which it enters its last gate, as a variable of the grid. If the wire has two gates,
    /// that edge lies between two cells, so a proof can name it.
    pub edges: ClaimedVec<Var>,
    /// For each wire, the numbers of its gates.
    gates_of: ClaimedLists<u32>,
    /// The number of each wire, by its first edge.
    wire_of_edge: ClaimedMap<Var, Var>,
    /// The wires that have changed since they were last looked at.
    changed: ClaimedVec<Var>,
    most_joined_tuples: usize,
}

impl Circuit {
    pub fn new(most_joined_tuples: usize, memory: &Memory) -> Self {
        Self {
            gates: ClaimedVec::new(memory),
            edges: ClaimedVec::new(memory),
            gates_of: ClaimedLists::new(memory),
            wire_of_edge: ClaimedMap::new(memory),
            changed: ClaimedVec::new(memory),
            most_joined_tuples,
        }
    }

    /// Adds a cell, with its `own` edges and the first edge of the wire at each side. All the gates of a wire must have
    /// the same values for it, as they do after arc consistency.
    pub fn add(
        &mut self,
        own: Quad<Var>,
        firsts: Quad<Var>,
        tuples: &[Quad<Value>],
        turn: &mut Turn<'_>,
    ) -> Result<(), OutOfMemory> {
        let mut gate = Gate::new(firsts, ClaimedVec::copy_of(tuples, self.gates.memory())?)?;
        turn.charge(cost_of(&gate));
        gate = gate.essential()?;
        for var in &mut gate.vars {
            let side = [Side::North, Side::West, Side::South, Side::East]
                .into_iter()
                .find(|&side| firsts[side as usize] == *var);
            let wire = self.wire_of_edge.number(*var)?;
            if wire as usize == self.edges.len() {
                self.edges.push(*var)?;
                self.gates_of.push_list(&[])?;
                self.changed.push(wire)?;
            }
            self.edges[wire as usize] = own[side.expect("the wire is the cell's") as usize];
            self.gates_of.push(wire as usize, self.gates.len() as u32)?;
            *var = wire;
        }
        self.gates.push(gate)
    }

    /// Tries to eliminate one more wire. Returns false if none is left to try.
    pub fn simplify(&mut self, turn: &mut Turn<'_>) -> Result<bool, OutOfMemory> {
        let Some(wire) = self.changed.pop() else { return Ok(false) };
        let gate = |number: u32| &self.gates[number as usize];
        let (number, simpler) = match self.gates_of[wire as usize][..] {
            [only] => (only, gate(only).without(gate(only).column_of(wire).expect("it has the wire"))?),
            [first, second] => {
                turn.charge(cost_of(gate(second)));
                let Some(joined) = gate(first).join(gate(second), wire, self.most_joined_tuples)? else {
                    return Ok(true);
                };
                self.replace(second, Gate::trivial(self.gates.memory()), turn)?;
                (first, joined)
            }
            _ => return Ok(true),
        };
        turn.charge(cost_of(&simpler));
        self.replace(number, simpler.essential()?, turn)?;
        Ok(true)
    }

    fn replace(&mut self, number: u32, gate: Gate, turn: &mut Turn<'_>) -> Result<(), OutOfMemory> {
        for &wire in &self.gates[number as usize].vars {
            turn.charge((self.gates_of[wire as usize].len() / GATES_READ_PER_TICK) as Ticks);
            self.gates_of.retain(wire as usize, |&other| other != number);
            self.changed.push(wire)?;
        }
        gate.vars.iter().try_for_each(|&wire| self.gates_of.push(wire as usize, number))?;
        self.gates[number as usize] = gate;
        Ok(())
    }

    /// The circuit as a network for the search. After the wires it has a variable with one value, which fills the unused
    /// columns of the gates. `size_of` gives the number of values of an edge.
    pub fn network(
        &self,
        size_of: impl Fn(Var) -> u32,
        limits: TableLimits,
        turn: &mut Turn<'_>,
    ) -> Result<Network, Reason> {
        let memory = self.gates.memory();
        let sizes = ClaimedVec::collect(self.edges.iter().map(|&edge| size_of(edge)).chain([1]), memory)?;
        let (mut relations, mut numbers, mut nodes) =
            (ClaimedVec::new(memory), ClaimedMap::new(memory), ClaimedVec::new(memory));
        for gate in self.gates.iter().filter(|gate| !gate.vars.is_empty()) {
            turn.spend(TICKS_PER_NODE)?;
            let scope: Quad<Var> = std::array::from_fn(|column| {
                gate.vars.get(column).copied().unwrap_or(self.edges.len() as Var)
            });
            let sizes = scope.map(|var| sizes[var as usize]);
            let table = numbers.number((sizes, &gate.tuples[..]))?;
            if table as usize == relations.len() {
                turn.spend(TICKS_PER_TABLE)?;
                relations.push(Relation { sizes, tuples: gate.tuples.try_clone()? })?;
            }
            nodes.push((table, scope))?;
        }
        let mut network = Network::new(Tables::new(relations, limits)?, nodes.len(), sizes)?;
        nodes.iter().for_each(|&(table, scope)| network.add_node(table, scope));
        Ok(network)
    }
}

fn cost_of(gate: &Gate) -> Ticks {
    TICKS_PER_STEP + TICKS_PER_TUPLE * gate.tuples.len() as Ticks
}
