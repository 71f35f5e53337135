//! What the sparse kernel carries for an exact sum: for each profile, a polynomial in the number of marked tiles,
//! whose coefficients are integers of several words. Without marks it has one coefficient.
//!
//! The numbers grow as they need to. So the kernel needs no bound on the result, which it could not get beforehand.

use std::ops::Range;

use num_bigint::BigUint;
use num_integer::Integer;

use super::weights::Weights;
use crate::collections::ClaimedVec;
use crate::limits::{Claim, Meter, OutOfMemory, Reason};
use crate::transfer::{Label, Labels, Payload, Values};

/// The numbers of all profiles on one side of a cell.
struct Layer {
    /// By profile, by the power of the variable, and from the lowest word up.
    numbers: ClaimedVec<u64>,
    terms: usize,
    words: usize,
}

impl Layer {
    #[inline]
    fn polynomial(&self, profile: usize) -> &[u64] {
        &self.numbers[profile * self.terms * self.words..][..self.terms * self.words]
    }
}

/// The weight of a label, as a range of words, and its number of marked tiles.
struct Multiplier {
    words: Range<usize>,
    marks: usize,
}

pub(super) struct Integers<'a> {
    weights: &'a Weights,
    is_plain: bool,
    known_labels: usize,
    multipliers: ClaimedVec<Multiplier>,
    multiplier_words: ClaimedVec<u64>,
    /// A profile and a label determine the profile before, so a cell multiplies a number by at most this sum.
    sum_of_weights: BigUint,
    most_marks: usize,
    current: Layer,
    next: Layer,
    /// The terms of `current` outside this range are 0 for every profile.
    used_terms: Range<usize>,
    /// The power of the variable that the first used term has.
    pub(super) lowest_power: u64,
    /// No number has more bits than this.
    bits: u64,
    /// What has been taken out of every number, as words that are not yet multiplied and as their product so far.
    factors: ClaimedVec<u64>,
    scale: BigUint,
    /// The coefficients of each polynomial that was recorded.
    pub(super) results: Vec<BigUint>,
    results_claim: Claim,
    results_bytes: u64,
}

impl<'a> Integers<'a> {
    pub(super) fn new(weights: &'a Weights) -> Result<Self, OutOfMemory> {
        let memory = weights.classes.memory();
        Ok(Self {
            weights,
            is_plain: weights.is_plain(),
            known_labels: 0,
            multipliers: ClaimedVec::new(memory),
            multiplier_words: ClaimedVec::new(memory),
            sum_of_weights: BigUint::ZERO,
            most_marks: 0,
            current: Layer { numbers: ClaimedVec::filled(1, 1, memory)?, terms: 1, words: 1 },
            next: Layer { numbers: ClaimedVec::new(memory), terms: 1, words: 1 },
            used_terms: 0..1,
            lowest_power: 0,
            bits: 1,
            factors: ClaimedVec::new(memory),
            scale: BigUint::ONE,
            results: Vec::new(),
            results_claim: memory.empty_claim(),
            results_bytes: 0,
        })
    }

    fn add_multipliers(&mut self, labels: &Labels) -> Result<(), OutOfMemory> {
        if self.is_plain {
            self.sum_of_weights = labels.len().into();
            return Ok(());
        }
        for label in self.multipliers.len()..labels.len() {
            let factors = self.weights.of_tiles(labels.get(label as Label));
            let weight: BigUint = factors.clone().map(|factor| &factor.integer).product();
            let (start, marks) =
                (self.multiplier_words.len(), factors.filter(|factor| factor.is_marked).count());
            self.multiplier_words.extend(weight.iter_u64_digits())?;
            self.multipliers.push(Multiplier { words: start..self.multiplier_words.len(), marks })?;
            self.sum_of_weights += weight;
            self.most_marks = self.most_marks.max(marks);
        }
        Ok(())
    }

    /// The bits of the largest number.
    fn measure(&self, meter: &mut Meter<'_>) -> Result<u64, Reason> {
        let Layer { numbers, words, .. } = &self.current;
        for word in (0..*words).rev() {
            meter.spend(numbers.len() / words / 2)?;
            if let union @ 1.. = numbers.iter().skip(word).step_by(*words).fold(0, |union, word| union | word)
            {
                return Ok(64 * word as u64 + u64::from(union.ilog2() + 1));
            }
        }
        Ok(0)
    }

    /// Divides numbers of one word by their common factor, which keeps them short in loose or split regions.
    fn divide_by_common_factor(&mut self) -> Result<(), OutOfMemory> {
        let numbers = &mut self.current.numbers;
        if let Some(factor @ 2..) =
            numbers.iter().try_fold(0, |gcd, number| Some(number.gcd(&gcd)).filter(|&gcd| gcd != 1))
        {
            numbers.iter_mut().for_each(|number| *number /= factor);
            self.factors.push(factor)?;
        }
        Ok(())
    }

    fn drop_unused_terms(&mut self) {
        let Layer { numbers, terms, words } = &self.current;
        let is_used = |&term: &usize| {
            numbers.chunks_exact(*words).skip(term).step_by(*terms).flatten().any(|&word| word != 0)
        };
        let first = (0..*terms).find(is_used).unwrap_or(0);
        self.used_terms = first..(0..*terms).rfind(is_used).unwrap_or(0) + 1;
        self.lowest_power += first as u64;
    }

    #[inline(never)]
    fn carry_weighted(&mut self, from: usize, to: usize, label: Label) -> Result<(), OutOfMemory> {
        let (Multiplier { words: weight, marks }, next) = (&self.multipliers[label as usize], &mut self.next);
        let size = next.terms * next.words;
        next.numbers.resize(next.numbers.len().max((to + 1) * size), 0)?;
        let numbers = self.current.polynomial(from).chunks_exact(self.current.words);
        let sums = next.numbers[to * size..][..size].chunks_exact_mut(next.words).skip(*marks);
        for (sum, number) in sums.zip(numbers.take(self.used_terms.end).skip(self.used_terms.start)) {
            for (shift, &times) in self.multiplier_words[weight.clone()].iter().enumerate() {
                add_multiple(&mut sum[shift..], number, times);
            }
        }
        Ok(())
    }
}

/// Adds `times × number` to a sum that has room for it.
#[inline]
fn add_multiple(sum: &mut [u64], number: &[u64], times: u64) {
    let (low, high) = sum.split_at_mut(number.len().min(sum.len()));
    let mut carry = 0;
    if times == 1 {
        carry = add(low, number).into();
    } else {
        for (sum, &word) in low.iter_mut().zip(number) {
            (*sum, carry) = word.carrying_mul_add(times, *sum, carry);
        }
    }
    for sum in high {
        (*sum, carry) = carry.carrying_mul_add(1, *sum, 0);
    }
    debug_assert_eq!(carry, 0, "room was made");
}

/// Adds the first words of `number` to `sum`, and returns the carry. Several words at a time make one chain of
/// additions with carry, which a loop's own counting would break.
#[inline]
fn add(sum: &mut [u64], number: &[u64]) -> bool {
    const CHAIN: usize = 8;
    let ((chains, rest), mut carry) = (sum.as_chunks_mut::<CHAIN>(), false);
    for (sums, words) in chains.iter_mut().zip(number.as_chunks::<CHAIN>().0) {
        for index in 0..CHAIN {
            (sums[index], carry) = sums[index].carrying_add(words[index], carry);
        }
    }
    for (sum, &word) in rest.iter_mut().zip(&number[CHAIN * chains.len()..]) {
        (*sum, carry) = sum.carrying_add(word, carry);
    }
    carry
}

impl Payload for Integers<'_> {
    fn bytes_each(&self) -> usize {
        self.next.terms * self.next.words * size_of::<u64>()
    }

    #[inline(always)]
    fn carry(&mut self, from: usize, to: usize, label: Label, copies: u16) -> Result<(), OutOfMemory> {
        let (words, sums) = (self.next.words, &mut self.next.numbers);
        if !self.is_plain {
            self.carry_weighted(from, to, label)?;
        } else if words == 1 {
            let term = self.current.numbers[from] * u64::from(copies);
            match sums.get_mut(to) {
                Some(sum) => *sum += term,
                None => sums.push(term)?,
            }
        } else {
            let (number, mut times) = (self.current.polynomial(from), u64::from(copies));
            if to * words == sums.len() {
                sums.extend_from_slice(number)?;
                sums.resize((to + 1) * words, 0)?;
                times -= 1;
            }
            if times > 0 {
                add_multiple(&mut sums[to * words..][..words], number, times);
            }
        }
        Ok(())
    }

    fn arrive(&mut self) {
        std::mem::swap(&mut self.current, &mut self.next);
        (self.next.terms, self.next.words) = (self.current.terms, self.current.words);
        self.next.numbers.clear();
        if self.most_marks > 0 {
            self.drop_unused_terms();
        }
    }
}

impl Values for Integers<'_> {
    fn reads_labels(&self) -> bool {
        !self.is_plain
    }

    fn begin_cell(&mut self, labels: &Labels, meter: &mut Meter<'_>) -> Result<(), Reason> {
        if self.known_labels < labels.len() {
            self.add_multipliers(labels)?;
            self.known_labels = labels.len();
        }
        let (growth, room) = (self.sum_of_weights.bits(), 64 * self.current.words as u64);
        if self.bits + growth > room {
            self.bits = self.measure(meter)?;
            if self.bits + growth > room && self.current.words == 1 {
                self.divide_by_common_factor()?;
                self.bits = self.measure(meter)?;
            }
        }
        self.bits += growth;
        self.next.words = self.current.words.max(self.bits.div_ceil(64) as usize);
        self.next.terms = self.used_terms.len() + self.most_marks;
        Ok(())
    }

    fn record(&mut self, profiles: impl Iterator<Item = usize>, meter: &mut Meter<'_>) -> Result<(), Reason> {
        // One more word holds the sum over all profiles.
        let (words, terms) = (self.current.words, self.current.terms);
        let mut sums = ClaimedVec::filled(0, terms * (words + 1), self.factors.memory())?;
        for profile in profiles {
            let numbers = self.current.polynomial(profile).chunks_exact(words);
            sums.chunks_exact_mut(words + 1)
                .zip(numbers)
                .for_each(|(sum, number)| add_multiple(sum, number, 1));
            meter.spend(5 + sums.len())?;
        }
        let result_bytes = self.scale.bits() / 8 + 8 * (self.factors.len() + words + 4) as u64;
        self.results_bytes += self.used_terms.len() as u64 * result_bytes;
        // Multiplying and printing a number take several times its memory.
        self.results_claim.resize(self.results_bytes + 8 * result_bytes)?;
        if sums.iter().any(|&word| word != 0) {
            self.scale *= product(&self.factors.take(), meter)?;
        }
        for sum in sums.chunks_exact(words + 1).take(self.used_terms.end).skip(self.used_terms.start) {
            let halves = sum.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
            self.results.push(BigUint::new(halves.collect()) * &self.scale);
            meter.spend(result_bytes as usize)?;
        }
        Ok(())
    }

    fn rest(&mut self) {
        drop(self.next.numbers.take());
    }
}

/// Multiplies numbers of like size, since a running product would take quadratic time.
fn product(factors: &[u64], meter: &mut Meter<'_>) -> Result<BigUint, Reason> {
    meter.spend(30 * factors.len())?;
    Ok(match factors {
        [] => BigUint::ONE,
        &[factor] => factor.into(),
        _ => product(&factors[..factors.len() / 2], meter)? * product(&factors[factors.len() / 2..], meter)?,
    })
}
