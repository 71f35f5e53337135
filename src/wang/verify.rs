//! The tiling verifier. It shares no logic with any solver.

use super::{Region, Side, TileId, TileSet, Tiling};

/// The first thing that is wrong with a tiling.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Fault {
    #[error("the tiling is {}×{}, but the region is {}×{}", .tiling.0, .tiling.1, .region.0, .region.1)]
    WrongSize { tiling: (u32, u32), region: (u32, u32) },
    #[error("cell ({x}, {y}) has no tile")]
    Missing { x: u32, y: u32 },
    #[error("position ({x}, {y}) is not in the region, but holds a tile")]
    InHole { x: u32, y: u32 },
    #[error("cell ({x}, {y}) holds tile {tile}, which is not in the set")]
    UnknownTile { x: u32, y: u32, tile: TileId },
    #[error("cell ({x}, {y}) holds tile {tile}, which its pin does not allow")]
    Unpinned { x: u32, y: u32, tile: TileId },
    #[error("cell ({x}, {y}), {side} side: the colour differs from the neighbour's")]
    Mismatch { x: u32, y: u32, side: Side },
    #[error("cell ({x}, {y}), {side} side: the colour differs from the prescribed one")]
    WrongColor { x: u32, y: u32, side: Side },
}

/// Checks every cell, edge and pin.
pub fn verify(tiles: &TileSet, region: &Region, tiling: &Tiling) -> Result<(), Fault> {
    let sizes = ((tiling.width(), tiling.height()), (region.width(), region.height()));
    if sizes.0 != sizes.1 {
        return Err(Fault::WrongSize { tiling: sizes.0, region: sizes.1 });
    }
    for (x, y) in (0..region.height()).flat_map(|y| (0..region.width()).map(move |x| (x, y))) {
        match (tiling.get(x, y), region.contains(x, y)) {
            (None, true) => return Err(Fault::Missing { x, y }),
            (Some(_), false) => return Err(Fault::InHole { x, y }),
            (Some(tile), true) if usize::from(tile) >= tiles.len() => {
                return Err(Fault::UnknownTile { x, y, tile });
            }
            _ => {}
        }
    }
    let color = |x, y, side| tiling.get(x, y).map(|tile| tiles.color_at(tile, side));
    for (x, y) in region.cells() {
        for side in [Side::East, Side::South] {
            if region
                .neighbor(x, y, side)
                .is_some_and(|(u, v)| color(u, v, side.opposite()) != color(x, y, side))
            {
                return Err(Fault::Mismatch { x, y, side });
            }
        }
    }
    if let Some((x, y, side, _)) =
        region.colored_sides().find(|&(x, y, side, c)| color(x, y, side) != Some(c))
    {
        return Err(Fault::WrongColor { x, y, side });
    }
    for pin in region.pins() {
        if let Some(tile) = tiling.get(pin.x, pin.y).filter(|tile| !pin.tiles.contains(tile)) {
            return Err(Fault::Unpinned { x: pin.x, y: pin.y, tile });
        }
    }
    Ok(())
}
