//! `wangbench sample`

use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use wangbench::sample::{ChainProgress, SampleError, sample, sample_by_sweeps};
use wangbench::solver::{Options, Reason};
use wangbench::wang::{Problem, Tiling};

use crate::common::{Outcome, abandon_after, input_path, note, read_problem};
use crate::count::{Limits, Status};
use crate::solve::parse_seed;
use crate::stream::stream;

/// Print random tilings, one on a line, each with a probability in proportion to its weight
#[derive(clap::Args)]
pub struct Arguments {
    /// A .cm13 formula, a .json problem or the name of a corpus case
    #[arg(value_parser = input_path())]
    file: PathBuf,
    /// The same seed gives the same tilings
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_seed, allow_negative_numbers = true)]
    seed: u64,
    /// How many tilings to draw
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true)]
    number: usize,
    /// Draw from a Markov chain, with K sweeps before each tiling, where the region is too large to sample exactly
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    sweeps: Option<NonZeroU64>,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(Arguments { file, seed, number, sweeps, limits }: Arguments) -> Outcome {
    let Problem { tiles, region } = read_problem(&file)?;
    let status = Arc::new(Status::new());
    let (options, shown) = (Options { seed: Some(seed), ..limits.options(&status) }, status.clone());
    let sampled = stream(|lines| {
        // A failure to print is reported when the stream ends.
        let print = move |tiling: &Tiling| {
            lines.print_tiling(tiling).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        Ok(abandon_after(limits.timeout_seconds, move || match sweeps {
            None => sample(&tiles, &region, number, &options, |progress| shown.show(progress), print),
            Some(sweeps) => {
                let report = |progress| show_chain(progress, number as f64 * sweeps.get() as f64, &shown);
                sample_by_sweeps(&tiles, &region, (number, sweeps), &options, report, print)
            }
        })?)
    });
    status.clear();
    match sampled?.unwrap_or(Err(Reason::Deadline.into())) {
        Ok(()) => return Ok(ExitCode::SUCCESS),
        Err(error @ SampleError::FailedCheck) => return Err(error.into()),
        Err(error @ SampleError::TooLarge(_)) => {
            note(format_args!("{error}; use --sweeps K for a Markov chain"))
        }
        Err(error @ SampleError::Stopped(Reason::Deadline)) if sweeps.is_none() => {
            note(format_args!("{error} (see --timeout-seconds, or use --sweeps K for a Markov chain)"))
        }
        Err(error @ SampleError::Stopped(Reason::Deadline)) => {
            note(format_args!("{error} (see --timeout-seconds)"))
        }
        Err(error) => note(error),
    }
    Ok(ExitCode::FAILURE)
}

fn show_chain(ChainProgress { sweeps, window, .. }: ChainProgress, all_sweeps: f64, status: &Status) {
    if sweeps == 0 {
        note("these tilings come from a Markov chain, so they are neither exact nor independent");
    }
    status.say(|| {
        format!(
            "sweep {sweeps} with windows of side {window}, {}",
            status.forecast(sweeps as f64 / all_sweeps)
        )
    });
}
