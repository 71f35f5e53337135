//! Translates problems as people state them, by polyominoes or by symbols and forbidden patterns, into plain
//! Wang tiles with a colour on the outline of the region.
//!
//! Tilings and proofs refer to the tiles by number, so the translation is stored data: the same rules must
//! give the same tiles, in the same order, in every release. `docs/files.md` states it, and a fixture in
//! `tests/files` pins it. It depends on the rules alone, and never on the region.

mod automaton;
mod decode;
mod frequencies;
mod given;
mod pieces;
mod shift;

use std::ops::Range;

pub use decode::{Characters, DecodeError};
pub use given::GivenError;
pub use pieces::{Piece, PieceError};
pub use shift::{PatternCause, Shift};

use super::tileset::first_bad_weight;
use super::{Color, MAX_TILES, Problem, RegionBuilder, RegionError, TileId, TileSet, TileSetError};
use crate::limits::{Memory, OutOfMemory};

/// The colour of the outline, whose name is `0`. Both translations show it on the north side of their first
/// tile, so it is numbered first.
const OUTLINE: Color = 0;

/// What may cover a region, in place of a list of tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// Polyominoes, each of which may be used any number of times.
    Pieces(Vec<Piece>),
    /// A symbol for each cell, such that no forbidden pattern occurs.
    Symbols(Shift),
}

/// Why [`Rules`] give no problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// There is no symbol.
    #[error("symbols: write one character for each symbol, as in \".o\"")]
    NoSymbols,
    /// A character cannot be a symbol.
    #[error(
        "symbols: {0:?} cannot be a symbol; `?` and `/` have a meaning in patterns, and a symbol is one \
         printable character without combining marks, in a file that is saved as UTF-8"
    )]
    BadSymbol(char),
    /// A symbol is listed twice.
    #[error("symbols: {0:?} is there twice; write each symbol once, with nothing between them")]
    RepeatedSymbol(char),
    /// A forbidden pattern is badly written.
    #[error("forbidden[{index}]: {cause}")]
    Pattern {
        /// The pattern's place in the list.
        index: usize,
        /// What is wrong with it.
        cause: PatternCause,
    },
    /// The translation has this many tiles.
    #[error("these rules need {0} tiles, which is more than the limit of {MAX_TILES}")]
    TooManyTiles(u64),
    /// The translation was given up after it had found this many tiles.
    #[error(
        "these rules need {0} tiles or more before equal colours are merged, and the limit is {MAX_TILES}; \
         smaller patterns and fewer symbols need fewer"
    )]
    TooIntricate(u64),
    /// The translation is past another limit of a tile set.
    #[error("the tiles for these rules: {0}")]
    Tiles(#[from] TileSetError),
    /// The weights are not one for each piece or symbol.
    #[error("weights: there are {weights} weights for {items} {noun}(s)")]
    WeightCount {
        /// The number of weights.
        weights: usize,
        /// The number of pieces or symbols.
        items: usize,
        /// `"piece"` or `"symbol"`.
        noun: &'static str,
    },
    /// The weight in this place is zero, negative, infinite or no number.
    #[error("weights[{0}]: expected a positive number")]
    BadWeight(usize),
    /// The region cannot be built.
    #[error(transparent)]
    Region(#[from] RegionError),
    /// The translation does not fit the memory.
    #[error("{0}")]
    Memory(#[from] OutOfMemory),
}

/// What a tile stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Origin {
    /// The place of its piece or symbol in the list.
    item: u16,
    /// Whether it is the one tile of a placed piece that carries the weight. Every tile of a symbol is.
    is_anchor: bool,
}

/// The way back from translated tiles to the pieces or symbols, which are both called items here.
#[derive(Clone, Debug, PartialEq)]
pub struct Translation {
    rules: Rules,
    weights: Option<Vec<f64>>,
    /// One for each tile, in the order of the items.
    origins: Vec<Origin>,
}

impl Rules {
    /// The number of pieces or symbols.
    pub fn item_count(&self) -> usize {
        match self {
            Self::Pieces(pieces) => pieces.len(),
            Self::Symbols(shift) => shift.symbols().len(),
        }
    }

    /// The name or drawing of a piece, or a symbol, by its place in the list.
    pub fn item_name(&self, item: usize) -> String {
        match self {
            Self::Pieces(pieces) => pieces[item].to_string(),
            Self::Symbols(shift) => shift.symbols()[item].to_string(),
        }
    }

    /// `"piece"` or `"symbol"`, for messages.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Pieces(_) => "piece",
            Self::Symbols(_) => "symbol",
        }
    }

    /// The colour that the outline of a region needs where it faces north, east, south and west.
    pub(super) fn outline(&self) -> [Option<Color>; 4] {
        match self {
            Self::Pieces(_) => [Some(OUTLINE); 4],
            Self::Symbols(_) => [Some(OUTLINE), None, None, Some(OUTLINE)],
        }
    }

    /// The tiles, which remember their [`Translation`]. `weights` has a number for each piece or symbol.
    pub(super) fn translate(self, weights: Option<&[f64]>, memory: &Memory) -> Result<TileSet, RulesError> {
        let (mut tiles, origins) = match &self {
            Self::Pieces(pieces) => pieces::translate(pieces)?,
            Self::Symbols(shift) => shift.translate(memory)?,
        };
        assert!(tiles.is_empty() || tiles.color("0") == Some(OUTLINE));
        if let Some(weights) = weights {
            let (items, noun) = (self.item_count(), self.noun());
            if weights.len() != items {
                return Err(RulesError::WeightCount { weights: weights.len(), items, noun });
            }
            if let Some(place) = first_bad_weight(weights) {
                return Err(RulesError::BadWeight(place));
            }
            let of_items = Vec::from_iter(origins.iter().map(|origin| weights[usize::from(origin.item)]));
            let weight = |(origin, &weight): (&Origin, _)| if origin.is_anchor { weight } else { 1.0 };
            tiles = tiles.with_weights(origins.iter().zip(&of_items).map(weight).collect::<Vec<_>>())?;
            let draw_weights = match self {
                // Whichever of its cells a solver meets first, that tile commits it to the whole piece.
                Self::Pieces(_) => of_items,
                Self::Symbols(_) => frequencies::frequencies(&tiles, &of_items),
            };
            tiles = tiles.drawn_by(draw_weights);
        }
        Ok(tiles.translated_by(Translation { rules: self, weights: weights.map(<[f64]>::to_vec), origins }))
    }
}

impl Translation {
    /// The pieces, or the symbols and patterns.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The weight of each item, if they have weights. The [anchors](Self::anchors_of) of an item have its
    /// weight and all other tiles weigh 1, so the product over a tiling is that over the placed items.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// The place in the list of the item that a tile stands for, or `None` if there is no such tile.
    pub fn item_of(&self, tile: TileId) -> Option<usize> {
        self.origins.get(usize::from(tile)).map(|origin| origin.item.into())
    }

    /// The tiles that stand for an item.
    pub fn tiles_of(&self, item: usize) -> Range<TileId> {
        let first_of =
            |item| self.origins.partition_point(|origin| usize::from(origin.item) < item) as TileId;
        first_of(item)..first_of(item + 1)
    }

    /// The tiles by which to count an item: each placed copy of it holds exactly one of them. For a piece they
    /// are the first cell of each orientation in reading order, and for a symbol all of its tiles.
    pub fn anchors_of(&self, item: usize) -> impl Iterator<Item = TileId> {
        self.tiles_of(item).filter(|&tile| self.origins[usize::from(tile)].is_anchor)
    }
}

impl Problem {
    /// The problem of covering `region` by the rules. Its tilings correspond one to one with the coverings or
    /// pictures. `weights` has a number for each piece or symbol. The rules set the region's
    /// [outline](RegionBuilder::outline).
    ///
    /// ```
    /// use wangbench::wang::{Problem, Region, Rules};
    /// let board = Region::board([".###", "####", "####", "####"])?;
    /// let problem = Problem::stated(Rules::Pieces(vec!["L3".parse()?]), None, board)?;
    /// assert_eq!((problem.tiles.len(), problem.region.active_cells()), (12, 15));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn stated(rules: Rules, weights: Option<&[f64]>, region: RegionBuilder) -> Result<Self, RulesError> {
        let region = region.outline_by_side(rules.outline());
        Ok(Self { tiles: rules.translate(weights, &Memory::default())?, region: region.build()? })
    }

    /// The translation of the tiles, unless the region lacks the outline that gives them their meaning.
    pub(super) fn faithful_translation(&self) -> Option<&Translation> {
        let has_outline = |rules: &Rules| rules.outline() == self.region.outline_by_side();
        let translation = self.tiles.translation().filter(|translation| has_outline(&translation.rules));
        translation.filter(|_| self.region.stated_edges().is_empty())
    }
}
