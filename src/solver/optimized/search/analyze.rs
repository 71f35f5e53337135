//! Learning a clause from a conflict, at the first unique implication point (Marques-Silva and
//! Sakallah). Clauses are not minimised: on published tile sets that cost time and saved no conflicts.
//!
//! The facts that take part are removals of single values. Tables explain theirs only when asked:
//! a value went because each tuple that holds it had lost some other value earlier.

use super::network::{NodeId, Var};
use super::propagate::Reason;
use super::table::{Quad, Values};
use super::{Literal, Search};

/// A variable's part in the conflict under analysis.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// Values whose removal the conflict rests on.
    needed: Values,
    /// Those of them that went at the conflict's level.
    recent: Values,
    listed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// Empty until the first conflict: most problems never have one.
    marks: Vec<Marks>,
    marked: Vec<Var>,
    /// How many variables have needed values that went at the conflict's level.
    open_variables: usize,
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
            let marks = &mut self.analysis.marks[last.var as usize];
            let needed = marks.recent & last.removed;
            if needed == 0 {
                self.undo_event();
                continue;
            }
            if self.analysis.open_variables == 1 {
                break last.var;
            }
            (marks.needed, marks.recent) = (marks.needed & !needed, marks.recent & !needed);
            self.analysis.open_variables -= usize::from(marks.recent == 0);
            self.undo_event();
            self.explain(last.reason, Some(Literal { var: last.var, values: needed }));
        };
        let Analysis { marks, marked, clause, .. } = &mut self.analysis;
        clause.clear();
        clause.push(Literal { var: asserted, values: std::mem::take(&mut marks[asserted as usize]).needed });
        let others = marked
            .drain(..)
            .map(|var| Literal { var, values: std::mem::take(&mut marks[var as usize]).needed });
        clause.extend(others.filter(|literal| literal.values != 0));
        self.place_second_watch()
    }

    /// The values that a variable lost at the latest decision level.
    fn removed_at_top(&self, var: Var) -> Values {
        let top = self.events_of(var).take_while(|event| event.level as usize == self.levels.len());
        top.fold(0, |removed, event| removed | event.removed)
    }

    #[inline]
    fn need(&mut self, Literal { var, values }: Literal) {
        let fresh = values & self.costly_values(var);
        if fresh == 0 {
            return;
        }
        let recent = fresh & self.removed_at_top(var);
        let marks = &mut self.analysis.marks[var as usize];
        self.analysis.open_variables += usize::from(marks.recent == 0 && recent != 0);
        (marks.needed, marks.recent) = (marks.needed | fresh, marks.recent | recent);
        if !std::mem::replace(&mut marks.listed, true) {
            self.analysis.marked.push(var);
            self.order.bump(var);
        }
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

    fn explain_node(&mut self, node: NodeId, removed: Option<Literal>) {
        match self.network.quads {
            1 => self.explain_columns(node, removed, &mut [[0; 4]], &mut [0; 4], &mut [0; 4]),
            quads => self.explain_columns(
                node,
                removed,
                &mut vec![[0; 4]; quads],
                &mut vec![0; 4 * quads],
                &mut vec![0; 4 * quads],
            ),
        }
    }

    /// Spares the columns that changed last where it can, so that the clause rests on early removals.
    /// The three slices are scratch space for each column.
    #[inline(always)]
    fn explain_columns(
        &mut self,
        node: NodeId,
        removed: Option<Literal>,
        assumed: &mut [Quad<Values>],
        needed: &mut [Values],
        order: &mut [usize],
    ) {
        let first = node as usize * needed.len();
        let var_at = |search: &Self, column: usize| search.network.scopes.as_flattened()[first + column];
        let mut suspects = 0;
        for (column, needed) in needed.iter_mut().enumerate() {
            let var = var_at(self, column);
            let own = removed.filter(|removed| removed.var == var);
            assumed.as_flattened_mut()[column] =
                own.map_or_else(|| self.costly_values(var), |own| own.values);
            *needed = assumed.as_flattened()[column] & !self.network.domains[var as usize];
            if *needed != 0 {
                let changed_at = |column: usize| self.vars[var_at(self, column) as usize].last_event;
                let mut place = suspects;
                while place > 0 && changed_at(order[place - 1]) < changed_at(column) {
                    order[place] = order[place - 1];
                    place -= 1;
                }
                order[place] = column;
                suspects += 1;
            }
        }
        self.network.blame(node, assumed, &order[..suspects], needed);
        for &column in &order[..suspects] {
            if needed[column] != 0 {
                self.need(Literal { var: var_at(self, column), values: needed[column] });
            }
        }
    }

    /// The values whose removal the clause cannot rest on without growing.
    fn costly_values(&self, var: Var) -> Values {
        self.vars[var as usize].root_domain & !self.analysis.marks[var as usize].needed
    }

    /// Moves the literal that failed last to second place. Returns the glue and that literal's level.
    fn place_second_watch(&mut self) -> (u16, usize) {
        let mut levels = std::mem::take(&mut self.analysis.levels);
        levels.clear();
        let others = self.analysis.clause[1..].iter();
        let failure =
            |literal: &Literal| self.events_of(literal.var).find(|event| event.removed & literal.values != 0);
        levels.extend(others.map(|literal| failure(literal).expect("the values went after the root").level));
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
