//! A table on up to four variables, and the steps that make one smaller.

use crate::solver::cdcl::{Quad, Value, Var};

/// A join makes no table with more tuples than one word has bits.
const MOST_JOINED_TUPLES: usize = 64;

/// Its variables are distinct, and so are its tuples, which have zeros beyond them.
#[derive(Clone, Debug, Default)]
pub struct Gate {
    pub vars: Vec<Var>,
    pub tuples: Vec<Quad<Value>>,
}

impl Gate {
    /// Where a variable is named twice, the tuples must agree.
    pub fn new(scope: Quad<Var>, tuples: Vec<Quad<Value>>) -> Self {
        let mut gate = Self { vars: scope.into(), tuples };
        gate.sort();
        for column in (0..4).rev().filter(|&column| scope[..column].contains(&scope[column])) {
            gate = gate.without(column);
        }
        gate
    }

    fn sort(&mut self) {
        self.tuples.sort_unstable();
        self.tuples.dedup();
    }

    pub fn column_of(&self, var: Var) -> Option<usize> {
        self.vars.iter().position(|&own| own == var)
    }

    /// What it says of its other variables.
    pub fn without(&self, column: usize) -> Self {
        let mut rest = self.clone();
        rest.vars.remove(column);
        for tuple in &mut rest.tuples {
            tuple.copy_within(column + 1.., column);
            tuple[3] = 0;
        }
        rest.sort();
        rest
    }

    /// The same without the variables whose every value goes with whatever the others have.
    pub fn essential(mut self) -> Self {
        for column in (0..self.vars.len()).rev() {
            let mut values: Vec<Value> = self.tuples.iter().map(|tuple| tuple[column]).collect();
            values.sort_unstable();
            values.dedup();
            let rest = self.without(column);
            if rest.tuples.len() * values.len() == self.tuples.len() {
                self = rest;
            }
        }
        self
    }

    /// What both say of their other variables, if that is small. They must have no variable in common but
    /// `link`: then propagating the two sees as much as the join does, which a proof relies on.
    pub fn join(&self, other: &Self, link: Var) -> Option<Self> {
        let vars: Vec<Var> =
            self.vars.iter().chain(&other.vars).copied().filter(|&var| var != link).collect();
        let is_tree = self.vars.iter().all(|&var| var == link || other.column_of(var).is_none());
        if vars.len() > 4 || !is_tree || self.tuples.len().max(other.tuples.len()) > MOST_JOINED_TUPLES {
            return None;
        }
        let (own_link, other_link) = (self.column_of(link)?, other.column_of(link)?);
        let source = |&var: &Var| self.column_of(var).or(other.column_of(var).map(|column| 4 + column));
        let sources: Vec<usize> = vars.iter().filter_map(source).collect();
        let mut joined = Self { vars, tuples: Vec::new() };
        for &first in &self.tuples {
            for &second in other.tuples.iter().filter(|second| second[other_link] == first[own_link]) {
                let both = [first, second];
                let value =
                    |column: usize| sources.get(column).map_or(0, |&source| both.as_flattened()[source]);
                joined.tuples.push(std::array::from_fn(value));
            }
        }
        joined.sort();
        (joined.tuples.len() <= MOST_JOINED_TUPLES).then_some(joined)
    }
}
