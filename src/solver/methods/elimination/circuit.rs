//! Gates joined by wires, of which those that link just two are eliminated where that makes a small table.

use rustc_hash::FxHashMap;

use super::gate::Gate;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory, Ticks};

use crate::solver::cdcl::{Network, Quad, Relation, TableLimits, Tables, Value, Var};
use crate::solver::turn::Turn;
use crate::wang::Side;

const TICKS_PER_STEP: Ticks = 300;
const TICKS_PER_TUPLE: Ticks = 40;
const TICKS_PER_TABLE: Ticks = 3000;

/// The number of `key`, where keys are numbered from 0 as they are met.
fn number_of<K: std::hash::Hash + Eq>(numbers: &mut FxHashMap<K, u32>, key: K) -> u32 {
    let unused = numbers.len() as u32;
    *numbers.entry(key).or_insert(unused)
}

#[derive(Debug, Default)]
pub struct Circuit {
    /// One without variables says nothing.
    gates: Vec<Gate>,
    /// Where each wire enters its last gate, as a variable of the grid. If it has two gates, that lies between cells.
    pub edges: Vec<Var>,
    gates_of: Vec<Vec<usize>>,
    wire_of_edge: FxHashMap<Var, Var>,
    /// The wires that have changed since they were last looked at.
    changed: Vec<Var>,
}

impl Circuit {
    /// Adds a cell, with its own edges and the first edge of the wire at each. All the gates of a wire must have the same values for it.
    pub fn add(&mut self, own: Quad<Var>, firsts: Quad<Var>, tuples: Vec<Quad<Value>>, turn: &mut Turn<'_>) {
        let mut gate = Gate::new(firsts, tuples);
        turn.charge(cost_of(&gate));
        gate = gate.essential();
        for var in &mut gate.vars {
            let side = [Side::North, Side::West, Side::South, Side::East]
                .into_iter()
                .find(|&side| firsts[side as usize] == *var);
            let wire = number_of(&mut self.wire_of_edge, *var);
            if wire as usize == self.edges.len() {
                self.edges.push(*var);
                self.gates_of.push(Vec::new());
                self.changed.push(wire);
            }
            self.edges[wire as usize] = own[side.expect("the wire is the cell's") as usize];
            self.gates_of[wire as usize].push(self.gates.len());
            *var = wire;
        }
        self.gates.push(gate);
    }

    /// Tries to eliminate one more wire. Returns false if none is left to try.
    pub fn simplify(&mut self, turn: &mut Turn<'_>) -> bool {
        let Some(wire) = self.changed.pop() else { return false };
        let (number, simpler) = match self.gates_of[wire as usize][..] {
            [only] => (only, self.gates[only].column_of(wire).map(|column| self.gates[only].without(column))),
            [first, second] => {
                turn.charge(cost_of(&self.gates[second]));
                let joined = self.gates[first].join(&self.gates[second], wire);
                if joined.is_some() {
                    self.replace(second, Gate::default());
                }
                (first, joined)
            }
            _ => return true,
        };
        if let Some(gate) = simpler {
            turn.charge(cost_of(&gate));
            self.replace(number, gate.essential());
        }
        true
    }

    fn replace(&mut self, number: usize, gate: Gate) {
        for &wire in &self.gates[number].vars {
            self.gates_of[wire as usize].retain(|&other| other != number);
            self.changed.push(wire);
        }
        gate.vars.iter().for_each(|&wire| self.gates_of[wire as usize].push(number));
        self.gates[number] = gate;
    }

    /// Its variables are the wires, and a last one with one value. `size_of` gives the values of an edge.
    pub fn network(
        &self,
        size_of: impl Fn(Var) -> u32,
        limits: TableLimits,
        memory: &Memory,
        turn: &mut Turn<'_>,
    ) -> Result<Network, OutOfMemory> {
        let sizes = ClaimedVec::collect(self.edges.iter().map(|&edge| size_of(edge)).chain([1]), memory)?;
        let (mut relations, mut numbers, mut nodes) =
            (ClaimedVec::new(memory), FxHashMap::default(), Vec::new());
        for gate in self.gates.iter().filter(|gate| !gate.vars.is_empty()) {
            let scope: Quad<Var> = std::array::from_fn(|column| {
                gate.vars.get(column).copied().unwrap_or(self.edges.len() as Var)
            });
            let sizes = scope.map(|var| sizes[var as usize]);
            let table = number_of(&mut numbers, (sizes, &gate.tuples));
            if table as usize == relations.len() {
                turn.charge(TICKS_PER_TABLE);
                relations.push(Relation { sizes, tuples: ClaimedVec::copy_of(&gate.tuples, memory)? })?;
            }
            nodes.push((table, scope));
        }
        let mut network = Network::new(Tables::new(relations, limits)?, nodes.len(), sizes)?;
        nodes.into_iter().for_each(|(table, scope)| network.add_node(table, scope));
        Ok(network)
    }
}

fn cost_of(gate: &Gate) -> Ticks {
    TICKS_PER_STEP + TICKS_PER_TUPLE * gate.tuples.len() as Ticks
}
