//! Shortening a learned clause (after Feng and Bacchus, Clause size reduction with all-UIP learning).
//!
//! A decision spreads through a tiling like a wave, and a conflict meets it along a whole front. So each earlier
//! level's removals are traced back towards its decision, and the cut with the fewest variables is kept.

use std::collections::BinaryHeap;

use super::network::Var;
use super::propagate::Antecedent;
use super::table::Table;
use super::values::Values;
use super::{Literal, Search};

/// A clause with no more literals than this for each of its levels is left as it is.
const FEW_PER_LEVEL: usize = 2;
/// A level is traced no further once its cut has so many more variables than the best.
const MOST_EXCESS: i64 = 6;

#[derive(Clone, Debug, Default)]
pub struct Shrinking<V> {
    /// The place on the trail of each variable's latest needed removal, and some that no longer are.
    places: BinaryHeap<u32>,
    /// The place that is being traced. Later ones are settled.
    ceiling: u32,
    /// What variables needed before each change since the best cut so far.
    undo: Vec<Literal<V>>,
    /// Whether a literal of the clause fails at each level. All false between conflicts.
    has_level: Vec<bool>,
    levels: Vec<u32>,
}

impl<T: Table> Search<T> {
    /// Changes the needed values of the marked variables, so that fewer have any. No cause from another level is added.
    pub(super) fn shrink(&mut self, asserted: Var) {
        let mut work = std::mem::take(&mut self.analysis.shrinking);
        work.has_level.resize(work.has_level.len().max(self.levels.len() + 1), false);
        work.ceiling = u32::MAX;
        let others = self.analysis.marked.iter().filter(|&&var| var != asserted);
        work.places.extend(others.filter_map(|&var| self.latest_needed(var)));
        let levels = work.places.iter().map(|&place| self.trail[place as usize].level);
        work.levels
            .extend(levels.filter(|&level| !std::mem::replace(&mut work.has_level[level as usize], true)));
        if work.places.len() <= FEW_PER_LEVEL * work.levels.len() {
            work.places.clear();
        }
        while let Some(&place) = work.places.peek() {
            self.shrink_level(self.trail[place as usize].level, &mut work);
        }
        work.levels.drain(..).for_each(|level| work.has_level[level as usize] = false);
        self.analysis.shrinking = work;
    }

    fn shrink_level(&mut self, level: u32, work: &mut Shrinking<T::Values>) {
        let start = self.levels[level as usize - 1].trail_len;
        let mut causes = std::mem::take(&mut self.analysis.causes);
        // How many more variables this cut has than the best.
        let mut excess = 0;
        while let Some(place) = work.places.peek().copied().filter(|&place| place >= start) {
            work.places.pop();
            let event = &self.trail[place as usize];
            let (var, reason) = (event.var, event.reason);
            let is_repeated = std::mem::replace(&mut work.ceiling, place) == place;
            if is_repeated
                || excess > MOST_EXCESS
                || reason == Antecedent::Decision
                || self.latest_needed(var) != Some(place)
            {
                continue;
            }
            if excess == 0 && work.places.peek().is_none_or(|&place| place < start) {
                break;
            }
            let needed = self.analysis.marks[var as usize].needed.clone();
            let removed = Literal { var, values: needed.and(&event.removed) };
            self.explain(reason, Some(&removed), place, &mut causes);
            let level_of = |cause: &Literal<T::Values>| {
                self.trail[self.removal_of(cause.var, &cause.values) as usize].level
            };
            if !causes.iter().all(|cause| work.has_level[level_of(cause) as usize]) {
                continue;
            }
            excess += self.change_needed(var, needed.minus(&removed.values), work);
            for cause in &causes {
                self.list(cause.var);
                let needed = self.analysis.marks[cause.var as usize].needed.or(&cause.values);
                excess += self.change_needed(cause.var, needed, work);
            }
            if excess < 0 {
                work.undo.clear();
                excess = 0;
            }
        }
        for Literal { var, values } in work.undo.drain(..).rev() {
            self.analysis.marks[var as usize].needed = values;
        }
        self.analysis.causes = causes;
    }

    /// Returns by how many variables that lengthens the clause.
    #[inline(always)]
    fn change_needed(&mut self, var: Var, needed: T::Values, work: &mut Shrinking<T::Values>) -> i64 {
        let growth = -i64::from(needed.is_empty());
        let values = std::mem::replace(&mut self.analysis.marks[var as usize].needed, needed);
        let growth = growth + i64::from(values.is_empty());
        work.undo.push(Literal { var, values });
        work.places.extend(self.latest_needed(var).filter(|&place| place < work.ceiling));
        growth
    }

    #[inline(always)]
    pub(super) fn latest_needed(&self, var: Var) -> Option<u32> {
        let needed = &self.analysis.marks[var as usize].needed;
        (!needed.is_empty()).then(|| self.removal_of(var, needed))
    }
}
