//! A brief direct attempt at a tiny region. In a fresh process, touching the memory and code of
//! the other techniques takes longer than most tiny problems do, and this needs one word per cell.

use std::collections::VecDeque;

use super::search::{Effort, bits};
use super::tile_index::TileIndex;
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{Answer, NO_TILE, Region, Side, TileId, Tiling};

const MAX_POSITIONS: u64 = 1200;
/// It gives up after this many revisions per position, beside a few for any region.
const REVISIONS_PER_POSITION: usize = 12;
/// Cells with no more tiles than this are revised first: they tell their neighbours the most.
const FEW_TILES: u32 = 6;

/// The answer, if the region is tiny and hardly needs search.
pub fn solve(index: &TileIndex<'_>, region: &Region, effort: &mut Effort) -> Option<Answer> {
    if index.words > 1 || region.positions() > MAX_POSITIONS {
        return None;
    }
    let Some(mut board) = Board::new(index, region) else { return Some(Answer::Unsat) };
    if !board.search(effort)? {
        return Some(Answer::Unsat);
    }
    let mut tiling = Tiling::zeroed(region.width(), region.height(), Layout::Rows, index.tiles.len());
    with_cells!(&mut tiling.cells, cells => {
        for (row, candidates) in cells.chunks_mut(board.stride - 1).zip(board.candidates.chunks(board.stride).skip(1)) {
            for (cell, &tiles) in row.iter_mut().zip(candidates) {
                *cell = Cell::from_tile(if tiles == 0 { NO_TILE } else { tiles.trailing_zeros() as TileId });
            }
        }
    });
    Some(Answer::Sat(tiling))
}

struct Board {
    /// For each tile and side, the tiles that may lie there.
    neighbors: Vec<[u64; 4]>,
    /// The tiles left for each position, row by row. Holes have none, and nor has a frame of
    /// positions around the region, so that every cell has four positions beside it.
    candidates: Vec<u64>,
    stride: usize,
    /// Whether a cell has lost tiles since it last told its neighbours. If so, it is in a queue.
    changed: Vec<bool>,
    urgent: Vec<u16>,
    waiting: VecDeque<u16>,
    /// The cells changed since the first choice, with their earlier candidates.
    trail: Vec<(u16, u64)>,
    /// Each open choice: a cell, the tile tried there, and the length of the trail before it.
    choices: Vec<(usize, u64, usize)>,
    revisions_left: usize,
}

impl Board {
    /// `None` if the region's own conditions leave a cell without a tile.
    fn new(index: &TileIndex<'_>, region: &Region) -> Option<Self> {
        let (stride, rows) = (region.width() as usize + 1, region.height() as usize);
        let at = |x: u32, y: u32| (y as usize + 1) * stride + x as usize;
        let all_tiles = ((1_u128 << index.tiles.len()) - 1) as u64;
        let mut candidates = vec![0; stride * (rows + 2)];
        let mut changed = vec![false; candidates.len()];
        for y in 0..region.height() {
            changed[at(0, y)..][..stride - 1].fill(true);
        }
        for run in region.holes() {
            changed[at(run.x, run.y)..][..run.len as usize].fill(false);
        }
        candidates
            .iter_mut()
            .zip(&changed)
            .for_each(|(tiles, &is_cell)| *tiles = if is_cell { all_tiles } else { 0 });
        for run in region.edges() {
            let showing = index.showing(run.side, run.color)[0];
            run.positions().for_each(|(x, y)| candidates[at(x, y)] &= showing);
        }
        for pin in region.pins() {
            candidates[at(pin.x, pin.y)] &= index.set_of(pin.tiles.iter().copied())[0];
        }
        let (mut urgent, mut waiting) = (Vec::with_capacity(128), VecDeque::with_capacity(candidates.len()));
        for (cell, &tiles) in candidates.iter().enumerate().filter(|&(cell, _)| changed[cell]) {
            match tiles {
                0 => return None,
                _ if tiles == all_tiles => waiting.push_back(cell as u16),
                _ => urgent.push(cell as u16),
            }
        }
        let beside =
            |tile: &[_; 4]| Side::ALL.map(|side| index.showing(side.opposite(), tile[side as usize])[0]);
        Some(Self {
            neighbors: index.tiles.tiles().iter().map(beside).collect(),
            revisions_left: REVISIONS_PER_POSITION * (candidates.len() + 20),
            candidates,
            stride,
            changed,
            urgent,
            waiting,
            trail: Vec::new(),
            choices: Vec::new(),
        })
    }

    /// Whether there is a tiling, unless it runs out of revisions.
    fn search(&mut self, effort: &mut Effort) -> Option<bool> {
        loop {
            if self.propagate()? {
                let Some(cell) = self.next_cell() else { return Some(true) };
                let tile = 1 << self.candidates[cell].trailing_zeros();
                effort.decisions += 1;
                self.choices.push((cell, tile, self.trail.len()));
                self.narrow(cell, tile);
            } else {
                let Some((cell, tile, trail_len)) = self.choices.pop() else { return Some(false) };
                effort.conflicts += 1;
                self.urgent
                    .drain(..)
                    .chain(self.waiting.drain(..))
                    .for_each(|cell| self.changed[usize::from(cell)] = false);
                for (cell, tiles) in self.trail.drain(trail_len..).rev() {
                    self.candidates[usize::from(cell)] = tiles;
                }
                self.narrow(cell, self.candidates[cell] & !tile);
            }
        }
    }

    /// An undecided cell with the fewest tiles.
    fn next_cell(&mut self) -> Option<usize> {
        self.revisions_left = self.revisions_left.saturating_sub(self.candidates.len() / 32);
        let undecided =
            self.candidates.iter().enumerate().filter(|&(_, &tiles)| tiles & tiles.wrapping_sub(1) != 0);
        let (mut best, mut fewest) = (None, u32::MAX);
        for (cell, tiles) in undecided {
            if tiles.count_ones() < fewest {
                (best, fewest) = (Some(cell), tiles.count_ones());
            }
            if fewest == 2 {
                break;
            }
        }
        best
    }

    #[inline(always)]
    fn narrow(&mut self, cell: usize, tiles: u64) {
        let before = std::mem::replace(&mut self.candidates[cell], tiles);
        if !self.choices.is_empty() {
            self.trail.push((cell as u16, before));
        }
        let was_queued = std::mem::replace(&mut self.changed[cell], true);
        if tiles.count_ones() <= FEW_TILES {
            self.urgent.push(cell as u16);
        } else if !was_queued {
            self.waiting.push_back(cell as u16);
        }
    }

    /// Whether every cell keeps a tile, unless it runs out of revisions.
    fn propagate(&mut self) -> Option<bool> {
        while let Some(cell) = self.urgent.pop().or_else(|| self.waiting.pop_front()).map(usize::from) {
            if !std::mem::take(&mut self.changed[cell]) {
                continue;
            }
            self.revisions_left = self.revisions_left.checked_sub(1)?;
            let mut allowed = [0; 4];
            for tile in bits(self.candidates[cell]) {
                let neighbors = &self.neighbors[tile];
                (0..4).for_each(|side| allowed[side] |= neighbors[side]);
            }
            let consistent = self.keep(cell - self.stride, allowed[0])
                && self.keep(cell + 1, allowed[1])
                && self.keep(cell + self.stride, allowed[2])
                && self.keep(cell - 1, allowed[3]);
            if !consistent {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Keeps the `allowed` tiles of a position. False if it is a cell and has none of them.
    #[inline(always)]
    fn keep(&mut self, position: usize, allowed: u64) -> bool {
        let tiles = self.candidates[position];
        if tiles & !allowed != 0 {
            if tiles & allowed == 0 {
                return false;
            }
            self.narrow(position, tiles & allowed);
        }
        true
    }
}
