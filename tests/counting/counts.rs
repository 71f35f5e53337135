//! `count` against brute force, published counts and closed forms.

use std::collections::BTreeSet;
use std::time::Duration;

use wangbench::count::{BigUint, count, count_formula, count_with};
use wangbench::formula::Formula;
use wangbench::reduction::Reduction;
use wangbench::solver::Options;
use wangbench::wang::{Deadline, Problem, Region, Side, TileSet, Wrap, builtin};

use crate::common::{
    brute_force_count, brute_force_models, random_formula, random_problem, random_wrapped_problem,
};

fn rectangle(set: &str, width: u32, height: u32) -> Problem {
    Problem { tiles: builtin::tile_set(set).unwrap(), region: Region::rectangle(width, height).unwrap() }
}

fn count_up_to(problem: &Problem, limit: Option<&BigUint>) -> BigUint {
    count(&problem.tiles, &problem.region, limit, Deadline::NEVER).unwrap()
}

#[test]
fn published_sets_have_their_known_counts() {
    for (set, counts) in [
        ("jeandel-rao", [85_u32, 908, 960]),
        ("culik", [125, 4664, 3862]),
        ("kari", [214, 20042, 7870]),
        ("ammann", [87, 514, 514]),
        ("cohen", [256, 524_288, 524_288]),
        ("jeandel-vanier-7", [39, 367, 371]),
        ("jeandel-rao-10", [80, 1126, 1332]),
        ("metallic-3", [178, 836, 836]),
        ("metallic-9", [5266, 575_832, 575_832]),
    ] {
        for ((width, height), expected) in [(2, 2), (3, 4), (4, 3)].into_iter().zip(counts) {
            assert_eq!(
                count_up_to(&rectangle(set, width, height), None),
                expected.into(),
                "{set} {width}×{height}"
            );
        }
    }
}

#[test]
fn cohen_rectangles_have_a_free_bit_per_cell_row_and_column() {
    for (width, height) in [(12, 12), (2, 900), (900, 1)] {
        let expected = BigUint::ONE << (width * height + width + height);
        assert_eq!(count_up_to(&rectangle("cohen", width, height), None), expected);
    }
}

#[test]
fn random_problems_match_brute_force_up_to_any_limit() {
    for seed in 0..400 {
        let problem = if seed % 2 == 0 { random_problem(seed, 4) } else { random_wrapped_problem(seed, 4) };
        let limit = [0, 1, 7, 2000, 2000][seed as usize % 5];
        let expected = brute_force_count(&problem, limit);
        assert_eq!(count_up_to(&problem, Some(&limit.into())), expected.into(), "{problem:?}");
    }
}

#[test]
fn a_formula_has_a_tiling_per_satisfying_assignment() {
    for seed in 0..40 {
        let formula = random_formula(seed, if seed < 34 { 3 } else { 6 });
        let problem = Reduction::new(&formula).unwrap().problem;
        assert_eq!(count_up_to(&problem, None), brute_force_models(&formula).into(), "{formula:?}");
    }
}

#[test]
fn counting_on_the_formula_matches_brute_force() {
    for seed in 0..300 {
        let formula = random_formula(seed, [3, 4, 6, 9, 12][seed as usize % 5]);
        let expected = brute_force_models(&formula).into();
        assert_eq!(count_formula(&formula, None, Deadline::NEVER), Ok(expected), "{formula:?}");
    }
}

#[test]
fn every_satisfying_assignment_is_listed_once() {
    let mut listed = 0;
    for seed in 0..300 {
        let formula = random_formula(seed, [3, 4, 6, 9, 12][seed as usize % 5]);
        let assignments: Vec<_> = formula.assignments().collect();
        assert!(assignments.iter().all(|assignment| formula.is_satisfied_by(assignment)), "{formula:?}");
        assert_eq!(assignments.len() as u64, brute_force_models(&formula), "{formula:?}");
        assert_eq!(BTreeSet::from_iter(&assignments).len(), assignments.len(), "{formula:?}");
        listed += assignments.len();
    }
    assert!(listed > 50, "{listed}");
}

#[test]
fn a_listing_of_assignments_says_that_it_was_cut_short() {
    let formula = Formula::new(vec![[0, 1, 2]; 3]).unwrap();
    let mut assignments = formula.assignments().until(Deadline::after(Duration::ZERO));
    assert_eq!((assignments.next(), assignments.gave_up()), (None, true));
}

#[test]
fn independent_groups_of_a_formula_multiply() {
    let groups =
        Formula::new((0..150).map(|clause| [0, 1, 2].map(|k| clause / 3 * 3 + k)).collect()).unwrap();
    assert_eq!(count_formula(&groups, None, Deadline::NEVER), Ok(BigUint::from(3_u32).pow(50)));
    assert_eq!(count_formula(&groups, Some(&5_u32.into()), Deadline::NEVER), Ok(5_u32.into()));
}

#[test]
fn a_limit_too_high_to_list_is_reached_in_a_wide_region() {
    let limit = BigUint::from(10_u32).pow(40);
    assert_eq!(count_up_to(&rectangle("cohen", 200, 200), Some(&limit)), limit);
}

#[test]
fn a_wide_region_with_few_tilings_is_counted() {
    // The colour of each row is free until the east side fixes it, and likewise for the columns.
    let tiles = TileSet::new([[0, 0, 0, 0], [0, 1, 0, 1], [1, 0, 1, 0], [1, 1, 1, 1]]).unwrap();
    let sides = Region::builder(60, 60).border(Side::North, 0);
    let region = (5..60).fold(sides, |builder, y| builder.edge(59, y, Side::East, 1)).build().unwrap();
    assert_eq!(count_up_to(&Problem { tiles, region }, None), 32_u32.into());
}

#[test]
fn a_long_cylinder_is_counted_along_either_axis() {
    // With every tile on two colours, each edge is free.
    let tiles = TileSet::new((0..16).map(|bits| [0, 1, 2, 3].map(|side| bits >> side & 1))).unwrap();
    for (wrap, edges) in
        [(Wrap { x: true, y: false }, 1803), (Wrap { x: false, y: true }, 2100), (Wrap::BOTH, 1800)]
    {
        let region = Region::builder(3, 300).wrap(wrap).build().unwrap();
        assert_eq!(count(&tiles, &region, None, Deadline::NEVER), Ok(BigUint::ONE << edges), "{wrap:?}");
    }
}

#[test]
fn a_plain_contradiction_takes_no_work_or_memory_at_any_size() {
    let region = Region::builder(40_000, 40_000).pin(7, 9, []).build().unwrap();
    let options = Options { work: Some(1_000_000), memory_limit: Some(1 << 20), ..Options::default() };
    let counted = count_with(&builtin::tile_set("cohen").unwrap(), &region, None, &options, |_| {});
    assert_eq!(counted, Ok(BigUint::ZERO));
}
