//! Shortening a learned clause (after Feng and Bacchus, *Clause size reduction with all-UIP learning*, 2020).
//!
//! The consequences of a decision spread outward through a tiling, and a later conflict often touches many of them. So
//! the clause has many literals of that decision's level where one or two earlier ones would do. Each level's needed
//! removals are therefore replaced by their causes, latest first. Every step gives another valid clause, and the one
//! with the fewest variables is kept. No step may bring in a level that the clause lacks, so its glue cannot rise.

use super::analyze::{Analysis, Marks};
use super::network::Var;
use super::propagate::Antecedent;
use super::search::{Literal, Search};
use super::table::Table;
use super::values::Values;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};

#[derive(Debug)]
pub struct Minimizer<V> {
    /// The place on the trail of each variable's latest needed removal, and some places that no longer are.
    places: PlaceSet,
    /// The place that is being replaced. Later ones are settled.
    ceiling: u32,
    /// What variables needed before each change since the shortest clause so far.
    undo: ClaimedVec<Literal<V>>,
    /// Whether a literal of the clause fails at each level. All are false between conflicts.
    has_level: ClaimedVec<bool>,
    levels: ClaimedVec<u32>,
}

impl<V> Minimizer<V> {
    pub fn new(memory: &Memory) -> Self {
        Self {
            places: PlaceSet(ClaimedVec::new(memory)),
            ceiling: 0,
            undo: ClaimedVec::new(memory),
            has_level: ClaimedVec::new(memory),
            levels: ClaimedVec::new(memory),
        }
    }
}

/// Places on the trail in rising order. New ones lie near the end, so a sorted list is quicker than a heap.
#[derive(Debug)]
struct PlaceSet(ClaimedVec<u32>);

impl PlaceSet {
    #[inline(always)]
    fn insert(&mut self, place: u32) -> Result<(), OutOfMemory> {
        let index = self.0.iter().rposition(|&other| other <= place).map_or(0, |index| index + 1);
        if index > 0 && self.0[index - 1] == place { Ok(()) } else { self.0.insert(index, place) }
    }

    /// The latest place, if it is `start` or later.
    #[inline(always)]
    fn latest_from(&self, start: u32) -> Option<u32> {
        self.0.last().copied().filter(|&place| place >= start)
    }
}

impl<T: Table> Search<T> {
    /// Changes the needed values of the marked variables, so that fewer of them have any.
    pub fn minimize(&mut self, asserted: Var, analysis: &mut Analysis<T::Values>) -> Result<(), OutOfMemory> {
        let Analysis { marks, marked, minimizer: work, .. } = analysis;
        work.has_level.resize(work.has_level.len().max(self.levels.len() + 1), false)?;
        work.ceiling = u32::MAX;
        let others = marked.iter().filter(|&&var| var != asserted);
        work.places.0.extend(others.filter_map(|&var| self.latest_needed(var, marks)))?;
        for &place in &work.places.0 {
            let level = self.trail[place as usize].level;
            if !std::mem::replace(&mut work.has_level[level as usize], true) {
                work.levels.push(level)?;
            }
        }
        if work.places.0.len() <= self.tuning.short_enough_per_level * work.levels.len() {
            work.places.0.clear();
        }
        work.places.0.sort_unstable();
        while let Some(place) = analysis.minimizer.places.latest_from(0) {
            self.minimize_level(self.trail[place as usize].level, analysis)?;
        }
        let work = &mut analysis.minimizer;
        work.levels.drain(..).for_each(|level| work.has_level[level as usize] = false);
        Ok(())
    }

    fn minimize_level(&mut self, level: u32, analysis: &mut Analysis<T::Values>) -> Result<(), OutOfMemory> {
        let start = self.levels[level as usize - 1].trail_len;
        // How many more variables the clause has now than at its shortest.
        let mut excess = 0;
        while let Some(place) = analysis.minimizer.places.latest_from(start) {
            let work = &mut analysis.minimizer;
            work.places.0.pop();
            work.ceiling = place;
            let event = &self.trail[place as usize];
            let (var, antecedent) = (event.var, event.antecedent);
            if excess > self.tuning.most_excess
                || antecedent == Antecedent::Decision
                || self.latest_needed(var, &analysis.marks) != Some(place)
            {
                continue;
            }
            let is_last_of_level = work.places.latest_from(start).is_none();
            if excess == 0 && is_last_of_level {
                break;
            }
            let removed = Literal { var, values: analysis.marks[var as usize].needed.and(&event.removed) };
            self.explain(antecedent, Some(&removed), place, analysis)?;
            excess += self.replace_by_causes(&removed, analysis)?;
            if excess < 0 {
                analysis.minimizer.undo.clear();
                excess = 0;
            }
        }
        for Literal { var, values } in analysis.minimizer.undo.drain(..).rev() {
            analysis.marks[var as usize].needed = values;
        }
        Ok(())
    }

    /// Replaces a needed removal by the causes that were just found for it, unless one of them is of a new level.
    /// Returns by how many variables that lengthens the clause.
    #[inline(always)]
    fn replace_by_causes(
        &mut self,
        removed: &Literal<T::Values>,
        Analysis { marks, marked, causes, minimizer: work, .. }: &mut Analysis<T::Values>,
    ) -> Result<i64, OutOfMemory> {
        let level_of =
            |cause: &Literal<T::Values>| self.trail[self.removal_of(cause.var, &cause.values) as usize].level;
        if !causes.iter().all(|cause| work.has_level[level_of(cause) as usize]) {
            return Ok(0);
        }
        let rest = marks[removed.var as usize].needed.minus(&removed.values);
        let mut growth = self.change_needed(removed.var, rest, marks, work)?;
        for cause in &*causes {
            self.list_and_bump(cause.var, &mut marks[cause.var as usize], marked)?;
            growth += self.change_needed(
                cause.var,
                marks[cause.var as usize].needed.or(&cause.values),
                marks,
                work,
            )?;
        }
        Ok(growth)
    }

    /// Returns by how many variables that lengthens the clause.
    #[inline(always)]
    fn change_needed(
        &self,
        var: Var,
        needed: T::Values,
        marks: &mut [Marks<T::Values>],
        work: &mut Minimizer<T::Values>,
    ) -> Result<i64, OutOfMemory> {
        let leaves = needed.is_empty();
        let values = std::mem::replace(&mut marks[var as usize].needed, needed);
        let enters = values.is_empty();
        work.undo.push(Literal { var, values })?;
        if let Some(place) = self.latest_needed(var, marks).filter(|&place| place < work.ceiling) {
            work.places.insert(place)?;
        }
        Ok(i64::from(enters) - i64::from(leaves))
    }
}
