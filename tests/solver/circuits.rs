//! Problems that are wires and gates, against their logic and arithmetic.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wangbench::solver::optimized::solve_with;
use wangbench::solver::{Method, Options};
use wangbench::wang::{Problem, Region, Side, TileId, TileSet, Wrap};

use crate::common::seeds;
use crate::judge::{Judge, alone, eager};
use crate::problems::{complete_set, made};

/// Each column carries a variable, and each row says whether one of its three literals has held so far.
#[test]
fn a_circuit_without_its_crossings_has_the_answer_of_its_formula() {
    const VARIABLES: u32 = 10;
    let all = [0, 1, 2, 3, 4, 5, 6, 7].map(|bits| [bits & 1, 2 + (bits >> 1 & 1), bits & 1, 2 + (bits >> 2)]);
    let (tiles, mut judge) = (TileSet::from_numbered(all.to_vec()).unwrap(), Judge::default());
    for seed in seeds(40) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let clause = |_| [0; 3].map(|_| (rng.random_range(0..VARIABLES), rng.random_range(0..2_u16)));
        let clauses: Vec<_> = (0..45).map(clause).collect();
        let mut builder = Region::builder(VARIABLES, 45).border(Side::West, 2).border(Side::East, 3);
        for ((y, clause), x) in (0..).zip(&clauses).flat_map(|row| (0..VARIABLES).map(move |x| (row, x))) {
            let is_right = |&tile: &TileId| {
                let [value, after, _, before] = all[usize::from(tile)];
                (after == 3) == (before == 3 || clause.contains(&(x, value)))
            };
            builder = builder.pin(x, y, (0..8).filter(is_right));
        }
        let satisfies = |values: u16| {
            clauses.iter().all(|clause| clause.iter().any(|&(x, value)| values >> x & 1 == value))
        };
        let problem = Problem { tiles: tiles.clone(), region: builder.build().unwrap() };
        let problem = if seed % 2 == 0 { problem.transposed() } else { problem.mirrored() }.shuffled(seed);
        let options = Options {
            proof: true,
            settings: eager().only(&[Method::Elimination]),
            ..alone("elimination", u64::MAX)
        };
        judge.solve(&problem, (0..1 << VARIABLES).any(satisfies), seed, options);
    }
    judge.assert_answered(&[Method::Elimination], true, 10);
    judge.assert_answered(&[Method::Elimination], false, 10);
}

#[test]
fn wires_may_cross_seams_end_at_holes_and_meet_any_gate() {
    let mut judge = Judge::default();
    for seed in seeds(400) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let tiles = complete_set(2 + seed as u16 % 2);
        let (width, height) = (rng.random_range(1..14), rng.random_range(1..14));
        let wrap = Wrap { x: rng.random_bool(0.3), y: rng.random_bool(0.3) };
        let mut builder = Region::builder(width, height).wrap(wrap);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let (carries, is_gate) = ([0; 2].map(|_| rng.random_bool(0.6)), rng.random_bool(0.3));
            let fits = |tile: &[u16; 4]| {
                (0..2).all(|axis| tile[axis] == tile[axis + 2] || is_gate && !carries[axis])
            };
            let fitting = (0..).zip(tiles.tiles()).filter(|(_, tile)| fits(tile));
            let kept: Vec<TileId> =
                fitting.filter(|_| !is_gate || rng.random_bool(0.7)).map(|(id, _)| id).collect();
            builder = if rng.random_bool(0.01) { builder.hole(x, y) } else { builder.pin(x, y, kept) };
        }
        let problem = Problem { tiles, region: builder.build().unwrap() };
        let expected = solve_with(&problem.tiles, &problem.region, &alone("cdcl-long", u64::MAX));
        for method in [Method::Elimination, Method::BitParallel] {
            let options = Options {
                proof: true,
                settings: eager().only(&[method]),
                ..alone(&method.to_string(), 5_000_000)
            };
            judge.solve(&problem, expected.answer.is_satisfiable().unwrap(), seed, options);
        }
    }
    judge.assert_answered(&[Method::Elimination, Method::BitParallel], true, 50);
    judge.assert_answered(&[Method::Elimination, Method::BitParallel], false, 20);
}

/// The shorter factor has more bits than number the lanes, so they must backtrack.
#[test]
fn lanes_find_factors_and_prove_primes() {
    let mut judge = Judge::default();
    for seed in seeds(6) {
        let (family, expected) = if seed % 2 == 0 { ("factoring", true) } else { ("prime", false) };
        let problem = made(&format!("{family} 24x12 {seed}"));
        let problem = if seed % 3 == 0 { problem.transposed() } else { problem.mirrored() }.shuffled(seed);
        judge.solve(&problem, expected, seed, Options { proof: true, ..alone("bit-parallel", 1 << 30) });
    }
    judge.assert_answered(&[Method::BitParallel], true, 3);
    judge.assert_answered(&[Method::BitParallel], false, 3);
}
