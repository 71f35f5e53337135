//! Generators of formulas with a known answer. Their output is part of the interface: a family, a
//! size and a seed name the same formula on every machine and in every release.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Clause, Formula, FormulaError};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::wang::random::Random;

/// A kind of formula that [`generate`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Family {
    /// Random and satisfiable, built around a hidden assignment
    Planted,
    /// Random and unsatisfiable, in a way that neither counting nor one clause reveals
    Refuted,
    /// Unsatisfiable: independent groups with three settings each, then a contradiction
    Thrash,
    /// Like thrash, with each group tied to the next
    ThrashLinked,
}

impl Family {
    /// The family with this name, as it is displayed.
    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::Planted, Self::Refuted, Self::Thrash, Self::ThrashLinked];
        all.into_iter().find(|family| family.to_string() == name)
    }

    /// The answer that every formula of the family has.
    pub fn is_satisfiable(self) -> bool {
        self == Self::Planted
    }

    /// The family has every third size of this range.
    fn sizes(self) -> RangeInclusive<usize> {
        match self {
            Self::Planted => 3..=999_999,
            // Each candidate is refuted by a search, whose time is exponential in the size.
            Self::Refuted => 6..=300,
            Self::Thrash => 5..=999_998,
            Self::ThrashLinked => 8..=999_998,
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Planted => "planted",
            Self::Refuted => "refuted",
            Self::Thrash => "thrash",
            Self::ThrashLinked => "thrash-linked",
        })
    }
}

/// A formula of the size asked for cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SizeError {
    /// The family has no formula of that size.
    #[error(
        "the {family} family has no formula of {variables} variables: its sizes are {}, {}, {}, … up to the limit of {}",
        .family.sizes().start(), .family.sizes().start() + 3, .family.sizes().start() + 6, .family.sizes().end()
    )]
    NotInFamily {
        /// The family.
        family: Family,
        /// The size asked for.
        variables: usize,
    },
    /// The formula does not fit the memory.
    #[error("{0}")]
    Memory(#[from] OutOfMemory),
}

/// The family's formula of this size and seed. The thrash families have one per size, whatever the seed.
///
/// ```
/// use wangbench::formula::{Family, generate};
/// assert_eq!(generate(Family::Planted, 12, 1)?.variables(), 12);
/// assert!(generate(Family::Planted, 13, 1).is_err());
/// # Ok::<(), wangbench::formula::SizeError>(())
/// ```
pub fn generate(family: Family, variables: usize, seed: u64) -> Result<Formula, SizeError> {
    let sizes = family.sizes();
    if !sizes.contains(&variables) || variables % 3 != sizes.start() % 3 {
        return Err(SizeError::NotInFamily { family, variables });
    }
    let (size, mut random, memory) = (variables as u32, Random::new(seed), &Memory::default());
    loop {
        let clauses = match family {
            Family::Planted => planted(size, &mut random, memory)?,
            Family::Refuted => {
                ClaimedVec::copy_of(three_copies(0..size, &mut random, memory)?.as_chunks().0, memory)?
            }
            Family::Thrash => thrash(size, memory)?,
            Family::ThrashLinked => linked(thrash(size, memory)?),
        };
        let formula = match Formula::new(clauses.into_vec()) {
            Err(FormulaError::Memory(shortage)) => return Err(shortage.into()),
            formula => formula.expect("each variable was placed three times"),
        };
        let is_member = match family {
            Family::Planted => !repeats_a_variable(&formula),
            Family::Refuted => {
                !repeats_a_variable(&formula) && formula.assignments_in(memory)?.next().is_none()
            }
            Family::Thrash | Family::ThrashLinked => true,
        };
        if is_member {
            return Ok(formula);
        }
    }
}

fn repeats_a_variable(formula: &Formula) -> bool {
    formula.clauses().iter().any(|[a, b, c]| a == b || a == c || b == c)
}

/// Makes a random third of the variables true, and deals one true and two false ones to each clause.
fn planted(size: u32, random: &mut Random, memory: &Memory) -> Result<ClaimedVec<Clause>, OutOfMemory> {
    let mut variables = ClaimedVec::collect(0..size, memory)?;
    random.shuffle(&mut variables);
    let (true_ones, false_ones) = variables.split_at(size as usize / 3);
    let true_ones = three_copies(true_ones.iter().copied(), random, memory)?;
    let false_ones = three_copies(false_ones.iter().copied(), random, memory)?;
    let deal = |(&a, &[b, c]): (&u32, &[u32; 2])| {
        let mut clause = [a, b, c];
        random.shuffle(&mut clause);
        clause
    };
    ClaimedVec::collect(true_ones.iter().zip(false_ones.as_chunks().0).map(deal), memory)
}

/// Groups of three variables, each with its one clause three times, then `x x y` and `x y y`.
fn thrash(size: u32, memory: &Memory) -> Result<ClaimedVec<Clause>, OutOfMemory> {
    let (x, y) = (size - 2, size - 1);
    let groups = (0..x).step_by(3).flat_map(|first| [[first, first + 1, first + 2]; 3]);
    ClaimedVec::collect(groups.chain([[x, x, y], [x, y, y]]), memory)
}

/// Exchanges the first variable of each group's last clause with that of the next group's first.
fn linked(mut clauses: ClaimedVec<Clause>) -> ClaimedVec<Clause> {
    for next in (3..clauses.len() - 2).step_by(3) {
        (clauses[next - 1][0], clauses[next][0]) = (clauses[next][0], clauses[next - 1][0]);
    }
    clauses
}

fn three_copies(
    variables: impl Iterator<Item = u32>,
    random: &mut Random,
    memory: &Memory,
) -> Result<ClaimedVec<u32>, OutOfMemory> {
    let mut copies = ClaimedVec::collect(variables.flat_map(|variable| [variable; 3]), memory)?;
    random.shuffle(&mut copies);
    Ok(copies)
}
