//! `wangbench reduce`

use std::path::PathBuf;

use crate::common::{Destination, Outcome, input_path, read_problem};

/// Print a formula's region, or a problem of pieces or symbols, as a problem of plain tiles
#[derive(clap::Args)]
pub struct Arguments {
    /// A .cm13 formula, a .json problem or the name of a corpus case
    #[arg(value_parser = input_path())]
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(Arguments { file: path, destination }: Arguments) -> Outcome {
    let problem = read_problem(&path)?;
    destination.write(&[&path], |out| problem.write_json(out))
}
