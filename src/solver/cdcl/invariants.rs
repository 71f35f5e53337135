//! Checks of the whole state of a search. They take time in proportion to its size, so they run only with the option
//! `search-checks-invariants`, which the tests set. Each holds whenever propagation has ended without a conflict.

use super::network::{NO_TABLE, Var};
use super::propagate::{Antecedent, NO_EVENT};
use super::search::{Search, domains_of};
use super::table::{Support, Table};
use super::values::Values;

fn are_equal<V: Values>(first: &V, second: &V) -> bool {
    first.is_within(second) && second.is_within(first)
}

impl<T: Table> Search<T> {
    #[cold]
    pub fn assert_invariants(&mut self) {
        self.assert_trail();
        self.assert_domains();
        self.assert_watches();
        // Levels that are out of order may have missed some propagation, and so may lazy tables.
        if self.lifting.is_none() {
            self.assert_clauses_propagated();
        }
        if !T::IS_LAZY {
            self.assert_arc_consistent();
        }
    }

    /// The trail is sorted by level, each level begins with its decision, and each variable's events are linked.
    fn assert_trail(&self) {
        assert!(self.noticed == self.trail.len() && self.propagated == self.trail.len());
        assert!(self.levels.is_sorted_by_key(|level| level.trail_len));
        let mut latest = vec![NO_EVENT; self.vars.len()];
        for (place, event) in (0..).zip(&self.trail) {
            let level = self.levels.partition_point(|level| level.trail_len <= place);
            assert_eq!(event.level as usize, level, "the level of event {place}");
            let begins_level = level > 0 && self.levels[level - 1].trail_len == place;
            assert!(event.antecedent != Antecedent::Decision || begins_level, "a decision at {place}");
            assert!(!event.removed.is_empty() && self.vars[event.var as usize].is_shared());
            assert_eq!(event.previous, std::mem::replace(&mut latest[event.var as usize], place));
        }
        assert!(self.vars.iter().map(|var| var.last_event).eq(latest));
    }

    /// A domain is the root domain less what its events removed, and no value was removed twice.
    fn assert_domains(&self) {
        for (var, (variable, domain)) in (0..).zip(self.vars.iter().zip(&self.domains)) {
            let removed = self.events_of(var).fold(T::Values::default(), |removed, event| {
                assert!(!removed.meets(&event.removed), "variable {var} lost a value twice");
                removed.or(&event.removed)
            });
            assert!(
                !domain.is_empty() && are_equal(domain, &variable.root_domain.minus(&removed)),
                "variable {var}"
            );
        }
        let is_open = |&var: &usize| self.vars[var].is_shared() && !self.domains[var].is_single();
        assert_eq!((0..self.vars.len()).filter(is_open).count(), self.open);
    }

    /// The watches are exactly the first two literals of the clauses, each in the right list.
    fn assert_watches(&self) {
        let mut watches = Vec::new();
        for (var, variable) in (0..).zip(&self.vars) {
            for (list, watch) in self.clauses.watches(variable.watched) {
                let watched = &self.clauses.literals(watch.clause)[..2];
                assert!(
                    watched
                        .iter()
                        .any(|literal| literal.var == var && are_equal(&literal.values, &watch.values))
                );
                assert_eq!(list == 0, watch.values.contains(0));
                watches.push((watch.clause, var));
            }
        }
        watches.sort_unstable();
        let watched_vars = |clause| {
            let [first, second]: [Var; 2] =
                std::array::from_fn(|index| self.clauses.literals(clause)[index].var);
            [(clause, first.min(second)), (clause, first.max(second))]
        };
        assert!(self.clauses.ids().flat_map(watched_vars).eq(watches));
    }

    /// Each clause is satisfied, or has two literals that have not failed.
    fn assert_clauses_propagated(&self) {
        for literals in self.clauses.ids().map(|clause| self.clauses.literals(clause)) {
            let open = literals.iter().filter(|literal| !literal.fails_in(&self.domains)).count();
            assert!(
                open >= 2 || literals.iter().any(|literal| literal.holds_in(&self.domains)),
                "{literals:?}"
            );
        }
    }

    /// No revision would remove a value from a shared variable.
    fn assert_arc_consistent(&mut self) {
        for (id, node) in self.network.nodes.iter().enumerate().filter(|(_, node)| node.table != NO_TABLE) {
            let (table, domains) = (&self.tables[node.table as usize], domains_of(&self.domains, node.scope));
            let support = table.support(self.network.filter(node), domains, &mut self.scratch);
            table.take_ticks(&mut self.scratch);
            let Support::Values { changed, .. } = support else { panic!("node {id} has no tuple") };
            let is_shared = |column: usize| self.vars[node.scope[column] as usize].is_shared();
            assert!((0..4).all(|column| changed >> column & 1 == 0 || !is_shared(column)), "node {id}");
        }
    }
}
