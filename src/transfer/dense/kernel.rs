//! Runs the programs of a stage in vector instructions.
//!
//! A program is run on a batch of consecutive pairs of stacks at once. Its inputs are gathered into slots, each of
//! which holds one value for the whole batch, and its outputs are written from there.
#![expect(clippy::needless_range_loop, reason = "chains of iterators are not vectorized in every build")]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Pod;
use fearless_simd::{Level, Simd, SimdFrom, dispatch, u32x16};

use super::program::{Input, Operation, Program, Stage, WeightId};
use crate::collections::buffer::Buffer;
use crate::limits::{Interrupt, Memory, Meter, OutOfMemory, Reason};
use crate::threads::with_helpers;

/// The values in one vector.
pub(crate) const LANES: usize = 16;
/// The values in a full batch. Several vectors share the cost of reading an operation.
const BATCH: usize = 4 * LANES;
/// Vectors are read whole, so an array of states needs this many values beyond its end.
pub(super) const PADDING: usize = BATCH;
/// A thread takes batches in shares of about this many operations.
const OPERATIONS_PER_SHARE: usize = 1 << 14;

/// A value for each lane.
pub(crate) type Vector<R> = [<R as Semiring>::Value; LANES];

/// What a state carries. Each of the [`LANES`] lanes may have an arithmetic of its own, such as its own modulus.
pub(crate) trait Semiring: Sync {
    type Value: Pod + Send + Sync;
    const ZERO: Self::Value;
    const ONE: Self::Value;

    fn add<S: Simd>(&self, simd: S, first: Vector<Self>, second: Vector<Self>) -> Vector<Self>;

    /// The product with a weight other than number 0.
    fn weigh<S: Simd>(&self, simd: S, values: Vector<Self>, weight: WeightId) -> Vector<Self>;

    /// The sum of the products of some pairs from one lane.
    fn dot(&self, lane: usize, pairs: impl Iterator<Item = [Self::Value; 2]>) -> Self::Value;
}

/// The slots of one thread.
pub(super) struct Slots<V>(Buffer<V>);

impl<V: Pod> Slots<V> {
    pub(super) fn new(slots: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        // Gathering may write a vector of slots too many, and the first slot is moved to the start of a cache line.
        Buffer::zeroed((slots + LANES + 1) * BATCH, memory).map(Self)
    }

    fn of_width<const WIDTH: usize>(&mut self) -> &mut [[V; WIDTH]] {
        let skipped = self.0.as_ptr().align_offset(64).min(LANES);
        self.0[skipped..].as_chunks_mut().0
    }
}

/// An array whose parts are written by several threads.
struct SharedArray<'a, V> {
    start: *mut V,
    len: usize,
    array: PhantomData<&'a mut [V]>,
}

// SAFETY: it stands for a `&mut [V]`, and `write` leaves it to its callers to keep their parts apart.
unsafe impl<V: Send> Sync for SharedArray<'_, V> {}

impl<V: Copy> SharedArray<'_, V> {
    /// # Safety
    /// No other thread may write these places.
    #[inline(always)]
    unsafe fn write(&self, index: usize, values: &[V]) {
        assert!(index + values.len() <= self.len);
        // SAFETY: the places are within the array, which nobody reads while it is borrowed here.
        unsafe { self.start.add(index).copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    }
}

/// One run of a stage.
struct Run<'a, R: Semiring> {
    stage: &'a Stage,
    ring: &'a R,
    /// The values that each state has side by side: 1 or [`LANES`].
    lanes: usize,
    source: &'a [R::Value],
    target: SharedArray<'a, R::Value>,
    next_share: AtomicUsize,
}

/// Computes `target` from `source`, on a thread for each of `slots`.
pub(super) fn run_stage<R: Semiring>(
    stage: &Stage,
    (ring, lanes): (&R, usize),
    (source, target): (&[R::Value], &mut [R::Value]),
    slots: &mut [Slots<R::Value>],
    (interrupt, meter): (&dyn Interrupt, &mut Meter<'_>),
) -> Result<(), Reason> {
    let target = SharedArray { start: target.as_mut_ptr(), len: target.len(), array: PhantomData };
    let run = &Run { stage, ring, lanes, source, target, next_share: AtomicUsize::new(0) };
    let work = |slots: &mut Slots<R::Value>, meter: &mut Meter<'_>| dispatch!(Level::new(), simd => run.take_shares(simd, slots, meter));
    let (own, others) = slots.split_first_mut().expect("there is a thread");
    let helpers = others.iter_mut().map(|slots| move || work(slots, &mut Meter::unlimited(interrupt)));
    with_helpers(helpers, || work(own, meter))
}

impl<R: Semiring> Run<'_, R> {
    #[inline(always)]
    fn take_shares<S: Simd>(
        &self,
        simd: S,
        slots: &mut Slots<R::Value>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason> {
        // Each thread counts through all shares, and does those whose numbers it draws.
        let (mut first_share, mut drawn) = (0, self.next_share.fetch_add(1, Relaxed));
        for program in &self.stage.programs {
            let len = program.rows * program.columns * self.lanes;
            let operations = program.inputs.len() + program.operations.len() + program.outputs.len();
            let share = BATCH * OPERATIONS_PER_SHARE.div_ceil(operations);
            let end_share = first_share + len.div_ceil(share);
            while drawn < end_share {
                let start = (drawn - first_share) * share;
                let end = len.min(start + share);
                // A rest of more than two vectors is worth a full batch.
                let split = end.min(start + (end - start + LANES * 2 - 1) / BATCH * BATCH);
                self.run_batches::<S, BATCH>(simd, program, start..split, slots.of_width());
                self.run_batches::<S, LANES>(simd, program, split..end, slots.of_width());
                meter
                    .spend(operations * (end - start).div_ceil(LANES) * size_of::<R::Value>().pow(2) / 16)?;
                drawn = self.next_share.fetch_add(1, Relaxed);
            }
            first_share = end_share;
        }
        Ok(())
    }

    #[inline(always)]
    fn run_batches<S: Simd, const WIDTH: usize>(
        &self,
        simd: S,
        program: &Program,
        pairs: Range<usize>,
        slots: &mut [[R::Value; WIDTH]],
    ) {
        for start in pairs.clone().step_by(WIDTH) {
            let len = WIDTH.min(pairs.end - start);
            slots[0] = [R::ZERO; WIDTH];
            self.gather(simd, program, start..start + len, &mut slots[1..]);
            compute(simd, self.ring, &self.stage.operations[program.operations.clone()], slots);
            for output in &self.stage.outputs[program.outputs.clone()] {
                let (index, values) = (output.start * self.lanes + start, &slots[output.slot as usize]);
                // SAFETY: the programs write each state once, and only this thread has drawn these pairs.
                unsafe {
                    if len == WIDTH {
                        self.target.write(index, values)
                    } else {
                        self.target.write(index, &values[..len])
                    }
                }
            }
        }
    }

    /// Fills a slot from each input. What lies beyond `pairs` in a slot is never written out.
    #[inline(always)]
    fn gather<S: Simd, const WIDTH: usize>(
        &self,
        simd: S,
        program: &Program,
        pairs: Range<usize>,
        slots: &mut [[R::Value; WIDTH]],
    ) {
        let (inputs, columns) = (&self.stage.inputs[program.inputs.clone()], program.columns * self.lanes);
        let (row, column) = (pairs.start / columns, pairs.start % columns);
        let row_start = |input: &Input, row: usize| (input.start + row * input.stride) * self.lanes;
        if column + pairs.len() <= columns {
            for (number, input) in inputs.iter().enumerate() {
                slots[number] = first(&self.source[row_start(input, row) + column..]);
            }
        } else if columns == 1 && size_of::<R::Value>() == size_of::<u32>() {
            let slots = bytemuck::cast_slice_mut(slots.as_flattened_mut()).as_chunks_mut::<WIDTH>().0;
            gather_transposed(simd, bytemuck::cast_slice(self.source), inputs, pairs, slots);
        } else if columns == 1 {
            for (slot, input) in slots.iter_mut().zip(inputs) {
                for row in pairs.clone() {
                    slot[row - pairs.start] = self.source[row_start(input, row)];
                }
            }
        } else {
            // Whole vectors are copied, and what they write too much is overwritten by the next row or slot.
            let slots = slots.as_flattened_mut();
            for (number, input) in inputs.iter().enumerate() {
                let (mut filled, mut row, mut column) = (0, row, column);
                while filled < pairs.len() {
                    vectors_of(&mut slots[number * WIDTH + filled..])[0] =
                        first(&self.source[row_start(input, row) + column..]);
                    filled += LANES.min(columns - column);
                    (row, column) =
                        if column + LANES < columns { (row, column + LANES) } else { (row + 1, 0) };
                }
            }
        }
    }
}

/// Gathers where the pairs are whole rows, as at the end of a line. Inputs that lie side by side are then read as
/// one vector from each row, and those vectors are transposed.
#[inline(always)]
fn gather_transposed<S: Simd, const WIDTH: usize>(
    simd: S,
    source: &[u32],
    inputs: &[Input],
    rows: Range<usize>,
    slots: &mut [[u32; WIDTH]],
) {
    let mut number = 0;
    while let Some(&Input { start, stride }) = inputs.get(number) {
        let mut count = 1;
        while count < LANES && inputs.get(number + count) == Some(&Input { start: start + count, stride }) {
            count += 1;
        }
        if count <= 2 {
            for row in rows.clone() {
                slots[number][row - rows.start] = source[start + row * stride];
            }
            number += 1;
            continue;
        }
        for part in 0..rows.len().div_ceil(LANES) {
            let mut vectors = [u32x16::simd_from(simd, [0; LANES]); LANES];
            for lane in 0..LANES {
                let row = (rows.start + part * LANES + lane).min(rows.end - 1);
                vectors[lane] = u32x16::simd_from(simd, first::<_, LANES>(&source[start + row * stride..]));
            }
            // Four perfect shuffles of 16 vectors transpose them.
            for _ in 0..LANES.ilog2() {
                let before = vectors;
                for pair in 0..LANES / 2 {
                    (vectors[2 * pair], vectors[2 * pair + 1]) =
                        simd.interleave_u32x16(before[pair], before[pair + LANES / 2]);
                }
            }
            let slots = &mut slots[number..number + LANES];
            for lane in 0..LANES {
                vectors_of(&mut slots[lane])[part] = vectors[lane].into();
            }
        }
        number += count;
    }
}

/// The first `N` of some values. Copying them as an array takes a few vector moves and no call.
#[inline(always)]
fn first<V: Copy, const N: usize>(values: &[V]) -> [V; N] {
    *values.first_chunk().expect("the array is padded")
}

#[inline(always)]
fn vectors_of<V>(values: &mut [V]) -> &mut [[V; LANES]] {
    values.as_chunks_mut().0
}

#[inline(always)]
fn compute<S: Simd, R: Semiring, const WIDTH: usize>(
    simd: S,
    ring: &R,
    operations: &[Operation],
    slots: &mut [[R::Value; WIDTH]],
) {
    for &Operation { to, plain, extra, weighted, weight } in operations {
        let mut sums = slots[weighted as usize];
        if weight != 0 {
            for vector in vectors_of(&mut sums) {
                *vector = ring.weigh(simd, *vector, weight);
            }
        }
        add_to(simd, ring, &mut sums, &mut slots[plain as usize]);
        if extra != 0 {
            add_to(simd, ring, &mut sums, &mut slots[extra as usize]);
        }
        slots[to as usize] = sums;
    }
}

#[inline(always)]
fn add_to<S: Simd, R: Semiring, const WIDTH: usize>(
    simd: S,
    ring: &R,
    sums: &mut [R::Value; WIDTH],
    terms: &mut [R::Value; WIDTH],
) {
    let (sums, terms) = (vectors_of(sums), vectors_of(terms));
    for index in 0..WIDTH / LANES {
        sums[index] = ring.add(simd, sums[index], terms[index]);
    }
}
