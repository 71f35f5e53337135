//! Choosing a variable and a value, in the search's strategy.

use std::ops::ControlFlow;

use super::network::{NO_TABLE, NodeId, Var};
use super::propagate::Antecedent;
use super::strategy::Preference;
use super::table::Table;
use super::values::{Value, Values};
use super::{Level, Search};
use crate::solver::model::random::{mix, weighted_key};
use crate::solver::model::worker::Ticks;

const TICKS_PER_DECISION: Ticks = 25;

impl<T: Table> Search<T> {
    /// Decides a variable, unless all have one value left.
    #[inline(always)]
    pub(super) fn decide_next(&mut self) -> bool {
        let Some((var, node)) = self.next_variable() else { return false };
        let (variable, domain) = (&self.vars[var as usize], &self.domains[var as usize]);
        let value = if variable.target_mode == self.restarts.mode && domain.contains(variable.target) {
            variable.target
        } else if variable.phase_start == self.start && domain.contains(variable.phase) {
            variable.phase
        } else {
            self.preferred_value(var, node)
        };
        self.open_level(var, value);
        self.narrow(var, &Values::of(value), Antecedent::Decision);
        true
    }

    #[inline(always)]
    pub(super) fn open_level(&mut self, var: Var, value: Value) {
        self.effort.decisions += 1;
        self.effort.ticks += TICKS_PER_DECISION;
        let trail_len = self.trail.len().try_into().expect("the trail fits the memory that was claimed");
        self.levels.push(Level {
            var,
            value,
            trail_len,
            cursor: self.cursor,
            open: self.open as u32,
            is_mixed: false,
        });
    }

    /// An open variable, and the node for whose sake it is decided.
    #[inline(always)]
    fn next_variable(&mut self) -> Option<(Var, NodeId)> {
        if self.open == 0 {
            return None;
        }
        let (domains, vars, nodes) = (&self.domains, &self.vars, &self.network.nodes);
        if let Some(var) = self.order.next(|var| !domains[var as usize].is_single()) {
            return Some((var, vars[var as usize].nodes[0]));
        }
        let is_open = |&var: &Var| !domains[var as usize].is_single() && vars[var as usize].is_shared();
        let found = self.strategy.sequence.find(self.cursor, |id| {
            let node = Some(&nodes[id as usize]).filter(|node| node.table != NO_TABLE)?;
            Some((node.scope.into_iter().find(is_open)?, id))
        });
        let (place, choice) = found.expect("the sequence reaches every open variable");
        self.effort.ticks += 2 * Ticks::from(place - self.cursor);
        self.cursor = place;
        Some(choice)
    }

    #[inline(always)]
    fn preferred_value(&mut self, var: Var, node: NodeId) -> Value {
        // A sparse table may have no tuple left without knowing it yet.
        let Some(tuple) = self.preferred_tuple(node) else { return self.domains[var as usize].lowest() };
        let node = &self.network.nodes[node as usize];
        let column = node.scope.iter().position(|&other| other == var).expect("the variable is the node's");
        self.tables[node.table as usize].tuple(tuple)[column]
    }

    /// The tuple that the strategy likes best of those that fit.
    #[inline(always)]
    pub(super) fn preferred_tuple(&mut self, node: NodeId) -> Option<usize> {
        let mut looked_at = 0;
        let best = match &self.strategy.preference {
            Preference::First => return self.tuple_from(node, 0),
            Preference::Last => self.least_tuple(node, &mut looked_at, |tuple| !(tuple as u64)),
            &Preference::Shuffled(seed) => {
                self.least_tuple(node, &mut looked_at, |tuple| mix(seed, tuple as u64))
            }
            Preference::Drawn { seed, weights } => {
                let draw = mix(mix(*seed, self.effort.decisions), node.into());
                self.least_tuple(node, &mut looked_at, |tuple| match weights {
                    Some(weights) => weighted_key(mix(draw, tuple as u64), weights[tuple]),
                    None => mix(draw, tuple as u64),
                })
            }
        };
        self.effort.ticks += 3 * looked_at;
        best
    }

    #[inline(always)]
    fn least_tuple(&self, node: NodeId, looked_at: &mut Ticks, key: impl Fn(usize) -> u64) -> Option<usize> {
        let mut best = (u64::MAX, None);
        self.find_tuple(node, |tuple| {
            *looked_at += 1;
            let key = key(tuple);
            if key <= best.0 {
                best = (key, Some(tuple));
            }
            ControlFlow::Continue(())
        });
        best.1
    }

    /// A tuple that fits and is numbered `first` or higher. In a solution it is the lowest such.
    #[inline(always)]
    pub(super) fn tuple_from(&self, node: NodeId, first: usize) -> Option<usize> {
        self.find_tuple(
            node,
            |tuple| if tuple >= first { ControlFlow::Break(()) } else { ControlFlow::Continue(()) },
        )
    }

    #[inline(always)]
    pub(super) fn find_tuple(
        &self,
        node: NodeId,
        visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Option<usize> {
        let node = &self.network.nodes[node as usize];
        let table = self.tables.get(node.table as usize)?;
        table.find_tuple(self.network.filter(node), self.domains_of(node.scope), visit)
    }
}
