//! Every tiling is verified, and the sets that multiply must get one.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Balanced;
use crate::common::{random_problem, seeds};
use crate::limits::Ticks;
use crate::solver::Memory;
use crate::solver::testing::{Fixture, generated, run_to_end};

use crate::solver::model::Outcome;
use crate::wang::{Problem, Region, TileSet, verify};

/// Whether the problem is tiled, and the work. The tiling is verified.
fn attempt(problem: &Problem) -> (bool, Ticks) {
    match run_to_end(Balanced::new(Fixture::new(problem).task())).unwrap() {
        (Outcome::Tiled(tiling), ticks) => {
            assert_eq!(verify(&problem.tiles, &problem.region, &tiling), Ok(()), "{problem:?}");
            (true, ticks)
        }
        (Outcome::Exhausted, ticks) => (false, ticks),
        (outcome, _) => panic!("{outcome:?}"),
    }
}

/// The tiles that multiply numbers between `low` and `low + 1` by p / q, with every carry that occurs.
fn multiplier(p: i32, q: i32, low: i32) -> Vec<[String; 4]> {
    let mut tiles = Vec::new();
    for (north, west) in (low..=low + 1).flat_map(|north| (1 - p..q).map(move |west| (north, west))) {
        for south in 0..=2 {
            let east = west + p * north - q * south;
            if (1 - p..q).contains(&east) {
                let state = |carry| format!("{p}/{q}:{carry}");
                tiles.push([north.to_string(), state(east), south.to_string(), state(west)]);
            }
        }
    }
    tiles
}

/// Kari's construction for x ↦ 2x below 1, and x ↦ px / q above it.
fn kari_like(p: i32, q: i32) -> Vec<[String; 4]> {
    [multiplier(2, 1, 0), multiplier(p, q, 1)].concat()
}

#[test]
fn the_published_sets_are_tiled_in_any_order_and_direction() {
    for set in ["culik", "kari"] {
        for (seed, size) in (0..).zip(["100", "700x40", "40x700", "1x300", "1"]) {
            let problem = generated(&format!("free:{set} {size}")).shuffled(seed);
            for variant in [
                problem.transposed(),
                problem.mirrored(),
                problem.mirrored().transposed().mirrored(),
                problem,
            ] {
                let (is_tiled, ticks) = attempt(&variant);
                assert!(
                    is_tiled && ticks < 200_000 + 100 * variant.region.positions(),
                    "{set} {size}: {ticks}"
                );
            }
        }
    }
}

#[test]
fn other_multipliers_are_tiled_round_holes() {
    let region = Region::builder(90, 120).hole(0, 0).hole(50, 7).build().unwrap();
    for (p, q) in [(3, 4), (3, 5), (4, 5), (5, 7), (7, 11), (13, 17)] {
        let problem = Problem { tiles: TileSet::new(kari_like(p, q)).unwrap(), region: region.clone() };
        assert!(attempt(&problem.shuffled(1)).0 && attempt(&problem.transposed()).0, "{p}/{q}");
    }
}

#[test]
fn a_set_that_cannot_tile_the_plane_gets_its_large_square() {
    let problem = generated("free:jeandel-rao-10 212");
    assert!(attempt(&problem).0 && attempt(&problem.shuffled(1).transposed()).0);
}

#[test]
fn damaged_multipliers_give_a_valid_tiling_or_none() {
    let mut tiled = 0;
    for seed in seeds(100) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let &(p, q) = [(2, 3), (3, 4), (3, 5)].choose(&mut rng).unwrap();
        let tiles = TileSet::new(kari_like(p, q).into_iter().filter(|_| rng.random_bool(0.9))).unwrap();
        let region = Region::rectangle(rng.random_range(1..20), rng.random_range(1..20)).unwrap();
        tiled += u64::from(attempt(&Problem { tiles, region }).0);
    }
    assert!(tiled > 30 && tiled < seeds(100).end, "{tiled}");
}

#[test]
fn other_problems_cost_next_to_nothing() {
    let named = [
        "free:jeandel-rao 500",
        "free:ammann 500",
        "free:metallic-9 500",
        "pinned:kari,3 50",
        "torus:culik 50",
    ];
    for recipe in named {
        let (is_tiled, ticks) = attempt(&generated(recipe));
        assert!(!is_tiled && ticks < 300_000, "{recipe}: {ticks}");
    }
    let ticks: Ticks = seeds(1000).map(|seed| attempt(&random_problem(seed, 9)).1).sum();
    assert!(ticks < 5_000 * seeds(1000).end, "{ticks}");
}

#[test]
fn memory_is_claimed() {
    let (problem, memory) = (generated("free:kari 2000"), Memory::new(Some(1 << 20)));
    assert!(run_to_end(Balanced::new(Fixture::within(&problem, memory).task())).is_err());
}
