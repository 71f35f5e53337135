//! When a search restarts, and the assignment that it aims to get back to.

use super::strategy::RestartPolicy;
use super::table::Table;
use super::values::Values;
use super::{Search, SearchSettings};

#[derive(Clone, Copy, Debug)]
pub struct RestartState {
    restart_policy: RestartPolicy,
    pub is_focused: bool,
    /// The count of conflicts at which to restart, and at which this mode ends.
    pub next_restart: u64,
    next_mode: u64,
    /// The count of conflicts from which clauses are shortened.
    pub first_shrink: u64,
    /// Numbers the mode_lengths of all starts, and counts those of this one.
    pub mode: u32,
    modes_done: u64,
    /// The fewest open variables without a conflict in this mode.
    target_open: u32,
    /// The variables of the events before this one have their targets.
    pub aimed: usize,
}

impl RestartState {
    pub fn new(restart_policy: RestartPolicy, conflicts: u64, mode: u32, settings: &SearchSettings) -> Self {
        let next_restart = match restart_policy {
            RestartPolicy::Fixed => u64::MAX,
            RestartPolicy::Focused | RestartPolicy::FocusedFirst => {
                conflicts + settings.focused_restart_interval
            }
            RestartPolicy::Stable | RestartPolicy::Alternating => conflicts + settings.first_restart,
        };
        let is_focused = matches!(restart_policy, RestartPolicy::Focused | RestartPolicy::FocusedFirst);
        let next_mode = conflicts + settings.mode_lengths[usize::from(is_focused)];
        Self {
            restart_policy,
            is_focused,
            next_restart,
            next_mode,
            first_shrink: conflicts + settings.first_shrink,
            mode,
            modes_done: 0,
            target_open: u32::MAX,
            aimed: 0,
        }
    }

    pub fn restart(&mut self, conflicts: u64, settings: &SearchSettings) {
        if conflicts >= self.next_mode {
            self.is_focused ^=
                matches!(self.restart_policy, RestartPolicy::Alternating | RestartPolicy::FocusedFirst);
            (self.mode, self.modes_done, self.target_open) = (self.mode + 1, self.modes_done + 1, u32::MAX);
            self.next_mode =
                conflicts + settings.mode_lengths[usize::from(self.is_focused)] * (1 + self.modes_done / 2);
        }
        self.next_restart = conflicts
            + if self.is_focused { settings.focused_restart_interval } else { settings.restart_interval };
    }
}

impl<T: Table> Search<T> {
    /// At a conflict, makes what held before the last decision the target, if it is the most so far.
    pub(super) fn aim(&mut self) {
        let aims = self.restarts.restart_policy != RestartPolicy::Fixed && !self.restarts.is_focused;
        let Some(top) = self.levels.last().filter(|top| aims && top.open < self.restarts.target_open) else {
            return;
        };
        for event in &self.trail[self.restarts.aimed.min(top.trail_len as usize)..top.trail_len as usize] {
            let (var, domain) = (&mut self.vars[event.var as usize], &self.domains[event.var as usize]);
            if var.last_event < top.trail_len && domain.is_single() {
                (var.target, var.target_mode) = (domain.lowest(), self.restarts.mode);
            }
        }
        (self.restarts.target_open, self.restarts.aimed) = (top.open, top.trail_len as usize);
    }
}
