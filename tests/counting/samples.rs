//! Samples against the full list of tilings.

use std::num::NonZeroU64;
use std::ops::ControlFlow;

use wangbench::sample::{sample, sample_by_sweeps};
use wangbench::solver::Options;
use wangbench::wang::{Problem, Tiling};

use crate::common::{brute_force_tilings, chi_squared_fits};
use crate::{HARD_SQUARES, MONOMERS_AND_DIMERS, problem};

/// Whether so many samples, exact or from a chain, pass a chi-squared test.
fn samples_fit(problem: &Problem, number: usize, sweeps: Option<u64>) -> bool {
    let (Problem { tiles, region }, tilings) = (problem, brute_force_tilings(problem, 1000));
    let weight_at =
        |tiling: &Tiling, (x, y)| tiles.weights().unwrap()[usize::from(tiling.get(x, y).unwrap())];
    let weights = Vec::from_iter(
        tilings.iter().map(|tiling| region.cells().map(|cell| weight_at(tiling, cell)).product()),
    );
    let (options, mut drawn) = (Options { seed: Some(1), ..Options::default() }, vec![0; tilings.len()]);
    let visit = |tiling: &Tiling| {
        let is_same = |listed: &Tiling| region.cells().all(|(x, y)| listed.get(x, y) == tiling.get(x, y));
        drawn[tilings.iter().position(is_same).unwrap()] += 1;
        ControlFlow::Continue(())
    };
    match sweeps.and_then(NonZeroU64::new) {
        None => sample(tiles, region, number, &options, |_| {}, visit).unwrap(),
        Some(sweeps) => sample_by_sweeps(tiles, region, (number, sweeps), &options, |_| {}, visit).unwrap(),
    }
    assert_eq!(drawn.iter().sum::<u32>() as usize, number);
    chi_squared_fits(&drawn, &weights)
}

fn weighted_problems() -> [Problem; 3] {
    [
        problem(&format!(r#"{MONOMERS_AND_DIMERS}, "weights": [0.5, 2], "holes": [[1, 1]]"#), 3, 3),
        problem(&format!(r#"{HARD_SQUARES}, "weights": [1, 2.5], "wrap": "xy""#), 3, 3),
        problem(r#""pieces": ["domino", "L3"], "weights": [1, 3], "wrap": "x", "holes": [[0, 1]]"#, 4, 3),
    ]
}

#[test]
fn exact_samples_follow_the_weights() {
    for problem in weighted_problems() {
        assert!(samples_fit(&problem, 5000, None), "{problem:?}");
    }
}

#[test]
fn a_chain_follows_the_weights() {
    // These are longer than any window, so only the overlap of the windows can mix them.
    let strip = problem(r#""pieces": ["1x5", "1x7", "1x2"], "weights": [1, 3, 0.5]"#, 19, 1);
    let ring = problem(r#""pieces": ["1x5", "1x2"], "weights": [2, 1], "wrap": "x""#, 17, 1);
    for problem in weighted_problems().into_iter().chain([strip, ring]) {
        assert!(samples_fit(&problem, 400, Some(3)), "{problem:?}");
    }
}
