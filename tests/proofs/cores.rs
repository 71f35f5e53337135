//! Cores.

use std::time::Duration;

use wangbench::check::proof::{DEFAULT_MEMORY_BYTES, Refusal};
use wangbench::proof::{Core, Minimality, core, core_with};
use wangbench::solver::{Options, Proof};
use wangbench::wang::{Problem, Region, Side};

use crate::common::seeds;
use crate::lines::sweep;
use crate::prover::written;
use crate::support::*;
use crate::windows::random_window;

/// What the proof needs, with no solving again.
pub fn core_of(problem: &Problem, proof: &Proof) -> Problem {
    shrunk_core(problem, proof, Duration::ZERO).0
}

/// The core, which must be a part of the problem, with a proof of its own.
fn shrunk_core(problem: &Problem, proof: &Proof, time: Duration) -> (Problem, Minimality) {
    let Core { region, proof, minimality, .. } =
        core_with(&problem.tiles, &problem.region, proof.as_bytes(), &Options::default(), time).unwrap();
    let whole = &problem.region;
    assert_eq!(
        (region.width(), region.height(), region.wrap()),
        (whole.width(), whole.height(), whole.wrap())
    );
    assert!(region.cells().all(|(x, y)| whole.contains(x, y)));
    assert!(region.pins().iter().all(|pin| whole.pins().contains(pin)));
    let colors: std::collections::BTreeSet<_> = whole.colored_sides().collect();
    assert!(region.colored_sides().all(|side| colors.contains(&side)));
    let core = Problem { tiles: problem.tiles.clone(), region };
    assert_eq!(fault(&core, proof), None);
    (core, minimality)
}

#[test]
fn a_core_has_no_tiling_either() {
    let (mut cores, mut smaller) = (0, 0);
    for seed in seeds(700) {
        let problem = small_problem(seed);
        let (start, part) =
            if seed % 3 == 0 { random_window(&problem, seed) } else { (Proof::new(), problem.clone()) };
        if !has_tiling(&part) {
            let by_clauses = written(start, &searched(&part, seed), part.tiles.color_count(), 1);
            let core = core_of(&problem, &by_clauses);
            assert!(!has_tiling(&core), "seed {seed}");
            cores += 1;
            smaller += u32::from(core.region.active_cells() < part.region.active_cells());
        }
    }
    assert!(cores > 200 && smaller > 100, "{cores}, {smaller}");
}

#[test]
fn a_minimal_core_has_nothing_to_spare() {
    let mut cells = 0;
    for problem in seeds(200).map(small_problem).filter(|problem| !has_tiling(problem)) {
        let (core, minimality) = shrunk_core(&problem, &sweep(Side::East, u64::MAX), Duration::MAX);
        assert!(!has_tiling(&core) && minimality == Minimality::Minimal);
        for gone in core.region.cells() {
            assert!(has_tiling(&part_of(&core, |x, y| (x, y) != gone, || true)));
            cells += 1;
        }
        for gone in 1..=core.region.pins().len() + core.region.colored_sides().count() {
            let mut numbers = 1..;
            assert!(has_tiling(&part_of(&core, |_, _| true, || numbers.next() != Some(gone))));
        }
    }
    assert!(cells > 200, "{cells}");
}

#[test]
fn pins_and_cells_that_play_no_part_are_dropped() {
    // All four neighbours of (20, 20) are halves of other dominoes.
    let around = [(19, 20, 1), (21, 20, 0), (20, 19, 3), (20, 21, 2)];
    let pins = around.into_iter().chain([(2, 2, 0), (23, 20, 0), (21, 21, 2)]);
    let builder = pins.fold(Region::builder(40, 30), |builder, (x, y, tile)| builder.pin(x, y, [tile]));
    let problem = Problem { tiles: dominoes(), region: builder.border(Side::North, 0).build().unwrap() };
    let core = core_of(&problem, &Proof::new().end()).region;
    assert_eq!(core.cells().collect::<Vec<_>>(), [(20, 19), (19, 20), (20, 20), (21, 20), (20, 21)]);
    assert_eq!((core.pins().len(), core.edges().len()), (4, 0));
}

#[test]
fn a_counting_argument_has_a_core() {
    let (mut problem, proof) = mutilated_chessboard(6);
    problem.region = problem.region.into_builder().pin(2, 2, [0, 1]).build().unwrap();
    assert_eq!(shrunk_core(&problem, &proof, Duration::ZERO).1, Minimality::Unknown);
    let (core, _) = shrunk_core(&problem, &proof, Duration::MAX);
    assert!(!has_tiling(&core) && core.region.pins().is_empty());
}

#[test]
fn a_proof_that_fails_has_no_core() {
    let Problem { tiles, region } = closed_rectangle(dominoes(), 2, 2);
    let refusal = core(&tiles, &region, Proof::new().end().as_bytes(), DEFAULT_MEMORY_BYTES).unwrap_err();
    assert!(matches!(refusal, Refusal::Invalid { line: 2, .. }), "{refusal}");
}
