//! The 23 tiles of Yang and Zhang, numbered as in Tiling Foundry.

use crate::wang::TileSet;

/// Each tile's name and its north, east, south and west colour.
pub(crate) const TILES: [(&str, [&str; 4]); 23] = [
    ("V0 top", ["B", "0", "v0a", "V"]),
    ("V0 middle", ["v0a", "0", "v0b", "V"]),
    ("V0 bottom", ["v0b", "0", "B", "V"]),
    ("V1", ["B", "1", "B", "V"]),
    ("C0", ["B", "0'", "B", "0"]),
    ("C1 top", ["B", "0'", "c1", "1"]),
    ("C1 bottom", ["c1", "1", "B", "0"]),
    ("F0", ["B", "0", "B", "0"]),
    ("F1", ["B", "1", "B", "1"]),
    ("L0", ["L", "0", "L", "0"]),
    ("L1", ["L", "1", "L", "1"]),
    ("R0 left", ["B", "r0", "R", "0"]),
    ("R0 right", ["R", "0", "B", "r0"]),
    ("R1 left", ["B", "r1", "R", "1"]),
    ("R1 right", ["R", "1", "B", "r1"]),
    ("X00 top", ["R", "0", "x00", "0"]),
    ("X00 bottom", ["x00", "0", "L", "0"]),
    ("X01 top", ["R", "0", "x01", "1"]),
    ("X01 bottom", ["x01", "1", "L", "0"]),
    ("X10 top", ["R", "1", "x10", "0"]),
    ("X10 bottom", ["x10", "0", "L", "1"]),
    ("X11 top", ["R", "1", "x11", "1"]),
    ("X11 bottom", ["x11", "1", "L", "1"]),
];

/// The tile set of the construction.
pub fn tile_set() -> TileSet {
    TileSet::new(TILES.map(|(_, colors)| colors)).expect("23 tiles are within the limits")
}
