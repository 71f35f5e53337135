//! `wangbench export`

use std::path::PathBuf;

use wangbench::oracle::cnf::Cnf;
use wangbench::oracle::flatzinc::{FlatZinc, Table};

use crate::common::{Destination, Outcome, input_path, read_problem};

/// Print a region as DIMACS CNF or FlatZinc, which is satisfiable exactly when the region has a tiling
#[derive(clap::Args)]
pub struct Arguments {
    /// A .cm13 formula, a .json problem or a corpus case
    #[arg(value_parser = input_path())]
    file: PathBuf,
    /// The language to write
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    format: Format,
    /// For FlatZinc: the solver's own table predicate, such as chuffed_table_int [default: array_int_element, which every solver has]
    #[arg(long, value_name = "PREDICATE")]
    table: Option<Table>,
    /// For DIMACS: give each tiling exactly one model, so that a model counter counts the tilings
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Clauses, for a SAT solver
    #[default]
    Dimacs,
    /// A variable for each edge and a table for each cell, for a constraint solver
    Flatzinc,
}

pub fn run(Arguments { file, format, table, exact, destination }: Arguments) -> Outcome {
    if table.is_some() && format != Format::Flatzinc {
        return Err("--table needs --format flatzinc".into());
    }
    if exact && format != Format::Dimacs {
        return Err("--exact needs --format dimacs".into());
    }
    let problem = read_problem(&file)?;
    match format {
        Format::Dimacs => {
            let encode = if exact { Cnf::exact } else { Cnf::new };
            let cnf = encode(&problem.tiles, &problem.region)?;
            destination.write(&[&file], |out| cnf.write_dimacs(out))
        }
        Format::Flatzinc => {
            let model = FlatZinc::new(&problem.tiles, &problem.region);
            destination.write(&[&file], |out| model.write(&table.unwrap_or_default(), out))
        }
    }
}
