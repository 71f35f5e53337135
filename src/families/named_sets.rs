//! Families of regions for a fixed tile set.

use super::{FamilyError, MOST_PINS, Request};
use crate::wang::{Color, MAX_COLORS, MAX_TILES, Problem, TileId, TileSet, Wrap, builtin};

pub(super) fn free(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    Ok(Problem { tiles: builtin::tile_set(request.text("SET"))?, region: request.rectangle().build()? })
}

pub(super) fn torus(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let region = request.rectangle().wrap(Wrap::BOTH).build()?;
    Ok(Problem { tiles: builtin::tile_set(request.text("SET"))?, region })
}

/// With one seed, a problem with more pins has all the pins of one with fewer.
pub(super) fn pinned(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let tiles = builtin::tile_set(request.text("SET"))?;
    let allowed = tiles.len() / 2;
    with_pins(request, tiles, allowed)
}

pub(super) fn sparse_pins(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    with_pins(request, builtin::tile_set("cohen")?, 1)
}

/// Pins random cells, each to `allowed` random tiles.
fn with_pins(request: &mut Request<'_>, tiles: TileSet, allowed: usize) -> Result<Problem, FamilyError> {
    let mut numbers: Vec<TileId> = (0..tiles.len() as TileId).collect();
    let mut region = request.rectangle();
    for _ in 0..request.number("PINS", 0..=MOST_PINS)? {
        let (x, y) = request.random_position();
        request.random.shuffle(&mut numbers);
        region = region.pin(x, y, numbers[..allowed].iter().copied());
    }
    Ok(Problem { tiles, region: region.build()? })
}

pub(super) fn many_colors(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let colors = request.number("COLORS", 1..=MAX_COLORS.min(MAX_TILES) as u32)? as Color;
    let tiles: Vec<_> = (0..colors).map(|color| [color, (color + 1) % colors, color, color]).collect();
    Ok(Problem { tiles: TileSet::from_numbered(tiles)?, region: request.rectangle().build()? })
}
