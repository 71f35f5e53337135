//! The open edges of a region, with a mask for each of their values: the lanes in which it is left.

use std::collections::VecDeque;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::mask::{Bits, Mask};
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Claim, Memory, OutOfMemory, Reason, Ticks};
use crate::solver::cdcl::{NO_NODE, NodeId, Quad, Value, Var, members};
use crate::solver::grid::{RootDomains, Shape};
use crate::solver::model::Task;
use crate::solver::turn::Turn;
use crate::wang::Side;

const TICKS_PER_REVISION: Ticks = 30;
const TICKS_PER_TUPLE: Ticks = 5;
const TICKS_PER_READ_TUPLE: Ticks = 50;
const TICKS_PER_READ_CELL: Ticks = 400;

pub type EdgeId = u32;
/// Stands for every side that has nothing to decide. It has one value, which is never removed.
const CLOSED: EdgeId = 0;

#[derive(Clone, Debug)]
pub struct Edge {
    pub var: Var,
    /// Its *slots*: where its values and their masks are in the lists of all edges.
    pub slots: Range<usize>,
    cells: [NodeId; 2],
    /// The epoch in which its masks were last put on the trail.
    saved_in: u64,
}

#[derive(Clone, Debug)]
struct Cell {
    edges: Quad<EdgeId>,
    tuples: Range<usize>,
    /// Where its lists begin in [`Domains::supports`].
    supports: usize,
    is_queued: bool,
}

#[derive(Debug)]
pub struct Domains {
    pub edges: ClaimedVec<Edge>,
    /// The value and the mask of each slot.
    pub values: ClaimedVec<Value>,
    pub masks: ClaimedVec<Mask>,
    /// The lanes in which every cell has a tile left. The masks of the others mean nothing.
    pub alive: Mask,
    /// While reading, the edges whose second cell is still to come.
    edge_of_var: ClaimedMap<Var, EdgeId>,
    cells: ClaimedVec<Cell>,
    /// The slots of each tuple's values.
    tuples: ClaimedVec<Quad<u32>>,
    /// For each value of each open side of each cell, how many of the cell's tuples have it, and then which.
    supports: ClaimedVec<u16>,
    /// The cells to revise. It has room for all, and holds none twice.
    queue: VecDeque<NodeId>,
    queue_claim: Claim,
    /// In a revision, the lanes in which each tuple fits, and in which each value of a side has such a tuple.
    fits: ClaimedVec<Mask>,
    support: ClaimedVec<Mask>,
    /// It advances at each checkpoint and each return to one.
    epoch: u64,
    /// The trail: the edges that have changed, and their masks before that.
    saved_edges: ClaimedVec<EdgeId>,
    /// These are not aligned, so that the allocator can enlarge the list without copying it.
    saved_masks: ClaimedVec<Bits>,
}

/// A state to return to.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    pub alive: Mask,
    saved_edges: usize,
}

impl Domains {
    /// The domains of no cells, which are then [read](Self::read_cell).
    pub fn new(memory: &Memory) -> Self {
        Self {
            edges: ClaimedVec::new(memory),
            values: ClaimedVec::new(memory),
            masks: ClaimedVec::new(memory),
            alive: Mask::ALL,
            edge_of_var: ClaimedMap::new(memory),
            cells: ClaimedVec::new(memory),
            tuples: ClaimedVec::new(memory),
            queue: VecDeque::new(),
            queue_claim: memory.empty_claim(),
            supports: ClaimedVec::new(memory),
            fits: ClaimedVec::new(memory),
            support: ClaimedVec::new(memory),
            epoch: 0,
            saved_edges: ClaimedVec::new(memory),
            saved_masks: ClaimedVec::new(memory),
        }
    }

    /// Makes room for so many cells, and adds the edge [`CLOSED`].
    fn begin_reading(&mut self, cells: usize) -> Result<(), OutOfMemory> {
        let bytes = (cells * size_of::<NodeId>()) as u64;
        self.queue_claim.allocate(bytes, || self.queue.try_reserve_exact(cells).ok())?;
        self.cells.reserve(cells)?;
        self.values.push(0)?;
        self.edges.push(Edge { var: 0, slots: 0..1, cells: [NO_NODE; 2], saved_in: 0 })
    }

    pub fn cells(&self) -> u32 {
        self.cells.len() as u32
    }

    pub fn tuples_per_cell(&self) -> f64 {
        self.tuples.len() as f64 / self.cells.len().max(1) as f64
    }

    pub fn reading_cost(tuples: usize) -> Ticks {
        TICKS_PER_READ_CELL + TICKS_PER_READ_TUPLE * tuples as Ticks
    }

    /// Adds the next cell, with the tiles that root propagation has left it.
    pub fn read_cell(
        &mut self,
        task: Task<'_>,
        root: &RootDomains,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        let (node, start, shape) = (self.cells(), self.tuples.len(), Shape::whole(task.region));
        if node == 0 {
            self.begin_reading(shape.places() as usize)?;
        }
        let ((x, y), mut tuples) =
            (shape.place_of_node(node), ClaimedVec::with_capacity(task.tiles.len(), task.memory)?);
        root.for_each_tile(task, (x, y), |_, values| tuples.push_reserved(values))?;
        turn.charge(Self::reading_cost(tuples.len()));
        let mut edges = [CLOSED; 4];
        for side in Side::ALL {
            if !tuples.is_empty() && task.region.neighbor(x, y, side).is_some_and(|other| other != (x, y)) {
                edges[side as usize] = self.join_edge(root, shape.scope(x, y)[side as usize], node)?;
            }
        }
        for tuple in &mut tuples {
            *tuple = std::array::from_fn(|side| self.slot_of(edges[side], tuple[side]));
        }
        tuples.sort_unstable();
        tuples.dedup();
        let supports = self.supports.len();
        for side in (0..4).filter(|&side| edges[side] != CLOSED) {
            self.list_supports(&tuples, side, edges[side])?;
        }
        self.fits.resize(self.fits.len().max(tuples.len()), Mask::NONE)?;
        self.tuples.extend_from_slice(&tuples)?;
        let is_open = edges != [CLOSED; 4];
        self.cells.push(Cell { edges, tuples: start..self.tuples.len(), supports, is_queued: is_open })?;
        self.queue.extend(is_open.then_some(node));
        // The masks are most of the memory, and could only grow by being copied. So they are made last.
        if u64::from(self.cells()) == shape.places() {
            self.masks.resize_metered(self.values.len(), Mask::ALL, &mut turn.meter)?;
        }
        Ok(())
    }

    fn slot_of(&self, edge: EdgeId, value: Value) -> u32 {
        let slots = self.edges[edge as usize].slots.clone();
        let place = || self.values[slots.clone()].binary_search(&value).expect("the tuple fits");
        if edge == CLOSED { 0 } else { (slots.start + place()) as u32 }
    }

    /// Appends, for each value of one side of a cell, the list of the tuples that have it.
    fn list_supports(&mut self, tuples: &[Quad<u32>], side: usize, edge: EdgeId) -> Result<(), OutOfMemory> {
        let slot_of = |&tuple: &u16| tuples[usize::from(tuple)][side] as usize;
        let mut sorted = ClaimedVec::collect(0..tuples.len() as u16, self.tuples.memory())?;
        sorted.sort_unstable_by_key(slot_of);
        let mut rest = &sorted[..];
        for slot in self.edges[edge as usize].slots.clone() {
            let (own, later) = rest.split_at(rest.partition_point(|tuple| slot_of(tuple) == slot));
            self.supports.push(own.len() as u16)?;
            self.supports.extend_from_slice(own)?;
            rest = later;
        }
        Ok(())
    }

    /// The edge of a variable, which is added if `node` is the first of its two cells.
    fn join_edge(&mut self, root: &RootDomains, var: Var, node: NodeId) -> Result<EdgeId, OutOfMemory> {
        if let Some(edge) = self.edge_of_var.remove(&var) {
            self.edges[edge as usize].cells[1] = node;
            return Ok(edge);
        }
        let values = || members(root.domain(var)).map(|value| value as Value);
        if values().nth(1).is_none() {
            return Ok(CLOSED);
        }
        let (edge, start) = (self.edges.len() as EdgeId, self.values.len());
        self.values.extend(values())?;
        let slots = start..self.values.len();
        u32::try_from(slots.end).map_err(|_| self.values.memory().too_many_to_number())?;
        self.support.resize(self.support.len().max(slots.len()), Mask::NONE)?;
        self.edges.push(Edge { var, slots, cells: [node; 2], saved_in: 0 })?;
        self.edge_of_var.insert(var, edge)?;
        Ok(edge)
    }

    /// The edges of a cell that may be open.
    pub fn edges_of(&self, cell: NodeId) -> impl Iterator<Item = EdgeId> {
        self.cells[cell as usize].edges.into_iter().filter(|&edge| edge != CLOSED)
    }

    /// The lanes in which an edge has several values.
    #[inline(always)]
    pub fn open_lanes(&self, edge: EdgeId) -> Mask {
        let masks = &self.masks[self.edges[edge as usize].slots.clone()];
        masks.iter().fold((Mask::NONE, Mask::NONE), |(one, two), &mask| (one | mask, two | (one & mask))).1
    }

    /// The value of each edge in a live lane that has none open.
    pub fn solution(&self, lane: usize) -> impl Iterator<Item = (Var, Value)> {
        let slot_in = move |edge: &Edge| edge.slots.clone().find(|&slot| self.masks[slot].has(lane));
        self.edges[1..]
            .iter()
            .map(move |edge| (edge.var, self.values[slot_in(edge).expect("the lane is alive")]))
    }

    /// In `lanes`, keeps only the value at `slot` where `takes` says so, and elsewhere only the others.
    pub fn decide(&mut self, edge: EdgeId, slot: usize, lanes: Mask, takes: Mask) -> Result<(), OutOfMemory> {
        self.save(edge)?;
        for other in self.edges[edge as usize].slots.clone() {
            self.masks[other] = self.masks[other] & !(lanes & if other == slot { !takes } else { takes });
        }
        self.edges[edge as usize].cells.into_iter().for_each(|cell| self.enqueue(cell));
        Ok(())
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        self.epoch += 1;
        Checkpoint { alive: self.alive, saved_edges: self.saved_edges.len() }
    }

    pub fn restore(&mut self, checkpoint: Checkpoint) {
        for edge in self.saved_edges.drain(checkpoint.saved_edges..).rev() {
            let slots = self.edges[edge as usize].slots.clone();
            let start = self.saved_masks.len() - slots.len();
            for (mask, &bits) in self.masks[slots].iter_mut().zip(&self.saved_masks[start..]) {
                *mask = Mask(bits);
            }
            self.saved_masks.truncate(start);
        }
        self.queue.drain(..).for_each(|cell| self.cells[cell as usize].is_queued = false);
        (self.alive, self.epoch) = (checkpoint.alive, self.epoch + 1);
    }

    #[inline(always)]
    fn save(&mut self, id: EdgeId) -> Result<(), OutOfMemory> {
        let edge = &mut self.edges[id as usize];
        if std::mem::replace(&mut edge.saved_in, self.epoch) != self.epoch {
            self.saved_edges.push(id)?;
            self.saved_masks.extend(self.masks[edge.slots.clone()].iter().map(|mask| mask.0))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn enqueue(&mut self, cell: NodeId) {
        if !std::mem::replace(&mut self.cells[cell as usize].is_queued, true) {
            self.queue.push_back(cell);
        }
    }

    /// Propagates for the rest of the turn. Returns whether it has ended, at the fixpoint or with no lane left.
    pub fn propagate(&mut self, turn: &mut Turn<'_>) -> Result<bool, OutOfMemory> {
        dispatch!(Level::new(), simd => self.propagate_with(simd, turn))
    }

    #[inline(always)]
    fn propagate_with(&mut self, simd: impl Simd, turn: &mut Turn<'_>) -> Result<bool, OutOfMemory> {
        while !self.alive.is_empty() {
            if turn.is_out() {
                return Ok(false);
            }
            let Some(cell) = self.queue.pop_front() else { break };
            turn.charge(self.revise(simd, cell)?);
        }
        Ok(true)
    }

    /// Makes a cell arc consistent in all lanes, and returns the work.
    #[inline(always)]
    fn revise(&mut self, simd: impl Simd, id: NodeId) -> Result<Ticks, OutOfMemory> {
        let Cell { edges, tuples, mut supports, .. } = self.cells[id as usize].clone();
        let (none, masks) = (Mask::NONE.load(simd), &self.masks[..]);
        let mut fitting = none;
        for (&[north, east, south, west], stored) in self.tuples[tuples.clone()].iter().zip(&mut self.fits) {
            let (north, east) = (masks[north as usize].load(simd), masks[east as usize].load(simd));
            let fits = north & east & masks[south as usize].load(simd) & masks[west as usize].load(simd);
            (*stored, fitting) = (Mask::store(fits), fitting | fits);
        }
        let alive = self.alive.load(simd) & fitting;
        self.alive = Mask::store(alive);
        for edge in edges.into_iter().filter(|&edge| edge != CLOSED) {
            let Edge { slots, cells, .. } = self.edges[edge as usize].clone();
            let (fits, lists, mut lost) = (&self.fits[..], &self.supports[..], none);
            for (mask, stored) in self.masks[slots.clone()].iter().zip(&mut self.support) {
                let (list, mut support) = (&lists[supports + 1..][..usize::from(lists[supports])], none);
                for &tuple in list {
                    support |= fits[usize::from(tuple)].load(simd);
                }
                supports += 1 + list.len();
                (*stored, lost) = (Mask::store(support), lost | (mask.load(simd) ^ support));
            }
            if !Mask::store(lost & alive).is_empty() {
                self.save(edge)?;
                self.masks[slots.clone()].copy_from_slice(&self.support[..slots.len()]);
                self.enqueue(cells[usize::from(cells[0] == id)]);
            }
        }
        self.cells[id as usize].is_queued = false;
        Ok(TICKS_PER_REVISION + TICKS_PER_TUPLE * tuples.len() as Ticks)
    }
}
