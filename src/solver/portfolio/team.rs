//! Threads that take their turns from one schedule, so that different methods run side by side.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::limits::Ticks;
use crate::threads::map_in_parallel;

/// A job that comes in turns. Only [`take`](Self::take) runs outside the lock.
pub(super) trait Job: Send {
    type Turn;
    type Outcome;

    fn is_over(&self) -> bool;

    /// The work of all turns that have ended.
    fn spent(&self) -> Ticks;

    /// The next turn, of those whose first step is no longer than `longest_step`.
    fn next_turn(&mut self, longest_step: Ticks) -> Option<Self::Turn>;

    fn take(turn: &mut Self::Turn) -> Self::Outcome;

    /// Takes note of a turn, and of whether the job is over.
    fn settle(&mut self, turn: Self::Turn, outcome: Self::Outcome);

    /// There is no next turn, and none is under way.
    fn run_out(&mut self);

    /// Ends the job if it is not over, because a thread has left.
    fn abandon(&mut self);
}

struct Team<J> {
    /// With the number of turns that are under way.
    state: Mutex<(J, usize)>,
    turn_ended: Condvar,
}

/// Works on `job` on so many threads, this one included, until it is over.
pub(super) fn run<J: Job>(job: J, threads: usize) -> J {
    let team = Team { state: Mutex::new((job, 0)), turn_ended: Condvar::new() };
    map_in_parallel(0..threads, |_| team.work());
    team.state.into_inner().unwrap_or_else(PoisonError::into_inner).0
}

impl<J: Job> Team<J> {
    fn lock(&self) -> MutexGuard<'_, (J, usize)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let _on_leaving = Leaving(self);
        let mut state = self.lock();
        while !state.0.is_over() {
            let (job, under_way) = &mut *state;
            // An answer has to wait for every turn under way, so a thread that is merely idle starts no long step.
            match job.next_turn(if *under_way == 0 { Ticks::MAX } else { job.spent() / 2 }) {
                Some(mut turn) => {
                    *under_way += 1;
                    drop(state);
                    let outcome = J::take(&mut turn);
                    state = self.lock();
                    state.1 -= 1;
                    state.0.settle(turn, outcome);
                    self.turn_ended.notify_all();
                }
                None if *under_way == 0 => job.run_out(),
                None => state = self.turn_ended.wait(state).unwrap_or_else(PoisonError::into_inner),
            }
        }
    }
}

/// Lets the other threads go when one leaves, also by a panic.
struct Leaving<'t, J: Job>(&'t Team<J>);

impl<J: Job> Drop for Leaving<'_, J> {
    fn drop(&mut self) {
        self.0.lock().0.abandon();
        self.0.turn_ended.notify_all();
    }
}
