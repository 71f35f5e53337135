//! `plane::patterns`.

use std::collections::BTreeSet;

use wangbench::plane::{Incomplete, patterns};
use wangbench::solver::optimized::Solver;
use wangbench::solver::{Memory, Options, Reason};
use wangbench::wang::{Problem, Region, RegionError, TileId, TileSet, Tiling, builtin};

use crate::common::{brute_force_tilings, seeds};
use crate::sets;

fn window(tiling: &Tiling, corner: u32, width: u32, height: u32) -> Vec<TileId> {
    (0..width * height)
        .map(|cell| tiling.get(corner + cell % width, corner + cell / width).unwrap())
        .collect()
}

/// The patterns, none of which may come twice.
fn listed(tiles: &TileSet, width: u32, height: u32, radius: u32) -> BTreeSet<Vec<TileId>> {
    let mut found = BTreeSet::new();
    for pattern in patterns(tiles, width, height, radius, &Options::default()).unwrap() {
        let pattern = pattern.unwrap();
        assert_eq!((pattern.width(), pattern.height()), (width, height));
        assert!(found.insert(window(&pattern, 0, width, height)));
    }
    found
}

#[test]
fn patterns_are_the_middles_of_the_tilings_of_brute_force() {
    const MOST_TILINGS: u64 = 3000;
    let mut with_patterns = 0;
    for seed in seeds(500) {
        let (width, height, radius) =
            [(1, 1, 1), (2, 1, 1), (1, 3, 1), (2, 2, 1), (1, 1, 2), (3, 2, 0)][seed as usize % 6];
        let region = Region::rectangle(width + 2 * radius, height + 2 * radius).unwrap();
        let problem = Problem { tiles: sets::random(seed, 8), region };
        let tilings = brute_force_tilings(&problem, MOST_TILINGS);
        if (tilings.len() as u64) < MOST_TILINGS {
            let middles = tilings.iter().map(|tiling| window(tiling, radius, width, height)).collect();
            assert_eq!(listed(&problem.tiles, width, height, radius), middles, "seed {seed}");
            with_patterns += u32::from(!tilings.is_empty());
        }
    }
    assert!(with_patterns >= 200, "{with_patterns}");
}

#[test]
#[cfg(feature = "kissat")]
fn dominoes_of_an_aperiodic_set_are_those_that_kissat_can_surround() {
    const RADIUS: u32 = 3;
    let tiles = builtin::tile_set("jeandel-rao").unwrap();
    let can_be_surrounded = |pair: &Vec<TileId>| {
        let region = Region::builder(2 + 2 * RADIUS, 1 + 2 * RADIUS).pin(RADIUS, RADIUS, [pair[0]]);
        let region = region.pin(RADIUS + 1, RADIUS, [pair[1]]).build().unwrap();
        crate::kissat_tiles(&Problem { tiles: tiles.clone(), region })
    };
    let pairs = (0..11).flat_map(|west| (0..11).map(move |east| vec![west, east]));
    let expected: BTreeSet<_> = pairs.filter(can_be_surrounded).collect();
    assert_eq!(listed(&tiles, 2, 1, RADIUS), expected);
    assert!(!expected.is_empty() && expected.len() < listed(&tiles, 2, 1, 0).len());
}

#[test]
fn the_work_follows_the_patterns_and_not_the_tilings_around_them() {
    // The surrounding 12 × 11 rectangle has 2^155 tilings.
    let options = Options { work: Some(50_000_000), ..Options::default() };
    let found = patterns(&builtin::tile_set("cohen").unwrap(), 2, 1, 5, &options).unwrap();
    assert_eq!(found.map(Result::unwrap).count(), 32);
}

#[test]
fn a_list_that_is_cut_short_ends_with_the_reason() {
    let options = Options { work: Some(1_000_000), ..Options::default() };
    let last = patterns(&builtin::tile_set("cohen").unwrap(), 8, 8, 1, &options).unwrap().last();
    assert_eq!(last, Some(Err(Incomplete::Stopped(Reason::Work))));
}

#[test]
fn impossible_sizes_are_refused() {
    let refusal =
        |width, radius| patterns(&sets::random(0, 8), width, 1, radius, &Options::default()).unwrap_err();
    assert_eq!((refusal(0, 1), refusal(1, u32::MAX)), (RegionError::Empty, RegionError::TooLarge));
}

#[test]
fn the_patterns_that_have_been_listed_cause_no_conflicts() {
    const COLORS: u16 = 2048;
    let tiles = TileSet::from_numbered(sets::counter(COLORS, 0)).unwrap();
    let mut tilings = Solver::new(&tiles).tilings(&Region::rectangle(4, 3).unwrap()).distinct_in(1, 1, 2, 1);
    assert_eq!(tilings.by_ref().count(), usize::from(COLORS));
    assert!(tilings.effort().conflicts < 10, "{:?}", tilings.effort());
}

#[test]
fn a_refused_claim_ends_the_list_with_its_reason_or_changes_nothing() {
    let tiles = builtin::tile_set("jeandel-rao").unwrap();
    let expected = listed(&tiles, 2, 1, 1).len();
    for claims in 0.. {
        let memory = Memory::refusing_after(claims);
        let options = Options { shared_memory: Some(memory.clone()), ..Options::default() };
        match patterns(&tiles, 2, 1, 1, &options).unwrap().collect::<Result<Vec<_>, _>>() {
            Ok(found) => assert_eq!(found.len(), expected, "claim {claims}"),
            Err(cause) => {
                assert!(matches!(cause, Incomplete::Stopped(Reason::Memory(_))) && memory.has_refused())
            }
        }
        assert_eq!(memory.claimed(), 0);
        if !memory.has_refused() {
            assert!(claims > 10);
            break;
        }
    }
}
