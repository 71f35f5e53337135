//! `wangbench count` and `wangbench sample`.

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;

use crate::{HARD_SQUARES, MONOMERS_AND_DIMERS, file};

/// Runs a command on a problem that comes by standard input.
fn run(command: &str, input: &str) -> Assert {
    let (name, flags) = command.split_once(' ').unwrap_or((command, ""));
    cargo_bin_cmd!("wangbench").args([name, "-"]).args(flags.split_whitespace()).write_stdin(input).assert()
}

fn output_of(assert: Assert) -> String {
    String::from_utf8(assert.success().get_output().stdout.clone()).unwrap()
}

fn cohen(size: u32) -> String {
    file(r#""tiles": "cohen""#, size, size)
}

fn assert_fails(assert: Assert, status: i32, cause: &str) {
    let message = String::from_utf8_lossy(&assert.code(status).stdout("").get_output().stderr).into_owned();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn count_prints_the_number_alone() {
    run("count", &cohen(8)).success().stdout("1208925819614629174706176\n").stderr("");
    run("count --limit 1000", &cohen(300)).success().stdout("1000\n");
    run("count --limit 1000", &cohen(2)).success().stdout("256\n");
    run("count", include_str!("../../corpus/formulas/yang_zhang_sat_12.cm13")).success().stdout("81\n");
    run("count", include_str!("../../corpus/formulas/pipeline_unsat.cm13")).success().stdout("0\n");
}

#[test]
fn count_prints_a_line_for_each_height_or_use() {
    run("count --each-height", &file(r#""pieces": ["domino"]"#, 3, 4))
        .success()
        .stdout("1 0\n2 3\n3 0\n4 11\n");
    run("count --by 0", &file(MONOMERS_AND_DIMERS, 2, 2)).success().stdout("0 2\n2 4\n4 1\n");
    run("count --by 0,1", &file(HARD_SQUARES, 2, 2)).success().stdout("4 7\n");
    let weighted = |weights| file(&format!(r#"{HARD_SQUARES}, "weights": {weights}"#), 2, 2);
    run("count --weighted", &weighted("[1, 3]")).success().stdout("31\n");
    run("count --weighted", &weighted("[1, 0.5]")).success().stdout("3.50000000000000e0\n");
}

#[test]
fn count_prints_no_number_when_it_cannot_finish() {
    assert_fails(run("count --timeout-seconds 0.3", &file(HARD_SQUARES, 30, 30)), 1, "of the count done");
    assert_fails(
        run("count --memory-limit-mib 64", &file(HARD_SQUARES, 40, 40)),
        1,
        "only 64 MiB may be used",
    );
}

#[test]
fn count_refuses_a_question_that_has_no_meaning() {
    for limit in ["-1", "1e6"] {
        assert_fails(run(&format!("count --limit {limit}"), &cohen(2)), 2, "whole number");
    }
    assert_fails(run("count --by 8", &cohen(2)), 2, "there is no tile 8");
    assert_fails(run("count --by 1 --weighted", &cohen(2)), 2, "cannot be used with");
    for keys in [r#""holes": [[0, 0]]"#, r#""pins": [{"x": 0, "y": 0, "tiles": [0]}]"#, r#""east": [0, 1]"#] {
        assert_fails(
            run("count --each-height", &file(&format!("{}, {keys}", crate::ICE), 2, 2)),
            2,
            "all alike",
        );
    }
}

#[test]
fn shares_merge_only_when_all_are_there_once() {
    let (folder, square) = (tempfile::tempdir().unwrap(), file(HARD_SQUARES, 10, 10));
    let save = |name: &str, text: String| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let share = |shard: &str, problem: &str| output_of(run(&format!("count --shard {shard}"), problem));
    let [first, second] = [1, 2].map(|shard| save(&shard.to_string(), share(&format!("{shard}/2"), &square)));
    let merge = |parts: &[&str]| run(&format!("count --merge {}", parts.join(" ")), &square);
    merge(&[&second, &first]).success().stdout("2030049051145980050\n");
    assert_fails(merge(&[&first]), 2, "shard 2/2 is missing");
    assert_fails(merge(&[&first, &second, &first]), 2, "given twice");
    assert_fails(merge(&[&first, &save("foreign", share("2/2", &cohen(3)))]), 2, "another problem");
    assert_fails(merge(&[&first, &save("third", share("2/3", &square))]), 2, "another number of shards");
    assert_fails(merge(&[&first, &save("empty", String::new())]), 2, "not a share");
    let mut damaged: serde_json::Value = share("2/2", &square).parse().unwrap();
    damaged["residues"][0][1] = 5.into();
    assert_fails(merge(&[&first, &save("damaged", damaged.to_string())]), 2, "disagree");
}

#[test]
fn the_array_script_writes_the_shares_that_are_missing() {
    let (folder, program) = (tempfile::tempdir().unwrap(), env!("CARGO_BIN_EXE_wangbench"));
    std::fs::write(folder.path().join("problem.json"), cohen(8)).unwrap();
    for (task, program) in [("1", program), ("2", program), ("1", "false")] {
        let mut script = assert_cmd::Command::new("sh");
        script.args([
            concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/count.sbatch"),
            "2",
            "shares",
            "problem.json",
        ]);
        script
            .current_dir(&folder)
            .env("SLURM_ARRAY_TASK_ID", task)
            .env("WANGBENCH", program)
            .assert()
            .success();
    }
    let parts = ["shares/share-1-of-2.json", "shares/share-2-of-2.json"];
    let mut merge = cargo_bin_cmd!("wangbench");
    merge.current_dir(&folder).args(["count", "problem.json", "--merge"]).args(parts);
    merge.assert().success().stdout("1208925819614629174706176\n");
}

#[test]
fn sample_prints_a_tiling_on_each_line_and_repeats_with_its_seed() {
    let [first, again, other] =
        [1, 1, 2].map(|seed| output_of(run(&format!("sample --number 3 --seed {seed}"), &cohen(4))));
    assert_eq!(first.lines().count(), 3);
    assert!(first == again && first != other);
}

#[test]
fn sample_names_the_chain_where_it_is_needed_and_where_it_is_used() {
    let square = file(HARD_SQUARES, 50, 50);
    assert_fails(run("sample", &square), 1, "--sweeps");
    let output = run("sample --sweeps 1", &square).success().get_output().clone();
    assert!(String::from_utf8_lossy(&output.stderr).contains("Markov chain"));
    assert_eq!(output.stdout.iter().filter(|&&byte| byte == b'\n').count(), 1);
    assert_fails(run("sample", &file(r#""pieces": ["domino"]"#, 3, 3)), 1, "no tiling");
}
