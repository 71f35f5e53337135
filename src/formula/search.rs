//! Decides, lists and counts a formula's assignments as exact covers: each true variable covers its
//! three clauses, and every clause must be covered once.
//!
//! The search branches on the clause with the fewest variables left, as Knuth's Algorithm X does. What is
//! left to do depends only on which clauses are covered, so the number of ways to do it is remembered.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{Clause, Formula};
use crate::collections::ClaimedVec;
use crate::limits::{Claim, Interrupt, Memory, OutOfMemory, Reason};
use crate::wang::Deadline;

/// The remembered counts are forgotten when they take about this much memory, or when there is no more.
const MAX_MEMO_BYTES: usize = 24 << 20;
const BYTES_PER_MEMO_ENTRY: usize = 128;
const STEPS_PER_CLOCK_READING: u64 = 64;

impl Formula {
    /// Lists each satisfying assignment once, as the value of every variable. It panics if the search does
    /// not fit the memory, which [`assignments_in`](Self::assignments_in) reports as an error.
    ///
    /// ```
    /// let formula = wangbench::formula::Formula::new(vec![[0, 1, 2]; 3])?;
    /// assert_eq!(formula.assignments().next(), Some(vec![true, false, false]));
    /// assert_eq!(formula.assignments().count(), 3);
    /// # Ok::<(), wangbench::formula::FormulaError>(())
    /// ```
    pub fn assignments(&self) -> Assignments<'_> {
        self.assignments_in(&Memory::default()).expect("the search fits the memory")
    }

    /// Like [`assignments`](Self::assignments), with the search claimed from `memory`.
    pub fn assignments_in(&self, memory: &Memory) -> Result<Assignments<'_>, OutOfMemory> {
        let clauses_of = self.occurrences(memory)?;
        let fills_a_clause_twice = |&[a, b, c]: &[u32; 3]| i8::from(a == b || b == c);
        Ok(Assignments {
            clauses: self.clauses(),
            blockers: ClaimedVec::collect(clauses_of.iter().map(fills_a_clause_twice), memory)?,
            clauses_of,
            covered: vec![0; self.variables().div_ceil(64)],
            path: ClaimedVec::with_capacity(self.variables() / 3 + 1, memory)?,
            // The true variables cover three clauses each.
            is_at_new_node: self.variables().is_multiple_of(3),
            memo: FxHashMap::default(),
            memo_claim: memory.empty_claim(),
            found: BigUint::ZERO,
            steps: 0,
            deadline: Deadline::NEVER,
            stopped: None,
        })
    }
}

/// The iterator of [`Formula::assignments`].
#[derive(Debug)]
pub struct Assignments<'a> {
    clauses: &'a [Clause],
    clauses_of: ClaimedVec<[u32; 3]>,
    /// A bit per clause.
    covered: Vec<u64>,
    /// Per variable, the number of reasons why it cannot be made true.
    blockers: ClaimedVec<i8>,
    path: ClaimedVec<Branch>,
    is_at_new_node: bool,
    /// The number of ways to complete a set of covered clauses.
    memo: FxHashMap<Vec<u64>, BigUint>,
    memo_claim: Claim,
    found: BigUint,
    steps: u64,
    deadline: Deadline,
    stopped: Option<Reason>,
}

/// A clause whose variables are made true in turn.
#[derive(Debug)]
struct Branch {
    untried: std::array::IntoIter<u32, 3>,
    chosen: Option<u32>,
    found_before: BigUint,
}

/// What the search does at a node that it has completed before.
#[derive(Clone, Copy, PartialEq)]
enum Repeats {
    Visit,
    Count,
}

impl Assignments<'_> {
    /// Ends the listing at `deadline`.
    #[must_use]
    pub fn until(self, deadline: Deadline) -> Self {
        Self { deadline, ..self }
    }

    /// Whether the listing ended early, at its deadline.
    pub fn gave_up(&self) -> bool {
        self.stopped.is_some()
    }

    /// The number of assignments, and why the search was stopped if it was. The number is then a lower bound, as it
    /// is if it reaches `limit`.
    pub(crate) fn count_up_to(
        mut self,
        limit: Option<&BigUint>,
        interrupt: &dyn Interrupt,
    ) -> (BigUint, Option<Reason>) {
        while limit.is_none_or(|limit| self.found < *limit) && self.find_more(Repeats::Count, interrupt) {}
        (self.found, self.stopped)
    }

    /// Searches until `found` has risen. Returns false at the end.
    fn find_more(&mut self, repeats: Repeats, interrupt: &dyn Interrupt) -> bool {
        while self.is_at_new_node || !self.path.is_empty() {
            if self.steps.is_multiple_of(STEPS_PER_CLOCK_READING) {
                self.stopped = self.stopped.or_else(|| interrupt.should_stop());
            }
            if self.gave_up() {
                break;
            }
            self.steps += 1;
            if !std::mem::take(&mut self.is_at_new_node) {
                self.take_next_branch();
            } else if self.enter_node(repeats) {
                return true;
            }
        }
        false
    }

    /// Returns whether that has added to `found`.
    fn enter_node(&mut self, repeats: Repeats) -> bool {
        match self.memo.get(&self.covered) {
            Some(ways) if *ways == BigUint::ZERO => return false,
            Some(ways) if repeats == Repeats::Count => {
                self.found += ways;
                return true;
            }
            _ => {}
        }
        let is_open = |&(index, _): &(usize, &Clause)| self.covered[index / 64] >> (index % 64) & 1 == 0;
        let open = self.clauses.iter().enumerate().filter(is_open).map(|(_, clause)| clause);
        let choices = |clause: &&Clause| clause.iter().filter(|&&v| self.blockers[v as usize] == 0).count();
        let Some(&tightest) = open.min_by_key(choices) else {
            self.found += 1_u32;
            return true;
        };
        if choices(&&tightest) > 0 {
            let found_before = self.found.clone();
            self.path.push_reserved(Branch { untried: tightest.into_iter(), chosen: None, found_before });
        }
        false
    }

    fn take_next_branch(&mut self) {
        let mut branch = self.path.pop().expect("the search is not over");
        if let Some(variable) = branch.chosen {
            self.set(variable, false);
        }
        branch.chosen = branch.untried.find(|&variable| self.blockers[variable as usize] == 0);
        if let Some(variable) = branch.chosen {
            self.set(variable, true);
            self.path.push_reserved(branch);
            self.is_at_new_node = true;
        } else {
            let bytes = self.memo.len() * (BYTES_PER_MEMO_ENTRY + size_of_val(&*self.covered));
            // While the table grows, it is there twice.
            if bytes > MAX_MEMO_BYTES || self.memo_claim.resize(2 * bytes as u64).is_err() {
                self.memo.clear();
            }
            self.memo.insert(self.covered.clone(), &self.found - branch.found_before);
        }
    }

    fn set(&mut self, variable: u32, value: bool) {
        for clause in self.clauses_of[variable as usize].map(|clause| clause as usize) {
            self.covered[clause / 64] ^= 1 << (clause % 64);
            for neighbor in self.clauses[clause] {
                self.blockers[neighbor as usize] += if value { 1 } else { -1 };
            }
        }
    }
}

impl Iterator for Assignments<'_> {
    type Item = Vec<bool>;

    fn next(&mut self) -> Option<Vec<bool>> {
        let deadline = self.deadline;
        self.find_more(Repeats::Visit, &deadline).then(|| {
            let mut assignment = vec![false; self.clauses.len()];
            for variable in self.path.iter().filter_map(|branch| branch.chosen) {
                assignment[variable as usize] = true;
            }
            assignment
        })
    }
}
