//! Learned clauses, with two watched literals each (Moskewicz et al., Chaff).
//!
//! A literal says that a variable takes one of a set of values, so one literal does the work of
//! several in a Boolean encoding.

use super::export::Tracer;
use super::network::Var;
use super::propagate::Antecedent;
use super::table::Table;
use super::values::Values;
use super::{Literal, Search};
use crate::solver::model::worker::Ticks;

/// Clauses that span no more decision levels than this are not ranked for removal (Audemard and Simon).
const CORE_GLUE: u16 = 2;
/// A longer clause stays only while conflicts use it, whatever its glue.
const MAX_IDLE_LEN: usize = 16;
const TICKS_PER_VISIT: Ticks = 40;

/// Where a clause's header is in the arena.
pub type ClauseId = u32;

/// In a header, set unless the clause took part in a conflict since the last reduction.
const IDLE: u32 = 1 << 31;

#[derive(Clone, Debug)]
struct Watch<V> {
    /// The watched literal's values.
    values: V,
    /// Another literal of the clause: while it holds, the clause need not be read.
    blocker: Literal<V>,
    clause: ClauseId,
}

/// What only a reduction needs to know of a clause.
#[derive(Clone, Copy, Debug)]
struct Record {
    clause: ClauseId,
    glue: u16,
    /// As the tracer numbers it.
    number: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Clauses<V> {
    /// Each clause's header, and then its literals, of which the first two are watched. A header takes
    /// the room of a literal, so that a visit reads one place in memory. Its `var` is the length and [`IDLE`].
    arena: Vec<Literal<V>>,
    records: Vec<Record>,
    /// A variable's `watched` counts from 1 into this, so that unwatched variables cost nothing.
    /// Its first list has the literals with its first value, and the second has the others.
    watched: Vec<[Vec<Watch<V>>; 2]>,
    heap_bytes: usize,
}

impl<V: Values> Clauses<V> {
    #[inline(always)]
    fn len_of(&self, clause: ClauseId) -> usize {
        (self.arena[clause as usize].var & !IDLE) as usize
    }

    fn is_idle(&self, clause: ClauseId) -> bool {
        self.arena[clause as usize].var & IDLE != 0
    }

    #[inline(always)]
    pub fn literals(&self, clause: ClauseId) -> &[Literal<V>] {
        &self.arena[clause as usize + 1..][..self.len_of(clause)]
    }

    pub fn mark_used(&mut self, clause: ClauseId) {
        self.arena[clause as usize].var &= !IDLE;
    }

    /// The memory that they may take before they are next looked at: growing and thinning out both
    /// make a second copy. Past what a [`ClauseId`] can number, it is more than any budget.
    pub fn bytes(&self) -> u64 {
        if self.arena.len() > ClauseId::MAX as usize / 2 {
            return u64::MAX / 2;
        }
        let per_clause = size_of::<Record>() + 4 * size_of::<Watch<V>>();
        let per_variable = size_of::<[Vec<Watch<V>>; 2]>() + 8 * size_of::<Watch<V>>();
        let stored = size_of_val(&*self.arena) + self.records.len() * per_clause + self.heap_bytes;
        (3 * stored + self.watched.len() * per_variable) as u64
    }
}

impl<T: Table> Search<T> {
    /// Stores a clause of two or more literals, and watches the first two.
    pub(super) fn add_clause(
        &mut self,
        literals: &[Literal<T::Values>],
        glue: u16,
        used: bool,
        number: u64,
    ) -> ClauseId {
        let clauses = &mut self.clauses;
        let clause = clauses.arena.len().try_into().expect("`bytes` refuses a larger arena");
        let header = literals.len() as u32 | if used { 0 } else { IDLE };
        clauses.arena.push(Literal { var: header, values: Default::default() });
        clauses.arena.extend_from_slice(literals);
        clauses.records.push(Record { clause, glue, number });
        clauses.heap_bytes += literals.iter().map(|literal| literal.values.heap_bytes()).sum::<usize>();
        self.watch(literals[0].clone(), literals[1].clone(), clause);
        self.watch(literals[1].clone(), literals[0].clone(), clause);
        clause
    }

    /// At the root, takes up a clause of which no literal holds or fails.
    pub(super) fn adopt(&mut self, literals: &[Literal<T::Values>], glue: u16, used: bool, number: u64) {
        match literals {
            [] => self.refuted = true,
            [fact] => self.assert_fact(fact),
            _ => drop(self.add_clause(literals, glue, used, number)),
        }
    }

    #[inline(always)]
    fn watch(
        &mut self,
        Literal { var, values }: Literal<T::Values>,
        blocker: Literal<T::Values>,
        clause: ClauseId,
    ) {
        let watched = &mut self.vars[var as usize].watched;
        if *watched == 0 {
            self.clauses.watched.push(Default::default());
            *watched = self.clauses.watched.len() as u32;
        }
        let list = &mut self.clauses.watched[*watched as usize - 1][usize::from(!values.contains(0))];
        list.push(Watch { values, blocker, clause });
    }

    /// Visits the clauses whose watched literal the event at `position` made false.
    #[inline(never)]
    pub(super) fn visit_watches(&mut self, position: usize, watched: u32) -> Result<(), Antecedent> {
        let (var, removed) = (self.trail[position].var, self.trail[position].removed.clone());
        let only_first_went = removed.contains(0) && removed.is_single();
        let affected = [!self.domains[var as usize].contains(0), !only_first_went];
        for list in (0..2).filter(|&list| affected[list]) {
            // No watch moves to this variable meanwhile, since a clause has one literal of each.
            let mut watches = std::mem::take(&mut self.clauses.watched[watched as usize - 1][list]);
            self.effort.ticks += 4 + watches.len() as Ticks * size_of::<T::Values>().isqrt() as Ticks;
            let outcome = self.visit_list(var, &removed, &mut watches);
            self.clauses.watched[watched as usize - 1][list] = watches;
            outcome?;
        }
        Ok(())
    }

    #[inline(always)]
    fn visit_list(
        &mut self,
        var: Var,
        removed: &T::Values,
        watches: &mut Vec<Watch<T::Values>>,
    ) -> Result<(), Antecedent> {
        let domain = self.domains[var as usize].clone();
        let is_due = |domains: &[T::Values], watch: &Watch<T::Values>| {
            if std::mem::needs_drop::<T::Values>() {
                return !watch.values.meets(&domain)
                    && !watch.blocker.holds_in(domains)
                    && watch.values.meets(removed);
            }
            // With bits, three tests cost less than the branches between them.
            !watch.values.meets(&domain) & watch.values.meets(removed) & !watch.blocker.holds_in(domains)
        };
        let mut index = 0;
        while let Some(skipped) = watches[index..].iter().position(|watch| is_due(&self.domains, watch)) {
            index += skipped;
            self.effort.ticks += TICKS_PER_VISIT;
            let watch = &mut watches[index];
            if self.move_watch(var, watch) {
                watches.swap_remove(index);
                continue;
            }
            index += 1;
            let (last_hope, reason) = (&watch.blocker, Antecedent::Clause(watch.clause));
            if last_hope.fails_in(&self.domains) {
                return Err(reason);
            } else if !last_hope.holds_in(&self.domains) {
                self.narrow(last_hope.var, &last_hope.values, reason);
            }
        }
        Ok(())
    }

    /// Watches another literal in place of `var`'s. If not, leaves as blocker a literal that holds,
    /// or else the only one that may.
    #[inline(always)]
    fn move_watch(&mut self, var: Var, watch: &mut Watch<T::Values>) -> bool {
        let (len, domains) = (self.clauses.len_of(watch.clause), &self.domains);
        let literals = &mut self.clauses.arena[watch.clause as usize + 1..][..len];
        let own = usize::from(literals[1].var == var);
        watch.blocker = literals[1 - own].clone();
        if watch.blocker.holds_in(domains) {
            return false;
        }
        let Some(found) = literals[2..].iter().position(|literal| !literal.fails_in(domains)) else {
            return false;
        };
        let literal = literals[found + 2].clone();
        if literal.holds_in(domains) {
            watch.blocker = literal;
            return false;
        }
        literals.swap(own, found + 2);
        self.watch(literal, watch.blocker.clone(), watch.clause);
        true
    }

    /// Drops the clauses that the root satisfies, long idle ones and the less useful half; or all but the
    /// core. The search must be at the root and propagated, so that no clause is a reason.
    pub(super) fn reduce_clauses(&mut self, to_core: bool, tracer: &mut dyn Tracer) {
        assert!(self.trail.is_empty());
        let mut watched = std::mem::take(&mut self.clauses.watched);
        watched.iter_mut().flatten().for_each(Vec::clear);
        let old = std::mem::replace(&mut self.clauses, Clauses { watched, ..Clauses::default() });
        self.effort.ticks += (4 * old.arena.len() + self.clauses.watched.len()) as Ticks;
        let rank = |record: &Record| (old.is_idle(record.clause), record.glue, old.len_of(record.clause));
        let mut ranks: Vec<_> =
            old.records.iter().filter(|record| record.glue > CORE_GLUE).map(rank).collect();
        let kept = ranks.len() / 2;
        let worst_kept = (kept > 0).then(|| *ranks.select_nth_unstable(kept).1);

        let mut open = Vec::new();
        for record in &old.records {
            let literals = old.literals(record.clause);
            // This one stays in the tracer, where it may be the reason for what the root knows.
            if literals.iter().any(|literal| literal.holds_in(&self.domains)) {
                continue;
            }
            let is_ballast = (to_core || old.is_idle(record.clause)) && literals.len() > MAX_IDLE_LEN;
            let ranks_well = !to_core && worst_kept.is_none_or(|worst| rank(record) <= worst);
            if is_ballast || !(record.glue <= CORE_GLUE || ranks_well) {
                tracer.forget(record.number);
                continue;
            }
            open.clear();
            open.extend(literals.iter().filter(|literal| !literal.fails_in(&self.domains)).cloned());
            self.adopt(&open, record.glue, false, record.number);
        }
    }
}
