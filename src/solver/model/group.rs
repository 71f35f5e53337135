//! Homogeneous linear equations over the integers and modulo every number at once.
//!
//! Unknowns that are bound by linear relations generate an abelian group. Sparse elimination keeps that group as a sum
//! of cyclic groups, which is a diagonal form like Smith's normal form. Each generator that is left stands for one
//! independent solution: over the integers if its order is 0, and otherwise modulo its order.
//!
//! For example, x + y = 0 and x − y = 0 leave one generator of order 2. The only solution other than zero is
//! x = y = 1, modulo 2.

use std::hash::Hash;

use hashbrown::hash_map::Entry;

use crate::collections::{ClaimedLists, ClaimedMap, ClaimedVec};
use crate::limits::{Memory, OutOfMemory, Reason, Ticks};
use crate::solver::turn::Turn;

/// An unknown, and also the generator that starts out equal to it.
pub type Unknown = u32;
/// A generator with its coefficient. A *sum* is a list of these, sorted by generator and without zeros.
type Term = (Unknown, i64);

/// The largest coefficient. Sums of them over every cell of a region still fit an `i128`.
const LARGEST: i128 = 1 << 48;
const TICKS_PER_SUM: Ticks = 25;
const TICKS_PER_TERM: Ticks = 4;

/// Why a relation could not be imposed. The group is of no further use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupError {
    /// A coefficient grew past [`LARGEST`].
    Overflow,
    Stopped(Reason),
}

impl<T: Into<Reason>> From<T> for GroupError {
    fn from(reason: T) -> Self {
        Self::Stopped(reason.into())
    }
}

#[derive(Debug)]
pub struct Group {
    /// Each unknown as a sum of generators.
    values: ClaimedLists<Term>,
    /// The least positive multiple of each generator that is zero, or else 0.
    orders: ClaimedVec<i64>,
    /// For each generator, the unknowns whose value has it, and some whose value once had it.
    occurrences: ClaimedLists<Unknown>,
    /// The relation among generators that is being imposed, and those that are still to be.
    relation: ClaimedVec<Term>,
    pending: ClaimedLists<Term>,
    /// What the current substitution adds to its generator.
    shift: ClaimedVec<Term>,
    scratch: ClaimedVec<Term>,
}

impl Group {
    pub fn new(memory: &Memory) -> Self {
        Self {
            values: ClaimedLists::new(memory),
            orders: ClaimedVec::new(memory),
            occurrences: ClaimedLists::new(memory),
            relation: ClaimedVec::new(memory),
            pending: ClaimedLists::new(memory),
            shift: ClaimedVec::new(memory),
            scratch: ClaimedVec::new(memory),
        }
    }

    /// A new unknown, bound by nothing.
    pub(crate) fn unknown(&mut self, turn: &mut Turn<'_>) -> Result<Unknown, OutOfMemory> {
        let unknown = self.values.len() as Unknown;
        self.values.push_list(&[(unknown, 1)])?;
        self.orders.push(0)?;
        self.occurrences.push_list(&[unknown])?;
        turn.charge(3 * TICKS_PER_SUM);
        Ok(unknown)
    }

    /// The unknown that `named` has under `name`, where it is added if it is new.
    pub(crate) fn unknown_named<Name: Eq + Hash>(
        &mut self,
        name: Name,
        named: &mut ClaimedMap<Name, Unknown>,
        turn: &mut Turn<'_>,
    ) -> Result<Unknown, OutOfMemory> {
        Ok(match named.entry(name)? {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => *entry.insert(self.unknown(turn)?),
        })
    }

    /// Demands that these multiples of unknowns add up to zero.
    pub(crate) fn relate(
        &mut self,
        terms: impl IntoIterator<Item = (Unknown, i64)>,
        turn: &mut Turn<'_>,
    ) -> Result<(), GroupError> {
        self.relation.clear();
        for (unknown, factor) in terms {
            let value = &self.values[unknown as usize];
            turn.spend(add(&self.relation, factor, value, &self.orders, &mut self.scratch)?)?;
            std::mem::swap(&mut self.relation, &mut self.scratch);
        }
        self.impose_relation(turn)?;
        while let Some(pending) = self.pending.last() {
            let reduced = pending.iter().map(|&(generator, factor)| {
                (generator, least_residue(factor, self.orders[generator as usize]))
            });
            self.relation.extend(reduced.filter(|&(_, factor)| factor != 0))?;
            self.pending.pop_list();
            self.impose_relation(turn)?;
        }
        Ok(())
    }

    /// Changes generators by Euclid's algorithm until the relation only gives one of them an order. That empties it.
    ///
    /// If a pivot had an order, that becomes a pending relation. This cannot go on for ever, as the new order is smaller.
    fn impose_relation(&mut self, turn: &mut Turn<'_>) -> Result<(), GroupError> {
        let cost = |group: &Self, (generator, factor): Term| {
            (factor.abs(), group.occurrences[generator as usize].len())
        };
        while let Some(&(pivot, divisor)) = self.relation.iter().min_by_key(|&&term| cost(self, term)) {
            self.shift.clear();
            self.shift.reserve(self.relation.len())?;
            self.relation.retain_mut(|(generator, factor)| {
                let rest = least_residue(*factor, divisor.abs());
                if *generator != pivot && rest != *factor {
                    self.shift.push_reserved((*generator, (rest - *factor) / divisor));
                }
                *factor = rest;
                rest != 0
            });
            let new_order = if self.relation.is_empty() { divisor.abs() } else { 0 };
            let old_order = std::mem::replace(&mut self.orders[pivot as usize], new_order);
            if old_order != 0 {
                self.pending.push_list(&[(pivot, old_order)])?;
            }
            self.substitute(pivot, turn)?;
            if new_order == 0 {
                let place = self.relation.partition_point(|term| term.0 < pivot);
                self.relation.insert(place, (pivot, divisor))?;
            }
        }
        Ok(())
    }

    /// Writes `generator + shift` for `generator` everywhere.
    fn substitute(&mut self, generator: Unknown, turn: &mut Turn<'_>) -> Result<(), GroupError> {
        let Self { values, orders, occurrences, pending, shift, scratch, .. } = self;
        occurrences.sort_distinct(generator as usize);
        let count = occurrences[generator as usize].len();
        turn.spend(2 * TICKS_PER_SUM + count as Ticks * 3 * TICKS_PER_TERM)?;
        for index in 0..count {
            let unknown = occurrences[generator as usize][index];
            let value = &values[unknown as usize];
            let Some(factor) = coefficient(value, generator) else { continue };
            for &(other, _) in shift.iter().filter(|term| coefficient(value, term.0).is_none()) {
                occurrences.push(other as usize, unknown)?;
            }
            turn.spend(2 * add(value, factor, shift, orders, scratch)?)?;
            values.assign(unknown as usize, scratch)?;
        }
        for index in 0..pending.len() {
            if let Some(factor) = coefficient(&pending[index], generator) {
                turn.spend(add(&pending[index], factor, shift, orders, scratch)?)?;
                pending.assign(index, scratch)?;
            }
        }
        // A generator of order 1 is zero, and now occurs nowhere.
        if orders[generator as usize] == 1 {
            occurrences.free(generator as usize);
        }
        Ok(())
    }

    /// An unknown's value in each solution where it is not zero.
    pub fn values(&self, unknown: Unknown) -> &[(Unknown, i64)] {
        &self.values[unknown as usize]
    }

    /// An unknown's value in the solution that belongs to `generator`.
    pub fn value(&self, unknown: Unknown, generator: Unknown) -> i64 {
        coefficient(self.values(unknown), generator).unwrap_or(0)
    }

    /// The modulus of each generator's solution: 0 for the integers, and 1 if it has none.
    pub fn orders(&self) -> &[i64] {
        &self.orders
    }

    /// The generators whose solutions hold over the integers.
    pub fn free_generators(&self) -> impl Iterator<Item = Unknown> {
        (0..).zip(&self.orders).filter_map(|(generator, &order)| (order == 0).then_some(generator))
    }
}

fn coefficient(sum: &[Term], generator: Unknown) -> Option<i64> {
    sum.binary_search_by_key(&generator, |term| term.0).ok().map(|index| sum[index].1)
}

/// The number nearest to zero that equals `value` modulo `modulus`, which may be 0.
fn least_residue(value: i64, modulus: i64) -> i64 {
    match modulus {
        1 => 0,
        _ if modulus == 0 || 2 * value.abs() <= modulus => value,
        _ => (value + modulus / 2).rem_euclid(modulus) - modulus / 2,
    }
}

/// Sets `result` to `left + factor × right`, reduced by the generators' orders. Returns the work.
fn add(
    left: &[Term],
    factor: i64,
    right: &[Term],
    orders: &[i64],
    result: &mut ClaimedVec<Term>,
) -> Result<Ticks, GroupError> {
    result.clear();
    result.reserve(left.len() + right.len())?;
    let (mut in_left, mut in_right) = (0, 0);
    let generator_at = |sum: &[Term], index: usize| sum.get(index).map_or(Unknown::MAX, |term| term.0);
    while in_left < left.len() || in_right < right.len() {
        let generator = generator_at(left, in_left).min(generator_at(right, in_right));
        let mut total = 0;
        if generator_at(left, in_left) == generator {
            total += i128::from(left[in_left].1);
            in_left += 1;
        }
        if generator_at(right, in_right) == generator {
            total += i128::from(factor) * i128::from(right[in_right].1);
            in_right += 1;
        }
        if total.abs() > LARGEST {
            return Err(GroupError::Overflow);
        }
        let total = least_residue(total as i64, orders[generator as usize]);
        if total != 0 {
            result.push_reserved((generator, total));
        }
    }
    Ok(TICKS_PER_SUM + (left.len() + right.len()) as Ticks * TICKS_PER_TERM)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::wang::Deadline;

    #[test]
    fn the_generators_give_every_solution_modulo_any_number() {
        const UNKNOWNS: u32 = 4;
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut with_torsion = 0;
        for round in 0..300 {
            let relations: Vec<[i64; UNKNOWNS as usize]> = (0..round % 6)
                .map(|_| {
                    let scale = rng.random_range(1..=4);
                    std::array::from_fn(|_| scale * rng.random_range(-3..=3))
                })
                .collect();
            let mut group = Group::new(&Memory::default());
            let turn = &mut Turn::new(&Deadline::NEVER, Ticks::MAX);
            (0..UNKNOWNS).for_each(|unknown| assert_eq!(group.unknown(turn), Ok(unknown)));
            relations.iter().for_each(|relation| group.relate((0..).zip(*relation), turn).unwrap());
            let solves = |value: &dyn Fn(Unknown) -> i64, modulus| {
                let sum = |relation: &[i64]| (0..).zip(relation).map(|(at, factor)| factor * value(at)).sum();
                relations.iter().all(|relation| least_residue(sum(relation), modulus) == 0)
            };
            for (generator, &order) in (0..).zip(group.orders()) {
                assert!(solves(&|unknown| group.value(unknown, generator), order), "{relations:?}");
            }
            let modulus: i64 = rng.random_range(2..=8);
            let solutions = (0..modulus.pow(UNKNOWNS))
                .filter(|digits| solves(&|unknown| digits / modulus.pow(unknown) % modulus, modulus));
            let expected: i64 =
                group.orders().iter().map(|&order| num_integer::gcd(order, modulus)).product();
            assert_eq!(solutions.count() as i64, expected, "{relations:?} modulo {modulus}");
            with_torsion += u32::from(group.orders().iter().any(|&order| order > 1));
        }
        assert!(with_torsion > 150, "{with_torsion}");
    }
}
