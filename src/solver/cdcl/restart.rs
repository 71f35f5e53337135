//! When a search restarts, and the target phases that it returns to afterwards.
//!
//! As in CaDiCaL, a search has two modes. In *stable* mode it restarts seldom, remembers conflicts long, and steers
//! back to the largest assignment that had no conflict. That finds solutions. In *focused* mode it restarts often and
//! follows the latest conflicts, which finds refutations (Oh, *Between SAT and UNSAT*, 2015).

use super::search::Search;
use super::strategy::RestartPolicy;
use super::table::Table;
use super::values::Values;
use crate::solver::tuning::SearchTuning;

#[derive(Clone, Copy, Debug)]
pub struct RestartState {
    policy: RestartPolicy,
    is_focused: bool,
    /// The counts of conflicts at which to restart, at which this mode ends, and from which clauses are minimized.
    pub next_restart: u64,
    next_mode: u64,
    pub first_minimization: u64,
    /// Numbers every stay in a mode, across strategies. Target phases hold only within one.
    pub mode: u32,
    modes_done: u64,
    /// The number of open variables in the target assignment.
    target_open: u32,
    /// The variables of the events before this place on the trail have their target phases.
    pub targeted: usize,
}

impl RestartState {
    pub fn new(policy: RestartPolicy, conflicts: u64, mode: u32, tuning: &SearchTuning) -> Self {
        let is_focused = matches!(policy, RestartPolicy::Focused | RestartPolicy::FocusedFirst);
        let next_restart = match policy {
            RestartPolicy::Never => u64::MAX,
            _ if is_focused => conflicts + tuning.focused_interval,
            // A tiling grows best in one piece, and a restart scatters the decisions.
            _ => conflicts + tuning.first_restart,
        };
        Self {
            policy,
            is_focused,
            next_restart,
            next_mode: conflicts + mode_length(is_focused, tuning),
            first_minimization: conflicts + tuning.first_minimization,
            mode,
            modes_done: 0,
            target_open: u32::MAX,
            targeted: 0,
        }
    }

    /// Sets the next restart, and begins a new and longer stay in a mode if this one is over.
    pub fn restart(&mut self, conflicts: u64, tuning: &SearchTuning) {
        if conflicts >= self.next_mode {
            self.is_focused ^=
                matches!(self.policy, RestartPolicy::StableFirst | RestartPolicy::FocusedFirst);
            (self.mode, self.modes_done, self.target_open) = (self.mode + 1, self.modes_done + 1, u32::MAX);
            self.next_mode = conflicts + mode_length(self.is_focused, tuning) * (1 + self.modes_done / 2);
        }
        self.next_restart =
            conflicts + if self.is_focused { tuning.focused_interval } else { tuning.stable_interval };
    }

    pub fn activity_decay(&self, tuning: &SearchTuning) -> f32 {
        (if self.is_focused { tuning.focused_decay } else { tuning.stable_decay }) as f32
    }
}

fn mode_length(is_focused: bool, tuning: &SearchTuning) -> u64 {
    if is_focused { tuning.focused_length } else { tuning.stable_length }
}

impl<T: Table> Search<T> {
    /// At a conflict in stable mode, makes what held before the last decision the target, if it is the most so far.
    pub fn save_target_phases(&mut self) {
        let state = &mut self.restarts;
        let is_stable = state.policy != RestartPolicy::Never && !state.is_focused;
        let Some(top) = self.levels.last().filter(|top| is_stable && top.open < state.target_open) else {
            return;
        };
        for event in &self.trail[state.targeted.min(top.trail_len as usize)..top.trail_len as usize] {
            let (var, domain) = (&mut self.vars[event.var as usize], &self.domains[event.var as usize]);
            if var.last_event < top.trail_len && domain.is_single() {
                (var.target, var.target_mode) = (domain.lowest(), state.mode);
            }
        }
        (state.target_open, state.targeted) = (top.open, top.trail_len as usize);
    }
}
