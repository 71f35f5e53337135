//! The parts of a region that are counted on their own: its pieces, and a ring round each wrap.

use std::ops::Range;

use super::census::{Block, Census, Kind};
use crate::limits::Ticks;
use crate::solver::Proof;
use crate::wang::{Region, Side};

/// The longest period of the weights. Bars of length n need the largest prime power that divides n.
pub const LONGEST_PERIOD: u32 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Whole,
    /// The cells that shared edges join to this one.
    Piece(u32, u32),
    Row(u32),
    Column(u32),
}

#[derive(Clone, Debug)]
pub struct Part {
    shape: Shape,
    /// Indices into [`Census::blocks`].
    pub blocks: Range<usize>,
    /// The longest period that is worth a try.
    pub longest_period: u32,
}

impl Part {
    /// Confines a proof to this part.
    pub fn select(&self, region: &Region, proof: &mut Proof) {
        match self.shape {
            Shape::Whole => {}
            Shape::Piece(x, y) => proof.piece(x, y),
            Shape::Row(y) => proof.window(0, y, region.width(), 1),
            Shape::Column(x) => proof.window(x, 0, 1, region.height()),
        }
    }
}

/// The parts of a finished census, whose blocks are regrouped to match.
pub fn divide(region: &Region, census: &mut Census, ticks: &mut Ticks) -> Vec<Part> {
    let blocks = &mut census.blocks;
    *ticks += 300 + blocks.len() as Ticks * if region.holes().is_empty() { 5 } else { 50 };
    let labels = if region.holes().is_empty() { Vec::new() } else { piece_labels(region, blocks) };
    let part = |shape, piece: &[Block], start: usize| Part {
        shape,
        blocks: start..start + piece.len(),
        longest_period: longest_period(piece, &census.kinds),
    };
    let mut parts = Vec::new();
    if labels.iter().any(|&label| label != 0) {
        let mut labelled: Vec<(usize, Block)> = labels.into_iter().zip(blocks.drain(..)).collect();
        labelled.sort_by_key(|&(label, _)| label);
        for piece in labelled.chunk_by(|one, other| one.0 == other.0) {
            let (start, first) = (blocks.len(), &piece[0].1);
            blocks.extend(piece.iter().map(|(_, block)| block.clone()));
            parts.push(part(Shape::Piece(first.columns.start, first.rows.start), &blocks[start..], start));
        }
    } else if !blocks.is_empty() {
        parts.push(part(Shape::Whole, blocks, 0));
    }
    add_rings(region, census, &mut parts);
    parts
}

fn longest_period(blocks: &[Block], kinds: &[Kind]) -> u32 {
    let extent = |range: fn(&Block) -> &Range<u32>| {
        let start = blocks.iter().map(|block| range(block).start).fold(u32::MAX, u32::min);
        blocks.iter().map(|block| range(block).end).fold(0, u32::max) - start
    };
    let size = extent(|block| &block.columns).max(extent(|block| &block.rows));
    // An open cell ties the weights at its place in the period, and a line of them ties nearly all.
    let open_blocks = blocks.iter().filter(|block| kinds[block.kind as usize].is_open());
    let is_mostly_closed = open_blocks.map(Block::cells).sum::<u64>() < u64::from(LONGEST_PERIOD);
    size.min(if is_mostly_closed { LONGEST_PERIOD } else { 2 })
}

/// A line round a wrap can have the wrong length although all such lines together balance.
fn add_rings(region: &Region, census: &mut Census, parts: &mut Vec<Part>) {
    let (width, height, holes) = (region.width(), region.height(), region.holes());
    if width == 1 || height == 1 {
        return;
    }
    let mut add = |shape, columns, rows| {
        let is_row = matches!(shape, Shape::Row(_));
        let kind = census
            .number(Kind { shared: Side::ALL.map(|side| side.is_horizontal() != is_row), ..Kind::default() });
        // With a period of 1, the seam needs no block of its own.
        census.blocks.push(Block { columns, rows, kind });
        parts.push(Part { shape, blocks: census.blocks.len() - 1..census.blocks.len(), longest_period: 1 });
    };
    if region.wrap().x
        && let Some(y) = first_gap(holes.iter().map(|run| (run.y, 1)).collect(), height)
    {
        add(Shape::Row(y), 0..width, y..y + 1);
    }
    if region.wrap().y
        && let Some(x) = first_gap(holes.iter().map(|run| (run.x, run.len)).collect(), width)
    {
        add(Shape::Column(x), x..x + 1, 0..height);
    }
}

/// The least number below `end` that is in none of the runs, each a start and a length.
fn first_gap(mut runs: Vec<(u32, u32)>, end: u32) -> Option<u32> {
    runs.sort_unstable();
    let gap = runs.iter().fold(0, |gap, &(start, len)| if start <= gap { gap.max(start + len) } else { gap });
    (gap < end).then_some(gap)
}

/// For each block, the first block of its piece.
fn piece_labels(region: &Region, blocks: &[Block]) -> Vec<usize> {
    let mut forest = Forest((0..blocks.len()).collect());
    let (wrap, mut top, mut above) = (region.wrap(), 0..0, 0..0);
    for band in blocks.chunk_by(|one, other| one.rows == other.rows) {
        let (indices, rows) = (above.end..above.end + band.len(), &band[0].rows);
        for index in indices.clone().skip(1) {
            if blocks[index - 1].columns.end == blocks[index].columns.start {
                forest.join(index - 1, index);
            }
        }
        if wrap.x && band[0].columns.start == 0 && band[band.len() - 1].columns.end == region.width() {
            forest.join(indices.start, indices.end - 1);
        }
        if rows.start == 0 {
            top = indices.clone();
        } else if !above.is_empty() && blocks[above.start].rows.end == rows.start {
            forest.join_overlapping(blocks, above, indices.clone());
        }
        if wrap.y && rows.end == region.height() {
            forest.join_overlapping(blocks, top.clone(), indices.clone());
        }
        above = indices;
    }
    (0..blocks.len()).map(|index| forest.root(index)).collect()
}

/// Disjoint sets, as each member's parent. A root is the least of its set.
struct Forest(Vec<usize>);

impl Forest {
    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.min(other);
    }

    /// Joins the blocks of two bands that have a column in common.
    fn join_overlapping(&mut self, blocks: &[Block], mut upper: Range<usize>, mut lower: Range<usize>) {
        while !upper.is_empty() && !lower.is_empty() {
            let (above, below) = (&blocks[upper.start].columns, &blocks[lower.start].columns);
            if above.start < below.end && below.start < above.end {
                self.join(upper.start, lower.start);
            }
            if above.end < below.end { upper.start += 1 } else { lower.start += 1 }
        }
    }
}
