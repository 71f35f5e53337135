//! The search as the workers see it, whichever kind of table it runs on.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::export::{LearnedClause, Tracer};
use super::network::{Network, NodeId, Var};
use super::propagate::Antecedent;
use super::strategy::Strategy;
use super::table::{Quad, Stored, Table};
use super::values::{Value, Values};
use super::{Search, SearchSettings};
use crate::solver::model::worker::{Effort, Ticks};

/// Stands for the tuple of a node without a table.
pub const NO_TUPLE: u32 = u32::MAX;

pub trait Searcher: std::fmt::Debug + Send + Sync {
    /// Searches for about `budget` more work. Returns whether there is a solution, if it finds out.
    fn run(&mut self, budget: Ticks, effort: &mut Effort, tracer: &mut dyn Tracer) -> Option<bool>;

    /// Like [`run`](Self::run), but decides nothing. Returns whether every node keeps a tuple.
    fn propagate_root(&mut self, budget: Ticks, effort: &mut Effort) -> Option<bool>;

    /// Whether it has yet to propagate what the network itself says.
    fn is_setting_out(&self) -> bool;

    /// A copy, once it has propagated its root and before it does more.
    fn fork(&self) -> Box<dyn Searcher>;

    /// Starts from the root again in another strategy.
    fn begin(&mut self, strategy: Strategy, tracer: &mut dyn Tracer);

    /// The largest share of the variables that has had one value at once, in this strategy.
    fn progress(&self) -> f32;

    /// The most decisions that it has had at a conflict.
    fn deepest_conflict(&self) -> usize;

    /// The memory that its clauses may take before the next look.
    fn clause_bytes(&self) -> u64;

    /// In a solution, replaces `tuples` with a tuple that fits for each node.
    fn choose_tuples(&mut self, tuples: &mut Vec<u32>);

    /// Like [`choose_tuples`](Self::choose_tuples) with the first of each, and lists the nodes that have more.
    fn first_tuples(&self, tuples: &mut Vec<u32>, loose: &mut Vec<NodeId>);

    /// In a solution, the node's first tuple that fits and is numbered `first` or higher.
    fn tuple_from(&self, node: NodeId, first: usize) -> Option<usize>;

    /// Passes each tuple of the node that still fits to `visit`.
    fn for_each_tuple(&self, node: NodeId, visit: &mut dyn FnMut(usize));

    fn values_of(&self, node: NodeId, tuple: usize) -> Quad<Value>;

    /// Replaces `fitting` with the values of each tuple of the node that still fits.
    fn list_fitting(&self, node: NodeId, fitting: &mut Vec<Quad<Value>>);

    /// The values that a variable has left, in order, if nodes share it.
    fn values_left(&self, var: Var) -> Vec<Value>;

    /// At the root, holds a variable that nodes share to one of its values.
    fn hold(&mut self, var: Var, value: Value);

    /// After an answer, moves on to the solutions that have not been found yet, or returns false if
    /// there are none. With a `focus`, only those count that differ at its nodes.
    fn take_next_path(&mut self, focus: Option<&[NodeId]>) -> bool;

    /// Takes clauses that follow from the same network.
    fn import(&mut self, clauses: Vec<LearnedClause>);

    #[cfg(feature = "micro")]
    fn revise(&mut self, node: NodeId) -> bool;
}

impl Network {
    pub fn into_search(self, strategy: Strategy, settings: SearchSettings) -> Box<dyn Searcher> {
        match &self.tables.stored {
            Stored::Narrow(tables) => Box::new(Search::new(Arc::clone(tables), self, strategy, settings)),
            Stored::Medium(tables) => Box::new(Search::new(Arc::clone(tables), self, strategy, settings)),
            Stored::Wide(tables) => Box::new(Search::new(Arc::clone(tables), self, strategy, settings)),
            Stored::Sparse(tables) => Box::new(Search::new(Arc::clone(tables), self, strategy, settings)),
        }
    }
}

impl<T: Table> Search<T> {
    fn report(&mut self, effort: &mut Effort) {
        *effort += self.effort - std::mem::replace(&mut self.reported, self.effort);
    }
}

impl<T: Table> Searcher for Search<T> {
    fn run(&mut self, budget: Ticks, effort: &mut Effort, tracer: &mut dyn Tracer) -> Option<bool> {
        let verdict = self.search(self.effort.ticks.saturating_add(budget), tracer);
        self.report(effort);
        verdict
    }

    fn propagate_root(&mut self, budget: Ticks, effort: &mut Effort) -> Option<bool> {
        assert!(self.levels.is_empty());
        self.refuted = self.refuted || self.propagate(self.effort.ticks.saturating_add(budget)).is_err();
        self.report(effort);
        (self.refuted || !self.is_setting_out()).then_some(!self.refuted)
    }

    fn is_setting_out(&self) -> bool {
        !self.unrevised.is_empty() || (self.effort.decisions == 0 && self.propagated < self.trail.len())
    }

    fn fork(&self) -> Box<dyn Searcher> {
        Box::new(self.fork())
    }

    fn begin(&mut self, strategy: Strategy, tracer: &mut dyn Tracer) {
        self.begin(strategy, tracer);
    }

    fn progress(&self) -> f32 {
        1.0 - self.least_open.min(self.open) as f32 / self.open_at_first.max(1) as f32
    }

    fn deepest_conflict(&self) -> usize {
        self.deepest
    }

    fn clause_bytes(&self) -> u64 {
        self.clauses.bytes()
    }

    fn choose_tuples(&mut self, tuples: &mut Vec<u32>) {
        tuples.clear();
        let nodes = 0..self.network.nodes.len() as NodeId;
        tuples.extend(nodes.map(|node| self.preferred_tuple(node).map_or(NO_TUPLE, |tuple| tuple as u32)));
    }

    fn first_tuples(&self, tuples: &mut Vec<u32>, loose: &mut Vec<NodeId>) {
        tuples.clear();
        loose.clear();
        for node in 0..self.network.nodes.len() as NodeId {
            let mut first = NO_TUPLE;
            let second = self.find_tuple(node, |tuple| {
                if first != NO_TUPLE {
                    return ControlFlow::Break(());
                }
                first = tuple as u32;
                ControlFlow::Continue(())
            });
            tuples.push(first);
            loose.extend(second.map(|_| node));
        }
    }

    fn tuple_from(&self, node: NodeId, first: usize) -> Option<usize> {
        self.tuple_from(node, first)
    }

    fn for_each_tuple(&self, node: NodeId, visit: &mut dyn FnMut(usize)) {
        self.find_tuple(node, |tuple| {
            visit(tuple);
            ControlFlow::Continue(())
        });
    }

    fn values_of(&self, node: NodeId, tuple: usize) -> Quad<Value> {
        self.tables[self.network.nodes[node as usize].table as usize].tuple(tuple)
    }

    fn list_fitting(&self, node: NodeId, fitting: &mut Vec<Quad<Value>>) {
        fitting.clear();
        self.for_each_tuple(node, &mut |tuple| fitting.push(self.values_of(node, tuple)));
    }

    fn values_left(&self, var: Var) -> Vec<Value> {
        self.domains[var as usize].members().take_while(|_| self.vars[var as usize].is_shared()).collect()
    }

    fn hold(&mut self, var: Var, value: Value) {
        assert!(self.levels.is_empty() && self.domains[var as usize].contains(value));
        self.narrow(var, &Values::of(value), Antecedent::Fact);
    }

    fn take_next_path(&mut self, focus: Option<&[NodeId]>) -> bool {
        self.take_next_path(focus)
    }

    fn import(&mut self, mut clauses: Vec<LearnedClause>) {
        self.inbox.append(&mut clauses);
    }

    #[cfg(feature = "micro")]
    fn revise(&mut self, node: NodeId) -> bool {
        self.revise(node).is_ok()
    }
}
