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

use crate::solver::cdcl::{NodeId, Quad, RestartPolicy, Sequence, Strategy, Value, Var};
use crate::solver::grid::tracer::ProofTracer;
use crate::solver::grid::{Grid, Rooting};
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};
use crate::solver::{Claim, OutOfMemory};
use crate::wang::{Side, Tile};

const TICKS_PER_CELL: Ticks = 30;
const TICKS_PER_TUPLE: Ticks = 5;
/// What a gate takes in the circuit and its search, and each of its tuples, if its table is like no other.
const BYTES_PER_GATE: u64 = 2000;
const BYTES_PER_TUPLE: u64 = 1000;
/// Unless the open cells become so many times fewer, a search of them all does as well.
const LEAST_GAIN: f32 = 1.5;

pub struct Crossings<'a> {
    context: Context<'a>,
    /// All the cells. It propagates, and at last fills in what the circuit's solution leaves open.
    whole: Option<Grid>,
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
    Searching(Box<Grid>),
    Filling,
}

impl<'a> Crossings<'a> {
    /// `None` unless there are conditions to make wires, and tiles to carry more than one colour.
    pub fn new(context: Context<'a>) -> Option<Self> {
        let carries = |&&[north, east, south, west]: &&Tile| north == south || east == west;
        let (region, tiles) = (context.region, context.tiles().tiles());
        let applies = region.prescribes_anything() && tiles.iter().filter(carries).nth(1).is_some();
        applies.then(|| Self {
            context,
            whole: None,
            stage: Stage::Reading,
            roles: Vec::new(),
            gate_bytes: 0,
            claim: None,
            gain: None,
            circuit: Circuit::default(),
            tracer: ProofTracer::new(context),
        })
    }

    /// Whether a grid would propagate fully. Tables of lists put off revisions, so that a cell's tiles may
    /// not be all that its neighbours allow.
    fn has_dense_tables(&self) -> bool {
        let (prepared, tiles) = (self.context.prepared, self.context.tiles().len());
        let most_values = || prepared.palette().relation.sizes.into_iter().fold(0, u32::max);
        prepared.table_settings.are_dense(tiles, 1) && prepared.table_settings.are_dense(tiles, most_values())
    }

    fn read(whole: &Grid, node: NodeId, left: &mut Vec<Quad<Value>>, effort: &mut Effort) {
        whole.search.list_fitting(node, left);
        effort.ticks += TICKS_PER_CELL + TICKS_PER_TUPLE * left.len() as Ticks;
    }

    /// Finds the roles of some more cells. Returns false if all turn out to leave too many gates.
    fn find_roles(&mut self, whole: &Grid, end: Ticks, effort: &mut Effort) -> Result<bool, OutOfMemory> {
        let (region, mut left) = (self.context.region, Vec::new());
        // A wire that closed on itself would hide from propagation what the circuit can see.
        let is_off_seam = |at: u32, len: u32, wraps: bool| !wraps || (at > 0 && at + 1 < len);
        for node in self.roles.len() as NodeId..region.positions() as NodeId {
            if effort.ticks >= end {
                return Ok(true);
            }
            Self::read(whole, node, &mut left, effort);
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
            (self.gain, self.claim) = (Some(gain), Some(self.context.memory().claim(self.gate_bytes)?));
            Grid::leave_room(self.context)?;
            self.stage =
                Stage::Wiring { node: 0, from_north: vec![None; region.width() as usize], from_west: None };
        }
        Ok(gain >= LEAST_GAIN)
    }

    fn wire_next(&mut self, whole: &Grid, effort: &mut Effort) {
        let Stage::Wiring { node: next, from_north, from_west } = &mut self.stage else { return };
        let (node, width) = (std::mem::replace(next, *next + 1), self.context.region.width());
        let Some(&Role { kind, carries }) = self.roles.get(node as usize) else {
            self.stage = Stage::Joining;
            return;
        };
        let (x, y) = (node % width, node / width);
        let (mut edges, from_north) = (whole.shape.scope(x, y), &mut from_north[x as usize]);
        from_west.take_if(|_| x == 0);
        for (incoming, side) in [(from_north, Side::North), (from_west, Side::West)] {
            let wire = incoming.take().unwrap_or(edges[side as usize]);
            edges[side as usize] = wire;
            if carries[usize::from(side == Side::West)] {
                (*incoming, edges[side.opposite() as usize]) = (Some(wire), wire);
            }
        }
        effort.ticks += TICKS_PER_TUPLE;
        if kind == Kind::Gate {
            let mut left = Vec::new();
            Self::read(whole, node, &mut left, effort);
            self.circuit.add(whole.shape.scope(x, y), edges, left, effort);
        }
    }

    fn begin_search(&mut self, whole: &Grid, effort: &mut Effort) {
        let (context, sizes) = (self.context, self.context.prepared.palette().relation.sizes);
        let size_of = |edge: Var| sizes[whole.shape.place_of_variable(edge).2 as usize];
        let network = self.circuit.network(size_of, context.prepared.table_settings, effort);
        let sequence = Sequence::numbered(network.nodes.len() as u32);
        let strategy = Strategy {
            sequence,
            preference: context.preference(0).unweighted(),
            restart_policy: RestartPolicy::FocusedFirst,
        };
        let claim = (self.claim.take().expect("the gates have their memory"), self.gate_bytes);
        let mut grid =
            Grid::of_search(whole.shape, network.into_search(strategy, context.settings().search), claim);
        grid.edges = std::mem::take(&mut self.circuit).edges;
        self.stage = Stage::Searching(Box::new(grid));
    }

    /// Takes one step of the stage, and returns the outcome if that is the last.
    fn step(
        &mut self,
        whole: &mut Grid,
        end: Ticks,
        effort: &mut Effort,
    ) -> Result<Option<Outcome>, OutOfMemory> {
        let (context, budget) = (self.context, end - effort.ticks);
        match &mut self.stage {
            Stage::Reading => {
                return Ok((!self.find_roles(whole, end, effort)?).then_some(Outcome::Exhausted));
            }
            Stage::Wiring { .. } => self.wire_next(whole, effort),
            Stage::Joining if self.circuit.simplify(effort) => {}
            Stage::Joining => self.begin_search(whole, effort),
            Stage::Searching(grid) => {
                match grid.run_for(
                    &mut self.tracer,
                    context.prepared.palette().colors(),
                    None,
                    budget,
                    effort,
                )? {
                    Some(true) => {
                        for (wire, &edge) in (0..).zip(&grid.edges) {
                            grid.search
                                .values_left(wire)
                                .into_iter()
                                .for_each(|value| whole.search.hold(edge, value));
                        }
                        self.stage = Stage::Filling;
                    }
                    Some(false) => return Ok(Some(Outcome::Refuted(self.tracer.conclude()))),
                    None => {}
                }
            }
            Stage::Filling => return whole.complete(context, budget, effort),
        }
        Ok(None)
    }
}

impl Worker for Crossings<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let (context, end) = (self.context, effort.ticks + budget);
        if self.whole.is_none() && !self.has_dense_tables() {
            return Ok(Outcome::Exhausted);
        }
        if self.roles.is_empty() {
            Grid::leave_room(context)?;
        }
        let mut whole = match context.shared.root.grid_for(self.whole.take(), context, budget, effort)? {
            Rooting::Pending => return Ok(Outcome::PAUSED),
            Rooting::Refuted => return Ok(Outcome::Refuted(self.tracer.conclude())),
            Rooting::Ready(whole) => whole,
        };
        while effort.ticks < end {
            if let Some(outcome) = self.step(&mut whole, end, effort)? {
                return Ok(outcome);
            }
        }
        self.whole = Some(whole);
        Ok(Outcome::PAUSED)
    }

    fn next_step(&self) -> Ticks {
        if self.whole.is_none() { self.context.shared.root.next_step(self.context) } else { 0 }
    }

    /// It does what a search of all cells would, for as much less as it has fewer. Long wires need many pins.
    fn promise(&self) -> f32 {
        let pinned_share = self.context.region.pins().len() as f32 / self.context.region.positions() as f32;
        match (&self.stage, self.gain) {
            (Stage::Filling, _) => 1024.0,
            (_, Some(gain)) => (gain * gain).min(64.0),
            (_, None) => 0.25 + 4.0 * pinned_share,
        }
    }
}
