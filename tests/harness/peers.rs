//! FlatZinc solvers and the CP-SAT worker as engines.

use crate::bench::{Bench, ONCE};
use crate::common::{brute_force_count, random_problem, random_wrapped_problem};

/// The values of the edges in the only tiling of `domino.json`.
const DOMINO_VALUES: &str = "printf '%s = %s;\\n' n0_0 1 n1_0 1 n0_1 1 n1_1 1 w0_0 2 w1_0 1 w2_0 3";

#[test]
fn each_way_of_answering_is_understood() {
    let bench = Bench::new();
    for (script, status) in [
        (format!("echo '% a remark'; {DOMINO_VALUES}; echo ----------; echo ==========").as_str(), "SAT"),
        (&format!("{DOMINO_VALUES}; echo ----------; echo 'w1_0 = 3;'; echo ----------"), "SAT"),
        (&format!("{DOMINO_VALUES}; echo 'w1_0 = 3;'; echo ----------"), "WRONG"),
        ("echo 'w99_0 = 1;'; echo ----------", "WRONG"),
        (&format!("{DOMINO_VALUES}; echo ----------; exit 1"), "ERROR"),
        (DOMINO_VALUES, "ERROR"),
        ("echo =====UNSATISFIABLE=====", "UNSAT"),
        ("echo =====UNKNOWN=====", "UNKNOWN"),
        ("echo =====ERROR=====", "ERROR"),
    ] {
        bench.write("solver.sh", script);
        let ran = bench.run(&format!("{ONCE} --case domino.json --fzn-solver 's=sh solver.sh' --engine s"));
        assert_eq!(ran.column("status"), [status], "{script}: {}", ran.errors);
    }
}

#[test]
fn the_command_may_name_the_table_predicate() {
    let bench = Bench::new();
    bench.write("solver.sh", "cp \"${1#--in=}\" seen.fzn; echo =====UNKNOWN=====");
    for (argument, table) in [("", "array_int_element"), ("--in={fzn:my_table}", "my_table")] {
        let solver = format!("--fzn-solver 's=sh solver.sh {argument}' --engine s");
        let ran = bench.run(&format!("{ONCE} --case domino.json {solver}"));
        assert_eq!(ran.records[0]["external"][0]["table"], table);
        assert!(bench.read("seen.fzn").contains(&format!("constraint {table}(")));
    }
    bench.assert_refuses("--fzn-solver 's=sh {fzn:no;name}'", "table predicate");
}

/// Checks that `flags` give the engine `peer` the answers of brute force on random problems.
fn assert_agrees_with_brute_force(flags: &str, seeds: u64) {
    let (bench, mut expected) = (Bench::new(), Vec::new());
    std::fs::create_dir(bench.path("cases")).unwrap();
    for problem in (0..seeds).flat_map(|seed| [random_problem(seed, 4), random_wrapped_problem(seed, 4)]) {
        let file = std::fs::File::create(bench.path(&format!("cases/{:03}.json", expected.len())));
        problem.write_json(file.unwrap()).unwrap();
        expected.push(if brute_force_count(&problem, 1) > 0 { "SAT" } else { "UNSAT" });
    }
    let ran = bench.run(&format!("{ONCE} --case cases {flags} --engine peer"));
    assert_eq!(ran.column("status"), expected, "{}", ran.errors);
}

#[test]
#[ignore = "needs fzn-gecode on the PATH"]
fn gecode_agrees_with_brute_force() {
    assert_agrees_with_brute_force("--fzn-solver peer=fzn-gecode", 100);
    assert_agrees_with_brute_force("--fzn-solver 'peer=fzn-gecode {fzn:array_int_element}'", 100);
}

#[test]
#[ignore = "needs fzn-chuffed on the PATH"]
fn chuffed_agrees_with_brute_force() {
    assert_agrees_with_brute_force("--fzn-solver 'peer=fzn-chuffed -f'", 100);
}

#[test]
#[ignore = "needs a python3 with ortools"]
fn cp_sat_agrees_with_brute_force() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/cpsat_worker.py");
    for model in ["zero-one", "table"] {
        assert_agrees_with_brute_force(
            &format!("--worker \"peer=python3 -B '{script}' --model {model}\""),
            12,
        );
    }
}
