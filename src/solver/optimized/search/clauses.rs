//! Learned clauses, with two watched literals each (Moskewicz et al., Chaff).
//!
//! A literal says that a variable takes one of a set of values, so one literal does the work of
//! several in a Boolean encoding.

use super::network::Var;
use super::propagate::{Event, Reason};
use super::table::Values;
use super::{Literal, Search};

/// Clauses that span no more decision levels than this are kept for good (Audemard and Simon).
const CORE_GLUE: u16 = 2;

#[derive(Clone, Copy, Debug)]
pub struct Clause {
    start: u32,
    len: u32,
    glue: u16,
    /// Whether it took part in a conflict since the last reduction.
    used: bool,
}

#[derive(Clone, Copy, Debug)]
struct Watch {
    /// The watched literal's values.
    values: Values,
    /// Another literal of the clause: while it holds, the clause need not be read.
    blocker: Literal,
    clause: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Clauses {
    headers: Vec<Clause>,
    /// The first two literals of a clause are the watched ones.
    literals: Vec<Literal>,
    /// A variable's `watch_list` counts from 1 into this, so that unwatched variables cost nothing.
    watch_lists: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn len(&self) -> usize {
        self.headers.len()
    }

    pub fn literals(&self, clause: u32) -> &[Literal] {
        let Clause { start, len, .. } = self.headers[clause as usize];
        &self.literals[start as usize..][..len as usize]
    }

    pub fn mark_used(&mut self, clause: u32) {
        self.headers[clause as usize].used = true;
    }
}

impl Search<'_> {
    /// Stores a clause of two or more literals, and watches the first two.
    pub(super) fn add_clause(&mut self, literals: &[Literal], glue: u16, used: bool) -> u32 {
        let clause = self.clauses.len() as u32;
        let start = self.clauses.literals.len() as u32;
        self.clauses.headers.push(Clause { start, len: literals.len() as u32, glue, used });
        self.clauses.literals.extend_from_slice(literals);
        self.watch(literals[0], literals[1], clause);
        self.watch(literals[1], literals[0], clause);
        clause
    }

    fn watch(&mut self, Literal { var, values }: Literal, blocker: Literal, clause: u32) {
        let list = &mut self.vars[var as usize].watch_list;
        if *list == 0 {
            self.clauses.watch_lists.push(Vec::new());
            *list = self.clauses.watch_lists.len() as u32;
        }
        self.clauses.watch_lists[*list as usize - 1].push(Watch { values, blocker, clause });
    }

    /// Visits the clauses whose watched literal `event` made false.
    pub(super) fn visit_watches(&mut self, event: Event, list: u32) -> Result<(), Reason> {
        let mut watches = std::mem::take(&mut self.clauses.watch_lists[list as usize - 1]);
        self.effort.work += watches.len() as u64 / 8;
        let domain = self.network.domains[event.var as usize];
        let (mut index, mut outcome) = (0, Ok(()));
        while let Some(watch) = watches.get_mut(index) {
            let falsified = (watch.values & domain == 0) & (watch.values & event.removed != 0);
            if !(falsified & !self.holds(watch.blocker)) {
                index += 1;
                continue;
            }
            self.effort.work += 1;
            if self.move_watch(event.var, watch) {
                watches.swap_remove(index);
                continue;
            }
            index += 1;
            let (last_hope, reason) = (watch.blocker, Reason::Clause(watch.clause));
            if self.fails(last_hope) {
                outcome = Err(reason);
                break;
            } else if !self.holds(last_hope) {
                self.narrow(last_hope, reason);
            }
        }
        self.clauses.watch_lists[list as usize - 1] = watches;
        outcome
    }

    /// Watches another literal in place of `var`'s. If not, leaves the other watched one as blocker.
    #[inline(always)]
    fn move_watch(&mut self, var: Var, watch: &mut Watch) -> bool {
        let Clause { start, len, .. } = self.clauses.headers[watch.clause as usize];
        let (literals, domains) =
            (&mut self.clauses.literals[start as usize..][..len as usize], &self.network.domains);
        let own = usize::from(literals[1].var == var);
        watch.blocker = literals[1 - own];
        if domains[watch.blocker.var as usize] & !watch.blocker.values == 0 {
            return false;
        }
        let Some(found) =
            literals[2..].iter().position(|literal| domains[literal.var as usize] & literal.values != 0)
        else {
            return false;
        };
        literals.swap(own, found + 2);
        let literal = literals[own];
        self.watch(literal, watch.blocker, watch.clause);
        true
    }

    /// Drops the less useful half of the clauses that may go, and those that the root satisfies.
    /// The search must be at the root, where no clause is a reason.
    pub(super) fn reduce_clauses(&mut self) {
        debug_assert!(self.trail.is_empty());
        let rank = |clause: &Clause| (!clause.used, clause.glue, clause.len);
        let mut ranks: Vec<_> =
            self.clauses.headers.iter().filter(|clause| clause.glue > CORE_GLUE).map(rank).collect();
        let middle = ranks.len() / 2;
        let worst_kept = (middle > 0).then(|| *ranks.select_nth_unstable(middle).1);

        let headers = std::mem::take(&mut self.clauses.headers);
        let literals = std::mem::take(&mut self.clauses.literals);
        self.clauses.watch_lists.iter_mut().for_each(Vec::clear);
        let mut open = Vec::new();
        for clause in headers {
            let literals = &literals[clause.start as usize..][..clause.len as usize];
            let useful = clause.glue <= CORE_GLUE || worst_kept.is_none_or(|worst| rank(&clause) <= worst);
            if useful && !literals.iter().any(|&literal| self.holds(literal)) {
                open.clear();
                open.extend(literals.iter().filter(|&&literal| !self.fails(literal)));
                self.add_clause(&open, clause.glue, false);
            }
        }
    }
}
