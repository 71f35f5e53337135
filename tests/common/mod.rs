//! Seeded random problems, and brute-force answers that share no logic with the library's solvers.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wangbench::formula::Formula;
use wangbench::wang::{Color, EdgeRun, Problem, Region, Side, TileId, TileSet, Tiling, Wrap};

/// A random tile set, and a region of at most `size` × `size` with holes, coloured edges and pins.
///
/// Half of the problems are built around a hidden tiling, which a few stray constraints may spoil.
/// The rest have random tiles, about as many as it takes to make the answer uncertain. So both
/// answers are common at every size. Brute force is quick up to size 4.
pub fn random_problem(seed: u64, size: u32) -> Problem {
    random_problem_with(Wrap::NONE, seed, size)
}

/// Like [`random_problem`], on a cylinder of either direction or a torus. Lengths 1 and 2 occur.
pub fn random_wrapped_problem(seed: u64, size: u32) -> Problem {
    let wraps = [Wrap { x: true, y: false }, Wrap { x: false, y: true }, Wrap::BOTH];
    random_problem_with(wraps[(seed % 3) as usize], seed, size)
}

fn random_problem_with(wrap: Wrap, seed: u64, size: u32) -> Problem {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut length = || rng.random_range(1..=size).max(rng.random_range(1..=size));
    let (width, height) = (length(), length());
    let colors: u32 = *[1, 2, 2, 3, 3, 3, 4, 4, 5, 7].choose(&mut rng).unwrap();
    let mut named_tiles: Vec<[u32; 4]> = Vec::new();

    // The hidden tiling repeats a small block whose opposite sides match.
    let mut period = |length: u32, wraps: bool| {
        let wanted: u32 = rng.random_range(1..=3);
        // On a joined axis it must divide the length. A few are left that do not.
        let fits = |period: &u32| !wraps || length.is_multiple_of(*period) || seed.is_multiple_of(7);
        (1..=wanted).rev().find(fits).unwrap()
    };
    let (columns, rows) = (period(width, wrap.x), period(height, wrap.y));
    let planted = rng.random_bool(0.5);
    if planted {
        let north_west: Vec<[u32; 2]> =
            (0..columns * rows).map(|_| [0; 2].map(|_| rng.random_range(0..colors))).collect();
        let at = |x: u32, y: u32| north_west[(y % rows * columns + x % columns) as usize];
        let block = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
        named_tiles.extend(block.map(|(x, y)| [at(x, y)[0], at(x + 1, y)[1], at(x, y + 1)[0], at(x, y)[1]]));
    }
    let random_tiles =
        if planted { rng.random_range(0..=2 * colors) } else { rng.random_range(colors..=3 * colors) };
    named_tiles.extend((0..random_tiles).map(|_| [0; 4].map(|_| rng.random_range(0..colors))));
    let tiles = TileSet::new(named_tiles).unwrap();
    let tile_count = tiles.len() as TileId;

    let mut builder = Region::builder(width, height).wrap(wrap);
    let hole_rate = *[0.0, 0.0, 0.05, 0.25].choose(&mut rng).unwrap();
    let (holes, cells): (Vec<_>, Vec<_>) =
        (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).partition(|_| rng.random_bool(hole_rate));
    for (x, y) in holes {
        builder = builder.hole(x, y);
    }
    let most_constraints = if planted { 2 * size } else { 3 };
    for _ in 0..rng.random_range(0..=most_constraints) {
        let Some(&(x, y)) = cells.choose(&mut rng) else { break };
        let stray = !planted || rng.random_ratio(1, 2 * size);
        let tile = if stray {
            rng.random_range(0..tile_count)
        } else {
            (y % rows * columns + x % columns) as TileId
        };
        let side = *Side::ALL.choose(&mut rng).unwrap();
        let on_no_tile = stray && rng.random_bool(0.02);
        let color = if on_no_tile { tiles.color_count() as Color } else { tiles.color_at(tile, side) };
        builder = match rng.random_range(0..8) {
            0 if stray => builder.border(side, color),
            1 if stray => {
                let room = if side.is_horizontal() { width - x } else { height - y };
                builder.edge_run(EdgeRun { x, y, len: rng.random_range(1..=room), side, color })
            }
            0..4 => builder.edge(x, y, side, color),
            4 => builder.pin(x, y, [tile]),
            _ => builder.pin(x, y, (0..tile_count).filter(|&other| other == tile || rng.random_bool(0.4))),
        };
    }
    // Without the shuffle, trying the lowest tiles first would find the hidden tiling.
    Problem { tiles, region: builder.build().unwrap() }.shuffled(seed)
}

/// The number of tilings, or `limit` if there are more, by trying every tile in every cell in turn.
pub fn brute_force_count(problem: &Problem, limit: u64) -> u64 {
    brute_force(problem, limit, &mut |_| {})
}

/// The tilings, or the first `limit` of them.
pub fn brute_force_tilings(problem: &Problem, limit: u64) -> Vec<Tiling> {
    let (width, height) = (problem.region.width(), problem.region.height());
    let mut tilings = Vec::new();
    brute_force(problem, limit, &mut |placed| {
        let mut tiling = Tiling::empty(width, height);
        (0..).zip(placed).for_each(|(index, &tile)| tiling.set(index % width, index / width, tile));
        tilings.push(tiling);
    });
    tilings
}

/// Takes a tiling as the tile, if any, of each position.
type Visit<'a> = &'a mut dyn FnMut(&[Option<TileId>]);

fn brute_force(problem: &Problem, limit: u64, visit: Visit) -> u64 {
    let Problem { tiles, region } = problem;
    let width = region.width() as usize;
    let index = |x: u32, y: u32| y as usize * width + x as usize;
    let mut allowed: Vec<Vec<TileId>> =
        vec![(0..tiles.len() as TileId).collect(); region.positions() as usize];
    for (x, y, side, color) in region.colored_sides() {
        allowed[index(x, y)].retain(|&tile| tiles.color_at(tile, side) == color);
    }
    for pin in region.pins() {
        allowed[index(pin.x, pin.y)].retain(|tile| pin.tiles.contains(tile));
    }
    let cells: Vec<usize> = region.cells().map(|(x, y)| index(x, y)).collect();
    if cells.iter().any(|&cell| allowed[cell].is_empty()) {
        return 0;
    }
    let placed = vec![None; allowed.len()];
    BruteForce { tiles, width, wrap: region.wrap(), placed, allowed: &allowed }.count(&cells, limit, visit)
}

struct BruteForce<'a> {
    tiles: &'a TileSet,
    width: usize,
    wrap: Wrap,
    allowed: &'a [Vec<TileId>],
    placed: Vec<Option<TileId>>,
}

impl BruteForce<'_> {
    fn count(&mut self, cells: &[usize], limit: u64, visit: Visit) -> u64 {
        if limit == 0 {
            return 0;
        }
        let Some((&cell, later)) = cells.split_first() else {
            visit(&self.placed);
            return 1;
        };
        let (x, width) = (cell % self.width, self.width);
        // The neighbours that are filled before this cell, or are this cell.
        let earlier = [
            (Side::North, cell.checked_sub(width)),
            (Side::West, (x > 0).then(|| cell - 1)),
            (Side::East, (self.wrap.x && x == width - 1).then_some(cell - x)),
            (Side::South, (self.wrap.y && cell + width >= self.placed.len()).then_some(x)),
        ];
        let mut found = 0;
        for &tile in &self.allowed[cell] {
            self.placed[cell] = Some(tile);
            let matches = |&(side, neighbor): &(Side, Option<usize>)| {
                let facing = neighbor.and_then(|neighbor| self.placed[neighbor]);
                facing.is_none_or(|facing| {
                    self.tiles.color_at(facing, side.opposite()) == self.tiles.color_at(tile, side)
                })
            };
            if earlier.iter().all(matches) {
                found += self.count(later, limit - found, visit);
            }
        }
        found
    }
}

/// A uniformly random formula, in which a variable may fill several positions of a clause. It can
/// be satisfiable only if `variables` is a multiple of 3.
pub fn random_formula(seed: u64, variables: u32) -> Formula {
    let mut positions: Vec<u32> = (0..3 * variables).map(|position| position / 3).collect();
    positions.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    Formula::new(positions.as_chunks().0.to_vec()).unwrap()
}

/// The number of assignments that make exactly one position of each clause true.
pub fn brute_force_models(formula: &Formula) -> u64 {
    let satisfies = |bits: &u64| {
        formula
            .clauses()
            .iter()
            .all(|clause| clause.iter().map(|variable| bits >> variable & 1).sum::<u64>() == 1)
    };
    (0..1 << formula.variables()).filter(satisfies).count() as u64
}

/// The seeds of a randomised test: `quick` of them, times `WANGBENCH_TEST_ROUNDS` if that is set.
pub fn seeds(quick: u64) -> std::ops::Range<u64> {
    0..quick * std::env::var("WANGBENCH_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

/// Whether Pearson's test finds the numbers `drawn` in proportion to `weights`. A fair sample fails about once in a
/// million. Outcomes are pooled until each pool is expected ten times.
pub fn chi_squared_fits(drawn: &[u32], weights: &[f64]) -> bool {
    let scale = f64::from(drawn.iter().sum::<u32>()) / weights.iter().sum::<f64>();
    let mut pools = vec![(0.0, 0.0)];
    for (&seen, weight) in drawn.iter().zip(weights) {
        let pool = pools.last_mut().unwrap();
        *pool = (pool.0 + f64::from(seen), pool.1 + weight * scale);
        pools.extend((pools.last().unwrap().1 >= 10.0).then_some((0.0, 0.0)));
    }
    let rest = pools.pop().unwrap();
    pools[0] = (pools[0].0 + rest.0, pools[0].1 + rest.1);
    let statistic: f64 = pools.iter().map(|(seen, expected)| (seen - expected).powi(2) / expected).sum();
    // The quantile by the approximation of Wilson and Hilferty.
    let freedom = (pools.len() as f64 - 1.0).max(1.0);
    let variance = 2.0 / (9.0 * freedom);
    statistic < freedom * (1.0 - variance + 4.75 * variance.sqrt()).powi(3)
}
