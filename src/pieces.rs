//! Tiled rectangles that serve as tiles themselves, and which of them a tiling of the plane can use.
//!
//! A *piece* is known by the colours of its four sides, where a colour is a number for whatever two neighbours must
//! agree on. Seen along one axis, a piece is an arc from the colour on one side to the colour on the opposite side, and a
//! line of pieces is a walk in that graph. If the pieces tile the plane at all, then they also tile it in such a way that
//! each one comes again and again along both axes (by Poincaré's recurrence theorem). So a piece that lies on no cycle can
//! be dropped, which is called *trimming*.

use crate::collections::{ClaimedMap, ClaimedVec};
use crate::graph::Graph;
use crate::limits::{Memory, Meter, OutOfMemory, Reason};
use crate::wang::Side;

/// The work of any pass over the pieces, however few they are.
const TICKS_PER_PASS: usize = 300;
const TICKS_PER_TRIMMED: usize = 15;
const TICKS_PER_PAIR: usize = 25;

#[derive(Clone, Copy, Debug)]
pub struct Piece<T> {
    /// Indexed by `Side as usize`.
    pub colors: [u32; 4],
    pub content: T,
}

impl<T> Piece<T> {
    /// The arc that it is in the graph of steps towards `side`. For a pair that was made towards that side, these
    /// are the numbers of its two pieces.
    pub fn step(&self, side: Side) -> (u32, u32) {
        (self.colors[side.opposite() as usize], self.colors[side as usize])
    }
}

#[derive(Debug)]
pub struct Pieces<T> {
    pub list: ClaimedVec<Piece<T>>,
    /// A bound on the colours of the north and south sides, and on those of the east and west sides.
    pub color_counts: [usize; 2],
}

impl<T> Pieces<T> {
    /// The graph that has an arc for each piece, with the same number.
    pub fn graph(&self, towards: Side) -> Result<Graph, OutOfMemory> {
        let steps = self.list.iter().map(move |piece| piece.step(towards));
        Graph::new(self.color_counts[towards as usize % 2], steps, self.list.memory())
    }

    /// Drops the pieces that lie on no cycle towards `side`, and says whether there were any.
    pub fn trim_towards(&mut self, side: Side, meter: &mut Meter<'_>) -> Result<bool, Reason> {
        let before = self.list.len();
        meter.spend(TICKS_PER_PASS + TICKS_PER_TRIMMED * before + self.color_counts[side as usize % 2])?;
        let components = self.graph(side)?.components()?;
        self.list.retain(|piece| {
            let (from, to) = piece.step(side);
            components[from as usize] == components[to as usize]
        });
        Ok(self.list.len() < before)
    }

    /// How many [`pairs`](Self::pairs) there are.
    pub fn count_pairs(&self, towards: Side) -> Result<u64, OutOfMemory> {
        let mut starting =
            ClaimedVec::filled(0_u32, self.color_counts[towards as usize % 2], self.list.memory())?;
        self.list.iter().for_each(|piece| starting[piece.step(towards).0 as usize] += 1);
        Ok(self.list.iter().map(|piece| u64::from(starting[piece.step(towards).1 as usize])).sum())
    }

    /// Each piece with each that fits next to it towards a side, as pieces that *overlap*. The colours of a pair along
    /// that axis are its two pieces, so that the pair (a, b) is followed by a pair (b, c). On its two long sides it has
    /// the pairs of their colours. Such pairs tile in just the ways that the pieces do.
    pub fn pairs<U>(
        &self,
        towards: Side,
        content: impl Fn(&T, &T) -> U,
        meter: &mut Meter<'_>,
    ) -> Result<Pieces<U>, Reason> {
        let (memory, axis) = (self.list.memory(), towards as usize % 2);
        let (graph, count) = (self.graph(towards)?, self.count_pairs(towards)? as usize);
        let (mut words, mut list) =
            (ClaimedMap::with_capacity(count, memory)?, ClaimedVec::with_capacity(count, memory)?);
        for (first_number, first) in (0..).zip(&self.list) {
            let arcs = graph.leaving(first.colors[towards as usize]);
            meter.spend(TICKS_PER_PAIR * arcs.len())?;
            for arc in arcs {
                let (second, mut colors) = (&self.list[arc.number as usize], [first_number; 4]);
                colors[towards as usize] = arc.number;
                for side in [1 - axis, 3 - axis] {
                    colors[side] = words.number((first.colors[side], second.colors[side]))?;
                }
                list.push_reserved(Piece { colors, content: content(&first.content, &second.content) });
            }
        }
        let mut color_counts = [words.len(); 2];
        color_counts[axis] = self.list.len();
        Ok(Pieces { list, color_counts })
    }
}

/// Collects pieces whose sides are known by any numbers, such as hashes. It keeps one piece for each four sides, and
/// gives the sides of each axis colours from 0.
#[derive(Debug)]
pub struct DistinctPieces<T> {
    seen: ClaimedMap<u64, ()>,
    colors: [ClaimedMap<u64, u32>; 2],
    list: ClaimedVec<Piece<T>>,
}

impl<T> DistinctPieces<T> {
    pub fn with_capacity(pieces: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        Ok(Self {
            seen: ClaimedMap::with_capacity(pieces, memory)?,
            colors: [
                ClaimedMap::with_capacity(pieces / 2, memory)?,
                ClaimedMap::with_capacity(pieces / 2, memory)?,
            ],
            list: ClaimedVec::with_capacity(pieces, memory)?,
        })
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Adds a piece, unless one with these sides is there already. That is judged by a 64-bit hash, which is exact if the
    /// sides have 16 bits, as the colours of tiles do. With longer sides a new piece can be mistaken for a known one and
    /// be lost, so no refutation may rest on those.
    #[inline]
    pub fn add(
        &mut self,
        sides: [u64; 4],
        content: impl FnOnce() -> Result<T, OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        let scrambled = |side: u64| side ^ (side >> 16).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = sides.into_iter().fold(0_u64, |hash, side| hash.rotate_left(16) ^ scrambled(side));
        if self.seen.insert(hash, ())?.is_some() {
            return Ok(());
        }
        let mut colors = [0; 4];
        for side in 0..4 {
            colors[side] = self.colors[side % 2].number(sides[side])?;
        }
        self.list.push(Piece { colors, content: content()? })
    }

    pub fn finish(self) -> Pieces<T> {
        Pieces { list: self.list, color_counts: self.colors.map(|colors| colors.len()) }
    }
}
