//! Counting arguments against brute force, Kissat and the checker of proofs.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::PeriodicWeights;
use super::decomposition::{Decomposition, Kind};
use crate::check::proof::check;
use crate::common::{brute_force_count, random_problem, random_wrapped_problem, seeds};
use crate::solver::Memory;
use crate::solver::testing::{Fixture, generated, run_to_end};
use crate::solver::turn::Turn;

use crate::solver::model::Outcome;
use crate::wang::{
    Color, Deadline, EdgeRun, HoleRun, Problem, Region, RegionBuilder, Side, TileId, TileSet, Wrap,
};

/// Whether the problem is refuted. The proof is checked.
fn refutes(problem: &Problem) -> bool {
    match run_to_end(PeriodicWeights::new(Fixture::new(problem).task())).unwrap().0 {
        Outcome::Refuted(proof) => {
            let checked = check(&problem.tiles, &problem.region, proof.unwrap().as_bytes());
            checked.unwrap_or_else(|refusal| panic!("{refusal} for {problem:?}"));
            true
        }
        Outcome::Exhausted => false,
        outcome => panic!("{outcome:?}"),
    }
}

/// Prescribes colours on the sides without a neighbour, where `color` gives one.
fn outlined(shape: RegionBuilder, mut color: impl FnMut(u32, u32, Side) -> Option<Color>) -> Region {
    let shape = shape.build().unwrap();
    let mut builder = shape.clone().into_builder();
    for (side, (x, y)) in Side::ALL.into_iter().flat_map(|side| shape.cells().map(move |cell| (side, cell))) {
        if let Some(color) = shape.neighbor(x, y, side).is_none().then(|| color(x, y, side)).flatten() {
            builder = builder.edge(x, y, side, color);
        }
    }
    builder.build().unwrap()
}

/// Polyominoes, or tiles that conserve something, on a region with holes, wraps, pins and a few open sides.
fn conserving_problem(seed: u64, size: u32) -> Problem {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let is_packing = rng.random_bool(0.4);
    let tiles = if is_packing {
        generated(&format!("pack:{} 1", ["domino", "domino", "L3", "1x3", "2x2"].choose(&mut rng).unwrap()))
            .tiles
    } else {
        let (modulus, gain) = (*[2, 3, 4, 100].choose(&mut rng).unwrap(), rng.random_range(0..2));
        let signs = [1, -1, *[-1, 1].choose(&mut rng).unwrap(), *[-1, 1, 2].choose(&mut rng).unwrap()];
        let all = (0..81).map(|digits| [1, 3, 9, 27].map(|unit| digits / unit % 3));
        let sum = |tile: &[i32; 4]| tile.iter().zip(signs).map(|(color, sign)| color * sign).sum::<i32>();
        TileSet::new(all.filter(|tile| (sum(tile) - gain) % modulus == 0 && rng.random_bool(0.9))).unwrap()
    };
    let (width, height) = (rng.random_range(1..=size), rng.random_range(2..=size));
    let mut shape =
        Region::builder(width, height).wrap(Wrap { x: rng.random_bool(0.25), y: rng.random_bool(0.25) });
    let hole_rate = *[0.0, 0.1, 0.3].choose(&mut rng).unwrap();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        if rng.random_bool(hole_rate) {
            shape = shape.hole(x, y);
        } else if rng.random_bool(0.05) {
            shape = shape.pin(x, y, (0..tiles.len() as TileId).filter(|_| rng.random_bool(0.7)));
        }
    }
    let (open_rate, colors) = (*[0.0, 0.0, 0.1].choose(&mut rng).unwrap(), if is_packing { 1 } else { 3 });
    let region =
        outlined(shape, |_, _, _| (!rng.random_bool(open_rate)).then(|| rng.random_range(0..colors)));
    Problem { tiles, region }
}

fn small_problems() -> impl Iterator<Item = Problem> {
    seeds(1000).flat_map(|seed| {
        [random_problem(seed, 4), random_wrapped_problem(seed, 4), conserving_problem(seed, 3)]
    })
}

#[test]
fn no_problem_that_brute_force_tiles_is_refuted() {
    let (mut refuted, mut tiled) = (0, 0);
    for problem in small_problems() {
        let (is_refuted, has_tiling) = (refutes(&problem), brute_force_count(&problem, 1) > 0);
        assert!(!(is_refuted && has_tiling), "{problem:?}");
        refuted += u32::from(is_refuted);
        tiled += u32::from(has_tiling);
    }
    assert!(refuted > 600 && tiled > 1000, "{refuted} refuted, {tiled} tiled");
}

#[cfg(feature = "kissat")]
#[test]
fn kissat_agrees_with_every_refutation() {
    let problems =
        seeds(1000).flat_map(|seed| [conserving_problem(!seed, 4), random_wrapped_problem(seed, 7)]);
    let mut refuted = 0;
    for Problem { tiles, region } in problems.filter(refutes) {
        let answer = crate::oracle::kissat::solve(&tiles, &region, Deadline::NEVER).unwrap();
        assert_eq!(answer.is_satisfiable(), Some(false), "{tiles:?} {region:?}");
        refuted += 1;
    }
    assert!(refuted > 500, "{refuted}");
}

#[test]
fn the_decomposition_gives_each_cell_its_kind_once() {
    let mut cells = 0;
    for seed in seeds(300) {
        let Problem { tiles, region } = [random_problem, random_wrapped_problem][seed as usize % 2](seed, 14);
        let mut decomposition = Decomposition::new(&region, &Memory::default());
        while !decomposition.is_done() {
            decomposition.step(&mut Turn::new(&Deadline::NEVER, 0)).unwrap();
        }
        assert_eq!(
            decomposition.blocks.iter().map(|block| block.cells()).sum::<u64>(),
            region.active_cells()
        );
        for (x, y) in region.cells() {
            let block = decomposition
                .blocks
                .iter()
                .find(|block| block.columns.contains(&x) && block.rows.contains(&y));
            let kind: Kind = decomposition.kinds[block.unwrap().kind as usize];
            assert_eq!(
                kind.shared,
                Side::ALL.map(|side| region.neighbor(x, y, side).is_some()),
                "seed {seed}"
            );
            let colors: Vec<_> = region.colored_sides().filter(|side| (side.0, side.1) == (x, y)).collect();
            let pin = region.pins().iter().find(|pin| (pin.x, pin.y) == (x, y));
            let allowed = (0..).zip(tiles.tiles()).filter(|(number, tile)| {
                pin.is_none_or(|pin| pin.tiles.contains(number))
                    && colors.iter().all(|&(_, _, side, color)| tile[side as usize] == color)
            });
            let listed =
                (0..kind.candidates(tiles.tiles())).filter_map(|index| kind.tile(tiles.tiles(), index));
            assert!(listed.eq(allowed.map(|(_, &tile)| tile)), "seed {seed}");
            cells += 1;
        }
    }
    assert!(cells > 10_000, "{cells}");
}

#[test]
fn the_classic_colourings_are_found() {
    let impossible = [
        "mutilated 100",
        "pack:domino 101",
        "pack:L4 45x46",
        "pack:L4 46",
        "parity 100",
        "pack:L3 4x1000",
        "pack:T4 10",
        "pack:T4 50",
        "pack:1x4 50",
        "pack:1x6 64x63",
        "pack:1x8 20",
        "pack:1x9 21",
        "pack:2x2 7x8",
        "pack:Y5 21x22",
        "pack-torus:domino 31x33",
    ];
    for recipe in impossible {
        assert!(refutes(&generated(recipe).shuffled(1)), "{recipe}");
    }
    for recipe in
        ["aztec 20", "pack:L4 44x46", "pack:T4 12", "pack:1x6 66x63", "ice 30", "pack-torus:domino 31x32"]
    {
        assert!(!refutes(&generated(recipe)), "{recipe}");
    }
}

#[test]
fn what_flows_in_must_flow_out() {
    let ice = generated("ice 30");
    let walls = ice.region.edges().iter().map(|run| (run.side, run.color));
    let oblong = walls.fold(Region::builder(30, 31), |region, (side, color)| region.border(side, color));
    assert!(refutes(&Problem { tiles: ice.tiles.clone(), region: oblong.build().unwrap() }));

    let dominoes = generated("pack:domino 1").tiles;
    let shape = || Region::builder(40, 40).hole(0, 0).hole(39, 39).hole(20, 20);
    let leaking = |leaks: u32| Problem {
        tiles: dominoes.clone(),
        region: outlined(shape(), |x, y, side| (side != Side::North || y > 0 || x > 2 * leaks).then_some(0)),
    };
    assert!(refutes(&leaking(2)));
    assert!(!refutes(&leaking(3)));
}

#[test]
fn each_piece_must_balance_alone() {
    let ring = |builder: RegionBuilder| {
        let around = (10..=20).flat_map(|at| [(at, 10), (at, 20), (10, at), (20, at)]);
        around.fold(builder, |builder, (x, y)| builder.hole(x, y))
    };
    // The hole gives the outside the surplus that the island of 9 × 9 lacks.
    let region = outlined(ring(Region::builder(40, 40)).hole(1, 0), |_, _, _| Some(0));
    assert!(refutes(&Problem { tiles: generated("pack:domino 1").tiles, region }));
}

#[test]
fn the_last_of_ten_thousand_pieces_is_reached() {
    let positions = (0..300).flat_map(|y| (0..300).map(move |x| (x, y)));
    let gaps = positions.filter(|(x, y)| x % 3 == 2 || y % 3 == 2).chain([(294, 297), (297, 297)]);
    let shape = gaps.fold(Region::builder(300, 300), |shape, (x, y)| shape.hole(x, y));
    let region = outlined(shape, |_, _, _| Some(0));
    assert!(refutes(&Problem { tiles: generated("pack:domino 1").tiles, region }));
}

#[test]
fn a_ring_of_the_wrong_length_refutes_a_torus() {
    let tiles = TileSet::new((0..37).map(|count| [0, (count + 1) % 37, 0, count])).unwrap();
    for (width, is_refuted) in [(75, true), (74, false)] {
        let region = Region::builder(width, 37 * 72).wrap(Wrap::BOTH).hole(3, 0).build().unwrap();
        let problem = Problem { tiles: tiles.clone(), region };
        assert_eq!([refutes(&problem), refutes(&problem.transposed())], [is_refuted; 2]);
    }
}

#[test]
fn work_goes_with_the_runs_and_not_with_the_area() {
    let work = |side: u32| {
        let framed =
            Side::ALL.into_iter().fold(Region::builder(side, side), |region, side| region.border(side, 0));
        let notch = EdgeRun { x: 0, y: 1, len: 3, side: Side::North, color: 0 };
        let region =
            framed.hole_run(HoleRun { y: 0, x: 0, len: 3 }).edge_run(notch).edge(3, 0, Side::West, 0);
        let problem = Problem { tiles: generated("pack:domino 1").tiles, region: region.build().unwrap() };
        let (outcome, ticks) = run_to_end(PeriodicWeights::new(Fixture::new(&problem).task())).unwrap();
        assert!(matches!(outcome, Outcome::Refuted(_)));
        ticks
    };
    assert_eq!(work(44_000), work(100));
}

#[test]
fn memory_is_claimed() {
    let (problem, memory) = (generated("pack:L4 44x46"), Memory::new(Some(10_000)));
    assert!(run_to_end(PeriodicWeights::new(Fixture::within(&problem, memory).task())).is_err());
}
