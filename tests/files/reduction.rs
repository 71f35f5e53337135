use std::collections::BTreeMap;

use serde::Deserialize;
use sha2::{Digest, Sha256};
use wangbench::formula::{Clause, Family, Formula, generate};
use wangbench::reduction::{Reduction, read_assignment};
use wangbench::wang::{Problem, RegionError, Side, Tiling};

use crate::{assignments, corpus_formula, hex, tiling_of};

#[derive(Deserialize)]
struct Fixture {
    regions: Vec<Known>,
}

#[derive(Deserialize)]
struct Known {
    name: String,
    clauses: Vec<Clause>,
    expected: String,
    width: u32,
    height: u32,
    active: u64,
    swap_count: usize,
    swaps: Option<Vec<u32>>,
    boundary_sha256: String,
}

fn known_regions() -> impl Iterator<Item = (Known, Formula)> {
    let fixture: Fixture = serde_json::from_str(include_str!("fixtures/regions.json")).unwrap();
    assert_eq!(fixture.regions.len(), 9);
    fixture.regions.into_iter().map(|known| {
        let clauses = known.clauses.iter().map(|clause| clause.map(|variable| variable - 1)).collect();
        (known, Formula::new(clauses).unwrap())
    })
}

/// The digest of all prescribed colours, each of which must be on an exposed side, and given once.
fn boundary_sha256(Problem { tiles, region }: &Problem) -> String {
    let mut sides = BTreeMap::new();
    for (x, y, side, color) in region.colored_sides() {
        assert_eq!(region.neighbor(x, y, side), None);
        assert_eq!(sides.insert((y, x, side), tiles.color_name(color).unwrap()), None);
    }
    let letter = |side: Side| ["N", "E", "S", "W"][side as usize];
    let lines = sides.into_iter().map(|((y, x, side), color)| format!("{x} {y} {} {color}\n", letter(side)));
    hex(&Sha256::digest(lines.collect::<String>()))
}

#[test]
fn regions_match_tiling_foundry() {
    for (known, formula) in known_regions() {
        let Reduction { problem, blocks } = Reduction::new(&formula).unwrap();
        let (name, region) = (&known.name, &problem.region);
        let size = (region.width(), region.height(), region.active_cells(), blocks.len());
        assert_eq!(size, (known.width, known.height, known.active, known.swap_count), "{name}");
        if let Some(swaps) = known.swaps {
            assert_eq!(blocks.iter().map(|block| block.swap).collect::<Vec<_>>(), swaps, "{name}");
        }
        assert_eq!(boundary_sha256(&problem), known.boundary_sha256, "{name}");
    }
}

#[test]
fn a_written_region_reads_back_with_the_same_boundary_in_as_few_runs() {
    for (known, formula) in known_regions() {
        let original = Reduction::new(&formula).unwrap().problem;
        let problem = crate::problem_files::rewritten(&original);
        assert_eq!(problem.tiles, original.tiles);
        assert_eq!(problem.region.holes(), original.region.holes());
        assert_eq!(boundary_sha256(&problem), known.boundary_sha256, "{}", known.name);
        assert!(problem.region.edges().len() <= original.region.edges().len() + formula.variables());
    }
}

#[test]
fn known_regions_have_their_answers() {
    for (known, formula) in known_regions().filter(|(known, _)| known.active < 25_000) {
        let tiling = tiling_of(&Reduction::new(&formula).unwrap().problem);
        assert_eq!(tiling.is_some(), known.expected == "SAT", "{}", known.name);
        assert!(tiling.is_none_or(|tiling| formula.is_satisfied_by(&read_assignment(&tiling).unwrap())));
    }
}

#[test]
fn the_corpus_holds_tiling_foundrys_cases() {
    known_regions().take(6).for_each(|(known, formula)| assert_eq!(corpus_formula(&known.name), formula));
}

/// Every way to fill the 3n positions with each variable three times.
fn all_formulas(variables: u32) -> Vec<Formula> {
    let formula = |number: u32| {
        let position = |index: u32| number / variables.pow(index) % variables;
        Formula::new((0..variables).map(|clause| [0, 1, 2].map(|i| position(3 * clause + i))).collect()).ok()
    };
    (0..variables.pow(3 * variables)).filter_map(formula).collect()
}

#[test]
fn an_assignment_extends_to_a_tiling_exactly_when_it_satisfies_the_formula() {
    let formulas: Vec<Formula> = (1..=3).flat_map(all_formulas).collect();
    assert_eq!(formulas.len(), 1 + 20 + 1680);
    let mut extended = 0;
    // A long run takes every formula.
    let step = if std::env::var_os("WANGBENCH_TEST_ROUNDS").is_some() { 1 } else { 11 };
    for formula in formulas.into_iter().step_by(step) {
        let reduction = Reduction::new(&formula).unwrap();
        for assignment in assignments(formula.variables()) {
            let tiling = tiling_of(&reduction.pinned_to(&assignment));
            assert_eq!(tiling.is_some(), formula.is_satisfied_by(&assignment), "{formula}{assignment:?}");
            if let Some(tiling) = tiling {
                assert_eq!(read_assignment(&tiling), Some(assignment));
                extended += 1;
            }
        }
    }
    // One of three variables is true, it has one of three places in each clause, and the other
    // two share the remaining six positions.
    assert!(if step == 1 { extended == 3 * 27 * 20 } else { extended > 100 }, "{extended}");
}

#[test]
fn a_west_column_without_variable_tiles_gives_no_assignment() {
    assert_eq!(read_assignment(&Tiling::empty(7, 3)), None);
}

#[test]
fn refuses_a_huge_formula_of_any_shape() {
    let size = 100_000;
    let straight = || (0..size).map(|variable| [variable; 3]).collect::<Vec<Clause>>();
    let exchanged = |a: u32, b: u32| {
        let mut clauses = straight();
        clauses.swap(a as usize, b as usize);
        Formula::new(clauses).unwrap()
    };
    let shapes = [
        exchanged(0, size - 1),
        exchanged(size - 2, size - 1),
        Formula::new(straight().into_iter().rev().collect()).unwrap(),
        generate(Family::Thrash, 99_998, 0).unwrap(),
        generate(Family::Planted, 120, 0).unwrap(),
    ];
    for formula in shapes {
        assert_eq!(Reduction::new(&formula).unwrap_err(), RegionError::TooLarge);
    }
    let narrow = Reduction::new(&Formula::new(straight()).unwrap()).unwrap().problem.region;
    assert_eq!((narrow.width(), narrow.height()), (7, 4 * size - 1));
}
