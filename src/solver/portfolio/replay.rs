//! Recording what each method does alone, and replaying the records under any shares. `examples/fit_shares.rs` fits the
//! shares with this: a replay goes through the real scheduler, but takes microseconds where the solve took seconds.

use super::registry::{CONFIGURATIONS, full_name};
use super::settings::Settings;
use crate::limits::Ticks;
use crate::schedule::{Schedule, Status};
use crate::solver::model::{Outcome, Task, Worker};
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;

/// The sets of signs that methods can give each other, as bits.
const SIGN_SETS: usize = 1 << Shared::SIGNS;
/// In a fresh process, about this long goes to touching a method's code and its first memory.
const NANOSECONDS_TO_LOAD: f64 = 60_000.0;

/// A recorded turn.
struct Step {
    ticks: Ticks,
    nanoseconds: f64,
    /// How far the shared propagation had come after it, by this method's work alone.
    root_ticks: Ticks,
    raised_signs: usize,
    /// How the method stood after it, under each set of signs.
    statuses: [Status; SIGN_SETS],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Answered,
    Exhausted,
    /// The recording stopped. A replay assumes that it goes on without an answer.
    CutOff,
}

/// What one configuration did alone. Its first step is the empty one of being made.
struct Trace {
    configuration: usize,
    steps: Vec<Step>,
    end: End,
}

/// The traces of all configurations on one problem.
#[derive(Default)]
pub struct Recording {
    cells: u64,
    tiles: usize,
    traces: Vec<Trace>,
}

/// How a replayed solve went.
pub struct Replayed {
    /// Its time, or the limit.
    pub nanoseconds: f64,
    /// The share of that time that went to the configuration that answered.
    pub useful_share: f64,
}

impl Recording {
    /// The number of configurations.
    pub const CONFIGURATIONS: usize = CONFIGURATIONS.len();

    /// Runs a configuration for up to `most` ticks. It must have `shared` to itself. `clock` gives nanoseconds.
    pub(in crate::solver) fn add<'a>(
        &mut self,
        configuration: usize,
        (task, shared): (Task<'a>, &'a Shared),
        most: Ticks,
        clock: &dyn Fn() -> f64,
    ) {
        (self.cells, self.tiles) = (task.region.positions(), task.tiles.len());
        let Some(mut worker) = (CONFIGURATIONS[configuration].1.start)(task, shared, 0) else { return };
        let (mut steps, mut spent) = (vec![Step::after(Some(&*worker), shared, 0, NANOSECONDS_TO_LOAD)], 0);
        let end = loop {
            if spent + worker.next_step() > most {
                break End::CutOff;
            }
            let (mut turn, start) =
                (Turn::new(task.interrupt, (spent / 32).clamp(10_000, 1_000_000)), clock());
            let outcome = worker.take_turn(&mut turn);
            let (nanoseconds, is_paused) = (clock() - start, matches!(outcome, Ok(Outcome::Paused)));
            steps.push(Step::after(is_paused.then_some(&*worker), shared, turn.spent(), nanoseconds));
            spent += turn.spent();
            match outcome {
                Ok(Outcome::Paused) => {}
                Ok(Outcome::Tiled(_) | Outcome::Refuted(_)) => break End::Answered,
                Ok(Outcome::Exhausted) | Err(_) => break End::Exhausted,
            }
        };
        self.traces.push(Trace { configuration, steps, end });
    }

    /// The configuration that answers soonest alone, and its nanoseconds.
    pub fn best(&self) -> Option<(String, f64)> {
        let answering = self.traces.iter().filter(|trace| trace.end == End::Answered);
        let times = answering
            .map(|trace| (trace.configuration, trace.steps.iter().map(|step| step.nanoseconds).sum::<f64>()));
        times.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, time)| (full_name(number), time))
    }

    /// The solve under these settings' shares, for at most `limit` nanoseconds.
    pub fn replay(&self, settings: &Settings, limit: f64) -> Replayed {
        let mut schedule = Schedule::new(settings.policy(self.cells, self.tiles));
        for trace in &self.traces {
            if let Some(share) = settings.share(trace.configuration, self.cells) {
                let status = CONFIGURATIONS[trace.configuration].1.first_status();
                schedule.enter(Player { trace, played: 0, nanoseconds: 0.0 }, share, status);
            }
        }
        let (mut nanoseconds, mut root_ticks) = (0.0, 0);
        let mut signs = 0;
        while let Some((mut entry, budget)) = schedule.next().filter(|_| nanoseconds < limit) {
            let (before, player) = (entry.entrant.nanoseconds, &mut entry.entrant);
            let (ticks, end) = player.play(budget, signs, &mut root_ticks);
            nanoseconds += player.nanoseconds - before;
            signs |= player.last().raised_signs;
            match end {
                Some(End::Answered) => {
                    return Replayed { nanoseconds, useful_share: player.nanoseconds / nanoseconds };
                }
                Some(_) => schedule.retire(ticks),
                None => {
                    let status = player.status(signs, root_ticks);
                    schedule.resume(entry, ticks, status);
                }
            }
            schedule.refresh(|player| (player.played > 0).then(|| player.status(signs, root_ticks)));
        }
        Replayed { nanoseconds: limit, useful_share: 0.0 }
    }
}

impl Step {
    /// The worker is there unless it has ended.
    fn after(worker: Option<&dyn Worker>, shared: &Shared, ticks: Ticks, nanoseconds: f64) -> Self {
        let raised_signs =
            (0..).zip(shared.signs()).map(|(bit, sign)| usize::from(sign.is_raised()) << bit).sum();
        let raise =
            |set: usize| (0..).zip(shared.signs()).for_each(|(bit, sign)| sign.set(set >> bit & 1 == 1));
        let statuses = std::array::from_fn(|set| {
            raise(set);
            worker.map_or(Status::PROBING, Worker::status)
        });
        raise(raised_signs);
        Self { ticks, nanoseconds, root_ticks: shared.root.spent(), raised_signs, statuses }
    }
}

struct Player<'a> {
    trace: &'a Trace,
    played: usize,
    nanoseconds: f64,
}

impl Player<'_> {
    fn last(&self) -> &Step {
        &self.trace.steps[self.played - 1]
    }

    /// A step of the shared propagation that another has taken costs nothing.
    fn status(&self, signs: usize, root_ticks: Ticks) -> Status {
        let is_next_shared =
            self.trace.steps.get(self.played).is_some_and(|next| {
                next.root_ticks > self.last().root_ticks && next.root_ticks <= root_ticks
            });
        let status = self.last().statuses[signs];
        if is_next_shared { Status::of(status.outlook) } else { status }
    }

    /// Plays a turn. Returns its ticks, and how the trace has ended, if it has.
    fn play(&mut self, budget: Ticks, signs: usize, root_ticks: &mut Ticks) -> (Ticks, Option<End>) {
        let mut ticks = 0;
        loop {
            let Some(step) = self.trace.steps.get(self.played) else {
                let more = budget.saturating_sub(ticks).max(self.status(signs, *root_ticks).next_step);
                self.nanoseconds += more as f64;
                return (ticks + more, None);
            };
            let root_before =
                self.played.checked_sub(1).map_or(0, |before| self.trace.steps[before].root_ticks);
            let own_ticks = step.ticks - step.root_ticks.min(*root_ticks).saturating_sub(root_before);
            self.nanoseconds += step.nanoseconds * (own_ticks + 1) as f64 / (step.ticks + 1) as f64;
            (ticks, *root_ticks, self.played) =
                (ticks + own_ticks, step.root_ticks.max(*root_ticks), self.played + 1);
            if self.played == self.trace.steps.len() && self.trace.end != End::CutOff {
                return (ticks, Some(self.trace.end));
            }
            if self.played == 1 || ticks + self.status(signs, *root_ticks).next_step >= budget {
                return (ticks, None);
            }
        }
    }
}
