//! Each kernel alone against brute force. Through [`count`](super::count), the quickest would hide the rest.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use num_bigint::BigUint;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::blocks::Blocks;
use super::exact_sum::ExactSum;
use super::goal::Goal;
use super::real::Real;
use super::real_sum::RealSum;
use super::weights::Weights;
use crate::common::{brute_force_count, brute_force_tilings, random_problem, random_wrapped_problem, seeds};
use crate::limits::{Memory, Meter, Reason};
use crate::solver::Options;
use crate::solver::optimized::Solver;
use crate::transfer::dense::{LANES, Planner, Supervision};
use crate::transfer::{Direction, Model, Sweep};
use crate::wang::{
    Deadline, Problem, Region, RegionBuilder, Rules, Shift, Side, TileId, TileSet, Tiling, Wrap,
};

const MOST_TILINGS: u64 = 600;
const WRAPS: [Wrap; 4] = [Wrap::NONE, Wrap { x: true, y: false }, Wrap { x: false, y: true }, Wrap::BOTH];

/// The result of each kernel that applies in one direction, worked out in short turns.
pub(crate) fn results_of_kernels<'a, G: Goal<'a>>(
    model: &'a Model<'a>,
    goal: &G,
    ahead: Side,
) -> Vec<G::Output> {
    let (direction, meter) = (Direction::new(&model.region, ahead), &mut Meter::unlimited(&Deadline::NEVER));
    let colors = Sweep::of_colors(model, direction, None, goal.values().unwrap(), meter).unwrap();
    let cells = Sweep::of_cells(model, direction, goal.values().unwrap()).unwrap();
    let mut results = Vec::new();
    for mut sweep in cells.into_iter().chain([colors]) {
        while !sweep.advance(f64::INFINITY, &mut Meter::new(&Deadline::NEVER, 300)).unwrap() {}
        results.push(goal.finish(sweep, meter).unwrap());
    }
    // Many passes make long stages pay.
    for (lanes, passes) in
        [(1, 1e6), (LANES, 1.0)].into_iter().filter(|_| G::IS_SUM || !direction.wraps_ahead)
    {
        let mut planner = Planner::new(model, direction, &goal.weights().classes, 0.0).unwrap();
        let mut attempts = (0..).map(|turn| {
            planner.attempt(G::IS_SUM, 3000 << turn, &mut Meter::new(&Deadline::NEVER, 5000 << turn))
        });
        let plan = attempts.find(|plan| !matches!(plan, Err(Reason::Work))).unwrap().unwrap();
        if !plan.is_empty() {
            let cost = plan.cost_with(lanes, passes, meter).unwrap();
            let compiled = plan.compile(cost, &goal.weights().classes, meter).unwrap();
            let supervision =
                Supervision { interrupt: &Deadline::NEVER, threads: NonZeroUsize::MIN, report: &mut |_| {} };
            results.push(goal.evaluate(compiled, supervision).unwrap());
        } else {
            assert!(
                model.heights.is_some()
                    || brute_force_count(
                        &Problem { tiles: model.tiles.clone(), region: model.region.clone() },
                        1
                    ) == 0
            );
        }
    }
    results
}

/// The nonzero numbers that all kernels agree on, by their power or height.
fn exact_sums(model: &Model<'_>, weights: &Weights, ahead: Side) -> BTreeMap<u64, BigUint> {
    let all = results_of_kernels(model, &ExactSum(weights), ahead).into_iter().map(|numbers| {
        let numbers = numbers.expect("the spare modulus agrees");
        BTreeMap::from_iter(
            (numbers.lowest_power..).zip(numbers.list).filter(|(_, sum)| *sum != BigUint::ZERO),
        )
    });
    all.reduce(|first, other| {
        assert_eq!(first, other, "{ahead}: {:?} {:?}", model.tiles, model.region);
        first
    })
    .unwrap()
}

fn model_of(problem: &Problem) -> Model<'_> {
    Model::new(&problem.tiles, &problem.region, &Memory::default()).unwrap()
}

fn count_alone(problem: &Problem, ahead: Side) -> BigUint {
    let weights = Weights::marking(&problem.tiles, &[], &Memory::default()).unwrap();
    exact_sums(&model_of(problem), &weights, ahead).remove(&0).unwrap_or_default()
}

pub(crate) fn pieces(names: &[&str], region: RegionBuilder) -> Problem {
    Problem::stated(Rules::Pieces(names.iter().map(|name| name.parse().unwrap()).collect()), None, region)
        .unwrap()
}

fn shift(symbols: &str, forbidden: &[&str], region: RegionBuilder) -> Problem {
    Problem::stated(Rules::Symbols(Shift::new(symbols, forbidden.iter().copied()).unwrap()), None, region)
        .unwrap()
}

/// Polyominoes on a small board with holes, pins and seams, over whose sides they may sometimes stick out.
fn random_packing(seed: u64) -> Problem {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let names = Vec::from_iter(["#", "domino", "L3", "I3", "T4", "O4", "U5"].sample(rng, 2).copied());
    let (width, height) = (rng.random_range(1..=4), rng.random_range(1..=4));
    let mut board = Region::builder(width, height).wrap(*WRAPS.choose(rng).unwrap());
    if rng.random_bool(0.4) {
        board = board.hole(rng.random_range(0..width), rng.random_range(0..height));
    }
    let Problem { tiles, region } = pieces(&names, board);
    let mut open = Region::builder(width, height).wrap(region.wrap());
    open = region.holes().iter().fold(open, |open, &run| open.hole_run(run));
    open = region.edges().iter().filter(|_| rng.random_bool(0.8)).fold(open, |open, &run| open.edge_run(run));
    if let Some((x, y)) = region.cells().nth(rng.random_range(0..20)) {
        open = open.pin(x, y, Vec::from_iter((0..tiles.len() as TileId).filter(|_| rng.random_bool(0.7))));
    }
    Problem { tiles: tiles.plain(), region: open.build().unwrap() }
}

/// Random problems of every kind with all their tilings, and a direction to cross each in.
pub(crate) fn listed_problems(quick: u64) -> impl Iterator<Item = (Problem, Vec<Tiling>, Side)> {
    seeds(quick).flat_map(|seed| {
        let problems = [random_problem(seed, 4), random_wrapped_problem(seed, 3), random_packing(seed)];
        problems.into_iter().filter_map(move |problem| {
            let tilings = brute_force_tilings(&problem, MOST_TILINGS);
            (tilings.len() < MOST_TILINGS as usize).then_some((
                problem,
                tilings,
                Side::ALL[seed as usize % 4],
            ))
        })
    })
}

pub(crate) fn tiles_in<'a>(tiling: &'a Tiling, region: &'a Region) -> impl Iterator<Item = usize> + 'a {
    region.cells().map(|(x, y)| tiling.get(x, y).unwrap().into())
}

#[test]
fn every_kernel_counts_as_brute_force_does() {
    let mut tiled = 0;
    for (problem, tilings, ahead) in listed_problems(150) {
        assert_eq!(count_alone(&problem, ahead), tilings.len().into(), "{ahead}: {problem:?}");
        tiled += u32::from(tilings.len() > 1);
    }
    assert!(tiled > 100, "{tiled}");
}

#[test]
fn every_kernel_counts_by_marked_tiles() {
    for (problem, tilings, ahead) in listed_problems(40) {
        let marked = Vec::from_iter((0..problem.tiles.len() as TileId).step_by(3));
        let mut expected = BTreeMap::<u64, BigUint>::new();
        for tiling in &tilings {
            *expected
                .entry(tiles_in(tiling, &problem.region).filter(|tile| tile % 3 == 0).count() as u64)
                .or_default() += 1_u32;
        }
        let weights = Weights::marking(&problem.tiles, &marked, &Memory::default()).unwrap();
        assert_eq!(exact_sums(&model_of(&problem), &weights, ahead), expected, "{ahead}: {problem:?}");
    }
}

#[test]
fn every_kernel_sums_weights() {
    // The third is the first modulus, and the last needs two words.
    const WEIGHTS: [u128; 5] = [1, 3, 2_147_483_647, 1, 10_u128.pow(23)];
    for (Problem { tiles, region }, tilings, ahead) in listed_problems(40) {
        let weight_of = |tiling| {
            tiles_in(tiling, &region).map(|tile| BigUint::from(WEIGHTS[tile % 5])).product::<BigUint>()
        };
        let expected: BigUint = tilings.iter().map(weight_of).sum();
        let list = Vec::from_iter((0..tiles.len()).map(|tile| WEIGHTS[tile % 5] as f64));
        let problem = Problem { tiles: tiles.with_weights(list).unwrap(), region };
        let (model, weights) = (model_of(&problem), Weights::of(&problem.tiles, &Memory::default()).unwrap());
        assert_eq!(
            exact_sums(&model, &weights, ahead).remove(&0).unwrap_or_default(),
            expected,
            "{problem:?}"
        );
        for sum in results_of_kernels(&model, &RealSum(&weights), ahead) {
            let [sum, expected] =
                [sum.to_decimal().to_string(), expected.to_string()].map(|text| text.parse::<f64>().unwrap());
            assert!(sum == expected || (sum / expected - 1.0).abs() < 1e-13, "{sum} {expected}: {problem:?}");
        }
    }
}

#[test]
fn every_kernel_sums_weights_whose_products_leave_the_range_of_floats() {
    let Problem { tiles, region } = pieces(&["#", "domino"], Region::builder(4, 4));
    // Every tile weighs the same, so each of the 10,012 tilings has the 16th power of that.
    for (weight, exponent) in [(0.1, -12), (1e-25, -396), (1e25, 404), (1e-310, -4956)] {
        let tiles = tiles.clone().plain().with_weights(vec![weight; tiles.len()]).unwrap();
        let problem = Problem { tiles, region: region.clone() };
        let (model, weights) = (model_of(&problem), Weights::of(&problem.tiles, &Memory::default()).unwrap());
        for sum in results_of_kernels(&model, &RealSum(&weights), Side::South) {
            let sum = sum.to_decimal();
            assert_eq!(sum.exponent + 14, exponent, "{sum}");
            assert!(sum.digits.abs_diff(100_120_000_000_000) < 10, "{sum}");
        }
    }
}

#[test]
fn every_kernel_counts_each_height() {
    for seed in seeds(60) {
        let (width, wrap) = (1 + seed as u32 / 4 % 3, WRAPS[seed as usize % 4]);
        let tiles = if seed % 5 < 2 { random_packing(seed) } else { random_problem(seed, 3) }.tiles;
        let of_height = |height| {
            let sides =
                Side::ALL.into_iter().filter(|&side| seed % 5 == 0 || (seed / 12) >> side as u8 & 1 == 1);
            let region =
                sides.fold(Region::builder(width, height).wrap(wrap), |region, side| region.border(side, 0));
            Problem { tiles: tiles.clone(), region: region.build().unwrap() }
        };
        let (problem, weights) = (of_height(4), Weights::marking(&tiles, &[], &Memory::default()).unwrap());
        let mut counts = exact_sums(&model_of(&problem).of_each_height().unwrap(), &weights, Side::South);
        for height in 1..=4 {
            let count = counts.remove(&(u64::from(height) - 1)).unwrap_or_default().min(MOST_TILINGS.into());
            assert_eq!(
                count,
                brute_force_count(&of_height(height), MOST_TILINGS).into(),
                "{height}: {problem:?}"
            );
        }
    }
}

#[test]
fn kernels_agree_where_vectors_are_full_and_regions_symmetric() {
    for (width, height, wrap) in [(9, 6, WRAPS[0]), (8, 7, WRAPS[0]), (7, 5, WRAPS[1]), (5, 5, WRAPS[3])] {
        let board = || Region::builder(width, height).wrap(wrap);
        for problem in [
            pieces(&["#", "domino"], board()),
            pieces(&["#", "domino"], board().hole(1, 1).hole(width - 2, height - 2)),
            pieces(&["#", "domino"], board().hole(1, 1).hole(1, height - 2)),
            pieces(&["#", "domino"], board().hole(1, 1)),
            shift(".o", &["oo", "o/o"], board()),
            shift(".o", &["oo", "o?/?o"], board()),
            shift("abc", &["aa", "bb", "cc", "a/a", "b/b", "c/c", "a/b"], board()),
        ] {
            assert!(count_alone(&problem, Side::South) > BigUint::ONE || wrap.y);
        }
    }
}

#[test]
fn blocks_never_claim_more_tilings_than_there_are() {
    let mut raised = 0;
    for (problem, mut tilings, _) in listed_problems(100) {
        let (expected, Some(tiling)) = (BigUint::from(tilings.len()), tilings.pop()) else { continue };
        let (model, options) = (model_of(&problem), Options::default());
        let (weights, meter) =
            (Weights::marking(&problem.tiles, &[], &model.memory).unwrap(), &mut Meter::unlimited(&options));
        let (mut blocks, mut bound) = (Blocks::new(&model, tiling, meter).unwrap(), BigUint::ONE);
        let means = (&weights, &Solver::new(&problem.tiles), &options);
        assert_eq!(blocks.raise((&mut bound, &u64::MAX.into()), means, meter), Ok(true));
        assert!(bound <= expected, "{bound} of {expected}: {problem:?}");
        raised += u32::from(bound > BigUint::ONE);
    }
    assert!(raised > 10, "{raised}");
}

#[test]
fn long_counts_with_no_common_factor_carry() {
    // A row of these tiles is a string of 701 bits without two ones in succession.
    let tiles = TileSet::new([[0, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]]).unwrap();
    let (_, fibonacci) =
        (0..701).fold((BigUint::ONE, BigUint::ONE), |(low, high), _| (high.clone(), low + high));
    let problem = Problem { tiles, region: Region::rectangle(700, 3).unwrap() };
    assert_eq!(count_alone(&problem, Side::East), fibonacci.pow(3));
}

#[test]
fn many_copies_of_a_tile_do_not_overflow() {
    let tiles = TileSet::new(std::iter::repeat_n([0; 4], 1023).chain([[1; 4]])).unwrap();
    let problem = Problem { tiles, region: Region::rectangle(2, 12).unwrap() };
    assert_eq!(count_alone(&problem, Side::South), BigUint::from(1023_u32).pow(24) + 1_u32);
}

#[test]
fn profiles_may_span_several_words() {
    // Only the tile that is one higher, modulo 200, fits to the east or south of each.
    let tiles = TileSet::new((0..200).map(|tile| [tile, (tile + 1) % 200, (tile + 1) % 200, tile])).unwrap();
    let region = Region::builder(9, 3).pin(4, 1, [0, 50, 199]).build().unwrap();
    assert_eq!(count_alone(&Problem { tiles, region }, Side::South), 3_u32.into());
}

#[test]
fn real_numbers_keep_their_digits_at_any_size() {
    let tenth_of =
        |exponent| (Real::power_of_ten(exponent) * Real::power_of_ten(-1)).to_decimal().to_string();
    assert_eq!(tenth_of(1), "1.00000000000000e0");
    assert_eq!(tenth_of(1_000_000), "1.00000000000000e999999");
    assert_eq!(tenth_of(-1_000_000), "1.00000000000000e-1000001");
    assert_eq!(
        (Real::from(7) * Real::power_of_ten(-400) + Real::power_of_ten(-412)).to_decimal().to_string(),
        "7.00000000000100e-400"
    );
}
