//! DRAT proofs. The tests that need `rate` (`cargo install rate`) are ignored unless asked for.

use std::process::Command;

use wangbench::check::proof::DEFAULT_MEMORY_BYTES;
use wangbench::oracle::cnf::Cnf;
use wangbench::proof::{DratError, write_drat};
use wangbench::solver::Proof;
use wangbench::wang::{Problem, Side};

use crate::clauses::searched_problems;
use crate::common::seeds;
use crate::lines::sweep;
use crate::prover::written;
use crate::support::*;
use crate::windows::random_window;

pub fn drat(problem: &Problem, proof: &Proof) -> Result<Vec<u8>, DratError> {
    let mut text = Vec::new();
    write_drat(&problem.tiles, &problem.region, proof.as_bytes(), &mut text, DEFAULT_MEMORY_BYTES)
        .map(|()| text)
}

/// Whether `rate` accepts every step of a DRAT proof for the problem's CNF.
pub fn rate_accepts(problem: &Problem, drat: &[u8]) -> bool {
    let name = format!("{}-{:?}", std::process::id(), std::thread::current().id());
    let [cnf_file, drat_file] =
        ["cnf", "drat"].map(|kind| format!("{}/{name}.{kind}", env!("CARGO_TARGET_TMPDIR")));
    let cnf = Cnf::new(&problem.tiles, &problem.region).unwrap();
    cnf.write_dimacs(std::fs::File::create(&cnf_file).unwrap()).unwrap();
    std::fs::write(&drat_file, drat).unwrap();
    let output =
        Command::new("rate").args(["--forward", &cnf_file, &drat_file]).output().expect("rate is installed");
    [cnf_file, drat_file].iter().for_each(|file| std::fs::remove_file(file).unwrap());
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("VERIFIED"), "{output:?}");
    said.contains("s VERIFIED")
}

#[test]
#[ignore = "needs rate"]
fn rate_accepts_translated_searches() {
    let mut checked = 0;
    for (seed, problem, steps) in searched_problems(3000) {
        assert!(rate_accepts(&problem, &drat(&problem, &proof_of(&problem, &steps)).unwrap()), "seed {seed}");
        checked += 1;
    }
    for seed in seeds(800) {
        let problem = small_problem(seed);
        let (start, part) = random_window(&problem, seed);
        if !has_tiling(&part) {
            let proof = written(start, &searched(&part, seed), part.tiles.color_count(), 1);
            assert!(rate_accepts(&problem, &drat(&problem, &proof).unwrap()), "seed {seed}, in a window");
            checked += 1;
        }
    }
    assert!(checked > 300, "{checked}");
}

#[test]
#[ignore = "needs rate"]
fn rate_refuses_a_proof_without_its_steps() {
    assert!(!rate_accepts(&closed_rectangle(dominoes(), 5, 5), b"0\n"));
}

#[test]
fn only_a_valid_proof_by_clauses_is_translated() {
    let problem = closed_rectangle(dominoes(), 3, 3);
    assert!(drat(&problem, &proof_of(&problem, &searched(&problem, 1))).unwrap().ends_with(b" 0\n0\n"));
    assert!(matches!(drat(&problem, &Proof::new().end()), Err(DratError::Refused(_))));
    assert!(matches!(drat(&problem, &sweep(Side::East, 100)), Err(DratError::OtherRule)));
}

#[test]
fn a_full_output_is_reported() {
    let problem = closed_rectangle(dominoes(), 3, 3);
    let proof = proof_of(&problem, &searched(&problem, 1));
    let written =
        write_drat(&problem.tiles, &problem.region, proof.as_bytes(), &mut [0; 8][..], DEFAULT_MEMORY_BYTES);
    assert!(matches!(written, Err(DratError::Unwritable(_))));
}
