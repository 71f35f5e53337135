//! The reference solver: arc consistency, fewest candidates first, chronological backtracking.
//! It is written to be plainly right, and is what the other solvers are tested against.

mod open_cells;
mod tile_bits;

use std::collections::VecDeque;

use open_cells::OpenCells;
use tile_bits::Showing;

use super::{Claim, Memory, OutOfMemory, Reason, Solution};
use crate::wang::{Answer, Deadline, Region, Side, TileId, TileSet, Tiling};

/// Decides whether `tiles` cover `region`. It gives up on what does not fit the memory that the
/// process may use, before touching it.
pub fn solve(tiles: &TileSet, region: &Region, deadline: Deadline) -> Solution {
    solve_within(&Memory::new(None), tiles, region, deadline)
}

fn solve_within(memory: &Memory, tiles: &TileSet, region: &Region, deadline: Deadline) -> Solution {
    match Search::new(memory, tiles, region, deadline) {
        Ok(mut search) => Solution::new(search.run(), search.decisions, search.backtracks),
        Err(refusal) => Solution::new(Err(refusal.into()), 0, 0),
    }
}

/// A position of the box, in row-major order.
type Cell = u32;

/// Where a cell has no neighbour.
const NO_CELL: Cell = Cell::MAX;

/// A tile that was tried in a cell, and the length of the trail before that.
struct Choice {
    cell: Cell,
    tile: TileId,
    trail_len: usize,
}

/// What one word of a cell's candidates was before it changed.
struct Change {
    cell: Cell,
    word: u32,
    before: u64,
}

struct Search<'a> {
    tiles: &'a TileSet,
    region: &'a Region,
    deadline: Deadline,
    showing: Showing<'a>,
    neighbors: Vec<[Cell; 4]>,
    /// For each cell, a bit for each tile that is still a candidate there.
    candidates: Vec<u64>,
    words_per_cell: usize,
    open: OpenCells,
    /// Cells whose neighbours may have lost support.
    queue: VecDeque<Cell>,
    queued: Vec<bool>,
    choices: Vec<Choice>,
    /// Every change since the first choice, to take it back.
    trail: Vec<Change>,
    _grid_memory: Claim,
    trail_memory: Claim,
    decisions: u64,
    backtracks: u64,
}

impl<'a> Search<'a> {
    fn new(
        memory: &Memory,
        tiles: &'a TileSet,
        region: &'a Region,
        deadline: Deadline,
    ) -> Result<Self, OutOfMemory> {
        let (positions, words_per_cell) = (region.positions() as usize, tiles.len().div_ceil(64).max(1));
        // Besides its candidates: a cell's neighbours, its place in the queue, and its tile in the answer.
        let bookkeeping = size_of::<([Cell; 4], Cell, bool, TileId)>() + OpenCells::BYTES_PER_CELL;
        let bytes_per_cell = words_per_cell * size_of::<u64>() + bookkeeping;
        let grid_memory = memory.claim(region.positions() * bytes_per_cell as u64)?;
        let mut all_tiles = vec![0; words_per_cell];
        tile_bits::assign(&mut all_tiles, 0..tiles.len() as TileId);
        Ok(Self {
            tiles,
            region,
            deadline,
            showing: Showing::new(tiles),
            neighbors: neighbors(region),
            candidates: all_tiles.repeat(positions),
            words_per_cell,
            open: OpenCells::new(positions),
            queue: VecDeque::with_capacity(positions),
            queued: vec![false; positions],
            choices: Vec::new(),
            trail: Vec::new(),
            _grid_memory: grid_memory,
            trail_memory: memory.claim(0)?,
            decisions: 0,
            backtracks: 0,
        })
    }

    fn run(&mut self) -> Result<Answer, Reason> {
        let (tiles, region) = (self.tiles, self.region);
        let (all_tiles, mut allowed) = (0..tiles.len() as TileId, vec![0; self.words_per_cell]);
        for position in region.cells() {
            self.note_change(cell_at(region, position));
        }
        for (step, run) in region.edges().iter().enumerate() {
            self.look_at_deadline(step)?;
            tile_bits::assign(
                &mut allowed,
                all_tiles.clone().filter(|&tile| tiles.color_at(tile, run.side) == run.color),
            );
            for position in run.positions().filter(|&(x, y)| region.contains(x, y)) {
                self.restrict(cell_at(region, position), &allowed);
            }
        }
        for (step, pin) in region.pins().iter().enumerate() {
            self.look_at_deadline(step)?;
            tile_bits::assign(
                &mut allowed,
                pin.tiles.iter().copied().filter(|tile| all_tiles.contains(tile)),
            );
            self.restrict(cell_at(region, (pin.x, pin.y)), &allowed);
        }

        loop {
            if !self.propagate(&mut allowed)? {
                let Some(Choice { cell, tile, trail_len }) = self.choices.pop() else {
                    return Ok(Answer::Unsat);
                };
                self.backtracks += 1;
                self.undo(trail_len);
                tile_bits::assign(&mut allowed, [tile]);
                allowed.iter_mut().for_each(|word| *word = !*word);
                self.restrict(cell, &allowed);
            } else if let Some(cell) = self.open.best() {
                let tile = tile_bits::first(self.candidates_of(cell)).expect("an open cell has candidates");
                self.decisions += 1;
                self.choices.push(Choice { cell, tile, trail_len: self.trail.len() });
                tile_bits::assign(&mut allowed, [tile]);
                self.restrict(cell, &allowed);
            } else {
                return Ok(Answer::Sat(self.tiling()?));
            }
        }
    }

    /// Reads the clock at some of the steps of a loop. A step takes longer in a larger set, so then at more of them.
    #[inline(always)]
    fn look_at_deadline(&self, step: usize) -> Result<(), Reason> {
        let is_due = step.is_multiple_of(1024) || self.words_per_cell > 16 && step.is_multiple_of(16);
        if is_due && self.deadline.has_passed() { Err(Reason::Deadline) } else { Ok(()) }
    }

    /// Removes candidates that no candidate of a neighbour matches; false if a cell runs out.
    fn propagate(&mut self, matching: &mut [u64]) -> Result<bool, Reason> {
        for step in 0.. {
            self.look_at_deadline(step)?;
            self.make_room()?;
            let Some(cell) = self.queue.pop_front() else { break };
            self.queued[cell as usize] = false;
            let count = tile_bits::count(self.candidates_of(cell));
            if count == 0 {
                self.queue.drain(..).for_each(|cell| self.queued[cell as usize] = false);
                return Ok(false);
            }
            self.open.set_count(cell, count);
            for (side, neighbor) in Side::ALL.into_iter().zip(self.neighbors[cell as usize]) {
                if neighbor != NO_CELL {
                    self.showing.beside(self.candidates_of(cell), side, matching);
                    self.restrict(neighbor, matching);
                }
            }
        }
        Ok(true)
    }

    /// Keeps the candidates that are in `allowed`.
    #[inline(always)]
    fn restrict(&mut self, cell: Cell, allowed: &[u64]) {
        for (word, &allowed) in allowed.iter().enumerate() {
            let index = cell as usize * self.words_per_cell + word;
            let before = self.candidates[index];
            if before & !allowed != 0 {
                self.candidates[index] = before & allowed;
                if !self.choices.is_empty() {
                    self.trail.push(Change { cell, word: word as u32, before });
                }
                self.note_change(cell);
            }
        }
    }

    fn note_change(&mut self, cell: Cell) {
        if !std::mem::replace(&mut self.queued[cell as usize], true) {
            self.queue.push_back(cell);
        }
    }

    fn undo(&mut self, trail_len: usize) {
        while self.trail.len() > trail_len {
            let Change { cell, word, before } = self.trail.pop().expect("the trail is not empty");
            self.candidates[cell as usize * self.words_per_cell + word as usize] = before;
            self.open.set_count(cell, tile_bits::count(self.candidates_of(cell)));
        }
    }

    /// Claims memory ahead, so that the next step can change four cells and make a choice.
    fn make_room(&mut self) -> Result<(), OutOfMemory> {
        let needed = self.trail.len() + 4 * self.words_per_cell;
        if needed > self.trail.capacity() {
            // Each choice is followed by a change, so there are no more of them.
            let bytes = 2 * needed * (size_of::<Change>() + size_of::<Choice>());
            self.trail_memory.resize(bytes as u64)?;
            self.trail.reserve_exact(2 * needed - self.trail.len());
        }
        Ok(())
    }

    fn candidates_of(&self, cell: Cell) -> &[u64] {
        &self.candidates[cell as usize * self.words_per_cell..][..self.words_per_cell]
    }

    fn tiling(&self) -> Result<Tiling, OutOfMemory> {
        // The claim for the grid has covered it, but the allocator may still refuse.
        let (width, height) = (self.region.width(), self.region.height());
        let mut tiling = Tiling::try_empty(width, height, self.tiles.len(), &Memory::default())?;
        for (x, y) in self.region.cells() {
            tiling.set(x, y, tile_bits::first(self.candidates_of(cell_at(self.region, (x, y)))));
        }
        Ok(tiling.released())
    }
}

fn cell_at(region: &Region, (x, y): (u32, u32)) -> Cell {
    y * region.width() + x
}

/// For each position, the cell across each side.
fn neighbors(region: &Region) -> Vec<[Cell; 4]> {
    let mut neighbors = vec![[NO_CELL; 4]; region.positions() as usize];
    for (x, y) in region.cells() {
        for side in [Side::East, Side::South] {
            if let Some(across) = region.neighbor(x, y, side) {
                let (cell, neighbor) = (cell_at(region, (x, y)), cell_at(region, across));
                neighbors[cell as usize][side as usize] = neighbor;
                neighbors[neighbor as usize][side.opposite() as usize] = cell;
            }
        }
    }
    neighbors
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wang::builtin;

    #[test]
    fn gives_up_when_the_grid_or_the_trail_does_not_fit() {
        let (tiles, region) = (builtin::tile_set("cohen").unwrap(), Region::rectangle(50, 50).unwrap());
        let within = |bytes| solve_within(&Memory::new(Some(bytes)), &tiles, &region, Deadline::NEVER);
        let outcomes = [50_000, 120_000, 2_000_000]
            .map(within)
            .map(|found| (found.answer.is_satisfiable(), found.decisions > 0));
        assert_eq!(outcomes, [(None, false), (None, true), (Some(true), true)]);
    }
}
