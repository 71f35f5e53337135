//! Choosing a variable and a value.
//!
//! The variable is the most active of those that have been in conflicts. If none of those is open, it is one of the
//! next node in the strategy's sequence. The value is the variable's target phase, or else its saved phase, or else the
//! one that it has in the tuple that the strategy prefers.

use std::ops::ControlFlow;

use super::network::{NO_TABLE, NodeId, Var};
use super::propagate::Antecedent;
use super::search::{Level, Search, domains_of};
use super::strategy::Preference;
use super::table::Table;
use super::values::{Value, Values};
use crate::limits::{OutOfMemory, Ticks};
use crate::solver::random::{WeightedDraw, mix};

const TICKS_PER_DECISION: Ticks = 25;
const TICKS_PER_TUPLE: Ticks = 4;

impl<T: Table> Search<T> {
    /// Decides a variable. Returns false if none is left to decide.
    #[inline(always)]
    pub fn decide_next(&mut self) -> Result<bool, OutOfMemory> {
        let Some((var, node)) = self.next_variable() else { return Ok(false) };
        let (variable, domain) = (&self.vars[var as usize], &self.domains[var as usize]);
        let value = if variable.target_mode == self.restarts.mode && domain.contains(variable.target) {
            variable.target
        } else if variable.phase_run == self.run && domain.contains(variable.phase) {
            variable.phase
        } else {
            self.preferred_value(var, node)
        };
        self.open_level(var, value)?;
        self.narrow(var, &Values::of(value), Antecedent::Decision);
        Ok(true)
    }

    /// Begins a level, with room on the trail for its decision.
    #[inline(always)]
    pub fn open_level(&mut self, var: Var, value: Value) -> Result<(), OutOfMemory> {
        self.effort.decisions += 1;
        self.effort.ticks += TICKS_PER_DECISION;
        self.trail.reserve(1)?;
        if self.trail.len() > u32::MAX as usize / 2 {
            return Err(self.memory().too_many_to_number());
        }
        let (trail_len, cursor, open) = (self.trail.len() as u32, self.cursor, self.open as u32);
        self.levels.push(Level { var, value, trail_len, cursor, open, is_out_of_order: false })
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
        let (place, choice) = self.strategy.sequence.find(self.cursor, |id| {
            let node = Some(&nodes[id as usize]).filter(|node| node.table != NO_TABLE)?;
            Some((node.scope.into_iter().find(is_open)?, id))
        })?;
        self.effort.ticks += 2 * Ticks::from(place - self.cursor);
        self.cursor = place;
        Some(choice)
    }

    #[inline(always)]
    fn preferred_value(&mut self, var: Var, node: NodeId) -> Value {
        let (tuple, ticks) = self.preferred_tuple(node);
        self.effort.ticks += ticks;
        // A table that is revised lazily may have no tuple left without knowing it yet.
        let Some(tuple) = tuple else { return self.domains[var as usize].lowest() };
        let node = &self.network.nodes[node as usize];
        let column = node.scope.iter().position(|&other| other == var).expect("the variable is the node's");
        self.tables[node.table as usize].tuple(tuple)[column]
    }

    /// The tuple that the strategy likes best of those that fit, and the work of finding it.
    #[inline(always)]
    pub fn preferred_tuple(&self, node: NodeId) -> (Option<usize>, Ticks) {
        let (mut least, mut ticks) = ((u64::MAX, None), 0);
        let mut keep_least = |key: u64, tuple: usize| {
            if key <= least.0 {
                least = (key, Some(tuple));
            }
        };
        match &self.strategy.preference {
            Preference::First => return (self.find_tuple(node, |_| ControlFlow::Break(())), 0),
            Preference::Last => {
                self.for_each_tuple(node, &mut ticks, |tuple| keep_least(!(tuple as u64), tuple))
            }
            &Preference::Shuffled(seed) => {
                self.for_each_tuple(node, &mut ticks, |tuple| keep_least(mix(seed, tuple as u64), tuple));
            }
            Preference::Drawn { seed, weights } => {
                let mut draw = WeightedDraw::new(mix(mix(*seed, self.effort.decisions), node.into()));
                let weight = |tuple: usize| weights.as_ref().map_or(1.0, |weights| weights[tuple]);
                self.for_each_tuple(node, &mut ticks, |tuple| draw.offer(tuple, weight(tuple)));
                return (draw.chosen, ticks);
            }
        }
        (least.1, ticks)
    }

    /// Passes each tuple that fits to `visit`, and adds the work to `ticks`.
    #[inline(always)]
    pub fn for_each_tuple(&self, node: NodeId, ticks: &mut Ticks, mut visit: impl FnMut(usize)) {
        self.find_tuple(node, |tuple| {
            *ticks += TICKS_PER_TUPLE * Self::TICKS_PER_SET;
            visit(tuple);
            ControlFlow::Continue(())
        });
    }

    /// The lowest tuple that fits and is numbered `first` or higher, and whether there is another.
    #[inline(always)]
    pub fn tuples_from(&self, node: NodeId, first: usize) -> (Option<usize>, bool) {
        let (mut lowest, mut count) = (usize::MAX, 0);
        self.find_tuple(node, |tuple| {
            if tuple >= first {
                (lowest, count) = (lowest.min(tuple), count + 1);
            }
            // A dense table passes its tuples in rising order.
            if count == 2 && !T::IS_LAZY { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        ((count > 0).then_some(lowest), count > 1)
    }

    #[inline(always)]
    pub fn find_tuple(&self, node: NodeId, visit: impl FnMut(usize) -> ControlFlow<()>) -> Option<usize> {
        let node = &self.network.nodes[node as usize];
        let table = self.tables.get(node.table as usize)?;
        table.find_tuple(self.network.filter(node), domains_of(&self.domains, node.scope), visit)
    }
}
