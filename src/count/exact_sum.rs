//! Exact sums: counts, sums with integer weights, and polynomials in the number of marked tiles.

use std::ops::Range;

use num_bigint::BigUint;

use super::bounds::{Bounds, PER_BIT, Quantity, UNBOUNDED};
use super::goal::Goal;
use super::integers::Integers;
use super::modular::{self, Residues};
use super::weights::Weights;
use crate::collections::ClaimedVec;
use crate::limits::{Meter, OutOfMemory, Reason};
use crate::transfer::Sweep;
use crate::transfer::dense::{Compiled, Cost, Demand, Plan, Supervision};

/// Before the bound is known, a sum is expected to have this share of the bits that its profiles could choose.
const EXPECTED_FREEDOM: f64 = 0.8;
/// A pass that finds a bound takes as long as this many that find a residue.
const PASSES_PER_BOUND: f64 = 2.0;

/// The numbers that were asked for: one for each height, or the coefficients of a polynomial, or just one.
#[derive(Default)]
pub(super) struct Numbers {
    pub(super) list: Vec<BigUint>,
    /// The power of the first coefficient.
    pub(super) lowest_power: u64,
}

pub(super) struct ExactSum<'a>(pub(super) &'a Weights);

/// The residues of the results of a plan at each point.
pub(super) struct Evaluations {
    /// The moduli that each result needs.
    pub(super) moduli: ClaimedVec<usize>,
    /// The primes that were used, and by prime, point and result the residues.
    pub(super) primes: ClaimedVec<u32>,
    pub(super) residues: ClaimedVec<u32>,
    powers: Range<u64>,
}

impl ExactSum<'_> {
    /// The moduli and the points that a plan is expected to need.
    fn expected_evaluations(&self, plan: &Plan<'_>) -> (f64, f64) {
        let cells = f64::from(plan.direction.width) * plan.sizes().count() as f64;
        let weight_bits = self.0.factors.iter().map(|factor| factor.integer.bits() - 1).max().unwrap_or(0);
        let bits = plan.sizes().map(|size| size.max(2.0).log2()).sum::<f64>() + cells * weight_bits as f64;
        let moduli = modular::moduli_for(EXPECTED_FREEDOM * bits) as f64;
        (moduli, if self.0.has_marks() { 1.0 + cells / 2.0 } else { 1.0 })
    }

    /// The cost of a plan when one in `parts` of the moduli are used.
    pub(super) fn price_part(
        &self,
        plan: &mut Plan<'_>,
        parts: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Cost, Reason> {
        let (moduli, points) = self.expected_evaluations(plan);
        let evaluations = (moduli / parts as f64).ceil() * points;
        let mut cost = plan.cost(
            Demand {
                evaluations,
                extra_passes: PASSES_PER_BOUND,
                value_bytes: Self::VALUE_BYTES,
                slowdown: 1.0,
            },
            meter,
        )?;
        cost.ticks += plan.results() as f64 * moduli * points * (4.0 * points + 4.0 * moduli + 1000.0);
        Ok(cost)
    }

    /// Finds the bounds, and then the residues for the primes whose places are `chosen`.
    pub(super) fn evaluate_part(
        &self,
        compiled: &Compiled<'_>,
        chosen: impl Fn(usize) -> bool,
        Supervision { interrupt, threads, report }: Supervision<'_>,
    ) -> Result<Evaluations, Reason> {
        const QUANTITIES: [Quantity; 3] = [Quantity::Logarithm, Quantity::Marks, Quantity::NegatedMarks];
        let (memory, results) = (self.0.classes.memory(), compiled.plan.results());
        let (moduli, points) = self.expected_evaluations(&compiled.plan);
        let expected = (0..moduli.min(1e6) as usize).filter(|&place| chosen(place)).count() as f64 * points;
        let first_share = PASSES_PER_BOUND / (PASSES_PER_BOUND + expected);

        let quantities = if self.0.has_marks() { QUANTITIES.len() } else { 1 };
        let ring_for =
            |lanes: [usize; _]| Bounds::new(lanes.map(|lane| QUANTITIES[lane]), self.0, &compiled.weights);
        let supervision =
            Supervision { interrupt, threads, report: &mut |share| report(share * first_share) };
        let bounds = compiled.evaluate((quantities, false), ring_for, supervision)?;
        if bounds.contains(&UNBOUNDED) {
            return Err(memory.allocation_failed(1).into());
        }
        let bits = bounds[..results].iter().map(|&bound| f64::from(bound) / f64::from(PER_BIT));
        let moduli = ClaimedVec::collect(bits.map(modular::moduli_for), memory)?;
        let powers = match bounds[results..] {
            [most, negated_least] => (-i64::from(negated_least)).max(0) as u64..(most + 1).max(0) as u64,
            _ => 0..1,
        };

        let most = moduli.iter().copied().max().unwrap_or(0);
        let all = modular::primes(most, memory, &mut Meter::unlimited(interrupt))?;
        let primes =
            ClaimedVec::collect((0..most).filter(|&place| chosen(place)).map(|place| all[place]), memory)?;
        let points = powers.clone().count();
        let ring_for = |lanes: [usize; _]| {
            let lanes = lanes.map(|lane| (primes[lane / points], (lane % points + 1) as u32));
            Residues::new(lanes, self.0, &compiled.weights)
        };
        let report = &mut |share| report(first_share + share * (1.0 - first_share));
        let residues = compiled.evaluate(
            (primes.len() * points, true),
            ring_for,
            Supervision { interrupt, threads, report },
        )?;
        Ok(Evaluations { moduli, primes, residues, powers })
    }
}

impl<'a> Goal<'a> for ExactSum<'a> {
    type Values = Integers<'a>;
    /// `None` if the spare modulus disagrees.
    type Output = Option<Numbers>;
    const VALUE_BYTES: f64 = size_of::<u32>() as f64;

    fn weights(&self) -> &'a Weights {
        self.0
    }

    fn values(&self) -> Result<Integers<'a>, OutOfMemory> {
        Integers::new(self.0)
    }

    fn finish(&self, sweep: Sweep<'a, Integers<'a>>, _: &mut Meter<'_>) -> Result<Self::Output, Reason> {
        Ok(Some(Numbers { lowest_power: sweep.values.lowest_power, list: sweep.values.results }))
    }

    fn price(&self, plan: &mut Plan<'a>, meter: &mut Meter<'_>) -> Result<Cost, Reason> {
        self.price_part(plan, 1, meter)
    }

    fn evaluate(&self, compiled: Compiled<'a>, supervision: Supervision<'_>) -> Result<Self::Output, Reason> {
        let meter = &mut Meter::unlimited(supervision.interrupt);
        let Evaluations { moduli, primes, mut residues, powers } =
            self.evaluate_part(&compiled, |_| true, supervision)?;
        let count = residues.len() / primes.len();
        if self.0.has_marks() && count > 0 {
            for (values, &prime) in residues.chunks_exact_mut(count).zip(&primes) {
                modular::interpolate(values, powers.start, prime, meter)?;
            }
        }
        let _numbers =
            primes.memory().claim((size_of_val(&*residues) + count * size_of::<BigUint>()) as u64)?;
        let number = |index: usize| {
            let congruences = primes.iter().copied().zip(residues.iter().copied().skip(index).step_by(count));
            modular::reconstruct(congruences.take(moduli[index % moduli.len()]), meter)
        };
        let list: Option<_> = (0..count).map(number).collect::<Result<_, _>>()?;
        Ok(list.map(|list| Numbers { list, lowest_power: powers.start }))
    }
}
