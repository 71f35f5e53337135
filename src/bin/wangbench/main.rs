//! The `wangbench` command: argument parsing and exit codes. Each subcommand has a file with its
//! `Arguments` and a `run` that returns an [`Outcome`](common::Outcome).

mod allocator;
mod classify;
mod common;
mod compare;
mod count;
mod export;
mod generate;
mod list;
mod methods;
mod patterns;
mod reduce;
mod render;
mod report;
mod sample;
mod solve;
mod stream;
mod tiles;
mod verify;
mod worker;

use std::process::ExitCode;

use clap::Parser;

/// Solve Wang-tiling problems and Yang–Zhang regions, and compare solvers on them
#[derive(Parser)]
#[command(name = "wangbench", version)]
enum Command {
    Compare(Box<compare::Arguments>),
    Solve(solve::Arguments),
    Methods(methods::Arguments),
    Count(count::Arguments),
    List(list::Arguments),
    Sample(sample::Arguments),
    Classify(classify::Arguments),
    Patterns(patterns::Arguments),
    Tiles(tiles::Arguments),
    Export(export::Arguments),
    Generate(generate::Arguments),
    Reduce(reduce::Arguments),
    Render(render::Arguments),
    Report(report::Arguments),
    Diff(report::DiffArguments),
    Verify(verify::Arguments),
    Worker(worker::Arguments),
    /// Started by `compare` and `solve`, to run their workers
    #[command(hide = true)]
    Supervise,
}

fn main() -> ExitCode {
    let command = Command::parse();
    // A worker is measured, so its allocator is left as it is.
    if !matches!(command, Command::Worker(_)) {
        allocator::fit_to_address_space();
    }
    common::exit_code(match command {
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Solve(arguments) => solve::run(arguments),
        Command::Methods(arguments) => methods::run(arguments),
        Command::Count(arguments) => count::run(arguments),
        Command::List(arguments) => list::run(arguments),
        Command::Sample(arguments) => sample::run(arguments),
        Command::Classify(arguments) => classify::run(arguments),
        Command::Patterns(arguments) => patterns::run(arguments),
        Command::Tiles(arguments) => tiles::run(arguments),
        Command::Export(arguments) => export::run(arguments),
        Command::Generate(arguments) => generate::run(arguments),
        Command::Reduce(arguments) => reduce::run(arguments),
        Command::Render(arguments) => render::run(arguments),
        Command::Report(arguments) => report::run(arguments),
        Command::Diff(arguments) => report::diff(arguments),
        Command::Verify(arguments) => verify::run(arguments),
        Command::Worker(arguments) => worker::run(arguments),
        Command::Supervise => worker::supervise(),
    })
}
