//! The rule for clauses.

use rand::RngExt;
use rand::seq::{IndexedMutRandom, IndexedRandom};
use rand_chacha::ChaCha8Rng;
use wangbench::check::proof::Fault;
use wangbench::solver::Proof;
use wangbench::wang::{Color, MAX_COLORS, Problem, Region, Side, TileSet};

use crate::common::seeds;
use crate::prover::{Literal, Step, written};
use crate::second::{both_accept, failing_line};
use crate::support::*;

fn accepts(problem: &Problem, steps: &[Step]) -> bool {
    both_accept(problem, &proof_of(problem, steps))
}

#[test]
fn a_search_is_accepted_exactly_if_there_is_no_tiling() {
    let (mut refuted, mut by_search) = (0, 0);
    for seed in seeds(3000) {
        let problem = small_problem(seed);
        let steps = searched(&problem, seed);
        let is_accepted = is_valid(&problem, &proof_of(&problem, &steps));
        assert_eq!(is_accepted, !has_tiling(&problem), "seed {seed}");
        refuted += u32::from(is_accepted);
        by_search += u32::from(is_accepted && !steps.is_empty());
    }
    assert!(refuted > 1000 && by_search > 150, "{refuted}, {by_search}");
}

/// Problems without a tiling that arc consistency does not refute, each with a proof.
pub fn searched_problems(quick: u64) -> impl Iterator<Item = (u64, Problem, Vec<Step>)> {
    let problems =
        seeds(quick).map(|seed| (seed, small_problem(seed))).filter(|(_, problem)| !has_tiling(problem));
    let searches = problems.map(|(seed, problem)| (seed, searched(&problem, seed), problem));
    searches
        .filter(|(_, steps, _)| (1..100).contains(&steps.len()))
        .map(|(seed, steps, problem)| (seed, problem, steps))
}

fn damage(steps: &mut Vec<Step>, region: &Region, rng: &mut ChaCha8Rng) {
    let (from, to) = (rng.random_range(0..steps.len()), rng.random_range(0..steps.len()));
    let random = Literal {
        x: rng.random_range(0..region.width()),
        y: rng.random_range(0..region.height()),
        side: *Side::ALL.choose(rng).unwrap(),
        colors: rng.random_range(0..128),
    };
    match (rng.random_range(0..8), &mut steps[from]) {
        (0, Step::Clause(literals)) => drop(literals.swap_remove(rng.random_range(0..literals.len()))),
        (1, Step::Clause(literals)) => {
            literals.choose_mut(rng).unwrap().colors ^= 1 << rng.random_range(0..3)
        }
        (2, Step::Clause(literals)) => *literals.choose_mut(rng).unwrap() = random,
        (3, Step::Clause(literals)) => literals.push(random),
        (4, _) => drop(steps.remove(from)),
        (5, _) => steps.insert(to, Step::Delete(rng.random_range(0..=to as u64))),
        (6, _) => steps.insert(to, Step::Clause(vec![random])),
        _ => {
            let moved = steps.remove(from);
            steps.insert(to, moved);
        }
    }
}

#[test]
fn a_damaged_proof_fails_at_the_step_that_the_rule_says() {
    let mut verdicts = [0, 0];
    for (seed, problem, steps) in searched_problems(2000) {
        let mut rng = rng(seed);
        for _ in 0..8 {
            let mut damaged = steps.clone();
            damage(&mut damaged, &problem.region, &mut rng);
            verdicts[usize::from(accepts(&problem, &damaged))] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}

#[test]
fn nothing_is_accepted_for_a_near_neighbor_with_a_tiling() {
    let mut tileable = 0;
    for (seed, problem, steps) in searched_problems(2000) {
        let mut rng = rng(seed);
        for _ in 0..8 {
            let (neighbor, mut steps) = (near_neighbor(&problem, &mut rng), steps.clone());
            if rng.random_bool(0.5) {
                damage(&mut steps, &problem.region, &mut rng);
            }
            let has_tiling = has_tiling(&neighbor);
            assert!(!(accepts(&neighbor, &steps) && has_tiling), "seed {seed}");
            tileable += u32::from(has_tiling);
        }
    }
    assert!(tileable > 300, "{tileable}");
}

#[test]
fn sets_of_every_size_give_the_same_verdicts() {
    let mut verdicts = [0, 0];
    for (seed, problem, mut steps) in searched_problems(600) {
        let colors = problem.tiles.color_count();
        if seed % 3 == 0 {
            steps.truncate(steps.len() / 3);
        }
        let expected = accepts(&problem, &steps);
        for highest in [15, 16, 32, 127, 128, 256, 512, 1023, MAX_COLORS.min(4096) - 1, MAX_COLORS - 1] {
            let spread = (highest / (colors - 1)) as Color;
            let tiles: Vec<_> =
                problem.tiles.tiles().iter().map(|tile| tile.map(|color| color * spread)).collect();
            let mut builder = part_of(&problem, |_, _| true, || false).region.into_builder();
            for (x, y, side, color) in problem.region.colored_sides() {
                builder = builder.edge(x, y, side, color * spread);
            }
            for pin in problem.region.pins() {
                builder = builder.pin(pin.x, pin.y, pin.tiles.iter().copied());
            }
            let wide =
                Problem { tiles: TileSet::from_numbered(tiles).unwrap(), region: builder.build().unwrap() };
            assert_eq!(
                is_valid(&wide, &written(Proof::new(), &steps, colors, spread)),
                expected,
                "seed {seed}"
            );
        }
        verdicts[usize::from(expected)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 3), "{verdicts:?}");
}

#[test]
fn each_fault_is_named_with_its_line() {
    let problem = closed_rectangle(dominoes(), 3, 3);
    let fault_of = |steps: &str| fault(&problem, format!("wang-proof 1\n{steps}\nend\n"));
    assert_eq!(fault_of("# nothing"), Some((3, Fault::NoContradiction)));
    assert_eq!(fault_of("clause"), Some((2, Fault::ClauseDoesNotFollow(1))));
    assert_eq!(fault_of("clause 0,0,e!=\nclause 0,0,e="), Some((3, Fault::ClauseDoesNotFollow(2))));
    assert_eq!(fault_of("clause 0,0,e=0,1,999\ndelete 2"), Some((3, Fault::NoSuchClause(2))));
    assert_eq!(fault_of("clause 3,0,w=0"), Some((2, Fault::PositionOutside(3, 0))));
    assert_eq!(fault_of("clause 0,3,n=0"), Some((2, Fault::PositionOutside(0, 3))));
}

#[test]
fn a_set_without_tiles_covers_nothing_but_holes() {
    let tiles = TileSet::new::<u8>([]).unwrap();
    let with = |region| Problem { tiles: tiles.clone(), region };
    assert!(both_accept(&with(Region::rectangle(1, 1).unwrap()), &Proof::new().end()));
    let holes = with(Region::builder(1, 1).hole(0, 0).build().unwrap());
    assert_eq!(failing_line(&holes, "wang-proof 1\nclause 0,0,n=\nend"), Some(2));
}

#[test]
fn pins_tell_equal_tiles_apart() {
    let tiles = TileSet::new([[0; 4], [0; 4]]).unwrap();
    let region = Region::builder(1, 1).pin(0, 0, [0]).pin(0, 0, [1]).build().unwrap();
    assert!(is_valid(&Problem { tiles, region }, &Proof::new().end()));
}
