//! Conflict-driven search on a [`Network`]. It is the one search of the optimized solver: it gets
//! what a sweep leaves of a region, a grid of cells or of blocks, a fold or a window.

mod analyze;
mod clauses;
mod decide;
mod dense;
mod enumerate;
mod explain;
mod export;
mod lift;
mod listed;
mod network;
mod order;
mod propagate;
mod restart;
mod searcher;
mod setup;
mod shrink;
mod sparse;
mod strategy;
mod table;
mod values;
mod variable;

use std::ops::Range;
use std::sync::Arc;

use analyze::Analysis;
use clauses::Clauses;
use enumerate::Branch;
pub use export::{LearnedClause, Tracer};
use lift::Lifting;
pub use network::{NO_NODE, NO_TABLE, Network, NodeId, Var};
use order::Order;
use propagate::{Antecedent, Event};
use restart::RestartState;
pub use searcher::{NO_TUPLE, Searcher};
pub use strategy::{Preference, RestartPolicy, Sequence, Strategy};
use table::Table;
pub use table::{Quad, Relation, TableSettings, Tables, words_for};
use values::Values;
pub use values::{Value, bits, members};
use variable::Variable;

use crate::solver::model::worker::{Effort, Ticks};

/// The numbers that steer a search.
#[derive(Clone, Copy, Debug)]
pub struct SearchSettings {
    /// The conflicts before the first restart. A tiling grows best in one piece, and a restart scatters
    /// the decisions; but a search that takes longer than this is probably building a refutation.
    pub first_restart: u64,
    /// The conflicts before clauses are shortened. That pays in a refutation, but not in a short search.
    pub first_shrink: u64,
    /// A level that is further back than so many is lifted to the top, rather than gone back to.
    pub longest_backjump: usize,
    /// The conflicts between later restarts. At least 1.
    pub restart_interval: u64,
    /// The same at a rapid restart_policy, from the start.
    pub focused_restart_interval: u64,
    /// The conflicts of the first mode at each restart_policy, where they alternate.
    pub mode_lengths: [u64; 2],
    /// The clauses are thinned out at intervals of `first_restart`, which grow by this times the square
    /// root of their number.
    pub reduction_growth: u64,
    /// What a conflict counts for beside the next one, between 0 and 1. A long memory keeps the
    /// decisions in one piece.
    pub activity_decay: f32,
    /// The same at a rapid restart_policy.
    pub focused_activity_decay: f32,
}

/// The statement that a variable takes one of some values.
#[derive(Clone, Debug)]
struct Literal<V> {
    var: Var,
    values: V,
}

impl<V: Values> Literal<V> {
    #[inline(always)]
    fn holds_in(&self, domains: &[V]) -> bool {
        domains[self.var as usize].is_within(&self.values)
    }

    #[inline(always)]
    fn fails_in(&self, domains: &[V]) -> bool {
        !domains[self.var as usize].meets(&self.values)
    }
}

/// A decision, and the state to return to when it is taken back.
#[derive(Clone, Copy, Debug)]
struct Level {
    var: Var,
    value: Value,
    trail_len: u32,
    cursor: u32,
    open: u32,
    /// Whether the levels below may lack consequences that it has.
    is_mixed: bool,
}

#[derive(Debug)]
struct Search<T: Table> {
    tables: Arc<[T]>,
    scratch: T::Scratch,
    network: Network,
    settings: SearchSettings,
    domains: Vec<T::Values>,
    vars: Vec<Variable<T::Values>>,
    trail: Vec<Event<T::Values>>,
    levels: Vec<Level>,
    /// The nodes that have yet to be revised for the first time.
    unrevised: Range<NodeId>,
    /// Nodes to revise again, since a mixed level has been taken back.
    stale: Vec<NodeId>,
    /// Whether no level has been mixed yet.
    is_in_order: bool,
    lifting: Lifting<T::Values>,
    /// The events before the first have reached their clauses, and their nodes if they left one value.
    /// Those before the second have reached all their nodes.
    noticed: usize,
    propagated: usize,
    /// Added to a trail position, this gives a time that never repeats.
    clock_offset: u64,
    clauses: Clauses<T::Values>,
    analysis: Analysis<T::Values>,
    strategy: Strategy,
    /// Counts the manners so far.
    start: u32,
    /// Every node of the sequence before this place is decided.
    cursor: u32,
    order: Order,
    /// The decisions that must come first, while solutions are being listed.
    path: Vec<Branch>,
    /// Clauses from other searches, for the next restart.
    inbox: Vec<LearnedClause>,
    refuted: bool,
    restarts: RestartState,
    reductions: u64,
    next_reduction: u64,
    /// The shared variables with several values: at first, now, and at best in this start.
    open_at_first: usize,
    open: usize,
    least_open: usize,
    /// The most levels at any conflict.
    deepest: usize,
    effort: Effort,
    /// The part of the effort that a caller has been told of.
    reported: Effort,
}

impl<T: Table> Search<T> {
    /// Searches until the work reaches `limit`. Returns whether there is a solution, if it finds out.
    fn search(&mut self, limit: Ticks, tracer: &mut dyn Tracer) -> Option<bool> {
        while !self.refuted {
            if let Err(conflict) = self.propagate(limit) {
                self.learn(conflict, tracer);
            } else if self.effort.ticks >= limit {
                return None;
            } else if self.effort.conflicts >= self.restarts.next_restart {
                self.restart(tracer);
            } else if let Some(&branch) = self.path.get(self.levels.len()) {
                if !self.follow(branch) {
                    break;
                }
            } else if !self.decide_next() {
                return Some(true);
            }
        }
        Some(false)
    }

    fn learn(&mut self, conflict: Antecedent, tracer: &mut dyn Tracer) {
        self.least_open = self.least_open.min(self.open);
        self.deepest = self.deepest.max(self.levels.len());
        self.aim();
        let Some((glue, level)) = self.analyze(conflict) else {
            self.refuted = true;
            return;
        };
        self.effort.conflicts += 1;
        self.backtrack(self.levels.len() - 1);
        let clause = std::mem::take(&mut self.analysis.clause);
        let number = self.publish(&clause, glue, tracer);
        if let [fact] = &clause[..] {
            self.assert_fact(fact);
        } else {
            self.return_to(level);
            let reason = Antecedent::Clause(self.add_clause(&clause, glue, true, number));
            self.narrow(clause[0].var, &clause[0].values, reason);
        }
        self.analysis.clause = clause;
        self.order.decay(if self.restarts.is_focused {
            self.settings.focused_activity_decay
        } else {
            self.settings.activity_decay
        });
    }

    #[cold]
    fn restart(&mut self, tracer: &mut dyn Tracer) {
        let (conflicts, settings) = (self.effort.conflicts, self.settings);
        self.restarts.restart(conflicts, &settings);
        self.backtrack(0);
        if conflicts >= self.next_reduction {
            self.reductions += 1;
            self.next_reduction =
                conflicts + settings.first_restart + settings.reduction_growth * self.reductions.isqrt();
            self.reduce_clauses(false, tracer);
        }
        self.import_clauses(tracer);
    }

    /// Starts from the root again in another strategy, with only the best of its clauses.
    fn begin(&mut self, strategy: Strategy, tracer: &mut dyn Tracer) {
        self.backtrack(0);
        // Clauses can go only where none is the reason for anything.
        if self.trail.is_empty() {
            self.reduce_clauses(true, tracer);
        }
        self.order.forget();
        self.restarts = RestartState::new(
            strategy.restart_policy,
            self.effort.conflicts,
            self.restarts.mode + 1,
            &self.settings,
        );
        self.strategy = strategy;
        self.start += 1;
        self.cursor = 0;
        self.least_open = self.open;
    }

    #[inline(always)]
    fn domains_of(&self, scope: Quad<Var>) -> Quad<&T::Values> {
        domains_of(&self.domains, scope)
    }
}

#[inline(always)]
fn domains_of<V>(domains: &[V], [a, b, c, d]: Quad<Var>) -> Quad<&V> {
    [&domains[a as usize], &domains[b as usize], &domains[c as usize], &domains[d as usize]]
}
