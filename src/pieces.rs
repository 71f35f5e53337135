//! Rectangles of tiles, known by the colours of their sides, and which of them a tiling of the plane can use.
//!
//! Two neighbouring pieces are a piece again. Across the seam its colours are words. Along the step its
//! colours are the two pieces themselves, so that such pairs overlap and tile in just the ways that the pieces do.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::graph::Graph;
use crate::wang::Side;

#[derive(Clone, Copy, Debug)]
pub struct Piece<T> {
    /// Indexed by `Side as usize`.
    pub colors: [u32; 4],
    pub content: T,
}

impl<T> Piece<T> {
    /// The arc that it is in the graph of steps towards `side`. For a pair made towards that side, these
    /// are the numbers of its two pieces.
    pub fn step(&self, side: Side) -> (u32, u32) {
        (self.colors[side.opposite() as usize], self.colors[side as usize])
    }
}

#[derive(Clone, Debug)]
pub struct Pieces<T> {
    pub list: Vec<Piece<T>>,
    /// A bound on the colours of the north and south sides, and on those of the east and west sides.
    pub color_counts: [usize; 2],
}

/// The number of `key`, where keys are numbered from 0 as they are met.
pub fn number_of<K: Hash + Eq>(numbers: &mut FxHashMap<K, u32>, key: K) -> u32 {
    let unused = numbers.len() as u32;
    *numbers.entry(key).or_insert(unused)
}

impl<T> Pieces<T> {
    pub fn graph(&self, towards: Side) -> Graph {
        Graph::new(
            self.color_counts[towards as usize % 2],
            self.list.iter().map(move |piece| piece.step(towards)),
        )
    }

    /// Drops the pieces that lie on no cycle towards `side`, and says whether there were any.
    pub fn trim(&mut self, side: Side) -> bool {
        let (components, before) = (self.graph(side).components(), self.list.len());
        self.list.retain(|piece| {
            let (from, to) = piece.step(side);
            components[from as usize] == components[to as usize]
        });
        self.list.len() < before
    }

    /// How many [`pairs`](Self::pairs) there are.
    pub fn count_pairs(&self, towards: Side) -> u64 {
        let mut starting = vec![0_u32; self.color_counts[towards as usize % 2]];
        self.list.iter().for_each(|piece| starting[piece.step(towards).0 as usize] += 1);
        self.list.iter().map(|piece| u64::from(starting[piece.step(towards).1 as usize])).sum()
    }

    /// Each piece with each that fits next to it towards a side.
    pub fn pairs<U>(&self, towards: Side, content: impl Fn(&T, &T) -> U) -> Pieces<U> {
        let (graph, count, axis) =
            (self.graph(towards), self.count_pairs(towards) as usize, towards as usize % 2);
        let mut words = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let mut list = Vec::with_capacity(count);
        for (first_number, first) in (0..).zip(&self.list) {
            for arc in graph.leaving(first.colors[towards as usize]) {
                let (second, mut colors) = (&self.list[arc.number as usize], [first_number; 4]);
                colors[towards as usize] = arc.number;
                for side in [1 - axis, 3 - axis] {
                    colors[side] = number_of(&mut words, (first.colors[side], second.colors[side]));
                }
                list.push(Piece { colors, content: content(&first.content, &second.content) });
            }
        }
        let mut color_counts = [words.len(); 2];
        color_counts[axis] = self.list.len();
        Pieces { list, color_counts }
    }
}
