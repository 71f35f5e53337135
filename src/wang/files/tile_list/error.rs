//! Why a text is not a list of tiles.

use crate::limits::OutOfMemory;
use crate::wang::TileSetError;

/// Why a text is not a list of tiles.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TileListError {
    /// Something is wrong at one place.
    #[error("line {line}: {cause}")]
    Line {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        cause: TileListCause,
    },
    /// Neither the caller nor a heading gives the order of the sides.
    #[error(
        "tools disagree on the order of a tile's sides, so a list needs --order: NESW for north, east, south, \
         west; ENWS for slabbe; NSWE for meyerphi/tiling"
    )]
    NoOrder,
    /// There is nothing but comments and white space.
    #[error("the file lists no tiles")]
    Empty,
    /// The list is past a limit, or a weight is not positive.
    #[error(transparent)]
    Tiles(#[from] TileSetError),
    /// The list does not fit the memory.
    #[error("{0}")]
    Memory(#[from] OutOfMemory),
}

/// What is wrong with a line of a tile list. The messages describe the variants.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum TileListCause {
    #[error(
        "expected the four colours of a tile, but found {0}; a title or note needs `#` before it, and all rows the same separator"
    )]
    Count(usize),
    #[error(
        "there are {0} columns; if one is an index, an id or a weight, name them all in a heading such as `id,north,east,south,west,weight`"
    )]
    ExtraColumns(usize),
    #[error("{0} values stand under {1} names")]
    UnlikeHeading(usize, usize),
    #[error(
        "{0:?} is not the name of a side, `id`, `index`, `name` or `weight`, or it is there twice, or a side is missing"
    )]
    UnknownColumn(String),
    #[error(
        "column {0} is an empty cell, but a tile needs four colours; a title or note needs `#` before it"
    )]
    EmptyCell(usize),
    #[error("the weight {0:?} is not a positive number")]
    BadWeight(String),
    #[error(
        "four words of four letters are ambiguous: write [('a','b','c','d'), …] if each word is a tile, or [('word','word','word','word')] if they are the colours of one"
    )]
    AmbiguousWords,
    #[error(
        "this row may be a heading or a tile; if it is a heading, remove it and give --order, and if it is a tile, put a heading such as `north east south west` above it"
    )]
    AmbiguousHeading,
    #[error("these four words look like a heading, not like the other tiles; put `#` before them")]
    UnlikeTiles,
    #[error("the heading names the sides in another order than --order does")]
    OtherOrder,
    #[error("this stands outside the list's brackets; a file holds one list, and `#` starts a comment")]
    OutsideList,
    #[error("expected a colour; one with a bracket, `=` or `:` needs quotes")]
    NotAColor,
    #[error("a quote is never closed; in a table, a colour with a separator needs double quotes")]
    OpenQuote,
    #[error("a bracket is never closed; is the list cut short?")]
    OpenBracket,
    #[error("a bracket is closed that was never opened")]
    StrayBracket,
    #[error("a colour has bytes that are not text; save the file as UTF-8")]
    NotText,
    #[error("{0:?} may be a key, a comment or a missing value; if it is a colour, put it in quotes")]
    Doubtful(String),
}

impl TileListCause {
    pub(super) fn at(self, line: usize) -> TileListError {
        TileListError::Line { line, cause: self }
    }
}
