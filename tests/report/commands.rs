use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;
use wangbench::records::{Record, Sample};

use crate::pictures::texts;
use crate::runs::{FAST, SLOW, column, file_text, group, rows_of, run};

/// A folder with the records `old` and, ten times slower, `new.jsonl`, and a problem `p.json`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let records = |time| file_text(&run([group("a", SLOW, 9 * time), group("a", FAST, time)]));
    let problem = r#"{"tiles": "jeandel-rao", "width": 4, "height": 3}"#.to_owned();
    for (name, text) in [("old", records(1000)), ("new.jsonl", records(10_000)), ("p.json", problem)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// The exit status, and standard output followed by standard error.
fn wangbench(folder: &TempDir, arguments: &str) -> (i32, String) {
    let output = cargo_bin_cmd!("wangbench").current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn report_writes_tables_a_page_and_plots() {
    let folder = folder();
    let (status, text) = wangbench(&folder, "report old --markdown --html page.html --plots plots");
    assert!(status == 0 && text.contains("| 9.00× |"), "{text}");
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert_eq!(page.matches("<svg").count(), 5);
    assert_eq!(
        page.matches("href=").count(),
        page.matches("href=\"#").count(),
        "the page links to nothing else"
    );
    assert_eq!(fs::read_dir(folder.path().join("plots")).unwrap().count(), 10);
    assert!(
        fs::read(folder.path().join("plots/cactus-wang-solve-verified.pdf"))
            .unwrap()
            .starts_with(b"%PDF-1.4")
    );
}

#[test]
fn the_page_never_replaces_records() {
    let folder = folder();
    for (arguments, victim) in
        [("report --html old new.jsonl", "old"), ("report --html new.jsonl old", "new.jsonl")]
    {
        let before = fs::read(folder.path().join(victim)).unwrap();
        assert_eq!(wangbench(&folder, arguments).0, 2);
        assert_eq!(fs::read(folder.path().join(victim)).unwrap(), before);
    }
}

#[test]
fn diff_succeeds_however_much_slower() {
    let (status, text) = wangbench(&folder(), "diff old new.jsonl");
    assert!(status == 0 && text.contains("Groups: 2 slower."), "{text}");
}

#[test]
fn bad_records_are_refused_with_their_line() {
    let folder = folder();
    let good = fs::read_to_string(folder.path().join("old")).unwrap();
    for (from, to, message) in [
        ("\"sample_index\":2", "\"sample_index\":x", "line 4"),
        ("\"schema_version\":1", "\"schema_version\":9", "newer"),
    ] {
        fs::write(folder.path().join("bad"), good.replace(from, to)).unwrap();
        for arguments in ["report bad", "diff old bad"] {
            let (status, text) = wangbench(&folder, arguments);
            assert!(status == 2 && text.contains(message), "{text}");
        }
    }
}

#[test]
fn report_prints_csv_and_latex_and_takes_several_baselines() {
    let folder = folder();
    let groups = [group("a", "one", 8000), group("a", "two", 4000), group("a", FAST, 1000)];
    fs::write(folder.path().join("three"), file_text(&run(groups))).unwrap();
    let (status, text) = wangbench(&folder, "report three --csv --baseline one --baseline two");
    assert!(status == 0 && text.lines().count() == 4 && text.contains(r#","two",0.25,"#), "{text}");
    for arguments in ["report old --latex", "diff old new.jsonl --latex"] {
        assert!(wangbench(&folder, arguments).1.contains(r"\begin{tabular}"));
    }
    assert_eq!(wangbench(&folder, "report old --plots plots --no-titles").0, 0);
    let plot = fs::read_to_string(folder.path().join("plots/cactus-wang-solve-verified.svg")).unwrap();
    assert!(texts(&plot).iter().all(|text| !text.contains("Cases solved")));
}

#[test]
fn tiling_foundrys_records_are_reported_and_compared_with_ours() {
    let folder = folder();
    let theirs = [group("a", "c-reference", 6000), group("a", "c-optimized", 3000)];
    let samples = run(theirs).samples.into_iter().map(|sample| Sample { process_wall_ns: None, ..sample });
    let mut text = r#"{"record": "environment", "schema_version": 1, "suite_version": 1, "c_benchmark_version": 8,
        "cases": ["a"], "engines": ["c-reference", "c-optimized"], "scopes": ["wang-solve-verified"], "samples": 7,
        "iterations": 1, "timeout_seconds": 30.0}"#
        .replace('\n', "");
    text.push('\n');
    text.extend(samples.map(|sample| Record::Sample(&sample).line()));
    fs::write(folder.path().join("theirs"), text).unwrap();
    let shown = |arguments: &str, header| {
        let rows = rows_of(&wangbench(&folder, &format!("{arguments} --markdown")).1);
        column(&rows, header, "Result").join(", ")
    };
    assert_eq!(shown("report theirs", "Ratio"), "2.00×, 1");
    assert_eq!(
        shown("diff theirs old", "Engine"),
        "c-reference → native-reference, c-optimized → native-optimized"
    );
    assert_eq!(shown("diff theirs old", "Verdict"), "slower, faster");
    assert_eq!(shown("diff theirs old --clock process", "Verdict"), ["no time by this clock"; 2].join(", "));
    assert!(
        wangbench(&folder, "report theirs --clock process --html p.html")
            .1
            .contains("no time by the process clock")
    );
}

#[test]
fn render_takes_built_in_sets_lists_and_corpus_names() {
    let folder = folder();
    fs::write(folder.path().join("list.txt"), "[(e, n, w, s)]").unwrap();
    let shown = |arguments: &str| {
        assert_eq!(wangbench(&folder, &format!("render {arguments} -o p.svg")), (0, String::new()));
        texts(&fs::read_to_string(folder.path().join("p.svg")).unwrap())
    };
    assert_eq!(
        shown("list.txt --tile-set --order ENWS --bare --tile-numbers --ink n=red"),
        ["n", "e", "s", "w", "0"]
    );
    assert_eq!(shown("jeandel-rao --tile-set")[0], "11 tiles, 5 colours");
    assert!(shown("pipeline_sat")[0].starts_with("Region for a formula"));
    for (arguments, status, message) in [
        ("list.txt --tile-set", 2, "--order"),
        ("p.json --ink 0", 2, "COLOUR=INK"),
        ("p.json --ink rde=red", 0, "\"rde\", which is on no tile"),
    ] {
        let outcome = wangbench(&folder, &format!("render {arguments} -o p.svg"));
        assert!(outcome.0 == status && outcome.1.contains(message), "{outcome:?}");
    }
}

#[test]
fn render_takes_the_format_from_the_name() {
    let folder = folder();
    for (name, start) in [("p.svg", &b"<svg"[..]), ("p.PNG", b"\x89PNG")] {
        assert_eq!(wangbench(&folder, &format!("render p.json --output {name}")), (0, String::new()));
        assert!(fs::read(folder.path().join(name)).unwrap().starts_with(start));
    }
    let (status, text) = wangbench(&folder, "render p.json --output p.jpg");
    assert!(status == 2 && text.contains(".svg or .png") && !folder.path().join("p.jpg").exists(), "{text}");
}
