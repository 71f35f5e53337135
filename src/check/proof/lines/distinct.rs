//! Dropping the states that a visit makes more than once.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::check::proof::TooLarge;
use crate::check::proof::budget::Budget;
use crate::collections::ClaimedVec;

/// A list of states to which each is added once.
pub struct Distinct<'a> {
    budget: &'a Budget<'a>,
    states: &'a mut ClaimedVec<u64>,
    /// A hash table with linear probing, at most half full. It holds the numbers of states from 1, or 0.
    table: &'a mut ClaimedVec<u32>,
    words: usize,
    pub len: usize,
}

impl<'a> Distinct<'a> {
    pub fn new(
        states: &'a mut ClaimedVec<u64>,
        table: &'a mut ClaimedVec<u32>,
        words: usize,
        expected: usize,
        budget: &'a Budget,
    ) -> Result<Self, TooLarge> {
        states.clear();
        let mut distinct = Self { budget, states, table, words, len: 0 };
        distinct.rebuild(4 * expected).map(|()| distinct)
    }

    fn rebuild(&mut self, size: usize) -> Result<(), TooLarge> {
        u32::try_from(size).map_err(|_| TooLarge::Count)?;
        self.table.clear();
        self.table.resize(size.next_power_of_two(), 0)?;
        for number in 0..self.len {
            self.budget.pass(20 + self.words)?;
            self.enter(number);
        }
        Ok(())
    }

    /// Puts a state of the list into the table, unless an equal one is there.
    #[inline(always)]
    fn enter(&mut self, number: usize) -> bool {
        let state = |number: usize| &self.states[number * self.words..][..self.words];
        let hash = state(number).iter().fold(0, |hash, &word| FxBuildHasher.hash_one(hash ^ word));
        let mask = self.table.len() - 1;
        let mut place = hash as usize & mask;
        while let Some(other) = (self.table[place] as usize).checked_sub(1) {
            // States are short, and a loop compares them faster than a call to `memcmp`.
            if state(other).iter().eq(state(number)) {
                return false;
            }
            place = (place + 1) & mask;
        }
        self.table[place] = number as u32 + 1;
        true
    }

    /// Adds what `change` makes of a copy of `state`.
    #[inline(always)]
    pub fn add(&mut self, state: &[u64], change: impl FnOnce(&mut [u64])) -> Result<(), TooLarge> {
        if 2 * self.len >= self.table.len() {
            self.rebuild(2 * self.table.len())?;
        }
        self.states.extend(state.iter().copied())?;
        change(&mut self.states[self.len * self.words..]);
        self.len += usize::from(self.enter(self.len));
        self.states.truncate(self.len * self.words);
        Ok(())
    }
}
