//! Writing the solution of a grid into a tiling.

use super::shape::Shape;
use crate::limits::{Reason, Ticks};
use crate::solver::cdcl::NO_TUPLE;
use crate::solver::turn::Turn;
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{NO_TILE, Region, TileId, Tiling};

/// Writes the tile of each node wherever it stands in a tiling of `region` that is stored by rows.
pub(crate) fn lay(
    shape: Shape,
    tiles: &[u32],
    region: &Region,
    tiling: &mut Tiling,
    turn: &mut Turn<'_>,
) -> Result<(), Reason> {
    let width = region.width() as usize;
    with_cells!(&mut tiling.cells, cells => {
        for (row, tiles) in cells.chunks_mut(width).zip(tiles.chunks(shape.x.size() as usize)) {
            turn.spend(tiles.len() as Ticks)?;
            for (cell, &tile) in row.iter_mut().zip(tiles) {
                *cell = Cell::from_tile(if tile == NO_TUPLE { NO_TILE } else { tile as TileId });
            }
            shape.x.repeat(row, 1, turn)?;
        }
        shape.y.repeat(cells, width, turn)?;
    });
    if !shape.is_whole() {
        cut_holes(region, tiling);
    }
    Ok(())
}

/// Empties the holes of a tiling that is stored by rows.
pub(crate) fn cut_holes(region: &Region, tiling: &mut Tiling) {
    assert_eq!(tiling.layout, Layout::Rows);
    for run in region.holes() {
        let start = tiling.index(run.x, run.y);
        with_cells!(&mut tiling.cells, cells => cells[start..][..run.len as usize].fill(Cell::EMPTY));
    }
}
