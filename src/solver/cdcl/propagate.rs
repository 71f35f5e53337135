//! The trail, and propagation of tables and learned clauses to their common fixpoint.

use super::agenda::Agenda;
use super::clauses::ClauseId;
use super::network::{NodeId, Var};
use super::search::{Search, domains_of};
use super::table::{Support, Table};
use super::values::{Values, bits};
use crate::limits::{OutOfMemory, Ticks};

pub const NO_EVENT: u32 = u32::MAX;
/// What it takes to make an event, pass it on and take it back.
const TICKS_PER_EVENT: Ticks = 14;

/// What removed some values, or what failed in a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Antecedent {
    Decision,
    /// A learned clause of one literal. It belongs to the root whatever its level, so no conflict rests on it.
    Fact,
    Node(NodeId),
    Clause(ClauseId),
}

/// Why propagation ends before its fixpoint.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    Conflict(Antecedent),
    OutOfMemory,
}

/// An entry of the trail: a variable lost some values.
#[derive(Clone, Debug)]
pub struct Event<V> {
    pub var: Var,
    pub removed: V,
    pub antecedent: Antecedent,
    pub level: u32,
    /// The place of the variable's event before this one.
    pub previous: u32,
}

impl<T: Table> Search<T> {
    /// How many times dearer a step on its sets is than one on a single word.
    pub const TICKS_PER_SET: Ticks = if size_of::<T::Values>() > size_of::<u64>() { 3 } else { 1 };

    /// Keeps only `values`, which must leave some but not all of a shared variable's domain. There must be room for
    /// one more event on the trail.
    #[inline(always)]
    pub fn narrow(&mut self, var: Var, values: &T::Values, antecedent: Antecedent) {
        let (domain, variable) = (&mut self.domains[var as usize], &mut self.vars[var as usize]);
        debug_assert!(variable.is_shared() && domain.meets(values) && !domain.is_within(values));
        let removed = domain.minus(values);
        *domain = domain.and(values);
        self.open -= usize::from(domain.is_single());
        self.spilled_bytes += removed.heap_bytes() + 2 * domain.heap_bytes();
        let previous = std::mem::replace(&mut variable.last_event, self.trail.len() as u32);
        self.trail.push_reserved(Event {
            var,
            removed,
            antecedent,
            level: self.levels.len() as u32,
            previous,
        });
    }

    /// Takes back the last event.
    #[inline(always)]
    pub fn undo_event(&mut self) -> Event<T::Values> {
        let event = self.trail.pop().expect("an event to undo");
        let (domain, var) = (&mut self.domains[event.var as usize], &mut self.vars[event.var as usize]);
        self.spilled_bytes =
            self.spilled_bytes.saturating_sub(event.removed.heap_bytes() + 2 * domain.heap_bytes());
        let mut former_value = domain.is_single().then(|| domain.lowest());
        *domain = domain.or(&event.removed);
        if let Some(lifting) = &mut self.lifting {
            // A fact that was learned after this event may have taken some of its values for good.
            *domain = domain.and(&var.root_domain);
            former_value = former_value.filter(|_| !domain.is_single());
            if self.levels[event.level as usize - 1].is_out_of_order {
                var.nodes(&self.network).iter().for_each(|&node| lifting.mark_stale(node));
            }
        }
        if let Some(value) = former_value {
            (var.phase, var.phase_run) = (value, self.run);
            self.open += 1;
            self.order.reopen(event.var);
        }
        var.last_event = event.previous;
        self.clock_offset += 1;
        event
    }

    /// Takes back every decision above `level`.
    pub fn backtrack(&mut self, level: usize) {
        let Some(first_undone) = self.levels.get(level).copied() else { return };
        while self.trail.len() > first_undone.trail_len as usize {
            self.undo_event();
        }
        // After a lift the cursors of the levels need not rise, so the least of them counts.
        self.cursor =
            self.levels.drain(level..).fold(self.cursor, |cursor, undone| cursor.min(undone.cursor));
        if let Some(top) = self.levels.last_mut() {
            top.cursor = top.cursor.min(self.cursor);
        }
        (self.noticed, self.propagated) = (self.trail.len(), self.trail.len());
        if T::IS_LAZY {
            self.agenda.clear();
        }
        self.restarts.targeted = self.restarts.targeted.min(self.trail.len());
    }

    /// Propagates to the fixpoint, or until the work reaches `limit`. Returns what failed, if there is a conflict.
    #[inline(always)]
    pub fn propagate(&mut self, limit: Ticks) -> Result<Option<Antecedent>, OutOfMemory> {
        match self.propagate_or_halt(limit) {
            Ok(()) => Ok(None),
            Err(Halt::Conflict(conflict)) => Ok(Some(conflict)),
            Err(Halt::OutOfMemory) => Err(self.shortage.expect("the shortage was noted")),
        }
    }

    fn propagate_or_halt(&mut self, limit: Ticks) -> Result<(), Halt> {
        while let Some(node) = self.unrevised.next() {
            self.effort.ticks += 1;
            if self.network.nodes[node as usize].revised_at == 0 {
                self.revise(node)?;
            }
            if self.effort.ticks >= limit {
                return Ok(());
            }
        }
        while let Some(node) = self.lifting.as_mut().and_then(|lifting| lifting.next_stale()) {
            let events = self.trail.len();
            self.revise(node)?;
            if let Some(top) = self.levels.last_mut().filter(|_| self.trail.len() > events) {
                top.is_out_of_order = true;
            }
        }
        while self.propagated < self.trail.len() || T::IS_LAZY && !self.agenda.is_empty() {
            if self.effort.ticks >= limit {
                return Ok(());
            }
            if self.noticed < self.trail.len() {
                self.notice_next_event()?;
            } else if self.propagated < self.trail.len() {
                self.propagated += 1;
                if T::IS_LAZY {
                    self.put_off(self.propagated - 1)?
                } else {
                    self.pass_on(self.propagated - 1)?
                }
            } else if let Some((position, _)) = self.agenda.pop() {
                self.pass_on(position as usize)?;
            }
        }
        if self.levels.is_empty() {
            self.settle_root();
        }
        Ok(())
    }

    /// A variable with one value tells its nodes the most. So those are revised at once, and the nodes of other
    /// variables wait, often to find that several events can be dealt with in one revision.
    #[inline(always)]
    fn notice_next_event(&mut self) -> Result<(), Halt> {
        let (position, var) = (self.noticed, self.trail[self.noticed].var as usize);
        self.noticed += 1;
        self.effort.propagations += 1;
        self.effort.ticks += TICKS_PER_EVENT * Self::TICKS_PER_SET;
        if self.domains[var].is_single() {
            self.pass_on(position)?;
        }
        if self.vars[var].watched != 0 {
            self.visit_watches(position, self.vars[var].watched)?;
        }
        Ok(())
    }

    /// With hundreds of colours, one decision removes a value or two from the edges of hundreds of cells, and it
    /// hardly ever leads to a conflict out there. So a variable's nodes hear of its losses only in steps: when the
    /// size of its domain passes one of a geometric series of marks. Small domains pass a mark with each value.
    ///
    /// That only delays conflicts. Every node is revised when one of its variables gets down to one value.
    #[inline(always)]
    fn put_off(&mut self, position: usize) -> Result<(), Halt> {
        let event = &self.trail[position];
        let later = self.events_of(event.var).take_while(|later| !std::ptr::eq(*later, event));
        let after =
            self.domains[event.var as usize].len() + later.map(|later| later.removed.len()).sum::<u32>();
        // The exponent and the first bits of a float's mantissa number the marks.
        let mark =
            |len: u32| (len as f32).to_bits() >> (f32::MANTISSA_DIGITS - 1 - self.tuning.lazy_precision);
        let left = self.domains[event.var as usize].len();
        if left > 1 && (after <= self.tuning.eager_values || mark(after) != mark(after + event.removed.len()))
        {
            self.agenda
                .push(position as u32, Agenda::<u32>::class_of(left))
                .map_err(|shortage| self.halt_for(shortage))?;
        }
        Ok(())
    }

    /// Revises the nodes that have not seen the event at `position`.
    #[inline(always)]
    fn pass_on(&mut self, position: usize) -> Result<(), Halt> {
        let (event, time) = (&self.trail[position], self.clock_offset + position as u64 + 1);
        let var = &self.vars[event.var as usize];
        if let Some(list) = var.node_list() {
            return self.pass_on_to_list(list, time);
        }
        match event.antecedent {
            // The node that removed the values has nothing to learn from that.
            Antecedent::Node(source) => self.revise_if_older(var.node_other_than(source), time),
            _ => var.nodes.into_iter().try_for_each(|node| self.revise_if_older(node, time)),
        }
    }

    #[inline(never)]
    fn pass_on_to_list(&mut self, list: usize, time: u64) -> Result<(), Halt> {
        (0..self.network.node_lists[list].len())
            .try_for_each(|place| self.revise_if_older(self.network.node_lists[list][place], time))
    }

    #[inline(always)]
    fn revise_if_older(&mut self, node: NodeId, time: u64) -> Result<(), Halt> {
        if self.network.nodes[node as usize].revised_at < time { self.revise(node) } else { Ok(()) }
    }

    /// Empties the trail at the root. Those values never come back, and need no explanation.
    fn settle_root(&mut self) {
        self.clock_offset += self.trail.len() as u64;
        (self.noticed, self.propagated, self.restarts.targeted) = (0, 0, 0);
        for event in self.trail.drain(..) {
            let var = &mut self.vars[event.var as usize];
            var.root_domain = self.domains[event.var as usize].clone();
            var.last_event = NO_EVENT;
        }
    }

    /// Removes the values that no remaining tuple of the node uses.
    #[inline]
    pub fn revise(&mut self, id: NodeId) -> Result<(), Halt> {
        self.trail.reserve(4).map_err(|shortage| self.halt_for(shortage))?;
        let node = &self.network.nodes[id as usize];
        let Some(table) = self.tables.get(node.table as usize) else { return Ok(()) };
        let (scope, before) = (node.scope, domains_of(&self.domains, node.scope));
        let support = table.support(self.network.filter(node), before, &mut self.scratch);
        self.effort.ticks += table.take_ticks(&mut self.scratch);
        match support {
            Support::None => return Err(Halt::Conflict(Antecedent::Node(id))),
            Support::Unexamined => {}
            Support::Values { values, changed } => {
                for column in bits(changed.into()).map(|column| column % 4) {
                    if self.vars[scope[column] as usize].is_shared() {
                        self.narrow(scope[column], &values[column], Antecedent::Node(id));
                    }
                }
            }
        }
        self.network.nodes[id as usize].revised_at = self.clock_offset + self.trail.len() as u64;
        Ok(())
    }

    /// The place on the trail at which a variable last lost one of some values, which went after the root.
    #[inline(always)]
    pub fn removal_of(&self, var: Var, values: &T::Values) -> u32 {
        let mut place = self.vars[var as usize].last_event;
        while !self.trail[place as usize].removed.meets(values) {
            place = self.trail[place as usize].previous;
        }
        place
    }

    /// Every event of a variable that is on the trail, latest first.
    #[inline(always)]
    pub fn events_of(&self, var: Var) -> impl Iterator<Item = &Event<T::Values>> {
        let at = |position: u32| self.trail.get(position as usize);
        std::iter::successors(at(self.vars[var as usize].last_event), move |event| at(event.previous))
    }
}
