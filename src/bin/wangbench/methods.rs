//! `wangbench methods`

use std::io::{self, Write};
use std::process::ExitCode;

use wangbench::solver::{Method, Settings};

use crate::common::{Outcome, print};

/// List the optimized solver's methods and options, as `solve --only`, `--without` and `--option` name them
#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(Arguments {}: Arguments) -> Outcome {
    let methods = Method::ALL.iter().map(|method| [method.to_string(), method.help().into()]);
    let options = Settings::options().into_iter().map(|option| {
        let kind = if option.is_integer { "whole, " } else { "" };
        let range = format!("{kind}{} to {}", short(*option.range.start()), short(*option.range.end()));
        [option.name.to_string(), short(option.default), range, option.help.into()]
    });
    print(|out| {
        write_table(out, ["Method", "What it does"], methods)?;
        writeln!(out)?;
        write_table(out, ["Option", "Default", "Range", "What it sets"], options)
    })?;
    Ok(ExitCode::SUCCESS)
}

/// The number as `--option` reads it, with an exponent if that saves several digits.
fn short(number: f64) -> String {
    let (plain, scientific) = (number.to_string(), format!("{number:e}"));
    if scientific.len() + 3 < plain.len() { scientific } else { plain }
}

fn write_table<const COLUMNS: usize>(
    out: &mut dyn Write,
    headers: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> io::Result<()> {
    let rows: Vec<_> = std::iter::once(headers.map(String::from)).chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    for row in &rows {
        let padded = (0..COLUMNS).map(|column| format!("{:1$}", row[column], width(column)));
        writeln!(out, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}
