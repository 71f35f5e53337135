//! The trail, and propagation of tables and learned clauses to their common fixpoint.

use super::network::{NO_NODE, NodeId, Var};
use super::table::{Tuples, Values};
use super::{Literal, Search};

pub const NO_EVENT: u32 = u32::MAX;

/// What removed some values, or what failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Decision,
    Node(NodeId),
    Clause(u32),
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
    pub(super) fn undo_event(&mut self) -> Event {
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
        event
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

    /// Revises every node once, which is the start that later propagation builds on.
    pub(super) fn propagate_root(&mut self) -> Result<(), Reason> {
        for node in 0..self.network.nodes.len() as NodeId {
            self.revise(node)?;
        }
        self.propagate()
    }

    pub(super) fn propagate(&mut self) -> Result<(), Reason> {
        while let Some(&event) = self.trail.get(self.propagated) {
            self.propagated += 1;
            self.effort.work += 1;
            let time = self.clock_offset + self.propagated as u64;
            let var = self.vars[event.var as usize];
            for node in var.nodes {
                if node != NO_NODE && self.network.nodes[node as usize].revised_at < time {
                    self.revise(node)?;
                }
            }
            if var.watch_list != 0 {
                self.visit_watches(event, var.watch_list)?;
            }
        }
        if self.levels.is_empty() {
            self.settle_root();
        }
        Ok(())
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
        // Constant sizes let the tuple sets live in registers.
        match (self.network.table(node).words, self.network.quads) {
            (1, 1) => self.revise_sized(node, 1, 1),
            _ => self.revise_wide(node),
        }
    }

    #[inline(never)]
    fn revise_wide(&mut self, node: NodeId) -> Result<(), Reason> {
        match (self.network.table(node).words, self.network.quads) {
            (2, 1) => self.revise_sized(node, 2, 1),
            (3, 1) => self.revise_sized(node, 3, 1),
            (4, 1) => self.revise_sized(node, 4, 1),
            (words, quads) => self.revise_sized(node, words, quads),
        }
    }

    #[inline(always)]
    fn revise_sized(&mut self, node: NodeId, words: usize, quads: usize) -> Result<(), Reason> {
        let table = self.network.table(node);
        let live = self.live_tuples_sized(node, words, quads);
        if live[..words].iter().all(|&word| word == 0) {
            return Err(Reason::Node(node));
        }
        for quad in 0..quads {
            let scope = self.network.scopes[node as usize * quads + quad];
            let used = table.project(&live, words, quads, quad);
            let changed =
                |column: usize| u32::from(self.network.domains[scope[column] as usize] != used[column]);
            let mut columns = changed(0) | changed(1) << 1 | changed(2) << 2 | changed(3) << 3;
            while columns != 0 {
                let column = columns.trailing_zeros() as usize % 4;
                self.narrow(Literal { var: scope[column], values: used[column] }, Reason::Node(node));
                columns &= columns - 1;
            }
        }
        self.network.nodes[node as usize].revised_at = self.clock_offset + self.trail.len() as u64;
        Ok(())
    }

    /// The tuples of a node that the domains still allow.
    pub fn live_tuples(&self, node: NodeId) -> Tuples {
        self.live_tuples_sized(node, self.network.table(node).words, self.network.quads)
    }

    #[inline(always)]
    fn live_tuples_sized(&self, node: NodeId, words: usize, quads: usize) -> Tuples {
        let network = &self.network;
        let mut live = Tuples::default();
        live[..words]
            .copy_from_slice(&network.allowed[network.nodes[node as usize].allowed as usize..][..words]);
        for quad in 0..quads {
            let domains =
                network.scopes[node as usize * quads + quad].map(|var| network.domains[var as usize]);
            network.table(node).restrict(&mut live, words, quad, domains);
        }
        live
    }

    /// Every event of a variable that is on the trail, latest first, with its position.
    pub(super) fn events_of(&self, var: Var) -> impl Iterator<Item = (u32, &Event)> {
        let at = |position: u32| Some((position, self.trail.get(position as usize)?));
        std::iter::successors(at(self.vars[var as usize].last_event), move |(_, event)| at(event.previous))
    }

    /// The latest event that removed one of `values`; none may have gone at the root.
    pub(super) fn removal(&self, var: Var, values: Values) -> (u32, &Event) {
        self.events_of(var).find(|(_, event)| event.removed & values != 0).expect("the values were removed")
    }
}
