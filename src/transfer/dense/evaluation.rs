//! Carries values across the region by a compiled plan, on several threads.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use super::graph::{OLD, Symbol};
use super::kernel::{LANES, PADDING, Semiring, Slots, run_stage};
use super::plan::{Cost, Plan};
use super::planner::StepId;
use super::program::{Stage, WeightId};
use crate::collections::buffer::Buffer;
use crate::collections::{ClaimedVec, Interner};
use crate::limits::{Claim, Interrupt, Meter, OutOfMemory, Reason};
use crate::threads::with_helpers;

/// Threads share the stages of one pass if each gets this many values. Otherwise each takes passes of its own.
const VALUES_PER_THREAD: f64 = (1 << 20) as f64;
/// A thread is started only for this much work.
const TICKS_PER_THREAD: f64 = 2e6;
/// Sums are taken in pieces of this length, between which the deadline is looked at.
const PIECE: usize = 1 << 16;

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

/// Sees the values after each line.
type LineVisitor<'a, V> = &'a mut dyn FnMut(&[V]) -> Result<(), Reason>;

/// The first profile of a pass.
#[derive(Clone, Copy)]
struct Start {
    /// On a torus, the rank of the profile that the last line must lead back to. With `None` all are taken at once,
    /// and may lead to any.
    rank: Option<usize>,
    /// The number of first profiles that give the same result.
    rotations: u32,
}

/// The memory of one pass.
pub(super) struct Workspace<V> {
    current: Buffer<V>,
    next: Buffer<V>,
    kept: Buffer<V>,
    /// One for each thread.
    slots: Vec<Slots<V>>,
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
        let lines = self.plan.mirror.map_or(self.plan.lines.len(), |mirror| mirror.far);

        let work = |workspace: &mut Workspace<R::Value>, report: &mut dyn FnMut(f64)| {
            let mut meter = Meter::unlimited(interrupt);
            while let first = next_pass.fetch_add(1, Relaxed) * lanes
                && first < jobs
            {
                let job_of = |lane: usize| (first + lane % lanes).min(jobs - 1);
                let ring = ring_for(std::array::from_fn(|lane| job_of(lane) / starts.len()))?;
                let own: [Start; LANES] = std::array::from_fn(|lane| starts[job_of(lane) % starts.len()]);
                let own = &own[..lanes.min(jobs - first)];
                let values = self.pass(&ring, own, workspace, (interrupt, &mut meter), &mut |_| {
                    report(lines_done.fetch_add(1, Relaxed) as f64 / (passes as f64 * lines as f64));
                    Ok(())
                })?;
                let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
                for (index, &value) in values.iter().enumerate() {
                    let (result, lane) = (index / own.len(), index % own.len());
                    let total = &mut totals[job_of(lane) / starts.len() * results + result];
                    let terms = std::iter::repeat_n(value, own[lane].rotations as usize)
                        .chain((starts.len() > 1).then_some(*total));
                    *total = ring.dot(lane, terms.map(|term| [term, R::ONE]));
                }
            }
            Ok::<_, Reason>(())
        };
        let (sharing, separate, _claims) = self.divide_threads(threads, passes);
        let mut own = self.workspace(sharing)?;
        // Further threads are used only as far as their arrays fit.
        let mut others = Vec::from_iter((1..separate).map_while(|_| self.workspace(sharing).ok()));
        with_helpers(others.iter_mut().map(|workspace| || work(workspace, &mut |_| {})), || {
            work(&mut own, report)
        })?;
        Ok(totals.into_inner().unwrap_or_else(PoisonError::into_inner))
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

    pub(super) fn workspace<V: bytemuck::Pod>(&self, threads: usize) -> Result<Workspace<V>, OutOfMemory> {
        let memory = &self.plan.model.memory;
        let array = |states: f64| Buffer::zeroed(states as usize * self.cost.lanes + PADDING, memory);
        let most_slots = self.stages.iter().flatten().map(|stage| stage.slots).max().unwrap_or(1);
        Ok(Workspace {
            current: array(self.cost.states)?,
            next: array(self.cost.states)?,
            kept: array(self.plan.kept_states())?,
            slots: (0..threads).map(|_| Slots::new(most_slots, memory)).collect::<Result<_, _>>()?,
        })
    }

    fn starts(&self, is_exact: bool, meter: &mut Meter<'_>) -> Result<ClaimedVec<Start>, Reason> {
        let (memory, mut word) = (&self.plan.model.memory, ClaimedVec::new(&self.plan.model.memory));
        if !(is_exact && self.plan.direction.wraps_ahead) {
            return Ok(ClaimedVec::filled(Start { rank: None, rotations: 1 }, 1, memory)?);
        }
        let (mut starts, is_rotatable) = (ClaimedVec::new(memory), self.plan.is_rotatable());
        for rank in 0..self.plan.profiles(0).len() as usize {
            word.clear();
            word.extend(self.first_word(rank))?;
            let rotations = if is_rotatable { period_if_least(&word) } else { Some(1) };
            starts.extend(rotations.map(|rotations| Start { rank: Some(rank), rotations }))?;
            meter.spend(10 * word.len())?;
        }
        Ok(starts)
    }

    /// The symbols of a first profile, by rising place.
    fn first_word(&self, rank: usize) -> impl Iterator<Item = Symbol> {
        let profiles = self.plan.profiles(0);
        profiles.arcs_of(rank).map(|arc| profiles.arc(arc).symbols[OLD])
    }

    /// Crosses a region that is no torus once, and shows the values after each line to `on_line`.
    pub(super) fn visit_lines<R: Semiring>(
        &self,
        ring: &R,
        workspace: &mut Workspace<R::Value>,
        interrupt: &dyn Interrupt,
        on_line: LineVisitor<'_, R::Value>,
    ) -> Result<(), Reason> {
        let limits = (interrupt, &mut Meter::unlimited(interrupt));
        self.pass(ring, &[Start { rank: None, rotations: 1 }], workspace, limits, on_line).map(drop)
    }

    /// Crosses the region once, and returns each result for each of `starts`.
    fn pass<R: Semiring>(
        &self,
        ring: &R,
        starts: &[Start],
        workspace: &mut Workspace<R::Value>,
        (interrupt, meter): (&dyn Interrupt, &mut Meter<'_>),
        on_line: LineVisitor<'_, R::Value>,
    ) -> Result<ClaimedVec<R::Value>, Reason> {
        let (plan, lanes) = (&self.plan, self.cost.lanes);
        let len_before = |number: usize| plan.profiles(number).len() as usize * lanes;
        workspace.current[..len_before(0)].fill(R::ZERO);
        for (lane, start) in starts.iter().enumerate() {
            let ranks = start.rank.map_or(0..len_before(0) / lanes, |rank| rank..rank + 1);
            ranks.for_each(|rank| workspace.current[rank * lanes + lane] = R::ONE);
        }
        let mut results = ClaimedVec::new(&plan.model.memory);
        let last = plan.mirror.map_or(plan.lines.len(), |mirror| mirror.far);
        for done in 1..=last {
            self.run_step(plan.lines[done - 1], ring, workspace, (interrupt, meter))?;
            on_line(&workspace.current[..len_before(done)])?;
            if let Some(mirror) = plan.mirror.filter(|mirror| mirror.near == done && plan.kept_states() > 0.0)
            {
                let len = len_before(done);
                for start in (0..len).step_by(PIECE) {
                    let piece = start..len.min(start + PIECE);
                    workspace.kept[piece.clone()].copy_from_slice(&workspace.current[piece]);
                    meter.spend(PIECE)?;
                }
                if let Some(copy) = mirror.copy {
                    self.run_step(copy, ring, workspace, (interrupt, meter))?;
                    for start in (0..len).step_by(PIECE) {
                        let piece = start..len.min(start + PIECE);
                        workspace.kept[piece.clone()].swap_with_slice(&mut workspace.current[piece]);
                        meter.spend(PIECE)?;
                    }
                }
            }
            if done == last || plan.model.heights.is_some() {
                for (lane, &start) in starts.iter().enumerate() {
                    let ranks = self.final_ranks(done, start)?;
                    results.push(self.sum(ring, lane, &ranks, workspace, meter)?)?;
                }
            }
        }
        Ok(results)
    }

    fn run_step<R: Semiring>(
        &self,
        step: StepId,
        ring: &R,
        Workspace { current, next, slots, .. }: &mut Workspace<R::Value>,
        (interrupt, meter): (&dyn Interrupt, &mut Meter<'_>),
    ) -> Result<(), Reason> {
        for stage in &self.stages[step as usize] {
            let threads =
                (stage.states * self.cost.lanes * 4 / VALUES_PER_THREAD as usize).clamp(1, slots.len());
            run_stage(
                stage,
                (ring, self.cost.lanes),
                (current, next),
                &mut slots[..threads],
                (interrupt, meter),
            )?;
            std::mem::swap(current, next);
        }
        Ok(())
    }

    /// The ranks of the profiles with which a tiling may end after `done` lines.
    fn final_ranks(&self, done: usize, start: Start) -> Result<ClaimedVec<Range<usize>>, OutOfMemory> {
        let model = self.plan.model;
        let mut pattern = ClaimedVec::filled(None, self.plan.direction.width as usize, &model.memory)?;
        if let Some(heights) = &model.heights {
            pattern
                .iter_mut()
                .zip(&heights.south)
                .for_each(|(symbol, color)| *symbol = color.map(Symbol::from));
        }
        for (needed, first) in
            pattern.iter_mut().zip(start.rank.into_iter().flat_map(|rank| self.first_word(rank)))
        {
            if needed.replace(first).is_some_and(|other| other != first) {
                return Ok(ClaimedVec::new(&model.memory));
            }
        }
        if done.is_multiple_of(2) {
            pattern.reverse();
        }
        self.plan.profiles(done).matching(&pattern)
    }

    /// The sum of the values with these ranks, each times its counterpart if there is a mirror.
    fn sum<R: Semiring>(
        &self,
        ring: &R,
        lane: usize,
        ranks: &[Range<usize>],
        workspace: &Workspace<R::Value>,
        meter: &mut Meter<'_>,
    ) -> Result<R::Value, Reason> {
        let (lanes, values) = (self.cost.lanes, &workspace.current[..]);
        let others = self
            .plan
            .mirror
            .map(|_| if self.plan.kept_states() > 0.0 { &workspace.kept[..] } else { values });
        let mut sums = ClaimedVec::new(&self.plan.model.memory);
        for ranks in ranks {
            for start in ranks.clone().step_by(PIECE) {
                let indexes = (start..ranks.end.min(start + PIECE)).map(|rank| rank * lanes + lane);
                meter.spend(10 + indexes.len())?;
                sums.push(match others {
                    Some(others) => ring.dot(lane, indexes.map(|index| [values[index], others[index]])),
                    None => ring.dot(lane, indexes.map(|index| [values[index], R::ONE])),
                })?;
            }
        }
        Ok(ring.dot(lane, sums.iter().map(|&sum| [sum, R::ONE])))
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
