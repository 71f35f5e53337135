//! The text of a proof: how it may be saved, and how it is refused.

use rand::RngExt;
use rand::seq::IndexedRandom;
use wangbench::check::proof::{DEFAULT_MEMORY_BYTES, Refusal, check, check_within};
use wangbench::proof::{core, write_drat};
use wangbench::solver::Proof;
use wangbench::wang::{Problem, Side};

use crate::blocks::Recoded;
use crate::common::seeds;
use crate::lines::sweep;
use crate::support::*;

/// A problem with a proof for each rule.
fn samples() -> (Problem, Vec<String>) {
    let (problem, by_weights) = mutilated_chessboard(4);
    let by_blocks = Recoded::new(&problem, [2, 2], 1).proof(Proof::new(), 0).unwrap();
    let proofs = [proof_of(&problem, &searched(&problem, 0)), by_blocks, by_weights, sweep(Side::West, 100)];
    let text = |proof: &Proof| String::from_utf8(proof.as_bytes().to_vec()).unwrap();
    let mut texts: Vec<String> = proofs.iter().map(text).collect();
    texts.extend(texts.clone().iter().map(|text| text.replacen('\n', "\nwindow 0 0 4 4\npiece 1 1\n", 1)));
    (problem, texts)
}

#[test]
fn a_proof_may_be_saved_as_editors_do() {
    let (problem, proofs) = samples();
    for proof in proofs {
        let variants = [
            proof.replace('\n', "\r\n"),
            proof.replace(' ', " \t ").replace('\n', " \n\n  "),
            format!("\u{feff}# from a solver\n{}", proof.replace('\n', "\n # end\n")),
            proof.trim_end().to_owned(),
        ];
        for variant in variants {
            assert_eq!(fault(&problem, &variant), None, "{variant}");
        }
    }
}

#[test]
fn a_proof_that_is_cut_anywhere_is_refused() {
    let (Problem { tiles, region }, proofs) = samples();
    for proof in proofs {
        for len in 0..proof.trim_end().len() {
            let refusal = check(&tiles, &region, &proof.as_bytes()[..len]).unwrap_err();
            assert!(matches!(refusal, Refusal::Malformed { .. }), "{len}: {refusal}");
        }
    }
}

#[test]
fn what_is_no_proof_is_refused_with_its_place_and_cause() {
    let Problem { tiles, region } = closed_rectangle(dominoes(), 1, 1);
    let message = |text: &str| check(&tiles, &region, text.as_bytes()).unwrap_err().to_string();
    for text in ["", "1 -2 0\n0\n", "{\"width\": 1}", "wang-proofs 1\nend", "\0\u{1}"] {
        assert_eq!(message(text), "line 1, column 1: expected `wang-proof 1`, with which a proof starts");
    }
    assert!(message("wang-proof 2\nend").contains("expected version 1"));
    assert!(message("wang-proof 1\rend\r").contains("not in CR alone"));
    let cases = [
        ("", "line 3, column 1: expected a step, but the proof is cut off before its `end`"),
        ("end\nend", "line 3, column 1: expected nothing after `end`"),
        ("end now", "line 2, column 5: expected the end of the line"),
        ("lemma 1\nend", "line 2, column 1: expected `clause`, `delete` or `end`"),
        ("clause\nwindow 0 0 1 1\nend", "line 3, column 1: expected `clause`, `delete` or `end`"),
        ("clause 0,0,x=1\nend", "line 2, column 12: expected a side: n, e, s or w"),
        ("clause 0 0 n=1\nend", "line 2, column 9: expected a comma"),
        ("clause 0,0,n\nend", "line 2, column 13: expected `=` or `!=`"),
        ("clause 0,0,n=1,\nend", "line 2, column 16: expected a number"),
        ("clause 0,0,n=1x\nend", "line 2, column 15: expected a number"),
        ("clause 0,0,n=65536\nend", "line 2, column 19: expected a number that is in range"),
        ("clause 4294967296,0,n=0\nend", "line 2, column 18: expected a number that is in range"),
        ("delete 18446744073709551617\nend", "line 2, column 28: expected a number that is in range"),
        ("window -1 0 1 1\nend", "line 2, column 10: expected a number that is in range"),
        ("window 0-0 1 1\nend", "line 2, column 9: expected a space"),
        ("weights 2 0 1\nend", "line 2, column 14: expected periods of at least 1"),
        ("weights 2 1 1\nweight 1 0 n 0 1\nend", "line 3, column 11: expected a position within the periods"),
        (
            "weights 2 1 1\nweight 0 0 s 0 1\nend",
            "line 3, column 13: expected n or w: weights lie on north and west edges",
        ),
        (
            "weights 2 1 1\nweight 0 0 n 0 1\nweight 0 0 n 0 1\nend",
            "line 4, column 1: expected only one weight for a colour on an edge",
        ),
        ("weights 2 1 1\nclause\nend", "line 3, column 1: expected `weight` or `end`"),
        ("blocks 33 0\nend", "line 2, column 10: expected a size from 1 to 32"),
        ("blocks 2x0 0\nend", "line 2, column 11: expected a size from 1 to 32"),
        ("blocks 3x2 0\nword w 1 - 0\nend", "line 3, column 12: expected the end of the line"),
        ("blocks 2 0\nword n 1 - 0\nend", "line 3, column 12: expected the end of the line"),
        ("blocks 2 0\nword n -1\nend", "line 3, column 9: expected a space"),
        ("lines e -0\nend", "line 2, column 11: expected a number that is in range"),
        ("lines e 5 9\nend", "line 2, column 12: expected at most 8 lines to look ahead"),
        ("lines e 5\nlines e 5\nend", "line 3, column 1: expected `end`"),
    ];
    for (steps, expected) in cases {
        assert_eq!(message(&format!("wang-proof 1\n{steps}\n")), expected, "{steps}");
    }
}

/// A small fuzzer. `WANGBENCH_TEST_ROUNDS` makes it a long one.
#[test]
fn mangled_text_never_panics_or_refutes_a_problem_with_a_tiling() {
    const WORDS: [&str; 24] = [
        "clause ",
        "delete ",
        "window ",
        "piece ",
        "weights ",
        "weight ",
        "lines ",
        "end\n",
        "\n",
        " ",
        ",",
        "=",
        "!=",
        "-",
        "#",
        "n",
        "e",
        "0",
        "1",
        "3",
        "65535",
        "4294967295",
        "9223372036854775807",
        "18446744073709551615",
    ];
    let (refuted, proofs) = samples();
    let tileable = closed_rectangle(dominoes(), 4, 4);
    // Valid, invalid and malformed.
    let mut verdicts = [0; 3];
    for seed in seeds(3000) {
        let mut rng = rng(seed);
        let mut text = proofs.choose(&mut rng).unwrap().clone().into_bytes();
        for _ in 0..rng.random_range(1..=2) {
            let at = rng.random_range(12..text.len().max(13)).min(text.len());
            let end = text.len().min(at + *[0, 1, 1, 8].choose(&mut rng).unwrap());
            let other = proofs.choose(&mut rng).unwrap().split_inclusive('\n').collect::<Vec<_>>();
            let digit = text[at..].iter().position(u8::is_ascii_digit).map(|found| at + found);
            match (rng.random_range(0..6), digit) {
                (0, _) => drop(text.splice(at..end, [rng.random()])),
                (1, _) => drop(text.splice(at..end, other.choose(&mut rng).unwrap().bytes())),
                (2..5, Some(at)) => drop(text.splice(at..=at, WORDS[17..].choose(&mut rng).unwrap().bytes())),
                _ => drop(text.splice(at..end, WORDS.choose(&mut rng).unwrap().bytes())),
            }
        }
        assert!(check_within(&tileable.tiles, &tileable.region, &text[..], 1 << 20).is_err(), "seed {seed}");
        let Problem { tiles, region } = &refuted;
        match check(tiles, region, &text[..]) {
            Ok(()) => {
                verdicts[0] += 1;
                if seed % 16 == 0 {
                    let region = core(tiles, region, &text[..], DEFAULT_MEMORY_BYTES).unwrap().region;
                    assert!(!has_tiling(&Problem { tiles: tiles.clone(), region }), "seed {seed}");
                    _ = write_drat(tiles, &refuted.region, &text[..], Vec::new(), DEFAULT_MEMORY_BYTES);
                }
            }
            Err(Refusal::Invalid { .. }) => verdicts[1] += 1,
            Err(_) => verdicts[2] += 1,
        }
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}

#[test]
fn the_examples_in_the_docs_are_valid() {
    let blocks =
        include_str!("../../docs/proofs.md").split("```").filter_map(|block| block.strip_prefix("text\n"));
    let proofs: Vec<&str> = blocks.filter(|block| block.starts_with("wang-proof")).collect();
    let problems = [closed_rectangle(dominoes(), 3, 3), mutilated_chessboard(8).0];
    assert_eq!(proofs.len(), problems.len());
    problems.iter().zip(proofs).for_each(|(problem, proof)| assert_eq!(fault(problem, proof), None));
}
