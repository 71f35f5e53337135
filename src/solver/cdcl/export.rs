//! Learned clauses as others see them: a proof, an observer, or another search of the same network.

use smallvec::SmallVec;

use super::network::Var;
use super::search::{Literal, Search};
use super::table::Table;
use super::values::{Value, Values};
use crate::collections::ClaimedVec;
use crate::limits::{OutOfMemory, Ticks};

const TICKS_PER_IMPORTED_LITERAL: Ticks = 40;

/// A clause, whatever kind of set its search uses.
#[derive(Clone, Debug, Default)]
pub struct LearnedClause {
    pub glue: u16,
    /// For each literal: its variable, whether it says "none of" rather than "one of", and where its values end.
    literals: SmallVec<[(Var, bool, u32); 8]>,
    values: SmallVec<[Value; 24]>,
}

impl LearnedClause {
    /// Whether it holds nothing on the heap. Only such clauses are worth passing to another search.
    pub fn is_short(&self) -> bool {
        !self.literals.spilled() && !self.values.spilled()
    }

    /// The same clause about other variables, which must be distinct.
    pub fn renamed(&self, new_name: impl Fn(Var) -> Var) -> Self {
        let mut copy = self.clone();
        copy.literals.iter_mut().for_each(|(var, ..)| *var = new_name(*var));
        copy
    }

    /// Each variable, whether it takes none of some values rather than one, and those values.
    pub fn literals(&self) -> impl ExactSizeIterator<Item = (Var, bool, &[Value])> {
        let mut start = 0;
        self.literals.iter().map(move |&(var, negated, end)| {
            (var, negated, &self.values[std::mem::replace(&mut start, end as usize)..end as usize])
        })
    }
}

/// Hears of every clause that a search takes up or deletes.
pub trait Tracer {
    /// Whether to call [`add`](Self::add) for a clause with this glue.
    fn wants(&self, glue: u16) -> bool;

    /// Returns the number by which the clause can be deleted.
    fn add(&mut self, clause: &LearnedClause) -> Result<u64, OutOfMemory>;

    fn delete(&mut self, number: u64) -> Result<(), OutOfMemory>;
}

/// Nobody listens.
impl Tracer for () {
    fn wants(&self, _: u16) -> bool {
        false
    }

    fn add(&mut self, _: &LearnedClause) -> Result<u64, OutOfMemory> {
        Ok(0)
    }

    fn delete(&mut self, _: u64) -> Result<(), OutOfMemory> {
        Ok(())
    }
}

impl<T: Table> Search<T> {
    /// Tells the tracer of a new clause, and returns its number there.
    pub fn export(
        literals: &[Literal<T::Values>],
        glue: u16,
        tracer: &mut dyn Tracer,
    ) -> Result<u64, OutOfMemory> {
        if !tracer.wants(glue) {
            return Ok(0);
        }
        let mut clause = LearnedClause { glue, ..LearnedClause::default() };
        for Literal { var, values } in literals {
            match values.exclusions() {
                Some(excluded) => clause.values.extend_from_slice(excluded),
                None => clause.values.extend(values.members()),
            }
            clause.literals.push((*var, values.exclusions().is_some(), clause.values.len() as u32));
        }
        tracer.add(&clause)
    }

    /// Adds clauses from the inbox until the work reaches `limit`. The search must be at the root.
    pub fn import_clauses(&mut self, limit: Ticks, tracer: &mut dyn Tracer) -> Result<(), OutOfMemory> {
        let mut literals = ClaimedVec::new(self.memory());
        while self.effort.ticks < limit
            && let Some(clause) = self.inbox.pop()
        {
            let literal_of = |(var, negated, values): (Var, bool, &[Value])| {
                let values =
                    values.iter().fold(T::Values::default(), |set, &value| set.or(&Values::of(value)));
                Literal {
                    var,
                    values: if negated { self.domains[var as usize].minus(&values) } else { values },
                }
            };
            literals.clear();
            literals.extend(
                clause.literals().map(literal_of).filter(|literal| !literal.fails_in(&self.domains)),
            )?;
            self.effort.ticks += TICKS_PER_IMPORTED_LITERAL * clause.literals().len() as Ticks;
            if !literals.iter().any(|literal| literal.holds_in(&self.domains)) {
                // With the worst glue, the tracer does not pass it on again.
                let number = Self::export(&literals, u16::MAX, tracer)?;
                self.add_at_root(&literals, clause.glue, true, number)?;
            }
        }
        if self.inbox.is_empty() {
            // The copies of one clause on a large torus can take much memory.
            drop(self.inbox.take());
        }
        Ok(())
    }
}
