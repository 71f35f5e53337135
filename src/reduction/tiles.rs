//! The roles of the 23 tiles.

use crate::wang::TileId;
use crate::wang::builtin::yang_zhang::TILES;

/// The tiles' names, by number.
pub const TILE_NAMES: [&str; 23] = {
    let mut names = [""; 23];
    let mut tile = 0;
    while tile < names.len() {
        names[tile] = TILES[tile].0;
        tile += 1;
    }
    names
};

/// The tiles in the three west cells of a false variable, and of a true one.
pub(super) const VARIABLE_TILES: [[TileId; 3]; 2] = [[0, 1, 2], [3, 3, 3]];
