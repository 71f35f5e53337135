//! The causes of a removal, found when conflict analysis asks for them.
//!
//! A node removed a value because each tuple with that value had lost one of its other values before. Any choice of one
//! lost value for each of those tuples is an explanation, and a good choice adds little to the clause. So removals that
//! the clause rests on already are free, even if they came later than the one explained, since they stay in the clause.

use super::analyze::{Analysis, Marks};
use super::network::{NodeId, Var};
use super::propagate::{Antecedent, NO_EVENT};
use super::search::{Literal, Search};
use super::table::{Quad, Table};
use super::values::Values;
use crate::limits::{OutOfMemory, Ticks};

const TICKS_PER_EXPLANATION: Ticks = 60;

impl<T: Table> Search<T> {
    /// Fills `analysis.causes` with the removals, among the first `before` events, that made `antecedent` remove some
    /// values, or without `removed` made it fail. Those that are needed already are left out.
    pub fn explain(
        &mut self,
        antecedent: Antecedent,
        removed: Option<&Literal<T::Values>>,
        before: u32,
        analysis: &mut Analysis<T::Values>,
    ) -> Result<(), OutOfMemory> {
        analysis.causes.clear();
        self.effort.ticks += TICKS_PER_EXPLANATION;
        match antecedent {
            Antecedent::Decision | Antecedent::Fact => unreachable!("decisions and facts have no causes"),
            Antecedent::Clause(clause) => {
                let literals = self.clauses.literals(clause);
                self.effort.ticks += 4 * literals.len() as Ticks;
                analysis.causes.reserve(literals.len())?;
                for &Literal { var, ref values } in literals {
                    let values = values.and(&self.not_yet_needed(var, &analysis.marks));
                    if !values.is_empty() && removed.is_none_or(|removed| removed.var != var) {
                        analysis.causes.push_reserved(Literal { var, values });
                    }
                }
            }
            Antecedent::Node(node) => {
                analysis.causes.reserve(4)?;
                self.explain_node(node, removed, before, analysis);
            }
        }
        Ok(())
    }

    /// Blames the variables that are in the clause already if it can, and then those that changed first.
    #[inline(always)]
    fn explain_node(
        &mut self,
        node: NodeId,
        removed: Option<&Literal<T::Values>>,
        before: u32,
        Analysis { marks, causes, .. }: &mut Analysis<T::Values>,
    ) {
        let node = &self.network.nodes[node as usize];
        // The tuples to be ruled out are those that fit `assumed`, and the values in `lost` may be blamed for that.
        let (mut assumed, mut lost) = (Quad::<T::Values>::default(), Quad::<T::Values>::default());
        // The first `suspects` entries of `order` are the columns with a loss, from the dearest to blame down.
        let (mut order, mut price, mut suspects) = ([0; 4], [0; 4], 0);
        for (column, var) in node.scope.into_iter().enumerate() {
            if let Some(own) = removed.filter(|removed| removed.var == var) {
                assumed[column] = own.values.clone();
                continue;
            }
            assumed[column] = self.not_yet_needed(var, marks);
            lost[column] = assumed[column].minus(&self.domains[var as usize]);
            let mut changed_at = self.vars[var as usize].last_event;
            while changed_at != NO_EVENT && changed_at >= before {
                let later = &self.trail[changed_at as usize];
                (lost[column], changed_at) = (lost[column].minus(&later.removed), later.previous);
            }
            if !lost[column].is_empty() {
                let is_new_to_clause = marks[var as usize].needed.is_empty();
                price[column] = u64::from(is_new_to_clause) << 32 | u64::from(changed_at);
                let mut place = suspects;
                while place > 0 && price[order[place - 1]] < price[column] {
                    order[place] = order[place - 1];
                    place -= 1;
                }
                order[place] = column;
                suspects += 1;
            }
        }
        let table = &self.tables[node.table as usize];
        table.blame(self.network.filter(node), &assumed, &order[..suspects], &mut lost, &mut self.scratch);
        self.effort.ticks += 2 * table.take_ticks(&mut self.scratch);
        for &column in &order[..suspects] {
            if !lost[column].is_empty() {
                causes.push_reserved(Literal {
                    var: node.scope[column],
                    values: std::mem::take(&mut lost[column]),
                });
            }
        }
    }

    /// The values whose removal the clause cannot rest on without growing.
    #[inline(always)]
    fn not_yet_needed(&self, var: Var, marks: &[Marks<T::Values>]) -> T::Values {
        self.vars[var as usize].root_domain.minus(&marks[var as usize].needed)
    }
}
