//! The rule for lines.

use rand::RngExt;
use wangbench::check::proof::{Fault, check_within};
use wangbench::solver::Proof;
use wangbench::wang::{Problem, Region, Side, TileSet, Wrap};

use crate::common::seeds;
use crate::second::both_accept;
use crate::support::*;

pub fn sweep(towards: Side, most_states: u64) -> Proof {
    let mut proof = Proof::new();
    proof.lines(towards, most_states);
    proof.end()
}

fn sweep_looking_ahead(towards: Side, most_states: u64, ahead: u64) -> Proof {
    let mut proof = Proof::new();
    proof.lines_looking_ahead(towards, most_states, ahead as usize);
    proof.end()
}

#[test]
fn a_sweep_in_any_direction_is_accepted_exactly_if_there_is_no_tiling() {
    let mut verdicts = [0, 0];
    for seed in seeds(1500) {
        let problem = small_problem(seed);
        let expected = has_tiling(&problem).then_some((3, Fault::StatesRemain));
        for side in Side::ALL {
            assert_eq!(fault(&problem, sweep(side, u64::MAX).as_bytes()), expected, "seed {seed}, {side}");
            let proof = sweep_looking_ahead(side, u64::MAX, seed % 9);
            assert_eq!(fault(&problem, proof.as_bytes()), expected, "seed {seed}, {side}");
        }
        // With so few states allowed, the verdict also shows how many there are.
        let (side, most_states) = (Side::ALL[seed as usize / 4 % 4], 1 + seed / 16 % 5);
        both_accept(&problem, &sweep(side, most_states));
        both_accept(&problem, &sweep_looking_ahead(side, most_states, 1 + seed % 3));
        verdicts[usize::from(expected.is_none())] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 400), "{verdicts:?}");
}

/// A few random tiles on a row or two with holes and pins, so that lines are often alike but not the same.
fn random_strip(seed: u64) -> Problem {
    let mut rng = rng(seed);
    let (width, height, colors) =
        (rng.random_range(6..=14), 1 + seed as u32 % 4 / 3, rng.random_range(2..=3));
    let tiles = (0..rng.random_range(2..=4))
        .map(|_| [0, rng.random_range(0..colors), 0, rng.random_range(0..colors)]);
    let tiles = TileSet::new(tiles).unwrap();
    let mut builder = Region::builder(width, height).wrap(Wrap { x: seed.is_multiple_of(3), y: false });
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        builder = match rng.random_range(0..10) {
            0 => builder.hole(x, y),
            1 => builder.pin(x, y, [rng.random_range(0..2)]),
            _ => builder,
        };
    }
    Problem { tiles, region: builder.build().unwrap() }
}

#[test]
fn neither_remembering_lines_nor_forgetting_them_changes_a_verdict() {
    let mut verdicts = [0, 0];
    for seed in seeds(1200) {
        let problem = random_strip(seed);
        let Problem { tiles, region } = &problem;
        // The rows do not interact, and brute force would try each way to tile the first.
        let is_refuted = (0..2).any(|row| !has_tiling(&part_of(&problem, |_, y| y == row, || true)));
        let expected = (!is_refuted).then(|| format!("line 3: {}", Fault::StatesRemain));
        for (side, memory_bytes) in [(Side::East, 1 << 20), (Side::West, 6000 + seed % 50 * 100)] {
            for proof in [sweep(side, u64::MAX), sweep_looking_ahead(side, u64::MAX, 1 + seed % 5)] {
                let verdict = check_within(tiles, region, proof.as_bytes(), memory_bytes);
                assert_eq!(verdict.err().map(|refusal| refusal.to_string()), expected, "seed {seed}, {side}");
            }
        }
        verdicts[usize::from(is_refuted)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}

#[test]
fn a_long_strip_is_refuted_only_if_its_length_is_odd() {
    for length in [20_000, 20_001, 300_000_000, 300_000_001] {
        let problem = closed_rectangle(dominoes(), length, 5);
        assert_eq!(is_valid(&problem, &sweep(Side::East, 64)), length % 2 == 1);
    }
}

#[test]
fn the_stated_bound_holds() {
    let problem = closed_rectangle(dominoes(), 3, 3);
    assert_eq!(fault(&problem, sweep(Side::East, 2).as_bytes()), Some((3, Fault::TooManyStates(2))));
    assert!(is_valid(&problem, &sweep(Side::East, 8)));
}

#[test]
fn skipping_periods_lands_on_the_right_line() {
    for (period, length) in
        [1, 2, 3, 5, 7].into_iter().flat_map(|period| (1..50).map(move |length| (period, length)))
    {
        // The colour counts the cells from the west, and must be 0 at the east end too.
        let tiles = TileSet::new((0..period).map(|count| [0, (count + 1) % period, 0, count])).unwrap();
        let problem = closed_rectangle(tiles, length, 1);
        for side in [Side::East, Side::West] {
            assert_eq!(is_valid(&problem, &sweep(side, 1)), length % period != 0, "{period}, {length}");
            assert_eq!(is_valid(&problem, &sweep_looking_ahead(side, 1, 3)), length % period != 0);
        }
    }
}
