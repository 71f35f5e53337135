//! Why values went. Tables explain a removal only when asked: a value went because each tuple that holds it
//! had lost some other value earlier. Removals that the clause under way rests on already are not named again,
//! even later ones: those stay in the clause.

use super::network::{NodeId, Var};
use super::propagate::{Antecedent, NO_EVENT};
use super::table::{Quad, Table};
use super::values::Values;
use super::{Literal, Search};
use crate::solver::model::worker::Ticks;

const TICKS_PER_EXPLANATION: Ticks = 60;

impl<T: Table> Search<T> {
    /// Fills `causes` with removals among the first `before` events that made `reason` remove some values, or else fail.
    pub(super) fn explain(
        &mut self,
        reason: Antecedent,
        removed: Option<&Literal<T::Values>>,
        before: u32,
        causes: &mut Vec<Literal<T::Values>>,
    ) {
        causes.clear();
        self.effort.ticks += TICKS_PER_EXPLANATION;
        match reason {
            Antecedent::Decision | Antecedent::Fact => unreachable!("decisions and facts have no causes"),
            Antecedent::Clause(clause) => {
                let literals = self.clauses.literals(clause);
                self.effort.ticks += 4 * literals.len() as Ticks;
                for &Literal { var, ref values } in literals {
                    let values = values.and(&self.costly_values(var));
                    if !values.is_empty() && removed.is_none_or(|removed| removed.var != var) {
                        causes.push(Literal { var, values });
                    }
                }
            }
            Antecedent::Node(node) => self.explain_node(node, removed, before, causes),
        }
    }

    /// Blames the variables of the clause if it can, and then those that changed first.
    #[inline(always)]
    fn explain_node(
        &mut self,
        node: NodeId,
        removed: Option<&Literal<T::Values>>,
        before: u32,
        causes: &mut Vec<Literal<T::Values>>,
    ) {
        let node = &self.network.nodes[node as usize];
        let (mut assumed, mut needed) = (Quad::<T::Values>::default(), Quad::<T::Values>::default());
        let (mut order, mut reluctance, mut suspects) = ([0; 4], [0; 4], 0);
        for (column, var) in node.scope.into_iter().enumerate() {
            if let Some(own) = removed.filter(|removed| removed.var == var) {
                assumed[column] = own.values.clone();
                continue;
            }
            assumed[column] = self.costly_values(var);
            needed[column] = assumed[column].minus(&self.domains[var as usize]);
            let mut changed_at = self.vars[var as usize].last_event;
            while changed_at != NO_EVENT && changed_at >= before {
                let later = &self.trail[changed_at as usize];
                (needed[column], changed_at) = (needed[column].minus(&later.removed), later.previous);
            }
            if !needed[column].is_empty() {
                let is_new = self.analysis.marks[var as usize].needed.is_empty();
                reluctance[column] = u64::from(is_new) << 32 | u64::from(changed_at);
                let mut place = suspects;
                while place > 0 && reluctance[order[place - 1]] < reluctance[column] {
                    order[place] = order[place - 1];
                    place -= 1;
                }
                order[place] = column;
                suspects += 1;
            }
        }
        let table = &self.tables[node.table as usize];
        table.blame(self.network.filter(node), &assumed, &order[..suspects], &mut needed, &mut self.scratch);
        self.effort.ticks += 2 * table.take_ticks(&mut self.scratch);
        for &column in &order[..suspects] {
            if !needed[column].is_empty() {
                causes.push(Literal { var: node.scope[column], values: std::mem::take(&mut needed[column]) });
            }
        }
    }

    /// The values whose removal the clause cannot rest on without growing.
    #[inline(always)]
    fn costly_values(&self, var: Var) -> T::Values {
        self.vars[var as usize].root_domain.minus(&self.analysis.marks[var as usize].needed)
    }
}
