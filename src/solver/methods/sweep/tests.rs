//! The sweep against the reference solver, in both directions and in strips.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::log::Step;
use super::strip::Strip;
use super::{Changes, Reduced, Stop};
use crate::families::Recipe;
use crate::formula::parse;
use crate::limits::Ticks;
use crate::reduction::Reduction;
use crate::solver::model::{Outcome, Task};
use crate::solver::optimized::solve_with;
use crate::solver::testing::Fixture;
use crate::solver::turn::Turn;
use crate::solver::{Method, Options, Settings, reference};
use crate::wang::{Answer, Color, Deadline, Problem, Region, Side, Tile, TileId, TileSet, verify};

/// Whether the problem has a tiling, by one sweep that glides from the start, and the lines that it glided.
fn by_gliding(problem: &Problem, backward: bool) -> (bool, usize) {
    let (Problem { tiles, region }, fixture) = (problem, Fixture::new(problem));
    let mut tuning = *fixture.task().tuning;
    (tuning.sweep.least_lines_for_gliders, tuning.sweep.spare_nodes) = (0, 1_000_000);
    let (task, turn) =
        (Task { tuning: &tuning, ..fixture.task() }, &mut Turn::new(&Deadline::NEVER, Ticks::MAX));
    let changes = Arc::new(Changes::new(region, task.memory, &mut turn.meter).unwrap());
    let mut strip = Strip::new(task, &changes, backward).unwrap();
    let outcome = strip.run(changes.lines, &mut turn.meter);
    let glided = strip.log.steps().filter(|step| matches!(step, Step::Phase(_))).count();
    if let Err(stop) = outcome {
        assert_eq!(stop, Stop::Refuted);
        return (false, glided);
    }
    match Reduced::new(task, vec![strip], turn).unwrap().step(&fixture.scope.shared.threads, turn).unwrap() {
        Outcome::Tiled(tiling) => (verify(tiles, region, &tiling).map(|()| true).unwrap(), glided),
        Outcome::Refuted(_) => (false, glided),
        other => panic!("the search ended with {other:?}"),
    }
}

const BLANK: Color = 0;
const FALLING: Color = 1;
const RISING: Color = 2;

/// The colour of a wire, on which a ball may ride.
fn wire(value: Color, ball: Color) -> Color {
    3 + 3 * value + ball
}

/// Balls move a row in each column, and negate every wire that they land on. The plain wires come first.
fn ball_tiles() -> Vec<Tile> {
    let kinds: [fn(Color) -> Tile; 5] = [
        |value| [BLANK, wire(value, BLANK), BLANK, wire(value, BLANK)],
        |value| [BLANK, wire(value, BLANK), FALLING, wire(value, FALLING)],
        |value| [FALLING, wire(1 - value, FALLING), BLANK, wire(value, BLANK)],
        |value| [RISING, wire(value, BLANK), BLANK, wire(value, RISING)],
        |value| [BLANK, wire(1 - value, RISING), RISING, wire(value, BLANK)],
    ];
    kinds.into_iter().flat_map(|kind| [kind(0), kind(1)]).collect()
}

/// Balls cross one after the other, either way. Some wires are prescribed at an end, and a few cells are disturbed.
fn ball_problem(seed: u64) -> Problem {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let (height, balls) = (rng.random_range(10..20), rng.random_range(2..5));
    let width = balls * (height + 3) + 2;
    let mut borders = vec![[BLANK; 2]; width as usize];
    for start in (0..balls).map(|ball| (ball * (height + 3) + 2) as usize) {
        let (border, ball) = if rng.random_bool(0.5) { (0, FALLING) } else { (1, RISING) };
        borders[start][border] = ball;
        borders[start + height as usize][1 - border] = ball;
    }
    let mut region = Region::builder(width, height);
    for (x, [north, south]) in (0..).zip(borders) {
        region = region.edge(x, 0, Side::North, north).edge(x, height - 1, Side::South, south);
    }
    for y in 0..height {
        for x in [0, width - 1] {
            let plain: &[&[TileId]] = &[&[0], &[1]];
            let allowed = if rng.random_bool(0.2) { plain.choose(&mut rng).unwrap() } else { &[0, 1][..] };
            region = region.pin(x, y, allowed.iter().copied());
        }
    }
    let tiles = ball_tiles();
    for _ in 0..rng.random_range(0..4) {
        let (x, y) = (rng.random_range(1..width - 1), rng.random_range(1..height - 1));
        region = match rng.random_range(0..3) {
            0 => region.hole(x, y),
            1 => region.edge(x, y, Side::East, wire(rng.random_range(0..2), BLANK)),
            _ => region.pin(x, y, (0..tiles.len() as TileId).filter(|_| rng.random_bool(0.9))),
        };
    }
    Problem { tiles: TileSet::from_numbered(tiles).unwrap(), region: region.build().unwrap() }
}

fn by_reference(problem: &Problem) -> bool {
    reference::solve(&problem.tiles, &problem.region, Deadline::NEVER).answer.is_satisfiable().unwrap()
}

#[test]
fn gliders_of_both_drifts_agree_with_the_reference() {
    let (mut answers, mut glided) = ([0; 2], 0);
    for seed in 0..150 {
        let problem = ball_problem(seed);
        let problem = if seed % 3 == 0 { problem.transposed() } else { problem };
        let expected = by_reference(&problem);
        for backward in [false, true] {
            let (answer, lines) = by_gliding(&problem, backward);
            assert_eq!(answer, expected, "seed {seed}");
            glided += lines;
        }
        answers[usize::from(expected)] += 1;
    }
    assert!(answers[0] >= 30 && answers[1] >= 30 && glided >= 3000, "{answers:?} and {glided} lines");
}

/// The ball lands on a tile that only a hole can follow, so its line is impossible until the rule changes.
#[test]
fn a_glider_that_is_saved_by_a_rule_is_not_refuted() {
    const HEIGHT: u32 = 24;
    let mut tiles = ball_tiles();
    let landing = [FALLING, wire(0, FALLING), BLANK, wire(1, BLANK)];
    tiles.iter_mut().find(|tile| **tile == landing).unwrap()[Side::East as usize] = wire(2, BLANK);
    let tiles = TileSet::from_numbered(tiles).unwrap();
    for row in 6..16 {
        let mut region = Region::builder(30, HEIGHT).border(Side::South, BLANK).hole(row + 2, row);
        for x in 0..30 {
            region = region.edge(x, 0, Side::North, if x == 1 { FALLING } else { BLANK });
        }
        for y in 0..HEIGHT {
            region = region.pin(0, y, [TileId::from(y == row)]);
        }
        let problem = Problem { tiles: tiles.clone(), region: region.build().unwrap() };
        assert!(by_reference(&problem) && by_gliding(&problem, false).0, "row {row}");
    }
}

#[test]
fn the_sweep_alone_runs_comparator_networks_backwards() {
    let options = Options { settings: Settings::DEFAULT.only(&[Method::Sweep]), ..Options::default() };
    for seed in 0..6 {
        let recipe = format!("network:60 {} {seed}", ["400x16", "1000x70"][seed % 2]);
        let Problem { tiles, region } = recipe.parse::<Recipe>().unwrap().problem().unwrap();
        let Answer::Sat(tiling) = solve_with(&tiles, &region, &options).answer else { panic!("{recipe}") };
        assert_eq!(verify(&tiles, &region, &tiling), Ok(()));
    }
}

#[test]
fn the_shipped_shortcuts_work_in_every_strip_and_direction() {
    let formula = parse(include_str!("../../../../corpus/formulas/planted_12.cm13")).unwrap();
    let problem = Reduction::new(&formula).unwrap().problem;

    let mut settings = Settings::DEFAULT.only(&[Method::Sweep]);
    settings.tuning.sweep.least_cells_per_strip = 1;
    for (threads, Problem { tiles, region }) in
        [(2, problem.mirrored()), (3, problem.transposed().mirrored())]
    {
        let options = Options { settings, threads: threads.try_into().unwrap(), ..Options::default() };
        let Answer::Sat(tiling) = solve_with(&tiles, &region, &options).answer else { panic!("{threads}") };
        assert_eq!(verify(&tiles, &region, &tiling), Ok(()));
    }
}
