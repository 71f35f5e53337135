//! What `Problem.count` and `Problem.sample` do with their keywords.

use std::num::{NonZeroU32, NonZeroU64};
use std::ops::ControlFlow;
use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTimeoutError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt};
use wangbench::count::{self, BigUint, Share, WeightedSum};
use wangbench::input;
use wangbench::sample::{self, SampleError};
use wangbench::solver::{Memory, Options, Reason};
use wangbench::wang::{self, Tiling};

use crate::arguments::{self, Integer, deadline};
use crate::arrays::to_array;
use crate::errors::{bad_input, refused, uncounted};
use crate::problem::Problem;
use crate::work::Work;

/// The options for the keywords that `count` and `sample` share.
pub fn limits(
    timeout: Option<f64>,
    threads: Option<Integer<'_>>,
    memory_limit_mib: Option<Integer<'_>>,
) -> PyResult<Options> {
    let mib = memory_limit_mib.map(|mib| mib.within("memory_limit_mib", 1..=u64::MAX >> 20)).transpose()?;
    let (threads, memory_limit) = (arguments::threads(threads)?, mib.map(|mib| mib << 20));
    Ok(Options { threads, memory_limit, ..Options::until(deadline(timeout)?) })
}

/// The keywords that say what to count. At most one may be given.
pub struct Question<'py> {
    pub limit: Option<Integer<'py>>,
    pub each_height: bool,
    pub by: Option<Bound<'py, PyAny>>,
    pub weighted: bool,
    pub shard: Option<(Integer<'py>, Integer<'py>)>,
    pub merge: Option<Bound<'py, PyAny>>,
}

impl<'py> Question<'py> {
    pub fn answer(self, py: Python<'py>, problem: &Problem, options: Options) -> PyResult<Bound<'py, PyAny>> {
        let Self { limit, each_height, by, weighted, shard, merge } = self;
        let given = [limit.is_some(), each_height, by.is_some(), weighted, shard.is_some(), merge.is_some()];
        if given.into_iter().filter(|&is_given| is_given).count() > 1 {
            return Err(bad_input("give at most one of limit, each_height, by, weighted, shard and merge"));
        }
        let (wang::Problem { tiles, region }, work) = (&problem.inner, Work::new(options));
        if each_height {
            let counts = work.run(py, |options| count::count_each_height(tiles, region, options, |_| {}))?;
            to_dict(py, (1..).zip(counts.map_err(uncounted)?))
        } else if let Some(by) = by {
            let item = |item: PyResult<Bound<'py, PyAny>>| {
                item?.extract::<Integer<'_>>()?.within("by", 0..=usize::MAX)
            };
            let items = by.try_iter()?.map(item).collect::<PyResult<Vec<_>>>()?;
            let counts = work.run(py, |options| count::count_by(tiles, region, &items, options, |_| {}))?;
            to_dict(py, counts.map_err(uncounted)?)
        } else if weighted {
            match work
                .run(py, |options| count::count_weighted(tiles, region, options, |_| {}))?
                .map_err(uncounted)?
            {
                WeightedSum::Exact(sum) => to_int(py, &sum),
                WeightedSum::Rounded(sum) => {
                    py.import("decimal")?.call_method1("Decimal", (sum.to_string(),))
                }
            }
        } else if let Some((shard, shards)) = shard {
            let numbers = NonZeroU32::MIN..=NonZeroU32::MAX;
            let shard = [shard.within("shard", numbers.clone())?, shards.within("shard", numbers)?];
            let share = work.run(py, |options| count::count_share(tiles, region, shard, options, |_| {}))?;
            PyBytes::new(py, format!("{}\n", share.map_err(uncounted)?).as_bytes()).into_bound_py_any(py)
        } else if let Some(parts) = merge {
            let shares = parts.try_iter()?.map(|part| read_share(&part?)).collect::<PyResult<Vec<_>>>()?;
            let count =
                py.detach(|| count::merge_shares(tiles, region, &shares)).map_err(|error| {
                    match error.place() {
                        Some(place) => bad_input(format_args!("merge[{place}]: {error}")),
                        None => refused(error),
                    }
                });
            to_int(py, &count?)
        } else {
            let limit = limit.map(|limit| limit.natural("limit")).transpose()?;
            let counted = work.run(py, |options| match &problem.formula {
                Some(formula) => count::count_formula_with(formula, limit.as_ref(), options),
                None => count::count_with(tiles, region, limit.as_ref(), options, |_| {}),
            })?;
            to_int(py, &counted.map_err(uncounted)?)
        }
    }
}

/// Reads a share, given as bytes or as a path.
fn read_share(part: &Bound<'_, PyAny>) -> PyResult<Share> {
    if let Ok(bytes) = part.cast::<PyBytes>() {
        return Share::from_bytes(bytes.as_bytes()).map_err(bad_input);
    }
    let path: PathBuf = part.extract()?;
    let bytes = input::read_bytes(&path).map_err(refused)?;
    Share::from_bytes(&bytes).map_err(|error| bad_input(format_args!("{}: {error}", path.display())))
}

fn to_int<'py>(py: Python<'py>, number: &BigUint) -> PyResult<Bound<'py, PyAny>> {
    py.get_type::<PyInt>().call_method1("from_bytes", (number.to_bytes_le(), "little"))
}

fn to_dict(py: Python<'_>, counts: impl IntoIterator<Item = (u64, BigUint)>) -> PyResult<Bound<'_, PyAny>> {
    let dict = PyDict::new(py);
    counts.into_iter().try_for_each(|(key, count)| dict.set_item(key, to_int(py, &count)?))?;
    Ok(dict.into_any())
}

/// Draws tilings, exactly or with so many `sweeps` of a chain before each.
pub fn draw<'py>(
    py: Python<'py>,
    wang::Problem { tiles, region }: &wang::Problem,
    (number, sweeps): (usize, Option<NonZeroU64>),
    options: Options,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    // Each tiling is held twice, here and as an array, beside what both take for themselves.
    let bytes = (number as u64).saturating_mul(4 * region.positions() + 256);
    let _tilings = Memory::default().claim(bytes).map_err(refused)?;
    let mut drawn = Vec::new();
    let keep = |tiling: &Tiling| {
        drawn.push(tiling.clone());
        ControlFlow::Continue(())
    };
    let outcome = Work::new(options).run(py, |options| match sweeps {
        None => sample::sample(tiles, region, number, options, |_| {}, keep),
        Some(sweeps) => sample::sample_by_sweeps(tiles, region, (number, sweeps), options, |_| {}, keep),
    })?;
    outcome.map_err(|error| match error {
        SampleError::NoTiling => bad_input(error),
        SampleError::TooLarge(_) => {
            PyMemoryError::new_err(format!("{error}; give `sweeps` for a Markov chain"))
        }
        SampleError::Stopped(Reason::Memory(_)) => PyMemoryError::new_err(error.to_string()),
        SampleError::Stopped(Reason::Deadline) => PyTimeoutError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    })?;
    drawn.iter().map(|tiling| py.check_signals().and_then(|()| to_array(py, tiling))).collect()
}
