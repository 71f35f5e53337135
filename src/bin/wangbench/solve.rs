//! `wangbench solve`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use wangbench::engine::{Engine, Tuning};
use wangbench::harness::{self, Progress, ProofFormat, SolveOptions, Solved, Witness};
use wangbench::input::InputError;
use wangbench::output::OutputFile;
use wangbench::wang::Answer;

use crate::common::{
    Outcome, abandon_after, input_path, note, output_path, print, read_input, write_assignment,
};

/// Decide a formula or a problem: exit 10 if satisfiable, 20 if not, 0 if unknown
#[derive(clap::Args)]
pub struct Arguments {
    /// A .cm13 formula, a .json problem, or the name of a corpus case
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
    /// Find a varied tiling, steered by the set's weights: the same for the same seed on one thread, unless memory is short
    #[arg(long, value_name = "S", value_parser = parse_seed, allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Answer UNSAT only with a proof that the checker has accepted, and write that to this file
    #[arg(long, value_name = "PROOF", value_parser = output_path())]
    proof: Option<PathBuf>,
    /// How to write the proof
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t, requires = "proof")]
    proof_format: ProofFormat,
    /// Say on standard error what each method did
    #[arg(long)]
    statistics: bool,
    #[command(flatten)]
    tuning: Tuning,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { file, timeout_seconds: timeout, output, threads, seed, proof, tuning, .. } = &arguments;
    let engine = choose_engine(arguments.engine.as_deref(), *threads)?;
    let optimized_only = seed.map(|_| "--seed").or(proof.as_ref().map(|_| "--proof")).or(tuning.first_flag());
    if let Some(flag) = optimized_only.filter(|_| !engine.is_optimized) {
        return Err(format!("{flag} needs native-optimized or native-parallel, not {}", engine.name).into());
    }
    if arguments.proof_format == ProofFormat::Drat && tuning.selects_methods() {
        return Err(
            "--proof-format drat runs only the method `cdcl`, so it takes no --only or --without".into()
        );
    }
    let input = read_input(file)?;
    let prepare =
        |path: &Option<PathBuf>| path.as_deref().map(|path| OutputFile::prepare(path, &[file])).transpose();
    let (tiling_file, proof_file) = (prepare(output)?, prepare(proof)?);
    if let (Some(tiling_file), Some(proof_file)) = (&tiling_file, &proof_file) {
        proof_file.check_apart_from(tiling_file)?;
    }

    let progress = Progress::on_terminal();
    let options = SolveOptions {
        timeout: *timeout,
        threads: *threads,
        needs_tiling: tiling_file.is_some(),
        seed: *seed,
        proof: proof_file.is_some().then_some(arguments.proof_format),
        tuning: tuning.clone(),
        observer: progress.as_ref().map(Progress::observer),
    };
    let solved = match abandon_after(*timeout, move || harness::solve(engine, &input, &options))? {
        Some(Err(harness::Error::Region(cause))) => return Err(InputError::new(file, cause).into()),
        Some(solved) => solved?,
        None => Solved::timed_out(),
    };
    drop(progress);
    if let (Some(refutation), Some(proof_file)) = (&solved.refutation, proof_file) {
        refutation.save(proof_file)?;
    }

    // The tiling is saved even if nobody reads the verdict.
    let printed = print(|out| write_verdict(out, &solved.answer));
    explain(&solved, &arguments);
    if let (Answer::Sat(Witness { tiling: Some(tiling), .. }), Some(tiling_file)) =
        (&solved.answer, tiling_file)
    {
        tiling_file.write(|out| tiling.write_json(out))?;
    }
    printed?;
    Ok(ExitCode::from(match solved.answer {
        Answer::Sat(_) => 10,
        Answer::Unsat => 20,
        Answer::Unknown => 0,
    }))
}

/// Says on standard error what the verdict alone does not.
fn explain(solved: &Solved, arguments: &Arguments) {
    match (&solved.answer, &solved.cause) {
        (Answer::Unknown, Some(reason)) => note(format_args!("unknown: {reason}")),
        (_, Some(contradiction)) => note(format_args!("no tiling: {contradiction}")),
        (_, None) => {}
    }
    if let Some(path) = arguments.output.as_ref().filter(|_| !matches!(solved.answer, Answer::Sat(_))) {
        note(format_args!("no tiling was found, so {} was not written", path.display()));
    }
    if let Some(path) = arguments.proof.as_ref().filter(|_| solved.refutation.is_none()) {
        note(format_args!("the answer is not UNSAT, so {} was not written", path.display()));
    }
    if arguments.statistics {
        note(
            solved
                .statistics
                .as_deref()
                .unwrap_or("there are no statistics: only a native engine that ends by itself gives them"),
        );
    }
}

pub fn parse_seed(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("write a whole number from 0 to {}", u64::MAX))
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
            writeln!(out, "s SATISFIABLE")?;
            write_assignment(out, values)
        }
    }
}
