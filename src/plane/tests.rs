//! Each search for a period on its own, and the checks on the evidence.

use super::search::{Finding, Search, Subject};
use super::strips::{Direction, Strips};
use super::tori::Tori;
use super::*;
use crate::common::{brute_force_count, random_problem, seeds};
use crate::limits::{Meter, Ticks};
use crate::solver::{Options, Proof};
use crate::wang::{Deadline, Problem, Region, TileSet, Tiling, Wrap, verify_plainly};

fn torus(width: u32, height: u32) -> Region {
    Region::builder(width, height).wrap(Wrap::BOTH).build().unwrap()
}

fn run(search: &mut dyn Search) -> Finding {
    for _ in 0..60 {
        match search.take_turn(&mut Meter::new(&Deadline::NEVER, 2_000), Ticks::MAX).unwrap() {
            Finding::Paused => {}
            finding => return finding,
        }
    }
    Finding::Exhausted
}

#[test]
fn each_search_finds_a_period_if_brute_force_does_and_denies_none() {
    let options = Options::default();
    let (mut periodic, mut refuted) = (0, 0);
    for seed in seeds(200) {
        let tiles = random_problem(seed, 1).tiles;
        let subject = Subject::new(&tiles, &options);
        let sizes = (1..=3).flat_map(|width| (1..=3).map(move |height| (width, height)));
        let has_small_torus = sizes
            .map(|(width, height)| Problem { tiles: tiles.clone(), region: torus(width, height) })
            .any(|problem| brute_force_count(&problem, 1) == 1);
        let findings = [
            run(&mut *bricks::search(&subject).unwrap()),
            run(&mut Strips::new(&subject, Direction::Southward)),
            run(&mut Strips::new(&subject, Direction::Eastward)),
            run(&mut Tori::new(&subject)),
        ];
        let is_refuted = findings.iter().any(|finding| matches!(finding, Finding::NoTiling));
        for (search, finding) in findings.iter().enumerate() {
            if let Finding::Torus(tiling) = finding {
                verify_plainly(&tiles, &torus(tiling.width(), tiling.height()), tiling).unwrap();
                assert!(!is_refuted, "seed {seed}");
            } else {
                assert!(!has_small_torus, "seed {seed}, search {search}");
            }
        }
        periodic += u32::from(has_small_torus);
        refuted += u32::from(is_refuted);
    }
    assert!(periodic >= 100 && refuted >= 20, "{periodic} periodic, {refuted} refuted");
}

#[test]
fn bricks_use_tiles_in_any_word_of_a_large_set() {
    let options = Options::default();
    for unusable in [58, 62, 190, 1019] {
        let counter = (0..5).map(|tile| [tile, (tile + 1) % 5, (tile + 2) % 5, tile]);
        let tiles: Vec<_> = std::iter::repeat_n([5, 6, 7, 8], unusable).chain(counter).collect();
        let tiles = TileSet::from_numbered(tiles).unwrap();
        let subject = Subject::new(&tiles, &options);
        let Finding::Torus(tiling) = run(&mut *bricks::search(&subject).unwrap()) else { panic!("no torus") };
        verify_plainly(&tiles, &torus(5, 5), &tiling).unwrap();
    }
}

#[test]
fn wrong_evidence_gives_no_class() {
    // It tiles a column, but no two cells side by side.
    let tiles = TileSet::from_numbered([[0, 1, 0, 2]]).unwrap();
    let filled = |side: u32| {
        let mut tiling = Tiling::empty(side, side);
        (0..side * side).for_each(|cell| tiling.set(cell % side, cell / side, Some(0)));
        tiling
    };
    let finite = |square| Class::Finite { square, proof: Proof::new().end() };
    let check = |class: Class| class.checked(&Subject::new(&tiles, &Options::default()));

    assert_eq!(check(finite(Some(filled(1)))).unwrap(), finite(Some(filled(1))));
    assert!(matches!(check(finite(None)), Err(WrongEvidence::Proof(_))));
    assert!(matches!(check(finite(Some(filled(2)))), Err(WrongEvidence::Tiling(_))));
    assert!(matches!(check(Class::Periodic { torus: filled(1) }), Err(WrongEvidence::Tiling(_))));
    assert!(matches!(check(Class::Unknown { square: Some(filled(2)) }), Err(WrongEvidence::Tiling(_))));
}
