//! Sums over all tilings: their number, in all, by height or by the use of some tiles, and their total weight.
//!
//! The sums come from the transfer-matrix method, which has a dense and a sparse kernel. A count can also come from
//! listing the tilings, or reach a limit by a lower bound. These methods take turns, since which one suits a region
//! is hard to foresee. The result does not depend on which finishes first.
//!
//! Each function that takes [`Options`] keeps their limits on time, memory and threads, and ignores their seed and
//! their wish for a proof. It calls `report` on the calling thread, up to some thousand times a second.

mod blocks;
mod bounds;
mod error;
mod exact_sum;
mod floats;
mod formula;
pub(crate) mod goal;
mod integers;
mod modular;
pub(crate) mod race;
pub(crate) mod real;
pub(crate) mod real_sum;
mod share;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod weights;
pub(crate) mod windows;

use std::fmt;
use std::num::NonZeroU32;

pub use error::CountError;
pub use formula::{count_formula, count_formula_with};
pub use num_bigint::BigUint;
pub use real::Decimal;
pub use share::{MergeError, Share, merge_shares};

use crate::limits::Meter;
use crate::solver::Options;
use crate::solver::optimized::Solver;
use crate::transfer::Model;
use crate::wang::{Deadline, Region, TileId, TileSet};
use exact_sum::{ExactSum, Numbers};
use race::{Ending, Race};
use real::Real;
use real_sum::RealSum;
use share::Sharded;
use weights::Weights;

/// How far a count has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// A lower bound on the number of tilings.
    pub at_least: &'a BigUint,
    /// The share of its work, from 0 to 1, that the leading transfer-matrix method has done, once one has begun.
    pub share_swept: Option<f64>,
    /// The states that it holds.
    pub states: u64,
}

/// The result of [`count_weighted`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WeightedSum {
    /// All weights are integers.
    Exact(BigUint),
    /// Some weight is not.
    Rounded(Decimal),
}

impl fmt::Display for WeightedSum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(sum) => sum.fmt(formatter),
            Self::Rounded(sum) => sum.fmt(formatter),
        }
    }
}

/// The number of tilings, or `limit` if there are more. Equal tiles count as different.
///
/// ```
/// use wangbench::count::{BigUint, count};
/// use wangbench::wang::{Deadline, Region, builtin};
/// let (tiles, square) = (builtin::tile_set("cohen")?, Region::rectangle(6, 6)?);
/// assert_eq!(count(&tiles, &square, None, Deadline::NEVER)?, BigUint::from(1_u64 << 48));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn count(
    tiles: &TileSet,
    region: &Region,
    limit: Option<&BigUint>,
    deadline: Deadline,
) -> Result<BigUint, CountError> {
    count_with(tiles, region, limit, &Options::until(deadline), |_| {})
}

/// Like [`count`], within the limits of `options`.
pub fn count_with(
    tiles: &TileSet,
    region: &Region,
    limit: Option<&BigUint>,
    options: &Options,
    mut report: impl FnMut(Progress<'_>),
) -> Result<BigUint, CountError> {
    let model = Model::new(tiles, region, &options.memory())?;
    let solver = Solver::new_in(tiles, &model.memory);
    let weights = Weights::marking(tiles, &[], &model.memory)?;
    let ending =
        Race::new(&model, &ExactSum(&weights), &solver, options, &mut report).counting_up_to(limit).run()?;
    Ok(capped(numbers_of(ending)?.list.swap_remove(0), limit))
}

/// The number of tilings for each height from 1 to the region's, from one pass. The south side keeps its colours.
pub fn count_each_height(
    tiles: &TileSet,
    region: &Region,
    options: &Options,
    mut report: impl FnMut(Progress<'_>),
) -> Result<Vec<BigUint>, CountError> {
    if !Model::has_equal_rows(region) {
        return Err(CountError::UnequalRows);
    }
    let model = Model::new(tiles, region, &options.memory())?.of_each_height()?;
    let _counts = model.memory.claim(u64::from(region.height()) * size_of::<BigUint>() as u64)?;
    let mut counts =
        sum_exactly(&model, &Weights::marking(tiles, &[], &model.memory)?, options, &mut report)?.list;
    // A method ends early when no profile is left.
    counts.resize(region.height() as usize, BigUint::ZERO);
    Ok(counts)
}

/// For each `k` that occurs, rising, the number of tilings that use some `items` `k` times in all. The items are the
/// numbers of tiles, or the places of pieces or symbols in their list if the set was made from those.
pub fn count_by(
    tiles: &TileSet,
    region: &Region,
    items: &[usize],
    options: &Options,
    mut report: impl FnMut(Progress<'_>),
) -> Result<Vec<(u64, BigUint)>, CountError> {
    let rules = tiles.translation().map(|translation| translation.rules());
    let (noun, count) = rules.map_or(("tile", tiles.len()), |rules| (rules.noun(), rules.item_count()));
    if let Some(&number) = items.iter().find(|&&number| number >= count) {
        return Err(CountError::NoSuchItem { noun, number, count });
    }
    let items = std::collections::BTreeSet::from_iter(items.iter().copied()).into_iter();
    let marked: Vec<TileId> = match tiles.translation() {
        Some(translation) => items.flat_map(|item| translation.anchors_of(item)).collect(),
        None => items.map(|tile| tile as TileId).collect(),
    };
    let model = Model::new(tiles, region, &options.memory())?;
    let numbers =
        sum_exactly(&model, &Weights::marking(tiles, &marked, &model.memory)?, options, &mut report)?;
    Ok((numbers.lowest_power..).zip(numbers.list).filter(|(_, count)| *count != BigUint::ZERO).collect())
}

/// The sum over all tilings of the product of the weights of their tiles. A set without weights gives the count.
pub fn count_weighted(
    tiles: &TileSet,
    region: &Region,
    options: &Options,
    mut report: impl FnMut(Progress<'_>),
) -> Result<WeightedSum, CountError> {
    let model = Model::new(tiles, region, &options.memory())?;
    let weights = Weights::of(tiles, &model.memory)?;
    if weights.is_plain() {
        count_with(tiles, region, None, options, report).map(WeightedSum::Exact)
    } else if tiles.weights().unwrap_or_default().iter().all(|weight| weight.fract() == 0.0) {
        Ok(WeightedSum::Exact(sum_exactly(&model, &weights, options, &mut report)?.list.swap_remove(0)))
    } else {
        let ending = Race::new(
            &model,
            &RealSum(&weights),
            &Solver::new_in(tiles, &model.memory),
            options,
            &mut report,
        )
        .run()?;
        Ok(WeightedSum::Rounded(if let Ending::Summed(sum) = ending { sum } else { Real::ZERO }.to_decimal()))
    }
}

/// The share of the count of one `shard` among `shards`, which are numbered from 1. See [`merge_shares`].
pub fn count_share(
    tiles: &TileSet,
    region: &Region,
    [shard, shards]: [NonZeroU32; 2],
    options: &Options,
    mut report: impl FnMut(Progress<'_>),
) -> Result<Share, CountError> {
    if shard > shards {
        return Err(CountError::NoSuchShard);
    }
    let model = Model::new(tiles, region, &options.memory())?;
    let solver = Solver::new_in(tiles, &model.memory);
    let weights = Weights::marking(tiles, &[], &model.memory)?;
    let goal = Sharded::new(tiles, region, &weights, [shard, shards]);
    let ending = Race::new(&model, &goal, &solver, options, &mut report).counting_up_to(None).run()?;
    Ok(match ending {
        Ending::Summed(share) => share,
        Ending::Counted(count) => goal.share_of(&count, &mut Meter::unlimited(options))?,
    })
}

fn sum_exactly(
    model: &Model<'_>,
    weights: &Weights,
    options: &Options,
    report: &mut dyn FnMut(Progress<'_>),
) -> Result<Numbers, CountError> {
    numbers_of(
        Race::new(model, &ExactSum(weights), &Solver::new_in(model.tiles, &model.memory), options, report)
            .run()?,
    )
}

fn numbers_of(ending: Ending<Option<Numbers>>) -> Result<Numbers, CountError> {
    match ending {
        Ending::Summed(numbers) => numbers.ok_or(CountError::FailedCheck),
        Ending::Counted(count) => Ok(Numbers { list: vec![count], lowest_power: 0 }),
    }
}

fn capped(count: BigUint, limit: Option<&BigUint>) -> BigUint {
    limit.filter(|&limit| *limit < count).cloned().unwrap_or(count)
}
