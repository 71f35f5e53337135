//! Learned clauses as others see them: a proof, an observer, or another search of the same network.

use super::network::Var;
use super::table::Table;
use super::values::{Value, Values};
use super::{Literal, Search};

/// A clause, whatever kind of set its search uses.
#[derive(Clone, Debug, Default)]
pub struct LearnedClause {
    /// The number of decision levels that it spanned.
    pub glue: u16,
    /// Each variable, whether it takes none of its values rather than one, and where those end.
    literals: Vec<(Var, bool, usize)>,
    values: Vec<Value>,
}

impl LearnedClause {
    /// The same clause about other variables, which must be distinct.
    pub fn renamed(&self, new_name: impl Fn(Var) -> Var) -> Self {
        let literals =
            self.literals.iter().map(|&(var, negated, end)| (new_name(var), negated, end)).collect();
        Self { glue: self.glue, literals, values: self.values.clone() }
    }

    /// Each variable, whether it takes none of some values rather than one, and those values.
    pub fn literals(&self) -> impl Iterator<Item = (Var, bool, &[Value])> {
        let mut start = 0;
        self.literals.iter().map(move |&(var, negated, end)| {
            (var, negated, &self.values[std::mem::replace(&mut start, end)..end])
        })
    }
}

/// Hears of every clause that a search takes up or drops.
pub trait Tracer {
    /// Whether to call [`note`](Self::note) for a clause with this glue.
    fn wants(&self, glue: u16) -> bool;

    /// Returns a number for the clause.
    fn note(&mut self, learned: &LearnedClause) -> u64;

    fn forget(&mut self, number: u64);
}

/// Nobody listens.
impl Tracer for () {
    fn wants(&self, _: u16) -> bool {
        false
    }

    fn note(&mut self, _: &LearnedClause) -> u64 {
        0
    }

    fn forget(&mut self, _: u64) {}
}

impl<T: Table> Search<T> {
    /// Tells the tracer of a new clause, and returns its number there.
    pub(super) fn publish(
        &mut self,
        clause: &[Literal<T::Values>],
        glue: u16,
        tracer: &mut dyn Tracer,
    ) -> u64 {
        if !tracer.wants(glue) {
            return 0;
        }
        let learned = &mut self.analysis.learned;
        learned.glue = glue;
        learned.literals.clear();
        learned.values.clear();
        for Literal { var, values } in clause {
            match values.exclusions() {
                Some(excluded) => learned.values.extend_from_slice(excluded),
                None => learned.values.extend(values.members()),
            }
            learned.literals.push((*var, values.exclusions().is_some(), learned.values.len()));
        }
        tracer.note(learned)
    }

    /// Adds the clauses of other searches. This one must be at the root.
    pub(super) fn import_clauses(&mut self, tracer: &mut dyn Tracer) {
        for learned in std::mem::take(&mut self.inbox) {
            let literal_of = |(var, negated, values): (Var, bool, &[Value])| {
                let values =
                    values.iter().fold(T::Values::default(), |set, &value| set.or(&Values::of(value)));
                Literal {
                    var,
                    values: if negated { self.domains[var as usize].minus(&values) } else { values },
                }
            };
            let clause: Vec<_> = learned
                .literals()
                .map(literal_of)
                .filter(|literal| !literal.fails_in(&self.domains))
                .collect();
            if clause.iter().any(|literal| literal.holds_in(&self.domains)) {
                continue;
            }
            // With the worst glue, the tracer does not pass it on again.
            let number = self.publish(&clause, u16::MAX, tracer);
            self.adopt(&clause, learned.glue, true, number);
        }
    }
}
