//! When a search restarts, and the assignment that it aims to get back to.

use super::manner::Pace;
use super::table::Table;
use super::values::Values;
use super::{Search, SearchSettings};

#[derive(Clone, Copy, Debug)]
pub struct Tempo {
    pace: Pace,
    pub is_rapid: bool,
    /// The count of conflicts at which to restart, and at which this spell ends.
    pub next_restart: u64,
    next_spell: u64,
    /// The count of conflicts from which clauses are shortened.
    pub first_shrink: u64,
    /// Numbers the spells of all starts, and counts those of this one.
    pub spell: u32,
    spells_done: u64,
    /// The fewest open variables without a conflict in this spell.
    target_open: u32,
    /// The variables of the events before this one have their targets.
    pub aimed: usize,
}

impl Tempo {
    pub fn new(pace: Pace, conflicts: u64, spell: u32, settings: &SearchSettings) -> Self {
        let next_restart = match pace {
            Pace::Fixed => u64::MAX,
            Pace::Rapid | Pace::RapidFirst => conflicts + settings.rapid_restart_interval,
            Pace::Patient | Pace::Alternating => conflicts + settings.first_restart,
        };
        let is_rapid = matches!(pace, Pace::Rapid | Pace::RapidFirst);
        let next_spell = conflicts + settings.spells[usize::from(is_rapid)];
        Self {
            pace,
            is_rapid,
            next_restart,
            next_spell,
            first_shrink: conflicts + settings.first_shrink,
            spell,
            spells_done: 0,
            target_open: u32::MAX,
            aimed: 0,
        }
    }

    pub fn restart(&mut self, conflicts: u64, settings: &SearchSettings) {
        if conflicts >= self.next_spell {
            self.is_rapid ^= matches!(self.pace, Pace::Alternating | Pace::RapidFirst);
            (self.spell, self.spells_done, self.target_open) =
                (self.spell + 1, self.spells_done + 1, u32::MAX);
            self.next_spell =
                conflicts + settings.spells[usize::from(self.is_rapid)] * (1 + self.spells_done / 2);
        }
        self.next_restart = conflicts
            + if self.is_rapid { settings.rapid_restart_interval } else { settings.restart_interval };
    }
}

impl<T: Table> Search<T> {
    /// At a conflict, makes what held before the last decision the target, if it is the most so far.
    pub(super) fn aim(&mut self) {
        let aims = self.tempo.pace != Pace::Fixed && !self.tempo.is_rapid;
        let Some(top) = self.levels.last().filter(|top| aims && top.open < self.tempo.target_open) else {
            return;
        };
        for event in &self.trail[self.tempo.aimed.min(top.trail_len as usize)..top.trail_len as usize] {
            let (var, domain) = (&mut self.vars[event.var as usize], &self.domains[event.var as usize]);
            if var.last_event < top.trail_len && domain.is_single() {
                (var.target, var.target_spell) = (domain.lowest(), self.tempo.spell);
            }
        }
        (self.tempo.target_open, self.tempo.aimed) = (top.open, top.trail_len as usize);
    }
}
