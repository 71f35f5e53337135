//! The shipped schedule on problems of each kind, within a budget of counted work.

use std::path::Path;

use wangbench::input::read_problem;
use wangbench::solver::optimized::solve_with;
use wangbench::solver::{Method, Options};

use crate::judge::Judge;
use crate::problems::made;

fn within(work: u64) -> Options {
    Options { work: Some(work), proof: true, ..Options::default() }
}

#[test]
fn solves_a_hard_case_of_each_answer() {
    for (name, expected) in [("jeandel_rao_100", true), ("metallic_3_60_pinned", false)] {
        let problem =
            read_problem(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("corpus/tilesets/{name}.json")));
        Judge::default().solve(&problem.unwrap(), expected, 0, Options { work: None, ..within(0) });
    }
}

#[test]
fn has_no_cliff_on_ordinary_problems() {
    let cases = [
        ("ice 200 0", true),
        ("pack:T4 180 0", true),
        ("pack:L3 101x102 0", true),
        ("pack:Y5 10x500 0", true),
        ("sparse-pins:50 1000 1", true),
        ("many-colors:1024 300 0", true),
        ("pack:domino 5x1001 0", false),
        ("mutilated 100 0", false),
        ("free:kari 400 0", true),
        ("free:jeandel-vanier-7 8000 0", false),
    ];
    for (recipe, expected) in cases {
        let mut judge = Judge::default();
        judge.solve(&made(recipe), expected, 0, within(100_000_000));
        assert_eq!(judge.answers(), 1, "{recipe}");
    }
}

#[test]
fn the_sweep_has_a_large_formulas_region_to_itself() {
    let problem =
        read_problem(&Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/formulas/refuted_36.cm13")).unwrap();
    let statistics = solve_with(&problem.tiles, &problem.region, &Options::default()).statistics;
    assert!(statistics.of(Method::Sweep).ticks > statistics.total().ticks / 10 * 9, "{statistics}");
}
