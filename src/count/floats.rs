//! Sums with real weights in the processor's own floating point, which fills vectors as a [`Real`] cannot.
//!
//! An `f64` has too little range and precision for some sums. Both faults are noticed, and the sum is then taken again.

use fearless_simd::Simd;

use super::real::Real;
use crate::collections::ClaimedVec;
use crate::limits::OutOfMemory;
use crate::transfer::dense::{Semiring, Vector, WeightId};

/// No term is negative, so each rounding adds at most 2⁻⁵³ to the relative error. This many keep it below 5 × 10⁻¹³.
pub(super) const MOST_ROUNDINGS: f64 = 4000.0;

/// The value of each weight of a plan. A value that leaves the range of `f64` makes every sum that it enters
/// infinite or NaN.
pub(super) struct Floats(ClaimedVec<f64>);

impl Floats {
    pub(super) fn new(weights: &ClaimedVec<Real>) -> Result<Self, OutOfMemory> {
        ClaimedVec::collect(weights.iter().map(|weight| weight.to_f64()), weights.memory()).map(Self)
    }
}

/// The product, or NaN if it underflows.
#[inline(always)]
fn product(first: f64, second: f64) -> f64 {
    let product = first * second;
    if (product < f64::MIN_POSITIVE) & (first > 0.0) & (second > 0.0) { f64::NAN } else { product }
}

impl Semiring for Floats {
    type Value = f64;
    const ZERO: f64 = 0.0;
    const ONE: f64 = 1.0;

    #[inline(always)]
    fn add<S: Simd>(&self, _: S, mut sums: Vector<Self>, terms: Vector<Self>) -> Vector<Self> {
        for (sum, term) in sums.iter_mut().zip(&terms) {
            *sum += term;
        }
        sums
    }

    #[inline(always)]
    fn weigh<S: Simd>(&self, _: S, mut values: Vector<Self>, weight: WeightId) -> Vector<Self> {
        let weight = self.0[weight as usize];
        for value in &mut values {
            *value = product(*value, weight);
        }
        values
    }

    /// Kahan's compensated summation, whose error is that of a few roundings however many the terms are.
    fn dot(&self, _: usize, pairs: impl Iterator<Item = [f64; 2]>) -> f64 {
        let (mut sum, mut excess) = (0.0, 0.0);
        for [first, second] in pairs {
            let term = product(first, second) - excess;
            (sum, excess) = (sum + term, (sum + term - sum) - term);
        }
        sum
    }
}
