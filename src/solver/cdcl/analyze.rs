//! Learning a clause from a conflict, at the first unique implication point (Marques-Silva and
//! Sakallah). The facts that take part are removals of single values.

use super::export::LearnedClause;
use super::network::Var;
use super::propagate::Antecedent;
use super::shrink::Shrinking;
use super::strategy::RestartPolicy;
use super::table::Table;
use super::values::Values;
use super::{Literal, Search};
use crate::solver::model::worker::Ticks;

/// A variable's part in the conflict under analysis.
#[derive(Clone, Debug, Default)]
pub struct Marks<V> {
    /// Values whose removal the conflict rests on.
    pub needed: V,
    /// Those of them that went at the conflict's level.
    recent: V,
    pub listed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Analysis<V> {
    /// Empty until the first conflict: most problems never have one.
    pub marks: Vec<Marks<V>>,
    pub marked: Vec<Var>,
    /// How many variables have needed values that went at the conflict's level.
    open_variables: usize,
    levels: Vec<u32>,
    pub causes: Vec<Literal<V>>,
    pub shrinking: Shrinking<V>,
    /// The learned clause: first the literal that it asserts, then the latest of the others.
    pub clause: Vec<Literal<V>>,
    pub learned: LearnedClause,
}

impl<T: Table> Search<T> {
    /// Fills `analysis.clause`, undoing part of the trail. Returns the clause's glue and the level
    /// at which it asserts its first literal, or `None` if the conflict rests on no decision.
    pub(super) fn analyze(&mut self, conflict: Antecedent) -> Option<(u16, usize)> {
        if self.levels.is_empty() {
            return None;
        }
        self.analysis.marks.resize(self.vars.len(), Marks::default());
        self.analysis.open_variables = 0;
        self.resolve(conflict, None);
        while self.analysis.open_variables == 0 {
            self.step_down()?;
        }
        let asserted = loop {
            let last = self.trail.last().expect("a conflict rests on its level's decision");
            let marks = &mut self.analysis.marks[last.var as usize];
            let needed = marks.recent.and(&last.removed);
            if needed.is_empty() {
                self.undo_event();
                continue;
            }
            if self.analysis.open_variables == 1 {
                break last.var;
            }
            (marks.needed, marks.recent) = (marks.needed.minus(&needed), marks.recent.minus(&needed));
            self.analysis.open_variables -= usize::from(marks.recent.is_empty());
            let undone = self.undo_event();
            self.resolve(undone.reason, Some(&Literal { var: undone.var, values: needed }));
        };
        if self.effort.conflicts >= self.restarts.first_shrink {
            self.shrink(asserted);
        }
        let Analysis { marks, marked, clause, .. } = &mut self.analysis;
        let mut literal_of =
            |var: Var| Literal { var, values: std::mem::take(&mut marks[var as usize]).needed };
        clause.clear();
        clause.push(literal_of(asserted));
        clause.extend(marked.drain(..).map(literal_of).filter(|literal| !literal.values.is_empty()));
        Some(self.place_second_watch())
    }

    /// Moves from a level that played no part in the conflict to the latest that did. Conflicts can be noticed
    /// late by a sparse table, and after a lift.
    #[cold]
    fn step_down(&mut self) -> Option<()> {
        self.backtrack(self.levels.len() - 1);
        let latest = self.analysis.marked.iter().filter_map(|&var| self.latest_needed(var)).max()?;
        self.return_to(Some(self.trail[latest as usize].level as usize).filter(|&level| level > 0)?);
        for index in 0..self.analysis.marked.len() {
            let var = self.analysis.marked[index];
            let recent = self.removed_at_top(var).and(&self.analysis.marks[var as usize].needed);
            self.analysis.open_variables += usize::from(!recent.is_empty());
            self.analysis.marks[var as usize].recent = recent;
        }
        Some(())
    }

    /// The values that a variable lost at the latest decision level.
    #[inline(always)]
    fn removed_at_top(&self, var: Var) -> T::Values {
        let top = self.events_of(var).take_while(|event| event.level as usize == self.levels.len());
        top.fold(T::Values::default(), |removed, event| removed.or(&event.removed))
    }

    /// Marks as needed the removals that made `reason` remove some values, or else fail.
    fn resolve(&mut self, reason: Antecedent, removed: Option<&Literal<T::Values>>) {
        if let Antecedent::Clause(clause) = reason {
            self.clauses.mark_used(clause);
        }
        let mut causes = std::mem::take(&mut self.analysis.causes);
        self.explain(reason, removed, self.trail.len() as u32, &mut causes);
        for &Literal { var, ref values } in &causes {
            let recent = values.and(&self.removed_at_top(var));
            let marks = &mut self.analysis.marks[var as usize];
            self.analysis.open_variables += usize::from(marks.recent.is_empty() && !recent.is_empty());
            (marks.needed, marks.recent) = (marks.needed.or(values), marks.recent.or(&recent));
            self.list(var);
        }
        self.analysis.causes = causes;
    }

    /// Notes that a variable takes part in this conflict.
    #[inline(always)]
    pub(super) fn list(&mut self, var: Var) {
        if !std::mem::replace(&mut self.analysis.marks[var as usize].listed, true) {
            self.analysis.marked.push(var);
            if self.strategy.restart_policy != RestartPolicy::Fixed {
                self.order.bump(var);
            }
        }
    }

    /// Moves the literal that failed last to second place. Returns the glue and that literal's level.
    fn place_second_watch(&mut self) -> (u16, usize) {
        let mut levels = std::mem::take(&mut self.analysis.levels);
        levels.clear();
        let level_of_failure = |literal: &Literal<T::Values>| {
            self.trail[self.removal_of(literal.var, &literal.values) as usize].level
        };
        levels.extend(self.analysis.clause[1..].iter().map(level_of_failure));
        self.effort.ticks += 20 * levels.len() as Ticks;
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
