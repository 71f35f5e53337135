//! The open edges of a region, with a mask for each of their values: the lanes in which it is left.

use std::collections::VecDeque;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use rustc_hash::FxHashMap;

use super::mask::Mask;
use crate::limits::OutOfMemory;
use crate::limits::Ticks;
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
    /// Where its values are in the board's lists.
    pub slots: Range<usize>,
    cells: [NodeId; 2],
    /// The step in which its masks were last saved.
    saved_in: u64,
}

#[derive(Clone, Debug)]
struct Cell {
    edges: Quad<EdgeId>,
    tuples: Range<usize>,
    /// Where its lists begin in [`Board::holders`].
    holders: usize,
    is_queued: bool,
}

#[derive(Debug)]
pub struct Board {
    pub edges: Vec<Edge>,
    pub values: Vec<Value>,
    pub masks: Vec<Mask>,
    /// The lanes in which every cell has a tile left. The masks of the others mean nothing.
    pub alive: Mask,
    edge_of_var: FxHashMap<Var, EdgeId>,
    cells: Vec<Cell>,
    /// The slots of each tuple's values.
    tuples: Vec<Quad<u32>>,
    /// For each value of each open side of each cell, how many of the cell's tuples have it, and then which.
    holders: Vec<u16>,
    queue: VecDeque<NodeId>,
    /// In a revision, the lanes in which each tuple fits, and in which each value of a side has such a tuple.
    fits: Vec<Mask>,
    support: Vec<Mask>,
    step: u64,
    saved_edges: Vec<EdgeId>,
    saved_masks: Vec<Mask>,
}

/// A state to return to.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    pub alive: Mask,
    saved_edges: usize,
}

impl Board {
    pub fn new() -> Self {
        Self {
            edges: vec![Edge { var: 0, slots: 0..1, cells: [NO_NODE; 2], saved_in: 0 }],
            values: vec![0],
            masks: vec![Mask::ALL],
            alive: Mask::ALL,
            edge_of_var: FxHashMap::default(),
            cells: Vec::new(),
            tuples: Vec::new(),
            queue: VecDeque::new(),
            holders: Vec::new(),
            fits: Vec::new(),
            support: Vec::new(),
            step: 0,
            saved_edges: Vec::new(),
            saved_masks: Vec::new(),
        }
    }

    pub fn cells(&self) -> u32 {
        self.cells.len() as u32
    }

    pub fn tuples_per_cell(&self) -> f32 {
        self.tuples.len() as f32 / self.cells.len().max(1) as f32
    }

    /// What it takes now, and may take before it has saved every mask once more.
    pub fn bytes(&self) -> u64 {
        let masks = size_of::<Mask>() * (2 * self.masks.len() + self.saved_masks.len());
        2 * (masks + size_of_val(&*self.tuples) + size_of_val(&*self.holders) + 200 * self.cells.len()) as u64
    }

    pub fn reading_cost(tuples: usize) -> Ticks {
        TICKS_PER_READ_CELL + TICKS_PER_READ_TUPLE * tuples as Ticks
    }

    /// Adds the next cell of a grid that has only propagated.
    pub fn read_cell(
        &mut self,
        task: Task<'_>,
        root: &RootDomains,
        turn: &mut Turn<'_>,
    ) -> Result<(), OutOfMemory> {
        let (node, start, shape) = (self.cells(), self.tuples.len(), Shape::whole(task.region));
        let ((x, y), mut live) = (shape.place_of_node(node), Vec::new());
        root.for_each_tile(task, (x, y), |_, values| live.push(values))?;
        turn.charge(Self::reading_cost(live.len()));
        let edges = Side::ALL.map(|side| {
            let is_shared =
                !live.is_empty() && task.region.neighbor(x, y, side).is_some_and(|other| other != (x, y));
            if is_shared { self.join_edge(root, shape.scope(x, y)[side as usize], node) } else { CLOSED }
        });
        let slot_of = |edge: EdgeId, value: Value| {
            let slots = self.edges[edge as usize].slots.clone();
            let place = || self.values[slots.clone()].binary_search(&value).expect("the tuple fits");
            if edge == CLOSED { 0 } else { (slots.start + place()) as u32 }
        };
        let mut tuples: Vec<Quad<u32>> =
            live.iter().map(|tuple| std::array::from_fn(|side| slot_of(edges[side], tuple[side]))).collect();
        tuples.sort_unstable();
        tuples.dedup();
        let holders = self.holders.len();
        (0..4)
            .filter(|&side| edges[side] != CLOSED)
            .for_each(|side| self.list_holders(&tuples, side, edges[side]));
        self.fits.resize(self.fits.len().max(tuples.len()), Mask::NONE);
        self.tuples.append(&mut tuples);
        let is_open = edges != [CLOSED; 4];
        self.cells.push(Cell { edges, tuples: start..self.tuples.len(), holders, is_queued: is_open });

        self.queue.extend(is_open.then_some(node));
        Ok(())
    }

    fn list_holders(&mut self, tuples: &[Quad<u32>], side: usize, edge: EdgeId) {
        let slot_of = |&tuple: &u16| tuples[usize::from(tuple)][side] as usize;
        let mut sorted: Vec<u16> = (0..tuples.len() as u16).collect();
        sorted.sort_by_key(slot_of);
        let mut rest = &sorted[..];
        for slot in self.edges[edge as usize].slots.clone() {
            let (own, later) = rest.split_at(rest.partition_point(|tuple| slot_of(tuple) == slot));
            self.holders.push(own.len() as u16);
            self.holders.extend_from_slice(own);
            rest = later;
        }
    }

    fn join_edge(&mut self, root: &RootDomains, var: Var, node: NodeId) -> EdgeId {
        if let Some(edge) = self.edge_of_var.remove(&var) {
            self.edges[edge as usize].cells[1] = node;
            return edge;
        }
        let values: Vec<Value> = members(root.domain(var)).map(|value| value as Value).collect();
        if values.len() < 2 {
            return CLOSED;
        }
        let (edge, start) = (self.edges.len() as EdgeId, self.values.len());
        self.support.resize(self.support.len().max(values.len()), Mask::NONE);
        self.values.extend(values);
        self.masks.resize(self.values.len(), Mask::ALL);
        self.edges.push(Edge { var, slots: start..self.values.len(), cells: [node; 2], saved_in: 0 });
        self.edge_of_var.insert(var, edge);
        edge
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
    pub fn decide(&mut self, edge: EdgeId, slot: usize, lanes: Mask, takes: Mask) {
        self.save(edge);
        for other in self.edges[edge as usize].slots.clone() {
            self.masks[other] = self.masks[other] & !(lanes & if other == slot { !takes } else { takes });
        }
        self.edges[edge as usize].cells.into_iter().for_each(|cell| self.enqueue(cell));
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        self.step += 1;
        Checkpoint { alive: self.alive, saved_edges: self.saved_edges.len() }
    }

    pub fn restore(&mut self, checkpoint: Checkpoint) {
        for edge in self.saved_edges.drain(checkpoint.saved_edges..).rev() {
            let slots = self.edges[edge as usize].slots.clone();
            let start = self.saved_masks.len() - slots.len();
            self.masks[slots].copy_from_slice(&self.saved_masks[start..]);
            self.saved_masks.truncate(start);
        }
        self.queue.drain(..).for_each(|cell| self.cells[cell as usize].is_queued = false);
        (self.alive, self.step) = (checkpoint.alive, self.step + 1);
    }

    #[inline(always)]
    fn save(&mut self, id: EdgeId) {
        let edge = &mut self.edges[id as usize];
        if std::mem::replace(&mut edge.saved_in, self.step) != self.step {
            self.saved_edges.push(id);
            self.saved_masks.extend_from_slice(&self.masks[edge.slots.clone()]);
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, cell: NodeId) {
        if !std::mem::replace(&mut self.cells[cell as usize].is_queued, true) {
            self.queue.push_back(cell);
        }
    }

    /// Propagates until the work reaches `end`. Returns whether it got to the fixpoint, or no lane is left.
    pub fn propagate(&mut self, turn: &mut Turn<'_>) -> bool {
        dispatch!(Level::new(), simd => self.propagate_with(simd, turn))
    }

    #[inline(always)]
    fn propagate_with(&mut self, simd: impl Simd, turn: &mut Turn<'_>) -> bool {
        while !self.alive.is_empty() {
            if turn.is_out() {
                return false;
            }
            let Some(cell) = self.queue.pop_front() else { break };
            turn.charge(self.revise(simd, cell));
        }
        true
    }

    #[inline(always)]
    fn revise(&mut self, simd: impl Simd, id: NodeId) -> Ticks {
        let Cell { edges, tuples, mut holders, .. } = self.cells[id as usize].clone();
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
            let (fits, lists, mut lost) = (&self.fits[..], &self.holders[..], none);
            for (mask, stored) in self.masks[slots.clone()].iter().zip(&mut self.support) {
                let (list, mut support) = (&lists[holders + 1..][..usize::from(lists[holders])], none);
                for &tuple in list {
                    support |= fits[usize::from(tuple)].load(simd);
                }
                holders += 1 + list.len();
                (*stored, lost) = (Mask::store(support), lost | (mask.load(simd) ^ support));
            }
            if !Mask::store(lost & alive).is_empty() {
                self.save(edge);
                self.masks[slots.clone()].copy_from_slice(&self.support[..slots.len()]);
                self.enqueue(cells[usize::from(cells[0] == id)]);
            }
        }
        self.cells[id as usize].is_queued = false;
        TICKS_PER_REVISION + TICKS_PER_TUPLE * tuples.len() as Ticks
    }
}
