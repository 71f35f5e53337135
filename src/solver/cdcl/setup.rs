//! Making a search from a network.

use std::sync::Arc;

use super::agenda::Agenda;
use super::clauses::Clauses;
use super::network::{Consistent, NO_NODE, NO_TABLE, Network, NodeId};
use super::order::Order;
use super::propagate::NO_EVENT;
use super::restart::RestartState;
use super::search::Search;
use super::strategy::Strategy;
use super::table::Table;
use super::values::Values;
use super::variable::Variable;
use crate::collections::ClaimedVec;
use crate::limits::{Reason, Ticks};
use crate::solver::tuning::SearchTuning;
use crate::solver::turn::{Effort, Turn};

const TICKS_PER_SEARCH: Ticks = 1500;
const TICKS_PER_VARIABLE: Ticks = 7;
const TICKS_PER_NODE: Ticks = 14;
const TICKS_PER_FIXED: Ticks = 10;
/// The time of the revision that a node has had before the search began. The first event is later.
const BEFORE_THE_SEARCH: u64 = 1;

type Variables<T> = ClaimedVec<Variable<<T as Table>::Values>>;

impl<T: Table> Search<T> {
    pub fn new(
        tables: Arc<ClaimedVec<T>>,
        mut network: Network,
        consistent: Option<Consistent<'_>>,
        strategy: Strategy,
        tuning: SearchTuning,
        turn: &mut Turn<'_>,
    ) -> Result<Self, Reason> {
        turn.charge(TICKS_PER_SEARCH);
        let memory = network.memory().clone();
        let (mut spilled_bytes, mut spilled_claim) = (0, memory.empty_claim());
        let sizes = network.sizes.take();
        let mut domains = ClaimedVec::with_capacity(sizes.len(), &memory)?;
        for (var, &size) in (0..).zip(&sizes) {
            turn.spend(TICKS_PER_VARIABLE * Self::TICKS_PER_SET)?;
            let domain =
                consistent.map_or_else(|| T::Values::below(size), |sets| Values::of_words(sets(var)));
            if domain.heap_bytes() > 0 {
                // Once for the domain, and once for its copy at the root.
                spilled_bytes += 2 * domain.heap_bytes();
                spilled_claim.resize(spilled_bytes as u64)?;
            }
            domains.push_reserved(domain);
        }
        drop(sizes);
        if consistent.is_some() {
            network.nodes.iter_mut().for_each(|node| node.revised_at = BEFORE_THE_SEARCH);
        }
        let is_refuted = !Self::fix_values(&mut network, &mut domains, turn)?;
        let (vars, open) = Self::link_variables(&mut network, &domains, turn)?;
        Ok(Self {
            scratch: T::scratch(&tables, &memory)?,
            tables,
            unrevised: 0..network.nodes.len() as NodeId,
            network,
            tuning,
            domains,
            vars,
            // A variable usually loses its values in one or two steps. Pages that are never reached cost nothing.
            trail: ClaimedVec::with_capacity(2 * open + 4, &memory)?,
            levels: ClaimedVec::with_capacity(open / 2, &memory)?,
            noticed: 0,
            propagated: 0,
            agenda: Agenda::new(&memory),
            clock_offset: BEFORE_THE_SEARCH,
            lifting: None,
            clauses: Clauses::new(&memory),
            analysis: None,
            inbox: ClaimedVec::new(&memory),
            is_refuted,
            restarts: RestartState::new(strategy.restart_policy, 0, 1, &tuning),
            strategy,
            run: 1,
            cursor: 0,
            order: Order::new(&memory),
            path: ClaimedVec::new(&memory),
            reductions: 0,
            next_reduction: 0,
            open_at_first: open,
            open,
            least_open: open,
            deepest_conflict: 0,
            effort: Effort::default(),
            spilled_bytes,
            spilled_claim,
            shortage: None,
        })
    }

    /// Applies what the network has fixed, and returns false if that leaves a variable without a value. Only the
    /// node that a value was fixed for is marked for revision, so a network that starts out consistent must fix
    /// only variables that are in one node.
    fn fix_values(
        network: &mut Network,
        domains: &mut [T::Values],
        turn: &mut Turn<'_>,
    ) -> Result<bool, Reason> {
        for &(node, column, value) in &network.fixed.take() {
            turn.spend(TICKS_PER_FIXED)?;
            let node = &mut network.nodes[node as usize];
            let domain = &mut domains[node.scope[usize::from(column)] as usize];
            let Some(value) = value.filter(|&value| domain.contains(value)) else { return Ok(false) };
            (*domain, node.revised_at) = (Values::of(value), 0);
        }
        Ok(true)
    }

    /// Tells each variable with several values which nodes it is in. Also returns how many are shared.
    fn link_variables(
        network: &mut Network,
        domains: &[T::Values],
        turn: &mut Turn<'_>,
    ) -> Result<(Variables<T>, usize), Reason> {
        let mut vars = ClaimedVec::with_capacity(domains.len(), network.memory())?;
        for domain in domains {
            turn.spend(TICKS_PER_VARIABLE * Self::TICKS_PER_SET)?;
            vars.push_reserved(Variable {
                nodes: [NO_NODE; 2],
                last_event: NO_EVENT,
                watched: 0,
                root_domain: domain.clone(),
                phase: 0,
                phase_run: 0,
                target: 0,
                target_mode: 0,
            });
        }
        let mut open = 0;
        for id in 0..network.nodes.len() {
            turn.spend(TICKS_PER_NODE)?;
            let node = network.nodes[id];
            for var in node.scope.map(|var| var as usize) {
                if node.table != NO_TABLE && !domains[var].is_single() {
                    open += usize::from(vars[var].add_node(id as NodeId, network)?);
                }
            }
        }
        Ok((vars, open))
    }
}
