//! Clause learning after variable elimination, for circuits that are laid out with pins. Answers SAT or UNSAT.
//!
//! **The idea.** Once the conditions have been propagated, most cells of such a circuit only let colours run straight
//! through. These *crossings* constrain nothing, so all the edges of a wire become one variable. The other cells that
//! still have a choice of colours are *gates*, each a table on up to four wires. A wire also runs on through a gate that
//! passes its colour unchanged, so it may have any number of gates.
//!
//! A wire that only one gate reads is eliminated by projecting it away, and one that links two gates by joining their
//! tables, if the join is small. The search with clause learning gets what is left. Its solution is then written on the
//! edges of the region, and a second search, which is sure to succeed, fills in the rest.
//!
//! For example, if z = x AND y runs through 50 cells to a gate w = NOT z, then those 52 cells become the one table
//! w = NOT (x AND y). Unlike the sweep, this needs memory for each cell, but works on wrapped regions and from all sides.
//!
//! **Why it is right.** Substituting equal variables, projecting and joining all keep exactly the solutions on the
//! remaining variables. Two gates are joined only if they share a single wire. Arc consistency on their cells then sees
//! as much as it does on the join, so the proof checker can follow each learned clause on the cells themselves.
//!
//! **Source.** Dechter, *Bucket elimination* (1999). In SAT solvers the same step is bounded variable elimination (Eén and
//! Biere, 2005).

mod circuit;
mod gate;
mod roles;

use circuit::Circuit;
use roles::{Kind, Role};

use crate::collections::ClaimedVec;
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::cdcl::{NodeId, Quad, RestartPolicy, Searcher, Sequence, Strategy, Value, Var};
use crate::solver::grid::{Edge, Grid, ProofTracer, RootDomains, Shape};
use crate::solver::model::{Outcome, Task, Worker};
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;
use crate::wang::{Side, Tile};

const TICKS_PER_CELL: Ticks = 30;
const TICKS_PER_TUPLE: Ticks = 5;

pub(crate) struct Elimination<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    stage: Stage,
    /// The role of each cell that has been read.
    roles: ClaimedVec<Role>,
    /// The tuples that the cell in hand has left.
    tuples: ClaimedVec<Quad<Value>>,
    /// How many times fewer the gates are than the open cells, once that is known.
    gain: Option<f64>,
    circuit: Circuit,
    tracer: ProofTracer<'a>,
}

enum Stage {
    /// Finds the role of each cell.
    Reading,
    /// Adds the gates to the circuit. It holds the next cell, and the first edge of the wire that comes down each column, and along the row.
    Wiring {
        node: NodeId,
        from_north: ClaimedVec<Option<Var>>,
        from_west: Option<Var>,
    },
    /// Eliminates wires.
    Joining,
    Searching(Box<dyn Searcher>),
}

impl<'a> Elimination<'a> {
    /// `None` unless the region has pins or prescribed colours, and at least two tiles have the same colour on a pair of
    /// opposite sides.
    pub fn new(task: Task<'a>, shared: &'a Shared) -> Option<Self> {
        let carries = |&&[north, east, south, west]: &&Tile| north == south || east == west;
        let (region, tiles) = (task.region, task.tiles.tiles());
        let applies = region.prescribes_anything() && tiles.iter().filter(carries).nth(1).is_some();
        applies.then(|| Self {
            task,
            shared,
            stage: Stage::Reading,
            roles: ClaimedVec::new(task.memory),
            tuples: ClaimedVec::new(task.memory),
            gain: None,
            circuit: Circuit::new(task.tuning.elimination.most_joined_tuples, task.memory),
            tracer: ProofTracer::new(task),
        })
    }

    /// Reads the tuples that root propagation has left a cell.
    fn read(&mut self, root: &RootDomains, node: NodeId, turn: &mut Turn<'_>) -> Result<(), OutOfMemory> {
        let (task, tuples) = (self.task, &mut self.tuples);
        tuples.clear();
        tuples.reserve(task.tiles.len())?;
        let place = Shape::whole(task.region).place_of_node(node);
        let looked_at = root.for_each_tile(task, place, |_, values| tuples.push_reserved(values))?;
        turn.charge(TICKS_PER_CELL + TICKS_PER_TUPLE * (tuples.len() + looked_at / 2) as Ticks);
        Ok(())
    }

    /// Finds the roles of some more cells. Returns false if, after the last, too few are crossings for this method to pay.
    fn find_roles(&mut self, root: &RootDomains, turn: &mut Turn<'_>) -> Result<bool, OutOfMemory> {
        let (region, least_gain) = (self.task.region, self.task.tuning.elimination.least_gain);
        // On a wrapped axis, no wire runs through the first or last cell. A wire that closed into a ring would let the
        // circuit conclude more than propagation on the cells can, and the proof would fail.
        let is_off_seam = |at: u32, len: u32, wraps: bool| !wraps || (at > 0 && at + 1 < len);
        for node in self.roles.len() as NodeId..region.positions() as NodeId {
            if turn.is_out() {
                return Ok(true);
            }
            self.read(root, node, turn)?;
            let (x, y) = (node % region.width(), node / region.width());
            let may_carry = [
                is_off_seam(y, region.height(), region.wrap().y),
                is_off_seam(x, region.width(), region.wrap().x),
            ];
            self.roles.push(Role::of(&mut self.tuples, may_carry))?;
        }
        let count = |kind: Kind| self.roles.iter().filter(|role| role.kind == kind).count() as f64;
        let gain = 1.0 + count(Kind::Crossing) / count(Kind::Gate).max(1.0);
        if gain >= least_gain {
            let from_north = ClaimedVec::filled(None, region.width() as usize, self.task.memory)?;
            (self.gain, self.stage) = (Some(gain), Stage::Wiring { node: 0, from_north, from_west: None });
        }
        Ok(gain >= least_gain)
    }

    /// Extends the wires through the next cell, and adds it to the circuit if it is a gate.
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
            self.read(root, node, turn)?;
            self.circuit.add(Shape::whole(self.task.region).scope(x, y), edges, &self.tuples, turn)?;
        }
        Ok(())
    }

    fn begin_search(&mut self, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let (task, sizes) = (self.task, self.task.tables.palette()?.sizes);
        let size_of = |edge: Var| sizes[Shape::whole(task.region).place_of_variable(edge).2 as usize];
        let network = self.circuit.network(size_of, task.tables.limits, turn)?;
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
            Stage::Joining if self.circuit.simplify(turn)? => {}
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

    /// It is faster than a search of all cells by about its gain. Before that is known, few pins suggest few wires.
    fn outlook(&self) -> Outlook {
        let (region, tuning) = (self.task.region, &self.task.tuning.elimination);
        match self.gain {
            Some(gain) if gain >= tuning.promising_gain => Outlook::Promising,
            None if tuning.positions_per_pin * (region.pins().len() as u64) < region.positions() => {
                Outlook::Unlikely
            }
            _ => Outlook::Probing,
        }
    }
}
