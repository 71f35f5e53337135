//! The verifier on every vector path against a plain restatement of the rules.

use fearless_simd::Level;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Checker, Fault, verify, verify_plainly};
use crate::common::seeds;
use crate::wang::tiling::Layout;
use crate::wang::{EdgeRun, Problem, Region, Side, TileId, TileSet, Tiling, Wrap};

/// No vector instructions, and then each kind that this CPU has.
fn levels() -> Vec<Option<Level>> {
    let best = Level::new();
    let mut levels = vec![None, Some(best), Some(Level::baseline())];
    #[cfg(target_arch = "x86_64")]
    levels.extend([best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)]);
    levels
}

fn first_fault(Problem { tiles, region }: &Problem, tiling: &Tiling) -> Option<Fault> {
    let color = |x, y, side: Side| Some(tiles.tiles().get(usize::from(tiling.get(x, y)?))?[side as usize]);
    let mut faults = Vec::new();
    for (x, y) in (0..region.height()).flat_map(|y| (0..region.width()).map(move |x| (x, y))) {
        match (tiling.get(x, y), region.contains(x, y)) {
            (None, true) => faults.push(Fault::Missing { x, y }),
            (Some(_), false) => faults.push(Fault::InHole { x, y }),
            (Some(tile), true) if usize::from(tile) >= tiles.len() => {
                faults.push(Fault::UnknownTile { x, y, tile })
            }
            _ => {}
        }
        for side in [Side::East, Side::South] {
            let theirs = region.neighbor(x, y, side).and_then(|(u, v)| color(u, v, side.opposite()));
            if color(x, y, side).zip(theirs).is_some_and(|(ours, theirs)| ours != theirs) {
                faults.push(Fault::Mismatch { x, y, side });
            }
        }
    }
    let wrong = region
        .colored_sides()
        .filter(|&(x, y, side, wanted)| color(x, y, side).is_some_and(|it| it != wanted));
    faults.extend(wrong.map(|(x, y, side, _)| Fault::WrongColor { x, y, side }));
    for pin in region.pins() {
        let tile = tiling.get(pin.x, pin.y).filter(|tile| !pin.tiles.contains(tile));
        faults.extend(tile.map(|tile| Fault::Unpinned { x: pin.x, y: pin.y, tile }));
    }
    faults.into_iter().min_by_key(Fault::rank)
}

/// Every tile over a few colours, and a random valid tiling whose constraints may have one error.
fn random_tiling(rng: &mut ChaCha8Rng) -> (Problem, Tiling) {
    let (vertical, horizontal): (u16, u16) = [(2, 2), (2, 3), (3, 3), (3, 5), (4, 4)][rng.random_range(0..5)];
    let radices = [vertical, horizontal, vertical, horizontal];
    let number = |colors: [u16; 4]| {
        colors.iter().zip(radices).rev().fold(0, |number, (color, radix)| number * radix + color)
    };
    let digits = |mut tile: u16| radices.map(|radix| (tile % radix, tile /= radix).0);
    let tiles = TileSet::new((0..radices.iter().product()).map(digits)).unwrap();

    let (short, long) = (rng.random_range(1..12), rng.random_range(1..150));
    let (width, height) = if rng.random() { (short, long) } else { (long, short) };
    let layout = if rng.random() { Layout::Rows } else { Layout::Columns };
    let mut tiling = Tiling::zeroed(width, height, layout, tiles.len(), &Default::default()).unwrap();
    let edges: Vec<_> = (0..(width + 1) * (height + 1))
        .map(|_| [vertical, horizontal].map(|count| rng.random_range(0..count)))
        .collect();
    // Most joined sides match, and the rest only by chance.
    let (wrap, is_periodic) =
        (Wrap { x: rng.random_bool(0.3), y: rng.random_bool(0.3) }, rng.random_bool(0.7));
    let at = |x: u32, y: u32| {
        let (x, y) = if is_periodic { (x % width, y % height) } else { (x, y) };
        edges[(y * (width + 1) + x) as usize]
    };
    let mut builder = Region::builder(width, height).wrap(wrap);
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let tile: TileId = number([at(x, y)[0], at(x + 1, y)[1], at(x, y + 1)[0], at(x, y)[1]]);
        let (roll, side) = (rng.random_range(0..30), Side::ALL[rng.random_range(0..4)]);
        tiling.set(x, y, (roll != 0).then_some(tile));
        builder = match roll {
            0 => builder.hole(x, y),
            1 => builder.pin(x, y, [0, tile]),
            2 | 3 => builder.edge(x, y, side, tiles.color_at(tile, side)),
            _ => builder,
        };
    }
    if rng.random_bool(0.2) {
        let (x, y, side) =
            (rng.random_range(0..width), rng.random_range(0..height), Side::ALL[rng.random_range(0..4)]);
        let len = rng.random_range(1..=if side.is_horizontal() { width - x } else { height - y });
        builder = builder.edge_run(EdgeRun { x, y, len, side, color: 0 });
    }
    (Problem { tiles, region: builder.build().unwrap() }, tiling)
}

#[test]
fn names_the_first_fault_of_every_kind_on_every_path() {
    let mut kinds_met = std::collections::HashSet::new();
    for seed in seeds(400) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (problem, mut tiling) = random_tiling(&mut rng);
        let Problem { tiles, region } = &problem;
        for _ in 0..rng.random_range(0..3) {
            let (x, y) = (rng.random_range(0..tiling.width()), rng.random_range(0..tiling.height()));
            let tile = rng.random_range(0..tiles.len() as TileId * 9 / 8);
            tiling.set(x, y, rng.random_bool(0.9).then_some(tile));
        }
        if let Some(pin) = region.pins().first().filter(|_| seed % 10 == 0) {
            tiling.set(pin.x, pin.y, tiling.get(pin.x, pin.y).map(|tile| tile ^ 2));
        }
        let expected = first_fault(&problem, &tiling);
        kinds_met.insert(expected.as_ref().map(std::mem::discriminant));
        assert_eq!(verify_plainly(tiles, region, &tiling).err(), expected, "seed {seed}");
        for level in levels() {
            let (strips, cells_per_block) = (rng.random_range(1..4), rng.random_range(1..2000));
            let found =
                Checker { tiles, region, tiling: &tiling, level, cells_per_block }.check(strips).err();
            assert_eq!(found, expected, "seed {seed}, {level:?}");
        }
    }
    assert_eq!(kinds_met.len(), 7, "valid tilings, and six kinds of damage");
}

#[test]
fn tells_colours_apart_that_agree_in_their_low_byte() {
    // 65 tiles bring 257 colours, yet a cell is one byte. The last tile is tile 0 but for one side.
    for side in Side::ALL {
        let mut odd_one = [0; 4];
        odd_one[side as usize] = 256;
        let fillers = (0..64).map(|tile| [0, 1, 2, 3].map(|side| 4 * tile + side));
        let tiles = TileSet::new([[0; 4]].into_iter().chain(fillers).chain([odd_one])).unwrap();
        assert_eq!((tiles.color_count(), tiles.color_at(65, side)), (257, 256));
        let region = &Region::rectangle(200, 200).unwrap();
        for (layout, level) in [Layout::Rows, Layout::Columns]
            .into_iter()
            .flat_map(|layout| levels().into_iter().map(move |level| (layout, level)))
        {
            let check = |tiling: &Tiling| {
                Checker { tiles: &tiles, region, tiling, level, cells_per_block: 1 << 18 }.check(1)
            };
            let mut tiling = Tiling::zeroed(200, 200, layout, tiles.len(), &Default::default()).unwrap();
            assert_eq!(check(&tiling), Ok(()));
            tiling.set(70, 70, Some(65));
            assert!(matches!(check(&tiling), Err(Fault::Mismatch { .. })), "{side}, {layout:?}, {level:?}");
        }
    }
}

#[test]
fn a_tile_must_match_itself_on_a_wrapped_axis_of_length_1() {
    let (tiles, tiling) = (
        TileSet::new([[0, 1, 0, 2]]).unwrap(),
        Tiling::zeroed(1, 1, Layout::Rows, 1, &Default::default()).unwrap(),
    );
    for check in [verify, verify_plainly] {
        let wrapped =
            |x, y| check(&tiles, &Region::builder(1, 1).wrap(Wrap { x, y }).build().unwrap(), &tiling);
        assert_eq!(wrapped(false, true), Ok(()));
        assert_eq!(wrapped(true, false), Err(Fault::Mismatch { x: 0, y: 0, side: Side::East }));
    }
}

#[test]
fn rejects_a_tiling_of_another_size() {
    let (tiles, region) = (TileSet::new([[0; 4]]).unwrap(), Region::rectangle(2, 3).unwrap());
    assert_eq!(
        verify(&tiles, &region, &Tiling::empty(3, 2)),
        Err(Fault::WrongSize { tiling: (3, 2), region: (2, 3) })
    );
}
