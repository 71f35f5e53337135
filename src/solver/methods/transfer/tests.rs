//! Each method in each direction alone against brute force, since the quickest would hide the rest.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::check::proof::check;
use crate::common::{brute_force_count, random_problem, random_wrapped_problem, seeds};
use crate::limits::Meter;
use crate::solver::Memory;
use crate::solver::testing::{Fixture, run_to_end};
use crate::transfer::{BreadthFirst, SearchCounts, Traversal};
use crate::wang::Deadline;
use crate::wang::{Color, Problem, Region, Side, TileSet, Wrap, verify};

/// Runs one runner, or all, in short turns. An answer is checked, and given with the ticks that it took.
fn decide(problem: &Problem, only: Option<(Side, Approach)>, wants_proof: bool) -> (Option<bool>, Ticks) {
    let (Problem { tiles, region }, fixture) = (problem, Fixture::new(problem));
    let mut transfer = Transfer::new(Task { wants_proof, ..fixture.task() });
    if let Some((side, approach)) = only {
        transfer.runners.retain(|_| false);
        transfer.runners.enter(
            Runner::new(Direction::new(region, side), approach),
            Share::constant(1.0),
            Status::PROBING,
        );
    }
    let (outcome, ticks) = run_to_end(Some(transfer)).unwrap();
    let answer = match outcome {
        Outcome::Paused => unreachable!(),
        Outcome::Exhausted => None,
        Outcome::Tiled(tiling) => {
            assert_eq!(verify(tiles, region, &tiling), Ok(()), "{only:?}: {problem:?}");
            Some(true)
        }
        Outcome::Refuted(proof) => {
            assert_eq!(proof.is_some(), wants_proof);
            proof.inspect(|proof| check(tiles, region, proof.as_bytes()).unwrap());
            Some(false)
        }
    };
    (answer, ticks)
}

fn every_runner() -> impl Iterator<Item = (Side, Approach)> {
    Side::ALL.into_iter().flat_map(|side| [(side, Approach::DepthFirst), (side, Approach::BreadthFirst)])
}

/// Tiles for polyominoes in the orientations given. Colour 0 is a piece's outline.
fn pieces(drawings: &[&str]) -> TileSet {
    let mut tiles = Vec::new();
    for (piece, drawing) in drawings.iter().enumerate() {
        let rows = (0..).zip(drawing.split('/'));
        let marks = rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, mark)| (x, y, mark)));
        let cells: Vec<(i32, i32)> = marks.filter(|mark| mark.2 == '#').map(|(x, y, _)| (x, y)).collect();
        tiles.extend(cells.iter().map(|&(x, y)| {
            [(0, -1), (1, 0), (0, 1), (-1, 0)].map(|(dx, dy)| match cells.contains(&(x + dx, y + dy)) {
                true => format!("{piece}:{},{}", 2 * x + dx, 2 * y + dy),
                false => "0".to_owned(),
            })
        }));
    }
    TileSet::new(tiles).unwrap()
}

const DOMINOES: [&str; 2] = ["##", "#/#"];
const TROMINOES: [&str; 4] = ["##/#.", "##/.#", "#./##", ".#/##"];
const T_TETROMINOES: [&str; 4] = ["###/.#.", ".#./###", "#./##/#.", ".#/##/.#"];

fn packing(drawings: &[&str], width: u32, height: u32, wrap: Wrap) -> Problem {
    let (tiles, builder) = (pieces(drawings), Region::builder(width, height).wrap(wrap));
    let outline = tiles.color("0").unwrap();
    let borders = Side::ALL.into_iter().filter(|side| !if side.is_horizontal() { wrap.y } else { wrap.x });
    Problem {
        tiles,
        region: borders.fold(builder, |builder, side| builder.border(side, outline)).build().unwrap(),
    }
}

/// A tile for every north and west colour and three more, inside the boundary of a random tiling.
fn planted(width: u32, height: u32, seed: u64) -> Problem {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut color = move || rng.random_range(0..3 as Color);
    let list = Vec::from_iter((0..12).map(|index| [index % 3, color(), color(), index / 3 % 3]));
    let mut front = Vec::from_iter((0..width).map(|_| color()));
    let mut builder = Region::builder(width, height);
    builder = (0..).zip(&front).fold(builder, |builder, (x, &north)| builder.edge(x, 0, Side::North, north));
    for y in 0..height {
        let mut flank = color();
        builder = builder.edge(0, y, Side::West, flank);
        for north in &mut front {
            let index = *north + 3 * flank + if flank == 0 && color() == 0 { 9 } else { 0 };
            [_, flank, *north, _] = list[usize::from(index)];
        }
        builder = builder.edge(width - 1, y, Side::East, flank);
    }
    builder =
        (0..).zip(front).fold(builder, |builder, (x, south)| builder.edge(x, height - 1, Side::South, south));
    Problem { tiles: TileSet::from_numbered(list).unwrap(), region: builder.build().unwrap() }
}

#[test]
fn every_runner_matches_brute_force() {
    let (mut tiled, mut refuted, mut walked) = (0, 0, 0);
    for seed in seeds(1000) {
        let problem = if seed % 2 == 0 { random_problem(seed, 4) } else { random_wrapped_problem(seed, 4) };
        let expected = brute_force_count(&problem, 1) == 1;
        for runner in every_runner() {
            let (answer, _) = decide(&problem, Some(runner), seed % 3 == 0);
            match runner.1 {
                Approach::BreadthFirst => {
                    assert_eq!(answer, Some(expected), "{runner:?}: {problem:?}")
                }
                Approach::DepthFirst => walked += u32::from(answer == Some(true)),
            }
        }
        *if expected { &mut tiled } else { &mut refuted } += 1;
    }
    // The walk may lose patience with a direction whose lines are long and few.
    assert!(tiled > 250 && refuted > 250 && walked > 3 * tiled, "{tiled} {refuted} {walked}");
}

#[test]
fn runners_agree_on_strips_long_enough_to_skip_periods() {
    let mut answers = [0; 2];
    for seed in seeds(300) {
        let Problem { tiles, .. } = random_problem(seed, 4);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (width, height) = (rng.random_range(1..=3), rng.random_range(20..90));
        let wrap = Wrap { x: rng.random_bool(0.3), y: rng.random_bool(0.3) };
        let mut builder = Region::builder(width, height).wrap(wrap).hole(0, rng.random_range(1..10));
        for _ in 0..rng.random_range(0..3) {
            let tile = rng.random_range(0..tiles.len() as u16);
            builder = builder.pin(rng.random_range(0..width), rng.random_range(10..height), [tile]);
        }
        let problem = Problem { tiles, region: builder.build().unwrap() };
        // A tiling is verified and a proof is checked, so any answer is right.
        let expected = decide(&problem, None, true).0.unwrap();
        for side in [Side::North, Side::South] {
            assert_eq!(
                decide(&problem, Some((side, Approach::BreadthFirst)), false).0,
                Some(expected),
                "{problem:?}"
            );
            assert_eq!(
                decide(&problem, Some((side, Approach::DepthFirst)), false).0.is_some(),
                expected,
                "{problem:?}"
            );
        }
        answers[usize::from(expected)] += 1;
    }
    assert!(answers.iter().all(|&count| count > 40), "{answers:?}");
}

#[test]
fn looking_ahead_loses_no_packing() {
    // T-tetrominoes fill a rectangle just if 4 divides both sides (Walkup), and L-trominoes one that is at
    // least 4 wide just if 3 divides its area (Chu and Johnsonbaugh).
    for length in 12..=16 {
        for (problem, expected) in [
            (packing(&T_TETROMINOES, 8, length, Wrap::NONE), length % 4 == 0),
            (packing(&TROMINOES, 7, length, Wrap::NONE), length % 3 == 0),
        ] {
            assert_eq!(
                decide(&problem, Some((Side::South, Approach::BreadthFirst)), false).0,
                Some(expected)
            );
        }
    }
}

#[test]
fn a_strip_with_too_many_profiles_is_proved_by_looking_ahead() {
    // Without looking ahead, the checker would have to hold tens of millions of profiles.
    let problem = packing(&T_TETROMINOES, 12, 4190, Wrap::NONE);
    let [plain, proved] = [false, true].map(|wants_proof| decide(&problem, None, wants_proof));
    assert_eq!((plain.0, proved), (Some(false), plain));
}

#[test]
fn a_uniform_strip_is_refuted_in_the_same_time_at_any_length() {
    for wrap in [Wrap::NONE, Wrap::BOTH] {
        let [short, long] =
            [1001, 100_000_001].map(|length| decide(&packing(&DOMINOES, length, 3, wrap), None, false));
        assert_eq!((short.0, long.0), (Some(false), Some(false)));
        assert!(long.1 < 2 * short.1, "{short:?} {long:?}");
    }
}

#[test]
fn work_is_linear_in_the_length_of_a_strip() {
    let families: [fn(u32) -> Problem; 3] = [
        |length| packing(&T_TETROMINOES, 12, length, Wrap::NONE),
        |length| packing(&TROMINOES, 3 * length, 5, Wrap::NONE),
        |length| planted(4, length, 1),
    ];
    for family in families {
        let [short, long] = [400, 4000].map(|length| decide(&family(length), None, false));
        assert_eq!((short.0, long.0), (Some(true), Some(true)));
        assert!(long.1 < 12 * short.1, "{short:?} {long:?}");
    }
}

#[test]
fn a_wide_region_is_given_up_early() {
    let (answer, ticks) = decide(&packing(&T_TETROMINOES, 181, 181, Wrap::NONE), None, false);
    assert!(answer.is_none() && ticks < 1_000_000, "{answer:?} {ticks}");
}

#[test]
fn profiles_may_span_many_words() {
    // Only the tile that is one higher, modulo 1,024, fits to the east or south of each.
    let tiles =
        TileSet::new((0..1024).map(|tile| [tile, (tile + 1) % 1024, (tile + 1) % 1024, tile])).unwrap();
    for (last, expected) in [(116, true), (117, false)] {
        let region = Region::builder(14, 100).pin(0, 0, [4]).pin(13, 99, [last]).build().unwrap();
        assert_eq!(decide(&Problem { tiles: tiles.clone(), region }, None, true).0, Some(expected));
    }
}

#[test]
fn a_lack_of_memory_gives_no_answer() {
    let problem = packing(&DOMINOES, 4, 1_000_000, Wrap::NONE);
    assert!(
        run_to_end(Some(Transfer::new(Fixture::within(&problem, Memory::new(Some(1 << 20))).task())))
            .is_err()
    );
}

#[test]
fn sets_that_outgrow_their_memory_can_still_refute() {
    let Problem { tiles, region } = planted(4, 3000, 1);
    let spoiled = region.clone().into_builder().pin(2, 2990, []).build().unwrap();
    for (region, expected) in
        [(region, transfer::Status::GaveUp), (spoiled, transfer::Status::Refuted { depth: 0 })]
    {
        let (direction, mut meter) =
            (Direction::new(&region, Side::South), Meter::unlimited(&Deadline::NEVER));
        let mut scan = Scan::new(&tiles, direction, None, &Memory::new(None), &mut meter).unwrap();
        assert_eq!(scan.prepare(&region, &mut meter), Ok(true));
        let mut reach = BreadthFirst::new(&scan, &Memory::new(Some(24 << 10))).unwrap();
        assert_eq!(reach.advance(&mut scan, &mut meter, &mut SearchCounts::default()), Ok(expected));
        assert!(reach.lines_passed() >= 2990);
    }
}
