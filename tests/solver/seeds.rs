//! Varied tilings.

use std::collections::HashSet;

use wangbench::solver::{Method, Options, Settings};
use wangbench::wang::{Problem, Region, Rules, Shift, TileSet, Tiling};

use crate::common::{brute_force_count, random_wrapped_problem, seeds};
use crate::judge::{Judge, alone, changed};
use crate::problems::made;

fn varied(problem: &Problem, seed: u64, settings: Settings) -> Tiling {
    Judge::default()
        .solve(problem, true, seed, Options { seed: Some(seed), settings, ..Options::default() })
        .unwrap()
}

/// A tiling can only come from repeating a block, and its variety only from resampling.
fn only_resampled() -> Settings {
    changed(
        Settings::DEFAULT.only(&[Method::Periodic, Method::Lns]),
        "lns-greedy-share=0 lns-collapse-share=0",
    )
}

#[test]
fn a_seed_changes_no_answer() {
    let mut judge = Judge::default();
    for seed in seeds(300) {
        let problem = random_wrapped_problem(seed, 4);
        judge.solve(
            &problem,
            brute_force_count(&problem, 1) > 0,
            seed,
            Options { seed: Some(seed), ..Options::default() },
        );
    }
    judge.assert_answered(&[Method::Cdcl], true, 5);
}

#[test]
fn a_seed_repeats_and_no_block_does() {
    let cases = [
        ("torus:cohen 48 0", Settings::DEFAULT),
        ("pack:L3 48 0", Settings::DEFAULT),
        ("torus:cohen 48 0", only_resampled()),
    ];
    for (recipe, settings) in cases {
        let problem = made(recipe);
        let tiling = varied(&problem, 1, settings);
        assert!(
            tiling == varied(&problem, 1, settings) && tiling != varied(&problem, 2, settings),
            "{recipe}"
        );
        let block = |corner: u32| {
            (0..64).map(|cell| tiling.get(corner % 40 + cell % 8, corner / 40 + cell / 8)).collect()
        };
        assert_eq!((0..1600).map(block).collect::<HashSet<Vec<_>>>().len(), 1600, "{recipe}");
    }
}

#[test]
fn weights_are_not_taken_for_those_of_blocks() {
    let Problem { tiles, region } = made("free:ammann 100 0");
    let problem = Problem { tiles: tiles.with_weights(vec![2.0; 16]).unwrap(), region };
    for method in ["supertiles-growth", "blocks"] {
        let settings = alone(method, 0).settings;
        assert!(varied(&problem, 1, settings) != varied(&problem, 2, settings), "{method}");
    }
}

#[test]
fn equal_tiles_are_as_frequent_as_their_weights() {
    let tiles = TileSet::new([[0; 4]; 2]).unwrap().with_weights(vec![1.0, 10.0]).unwrap();
    let problem = Problem { tiles, region: Region::rectangle(100, 100).unwrap() };
    let [greedy, search] = [Method::Lns, Method::Cdcl].map(|method| Settings::DEFAULT.only(&[method]));
    for (method, settings) in [("rows", greedy), ("the search", search), ("resampling", only_resampled())] {
        let tiling = varied(&problem, 7, settings);
        let light = problem.region.cells().filter(|&(x, y)| tiling.get(x, y) == Some(0)).count();
        assert!((800..1020).contains(&light), "{method} laid {light} light tiles");
    }
}

#[test]
fn a_light_piece_or_symbol_is_rare_in_whichever_direction_it_is_laid() {
    let pieces = Rules::Pieces(vec!["#".parse().unwrap(), "domino".parse().unwrap()]);
    let symbols = Rules::Symbols(Shift::new(".o", ["oo", "o/o"]).unwrap());
    // To first order in the weight w, a cell is in a domino with the chance 4w, and holds a particle with the chance w.
    for (rules, expected) in [(pieces, 144), (symbols, 36)] {
        let problem = Problem::stated(rules, Some(&[1.0, 0.01]), Region::builder(60, 60)).unwrap();
        let light = problem.tiles.translation().unwrap().tiles_of(1);
        let collapse = changed(Settings::DEFAULT.only(&[Method::Lns]), "lns-greedy-share=0");
        for (seed, settings) in (0..).zip([Settings::DEFAULT, collapse, only_resampled()]) {
            let tiling = varied(&problem, seed, settings);
            let cells = problem.region.cells().filter(|&(x, y)| light.contains(&tiling.get(x, y).unwrap()));
            let count = cells.count();
            assert!((expected / 2..expected * 3 / 2).contains(&count), "{seed}: {count} for {expected}");
        }
    }
}
