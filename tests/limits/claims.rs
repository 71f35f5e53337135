//! What is really allocated stays within what is claimed, but for a small constant.

use wangbench::solver::Memory;

use crate::allocator::{SLACK, unclaimed};
use crate::jobs::*;
use crate::rounds;

fn assert_claimed(jobs: impl IntoIterator<Item = Job>) {
    // In a long run more methods start, and the reader of the system's limits needs its buffers.
    let (slack, mut faults) = (if rounds() > 1 { 2 * SLACK } else { SLACK }, Vec::new());
    for job in jobs {
        let memory = Memory::default();
        let (ending, bytes, place) = unclaimed(&memory, || job.run(&memory));
        if bytes > slack + job.further_slack {
            faults.push(format!("{}: {bytes} bytes without a claim, at\n{}", job.name, place.unwrap()));
        }
        match ending {
            Ok(summary) => drop(summary()),
            Err(message) => assert!(is_without_fault(&message), "{}: {message}", job.name),
        }
        assert_eq!(memory.claimed(), 0, "{} keeps a claim", job.name);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Regions of every kind, with about so many cells.
fn regions(cells: u64) -> Vec<String> {
    let (side, length) = ((cells * rounds()).isqrt() / 2 * 2, cells * rounds() / 4);
    vec![
        format!("free:jeandel-rao {side}"),
        format!("torus:kari {}", side + 1),
        format!("pack:L3 4x{length}"),
        format!("holed:domino,{} {side}", side * side / 40 * 2),
        format!("pinned:cohen,{} {side}", side * side / 2),
        format!("numberlink:4 {side}"),
        format!("random-set:{},64 {}", (1000 * rounds()).min(16_384), side / 4),
        format!("many-colors:{} {}", (1000 * rounds()).min(16_384), side / 4),
    ]
}

#[test]
fn each_method_claims_what_it_needs_on_every_kind_of_region() {
    for region in regions(4000) {
        assert_claimed(
            configurations().iter().map(|name| solving(name, &region).limited(1_000_000 * rounds().pow(2))),
        );
    }
}

#[test]
fn each_method_claims_what_it_needs_up_to_its_answer() {
    assert_claimed(configurations().iter().map(|name| solving(name, suited_to(name)[1])));
    assert_claimed([solving("balanced", "free:jeandel-rao-10 100"), solving("all", "pack:L3 60").seeded()]);
}

#[test]
fn listing_counting_and_sampling_claim_what_they_need() {
    for region in regions(2000) {
        let jobs =
            [solving("all", &region).seeded(), listing(&region, 3)].into_iter().chain(counting(&region));
        assert_claimed(jobs.map(|job| job.limited(1_000_000 * rounds().pow(2))));
    }
    assert_claimed(["pack:domino 10", "pack:domino 2x400"].into_iter().flat_map(counting));
    assert_claimed([counting_formula(48), listing_patterns("free:jeandel-rao 3")]);
}

#[test]
fn classifying_claims_what_it_needs() {
    let sets = ["free:jeandel-rao 1", "free:metallic-9 1", "free:jeandel-vanier-7 1", "random-set:2000,64 1"];
    assert_claimed(sets.map(|set| classifying(set).limited(5_000_000 * rounds().pow(2))));
}

#[test]
fn checking_claims_what_it_needs() {
    let proofs = [
        ("cdcl-long", "torus:kari 5"),
        ("blocks", "torus:jeandel-rao 6"),
        ("coloring-periodic", "mutilated 60"),
        ("transfer", "pack:L3 4x400"),
        ("sweep", "refuted 6"),
    ];
    assert_claimed(proofs.into_iter().flat_map(|(configuration, recipe)| checking(configuration, recipe)));
}

#[test]
fn generating_and_reading_claim_what_they_need() {
    let others = [
        "game:town,24 60",
        "planted-tiles:20,100 200",
        "aztec 400",
        "rooms:4,100 200",
        "automaton:110 3000x8",
    ];
    assert_claimed(regions(10_000).iter().map(String::as_str).chain(others).flat_map(making));
    assert_claimed([reading_tiling("free:cohen 400")]);
}
