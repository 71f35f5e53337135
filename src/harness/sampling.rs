//! One sample: the job that takes it, and the record of what came back.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::Error;
use super::cases::Case;
use super::contestants::Contestant;
use super::host::Host;
use super::plan::{Group, Plan};
use super::process::{Outcome, Supervisor};
use super::programs::{BUILD, Programs};
use super::verdict::{out_of_memory, reply_of};
use super::worker::{Reply, Request};
use crate::engine::{self, Failure};
use crate::input::read_tiling;
use crate::records::{External, ProblemKind, SCHEMA_VERSION, Sample, Status, Verdict};
use crate::wang::Answer;

/// Runs one fresh worker.
pub(super) fn take(
    plan: &Plan,
    programs: &Programs,
    supervisor: &mut Supervisor,
    (group, sample_index): (Group, u32),
) -> Result<Sample, Error> {
    let (command, request) = command(plan, programs, group)?;
    let job = plan.job(command, &request);
    let host = Host::before_job(&plan.scratch, needed_files(group, &request));
    let outcome = supervisor
        .run_undisturbed(&job, || remove_results(&request))
        .map_err(Error::io("cannot run a worker"))?;

    let mut reply = reply_of(&outcome);
    if let (Status::Error, Some(host)) = (reply.status, group.contestant.host()) {
        // A worker that was rebuilt meanwhile ends the run: that is no fault of the engine to record.
        programs.describe(host)?;
    }
    if reply.status.is_completed() {
        let peak_kib = reply.process_peak_rss_kib.unwrap_or(0).max(outcome.usage.peak_rss_kib);
        if let Some((status, message)) =
            objection(group.case, &reply, request.tiling.as_deref(), outcome.wall_ns)
        {
            reply = Reply::new(status, Some(message));
        } else if job.is_over_memory_limit(peak_kib) {
            // It passed the limit between two measurements.
            reply = out_of_memory();
        }
    }
    host.clear_of_blame(&job, &outcome, &reply)?;
    remove_results(&request);
    Ok(record(plan, group, sample_index, reply, &outcome))
}

/// No later sample may be credited with this one's tiling.
fn remove_results(request: &Request) {
    [&request.tiling, &request.encoding, &request.model]
        .into_iter()
        .flatten()
        .for_each(|file| _ = fs::remove_file(file));
}

/// The inputs of a sample, and the programs of an added engine.
fn needed_files<'a>(group: Group<'a>, request: &'a Request) -> Vec<&'a Path> {
    let programs =
        group.contestant.record().into_iter().flat_map(|external| {
            external.argument_sha256.keys().chain([&external.executable]).map(Path::new)
        });
    programs.chain([&*request.input]).chain(request.problem.as_deref()).collect()
}

/// A solver's command with paths in place of its placeholders. If it has none for the encoding, that comes last.
fn add_solver(request: &mut Request, record: &External, command: &[OsString], scratch: &Path) {
    let model = scratch.join("model.txt");
    let (encoding, placeholders) = match &record.table {
        Some(table) => (scratch.join("region.fzn"), vec!["{fzn}".into(), format!("{{fzn:{table}}}")]),
        None => (scratch.join("region.cnf"), vec!["{cnf}".to_owned()]),
    };
    let mut paths: Vec<(&str, &Path)> = placeholders.iter().map(|text| (&**text, &*encoding)).collect();
    paths.push(("{model}", &model));
    let arguments = &record.command[1..];
    let holds = |placeholder: &str| arguments.iter().any(|word| word.contains(placeholder));
    request.solver = vec![command[0].clone()];
    request.solver.extend(arguments.iter().map(|word| with_paths(word, &paths)));
    if !placeholders.iter().any(|placeholder| holds(placeholder)) {
        request.solver.push(encoding.clone().into());
    }
    request.table = record.table.as_ref().map(|table| table.parse().expect("the plan has checked it"));
    request.model = holds("{model}").then_some(model);
    request.encoding = Some(encoding);
}

/// `word` with each placeholder replaced by its path, which need not be UTF-8.
fn with_paths(word: &str, paths: &[(&str, &Path)]) -> OsString {
    let [(placeholder, path), others @ ..] = paths else { return word.into() };
    let parts: Vec<OsString> = word.split(placeholder).map(|part| with_paths(part, others)).collect();
    parts.join(path.as_os_str())
}

/// The words that start the worker, and the request that follows them.
fn command(plan: &Plan, programs: &Programs, group: Group) -> Result<(Vec<OsString>, Request), Error> {
    let mut request = Request::new(group.scope, plan.options.iterations, group.case.file.clone());
    let host = group.contestant.host();
    let mut words = Vec::new();
    match group.contestant {
        Contestant::BuiltIn(engine) => {
            request.engine = Some(engine.name.into());
            request.threads = engine.is_parallel.then_some(plan.threads);
        }
        Contestant::Ablated { method, .. } => request.tuning.without.push(*method),
        Contestant::External { record, command } if host.is_some() => {
            add_solver(&mut request, record, command, &plan.scratch);
        }
        Contestant::External { command, .. } => {
            request.problem = Some(group.case.problem_file.clone());
            request.tiling = Some(plan.scratch.join("tiling.json"));
            words = command.clone();
        }
    }
    if let Some(host) = host {
        // Also catches a rebuild in the middle of a run.
        request.build = Some(BUILD.into());
        words.push(programs.worker(host)?.into());
    }
    Ok((words, request))
}

/// Why a `SAT` or `UNSAT` reply does not count. Our own workers write no `tiling`: they verify it.
fn objection(case: &Case, reply: &Reply, tiling: Option<&Path>, wall_ns: u64) -> Option<(Status, String)> {
    let is_sat = reply.status == Status::Sat;
    let witness = tiling.filter(|_| is_sat).map_or(Ok(()), |tiling| check_tiling(case, tiling));
    let wrong = |message: &str| Some((Status::Wrong, message.to_owned()));
    match (witness, case.input.expected, reply.elapsed_ns) {
        (Ok(()), Some(Verdict::Sat), _) if !is_sat => wrong("answered UNSAT, but SAT is expected"),
        (Ok(()), Some(Verdict::Unsat), _) if is_sat => {
            wrong("answered SAT with a verified witness, but UNSAT is expected: the expectation is at fault")
        }
        (Err(Failure::Broken(_)), Some(Verdict::Unsat), _) => wrong("answered SAT, but UNSAT is expected"),
        (Err(Failure::Broken(message)), ..) => Some((Status::Error, message)),
        (Err(failure), ..) => wrong(&failure.to_string()),
        (Ok(()), _, None | Some(0)) => {
            Some((Status::Error, "the reply needs an `elapsed_ns` above 0".into()))
        }
        (Ok(()), _, Some(elapsed_ns)) => (elapsed_ns > wall_ns).then(|| {
            (
                Status::Error,
                format!("`elapsed_ns` is {elapsed_ns}, but the process lived for only {wall_ns} ns"),
            )
        }),
    }
}

fn check_tiling(case: &Case, path: &Path) -> Result<(), Failure> {
    if !path.is_file() {
        return Err(Failure::broken("answered SAT, but wrote no --tiling file"));
    }
    let tiling =
        read_tiling(path).map_err(|error| Failure::Broken(format!("unreadable tiling: {}", error.cause)))?;
    let problem = case.problem.as_ref().expect("a run with a region engine has every region");
    engine::verified(problem, Answer::Sat(tiling).into()).map(drop)
}

fn record(plan: &Plan, group: Group, sample_index: u32, reply: Reply, outcome: &Outcome) -> Sample {
    let Group { case, scope, contestant } = group;
    let problem = contestant.problem();
    let region = case.problem.as_ref().filter(|_| problem == ProblemKind::WangRegion).map(|p| &p.region);
    let is_ours = contestant.host().is_some();
    let (peak_kib, peak_source) = match reply.process_peak_rss_kib {
        Some(peak) => (peak, if is_ours { "VmHWM" } else { "worker" }),
        None => (outcome.usage.peak_rss_kib, "getrusage"),
    };
    let iterations = plan.options.iterations.get();
    let mut sample = Sample {
        schema_version: SCHEMA_VERSION,
        suite_version: plan.suite_version,
        case: case.input.case.clone(),
        engine: contestant.name().into(),
        scope,
        problem,
        sample_index,
        expected: case.input.expected,
        status: reply.status,
        iterations,
        elapsed_ns: reply.elapsed_ns,
        ns_per_iteration: reply.elapsed_ns.map(|elapsed| elapsed / u64::from(iterations)),
        solver_process_ns: reply.solver_process_ns.filter(|_| is_ours),
        process_wall_ns: Some(outcome.wall_ns),
        process_cpu_ns: Some(outcome.usage.cpu_ns),
        process_peak_rss_kib: Some(peak_kib),
        peak_rss_source: Some(peak_source.into()),
        threads: contestant
            .record()
            .is_none()
            .then(|| if contestant.is_parallel() { plan.threads.get() } else { 1 }),
        variables: case.variables,
        clauses: case.variables,
        cells: region.map(|region| region.positions()),
        active: region.map(|region| region.active_cells()),
        decisions: reply.decisions,
        backtracks: reply.backtracks,
        answered_by: reply.answered_by,
        input_sha256: case.input.sha256.clone(),
        timeout_seconds: plan.options.timeout.as_secs_f64(),
        message: reply.message.clone(),
        certified: false,
    };
    if !reply.status.is_completed() {
        sample.fail(
            reply.status,
            reply.message.unwrap_or_else(|| format!("the engine answered {}", reply.status)),
        );
    }
    sample
}
