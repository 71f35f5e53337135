//! Looks for a periodic tiling by trying every lattice of periods, smallest brick first.
//!
//! A set whose smallest upright torus is 35 × 35 often repeats a brick of just 35 cells, shifted from row to
//! row. There are only about a thousand lattices up to that size, and each is a tiny search. So this finds
//! the periods of sets that have very many patterns, on which [`strips`](super::strips) drown.

use super::lattice::Lattice;

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::solver::Turn;
use crate::solver::{Outcome, Worker};

use crate::wang::{Side, TileId, TileSet};

const TICKS_PER_CELL_LINKED: Ticks = 10;
const TICKS_PER_REVISION: Ticks = 15;

/// The search among the `distinct` tiles, unless the set is so large that a table of all pairs is too slow.
pub fn search(tiles: &TileSet, distinct: &[TileId]) -> Option<Box<dyn Worker>> {
    match tiles.len().div_ceil(64) {
        ..=1 => Some(Box::new(Bricks::<1>::new(tiles, distinct))),
        2..=4 => Some(Box::new(Bricks::<4>::new(tiles, distinct))),
        5..=16 => Some(Box::new(Bricks::<16>::new(tiles, distinct))),
        _ => None,
    }
}

/// A set of tiles, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Tiles<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Tiles<WORDS> {
    const NONE: Self = Self([0; WORDS]);

    fn with(mut self, tile: TileId) -> Self {
        self.0[usize::from(tile / 64)] |= 1 << (tile % 64);
        self
    }

    fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn intersection(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    fn pop_first(&mut self) -> Option<TileId> {
        let word = self.0.iter().position(|&bits| bits != 0)?;
        let bit = self.0[word].trailing_zeros();
        self.0[word] &= self.0[word] - 1;
        Some(word as TileId * 64 + bit as TileId)
    }

    fn has_several(mut self) -> bool {
        self.pop_first().is_some() && self != Self::NONE
    }
}

/// A cell whose tile is being chosen.
#[derive(Clone, Copy, Debug)]
struct Choice<const WORDS: usize> {
    /// The cell's place in the order.
    place: usize,
    untried: Tiles<WORDS>,
    trail_len: usize,
}

/// Backtracking with arc consistency on the brick of one lattice after another.
#[derive(Debug)]
struct Bricks<const WORDS: usize> {
    /// For each tile and side, the tiles that may lie there.
    fitting: Vec<[Tiles<WORDS>; 4]>,
    /// The tiles that have a usable neighbour on every side.
    usable: Tiles<WORDS>,
    lattice: Option<Lattice>,
    neighbors: Vec<[u32; 4]>,
    /// The cells by their distance from cell 0.
    order: Vec<u32>,
    candidates: Vec<Tiles<WORDS>>,
    /// Each narrowed cell, with its candidates before. Its end is the queue of cells to revise.
    trail: Vec<(u32, Tiles<WORDS>)>,
    choices: Vec<Choice<WORDS>>,
    ticks: Ticks,
}

impl<const WORDS: usize> Bricks<WORDS> {
    fn new(tiles: &TileSet, distinct: &[TileId]) -> Self {
        /// Most sets are settled on bricks no larger than this, and then nothing is allocated twice.
        const CELLS: usize = 12;

        let mut showing = vec![[Tiles::NONE; 4]; tiles.color_count()];
        for &tile in distinct {
            for side in Side::ALL {
                let showing = &mut showing[usize::from(tiles.color_at(tile, side))][side as usize];
                *showing = showing.with(tile);
            }
        }
        let fitting = tiles.tiles().iter().map(|colors| {
            Side::ALL.map(|side| showing[usize::from(colors[side as usize])][side.opposite() as usize])
        });
        let mut bricks = Self {
            fitting: fitting.collect(),
            usable: distinct.iter().copied().fold(Tiles::NONE, Tiles::with),
            lattice: None,
            neighbors: Vec::with_capacity(CELLS),
            order: Vec::with_capacity(CELLS),
            candidates: Vec::with_capacity(CELLS),
            trail: Vec::with_capacity(4 * CELLS),
            choices: Vec::with_capacity(CELLS),
            ticks: 0,
        };
        loop {
            let supported = bricks.beside(bricks.usable).into_iter().fold(bricks.usable, Tiles::intersection);
            if std::mem::replace(&mut bricks.usable, supported) == supported {
                return bricks;
            }
        }
    }

    /// For each side, the tiles that may lie there next to one of `tiles`.
    #[inline(always)]
    fn beside(&mut self, mut tiles: Tiles<WORDS>) -> [Tiles<WORDS>; 4] {
        let mut beside = [Tiles::NONE; 4];
        while let Some(tile) = tiles.pop_first() {
            let fitting = &self.fitting[usize::from(tile)];
            beside = std::array::from_fn(|side| beside[side].union(fitting[side]));
            self.ticks += WORDS as Ticks;
        }
        beside
    }

    fn start_next_lattice(&mut self) {
        let lattice = *self.lattice.insert(self.lattice.map_or(Lattice::FIRST, Lattice::next));
        lattice.link_cells(&mut self.neighbors);
        self.ticks += TICKS_PER_CELL_LINKED * self.neighbors.len() as Ticks;
        // A cell gets its candidates when it joins the order.
        self.candidates.clear();
        self.candidates.resize(self.neighbors.len(), Tiles::NONE);
        self.candidates[0] = self.usable;
        self.order.clear();
        self.order.push(0);
        for place in 0..self.neighbors.len() {
            for cell in self.neighbors[self.order[place] as usize] {
                if std::mem::replace(&mut self.candidates[cell as usize], self.usable) == Tiles::NONE {
                    self.order.push(cell);
                }
            }
        }
        self.choices.push(Choice { place: 0, untried: self.usable, trail_len: 0 });
    }

    /// Tries one tile in one cell, and says whether that completes the brick.
    fn try_tile(&mut self) -> bool {
        let is_first_choice = self.choices.len() == 1;
        let Some(choice) = self.choices.last_mut() else {
            self.start_next_lattice();
            return false;
        };
        let Choice { place, untried, trail_len } = *choice;
        let Some(tile) = choice.untried.pop_first() else {
            self.choices.pop();
            return false;
        };
        if is_first_choice {
            // A tiling can be moved to put any cell first, so a tile that failed there is nowhere.
            self.candidates.fill(untried);
            self.trail.clear();
        }
        for (cell, tiles) in self.trail.drain(trail_len..).rev() {
            self.candidates[cell as usize] = tiles;
        }
        self.narrow(self.order[place], Tiles::NONE.with(tile));
        if !self.propagate(trail_len) {
            return false;
        }
        let candidates_at = |place: usize| self.candidates[self.order[place] as usize];
        let Some(place) = (place..self.order.len()).find(|&place| candidates_at(place).has_several()) else {
            return true;
        };
        self.choices.push(Choice { place, untried: candidates_at(place), trail_len: self.trail.len() });
        false
    }

    fn narrow(&mut self, cell: u32, tiles: Tiles<WORDS>) {
        self.trail.push((cell, std::mem::replace(&mut self.candidates[cell as usize], tiles)));
    }

    /// Revises the cells of the trail from `next` on. False if a cell loses its last tile.
    fn propagate(&mut self, mut next: usize) -> bool {
        while let Some(&(cell, _)) = self.trail.get(next) {
            next += 1;
            self.ticks += TICKS_PER_REVISION;
            let allowed = self.beside(self.candidates[cell as usize]);
            for (neighbor, allowed) in self.neighbors[cell as usize].into_iter().zip(allowed) {
                let before = self.candidates[neighbor as usize];
                let kept = before.intersection(allowed);
                if kept == Tiles::NONE {
                    return false;
                } else if kept != before {
                    self.narrow(neighbor, kept);
                }
            }
        }
        true
    }
}

impl<const WORDS: usize> Worker for Bricks<WORDS> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        if self.usable == Tiles::NONE {
            return Ok(Outcome::Refuted(None));
        }
        let mut is_complete = false;
        while !is_complete && self.ticks <= turn.left() {
            is_complete = self.try_tile();
        }
        turn.charge(std::mem::take(&mut self.ticks));
        let tile_in = |cell: usize| { self.candidates[cell] }.pop_first().expect("every cell has a tile");
        Ok(match self.lattice {
            Some(lattice) if is_complete => Outcome::Tiled(lattice.torus(tile_in)),
            _ => Outcome::Paused,
        })
    }
}
