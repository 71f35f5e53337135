//! Each method alone against brute force. Through [`count`](super::count), the quickest would hide the rest.

use num_bigint::BigUint;

use super::blocks::Blocks;
use super::subject::Subject;
use super::tally::Tally;
use crate::common::{brute_force_count, random_problem, random_wrapped_problem, seeds};
use crate::limits::Meter;
use crate::solver::{Memory, Options, Ticks, reference};
use crate::transfer::{Direction, Scan};
use crate::wang::{Answer, Deadline, Problem, Region, Side, TileSet, builtin};

const MOST_TILINGS: u64 = 3000;

/// The random problems, half of them wrapped, whose tilings brute force can list.
fn counted_problems() -> Vec<(Problem, BigUint)> {
    let problems = seeds(300).flat_map(|seed| [random_problem(seed, 4), random_wrapped_problem(seed, 4)]);
    let counted = Vec::from_iter(problems.filter_map(|problem| {
        let count = brute_force_count(&problem, MOST_TILINGS);
        (count < MOST_TILINGS).then(|| (problem, count.into()))
    }));
    assert!(counted.len() > 400);
    counted
}

/// The dynamic programme after propagation, or `None` if it does not fit.
fn tally(tiles: &TileSet, region: &Region, max_bytes: usize) -> Option<BigUint> {
    let (subject, mut meter) =
        (Subject::new(tiles, region, &Options::default()), Meter::new(&Deadline::NEVER, Ticks::MAX));
    subject.heats(region, max_bytes, &mut meter).unwrap().advance(region, &mut meter).ok().map(Option::unwrap)
}

#[test]
fn every_direction_matches_brute_force_in_short_turns() {
    for (Problem { tiles, region }, expected) in counted_problems() {
        for ahead in Side::ALL {
            let (memory, direction) = (Memory::new(None), Direction::new(&region, ahead));
            let scan =
                Scan::new(&tiles, direction, None, &memory, &mut Meter::new(&Deadline::NEVER, 0)).unwrap();
            let mut tally = Tally::new(&tiles, scan, &memory, usize::MAX).unwrap();
            while tally.result().is_none() {
                tally.advance(&region, u64::MAX, &mut Meter::new(&Deadline::NEVER, 100)).unwrap();
            }
            assert_eq!(tally.result(), Some(expected.clone()), "{ahead}: {tiles:?} {region:?}");
        }
    }
}

#[test]
fn propagation_loses_no_tiling() {
    for (Problem { tiles, region }, expected) in counted_problems() {
        assert_eq!(tally(&tiles, &region, usize::MAX), Some(expected), "{tiles:?} {region:?}");
    }
}

#[test]
fn blocks_never_claim_more_tilings_than_there_are() {
    let mut raised = 0;
    for (Problem { tiles, region }, expected) in counted_problems() {
        let Answer::Sat(tiling) = reference::solve(&tiles, &region, Deadline::NEVER).answer else { continue };
        let (subject, mut meter) =
            (Subject::new(&tiles, &region, &Options::default()), Meter::new(&Deadline::NEVER, Ticks::MAX));
        let (mut blocks, mut bound) = (Blocks::new(&subject, tiling, &mut meter).unwrap(), BigUint::ONE);
        assert_eq!(blocks.raise(&subject, &mut bound, &u64::MAX.into(), &mut meter), Ok(true));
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
    assert_eq!(tally(&tiles, &Region::rectangle(700, 1).unwrap(), usize::MAX), Some(fibonacci.clone()));
    assert_eq!(tally(&tiles, &Region::rectangle(700, 3).unwrap(), usize::MAX), Some(fibonacci.pow(3)));
}

#[test]
fn the_most_copies_of_a_tile_do_not_overflow() {
    let copies = crate::wang::MAX_TILES - 1;
    let tiles = TileSet::new(std::iter::repeat_n([0; 4], copies).chain([[1; 4]])).unwrap();
    let expected = BigUint::from(copies).pow(60) + 1_u32;
    assert_eq!(tally(&tiles, &Region::rectangle(2, 30).unwrap(), usize::MAX), Some(expected));
}

#[test]
fn profiles_may_span_several_words() {
    // Only the tile that is one higher, modulo 1,024, fits to the east or south of each.
    let tiles =
        TileSet::new((0..1024).map(|tile| [tile, (tile + 1) % 1024, (tile + 1) % 1024, tile])).unwrap();
    let region = Region::builder(9, 8).pin(4, 4, [0, 500, 1023]).build().unwrap();
    assert_eq!(tally(&tiles, &region, usize::MAX), Some(3_u32.into()));
}

#[test]
fn tallies_give_up_at_their_memory_limit() {
    let (tiles, region) = (builtin::tile_set("cohen").unwrap(), Region::rectangle(40, 40).unwrap());
    assert_eq!(tally(&tiles, &region, 1 << 14), None);
}
