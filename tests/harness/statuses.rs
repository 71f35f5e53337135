//! Workers and solvers that misbehave: each gets the right status, and the run goes on.

use serde_json::{Value, json};

use crate::bench::{Bench, ONCE, SAY_UNSAT};

fn say_sat(rows: &str) -> String {
    let tiling = format!(r#"{{"width": 2, "height": 1, "rows": {rows}}}"#);
    format!(r#"echo '{tiling}' >"$tiling"; echo '{{"status": "SAT", "elapsed_ns": 1000}}'"#)
}

/// Runs `engine` between two good samples, and checks its record and theirs.
#[track_caller]
fn assert_status(bench: &Bench, flags: &str, engine: &str, status: &str, message: &str) {
    let ran =
        bench.run(&format!("{ONCE} {flags} --engine native-reference {engine} --engine native-optimized"));
    let [before, sample, after] = ran.all("sample")[..] else { panic!("{}", ran.errors) };
    assert_eq!(sample["status"], status, "{sample}");
    assert!(sample["message"].as_str().unwrap_or_default().contains(message), "{sample}");
    assert!(before["elapsed_ns"].is_u64() && after["elapsed_ns"].is_u64(), "{}", ran.errors);
    let measures =
        ["elapsed_ns", "ns_per_iteration", "process_wall_ns", "process_cpu_ns", "process_peak_rss_kib"];
    for field in measures {
        assert_eq!(sample[field].is_u64(), matches!(status, "SAT" | "UNSAT"), "{field} in {sample}");
    }
    assert_eq!(ran.code, Some(matches!(status, "WRONG" | "ERROR").into()), "{}", ran.errors);
    assert_eq!(ran.all("summary").len(), 3);
}

#[test]
fn workers_that_crash_or_print_rubbish_are_errors() {
    let bench = Bench::new();
    for (script, message) in [
        ("kill -SEGV $$", "SIGSEGV"),
        ("kill -KILL 0", "SIGKILL"),
        ("echo 'out of luck' >&2; exit 3", "status 3; standard error: out of luck"),
        (&format!("{SAY_UNSAT}; exit 1"), "status 1"),
        ("", "printed nothing"),
        (r"printf 'all \377 done\n'", "unreadable output"),
        (r#"echo '{"status": "MAYBE"}'"#, "MAYBE"),
        (r#"echo '{"status": "UNSAT"}'"#, "elapsed_ns"),
        (r#"echo '{"status": "UNSAT", "elapsed_ns": -5}'"#, "unreadable output"),
        (r#"echo '{"status": "ERROR", "message": "too many tiles"}'"#, "too many tiles"),
    ] {
        assert_status(&bench, "--case pipeline_unsat", &bench.worker("fake", script), "ERROR", message);
    }
}

#[test]
fn workers_that_lie_are_caught() {
    let bench = Bench::new();
    let (domino, sat, unsat) = ("--case domino.json", "--case pipeline_sat", "--case pipeline_unsat");
    let no_tiling = r#"echo '{"status": "SAT", "elapsed_ns": 1000}'"#;
    let a_year = r#"echo '{"status": "UNSAT", "elapsed_ns": 31536000000000000}'"#;
    for (case, script, status, message) in [
        (domino, say_sat("[[0, 1]]").as_str(), "SAT", ""),
        (domino, &say_sat("[[1, 0]]"), "WRONG", "cell (0, 0), east side"),
        (domino, &say_sat("[[0, null]]"), "WRONG", "no tile"),
        (domino, &say_sat("[[0, 1"), "ERROR", "unreadable tiling"),
        (domino, no_tiling, "ERROR", "no --tiling"),
        (sat, &say_sat("[[0, 1]]"), "WRONG", "the region is 41×11"),
        (sat, SAY_UNSAT, "WRONG", "SAT is expected"),
        (unsat, no_tiling, "WRONG", "UNSAT is expected"),
        (unsat, a_year, "ERROR", "lived for only"),
        (unsat, r#"echo '{"status": "UNKNOWN", "elapsed_ns": 1}'"#, "UNKNOWN", ""),
    ] {
        assert_status(&bench, case, &bench.worker("fake", script), status, message);
    }
}

#[test]
fn a_worker_is_not_credited_with_an_earlier_tiling() {
    let bench = Bench::new();
    let honest = bench.worker("honest", &say_sat("[[0, 1]]"));
    let lazy = bench.worker("lazy", r#"echo '{"status": "SAT", "elapsed_ns": 1000}'"#);
    assert_eq!(
        bench.run(&format!("{ONCE} --case domino.json {honest} {lazy}")).column("status"),
        ["SAT", "ERROR"]
    );
}

#[test]
fn a_verified_witness_makes_an_earlier_unsat_wrong() {
    let bench = Bench::new();
    let flags = format!("{ONCE} --case domino.json {}", bench.worker("denier", SAY_UNSAT));
    assert_eq!(bench.run(&flags).code, Some(0));

    let ran = bench.run(&format!("{flags} --engine native-optimized"));
    assert_eq!((ran.code, ran.column("status")), (Some(1), vec!["UNSAT".into(), "SAT".into()]));
    let denier = ran.all("summary")[0];
    assert_eq!([&denier["wrong"], &denier["completed_samples"]], [1, 0]);
    assert_eq!(denier["median_ns_per_iteration"], Value::Null);
}

#[test]
fn a_flood_on_either_pipe_does_not_block() {
    let bench = Bench::new();
    let flood = "head -c 20000000 /dev/zero; echo; head -c 20000000 /dev/zero >&2";
    let worker = bench.worker("worker", &format!("{flood}; {SAY_UNSAT}"));
    let solver = bench.solver("solver", &format!("{flood}; echo 's UNSATISFIABLE'; exit 20"));
    for engine in [worker, solver] {
        assert_status(&bench, "--case pipeline_unsat", &engine, "UNSAT", "");
    }
}

#[test]
fn an_endless_flood_times_out() {
    let bench = Bench::new();
    let ran = bench.run(&format!(
        "--case pipeline_unsat --samples 1 --timeout-seconds 0.3 {}",
        bench.worker("f", "yes")
    ));
    assert_eq!((ran.code, ran.column("status")), (Some(0), vec!["TIMEOUT".into(); 2]));
    let summary = ran.all("summary")[0];
    assert_eq!([&summary["samples"], &summary["timeouts"], &summary["completed_samples"]], [1, 1, 0]);
    assert_eq!(
        [&summary["median_ns_per_iteration"], &summary["median_process_peak_rss_kib"]],
        [&json!(null); 2]
    );
}

#[test]
fn the_memory_limit_covers_orphans_and_adds_processes_up() {
    let bench = Bench::new();
    // Each `dd` fills its block and then waits, since nothing reads the pipe.
    let hog = |mib: u32| {
        format!("(setsid sh -c 'echo $$ >>pids; dd if=/dev/zero bs={mib}M count=1 | sleep 3600' &)")
    };
    for script in [hog(100), [hog(25), hog(25), hog(25), hog(25)].join("\n")] {
        let script = format!("{script}\nexec sleep 3600");
        for engine in [bench.worker("worker", &script), bench.solver("solver", &script)] {
            assert_status(&bench, "--case pipeline_unsat --memory-limit-mib 64", &engine, "MEMOUT", "memory");
        }
    }
    assert!(!bench.pids().is_empty() && bench.survivors().is_empty());
}

#[test]
fn a_peak_between_two_measurements_still_counts() {
    let ran = Bench::new()
        .run(&format!("{ONCE} --case pipeline_unsat --engine native-optimized --memory-limit-mib 1"));
    assert_eq!(ran.column("status"), ["MEMOUT"]);
}

#[test]
fn dimacs_solvers_are_held_to_their_format() {
    let bench = Bench::new();
    for (script, status, message) in [
        ("echo 'c hello'; printf 's UNSATISFIABLE\\r\\n'", "UNSAT", ""),
        ("sleep 3600 & printf 's UNSATISFIABLE'; exit 20", "UNSAT", ""),
        ("echo 's UNKNOWN'", "UNKNOWN", ""),
        ("echo 's SATISFIABLE'; echo 'v 1 -2 0'; exit 10", "WRONG", "invalid tiling"),
        ("echo 's SATISFIABLE'; exit 10", "ERROR", "no model"),
        ("echo 's SATISFIABLE'; echo 'v 99999999 0'", "ERROR", "99999999"),
        ("echo 's UNSATISFIABLE'; exit 10", "ERROR", "does not fit"),
        ("echo 's UNSATISFIABLE'; kill -ABRT $$", "ERROR", "SIGABRT"),
        ("echo 's SATISFIABLE'; echo 's UNSATISFIABLE'", "ERROR", "two different"),
        ("echo 'bad option' >&2; exit 1", "ERROR", "bad option"),
    ] {
        assert_status(&bench, "--case pipeline_unsat", &bench.solver("fake", script), status, message);
    }
}
