//! Proved bounds on a sum, from one more pass of the dense kernel. They tell how many moduli the sum needs, and at
//! how many points a polynomial must be evaluated.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::weights::Weights;
use crate::collections::{ClaimedVec, Interner};
use crate::limits::OutOfMemory;
use crate::transfer::dense::{LANES, Semiring, Vector, WeightId};

/// A logarithm is kept in these parts of a bit.
pub(super) const PER_BIT: i32 = 256;

/// A bound that reaches this stays there, and says nothing. The sum of two bounds does not overflow.
pub(super) const UNBOUNDED: i32 = i32::MAX / 2;

/// What a lane finds an upper bound on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quantity {
    /// The binary logarithm of the sum, in parts of a bit.
    Logarithm,
    /// The number of marked tiles in a tiling.
    Marks,
    /// Minus that number.
    NegatedMarks,
}

/// The log semiring, with every result rounded up, or for the marks the max-plus semiring.
pub(super) struct Bounds {
    /// All ones in the lanes that hold logarithms.
    is_logarithm: [i32; LANES],
    weights: ClaimedVec<[i32; LANES]>,
}

impl Bounds {
    /// `products` are the classes of each weight.
    pub(super) fn new(
        lanes: [Quantity; LANES],
        weights: &Weights,
        products: &Interner<u32>,
    ) -> Result<Self, OutOfMemory> {
        let value = |id: u32, quantity: Quantity| {
            let terms = weights.of_classes(products.get(id)).map(|factor| match quantity {
                Quantity::Logarithm => logarithm(&factor.integer),
                Quantity::Marks => i32::from(factor.is_marked),
                Quantity::NegatedMarks => -i32::from(factor.is_marked),
            });
            terms.fold(0, i32::saturating_add).min(UNBOUNDED)
        };
        let values = (0..products.len() as u32).map(|id| lanes.map(|quantity| value(id, quantity)));
        let is_logarithm = lanes.map(|quantity| -i32::from(quantity == Quantity::Logarithm));
        Ok(Self { is_logarithm, weights: ClaimedVec::collect(values, weights.classes.memory())? })
    }
}

/// An upper bound on the logarithm of a weight. Two parts make up for all rounding.
fn logarithm(weight: &BigUint) -> i32 {
    (weight.to_f64().unwrap_or(f64::MAX).min(f64::MAX).log2() * f64::from(PER_BIT)) as i32 + 2
}

/// An upper bound on log₂(1 + 2^−d). That function is convex, so it lies below its chords, which here join its
/// values at 0, 1, 2, 4 and 8 bits.
#[inline(always)]
fn excess_of_sum<S: Simd>(difference: i32x16<S>) -> i32x16<S> {
    let difference = difference.min(16 * PER_BIT);
    let mut excess = i32x16::splat(difference.simd, 2);
    for (start, slope) in [(256, 106), (217, 67), (143, 30), (44, 5)] {
        excess = excess.max(i32x16::splat(difference.simd, start) - ((difference * slope) >> 8));
    }
    excess
}

impl Semiring for Bounds {
    type Value = i32;
    /// A very low number stands for minus infinity, which keeps every bound valid.
    const ZERO: i32 = i32::MIN / 2;
    const ONE: i32 = 0;

    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, first: Vector<Self>, second: Vector<Self>) -> Vector<Self> {
        let (first, second) = (i32x16::simd_from(simd, first), i32x16::simd_from(simd, second));
        let excess = excess_of_sum((first - second).abs()) & i32x16::simd_from(simd, self.is_logarithm);
        (first.max(second) + excess).min(UNBOUNDED).into()
    }

    #[inline(always)]
    fn weigh<S: Simd>(&self, simd: S, values: Vector<Self>, weight: WeightId) -> Vector<Self> {
        let sums = i32x16::simd_from(simd, values) + i32x16::simd_from(simd, self.weights[weight as usize]);
        sums.max(Self::ZERO).min(UNBOUNDED).into()
    }

    fn dot(&self, lane: usize, pairs: impl Iterator<Item = [i32; 2]>) -> i32 {
        let (count, most) = pairs.fold((0_u64, Self::ZERO), |(count, most), [first, second]| {
            (count + 1, most.max(first + second))
        });
        most.saturating_add((count.next_power_of_two().ilog2() as i32 * PER_BIT) & self.is_logarithm[lane])
            .min(UNBOUNDED)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logarithm_of_a_sum_is_rounded_up_by_little() {
        for difference in 0..40 * PER_BIT {
            let exact = (1.0 + (-f64::from(difference) / 256.0).exp2()).log2() * 256.0;
            let excess = fearless_simd::dispatch!(fearless_simd::Level::new(), simd => excess_of_sum(i32x16::splat(simd, difference))[0]);
            assert!((exact..exact + 13.0).contains(&f64::from(excess)), "{difference}");
        }
    }
}
