//! Going back to a distant level without taking back the decisions in between.
//!
//! In a large region most of those lie elsewhere, and would be made again just as they were. So the level moves
//! to the top of the trail instead, with whatever may follow from it. Once it is taken back there, the levels that
//! it passed may lack some consequences. Its nodes are then revised again, and a learned clause may act late.

use super::network::Var;
use super::propagate::{Antecedent, Event};
use super::table::Table;
use super::values::Values;
use super::{Level, Literal, Search};
use crate::solver::model::worker::Ticks;

const TICKS_PER_MOVED_EVENT: Ticks = 6;

#[derive(Clone, Debug, Default)]
pub struct Lifting<V> {
    /// The events that go to the top, in order. Some may have lost their values to a decision.
    events: Vec<Event<V>>,
    /// Whether a variable has any of those. All false between lifts.
    is_lifted: Vec<bool>,
    /// Whether a node may have such a variable. Likewise.
    is_touched: Vec<bool>,
}

impl<T: Table> Search<T> {
    /// Whether more would be lost by going back to `level` than by staying.
    #[inline(always)]
    fn is_distant(&self, level: usize) -> bool {
        self.levels.len() - level > self.settings.longest_backjump && self.path.is_empty()
    }

    /// Makes a level the top one. It must not be the root, and every event must have been propagated.
    #[inline(always)]
    pub(super) fn return_to(&mut self, level: usize) {
        if self.is_distant(level) { self.lift(level) } else { self.backtrack(level) }
    }

    /// Makes a literal that always holds part of the root.
    pub(super) fn assert_fact(&mut self, Literal { var, values }: &Literal<T::Values>) {
        if self.is_distant(0) {
            let root_domain = &mut self.vars[*var as usize].root_domain;
            *root_domain = root_domain.and(values);
            self.mix_top_level();
        } else {
            self.backtrack(0);
        }
        self.narrow(*var, values, Antecedent::Fact);
    }

    /// Notes that the top level has events that would hold without its decision.
    pub(super) fn mix_top_level(&mut self) {
        self.is_in_order = false;
        self.levels.last_mut().into_iter().for_each(|top| top.is_mixed = true);
    }

    #[cold]
    fn lift(&mut self, level: usize) {
        assert!(self.propagated == self.trail.len() && level > 0);
        let (mut work, mut lifted) = (std::mem::take(&mut self.lifting), self.levels.remove(level - 1));
        work.is_lifted.resize(self.vars.len(), false);
        work.is_touched.resize(self.network.nodes.len(), false);
        let (start, old_len) = (lifted.trail_len as usize, self.trail.len());
        self.effort.ticks += TICKS_PER_MOVED_EVENT * (old_len - start) as Ticks;
        for event in self.trail[start..].iter().rev() {
            self.vars[event.var as usize].last_event = event.previous;
        }
        let mut kept = start;
        for position in start..old_len {
            let Event { var, reason, level: own_level, .. } = self.trail[position];
            let own_level = own_level as usize;
            if own_level == level || self.may_follow_from(&work, var, reason) {
                // Levels after the lifted one have moved down in the list.
                if own_level > level {
                    lifted.cursor = lifted.cursor.min(self.levels[own_level - 2].cursor);
                }
                self.mark(&mut work, var, true);
                work.events.push(self.trail[position].clone());
                continue;
            }
            if reason == Antecedent::Decision {
                self.levels[own_level - 2].trail_len = kept as u32;
                self.absorb(&mut work, position);
            }
            self.trail.swap(kept, position);
            self.relink(kept, own_level - 1);
            kept += 1;
        }
        self.trail.truncate(kept);
        // What is asserted next joins this level, and may be any variable that is open now.
        let cursor = lifted.cursor.min(self.cursor);
        self.levels.push(Level { trail_len: kept as u32, open: self.open as u32, cursor, ..lifted });
        for event in std::mem::take(&mut work.events) {
            self.mark(&mut work, event.var, false);
            if !event.removed.is_empty() {
                self.trail.push(event);
                self.relink(self.trail.len() - 1, self.levels.len());
            }
        }
        self.clock_offset += (old_len - self.trail.len()) as u64;
        (self.noticed, self.propagated) = (self.trail.len(), self.trail.len());
        self.restarts.aimed = self.restarts.aimed.min(start);
        self.lifting = work;
        self.mix_top_level();
    }

    /// Whether an event has to stay after those that are lifted so far.
    #[inline(always)]
    fn may_follow_from(&self, work: &Lifting<T::Values>, var: Var, reason: Antecedent) -> bool {
        match reason {
            Antecedent::Decision => false,
            Antecedent::Fact => work.is_lifted[var as usize],
            Antecedent::Node(node) => {
                let scope = || self.network.nodes[node as usize].scope;
                work.is_touched[node as usize] && scope().iter().any(|&var| work.is_lifted[var as usize])
            }
            Antecedent::Clause(clause) => {
                self.clauses.literals(clause).iter().any(|literal| work.is_lifted[literal.var as usize])
            }
        }
    }

    fn mark(&self, work: &mut Lifting<T::Values>, var: Var, is_lifted: bool) {
        work.is_lifted[var as usize] = is_lifted;
        for &node in self.vars[var as usize].nodes(&self.network) {
            work.is_touched[node as usize] = is_lifted;
        }
    }

    /// Lets the decision at `position` remove what lifted events did from its variable, so that it can stay.
    #[inline(always)]
    fn absorb(&mut self, work: &mut Lifting<T::Values>, position: usize) {
        let decision = &mut self.trail[position];
        if std::mem::take(&mut work.is_lifted[decision.var as usize]) {
            for event in work.events.iter_mut().filter(|event| event.var == decision.var) {
                decision.removed = decision.removed.or(&std::mem::take(&mut event.removed));
            }
        }
    }

    /// Makes the event at `position` the latest of its variable.
    #[inline(always)]
    fn relink(&mut self, position: usize, level: usize) {
        let event = &mut self.trail[position];
        event.level = level as u32;
        event.previous = std::mem::replace(&mut self.vars[event.var as usize].last_event, position as u32);
    }
}
