//! The optimized solver against brute force, the reference and Kissat, with every technique forced
//! onto small problems. `WANGBENCH_TEST_ROUNDS=100` tries a hundred times as many.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Options, Solver, solve_with};
use crate::common::{brute_force_count, brute_force_models, random_formula, random_problem, seeds};
use crate::reduction::Reduction;
use crate::solver::reference;
use crate::wang::{Answer, Deadline, Problem, Region, Side, TileId, TileSet, builtin, verify};

/// Solves in every manner, and verifies every tiling.
fn check(problem: &Problem, expected: bool, seed: u64) {
    let Problem { tiles, region } = problem;
    let eager = |threads, always_sweep| Options {
        first_try: false,
        always_sweep,
        least_cells_per_strip: 1,
        work_alone_per_node: 0,
        work_before_attempts_per_node: 0,
        ..Options::new(threads, Deadline::NEVER)
    };
    let manners =
        [Options::new(1, Deadline::NEVER), eager(1, true), eager(2, false), eager(3, true), eager(8, true)];
    for options in manners {
        let answer = solve_with(tiles, region, options).answer;
        assert_eq!(answer.is_satisfiable(), Some(expected), "seed {seed}, {options:?}");
        if let Answer::Sat(tiling) = answer {
            assert_eq!(verify(tiles, region, &tiling), Ok(()), "seed {seed}, {options:?}");
        }
    }
}

fn by_reference(problem: &Problem) -> bool {
    reference::solve(&problem.tiles, &problem.region, Deadline::NEVER).answer.is_satisfiable().unwrap()
}

/// Checks that the listed tilings are valid, distinct, and as many as brute force finds.
fn check_listing(problem: &Problem, limit: u64, seed: u64) {
    let Problem { tiles, region } = problem;
    let mut seen = std::collections::HashSet::new();
    for tiling in Solver::new(tiles).tilings(region).take(limit as usize) {
        assert_eq!(verify(tiles, region, &tiling), Ok(()), "seed {seed}");
        let placed: Vec<_> = region.cells().map(|(x, y)| tiling.get(x, y)).collect();
        assert!(seen.insert(placed), "seed {seed} lists a tiling twice");
    }
    assert_eq!(seen.len() as u64, brute_force_count(problem, limit), "seed {seed}");
}

/// The problem with a few more holes, coloured edges and pins, which favour the tiles in `likely`.
fn disturbed(problem: &Problem, most: u32, likely: &[TileId], rng: &mut ChaCha8Rng) -> Problem {
    let Problem { tiles, region } = problem.clone();
    let cells: Vec<_> = region.cells().collect();
    let count = rng.random_range(0..=most) as usize;
    let mut builder = region.into_builder();
    for &(x, y) in cells.sample(rng, count) {
        let (&tile, &side) = (likely.choose(rng).unwrap(), Side::ALL.choose(rng).unwrap());
        builder = match rng.random_range(0..3) {
            0 => builder.hole(x, y),
            1 => builder.edge(x, y, side, tiles.color_at(tile, side)),
            _ => builder.pin(
                x,
                y,
                (0..tiles.len() as TileId).filter(|&other| other == tile || rng.random_bool(0.5)),
            ),
        };
    }
    Problem { tiles, region: builder.build().unwrap() }
}

fn published_square(seed: u64, sizes: std::ops::Range<u32>, most_conditions: u32) -> Problem {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let names = ["jeandel-rao", "culik", "kari", "ammann", "jeandel-vanier-7", "jeandel-rao-10"];
    let tiles = builtin::tile_set(names.choose(&mut rng).unwrap()).unwrap();
    let all: Vec<TileId> = (0..tiles.len() as TileId).collect();
    let region = Region::rectangle(rng.random_range(sizes.clone()), rng.random_range(sizes)).unwrap();
    disturbed(&Problem { tiles, region }, most_conditions, &all, &mut rng).shuffled(seed)
}

#[test]
fn agrees_with_brute_force_on_small_problems() {
    for seed in seeds(300) {
        let problem = random_problem(seed, 4);
        check(&problem, brute_force_count(&problem, 1) > 0, seed);
        check_listing(&problem, 200, seed);
    }
}

#[test]
fn agrees_with_the_reference_on_long_narrow_problems() {
    for seed in seeds(300) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let tiles = random_problem(seed, 4).tiles;
        let all: Vec<TileId> = (0..tiles.len() as TileId).collect();
        let mut builder = Region::builder(rng.random_range(8..60), rng.random_range(1..4));
        for side in Side::ALL.into_iter().filter(|_| rng.random_bool(0.3)).collect::<Vec<_>>() {
            builder = builder.border(side, tiles.color_at(*all.choose(&mut rng).unwrap(), side));
        }
        let problem = disturbed(&Problem { tiles, region: builder.build().unwrap() }, 6, &all, &mut rng);
        // Chronological search can take for ever even here.
        let soon = Deadline::after(std::time::Duration::from_millis(100));
        if let Some(expected) =
            reference::solve(&problem.tiles, &problem.region, soon).answer.is_satisfiable()
        {
            check(&problem, expected, seed);
            check(&problem.transposed(), expected, seed);
        }
    }
}

#[test]
fn symmetries_of_a_formulas_region_keep_its_answer() {
    for seed in seeds(24) {
        let formula = random_formula(seed, [3, 6, 2, 3, 6, 5][seed as usize % 6]);
        let problem = Reduction::new(&formula).unwrap().problem;
        let variant = match seed / 6 % 4 {
            0 => problem.shuffled(seed),
            1 => problem.mirrored(),
            2 => problem.transposed(),
            _ => problem.mirrored().transposed().shuffled(seed),
        };
        check(&variant, brute_force_models(&formula) > 0, seed);
    }
}

#[test]
fn agrees_with_the_reference_on_disturbed_formula_regions() {
    let forwarders = [7, 7, 8];
    for seed in seeds(60) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let problem =
            disturbed(&Reduction::new(&random_formula(seed, 3)).unwrap().problem, 3, &forwarders, &mut rng);
        check(
            &if seed % 2 == 0 { problem.transposed() } else { problem.mirrored() },
            by_reference(&problem),
            seed,
        );
    }
}

#[test]
fn takes_sets_on_both_sides_of_every_word_size() {
    let sizes =
        [(33, 4), (64, 31), (65, 33), (128, 8), (129, 63), (255, 200), (256, 12), (300, 64), (1024, 1024)];
    for seed in seeds(2 * sizes.len() as u64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (tile_count, colors) = sizes[seed as usize % sizes.len()];
        let edges: Vec<[u32; 2]> = (0..16).map(|_| [0; 2].map(|_| rng.random_range(0..colors))).collect();
        let hidden = [0, 1, 2, 4, 5, 6, 8, 9, 10]
            .map(|at| [edges[at][0], edges[at + 1][1], edges[at + 4][0], edges[at][1]]);
        let random = (hidden.len()..tile_count).map(|_| [0; 4].map(|_| rng.random_range(0..colors)));
        let tiles = TileSet::new(hidden.into_iter().chain(random)).unwrap();
        let region = Region::builder(3, 3).pin(0, 0, [0]).build().unwrap();
        let problem = Problem { tiles, region }.shuffled(seed);
        check(&problem, true, seed);
        check_listing(&problem, 20, seed);
        let wider = Problem { region: Region::builder(5, 4).hole(1, 1).build().unwrap(), ..problem };
        check(&wider, by_reference(&wider), seed);
    }
}

#[test]
fn learning_loses_no_tiling() {
    for seed in seeds(40) {
        check_listing(&published_square(seed, 3..7, 8), 1500, seed);
    }
}

#[test]
fn agrees_with_the_reference_where_it_has_to_learn() {
    for seed in seeds(60) {
        let problem = published_square(seed, 6..10, 16);
        let soon = Deadline::after(std::time::Duration::from_millis(200));
        if let Some(expected) =
            reference::solve(&problem.tiles, &problem.region, soon).answer.is_satisfiable()
        {
            check(&problem, expected, seed);
        }
    }
}

#[cfg(feature = "kissat")]
#[test]
fn agrees_with_kissat_where_it_has_to_learn() {
    for seed in seeds(60) {
        let problem = published_square(seed, 10..24, 30);
        let answer = crate::oracle::kissat::solve(&problem.tiles, &problem.region, Deadline::NEVER).unwrap();
        check(&problem, answer.is_satisfiable().unwrap(), seed);
    }
}

#[test]
fn a_repeating_tiling_respects_holes_edges_and_pins() {
    let tiles = builtin::tile_set("cohen").unwrap();
    let all: Vec<TileId> = (0..tiles.len() as TileId).collect();
    let open = Problem { tiles, region: Region::rectangle(200, 170).unwrap() };
    for seed in seeds(3) {
        let Problem { tiles, region } = disturbed(&open, 6, &all, &mut ChaCha8Rng::seed_from_u64(seed));
        let Answer::Sat(tiling) = super::solve(&tiles, &region, Deadline::NEVER).answer else {
            panic!("seed {seed}")
        };
        assert_eq!(verify(&tiles, &region, &tiling), Ok(()), "seed {seed}");
    }
}

#[test]
fn a_set_without_tiles_covers_only_holes() {
    let tiles = TileSet::new::<u8>([]).unwrap();
    check(&Problem { tiles: tiles.clone(), region: Region::rectangle(3, 1).unwrap() }, false, 0);
    check(&Problem { tiles, region: Region::builder(1, 1).hole(0, 0).build().unwrap() }, true, 0);
}

#[test]
fn gives_up_at_its_deadline() {
    let (tiles, region) = (builtin::tile_set("kari").unwrap(), Region::rectangle(50, 50).unwrap());
    let (solver, now) = (Solver::new(&tiles), Deadline::after(std::time::Duration::ZERO));
    assert_eq!(solver.solve_until(&region, now).answer, Answer::Unknown);
    let mut tilings = solver.tilings(&region).until(now);
    assert!(tilings.next().is_none() && tilings.gave_up());
}
