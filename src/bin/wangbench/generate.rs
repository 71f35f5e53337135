//! `wangbench generate`

use wangbench::formula::{Family, generate};

use crate::common::{Destination, Outcome};

/// Print a formula with a known answer, the same on every machine and in every release
#[derive(clap::Args)]
pub struct Arguments {
    /// The kind of formula
    #[arg(long)]
    family: Family,
    /// Its size: a multiple of 3, or for the thrash families 2 more than one
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    variables: usize,
    /// Which planted or refuted formula of that size
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(Arguments { family, variables, seed, destination }: Arguments) -> Outcome {
    let formula = generate(family, variables, seed)?;
    destination.write(&[], |out| {
        writeln!(out, "c wangbench generate --family {family} --variables {variables} --seed {seed}")?;
        write!(out, "{formula}")
    })
}
