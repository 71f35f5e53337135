//! `wangbench count`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use wangbench::count::{BigUint, CountError, count};
use wangbench::input::read_problem;
use wangbench::wang::Deadline;

use crate::common::{Outcome, input_path, note, print};

/// Print the exact number of tilings; exit 1 with nothing printed if it stays unknown
#[derive(clap::Args)]
pub struct Arguments {
    /// A .cm13 formula or a .json problem
    #[arg(value_parser = input_path())]
    file: PathBuf,
    /// Print N if there are more tilings than that
    #[arg(long, value_name = "N")]
    limit: Option<BigUint>,
    /// Give up after this long; may be fractional
    #[arg(long, value_name = "S")]
    timeout_seconds: Option<f64>,
}

pub fn run(Arguments { file, limit, timeout_seconds }: Arguments) -> Outcome {
    let deadline = timeout_seconds.map(Duration::from_secs_f64).map_or(Deadline::NEVER, Deadline::after);
    let problem = read_problem(&file)?;
    match count(&problem.tiles, &problem.region, limit.as_ref(), deadline) {
        Ok(tilings) => {
            print(|out| writeln!(out, "{tilings}"))?;
            Ok(ExitCode::SUCCESS)
        }
        Err(error) => {
            let flag =
                if matches!(error, CountError::TimedOut { .. }) { "--timeout-seconds" } else { "--limit" };
            note(format_args!("unknown: {error} (see {flag})"));
            Ok(ExitCode::FAILURE)
        }
    }
}
