//! Each method alone, and all together, against independent answers.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wangbench::reduction::Reduction;
use wangbench::solver::optimized::solve_with;
use wangbench::solver::{Method, Options, Settings, reference};
use wangbench::wang::{Deadline, Problem, Region, Side, TileId, TileSet, Wrap, builtin};

use crate::common::{
    brute_force_count, brute_force_models, random_formula, random_problem, random_wrapped_problem, seeds,
};
use crate::judge::{Judge, alone, changed, eager, only_configuration};
use crate::problems::{disturbed, made, published_square};

fn by_reference(problem: &Problem) -> bool {
    reference::solve(&problem.tiles, &problem.region, Deadline::NEVER).answer.is_satisfiable().unwrap()
}

fn all_tiles(tiles: &TileSet) -> Vec<TileId> {
    (0..tiles.len() as TileId).collect()
}

#[test]
fn agrees_with_brute_force_on_small_problems() {
    let mut judge = Judge::default();
    for seed in seeds(500) {
        let problem = if seed % 5 < 2 { random_wrapped_problem(seed, 4) } else { random_problem(seed, 4) };
        judge.check(&problem, brute_force_count(&problem, 1) > 0, seed);
    }
    let both_ways =
        [Method::Backtracking, Method::Sweep, Method::Transfer, Method::BitParallel, Method::Cdcl];
    judge.assert_answered(&both_ways, true, 50);
    judge.assert_answered(&both_ways, false, 50);
    judge.assert_answered(&[Method::Windows, Method::Coloring], false, 20);
    judge.assert_answered(&[Method::Periodic, Method::Lns, Method::Augmenting], true, 20);
}

/// Brute force is too slow here, so each answer is held to its tiling or its proof.
#[test]
fn larger_problems_get_one_answer_from_every_method() {
    let mut judge = Judge::default();
    for seed in seeds(120) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let tiles = random_problem(seed, 4).tiles;
        let (all, wrap) = (all_tiles(&tiles), Wrap { x: rng.random_bool(0.2), y: rng.random_bool(0.2) });
        let (width, height) =
            if seed % 2 == 0 { (rng.random_range(8..60), rng.random_range(1..4)) } else { (12, 14) };
        let mut builder = Region::builder(width, height).wrap(wrap);
        for side in Side::ALL.into_iter().filter(|_| rng.random_bool(0.3)).collect::<Vec<_>>() {
            builder = builder.border(side, tiles.color_at(*all.choose(&mut rng).unwrap(), side));
        }
        let problem = disturbed(&Problem { tiles, region: builder.build().unwrap() }, 5, &all, &mut rng);
        let problem = if seed % 4 < 2 { problem } else { problem.transposed() };
        let options = Options { proof: true, ..Options::default() };
        let expected = solve_with(&problem.tiles, &problem.region, &options);
        let expected = expected.answer.is_satisfiable().unwrap();
        judge.solve(&problem, expected, seed, options);
        judge.check(&problem, expected, seed);
    }
    judge.assert_answered(&[Method::Periodic, Method::Lns], true, 10);
    judge.assert_answered(&[Method::Windows, Method::Blocks], false, 10);
    judge.assert_answered(&[Method::Blocks], true, 5);
}

#[test]
fn symmetries_of_a_formulas_region_keep_its_answer() {
    let mut judge = Judge::default();
    for seed in seeds(12) {
        let formula = random_formula(seed, [3, 2, 3, 4][seed as usize % 4]);
        let problem = Reduction::new(&formula).unwrap().problem;
        let variant = match seed / 4 % 3 {
            0 => problem.mirrored(),
            1 => problem.transposed(),
            _ => problem.mirrored().transposed().shuffled(seed),
        };
        judge.check(&variant, brute_force_models(&formula) > 0, seed);
    }
    judge.assert_answered(&[Method::Sweep], true, 3);
    judge.assert_answered(&[Method::Sweep], false, 3);
}

#[test]
fn the_sweep_proves_what_it_learns_on_any_number_of_strips() {
    let mut judge = Judge::default();
    for seed in seeds(24) {
        let formula = random_formula(seed, 6);
        let problem = Reduction::new(&formula).unwrap().problem;
        let problem = if seed % 2 == 0 { problem.mirrored() } else { problem.transposed() };
        let threads = (1 + seed as usize % 3).try_into().unwrap();
        let options =
            Options { settings: eager().only(&[Method::Sweep]), threads, proof: true, ..Options::default() };
        judge.solve(&problem, brute_force_models(&formula) > 0, seed, options);
    }
    judge.assert_answered(&[Method::Sweep], false, 5);
}

#[test]
fn agrees_with_the_reference_on_disturbed_formula_regions() {
    let (forwarders, mut judge) = ([7, 7, 8], Judge::default());
    for seed in seeds(20) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let problem =
            disturbed(&Reduction::new(&random_formula(seed, 3)).unwrap().problem, 3, &forwarders, &mut rng);
        judge.check(
            &if seed % 2 == 0 { problem.transposed() } else { problem.mirrored() },
            by_reference(&problem),
            seed,
        );
    }
    judge.assert_answered(&[Method::Sweep], true, 3);
}

#[test]
fn takes_sets_on_both_sides_of_every_word_size() {
    let sizes = [
        (33, 4),
        (64, 31),
        (65, 33),
        (128, 8),
        (129, 64),
        (200, 65),
        (255, 256),
        (256, 12),
        (600, 257),
        (1024, 1024),
    ];
    let mut judge = Judge::default();
    for seed in seeds(sizes.len() as u64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (tile_count, colors) = sizes[seed as usize % sizes.len()];
        let edges: Vec<[u32; 2]> = (0..16).map(|_| [0; 2].map(|_| rng.random_range(0..colors))).collect();
        let hidden = [0, 1, 2, 4, 5, 6, 8, 9, 10]
            .map(|at| [edges[at][0], edges[at + 1][1], edges[at + 4][0], edges[at][1]]);
        let random = (hidden.len()..tile_count).map(|_| [0; 4].map(|_| rng.random_range(0..colors)));
        let tiles = TileSet::new(hidden.into_iter().chain(random)).unwrap();
        let region = Region::builder(3, 3).pin(0, 0, [0]).build().unwrap();
        let problem = Problem { tiles, region }.shuffled(seed);
        judge.check(&problem, true, seed);
        let wider = Problem { region: Region::builder(5, 4).hole(1, 1).build().unwrap(), ..problem };
        judge.check(&wider, by_reference(&wider), seed);
    }
    judge.assert_answered(&[Method::Cdcl], false, 4);
}

#[test]
fn agrees_with_the_reference_where_it_has_to_learn() {
    let mut judge = Judge::default();
    for seed in seeds(60) {
        let problem = published_square(seed, 5..9, 12);
        judge.check(&problem, by_reference(&problem), seed);
    }
    judge.assert_answered(&[Method::Cdcl], false, 20);
    assert!(judge.clauses > 300, "only {} clauses were checked", judge.clauses);
}

#[cfg(feature = "kissat")]
#[test]
fn agrees_with_kissat_where_it_has_to_learn() {
    let mut judge = Judge::default();
    for seed in seeds(30) {
        let problem = published_square(seed, 10..18, 24);
        let answer =
            wangbench::oracle::kissat::solve(&problem.tiles, &problem.region, Deadline::NEVER).unwrap();
        judge.check(&problem, answer.is_satisfiable().unwrap(), seed);
    }
    judge.assert_answered(&[Method::Cdcl], false, 20);
    assert!(judge.clauses > 300, "only {} clauses were checked", judge.clauses);
}

#[test]
fn clauses_copied_round_a_torus_lose_no_tiling() {
    let (mut judge, mut shortened) = (Judge::default(), 0);
    for seed in seeds(40) {
        let Problem { tiles, region } = made(&format!("random-torus:14,4 {}x5 {seed}", 5 + seed % 3));
        let wrap = Wrap { x: seed % 4 != 1, y: seed % 4 != 3 };
        let problem = Problem { tiles, region: region.into_builder().wrap(wrap).build().unwrap() };
        let [plain, copying] = [0, 3].map(|most_translated_literals| {
            let settings = changed(
                only_configuration(eager(), "cdcl-long"),
                &format!("cdcl-most-translated-literals={most_translated_literals}"),
            );
            solve_with(&problem.tiles, &problem.region, &Options { settings, ..Options::default() })
        });
        let expected = by_reference(&problem);
        assert_eq!(copying.answer.is_satisfiable(), Some(expected), "seed {seed}");
        shortened += u64::from(copying.backtracks < plain.backtracks);
        // With this seed the judge asks for no proofs, and so sees the copies.
        judge.check(&problem, expected, 4 * seed + 1);
    }
    assert!(shortened >= 5, "copies saved conflicts on only {shortened} problems");
}

#[test]
fn blocks_grow_a_tiling_that_meets_its_conditions() {
    let mut judge = Judge::default();
    let options = alone("supertiles-growth", 200_000_000);
    for seed in seeds(4) {
        let free =
            made(["free:jeandel-rao 110x90 0", "free:ammann 70x130 0"][seed as usize % 2]).shuffled(seed);
        let problem = disturbed(&free, 3, &all_tiles(&free.tiles), &mut ChaCha8Rng::seed_from_u64(seed));
        judge.solve(&problem, true, seed, options.clone());
    }
    judge.assert_answered(&[Method::Supertiles], true, 2);
}

#[test]
fn fused_lines_tile_boxes_of_any_shape_with_self_similar_sets() {
    let mut judge = Judge::default();
    let sets = ["ammann", "labbe-19", "metallic-3", "metallic-9", "robinson", "jeandel-rao"];
    for seed in seeds(24) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let most = [[150, 150], [3000, 3], [2, 700], [40, 120]][seed as usize / 6 % 4];
        let [width, height] = most.map(|most| rng.random_range(most / 2..=most));
        let Problem { tiles, region } = made(&format!("free:{} {width}x{height} 0", sets[seed as usize % 6]));
        let region = region.into_builder().hole(width / 2, height / 2).build().unwrap();
        judge.solve(
            &Problem { tiles, region }.shuffled(seed),
            true,
            seed,
            alone("supertiles-fusion", 50_000_000),
        );
    }
    judge.assert_answered(&[Method::Supertiles], true, 22);
}

#[test]
fn fused_lines_tile_only_what_has_a_tiling() {
    let mut judge = Judge::default();
    for seed in seeds(300) {
        let problem =
            made(&format!("random-set:{},3 {}x{} {seed}", 5 + seed % 5, 1 + seed % 23, 1 + seed % 11));
        let expected = solve_with(&problem.tiles, &problem.region, &alone("cdcl-long", u64::MAX));
        judge.solve(
            &problem,
            expected.answer.is_satisfiable().unwrap(),
            seed,
            alone("supertiles-fusion", 500_000),
        );
    }
    judge.assert_answered(&[Method::Supertiles], true, 100);
}

#[test]
fn a_free_tiling_is_shifted_to_meet_a_few_conditions() {
    let mut judge = Judge::default();
    for seed in seeds(12) {
        let set = ["ammann", "kari", "metallic-3", "culik"][seed as usize % 4];
        let Problem { tiles, region } = made(&format!("pinned:{set},3 90x70 {seed}"));
        let color = tiles.color_at(0, Side::East);
        let region = region.into_builder().edge(89, 7, Side::East, color).hole(0, 0).build().unwrap();
        judge.solve(
            &Problem { tiles, region }.shuffled(seed),
            true,
            seed,
            Options {
                settings: Settings::DEFAULT.only(&[Method::Supertiles, Method::Balanced]),
                ..alone("balanced", 20_000_000)
            },
        );
    }
    judge.assert_answered(&[Method::Supertiles, Method::Balanced], true, 4);
}

/// L-trominoes tile a rectangle with sides of 2 or more if 3 divides its area, unless it is 3 by an odd number
/// (Chu and Johnsonbaugh, 1985).
#[test]
fn smaller_rectangles_make_up_those_that_trominoes_tile() {
    let mut judge = Judge::default();
    let lengths = [2_u32, 3, 5, 9, 14, 119, 120, 121, 243];
    let mut large = 0;
    for (width, height) in lengths.into_iter().flat_map(|width| lengths.map(|height| (width, height))) {
        let is_odd_strip = width.min(height) <= 3 && width * height % 2 == 1;
        let expected = width * height % 3 == 0 && !is_odd_strip;
        let problem = made(&format!("pack:L3 {width}x{height} 0"));
        let tiling = judge.solve(&problem, expected, 0, alone("periodic-guillotine", 5_000_000));
        if expected && width * height > 100 {
            assert!(tiling.is_some(), "{width} by {height}");
            large += 1;
        }
    }
    assert!(large > 30, "{large}");
}

#[test]
fn chains_join_wires_and_match_dominoes() {
    let mut judge = Judge::default();
    for seed in seeds(20) {
        let recipe =
            ["numberlink:5 14x11", "holed:domino,8 12x16", "lozenges:3 9x8", "aztec 14"][seed as usize % 4];
        let problem = made(&format!("{recipe} {seed}")).shuffled(seed);
        let expected =
            solve_with(&problem.tiles, &problem.region, &Options::default()).answer.is_satisfiable();
        judge.solve(&problem, expected.unwrap(), seed, alone("augmenting", 2_000_000));
    }
    judge.assert_answered(&[Method::Augmenting], true, 16);
}

#[test]
fn a_few_tiles_may_have_high_colour_numbers() {
    let mut judge = Judge::default();
    for color in [1023, 1024, 16_383] {
        let tiles = TileSet::from_numbered(vec![[color, 0, color, 0], [0, color, 1, 0]]).unwrap();
        for (pinned, expected) in [(0, true), (1, false)] {
            let region = Region::builder(3, 3).pin(1, 1, [pinned]).build().unwrap();
            judge.check(&Problem { tiles: tiles.clone(), region }, expected, 0);
        }
        judge.check(&Problem { tiles, region: Region::rectangle(3, 3).unwrap() }, true, 0);
    }
}

#[test]
fn a_set_without_tiles_covers_only_holes() {
    let (tiles, mut judge) = (TileSet::new::<u8>([]).unwrap(), Judge::default());
    judge.check(&Problem { tiles: tiles.clone(), region: Region::rectangle(3, 1).unwrap() }, false, 0);
    judge.check(&Problem { tiles, region: Region::builder(1, 1).hole(0, 0).build().unwrap() }, true, 0);
    let tiles = builtin::tile_set("cohen").unwrap();
    judge.check(&Problem { tiles, region: Region::builder(1, 1).hole(0, 0).build().unwrap() }, true, 0);
}
