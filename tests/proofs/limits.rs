//! What is too large is refused, and what is small in a large region is not.

use std::io::{BufReader, Read};
use std::time::Duration;

use wangbench::check::proof::{Limits, Refusal, TooLarge, check, check_with, check_within};
use wangbench::proof::core_with;
use wangbench::solver::{Memory, Options, Proof, Reason};
use wangbench::wang::{Problem, Region, Side};

use crate::blocks::Recoded;
use crate::lines::sweep;
use crate::support::*;

#[test]
fn a_window_needs_no_memory_for_the_rest() {
    for (width, height) in [(40_000, 40_000), (1_000_000_000, 2), (2, 1_000_000_000)] {
        let (x, y) = (width - 2, height - 2);
        let builder = Region::builder(width, height).border(Side::North, 0).border(Side::East, 0);
        let region = builder.pin(x + 1, y + 1, [0]).build().unwrap();
        let mut proof = Proof::new();
        proof.window(x, y, 2, 2);
        check_within(&dominoes(), &region, proof.end().as_bytes(), 1 << 14).unwrap();
    }
}

#[test]
fn a_board_past_the_limits_is_refused() {
    let refusal = |width, height| {
        let region = Region::rectangle(width, height).unwrap();
        check_within(&dominoes(), &region, Proof::new().end().as_bytes(), 1 << 20).unwrap_err()
    };
    assert!(matches!(refusal(40_000, 40_000), Refusal::TooLarge(TooLarge::Memory(_))));
    assert!(matches!(refusal(2_000_000_000, 1), Refusal::TooLarge(TooLarge::Count)));
}

#[test]
fn every_rule_keeps_to_its_memory() {
    let Problem { tiles, region } = closed_rectangle(odd_tiles(), 41, 41);
    let clauses = "clause 5,5,n=0 5,5,e=0 5,5,s=0 5,5,w=0\n".repeat(10_000);
    let weights: String = (0..20_000).map(|x| format!("weight {x} 0 n 1 1\n")).collect();
    let proofs = [
        format!("wang-proof 1\n{clauses}end").into_bytes(),
        format!("wang-proof 1\nweights 0 20000 1\n{weights}end").into_bytes(),
        sweep(Side::East, u64::MAX).as_bytes().to_vec(),
    ];
    for proof in proofs {
        let refusal = check_within(&tiles, &region, &proof[..], 1 << 19).unwrap_err();
        assert!(matches!(refusal, Refusal::TooLarge(TooLarge::Memory(_))), "{refusal}");
    }
}

#[test]
fn a_line_without_an_end_is_refused() {
    let endless = BufReader::new("wang-proof 1\nclause".as_bytes().chain(std::io::repeat(b' ')));
    let refusal = check(&dominoes(), &Region::rectangle(2, 2).unwrap(), endless).unwrap_err();
    assert_eq!(refusal.to_string(), "line 2 is longer than the limit of 64 MiB");
}

/// A problem, with a valid proof by each rule.
fn proofs_by_each_rule() -> (Problem, [Proof; 4]) {
    let (problem, by_weights) = mutilated_chessboard(4);
    let by_blocks = Recoded::new(&problem, [2, 2], 1).proof(Proof::new(), 0).unwrap();
    let by_clauses = proof_of(&problem, &searched(&problem, 0));
    (problem, [by_clauses, by_blocks, by_weights, sweep(Side::East, 100)])
}

#[test]
fn a_refused_claim_ends_a_check_or_a_core_in_a_refusal() {
    let (Problem { tiles, region }, proofs) = proofs_by_each_rule();
    for (proof, wants_core) in proofs.iter().flat_map(|proof| [(proof, false), (proof, true)]) {
        // Later claims repeat the earlier ones, so fewer of them are tried.
        for claims in std::iter::successors(Some(0), |claims| Some(claims + 1 + claims / 50)) {
            let memory = Memory::refusing_after(claims);
            let options = Options { shared_memory: Some(memory.clone()), ..Options::default() };
            let verdict = match wants_core {
                true => core_with(&tiles, &region, proof.as_bytes(), &options, Duration::ZERO).map(drop),
                false => check_with(&tiles, &region, proof.as_bytes(), &Limits::new(memory.clone())),
            };
            assert_eq!(memory.claimed(), 0);
            if !memory.has_refused() {
                assert!(verdict.is_ok() && claims > 10, "{verdict:?}");
                break;
            }
            // A core that cannot be shrunk further is a core all the same.
            let is_refused = matches!(verdict, Err(Refusal::TooLarge(TooLarge::Memory(_))));
            assert!(is_refused || wants_core && verdict.is_ok(), "{claims}: {verdict:?}");
        }
    }
}

#[test]
fn every_rule_can_be_stopped() {
    let Problem { tiles, region } = closed_rectangle(odd_tiles(), 401, 401);
    let limits = Limits::new(Memory::default()).until(&|| Some(Reason::Deadline));
    for rule in ["", "blocks 8 1", "weights 0 401 401", "lines e 1000000000", "lines e 1000000000 8"] {
        let refusal = check_with(&tiles, &region, format!("wang-proof 1\n{rule}\nend").as_bytes(), &limits);
        assert!(matches!(refusal, Err(Refusal::TooLarge(TooLarge::Stopped(Reason::Deadline)))), "{rule}");
    }
}
