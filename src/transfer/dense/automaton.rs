//! A set of profiles as the words of a layered automaton, which numbers them without gaps.
//!
//! A profile is treated as a stack. One line pushes its symbols, and the next line, which runs the other way, pops
//! them. The stacks that reach a node are numbered arc by arc of those that enter it. So the *rank* of a stack is
//! the sum of an offset for each of its arcs, and pushing or popping a symbol moves a whole run of ranks at once.

use std::ops::Range;

use super::graph::{Edge, Graph, OLD, Symbol};
use crate::collections::ClaimedVec;
use crate::limits::{Meter, OutOfMemory, Reason};

pub(super) struct Automaton {
    /// Deterministic and minimal, from the bottom of the stack to its top. Its edges are the *arcs*.
    pub(super) push: Graph,
    /// The same arcs from the top down.
    pub(super) pop: Graph,
    /// For each node of `push`, the number of stacks that reach it. It is exact whenever they fit the memory.
    pub(super) sizes: ClaimedVec<f64>,
    /// For each arc, the rank of the first stack that ends with it.
    offsets: ClaimedVec<f64>,
}

impl Automaton {
    pub(super) fn new(mut push: Graph, meter: &mut Meter<'_>) -> Result<Self, Reason> {
        let mut sizes = ClaimedVec::filled(0.0, push.node_count(), push.memory())?;
        let mut offsets = ClaimedVec::with_capacity(push.edges.len(), push.memory())?;
        sizes[0] = f64::from(!push.edges.is_empty());
        for (number, arc) in (0..).zip(&mut push.edges) {
            arc.arcs = [number; 2];
            offsets.push_reserved(sizes[arc.to as usize]);
            sizes[arc.to as usize] += sizes[arc.from as usize];
        }
        Ok(Self { pop: push.reversed(meter)?, push, sizes, offsets })
    }

    pub(super) fn bytes(&self) -> u64 {
        (2 * size_of_val(&*self.push.edges) + size_of_val(&*self.offsets) + 2 * size_of_val(&*self.sizes))
            as u64
    }

    /// The node of the full stacks.
    pub(super) fn top(&self) -> u32 {
        self.sizes.len() as u32 - 1
    }

    /// The number of words.
    pub(super) fn len(&self) -> f64 {
        self.sizes[self.top() as usize]
    }

    #[inline]
    pub(super) fn size(&self, node: u32) -> usize {
        self.sizes[node as usize] as usize
    }

    #[inline]
    pub(super) fn arc(&self, arc: u32) -> &Edge {
        &self.push.edges[arc as usize]
    }

    #[inline]
    pub(super) fn offset(&self, arc: u32) -> usize {
        self.offsets[arc as usize] as usize
    }

    fn entering(&self, node: u32) -> impl Iterator<Item = u32> {
        self.pop.leaving(self.top() - node).iter().map(|edge| edge.arcs[OLD])
    }

    /// The arcs of the word with this rank, from the top of the stack down.
    pub(super) fn arcs_of(&self, mut rank: usize) -> impl Iterator<Item = u32> {
        let mut node = self.top();
        std::iter::from_fn(move || {
            let arc = self.entering(node).filter(|&arc| self.offset(arc) <= rank).max()?;
            (node, rank) = (self.arc(arc).from, rank - self.offset(arc));
            Some(arc)
        })
    }

    /// The ranks of the words that have the symbols which `pattern` gives, from the bottom of the stack up.
    pub(super) fn matching(
        &self,
        pattern: &[Option<Symbol>],
    ) -> Result<ClaimedVec<Range<usize>>, OutOfMemory> {
        let free_below = pattern.iter().take_while(|symbol| symbol.is_none()).count();
        let mut ranks = ClaimedVec::new(self.sizes.memory());
        let mut waiting = ClaimedVec::filled((pattern.len(), self.top(), 0), 1, self.sizes.memory())?;
        while let Some((height, node, start)) = waiting.pop() {
            if height == free_below {
                ranks.push(start..start + self.size(node))?;
                continue;
            }
            for arc in self.entering(node) {
                if pattern[height - 1].is_none_or(|symbol| symbol == self.arc(arc).symbols[OLD]) {
                    waiting.push((height - 1, self.arc(arc).from, start + self.offset(arc)))?;
                }
            }
        }
        Ok(ranks)
    }
}
