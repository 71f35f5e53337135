//! The solver's line-by-line method alone against Kissat, on strips too long for brute force.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wangbench::oracle::kissat;
use wangbench::solver::optimized::solve_with;
use wangbench::solver::{Method, Options, Settings};
use wangbench::wang::{Answer, Deadline, Problem, Region, Side, TileId, TileSet, Wrap, verify};

use crate::common::seeds;

/// Its few conditions lie far apart, so that whole periods are skipped between them.
fn random_strip(seed: u64) -> Problem {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let tile_count: TileId = rng.random_range(5..12);
    let tiles = TileSet::new((0..tile_count).map(|_| [0; 4].map(|_| rng.random_range(0..3)))).unwrap();
    let (width, height) = (rng.random_range(20..60), rng.random_range(1..=4));
    let wrap = Wrap { x: rng.random_bool(0.2), y: rng.random_bool(0.2) };
    let [first, middle, last] = [0, 1, 2].map(|third| third * width / 3 + rng.random_range(0..width / 3));
    let color = tiles.color_at(rng.random_range(0..tile_count), Side::East);
    let mut builder = Region::builder(width, height)
        .wrap(wrap)
        .pin(first, rng.random_range(0..height), (0..tile_count).filter(|_| rng.random_bool(0.5)))
        .edge(last, rng.random_range(0..height), Side::East, color);
    if rng.random_bool(0.5) {
        builder = builder.hole(middle, rng.random_range(0..height));
    }
    let problem = Problem { tiles, region: builder.build().unwrap() };
    if seed.is_multiple_of(2) { problem } else { problem.transposed() }
}

#[test]
fn lines_agree_with_kissat() {
    let options = Options { settings: Settings::DEFAULT.only(&[Method::Transfer]), ..Options::default() };
    let (mut tiled, mut refuted) = (0, 0);
    for seed in seeds(500) {
        let Problem { tiles, region } = &random_strip(seed);
        let answer = solve_with(tiles, region, &options).answer;
        let expected = kissat::solve(tiles, region, Deadline::NEVER).unwrap();
        assert_eq!(answer.is_satisfiable(), expected.is_satisfiable(), "seed {seed}");
        if let Answer::Sat(tiling) = answer {
            verify(tiles, region, &tiling).unwrap();
            tiled += 1;
        } else {
            refuted += 1;
        }
    }
    assert!(tiled > 80 && refuted > 80, "{tiled} tiled, {refuted} refuted");
}
