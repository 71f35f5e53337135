//! A brief direct try at a tiny region. Answers SAT or UNSAT.
//!
//! In a fresh process, touching the memory and code of the other workers takes longer than most tiny
//! problems do. This needs one word per cell, and its conflicts cost a fraction of those that are learned from.

use std::collections::VecDeque;

use num_traits::PrimInt;

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::schedule::Outlook;
use crate::solver::grid::centre_outward;
use crate::solver::model::Task;
use crate::solver::model::TileIndex;
use crate::solver::model::{Outcome, Worker};
use crate::solver::turn::Turn;
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{NO_TILE, Region, Side, TileId, Tiling, Wrap};

/// A region is not tried unless it can have so many revisions for each cell.
const REVISIONS_PER_CELL: u64 = 50;
const TICKS_PER_REVISION: Ticks = 14;
const FEW_DEAD_ENDS: u32 = 16;
/// Cells with no more tiles than this are revised first: they tell their neighbours the most.
const FEW_TILES: u32 = 6;

/// The try, if the region is tiny, does not wrap, and has few enough tiles for one word.
pub(crate) fn start<'a>(task: Task<'a>) -> Option<Box<dyn Worker + 'a>> {
    let (region, revisions) = (task.region, task.tuning.backtracking.revisions as u64);
    let with_frame = (u64::from(region.width()) + 1) * (u64::from(region.height()) + 2);
    if region.positions() * REVISIONS_PER_CELL > revisions
        || with_frame > u16::MAX.into()
        || region.wrap() != Wrap::NONE
        || !TileIndex::holds(task.tiles)
    {
        return None;
    }
    Some(match task.tiles.len() {
        0..=32 => Box::new(Direct::<u32> { task, board: None }),
        33..=64 => Box::new(Direct::<u64> { task, board: None }),
        65..=128 => Box::new(Direct::<u128> { task, board: None }),
        _ => return None,
    })
}

struct Direct<'a, Tiles> {
    task: Task<'a>,
    board: Option<Board<Tiles>>,
}

impl<Tiles: PrimInt + Send> Worker for Direct<'_, Tiles> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let task = self.task;
        let refuted = || Outcome::Refuted(task.proof_by_propagation());
        let index = task.tables.index()?;
        if self.board.is_none() {
            self.board = Board::new(index, task.region);
        }
        let Some(board) = &mut self.board else { return Ok(refuted()) };
        let before = board.revisions;
        let verdict = board.search(before + 1 + (turn.left() / TICKS_PER_REVISION) as usize, turn);
        turn.charge(TICKS_PER_REVISION * (board.revisions - before) as Ticks);
        Ok(match verdict {
            Some(true) => Outcome::Tiled(board.tiling(task.blank_tiling(Layout::Rows)?)),
            // It learns no clauses, so it can prove only what propagation shows.
            Some(false) if task.wants_proof && board.has_chosen => Outcome::Refuted(None),
            Some(false) => refuted(),
            None if board.revisions >= task.tuning.backtracking.revisions => Outcome::Exhausted,
            None => Outcome::Paused,
        })
    }

    fn next_step(&self) -> Ticks {
        if self.board.is_none() { TICKS_PER_REVISION * self.task.region.positions() } else { 0 }
    }

    /// It starts in the middle, and so learns of a prescribed boundary last.
    fn outlook(&self) -> Outlook {
        let has_conflicts = self.board.as_ref().is_some_and(|board| board.dead_ends > FEW_DEAD_ENDS);
        if has_conflicts && !self.task.region.edges().is_empty() {
            Outlook::Unlikely
        } else {
            Outlook::Promising
        }
    }
}

/// A set of tiles as one word, which must be wide enough.
fn in_one_word<Tiles: PrimInt>(words: &[u64]) -> Tiles {
    let set = u128::from(words[0]) | u128::from(words.get(1).copied().unwrap_or(0)) << 64;
    Tiles::from(set).expect("the word has a bit for each tile")
}

#[inline(always)]
fn united<Tiles: PrimInt>(first: [Tiles; 4], second: [Tiles; 4]) -> [Tiles; 4] {
    std::array::from_fn(|side| first[side] | second[side])
}

/// A set that is not empty, less its first tile.
fn without_first<Tiles: PrimInt>(tiles: Tiles) -> Tiles {
    tiles & (tiles - Tiles::one())
}

struct Board<Tiles> {
    /// For each chunk of tiles, each set of them and each side: the tiles that may lie there.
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
    /// The cells in the order in which they are decided, and the place before which all are.
    order: Vec<u16>,
    next: usize,
    has_chosen: bool,
    dead_ends: u32,
    revisions: usize,
}

impl<Tiles: PrimInt> Board<Tiles> {
    /// The tiles in a chunk. Reading all of a short table is quicker than a loop whose end cannot be predicted.
    const CHUNK: usize = if size_of::<Tiles>() <= size_of::<u32>() { 4 } else { 1 };

    /// `None` if the region's own conditions leave a cell without a tile.
    fn new(index: &TileIndex, region: &Region) -> Option<Self> {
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
        let mut neighbors = vec![[Tiles::zero(); 4]; index.tiles.len().div_ceil(Self::CHUNK) << Self::CHUNK];
        for (sets, tiles) in
            neighbors.chunks_mut(1 << Self::CHUNK).zip(index.tiles.tiles().chunks(Self::CHUNK))
        {
            for (bit, colors) in tiles.iter().enumerate() {
                let own =
                    Side::ALL.map(|side| in_one_word(index.showing(side.opposite(), colors[side as usize])));
                (0..1 << bit).for_each(|set| sets[1 << bit | set] = united(sets[set], own));
            }
        }
        let mut order = Vec::with_capacity(region.positions() as usize);
        centre_outward(region.width(), region.height(), |x, y| order.push(at(x, y) as u16));
        Some(Self {
            neighbors,
            candidates,
            stride,
            changed,
            urgent,
            waiting,
            trail: Vec::with_capacity(4 * order.len()),
            choices: Vec::with_capacity(order.len().min(64)),
            order,
            next: 0,
            has_chosen: false,
            dead_ends: 0,
            revisions: 0,
        })
    }

    fn tiling(&self, mut tiling: Tiling) -> Tiling {
        let rows = self.candidates.chunks(self.stride).skip(1);
        with_cells!(&mut tiling.cells, cells => {
            for (cells, candidates) in cells.chunks_mut(self.stride - 1).zip(rows) {
                for (cell, tiles) in cells.iter_mut().zip(candidates) {
                    *cell = Cell::from_tile(if tiles.is_zero() { NO_TILE } else { tiles.trailing_zeros() as TileId });
                }
            }
        });
        tiling
    }

    /// Whether there is a tiling, unless the revisions reach `limit` first.
    fn search(&mut self, limit: usize, turn: &mut Turn<'_>) -> Option<bool> {
        loop {
            if self.propagate(limit)? {
                let is_open = |&cell: &u16| {
                    let tiles = self.candidates[usize::from(cell)];
                    !tiles.is_zero() && !without_first(tiles).is_zero()
                };
                let Some(skipped) = self.order[self.next..].iter().position(is_open) else {
                    return Some(true);
                };
                (self.next, self.has_chosen) = (self.next + skipped, true);
                let cell = usize::from(self.order[self.next]);
                let untried = without_first(self.candidates[cell]);
                turn.decisions += 1;
                self.choices.push((self.next, untried, self.trail.len()));
                self.narrow(cell, self.candidates[cell] ^ untried);
            } else {
                let Some((place, untried, trail_len)) = self.choices.pop() else { return Some(false) };
                turn.conflicts += 1;
                self.dead_ends += 1;
                for cell in self.urgent.drain(..).chain(self.waiting.drain(..)) {
                    self.changed[usize::from(cell)] = false;
                }
                for (cell, tiles) in self.trail.drain(trail_len..).rev() {
                    self.candidates[usize::from(cell)] = tiles;
                }
                self.next = place;
                self.narrow(self.order[place].into(), untried);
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

    /// Whether every cell keeps a tile, unless the revisions reach `limit` first.
    fn propagate(&mut self, limit: usize) -> Option<bool> {
        while self.revisions < limit {
            let Some(cell) = self.urgent.pop().or_else(|| self.waiting.pop_front()).map(usize::from) else {
                return Some(true);
            };
            if !std::mem::take(&mut self.changed[cell]) {
                continue;
            }
            self.revisions += 1;
            let allowed = self.beside(self.candidates[cell]);
            let consistent = self.keep(cell - self.stride, allowed[0])
                && self.keep(cell + 1, allowed[1])
                && self.keep(cell + self.stride, allowed[2])
                && self.keep(cell - 1, allowed[3]);
            if !consistent {
                return Some(false);
            }
        }
        None
    }

    /// For each side, the tiles that may lie there next to one of `tiles`.
    #[inline(always)]
    fn beside(&self, mut tiles: Tiles) -> [Tiles; 4] {
        let mut allowed = [Tiles::zero(); 4];
        if Self::CHUNK > 1 {
            let mut rest = tiles.to_usize().expect("a set of chunks is a short word");
            for sets in self.neighbors.chunks_exact(1 << Self::CHUNK) {
                (allowed, rest) = (united(allowed, sets[rest % sets.len()]), rest >> Self::CHUNK);
            }
            return allowed;
        }
        while !tiles.is_zero() {
            allowed = united(allowed, self.neighbors[2 * tiles.trailing_zeros() as usize + 1]);
            tiles = without_first(tiles);
        }
        allowed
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
