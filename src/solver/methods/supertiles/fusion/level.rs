//! The pieces that stand for the tiles at one scale, and the step to the next.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory, Ticks};
use crate::pieces::{Piece, Pieces, number_of};
use crate::solver::cdcl::Relation;
use crate::solver::model::{PartId, Parts, dimension};
use crate::wang::{Side, TileId, TileSet};

const MOST_PASSES: u32 = 64;
const TICKS_PER_PASS: Ticks = 300;
const TICKS_PER_TRIMMED: Ticks = 15;
const TICKS_PER_FUSED: Ticks = 100;

/// Drops pieces until each lies on a cycle in both directions, or for as many passes as one step may take.
pub fn trim<T>(pieces: &mut Pieces<T>, first_side: Side, ticks: &mut Ticks) {
    let (mut side, mut is_other_trimmed) = (first_side, false);
    for _ in 0..MOST_PASSES {
        *ticks += TICKS_PER_PASS
            + TICKS_PER_TRIMMED * pieces.list.len() as Ticks
            + pieces.color_counts[side as usize % 2] as Ticks;
        if !pieces.trim(side) && is_other_trimmed {
            return;
        }
        (side, is_other_trimmed) = (across(side), true);
    }
}

/// South for east, and east for south.
pub fn across(towards: Side) -> Side {
    towards.transposed()
}

#[derive(Debug)]
pub struct Level {
    pub pieces: Pieces<PartId>,
    /// The least and the mean of the pieces' widths and heights.
    pub least_size: [u32; 2],
    pub mean_size: [f32; 2],
}

impl Level {
    pub fn of_tiles(tiles: &TileSet, parts: &mut Parts, ticks: &mut Ticks) -> Option<Self> {
        let piece = |(tile, colors): (TileId, &[u16; 4])| Piece {
            colors: colors.map(u32::from),
            content: parts.tile(tile),
        };
        let list = (0..).zip(tiles.tiles()).map(piece).collect();
        Self::new(Pieces { list, color_counts: [tiles.color_count(); 2] }, parts, ticks)
    }

    /// `None` if the pieces cannot tile the plane.
    fn new(mut pieces: Pieces<PartId>, parts: &Parts, ticks: &mut Ticks) -> Option<Self> {
        let mut seen = FxHashSet::with_capacity_and_hasher(pieces.list.len(), Default::default());
        pieces.list.retain(|piece| seen.insert(piece.colors));
        trim(&mut pieces, Side::East, ticks);
        let lengths =
            |dimension: usize| pieces.list.iter().map(move |piece| parts.size(piece.content)[dimension]);
        let least_size = [lengths(0).min()?, lengths(1).min()?];
        let mean = |dimension| {
            lengths(dimension).map(|length| length as f32).sum::<f32>() / pieces.list.len() as f32
        };
        Some(Self { mean_size: [mean(0), mean(1)], least_size, pieces })
    }

    /// The next level, given the pairs towards a side that a tiling may have.
    pub fn fused(
        &self,
        pairs: &[(u32, u32)],
        towards: Side,
        parts: &mut Parts,
        ticks: &mut Ticks,
    ) -> Option<Self> {
        *ticks += 4 * TICKS_PER_PASS + TICKS_PER_FUSED * pairs.len() as Ticks;
        let (axis, markers) = (towards as usize % 2, self.markers(pairs, towards, parts));
        let is_marker = |piece: u32| markers.as_ref().is_none_or(|markers| markers[piece as usize]);
        let (mut ends, mut words, mut list) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
        for &(first_number, second_number) in pairs {
            let second = &self.pieces.list[second_number as usize];
            let first = is_marker(first_number).then(|| &self.pieces.list[first_number as usize]);
            if first.is_none() && is_marker(second_number) {
                continue;
            }
            let mut colors = [0; 4];
            colors[towards.opposite() as usize] =
                number_of(&mut ends, first.unwrap_or(second).step(towards).0);
            colors[towards as usize] = number_of(&mut ends, second.step(towards).1);
            for side in [1 - axis, 3 - axis] {
                colors[side] =
                    number_of(&mut words, (first.map(|first| first.colors[side]), second.colors[side]));
            }
            let content =
                first.map_or(second.content, |first| parts.pair(first.content, towards, second.content));
            list.push(Piece { colors, content });
        }
        let mut color_counts = [words.len(); 2];
        color_counts[axis] = ends.len();
        Self::new(Pieces { list, color_counts }, parts, ticks)
    }

    /// For each piece, whether its line is to be fused with the next. No two such lines can be neighbours, so a
    /// tiling is cut up in just one way, and the pieces stay few. `None` if there are none, or fusing them would gain nothing.
    fn markers(&self, pairs: &[(u32, u32)], towards: Side, parts: &Parts) -> Option<Vec<bool>> {
        let (list, along) = (&self.pieces.list, across(towards));
        // The pieces of an endless line are all in one component.
        let components = self.pieces.graph(along).components();
        let kind = |piece: u32| components[list[piece as usize].colors[along as usize] as usize];
        let mut neighbors: Vec<_> =
            pairs.iter().map(|&(first, second)| (kind(first), kind(second))).collect();
        neighbors.sort_unstable();
        neighbors.dedup();
        let thickness = |piece: u32| parts.size(list[piece as usize].content)[dimension(towards)];
        let mut kinds: Vec<_> = pairs.iter().map(|&(first, _)| (thickness(first), kind(first))).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let (mut chosen, mut barred) = (FxHashSet::default(), FxHashSet::default());
        for (_, kind) in kinds {
            let followers = &neighbors[neighbors.partition_point(|&(first, _)| first < kind)..];
            let followers = || followers.iter().take_while(|pair| pair.0 == kind).map(|pair| pair.1);
            if !barred.contains(&kind) && !followers().any(|next| next == kind || chosen.contains(&next)) {
                chosen.insert(kind);
                barred.extend(followers());
            }
        }
        let markers: Vec<bool> = (0..list.len() as u32).map(|piece| chosen.contains(&kind(piece))).collect();
        // Fusing shortens the runs of other lines by one. Unless some piece can only begin a run, they may be endless.
        let mut is_within_run = markers.clone();
        pairs
            .iter()
            .filter(|pair| !markers[pair.0 as usize])
            .for_each(|pair| is_within_run[pair.1 as usize] = true);
        let mut begins_run = pairs.iter().map(|pair| !is_within_run[pair.1 as usize]);
        begins_run.any(|begins| begins).then_some(markers)
    }

    pub fn relation(&self, memory: &Memory) -> Result<Relation, OutOfMemory> {
        Ok(Relation {
            sizes: std::array::from_fn(|side| self.pieces.color_counts[side % 2] as u32),
            tuples: ClaimedVec::collect(self.pieces.list.iter().map(|piece| piece.colors), memory)?,
        })
    }
}
