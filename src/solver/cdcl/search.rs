//! The state of a search, and its main loop: propagate, learn from a conflict, restart, decide.

use std::ops::Range;
use std::sync::Arc;

use super::agenda::Agenda;
use super::analyze::Analysis;
use super::clauses::Clauses;
use super::enumerate::Branch;
use super::export::{LearnedClause, Tracer};
use super::lift::Lifting;
use super::network::{Network, NodeId, Var};
use super::order::Order;
use super::propagate::{Antecedent, Event, Halt};
use super::restart::RestartState;
use super::strategy::Strategy;
use super::table::{Quad, Table};
use super::values::{Value, Values};
use super::variable::Variable;
use crate::collections::ClaimedVec;
use crate::limits::{Claim, Memory, OutOfMemory, Ticks};
use crate::solver::tuning::SearchTuning;
use crate::solver::turn::Effort;

/// The statement that a variable takes one of some values.
#[derive(Clone, Debug)]
pub struct Literal<V> {
    pub var: Var,
    pub values: V,
}

impl<V: Values> Literal<V> {
    #[inline(always)]
    pub fn holds_in(&self, domains: &[V]) -> bool {
        domains[self.var as usize].is_within(&self.values)
    }

    #[inline(always)]
    pub fn fails_in(&self, domains: &[V]) -> bool {
        !domains[self.var as usize].meets(&self.values)
    }
}

/// A decision level: its decision, and the state to return to when that is taken back. Level `n` is at index
/// `n - 1` of [`Search::levels`], since level 0, the *root*, has no decision.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub var: Var,
    pub value: Value,
    pub trail_len: u32,
    pub cursor: u32,
    pub open: u32,
    /// Whether it has events that would hold without its decision. See [`lift`](super::lift).
    pub is_out_of_order: bool,
}

#[derive(Debug)]
pub struct Search<T: Table> {
    pub tables: Arc<ClaimedVec<T>>,
    pub scratch: T::Scratch,
    pub network: Network,
    pub tuning: SearchTuning,

    /// The values that each variable has left.
    pub domains: ClaimedVec<T::Values>,
    pub vars: ClaimedVec<Variable<T::Values>>,
    pub trail: ClaimedVec<Event<T::Values>>,
    pub levels: ClaimedVec<Level>,
    /// The nodes that may have yet to be revised for the first time.
    pub unrevised: Range<NodeId>,
    /// Propagation reads the trail twice. The events before `noticed` have reached the clauses that watch their
    /// variable, and its nodes too if it has one value left. Those before `propagated` have reached all their nodes,
    /// or with lazy tables wait on the `agenda`.
    pub noticed: usize,
    pub propagated: usize,
    pub agenda: Agenda<u32>,
    /// The number of events that have left the trail. Added to a place on the trail, it gives a time that never
    /// repeats, by which a node can tell whether it has seen an event.
    pub clock_offset: u64,
    /// Made when the first level gets out of order.
    pub lifting: Option<Box<Lifting<T::Values>>>,

    pub clauses: Clauses<T::Values>,
    /// Made at the first conflict, which most small searches never have.
    pub analysis: Option<Box<Analysis<T::Values>>>,
    /// Clauses from other searches, which wait until this one is at the root.
    pub inbox: ClaimedVec<LearnedClause>,
    pub is_refuted: bool,

    pub strategy: Strategy,
    /// Counts the strategies so far. Saved phases hold only within one.
    pub run: u32,
    /// Every node of the strategy's sequence before this place is decided.
    pub cursor: u32,
    pub order: Order,
    /// The decisions that must come first, while solutions are being listed.
    pub path: ClaimedVec<Branch>,
    pub restarts: RestartState,
    pub reductions: u64,
    pub next_reduction: u64,

    /// The number of shared variables with several values: at first, now, and at least under this strategy.
    pub open_at_first: usize,
    pub open: usize,
    pub least_open: usize,
    /// The most levels at any conflict.
    pub deepest_conflict: usize,
    pub effort: Effort,

    /// What the sets in domains and on the trail hold on the heap, at most. Only a
    /// [`LargeSet`](super::large_set::LargeSet) does. It is claimed once a turn, not set by set.
    pub spilled_bytes: usize,
    pub spilled_claim: Claim,
    /// The cause of the last [`Halt::OutOfMemory`].
    pub shortage: Option<OutOfMemory>,
}

impl<T: Table> Search<T> {
    /// Searches until the work reaches `limit`. Returns whether there is a solution, if it finds out.
    /// After an error it cannot go on.
    pub fn search(&mut self, limit: Ticks, tracer: &mut dyn Tracer) -> Result<Option<bool>, OutOfMemory> {
        while !self.is_refuted {
            if let Some(conflict) = self.propagate(limit)? {
                self.learn(conflict, tracer)?;
                continue;
            }
            if self.effort.ticks >= limit {
                return Ok(None);
            }
            if self.tuning.checks_invariants {
                self.assert_invariants();
            }
            if self.effort.conflicts >= self.restarts.next_restart {
                self.restart(tracer)?;
            } else if self.levels.is_empty() && !self.inbox.is_empty() {
                self.import_clauses(limit, tracer)?;
            } else if let Some(&branch) = self.path.get(self.levels.len()) {
                if !self.follow(branch)? {
                    break;
                }
            } else if !self.decide_next()? {
                return Ok(Some(true));
            }
        }
        Ok(Some(false))
    }

    /// Learns a clause from a conflict, goes back to where that clause has one literal left, and asserts it.
    fn learn(&mut self, conflict: Antecedent, tracer: &mut dyn Tracer) -> Result<(), OutOfMemory> {
        if self.levels.is_empty() {
            self.is_refuted = true;
            return Ok(());
        }
        self.least_open = self.least_open.min(self.open);
        self.deepest_conflict = self.deepest_conflict.max(self.levels.len());
        self.save_target_phases();
        let mut analysis = match self.analysis.take() {
            Some(analysis) => analysis,
            None => Box::new(Analysis::new(self.vars.len(), self.memory())?),
        };
        let Some((glue, level)) = self.analyze(conflict, &mut analysis)? else {
            self.is_refuted = true;
            return Ok(());
        };
        self.effort.conflicts += 1;
        self.backtrack(self.levels.len() - 1);
        let clause = &analysis.clause;
        let number = Self::export(clause, glue, tracer)?;
        if let [fact] = &clause[..] {
            self.assert_fact(fact)?;
        } else {
            self.return_to(level)?;
            let antecedent = Antecedent::Clause(self.add_clause(clause, glue, true, number)?);
            self.trail.reserve(1)?;
            self.narrow(clause[0].var, &clause[0].values, antecedent);
        }
        self.analysis = Some(analysis);
        self.order.decay(self.restarts.activity_decay(&self.tuning));
        Ok(())
    }

    #[cold]
    fn restart(&mut self, tracer: &mut dyn Tracer) -> Result<(), OutOfMemory> {
        let conflicts = self.effort.conflicts;
        self.restarts.restart(conflicts, &self.tuning);
        self.backtrack(0);
        if conflicts >= self.next_reduction {
            self.reductions += 1;
            self.next_reduction = conflicts
                + self.tuning.reduction_interval
                + self.tuning.reduction_growth * self.reductions.isqrt();
            self.reduce_clauses(false, tracer)?;
        }
        Ok(())
    }

    /// Starts from the root again with another strategy, and keeps only the best of its clauses.
    pub fn change_strategy(
        &mut self,
        strategy: Strategy,
        tracer: &mut dyn Tracer,
    ) -> Result<(), OutOfMemory> {
        self.backtrack(0);
        // A clause may be deleted only while none is the antecedent of an event.
        if self.trail.is_empty() {
            self.reduce_clauses(true, tracer)?;
        }
        self.order.forget();
        self.restarts = RestartState::new(
            strategy.restart_policy,
            self.effort.conflicts,
            self.restarts.mode + 1,
            &self.tuning,
        );
        self.strategy = strategy;
        self.run += 1;
        self.cursor = 0;
        self.least_open = self.open;
        Ok(())
    }

    pub fn memory(&self) -> &Memory {
        self.domains.memory()
    }

    /// Keeps a shortage aside, so that the results of propagation stay small enough for a register.
    #[cold]
    pub fn halt_for(&mut self, shortage: OutOfMemory) -> Halt {
        self.shortage = Some(shortage);
        Halt::OutOfMemory
    }
}

#[inline(always)]
pub fn domains_of<V>(domains: &[V], [a, b, c, d]: Quad<Var>) -> Quad<&V> {
    [&domains[a as usize], &domains[b as usize], &domains[c as usize], &domains[d as usize]]
}
