//! Learned clauses, with two watched literals each (Moskewicz et al., Chaff).
//!
//! A literal says that a variable takes one of a set of values, so one literal does the work of
//! several in a Boolean encoding.

use super::network::Var;
use super::propagate::{Event, Reason};
use super::table::Values;
use super::{Literal, Search};

/// Clauses that span no more decision levels than this are not ranked for removal (Audemard and Simon).
const CORE_GLUE: u16 = 2;
/// A longer clause stays only while conflicts use it, whatever its glue.
const MAX_IDLE_LEN: u32 = 16;

/// Where a clause's header is in the arena.
pub type ClauseId = u32;

/// Stands before a clause's literals, in the room of one, so that a visit reads one place in memory.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Header {
    len: u32,
    glue: u16,
    /// 1 unless it took part in a conflict since the last reduction.
    idle: u16,
}

#[derive(Clone, Copy, Debug)]
struct Watch {
    /// The watched literal's values.
    values: Values,
    /// Another literal of the clause: while it holds, the clause need not be read.
    blocker: Literal,
    clause: ClauseId,
}

#[derive(Clone, Debug, Default)]
pub struct Clauses {
    /// Each clause's header, and then its literals, of which the first two are watched.
    arena: Vec<Literal>,
    /// A variable's `watched` counts from 1 into this, so that unwatched variables cost nothing.
    /// Its first list has the literals with its first value, and the second has the others.
    watched: Vec<[Vec<Watch>; 2]>,
}

impl Clauses {
    fn header(&self, clause: ClauseId) -> Header {
        bytemuck::cast(self.arena[clause as usize])
    }

    pub fn literals(&self, clause: ClauseId) -> &[Literal] {
        &self.arena[clause as usize + 1..][..self.header(clause).len as usize]
    }

    pub fn mark_used(&mut self, clause: ClauseId) {
        bytemuck::cast_mut::<_, Header>(&mut self.arena[clause as usize]).idle = 0;
    }

    fn all(&self) -> impl Iterator<Item = ClauseId> {
        let existing = |clause: ClauseId| ((clause as usize) < self.arena.len()).then_some(clause);
        std::iter::successors(existing(0), move |&clause| existing(clause + 1 + self.header(clause).len))
    }
}

impl Search<'_> {
    /// Stores a clause of two or more literals, and watches the first two.
    pub(super) fn add_clause(&mut self, literals: &[Literal], glue: u16, used: bool) -> ClauseId {
        let clause = self.clauses.arena.len() as ClauseId;
        self.clauses.arena.push(bytemuck::cast(Header {
            len: literals.len() as u32,
            glue,
            idle: (!used).into(),
        }));
        self.clauses.arena.extend_from_slice(literals);
        self.watch(literals[0], literals[1], clause);
        self.watch(literals[1], literals[0], clause);
        clause
    }

    #[inline(always)]
    fn watch(&mut self, Literal { var, values }: Literal, blocker: Literal, clause: ClauseId) {
        let watched = &mut self.vars[var as usize].watched;
        if *watched == 0 {
            self.clauses.watched.push(Default::default());
            *watched = self.clauses.watched.len() as u32;
        }
        self.clauses.watched[*watched as usize - 1][usize::from(values & 1 == 0)].push(Watch {
            values,
            blocker,
            clause,
        });
    }

    /// Visits the clauses whose watched literal `event` made false.
    #[inline(never)]
    pub(super) fn visit_watches(&mut self, event: Event, watched: u32) -> Result<(), Reason> {
        let affected = [self.network.domains[event.var as usize] & 1 == 0, event.removed != 1];
        for list in (0..2).filter(|&list| affected[list]) {
            // No watch moves to this variable meanwhile, since a clause has one literal of each.
            let mut watches = std::mem::take(&mut self.clauses.watched[watched as usize - 1][list]);
            self.effort.work += watches.len() as u64 / 8;
            let outcome = self.visit_list(event, &mut watches);
            self.clauses.watched[watched as usize - 1][list] = watches;
            outcome?;
        }
        Ok(())
    }

    #[inline(always)]
    fn visit_list(
        &mut self,
        Event { var, removed, .. }: Event,
        watches: &mut Vec<Watch>,
    ) -> Result<(), Reason> {
        let domain = self.network.domains[var as usize];
        let is_due = |search: &Self, watch: &Watch| {
            (watch.values & domain == 0) & (watch.values & removed != 0) & !search.holds(watch.blocker)
        };
        let mut index = 0;
        while let Some(skipped) = watches[index..].iter().position(|watch| is_due(self, watch)) {
            index += skipped;
            self.effort.work += 1;
            let watch = &mut watches[index];
            if self.move_watch(var, watch) {
                watches.swap_remove(index);
                continue;
            }
            index += 1;
            let (last_hope, reason) = (watch.blocker, Reason::Clause(watch.clause));
            if self.fails(last_hope) {
                return Err(reason);
            } else if !self.holds(last_hope) {
                self.narrow(last_hope, reason);
            }
        }
        Ok(())
    }

    /// Watches another literal in place of `var`'s. If not, leaves as blocker a literal that holds,
    /// or else the only one that may.
    #[inline(always)]
    fn move_watch(&mut self, var: Var, watch: &mut Watch) -> bool {
        let (len, domains) = (self.clauses.header(watch.clause).len as usize, &self.network.domains);
        let literals = &mut self.clauses.arena[watch.clause as usize + 1..][..len];
        let own = usize::from(literals[1].var == var);
        watch.blocker = literals[1 - own];
        if watch.blocker.holds_in(domains) {
            return false;
        }
        let may_hold = |literal: &Literal| !literal.fails_in(domains);
        let Some(found) = literals[2..].iter().position(may_hold) else { return false };
        let literal = literals[found + 2];
        if literal.holds_in(domains) {
            watch.blocker = literal;
            return false;
        }
        literals.swap(own, found + 2);
        self.watch(literal, watch.blocker, watch.clause);
        true
    }

    /// Drops long idle clauses, the least useful tenth, and those that the root satisfies.
    /// The search must be at the root, where no clause is a reason.
    pub(super) fn reduce_clauses(&mut self) {
        debug_assert!(self.trail.is_empty());
        self.clauses.watched.iter_mut().flatten().for_each(Vec::clear);
        let old = Clauses { arena: std::mem::take(&mut self.clauses.arena), watched: Vec::new() };
        self.clauses.arena.reserve(old.arena.len());
        let rank = |header: Header| (header.idle, header.glue, header.len);
        let mortal = old.all().map(|clause| old.header(clause)).filter(|header| header.glue > CORE_GLUE);
        let mut ranks: Vec<_> = mortal.map(rank).collect();
        let kept = ranks.len() * 9 / 10;
        let worst_kept = (kept > 0).then(|| *ranks.select_nth_unstable(kept).1);

        let mut open = Vec::new();
        for clause in old.all() {
            let (header, literals) = (old.header(clause), old.literals(clause));
            let is_ballast = header.idle == 1 && header.len > MAX_IDLE_LEN;
            let useful = header.glue <= CORE_GLUE || worst_kept.is_none_or(|worst| rank(header) <= worst);
            if useful && !is_ballast && !literals.iter().any(|&literal| self.holds(literal)) {
                open.clear();
                open.extend(literals.iter().filter(|&&literal| !self.fails(literal)));
                self.add_clause(&open, header.glue, false);
            }
        }
    }
}
