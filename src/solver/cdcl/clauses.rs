//! Learned clauses, with two watched literals each (Moskewicz et al., Chaff), and their periodic reduction.
//!
//! A literal says that a variable takes one of a set of values, so a clause has at most one literal of each variable.
//! A clause's *glue* is the number of decision levels among its literals when it was learned (Audemard and Simon).

use super::export::Tracer;
use super::network::Var;
use super::propagate::{Antecedent, Halt};
use super::search::{Literal, Search};
use super::table::Table;
use super::values::Values;
use crate::collections::{ClaimedVec, reserve_in};
use crate::limits::{Claim, Memory, OutOfMemory, Ticks};

const TICKS_PER_VISIT: Ticks = 40;

/// Where a clause's header is in the arena.
pub type ClauseId = u32;

/// A flag in a header, which is set unless the clause took part in a conflict since the last reduction.
const IDLE: u32 = 1 << 31;

#[derive(Clone, Debug)]
pub struct Watch<V> {
    /// The watched literal's values.
    pub values: V,
    /// Another literal of the clause: while it holds, the clause need not be read.
    blocker: Literal<V>,
    pub clause: ClauseId,
}

/// What only a reduction needs to know of a clause.
#[derive(Clone, Copy, Debug)]
struct Record {
    clause: ClauseId,
    glue: u16,
    /// Its number in the proof.
    number: u64,
}

#[derive(Debug)]
pub struct Clauses<V> {
    /// Each clause's header, and then its literals, of which the first two are watched. A header takes the room of
    /// a literal, so that a visit reads one place in memory. Its `var` is the length, with the flag [`IDLE`].
    arena: ClaimedVec<Literal<V>>,
    records: ClaimedVec<Record>,
    /// Two lists for each variable that is watched. The first has the literals that include its value 0, and the
    /// second the others. In many sets one colour is the background, and most events then concern just one list.
    watch_lists: ClaimedVec<[Vec<Watch<V>>; 2]>,
    watch_claim: Claim,
    /// What the sets of the literals and their watches hold on the heap, at most.
    pub spilled_bytes: usize,
}

impl<V: Values> Clauses<V> {
    pub fn new(memory: &Memory) -> Self {
        Self {
            arena: ClaimedVec::new(memory),
            records: ClaimedVec::new(memory),
            watch_lists: ClaimedVec::new(memory),
            watch_claim: memory.empty_claim(),
            spilled_bytes: 0,
        }
    }

    #[inline(always)]
    pub fn literals(&self, clause: ClauseId) -> &[Literal<V>] {
        literals_in(&self.arena, clause)
    }

    pub fn mark_used(&mut self, clause: ClauseId) {
        self.arena[clause as usize].var &= !IDLE;
    }

    pub fn ids(&self) -> impl Iterator<Item = ClauseId> {
        self.records.iter().map(|record| record.clause)
    }

    /// The watches of a variable whose [`watched`](super::variable::Variable::watched) is given, with their list.
    pub fn watches(&self, watched: u32) -> impl Iterator<Item = (usize, &Watch<V>)> {
        let lists = watched.checked_sub(1).into_iter().flat_map(|lists| &self.watch_lists[lists as usize]);
        lists.enumerate().flat_map(|(list, watches)| watches.iter().map(move |watch| (list, watch)))
    }
}

#[inline(always)]
fn len_in<V>(arena: &[Literal<V>], clause: ClauseId) -> usize {
    (arena[clause as usize].var & !IDLE) as usize
}

#[inline(always)]
fn literals_in<V>(arena: &[Literal<V>], clause: ClauseId) -> &[Literal<V>] {
    &arena[clause as usize + 1..][..len_in(arena, clause)]
}

impl<T: Table> Search<T> {
    /// Stores a clause of two or more literals, and watches the first two.
    pub fn add_clause(
        &mut self,
        literals: &[Literal<T::Values>],
        glue: u16,
        is_used: bool,
        number: u64,
    ) -> Result<ClauseId, OutOfMemory> {
        let clauses = &mut self.clauses;
        let clause =
            clauses.arena.len().try_into().map_err(|_| clauses.arena.memory().too_many_to_number())?;
        let header = literals.len() as u32 | if is_used { 0 } else { IDLE };
        clauses.arena.push(Literal { var: header, values: Default::default() })?;
        clauses.arena.extend_from_slice(literals)?;
        clauses.records.push(Record { clause, glue, number })?;
        let spilled = || literals.iter().map(|literal| literal.values.heap_bytes());
        // Each of the two watches has a copy of two literals.
        clauses.spilled_bytes += spilled().sum::<usize>() + 4 * spilled().max().unwrap_or(0);
        self.watch(literals[0].clone(), literals[1].clone(), clause)?;
        self.watch(literals[1].clone(), literals[0].clone(), clause)?;
        Ok(clause)
    }

    /// At the root, takes up a clause of any length, of which no literal holds or fails.
    pub fn add_at_root(
        &mut self,
        literals: &[Literal<T::Values>],
        glue: u16,
        is_used: bool,
        number: u64,
    ) -> Result<(), OutOfMemory> {
        match literals {
            [] => self.is_refuted = true,
            [fact] => self.assert_fact(fact)?,
            _ => drop(self.add_clause(literals, glue, is_used, number)?),
        }
        Ok(())
    }

    #[inline(always)]
    fn watch(
        &mut self,
        Literal { var, values }: Literal<T::Values>,
        blocker: Literal<T::Values>,
        clause: ClauseId,
    ) -> Result<(), OutOfMemory> {
        let (watched, clauses) = (&mut self.vars[var as usize].watched, &mut self.clauses);
        if *watched == 0 {
            clauses.watch_lists.push(Default::default())?;
            *watched = clauses.watch_lists.len() as u32;
        }
        let list = &mut clauses.watch_lists[*watched as usize - 1][usize::from(!values.contains(0))];
        reserve_in(list, 1, &mut clauses.watch_claim)?;
        list.push(Watch { values, blocker, clause });
        Ok(())
    }

    /// Visits the clauses whose watched literal the event at `position` made false.
    #[inline(never)]
    pub fn visit_watches(&mut self, position: usize, watched: u32) -> Result<(), Halt> {
        let (var, removed) = (self.trail[position].var, self.trail[position].removed.clone());
        let only_first_went = removed.contains(0) && removed.is_single();
        let may_have_failed = [!self.domains[var as usize].contains(0), !only_first_went];
        for list in (0..2).filter(|&list| may_have_failed[list]) {
            // No watch moves to this variable meanwhile, since a clause has only one literal of it.
            let mut watches = std::mem::take(&mut self.clauses.watch_lists[watched as usize - 1][list]);
            self.effort.ticks += 4 + watches.len() as Ticks * size_of::<T::Values>().isqrt() as Ticks;
            let outcome = self.visit_list(var, &removed, &mut watches);
            self.clauses.watch_lists[watched as usize - 1][list] = watches;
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
    ) -> Result<(), Halt> {
        let domain = self.domains[var as usize].clone();
        // A clause is read only if this very event made its literal fail, and its blocker does not hold.
        let is_due = |domains: &[T::Values], watch: &Watch<T::Values>| {
            if T::IS_LAZY {
                return !watch.values.meets(&domain)
                    && !watch.blocker.holds_in(domains)
                    && watch.values.meets(removed);
            }
            // On sets of bits, three tests cost less than the branches between them.
            !watch.values.meets(&domain) & watch.values.meets(removed) & !watch.blocker.holds_in(domains)
        };
        let mut index = 0;
        while let Some(skipped) = watches[index..].iter().position(|watch| is_due(&self.domains, watch)) {
            index += skipped;
            self.effort.ticks += TICKS_PER_VISIT;
            let watch = &mut watches[index];
            if let Some(replacement) = self.replace_watch(var, watch) {
                let Watch { blocker, clause, .. } = watches.swap_remove(index);
                self.watch(replacement, blocker, clause).map_err(|shortage| self.halt_for(shortage))?;
                continue;
            }
            index += 1;
            let (last_literal, antecedent) = (&watch.blocker, Antecedent::Clause(watch.clause));
            if last_literal.fails_in(&self.domains) {
                return Err(Halt::Conflict(antecedent));
            } else if !last_literal.holds_in(&self.domains) {
                self.trail.reserve(1).map_err(|shortage| self.halt_for(shortage))?;
                self.narrow(last_literal.var, &last_literal.values, antecedent);
            }
        }
        Ok(())
    }

    /// Finds an open literal to watch in place of `var`'s, and moves it to the front of the clause. If it returns
    /// none, the watch's blocker is a literal that holds, or else the only one that has not failed for sure.
    #[inline(always)]
    fn replace_watch(&mut self, var: Var, watch: &mut Watch<T::Values>) -> Option<Literal<T::Values>> {
        let (len, domains) = (len_in(&self.clauses.arena, watch.clause), &self.domains);
        let literals = &mut self.clauses.arena[watch.clause as usize + 1..][..len];
        let own = usize::from(literals[1].var == var);
        watch.blocker = literals[1 - own].clone();
        if watch.blocker.holds_in(domains) {
            return None;
        }
        let found = 2 + literals[2..].iter().position(|literal| !literal.fails_in(domains))?;
        let literal = literals[found].clone();
        if literal.holds_in(domains) {
            watch.blocker = literal;
            return None;
        }
        literals.swap(own, found);
        Some(literal)
    }

    /// Deletes the clauses that the root satisfies, the long ones that lie idle, and the less useful half of the
    /// rest. Short clauses of low glue always stay, and with `to_core` only they do. The search must be at the root
    /// and propagated, so that no clause is an antecedent.
    pub fn reduce_clauses(&mut self, to_core: bool, tracer: &mut dyn Tracer) -> Result<(), OutOfMemory> {
        assert!(self.trail.is_empty());
        let (arena, records) = (self.clauses.arena.take(), self.clauses.records.take());
        self.clauses.watch_lists.iter_mut().flatten().for_each(Vec::clear);
        self.clauses.spilled_bytes = 0;
        self.effort.ticks += (4 * arena.len() + self.clauses.watch_lists.len()) as Ticks;
        let (core_glue, longest_idle) = (self.tuning.core_glue, self.tuning.longest_idle_clause);
        let is_idle = |record: &Record| arena[record.clause as usize].var & IDLE != 0;
        let rank = |record: &Record| (is_idle(record), record.glue, len_in(&arena, record.clause));
        let ranked = records.iter().filter(|record| record.glue > core_glue);
        let mut ranks = ClaimedVec::collect(ranked.map(rank), self.memory())?;
        let kept = ranks.len() / 2;
        let worst_kept = (kept > 0).then(|| *ranks.select_nth_unstable(kept).1);

        let mut open_literals = ClaimedVec::new(self.memory());
        for record in &records {
            let literals = literals_in(&arena, record.clause);
            // A satisfied clause stays in the proof, where it may be the reason for what the root knows.
            if literals.iter().any(|literal| literal.holds_in(&self.domains)) {
                continue;
            }
            let is_long_and_idle = (to_core || is_idle(record)) && literals.len() > longest_idle;
            let ranks_well = !to_core && worst_kept.is_none_or(|worst| rank(record) <= worst);
            if is_long_and_idle || !(record.glue <= core_glue || ranks_well) {
                tracer.delete(record.number)?;
                continue;
            }
            open_literals.clear();
            open_literals
                .extend(literals.iter().filter(|literal| !literal.fails_in(&self.domains)).cloned())?;
            self.add_at_root(&open_literals, record.glue, false, record.number)?;
        }
        Ok(())
    }
}
