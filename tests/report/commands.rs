use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

use crate::runs::{FAST, SLOW, file_text, group, run};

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
    assert_eq!(page.matches("<svg").count(), 4);
    assert_eq!(
        page.matches("href=").count(),
        page.matches("href=\"#").count(),
        "the page links to nothing else"
    );
    assert_eq!(fs::read_dir(folder.path().join("plots")).unwrap().count(), 4);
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
fn render_takes_the_format_from_the_name() {
    let folder = folder();
    for (name, start) in [("p.svg", &b"<svg"[..]), ("p.PNG", b"\x89PNG")] {
        assert_eq!(wangbench(&folder, &format!("render p.json --output {name}")), (0, String::new()));
        assert!(fs::read(folder.path().join(name)).unwrap().starts_with(start));
    }
    let (status, text) = wangbench(&folder, "render p.json --output p.jpg");
    assert!(status == 2 && text.contains(".svg or .png") && !folder.path().join("p.jpg").exists(), "{text}");
}
