//! The variables that are most active in recent conflicts (VSIDS, as in MiniSat). Only variables
//! that have met a conflict enter the heap, so a problem without conflicts takes linear time.

use super::network::Var;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};

const ABSENT: u32 = u32::MAX;
const UNTOUCHED: Score = Score { activity: 0.0, heap_index: ABSENT };

#[derive(Clone, Copy, Debug)]
struct Score {
    activity: f32,
    heap_index: u32,
}

#[derive(Debug)]
pub struct Order {
    /// Covers the variables up to the highest that has been bumped.
    scores: ClaimedVec<Score>,
    /// It has room for all of those.
    heap: ClaimedVec<Var>,
    /// What a bump adds. It grows with each conflict, which makes the earlier bumps count for less.
    increment: f32,
}

impl Order {
    pub fn new(memory: &Memory) -> Self {
        Self { scores: ClaimedVec::new(memory), heap: ClaimedVec::new(memory), increment: 1.0 }
    }

    /// The most active variable that is open.
    #[inline(always)]
    pub fn next(&mut self, is_open: impl Fn(Var) -> bool) -> Option<Var> {
        while let Some(&var) = self.heap.first() {
            if is_open(var) {
                return Some(var);
            }
            self.pop();
        }
        None
    }

    /// Notes that a variable has more than one value again.
    #[inline]
    pub fn reopen(&mut self, var: Var) {
        if self
            .scores
            .get(var as usize)
            .is_some_and(|score| score.heap_index == ABSENT && score.activity > 0.0)
        {
            self.heap.push_reserved(var);
            self.sift_up(var, self.heap.len() - 1);
        }
    }

    pub fn bump(&mut self, var: Var) -> Result<(), OutOfMemory> {
        if self.scores.len() <= var as usize {
            self.scores.resize(var as usize + 1, UNTOUCHED)?;
            self.heap.reserve(self.scores.len() - self.heap.len())?;
        }
        let score = &mut self.scores[var as usize];
        score.activity += self.increment;
        match score.heap_index {
            ABSENT => self.reopen(var),
            index => self.sift_up(var, index as usize),
        }
        Ok(())
    }

    /// Makes all earlier bumps count for `factor` times as much.
    pub fn decay(&mut self, factor: f32) {
        self.increment /= factor;
        if self.increment > 1e30 {
            self.increment *= 1e-30;
            self.scores.iter_mut().for_each(|score| score.activity *= 1e-30);
        }
    }

    pub fn forget(&mut self) {
        self.scores.clear();
        self.heap.clear();
        self.increment = 1.0;
    }

    fn place(&mut self, var: Var, index: usize) {
        self.heap[index] = var;
        self.scores[var as usize].heap_index = index as u32;
    }

    fn activity_at(&self, index: usize) -> f32 {
        self.scores[self.heap[index] as usize].activity
    }

    fn sift_up(&mut self, var: Var, mut index: usize) {
        let activity = self.scores[var as usize].activity;
        while index > 0 && self.activity_at((index - 1) / 2) < activity {
            self.place(self.heap[(index - 1) / 2], index);
            index = (index - 1) / 2;
        }
        self.place(var, index);
    }

    fn pop(&mut self) {
        self.scores[self.heap.swap_remove(0) as usize].heap_index = ABSENT;
        let Some(&var) = self.heap.first() else { return };
        let mut index = 0;
        while 2 * index + 1 < self.heap.len() {
            let (left, right) = (2 * index + 1, (2 * index + 2).min(self.heap.len() - 1));
            let child = if self.activity_at(right) > self.activity_at(left) { right } else { left };
            self.place(self.heap[child], index);
            index = child;
        }
        self.sift_up(var, index);
    }
}
