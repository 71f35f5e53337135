//! `wangbench solve`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use wangbench::engine::Engine;
use wangbench::harness::{self, SolveOptions, Witness};
use wangbench::input::{Input, InputError};
use wangbench::output::OutputFile;
use wangbench::wang::Answer;

use crate::common::{Outcome, abandon_after, input_path, note, output_path, print};

/// Decide a formula or a problem: exit 10 if satisfiable, 20 if not, 0 if unknown
#[derive(clap::Args)]
pub struct Arguments {
    /// A .cm13 formula or a .json problem
    #[arg(value_parser = input_path())]
    file: PathBuf,
    /// An engine from `wangbench compare --list` [default: native-optimized, or with --threads the parallel one]
    #[arg(long, value_name = "E")]
    engine: Option<String>,
    /// Answer UNKNOWN after this long, which may be a fraction
    #[arg(long, value_name = "S", value_parser = harness::parse_timeout, allow_negative_numbers = true)]
    timeout_seconds: Option<Duration>,
    /// Write the verified tiling to this file
    #[arg(long, short, value_name = "TILING", value_parser = output_path())]
    output: Option<PathBuf>,
    /// Threads of the parallel engine [default: the CPUs that this process may use]
    #[arg(long, value_name = "N", value_parser = harness::parse_threads, allow_negative_numbers = true)]
    threads: Option<NonZeroUsize>,
}

pub fn run(Arguments { file, engine, timeout_seconds: timeout, output, threads }: Arguments) -> Outcome {
    let engine = choose_engine(engine.as_deref(), threads)?;
    let input = Input::read(&file)?;
    let tiling_file = output.as_deref().map(|path| OutputFile::prepare(path, &[&file])).transpose()?;
    let options = SolveOptions { timeout, threads, needs_tiling: tiling_file.is_some() };
    let solved = abandon_after(timeout, move || harness::solve(engine, &input, options))?;
    let answer = match solved.unwrap_or(Ok(Answer::Unknown)) {
        Err(harness::Error::Region(cause)) => return Err(InputError::new(&file, cause).into()),
        answer => answer?,
    };
    // The tiling is saved even if nobody reads the verdict.
    let printed = print(|out| write_verdict(out, &answer));
    if let Some((path, tiling_file)) = output.zip(tiling_file) {
        match &answer {
            Answer::Sat(Witness { tiling: Some(tiling), .. }) => {
                tiling_file.write(|out| tiling.write_json(out))?
            }
            _ => note(format_args!("no tiling was found, so {} was not written", path.display())),
        }
    }
    printed?;
    Ok(ExitCode::from(match answer {
        Answer::Sat(_) => 10,
        Answer::Unsat => 20,
        Answer::Unknown => 0,
    }))
}

fn choose_engine(name: Option<&str>, threads: Option<NonZeroUsize>) -> Outcome<&'static Engine> {
    let wants_threads = threads.is_some_and(|threads| threads.get() > 1);
    let parallel = Engine::all().iter().find(|engine| wants_threads && engine.is_parallel);
    let engine = Engine::named(name.or(parallel.map(|engine| engine.name)).unwrap_or(Engine::DEFAULT))?;
    if wants_threads && !engine.is_parallel {
        note(format_args!("{} runs on one thread, whatever --threads says", engine.name));
    }
    Ok(engine)
}

/// The `s` and `v` lines of the SAT competitions.
fn write_verdict(out: &mut dyn Write, answer: &Answer<Witness>) -> io::Result<()> {
    match answer {
        Answer::Unknown => writeln!(out, "s UNKNOWN"),
        Answer::Unsat => writeln!(out, "s UNSATISFIABLE"),
        Answer::Sat(Witness { assignment: None, .. }) => writeln!(out, "s SATISFIABLE"),
        Answer::Sat(Witness { assignment: Some(values), .. }) => {
            write!(out, "s SATISFIABLE\nv")?;
            for (variable, &value) in (1_i64..).zip(values) {
                write!(out, " {}", if value { variable } else { -variable })?;
            }
            writeln!(out, " 0")
        }
    }
}
