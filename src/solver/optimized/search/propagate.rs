//! The trail, and propagation of tables and learned clauses to their common fixpoint.

use super::clauses::ClauseId;
use super::network::{NodeId, Var};
use super::table::{Quad, Values, bits};
use super::{Literal, Search};

pub const NO_EVENT: u32 = u32::MAX;

/// What removed some values, or what failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Decision,
    Node(NodeId),
    Clause(ClauseId),
}

/// A step of the trail: a variable lost some values.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub var: Var,
    pub removed: Values,
    pub reason: Reason,
    pub level: u32,
    /// The variable's event before this one.
    pub previous: u32,
}

impl Search<'_> {
    /// Keeps only `values`, which must leave some but not all of the domain.
    #[inline(always)]
    pub(super) fn narrow(&mut self, Literal { var, values }: Literal, reason: Reason) {
        let domain = &mut self.network.domains[var as usize];
        debug_assert!(*domain & values != 0 && *domain & !values != 0);
        let removed = *domain & !values;
        *domain &= values;
        let previous = std::mem::replace(&mut self.vars[var as usize].last_event, self.trail.len() as u32);
        self.trail.push(Event { var, removed, reason, level: self.levels.len() as u32, previous });
    }

    /// Takes back the last event.
    #[inline(always)]
    pub(super) fn undo_event(&mut self) {
        let event = self.trail.pop().expect("an event to undo");
        let (domain, var) =
            (&mut self.network.domains[event.var as usize], &mut self.vars[event.var as usize]);
        if domain.is_power_of_two() {
            var.phase = *domain;
            self.order.reopen(event.var);
        }
        *domain |= event.removed;
        var.last_event = event.previous;
        self.clock_offset += 1;
    }

    /// Takes back every decision above `level`.
    pub fn backtrack(&mut self, level: usize) {
        if let Some(first_undone) = self.levels.get(level).copied() {
            while self.trail.len() > first_undone.trail_len as usize {
                self.undo_event();
            }
            self.levels.truncate(level);
            self.order.rewind(first_undone.cursor);
            self.propagated = self.trail.len();
        }
    }

    /// Propagates to the fixpoint, or until the work reaches `limit`.
    pub(super) fn propagate(&mut self, limit: u64) -> Result<(), Reason> {
        while let Some(node) = self.unrevised.next() {
            self.revise(node)?;
            self.effort.work += 1;
            if self.effort.work >= limit {
                return Ok(());
            }
        }
        while let Some(&event) = self.trail.get(self.propagated) {
            if self.effort.work >= limit {
                return Ok(());
            }
            self.propagated += 1;
            self.effort.work += 1;
            let time = self.clock_offset + self.propagated as u64;
            let var = self.vars[event.var as usize];
            let [first, second] = var.nodes;
            match event.reason {
                // The node that removed the values has nothing to learn from that.
                Reason::Node(source) => self.revise_if_older(first ^ second ^ source, time)?,
                _ => [first, second].into_iter().try_for_each(|node| self.revise_if_older(node, time))?,
            }
            if var.watched != 0 {
                self.visit_watches(event, var.watched)?;
            }
        }
        if self.levels.is_empty() {
            self.settle_root();
        }
        Ok(())
    }

    #[inline(always)]
    fn revise_if_older(&mut self, node: NodeId, time: u64) -> Result<(), Reason> {
        match self.network.nodes.get(node as usize) {
            Some(state) if state.revised_at < time => self.revise(node),
            _ => Ok(()),
        }
    }

    /// Forgets why the root's values were removed: they never come back, and need no explanation.
    fn settle_root(&mut self) {
        self.clock_offset += self.trail.len() as u64;
        self.propagated = 0;
        for event in self.trail.drain(..) {
            let var = &mut self.vars[event.var as usize];
            var.root_domain &= !event.removed;
            var.last_event = NO_EVENT;
        }
    }

    /// Removes the values that no remaining tuple of the node uses.
    #[inline]
    pub fn revise(&mut self, node: NodeId) -> Result<(), Reason> {
        if self.network.quads == 1 {
            let scope = self.network.scopes[node as usize];
            let before = self.network.domains_of(scope);
            let mut after = [before];
            if !self.network.support(node, &mut after) {
                return Err(Reason::Node(node));
            }
            self.narrow_quad(node, scope, before, after[0]);
        } else {
            self.revise_wide(node)?;
        }
        self.network.nodes[node as usize].revised_at = self.clock_offset + self.trail.len() as u64;
        Ok(())
    }

    #[inline(never)]
    fn revise_wide(&mut self, node: NodeId) -> Result<(), Reason> {
        let mut after = self.network.scope_domains(node);
        if !self.network.support(node, &mut after) {
            return Err(Reason::Node(node));
        }
        for (quad, after) in after.into_iter().enumerate() {
            let scope = self.network.scopes[node as usize * self.network.quads + quad];
            self.narrow_quad(node, scope, self.network.domains_of(scope), after);
        }
        Ok(())
    }

    #[inline(always)]
    fn narrow_quad(&mut self, node: NodeId, scope: Quad<Var>, before: Quad<Values>, after: Quad<Values>) {
        let changed =
            (0..4).fold(0, |changed, column| changed | u64::from(before[column] != after[column]) << column);
        for column in bits(changed).map(|column| column % 4) {
            self.narrow(Literal { var: scope[column], values: after[column] }, Reason::Node(node));
        }
    }

    /// Every event of a variable that is on the trail, latest first.
    pub(super) fn events_of(&self, var: Var) -> impl Iterator<Item = &Event> {
        let at = |position: u32| self.trail.get(position as usize);
        std::iter::successors(at(self.vars[var as usize].last_event), move |event| at(event.previous))
    }
}
