//! The reference solver: arc consistency, fewest candidates first, chronological backtracking.
//! It is written to be plainly right, and is what the other solvers are tested against.

use std::collections::{BTreeSet, VecDeque};

use super::Solution;
use crate::wang::{Answer, Deadline, Region, Side, TileId, TileSet, Tiling};

/// The most positions that it takes on, counting each once for every 64 tiles of the set.
pub const MAX_SEARCHED_CELLS: u64 = 200_000_000;

/// Decides whether `tiles` cover `region`. Past [`MAX_SEARCHED_CELLS`], it gives up at once.
pub fn solve(tiles: &TileSet, region: &Region, deadline: Deadline) -> Solution {
    if region.positions() * tiles.len().div_ceil(64).max(1) as u64 > MAX_SEARCHED_CELLS {
        return Solution { answer: Answer::Unknown, decisions: 0, backtracks: 0 };
    }
    let mut search = Search::new(tiles, region, deadline);
    let answer = search.run().unwrap_or(Answer::Unknown);
    Solution { answer, decisions: search.decisions, backtracks: search.backtracks }
}

/// A position of the box, in row-major order.
type Cell = usize;

struct OutOfTime;

/// A tile that was tried in a cell, and the length of the trail before that.
struct Choice {
    cell: Cell,
    tile: TileId,
    trail_len: usize,
}

struct Search<'a> {
    tiles: &'a TileSet,
    region: &'a Region,
    deadline: Deadline,
    /// One bit per cell and tile, set while the tile is a candidate there.
    candidates: Vec<u64>,
    words_per_cell: usize,
    /// Every candidate removed since the first choice, to put them back.
    trail: Vec<(Cell, TileId)>,
    choices: Vec<Choice>,
    /// Cells whose neighbours may have lost support.
    queue: VecDeque<Cell>,
    queued: Vec<bool>,
    /// The undecided cells by their number of candidates; filled after the first propagation.
    open: BTreeSet<(u32, Cell)>,
    colors_seen: Vec<bool>,
    decisions: u64,
    backtracks: u64,
}

impl<'a> Search<'a> {
    fn new(tiles: &'a TileSet, region: &'a Region, deadline: Deadline) -> Self {
        let mut all_tiles = vec![0_u64; tiles.len().div_ceil(64)];
        (0..tiles.len()).for_each(|tile| all_tiles[tile / 64] |= 1 << (tile % 64));
        let positions = region.positions() as usize;
        Self {
            tiles,
            region,
            deadline,
            candidates: all_tiles.repeat(positions),
            words_per_cell: all_tiles.len(),
            trail: Vec::new(),
            choices: Vec::new(),
            queue: VecDeque::new(),
            queued: vec![false; positions],
            open: BTreeSet::new(),
            colors_seen: vec![false; tiles.color_count()],
            decisions: 0,
            backtracks: 0,
        }
    }

    fn run(&mut self) -> Result<Answer, OutOfTime> {
        let (tiles, region) = (self.tiles, self.region);
        for (x, y) in region.cells() {
            self.enqueue(self.cell(x, y));
        }
        for (x, y, side, color) in region.colored_sides() {
            self.retain(self.cell(x, y), |_, tile| tiles.color_at(tile, side) == color);
        }
        for pin in region.pins() {
            self.retain(self.cell(pin.x, pin.y), |_, tile| pin.tiles.contains(&tile));
        }
        if !self.propagate()? {
            return Ok(Answer::Unsat);
        }
        let counts = region.cells().map(|(x, y)| self.cell(x, y)).map(|cell| (self.count(cell), cell));
        self.open = counts.filter(|&(count, _)| count > 1).collect();

        while let Some(&(_, cell)) = self.open.first() {
            let tile = self.next_candidate(cell, 0).expect("an open cell has candidates");
            self.decisions += 1;
            self.choices.push(Choice { cell, tile, trail_len: self.trail.len() });
            self.retain(cell, |_, other| other == tile);
            while !self.propagate()? {
                let Some(choice) = self.choices.pop() else { return Ok(Answer::Unsat) };
                self.backtracks += 1;
                self.undo(choice.trail_len);
                self.retain(choice.cell, |_, other| other != choice.tile);
            }
        }
        let mut tiling = Tiling::empty(region.width(), region.height());
        for (x, y) in region.cells() {
            tiling.set(x, y, self.next_candidate(self.cell(x, y), 0));
        }
        Ok(Answer::Sat(tiling))
    }

    /// Removes candidates that no candidate of a neighbour matches; false if a cell runs out.
    fn propagate(&mut self) -> Result<bool, OutOfTime> {
        let (tiles, width) = (self.tiles, self.region.width() as usize);
        for step in 0_u64.. {
            if step % 1024 == 0 && self.deadline.has_passed() {
                return Err(OutOfTime);
            }
            let Some(cell) = self.queue.pop_front() else { break };
            self.queued[cell] = false;
            if self.count(cell) == 0 {
                self.queue.drain(..).for_each(|cell| self.queued[cell] = false);
                return Ok(false);
            }
            for side in Side::ALL {
                let Some((x, y)) = self.region.neighbor((cell % width) as u32, (cell / width) as u32, side)
                else {
                    continue;
                };
                self.colors_seen.fill(false);
                let mut from = 0;
                while let Some(tile) = self.next_candidate(cell, from) {
                    self.colors_seen[usize::from(tiles.color_at(tile, side))] = true;
                    from = tile + 1;
                }
                self.retain(self.cell(x, y), |seen, tile| {
                    seen[usize::from(tiles.color_at(tile, side.opposite()))]
                });
            }
        }
        Ok(true)
    }

    /// Keeps the candidates that `keep` accepts, given the colours last seen across an edge.
    fn retain(&mut self, cell: Cell, keep: impl Fn(&[bool], TileId) -> bool) {
        let before = self.count(cell);
        let mut from = 0;
        while let Some(tile) = self.next_candidate(cell, from) {
            if !keep(&self.colors_seen, tile) {
                self.toggle(cell, tile);
                if !self.choices.is_empty() {
                    self.trail.push((cell, tile));
                }
            }
            from = tile + 1;
        }
        if self.count(cell) < before {
            self.enqueue(cell);
            if self.decisions > 0 {
                self.reopen(cell, before);
            }
        }
    }

    fn undo(&mut self, trail_len: usize) {
        for (cell, tile) in self.trail.split_off(trail_len) {
            let before = self.count(cell);
            self.toggle(cell, tile);
            self.reopen(cell, before);
        }
    }

    /// Files a cell that had `before` candidates under its present number.
    fn reopen(&mut self, cell: Cell, before: u32) {
        self.open.remove(&(before, cell));
        if self.count(cell) > 1 {
            self.open.insert((self.count(cell), cell));
        }
    }

    fn enqueue(&mut self, cell: Cell) {
        if !std::mem::replace(&mut self.queued[cell], true) {
            self.queue.push_back(cell);
        }
    }

    fn cell(&self, x: u32, y: u32) -> Cell {
        y as usize * self.region.width() as usize + x as usize
    }

    fn words(&self, cell: Cell) -> &[u64] {
        &self.candidates[cell * self.words_per_cell..][..self.words_per_cell]
    }

    fn toggle(&mut self, cell: Cell, tile: TileId) {
        self.candidates[cell * self.words_per_cell + usize::from(tile / 64)] ^= 1 << (tile % 64);
    }

    fn count(&self, cell: Cell) -> u32 {
        self.words(cell).iter().map(|word| word.count_ones()).sum()
    }

    /// The first candidate numbered `from` or higher.
    fn next_candidate(&self, cell: Cell, mut from: TileId) -> Option<TileId> {
        loop {
            let rest = self.words(cell).get(usize::from(from / 64))? >> (from % 64);
            if rest != 0 {
                return Some(from + rest.trailing_zeros() as TileId);
            }
            from = (from / 64 + 1) * 64;
        }
    }
}
