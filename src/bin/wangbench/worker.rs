//! `wangbench worker`

use std::ffi::OsString;

use crate::common::Outcome;

/// Time one sample for another build's `compare --worker NAME='path/to/wangbench worker'`
#[derive(clap::Args)]
pub struct Arguments {
    /// Optionally --engine NAME, --threads N, --only M,…, --without M,… and --option NAME=VALUE; `compare` appends the rest
    #[arg(allow_hyphen_values = true, value_name = "FLAGS")]
    flags: Vec<OsString>,
}

pub fn run(arguments: Arguments) -> Outcome {
    Ok(wangbench::harness::worker::forward(arguments.flags))
}

pub fn supervise() -> Outcome {
    wangbench::harness::supervise()?;
    Ok(std::process::ExitCode::SUCCESS)
}
