//! A table on up to four variables, and the steps that make one smaller.

use smallvec::SmallVec;

use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::solver::cdcl::{Quad, Value, Var};

/// Its variables are distinct, and so are its tuples. The columns beyond its variables hold zeros.
#[derive(Debug)]
pub struct Gate {
    pub vars: SmallVec<[Var; 4]>,
    pub tuples: ClaimedVec<Quad<Value>>,
}

impl Gate {
    /// A gate without variables. The circuit leaves such gates out, so its empty table constrains nothing.
    pub fn trivial(memory: &Memory) -> Self {
        Self { vars: SmallVec::new(), tuples: ClaimedVec::new(memory) }
    }

    /// Where `scope` names a variable twice, each tuple must have the same value in both columns.
    pub fn new(scope: Quad<Var>, tuples: ClaimedVec<Quad<Value>>) -> Result<Self, OutOfMemory> {
        let mut gate = Self { vars: scope.into(), tuples };
        gate.sort();
        for column in (0..4).rev().filter(|&column| scope[..column].contains(&scope[column])) {
            gate = gate.without(column)?;
        }
        Ok(gate)
    }

    fn sort(&mut self) {
        self.tuples.sort_unstable();
        self.tuples.dedup();
    }

    pub fn column_of(&self, var: Var) -> Option<usize> {
        self.vars.iter().position(|&own| own == var)
    }

    /// The projection on its other variables.
    pub fn without(&self, column: usize) -> Result<Self, OutOfMemory> {
        let mut rest = Self { vars: self.vars.clone(), tuples: self.tuples.try_clone()? };
        rest.vars.remove(column);
        for tuple in &mut rest.tuples {
            tuple.copy_within(column + 1.., column);
            tuple[3] = 0;
        }
        rest.sort();
        Ok(rest)
    }

    /// Drops each variable that is independent of the others in this table. That loses nothing, because all the gates of
    /// a wire allow the same values for it.
    pub fn essential(mut self) -> Result<Self, OutOfMemory> {
        for column in (0..self.vars.len()).rev() {
            let mut values =
                ClaimedVec::collect(self.tuples.iter().map(|tuple| tuple[column]), self.tuples.memory())?;
            values.sort_unstable();
            values.dedup();
            let rest = self.without(column)?;
            if rest.tuples.len() * values.len() == self.tuples.len() {
                self = rest;
            }
        }
        Ok(self)
    }

    /// Joins two gates on `link`, and projects that variable away. Returns `None` if they share another variable, if the
    /// result has more than four variables, or if either gate or the result has more than `most_tuples` tuples.
    ///
    /// Because they share one variable only, propagating the two sees as much as the join does, which a proof relies on.
    pub fn join(&self, other: &Self, link: Var, most_tuples: usize) -> Result<Option<Self>, OutOfMemory> {
        let vars: SmallVec<[Var; 4]> =
            self.vars.iter().chain(&other.vars).copied().filter(|&var| var != link).collect();
        let is_tree = self.vars.iter().all(|&var| var == link || other.column_of(var).is_none());
        if vars.len() > 4 || !is_tree || self.tuples.len().max(other.tuples.len()) > most_tuples {
            return Ok(None);
        }
        let [own_link, other_link] =
            [self, other].map(|gate| gate.column_of(link).expect("both have the link"));
        let source = |&var: &Var| self.column_of(var).or(other.column_of(var).map(|column| 4 + column));
        let sources: SmallVec<[usize; 4]> = vars.iter().filter_map(source).collect();
        let mut joined = Self { vars, tuples: ClaimedVec::new(self.tuples.memory()) };
        for &first in &self.tuples {
            for &second in other.tuples.iter().filter(|second| second[other_link] == first[own_link]) {
                let both = [first, second];
                let value =
                    |column: usize| sources.get(column).map_or(0, |&source| both.as_flattened()[source]);
                joined.tuples.push(std::array::from_fn(value))?;
            }
        }
        joined.sort();
        Ok((joined.tuples.len() <= most_tuples).then_some(joined))
    }
}
