//! Decides a formula as an exact cover: each true variable covers its three clauses, and every
//! clause must be covered once. The `refuted` family needs this to discard satisfiable candidates.

use super::Formula;

/// Whether the formula, in which no clause may repeat a variable, has a satisfying assignment.
pub(super) fn is_satisfiable(formula: &Formula) -> bool {
    let clauses_of = formula.occurrences();
    let (covered, blockers) = (vec![false; formula.variables()], vec![0; formula.variables()]);
    Cover { formula, clauses_of: &clauses_of, covered, blockers }.can_be_completed()
}

struct Cover<'a> {
    formula: &'a Formula,
    clauses_of: &'a [Vec<usize>],
    covered: Vec<bool>,
    /// Per variable, how many of its clauses are covered. Only one with none can still be made true.
    blockers: Vec<i8>,
}

impl Cover<'_> {
    fn can_be_completed(&mut self) -> bool {
        let open = self.formula.clauses().iter().zip(&self.covered).filter(|&(_, &covered)| !covered);
        let candidates =
            open.map(|(clause, _)| clause.map(|v| (self.blockers[v as usize] == 0).then_some(v)));
        let Some(fewest) = candidates.min_by_key(|variables| variables.iter().flatten().count()) else {
            return true;
        };
        fewest.into_iter().flatten().any(|variable| {
            self.set(variable, true);
            let completed = self.can_be_completed();
            self.set(variable, false);
            completed
        })
    }

    fn set(&mut self, variable: u32, value: bool) {
        for &clause in &self.clauses_of[variable as usize] {
            self.covered[clause] = value;
            for neighbor in self.formula.clauses()[clause] {
                self.blockers[neighbor as usize] += if value { 1 } else { -1 };
            }
        }
    }
}
