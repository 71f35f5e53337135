//! Conflict-driven search on a [`Network`]. It is the one search of the optimized solver: it gets
//! what a sweep leaves of a region, or a whole grid of cells.

mod analyze;
mod clauses;
mod enumerate;
mod network;
mod order;
mod propagate;
mod share;
mod table;

use std::hash::BuildHasher;
use std::ops::Range;

use analyze::Analysis;
use clauses::Clauses;
use enumerate::Branch;
pub use network::{NO_NODE, Network, NodeId, Var};
use order::Order;
use propagate::{Event, NO_EVENT, Reason};
use rustc_hash::FxBuildHasher;
pub use share::Lessons;
pub use table::{MAX_VALUES, Quad, Table, Values, bits, members, words_for};

use crate::wang::buffer;

/// The conflicts before the first restart. A tiling grows best in one piece, and a restart scatters
/// the decisions; but a search that takes longer than this is probably building a refutation.
/// Unit tests scale the three intervals down, so that small problems lose and share clauses too.
const FIRST_RESTART: u64 = if cfg!(test) { 4 } else { 2000 };
const RESTART_INTERVAL: u64 = if cfg!(test) { 2 } else { 200 };
/// The clauses are thinned out at intervals of `FIRST_RESTART`, which grow by this times the square
/// root of their number.
const REDUCTION_GROWTH: u64 = if cfg!(test) { 1 } else { 300 };

/// The statement that a variable takes one of some values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Literal {
    pub var: Var,
    pub values: Values,
}

impl Literal {
    fn holds_in(self, domains: &[Values]) -> bool {
        domains[self.var as usize] & !self.values == 0
    }

    fn fails_in(self, domains: &[Values]) -> bool {
        domains[self.var as usize] & self.values == 0
    }
}

#[derive(Clone, Copy, Debug)]
struct Variable {
    nodes: [NodeId; 2],
    last_event: u32,
    watched: u32,
    root_domain: Values,
    /// The value to try first: the one that it last had (Pipatsrisawat and Darwiche).
    phase: Values,
}

/// A decision, and the state to return to when it is taken back.
#[derive(Clone, Copy, Debug)]
struct Level {
    decision: Literal,
    trail_len: u32,
    cursor: u32,
}

/// How much searching has been done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub decisions: u64,
    pub conflicts: u64,
    /// Steps of roughly equal cost. Budgets count these and not time, so that runs repeat exactly.
    pub work: u64,
}

impl std::ops::AddAssign for Effort {
    fn add_assign(&mut self, other: Self) {
        self.decisions += other.decisions;
        self.conflicts += other.conflicts;
        self.work += other.work;
    }
}

#[derive(Clone, Debug)]
pub struct Search<'a> {
    network: Network<'a>,
    vars: Vec<Variable>,
    trail: Vec<Event>,
    levels: Vec<Level>,
    /// The nodes that have yet to be revised for the first time.
    unrevised: Range<NodeId>,
    /// The events before this one have been propagated.
    propagated: usize,
    /// Added to a trail position, this gives a time that never repeats.
    clock_offset: u64,
    clauses: Clauses,
    analysis: Analysis,
    order: Order,
    /// The decisions that must come first, while solutions are being listed.
    path: Vec<Branch>,
    /// Clauses for other searches, if there are any, and from them.
    outbox: Option<Lessons>,
    inbox: Lessons,
    refuted: bool,
    next_restart: u64,
    reductions: u64,
    next_reduction: u64,
    longest_trail: usize,
    pub effort: Effort,
}

impl<'a> Search<'a> {
    /// `sequence` lists all nodes, in the order in which to decide them.
    pub fn new(network: Network<'a>, sequence: impl IntoIterator<Item = NodeId>) -> Self {
        let unlinked = |&root_domain: &Values| Variable {
            nodes: [NO_NODE; 2],
            last_event: NO_EVENT,
            watched: 0,
            root_domain,
            phase: 0,
        };
        let (mut vars, mut trail) = (Vec::new(), Vec::new());
        buffer::reserve(&mut vars, network.domains.len());
        vars.extend(network.domains.iter().map(unlinked));
        // A variable loses each of its values once at most, and usually several together.
        buffer::reserve(&mut trail, 4 * vars.len());
        // A variable with one node needs no decision: any tuple that the node has left will do.
        let mut shared = Vec::with_capacity(vars.len());
        for node in sequence {
            for &var in network.scope(node) {
                let nodes = &mut vars[var as usize].nodes;
                if nodes[0] == NO_NODE {
                    nodes[0] = node;
                } else if nodes[1] == NO_NODE {
                    nodes[1] = node;
                    shared.push(var);
                }
            }
        }
        Self {
            effort: Effort::default(),
            unrevised: 0..network.nodes.len() as NodeId,
            trail,
            network,
            vars,
            levels: Vec::new(),
            propagated: 0,
            clock_offset: 0,
            clauses: Clauses::default(),
            analysis: Analysis::default(),
            order: Order::new(shared),
            path: Vec::new(),
            outbox: None,
            inbox: Lessons::default(),
            refuted: false,
            next_restart: FIRST_RESTART,
            reductions: 0,
            next_reduction: 0,
            longest_trail: 0,
        }
    }

    /// Searches for about `budget` more work. Returns whether there is a solution, if it finds out.
    pub fn run(&mut self, budget: u64) -> Option<bool> {
        let limit = self.effort.work.saturating_add(budget);
        while !self.refuted {
            if let Err(conflict) = self.propagate(limit) {
                self.learn(conflict);
            } else if self.effort.work >= limit {
                return None;
            } else if self.effort.conflicts >= self.next_restart {
                self.restart();
            } else if let Some(&Branch { literal, .. }) = self.path.get(self.levels.len()) {
                if self.fails(literal) {
                    break;
                }
                self.decide(literal);
            } else if let Some(var) = self.order.next(&self.network.domains) {
                let domain = self.network.domains[var as usize];
                let saved = self.vars[var as usize].phase & domain;
                self.decide(Literal {
                    var,
                    values: if saved != 0 { saved } else { domain & domain.wrapping_neg() },
                });
            } else {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Propagates without deciding anything. False on a conflict.
    #[cfg(feature = "micro")]
    pub fn propagate_fully(&mut self) -> bool {
        self.propagate(u64::MAX).is_ok()
    }

    /// Starts from the root again, preferring values that depend on `seed`.
    pub fn scramble(&mut self, seed: u64) {
        self.backtrack(0);
        for (index, var) in self.vars.iter_mut().enumerate() {
            let choice = FxBuildHasher.hash_one((seed, index, seed)) >> 32;
            let value =
                bits(var.root_domain.into()).nth(choice as usize % var.root_domain.count_ones() as usize);
            var.phase = value.map_or(0, |value| 1 << value);
        }
    }

    /// The most values that it has ruled out at once without a conflict, per node: how close it came.
    pub fn progress(&self) -> f32 {
        self.longest_trail as f32 / self.node_count() as f32
    }

    pub fn node_count(&self) -> usize {
        self.network.nodes.len()
    }

    pub fn table(&self, node: NodeId) -> &'a Table {
        self.network.table(node)
    }

    /// In a solution, the node's first tuple that fits.
    pub fn chosen_tuple(&self, node: NodeId) -> usize {
        self.tuple_from(node, 0).expect("a solved node has a tuple")
    }

    /// The node's first tuple that fits and is numbered `first` or higher.
    pub fn tuple_from(&self, node: NodeId, first: usize) -> Option<usize> {
        self.network.tuple_from(node, first)
    }

    fn holds(&self, literal: Literal) -> bool {
        literal.holds_in(&self.network.domains)
    }

    fn fails(&self, literal: Literal) -> bool {
        literal.fails_in(&self.network.domains)
    }

    fn decide(&mut self, decision: Literal) {
        self.effort.decisions += 1;
        self.levels.push(Level { decision, trail_len: self.trail.len() as u32, cursor: self.order.cursor() });
        if !self.holds(decision) {
            self.narrow(decision, Reason::Decision);
        }
    }

    fn learn(&mut self, conflict: Reason) {
        let Some(top) = self.levels.last() else {
            self.refuted = true;
            return;
        };
        self.effort.conflicts += 1;
        self.longest_trail = self.longest_trail.max(top.trail_len as usize);
        let (glue, level) = self.analyze(conflict);
        self.backtrack(level);
        let clause = std::mem::take(&mut self.analysis.clause);
        if let Some(outbox) = &mut self.outbox {
            outbox.offer(&clause, glue);
        }
        // A clause of one literal is asserted at the root, where reasons are never read.
        let reason = if clause.len() > 1 {
            Reason::Clause(self.add_clause(&clause, glue, true))
        } else {
            Reason::Decision
        };
        self.narrow(clause[0], reason);
        self.analysis.clause = clause;
        self.order.decay();
    }

    #[cold]
    fn restart(&mut self) {
        let conflicts = self.effort.conflicts;
        self.next_restart = conflicts + RESTART_INTERVAL;
        self.backtrack(0);
        if conflicts >= self.next_reduction {
            self.reductions += 1;
            self.next_reduction = conflicts + FIRST_RESTART + REDUCTION_GROWTH * self.reductions.isqrt();
            self.reduce_clauses();
        }
        self.take_lessons();
    }
}
