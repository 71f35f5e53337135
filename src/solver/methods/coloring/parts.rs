//! The parts of a region whose gains must add up to zero on their own: each connected piece, and one ring of cells round
//! each wrapped axis.

use std::ops::Range;

use super::decomposition::{Block, Decomposition, Kind};
use crate::collections::ClaimedVec;
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::Proof;
use crate::solver::model::Task;
use crate::solver::turn::Turn;
use crate::wang::{Region, Side};

const TICKS_PER_DIVISION: Ticks = 300;
const TICKS_PER_BLOCK: Ticks = 5;
const TICKS_PER_LABEL: Ticks = 45;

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
    /// Indices into [`Decomposition::blocks`].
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

/// The parts of a finished decomposition, whose blocks are regrouped to match.
pub fn divide(
    task: Task<'_>,
    decomposition: &mut Decomposition,
    turn: &mut Turn<'_>,
) -> Result<ClaimedVec<Part>, Reason> {
    let (Task { region, memory, .. }, blocks) = (task, &mut decomposition.blocks);
    turn.spend(TICKS_PER_DIVISION + TICKS_PER_BLOCK * blocks.len() as Ticks)?;
    let labels =
        if region.holes().is_empty() { ClaimedVec::new(memory) } else { piece_labels(region, blocks, turn)? };
    let part = |shape, piece: &[Block], start: usize| Part {
        shape,
        blocks: start..start + piece.len(),
        longest_period: longest_period(piece, &decomposition.kinds, task.tuning.coloring.longest_period),
    };
    let mut parts = ClaimedVec::new(memory);
    if labels.iter().any(|&label| label != 0) {
        let mut order = ClaimedVec::collect(labels.iter().copied().zip(0..), memory)?;
        order.sort_unstable();
        let regrouped = order.iter().map(|&(_, index): &(usize, usize)| blocks[index].clone());
        *blocks = ClaimedVec::collect(regrouped, memory)?;
        let mut start = 0;
        for piece in order.chunk_by(|one, other| one.0 == other.0) {
            let shape = Shape::Piece(blocks[start].columns.start, blocks[start].rows.start);
            parts.push(part(shape, &blocks[start..][..piece.len()], start))?;
            start += piece.len();
        }
    } else if !blocks.is_empty() {
        parts.push(part(Shape::Whole, blocks, 0))?;
    }
    add_rings(region, decomposition, &mut parts)?;
    Ok(parts)
}

fn longest_period(blocks: &[Block], kinds: &[Kind], limit: u32) -> u32 {
    let extent = |range: fn(&Block) -> &Range<u32>| {
        let start = blocks.iter().map(|block| range(block).start).fold(u32::MAX, u32::min);
        blocks.iter().map(|block| range(block).end).fold(0, u32::max) - start
    };
    let size = extent(|block| &block.columns).max(extent(|block| &block.rows));
    // A cell with an open side adds equations for the weights at its place in the period. A whole line of such cells
    // leaves hardly any solution, so long periods are not tried then.
    let open_blocks = blocks.iter().filter(|block| kinds[block.kind as usize].is_open());
    let is_mostly_closed = open_blocks.map(Block::cells).sum::<u64>() < u64::from(limit);
    size.min(if is_mostly_closed { limit } else { 2 })
}

/// A line round a wrap can have the wrong length although all such lines together balance.
fn add_rings(
    region: &Region,
    decomposition: &mut Decomposition,
    parts: &mut ClaimedVec<Part>,
) -> Result<(), OutOfMemory> {
    let (width, height, holes) = (region.width(), region.height(), region.holes());
    if width == 1 || height == 1 {
        return Ok(());
    }
    let memory = &parts.memory().clone();
    let mut add = |shape, columns, rows| {
        let is_row = matches!(shape, Shape::Row(_));
        let kind = decomposition.number(Kind {
            shared: Side::ALL.map(|side| side.is_horizontal() != is_row),
            ..Kind::default()
        })?;
        // With a period of 1, the seam needs no block of its own.
        decomposition.blocks.push(Block { columns, rows, kind })?;
        parts.push(Part {
            shape,
            blocks: decomposition.blocks.len() - 1..decomposition.blocks.len(),
            longest_period: 1,
        })
    };
    if region.wrap().x
        && let Some(y) = first_gap(ClaimedVec::collect(holes.iter().map(|run| (run.y, 1)), memory)?, height)
    {
        add(Shape::Row(y), 0..width, y..y + 1)?;
    }
    if region.wrap().y
        && let Some(x) =
            first_gap(ClaimedVec::collect(holes.iter().map(|run| (run.x, run.len)), memory)?, width)
    {
        add(Shape::Column(x), x..x + 1, 0..height)?;
    }
    Ok(())
}

/// The least number below `end` that is in none of the runs, each a start and a length.
fn first_gap(mut runs: ClaimedVec<(u32, u32)>, end: u32) -> Option<u32> {
    runs.sort_unstable();
    let gap = runs.iter().fold(0, |gap, &(start, len)| if start <= gap { gap.max(start + len) } else { gap });
    (gap < end).then_some(gap)
}

/// For each block, the first block of its piece.
fn piece_labels(
    region: &Region,
    blocks: &ClaimedVec<Block>,
    turn: &mut Turn<'_>,
) -> Result<ClaimedVec<usize>, Reason> {
    let mut sets = UnionFind(ClaimedVec::collect(0..blocks.len(), blocks.memory())?);
    let (wrap, mut top, mut above) = (region.wrap(), 0..0, 0..0);
    for band in blocks.chunk_by(|one, other| one.rows == other.rows) {
        turn.spend(TICKS_PER_LABEL * band.len() as Ticks)?;
        let (indices, rows) = (above.end..above.end + band.len(), &band[0].rows);
        for index in indices.clone().skip(1) {
            if blocks[index - 1].columns.end == blocks[index].columns.start {
                sets.join(index - 1, index);
            }
        }
        if wrap.x && band[0].columns.start == 0 && band[band.len() - 1].columns.end == region.width() {
            sets.join(indices.start, indices.end - 1);
        }
        if rows.start == 0 {
            top = indices.clone();
        } else if !above.is_empty() && blocks[above.start].rows.end == rows.start {
            sets.join_overlapping(blocks, above, indices.clone());
        }
        if wrap.y && rows.end == region.height() {
            sets.join_overlapping(blocks, top.clone(), indices.clone());
        }
        above = indices;
    }
    Ok(ClaimedVec::collect((0..blocks.len()).map(|index| sets.root(index)), blocks.memory())?)
}

/// Disjoint sets, as each member's parent. A root is the least of its set.
struct UnionFind(ClaimedVec<usize>);

impl UnionFind {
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
