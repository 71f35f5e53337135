//! Linear equations over the integers and modulo every number at once.
//!
//! Unknowns bound by relations generate an abelian group. Sparse elimination keeps that group as a
//! sum of cyclic ones (a diagonal form, as in Smith's), so each generator that is left is one
//! independent solution: over the integers if its order is 0, and else modulo its order.

use std::mem::take;

use crate::limits::Ticks;

/// An unknown, and also the generator that starts out equal to it.
pub type Unknown = u32;
/// A sum of multiples, sorted by unknown and without zeros.
type Sum = Vec<(Unknown, i64)>;

/// The largest coefficient. Sums of them over every cell of a region still fit an `i128`.
const LARGEST: i128 = 1 << 48;
const TICKS_PER_SUM: Ticks = 25;
const TICKS_PER_TERM: Ticks = 4;

/// A coefficient grew past [`LARGEST`]. The group is of no further use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow;

#[derive(Debug, Default)]
pub struct Group {
    /// Each unknown as a sum of generators.
    values: Vec<Sum>,
    /// The least positive multiple of each generator that is zero, or else 0.
    orders: Vec<i64>,
    /// The unknowns whose value has each generator, and some whose value once had it.
    users: Vec<Vec<Unknown>>,
    /// Relations among generators that are still to be imposed.
    pending: Vec<Sum>,
    scratch: Sum,
    stored_terms: u64,
    ticks: Ticks,
}

impl Group {
    /// A new unknown, bound by nothing.
    pub fn unknown(&mut self) -> Unknown {
        let unknown = self.values.len() as Unknown;
        self.values.push(vec![(unknown, 1)]);
        self.orders.push(0);
        self.users.push(vec![unknown]);
        self.ticks += 3 * TICKS_PER_SUM;
        unknown
    }

    /// Demands that these multiples of unknowns add up to zero.
    pub fn relate(&mut self, terms: impl IntoIterator<Item = (Unknown, i64)>) -> Result<(), Overflow> {
        let mut relation = Sum::new();
        for (unknown, factor) in terms {
            self.ticks +=
                add(&relation, factor, &self.values[unknown as usize], &self.orders, &mut self.scratch)?;
            std::mem::swap(&mut relation, &mut self.scratch);
        }
        self.impose(relation)?;
        while let Some(mut relation) = self.pending.pop() {
            relation.retain_mut(|(generator, factor)| {
                *factor = least_residue(*factor, self.orders[*generator as usize]);
                *factor != 0
            });
            self.impose(relation)?;
        }
        Ok(())
    }

    /// Changes generators by Euclid's algorithm until the relation only gives one of them an order.
    ///
    /// An order that this gives up returns as a pending relation. That ends, as the new order is smaller.
    fn impose(&mut self, mut relation: Sum) -> Result<(), Overflow> {
        let cost = |group: &Self, (generator, factor): (Unknown, i64)| {
            (factor.abs(), group.users[generator as usize].len())
        };
        while let Some(&(pivot, divisor)) = relation.iter().min_by_key(|&&term| cost(self, term)) {
            let mut shift = Sum::new();
            relation.retain_mut(|(generator, factor)| {
                let rest = least_residue(*factor, divisor.abs());
                if *generator != pivot && rest != *factor {
                    shift.push((*generator, (rest - *factor) / divisor));
                }
                *factor = rest;
                rest != 0
            });
            let new_order = if relation.is_empty() { divisor.abs() } else { 0 };
            let old_order = std::mem::replace(&mut self.orders[pivot as usize], new_order);
            if old_order != 0 {
                self.pending.push(vec![(pivot, old_order)]);
            }
            self.substitute(pivot, &shift)?;
            if new_order == 0 {
                relation.insert(relation.partition_point(|term| term.0 < pivot), (pivot, divisor));
            }
        }
        Ok(())
    }

    /// Writes `generator + shift` for `generator` everywhere.
    fn substitute(&mut self, generator: Unknown, shift: &Sum) -> Result<(), Overflow> {
        let mut users = take(&mut self.users[generator as usize]);
        users.sort_unstable();
        users.dedup();
        self.ticks += 2 * TICKS_PER_SUM + users.len() as Ticks * 3 * TICKS_PER_TERM;
        for &user in &users {
            let value = &mut self.values[user as usize];
            let Some(factor) = coefficient(value, generator) else { continue };
            for &(other, _) in shift.iter().filter(|term| coefficient(value, term.0).is_none()) {
                self.users[other as usize].push(user);
                self.stored_terms += 1;
            }
            self.ticks += 2 * add(value, factor, shift, &self.orders, &mut self.scratch)?;
            value.clone_from(&self.scratch);
        }
        for relation in &mut self.pending {
            if let Some(factor) = coefficient(relation, generator) {
                self.ticks += add(relation, factor, shift, &self.orders, &mut self.scratch)?;
                relation.clone_from(&self.scratch);
            }
        }
        if self.orders[generator as usize] != 1 {
            self.users[generator as usize] = users;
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

    /// The work since the last call.
    pub fn take_ticks(&mut self) -> Ticks {
        take(&mut self.ticks)
    }

    /// At least the memory in use.
    pub fn bytes(&self) -> u64 {
        200 * self.values.len() as u64 + 40 * self.stored_terms
    }
}

fn coefficient(sum: &[(Unknown, i64)], generator: Unknown) -> Option<i64> {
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
fn add(left: &Sum, factor: i64, right: &Sum, orders: &[i64], result: &mut Sum) -> Result<Ticks, Overflow> {
    result.clear();
    let (mut in_left, mut in_right) = (0, 0);
    let generator_at = |sum: &Sum, index: usize| sum.get(index).map_or(Unknown::MAX, |term| term.0);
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
            return Err(Overflow);
        }
        let total = least_residue(total as i64, orders[generator as usize]);
        if total != 0 {
            result.push((generator, total));
        }
    }
    Ok(TICKS_PER_SUM + (left.len() + right.len()) as Ticks * TICKS_PER_TERM)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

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
            let mut group = Group::default();
            (0..UNKNOWNS).for_each(|unknown| assert_eq!(group.unknown(), unknown));
            relations.iter().for_each(|relation| group.relate((0..).zip(*relation)).unwrap());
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
