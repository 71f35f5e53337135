//! `wangbench generate`

use clap::ValueEnum;
use wangbench::families::{FAMILIES, Recipe, Size};
use wangbench::formula::{self, Family};

use crate::common::{Destination, Outcome};

/// Print a problem or a formula, the same on every machine and in every release
#[derive(clap::Args)]
#[command(after_help = list_of_families())]
pub struct Arguments {
    /// One of the families below, with values for its parameters, as in pack:T4
    #[arg(long)]
    family: String,
    /// A problem's width and height, as in 12x2000, or the side of a square
    #[arg(long, value_name = "WxH", required_unless_present = "variables", allow_negative_numbers = true)]
    size: Option<Size>,
    /// A formula's size: a multiple of 3, or for the thrash families 2 more than one
    #[arg(long, value_name = "N", conflicts_with = "size", allow_negative_numbers = true)]
    variables: Option<usize>,
    /// Which one of that family and size
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(Arguments { family, size, variables, seed, destination }: Arguments) -> Outcome {
    match (Family::named(&family), variables, size) {
        (Some(family), Some(variables), _) => {
            let formula = formula::generate(family, variables, seed)?;
            destination.write(&[], |out| {
                writeln!(
                    out,
                    "c wangbench generate --family {family} --variables {variables} --seed {seed}"
                )?;
                write!(out, "{formula}")
            })
        }
        (None, _, Some(size)) => {
            let recipe = Recipe { family, size, seed };
            let problem = recipe.problem()?;
            destination.write(&[], |out| problem.write_stated_json(&recipe.command(), out))
        }
        (Some(family), None, _) => {
            Err(format!("{family} is a family of formulas: give --variables, not --size").into())
        }
        (None, _, None) => {
            let names: Vec<String> = Family::value_variants().iter().map(Family::to_string).collect();
            Err(format!(
                "--variables is for the families of formulas ({}); a problem needs --size",
                names.join(", ")
            )
            .into())
        }
    }
}

fn list_of_families() -> String {
    let line = |name: &str, summary: &str| format!("  {name:<28}{summary}\n");
    let problems: String = FAMILIES.iter().map(|family| line(family.usage, family.summary)).collect();
    let formulas = Family::value_variants().iter().filter_map(Family::to_possible_value);
    let formulas: String = formulas
        .map(|value| line(value.get_name(), &value.get_help().cloned().unwrap_or_default().to_string()))
        .collect();
    format!(
        "Families of problems, with --size:\n{problems}\nFamilies of formulas, with --variables:\n{formulas}"
    )
}
