//! Whichever claim is refused, a job gives the right result or says that memory is short, and it gives all back.

use wangbench::solver::Memory;

use crate::jobs::*;
use crate::rounds;

/// Refuses the first claim, then the second, and so on to the last. A quick run skips ever more of the later ones.
fn assert_refuses_cleanly(job: Job) {
    let run = |memory: &Memory| job.run(memory).map(|summary| summary());
    let expected = run(&Memory::default()).unwrap_or_else(|message| panic!("{}: {message}", job.name));
    let mut claims = 0;
    loop {
        let memory = Memory::refusing_after(claims);
        match run(&memory) {
            Ok(summary) => assert_eq!(summary, expected, "{}, claim {claims}", job.name),
            Err(message) => {
                assert!(message.contains("memory"), "{}, claim {claims}: {message}", job.name);
            }
        }
        assert_eq!(memory.claimed(), 0, "{}, claim {claims}", job.name);
        if !memory.has_refused() {
            break;
        }
        claims += 1 + claims / (16 * rounds().pow(2));
    }
    assert!(claims > 0, "{} claims nothing", job.name);
}

#[test]
fn each_method_survives_any_refusal() {
    configurations().iter().for_each(|name| assert_refuses_cleanly(solving(name, suited_to(name)[0])));
}

#[test]
fn the_portfolio_and_the_listing_survive_any_refusal() {
    let jobs = [
        solving("all", "torus:kari 3"),
        solving("all", "pack:L3 9").seeded(),
        listing("pack:L3 4x6", 100),
        listing_patterns("free:jeandel-rao 1x2"),
    ];
    jobs.into_iter().for_each(assert_refuses_cleanly);
}

#[test]
fn counting_and_sampling_survive_any_refusal() {
    let jobs = ["pack:domino 4x6", "pinned:cohen,2 3"].into_iter().flat_map(counting);
    jobs.chain([counting_formula(6)]).for_each(assert_refuses_cleanly);
}

#[test]
fn classifying_survives_any_refusal() {
    ["random-set:12,5 1", "random-set:8,4 1", "pack:L3 1"]
        .map(classifying)
        .into_iter()
        .for_each(assert_refuses_cleanly);
}

#[test]
fn checking_survives_any_refusal() {
    let proofs = [
        ("cdcl-long", "torus:kari 3"),
        ("blocks", "torus:jeandel-rao 4"),
        ("coloring-periodic", "mutilated 4"),
        ("transfer", "pack:L3 4x7"),
    ];
    let jobs = proofs.into_iter().flat_map(|(configuration, recipe)| checking(configuration, recipe));
    jobs.for_each(assert_refuses_cleanly);
}

#[test]
fn generating_and_reading_survive_any_refusal() {
    let recipes = ["holed:L3,2 9", "pinned:kari,5 6", "numberlink:2 6", "planted-tiles:3,4 5", "aztec 6"];
    let jobs = recipes.into_iter().flat_map(making).chain([reading_tiling("free:cohen 9")]);
    jobs.for_each(assert_refuses_cleanly);
}
