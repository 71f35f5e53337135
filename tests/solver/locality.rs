//! Regions in which every cell has a few tiles of its own, so that choices have local effects.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wangbench::solver::optimized::{Solver, solve_with};
use wangbench::solver::{Method, Options};
use wangbench::wang::{Problem, Region, TileId, Wrap};

use crate::common::seeds;
use crate::judge::{Judge, alone, changed};
use crate::problems::complete_set;

/// Each cell keeps a share of the 81 tiles of three colours, and if `is_planted` that of a hidden tiling.
fn scattered(seed: u64, side: u32, wrap: Wrap, share: f64, is_planted: bool) -> Problem {
    let (mut rng, tiles) = (ChaCha8Rng::seed_from_u64(seed), complete_set(3));
    let hidden: Vec<[u16; 2]> = (0..side * side).map(|_| [0; 2].map(|_| rng.random_range(0..3))).collect();
    let edges_at = |x: u32, y: u32| hidden[(y % side * side + x % side) as usize];
    let mut builder = Region::builder(side, side).wrap(wrap);
    for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
        let planted = [edges_at(x, y)[0], edges_at(x + 1, y)[1], edges_at(x, y + 1)[0], edges_at(x, y)[1]];
        let is_kept = |&tile: &TileId| {
            rng.random_bool(share) || is_planted && tiles.tiles()[usize::from(tile)] == planted
        };
        builder = builder.pin(x, y, (0..81).filter(is_kept));
    }
    Problem { tiles, region: builder.build().unwrap() }
}

fn lifting_beyond(longest_backjump: usize) -> Options {
    let options = Options { proof: true, ..alone("cdcl-long", u64::MAX) };
    Options {
        settings: changed(
            options.settings,
            &format!("search-longest-backjump={longest_backjump} search-checks-invariants=1"),
        ),
        ..options
    }
}

#[test]
fn lifted_levels_change_no_answer() {
    let (mut judge, mut other_paths) = (Judge::default(), 0);
    for seed in seeds(120) {
        let wrap = Wrap { x: seed % 3 == 0, y: seed % 5 == 0 };
        let share = [0.12, 0.14][seed as usize / 2 % 2];
        let problem = scattered(seed, 8 + seed as u32 % 9, wrap, share, seed % 2 == 0);
        let plain = solve_with(&problem.tiles, &problem.region, &lifting_beyond(1_000_000));
        let mut options = lifting_beyond(seed as usize % 4);
        if seed % 7 == 0 {
            options.settings =
                changed(options.settings, "tables-most-dense-values=0 tables-most-examined=30");
        }
        other_paths +=
            u32::from(solve_with(&problem.tiles, &problem.region, &options).decisions != plain.decisions);
        judge.solve(&problem, plain.answer.is_satisfiable().unwrap(), seed, options);
    }
    assert!(other_paths > 60, "levels were lifted in only {other_paths} searches");
    judge.assert_answered(&[Method::Cdcl], false, 15);
}

/// Some starts decide by their scan alone, which must come back to whatever a lifted level reopens.
#[test]
fn a_scan_misses_no_variable_after_a_lift() {
    let mut judge = Judge::default();
    for seed in seeds(400) {
        let problem = scattered(seed, 11, Wrap { x: false, y: true }, 0.12, true);
        let mut options = alone("cdcl-restarts", 30_000_000);
        options.settings = changed(options.settings, "search-longest-backjump=0 trials-ticks=1e9");
        judge.solve(&problem, true, seed, options);
    }
    judge.assert_answered(&[Method::Cdcl], true, 300);
}

#[test]
fn lifted_levels_neither_lose_nor_repeat_a_listed_tiling() {
    let mut listed = 0;
    for seed in seeds(60) {
        let Problem { tiles, region } = scattered(seed, 5, Wrap { x: true, y: true }, 0.11, true);
        let [plain, lifted] = [1_000_000, 0]
            .map(|longest| Solver::new(&tiles).tilings_with(&region, &lifting_beyond(longest)).count());
        assert_eq!(lifted, plain, "seed {seed}");
        listed += plain;
    }
    assert!(listed > 200, "{listed}");
}

#[test]
fn blocks_tile_a_large_region_and_windows_find_the_part_that_has_no_tiling() {
    let mut judge = Judge::default();
    for seed in seeds(16) {
        let wrap = Wrap { x: seed % 3 == 0, y: seed % 4 == 1 };
        let mut problem = scattered(seed, 60, wrap, 0.25, true);
        let expected = seed % 2 == 0;
        if !expected {
            // Round one corner point, three cells hand a colour on and the fourth changes it.
            let (x, y, mut builder) = (20 + seed as u32 % 16, 30, Region::builder(60, 60).wrap(wrap));
            for pin in problem.region.pins() {
                let place = (pin.x.wrapping_sub(x), pin.y.wrapping_sub(y));
                let corner = [(0, 0), (1, 0), (1, 1), (0, 1)].iter().position(|&corner| corner == place);
                let fits = |corner: usize, &tile: &TileId| {
                    let colors = problem.tiles.tiles()[usize::from(tile)];
                    (colors[(corner + 1) % 4] == colors[(corner + 2) % 4]) == (corner > 0)
                };
                builder = match corner {
                    Some(corner) => builder.pin(pin.x, pin.y, (0..81).filter(|tile| fits(corner, tile))),
                    None => builder.pin(pin.x, pin.y, pin.tiles.iter().copied()),
                };
            }
            problem.region = builder.build().unwrap();
        }
        let mut options =
            Options { proof: true, ..alone(if expected { "lns-collapse" } else { "windows" }, 1 << 30) };
        options.settings = changed(options.settings, "lns-block-side=9");
        judge.solve(&problem, expected, seed, options);
    }
    judge.assert_answered(&[Method::Lns], true, 8);
    judge.assert_answered(&[Method::Windows], false, 8);
}
