//! The trail, and propagation of tables and learned clauses to their common fixpoint.

use super::clauses::ClauseId;
use super::network::{NodeId, Var};
use super::table::{Support, Table};
use super::values::{Values, bits};
use super::{Search, domains_of};
use crate::solver::model::worker::Ticks;

pub const NO_EVENT: u32 = u32::MAX;
/// What it takes to make an event, pass it on and take it back.
const TICKS_PER_EVENT: Ticks = 14;

/// What removed some values, or what failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Antecedent {
    Decision,
    /// It belongs to the root, whatever its level, so no conflict rests on it.
    Fact,
    Node(NodeId),
    Clause(ClauseId),
}

/// A step of the trail: a variable lost some values.
#[derive(Clone, Debug)]
pub struct Event<V> {
    pub var: Var,
    pub removed: V,
    pub reason: Antecedent,
    pub level: u32,
    /// The variable's event before this one.
    pub previous: u32,
}

impl<T: Table> Search<T> {
    /// Keeps only `values`, which must leave some but not all of a shared variable's domain.
    #[inline(always)]
    pub(super) fn narrow(&mut self, var: Var, values: &T::Values, reason: Antecedent) {
        let (domain, variable) = (&mut self.domains[var as usize], &mut self.vars[var as usize]);
        debug_assert!(variable.is_shared() && domain.meets(values) && !domain.is_within(values));
        let removed = domain.minus(values);
        *domain = domain.and(values);
        self.open -= usize::from(domain.is_single());
        let previous = std::mem::replace(&mut variable.last_event, self.trail.len() as u32);
        self.trail.push(Event { var, removed, reason, level: self.levels.len() as u32, previous });
    }

    /// Takes back the last event.
    #[inline(always)]
    pub(super) fn undo_event(&mut self) -> Event<T::Values> {
        let event = self.trail.pop().expect("an event to undo");
        let (domain, var) = (&mut self.domains[event.var as usize], &mut self.vars[event.var as usize]);
        let value = domain.is_single().then(|| domain.lowest());
        *domain = domain.or(&event.removed);
        let mut reopens = value;
        if !self.is_in_order {
            // A fact may have been learned since.
            *domain = domain.and(&var.root_domain);
            reopens = value.filter(|_| !domain.is_single());
            if self.levels[event.level as usize - 1].is_mixed {
                self.stale.extend(var.nodes(&self.network));
            }
        }
        if let Some(value) = reopens {
            (var.phase, var.phase_start) = (value, self.start);
            self.open += 1;
            self.order.reopen(event.var);
        }
        var.last_event = event.previous;
        self.clock_offset += 1;
        event
    }

    /// Takes back every decision above `level`.
    pub(super) fn backtrack(&mut self, level: usize) {
        if let Some(first_undone) = self.levels.get(level).copied() {
            while self.trail.len() > first_undone.trail_len as usize {
                self.undo_event();
            }
            self.cursor =
                self.levels.drain(level..).fold(self.cursor, |cursor, undone| cursor.min(undone.cursor));
            self.levels.last_mut().into_iter().for_each(|top| top.cursor = top.cursor.min(self.cursor));
            (self.noticed, self.propagated) = (self.trail.len(), self.trail.len());
            self.restarts.aimed = self.restarts.aimed.min(self.trail.len());
        }
    }

    /// Propagates to the fixpoint, or until the work reaches `limit`.
    pub(super) fn propagate(&mut self, limit: Ticks) -> Result<(), Antecedent> {
        while let Some(node) = self.unrevised.next() {
            self.revise(node)?;
            if self.effort.ticks >= limit {
                return Ok(());
            }
        }
        while let Some(node) = self.stale.pop() {
            let events = self.trail.len();
            self.revise(node)?;
            if self.trail.len() > events {
                self.mix_top_level();
            }
        }
        while self.propagated < self.trail.len() {
            if self.effort.ticks >= limit {
                return Ok(());
            }
            let Some(event) = self.trail.get(self.noticed) else {
                self.propagated += 1;
                self.pass_on(self.propagated - 1)?;
                continue;
            };
            let (position, var) = (self.noticed, event.var as usize);
            self.noticed += 1;
            self.effort.ticks += TICKS_PER_EVENT;
            // A variable with one value tells its nodes the most, so the others wait.
            if self.domains[var].is_single() {
                self.pass_on(position)?;
            }
            if self.vars[var].watched != 0 {
                self.visit_watches(position, self.vars[var].watched)?;
            }
        }
        if self.levels.is_empty() {
            self.settle_root();
        }
        Ok(())
    }

    /// Revises the nodes that have not seen the event at `position`.
    #[inline(always)]
    fn pass_on(&mut self, position: usize) -> Result<(), Antecedent> {
        let (event, time) = (&self.trail[position], self.clock_offset + position as u64 + 1);
        let var = &self.vars[event.var as usize];
        if let Some(fan) = var.fan() {
            return self.pass_on_to_fan(fan, time);
        }
        match event.reason {
            // The node that removed the values has nothing to learn from that.
            Antecedent::Node(source) => self.revise_if_older(var.node_other_than(source), time),
            _ => var.nodes.into_iter().try_for_each(|node| self.revise_if_older(node, time)),
        }
    }

    #[inline(never)]
    fn pass_on_to_fan(&mut self, fan: usize, time: u64) -> Result<(), Antecedent> {
        (0..self.network.fans[fan].len())
            .try_for_each(|place| self.revise_if_older(self.network.fans[fan][place], time))
    }

    #[inline(always)]
    fn revise_if_older(&mut self, node: NodeId, time: u64) -> Result<(), Antecedent> {
        if self.network.nodes[node as usize].revised_at < time { self.revise(node) } else { Ok(()) }
    }

    /// Forgets why the root's values were removed: they never come back, and need no explanation.
    fn settle_root(&mut self) {
        self.clock_offset += self.trail.len() as u64;
        (self.noticed, self.propagated, self.restarts.aimed) = (0, 0, 0);
        for event in self.trail.drain(..) {
            let var = &mut self.vars[event.var as usize];
            var.root_domain = self.domains[event.var as usize].clone();
            var.last_event = NO_EVENT;
        }
    }

    /// Removes the values that no remaining tuple of the node uses.
    #[inline]
    pub(super) fn revise(&mut self, id: NodeId) -> Result<(), Antecedent> {
        let node = &self.network.nodes[id as usize];
        let Some(table) = self.tables.get(node.table as usize) else { return Ok(()) };
        let (scope, before) = (node.scope, domains_of(&self.domains, node.scope));
        let support = table.support(self.network.filter(node), before, &mut self.scratch);
        self.effort.ticks += table.take_ticks(&mut self.scratch);
        match support {
            Support::None => return Err(Antecedent::Node(id)),
            Support::Unexamined => {}
            Support::Values(after) => {
                let has_changed = |column: usize| !before[column].is_within(&after[column]);
                let changed =
                    (0..4).fold(0, |changed, column| changed | u64::from(has_changed(column)) << column);
                for column in bits(changed).map(|column| column % 4) {
                    if self.vars[scope[column] as usize].is_shared() {
                        self.narrow(scope[column], &after[column], Antecedent::Node(id));
                    }
                }
            }
        }
        self.network.nodes[id as usize].revised_at = self.clock_offset + self.trail.len() as u64;
        Ok(())
    }

    /// The place on the trail at which a variable last lost one of some values, which went after the root.
    #[inline(always)]
    pub(super) fn removal_of(&self, var: Var, values: &T::Values) -> u32 {
        let mut place = self.vars[var as usize].last_event;
        while !self.trail[place as usize].removed.meets(values) {
            place = self.trail[place as usize].previous;
        }
        place
    }

    /// Every event of a variable that is on the trail, latest first.
    #[inline(always)]
    pub(super) fn events_of(&self, var: Var) -> impl Iterator<Item = &Event<T::Values>> {
        let at = |position: u32| self.trail.get(position as usize);
        std::iter::successors(at(self.vars[var as usize].last_event), move |event| at(event.previous))
    }
}
