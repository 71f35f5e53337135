//! Problems for the solver's tests, beside the random ones that all tests share.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wangbench::families::Recipe;
use wangbench::wang::{Problem, Region, Side, TileId, TileSet, builtin};

/// A problem from its family, size and seed.
pub fn made(recipe: &str) -> Problem {
    recipe.parse::<Recipe>().unwrap().problem().unwrap()
}

/// Every tile that so many colours allow.
pub fn complete_set(colors: u16) -> TileSet {
    let tile = |number: u16| [0, 1, 2, 3].map(|side| number / colors.pow(side) % colors);
    TileSet::from_numbered((0..colors.pow(4)).map(tile).collect::<Vec<_>>()).unwrap()
}

/// The problem with a few more holes, coloured edges and pins, which favour the tiles in `likely`.
pub fn disturbed(problem: &Problem, most: u32, likely: &[TileId], rng: &mut ChaCha8Rng) -> Problem {
    let Problem { tiles, region } = problem.clone();
    let cells: Vec<_> = region.cells().collect();
    let count = rng.random_range(0..=most) as usize;
    let mut builder = region.into_builder();
    for &(x, y) in cells.sample(rng, count) {
        let (&tile, &side) = (likely.choose(rng).unwrap(), Side::ALL.choose(rng).unwrap());
        builder = match rng.random_range(0..3) {
            0 => builder.hole(x, y),
            1 => builder.edge(x, y, side, tiles.color_at(tile, side)),
            _ => builder.pin(
                x,
                y,
                (0..tiles.len() as TileId).filter(|&other| other == tile || rng.random_bool(0.5)),
            ),
        };
    }
    Problem { tiles, region: builder.build().unwrap() }
}

pub fn published_square(seed: u64, sizes: std::ops::Range<u32>, most_conditions: u32) -> Problem {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let names = ["jeandel-rao", "culik", "kari", "ammann", "jeandel-vanier-7", "jeandel-rao-10"];
    let tiles = builtin::tile_set(names.choose(&mut rng).unwrap()).unwrap();
    let all: Vec<TileId> = (0..tiles.len() as TileId).collect();
    let region = Region::rectangle(rng.random_range(sizes.clone()), rng.random_range(sizes)).unwrap();
    disturbed(&Problem { tiles, region }, most_conditions, &all, &mut rng).shuffled(seed)
}
