//! `plane::classify`.

use wangbench::check::proof;
use wangbench::plane::{Class, classify};
use wangbench::solver::{Cancel, Memory, Options};
use wangbench::wang::{Problem, Region, TileSet, Tiling, Wrap, builtin, verify_plainly};

use crate::common::{brute_force_count, seeds};
use crate::sets;

fn within(work: u64) -> Options {
    Options { work: Some(work), ..Options::default() }
}

fn class_of(tiles: &TileSet) -> Class {
    classify(tiles, &within(300_000_000)).unwrap()
}

fn square(side: u32) -> Region {
    Region::rectangle(side, side).unwrap()
}

fn assert_is_torus(tiles: &TileSet, torus: &Tiling) {
    let region = Region::builder(torus.width(), torus.height()).wrap(Wrap::BOTH).build().unwrap();
    verify_plainly(tiles, &region, torus).unwrap();
}

fn torus_size(tiles: &TileSet) -> (u32, u32) {
    let Class::Periodic { torus } = class_of(tiles) else { panic!("no period was found") };
    assert_is_torus(tiles, &torus);
    (torus.width(), torus.height())
}

/// Checks the class of random sets, with `is_tileable` as the judge of squares up to `largest_judged`.
fn check_random_sets(count: u64, tiles: usize, largest_judged: u32, is_tileable: impl Fn(&Problem) -> bool) {
    let (mut periodic, mut finite) = (0, 0);
    for seed in seeds(count) {
        let tiles = sets::random(seed, tiles);
        let has_tiling = |side: u32| is_tileable(&Problem { tiles: tiles.clone(), region: square(side) });
        match class_of(&tiles) {
            Class::Periodic { torus } => {
                assert_is_torus(&tiles, &torus);
                periodic += 1;
            }
            Class::Finite { square: Some(tiling), .. } if tiling.width() < largest_judged => {
                assert!(has_tiling(tiling.width()) && !has_tiling(tiling.width() + 1), "seed {seed}");
                finite += 1;
            }
            Class::Finite { square: Some(_), .. } => {}
            other => panic!("seed {seed}: {other}"),
        }
    }
    assert!(periodic > count / 3 && finite > count / 6, "{periodic} periodic, {finite} finite");
}

#[test]
fn random_sets_agree_with_brute_force() {
    check_random_sets(1500, 8, 6, |problem| brute_force_count(problem, 1) == 1);
}

#[test]
#[cfg(feature = "kissat")]
fn random_sets_agree_with_kissat() {
    check_random_sets(300, 11, u32::MAX, crate::kissat_tiles);
}

#[test]
fn the_published_finite_set_has_its_square_and_a_proof_for_the_next() {
    let tiles = builtin::tile_set("jeandel-vanier-7").unwrap();
    let Class::Finite { square: Some(tiling), proof } = class_of(&tiles) else { panic!("it is finite") };
    verify_plainly(&tiles, &square(14), &tiling).unwrap();
    proof::check(&tiles, &square(15), proof.as_bytes()).unwrap();
}

#[test]
fn no_aperiodic_set_gets_a_class() {
    for name in ["jeandel-rao", "culik", "ammann", "robinson"] {
        let class = classify(&builtin::tile_set(name).unwrap(), &within(25_000_000)).unwrap();
        assert!(
            matches!(&class, Class::Unknown { square: Some(square) } if square.width() >= 8),
            "{name}: {class}"
        );
    }
}

#[test]
fn long_skewed_periods_are_found_in_any_order_of_the_tiles() {
    for (period, shift) in [(61, 17), (127, 19)] {
        let tiles = TileSet::from_numbered(sets::counter(period, shift)).unwrap();
        let problem = Problem { tiles, region: square(1) };
        for variant in [problem.shuffled(1), problem.transposed()] {
            assert_eq!(torus_size(&variant.tiles), (period.into(), period.into()));
        }
    }
}

#[test]
fn a_period_is_found_beside_an_aperiodic_set_with_many_patterns() {
    let culik = builtin::tile_set("culik").unwrap();
    let tiles = TileSet::from_numbered(sets::side_by_side(culik.tiles(), &sets::counter(23, 5))).unwrap();
    assert_eq!(torus_size(&tiles), (23, 23));
}

#[test]
fn copies_of_tiles_change_neither_the_class_nor_the_work_needed() {
    let tiles = TileSet::from_numbered(sets::counter(31, 7).repeat(30)).unwrap();
    let class = classify(&tiles, &within(10_000_000)).unwrap();
    assert_eq!(class.to_string(), r#"{"class": "periodic", "width": 31, "height": 31}"#);
}

#[test]
fn the_empty_set_tiles_nothing() {
    let class = class_of(&TileSet::from_numbered([]).unwrap());
    assert_eq!(
        (class.to_string().as_str(), class.tiling()),
        (r#"{"class": "finite", "largest_square": 0}"#, None)
    );
}

#[test]
fn a_cancelled_search_ends_without_a_class() {
    let cancel = Cancel::default();
    cancel.cancel();
    let options = Options { cancel: Some(cancel), ..Options::default() };
    let class = classify(&builtin::tile_set("jeandel-rao").unwrap(), &options).unwrap();
    assert!(matches!(class, Class::Unknown { .. }));
}

#[test]
fn when_one_search_runs_out_of_memory_the_others_go_on() {
    let options = Options { memory_limit: Some(20_000), ..within(6_000_000) };
    let counter = TileSet::from_numbered(sets::counter(13, 5)).unwrap();
    assert!(matches!(classify(&counter, &options).unwrap(), Class::Periodic { .. }));
    assert!(matches!(
        classify(&builtin::tile_set("kari").unwrap(), &options).unwrap(),
        Class::Unknown { .. }
    ));
}

#[test]
fn a_refused_claim_gives_the_right_class_or_none() {
    let counter = TileSet::from_numbered(sets::counter(13, 5)).unwrap();
    // Its colours count up along a row, and end after five tiles.
    let finite = TileSet::from_numbered([0, 1, 2, 3, 4].map(|tile| [0, tile + 1, 0, tile])).unwrap();
    for tiles in [counter, finite] {
        let expected = class_of(&tiles).to_string();
        // Every early claim is refused once, and then ever fewer of the later ones.
        for claims in std::iter::successors(Some(0), |claims| Some(claims + 1 + claims / 8)) {
            let memory = Memory::refusing_after(claims);
            let options = Options { shared_memory: Some(memory.clone()), ..within(1_000_000) };
            let class = classify(&tiles, &options).unwrap();
            if !memory.has_refused() {
                assert!(claims > 0 && class.to_string() == expected);
                break;
            }
            assert!(
                matches!(class, Class::Unknown { .. }) || class.to_string() == expected,
                "claim {claims}"
            );
            drop(class);
            assert_eq!(memory.claimed(), 0);
        }
    }
}

#[test]
fn the_squares_of_a_set_that_tiles_the_plane_end_at_a_fixed_side() {
    let class = classify(&builtin::tile_set("ammann").unwrap(), &within(60_000_000)).unwrap();
    assert_eq!(class.to_string(), r#"{"class": "unknown", "square_found": 2048}"#);
}
