//! Reading records, and summarising them.

use std::path::Path;

use wangbench::engine::Engine;
use wangbench::records::{self, Environment, External, ExternalKind, Record, Run, Sample, Status, summarize};

/// Written by the first release. Every later one must read it.
const VERSION_1: &str = include_str!("fixtures/version-1.jsonl");

fn parse(text: &str) -> Result<Vec<Run>, String> {
    records::parse(text, Path::new("run.jsonl")).map_err(|error| error.to_string())
}

/// Samples of one group with these times, where `None` is a timeout.
fn samples(times: &[Option<u64>]) -> Vec<Sample> {
    let template = parse(VERSION_1).unwrap().remove(0).samples.remove(0);
    let sample = |&time: &Option<u64>| {
        let mut sample = Sample { ns_per_iteration: time, process_peak_rss_kib: time, ..template.clone() };
        if time.is_none() {
            sample.fail(Status::Timeout, "too slow");
        }
        sample
    };
    times.iter().map(sample).collect()
}

#[test]
fn version_1_reads_and_its_summaries_follow_from_its_samples() {
    let [run] = &parse(VERSION_1).unwrap()[..] else { panic!("one run") };
    assert_eq!(run.environment.engines, ["native-optimized", "cadical"]);
    assert_eq!(run.samples.iter().map(|sample| sample.status).collect::<Vec<_>>(), [Status::Sat; 4]);
    let stored = VERSION_1.lines().skip(5).map(|line| serde_json::from_str(line).unwrap());
    assert_eq!(summarize(&run.samples), stored.collect::<Vec<_>>());
    assert_eq!(parse(&Record::Environment(&run.environment).line()).unwrap()[0].environment, run.environment);
    assert_eq!(parse(&VERSION_1.replace('\n', "\r\n\r\n")).unwrap()[0], *run);
}

#[test]
fn damage_is_named_with_its_line() {
    let without_first_line = VERSION_1.split_once('\n').unwrap().1;
    for (text, message) in [
        ("\n", "run.jsonl holds no records"),
        (without_first_line, "line 1: the first record must be the environment"),
        (&VERSION_1[..VERSION_1.len() - 9], "line 7: the last line is cut short"),
        (&VERSION_1.replacen(r#""status":"SAT""#, r#""status":"FINE""#, 1), "line 2: unknown variant `FINE`"),
        (&VERSION_1.replacen("ns_per_iteration", "other", 1), "line 2: a completed sample needs"),
        (
            &format!("{VERSION_1}{{\"record\":\"novel\",\"schema_version\":2}}\n"),
            "line 8: schema version 2 is newer",
        ),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn timeouts_are_counted_and_left_out() {
    let [summary] = &summarize(&samples(&[Some(50), None, Some(10), Some(25), None, Some(20)]))[..] else {
        panic!()
    };
    assert_eq!([summary.samples, summary.completed_samples, summary.timeouts], [6, 4, 2]);
    let times = [summary.min_ns_per_iteration, summary.median_ns_per_iteration, summary.max_ns_per_iteration];
    assert_eq!((times, summary.median_process_peak_rss_kib), ([Some(10), Some(22), Some(50)], Some(22)));
}

#[test]
fn a_group_of_timeouts_has_no_times() {
    let [summary] = &summarize(&samples(&[None, None]))[..] else { panic!() };
    assert_eq!([summary.samples, summary.completed_samples, summary.timeouts], [2, 0, 2]);
    assert_eq!(
        [summary.min_ns_per_iteration, summary.median_ns_per_iteration, summary.max_ns_per_iteration],
        [None; 3]
    );
}

/// Lines as Tiling Foundry's runner lays them out: sorted keys, and none of the fields that we added.
const FOUNDRY: &str = include_str!("fixtures/other-runner.jsonl");

#[test]
fn tiling_foundry_records_read_with_what_only_they_have() {
    let [run] = &parse(FOUNDRY).unwrap()[..] else { panic!("one run") };
    assert_eq!(
        run.samples.iter().map(|sample| sample.status).collect::<Vec<_>>(),
        [Status::Sat, Status::Timeout]
    );
    assert_eq!(run.environment.c_compiler.as_deref(), Some("clang-17"));
    assert_eq!(run.environment.started_at, "");
    let stored = FOUNDRY.lines().skip(3).map(|line| serde_json::from_str(line).unwrap());
    assert_eq!(summarize(&run.samples), stored.collect::<Vec<_>>());

    let later = parse(&FOUNDRY.replace("3.12.1", "3.13.0").replace("0a0a", "0b0b")).unwrap().remove(0);
    let differences = run.environment.differences(&later.environment);
    assert_eq!(
        differences.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [r#"inputs (pipeline_sat.sha256): "0a0a" -> "0b0b""#, r#"python_version: "3.12.1" -> "3.13.0""#]
    );
}

#[test]
fn engines_that_share_a_solver_are_not_independent() {
    let external = |kind, command: &str, executable_sha256: &str, script_sha256: Option<&str>| {
        let words: Vec<String> = command.split(' ').map(String::from).collect();
        External {
            table: None,
            name: command.into(),
            kind,
            executable: words[0].clone(),
            executable_sha256: executable_sha256.into(),
            argument_sha256: script_sha256.map(|hash| (words[1].clone(), hash.into())).into_iter().collect(),
            command: words,
        }
    };
    let (solver, worker) = (ExternalKind::SatSolver, ExternalKind::Worker);
    let external = vec![
        external(worker, "./old worker", "01", None),
        external(worker, "bin/wangbench worker --engine native-reference", "01", None),
        external(worker, "wangbench worker --engine c-optimized", "01", None),
        external(solver, "/opt/Kissat-4 -q", "02", None),
        external(solver, "z3 -dimacs", "03", None),
        external(solver, "cadical -q", "04", None),
        external(solver, "new/cadical --sat", "05", None),
        external(solver, "nice -n 5 cadical", "06", None),
        external(solver, "minisat {cnf} {model}", "07", None),
        external(solver, "renamed {cnf} {model}", "07", None),
        external(solver, "glucose {cnf} {model} -q", "08", None),
        external(worker, "python3 mine.py", "09", Some("10")),
        external(worker, "python3 yours.py", "09", Some("11")),
    ];
    let families: &[&[&str]] = &[
        &["native-optimized", "native-parallel", "./old worker", "wangbench worker --engine c-optimized"],
        &["native-reference", "bin/wangbench worker --engine native-reference"],
        &["wang-kissat", "wang-kissat-default", "/opt/Kissat-4 -q"],
        &["boolean-z3", "wang-z3", "wang-z3-int", "python-wang-z3", "python-boolean-z3", "z3 -dimacs"],
        &["c-reference", "c-optimized"],
        &["cadical -q", "new/cadical --sat", "nice -n 5 cadical"],
        &["minisat {cnf} {model}", "renamed {cnf} {model}"],
        &["glucose {cnf} {model} -q"],
        &["python3 mine.py"],
        &["python3 yours.py"],
    ];
    let environment = Environment { external, ..Environment::default() };
    let members = || families.iter().flat_map(|&family| family.iter().map(move |&engine| (family, engine)));
    for (family, engine) in members() {
        for (_, other) in members() {
            let is_independent = environment.lineage(engine).is_independent_of(&environment.lineage(other));
            assert_eq!(is_independent, !family.contains(&other), "{engine} and {other}");
        }
    }
    for engine in Engine::all() {
        assert!(members().any(|(_, name)| name == engine.name), "{} has no family here", engine.name);
    }
}

#[test]
fn a_certificate_holds_for_its_input_alone() {
    let refuted = VERSION_1.replace(r#""status":"SAT""#, r#""status":"UNSAT""#);
    let hash = parse(VERSION_1).unwrap()[0].samples[0].input_sha256.clone();
    for (input, status, certified, wrong) in [
        (&*hash, "UNSAT", true, 0),
        (&hash, "TIMEOUT", false, 0),
        (&hash, "SAT", false, 2),
        ("0", "UNSAT", false, 0),
    ] {
        let certificate = serde_json::json!({
            "record": "certificate", "schema_version": 1, "suite_version": 1,
            "case": "pipeline_sat", "input_sha256": input, "status": status,
        });
        let summaries = summarize(&parse(&format!("{refuted}{certificate}\n")).unwrap()[0].samples);
        let found: Vec<_> = summaries.iter().map(|summary| (summary.certified, summary.wrong)).collect();
        assert_eq!(found, [(certified, wrong); 2], "{status} for {input}");
    }
}
