//! `wangbench classify`

use std::error::Error;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use wangbench::engine::available_threads;
use wangbench::harness::{parse_threads, parse_timeout};
use wangbench::output::OutputFile;
use wangbench::plane::{Class, SetLine, SetLines, classify, classify_batch};
use wangbench::solver::Options;
use wangbench::wang::{Deadline, SideOrder};

use crate::common::{Outcome, input_path, note, output_path, print, read_tile_set};
use crate::stream::stream;

/// Say whether a tile set is periodic or finite, as one line of JSON
#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in set, a problem file, or a text file with four colours for each tile
    #[arg(value_parser = input_path(), required_unless_present = "batch")]
    tiles: Option<PathBuf>,
    /// The order of the sides in a text file, such as NESW, ENWS (slabbe) or NSWE (meyerphi/tiling)
    #[arg(long, value_name = "SIDES")]
    order: Option<SideOrder>,
    /// Answer unknown after this long for a set, which may be a fraction
    #[arg(long, value_name = "S", default_value = "10", value_parser = parse_timeout, allow_negative_numbers = true)]
    timeout_seconds: Duration,
    /// Write the torus, or the largest square found, to this file
    #[arg(long, short, value_name = "TILING", value_parser = output_path())]
    output: Option<PathBuf>,
    /// For a finite set, write the proof that the next square has no tiling to this file
    #[arg(long, value_name = "PROOF", value_parser = output_path())]
    proof: Option<PathBuf>,
    /// Classify the set on each line of this file, written as {"tiles": ...}; an "id" is passed through
    #[arg(long, value_name = "FILE", value_parser = input_path(), conflicts_with_all = ["tiles", "order", "output", "proof"])]
    batch: Option<PathBuf>,
    /// How many sets of the batch to work on at once [default: the CPUs that this process may use]
    #[arg(long, value_name = "N", conflicts_with = "tiles", value_parser = parse_threads, allow_negative_numbers = true)]
    threads: Option<NonZeroUsize>,
}

pub fn run(arguments: Arguments) -> Outcome {
    match (&arguments.tiles, &arguments.batch) {
        (Some(name), _) => classify_one(name, &arguments)?,
        (_, Some(file)) => classify_lines(file, &arguments)?,
        (None, None) => unreachable!("one of them is required"),
    }
    Ok(ExitCode::SUCCESS)
}

fn classify_one(name: &Path, arguments: &Arguments) -> Outcome<()> {
    let tiles = read_tile_set(name, arguments.order)?;
    let prepare =
        |path: &Option<PathBuf>| path.as_deref().map(|path| OutputFile::prepare(path, &[name])).transpose();
    let (tiling_file, proof_file) = (prepare(&arguments.output)?, prepare(&arguments.proof)?);
    if let Some((tiling_file, proof_file)) = tiling_file.as_ref().zip(proof_file.as_ref()) {
        proof_file.check_apart_from(tiling_file)?;
    }
    let options = Options::until(Deadline::after(arguments.timeout_seconds));
    let class = classify(&tiles, &options)?;

    // The files are saved even if nobody reads the class.
    let printed = print(|out| writeln!(out, "{class}"));
    match (tiling_file, class.tiling()) {
        (Some(file), Some(tiling)) => file.write(|out| tiling.write_json(out))?,
        (Some(_), None) => note("nothing was tiled, so the file of --output was not written"),
        (None, _) => {}
    }
    match (proof_file, &class) {
        (Some(file), Class::Finite { proof, .. }) => file.write(|out| out.write_all(proof.as_bytes()))?,
        (Some(_), _) => note("only a finite set has a proof, so the file of --proof was not written"),
        (None, _) => {}
    }
    Ok(printed?)
}

fn classify_lines(file: &Path, arguments: &Arguments) -> Outcome<()> {
    let mut sets = SetLines::open(file)?.peekable();
    if sets.peek().is_none() {
        note(format_args!("{}: the batch holds no set", file.display()));
    }
    let threads = arguments.threads.unwrap_or_else(available_threads);
    let options = Options { threads, ..Options::default() };
    // The classes come back in the order of the lines, so the ids can wait for them in a queue.
    let (read_ids, waiting_ids) = mpsc::channel();
    let sets = sets.inspect(move |line| _ = read_ids.send(line.as_ref().ok().and_then(SetLine::id)));
    stream(|lines| {
        let classified: Result<(), Box<dyn Error + Send + Sync>> = classify_batch(
            sets,
            |line| {
                Ok(line
                    .and_then(|line| line.tile_set())
                    .map_err(|error| format!("{}: {error}", file.display()))?)
            },
            Some(arguments.timeout_seconds),
            &options,
            move |class| {
                let id = waiting_ids.recv().expect("a line is read before it is classified");
                Ok(lines.print(|text| match &id {
                    Some(id) => {
                        writeln!(text, r#"{{"id": {id}, {}"#, class.to_string().trim_start_matches('{'))
                    }
                    None => writeln!(text, "{class}"),
                })?)
            },
        );
        classified.map_err(|error| error as _)
    })
}
