//! The timer, and what each scope puts inside it.

use std::fs::File;
use std::hint::black_box;
use std::io::{self, Write};
use std::time::Instant;

use super::{Reply, Request};
use crate::engine::{Decision, Failure, FormulaAnswer};
use crate::formula::Formula;
use crate::harness::process::{nanoseconds, number_field};
use crate::input::{self, Input, InputCause};
use crate::records::{Scope, Status};
use crate::wang::simd_name;
use crate::wang::{Answer, Problem};

/// Times an engine that solves a region and verifies its tiling.
pub fn region(
    request: &Request,
    mut decide: impl FnMut(&Problem) -> Result<Decision, Failure>,
) -> Result<Reply, Failure> {
    let read = || input::read_problem(&request.input).map_err(Failure::broken);
    let (decision, elapsed_ns) = match request.scope {
        Scope::WangSolveVerified => {
            let problem = read()?;
            timed(request, || decide(black_box(&problem)))?
        }
        Scope::FileToVerifiedDecision => timed(request, || decide(&read()?))?,
    };
    let reply = conclude(request, &decision.answer, elapsed_ns, |tiling, file| tiling.write_json(file))?;
    let message = decision.reason.map(|reason| reason.to_string());
    let answered_by = decision.statistics.and_then(|statistics| Some(statistics.answered_by?.to_string()));
    Ok(Reply {
        message,
        answered_by,
        decisions: decision.decisions,
        backtracks: decision.backtracks,
        ..reply
    })
}

/// Times an engine that solves a formula and checks its assignment.
pub fn formula(
    request: &Request,
    decide: impl Fn(&Formula) -> Result<FormulaAnswer, Failure>,
) -> Result<Reply, Failure> {
    if request.scope != Scope::FileToVerifiedDecision || request.problem.is_some() {
        return Err(Failure::broken("this engine decides formulas, and was asked for a region"));
    }
    let (answer, elapsed_ns) =
        timed(request, || match Input::read(&request.input).map_err(Failure::broken)? {
            Input::Formula(formula) => decide(&formula),
            Input::Problem(_) => Err(Failure::broken(InputCause::NotAFormula)),
        })?;
    conclude(request, &answer, elapsed_ns, |assignment, mut file| {
        file.write_all(&serde_json::to_vec(assignment)?)
    })
}

/// Repeats `operation` from scratch. Each result is freed before the next is made, and the last one
/// after the timer has stopped.
fn timed<T>(
    request: &Request,
    mut operation: impl FnMut() -> Result<T, Failure>,
) -> Result<(T, u64), Failure> {
    // Both scopes detect the CPU's features before the timer.
    black_box(simd_name());
    let started = Instant::now();
    for _ in 1..request.iterations.get() {
        black_box(operation()?);
    }
    let last = black_box(operation()?);
    let stopped = Instant::now();
    Ok((last, nanoseconds(stopped - started)))
}

fn conclude<Witness>(
    request: &Request,
    answer: &Answer<Witness>,
    elapsed_ns: u64,
    write: impl FnOnce(&Witness, File) -> io::Result<()>,
) -> Result<Reply, Failure> {
    let process_peak_rss_kib = number_field("/proc/self/status", "VmHWM:");
    if let (Answer::Sat(witness), Some(path)) = (answer, &request.tiling) {
        let written = File::create(path).and_then(|file| write(witness, file));
        written.map_err(|error| Failure::Broken(format!("cannot write {}: {error}", path.display())))?;
    }
    let status = match answer {
        Answer::Sat(_) => Status::Sat,
        Answer::Unsat => Status::Unsat,
        Answer::Unknown => Status::Unknown,
    };
    Ok(Reply { elapsed_ns: Some(elapsed_ns), process_peak_rss_kib, ..Reply::new(status, None) })
}
