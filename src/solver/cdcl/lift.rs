//! Backjumping to a distant level without taking back the decisions in between.
//!
//! In a large region, a conflict in one row often asks for a jump to a decision in the row above. The thousands of
//! decisions in between lie elsewhere, and would be made again just as they were. So the level that is jumped to is
//! *lifted*: it moves to the top of the trail, together with every event that may follow from it, and the levels that it
//! passes stay. The aim is that of chronological backtracking (Nadel and Ryvchin, 2018), but the trail stays sorted by
//! level, so conflict analysis needs no change.
//!
//! The lifted level is *out of order*: some of its events would also hold without its decision. When it is taken back,
//! the levels below may therefore lack some consequences. The nodes of its variables are then *stale*, and are revised
//! again. A learned clause may miss a propagation, which costs only time, since the tables alone decide what a
//! solution is.

use super::network::{NodeId, Var};
use super::propagate::{Antecedent, Event};
use super::search::{Level, Literal, Search};
use super::table::Table;
use super::values::Values;
use crate::collections::ClaimedVec;
use crate::limits::{OutOfMemory, Ticks};

const TICKS_PER_MOVED_EVENT: Ticks = 6;

#[derive(Debug)]
pub struct Lifting<V> {
    /// The events that go to the top, in order. Some may have lost their values to a decision that stays.
    events: ClaimedVec<Event<V>>,
    /// For each variable, the latest of those events, counted from 1, or 0 if it has none. Each event's `previous` leads on
    /// to the one before. All are 0 between lifts.
    latest: ClaimedVec<u32>,
    /// Whether a node may have a variable with such an event. All are false between lifts.
    is_touched: ClaimedVec<bool>,
    /// It has room for every node.
    stale: ClaimedVec<NodeId>,
    is_stale: ClaimedVec<bool>,
}

impl<V> Lifting<V> {
    #[inline(always)]
    fn is_lifted(&self, var: Var) -> bool {
        self.latest[var as usize] != 0
    }

    #[inline]
    pub fn mark_stale(&mut self, node: NodeId) {
        if !std::mem::replace(&mut self.is_stale[node as usize], true) {
            self.stale.push_reserved(node);
        }
    }

    #[inline]
    pub fn next_stale(&mut self) -> Option<NodeId> {
        self.stale.pop().inspect(|&node| self.is_stale[node as usize] = false)
    }
}

impl<T: Table> Search<T> {
    /// Whether `level` is too far back to undo all the levels above it. A listing relies on the order of its levels.
    #[inline(always)]
    fn is_distant(&self, level: usize) -> bool {
        self.levels.len() - level > self.tuning.longest_backjump && self.path.is_empty()
    }

    /// Makes a level the top one. It must not be the root, and every event must have been propagated.
    #[inline(always)]
    pub fn return_to(&mut self, level: usize) -> Result<(), OutOfMemory> {
        if self.is_distant(level) {
            return self.lift(level);
        }
        self.backtrack(level);
        Ok(())
    }

    /// Asserts a literal that holds in every solution. If the root is distant, the literal is written into the root
    /// domain from where the search stands.
    pub fn assert_fact(&mut self, Literal { var, values }: &Literal<T::Values>) -> Result<(), OutOfMemory> {
        if self.is_distant(0) {
            self.lifting = Some(self.take_lifting()?);
            let root_domain = &mut self.vars[*var as usize].root_domain;
            *root_domain = root_domain.and(values);
            self.levels.last_mut().expect("the root is distant").is_out_of_order = true;
        } else {
            self.backtrack(0);
        }
        self.trail.reserve(1)?;
        self.narrow(*var, values, Antecedent::Fact);
        Ok(())
    }

    fn take_lifting(&mut self) -> Result<Box<Lifting<T::Values>>, OutOfMemory> {
        if let Some(lifting) = self.lifting.take() {
            return Ok(lifting);
        }
        let (nodes, memory) = (self.network.nodes.len(), self.memory());
        Ok(Box::new(Lifting {
            events: ClaimedVec::new(memory),
            latest: ClaimedVec::zeroed(self.vars.len(), memory)?,
            is_touched: ClaimedVec::zeroed(nodes, memory)?,
            stale: ClaimedVec::with_capacity(nodes, memory)?,
            is_stale: ClaimedVec::zeroed(nodes, memory)?,
        }))
    }

    #[cold]
    fn lift(&mut self, level: usize) -> Result<(), OutOfMemory> {
        assert!(self.propagated == self.trail.len() && level > 0);
        let (mut work, mut lifted) = (self.take_lifting()?, self.levels.remove(level - 1));
        let (start, old_len) = (lifted.trail_len as usize, self.trail.len());
        self.effort.ticks += TICKS_PER_MOVED_EVENT * Self::TICKS_PER_SET * (old_len - start) as Ticks;
        for event in self.trail[start..].iter().rev() {
            self.vars[event.var as usize].last_event = event.previous;
        }
        let kept = self.split_trail(level, &mut lifted, &mut work)?;
        self.trail.truncate(kept);
        // The literal that is asserted next joins this level, and may be of any variable that is open now.
        let cursor = lifted.cursor.min(self.cursor);
        let open = self.open as u32;
        self.levels.push_reserved(Level {
            trail_len: kept as u32,
            open,
            cursor,
            is_out_of_order: true,
            ..lifted
        });
        for index in 0..work.events.len() {
            let event = work.events[index].clone();
            self.mark_lifted(&mut work, event.var, 0);
            if !event.removed.is_empty() {
                self.trail.push_reserved(event);
                self.relink(self.trail.len() - 1, self.levels.len());
            }
        }
        work.events.clear();
        self.clock_offset += (old_len - self.trail.len()) as u64;
        (self.noticed, self.propagated) = (self.trail.len(), self.trail.len());
        self.restarts.targeted = self.restarts.targeted.min(start);
        self.lifting = Some(work);
        Ok(())
    }

    /// Copies the events that are lifted to `work`, and moves the others down to close the gaps. Returns where those
    /// end. The level has been taken out of the list, so a later level `n` is now at index `n - 2`.
    fn split_trail(
        &mut self,
        level: usize,
        lifted: &mut Level,
        work: &mut Lifting<T::Values>,
    ) -> Result<usize, OutOfMemory> {
        let first = lifted.trail_len as usize;
        let mut kept = first;
        for position in first..self.trail.len() {
            let Event { var, antecedent, level: own_level, .. } = self.trail[position];
            let own_level = own_level as usize;
            if own_level == level || self.may_follow_from_lifted(work, var, antecedent) {
                if own_level > level {
                    lifted.cursor = lifted.cursor.min(self.levels[own_level - 2].cursor);
                }
                work.events
                    .push(Event { previous: work.latest[var as usize], ..self.trail[position].clone() })?;
                self.mark_lifted(work, var, work.events.len() as u32);
                continue;
            }
            if antecedent == Antecedent::Decision {
                self.levels[own_level - 2].trail_len = kept as u32;
                self.absorb_into_decision(work, position);
            }
            self.trail.swap(kept, position);
            self.relink(kept, own_level - 1);
            kept += 1;
        }
        Ok(kept)
    }

    /// Whether an event has to stay after those that are lifted so far, because one of them may be among its causes.
    #[inline(always)]
    fn may_follow_from_lifted(&self, work: &Lifting<T::Values>, var: Var, antecedent: Antecedent) -> bool {
        match antecedent {
            Antecedent::Decision => false,
            Antecedent::Fact => work.is_lifted(var),
            Antecedent::Node(node) => {
                let scope = || self.network.nodes[node as usize].scope;
                work.is_touched[node as usize] && scope().iter().any(|&var| work.is_lifted(var))
            }
            Antecedent::Clause(clause) => {
                self.clauses.literals(clause).iter().any(|literal| work.is_lifted(literal.var))
            }
        }
    }

    fn mark_lifted(&self, work: &mut Lifting<T::Values>, var: Var, latest: u32) {
        work.latest[var as usize] = latest;
        for &node in self.vars[var as usize].nodes(&self.network) {
            work.is_touched[node as usize] = latest != 0;
        }
    }

    /// A decision has to leave its variable one value. If lifted events had removed some of the others before it, the
    /// decision at `position` now removes those too.
    #[inline(always)]
    fn absorb_into_decision(&mut self, work: &mut Lifting<T::Values>, position: usize) {
        let decision = &mut self.trail[position];
        let mut number = std::mem::take(&mut work.latest[decision.var as usize]);
        while number != 0 {
            let event = &mut work.events[number as usize - 1];
            decision.removed = decision.removed.or(&std::mem::take(&mut event.removed));
            number = event.previous;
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
