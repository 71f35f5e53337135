//! The table of an ablation.

use wangbench::records::Sample;
use wangbench::report::{Options, Report};

use crate::runs::{FAST, campaign, changed, column, group, report_rows, run, timed_out, unsat};

/// The samples of a case without a method, or with all if that is empty.
fn answered(case: &str, without: &str, by: &str, median: u64) -> Vec<Sample> {
    let engine = if without.is_empty() { FAST.into() } else { format!("{FAST}-without-{without}") };
    changed(group(case, &engine, median), |sample| sample.answered_by = Some(by.into()))
}

#[test]
fn each_method_has_its_answers_slowdown_and_losses() {
    let campaign = campaign([run([
        answered("a", "", "q", 1000),
        answered("a", "p", "q", 500),
        answered("a", "q", "p", 8000),
        answered("b", "", "q", 1000),
        answered("b", "p", "q", 500),
        answered("b", "q", "p", 2000),
        answered("c", "", "p", 1000),
        timed_out(answered("c", "p", "q", 1), 7),
        answered("c", "q", "p", 500),
        timed_out(answered("d", "", "p", 1), 7),
        timed_out(answered("d", "p", "q", 1), 7),
        answered("d", "q", "p", 500),
    ])]);
    let rows = report_rows(&campaign, &Options::default());
    for (header, cells) in [
        ("Without", ["q", "p"]),
        ("Answers", ["2", "1"]),
        ("Slowdown there", ["4.00×", "-"]),
        ("Slowdown overall", ["2.00×", "0.500×"]),
        ("Lost", ["0", "1"]),
        ("Gained", ["1", "0"]),
        ("Worst slowdown", ["8.00× (a)", "0.500× (b)"]),
        ("Who takes over", ["p (2)", "-"]),
    ] {
        assert_eq!(column(&rows, header, "Without"), cells, "{header}");
    }
    assert_eq!(column(&rows, "Engine", "Solved"), [FAST]);
    let text = Report::new(&campaign, &Options::default()).unwrap().tables().text();
    assert!(text.contains("Without p, in wang-solve-verified: c.") && !text.contains("Losses"), "{text}");
}

#[test]
fn an_ablated_solver_does_not_confirm_the_whole_one() {
    let campaign =
        campaign([run([unsat(answered("a", "", "q", 1000)), unsat(answered("a", "q", "p", 1000))])]);
    assert_eq!(column(&report_rows(&campaign, &Options::default()), "Result", "Done"), ["UNSAT†"; 2]);
}
