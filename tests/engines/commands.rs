//! `wangbench export`.

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;

use crate::clauses::{parse_dimacs, satisfy};

fn run(command: &str, flags: &[&str], input: &str) -> Assert {
    cargo_bin_cmd!("wangbench").args([command, "-"]).args(flags).write_stdin(input).assert()
}

fn cohen(size: u32) -> String {
    format!(r#"{{"tiles": "cohen", "width": {size}, "height": {size}}}"#)
}

fn assert_fails(assert: Assert, status: i32, cause: &str) {
    let message = String::from_utf8_lossy(&assert.code(status).stdout("").get_output().stderr).into_owned();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn export_keeps_the_answer() {
    for (height, expected) in [(1, true), (2, false)] {
        let problem = format!(r#"{{"tiles": [[0, 1, 2, 1]], "width": 2, "height": {height}}}"#);
        let output = run("export", &[], &problem).success().get_output().stdout.clone();
        assert_eq!(satisfy(&parse_dimacs(&String::from_utf8(output).unwrap())).is_some(), expected);
    }
}

#[test]
fn export_refuses_a_region_with_too_many_variables() {
    assert_fails(run("export", &[], &cohen(20_000)), 2, "the limit of DIMACS");
}
