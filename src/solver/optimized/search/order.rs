//! Which variable to decide next: the most active in recent conflicts (VSIDS, as in MiniSat), or
//! else the next one of a fixed sequence. Only variables that have met a conflict enter the heap,
//! so a problem without conflicts takes linear time.

use super::network::Var;
use super::table::Values;

const ABSENT: u32 = u32::MAX;
/// What a conflict counts for beside the next one. A long memory keeps the decisions in one piece.
const DECAY: f32 = 0.99;

#[derive(Clone, Copy, Debug)]
struct Score {
    activity: f32,
    heap_index: u32,
}

#[derive(Clone, Debug)]
pub struct Order {
    sequence: Vec<Var>,
    /// Every variable of the sequence before this is decided.
    cursor: u32,
    /// Covers the variables up to the highest that has been bumped.
    scores: Vec<Score>,
    heap: Vec<Var>,
    increment: f32,
}

impl Order {
    pub fn new(sequence: Vec<Var>) -> Self {
        Self { sequence, cursor: 0, scores: Vec::new(), heap: Vec::new(), increment: 1.0 }
    }

    pub fn cursor(&self) -> u32 {
        self.cursor
    }

    pub fn rewind(&mut self, cursor: u32) {
        self.cursor = cursor;
    }

    /// The variable to decide, unless all have one value left.
    pub fn next(&mut self, domains: &[Values]) -> Option<Var> {
        let is_open = |var: Var| !domains[var as usize].is_power_of_two();
        while let Some(&var) = self.heap.first() {
            if is_open(var) {
                return Some(var);
            }
            self.pop();
        }
        self.cursor += self.sequence[self.cursor as usize..].iter().position(|&var| is_open(var))? as u32;
        Some(self.sequence[self.cursor as usize])
    }

    /// Notes that a variable has more than one value again.
    #[inline]
    pub fn reopen(&mut self, var: Var) {
        if self
            .scores
            .get(var as usize)
            .is_some_and(|score| score.heap_index == ABSENT && score.activity > 0.0)
        {
            self.heap.push(var);
            self.sift_up(var, self.heap.len() - 1);
        }
    }

    pub fn bump(&mut self, var: Var) {
        if self.scores.len() <= var as usize {
            self.scores.resize(var as usize + 1, Score { activity: 0.0, heap_index: ABSENT });
        }
        let score = &mut self.scores[var as usize];
        score.activity += self.increment;
        match score.heap_index {
            ABSENT => self.reopen(var),
            index => self.sift_up(var, index as usize),
        }
    }

    /// Makes all earlier bumps count for less.
    pub fn decay(&mut self) {
        self.increment /= DECAY;
        if self.increment > 1e30 {
            self.increment *= 1e-30;
            self.scores.iter_mut().for_each(|score| score.activity *= 1e-30);
        }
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
