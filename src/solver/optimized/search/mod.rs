//! Conflict-driven search on a [`Network`]. It is the one search of the optimized solver: it gets
//! what a sweep leaves of a region, a grid of cells or of blocks, a fold or a window.

mod analyze;
mod clauses;
mod decide;
mod dense;
mod enumerate;
mod explain;
mod lessons;
mod lift;
mod listed;
mod manner;
mod network;
mod order;
mod propagate;
mod searcher;
mod shrink;
mod sparse;
mod table;
mod tempo;
mod values;

use std::ops::Range;
use std::sync::Arc;

use analyze::Analysis;
use clauses::Clauses;
use enumerate::Branch;
pub use lessons::{Journal, Lesson};
use lift::Lifting;
pub use manner::{Manner, Pace, Preference, Sequence};
pub use network::{NO_NODE, NO_TABLE, Network, NodeId, Var};
use order::Order;
use propagate::{Event, NO_EVENT, Reason};
pub use searcher::{NO_TUPLE, Searcher};
use table::Table;
pub use table::{Quad, Relation, TableSettings, Tables, words_for};
use tempo::Tempo;
use values::Values;
pub use values::{Value, bits, members};

use super::technique::{Effort, Ticks};
use crate::wang::buffer;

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
    /// The same at a rapid pace, from the start.
    pub rapid_restart_interval: u64,
    /// The conflicts of the first spell at each pace, where they alternate.
    pub spells: [u64; 2],
    /// The clauses are thinned out at intervals of `first_restart`, which grow by this times the square
    /// root of their number.
    pub reduction_growth: u64,
    /// What a conflict counts for beside the next one, between 0 and 1. A long memory keeps the
    /// decisions in one piece.
    pub activity_decay: f32,
    /// The same at a rapid pace.
    pub rapid_activity_decay: f32,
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

const FAN: NodeId = 1 << 31;

#[derive(Clone, Debug)]
struct Variable<V> {
    /// If it has more than two, the second is [`FAN`] plus their place in the network's list.
    nodes: [NodeId; 2],
    last_event: u32,
    watched: u32,
    root_domain: V,
    /// The value to try first: the one that it last had (Pipatsrisawat and Darwiche), if that was
    /// in the current start.
    phase: Value,
    phase_start: u32,
    /// Its value in the largest assignment without a conflict of this spell, if it was in it (Biere and Fleury).
    target: Value,
    target_spell: u32,
}

impl<V> Variable<V> {
    /// A variable with one node is never narrowed or decided: any tuple that the node has left will do.
    #[inline(always)]
    fn is_shared(&self) -> bool {
        self.nodes[1] != NO_NODE
    }

    /// The nodes of a shared variable.
    #[inline(always)]
    fn nodes<'a>(&'a self, network: &'a Network) -> &'a [NodeId] {
        debug_assert!(self.is_shared());
        self.nodes[1].checked_sub(FAN).map_or(&self.nodes, |fan| &network.fans[fan as usize])
    }

    /// Returns whether that makes it shared.
    #[inline(always)]
    fn add_node(&mut self, node: NodeId, fans: &mut Vec<Vec<NodeId>>) -> bool {
        debug_assert!(!self.nodes.contains(&node), "a node's variables are distinct");
        let was_shared = self.is_shared();
        match self.nodes {
            [first, NO_NODE] => self.nodes[usize::from(first != NO_NODE)] = node,
            [_, fan] if fan >= FAN => fans[(fan - FAN) as usize].push(node),
            [first, second] => {
                self.nodes[1] = FAN + fans.len() as NodeId;
                fans.push(vec![first, second, node]);
            }
        }
        self.is_shared() != was_shared
    }

    #[inline(always)]
    fn node_other_than(&self, node: NodeId) -> NodeId {
        self.nodes[usize::from(self.nodes[0] == node)]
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

/// What it takes to set up a variable, with its share of the nodes.
const TICKS_PER_VARIABLE: Ticks = 20;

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
    manner: Manner,
    /// Counts the manners so far.
    start: u32,
    /// Every node of the sequence before this place is decided.
    cursor: u32,
    order: Order,
    /// The decisions that must come first, while solutions are being listed.
    path: Vec<Branch>,
    /// Clauses from other searches, for the next restart.
    inbox: Vec<Lesson>,
    refuted: bool,
    tempo: Tempo,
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
    fn new(tables: Arc<[T]>, mut network: Network, manner: Manner, settings: SearchSettings) -> Self {
        let sizes = std::mem::take(&mut network.sizes);
        let (mut domains, mut vars) = (Vec::new(), Vec::new());
        buffer::reserve(&mut domains, sizes.len());
        domains.extend(sizes.iter().map(|&size| T::Values::below(size)));
        let mut refuted = false;
        for (var, value) in std::mem::take(&mut network.fixed) {
            let domain = &mut domains[var as usize];
            match value.filter(|&value| domain.contains(value)) {
                Some(value) => *domain = Values::of(value),
                None => refuted = true,
            }
        }
        buffer::reserve(&mut vars, sizes.len());
        vars.extend(domains.iter().map(|domain| Variable {
            nodes: [NO_NODE; 2],
            last_event: NO_EVENT,
            watched: 0,
            root_domain: domain.clone(),
            phase: 0,
            phase_start: 0,
            target: 0,
            target_spell: 0,
        }));
        let mut open = 0;
        for (id, node) in (0..).zip(&network.nodes).filter(|(_, node)| node.table != NO_TABLE) {
            for var in node.scope.into_iter().filter(|&var| !domains[var as usize].is_single()) {
                open += usize::from(vars[var as usize].add_node(id, &mut network.fans));
            }
        }
        let effort = Effort { ticks: 1000 + TICKS_PER_VARIABLE * sizes.len() as Ticks, ..Effort::default() };
        Self { refuted, effort, ..Self::of_parts(tables, network, (domains, vars, open), manner, settings) }
    }

    /// A copy of a search that has propagated its root, and done no more.
    fn fork(&self) -> Self {
        assert!(self.effort.decisions == 0 && self.trail.is_empty() && self.unrevised.is_empty());
        let state = (buffer::copy_of(&self.domains), buffer::copy_of(&self.vars), self.open);
        let (tables, network) = (Arc::clone(&self.tables), self.network.fork());
        Self {
            unrevised: 0..0,
            clock_offset: self.clock_offset,
            ..Self::of_parts(tables, network, state, self.manner.clone(), self.settings)
        }
    }

    fn of_parts(
        tables: Arc<[T]>,
        network: Network,
        (domains, vars, open): (Vec<T::Values>, Vec<Variable<T::Values>>, usize),
        manner: Manner,
        settings: SearchSettings,
    ) -> Self {
        let (mut trail, mut levels) = (Vec::new(), Vec::new());
        // A variable loses each of its values once at most, and usually several together.
        buffer::reserve(&mut trail, 4 * open);
        buffer::reserve(&mut levels, open);
        Self {
            tables,
            scratch: Default::default(),
            unrevised: 0..network.nodes.len() as NodeId,
            network,
            settings,
            domains,
            vars,
            trail,
            levels,
            stale: Vec::new(),
            is_in_order: true,
            lifting: Lifting::default(),
            noticed: 0,
            propagated: 0,
            clock_offset: 0,
            clauses: Clauses::default(),
            analysis: Analysis::default(),
            tempo: Tempo::new(manner.pace, 0, 1, &settings),
            manner,
            start: 1,
            cursor: 0,
            order: Order::default(),
            path: Vec::new(),
            inbox: Vec::new(),
            refuted: false,
            reductions: 0,
            next_reduction: 0,
            open_at_first: open,
            open,
            least_open: open,
            deepest: 0,
            effort: Effort::default(),
            reported: Effort::default(),
        }
    }

    /// Searches until the work reaches `limit`. Returns whether there is a solution, if it finds out.
    fn search(&mut self, limit: Ticks, journal: &mut dyn Journal) -> Option<bool> {
        while !self.refuted {
            if let Err(conflict) = self.propagate(limit) {
                self.learn(conflict, journal);
            } else if self.effort.ticks >= limit {
                return None;
            } else if self.effort.conflicts >= self.tempo.next_restart {
                self.restart(journal);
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

    fn learn(&mut self, conflict: Reason, journal: &mut dyn Journal) {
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
        let number = self.publish(&clause, glue, journal);
        if let [fact] = &clause[..] {
            self.assert_fact(fact);
        } else {
            self.return_to(level);
            let reason = Reason::Clause(self.add_clause(&clause, glue, true, number));
            self.narrow(clause[0].var, &clause[0].values, reason);
        }
        self.analysis.clause = clause;
        self.order.decay(if self.tempo.is_rapid {
            self.settings.rapid_activity_decay
        } else {
            self.settings.activity_decay
        });
    }

    #[cold]
    fn restart(&mut self, journal: &mut dyn Journal) {
        let (conflicts, settings) = (self.effort.conflicts, self.settings);
        self.tempo.restart(conflicts, &settings);
        self.backtrack(0);
        if conflicts >= self.next_reduction {
            self.reductions += 1;
            self.next_reduction =
                conflicts + settings.first_restart + settings.reduction_growth * self.reductions.isqrt();
            self.reduce_clauses(false, journal);
        }
        self.take_lessons(journal);
    }

    /// Starts from the root again in another manner, with only the best of its clauses.
    fn begin(&mut self, manner: Manner, journal: &mut dyn Journal) {
        self.backtrack(0);
        // Clauses can go only where none is the reason for anything.
        if self.trail.is_empty() {
            self.reduce_clauses(true, journal);
        }
        self.order.forget();
        self.tempo = Tempo::new(manner.pace, self.effort.conflicts, self.tempo.spell + 1, &self.settings);
        self.manner = manner;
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
