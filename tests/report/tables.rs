use wangbench::records::{ProblemKind, Sample, Scope, Verdict};
use wangbench::report::{Clock, Options, Report, text_table};

use crate::runs::{FAST, Row, SLOW, campaign, changed, column, group, report_rows, run, timed_out, unsat};

fn rows(groups: impl IntoIterator<Item = Vec<Sample>>) -> Vec<Row> {
    report_rows(&campaign([run(groups)]), &Options::default())
}

#[test]
fn a_row_has_the_figures_of_its_samples() {
    let expected = [
        ("Case", "a (1,000 cells)"),
        ("Engine", SLOW),
        ("Result", "SAT"),
        ("Done", "7/7"),
        ("Median", "100 µs"),
        ("Range", "97.0–103 µs"),
        ("ns/cell", "100"),
        ("Peak RSS", "2.00 MiB"),
        ("Ratio", "10.0×"),
        ("96.8% interval", "9.42–10.6"),
    ];
    let rows = rows([group("a", SLOW, 100_000), group("a", FAST, 10_000)]);
    assert_eq!(rows[2], expected.map(|(header, cell)| (header.to_owned(), cell.to_owned())).into());
}

#[test]
fn an_incomplete_sample_on_either_side_forbids_the_ratio() {
    let rows = rows([
        timed_out(group("a", SLOW, 100_000), 2),
        group("a", FAST, 1000),
        group("b", SLOW, 100_000),
        timed_out(group("b", FAST, 1000), 7),
    ]);
    assert_eq!(column(&rows, "Result", "Done"), ["SAT, 2 TIMEOUT", "SAT", "SAT", "TIMEOUT"]);
    assert_eq!(column(&rows, "Done", "Done"), ["5/7", "7/7", "7/7", "0/7"]);
    assert_eq!(column(&rows, "Median", "Done"), ["99.0 µs", "1.00 µs", "100 µs", "-"]);
    assert_eq!(column(&rows, "Ratio", "Done"), ["-"; 4]);
    assert_eq!(column(&rows, "Geometric mean", "Solved"), ["-"; 2]);
}

#[test]
fn no_ratio_crosses_problems_or_scopes_on_any_clock_or_baseline() {
    let campaign = campaign([run([
        group("a", FAST, 1000),
        changed(group("a", "boolean-z3", 500), |sample| sample.problem = ProblemKind::Cm13Direct),
        changed(group("a", SLOW, 9000), |sample| sample.scope = Scope::FileToVerifiedDecision),
    ])]);
    for clock in [Clock::Elapsed, Clock::Process] {
        for baseline in [FAST, SLOW, "boolean-z3"] {
            let options = Options { clock, baseline: Some(baseline.into()), ..Options::default() };
            assert_eq!(column(&report_rows(&campaign, &options), "Ratio", "Done"), ["-"; 3]);
        }
    }
}

#[test]
fn the_process_clock_and_the_baseline_change_the_ratio() {
    let campaign = campaign([run([group("a", SLOW, 5_000_000), group("a", FAST, 1_000_000)])]);
    let ratios = |options: Options| column(&report_rows(&campaign, &options), "Ratio", "Done").join(" ");
    assert_eq!(ratios(Options::default()), "5.00× 1");
    assert_eq!(ratios(Options { clock: Clock::Process, ..Options::default() }), "3.00× 1");
    assert_eq!(ratios(Options { baseline: Some(SLOW.into()), ..Options::default() }), "1 0.200×");
    let unknown = Report::new(&campaign, &Options { baseline: Some("z".into()), ..Options::default() });
    assert!(unknown.unwrap_err().to_string().ends_with("which have: native-reference, native-optimized"));
}

#[test]
fn each_interval_has_the_level_of_its_own_sample_counts() {
    let taken = |count: usize, samples: Vec<Sample>| {
        let numbered = (0..)
            .zip(samples.into_iter().cycle())
            .map(|(sample_index, sample)| Sample { sample_index, ..sample });
        Vec::from_iter(numbered.take(count))
    };
    let pair = |case, count| [taken(count, group(case, SLOW, 2000)), taken(count, group(case, FAST, 1000))];
    let rows = rows([pair("a", 7), pair("b", 10), pair("c", 6)].concat());
    let intervals: Vec<&str> = column(&rows, "Interval (level)", "Ratio").into_iter().step_by(2).collect();
    assert_eq!(intervals, ["1.88–2.12 (96.8%)", "1.90–2.10 (95.7%)", "-"]);
}

#[test]
fn an_unsat_on_one_word_is_marked_and_a_contradicted_one_is_wrong() {
    let rows = rows([
        unsat(group("alone", FAST, 1000)),
        timed_out(group("alone", SLOW, 1000), 7),
        unsat(group("agreed", FAST, 1000)),
        unsat(group("agreed", SLOW, 1000)),
        unsat(group("same code", FAST, 1000)),
        unsat(group("same code", "native-parallel", 1000)),
        changed(unsat(group("proved", FAST, 1000)), |sample| sample.certified = true),
        unsat(group("proved", "native-parallel", 1000)),
        changed(unsat(group("known", FAST, 1000)), |sample| sample.expected = Some(Verdict::Unsat)),
        unsat(group("refuted", "liar", 1000)),
        group("refuted", SLOW, 1000),
    ]);
    assert_eq!(
        column(&rows, "Result", "Done"),
        [
            "UNSAT†", "TIMEOUT", "UNSAT", "UNSAT", "UNSAT†", "UNSAT†", "UNSAT✓", "UNSAT✓", "UNSAT", "WRONG",
            "SAT"
        ]
    );
    assert_eq!(column(&rows, "Status", "First message"), ["7 WRONG"]);
}

#[test]
fn a_dimacs_solver_shows_its_process_beside_the_whole() {
    let solver = changed(group("a", "cadical", 9_000_000), |sample| {
        (sample.iterations, sample.solver_process_ns) = (2, Some(12_000_000));
    });
    let rows = rows([solver]);
    assert_eq!((rows[1]["Median"].as_str(), rows[1]["Solver process"].as_str()), ("9.00 ms", "6.00 ms"));
}

#[test]
fn decisions_and_conflicts_are_shown_on_request() {
    let counted = changed(group("a", FAST, 1000), |sample| {
        (sample.decisions, sample.backtracks) = (Some(120_000 + u64::from(sample.sample_index)), Some(0));
    });
    let campaign = campaign([run([counted, group("a", "wang-z3", 1000)])]);
    let shown = |counts, header| {
        column(&report_rows(&campaign, &Options { counts, ..Options::default() }), header, "Done").join(" ")
    };
    assert_eq!(
        [shown(true, "Decisions"), shown(true, "Conflicts"), shown(false, "Decisions")],
        ["120,003 -", "0 -", "- -"]
    );
}

#[test]
fn the_geometric_mean_weighs_a_case_once_and_counts_what_it_leaves_out() {
    let pair = |case, slow, fast| [group(case, SLOW, slow), group(case, FAST, fast)];
    let lost = [timed_out(group("c", SLOW, 1), 1), group("c", FAST, 1000)];
    let groups = [pair("a", 2000, 1000), pair("a@mirrored", 24_000, 3000), pair("b", 100_000, 1000), lost];
    let campaign = campaign([run(groups.concat())]);
    for fold_variants in [false, true] {
        let rows = report_rows(&campaign, &Options { fold_variants, ..Options::default() });
        assert_eq!(column(&rows, "Engine", "Done").len(), if fold_variants { 6 } else { 8 });
        let mean = &rows[1];
        let cells =
            ["Solved", "Only baseline", "Geometric mean", "Lowest", "Highest"].map(|header| &mean[header]);
        assert_eq!(cells, ["3 of 4", "1", "20.0×", "2.00× (a)", "100× (b)"]);
        assert_eq!(column(&rows, "Spread", "Variants done"), ["12.0×", "3.00×"]);
        assert_eq!(column(&rows, "Slowest variant", "Variants done"), ["mirrored"; 2]);
    }
}

#[test]
fn every_plot_shows_a_timeout_as_a_timeout() {
    let campaign = campaign([run([group("a", FAST, 1000), timed_out(group("a", SLOW, 1), 7)])]);
    let plots = Report::new(&campaign, &Options::default()).unwrap().plots();
    assert_eq!(plots.len(), 5);
    assert!(
        plots.iter().all(|plot| ["TIMEOUT", "not solved by the engine"]
            .iter()
            .any(|words| plot.svg().contains(words)))
    );
    assert_eq!(plots[4].svg().matches("<use ").count(), 7, "a dot for each completed sample");
}

#[test]
fn a_run_without_times_still_has_a_report() {
    assert!(text_table(run([])).contains("There are no samples."));
    let campaign =
        campaign([run([changed(timed_out(group("a", FAST, 1), 7), |sample| sample.cells = None)])]);
    let page = Report::new(&campaign, &Options::default()).unwrap().html();
    assert!(page.contains("0/7") && !page.contains("NaN"));
}

#[test]
fn samples_that_waited_for_the_cpu_are_marked_and_the_cpu_clock_leaves_the_wait_out() {
    let with_share = |samples, percent: u64| {
        changed(samples, |sample| {
            sample.process_cpu_ns = sample.process_wall_ns.map(|wall| wall * percent / 100)
        })
    };
    // The last one waits for most of its time, but for less than a process takes to start.
    let groups = [(FAST, 99_000_000, 20), (SLOW, 99_000_000, 90), ("brief", 1000, 20)];
    let campaign =
        campaign([run(groups.map(|(engine, time, share)| with_share(group("a", engine, time), share)))]);
    assert!(campaign.warnings()[0].contains("7 of 21 completed samples: they ran for 20%"));
    let rows = report_rows(&campaign, &Options { clock: Clock::Cpu, ..Options::default() });
    assert_eq!(column(&rows, "Waited", "Done"), ["7", "-", "-"]);
    assert_eq!(column(&rows, "Ratio", "Done")[..2], ["1", "4.50×"]);
}
