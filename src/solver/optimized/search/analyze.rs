//! Learning a clause from a conflict, at the first unique implication point (Marques-Silva and
//! Sakallah), and shortening it (Sörensson and Biere).
//!
//! The facts that take part are removals of single values. Tables explain theirs only when asked:
//! a value went because each tuple that holds it had lost some other value earlier.

use super::network::{NodeId, Var};
use super::propagate::Reason;
use super::table::{Values, bits, members};
use super::{Literal, Search};

const MAX_MINIMIZE_DEPTH: u32 = 40;

/// A variable's part in the conflict under analysis.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// Values whose removal the conflict rests on.
    needed: Values,
    /// Values whose removal follows from needed ones, and those for which that was not shown.
    implied: Values,
    unimplied: Values,
    listed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// Empty until the first conflict: most problems never have one.
    marks: Vec<Marks>,
    marked: Vec<Var>,
    /// How many variables have needed values that went at the conflict's level.
    open_variables: usize,
    unexplained: Vec<usize>,
    /// The decision levels in the clause, folded to 64.
    level_filter: u64,
    levels: Vec<u32>,
    /// The learned clause: first the literal that it asserts, then the latest of the others.
    pub clause: Vec<Literal>,
}

impl Search<'_> {
    /// Fills `analysis.clause`, undoing part of the trail. Returns the clause's glue and the level
    /// at which it asserts its first literal.
    pub(super) fn analyze(&mut self, conflict: Reason) -> (u16, usize) {
        self.analysis.marks.resize(self.vars.len(), Marks::default());
        self.analysis.open_variables = 0;
        self.explain(conflict, None);
        let asserted = loop {
            let last = *self.trail.last().expect("a conflict rests on its level's decision");
            let needed = self.analysis.marks[last.var as usize].needed & last.removed;
            if needed != 0 && self.analysis.open_variables == 1 {
                break last.var;
            }
            self.undo_event();
            if needed != 0 {
                self.analysis.marks[last.var as usize].needed &= !needed;
                if self.analysis.marks[last.var as usize].needed & self.removed_at_top(last.var) == 0 {
                    self.analysis.open_variables -= 1;
                }
                self.explain(last.reason, Some(Literal { var: last.var, values: needed }));
            }
        };
        self.collect_clause(asserted);
        for var in self.analysis.marked.drain(..) {
            self.analysis.marks[var as usize] = Marks::default();
        }
        self.place_second_watch()
    }

    /// The values that a variable lost at the latest decision level.
    fn removed_at_top(&self, var: Var) -> Values {
        let top = self.events_of(var).take_while(|(_, event)| event.level as usize == self.levels.len());
        top.fold(0, |removed, (_, event)| removed | event.removed)
    }

    fn marks_mut(&mut self, var: Var) -> &mut Marks {
        let marks = &mut self.analysis.marks[var as usize];
        if !std::mem::replace(&mut marks.listed, true) {
            self.analysis.marked.push(var);
        }
        marks
    }

    fn need(&mut self, Literal { var, values }: Literal) {
        let before = self.analysis.marks[var as usize].needed;
        let fresh = values & self.vars[var as usize].root_domain & !before;
        if fresh == 0 {
            return;
        }
        if !self.analysis.marks[var as usize].listed && super::K[3] == 0. {
            self.order.bump(var);
        }
        self.marks_mut(var).needed |= fresh;
        let top = self.removed_at_top(var);
        self.analysis.open_variables += usize::from(before & top == 0 && fresh & top != 0);
    }

    /// Marks as needed the removals that made `reason` remove some values, or else fail.
    fn explain(&mut self, reason: Reason, removed: Option<Literal>) {
        self.effort.work += 4;
        match reason {
            Reason::Decision => unreachable!("a decision is a unique implication point"),
            Reason::Clause(clause) => {
                self.clauses.mark_used(clause);
                for index in 0..self.clauses.literals(clause).len() {
                    let literal = self.clauses.literals(clause)[index];
                    if removed.is_none_or(|removed| removed.var != literal.var) {
                        self.need(literal);
                    }
                }
            }
            Reason::Node(node) => {
                let table = self.network.table(node);
                let mut tuples = std::mem::take(&mut self.analysis.unexplained);
                match removed {
                    None => tuples.extend(0..table.len()),
                    Some(Literal { var, values }) => {
                        let column = self.column_of(node, var);
                        bits(values.into())
                            .for_each(|value| tuples.extend(members(table.holding(column, value))));
                    }
                }
                self.explain_tuples(node, &mut tuples);
                self.analysis.unexplained = tuples;
            }
        }
    }

    fn column_of(&self, node: NodeId, var: Var) -> usize {
        self.network.scope(node).iter().position(|&other| other == var).expect("the node removed the value")
    }

    /// The values of a tuple that have been removed.
    fn losses(&self, node: NodeId, tuple: usize) -> impl Iterator<Item = Literal> + Clone {
        let values = self.network.scope(node).iter().zip(self.network.table(node).tuple(tuple));
        values
            .map(|(&var, &value)| Literal { var, values: 1 << value })
            .filter(|&literal| self.fails(literal))
    }

    /// Needs a lost value of each of `tuples`, and empties that list.
    fn explain_tuples(&mut self, node: NodeId, tuples: &mut Vec<usize>) {
        // Tuples with no choice come first, since what they need may serve the others too.
        for choose in [false, true] {
            tuples.retain(|&tuple| {
                let mut losses = self.losses(node, tuple);
                if !self.network.allows(node, tuple) || losses.clone().any(|loss| self.is_free(loss)) {
                    return false;
                }
                let chosen = if choose {
                    losses.min_by_key(|loss| self.removal(loss.var, loss.values).0)
                } else {
                    let first = losses.next();
                    let only = losses.next().is_none();
                    drop(losses);
                    first.filter(|_| only)
                };
                chosen.map(|loss| self.need(loss)).is_none()
            });
        }
        debug_assert!(tuples.is_empty());
    }

    /// Whether the clause can rest on the removal of these values without growing.
    fn is_free(&self, Literal { var, values }: Literal) -> bool {
        let marks = &self.analysis.marks[var as usize];
        values & self.vars[var as usize].root_domain & !(marks.needed | marks.implied) == 0
    }

    /// Gathers the needed values into a clause, less those that the others imply.
    fn collect_clause(&mut self, asserted: Var) {
        let mut clause = std::mem::take(&mut self.analysis.clause);
        clause.clear();
        let literal = |&var: &Var| Literal { var, values: self.analysis.marks[var as usize].needed };
        clause.push(literal(&asserted));
        clause.extend(
            self.analysis
                .marked
                .iter()
                .map(literal)
                .filter(|other| other.values != 0 && other.var != asserted),
        );
        let levels = clause[1..].iter().flat_map(|literal| {
            self.events_of(literal.var).filter(|(_, event)| event.removed & literal.values != 0)
        });
        self.analysis.level_filter = levels.fold(0, |filter, (_, event)| filter | 1 << (event.level % 64));

        for literal in &mut clause[1..] {
            for value in bits(literal.values.into()) {
                if self.follows(literal.var, value, 0) {
                    literal.values &= !(1 << value);
                }
            }
        }
        clause.retain(|literal| literal.values != 0);
        self.analysis.clause = clause;
    }

    /// Whether the removal of a value follows from earlier removals that are needed anyway.
    fn follows(&mut self, var: Var, value: usize, depth: u32) -> bool {
        self.effort.work += 1;
        let (position, &event) = self.removal(var, 1 << value);
        if depth > MAX_MINIMIZE_DEPTH || self.analysis.level_filter >> (event.level % 64) & 1 == 0 {
            return false;
        }
        match event.reason {
            Reason::Decision => false,
            Reason::Clause(clause) => (0..self.clauses.literals(clause).len()).all(|index| {
                let cause = self.clauses.literals(clause)[index];
                cause.var == var
                    || bits(cause.values.into()).all(|value| self.is_implied(cause.var, value, depth))
            }),
            Reason::Node(node) => {
                let table = self.network.table(node);
                members(table.holding(self.column_of(node, var), value)).all(|tuple| {
                    let gone_before = |search: &Self, loss: Literal| {
                        search.vars[loss.var as usize].root_domain & loss.values == 0
                            || search.fails(loss) && search.removal(loss.var, loss.values).0 < position
                    };
                    !self.network.allows(node, tuple)
                        || self.losses(node, tuple).any(|loss| self.is_free(loss) && gone_before(self, loss))
                        || table.tuple(tuple).iter().enumerate().any(|(column, &value)| {
                            let var = self.network.scope(node)[column];
                            gone_before(self, Literal { var, values: 1 << value })
                                && self.is_implied(var, value.into(), depth)
                        })
                })
            }
        }
    }

    /// Like [`Self::follows`], but true for a needed value too, and remembered.
    fn is_implied(&mut self, var: Var, value: usize, depth: u32) -> bool {
        if self.is_free(Literal { var, values: 1 << value }) {
            return true;
        }
        if self.analysis.marks[var as usize].unimplied >> value & 1 == 1 {
            return false;
        }
        let follows = self.follows(var, value, depth + 1);
        let marks = self.marks_mut(var);
        *(if follows { &mut marks.implied } else { &mut marks.unimplied }) |= 1 << value;
        follows
    }

    /// Moves the literal that failed last to second place. Returns the glue and that literal's level.
    fn place_second_watch(&mut self) -> (u16, usize) {
        let mut levels = std::mem::take(&mut self.analysis.levels);
        levels.clear();
        let others = self.analysis.clause[1..].iter();
        levels.extend(others.map(|literal| self.removal(literal.var, literal.values).1.level));
        let latest = levels.iter().copied().enumerate().max_by_key(|&(_, level)| level);
        if let Some((index, _)) = latest {
            self.analysis.clause.swap(1, index + 1);
        }
        levels.sort_unstable();
        levels.dedup();
        let glue = levels.len().try_into().unwrap_or(u16::MAX);
        self.analysis.levels = levels;
        (glue, latest.map_or(0, |(_, level)| level as usize))
    }
}
