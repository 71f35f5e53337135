//! All engines against brute force.

use std::time::Duration;

use wangbench::reduction::Reduction;
use wangbench::solver;
use wangbench::wang::{Answer, Deadline, Problem, Region, TileSet, verify};

use crate::common::{brute_force_count, brute_force_models, random_formula, random_problem};

type Engine = fn(&TileSet, &Region, Deadline) -> Answer;

const NATIVE: &[(&str, Engine)] = &[
    ("native-reference", |tiles, region, deadline| solver::reference::solve(tiles, region, deadline).answer),
    ("native-optimized", |tiles, region, deadline| solver::optimized::solve(tiles, region, deadline).answer),
];

const CLAUSAL: &[(&str, Engine)] = &[
    #[cfg(feature = "z3")]
    ("wang-z3", |tiles, region, deadline| wangbench::oracle::z3::solve(tiles, region, deadline).unwrap()),
    #[cfg(feature = "kissat")]
    ("wang-kissat", |tiles, region, deadline| {
        wangbench::oracle::kissat::solve(tiles, region, deadline).unwrap()
    }),
];

const ARITHMETIC: &[(&str, Engine)] = &[
    #[cfg(feature = "z3")]
    ("wang-z3-int", |tiles, region, deadline| {
        wangbench::oracle::z3::solve_with_integers(tiles, region, deadline).unwrap()
    }),
];

fn assert_all_answer(engines: &[&[(&str, Engine)]], problem: &Problem, expected: bool) {
    for (name, solve) in engines.concat() {
        let answer = solve(&problem.tiles, &problem.region, Deadline::NEVER);
        assert_eq!(answer.is_satisfiable(), Some(expected), "{name} on {problem:?}");
        if let Answer::Sat(tiling) = answer {
            assert_eq!(verify(&problem.tiles, &problem.region, &tiling), Ok(()), "{name} on {problem:?}");
        }
    }
}

fn assert_mixed(answers: &[bool]) {
    let satisfiable = answers.iter().filter(|&&answer| answer).count();
    assert!(
        satisfiable.min(answers.len() - satisfiable) * 5 >= answers.len(),
        "{satisfiable} of {}",
        answers.len()
    );
}

#[test]
fn engines_match_brute_force_on_random_problems() {
    let check = |seed| {
        let problem = random_problem(seed, 4);
        let expected = brute_force_count(&problem, 1) == 1;
        assert_all_answer(&[NATIVE, CLAUSAL, ARITHMETIC], &problem, expected);
        expected
    };
    assert_mixed(&(0..200).map(check).collect::<Vec<bool>>());
}

#[test]
fn engines_match_brute_force_on_random_formulas() {
    let check = |seed| {
        let formula = random_formula(seed, [3, 3, 3, 2][seed as usize % 4]);
        let expected = brute_force_models(&formula) > 0;
        let problem = Reduction::new(&formula).unwrap().problem;
        assert_all_answer(&[NATIVE, CLAUSAL], &problem, expected);
        expected
    };
    assert_mixed(&(0..16).map(check).collect::<Vec<bool>>());
}

#[test]
fn engines_give_up_at_a_deadline_that_has_passed() {
    let Problem { tiles, .. } = random_problem(0, 1);
    let region = Region::rectangle(1000, 1000).unwrap();
    for (name, solve) in [CLAUSAL, ARITHMETIC].concat() {
        assert_eq!(solve(&tiles, &region, Deadline::after(Duration::ZERO)), Answer::Unknown, "{name}");
    }
}
