//! The search as the methods see it, whichever kind of table it is compiled for.

use std::sync::Arc;

use super::export::{LearnedClause, Tracer};
use super::network::{Consistent, Network, NodeId, Var};
use super::propagate::Antecedent;
use super::search::Search;
use super::strategy::Strategy;
use super::table::{Quad, Stored, Table};
use super::values::{Value, Values};
use crate::collections::ClaimedVec;
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::tuning::SearchTuning;
use crate::solver::turn::Turn;

const TICKS_PER_CHOSEN_TUPLE: Ticks = 8;

/// Stands for the tuple of a node that has no table, or that was not decided and has no tuple left.
pub const NO_TUPLE: u32 = u32::MAX;

/// The number of a tuple for each node.
pub type Solution = ClaimedVec<u32>;

/// After a method has returned an error, the search cannot go on.
pub trait Searcher: std::fmt::Debug + Send + Sync {
    /// Searches for about `budget`. Returns whether there is a solution, if it finds out.
    fn run(
        &mut self,
        budget: Ticks,
        turn: &mut Turn<'_>,
        tracer: &mut dyn Tracer,
    ) -> Result<Option<bool>, Reason>;

    /// Starts from the root again with another strategy.
    fn change_strategy(&mut self, strategy: Strategy, tracer: &mut dyn Tracer) -> Result<(), OutOfMemory>;

    /// The largest share of the open variables that has had one value at once, under this strategy.
    fn progress(&self) -> f32;

    /// The most decisions that it has had at a conflict.
    fn deepest_conflict(&self) -> usize;

    /// In a solution, the tuple that the strategy prefers among those that fit a node. Several fit if they differ only
    /// in variables that no other node shares.
    fn tuple_of(&self, node: NodeId) -> Option<usize>;

    /// In a solution, [`tuple_of`](Self::tuple_of) each node.
    fn solution(&self, turn: &mut Turn<'_>) -> Result<Solution, Reason>;

    /// In a solution, replaces `tuples` with the first that fits each node, and `loose` with the nodes that have more.
    fn first_tuples(
        &self,
        tuples: &mut Solution,
        loose: &mut ClaimedVec<NodeId>,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason>;

    /// In a solution, the node's first tuple that fits and is numbered `first` or higher.
    fn tuple_from(&self, node: NodeId, first: usize) -> Option<usize>;

    fn values_of(&self, node: NodeId, tuple: usize) -> Quad<Value>;

    /// The value of a variable that nodes share, if it has just one left.
    fn value_of(&self, var: Var) -> Option<Value>;

    /// At the root, holds a variable to one of its values. A variable that no two nodes share stays as it is.
    fn hold(&mut self, var: Var, value: Value) -> Result<(), OutOfMemory>;

    /// After an answer, moves on to the solutions that have not been found yet, or returns false if there are none.
    /// With a `focus`, only those count that differ at its nodes.
    fn take_next_path(&mut self, focus: Option<&[NodeId]>) -> Result<bool, OutOfMemory>;

    /// Takes a clause that follows from the same network. It is added at the next restart.
    fn import(&mut self, clause: LearnedClause) -> Result<(), OutOfMemory>;

    #[cfg(feature = "micro")]
    fn revise(&mut self, node: NodeId) -> bool;
}

impl Network {
    /// A search of this network. It starts from the `consistent` domains if there are any, and else from all values.
    pub(crate) fn into_search(
        self,
        consistent: Option<Consistent<'_>>,
        strategy: Strategy,
        tuning: SearchTuning,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Searcher>, Reason> {
        macro_rules! search_on {
            ($tables:expr) => {
                Box::new(Search::new(Arc::clone($tables), self, consistent, strategy, tuning, turn)?)
            };
        }
        Ok(match &self.tables.stored {
            Stored::Narrow(tables) => search_on!(tables),
            Stored::Medium(tables) => search_on!(tables),
            Stored::Wide(tables) => search_on!(tables),
            Stored::Sparse(tables) => search_on!(tables),
        })
    }
}

impl<T: Table> Searcher for Search<T> {
    fn run(
        &mut self,
        budget: Ticks,
        turn: &mut Turn<'_>,
        tracer: &mut dyn Tracer,
    ) -> Result<Option<bool>, Reason> {
        /// So little work allocates no more than the memory that stays in reserve.
        const BETWEEN_CLAIMS: Ticks = 200_000;
        let end = self.effort.ticks.saturating_add(budget.max(1));
        loop {
            self.spilled_claim.resize((self.spilled_bytes + self.clauses.spilled_bytes) as u64)?;
            let before = self.effort;
            let verdict = self.search(end.min(before.ticks + BETWEEN_CLAIMS), tracer);
            turn.add(self.effort - before);
            if verdict != Ok(None) || self.effort.ticks >= end {
                return Ok(verdict?);
            }
            turn.spend(0)?;
        }
    }

    fn change_strategy(&mut self, strategy: Strategy, tracer: &mut dyn Tracer) -> Result<(), OutOfMemory> {
        self.change_strategy(strategy, tracer)
    }

    fn progress(&self) -> f32 {
        1.0 - self.least_open.min(self.open) as f32 / self.open_at_first.max(1) as f32
    }

    fn deepest_conflict(&self) -> usize {
        self.deepest_conflict
    }

    fn tuple_of(&self, node: NodeId) -> Option<usize> {
        self.preferred_tuple(node).0
    }

    fn solution(&self, turn: &mut Turn<'_>) -> Result<Solution, Reason> {
        let mut tuples = ClaimedVec::with_capacity(self.network.nodes.len(), self.memory())?;
        for node in 0..self.network.nodes.len() as NodeId {
            let (tuple, ticks) = self.preferred_tuple(node);
            turn.spend(TICKS_PER_CHOSEN_TUPLE * Self::TICKS_PER_SET + ticks)?;
            tuples.push_reserved(tuple.map_or(NO_TUPLE, |tuple| tuple as u32));
        }
        Ok(tuples)
    }

    fn first_tuples(
        &self,
        tuples: &mut Solution,
        loose: &mut ClaimedVec<NodeId>,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        tuples.clear();
        tuples.reserve(self.network.nodes.len())?;
        loose.clear();
        for node in 0..self.network.nodes.len() as NodeId {
            turn.spend(TICKS_PER_CHOSEN_TUPLE * Self::TICKS_PER_SET)?;
            let (first, has_more) = self.tuples_from(node, 0);
            tuples.push_reserved(first.map_or(NO_TUPLE, |tuple| tuple as u32));
            if has_more {
                loose.push(node)?;
            }
        }
        Ok(())
    }

    fn tuple_from(&self, node: NodeId, first: usize) -> Option<usize> {
        self.tuples_from(node, first).0
    }

    fn values_of(&self, node: NodeId, tuple: usize) -> Quad<Value> {
        self.tables[self.network.nodes[node as usize].table as usize].tuple(tuple)
    }

    fn value_of(&self, var: Var) -> Option<Value> {
        let domain = &self.domains[var as usize];
        (self.vars[var as usize].is_shared() && domain.is_single()).then(|| domain.lowest())
    }

    fn hold(&mut self, var: Var, value: Value) -> Result<(), OutOfMemory> {
        let domain = &self.domains[var as usize];
        assert!(self.levels.is_empty() && domain.contains(value));
        if self.vars[var as usize].is_shared() && !domain.is_single() {
            self.trail.reserve(1)?;
            self.narrow(var, &Values::of(value), Antecedent::Fact);
        }
        Ok(())
    }

    fn take_next_path(&mut self, focus: Option<&[NodeId]>) -> Result<bool, OutOfMemory> {
        self.take_next_path(focus)
    }

    fn import(&mut self, clause: LearnedClause) -> Result<(), OutOfMemory> {
        self.inbox.push(clause)
    }

    #[cfg(feature = "micro")]
    fn revise(&mut self, node: NodeId) -> bool {
        self.revise(node).is_ok()
    }
}
