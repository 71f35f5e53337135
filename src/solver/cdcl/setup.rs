//! Making a search from a network, or from another search.

use std::sync::Arc;

use super::analyze::Analysis;
use super::clauses::Clauses;
use super::lift::Lifting;
use super::network::{NO_NODE, NO_TABLE, Network, NodeId};
use super::order::Order;
use super::propagate::NO_EVENT;
use super::restart::RestartState;
use super::strategy::Strategy;
use super::table::Table;
use super::values::Values;
use super::variable::Variable;
use super::{Search, SearchSettings};
use crate::collections::buffer;
use crate::solver::model::worker::{Effort, Ticks};

/// What it takes to set up a variable, with its share of the nodes.
const TICKS_PER_VARIABLE: Ticks = 20;

impl<T: Table> Search<T> {
    pub(super) fn new(
        tables: Arc<[T]>,
        mut network: Network,
        strategy: Strategy,
        settings: SearchSettings,
    ) -> Self {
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
            target_mode: 0,
        }));
        let mut open = 0;
        for (id, node) in (0..).zip(&network.nodes).filter(|(_, node)| node.table != NO_TABLE) {
            for var in node.scope.into_iter().filter(|&var| !domains[var as usize].is_single()) {
                open += usize::from(vars[var as usize].add_node(id, &mut network.fans));
            }
        }
        let effort = Effort { ticks: 1000 + TICKS_PER_VARIABLE * sizes.len() as Ticks, ..Effort::default() };
        Self { refuted, effort, ..Self::of_parts(tables, network, domains, vars, open, strategy, settings) }
    }

    /// A copy of a search that has propagated its root, and done no more.
    pub(super) fn fork(&self) -> Self {
        assert!(self.effort.decisions == 0 && self.trail.is_empty() && self.unrevised.is_empty());
        let (domains, vars) = (buffer::copy_of(&self.domains), buffer::copy_of(&self.vars));
        let (tables, network) = (Arc::clone(&self.tables), self.network.fork());
        Self {
            unrevised: 0..0,
            clock_offset: self.clock_offset,
            ..Self::of_parts(tables, network, domains, vars, self.open, self.strategy.clone(), self.settings)
        }
    }

    fn of_parts(
        tables: Arc<[T]>,
        network: Network,
        domains: Vec<T::Values>,
        vars: Vec<Variable<T::Values>>,
        open: usize,
        strategy: Strategy,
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
            restarts: RestartState::new(strategy.restart_policy, 0, 1, &settings),
            strategy,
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
}
