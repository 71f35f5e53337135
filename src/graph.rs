//! Directed graphs, for the one question of which arcs lie on a cycle.

use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};

/// An arc, with its number in the list that the graph was made from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arc {
    pub number: u32,
    pub target: u32,
}

/// Arcs grouped by the vertex that they leave.
#[derive(Debug)]
pub struct Graph {
    /// The arcs of vertex `v` are `arcs[starts[v]..starts[v + 1]]`.
    starts: ClaimedVec<u32>,
    arcs: ClaimedVec<Arc>,
}

impl Graph {
    /// A graph from each arc's source and target.
    pub fn new(
        vertices: usize,
        ends: impl ExactSizeIterator<Item = (u32, u32)> + Clone,
        memory: &Memory,
    ) -> Result<Self, OutOfMemory> {
        let mut starts = ClaimedVec::filled(0, vertices + 1, memory)?;
        for (source, _) in ends.clone() {
            starts[source as usize] += 1;
        }
        for vertex in 0..vertices {
            starts[vertex + 1] += starts[vertex];
        }
        // Each entry is now the end of its group, and moves back to the start as the group is filled.
        let mut arcs = ClaimedVec::filled(Arc::default(), ends.len(), memory)?;
        for (number, (source, target)) in (0..).zip(ends) {
            starts[source as usize] -= 1;
            arcs[starts[source as usize] as usize] = Arc { number, target };
        }
        Ok(Self { starts, arcs })
    }

    pub fn leaving(&self, vertex: u32) -> &[Arc] {
        &self.arcs[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// A label for each vertex, such that an arc lies on a cycle exactly if its ends have the same.
    ///
    /// These are the strongly connected components, by Tarjan's algorithm without recursion.
    pub fn components(&self) -> Result<ClaimedVec<u32>, OutOfMemory> {
        const UNSEEN: u32 = 0;
        /// Set in a final label, which then lowers no other.
        const FINAL: u32 = 1 << 31;
        struct Visit {
            vertex: u32,
            next_arc: u32,
            /// How many vertices were open once this one was.
            depth: u32,
        }

        // The label of an open vertex is the least depth that it is known to reach.
        let (vertices, memory) = (self.starts.len() - 1, self.starts.memory());
        let mut labels = ClaimedVec::filled(UNSEEN, vertices, memory)?;
        let (mut open, mut path) =
            (ClaimedVec::with_capacity(vertices, memory)?, ClaimedVec::with_capacity(vertices, memory)?);
        for root in 0..labels.len() as u32 {
            if self.leaving(root).is_empty() {
                labels[root as usize] = FINAL | root;
            }
            let mut entering = (labels[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(vertex) = entering.take() {
                    open.push_reserved(vertex);
                    let depth = open.len() as u32;
                    labels[vertex as usize] = depth;
                    path.push_reserved(Visit { vertex, next_arc: self.starts[vertex as usize], depth });
                }
                let Some(visit) = path.last_mut() else { break };
                let vertex = visit.vertex as usize;
                if visit.next_arc < self.starts[vertex + 1] {
                    let target = self.arcs[visit.next_arc as usize].target;
                    if labels[target as usize] == UNSEEN {
                        // The arc is looked at again when its target is done.
                        entering = Some(target);
                    } else {
                        labels[vertex] = labels[vertex].min(labels[target as usize]);
                        visit.next_arc += 1;
                    }
                    continue;
                }
                if labels[vertex] == visit.depth {
                    for member in open.drain(visit.depth as usize - 1..) {
                        labels[member as usize] = FINAL | visit.vertex;
                    }
                }
                path.pop();
            }
        }
        Ok(labels)
    }

    /// The numbers of the arcs of a cycle, in order. From `start`, every walk must be able to go on.
    pub fn cycle_from(&self, start: u32) -> Result<ClaimedVec<u32>, OutOfMemory> {
        let memory = self.starts.memory();
        let mut left_at_step = ClaimedVec::filled(None, self.starts.len(), memory)?;
        let (mut walk, mut vertex) = (ClaimedVec::new(memory), start);
        loop {
            if let Some(step) = left_at_step[vertex as usize].replace(walk.len() as u32) {
                return ClaimedVec::copy_of(&walk[step as usize..], memory);
            }
            let arcs = self.leaving(vertex);
            let closing = arcs.iter().max_by_key(|arc| left_at_step[arc.target as usize]);
            let arc = closing.expect("the walk can go on");
            walk.push(arc.number)?;
            vertex = arc.target;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn two_vertices_share_a_label_exactly_if_each_reaches_the_other() {
        const VERTICES: usize = 9;
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for arcs in (0..400).map(|round| round % 20) {
            let mut vertex = || random.random_range(0..VERTICES as u32);
            let ends: Vec<(u32, u32)> = (0..arcs).map(|_| (vertex(), vertex())).collect();
            let mut reached: [u32; VERTICES] = std::array::from_fn(|vertex| 1 << vertex);
            for &(source, target) in ends.iter().cycle().take(arcs * VERTICES) {
                reached[source as usize] |= reached[target as usize];
            }
            let labels =
                Graph::new(VERTICES, ends.iter().copied(), &Memory::default()).unwrap().components().unwrap();
            for (one, other) in (0..VERTICES).flat_map(|one| (0..one).map(move |other| (one, other))) {
                assert_eq!(labels[one] == labels[other], reached[one] == reached[other], "{ends:?}");
            }
        }
    }
}
