//! However a sample or a run ends, no process and no scratch file is left.

use std::os::unix::process::CommandExt;
use std::process::Child;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use crate::bench::{Bench, ONCE, Ran, SAY_UNSAT, eventually};

/// Starts a child, and an orphan in a session of its own. All three ignore polite signals.
const BROOD: &str = r#"
trap '' INT TERM HUP
sleep 3600 & echo $$ $! >>pids
(setsid sleep 3600 & echo $! >>pids)
"#;

/// A run with one sample taken, whose second hangs.
fn stuck_run(bench: &Bench) -> Child {
    let hanging = bench.worker("hanging", &format!("{BROOD} wait"));
    let flags = format!("{ONCE} --case pipeline_sat --engine native-optimized {hanging}");
    let run = bench.command(&flags).process_group(0).spawn().unwrap();
    eventually(|| bench.pids().len() == 3);
    assert_eq!(bench.survivors().len(), 3);
    run
}

/// Signals the whole process group, as a terminal does.
fn stop(run: Child, signal: Signal) -> Ran {
    killpg(Pid::from_raw(run.id() as i32), signal).unwrap();
    run.wait_with_output().unwrap().into()
}

#[test]
fn a_timeout_kills_all_descendants_before_the_next_sample() {
    for add in [Bench::worker, Bench::solver] {
        // A busy machine may not get through the script in time: then it is given longer.
        let has_passed = |seconds: f64| {
            let bench = Bench::new();
            let hanging = add(&bench, "hanging", &format!("{BROOD} wait"));
            let check = format!("for pid in $(cat pids); do test -e /proc/$pid && exit 1; done; {SAY_UNSAT}");
            let flags = format!("--timeout-seconds {seconds} {hanging} {}", bench.worker("next", &check));
            let ran =
                bench.run(&format!("--case pipeline_unsat --samples 1 --scope wang-solve-verified {flags}"));
            assert_eq!((ran.code, ran.column("status")[0].as_str()), (Some(0), "TIMEOUT"), "{}", ran.errors);
            assert!(bench.survivors().is_empty() && !bench.has_scratch_files());
            bench.pids().len() == 3 && ran.column("status")[1] == "UNSAT"
        };
        assert!([0.5, 2.0, 8.0, 32.0, 128.0].into_iter().any(has_passed));
    }
}

#[test]
fn children_of_a_finished_worker_are_killed() {
    let bench = Bench::new();
    let ran = bench
        .run(&format!("{ONCE} --case pipeline_unsat {}", bench.worker("f", &format!("{BROOD}{SAY_UNSAT}"))));
    assert_eq!(ran.column("status"), ["UNSAT"]);
    assert_eq!((bench.pids().len(), bench.survivors().len()), (3, 0));
}

#[test]
fn an_interrupted_run_keeps_and_summarises_its_samples() {
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let bench = Bench::new();
        let ran = stop(stuck_run(&bench), signal);
        assert_eq!((ran.code, ran.column("status")), (Some(130), vec!["SAT".into()]), "{}", ran.errors);
        assert_eq!(
            ran.all("summary").iter().map(|summary| &summary["completed_samples"]).collect::<Vec<_>>(),
            [1]
        );
        assert!(ran.errors.contains("pipeline_sat"), "{}", ran.errors);
        assert!(bench.survivors().is_empty() && !bench.has_scratch_files());
    }
}

#[test]
fn nothing_outlives_a_killed_controller() {
    let bench = Bench::new();
    let ran = stop(stuck_run(&bench), Signal::SIGKILL);
    assert_eq!((ran.code, ran.column("status")), (None, vec!["SAT".into()]));
    eventually(|| bench.survivors().is_empty() && !bench.has_scratch_files());
}

#[test]
fn nothing_outlives_a_killed_supervisor() {
    let bench = Bench::new();
    let run = stuck_run(&bench);
    let supervisor = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", run.id())).unwrap();
    killpg(Pid::from_raw(supervisor.trim().parse().unwrap()), Signal::SIGKILL).unwrap();
    let ran = Ran::from(run.wait_with_output().unwrap());
    assert_eq!((ran.code, ran.column("status")), (Some(1), vec!["SAT".into()]), "{}", ran.errors);
    assert!(bench.survivors().is_empty() && !bench.has_scratch_files());
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let bench = Bench::new();
    let mut run = bench.spawn("--engine native-optimized --samples 1000000");
    drop(run.stdout.take());
    let ran = Ran::from(run.wait_with_output().unwrap());
    assert_eq!(ran.code, Some(141));
    assert!(!ran.errors.contains("error") && !bench.has_scratch_files(), "{}", ran.errors);
}
