//! What each tile contributes to a sum over tilings: a weight, and a mark by which tilings are told apart.

use num_bigint::BigUint;
use num_traits::{FromPrimitive, Pow};

use super::real::Real;
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Memory, OutOfMemory};
use crate::transfer::Placed;
use crate::wang::{TileId, TileSet};

/// A decimal number with up to this many digits can be told from the `f64` that it was read as.
const SAFE_DIGITS: usize = 15;

/// What the tiles of one class contribute.
pub(crate) struct Factor {
    /// The weight, rounded down.
    pub(super) integer: BigUint,
    pub(super) real: Real,
    pub(super) is_marked: bool,
}

pub(crate) struct Weights {
    /// For each tile, an index into `factors`. Class 0 has the weight 1 and no mark.
    pub(crate) classes: ClaimedVec<u32>,
    pub(super) factors: ClaimedVec<Factor>,
}

impl Weights {
    /// The weight 1 for every tile, and a mark on those that are listed.
    pub(super) fn marking(tiles: &TileSet, marked: &[TileId], memory: &Memory) -> Result<Self, OutOfMemory> {
        let mut classes = ClaimedVec::filled(0, tiles.len(), memory)?;
        marked.iter().for_each(|&tile| classes[usize::from(tile)] = 1);
        let marks = if marked.is_empty() { &[false][..] } else { &[false, true] };
        let factor = |&is_marked| Factor { integer: BigUint::ONE, real: Real::ONE, is_marked };
        Ok(Self { classes, factors: ClaimedVec::collect(marks.iter().map(factor), memory)? })
    }

    /// The set's own weights.
    pub(crate) fn of(tiles: &TileSet, memory: &Memory) -> Result<Self, OutOfMemory> {
        let (mut weights, mut known) = (Self::marking(tiles, &[], memory)?, ClaimedMap::new(memory));
        known.insert(1_f64.to_bits(), 0)?;
        for (class, &weight) in weights.classes.iter_mut().zip(tiles.weights().unwrap_or_default()) {
            *class = *known.entry(weight.to_bits())?.or_insert(weights.factors.len() as u32);
            if *class as usize == weights.factors.len() {
                weights.factors.push(Factor::of(weight))?;
            }
        }
        Ok(weights)
    }

    /// Whether every tiling contributes 1.
    pub(super) fn is_plain(&self) -> bool {
        self.factors.len() == 1
    }

    pub(super) fn has_marks(&self) -> bool {
        self.factors.iter().any(|factor| factor.is_marked)
    }

    pub(super) fn of_classes(&self, classes: &[u32]) -> impl Iterator<Item = &Factor> + Clone {
        classes.iter().map(|&class| &self.factors[class as usize])
    }

    pub(super) fn of_tiles(&self, tiles: &[Placed]) -> impl Iterator<Item = &Factor> + Clone {
        tiles.iter().map(|placed| &self.factors[self.classes[usize::from(placed.tile)] as usize])
    }
}

impl Factor {
    /// A weight of 0.1 stands for a tenth. The `f64` is not quite that, and over many cells the difference would show.
    fn of(weight: f64) -> Self {
        let text = format!("{weight:e}");
        let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
        let digits = digits.replace('.', "");
        let exponent = exponent.parse::<i64>().expect("it was just written") + 1 - digits.len() as i64;
        let significand: u64 = digits.parse().expect("it was just written");
        let integer = match u32::try_from(exponent) {
            Ok(zeros) if digits.len() <= SAFE_DIGITS => BigUint::from(10_u32).pow(zeros) * significand,
            _ => BigUint::from_f64(weight).expect("a weight is positive"),
        };
        Self { integer, real: Real::from(significand) * Real::power_of_ten(exponent), is_marked: false }
    }
}
