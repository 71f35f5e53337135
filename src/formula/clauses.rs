//! The formula itself, and the assignment checker.

use std::sync::Arc;

use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};

/// The three positions of a clause. Variables count from 0 here, and from 1 in files and messages.
pub type Clause = [u32; 3];

/// Why a list of clauses is not a [`Formula`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormulaError {
    /// The formula does not fit the memory.
    #[error("{0}")]
    Memory(#[from] OutOfMemory),
    /// There is no clause.
    #[error("a formula needs at least one clause")]
    Empty,
    /// A variable is past the number of clauses.
    #[error("variable {} is out of range: {variables} clauses have variables 1 to {variables}", u64::from(*.variable) + 1)]
    OutOfRange {
        /// The variable, from 0.
        variable: u32,
        /// The number of variables.
        variables: usize,
    },
    /// A variable does not fill three positions.
    #[error("variable {} occurs {count} time(s), but each variable must occur exactly 3 times", .variable + 1)]
    NotCubic {
        /// The variable, from 0.
        variable: u32,
        /// How often it occurs.
        count: u32,
    },
}

/// n clauses over n variables, each of which fills exactly three positions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    /// Clones share them.
    clauses: Arc<Vec<Clause>>,
}

impl Formula {
    /// Checks that the clauses are cubic.
    pub fn new(clauses: Vec<Clause>) -> Result<Self, FormulaError> {
        let variables = clauses.len();
        if variables == 0 {
            return Err(FormulaError::Empty);
        }
        let mut counts = ClaimedVec::<u32>::zeroed(variables, &Memory::default())?;
        for &variable in clauses.as_flattened() {
            *counts.get_mut(variable as usize).ok_or(FormulaError::OutOfRange { variable, variables })? += 1;
        }
        match (0..).zip(&counts).find(|&(_, &count)| count != 3) {
            Some((variable, &count)) => Err(FormulaError::NotCubic { variable, count }),
            None => Ok(Self { clauses: Arc::new(clauses) }),
        }
    }

    /// The number of variables, which is also the number of clauses.
    pub fn variables(&self) -> usize {
        self.clauses.len()
    }

    /// The clauses in file order.
    pub fn clauses(&self) -> &[Clause] {
        &self.clauses
    }

    /// For each variable, the clauses of its three positions, in order.
    pub(crate) fn occurrences(&self, memory: &Memory) -> Result<ClaimedVec<[u32; 3]>, OutOfMemory> {
        let mut clauses_of = ClaimedVec::<[u32; 3]>::zeroed(self.variables(), memory)?;
        for (index, clause) in (0..).zip(self.clauses()) {
            for &variable in clause {
                // Each of the variable's three clauses enters from the right.
                let [_, second, third] = clauses_of[variable as usize];
                clauses_of[variable as usize] = [second, third, index];
            }
        }
        Ok(clauses_of)
    }

    /// Whether `assignment` has a value per variable and makes exactly one position of each clause true.
    pub fn is_satisfied_by(&self, assignment: &[bool]) -> bool {
        let true_positions =
            |clause: &Clause| clause.iter().filter(|&&variable| assignment[variable as usize]).count();
        assignment.len() == self.variables() && self.clauses.iter().all(|clause| true_positions(clause) == 1)
    }
}
