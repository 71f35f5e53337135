//! `wangbench verify`

use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;
use wangbench::check::proof::{Limits, Refusal, check_with};
use wangbench::input::read_tiling;
use wangbench::output::OutputFile;
use wangbench::proof::{Core, DEFAULT_SHRINKING_TIME, core_with};
use wangbench::solver::{Memory, Options};
use wangbench::wang::{Problem, Region, verify, verify_plainly};

use crate::common::{Outcome, input_path, note, output_path, print, read_problem};

/// Check a tiling, or a proof that there is none: exit 0 if it is valid, or 1 with the first fault
#[derive(clap::Args)]
pub struct Arguments {
    /// A .cm13 formula, a .json problem, or the name of a corpus case
    #[arg(value_parser = input_path())]
    file: PathBuf,
    /// A tiling file
    #[arg(value_parser = input_path(), required_unless_present = "proof", conflicts_with_all = ["proof", "core"])]
    tiling: Option<PathBuf>,
    /// Check the tiling cell by cell, without vector instructions
    #[arg(long, conflicts_with = "proof")]
    plain: bool,
    /// Check this proof, from `solve --proof`, that there is no tiling
    #[arg(long, value_name = "PROOF", value_parser = input_path())]
    proof: Option<PathBuf>,
    /// Also save a problem file with as few of the cells, colours and pins as still leave no tiling
    #[arg(long, value_name = "CORE", requires = "proof", value_parser = output_path())]
    core: Option<PathBuf>,
    /// Shrink the core by solving again for about this long at most; 0 keeps all that the proof needs [default: 20]
    #[arg(long, value_name = "S", requires = "core", value_parser = parse_seconds, allow_negative_numbers = true)]
    shrink_seconds: Option<Duration>,
}

pub fn run(arguments: Arguments) -> Outcome {
    let problem = read_problem(&arguments.file)?;
    let Some(proof) = &arguments.proof else {
        let tiling = read_tiling(&arguments.tiling.expect("a tiling is required without a proof"))?;
        let verify = if arguments.plain { verify_plainly } else { verify };
        return report(verify(&problem.tiles, &problem.region, &tiling));
    };
    let core_file = arguments.core.as_ref().map(|core| OutputFile::prepare(core, &[&arguments.file, proof]));
    let core_file = core_file.transpose()?;
    let shrinking_time =
        core_file.is_some().then(|| arguments.shrink_seconds.unwrap_or(DEFAULT_SHRINKING_TIME));
    match check(&problem, proof, shrinking_time) {
        Ok(core) => {
            if let Some((core, file)) = core.zip(core_file) {
                let summary = summary(&core, &problem.region);
                file.write(|out| Problem { tiles: problem.tiles, region: core.region }.write_json(out))?;
                note(summary);
                // A problem file on standard output must stay one.
                if arguments.core.as_deref() == Some(Path::new("/dev/stdout")) {
                    return Ok(ExitCode::SUCCESS);
                }
            }
            report(Ok::<(), Refusal>(()))
        }
        Err(fault @ Refusal::Invalid { .. }) => report(Err(fault)),
        Err(refusal) => Err(format!("{}: {refusal}", proof.display()).into()),
    }
}

/// Checks the proof in a file, and returns its core if there is a time for shrinking one.
fn check(problem: &Problem, path: &Path, shrinking_time: Option<Duration>) -> Result<Option<Core>, Refusal> {
    let Problem { tiles, region } = problem;
    let text = BufReader::with_capacity(1 << 16, DecodeReaderBytesBuilder::new().build(File::open(path)?));
    match shrinking_time {
        Some(time) => core_with(tiles, region, text, &Options::default(), time).map(Some),
        None => check_with(tiles, region, text, &Limits::new(Memory::default())).map(|()| None),
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("write a number of seconds, such as 30 or 0.5")
}

fn summary(core: &Core, whole: &Region) -> String {
    let share = |count: fn(&Region) -> u64| format!("{} of {}", count(&core.region), count(whole));
    format!(
        "core: {} cells, {} pins, {} prescribed colours; {}",
        share(Region::active_cells),
        share(|region| region.pins().len() as u64),
        share(|region| region.colored_sides().count() as u64),
        core.minimality,
    )
}

fn report(verdict: Result<(), impl Display>) -> Outcome {
    print(|out| match &verdict {
        Ok(()) => writeln!(out, "valid"),
        Err(fault) => writeln!(out, "invalid: {fault}"),
    })?;
    Ok(if verdict.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
