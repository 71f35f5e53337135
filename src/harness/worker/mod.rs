//! The worker executables: each runs one sample, and replies with one line of JSON.

mod external;
mod measure;
mod protocol;

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use serde::Serialize;

use super::programs::{BUILD, Description, Programs, mixed_builds};
use crate::engine::{self, Code, Decision, Engine, Failure, Host};
use crate::input;
use crate::records::Status;
use crate::solver::Options;
use crate::wang::{Answer, Deadline, Problem};
pub(super) use protocol::{Reply, Request};

/// What a worker says before the exit status of a DIMACS solver that gave no answer. The controller looks for it.
pub(super) const ENDED_WITHOUT_ANSWER: &str =
    "the solver printed no `s` line or other answer, and ended with";

/// The `main` of `wangbench-native`.
pub fn native() -> ExitCode {
    serve(|| None, |request| run_engine(Engine::all(), request))
}

/// The `main` of `wangbench-sat`, which holds Kissat and drives DIMACS and FlatZinc solvers.
pub fn sat() -> ExitCode {
    serve(
        || {
            cfg_select! {
                feature = "kissat" => Some(crate::oracle::kissat::version().into()),
                _ => None,
            }
        },
        |request| match &request.encoding {
            Some(encoding) if !request.solver.is_empty() => external::measure(request, encoding),
            _ => run_engine(const { &engine::linked_into(Host::Sat) }, request),
        },
    )
}

/// The `main` of `wangbench-z3`.
#[cfg(feature = "z3")]
pub fn z3() -> ExitCode {
    serve(
        || Some(crate::oracle::z3::version()),
        |request| run_engine(const { &engine::linked_into(Host::Z3) }, request),
    )
}

/// `wangbench worker`: becomes the worker that holds the engine, so that a sample costs what it does in
/// that build's own `compare`. A `wangbench` that was copied away alone runs a native engine itself.
pub fn forward(arguments: Vec<OsString>) -> ExitCode {
    reply(arguments, |request| {
        let engine = Engine::named(engine_name(request)).map_err(Failure::broken)?;
        let program = Programs::beside_this_one().and_then(|programs| programs.worker(engine.host));
        if program.is_err() && engine.host == Host::Native {
            return run_engine(Engine::all(), request);
        }
        let request = Request { build: Some(BUILD.into()), ..request.clone() };
        Err(Failure::broken(
            Command::new(program.map_err(Failure::broken)?).args(request.to_arguments()).exec(),
        ))
    })
}

fn serve(
    library_version: fn() -> Option<String>,
    run: impl FnOnce(&Request) -> Result<Reply, Failure>,
) -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    if arguments == ["--describe"] {
        return print(&Description { build: BUILD.into(), library_version: library_version() });
    }
    reply(arguments, run)
}

fn reply(arguments: Vec<OsString>, run: impl FnOnce(&Request) -> Result<Reply, Failure>) -> ExitCode {
    let request = match Request::from_arguments(arguments) {
        Ok(request) => request,
        Err(cause) => {
            super::note(format_args!("error: {cause}"));
            return ExitCode::from(2);
        }
    };
    let result = match &request.build {
        Some(build) if build != BUILD => {
            Err(Failure::broken(mixed_builds(&std::env::current_exe().unwrap_or_default())))
        }
        _ => run(&request),
    };
    print(&result.unwrap_or_else(|failure| {
        let status = match failure {
            Failure::WrongTiling(_) | Failure::WrongAssignment | Failure::WrongProof(_) => Status::Wrong,
            Failure::OutOfMemory(_) => Status::Memout,
            Failure::Broken(_) => Status::Error,
        };
        Reply::new(status, Some(failure.to_string()))
    }))
}

fn print(line: &impl Serialize) -> ExitCode {
    let line = serde_json::to_string(line).expect("every key is a string") + "\n";
    if io::stdout().write_all(line.as_bytes()).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn engine_name(request: &Request) -> &str {
    request.engine.as_deref().unwrap_or(Engine::DEFAULT)
}

fn run_engine(table: &[Engine], request: &Request) -> Result<Reply, Failure> {
    let engine = Engine::find(table, engine_name(request)).map_err(Failure::broken)?;
    if let Some(flag) = request.tuning.first_flag().filter(|_| !engine.is_optimized) {
        return Err(Failure::Broken(format!("{flag} needs the optimized solver, not {}", engine.name)));
    }
    // The limits are the supervisor's business.
    let options = Options {
        threads: engine.threads(request.threads),
        settings: request.tuning.settings(),
        ..Options::default()
    };
    match engine.code {
        Code::Region(decide) if request.certify => {
            certify(request, |problem| decide(problem, &Options { proof: true, ..options }))
        }
        Code::Region(decide) => measure::region(request, |problem| decide(problem, &options)),
        Code::Formula(decide) => measure::formula(request, |formula| decide(formula, Deadline::NEVER)),
        Code::Elsewhere | Code::Needs(_) => {
            Err(Failure::Broken(format!("{} is in another worker; use `wangbench worker`", engine.name)))
        }
    }
}

/// Replies `UNSAT` only once the checker has accepted the proof.
fn certify(
    request: &Request,
    prove: impl FnOnce(&Problem) -> Result<Decision, Failure>,
) -> Result<Reply, Failure> {
    let problem = input::read_problem(&request.input).map_err(Failure::broken)?;
    let Decision { answer, reason, proof, .. } = prove(&problem)?;
    Ok(match (answer, proof) {
        (Answer::Unsat, Some(proof)) => {
            let stopped = engine::check_proof(&problem, &proof, &Options::default())?;
            assert_eq!(stopped, None, "a worker has no deadline of its own");
            Reply { proof_bytes: Some(proof.as_bytes().len() as u64), ..Reply::new(Status::Unsat, None) }
        }
        (Answer::Unsat, None) => return Err(Failure::broken("this engine writes no proofs")),
        (Answer::Sat(_), _) => Reply::new(Status::Sat, Some("it has a verified tiling".into())),
        (Answer::Unknown, _) => Reply::new(Status::Unknown, reason.map(|reason| reason.to_string())),
    })
}
