//! Sums with real weights, in both kernels.

use fearless_simd::Simd;

use super::floats::{Floats, MOST_ROUNDINGS};
use super::goal::Goal;
use super::real::Real;
use super::weights::Weights;
use crate::collections::ClaimedVec;
use crate::limits::{Meter, OutOfMemory, Reason};
use crate::transfer::dense::{Compiled, Cost, Demand, Plan, Semiring, Supervision, Vector, WeightId};
use crate::transfer::{Label, Labels, Payload, Sweep, Values};

/// A real number takes far longer than a residue, which shares a vector with others.
pub(crate) const ONE_PASS: Demand =
    Demand { evaluations: 1.0, extra_passes: 0.0, value_bytes: size_of::<Real>() as f64, slowdown: 30.0 };

/// An `f64` takes twice the room of a residue, and is multiplied more often.
const FLOAT_PASS: Demand = Demand { slowdown: 3.0, ..ONE_PASS };
/// The roundings that a cell or a start is expected to add, before the plan is compiled.
const EXPECTED_ROUNDINGS: f64 = 4.0;

/// The sum over all tilings of the product of their weights, rounded.
pub(super) struct RealSum<'a>(pub(super) &'a Weights);

impl<'a> Goal<'a> for RealSum<'a> {
    type Values = Reals<'a>;
    type Output = Real;
    const VALUE_BYTES: f64 = size_of::<Real>() as f64;

    fn weights(&self) -> &'a Weights {
        self.0
    }

    fn values(&self) -> Result<Reals<'a>, OutOfMemory> {
        Reals::new(self.0)
    }

    fn finish(&self, sweep: Sweep<'a, Reals<'a>>, _: &mut Meter<'_>) -> Result<Real, Reason> {
        Ok(sweep.values.total)
    }

    fn price(&self, plan: &mut Plan<'a>, meter: &mut Meter<'_>) -> Result<Cost, Reason> {
        let roundings = EXPECTED_ROUNDINGS * (plan.cells() + plan.starts());
        plan.cost(if roundings <= MOST_ROUNDINGS { FLOAT_PASS } else { ONE_PASS }, meter)
    }

    fn evaluate(&self, compiled: Compiled<'a>, supervision: Supervision<'_>) -> Result<Real, Reason> {
        let reals = || RealRing::new(self.0, &compiled);
        if compiled.roundings(&mut Meter::unlimited(supervision.interrupt))? <= MOST_ROUNDINGS {
            let supervision = Supervision { report: &mut *supervision.report, ..supervision };
            let sum = compiled.evaluate((1, true), |_| Floats::new(&reals()?.0), supervision)?[0];
            if let Some(sum) = Real::from_f64(sum) {
                return Ok(sum);
            }
        }
        Ok(compiled.evaluate((1, true), |_| reals(), supervision)?[0])
    }
}

/// The value of each weight of a plan.
pub(crate) struct RealRing(pub(crate) ClaimedVec<Real>);

impl RealRing {
    pub(crate) fn new(weights: &Weights, compiled: &Compiled<'_>) -> Result<Self, OutOfMemory> {
        let value = |id| {
            weights
                .of_classes(compiled.weights.get(id))
                .fold(Real::ONE, |product, factor| product * factor.real)
        };
        ClaimedVec::collect((0..compiled.weights.len() as u32).map(value), weights.classes.memory()).map(Self)
    }
}

impl Semiring for RealRing {
    type Value = Real;
    const ZERO: Real = Real::ZERO;
    const ONE: Real = Real::ONE;

    #[inline(always)]
    fn add<S: Simd>(&self, _: S, mut sums: Vector<Self>, terms: Vector<Self>) -> Vector<Self> {
        for (sum, term) in sums.iter_mut().zip(&terms) {
            *sum = *sum + *term;
        }
        sums
    }

    #[inline(always)]
    fn weigh<S: Simd>(&self, _: S, mut values: Vector<Self>, weight: WeightId) -> Vector<Self> {
        let weight = self.0[weight as usize];
        for value in &mut values {
            *value = *value * weight;
        }
        values
    }

    fn dot(&self, _: usize, pairs: impl Iterator<Item = [Real; 2]>) -> Real {
        pairs.fold(Real::ZERO, |sum, [first, second]| sum + first * second)
    }
}

/// For each profile, the sum over the tilings behind it.
pub(crate) struct Reals<'a> {
    weights: &'a Weights,
    by_label: ClaimedVec<Real>,
    current: ClaimedVec<Real>,
    next: ClaimedVec<Real>,
    pub(crate) total: Real,
}

impl<'a> Reals<'a> {
    pub(crate) fn new(weights: &'a Weights) -> Result<Self, OutOfMemory> {
        let memory = weights.classes.memory();
        let (by_label, next) = (ClaimedVec::new(memory), ClaimedVec::new(memory));
        Ok(Self {
            weights,
            by_label,
            current: ClaimedVec::filled(Real::ONE, 1, memory)?,
            next,
            total: Real::ZERO,
        })
    }

    /// Carries a value, and returns what it adds and the sum that it is added to.
    #[inline]
    pub(crate) fn add(&mut self, from: usize, to: usize, label: Label) -> Result<[Real; 2], OutOfMemory> {
        let (value, weight) = (self.current[from], self.by_label[label as usize]);
        let term = if weight == Real::ONE { value } else { value * weight };
        match self.next.get_mut(to) {
            Some(sum) => *sum = *sum + term,
            None => self.next.push(term)?,
        }
        Ok([term, self.next[to]])
    }
}

impl Payload for Reals<'_> {
    fn bytes_each(&self) -> usize {
        size_of::<Real>()
    }

    #[inline]
    fn carry(&mut self, from: usize, to: usize, label: Label, copies: u16) -> Result<(), OutOfMemory> {
        debug_assert_eq!(copies, 1, "it reads labels");
        self.add(from, to, label).map(drop)
    }

    fn arrive(&mut self) {
        std::mem::swap(&mut self.current, &mut self.next);
        self.next.clear();
    }
}

impl Values for Reals<'_> {
    fn reads_labels(&self) -> bool {
        true
    }

    fn begin_cell(&mut self, labels: &Labels, _: &mut Meter<'_>) -> Result<(), Reason> {
        let value = |label| {
            self.weights.of_tiles(labels.get(label)).fold(Real::ONE, |product, factor| product * factor.real)
        };
        Ok(self.by_label.extend((self.by_label.len() as Label..labels.len() as Label).map(value))?)
    }

    fn record(&mut self, profiles: impl Iterator<Item = usize>, _: &mut Meter<'_>) -> Result<(), Reason> {
        self.total = profiles.fold(Real::ZERO, |sum, index| sum + self.current[index]);
        Ok(())
    }

    fn rest(&mut self) {
        drop(self.next.take());
    }
}
