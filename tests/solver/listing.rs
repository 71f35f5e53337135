//! Listing tilings.

use std::collections::HashSet;

use wangbench::solver::Options;
use wangbench::solver::optimized::Solver;
use wangbench::wang::{Problem, TileId, Tiling, verify};

use crate::common::{brute_force_count, brute_force_tilings, random_problem, random_wrapped_problem, seeds};
use crate::judge::{changed, eager};
use crate::problems::published_square;

fn options(seed: u64) -> Options {
    let mut settings = eager();
    if seed.is_multiple_of(3) {
        settings = changed(settings, "tables-most-dense-values=0 tables-most-examined=2");
    }
    Options { settings, ..Options::default() }
}

fn content(tiling: &Tiling, (left, top, width, height): (u32, u32, u32, u32)) -> Vec<Option<TileId>> {
    (top..top + height).flat_map(|y| (left..left + width).map(move |x| tiling.get(x, y))).collect()
}

/// Checks that the listed tilings are valid, distinct, and as many as brute force finds.
fn check_listing(problem: &Problem, limit: u64, seed: u64) -> u64 {
    let (Problem { tiles, region }, mut seen) = (problem, HashSet::new());
    for tiling in Solver::new(tiles).tilings_with(region, &options(seed)).take(limit as usize) {
        assert_eq!(verify(tiles, region, &tiling), Ok(()), "seed {seed}");
        assert!(
            seen.insert(content(&tiling, (0, 0, region.width(), region.height()))),
            "seed {seed} lists a tiling twice"
        );
    }
    assert_eq!(seen.len() as u64, brute_force_count(problem, limit), "seed {seed}");
    seen.len() as u64
}

#[test]
fn lists_what_brute_force_does() {
    let problem =
        |seed| if seed % 2 == 0 { random_problem(seed, 4) } else { random_wrapped_problem(seed, 4) };
    assert!(seeds(400).map(|seed| check_listing(&problem(seed), 200, seed)).sum::<u64>() > 5000);
}

#[test]
fn learning_loses_no_tiling() {
    assert!(
        seeds(30).map(|seed| check_listing(&published_square(seed, 3..7, 8), 1500, seed)).sum::<u64>() > 5000
    );
}

#[test]
fn lists_each_content_of_a_box_once() {
    let mut contents = 0;
    for seed in seeds(200) {
        let problem = if seed % 4 == 0 { published_square(seed, 3..5, 4) } else { random_problem(seed, 4) };
        let (Problem { tiles, region }, all) = (&problem, brute_force_tilings(&problem, 3000));
        let window @ (x, y, width, height) =
            (region.width() / 3, region.height() / 2, region.width().div_ceil(2), 1);
        if all.len() < 3000 {
            let listed =
                Solver::new(tiles).tilings_with(region, &options(seed)).distinct_in(x, y, width, height);
            let mut listed: Vec<_> = listed.map(|tiling| content(&tiling, window)).collect();
            let mut expected: Vec<_> = all.iter().map(|tiling| content(tiling, window)).collect();
            listed.sort();
            expected.sort();
            expected.dedup();
            assert_eq!(listed, expected, "seed {seed}");
            contents += listed.len();
        }
    }
    assert!(contents > 500);
}

#[test]
fn a_listing_outlives_its_inputs_on_another_thread() {
    let Problem { tiles, region } = crate::problems::made("pack:domino 4x4 0");
    let tilings = Solver::new(&tiles).tilings(&region);
    drop((tiles, region));
    assert_eq!(std::thread::spawn(|| tilings.count()).join().unwrap(), 36);
}

#[test]
fn a_listing_ends_where_only_counting_shows_that_there_is_nothing() {
    let Problem { tiles, region } = crate::problems::made("mutilated 30 0");
    let mut tilings =
        Solver::new(&tiles).tilings_with(&region, &Options { work: Some(100_000_000), ..Options::default() });
    assert!(tilings.next().is_none() && !tilings.gave_up());
}
