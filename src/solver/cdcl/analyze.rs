//! Learning a clause from a conflict, at the first unique implication point (Marques-Silva and Sakallah).
//!
//! Analysis keeps, for each variable, the values whose removal the conflict rests on: its *needed* values. The clause
//! under way says that one of the needed values must stay. It walks down the trail, undoing it, and replaces each needed
//! removal of the top level by its causes, until only one variable has any at that level.

use super::minimize::Minimizer;
use super::network::Var;
use super::propagate::Antecedent;
use super::search::{Literal, Search};
use super::strategy::RestartPolicy;
use super::table::Table;
use super::values::Values;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory, Ticks};

const TICKS_PER_LITERAL: Ticks = 20;

/// A variable's part in the conflict under analysis.
#[derive(Clone, Debug, Default)]
pub struct Marks<V> {
    /// The values whose removal the conflict rests on.
    pub needed: V,
    /// Those of them that went at the conflict's level.
    recent: V,
    /// Whether the variable is in [`Analysis::marked`].
    is_listed: bool,
}

/// Room for the analysis of one conflict after another.
#[derive(Debug)]
pub struct Analysis<V> {
    /// For each variable. All are empty between conflicts.
    pub marks: ClaimedVec<Marks<V>>,
    pub marked: ClaimedVec<Var>,
    /// How many variables have needed values that went at the conflict's level.
    recent_variables: usize,
    /// The result of the last explanation.
    pub causes: ClaimedVec<Literal<V>>,
    levels: ClaimedVec<u32>,
    pub minimizer: Minimizer<V>,
    /// The learned clause: first the literal that it asserts, then the one of the others that failed last.
    pub clause: ClaimedVec<Literal<V>>,
}

impl<V: Values> Analysis<V> {
    pub fn new(variables: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        Ok(Self {
            marks: ClaimedVec::filled(Marks::default(), variables, memory)?,
            marked: ClaimedVec::new(memory),
            recent_variables: 0,
            causes: ClaimedVec::new(memory),
            levels: ClaimedVec::new(memory),
            minimizer: Minimizer::new(memory),
            clause: ClaimedVec::new(memory),
        })
    }
}

impl<T: Table> Search<T> {
    /// Fills `analysis.clause`, and undoes part of the top level on the way. Returns the clause's glue and the level
    /// at which it asserts its first literal, or `None` if the conflict rests on no decision.
    pub fn analyze(
        &mut self,
        conflict: Antecedent,
        analysis: &mut Analysis<T::Values>,
    ) -> Result<Option<(u16, usize)>, OutOfMemory> {
        analysis.recent_variables = 0;
        self.resolve(conflict, None, analysis)?;
        let asserted = loop {
            if analysis.recent_variables == 0 {
                if !self.go_to_conflict_level(analysis)? {
                    return Ok(None);
                }
                continue;
            }
            let last = self.trail.last().expect("a needed removal is on the trail");
            let marks = &mut analysis.marks[last.var as usize];
            let needed = marks.recent.and(&last.removed);
            if needed.is_empty() {
                self.undo_event();
                continue;
            }
            if analysis.recent_variables == 1 {
                break last.var;
            }
            (marks.needed, marks.recent) = (marks.needed.minus(&needed), marks.recent.minus(&needed));
            analysis.recent_variables -= usize::from(marks.recent.is_empty());
            let undone = self.undo_event();
            self.resolve(undone.antecedent, Some(&Literal { var: undone.var, values: needed }), analysis)?;
        };
        if self.effort.conflicts >= self.restarts.first_minimization {
            self.minimize(asserted, analysis)?;
        }
        let Analysis { marks, marked, clause, .. } = analysis;
        let mut literal_of =
            |var: Var| Literal { var, values: std::mem::take(&mut marks[var as usize]).needed };
        clause.clear();
        clause.push(literal_of(asserted))?;
        clause.extend(marked.drain(..).map(literal_of).filter(|literal| !literal.values.is_empty()))?;
        self.place_second_watch(analysis).map(Some)
    }

    /// Leaves a top level that played no part in the conflict for the latest level that did. Returns false if that
    /// is the root. A conflict can be noticed late because large tables are revised lazily, and after a lift.
    #[cold]
    fn go_to_conflict_level(&mut self, analysis: &mut Analysis<T::Values>) -> Result<bool, OutOfMemory> {
        self.backtrack(self.levels.len() - 1);
        let latest = analysis.marked.iter().filter_map(|&var| self.latest_needed(var, &analysis.marks)).max();
        let level = latest.map_or(0, |place| self.trail[place as usize].level as usize);
        if level == 0 {
            return Ok(false);
        }
        self.return_to(level)?;
        for &var in &analysis.marked {
            let marks = &mut analysis.marks[var as usize];
            marks.recent = self.removed_at_top(var).and(&marks.needed);
            analysis.recent_variables += usize::from(!marks.recent.is_empty());
        }
        Ok(true)
    }

    /// The values that a variable lost at the top level.
    #[inline(always)]
    fn removed_at_top(&self, var: Var) -> T::Values {
        let top = self.events_of(var).take_while(|event| event.level as usize == self.levels.len());
        top.fold(T::Values::default(), |removed, event| removed.or(&event.removed))
    }

    /// The place on the trail of a variable's latest needed removal.
    #[inline(always)]
    pub fn latest_needed(&self, var: Var, marks: &[Marks<T::Values>]) -> Option<u32> {
        let needed = &marks[var as usize].needed;
        (!needed.is_empty()).then(|| self.removal_of(var, needed))
    }

    /// Marks as needed the removals that made `antecedent` remove some values, or without `removed` made it fail.
    fn resolve(
        &mut self,
        antecedent: Antecedent,
        removed: Option<&Literal<T::Values>>,
        analysis: &mut Analysis<T::Values>,
    ) -> Result<(), OutOfMemory> {
        if let Antecedent::Clause(clause) = antecedent {
            self.clauses.mark_used(clause);
        }
        self.explain(antecedent, removed, self.trail.len() as u32, analysis)?;
        let Analysis { marks, marked, causes, recent_variables, .. } = analysis;
        for &Literal { var, ref values } in &*causes {
            let recent = values.and(&self.removed_at_top(var));
            let marks = &mut marks[var as usize];
            *recent_variables += usize::from(marks.recent.is_empty() && !recent.is_empty());
            (marks.needed, marks.recent) = (marks.needed.or(values), marks.recent.or(&recent));
            self.list_and_bump(var, marks, marked)?;
        }
        Ok(())
    }

    /// Notes that a variable takes part in this conflict.
    #[inline(always)]
    pub fn list_and_bump(
        &mut self,
        var: Var,
        marks: &mut Marks<T::Values>,
        marked: &mut ClaimedVec<Var>,
    ) -> Result<(), OutOfMemory> {
        if !std::mem::replace(&mut marks.is_listed, true) {
            marked.push(var)?;
            if self.strategy.restart_policy != RestartPolicy::Never {
                self.order.bump(var)?;
            }
        }
        Ok(())
    }

    /// Moves the literal that failed last to second place. Returns the glue and that literal's level.
    fn place_second_watch(
        &mut self,
        analysis: &mut Analysis<T::Values>,
    ) -> Result<(u16, usize), OutOfMemory> {
        let Analysis { clause, levels, .. } = analysis;
        let level_of_failure = |literal: &Literal<T::Values>| {
            self.trail[self.removal_of(literal.var, &literal.values) as usize].level
        };
        levels.clear();
        levels.extend(clause[1..].iter().map(level_of_failure))?;
        self.effort.ticks += TICKS_PER_LITERAL * levels.len() as Ticks;
        let latest = levels.iter().copied().enumerate().max_by_key(|&(_, level)| level);
        if let Some((index, _)) = latest {
            clause.swap(1, index + 1);
        }
        levels.sort_unstable();
        levels.dedup();
        Ok((levels.len().try_into().unwrap_or(u16::MAX), latest.map_or(0, |(_, level)| level as usize)))
    }
}
