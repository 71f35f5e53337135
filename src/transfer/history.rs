//! The sets of profiles met between lines, each stored once, and the steps from one to the next.

use hashbrown::HashTable;

use super::frontier::Frontier;
use super::profile::hash;
use crate::collections::{ClaimedMap, ClaimedVec, reserve_entry};
use crate::limits::{Claim, Memory, OutOfMemory};

pub(super) type SetId = u32;
pub(super) type StepId = u32;

struct Set {
    /// Where its profiles lie in [`History::profiles`].
    start: usize,
    end: usize,
    hash: u64,
    /// The last line that began with this set.
    began: Option<u32>,
}

/// What one kind of line does to a set of profiles.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) from: SetId,
    pub(super) to: SetId,
    first_source: usize,
}

/// How a step reaches one profile.
#[derive(Clone, Copy)]
pub(super) struct Source {
    /// The index of a profile in the set before that leads to it.
    pub(super) index: u32,
    /// A line of the tiling that leads from that profile to this one and can be copied, or [`NOT_DRAWN`].
    pub(super) drawn_at: u32,
}

pub(super) const NOT_DRAWN: u32 = u32::MAX;

pub(super) struct History {
    words: usize,
    profiles: ClaimedVec<u64>,
    sets: ClaimedVec<Set>,
    set_ids: HashTable<SetId>,
    set_ids_claim: Claim,
    steps: ClaimedVec<Step>,
    /// By set and line id.
    step_ids: ClaimedMap<(SetId, u32), StepId>,
    sources: ClaimedVec<Source>,
}

impl History {
    /// A history of one set, number 0.
    pub(super) fn new(words: usize, profiles: &[u64], memory: &Memory) -> Result<Self, OutOfMemory> {
        let mut history = Self::empty(words, memory);
        history.restart(profiles).map(|()| history)
    }

    fn empty(words: usize, memory: &Memory) -> Self {
        Self {
            words,
            profiles: ClaimedVec::new(memory),
            sets: ClaimedVec::new(memory),
            set_ids: HashTable::new(),
            set_ids_claim: memory.empty_claim(),
            steps: ClaimedVec::new(memory),
            step_ids: ClaimedMap::new(memory),
            sources: ClaimedVec::new(memory),
        }
    }

    /// Frees everything, and makes these profiles set number 0.
    pub(super) fn restart(&mut self, profiles: &[u64]) -> Result<(), OutOfMemory> {
        *self = Self::empty(self.words, self.profiles.memory());
        self.add_set(profiles, self.hash_of(profiles)).map(drop)
    }

    /// A hash that does not depend on the order of the profiles.
    fn hash_of(&self, profiles: &[u64]) -> u64 {
        profiles.chunks_exact(self.words).map(hash).fold(0, u64::wrapping_add)
    }

    fn add_set(&mut self, profiles: &[u64], hash: u64) -> Result<SetId, OutOfMemory> {
        let (id, start) = (self.sets.len() as SetId, self.profiles.len());
        self.profiles.extend_from_slice(profiles)?;
        self.sets.push(Set { start, end: self.profiles.len(), hash, began: None })?;
        let hash_of = |&id: &SetId| self.sets[id as usize].hash;
        reserve_entry(&mut self.set_ids, &mut self.set_ids_claim, hash_of)?;
        self.set_ids.insert_unique(hash, id, hash_of);
        Ok(id)
    }

    pub(super) fn set(&self, id: SetId) -> &[u64] {
        let Set { start, end, .. } = self.sets[id as usize];
        &self.profiles[start..end]
    }

    pub(super) fn profile(&self, set: SetId, index: u32) -> &[u64] {
        &self.set(set)[index as usize * self.words..][..self.words]
    }

    /// Notes that `line` begins with this set, and returns the line that last did.
    pub(super) fn begin(&mut self, set: SetId, line: u32) -> Option<u32> {
        self.sets[set as usize].began.replace(line)
    }

    pub(super) fn known_step(&self, from: SetId, line_id: u32) -> Option<StepId> {
        self.step_ids.get(&(from, line_id)).copied()
    }

    /// Records a step to the profiles of `frontier`, with the index in `from` that each came from.
    pub(super) fn add_step(
        &mut self,
        from: SetId,
        line_id: u32,
        frontier: &Frontier,
        origins: &[u32],
    ) -> Result<StepId, OutOfMemory> {
        let (reached, first_source) = (frontier.profiles(), self.sources.len());
        let hash = self.hash_of(reached);
        let is_reached = |&id: &SetId| {
            let profiles = self.set(id);
            (self.sets[id as usize].hash, profiles.len()) == (hash, reached.len())
                && profiles.chunks_exact(self.words).all(|profile| frontier.index_of(profile).is_some())
        };
        let source = |index: u32| Source { index, drawn_at: NOT_DRAWN };
        let to = if let Some(&known) = self.set_ids.find(hash, is_reached) {
            let Set { start, end, .. } = self.sets[known as usize];
            let profiles = self.profiles[start..end].chunks_exact(self.words);
            let indexes = profiles.map(|profile| frontier.index_of(profile).expect("the sets are equal"));
            self.sources.extend(indexes.map(|index| source(origins[index])))?;
            known
        } else {
            self.sources.extend(origins.iter().copied().map(source))?;
            self.add_set(reached, hash)?
        };
        let id = self.steps.len() as StepId;
        self.steps.push(Step { from, to, first_source })?;
        self.step_ids.insert((from, line_id), id)?;
        Ok(id)
    }

    pub(super) fn step(&self, id: StepId) -> Step {
        self.steps[id as usize]
    }

    /// How `step` reaches the profile with this index.
    pub(super) fn source(&mut self, step: Step, index: u32) -> &mut Source {
        &mut self.sources[step.first_source + index as usize]
    }

    pub(super) fn bytes(&self) -> usize {
        let sets = size_of_val(&*self.profiles) + size_of_val(&*self.sets);
        let steps = size_of_val(&*self.steps) + size_of_val(&*self.sources);
        sets + steps + self.set_ids.allocation_size() + self.step_ids.allocation_size()
    }
}
