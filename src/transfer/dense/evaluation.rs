//! Evaluates a compiled plan in several arithmetics, and on a torus from each first profile. Each such job takes a
//! pass, or a lane of one, and the passes are divided among the threads.

use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use super::graph::Symbol;
use super::kernel::{LANES, Semiring};
use super::pass::{Start, Worker};
use super::plan::{Cost, Plan};
use super::program::{Stage, WeightId};
use crate::collections::{ClaimedVec, Interner};
use crate::limits::{Claim, Interrupt, Meter, OutOfMemory, Reason};
use crate::threads::with_helpers;

/// Threads share the stages of one pass if each gets this many values. Otherwise each takes passes of its own.
const VALUES_PER_THREAD: f64 = 2e6;
/// A thread is started only for this much work.
const TICKS_PER_THREAD: f64 = 2e6;

/// A plan with its programs.
pub(crate) struct Compiled<'a> {
    pub(crate) plan: Plan<'a>,
    pub(super) cost: Cost,
    /// The stages of each step.
    pub(super) stages: ClaimedVec<ClaimedVec<Stage>>,
    /// For each weight, the classes of the tiles whose product it is.
    pub(crate) weights: Interner<u32>,
    /// The weight of each label.
    pub(super) weight_ids: ClaimedVec<WeightId>,
}

/// The limits of an evaluation, and who hears which share of it is done.
pub(crate) struct Supervision<'a> {
    pub(crate) interrupt: &'a dyn Interrupt,
    pub(crate) threads: NonZeroUsize,
    pub(crate) report: &'a mut dyn FnMut(f64),
}

impl Compiled<'_> {
    /// Evaluates the plan `count` times, and returns the [results](Plan::results) of one evaluation after another.
    /// `ring_for` gives the arithmetic in which each lane does the evaluation with that number. Unless it `is_exact`,
    /// the last profile of a torus need not be its first, which is far quicker and gives an upper bound.
    pub(crate) fn evaluate<R: Semiring>(
        &self,
        (count, is_exact): (usize, bool),
        ring_for: impl Fn([usize; LANES]) -> Result<R, OutOfMemory> + Sync,
        Supervision { interrupt, threads, report }: Supervision<'_>,
    ) -> Result<ClaimedVec<R::Value>, Reason> {
        let (lanes, memory) = (self.cost.lanes, &self.plan.model.memory);
        let starts = self.starts(is_exact, &mut Meter::unlimited(interrupt))?;
        let (jobs, results) = (count * starts.len(), self.plan.results());
        let passes = jobs.div_ceil(lanes);
        let totals = Mutex::new(ClaimedVec::filled(R::ZERO, count * results, memory)?);
        let (next_pass, lines_done) = (AtomicUsize::new(0), AtomicU64::new(0));
        let all_lines = passes as f64 * self.plan.lines_to_cross() as f64;

        let work = |worker: &mut Worker<'_, R::Value>, report: &mut dyn FnMut(f64)| {
            while let first = next_pass.fetch_add(1, Relaxed) * lanes
                && first < jobs
            {
                let job_of = |lane: usize| (first + lane % lanes).min(jobs - 1);
                let ring = ring_for(std::array::from_fn(|lane| job_of(lane) / starts.len()))?;
                let own: [Start; LANES] = std::array::from_fn(|lane| starts[job_of(lane) % starts.len()]);
                let own = &own[..lanes.min(jobs - first)];
                let values = worker.pass(&ring, own, &mut |_| {
                    report(lines_done.fetch_add(1, Relaxed) as f64 / all_lines);
                    Ok(())
                })?;
                let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
                for (index, &value) in values.iter().enumerate() {
                    let (result, lane) = (index / own.len(), index % own.len());
                    let total = &mut totals[job_of(lane) / starts.len() * results + result];
                    let terms = std::iter::repeat_n(value, own[lane].rotations as usize).chain([*total]);
                    *total = ring.dot(lane, terms.map(|term| [term, R::ONE]));
                }
            }
            Ok::<_, Reason>(())
        };
        let (sharing, separate, _claims) = self.divide_threads(threads, passes);
        let mut own = Worker::new(self, sharing, interrupt)?;
        // Further threads are used only as far as their arrays fit.
        let mut others =
            Vec::from_iter((1..separate).map_while(|_| Worker::new(self, sharing, interrupt).ok()));
        with_helpers(others.iter_mut().map(|worker| || work(worker, &mut |_| {})), || {
            work(&mut own, report)
        })?;
        Ok(totals.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// The most roundings on the way from a first profile to the result, in an arithmetic that rounds. It supposes
    /// that a [scalar product](Semiring::dot) of any length is worth a few.
    pub(crate) fn roundings(&self, meter: &mut Meter<'_>) -> Result<f64, Reason> {
        const PER_SCALAR_PRODUCT: f64 = 4.0;
        let mut of_pass = 0.0;
        for (stages, uses) in self.stages.iter().zip(&self.plan.uses()?) {
            for stage in stages {
                of_pass += uses * f64::from(stage.roundings(meter)?);
            }
        }
        // Both factors at the mirror bring their errors, and the result of each start is added to the total.
        let halves = if self.plan.mirror.is_some() { 2.0 } else { 1.0 };
        Ok(halves * of_pass + PER_SCALAR_PRODUCT * (2.0 + self.starts(true, meter)?.len() as f64))
    }

    /// The threads that share each pass and the passes that run side by side, with the memory of those threads.
    pub(super) fn divide_threads(&self, threads: NonZeroUsize, passes: usize) -> (usize, usize, Vec<Claim>) {
        let worthwhile =
            NonZeroUsize::new((self.cost.ticks / TICKS_PER_THREAD) as usize).unwrap_or(NonZeroUsize::MIN);
        let claims = self.plan.model.memory.claim_threads(threads.min(worthwhile));
        let sharing = ((self.cost.states * self.cost.lanes as f64 / VALUES_PER_THREAD) as usize)
            .clamp(1, claims.len() + 1);
        (sharing, ((claims.len() + 1) / sharing).min(passes), claims)
    }

    fn starts(&self, is_exact: bool, meter: &mut Meter<'_>) -> Result<ClaimedVec<Start>, Reason> {
        let (memory, mut word) = (&self.plan.model.memory, ClaimedVec::new(&self.plan.model.memory));
        if !(is_exact && self.plan.direction.wraps_ahead) {
            return Ok(ClaimedVec::filled(Start::ANY, 1, memory)?);
        }
        let (mut starts, is_rotatable) = (ClaimedVec::new(memory), self.plan.is_rotatable());
        for rank in 0..self.plan.profiles(0).len() as usize {
            word.clear();
            word.extend(self.plan.first_profile(rank))?;
            let rotations = if is_rotatable { period_if_least(&word) } else { Some(1) };
            starts.extend(rotations.map(|rotations| Start { rank: Some(rank), rotations }))?;
            meter.spend(10 * word.len())?;
        }
        Ok(starts)
    }
}

/// The number of different rotations of a word, if it is the least of them (Duval, 1983).
fn period_if_least(word: &[Symbol]) -> Option<u32> {
    let mut period = 1;
    for (index, symbol) in word.iter().enumerate().skip(1) {
        match symbol.cmp(&word[index - period]) {
            std::cmp::Ordering::Less => return None,
            std::cmp::Ordering::Equal => {}
            std::cmp::Ordering::Greater => period = index + 1,
        }
    }
    word.len().is_multiple_of(period).then_some(period as u32)
}
