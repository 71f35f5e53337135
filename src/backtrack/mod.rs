//! Backtracking with arc consistency and without learning, for cells that may be joined in any way. The
//! solver uses it for a first try at a region, and `classify` for the bricks of periodic tilings.
//!
//! **The idea.** Each cell has a *domain*: the set of the tiles that it may still hold. To *revise* a cell is to remove
//! from its four neighbours the tiles that fit none of its own, and a cell is revised whenever its domain has shrunk.
//! When nothing more changes, the search gives the next undecided cell its first tile. If that empties some domain, it
//! restores the domains from the *trail*, and goes on with that tile removed from the cell.
//!
//! For example, let a cell have the tiles a and b, both red to the east. Revising it leaves its east neighbour only
//! the tiles that are red to the west, before any choice has been made.
//!
//! **Why it is right.** Revision removes only tiles that are in no tiling with the choices so far, and each choice is
//! tried both ways. Once every domain is one tile and every cell has been revised, all neighbours match.
//!
//! **Source.** This is *maintaining arc consistency* (Sabin and Freuder, 1994), with the queue of AC-3 (Mackworth, 1977).

mod bits;

pub use bits::{Adjacency, TileBits};

use crate::collections::ClaimedVec;
use crate::limits::{Memory, Meter, OutOfMemory};
use crate::wang::{TileId, TileSet};

const TICKS_PER_REVISION: usize = 11;

/// The number of a cell.
pub type CellId = u32;

#[derive(Clone, Copy, Debug)]
struct Cell<const WORDS: usize> {
    domain: TileBits<WORDS>,
    /// The cells to its north, east, south and west.
    neighbors: [CellId; 4],
    /// Whether its domain has shrunk since it was last revised.
    is_queued: bool,
}

/// A cell that has been given its first tile.
#[derive(Clone, Copy, Debug)]
struct Choice<const WORDS: usize> {
    /// The cell's place in the order.
    place: usize,
    untried: TileBits<WORDS>,
    trail_len: usize,
}

/// A search with up to `64 * WORDS` tiles. After a method has returned an error, it cannot go on.
#[derive(Debug)]
pub struct Backtracker<const WORDS: usize> {
    pub adjacency: Adjacency<WORDS>,
    cells: ClaimedVec<Cell<WORDS>>,
    /// The cells in the order in which they are decided. A cell that is not listed holds no tile and constrains
    /// nothing, so it can stand for a hole or the outside.
    pub order: ClaimedVec<CellId>,
    /// All cells before this place in the order have one tile.
    decided: usize,
    /// The cells from this place in the order on may still need their first revision, which comes after the queue.
    unrevised: usize,
    /// Each cell that has lost tiles, with its domain before that. The entries from `revised` on are also the queue.
    trail: ClaimedVec<(CellId, TileBits<WORDS>)>,
    revised: usize,
    choices: ClaimedVec<Choice<WORDS>>,
    pub decisions: u64,
    pub conflicts: u64,
    /// The entries of the trail that have been taken back, which is about the revisions that were in vain.
    pub undone: u64,
}

impl<const WORDS: usize> Backtracker<WORDS> {
    /// A search without cells.
    pub fn new(tiles: &TileSet, memory: &Memory) -> Result<Self, OutOfMemory> {
        Ok(Self {
            adjacency: Adjacency::new(tiles, memory)?,
            cells: ClaimedVec::new(memory),
            order: ClaimedVec::new(memory),
            decided: 0,
            unrevised: 0,
            trail: ClaimedVec::new(memory),
            revised: 0,
            choices: ClaimedVec::new(memory),
            decisions: 0,
            conflicts: 0,
            undone: 0,
        })
    }

    /// Replaces the cells, which are given by their neighbours from north to west. The caller then fills the
    /// [`order`](Self::order), and calls [`restart`](Self::restart).
    pub fn set_cells(&mut self, neighbors: impl Iterator<Item = [CellId; 4]>) -> Result<(), OutOfMemory> {
        self.cells.clear();
        self.order.clear();
        self.trail.clear();
        self.cells.extend(neighbors.map(|neighbors| Cell {
            domain: TileBits::NONE,
            neighbors,
            is_queued: false,
        }))?;
        // Growing in small steps would take longer than many a search does.
        self.trail.reserve(4 * self.cells.len())?;
        self.order.reserve(self.cells.len())
    }

    /// Fills the order with the cells that can be reached from `first`, the nearest first. The cells must be new.
    pub fn order_outward_from(&mut self, first: CellId) -> Result<(), OutOfMemory> {
        // Until the restart, the flags of the queue mark the cells that are in the order.
        self.cells[first as usize].is_queued = true;
        self.order.push(first)?;
        let mut place = 0;
        while let Some(&cell) = self.order.get(place) {
            for neighbor in self.cells[cell as usize].neighbors {
                if !std::mem::replace(&mut self.cells[neighbor as usize].is_queued, true) {
                    self.order.push(neighbor)?;
                }
            }
            place += 1;
        }
        Ok(())
    }

    /// Forgets all choices, and gives every cell the same domain, which must not be empty.
    pub fn restart(&mut self, domain: TileBits<WORDS>) {
        assert!(!domain.is_empty());
        self.trail.clear();
        self.choices.clear();
        (self.decided, self.revised) = (0, 0);
        // Usually each tile can have a neighbour on every side, and then no revision would remove anything yet.
        let is_queued = self.adjacency.supported(domain) != domain;
        for &cell in &self.order {
            let cell = &mut self.cells[cell as usize];
            (cell.domain, cell.is_queued) = (domain, is_queued);
        }
        self.unrevised = if is_queued { 0 } else { self.order.len() };
    }

    /// Removes from a cell the tiles that are not `allowed`. Returns false if those were all that it had.
    #[inline(always)]
    pub fn restrict(&mut self, cell: CellId, allowed: TileBits<WORDS>) -> Result<bool, OutOfMemory> {
        let Cell { domain, is_queued, .. } = &mut self.cells[cell as usize];
        let (before, kept) = (*domain, *domain & allowed);
        if kept == before {
            return Ok(true);
        } else if kept.is_empty() {
            return Ok(false);
        }
        (*domain, *is_queued) = (kept, true);
        self.trail.push((cell, before))?;
        Ok(true)
    }

    /// Searches until the meter is out. Returns whether there is a tiling, if it finds out.
    pub fn search(&mut self, meter: &mut Meter<'_>) -> Result<Option<bool>, OutOfMemory> {
        while !meter.is_out() {
            match self.next_to_revise() {
                Some(cell) if !self.revise(cell, meter)? && !self.backtrack()? => return Ok(Some(false)),
                None if !self.decide()? => return Ok(Some(true)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// A cell's tile in the tiling that was found.
    pub fn tile(&self, cell: CellId) -> Option<TileId> {
        Some(self.cells[cell as usize].domain.split_first()?.0)
    }

    #[inline(always)]
    fn next_to_revise(&mut self) -> Option<CellId> {
        loop {
            let queued = self.trail.get(self.revised).map(|&(cell, _)| cell).inspect(|_| self.revised += 1);
            let cell = queued
                .or_else(|| self.order.get(self.unrevised).copied().inspect(|_| self.unrevised += 1))?;
            // A cell may be listed more than once.
            if std::mem::take(&mut self.cells[cell as usize].is_queued) {
                return Some(cell);
            }
        }
    }

    /// Returns false if a neighbour is left without a tile.
    #[inline(always)]
    fn revise(&mut self, cell: CellId, meter: &mut Meter<'_>) -> Result<bool, OutOfMemory> {
        let Cell { domain, neighbors, .. } = self.cells[cell as usize];
        let (allowed, reads) = self.adjacency.beside(domain);
        meter.charge(TICKS_PER_REVISION + reads);
        Ok(self.restrict(neighbors[0], allowed[0])?
            && self.restrict(neighbors[1], allowed[1])?
            && self.restrict(neighbors[2], allowed[2])?
            && self.restrict(neighbors[3], allowed[3])?)
    }

    /// Gives the next cell that has several tiles the first of them. Returns false if there is no such cell.
    fn decide(&mut self) -> Result<bool, OutOfMemory> {
        while let Some(&cell) = self.order.get(self.decided) {
            let domain = self.cells[cell as usize].domain;
            let (first, untried) = domain.split_first().expect("no domain is empty");
            if !untried.is_empty() {
                if self.choices.is_empty() {
                    // What holds without a choice is never taken back.
                    self.trail.clear();
                    self.revised = 0;
                }
                self.decisions += 1;
                self.choices.push(Choice { place: self.decided, untried, trail_len: self.trail.len() })?;
                return self.restrict(cell, TileBits::of([first]));
            }
            self.decided += 1;
        }
        Ok(false)
    }

    /// Takes back the last choice, and leaves its cell the other tiles. Returns false if there is no choice.
    fn backtrack(&mut self) -> Result<bool, OutOfMemory> {
        let Some(Choice { place, untried, trail_len }) = self.choices.pop() else { return Ok(false) };
        self.conflicts += 1;
        self.undone += (self.trail.len() - trail_len) as u64;
        for (cell, domain) in self.trail.drain(trail_len..).rev() {
            let cell = &mut self.cells[cell as usize];
            (cell.domain, cell.is_queued) = (domain, false);
        }
        (self.decided, self.revised) = (place, trail_len);
        self.restrict(self.order[place], untried)
    }
}
