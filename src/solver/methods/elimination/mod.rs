//! A search without the cells in which colours only run straight through. Answers SAT or UNSAT.
//!
//! In a circuit laid out on a grid, most cells are plain wires and crossings once the conditions have been
//! propagated. Such a cell constrains nothing. All the edges of a wire become one variable, however many
//! gates read it, and small gates are joined.

mod circuit;
mod gate;
mod roles;

use circuit::Circuit;
use roles::{Kind, Role};

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::schedule::Outlook;
use crate::solver::cdcl::{NodeId, Quad, RestartPolicy, Searcher, Sequence, Strategy, Value, Var};
use crate::solver::grid::ProofTracer;
use crate::solver::grid::{Edge, Grid, RootDomains, Shape};
use crate::solver::model::Task;
use crate::solver::model::{Outcome, Worker};
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;
use crate::solver::{Claim, OutOfMemory};
use crate::wang::{Side, Tile};

const TICKS_PER_CELL: Ticks = 30;
const TICKS_PER_TUPLE: Ticks = 5;
/// What a gate takes in the circuit and its search, and each of its tuples, if its table is like no other.
const BYTES_PER_GATE: u64 = 2000;
const BYTES_PER_TUPLE: u64 = 1000;
/// Unless the open cells become so many times fewer, a search of them all does as well.
const LEAST_GAIN: f32 = 1.5;

pub(crate) struct Elimination<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    stage: Stage,
    /// Of the cells so far.
    roles: Vec<Role>,
    gate_bytes: u64,
    claim: Option<Claim>,
    /// How many times fewer the gates are than the open cells, once that is known.
    gain: Option<f32>,
    circuit: Circuit,
    tracer: ProofTracer<'a>,
}

enum Stage {
    Reading,
    /// Holds the next cell, and the first edge of the wire that comes down each column, and along the row.
    Wiring {
        node: NodeId,
        from_north: Vec<Option<Var>>,
        from_west: Option<Var>,
    },
    Joining,
    Searching(Box<dyn Searcher>),
}

impl<'a> Elimination<'a> {
    /// `None` unless there are conditions to make wires, and tiles to carry more than one colour.
    pub fn new(task: Task<'a>, shared: &'a Shared) -> Option<Self> {
        let carries = |&&[north, east, south, west]: &&Tile| north == south || east == west;
        let (region, tiles) = (task.region, task.tiles.tiles());
        let applies = region.prescribes_anything() && tiles.iter().filter(carries).nth(1).is_some();
        applies.then(|| Self {
            task,
            shared,
            stage: Stage::Reading,
            roles: Vec::new(),
            gate_bytes: 0,
            claim: None,
            gain: None,
            circuit: Circuit::default(),
            tracer: ProofTracer::new(task),
        })
    }

    fn read(
        task: Task<'_>,
        root: &RootDomains,
        node: NodeId,
        left: &mut Vec<Quad<Value>>,
        turn: &mut Turn<'_>,
    ) -> Result<(), OutOfMemory> {
        left.clear();
        let looked_at =
            root.for_each_tile(task, Shape::whole(task.region).place_of_node(node), |_, values| {
                left.push(values)
            })?;
        turn.charge(TICKS_PER_CELL + TICKS_PER_TUPLE * (left.len() + looked_at / 2) as Ticks);
        Ok(())
    }

    /// Finds the roles of some more cells. Returns false if all turn out to leave too many gates.
    fn find_roles(&mut self, root: &RootDomains, turn: &mut Turn<'_>) -> Result<bool, OutOfMemory> {
        let (region, mut left) = (self.task.region, Vec::new());
        // A wire that closed on itself would hide from propagation what the circuit can see.
        let is_off_seam = |at: u32, len: u32, wraps: bool| !wraps || (at > 0 && at + 1 < len);
        for node in self.roles.len() as NodeId..region.positions() as NodeId {
            if turn.is_out() {
                return Ok(true);
            }
            Self::read(self.task, root, node, &mut left, turn)?;
            let (x, y) = (node % region.width(), node / region.width());
            let may_carry = [
                is_off_seam(y, region.height(), region.wrap().y),
                is_off_seam(x, region.width(), region.wrap().x),
            ];
            let role = Role::of(&mut left, may_carry);
            if role.kind == Kind::Gate {
                self.gate_bytes += BYTES_PER_GATE + BYTES_PER_TUPLE * left.len() as u64;
            }
            self.roles.push(role);
        }
        let count = |kind: Kind| self.roles.iter().filter(|role| role.kind == kind).count() as f32;
        let gain = 1.0 + count(Kind::Crossing) / count(Kind::Gate).max(1.0);
        if gain >= LEAST_GAIN {
            (self.gain, self.claim) = (Some(gain), Some(self.task.memory.claim(self.gate_bytes)?));

            self.stage =
                Stage::Wiring { node: 0, from_north: vec![None; region.width() as usize], from_west: None };
        }
        Ok(gain >= LEAST_GAIN)
    }

    fn wire_next(&mut self, root: &RootDomains, turn: &mut Turn<'_>) -> Result<(), OutOfMemory> {
        let Stage::Wiring { node: next, from_north, from_west } = &mut self.stage else { return Ok(()) };
        let (node, width) = (std::mem::replace(next, *next + 1), self.task.region.width());
        let Some(&Role { kind, carries }) = self.roles.get(node as usize) else {
            self.stage = Stage::Joining;
            return Ok(());
        };
        let (x, y) = (node % width, node / width);
        let (mut edges, from_north) =
            (Shape::whole(self.task.region).scope(x, y), &mut from_north[x as usize]);
        from_west.take_if(|_| x == 0);
        for (incoming, side) in [(from_north, Side::North), (from_west, Side::West)] {
            let wire = incoming.take().unwrap_or(edges[side as usize]);
            edges[side as usize] = wire;
            if carries[usize::from(side == Side::West)] {
                (*incoming, edges[side.opposite() as usize]) = (Some(wire), wire);
            }
        }
        turn.charge(TICKS_PER_TUPLE);
        if kind == Kind::Gate {
            let mut left = Vec::new();
            Self::read(self.task, root, node, &mut left, turn)?;
            self.circuit.add(Shape::whole(self.task.region).scope(x, y), edges, left, turn);
        }
        Ok(())
    }

    fn begin_search(&mut self, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let (task, sizes) = (self.task, self.task.tables.palette()?.sizes);
        let size_of = |edge: Var| sizes[Shape::whole(task.region).place_of_variable(edge).2 as usize];
        let network = self.circuit.network(size_of, task.tables.limits, task.memory, turn)?;
        let sequence = Sequence::numbered(network.nodes.len() as u32);
        let strategy = Strategy {
            sequence,
            preference: task.preference(0).unweighted(),
            restart_policy: RestartPolicy::FocusedFirst,
        };
        self.stage = Stage::Searching(network.into_search(None, strategy, task.tuning.search, turn)?);
        Ok(())
    }
}

impl Worker for Elimination<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let task = self.task;
        let Some(root) = self.shared.root.domains() else { return self.shared.root.advance(task, turn) };
        match &mut self.stage {
            Stage::Reading => {
                return Ok(if self.find_roles(root, turn)? { Outcome::Paused } else { Outcome::Exhausted });
            }
            Stage::Wiring { .. } => self.wire_next(root, turn)?,
            Stage::Joining if self.circuit.simplify(turn) => {}
            Stage::Joining => self.begin_search(turn)?,
            Stage::Searching(search) => {
                let (edges, colors) = (&self.circuit.edges, task.tables.palette()?.colors());
                let edge_of = |wire: Var| {
                    Edge::in_grid(Shape::whole(task.region), (0, 0), colors, edges[wire as usize])
                };
                let verdict = search.run(turn.left(), turn, &mut self.tracer.locating(edge_of))?;
                match verdict {
                    Some(true) => {
                        let values =
                            (0..).zip(edges).filter_map(|(wire, &edge)| Some((edge, search.value_of(wire)?)));
                        return Grid::complete(task, root, values, turn).map(Outcome::Tiled);
                    }
                    Some(false) => return Ok(Outcome::Refuted(self.tracer.conclude())),
                    None => {}
                }
            }
        }
        Ok(Outcome::Paused)
    }

    fn next_step(&self) -> Ticks {
        self.shared.root.next_step(self.task, 0)
    }

    /// It does what a search of all cells would, for as much less as it has fewer. Long wires need many pins.
    fn outlook(&self) -> Outlook {
        let region = self.task.region;
        match self.gain {
            Some(gain) if gain >= 2.0 => Outlook::Promising,
            None if 8 * (region.pins().len() as u64) < region.positions() => Outlook::Unlikely,
            _ => Outlook::Probing,
        }
    }
}
