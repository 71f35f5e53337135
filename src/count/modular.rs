//! Arithmetic modulo primes of 31 bits, and the way back to integers.
//!
//! Sixteen such residues fill a vector, and their sum is reduced by a subtraction and a minimum.

use fearless_simd::prelude::*;
use fearless_simd::{u32x16, u64x8};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::weights::Weights;
use crate::collections::{ClaimedVec, Interner};
use crate::limits::{Memory, Meter, OutOfMemory, Reason};
use crate::transfer::dense::{LANES, Semiring, Vector, WeightId};

/// The most moduli of one result. Each of the largest so many primes below 2³¹ has more than [`BITS_PER_PRIME`].
pub(super) const MAX_MODULI: usize = 500_000;
const BITS_PER_PRIME: f64 = 30.99;

/// The number of moduli for a result below 2^`bits`, with a spare one that checks it.
pub(super) fn moduli_for(bits: f64) -> usize {
    (bits.max(0.0) / BITS_PER_PRIME) as usize + 2
}

/// The largest primes below 2³¹, falling.
pub(super) fn primes(
    count: usize,
    memory: &Memory,
    meter: &mut Meter<'_>,
) -> Result<ClaimedVec<u32>, Reason> {
    if count > MAX_MODULI {
        return Err(memory.allocation_failed(count as u64).into());
    }
    let mut primes = ClaimedVec::with_capacity(count, memory)?;
    for prime in (1..1 << 31).rev().step_by(2).filter(|&number| is_prime(number)).take(count) {
        primes.push_reserved(prime);
        meter.spend(3000)?;
    }
    Ok(primes)
}

/// The Miller–Rabin test, which these three bases make exact for odd numbers from 63 to 2³² (Jaeschke, 1993).
fn is_prime(odd: u32) -> bool {
    let twos = (odd - 1).trailing_zeros();
    [2, 7, 61].into_iter().all(|base| {
        let first = power(base, ((odd - 1) >> twos).into(), odd);
        let squares = std::iter::successors(Some(first), |&number| Some(product(number, number, odd)));
        first == 1 || squares.take(twos as usize).any(|number| number == odd - 1)
    })
}

#[inline]
fn product(first: u32, second: u32, prime: u32) -> u32 {
    (u64::from(first) * u64::from(second) % u64::from(prime)) as u32
}

fn power(base: u32, exponent: u64, prime: u32) -> u32 {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |power, bit| {
        product(product(power, power, prime), if exponent >> bit & 1 == 1 { base } else { 1 }, prime)
    })
}

fn inverse(number: u32, prime: u32) -> u32 {
    power(number, (prime - 2).into(), prime)
}

pub(super) fn residue(number: &BigUint, prime: u32) -> u32 {
    (number % prime).to_u32().expect("it is below the prime")
}

/// The number with these residues, by the Chinese remainder theorem. The last modulus is spare: the result is
/// `None` unless the others alone give a number that has its residue too.
pub(super) fn reconstruct(
    congruences: impl Iterator<Item = (u32, u32)>,
    meter: &mut Meter<'_>,
) -> Result<Option<BigUint>, Reason> {
    let (mut number, mut modulus, mut last_digit) = (BigUint::ZERO, BigUint::ONE, 0);
    for (prime, wanted) in congruences {
        let missing = (wanted + prime - residue(&number, prime)) % prime;
        last_digit = product(missing, inverse(residue(&modulus, prime), prime), prime);
        number += &modulus * last_digit;
        modulus *= prime;
        meter.spend(500 + modulus.bits() as usize / 4)?;
    }
    Ok((last_digit == 0).then_some(number))
}

/// Turns the values of a polynomial at 1, 2, 3, … into its coefficients from the power `lowest` on, below which it
/// has none. This is Newton's interpolation.
pub(super) fn interpolate(
    values: &mut [u32],
    lowest: u64,
    prime: u32,
    meter: &mut Meter<'_>,
) -> Result<(), Reason> {
    for (point, value) in (1..).zip(&mut *values) {
        *value = product(*value, inverse(power(point, lowest, prime), prime), prime);
        meter.spend(500)?;
    }
    for order in 1..values.len() {
        let divisor = inverse(order as u32, prime);
        for index in (order..values.len()).rev() {
            values[index] = product(values[index] + prime - values[index - 1], divisor, prime);
        }
        meter.spend(4 * values.len())?;
    }
    for point in (1..values.len()).rev() {
        for index in point..values.len() {
            values[index - 1] =
                (values[index - 1] + prime - product(values[index], point as u32, prime)) % prime;
        }
        meter.spend(4 * values.len())?;
    }
    Ok(())
}

/// Each lane has a prime, and a number by which each marked tile is weighed.
pub(super) struct Residues {
    primes: [u32; LANES],
    /// Each weight, and its share of the prime in 32 bits, with which a product is reduced (Shoup's method).
    weights: ClaimedVec<[[u32; LANES]; 2]>,
}

impl Residues {
    /// `products` are the classes of each weight.
    pub(super) fn new(
        lanes: [(u32, u32); LANES],
        weights: &Weights,
        products: &Interner<u32>,
    ) -> Result<Self, OutOfMemory> {
        let value = |id: u32, (prime, point): (u32, u32)| {
            weights.of_classes(products.get(id)).fold(1, |value, factor| {
                product(value, if factor.is_marked { point } else { residue(&factor.integer, prime) }, prime)
            })
        };
        let prepare = |id: u32| {
            let values = lanes.map(|lane| value(id, lane));
            [
                values,
                std::array::from_fn(|lane| {
                    ((u64::from(values[lane]) << 32) / u64::from(lanes[lane].0)) as u32
                }),
            ]
        };
        let prepared =
            ClaimedVec::collect((0..products.len() as u32).map(prepare), weights.classes.memory())?;
        Ok(Self { primes: lanes.map(|(prime, _)| prime), weights: prepared })
    }

    /// The residues of numbers below twice their primes.
    #[inline(always)]
    fn reduce<S: Simd>(&self, numbers: u32x16<S>) -> Vector<Self> {
        numbers.min(numbers - u32x16::simd_from(numbers.simd, self.primes)).into()
    }
}

impl Semiring for Residues {
    type Value = u32;
    const ZERO: u32 = 0;
    const ONE: u32 = 1;

    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, first: Vector<Self>, second: Vector<Self>) -> Vector<Self> {
        self.reduce(u32x16::simd_from(simd, first) + u32x16::simd_from(simd, second))
    }

    #[inline(always)]
    fn weigh<S: Simd>(&self, simd: S, values: Vector<Self>, weight: WeightId) -> Vector<Self> {
        const LOW_HALF: u64 = u32::MAX as u64;
        let ([weights, shares], values) = (self.weights[weight as usize], u32x16::simd_from(simd, values));
        // The high half of each product, taken for the even lanes and for the odd lanes apart.
        let (left, right): (u64x8<S>, u64x8<S>) =
            (values.bitcast(), u32x16::simd_from(simd, shares).bitcast());
        let (even, odd) = ((left & LOW_HALF) * (right & LOW_HALF), (left >> 32) * (right >> 32));
        let quotients: u32x16<S> = ((even >> 32) | (odd & !LOW_HALF)).bitcast();
        self.reduce(
            values * u32x16::simd_from(simd, weights) - quotients * u32x16::simd_from(simd, self.primes),
        )
    }

    fn dot(&self, lane: usize, pairs: impl Iterator<Item = [u32; 2]>) -> u32 {
        let sum: u128 = pairs.map(|[first, second]| u128::from(u64::from(first) * u64::from(second))).sum();
        (sum % u128::from(self.primes[lane])) as u32
    }
}
