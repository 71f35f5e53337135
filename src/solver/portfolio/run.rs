//! Dealing out turns to the workers, on one thread or many.
//!
//! Each worker has a clock, which runs by its counted work divided by its weight, and the one that
//! would end its next turn earliest goes next (fair queueing: Demers, Keshav and Shenker). A weight rises
//! while a worker is on course for a cheap answer, and falls as it works without one.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::solver::methods::lns::stir;
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};
use crate::solver::portfolio::settings::{Method, Settings};
use crate::solver::{OutOfMemory, Proof, Reason, Solution, Statistics};
use crate::threads::map_in_parallel;
use crate::wang::{Answer, Tiling};

pub fn run(context: Context<'_>) -> Solution {
    let mut schedule = Schedule::new(context);
    while schedule.ending.is_none() && !schedule.wants_threads() {
        match schedule.choose(Ticks::MAX) {
            Some(mut turn) => {
                let outcome = turn.take();
                schedule.settle(turn, outcome);
            }
            None => schedule.give_up(),
        }
    }
    if schedule.ending.is_none() {
        schedule = Team { schedule: Mutex::new(schedule), turn_ended: Condvar::new() }.run();
    }
    schedule.into_solution()
}

struct Contender<'a> {
    method: Method,
    member: usize,
    /// Made at its first turn or look, since most small problems are answered by the first.
    worker: Option<Box<dyn Worker + 'a>>,
    clock: f64,
    weight: f32,
    is_steady: bool,
}

impl Contender<'_> {
    fn next_step(&self) -> Ticks {
        self.worker.as_ref().map_or(0, |worker| worker.next_step())
    }
}

struct Turn<'a> {
    contender: Contender<'a>,
    budget: Ticks,
    effort: Effort,
}

impl Turn<'_> {
    fn take(&mut self) -> Result<Outcome, OutOfMemory> {
        let worker = self.contender.worker.as_mut().expect("a chosen worker has been made");
        worker.advance(self.budget, &mut self.effort)
    }
}

enum Ending {
    Tiled(Tiling),
    Refuted(Option<Proof>),
    GaveUp(Reason),
}

struct Schedule<'a> {
    context: Context<'a>,
    settings: &'a Settings,
    waiting: Vec<Contender<'a>>,
    running: usize,
    /// The long searches that have not run out of memory.
    searches: usize,
    statistics: Statistics,
    total: Ticks,
    next_report: Ticks,
    /// The work left for workers that do not advance steadily, once they are all that is worth waiting for.
    grace: Option<Ticks>,
    shortage: Option<OutOfMemory>,
    /// With a seed, a tiling that does not follow it.
    plain_tiling: Option<Tiling>,
    ending: Option<Ending>,
}

impl<'a> Schedule<'a> {
    fn new(context: Context<'a>) -> Self {
        let mut schedule = Self {
            context,
            settings: context.settings(),
            waiting: Vec::with_capacity(Method::ALL.len()),
            running: 0,
            searches: 0,
            statistics: Statistics::default(),
            total: 0,
            next_report: context.settings().longest_turn,
            grace: None,
            shortage: None,
            plain_tiling: None,
            ending: context.options.should_stop().map(Ending::GaveUp),
        };
        Method::ALL.into_iter().for_each(|method| schedule.enter(method, 0));
        schedule
    }

    fn enter(&mut self, method: Method, member: usize) {
        let weight = self.settings.shares[method as usize].weight;
        if weight > 0.0 {
            self.searches += usize::from(method == Method::Search);
            self.waiting.push(Contender {
                method,
                member,
                worker: None,
                clock: 0.0,
                weight,
                is_steady: false,
            });
        }
    }

    /// Whether threads may be started, have waited long enough, and would have more than leftovers to do.
    fn wants_threads(&self) -> bool {
        const LEFTOVERS: f32 = 0.03;
        let weights = || self.waiting.iter().map(|contender| contender.weight);
        let is_one_sided = || {
            let leader =
                self.waiting.iter().filter(|contender| contender.is_steady).map(|contender| contender.weight);
            leader.fold(0.0, f32::max) > (1.0 - LEFTOVERS) * weights().sum::<f32>()
        };
        self.context.options.threads.get() > 1 && self.total >= self.settings.work_alone && !is_one_sided()
    }

    /// The next turn, of those workers whose next step is no longer than `longest_step`.
    fn choose(&mut self, longest_step: Ticks) -> Option<Turn<'a>> {
        let budget = (self.total / 32).clamp(self.settings.shortest_turn, self.settings.longest_turn);
        loop {
            let ends = self.waiting.iter().enumerate().filter_map(|(index, contender)| {
                let step = Some(contender.next_step()).filter(|&step| step <= longest_step)?;
                Some((index, contender.clock + step.max(budget) as f64 / f64::from(contender.weight)))
            });
            let (index, _) = ends.min_by(|(_, first), (_, second)| first.total_cmp(second))?;
            let contender = &mut self.waiting[index];
            if contender.worker.is_some() {
                self.running += 1;
                return Some(Turn {
                    contender: self.waiting.swap_remove(index),
                    budget,
                    effort: Effort::default(),
                });
            }
            contender.worker = contender.method.worker(self.context, contender.member);
            match &contender.worker {
                Some(worker) => contender.weight *= worker.promise(),
                None => drop(self.waiting.swap_remove(index)),
            }
        }
    }

    /// Takes note of a turn, and of whether the solve is over.
    fn settle(
        &mut self,
        Turn { mut contender, effort, .. }: Turn<'a>,
        outcome: Result<Outcome, OutOfMemory>,
    ) {
        let (method, ticks) = (contender.method, effort.ticks.max(1));
        self.running -= 1;
        self.statistics.efforts[method as usize] += effort;
        self.total += ticks;
        if self.ending.is_some() {
            return;
        }
        match outcome {
            Ok(Outcome::Tiled(tiling)) => self.take_tiling(method, tiling),
            Ok(Outcome::Refuted(proof)) => {
                assert!(self.plain_tiling.is_none(), "a region with a tiling was refuted");
                assert_eq!(proof.is_some(), self.context.options.proof);
                (self.ending, self.statistics.answered_by) = (Some(Ending::Refuted(proof)), Some(method));
            }
            Ok(Outcome::Paused { remaining }) => {
                self.weigh(&mut contender, remaining);
                contender.clock += ticks as f64 / f64::from(contender.weight);
                // A varied tiling is only a wish, so there its time is limited whatever the outlook.
                if !contender.is_steady || self.plain_tiling.is_some() {
                    self.grace = self.grace.map(|grace| grace.saturating_sub(ticks));
                }
                if self.plain_tiling.is_none() || method.is_varied() {
                    self.waiting.push(contender);
                }
            }
            Ok(Outcome::Exhausted) => {}
            Err(shortage) => self.note_shortage(method, shortage),
        }
        if self.ending.is_none() {
            self.look_around();
        }
    }

    fn weigh(&self, contender: &mut Contender<'_>, remaining: Option<Ticks>) {
        let share = self.settings.shares[contender.method as usize];
        let cells = self.context.region.positions() as f32;
        let spent = self.statistics.of(contender.method).ticks as f32;
        let vigour = (1.0 / (1.0 + spent / (share.stamina + share.stamina_per_cell * cells)))
            .max(self.settings.least_vigour);
        let ordinary = self.settings.ordinary_ticks_per_cell * cells;
        let haste = remaining.map_or(0.0, |remaining| ordinary / (spent + remaining as f32 + cells));
        let promise = contender.worker.as_ref().map_or(1.0, |worker| worker.promise());
        contender.is_steady = remaining.is_some();
        contender.weight = share.weight * (promise * vigour).max(haste);
    }

    fn take_tiling(&mut self, method: Method, tiling: Tiling) {
        self.statistics.answered_by = Some(method);
        if self.context.options.seed.is_none() || method.is_varied() {
            self.ending = Some(Ending::Tiled(tiling));
        } else if self.plain_tiling.is_none() {
            self.waiting.retain(|contender| contender.method.is_varied());
            self.plain_tiling = Some(tiling);
            self.grace = Some(
                self.settings.variety_ticks
                    + self.settings.variety_ticks_per_cell * self.context.region.positions(),
            );
        }
    }

    /// The search is the one method that is sure to answer in the end. Without it, the others get a last chance.
    fn note_shortage(&mut self, method: Method, shortage: OutOfMemory) {
        self.shortage = self.shortage.into_iter().chain([shortage]).min_by_key(|shortage| shortage.needed);
        self.searches -= usize::from(method == Method::Search);
        if method == Method::Search && self.searches == 0 && self.grace.is_none() {
            self.grace = Some(self.settings.grace + self.total);
        }
    }

    fn look_around(&mut self) {
        let options = self.context.options;
        if let Some(observer) = options.observer.as_ref().filter(|_| self.total >= self.next_report) {
            self.next_report = self.total + self.settings.longest_turn;
            observer.progress(&self.statistics);
        }
        if self.grace == Some(0) {
            self.waiting.retain(|contender| contender.is_steady && self.plain_tiling.is_none());
        }
        self.ending = options.should_stop_after(self.total).map(Ending::GaveUp);
    }

    fn give_up(&mut self) {
        self.ending = Some(Ending::GaveUp(self.shortage.map_or(Reason::NoMethod, Reason::Memory)));
    }

    fn into_solution(mut self) -> Solution {
        self.waiting.clear();
        let (outcome, proof) = match (self.ending.expect("the solve is over"), self.plain_tiling) {
            (Ending::Tiled(tiling), _) => (Ok(Answer::Sat(tiling.released())), None),
            (Ending::Refuted(proof), _) => (Ok(Answer::Unsat), proof),
            (Ending::GaveUp(reason @ (Reason::Deadline | Reason::Cancelled | Reason::Work)), _)
            | (Ending::GaveUp(reason), None) => (Err(reason), None),
            (Ending::GaveUp(_), Some(tiling)) => {
                let effort = &mut self.statistics.efforts[Method::Repair as usize];
                (stir(self.context, tiling, effort).map(Answer::Sat), None)
            }
        };
        self.statistics.answered_by = self.statistics.answered_by.filter(|_| outcome.is_ok());
        let total = self.statistics.total();
        Solution {
            proof,
            statistics: self.statistics,
            ..Solution::new(outcome, total.decisions, total.conflicts)
        }
    }
}

/// Threads that take their turns from one schedule.
struct Team<'a> {
    schedule: Mutex<Schedule<'a>>,
    turn_ended: Condvar,
}

impl<'a> Team<'a> {
    #[inline(never)]
    fn run(mut self) -> Schedule<'a> {
        let schedule = self.schedule.get_mut().unwrap_or_else(PoisonError::into_inner);
        let claims = schedule.context.memory().claim_threads(schedule.context.options.threads);
        let threads = 1 + claims.len();
        for member in 1..threads {
            schedule.enter(Method::Search, member);
            schedule.enter(Method::Blocks, member);
        }
        map_in_parallel(0..threads, |_| self.work());
        self.schedule.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn lock(&self) -> MutexGuard<'_, Schedule<'a>> {
        self.schedule.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let _on_leaving = Leaving(self);
        let mut schedule = self.lock();
        while schedule.ending.is_none() {
            // An answer has to wait for every turn under way, so an idle thread starts no long step.
            let longest_step = if schedule.running == 0 { Ticks::MAX } else { schedule.total / 2 };
            match schedule.choose(longest_step) {
                Some(mut turn) => {
                    drop(schedule);
                    let outcome = turn.take();
                    schedule = self.lock();
                    schedule.settle(turn, outcome);
                    self.turn_ended.notify_all();
                }
                None if schedule.running == 0 => schedule.give_up(),
                None => schedule = self.turn_ended.wait(schedule).unwrap_or_else(PoisonError::into_inner),
            }
        }
    }
}

/// Lets the other threads go when one leaves, also by a panic.
struct Leaving<'t, 'a>(&'t Team<'a>);

impl Drop for Leaving<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().ending.get_or_insert(Ending::GaveUp(Reason::Cancelled));
        self.0.turn_ended.notify_all();
    }
}
