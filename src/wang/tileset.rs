//! Tiles and their colours.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A tile's position in its set.
pub type TileId = u16;
/// A colour's number in its set. A number past [`TileSet::color_count`] is a colour on no tile.
pub type Color = u16;
/// The colours of a tile, indexed by `Side as usize`: north, east, south, west.
pub type Tile = [Color; 4];

/// The most tiles that a set may have.
pub const MAX_TILES: usize = 1024;
/// The most colours that a set may have.
pub const MAX_COLORS: usize = 1024;

/// A side of a tile or cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Towards smaller y.
    North,
    /// Towards larger x.
    East,
    /// Towards larger y.
    South,
    /// Towards smaller x.
    West,
}

impl Side {
    /// Clockwise from the top, as in a [`Tile`].
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The side of the neighbour that this side touches.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    /// Whether the side runs along the x axis.
    pub fn is_horizontal(self) -> bool {
        matches!(self, Self::North | Self::South)
    }

    /// The side that this one becomes when x and y are exchanged.
    pub fn transposed(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// The side that this one becomes when east and west are exchanged.
    pub fn mirrored(self) -> Self {
        if self.is_horizontal() { self } else { self.opposite() }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["north", "east", "south", "west"][*self as usize])
    }
}

/// Why a list of tiles is not a [`TileSet`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TileSetError {
    /// More than [`MAX_TILES`] tiles.
    #[error("the set has more than the limit of {MAX_TILES} tiles")]
    TooManyTiles,
    /// More than [`MAX_COLORS`] colours.
    #[error("the set has more than the limit of {MAX_COLORS} colours")]
    TooManyColors,
}

/// A list of Wang tiles. Equal tiles are allowed and stay distinct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileSet {
    tiles: Vec<Tile>,
    color_names: Vec<String>,
}

impl TileSet {
    /// A set from each tile's north, east, south and west colour. Colours are compared as text,
    /// and numbered in order of first use.
    ///
    /// ```
    /// let tiles = wangbench::wang::TileSet::new([["a", "b", "a", "c"], ["a", "c", "a", "b"]])?;
    /// assert_eq!(tiles.color("c"), Some(2));
    /// # Ok::<(), wangbench::wang::TileSetError>(())
    /// ```
    pub fn new<Name: ToString>(
        named_tiles: impl IntoIterator<Item = [Name; 4]>,
    ) -> Result<Self, TileSetError> {
        let mut set = Self { tiles: Vec::new(), color_names: Vec::new() };
        let mut numbers: FxHashMap<String, Color> = FxHashMap::default();
        for names in named_tiles {
            set.tiles.push(names.map(|name| {
                *numbers.entry(name.to_string()).or_insert_with_key(|name| {
                    set.color_names.push(name.clone());
                    (set.color_names.len() - 1) as Color
                })
            }));
            if set.tiles.len() > MAX_TILES {
                return Err(TileSetError::TooManyTiles);
            }
            if set.color_names.len() > MAX_COLORS {
                return Err(TileSetError::TooManyColors);
            }
        }
        Ok(set)
    }

    /// The tiles, indexed by [`TileId`].
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The number of tiles.
    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    /// Whether the set has no tile.
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// The colour on one side of a tile. Panics if there is no such tile.
    pub fn color_at(&self, tile: TileId, side: Side) -> Color {
        self.tiles[usize::from(tile)][side as usize]
    }

    /// The number of colours that the tiles use.
    pub fn color_count(&self) -> usize {
        self.color_names.len()
    }

    /// The colour with this name, if a tile has it.
    pub fn color(&self, name: &str) -> Option<Color> {
        self.color_names.iter().position(|known| known == name).map(|number| number as Color)
    }

    /// The name of a colour, if a tile has it.
    pub fn color_name(&self, color: Color) -> Option<&str> {
        self.color_names.get(usize::from(color)).map(String::as_str)
    }

    /// The same tiles with each side's colour moved to `moved(side)`, which must be its own inverse.
    pub(crate) fn reflected(&self, moved: fn(Side) -> Side) -> Self {
        let reflect = |tile: &Tile| Side::ALL.map(|side| tile[moved(side) as usize]);
        Self { tiles: self.tiles.iter().map(reflect).collect(), color_names: self.color_names.clone() }
    }
}
