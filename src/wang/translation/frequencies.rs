//! How often each tile of a shift occurs, if its symbols are drawn by their weights.
//!
//! A tile's north and west colours tell which symbols came before it. A solver that works from the south-east
//! therefore chooses those symbols when it chooses the tile, while the tile's own symbol is settled already. If it drew
//! by the tile's own weight, the weights would have no effect. Drawing by frequency suits every direction.

use rustc_hash::FxHashMap;

use crate::wang::{Color, TileSet};

/// The estimate has long stopped changing by then, unless patterns are about as many cells long.
const ROUNDS: usize = 64;
/// A weight counts as no less than this part of the largest, so that no sum is 0 or infinite.
const LEAST_PART: f64 = 1e-100;

/// The frequencies when cells are drawn in reading order, taking a cell's north and west colours to be independent.
pub(super) fn frequencies(tiles: &TileSet, weights: &[f64]) -> Vec<f64> {
    let chances = chances_at_corner(tiles, weights);
    // How often each colour lies on a north side, and on a west side.
    let mut of_colors = [(); 2].map(|()| vec![1.0 / tiles.color_count() as f64; tiles.color_count()]);
    let mut of_tiles = vec![0.0; tiles.len()];
    for _ in 0..ROUNDS {
        let [on_north, on_west] = &mut of_colors;
        for ((frequency, &[north, _, _, west]), chance) in
            of_tiles.iter_mut().zip(tiles.tiles()).zip(&chances)
        {
            *frequency = on_north[usize::from(north)] * on_west[usize::from(west)] * chance;
        }
        // Half of the old estimate stays, since colours that alternate would otherwise swing to and fro.
        on_north.iter_mut().chain(on_west.iter_mut()).for_each(|frequency| *frequency /= 2.0);
        let total: f64 = of_tiles.iter().sum();
        for (&[_, east, south, _], frequency) in tiles.tiles().iter().zip(&of_tiles) {
            on_north[usize::from(south)] += frequency / total / 2.0;
            on_west[usize::from(east)] += frequency / total / 2.0;
        }
    }
    of_tiles
}

/// The chance of drawing each tile among those with the same north and west colours.
fn chances_at_corner(tiles: &TileSet, weights: &[f64]) -> Vec<f64> {
    let largest = weights.iter().copied().fold(0.0, f64::max);
    let parts = weights.iter().map(|weight| (weight / largest).max(LEAST_PART));
    let corners = tiles.tiles().iter().map(|&[north, _, _, west]| [north, west]);
    let mut totals = FxHashMap::<[Color; 2], f64>::default();
    for (corner, part) in corners.clone().zip(parts.clone()) {
        *totals.entry(corner).or_default() += part;
    }
    corners.zip(parts).map(|(corner, part)| part / totals[&corner]).collect()
}
