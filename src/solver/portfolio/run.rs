//! One solve: dealing out turns to the methods until one of them answers.

use super::registry::{CONFIGURATION_COUNT, CONFIGURATIONS, Configuration, Method, Trait};
use super::settings::Settings;
use super::statistics::Statistics;
use super::team::{self, Job};
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::schedule::{Entry, Outlook, Schedule, Status};
use crate::solver::methods::lns::{Bias, Resampling};
use crate::solver::model::{Outcome, Task, Worker};
use crate::solver::proof::Proof;
use crate::solver::shared::Shared;
use crate::solver::turn::{Effort, Turn};
use crate::wang::{Answer, Tiling};

/// What is asked of a solve.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Request<'a> {
    pub task: Task<'a>,
    pub shared: &'a Shared,
    pub settings: &'a Settings,
    /// The counted work after which to give up.
    pub most_work: Ticks,
    /// It is called about once a millisecond.
    pub on_progress: &'a (dyn Fn(&Statistics) + Sync),
}

/// The answer with the proof of an UNSAT if one is wanted, or the reason for none.
pub(in crate::solver) type Verdict = Result<(Answer, Option<Proof>), Reason>;

pub(in crate::solver) fn solve(request: Request<'_>) -> (Verdict, Statistics) {
    let mut run = Run::new(request);
    (0..CONFIGURATION_COUNT).for_each(|number| run.enter(number, 0));
    while !run.is_over() {
        if run.wants_threads() {
            run = run.in_a_team();
        } else if let Some(mut turn) = run.next_turn(Ticks::MAX) {
            let outcome = Run::take(&mut turn);
            run.settle(turn, outcome);
        } else {
            run.run_out();
        }
    }
    run.conclude()
}

/// A configuration in the schedule.
struct Entrant<'a> {
    /// Its place in [`CONFIGURATIONS`], and its number among its copies.
    number: usize,
    copy: usize,
    /// Made when its first turn comes, since most small problems are answered before that.
    worker: Option<Box<dyn Worker + 'a>>,
}

impl Entrant<'_> {
    fn configuration(&self) -> &'static Configuration {
        CONFIGURATIONS[self.number].1
    }
}

/// An entrant that has left the schedule for a turn.
struct Dealt<'a> {
    entry: Entry<Entrant<'a>>,
    turn: Turn<'a>,
}

enum Ending {
    Tiled(Tiling),
    Refuted(Option<Proof>),
    GaveUp(Reason),
}

/// What is still sought.
enum Goal {
    AnyAnswer,
    /// A method has refuted the region, but cannot prove it.
    Proof,
    /// There is a seed, and this tiling does not follow it. It will do if no better one comes soon.
    VariedTiling(Tiling),
}

struct Run<'a> {
    request: Request<'a>,
    schedule: Schedule<Entrant<'a>>,
    goal: Goal,
    statistics: Statistics,
    next_report: Ticks,
    /// The work that is left for the entrants that are not on course, once it has been limited.
    grace: Option<Ticks>,
    /// The smallest need that could not be met.
    shortage: Option<OutOfMemory>,
    /// The complete configuration, if it ran out of memory beside the others and has yet to try alone.
    crowded_out: Option<usize>,
    has_tried_alone: bool,
    has_had_team: bool,
    ending: Option<Ending>,
}

impl<'a> Run<'a> {
    fn new(request: Request<'a>) -> Self {
        Self {
            request,
            schedule: Schedule::new(
                request.settings.policy(request.task.region.positions(), request.task.tiles.len()),
            ),
            goal: Goal::AnyAnswer,
            statistics: Statistics::default(),
            next_report: request.task.tuning.schedule.longest_turn,
            grace: None,
            shortage: None,
            crowded_out: None,
            has_tried_alone: false,
            has_had_team: false,
            ending: request.task.interrupt.should_stop().map(Ending::GaveUp),
        }
    }

    fn enter(&mut self, number: usize, copy: usize) {
        if let Some(share) = self.request.settings.share(number, self.request.task.region.positions()) {
            let entrant = Entrant { number, copy, worker: None };
            let status = entrant.configuration().first_status();
            self.schedule.enter(entrant, share, status);
        }
    }

    fn serves_goal(goal: &Goal, configuration: &Configuration) -> bool {
        match goal {
            Goal::AnyAnswer => true,
            Goal::Proof => configuration.is(Trait::Refutes),
            Goal::VariedTiling(_) => configuration.is(Trait::Varied),
        }
    }

    /// An entrant that is on course may finish. But a varied tiling is only a wish, and not worth every wait.
    fn needs_no_grace(task: Task<'_>, goal: &Goal, entry: &Entry<Entrant<'_>>) -> bool {
        match (goal, entry.status().outlook) {
            (Goal::VariedTiling(_), Outlook::OnCourse { remaining }) => {
                let most = task.tuning.variety.steady_ticks_per_cell.saturating_mul(task.region.positions());
                entry.spent().saturating_add(remaining) <= most
            }
            _ => is_steady(entry.status()),
        }
    }

    /// Whether threads may be started, have waited long enough, and would have more than leftovers to do.
    fn wants_threads(&self) -> bool {
        const LEFTOVERS: f64 = 0.03;
        let has_waited = self.schedule.spent() >= self.request.task.tuning.schedule.ticks_alone;
        let is_one_sided = || {
            let waiting = self.schedule.waiting();
            let leading = waiting
                .iter()
                .filter(|entry| is_steady(entry.status()))
                .map(Entry::weight)
                .fold(0.0, f64::max);
            leading > (1.0 - LEFTOVERS) * waiting.iter().map(Entry::weight).sum::<f64>()
        };
        self.request.shared.threads.has_spare() && !self.has_had_team && has_waited && !is_one_sided()
    }

    #[inline(never)]
    fn in_a_team(mut self) -> Self {
        let threads = self.request.shared.threads.take(usize::MAX, self.request.task.memory);
        self.has_had_team = true;
        for (number, &(_, configuration)) in CONFIGURATIONS.iter().enumerate() {
            if configuration.is(Trait::Copied) && Self::serves_goal(&self.goal, configuration) {
                (1..threads.count()).for_each(|copy| self.enter(number, copy));
            }
        }
        team::run(self, threads.count())
    }

    fn take_tiling(&mut self, entrant: &Entrant<'_>, tiling: Tiling) {
        let Task { seed, tuning, region, .. } = self.request.task;
        assert!(!matches!(self.goal, Goal::Proof), "a region that was refuted has a tiling");
        if seed.is_none() || entrant.configuration().is(Trait::Varied) {
            self.statistics.credit(Some(entrant.number));
            self.ending = Some(Ending::Tiled(tiling));
        } else if matches!(self.goal, Goal::AnyAnswer) {
            self.statistics.credit(Some(entrant.number));
            self.goal = Goal::VariedTiling(tiling);
            self.grace = Some(tuning.variety.ticks + tuning.variety.ticks_per_cell * region.positions());
        }
    }

    fn take_refutation(&mut self, entrant: &Entrant<'_>, proof: Option<Proof>) {
        assert!(!matches!(self.goal, Goal::VariedTiling(_)), "a region with a tiling was refuted");
        if proof.is_some() == self.request.task.wants_proof {
            self.statistics.credit(Some(entrant.number));
            self.ending = Some(Ending::Refuted(proof));
        } else {
            self.goal = Goal::Proof;
        }
    }

    /// Only a complete configuration is sure to answer in the end. Without one, the others get a last chance.
    fn take_shortage(&mut self, entrant: &Entrant<'_>, shortage: OutOfMemory) {
        self.shortage = self.shortage.into_iter().chain([shortage]).min_by_key(|shortage| shortage.needed);
        if entrant.configuration().is(Trait::Complete) && entrant.copy == 0 && self.grace.is_none() {
            self.grace = Some(self.request.task.tuning.schedule.grace + self.schedule.spent());
            self.crowded_out = Some(entrant.number).filter(|_| !self.has_tried_alone);
        }
    }

    /// Drops the entrants that are of no more use, reports progress, and ends the solve if a limit says so.
    fn look_around(&mut self) {
        let Request { task, most_work, on_progress, .. } = self.request;
        let (goal, is_out_of_grace) = (&self.goal, self.grace == Some(0));
        self.schedule.retain(|entry| {
            Self::serves_goal(goal, entry.entrant.configuration())
                && (!is_out_of_grace || Self::needs_no_grace(task, goal, entry))
        });
        self.schedule.refresh(|entrant| entrant.worker.as_ref().map(|worker| worker.status()));
        if self.schedule.spent() >= self.next_report {
            self.next_report = self.schedule.spent() + task.tuning.schedule.longest_turn;
            on_progress(&self.statistics);
        }
        let reason =
            task.interrupt.should_stop().or((self.schedule.spent() >= most_work).then_some(Reason::Work));
        self.ending = reason.map(Ending::GaveUp);
    }

    fn conclude(mut self) -> (Verdict, Statistics) {
        self.schedule.retain(|_| false);
        let goal = std::mem::replace(&mut self.goal, Goal::AnyAnswer);
        let tiling = match (self.ending.take().expect("the solve is over"), goal) {
            (Ending::Refuted(proof), _) => return (Ok((Answer::Unsat, proof)), self.statistics),
            (Ending::Tiled(tiling), _)
            | (Ending::GaveUp(Reason::Memory(_) | Reason::NoMethod), Goal::VariedTiling(tiling)) => {
                self.resampled(tiling)
            }
            (Ending::GaveUp(reason), _) => Err(reason),
        };
        if tiling.is_err() {
            self.statistics.credit(None);
        }
        (tiling.map(|tiling| (Answer::Sat(tiling.released()), None)), self.statistics)
    }

    /// With a seed, draws the windows of the tiling anew.
    fn resampled(&mut self, tiling: Tiling) -> Result<Tiling, Reason> {
        let Request { task, settings, most_work, on_progress, .. } = self.request;
        if task.seed.is_none() || !settings.is_on(Method::Lns) {
            return Ok(tiling);
        }
        let (_, source) = CONFIGURATIONS[self.statistics.answering_configuration.expect("there is a tiling")];
        let bias = match (source.is(Trait::Varied), source.is(Trait::Undirected)) {
            (false, _) => Bias::Repetition,
            (true, false) => Bias::Direction,
            (true, true) => Bias::Slight,
        };
        let mut resampling = Resampling::new(task, tiling, bias);
        loop {
            let mut turn = Turn::new(task.interrupt, task.tuning.schedule.longest_turn);
            let outcome = resampling.take_turn(&mut turn);
            self.statistics.resampling += turn.effort();
            if let Outcome::Tiled(tiling) = outcome? {
                return Ok(tiling);
            }
            on_progress(&self.statistics);
            let is_out_of_work = self.statistics.total().ticks >= most_work;
            task.interrupt.should_stop().or(is_out_of_work.then_some(Reason::Work)).map_or(Ok(()), Err)?;
        }
    }
}

fn is_steady(status: Status) -> bool {
    matches!(status.outlook, Outlook::OnCourse { .. } | Outlook::Finishing)
}

impl<'a> Job for Run<'a> {
    type Turn = Dealt<'a>;
    type Outcome = Result<Outcome, Reason>;

    fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    fn spent(&self) -> Ticks {
        self.schedule.spent()
    }

    fn next_turn(&mut self, longest_step: Ticks) -> Option<Dealt<'a>> {
        let Request { task, shared, .. } = self.request;
        loop {
            let (mut entry, budget) = self.schedule.next_within(longest_step)?;
            if entry.entrant.worker.is_some() {
                return Some(Dealt { entry, turn: Turn::new(task.interrupt, budget) });
            }
            // Now that it can say how it stands, another may come first after all.
            entry.entrant.worker = (entry.entrant.configuration().start)(task, shared, entry.entrant.copy);
            if let Some(status) = entry.entrant.worker.as_ref().map(|worker| worker.status()) {
                self.schedule.resume(entry, 0, status);
            }
        }
    }

    fn take(Dealt { entry, turn }: &mut Dealt<'a>) -> Self::Outcome {
        entry.entrant.worker.as_mut().expect("it was made before its turn").take_turn(turn)
    }

    fn settle(&mut self, Dealt { entry, turn }: Dealt<'a>, outcome: Self::Outcome) {
        let effort @ Effort { ticks, .. } = turn.effort();
        self.statistics.efforts[entry.entrant.number] += effort;
        if self.is_over() {
            return;
        }
        if !Self::needs_no_grace(self.request.task, &self.goal, &entry) {
            self.grace = self.grace.map(|grace| grace.saturating_sub(ticks));
        }
        if matches!(outcome, Ok(Outcome::Paused)) {
            let status = entry.entrant.worker.as_ref().expect("it has just had a turn").status();
            self.schedule.resume(entry, ticks, status);
        } else {
            self.schedule.retire(ticks);
            match outcome {
                Ok(Outcome::Tiled(tiling)) => self.take_tiling(&entry.entrant, tiling),
                Ok(Outcome::Refuted(proof)) => self.take_refutation(&entry.entrant, proof),
                Ok(Outcome::Paused | Outcome::Exhausted) => {}
                Err(Reason::Memory(shortage)) => self.take_shortage(&entry.entrant, shortage),
                Err(reason) => self.ending = Some(Ending::GaveUp(reason)),
            }
        }
        if !self.is_over() {
            self.look_around();
        }
    }

    /// The others have now freed their memory, so a complete configuration that they crowded out tries once more.
    fn run_out(&mut self) {
        match self.crowded_out.take().filter(|_| !matches!(self.goal, Goal::VariedTiling(_))) {
            Some(number) => {
                (self.has_tried_alone, self.grace) = (true, None);
                self.enter(number, 0);
            }
            None => {
                self.ending = Some(Ending::GaveUp(self.shortage.map_or(Reason::NoMethod, Reason::Memory)))
            }
        }
    }

    fn abandon(&mut self) {
        self.ending.get_or_insert(Ending::GaveUp(Reason::Cancelled));
    }
}
