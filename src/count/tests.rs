//! Each method alone against brute force. Through [`count`](super::count), the quickest would hide the rest.

use num_bigint::BigUint;

use super::blocks::Blocks;
use super::candidates::{Candidates, Grid};
use super::layer::LayerBuilder;
use super::race::Race;
use super::sweep::Sweep;
use crate::common::{brute_force_count, random_problem};
use crate::solver::reference;
use crate::wang::{Answer, Deadline, Problem, Region, Side, TileSet, builtin};

const MOST_TILINGS: u64 = 3000;

/// The random problems whose tilings brute force can list.
fn counted_problems() -> impl Iterator<Item = (Problem, BigUint)> {
    (0..400).map(|seed| random_problem(seed, 4)).filter_map(|problem| {
        let count = brute_force_count(&problem, MOST_TILINGS);
        (count < MOST_TILINGS).then(|| (problem, count.into()))
    })
}

fn whole_grid(candidates: &mut Candidates) -> Grid {
    let window = [0..candidates.region.width(), 0..candidates.region.height()];
    candidates.grid(window, None, Deadline::NEVER).unwrap()
}

fn race(tiles: &TileSet, region: &Region, max_bytes: usize) -> Option<BigUint> {
    let mut candidates = Candidates::new(tiles, region);
    let mut race = Race::new(tiles, whole_grid(&mut candidates), max_bytes);
    race.run(&candidates, Deadline::NEVER).unwrap()
}

#[test]
fn every_direction_matches_brute_force() {
    for (problem, expected) in counted_problems() {
        let mut candidates = Candidates::new(&problem.tiles, &problem.region);
        let grid = whole_grid(&mut candidates);
        for ahead in Side::ALL {
            let mut sweep = Sweep::new(&problem.tiles, &grid, ahead);
            let mut next = LayerBuilder::default();
            while sweep.result().is_none() {
                sweep.step(&candidates, &grid, &mut next, usize::MAX, Deadline::NEVER).unwrap();
            }
            assert_eq!(sweep.result(), Some(expected.clone()), "{ahead}: {problem:?}");
        }
    }
}

#[test]
fn blocks_never_claim_more_tilings_than_there_are() {
    let mut raised = 0;
    for (Problem { tiles, region }, expected) in counted_problems() {
        let Answer::Sat(tiling) = reference::solve(&tiles, &region, Deadline::NEVER).answer else { continue };
        let (mut bound, mut candidates) = (BigUint::ONE, Candidates::new(&tiles, &region));
        Blocks::new(tiling).raise(&mut bound, &u64::MAX.into(), &mut candidates, Deadline::NEVER).unwrap();
        assert!(bound <= expected, "{bound} of {expected}: {tiles:?} {region:?}");
        raised += u32::from(bound > BigUint::ONE);
    }
    assert!(raised > 20);
}

#[test]
fn long_counts_with_no_common_factor_carry() {
    // A row of these tiles is a string of 701 bits without two ones in succession.
    let tiles = TileSet::new([[0, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]]).unwrap();
    let (_, fibonacci) =
        (0..701).fold((BigUint::ONE, BigUint::ONE), |(low, high), _| (high.clone(), low + high));
    assert_eq!(race(&tiles, &Region::rectangle(700, 1).unwrap(), usize::MAX), Some(fibonacci.clone()));
    assert_eq!(race(&tiles, &Region::rectangle(700, 3).unwrap(), usize::MAX), Some(fibonacci.pow(3)));
}

#[test]
fn profiles_may_span_several_words() {
    // Only the tile that is one higher, modulo 1,024, fits to the east or south of each.
    let tiles =
        TileSet::new((0..1024).map(|tile| [tile, (tile + 1) % 1024, (tile + 1) % 1024, tile])).unwrap();
    let region = Region::builder(9, 8).pin(4, 4, [0, 500, 1023]).build().unwrap();
    assert_eq!(race(&tiles, &region, usize::MAX), Some(3_u32.into()));
}

#[test]
fn sweeps_give_up_at_their_memory_limit() {
    let (tiles, region) = (builtin::tile_set("cohen").unwrap(), Region::rectangle(40, 40).unwrap());
    assert_eq!(race(&tiles, &region, 1 << 14), None);
}
