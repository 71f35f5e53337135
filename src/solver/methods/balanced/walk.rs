//! Looks for a long tiling of a cylinder, as a long path from cut to cut.
//!
//! How far one can go from a cut does not depend on where it lies, so each cut is explored once for
//! all positions. A walk starts at a random cut, goes as far as it can, and turns round for as long as
//! that makes its path longer.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustc_hash::FxHashMap;

use super::cylinder::{Cut, Cylinder, Direction};
use crate::limits::Ticks;
use crate::solver::{Claim, Memory, OutOfMemory};
use crate::wang::TileId;

/// With more cuts than this in memory, all are forgotten between walks. Twice as many end the search.
const MOST_CUTS: usize = 1 << 19;
/// A search ends when it has done this much, and this many times the work that found its longest path.
const LEAST_WORK: Ticks = 50_000;
const PATIENCE: Ticks = 32;
/// The same, once that path has three quarters of the length that is wanted.
const PATIENCE_NEAR_THE_GOAL: Ticks = 1024;
/// No search does more than this, times the cube of the length that is wanted.
const MOST_WORK: Ticks = 500;
const TICKS_PER_LOOKUP: Ticks = 25;

/// The longest path from a cut.
#[derive(Clone, Copy, Debug, Default)]
struct Reach {
    columns: usize,
    /// The second cut, if there is a column.
    next: Cut,
}

/// A cut on the path that is being explored.
#[derive(Debug)]
struct Visit {
    cut: Cut,
    /// Where its neighbours start in [`Walks::neighbors`].
    first_neighbor: usize,
    reach: Reach,
}

#[derive(Debug)]
pub struct Walks {
    pub cylinder: Cylinder,
    /// The columns that are wanted.
    length: usize,
    direction: Direction,
    /// By direction.
    known: [FxHashMap<Cut, Reach>; 2],
    path: Vec<Visit>,
    /// Those of the cuts on the path that are still to be looked at.
    neighbors: Vec<Cut>,
    /// The longest path of the current walk, and of all.
    walk_columns: usize,
    record_columns: usize,
    spent: Ticks,
    spent_at_record: Ticks,
    random: ChaCha8Rng,
    claim: Claim,
}

impl Walks {
    pub fn new(cylinder: Cylinder, length: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        Ok(Self {
            cylinder,
            length,
            direction: Direction::East,
            known: Default::default(),
            path: Vec::new(),
            neighbors: Vec::new(),
            walk_columns: 0,
            record_columns: 0,
            spent: 0,
            spent_at_record: 0,
            random: ChaCha8Rng::seed_from_u64(0),
            claim: memory.claim(0)?,
        })
    }

    pub fn has_stalled(&self) -> bool {
        let is_near = self.record_columns >= self.length - self.length / 4;
        let patience = if is_near { PATIENCE_NEAR_THE_GOAL } else { PATIENCE };
        let most_work = (self.length as Ticks).saturating_pow(3).saturating_mul(MOST_WORK);
        self.spent.saturating_sub(LEAST_WORK) > most_work.min(patience * self.spent_at_record)
            || self.known_cuts() > 2 * MOST_CUTS
    }

    /// Works for a short while. Returns the tiles of the cylinder, line by line, once they are found.
    pub fn advance(&mut self, ticks: &mut Ticks) -> Result<Option<Vec<TileId>>, OutOfMemory> {
        const SLICE: Ticks = 3_000;
        let (start, mut found) = (self.spent, None);
        while found.is_none() && self.spent < start + SLICE {
            found = self.step();
        }
        // Tables and lists are counted with the room that they need to grow.
        let bytes = 90 * self.known_cuts() + 100 * self.path.len() + 24 * self.neighbors.len();
        let result_bytes = found.as_ref().map_or(0, |cuts| cuts.len() * (8 + 2 * self.cylinder.period()));
        self.claim.resize((bytes + result_bytes) as u64)?;
        let tiles = found.map(|cuts| self.tiles(&cuts));
        *ticks += self.spent - start;
        Ok(tiles)
    }

    fn known_cuts(&self) -> usize {
        self.known.iter().map(FxHashMap::len).sum()
    }

    /// One step of a depth-first search. Returns the cuts of a path that is long enough.
    fn step(&mut self) -> Option<Vec<Cut>> {
        self.spent += TICKS_PER_LOOKUP;
        let depth = self.path.len();
        let Some(visit) = self.path.last_mut() else {
            self.start_walk();
            return None;
        };
        let Some(&neighbor) = self.neighbors[visit.first_neighbor..].last() else {
            self.leave();
            return None;
        };
        let known = self.known[self.direction as usize].get(&neighbor);
        // A path that runs into a cycle goes round it until it is long enough.
        if depth + known.map_or(0, |reach| reach.columns) >= self.length {
            let cuts = self.path.iter().map(|visit| visit.cut).chain(self.longest_path(neighbor));
            return Some(cuts.take(self.length + 1).collect());
        }
        match known {
            Some(reach) => {
                if reach.columns >= visit.reach.columns {
                    visit.reach = Reach { columns: reach.columns + 1, next: neighbor };
                }
                self.neighbors.pop();
            }
            None => self.enter(neighbor),
        }
        None
    }

    fn start_walk(&mut self) {
        if self.known_cuts() > MOST_CUTS {
            self.known = Default::default();
        }
        let cut = self.cylinder.choose_cut(|bound| self.random.next_u32() as usize % bound);
        self.spent += 4 * self.cylinder.period() as Ticks;
        self.walk_columns = 0;
        self.enter(cut);
    }

    fn enter(&mut self, cut: Cut) {
        self.path.push(Visit { cut, first_neighbor: self.neighbors.len(), reach: Reach::default() });
        self.spent += self.cylinder.columns(cut, self.direction, |far_cut, _| self.neighbors.push(far_cut));
        self.note_path(self.path.len() - 1);
    }

    fn leave(&mut self) {
        let Visit { cut, reach, .. } = self.path.pop().expect("a cut is being explored");
        self.known[self.direction as usize].insert(cut, reach);
        self.note_path(self.path.len() + reach.columns);
        if self.path.is_empty() && reach.columns > self.walk_columns {
            let far_end = self.longest_path(cut).last().unwrap_or(cut);
            self.spent += reach.columns as Ticks * TICKS_PER_LOOKUP;
            self.walk_columns = reach.columns;
            self.direction =
                if self.direction == Direction::East { Direction::West } else { Direction::East };
            self.enter(far_end);
        }
    }

    fn note_path(&mut self, columns: usize) {
        if columns > self.record_columns {
            (self.record_columns, self.spent_at_record) = (columns, self.spent);
        }
    }

    /// The cuts of the longest known path from `start`.
    fn longest_path(&self, start: Cut) -> impl Iterator<Item = Cut> {
        let known = &self.known[self.direction as usize];
        std::iter::successors(Some(start), |cut| {
            known.get(cut).filter(|reach| reach.columns > 0).map(|reach| reach.next)
        })
    }

    fn tiles(&mut self, cuts: &[Cut]) -> Vec<TileId> {
        let mut tiles = vec![0; self.length * self.cylinder.period()];
        for (step, ends) in cuts.windows(2).enumerate() {
            let position = if self.direction == Direction::East { step } else { self.length - 1 - step };
            self.spent += self.cylinder.columns(ends[0], self.direction, |far_cut, column| {
                if far_cut == ends[1] {
                    tiles[position..]
                        .iter_mut()
                        .step_by(self.length)
                        .zip(column)
                        .for_each(|(to, from)| *to = *from);
                }
            });
        }
        tiles
    }
}
