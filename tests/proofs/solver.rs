//! The solver's own proofs.

use std::collections::HashMap;
use std::sync::LazyLock;

use rand::RngExt;
use wangbench::families::Recipe;
use wangbench::reduction::Reduction;
use wangbench::solver::optimized::solve_with;
use wangbench::solver::{Method, Options, Proof, Settings};
use wangbench::wang::Problem;

use crate::common::{brute_force_models, random_formula, seeds};
use crate::cores::core_of;
use crate::drat::{drat, rate_accepts};
use crate::second::both_accept;
use crate::support::*;

/// The proof that some methods find with little work. Even small problems restart, drop clauses and start threads.
fn proof_by(methods: &[Method], threads: usize, problem: &Problem) -> Option<Proof> {
    static SETTINGS: LazyLock<Settings> = LazyLock::new(|| {
        let mut settings = Settings::DEFAULT;
        for (name, value) in [
            ("schedule-ticks-alone", "0"),
            ("sweep-least-cells-per-strip", "1"),
            ("sweep-takes-any-region", "1"),
            ("search-first-restart", "4"),
            ("search-stable-interval", "2"),
            ("search-reduction-interval", "4"),
            ("search-reduction-growth", "1"),
        ] {
            settings.set(name, value).unwrap();
        }
        settings
    });
    let options = Options {
        settings: SETTINGS.only(methods),
        threads: threads.try_into().unwrap(),
        work: Some(if methods.contains(&Method::Cdcl) || methods == [Method::Blocks] {
            1 << 30
        } else {
            1 << 18
        }),
        proof: true,
        ..Options::default()
    };
    let solution = solve_with(&problem.tiles, &problem.region, &options);
    assert_eq!(solution.proof.is_some(), solution.answer.is_satisfiable() == Some(false));
    solution.proof
}

const REFUTING: [Method; 8] = [
    Method::Windows,
    Method::Backtracking,
    Method::Sweep,
    Method::Coloring,
    Method::Transfer,
    Method::Augmenting,
    Method::BitParallel,
    Method::Cdcl,
];

#[test]
fn each_methods_proof_holds_and_never_for_a_near_neighbor_with_a_tiling() {
    let (mut proofs, mut neighbors) = (HashMap::<Method, u32>::new(), 0);
    for seed in seeds(3000) {
        let problem = small_problem(seed);
        if has_tiling(&problem) {
            continue;
        }
        let neighbor = Some(near_neighbor(&problem, &mut rng(seed))).filter(has_tiling);
        let other = Method::ALL[seed as usize % Method::ALL.len()];
        for method in [REFUTING[seed as usize / 4 % 4], REFUTING[4 + seed as usize / 16 % 4], other] {
            let Some(proof) = proof_by(&[method], 1, &problem) else { continue };
            // The second checker is slower, and gets every fifth problem.
            let accepts = if seed % 5 == 0 { both_accept } else { is_valid };
            assert!(accepts(&problem, &proof), "seed {seed}, {method}");
            *proofs.entry(method).or_default() += 1;
            if let Some(neighbor) = &neighbor {
                assert!(!is_valid(neighbor, &proof), "seed {seed}, {method}");
                neighbors += 1;
            }
        }
    }

    let mut counts = REFUTING.iter().map(|method| proofs.get(method));
    assert!(counts.all(|count| count > Some(&50)) && neighbors > 500, "{proofs:?}, {neighbors}");
}

/// Problems without a tiling that take some learning.
fn harder_problems(quick: u64) -> impl Iterator<Item = (u64, Problem, Proof)> {
    const RECIPES: [&str; 6] = [
        "pinned:jeandel-rao,10 12x12",
        "pinned:culik,14 9x10",
        "random-torus:14,4 3x5",
        "holed:domino,1 5x6",
        "random-set:50,20 5x5",
        "eden:105 8x2",
    ];
    seeds(quick).filter_map(|seed| {
        let problem = match RECIPES.get(seed as usize % 7) {
            Some(recipe) => format!("{recipe} {seed}").parse::<Recipe>().unwrap().problem().unwrap(),
            None => Reduction::new(&random_formula(seed, 3)).unwrap().problem,
        };
        proof_by(&[Method::Cdcl], 1, &problem).map(|proof| (seed, problem, proof))
    })
}

#[test]
fn proofs_hold_on_any_number_of_threads() {
    let mut checked = 0;
    for (seed, problem, _) in harder_problems(100) {
        for methods in [&[Method::Cdcl][..], &Method::ALL] {
            let proof = proof_by(methods, [2, 3, 8][seed as usize % 3], &problem).unwrap();
            assert_eq!(fault(&problem, proof.as_bytes()), None, "seed {seed}");
            checked += 1;
        }
    }
    assert!(checked > 60, "{checked}");
}

/// On these sets the patterns of a block go on for a step or two, and then fail.
#[test]
fn its_proofs_on_blocks_hold() {
    let mut checked = 0;
    for seed in seeds(8) {
        let recipe = ["torus:jeandel-rao 9x10", "pinned:jeandel-rao,24 14x15"][seed as usize % 2];
        let problem = format!("{recipe} {}", seed % 2 * seed)
            .parse::<Recipe>()
            .unwrap()
            .problem()
            .unwrap()
            .shuffled(seed);
        let Some(proof) = proof_by(&[Method::Blocks], 1, &problem) else { continue };
        assert!(
            proof.as_bytes().starts_with(b"wang-proof 1\nblocks") && is_valid(&problem, &proof),
            "seed {seed}"
        );
        checked += 1;
    }
    assert!(checked >= 4, "{checked}");
}

#[test]
fn no_proof_survives_the_loss_of_what_made_the_problem_fail() {
    let mut refused = 0;
    for (seed, problem, proof) in harder_problems(100) {
        let mut rng = rng(seed);
        let neighbor = part_of(&problem, |x, _| x > 0, || rng.random_bool(0.7));
        if proof_by(&[Method::Cdcl], 1, &neighbor).is_some() {
            continue;
        }
        let lines: Vec<&[u8]> = proof.as_bytes().split_inclusive(|&byte| byte == b'\n').collect();
        // Whichever step fails is dropped, so that every later one is tried too.
        let mut kept: Vec<&[u8]> = lines.into_iter().filter(|line| !line.starts_with(b"delete")).collect();
        for _ in 0..8 {
            let (line, _) = fault(&neighbor, kept.concat()).expect("the neighbour has a tiling");
            refused += 1;
            if kept.remove(line as usize - 1) == b"end\n" {
                break;
            }
        }
    }
    assert!(refused > 40, "{refused}");
}

#[test]
fn the_cores_of_its_proofs_have_no_tiling() {
    let mut smaller = 0;
    for (seed, problem, proof) in
        harder_problems(21).filter(|(_, problem, _)| problem.region.positions() < 100)
    {
        let core = core_of(&problem, &proof);
        assert!(proof_by(&[Method::Cdcl], 1, &core).is_some(), "seed {seed}");
        smaller += u32::from(core.region.active_cells() < problem.region.active_cells());
    }
    assert!(smaller >= 2, "{smaller}");
}

#[test]
fn a_formulas_region_has_a_short_proof_that_no_satisfiable_formula_accepts() {
    let mut regions = [Vec::new(), Vec::new()];
    for formula in seeds(12).map(|seed| random_formula(seed, 6)) {
        regions[usize::from(brute_force_models(&formula) > 0)]
            .push(Reduction::new(&formula).unwrap().problem);
    }
    let [refuted, satisfiable] = regions;
    assert!(refuted.len() >= 3 && !satisfiable.is_empty());
    for (problem, other) in refuted.iter().zip(satisfiable.iter().cycle()).take(3) {
        let proof = proof_by(&Method::ALL, 1, problem).unwrap();
        assert!(proof.as_bytes().len() < 2000 && is_valid(problem, &proof) && !is_valid(other, &proof));
    }
}

#[test]
fn the_mutilated_chessboard_gets_a_few_lines() {
    let problem = mutilated_chessboard(100).0;
    let proof = proof_by(&Method::ALL, 1, &problem).unwrap();
    assert!(is_valid(&problem, &proof) && proof.as_bytes().split(|&byte| byte == b'\n').count() < 16);
}

#[test]
#[ignore = "needs rate"]
fn rate_accepts_the_searchs_proofs() {
    let (mut checked, mut deleting) = (0, 0);
    for (seed, problem, proof) in harder_problems(200) {
        let drat = drat(&problem, &proof).unwrap();
        assert!(rate_accepts(&problem, &drat), "seed {seed}");
        checked += 1;
        deleting += u32::from(drat.contains(&b'd'));
    }
    assert!(checked > 60 && deleting > 0, "{checked}, {deleting}");
}
