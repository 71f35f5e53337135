//! Regions whose answer is that of a matching or a flow.

use std::collections::{HashMap, HashSet};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wangbench::solver::{Method, Options};
use wangbench::wang::Problem;

use crate::common::seeds;
use crate::judge::{Judge, alone};
use crate::problems::made;

type Cell = (u32, u32);

/// Whether the cells can be paired off with neighbours, by Kuhn's algorithm.
fn has_perfect_matching(cells: &HashSet<Cell>) -> bool {
    fn augment(
        (x, y): Cell,
        cells: &HashSet<Cell>,
        partners: &mut HashMap<Cell, Cell>,
        seen: &mut HashSet<Cell>,
    ) -> bool {
        for other in [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))] {
            if cells.contains(&other)
                && seen.insert(other)
                && partners.get(&other).copied().is_none_or(|taken| augment(taken, cells, partners, seen))
            {
                partners.insert(other, (x, y));
                return true;
            }
        }
        false
    }
    let (black, mut partners): (Vec<_>, _) =
        (cells.iter().filter(|(x, y)| (x + y) % 2 == 0).collect(), HashMap::new());
    2 * black.len() == cells.len()
        && black.into_iter().all(|&cell| augment(cell, cells, &mut partners, &mut HashSet::new()))
}

/// Dominoes on a square that lacks as many random black cells as white ones, so that no count of colours refutes it.
fn dominoes_with_holes(seed: u64) -> Problem {
    let (mut rng, mut holes) = (ChaCha8Rng::seed_from_u64(seed), HashSet::new());
    while holes.len() < 10 + 2 * (seed as usize % 8) {
        let (x, y): Cell = (rng.random_range(0..12), rng.random_range(0..12));
        if (x + y) as usize % 2 == holes.len() % 2 {
            holes.insert((x, y));
        }
    }
    let holes: Vec<Cell> = holes.into_iter().collect();
    let file = serde_json::json!({"pieces": ["domino"], "width": 12, "height": 12, "holes": holes});
    Problem::from_json(&file.to_string()).unwrap()
}

fn proving(name: &str) -> Options {
    Options { proof: true, ..alone(name, 100_000_000) }
}

#[test]
fn augmenting_paths_and_the_relaxation_agree_with_a_matching() {
    let (mut judge, mut refuted) = (Judge::default(), 0);
    for seed in seeds(60) {
        let problem = dominoes_with_holes(seed);
        let expected = has_perfect_matching(&problem.region.cells().collect());
        let answers = judge.answers();
        judge.solve(&problem, expected, seed, proving("augmenting"));
        assert_eq!(judge.answers(), answers + 1, "seed {seed}");
        let work = Some(if expected { 1_000_000 } else { 100_000_000 });
        judge.solve(&problem, expected, seed, Options { work, ..proving("coloring-relaxation") });
        refuted += u64::from(!expected);
    }
    judge.assert_answered(&[Method::Augmenting], true, 10);
    judge.assert_answered(&[Method::Augmenting, Method::Coloring], false, refuted.max(10));
}

#[test]
fn the_relaxation_proves_that_a_gap_is_too_narrow() {
    let mut judge = Judge::default();
    for (seed, recipe) in (0..).zip(["rooms:4,3 26x12", "bottleneck:3,4 12", "bottleneck:5,6 16x10"]) {
        let problem = made(&format!("{recipe} {seed}")).shuffled(seed);
        judge.solve(&problem, false, seed, proving("coloring-relaxation"));
        judge.solve(&problem.transposed(), false, seed, proving("coloring-relaxation"));
    }
    judge.assert_answered(&[Method::Coloring], false, 6);
}
