//! Tiles and their colours.

use std::fmt::{self, Write};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Translation;

/// A tile's position in its set.
pub type TileId = u16;
/// A colour's number in its set. A number past [`TileSet::color_count`] is a colour on no tile.
pub type Color = u16;
/// The colours of a tile, indexed by `Side as usize`: north, east, south, west.
pub type Tile = [Color; 4];

/// The most tiles that a set may have.
pub const MAX_TILES: usize = 16_384;
/// The most colours that a set may have.
pub const MAX_COLORS: usize = 16_384;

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
    #[inline]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    /// Whether the side runs along the x axis.
    #[inline]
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
    /// The weights are not one for each tile.
    #[error("there are {weights} weights for {tiles} tiles")]
    WeightCount {
        /// The number of weights.
        weights: usize,
        /// The number of tiles.
        tiles: usize,
    },
    /// The weight of this tile is zero, negative, infinite or no number.
    #[error("the weight of tile {0} is not a positive number")]
    BadWeight(usize),
}

/// A list of Wang tiles. Equal tiles are allowed and stay distinct. Clones share their memory.
#[derive(Clone)]
pub struct TileSet {
    tiles: Arc<[Tile]>,
    color_count: usize,
    /// Numbered colours are spelled out only when a name is asked for.
    names: Arc<OnceLock<Names>>,
    weights: Option<Arc<[f64]>>,
    /// What a solver draws tiles by, if that is not `weights`.
    draw_weights: Option<Arc<[f64]>>,
    translation: Option<Arc<Translation>>,
}

/// The names of colours, both ways round.
#[derive(Default)]
struct Names {
    by_color: Vec<Arc<str>>,
    colors: FxHashMap<Arc<str>, Color>,
}

impl Names {
    /// The colour with this name, which is the next one if the name is new.
    fn intern(&mut self, name: &str) -> Color {
        self.colors.get(name).copied().unwrap_or_else(|| {
            let (name, color) = (Arc::<str>::from(name), self.by_color.len() as Color);
            self.by_color.push(name.clone());
            self.colors.insert(name, color);
            color
        })
    }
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
    pub fn new<Name: fmt::Display>(
        named_tiles: impl IntoIterator<Item = [Name; 4]>,
    ) -> Result<Self, TileSetError> {
        let (mut tiles, mut names, mut text) = (Vec::new(), Names::default(), String::new());
        for tile in named_tiles {
            tiles.push(tile.map(|name| {
                text.clear();
                write!(text, "{name}").expect("a name can be written to a string");
                names.intern(&text)
            }));
            check_limits(tiles.len(), names.by_color.len())?;
        }
        let color_count = names.by_color.len();
        Ok(Self {
            tiles: tiles.into(),
            color_count,
            names: Arc::new(names.into()),
            weights: None,
            draw_weights: None,
            translation: None,
        })
    }

    /// A set whose colours keep their numbers, and have them as names. It makes no text, so it is
    /// much quicker than [`new`](Self::new). Every number up to the highest counts as a colour.
    ///
    /// ```
    /// let tiles = wangbench::wang::TileSet::from_numbered([[2, 0, 2, 1]])?;
    /// assert_eq!((tiles.color("2"), tiles.color_count()), (Some(2), 3));
    /// # Ok::<(), wangbench::wang::TileSetError>(())
    /// ```
    pub fn from_numbered(tiles: impl Into<Arc<[Tile]>>) -> Result<Self, TileSetError> {
        let tiles = tiles.into();
        let color_count = tiles.as_flattened().iter().max().map_or(0, |&highest| usize::from(highest) + 1);
        check_limits(tiles.len(), color_count)?;
        Ok(Self {
            tiles,
            color_count,
            names: Arc::default(),
            weights: None,
            draw_weights: None,
            translation: None,
        })
    }

    /// The same tiles with a positive weight each. Weights steer a seeded solve, and change no answer.
    /// The result is a [plain](Self::plain) set, since pieces and symbols have weights of their own.
    pub fn with_weights(self, weights: impl Into<Arc<[f64]>>) -> Result<Self, TileSetError> {
        let weights = weights.into();
        if weights.len() != self.len() {
            return Err(TileSetError::WeightCount { weights: weights.len(), tiles: self.len() });
        }
        match first_bad_weight(&weights) {
            Some(tile) => Err(TileSetError::BadWeight(tile)),
            None => Ok(Self { weights: Some(weights), draw_weights: None, ..self.plain() }),
        }
    }

    /// The weight of each tile, if the set has weights.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// The weights by which a solver draws one tile among those that fit. They differ from [`weights`](Self::weights)
    /// only for pieces and symbols, where choosing one tile also chooses what lies in other cells.
    pub(crate) fn draw_weights(&self) -> Option<&Arc<[f64]>> {
        self.draw_weights.as_ref().or(self.weights.as_ref())
    }

    pub(super) fn drawn_by(self, draw_weights: Vec<f64>) -> Self {
        assert_eq!(draw_weights.len(), self.len());
        Self { draw_weights: Some(draw_weights.into()), ..self }
    }

    /// Which piece or symbol each tile stands for, if the set belongs to a problem that was
    /// [stated](super::Problem::stated) by pieces or symbols. No solver looks at this.
    pub fn translation(&self) -> Option<&Translation> {
        self.translation.as_deref()
    }

    /// The same tiles, standing for nothing but themselves.
    #[must_use]
    pub fn plain(self) -> Self {
        Self { translation: None, ..self }
    }

    pub(super) fn translated_by(self, translation: Translation) -> Self {
        Self { translation: Some(Arc::new(translation)), ..self }
    }

    /// The tiles, indexed by [`TileId`].
    #[inline]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The number of tiles.
    #[inline]
    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    /// Whether the set has no tile.
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// The colour on one side of a tile. Panics if there is no such tile.
    #[inline]
    pub fn color_at(&self, tile: TileId, side: Side) -> Color {
        self.tiles[usize::from(tile)][side as usize]
    }

    /// The number of colours that the tiles use.
    pub fn color_count(&self) -> usize {
        self.color_count
    }

    /// The colour with this name, if a tile has it.
    pub fn color(&self, name: &str) -> Option<Color> {
        self.names().colors.get(name).copied()
    }

    /// The name of a colour, if a tile has it.
    pub fn color_name(&self, color: Color) -> Option<&str> {
        self.names().by_color.get(usize::from(color)).map(|name| &**name)
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let mut names = Names::default();
            (0..self.color_count).for_each(|color| _ = names.intern(&color.to_string()));
            names
        })
    }

    /// The same tiles with each side's colour moved to `moved(side)`, which must be its own inverse.
    pub(crate) fn reflected(&self, moved: fn(Side) -> Side) -> Self {
        let reflect = |tile: &Tile| Side::ALL.map(|side| tile[moved(side) as usize]);
        Self { tiles: self.tiles.iter().map(reflect).collect(), ..self.clone().plain() }
    }

    /// The tiles in `order` with their weights, and the colours numbered anew.
    pub(super) fn reordered(&self, order: &[TileId]) -> Self {
        let named = |&tile: &TileId| {
            self.tiles[usize::from(tile)].map(|color| &self.names().by_color[usize::from(color)])
        };
        let weights =
            self.weights().map(|weights| order.iter().map(|&tile| weights[usize::from(tile)]).collect());
        Self { weights, ..Self::new(order.iter().map(named)).expect("the set is no larger than before") }
    }
}

/// The place of the first weight that is not a positive, finite number.
pub(super) fn first_bad_weight(weights: &[f64]) -> Option<usize> {
    weights.iter().position(|weight| !(weight.is_finite() && *weight > 0.0))
}

fn check_limits(tiles: usize, colors: usize) -> Result<(), TileSetError> {
    if tiles > MAX_TILES {
        return Err(TileSetError::TooManyTiles);
    }
    if colors > MAX_COLORS { Err(TileSetError::TooManyColors) } else { Ok(()) }
}

impl PartialEq for TileSet {
    fn eq(&self, other: &Self) -> bool {
        (&self.tiles, &self.weights, &self.translation) == (&other.tiles, &other.weights, &other.translation)
            && self.names().by_color == other.names().by_color
    }
}

// No weight is NaN.
impl Eq for TileSet {}

impl fmt::Debug for TileSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("TileSet");
        fields.field("tiles", &self.tiles).field("color_names", &self.names().by_color);
        fields.field("weights", &self.weights).finish()
    }
}
