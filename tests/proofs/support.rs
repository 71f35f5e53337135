//! Problems and short cuts that the tests share.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wangbench::check::proof::{Fault, Refusal, check};
use wangbench::solver::Proof;
use wangbench::wang::{Problem, Region, Side, Tile, TileId, TileSet, Wrap};

use crate::common::{brute_force_count, random_problem, random_wrapped_problem};
use crate::prover::{Prover, Step, written};

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn has_tiling(problem: &Problem) -> bool {
    brute_force_count(problem, 1) > 0
}

/// The line and the fault of a proof that is well formed, unless it is valid.
pub fn fault(problem: &Problem, proof: impl AsRef<[u8]>) -> Option<(u64, Fault)> {
    match check(&problem.tiles, &problem.region, proof.as_ref()) {
        Ok(()) => None,
        Err(Refusal::Invalid { line, fault }) => Some((line, fault)),
        Err(other) => panic!("{other}\n{}", String::from_utf8_lossy(proof.as_ref())),
    }
}

pub fn is_valid(problem: &Problem, proof: &Proof) -> bool {
    fault(problem, proof.as_bytes()).is_none()
}

/// The tiles that a cell's pins and colours allow, and that match themselves where they must.
pub fn allowed_tiles(Problem { tiles, region }: &Problem, x: u32, y: u32) -> Vec<Tile> {
    let is_allowed = |&(id, tile): &(TileId, &Tile)| {
        let is_own_neighbor = |side: Side| region.neighbor(x, y, side) == Some((x, y));
        region.pins().iter().all(|pin| (pin.x, pin.y) != (x, y) || pin.tiles.contains(&id))
            && region.colored_sides().all(|it| (it.0, it.1) != (x, y) || tile[it.2 as usize] == it.3)
            && Side::ALL
                .iter()
                .all(|&side| !is_own_neighbor(side) || tile[side as usize] == tile[side as usize ^ 2])
    };
    (0..).zip(tiles.tiles()).filter(is_allowed).map(|(_, &tile)| tile).collect()
}

/// A problem of at most 4 × 4 with holes, pins, colours and wraps. Every second one is a counting
/// puzzle, which arc consistency seldom decides.
pub fn small_problem(seed: u64) -> Problem {
    match seed % 4 {
        0 => random_problem(seed, 4),
        2 => random_wrapped_problem(seed, 4),
        _ => counting_puzzle(seed),
    }
}

/// Each cell has one edge of colour 1, or an odd number. Most sides without a neighbour have colour 0.
pub fn counting_puzzle(seed: u64) -> Problem {
    let mut rng = rng(seed);
    let tiles = if rng.random_bool(0.7) { dominoes() } else { odd_tiles() };
    let (width, height) = (rng.random_range(1..=4), rng.random_range(1..=3));
    let wrap = Wrap { x: rng.random_bool(0.3), y: rng.random_bool(0.3) };
    let mut builder = Region::builder(width, height).wrap(wrap);
    for _ in 0..rng.random_range(0..3) {
        builder = builder.hole(rng.random_range(0..width), rng.random_range(0..height));
    }
    let shape = builder.build().unwrap();
    let mut builder = closed(&shape, || rng.random_bool(0.97)).into_builder();
    if let Some(&(x, y)) = shape.cells().collect::<Vec<_>>().choose(&mut rng) {
        builder = builder.pin(x, y, (0..tiles.len() as TileId).filter(|_| rng.random_bool(0.85)));
    }
    Problem { tiles, region: builder.build().unwrap() }
}

/// The halves of a domino are joined by colour 1.
pub fn dominoes() -> TileSet {
    TileSet::new([[0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0], [1, 0, 0, 0]]).unwrap()
}

/// The tiles with an odd number of edges of colour 1.
pub fn odd_tiles() -> TileSet {
    let patterns = (0..16_u32).filter(|bits| bits.count_ones() % 2 == 1);
    TileSet::new(patterns.map(|bits| [3, 2, 1, 0].map(|side| bits >> side & 1))).unwrap()
}

/// Gives colour 0 to each side without a neighbour for which `is_closed` says so.
pub fn closed(shape: &Region, mut is_closed: impl FnMut() -> bool) -> Region {
    let sides = shape.cells().flat_map(|(x, y)| Side::ALL.map(|side| (x, y, side)));
    let exposed = sides.filter(|&(x, y, side)| shape.neighbor(x, y, side).is_none() && is_closed());
    let builder =
        exposed.fold(shape.clone().into_builder(), |builder, (x, y, side)| builder.edge(x, y, side, 0));
    builder.build().unwrap()
}

pub fn closed_rectangle(tiles: TileSet, width: u32, height: u32) -> Problem {
    let builder =
        Side::ALL.into_iter().fold(Region::builder(width, height), |builder, side| builder.border(side, 0));
    Problem { tiles, region: builder.build().unwrap() }
}

/// Dominoes on a square without two opposite corners, and the chessboard's argument for an even size.
pub fn mutilated_chessboard(size: u32) -> (Problem, Proof) {
    let shape = Region::builder(size, size).hole(0, 0).hole(size - 1, size - 1).build().unwrap();
    let mut proof = Proof::new();
    proof.weights(0, 2, 2);
    for (x, y) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        for side in [Side::North, Side::West] {
            proof.weight(x, y, side, 1, if (x + y) % 2 == 0 { 1 } else { -1 });
        }
    }
    (Problem { tiles: dominoes(), region: closed(&shape, || true) }, proof.end())
}

/// The steps of a random search, which are a proof if there is no tiling.
pub fn searched(problem: &Problem, seed: u64) -> Vec<Step> {
    Prover::new(problem).prove(&mut rng(seed))
}

pub fn proof_of(problem: &Problem, steps: &[Step]) -> Proof {
    written(Proof::new(), steps, problem.tiles.color_count(), 1)
}

/// The problem with only the cells that `keep` accepts, and of their constraints those that
/// `keep_constraint` accepts.
pub fn part_of(
    Problem { tiles, region }: &Problem,
    keep: impl Fn(u32, u32) -> bool,
    mut keep_constraint: impl FnMut() -> bool,
) -> Problem {
    let mut builder = Region::builder(region.width(), region.height()).wrap(region.wrap());
    for (x, y) in (0..region.height()).flat_map(|y| (0..region.width()).map(move |x| (x, y))) {
        if !region.contains(x, y) || !keep(x, y) {
            builder = builder.hole(x, y);
        }
    }
    for (x, y, side, color) in region.colored_sides().filter(|it| keep(it.0, it.1) && keep_constraint()) {
        builder = builder.edge(x, y, side, color);
    }
    for pin in region.pins().iter().filter(|pin| keep(pin.x, pin.y) && keep_constraint()) {
        builder = builder.pin(pin.x, pin.y, pin.tiles.iter().copied());
    }
    Problem { tiles: tiles.clone(), region: builder.build().unwrap() }
}

/// The problem with a cell or some constraints fewer, a tile more, or a seam cut.
pub fn near_neighbor(problem: &Problem, rng: &mut ChaCha8Rng) -> Problem {
    let Problem { tiles, region } = problem.clone();
    match rng.random_range(0..4) {
        0 => {
            let gone = (rng.random_range(0..region.width()), rng.random_range(0..region.height()));
            part_of(problem, |x, y| (x, y) != gone, || true)
        }
        1 => {
            let new = [0; 4].map(|_| rng.random_range(0..tiles.color_count() as u16));
            Problem { tiles: TileSet::from_numbered([tiles.tiles(), &[new]].concat()).unwrap(), region }
        }
        2 if region.wrap() != Wrap::NONE => {
            let wrap = Wrap { x: region.wrap().x && region.wrap().y, y: false };
            Problem { tiles, region: region.into_builder().wrap(wrap).build().unwrap() }
        }
        _ => part_of(problem, |_, _| true, || rng.random_bool(0.85)),
    }
}
