//! A long count in shares, which may be computed apart and are merged in the end.
//!
//! Shard `I` of `N` finds the count modulo every `N`th prime from the `I`th on. That does not depend on the method,
//! so the shards need not agree on one.

use std::num::NonZeroU32;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::exact_sum::ExactSum;
use super::goal::Goal;
use super::integers::Integers;
use super::modular;
use super::weights::Weights;
use crate::limits::{Memory, Meter, OutOfMemory, Reason};
use crate::transfer::Sweep;
use crate::transfer::dense::{Compiled, Cost, Plan, Supervision};
use crate::wang::{Deadline, Region, TileSet};

const FORMAT: &str = "wang-count-share 1";

/// One shard's share of a count. Its text is one line of JSON, which [`from_bytes`](Self::from_bytes) reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    format: String,
    /// A hash of the tiles and the region.
    problem: String,
    shard: NonZeroU32,
    shards: NonZeroU32,
    /// How many of the primes suffice for the count, with a spare one.
    moduli: usize,
    /// Each of this shard's primes among those, and the count's residue.
    residues: Vec<[u32; 2]>,
}

/// Why shares give no count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// A text is not a share.
    #[error("this is not a share of a count: {0}")]
    Unreadable(String),
    /// The share in this place of the list was counted for another problem.
    #[error("the share belongs to another problem")]
    Foreign(usize),
    /// The share in this place has another number of shards than the first.
    #[error("the share is of a count with another number of shards")]
    OtherSplit(usize),
    /// The share in this place is of the same shard as an earlier one.
    #[error("the share of this shard is given twice")]
    Repeated(usize),
    /// This is the first shard whose share is missing.
    #[error("the share of shard {shard}/{shards} is missing")]
    Missing {
        /// Its number, from 1.
        shard: u32,
        /// The number of shards.
        shards: u32,
    },
    /// The residues are those of no count within the bound.
    #[error("the shares disagree, so one of them is damaged or was computed wrongly")]
    Inconsistent,
    /// There is no memory to merge them.
    #[error(transparent)]
    Stopped(#[from] Reason),
}

impl MergeError {
    /// The place in the list of the share that is at fault, if one is.
    pub fn place(&self) -> Option<usize> {
        match *self {
            Self::Foreign(place) | Self::OtherSplit(place) | Self::Repeated(place) => Some(place),
            _ => None,
        }
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&serde_json::to_string(self).expect("it is numbers and text"))
    }
}

impl Share {
    /// Reads the file of a share, in UTF-8 or, after a byte-order mark, UTF-16.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MergeError> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let share: Self =
            serde_json::from_str(&text).map_err(|cause| MergeError::Unreadable(cause.to_string()))?;
        if share.format != FORMAT {
            return Err(MergeError::Unreadable(format!("its format is not {FORMAT:?}")));
        } else if share.shard > share.shards || !(2..=modular::MAX_MODULI).contains(&share.moduli) {
            return Err(MergeError::Unreadable("its shard or its number of moduli is out of range".into()));
        }
        Ok(share)
    }
}

/// The count, from the shares of all its shards in any order.
pub fn merge_shares(tiles: &TileSet, region: &Region, shares: &[Share]) -> Result<BigUint, MergeError> {
    let (problem, shards) =
        (fingerprint(tiles, region), shares.first().map_or(1, |share| share.shards.get()));
    let mut by_shard = std::collections::BTreeMap::new();
    for (place, share) in shares.iter().enumerate() {
        if share.problem != problem {
            return Err(MergeError::Foreign(place));
        } else if share.shards.get() != shards {
            return Err(MergeError::OtherSplit(place));
        } else if by_shard.insert(share.shard.get(), share).is_some() {
            return Err(MergeError::Repeated(place));
        }
    }
    if let Some(shard) = (1..=shards).find(|shard| !by_shard.contains_key(shard)) {
        return Err(MergeError::Missing { shard, shards });
    }
    // Each shard has a bound of its own, and every one of them is valid.
    let moduli = shares.iter().map(|share| share.moduli).min().expect("none is missing");
    let meter = &mut Meter::unlimited(&Deadline::NEVER);
    let primes = modular::primes(moduli, &Memory::default(), meter)?;
    let residue_at = |(place, &prime): (u32, &u32)| {
        let &[stated, residue] = by_shard[&(place % shards + 1)].residues.get((place / shards) as usize)?;
        (stated == prime && residue < prime).then_some((prime, residue))
    };
    let congruences: Option<Vec<_>> = (0..).zip(&primes).map(residue_at).collect();
    let count = modular::reconstruct(congruences.ok_or(MergeError::Inconsistent)?.into_iter(), meter)?;
    let agrees = |count: &BigUint| {
        let mut all = shares.iter().flat_map(|share| &share.residues);
        all.all(|&[prime, residue]| prime > 0 && modular::residue(count, prime) == residue)
    };
    count.filter(agrees).ok_or(MergeError::Inconsistent)
}

/// The FNV-1a hash of all that a count depends on. It tells problems apart, but not forgeries.
fn fingerprint(tiles: &TileSet, region: &Region) -> String {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut add = |numbers: &[u32]| {
        let bytes = numbers.iter().flat_map(|number| number.to_le_bytes());
        hash = bytes.fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    };
    add(&[region.width(), region.height(), region.wrap().x.into(), region.wrap().y.into()]);
    add(&[tiles.len(), region.holes().len(), region.edges().len()].map(|len| len as u32));
    tiles.tiles().iter().for_each(|tile| add(&tile.map(u32::from)));
    region.holes().iter().for_each(|run| add(&[run.x, run.y, run.len]));
    region.edges().iter().for_each(|run| add(&[run.x, run.y, run.len, run.side as u32, run.color.into()]));
    for pin in region.pins() {
        add(&[pin.x, pin.y, pin.tiles.len() as u32]);
        pin.tiles.iter().for_each(|&tile| add(&[tile.into()]));
    }
    format!("{hash:016x}")
}

/// The goal of one shard.
pub(super) struct Sharded<'a> {
    sum: ExactSum<'a>,
    blank: Share,
}

impl<'a> Sharded<'a> {
    pub(super) fn new(
        tiles: &TileSet,
        region: &Region,
        weights: &'a Weights,
        [shard, shards]: [NonZeroU32; 2],
    ) -> Self {
        let (format, problem) = (FORMAT.into(), fingerprint(tiles, region));
        Self {
            sum: ExactSum(weights),
            blank: Share { format, problem, shard, shards, moduli: 0, residues: Vec::new() },
        }
    }

    fn holds(&self, place: usize) -> bool {
        place as u32 % self.blank.shards + 1 == self.blank.shard.get()
    }

    /// The share of a count that is known.
    pub(super) fn share_of(&self, count: &BigUint, meter: &mut Meter<'_>) -> Result<Share, Reason> {
        let (moduli, mut residues) = (modular::moduli_for(count.bits() as f64), Vec::new());
        let primes = modular::primes(moduli, self.sum.0.classes.memory(), meter)?;
        for (_, &prime) in primes.iter().enumerate().filter(|&(place, _)| self.holds(place)) {
            residues.push([prime, modular::residue(count, prime)]);
            meter.spend(4 * moduli)?;
        }
        Ok(Share { moduli, residues, ..self.blank.clone() })
    }
}

impl<'a> Goal<'a> for Sharded<'a> {
    type Values = Integers<'a>;
    type Output = Share;
    const VALUE_BYTES: f64 = ExactSum::VALUE_BYTES;

    fn weights(&self) -> &'a Weights {
        self.sum.0
    }

    fn values(&self) -> Result<Integers<'a>, OutOfMemory> {
        self.sum.values()
    }

    fn finish(&self, sweep: Sweep<'a, Integers<'a>>, meter: &mut Meter<'_>) -> Result<Share, Reason> {
        self.share_of(&sweep.values.results[0], meter)
    }

    fn price(&self, plan: &mut Plan<'a>, meter: &mut Meter<'_>) -> Result<Cost, Reason> {
        self.sum.price_part(plan, self.blank.shards.get() as usize, meter)
    }

    fn evaluate(&self, compiled: Compiled<'a>, supervision: Supervision<'_>) -> Result<Share, Reason> {
        let found = self.sum.evaluate_part(&compiled, |place| self.holds(place), supervision)?;
        let residues =
            found.primes.iter().zip(&found.residues).map(|(&prime, &residue)| [prime, residue]).collect();
        Ok(Share { moduli: found.moduli[0], residues, ..self.blank.clone() })
    }
}
