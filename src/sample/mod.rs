//! Random tilings, each with a chance in proportion to the product of the weights of its tiles.
//!
//! Both functions keep the limits of their [`Options`], take the seed from them (0 if there is none), and verify each
//! tiling before they pass it on. They end early if `visit` breaks.

mod chain;
mod exact;
#[cfg(test)]
mod tests;
mod trellis;

use std::num::NonZeroU64;
use std::ops::ControlFlow;

use crate::count::race::{Ending, Race};
use crate::count::weights::Weights;
use crate::count::{CountError, Progress};
use crate::limits::{Meter, OutOfMemory, Reason};
use crate::solver::Options;
use crate::solver::optimized::Solver;
use crate::transfer::Model;
use crate::wang::random::Random;
use crate::wang::{Answer, Region, TileSet, Tiling, verify};
use chain::Chain;
use exact::Sampling;

/// Why there are no samples, or too few.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SampleError {
    /// There is nothing to draw from.
    #[error("the region has no tiling")]
    NoTiling,
    /// Exact sampling does not fit the memory, but [`sample_by_sweeps`] may.
    #[error("the region is too large to sample exactly: {0}")]
    TooLarge(OutOfMemory),
    /// A limit was reached.
    #[error(transparent)]
    Stopped(#[from] Reason),
    /// A tiling failed its check, which is a fault of the program.
    #[error("internal fault: a tiling that was drawn is wrong")]
    FailedCheck,
}

impl From<OutOfMemory> for SampleError {
    fn from(shortage: OutOfMemory) -> Self {
        Self::Stopped(shortage.into())
    }
}

/// Draws `number` independent tilings from the exact distribution. `report` hears of the count that comes first.
///
/// ```
/// use std::ops::ControlFlow;
/// use wangbench::solver::Options;
/// use wangbench::wang::{Region, builtin};
/// let (tiles, square) = (builtin::tile_set("jeandel-rao")?, Region::rectangle(6, 6)?);
/// let (options, mut drawn) = (Options { seed: Some(7), ..Options::default() }, Vec::new());
/// wangbench::sample::sample(&tiles, &square, 3, &options, |_| {}, |tiling| {
///     drawn.push(tiling.clone());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(drawn.len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn sample(
    tiles: &TileSet,
    region: &Region,
    number: usize,
    options: &Options,
    mut report: impl FnMut(Progress<'_>),
    mut visit: impl FnMut(&Tiling) -> ControlFlow<()>,
) -> Result<(), SampleError> {
    let model = Model::new(tiles, region, &options.memory())?;
    let weights = Weights::of(tiles, &model.memory)?;
    let goal = Sampling { weights: &weights, number };
    let source =
        match Race::new(&model, &goal, &Solver::new_in(tiles, &model.memory), options, &mut report).run() {
            Ok(Ending::Summed(Some(source))) => source,
            Ok(_) => return Err(SampleError::NoTiling),
            Err(CountError::TooLarge { shortage, .. }) => return Err(SampleError::TooLarge(shortage)),
            Err(CountError::Stopped { reason, .. }) => return Err(reason.into()),
            Err(_) => return Err(Reason::Deadline.into()),
        };
    let (mut random, meter) = (Random::new(options.seed.unwrap_or(0)), &mut Meter::unlimited(options));
    let mut tiling = Tiling::try_empty(region.width(), region.height(), tiles.len(), &model.memory)?;
    for _ in 0..number {
        source.draw(&mut random, |(x, y), tile| tiling.set(x, y, Some(tile)), meter)?;
        if visit(verified(&model, &tiling)?).is_break() {
            break;
        }
    }
    Ok(())
}

/// How far a chain has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ChainProgress {
    /// The sweeps that are done, over all samples.
    pub sweeps: u64,
    /// The side of the windows.
    pub window: u32,
}

/// Draws `number` tilings from a Markov chain that starts at the solver's tiling, with so many `sweeps` before each.
///
/// A sweep draws overlapping windows anew, exactly, given their surroundings. The tilings are not independent, and they
/// approach the exact distribution only if such windows can turn every tiling into every other. `report` is called
/// before the first sweep and after each.
pub fn sample_by_sweeps(
    tiles: &TileSet,
    region: &Region,
    (number, sweeps): (usize, NonZeroU64),
    options: &Options,
    mut report: impl FnMut(ChainProgress),
    mut visit: impl FnMut(&Tiling) -> ControlFlow<()>,
) -> Result<(), SampleError> {
    let model = Model::new(tiles, region, &options.memory())?;
    let shared_memory = Some(model.memory.clone());
    let solving = Options { shared_memory, seed: None, proof: false, ..options.clone() };
    let solution = Solver::new_in(tiles, &model.memory).solve_with(region, &solving);
    let tiling = match solution.answer {
        Answer::Sat(tiling) => tiling,
        Answer::Unsat => return Err(SampleError::NoTiling),
        Answer::Unknown => return Err(solution.reason.unwrap_or(Reason::NoMethod).into()),
    };
    verified(&model, &tiling)?;
    let _tiling = model.memory.claim(Tiling::bytes(region.positions(), tiles.len()))?;
    let (weights, meter) = (Weights::of(tiles, &model.memory)?, &mut Meter::unlimited(options));
    let mut chain = Chain::new(&model, &weights, (tiling, Random::new(options.seed.unwrap_or(0))), meter)?;
    let mut progress = ChainProgress { sweeps: 0, window: chain.side() };
    report(progress);
    for _ in 0..number {
        for _ in 0..sweeps.get() {
            options.should_stop_after(meter.spent()).map_or(Ok(()), Err)?;
            chain.sweep(meter)?;
            progress = ChainProgress { sweeps: progress.sweeps + 1, window: chain.side() };
            report(progress);
        }
        if visit(verified(&model, &chain.tiling)?).is_break() {
            break;
        }
    }
    Ok(())
}

fn verified<'t>(model: &Model<'_>, tiling: &'t Tiling) -> Result<&'t Tiling, SampleError> {
    verify(model.tiles, &model.region, tiling).map(|()| tiling).map_err(|_| SampleError::FailedCheck)
}
