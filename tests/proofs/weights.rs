//! The rule for weights.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use wangbench::check::proof::{Fault, check_within};
use wangbench::solver::Proof;
use wangbench::wang::{Color, Problem, Region, Side, TileSet, Wrap};

use crate::common::seeds;
use crate::second::both_accept;
use crate::support::*;
use crate::windows::random_window;

struct Weights {
    modulus: i64,
    period: (u32, u32),
    table: BTreeMap<(u32, u32, Side, Color), i64>,
}

impl Weights {
    /// Small weights. Half of the time they are on colour 1 alone, alike or like a chessboard.
    fn random(seed: u64, colors: Color) -> Self {
        let mut rng = rng(seed);
        let period = (rng.random_range(1..=3), rng.random_range(1..=3));
        let (modulus, style) = (*[0, 0, 2, 2, 3].choose(&mut rng).unwrap(), rng.random_range(0..6));
        let mut table = BTreeMap::new();
        for (x, y) in (0..period.0).flat_map(|x| (0..period.1).map(move |y| (x, y))) {
            for (side, color) in (0..colors).flat_map(|color| [(Side::North, color), (Side::West, color)]) {
                let weight = match style {
                    0 => i64::from(color == 1),
                    1 | 2 => i64::from(color == 1) * if (x + y + style) % 2 == 0 { 1 } else { -1 },
                    _ => rng.random_range(-1..=1),
                };
                table.insert((x, y, side, color), weight);
            }
        }
        Self { modulus, period, table }
    }

    fn written(&self, mut proof: Proof) -> Proof {
        proof.weights(self.modulus as u64, self.period.0, self.period.1);
        for (&(x, y, side, color), &weight) in self.table.iter().filter(|&(_, &weight)| weight != 0) {
            proof.weight(x, y, side, color, weight);
        }
        proof.end()
    }
}

#[test]
fn random_weights_are_accepted_as_the_rule_says_and_never_with_a_tiling() {
    // By whether there is a modulus, and the verdict.
    let mut verdicts = [[0; 2]; 2];
    for seed in seeds(2000) {
        let problem = small_problem(seed);
        let (start, part) =
            if seed % 3 == 0 { random_window(&problem, seed) } else { (Proof::new(), problem.clone()) };
        let has_tiling = has_tiling(&part);
        let is_trivial = part.region.cells().any(|(x, y)| allowed_tiles(&part, x, y).is_empty());
        for round in 0..3 {
            let weights = Weights::random(3 * seed + round, problem.tiles.color_count() as Color);
            let is_accepted = both_accept(&problem, &weights.written(start.clone()));
            assert!(!(is_accepted && has_tiling), "seed {seed}");
            verdicts[usize::from(weights.modulus > 0)][usize::from(is_accepted)] += u32::from(!is_trivial);
        }
    }
    assert!(verdicts.as_flattened().iter().all(|&count| count > 15), "{verdicts:?}");
}

#[test]
fn the_mutilated_chessboard_takes_a_few_lines() {
    let (problem, proof) = mutilated_chessboard(100);
    assert!(is_valid(&problem, &proof));
    assert_eq!(
        fault(&closed_rectangle(dominoes(), 100, 100), proof.as_bytes()),
        Some((11, Fault::GainsBalance))
    );
}

#[test]
fn a_seam_may_break_the_period() {
    let torus = |side| Problem {
        tiles: dominoes(),
        region: Region::builder(side, side).wrap(Wrap::BOTH).build().unwrap(),
    };
    let parity = "wang-proof 1\nweights 2 1 1\nweight 0 0 n 1 1\nweight 0 0 w 1 1\nend";
    assert_eq!(fault(&torus(5), parity), None);
    assert_eq!(fault(&torus(6), parity), Some((5, Fault::GainsBalance)));
    assert_eq!(
        fault(&torus(5), parity.replace("weights 2", "weights 3")),
        Some((5, Fault::GainVaries(0, 0)))
    );
}

#[test]
fn the_largest_weights_do_not_overflow() {
    let problem = closed_rectangle(dominoes(), 4, 4);
    for modulus in [0, 1 << 63, u64::MAX] {
        for (even, odd) in [(i64::MAX, i64::MIN), (i64::MIN, i64::MIN), (i64::MAX, -i64::MAX)] {
            let mut proof = Proof::new();
            proof.weights(modulus, 2, 2);
            for (x, y) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                for side in [Side::North, Side::West] {
                    proof.weight(x, y, side, 1, if (x + y) % 2 == 0 { even } else { odd });
                }
            }
            assert!(!is_valid(&problem, &proof.end()));
        }
    }
}

/// The second checker visits every cell, where ours counts one period of each stretch.
#[test]
fn stretches_of_like_cells_count_as_their_cells_do() {
    let mut verdicts = [0, 0];
    for seed in seeds(300) {
        let mut rng = rng(seed);
        let (width, height) = (rng.random_range(1..=14), rng.random_range(1..=14));
        let mut builder = Region::builder(width, height).wrap(Wrap { x: seed % 2 == 0, y: seed % 3 == 0 });
        for _ in 0..rng.random_range(0..3) {
            builder = builder.hole(rng.random_range(0..width), rng.random_range(0..height));
        }
        // With one tile each cell has one gain, and they add up to 0 unless its sides do not match.
        let tiles = TileSet::new([[0, 1, seed % 2, seed / 2 % 2]]).unwrap();
        let problem = Problem { tiles, region: builder.build().unwrap() };
        let (mut start, _) = random_window(&problem, seed);
        if seed % 5 == 0 {
            start = Proof::new();
            start.piece(width / 2, height / 2);
        }
        for round in 0..4 {
            let weights = Weights::random(4 * seed + round, 2);
            verdicts[usize::from(both_accept(&problem, &weights.written(start.clone())))] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}

#[test]
fn the_memory_goes_with_the_boundary() {
    let parity = "wang-proof 1\npiece 0 0\nweights 2 1 1\nweight 0 0 n 1 1\nweight 0 0 w 1 1\nend";
    for (width, height) in [(44_001, 44_001), (44_001, 44_000), (1, 1_999_999_999), (999_999_999, 2)] {
        let Problem { tiles, region } = closed_rectangle(dominoes(), width, height);
        match check_within(&tiles, &region, parity.as_bytes(), 1 << 16) {
            Ok(()) => assert!(width * height % 2 == 1),
            Err(refusal) => {
                assert!(width * height % 2 == 0 && refusal.to_string().contains("add up to 0"), "{refusal}")
            }
        }
    }
}
