//! `wangbench verify`

use std::path::PathBuf;
use std::process::ExitCode;

use wangbench::input::{read_problem, read_tiling};
use wangbench::wang::verify;

use crate::common::{Outcome, input_path, print};

/// Check a tiling: exit 0 if it is valid, or 1 with the first fault
#[derive(clap::Args)]
pub struct Arguments {
    /// A .cm13 formula or a .json problem
    #[arg(value_parser = input_path())]
    file: PathBuf,
    /// A tiling file
    #[arg(value_parser = input_path())]
    tiling: PathBuf,
}

pub fn run(arguments: Arguments) -> Outcome {
    let problem = read_problem(&arguments.file)?;
    let verdict = verify(&problem.tiles, &problem.region, &read_tiling(&arguments.tiling)?);
    print(|out| match &verdict {
        Ok(()) => writeln!(out, "valid"),
        Err(fault) => writeln!(out, "invalid: {fault}"),
    })?;
    Ok(if verdict.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
