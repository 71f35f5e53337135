//! The few symbols that one stage pushes onto a stack or pops from it, as paths of the stack's automaton.

use std::ops::Range;

use super::automaton::Automaton;
use super::graph::OLD;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};

/// The paths of an automaton from all nodes of one layer up through some more layers. They are numbered at each node
/// in the way that whole stacks are.
pub(super) struct Paths {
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
    pub(super) fn new(automaton: &Automaton, layers: Range<usize>) -> Result<Self, OutOfMemory> {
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

    pub(super) fn count(&self, node: u32) -> usize {
        self.counts[node as usize - self.first_node]
    }

    pub(super) fn offset(&self, arc: u32) -> usize {
        self.offsets[arc as usize - self.first_arc]
    }

    pub(super) fn reaching(&self, node: u32) -> &[(u32, usize)] {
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
