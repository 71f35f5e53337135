//! Layered graphs, whose paths from the one source to the one sink cross a line cell by cell.

use std::hash::Hash;
use std::ops::Range;

use super::super::labels::Label;
use crate::collections::{ClaimedMap, ClaimedVec, Interner};
use crate::limits::{Memory, Meter, Reason};

/// What a profile says about one place: a colour, or the cells that are taken there.
pub(super) type Symbol = u32;

/// A symbol, and the node that an edge with it leads to.
type Pair = (Symbol, u32);

/// The index of the profile before a line, in the pairs that an [`Edge`] has.
pub(super) const OLD: usize = 0;
/// The index of the profile after the line.
pub(super) const NEW: usize = 1;

/// An automaton with no more arcs than this in each layer is refined.
const FEW_ARCS: usize = 3;

/// Each doubling of a graph beyond this many edges makes an edge dearer, as they leave the caches.
const CACHED_EDGES: usize = 1 << 15;
const TICKS_PER_GRAPH: usize = 2000;
const TICKS_PER_NODE: usize = 25;
const TICKS_PER_EDGE: usize = 14;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Edge {
    pub(super) from: u32,
    pub(super) to: u32,
    /// The symbols that it reads and writes. In an automaton the two are the same.
    pub(super) symbols: [Symbol; 2],
    /// The edges of the two automata that it follows, in a product with them.
    pub(super) arcs: [u32; 2],
    pub(super) label: Label,
}

impl Edge {
    pub(super) fn new(symbols: [Symbol; 2], label: Label) -> Self {
        Self { symbols, label, ..Self::default() }
    }
}

/// Nodes are numbered layer by layer, and edges by the node that they leave. Every node lies on a path from the
/// source to the sink, so a graph without such a path has no edges.
pub(super) struct Graph {
    pub(super) edges: ClaimedVec<Edge>,
    /// For each node and then one more, its first edge.
    first_edges: ClaimedVec<u32>,
    /// For each layer and then one more, its first node.
    first_nodes: ClaimedVec<u32>,
}

/// Spends work, and fails if that is past the meter's budget. One graph can be exponentially large, so building
/// it must be possible to give up.
pub(super) fn spend(meter: &mut Meter<'_>, ticks: usize) -> Result<(), Reason> {
    meter.spend(ticks)?;
    if meter.is_out() { Err(Reason::Work) } else { Ok(()) }
}

impl Graph {
    /// Builds a graph breadth first. `expand` lists the edges that leave the node with some key in some layer, each
    /// with the key that it leads to. All edges of the last step lead to the sink, whatever their keys.
    pub(super) fn explore<Key: Copy + Eq + Hash>(
        source: Key,
        steps: usize,
        (memory, meter): (&Memory, &mut Meter<'_>),
        mut expand: impl FnMut(usize, Key, &mut ClaimedVec<(Key, Edge)>, &mut Meter<'_>) -> Result<(), Reason>,
    ) -> Result<Self, Reason> {
        let (mut keys, mut numbers) = (ClaimedVec::filled(source, 1, memory)?, ClaimedMap::new(memory));
        let (mut edges, mut found) = (ClaimedVec::new(memory), ClaimedVec::new(memory));
        let mut first_nodes = ClaimedVec::filled(0, 1, memory)?;
        spend(meter, TICKS_PER_GRAPH)?;
        for layer in 0..steps {
            let nodes = first_nodes[layer]..keys.len() as u32;
            first_nodes.push(nodes.end)?;
            numbers.clear();
            for from in nodes.clone() {
                found.clear();
                expand(layer, keys[from as usize], &mut found, meter)?;
                let cache_misses = (edges.len() / CACHED_EDGES + 1).ilog2() as usize;
                spend(meter, (TICKS_PER_NODE + TICKS_PER_EDGE * found.len()) * (2 + cache_misses) / 2)?;
                u32::try_from(edges.len() + found.len())
                    .map_err(|_| memory.allocation_failed(u32::MAX.into()))?;
                for &(key, edge) in &found {
                    let unused = keys.len() as u32;
                    let to = *numbers.entry(if layer + 1 == steps { source } else { key })?.or_insert(unused);
                    if to == unused {
                        keys.push(key)?;
                    }
                    edges.push(Edge { from, to, ..edge })?;
                }
            }
        }
        first_nodes.push(keys.len() as u32)?;
        Self::trimmed(edges, first_nodes, meter)
    }

    /// Drops the nodes from which the last layer cannot be reached.
    fn trimmed(
        mut edges: ClaimedVec<Edge>,
        mut first_nodes: ClaimedVec<u32>,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Reason> {
        let &[.., sink, nodes] = &first_nodes[..] else { unreachable!("there is a last layer") };
        let mut is_live = ClaimedVec::collect((0..=nodes).map(|node| node == sink), edges.memory())?;
        for edge in edges.iter().rev() {
            is_live[edge.from as usize] |= is_live[edge.to as usize];
            meter.spend(1)?;
        }
        let live_before =
            is_live.iter().scan(0, |count, &live| Some(std::mem::replace(count, *count + u32::from(live))));
        let numbers = ClaimedVec::collect(live_before, edges.memory())?;
        let mut kept = 0;
        for index in 0..edges.len() {
            let edge = edges[index];
            edges[kept] = Edge { from: numbers[edge.from as usize], to: numbers[edge.to as usize], ..edge };
            kept += usize::from(is_live[edge.to as usize]);
            meter.spend(2)?;
        }
        edges.truncate(kept);
        first_nodes.iter_mut().for_each(|node| *node = numbers[*node as usize]);
        Self::indexed(edges, first_nodes)
    }

    fn indexed(edges: ClaimedVec<Edge>, first_nodes: ClaimedVec<u32>) -> Result<Self, Reason> {
        // Even a graph without paths has a source that can be asked for its edges.
        let nodes = first_nodes[first_nodes.len() - 1].max(1) as usize;
        let mut first_edges = ClaimedVec::filled(0, nodes + 1, edges.memory())?;
        edges.iter().for_each(|edge| first_edges[edge.from as usize + 1] += 1);
        (0..nodes).for_each(|node| first_edges[node + 1] += first_edges[node]);
        Ok(Self { edges, first_edges, first_nodes })
    }

    pub(super) fn memory(&self) -> &Memory {
        self.edges.memory()
    }

    /// The number of edges on a path.
    pub(super) fn steps(&self) -> usize {
        self.first_nodes.len() - 2
    }

    pub(super) fn node_count(&self) -> usize {
        self.first_edges.len() - 1
    }

    pub(super) fn layer(&self, layer: usize) -> Range<usize> {
        self.first_nodes[layer] as usize..self.first_nodes[layer + 1] as usize
    }

    /// The indexes of the edges that leave a layer.
    pub(super) fn edge_range(&self, layer: usize) -> Range<usize> {
        let nodes = self.layer(layer);
        self.first_edges[nodes.start] as usize..self.first_edges[nodes.end] as usize
    }

    pub(super) fn leaving_layer(&self, layer: usize) -> &[Edge] {
        &self.edges[self.edge_range(layer)]
    }

    #[inline]
    pub(super) fn leaving(&self, node: u32) -> &[Edge] {
        &self.edges[self.first_edges[node as usize] as usize..self.first_edges[node as usize + 1] as usize]
    }

    /// The same paths from the other end. The edges that leave a node are sorted by their first symbol.
    pub(super) fn reversed(&self, meter: &mut Meter<'_>) -> Result<Self, Reason> {
        let nodes = self.first_nodes[self.steps() + 1];
        let mut edges = ClaimedVec::with_capacity(self.edges.len(), self.memory())?;
        for layer in (0..self.steps()).rev() {
            let start = edges.len();
            let reverse =
                |edge: &Edge| Edge { from: nodes - 1 - edge.to, to: nodes - 1 - edge.from, ..*edge };
            edges.extend(self.leaving_layer(layer).iter().map(reverse))?;
            edges[start..].sort_unstable_by_key(|edge| (edge.from, edge.symbols[OLD], edge.to));
            spend(meter, 3 * TICKS_PER_EDGE * (edges.len() - start))?;
        }
        let first_nodes = self.first_nodes.iter().rev().map(|first| nodes - first);
        Self::indexed(edges, ClaimedVec::collect(first_nodes, self.memory())?)
    }

    /// The paths whose symbols on one `side` spell a word of `automaton`. Each edge notes the arc that it follows.
    pub(super) fn product(
        &self,
        side: usize,
        automaton: &Self,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Reason> {
        Self::explore((0, 0), self.steps(), (self.memory(), meter), |_, (node, state), found, meter| {
            let arcs = automaton.leaving(state);
            meter.charge(3 * self.leaving(node).len());
            for &edge in self.leaving(node) {
                let first = arcs.partition_point(|arc| arc.symbols[OLD] < edge.symbols[side]);
                for arc in arcs[first..].iter().take_while(|arc| arc.symbols[OLD] == edge.symbols[side]) {
                    let mut edge = edge;
                    edge.arcs[side] = arc.arcs[OLD];
                    found.push(((edge.to, arc.to), edge))?;
                }
            }
            Ok(())
        })
    }

    /// The different pairs of a symbol and a target that the edges have, in order, and the index of each edge's pair.
    fn number_pairs(
        &self,
        side: usize,
        meter: &mut Meter<'_>,
    ) -> Result<(ClaimedVec<Pair>, ClaimedVec<u32>), Reason> {
        let memory = self.memory();
        let (mut pairs, mut pair_of) =
            (ClaimedVec::new(memory), ClaimedVec::zeroed(self.edges.len(), memory)?);
        let mut sorted = ClaimedVec::new(memory);
        for layer in 0..self.steps() {
            let pack = |index: usize| {
                (
                    u64::from(self.edges[index].symbols[side]) << 32 | u64::from(self.edges[index].to),
                    index as u32,
                )
            };
            sorted.clear();
            sorted.extend(self.edge_range(layer).map(pack))?;
            sorted.sort_unstable_by_key(|&(pair, _)| pair);
            for equal in sorted.chunk_by(|first, second| first.0 == second.0) {
                equal.iter().for_each(|&(_, index)| pair_of[index as usize] = pairs.len() as u32);
                pairs.push(((equal[0].0 >> 32) as Symbol, equal[0].0 as u32))?;
            }
            spend(meter, TICKS_PER_EDGE * sorted.len())?;
        }
        Ok((pairs, pair_of))
    }

    /// A deterministic automaton for the words that the paths spell on one `side`, by the subset construction.
    pub(super) fn determinized(&self, side: usize, meter: &mut Meter<'_>) -> Result<Self, Reason> {
        let memory = self.memory();
        // The pairs that the edges of a subset have are marked in a set of bits, which sorts them and drops repetitions.
        let (pairs, pair_of) = self.number_pairs(side, meter)?;
        let (mut marks, mut marked_words) =
            (ClaimedVec::<u64>::zeroed(pairs.len().div_ceil(64), memory)?, ClaimedVec::new(memory));
        let (mut reached, mut targets) = (ClaimedVec::new(memory), ClaimedVec::new(memory));
        // Only the subsets of two layers are kept: that which is being left, and the next.
        let (mut subsets, mut next_subsets, mut next_layer) =
            (Interner::new(memory), Interner::new(memory), 0);
        Self::explore(
            next_subsets.intern(&[0_u32])?,
            self.steps(),
            (memory, meter),
            |layer, subset, found, meter| {
                if layer == next_layer {
                    subsets = std::mem::replace(&mut next_subsets, Interner::new(memory));
                    next_layer += 1;
                }
                for &node in subsets.get(subset) {
                    let leaving = &pair_of[self.first_edges[node as usize] as usize
                        ..self.first_edges[node as usize + 1] as usize];
                    for &pair in leaving {
                        let word = &mut marks[pair as usize / 64];
                        if *word == 0 {
                            marked_words.push(pair / 64)?;
                        }
                        *word |= 1 << (pair % 64);
                    }
                    meter.charge(6 + 2 * leaving.len());
                }
                marked_words.sort_unstable();
                reached.clear();
                for word in marked_words.drain(..).map(|word| word as usize) {
                    while marks[word] != 0 {
                        reached.push(pairs[64 * word + marks[word].trailing_zeros() as usize])?;
                        marks[word] &= marks[word] - 1;
                    }
                }
                for same_symbol in reached.chunk_by(|first, second| first.0 == second.0) {
                    targets.clear();
                    targets.extend(same_symbol.iter().map(|&(_, target)| target))?;
                    found.push((next_subsets.intern(&targets)?, Edge::new([same_symbol[0].0; 2], 0)))?;
                    meter.charge(3 * TICKS_PER_EDGE + 4 * targets.len());
                }
                Ok(())
            },
        )
    }

    /// The smallest automaton, or nearly, for the words of this deterministic one. Equal languages give equal graphs.
    pub(super) fn minimized(&self, meter: &mut Meter<'_>) -> Result<Self, Reason> {
        let memory = self.memory();
        let (mut futures, mut future) = (Interner::new(memory), ClaimedVec::new(memory));
        let mut classes = ClaimedVec::filled(0, self.node_count(), memory)?;
        for node in (0..self.node_count()).rev() {
            future.clear();
            future.extend(
                self.leaving(node as u32).iter().map(|arc| (arc.symbols[OLD], classes[arc.to as usize])),
            )?;
            classes[node] = futures.intern(&future)?;
            spend(meter, TICKS_PER_NODE + TICKS_PER_EDGE * future.len())?;
        }
        // A step knows of a stack only its node. So an automaton with hardly any nodes is refined to tell the top
        // symbol too, which often rules out most of what one cell could pass to the next.
        let arcs: usize = (0..futures.len() as u32).map(|class| futures.get(class).len()).sum();
        let splits = arcs <= FEW_ARCS * self.steps();
        Self::explore((classes[0], 0), self.steps(), (memory, meter), |_, (class, _), found, _| {
            let arcs = futures
                .get(class)
                .iter()
                .map(|&(symbol, to)| ((to, if splits { symbol } else { 0 }), Edge::new([symbol; 2], 0)));
            Ok(found.extend(arcs)?)
        })
    }
}
