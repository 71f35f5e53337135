//! Looks for a long tiling of a cylinder, as a long path from profile to profile.
//!
//! How far one can go from a profile does not depend on where it lies along the cylinder. So a depth-first search remembers
//! the longest path from each profile, and explores each once for all positions. A *walk* starts at a random profile and finds the
//! longest path from there. It then searches back from the far end, and so on for as long as the path gets longer.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::cylinder::{Cylinder, Direction, Profile};
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::model::Task;
use crate::solver::tuning::BalancedTuning;
use crate::solver::turn::Turn;
use crate::wang::TileId;

const TICKS_PER_LOOKUP: Ticks = 25;

/// The longest path from a profile.
#[derive(Clone, Copy, Debug, Default)]
struct LongestPath {
    columns: usize,
    /// The second profile, if there is a column.
    next: Profile,
}

/// A profile on the path that is being explored.
#[derive(Debug)]
struct Visit {
    profile: Profile,
    /// Where its neighbours start in [`PathSearch::neighbors`].
    first_neighbor: usize,
    longest: LongestPath,
}

#[derive(Debug)]
pub struct PathSearch {
    pub cylinder: Cylinder,
    /// The columns that are wanted.
    length: usize,
    direction: Direction,
    /// For each direction, the profiles that have been explored.
    known: [ClaimedMap<Profile, LongestPath>; 2],
    path: ClaimedVec<Visit>,
    /// Those of the profiles on the path that are still to be looked at.
    neighbors: ClaimedVec<Profile>,
    /// The longest path of the current walk, and of all.
    walk_columns: usize,
    record_columns: usize,
    spent: Ticks,
    spent_at_record: Ticks,
    random: ChaCha8Rng,
    tuning: BalancedTuning,
}

impl PathSearch {
    pub fn new(cylinder: Cylinder, length: usize, task: Task) -> Self {
        Self {
            cylinder,
            length,
            direction: Direction::East,
            known: [(); 2].map(|()| ClaimedMap::new(task.memory)),
            path: ClaimedVec::new(task.memory),
            neighbors: ClaimedVec::new(task.memory),
            walk_columns: 0,
            record_columns: 0,
            spent: 0,
            spent_at_record: 0,
            random: ChaCha8Rng::seed_from_u64(0),
            tuning: task.tuning.balanced,
        }
    }

    /// Whether to give up, because the longest path has not grown for long, or one walk has met too many profiles.
    pub fn has_stalled(&self) -> bool {
        let is_near = self.record_columns >= self.length - self.length / 4;
        let patience = if is_near { self.tuning.final_patience } else { self.tuning.patience };
        let most_work =
            (self.length as Ticks).saturating_pow(3).saturating_mul(self.tuning.ticks_per_cubed_length);
        self.spent.saturating_sub(self.tuning.least_ticks)
            > most_work.min(self.spent_at_record.saturating_mul(patience))
            || self.known_profiles() > 2 * self.tuning.most_profiles
    }

    /// Works for a short while. Returns the tiles of the cylinder, line by line, once they are found.
    pub fn advance(&mut self, turn: &mut Turn<'_>) -> Result<Option<ClaimedVec<TileId>>, Reason> {
        /// The searches of the cylinders take turns of this length.
        const SLICE: Ticks = 3_000;
        let (start, mut found) = (self.spent, None);
        while found.is_none() && self.spent < start + SLICE {
            found = self.step()?;
        }
        turn.charge(self.spent - start);
        found.map(|profiles| self.tiles(&profiles, turn)).transpose()
    }

    fn known_profiles(&self) -> usize {
        self.known.iter().map(|known| known.len()).sum()
    }

    /// One step of a depth-first search. Returns the profiles of a path that is long enough.
    fn step(&mut self) -> Result<Option<ClaimedVec<Profile>>, OutOfMemory> {
        self.spent += TICKS_PER_LOOKUP;
        let depth = self.path.len();
        let Some(visit) = self.path.last_mut() else {
            return self.start_walk().map(|()| None);
        };
        let Some(&neighbor) = self.neighbors[visit.first_neighbor..].last() else {
            return self.leave().map(|()| None);
        };
        let known = self.known[self.direction as usize].get(&neighbor);
        // A path that runs into a cycle goes round it until it is long enough.
        if depth + known.map_or(0, |longest| longest.columns) >= self.length {
            let profiles = self.path.iter().map(|visit| visit.profile).chain(self.longest_path(neighbor));
            return ClaimedVec::collect(profiles.take(self.length + 1), self.path.memory()).map(Some);
        }
        match known {
            Some(longest) => {
                if longest.columns >= visit.longest.columns {
                    visit.longest = LongestPath { columns: longest.columns + 1, next: neighbor };
                }
                self.neighbors.pop();
            }
            None => self.enter(neighbor)?,
        }
        Ok(None)
    }

    fn start_walk(&mut self) -> Result<(), OutOfMemory> {
        if self.known_profiles() > self.tuning.most_profiles {
            self.known.iter_mut().for_each(ClaimedMap::clear);
        }
        let profile = self.cylinder.choose_profile(|bound| self.random.next_u32() as usize % bound);
        self.spent += 4 * self.cylinder.period() as Ticks;
        self.walk_columns = 0;
        self.enter(profile)
    }

    fn enter(&mut self, profile: Profile) -> Result<(), OutOfMemory> {
        self.path.push(Visit {
            profile,
            first_neighbor: self.neighbors.len(),
            longest: LongestPath::default(),
        })?;
        let mut stored = Ok(());
        self.spent += self.cylinder.columns(profile, self.direction, |far_profile, _| {
            stored = stored.and_then(|()| self.neighbors.push(far_profile));
        });
        self.note_path(self.path.len() - 1);
        stored
    }

    /// Steps back from a profile whose neighbours are all explored. At the start of the path, it turns round if that grew.
    fn leave(&mut self) -> Result<(), OutOfMemory> {
        let Visit { profile, longest, .. } = self.path.pop().expect("a profile is being explored");
        self.known[self.direction as usize].insert(profile, longest)?;
        self.note_path(self.path.len() + longest.columns);
        if self.path.is_empty() && longest.columns > self.walk_columns {
            let far_end = self.longest_path(profile).last().unwrap_or(profile);
            self.spent += longest.columns as Ticks * TICKS_PER_LOOKUP;
            self.walk_columns = longest.columns;
            self.direction =
                if self.direction == Direction::East { Direction::West } else { Direction::East };
            self.enter(far_end)?;
        }
        Ok(())
    }

    fn note_path(&mut self, columns: usize) {
        if columns > self.record_columns {
            (self.record_columns, self.spent_at_record) = (columns, self.spent);
        }
    }

    /// The profiles of the longest known path from `start`.
    fn longest_path(&self, start: Profile) -> impl Iterator<Item = Profile> {
        let known = &self.known[self.direction as usize];
        std::iter::successors(Some(start), |profile| {
            known.get(profile).filter(|longest| longest.columns > 0).map(|longest| longest.next)
        })
    }

    fn tiles(&self, profiles: &[Profile], turn: &mut Turn<'_>) -> Result<ClaimedVec<TileId>, Reason> {
        let mut tiles = ClaimedVec::zeroed(self.length * self.cylinder.period(), self.path.memory())?;
        for (step, ends) in profiles.windows(2).enumerate() {
            let position = if self.direction == Direction::East { step } else { self.length - 1 - step };
            let ticks = self.cylinder.columns(ends[0], self.direction, |far_profile, column| {
                if far_profile == ends[1] {
                    tiles[position..]
                        .iter_mut()
                        .step_by(self.length)
                        .zip(column)
                        .for_each(|(to, from)| *to = *from);
                }
            });
            turn.spend(ticks)?;
        }
        Ok(tiles)
    }
}
