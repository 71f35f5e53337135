//! A brief direct attempt at a tiny region. In a fresh process, touching the memory and code of
//! the other techniques takes longer than most tiny problems do, and this needs one word per cell.

use std::collections::VecDeque;

use num_traits::PrimInt;

use super::grid::centre_outward;
use super::search::Effort;
use super::tile_index::TileIndex;
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{Answer, NO_TILE, Region, Side, TileId, Tiling};

const MAX_POSITIONS: u64 = 1200;
/// It gives up after this many revisions: about a millisecond, in which learning would gain little.
const MAX_REVISIONS: usize = 60_000;
/// Cells with no more tiles than this are revised first: they tell their neighbours the most.
const FEW_TILES: u32 = 6;

/// The answer, if the region is tiny and hardly needs search.
pub fn solve(index: &TileIndex<'_>, region: &Region, effort: &mut Effort) -> Option<Answer> {
    match index.tiles.len() {
        _ if region.positions() > MAX_POSITIONS => None,
        0..=32 => solve_in::<u32>(index, region, effort),
        33..=64 => solve_in::<u64>(index, region, effort),
        65..=128 => solve_in::<u128>(index, region, effort),
        _ => None,
    }
}

#[inline(never)]
fn solve_in<Tiles: PrimInt>(index: &TileIndex<'_>, region: &Region, effort: &mut Effort) -> Option<Answer> {
    let Some(mut board) = Board::<Tiles>::new(index, region) else { return Some(Answer::Unsat) };
    let mut order = Vec::with_capacity(region.positions() as usize);
    centre_outward(region.width() as usize, region.height() as usize, |x, y| {
        order.push(((y + 1) * board.stride + x) as u16)
    });
    if !board.search(&order, effort)? {
        return Some(Answer::Unsat);
    }
    let mut tiling = Tiling::zeroed(region.width(), region.height(), Layout::Rows, index.tiles.len());
    let rows = board.candidates.chunks(board.stride).skip(1);
    with_cells!(&mut tiling.cells, cells => {
        for (cells, candidates) in cells.chunks_mut(board.stride - 1).zip(rows) {
            for (cell, tiles) in cells.iter_mut().zip(candidates) {
                *cell = Cell::from_tile(if tiles.is_zero() { NO_TILE } else { tiles.trailing_zeros() as TileId });
            }
        }
    });
    Some(Answer::Sat(tiling))
}

/// A set of tiles as one word, which must be wide enough.
fn in_one_word<Tiles: PrimInt>(words: &[u64]) -> Tiles {
    let set = u128::from(words[0]) | u128::from(words.get(1).copied().unwrap_or(0)) << 64;
    Tiles::from(set).expect("the word has a bit for each tile")
}

/// A set that is not empty, less its first tile.
fn without_first<Tiles: PrimInt>(tiles: Tiles) -> Tiles {
    tiles & (tiles - Tiles::one())
}

struct Board<Tiles> {
    /// For each tile and side, the tiles that may lie there.
    neighbors: Vec<[Tiles; 4]>,
    /// The tiles left for each position, row by row. Holes have none, and nor has a frame of
    /// positions around the region, so that every cell has four positions beside it.
    candidates: Vec<Tiles>,
    stride: usize,
    /// Whether a cell has lost tiles since it last told its neighbours. If so, it is in a queue.
    changed: Vec<bool>,
    urgent: Vec<u16>,
    waiting: VecDeque<u16>,
    /// The cells changed since the first choice, with their earlier candidates.
    trail: Vec<(u16, Tiles)>,
    /// Each open choice: its cell's place in the order, its untried tiles, and the length of the trail before it.
    choices: Vec<(usize, Tiles, usize)>,
    revisions_left: usize,
}

impl<Tiles: PrimInt> Board<Tiles> {
    /// `None` if the region's own conditions leave a cell without a tile.
    fn new(index: &TileIndex<'_>, region: &Region) -> Option<Self> {
        let (stride, rows) = (region.width() as usize + 1, region.height() as usize);
        let at = |x: u32, y: u32| (y as usize + 1) * stride + x as usize;
        let all_tiles: Tiles = in_one_word(&index.set_of(0..index.tiles.len() as TileId));
        let mut changed = vec![false; stride * (rows + 2)];
        for y in 0..region.height() {
            changed[at(0, y)..][..stride - 1].fill(true);
        }
        for run in region.holes() {
            changed[at(run.x, run.y)..][..run.len as usize].fill(false);
        }
        let mut candidates: Vec<Tiles> =
            changed.iter().map(|&is_cell| if is_cell { all_tiles } else { Tiles::zero() }).collect();
        let mut restrict = |cell: usize, tiles: Tiles| candidates[cell] = candidates[cell] & tiles;
        for run in region.edges() {
            let showing = in_one_word(index.showing(run.side, run.color));
            run.positions().for_each(|(x, y)| restrict(at(x, y), showing));
        }
        for pin in region.pins() {
            restrict(at(pin.x, pin.y), in_one_word(&index.set_of(pin.tiles.iter().copied())));
        }
        let (mut urgent, mut waiting) = (Vec::with_capacity(128), VecDeque::with_capacity(candidates.len()));
        for (cell, &tiles) in candidates.iter().enumerate().filter(|&(cell, _)| changed[cell]) {
            if tiles.is_zero() {
                return None;
            } else if tiles == all_tiles {
                waiting.push_back(cell as u16);
            } else {
                urgent.push(cell as u16);
            }
        }
        let mut neighbors = vec![[all_tiles; 4]; index.tiles.len()];
        for (neighbors, colors) in neighbors.iter_mut().zip(index.tiles.tiles()) {
            for side in Side::ALL {
                neighbors[side as usize] = in_one_word(index.showing(side.opposite(), colors[side as usize]));
            }
        }
        let (trail, choices, revisions_left) = (Vec::new(), Vec::new(), MAX_REVISIONS);
        Some(Self { neighbors, candidates, stride, changed, urgent, waiting, trail, choices, revisions_left })
    }

    /// Whether there is a tiling, unless it runs out of revisions. It decides the cells in `order`.
    fn search(&mut self, order: &[u16], effort: &mut Effort) -> Option<bool> {
        let mut next = 0;
        loop {
            if self.propagate()? {
                let is_open = |&cell: &u16| {
                    let tiles = self.candidates[usize::from(cell)];
                    !tiles.is_zero() && !without_first(tiles).is_zero()
                };
                let Some(skipped) = order[next..].iter().position(is_open) else { return Some(true) };
                next += skipped;
                let cell = usize::from(order[next]);
                let untried = without_first(self.candidates[cell]);
                effort.decisions += 1;
                self.choices.push((next, untried, self.trail.len()));
                self.narrow(cell, self.candidates[cell] ^ untried);
            } else {
                let Some((place, untried, trail_len)) = self.choices.pop() else { return Some(false) };
                effort.conflicts += 1;
                for cell in self.urgent.drain(..).chain(self.waiting.drain(..)) {
                    self.changed[usize::from(cell)] = false;
                }
                for (cell, tiles) in self.trail.drain(trail_len..).rev() {
                    self.candidates[usize::from(cell)] = tiles;
                }
                next = place;
                self.narrow(order[place].into(), untried);
            }
        }
    }

    #[inline(always)]
    fn narrow(&mut self, cell: usize, tiles: Tiles) {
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
            let (mut tiles, mut allowed) = (self.candidates[cell], [Tiles::zero(); 4]);
            while !tiles.is_zero() {
                let neighbors = &self.neighbors[tiles.trailing_zeros() as usize];
                (0..4).for_each(|side| allowed[side] = allowed[side] | neighbors[side]);
                tiles = without_first(tiles);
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
    fn keep(&mut self, position: usize, allowed: Tiles) -> bool {
        let (tiles, kept) = (self.candidates[position], self.candidates[position] & allowed);
        if kept != tiles {
            if kept.is_zero() {
                return false;
            }
            self.narrow(position, kept);
        }
        true
    }
}
