//! Learning a clause from a conflict, at the first unique implication point (Marques-Silva and
//! Sakallah), and shortening it (Sörensson and Biere).
//!
//! The facts that take part are removals of single values. Tables explain theirs only when asked:
//! a value went because each tuple that holds it had lost some other value earlier.

use std::cmp::Reverse;

use super::network::{NodeId, Var};
use super::propagate::Reason;
use super::table::Values;
use super::{Literal, Search};

/// Following reasons further back costs more time than the shorter clauses save.
const MAX_MINIMIZE_DEPTH: u32 = 2;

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
    /// A stack of domains, one for each column of the nodes that are being explained.
    assumed: Vec<Values>,
    columns: Vec<(Reverse<u32>, usize)>,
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
        if !self.analysis.marks[var as usize].listed {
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
            Reason::Node(node) => self.explain_node(node, removed),
        }
    }

    /// Gives each column back all its values that the explanation can do without, starting with
    /// the column that changed last, so that the clause rests on early removals.
    fn explain_node(&mut self, node: NodeId, removed: Option<Literal>) {
        let mut columns = std::mem::take(&mut self.analysis.columns);
        for (column, &var) in self.network.scope(node).iter().enumerate() {
            let domain = self.network.domains[var as usize];
            if let Some(removed) = removed.filter(|removed| removed.var == var) {
                self.analysis.assumed.push(removed.values);
                continue;
            }
            self.analysis.assumed.push(domain);
            if self.costly_values(var) != domain {
                columns.push((Reverse(self.vars[var as usize].last_event), column));
            }
        }
        columns.sort_unstable();
        for (_, column) in columns.drain(..) {
            let var = self.network.scope(node)[column];
            self.analysis.assumed[column] = self.costly_values(var);
            let values = self.supported_values(node, 0, column);
            self.analysis.assumed[column] &= !values;
            self.need(Literal { var, values });
        }
        self.analysis.assumed.clear();
        self.analysis.columns = columns;
    }

    /// The values whose removal the clause cannot rest on without growing.
    fn costly_values(&self, var: Var) -> Values {
        let marks = &self.analysis.marks[var as usize];
        self.vars[var as usize].root_domain & !(marks.needed | marks.implied)
    }

    /// The values of one column that a node supports, if it has the assumed domains from `base` on.
    #[inline]
    fn supported_values(&self, node: NodeId, base: usize, column: usize) -> Values {
        match self.analysis.assumed[base..].as_chunks().0 {
            &[quad] => {
                let mut domains = [quad];
                self.network.support(node, &mut domains);
                domains[0][column]
            }
            quads => {
                let mut domains = quads.to_vec();
                self.network.support(node, &mut domains);
                domains.as_flattened()[column]
            }
        }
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
            literal.values &= !self.following(*literal, 0);
        }
        clause.retain(|literal| literal.values != 0);
        self.analysis.clause = clause;
    }

    /// Of some removed values, those whose removal follows from earlier ones that are needed anyway.
    fn following(&mut self, Literal { var, mut values }: Literal, depth: u32) -> Values {
        let mut following = 0;
        while values != 0 && depth <= MAX_MINIMIZE_DEPTH {
            self.effort.work += 1;
            let (position, &event) = self.removal(var, values);
            let removed = Literal { var, values: values & event.removed };
            values &= !event.removed;
            following |= match event.reason {
                _ if self.analysis.level_filter >> (event.level % 64) & 1 == 0 => 0,
                Reason::Decision => 0,
                Reason::Node(node) => self.following_at_node(node, removed, position, depth),
                Reason::Clause(clause) => {
                    let follows = (0..self.clauses.literals(clause).len()).all(|index| {
                        let cause = self.clauses.literals(clause)[index];
                        cause.var == var || self.implied(cause, depth) == cause.values
                    });
                    if follows { removed.values } else { 0 }
                }
            };
        }
        following
    }

    /// [`Self::following`] for values that a node removed at `position` of the trail.
    fn following_at_node(&mut self, node: NodeId, removed: Literal, position: u32, depth: u32) -> Values {
        let base = self.analysis.assumed.len();
        let (mut own_column, mut doubtful) = (0, false);
        for (column, &var) in self.network.scope(node).iter().enumerate() {
            let mut domain = removed.values;
            if var == removed.var {
                own_column = column;
            } else {
                let then = self.domain_before(var, position);
                domain = then | self.costly_values(var);
                doubtful |= domain & !then & !self.analysis.marks[var as usize].unimplied != 0;
            }
            self.analysis.assumed.push(domain);
        }
        let mut unexplained = self.supported_values(node, base, own_column);
        for column in
            (0..self.analysis.assumed.len() - base).filter(|&column| doubtful && column != own_column)
        {
            let var = self.network.scope(node)[column];
            let lost = self.analysis.assumed[base + column] & !self.domain_before(var, position);
            if unexplained != 0 && lost & !self.analysis.marks[var as usize].unimplied != 0 {
                let values = lost & self.supported_values(node, base, column);
                let implied = self.implied(Literal { var, values }, depth);
                if implied != 0 {
                    self.analysis.assumed[base + column] &= !implied;
                    unexplained = self.supported_values(node, base, own_column);
                }
            }
        }
        self.analysis.assumed.truncate(base);
        removed.values & !unexplained
    }

    fn domain_before(&self, var: Var, position: u32) -> Values {
        let later = self.events_of(var).take_while(|&(other, _)| other >= position);
        later.fold(self.network.domains[var as usize], |domain, (_, event)| domain | event.removed)
    }

    /// Like [`Self::following`], but with the needed values too, and remembered.
    fn implied(&mut self, Literal { var, values }: Literal, depth: u32) -> Values {
        let unknown = values & self.costly_values(var) & !self.analysis.marks[var as usize].unimplied;
        if unknown != 0 {
            let following = self.following(Literal { var, values: unknown }, depth + 1);
            let marks = self.marks_mut(var);
            marks.implied |= following;
            marks.unimplied |= unknown & !following;
        }
        values & !self.costly_values(var)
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
