//! Windows and pieces. A sweep decides a small board exactly, so it shows which cells count.

use rand::RngExt;
use wangbench::check::proof::Fault;
use wangbench::solver::Proof;
use wangbench::wang::{Problem, Region, Side, Wrap};

use crate::common::seeds;
use crate::prover::written;
use crate::second::both_accept;
use crate::support::*;

fn swept(mut proof: Proof) -> Proof {
    proof.lines(Side::South, u64::MAX);
    proof.end()
}

/// The start of a proof with a random window, and the problem that is left.
pub fn random_window(problem: &Problem, seed: u64) -> (Proof, Problem) {
    let (mut rng, region) = (rng(!seed), &problem.region);
    let [(x, width), (y, height)] = [(region.width(), region.wrap().x), (region.height(), region.wrap().y)]
        .map(|(size, wraps)| {
            let start = rng.random_range(0..size).min(rng.random_range(0..size));
            let longest = if wraps { size } else { size - start };
            (start, rng.random_range(1..=longest).max(rng.random_range(1..=longest)))
        });
    let mut proof = Proof::new();
    proof.window(x, y, width, height);
    let covers = |start: u32, len: u32, size: u32, at: u32| (0..len).any(|step| (start + step) % size == at);
    let keep =
        |at_x, at_y| covers(x, width, region.width(), at_x) && covers(y, height, region.height(), at_y);
    (proof, part_of(problem, keep, || true))
}

#[test]
fn exactly_the_cells_of_the_window_count() {
    let mut verdicts = [0, 0];
    for seed in seeds(2000) {
        let problem = small_problem(seed);
        let (start, part) = random_window(&problem, seed);
        let is_refuted = !has_tiling(&part);
        assert_eq!(is_valid(&problem, &swept(start.clone())), is_refuted, "seed {seed}");
        let by_clauses = written(start, &searched(&part, seed), part.tiles.color_count(), 1);
        assert_eq!(both_accept(&problem, &by_clauses), is_refuted, "seed {seed}");
        verdicts[usize::from(is_refuted)] += u32::from(!has_tiling(&problem));
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}

#[test]
fn exactly_the_cells_of_the_piece_count() {
    let mut verdicts = [0, 0];
    for seed in seeds(2000) {
        let problem = small_problem(seed);
        let Some((x, y)) = problem.region.cells().last() else { continue };
        let mut piece = vec![(x, y)];
        for index in 0.. {
            let Some(&(x, y)) = piece.get(index) else { break };
            for next in Side::ALL.into_iter().filter_map(|side| problem.region.neighbor(x, y, side)) {
                if !piece.contains(&next) {
                    piece.push(next);
                }
            }
        }
        let mut start = Proof::new();
        start.piece(x, y);
        let is_refuted = !has_tiling(&part_of(&problem, |x, y| piece.contains(&(x, y)), || true));
        assert_eq!(both_accept(&problem, &swept(start)), is_refuted, "seed {seed}");
        verdicts[usize::from(is_refuted)] += u32::from(!has_tiling(&problem));
    }
    assert!(verdicts[0] > 10 && verdicts[1] > 500, "{verdicts:?}");
}

#[test]
fn a_window_must_lie_in_the_region() {
    let region = Region::builder(3, 3).wrap(Wrap { x: true, y: false }).build().unwrap();
    let problem = Problem { tiles: dominoes(), region };
    let fault_of = |steps: &str| fault(&problem, format!("wang-proof 1\n{steps}\nend")).unwrap().1;
    for window in
        ["0 0 0 1", "0 0 1 0", "3 0 1 1", "0 3 1 1", "0 0 4 1", "0 1 1 3", "1 1 4294967295 4294967295"]
    {
        assert_eq!(fault_of(&format!("window {window}")), Fault::WindowOutside, "{window}");
    }
    assert_eq!(fault_of("window 2 0 2 3"), Fault::NoContradiction);
    assert_eq!(fault_of("window 2 0 2 3\nclause 1,0,n=0"), Fault::PositionOutside(1, 0));
    assert_eq!(fault_of("window 2 0 2 3\nclause 3,0,n=0"), Fault::PositionOutside(3, 0));
    assert_eq!(fault_of("window 2 0 2 3\npiece 1 0"), Fault::PositionOutside(1, 0));
}
