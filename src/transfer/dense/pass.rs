//! One crossing of the region by a compiled plan.

use std::ops::Range;

use bytemuck::Pod;

use super::evaluation::Compiled;
use super::graph::Symbol;
use super::kernel::{PADDING, Semiring, Slots, run_stage};
use super::planner::StepId;
use crate::collections::ClaimedVec;
use crate::collections::buffer::Buffer;
use crate::limits::{Interrupt, Meter, OutOfMemory, Reason};

/// A stage is shared only by as many threads as each get this many values.
const VALUES_PER_THREAD: usize = 1 << 18;
/// Sums are taken in pieces of this length, between which the deadline is looked at.
const PIECE: usize = 1 << 16;
const PAGE_BYTES: usize = 4096;
const TICKS_PER_PAGE: usize = 500;

/// Sees the values after each line.
type LineVisitor<'a, V> = &'a mut dyn FnMut(&[V]) -> Result<(), Reason>;

/// The first profile of a pass.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// On a torus, the rank of the profile that the last line must lead back to. With `None` all are taken at once,
    /// and may lead to any.
    pub(super) rank: Option<usize>,
    /// The number of first profiles that give the same result.
    pub(super) rotations: u32,
}

impl Start {
    pub(super) const ANY: Self = Self { rank: None, rotations: 1 };
}

/// Makes passes, one after another, in memory of its own.
pub(super) struct Worker<'a, V> {
    compiled: &'a Compiled<'a>,
    /// Each stage reads one array and writes another. The third is used only while one is kept for the mirror.
    arrays: [Buffer<V>; 3],
    /// One for each thread that shares its stages.
    slots: Vec<Slots<V>>,
    interrupt: &'a dyn Interrupt,
    meter: Meter<'a>,
}

impl<'a, V: Pod> Worker<'a, V> {
    pub(super) fn new(
        compiled: &'a Compiled<'a>,
        threads: usize,
        interrupt: &'a dyn Interrupt,
    ) -> Result<Self, Reason> {
        let (memory, cost) = (&compiled.plan.model.memory, compiled.cost);
        let mut meter = Meter::unlimited(interrupt);
        let mut array = |number| {
            let len =
                if number < compiled.plan.arrays() { cost.states as usize * cost.lanes + PADDING } else { 0 };
            let mut array = Buffer::<V>::zeroed(len, memory)?;
            // A stage writes to thousands of pages at once. Getting those from the system would keep the deadline waiting.
            for page in array.chunks_mut(PAGE_BYTES / size_of::<V>()) {
                page[0] = std::hint::black_box(V::zeroed());
                meter.spend(TICKS_PER_PAGE)?;
            }
            Ok::<_, Reason>(array)
        };
        let most_slots = compiled.stages.iter().flatten().map(|stage| stage.slots).max().unwrap_or(1);
        let slots = (0..threads).map(|_| Slots::new(most_slots, memory)).collect::<Result<_, _>>()?;
        Ok(Self { compiled, arrays: [array(0)?, array(1)?, array(2)?], slots, interrupt, meter })
    }

    /// Crosses the region with one of `starts` in each lane, and returns each result for each of them.
    pub(super) fn pass<R: Semiring<Value = V>>(
        &mut self,
        ring: &R,
        starts: &[Start],
        on_line: LineVisitor<'_, V>,
    ) -> Result<ClaimedVec<V>, Reason> {
        let (plan, lanes) = (&self.compiled.plan, self.compiled.cost.lanes);
        let profiles_after = |lines: usize| plan.profiles(lines).len() as usize;
        self.arrays[0][..profiles_after(0) * lanes].fill(R::ZERO);
        for (lane, start) in starts.iter().enumerate() {
            for rank in start.rank.map_or(0..profiles_after(0), |rank| rank..rank + 1) {
                self.arrays[0][rank * lanes + lane] = R::ONE;
            }
        }
        let (mut current, mut kept, mut results) = (0, None, ClaimedVec::new(&plan.model.memory));
        for done in 1..=plan.lines_to_cross() {
            current = self.run_step(plan.lines[done - 1], ring, current, kept)?;
            on_line(&self.arrays[current][..profiles_after(done) * lanes])?;
            if let Some(mirror) = plan.mirror.filter(|mirror| mirror.near == done) {
                kept = Some(
                    mirror
                        .copy
                        .map_or(Ok(current), |copy| self.run_step(copy, ring, current, Some(current)))?,
                );
            }
            if done == plan.lines_to_cross() || plan.model.heights.is_some() {
                for (lane, &start) in starts.iter().enumerate() {
                    let ranks = self.final_ranks(done, start)?;
                    results.push(self.sum((ring, lane), &ranks, current, kept)?)?;
                }
            }
        }
        Ok(results)
    }

    /// Runs a step on the array `source` without writing to `kept`, and returns the array that has the result.
    fn run_step<R: Semiring<Value = V>>(
        &mut self,
        step: StepId,
        ring: &R,
        mut source: usize,
        kept: Option<usize>,
    ) -> Result<usize, Reason> {
        let lanes = self.compiled.cost.lanes;
        for stage in &self.compiled.stages[step as usize] {
            let target =
                (0..).find(|&array| array != source && Some(array) != kept).expect("there are three");
            let [read, written] = self.arrays.get_disjoint_mut([source, target]).expect("they differ");
            let threads = (stage.states * lanes / VALUES_PER_THREAD).clamp(1, self.slots.len());
            run_stage(
                stage,
                (ring, lanes),
                (read, written),
                &mut self.slots[..threads],
                (self.interrupt, &mut self.meter),
            )?;
            source = target;
        }
        Ok(source)
    }

    /// The ranks of the profiles with which a tiling may end after `done` lines.
    fn final_ranks(&self, done: usize, start: Start) -> Result<ClaimedVec<Range<usize>>, OutOfMemory> {
        let (plan, memory) = (&self.compiled.plan, &self.compiled.plan.model.memory);
        let mut pattern = match &plan.model.heights {
            Some(heights) => {
                ClaimedVec::collect(heights.south.iter().map(|color| color.map(Symbol::from)), memory)?
            }
            None => ClaimedVec::filled(None, plan.direction.width as usize, memory)?,
        };
        let first_profile = start.rank.into_iter().flat_map(|rank| plan.first_profile(rank));
        for (needed, first) in pattern.iter_mut().zip(first_profile) {
            if needed.replace(first).is_some_and(|other| other != first) {
                return Ok(ClaimedVec::new(memory));
            }
        }
        // Every second line pushes its symbols by falling place.
        if done.is_multiple_of(2) {
            pattern.reverse();
        }
        plan.profiles(done).matching(&pattern)
    }

    /// The sum of the values with these ranks in one array, each times that in the `kept` array if there is one.
    fn sum<R: Semiring<Value = V>>(
        &mut self,
        (ring, lane): (&R, usize),
        ranks: &[Range<usize>],
        array: usize,
        kept: Option<usize>,
    ) -> Result<V, Reason> {
        let (lanes, values) = (self.compiled.cost.lanes, &self.arrays[array][..]);
        let mut sums = ClaimedVec::new(&self.compiled.plan.model.memory);
        for ranks in ranks {
            for start in ranks.clone().step_by(PIECE) {
                let indexes = (start..ranks.end.min(start + PIECE)).map(|rank| rank * lanes + lane);
                self.meter.spend(10 + indexes.len())?;
                sums.push(match kept.map(|kept| &self.arrays[kept][..]) {
                    Some(others) => ring.dot(lane, indexes.map(|index| [values[index], others[index]])),
                    None => ring.dot(lane, indexes.map(|index| [values[index], R::ONE])),
                })?;
            }
        }
        Ok(ring.dot(lane, sums.iter().map(|&sum| [sum, R::ONE])))
    }
}
