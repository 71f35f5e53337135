//! One verified answer from any engine, as `wangbench solve` gives it.

use std::borrow::Cow;
use std::fs;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::process::Job;
use super::programs::{BUILD, Programs};
use super::refutation::{ProofFormat, Refutation};
use super::worker::Request;
use super::{Error, machine, verdict, write_file};
use crate::engine::{self, Code, Decision, Engine, Failure, Host, Tuning};
use crate::formula::Formula;
use crate::input::{self, Input, InputCause};
use crate::records::{Scope, Status};
use crate::reduction::{Reduction, read_assignment};
use crate::solver::{self, Contradiction, Memory, Observer, Reason};
use crate::wang::{Answer, Deadline, Problem, Tiling};

/// The settings of [`solve`].
#[derive(Clone, Debug, Default)]
pub struct SolveOptions {
    /// When to give up.
    pub timeout: Option<Duration>,
    /// For a parallel engine; by default the CPUs that this process may use.
    pub threads: Option<NonZeroUsize>,
    /// Whether to extend the assignment of a formula engine to a tiling.
    pub needs_tiling: bool,
    /// For the optimized solver: asks for a varied tiling.
    pub seed: Option<u64>,
    /// For the optimized solver: asks for a proof of UNSAT.
    pub proof: Option<ProofFormat>,
    /// For the optimized solver: its methods and options.
    pub tuning: Tuning,
    /// For the optimized solver: hears of its progress.
    pub observer: Option<Arc<dyn Observer>>,
}

/// An answer, and what else there is to say.
#[derive(Clone, Debug)]
pub struct Solved {
    /// The verdict.
    pub answer: Answer<Witness>,
    /// Why it is unknown, or the plain contradiction that makes it UNSAT.
    pub cause: Option<String>,
    /// For UNSAT, if it was asked for.
    pub refutation: Option<Refutation>,
    /// What the engine counted, as text.
    pub statistics: Option<String>,
}

impl Solved {
    /// No answer, since the time ran out.
    pub fn timed_out() -> Self {
        Self::new(Answer::Unknown, Some(Reason::Deadline))
    }

    fn new(answer: Answer<Witness>, reason: Option<Reason>) -> Self {
        let cause = matches!(answer, Answer::Unknown).then(|| match reason {
            Some(Reason::Deadline) => format!("{} (see --timeout-seconds)", Reason::Deadline),
            Some(reason) => reason.to_string(),
            None => "the engine gave up".into(),
        });
        Self { answer, cause, refutation: None, statistics: None }
    }
}

/// A checked solution.
#[derive(Clone, Debug)]
pub struct Witness {
    /// `None` only from a formula engine, without [`SolveOptions::needs_tiling`].
    pub tiling: Option<Tiling>,
    /// For a formula, the values of its variables.
    pub assignment: Option<Vec<bool>>,
}

/// Decides `input`, and checks the witness.
///
/// A native engine runs in this process. Any other runs in its worker, which is killed at the timeout, so
/// the running executable must be `wangbench`; a library user calls [`crate::oracle`] instead.
pub fn solve(engine: &Engine, input: &Input, options: &SolveOptions) -> Result<Solved, Error> {
    let blame = |failure: Failure| Error::Engine { engine: engine.name, failure };
    let problem = match input {
        Input::Formula(formula) if engine.decides_formula => {
            return solve_formula(engine, formula, input, options);
        }
        Input::Problem(_) if engine.decides_formula => {
            return Err(blame(Failure::broken(InputCause::NotAFormula)));
        }
        Input::Formula(formula) => Cow::Owned(Reduction::new(formula)?.problem),
        Input::Problem(problem) => Cow::Borrowed(problem),
    };
    let solver_options = solver::Options {
        threads: engine.threads(options.threads),
        seed: options.seed,
        proof: options.proof.is_some(),
        observer: options.observer.clone(),
        settings: options.proof.unwrap_or_default().restrict(options.tuning.settings()),
        ..solver::Options::until(options.timeout.map_or(Deadline::NEVER, Deadline::after))
    };
    let decision = match engine.code {
        Code::Region(decide) => decide(&problem, &solver_options),
        _ => {
            let read = |path: &Path| input::read_tiling(path).map_err(Failure::broken);
            let (answer, reason) = in_worker(engine, input, options, read)?;
            engine::verified(&problem, Decision { reason, ..answer.into() })
        }
    };
    let decision = decision.map_err(blame)?;
    let statistics = match (decision.statistics, decision.decisions.zip(decision.backtracks)) {
        (Some(by_method), _) => Some(by_method.to_string()),
        (None, counts) => {
            counts.map(|(decisions, conflicts)| format!("{decisions} decisions, {conflicts} conflicts"))
        }
    };
    let assignment = match (input, &decision.answer) {
        (Input::Formula(formula), Answer::Sat(tiling)) => {
            let assignment = read_assignment(tiling).filter(|assignment| formula.is_satisfied_by(assignment));
            Some(assignment.ok_or_else(|| blame(Failure::WrongAssignment))?)
        }
        _ => None,
    };
    let answer = decision.answer.map(|tiling| Witness { tiling: Some(tiling), assignment });
    let mut solved = Solved { statistics, ..Solved::new(answer, decision.reason) };
    if let Answer::Unsat = solved.answer {
        if let Input::Problem(Problem { tiles, region }) = input {
            solved.cause = Contradiction::find(tiles, region).map(|found| found.describe(tiles, region));
        }
        if let Some(format) = options.proof {
            let proof =
                decision.proof.ok_or_else(|| blame(Failure::broken("this engine writes no proofs")))?;
            match Refutation::new(&problem, proof, format, &solver_options).map_err(blame)? {
                Ok(refutation) => solved.refutation = Some(refutation),
                Err(reason) => {
                    solved =
                        Solved { statistics: solved.statistics, ..Solved::new(Answer::Unknown, Some(reason)) }
                }
            }
        }
    }
    Ok(solved)
}

fn solve_formula(
    engine: &Engine,
    formula: &Formula,
    input: &Input,
    options: &SolveOptions,
) -> Result<Solved, Error> {
    let read = |path: &Path| {
        serde_json::from_slice(&fs::read(path).map_err(Failure::broken)?).map_err(Failure::broken)
    };
    let (answer, reason) = in_worker(engine, input, options, read)?;
    let answer =
        engine::checked(formula, answer).map_err(|failure| Error::Engine { engine: engine.name, failure })?;
    let tiling = match &answer {
        Answer::Sat(assignment) if options.needs_tiling => Some(extend(formula, assignment)?),
        _ => None,
    };
    Ok(Solved::new(answer.map(|assignment| Witness { tiling, assignment: Some(assignment) }), reason))
}

/// The verified tiling that goes with a satisfying assignment.
fn extend(formula: &Formula, assignment: &[bool]) -> Result<Tiling, Error> {
    let pinned @ Problem { tiles, region } = &Reduction::new(formula)?.pinned_to(assignment);
    let blame = |failure: Failure| Error::Engine { engine: Engine::DEFAULT, failure };
    let solution = solver::optimized::solve(tiles, region, Deadline::NEVER);
    match Decision::try_from(solution)
        .and_then(|decision| engine::verified(pinned, decision))
        .map_err(blame)?
        .answer
    {
        Answer::Sat(tiling) => Ok(tiling),
        _ => Err(blame(Failure::broken("a satisfying assignment did not extend to a tiling"))),
    }
}

/// The answer, and the reason if it is unknown for one that we know.
fn in_worker<Witness>(
    engine: &Engine,
    input: &Input,
    options: &SolveOptions,
    read_witness: impl FnOnce(&Path) -> Result<Witness, Failure>,
) -> Result<(Answer<Witness>, Option<Reason>), Error> {
    /// Z3's library and the stack of its thread need about this much, and it crashes if it cannot get them.
    const LEAST_Z3_BYTES: u64 = 128 << 20;
    if engine.host == Host::Z3 {
        let room = Memory::default().check(LEAST_Z3_BYTES);
        room.map_err(|shortage| Error::Engine { engine: engine.name, failure: shortage.into() })?;
    }
    let programs = Programs::beside_this_one()?;
    let worker = programs.worker(engine.host)?;
    let mut supervisor = programs.supervisor()?;
    let (file, witness) = (supervisor.scratch().join("input"), supervisor.scratch().join("witness"));
    write_file(&file, |out| match input {
        Input::Formula(formula) => out.write_all(formula.to_string().as_bytes()),
        Input::Problem(problem) => problem.write_json(out),
    })?;
    let request = Request {
        tiling: Some(witness.clone()),
        build: Some(BUILD.into()),
        engine: Some(engine.name.into()),
        threads: options.threads,
        ..Request::new(Scope::FileToVerifiedDecision, NonZeroU32::MIN, file)
    };
    let job = Job {
        command: [vec![worker.into()], request.to_arguments()].concat(),
        timeout: options.timeout,
        memory_limit_kib: machine::default_memory_limit_mib().map(|limit| limit << 10),
        cpus: None,
    };
    let reply = verdict::reply_of(&supervisor.run(&job).map_err(Error::io("cannot run the worker"))?);
    match reply.status {
        Status::Sat => read_witness(&witness).map(|witness| (Answer::Sat(witness), None)),
        Status::Unsat => Ok((Answer::Unsat, None)),
        Status::Timeout => Ok((Answer::Unknown, Some(Reason::Deadline))),
        Status::Unknown => Ok((Answer::Unknown, None)),
        Status::Memout => Err(Failure::OutOfMemory(format!(
            "this needs more than the {} MiB of memory that may be used",
            job.memory_limit_kib.unwrap_or_default() >> 10
        ))),
        Status::Wrong | Status::Error => Err(Failure::Broken(reply.message.unwrap_or_default())),
    }
    .map_err(|failure| Error::Engine { engine: engine.name, failure })
}
