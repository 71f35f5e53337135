//! Symbols that are given in advance, as pins.

use std::io::{self, Write};

use super::shift::WILDCARD;
use super::{Rules, Shift, Translation};
use crate::limits::{Memory, OutOfMemory};
use crate::wang::region::Draft;
use crate::wang::{Pin, Problem, RegionError};

/// Why rows of symbols cannot be given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GivenError {
    /// The problem is not one of symbols.
    #[error("given: it fixes symbols, so it needs the key `symbols`")]
    NoSymbols,
    /// The rows are too long or too many.
    #[error("given: the position ({x}, {y}) is outside the box, which is {width}×{height}")]
    Outside {
        /// The first such position's column.
        x: u32,
        /// Its row.
        y: u32,
        /// The columns of the box.
        width: u32,
        /// The rows of the box.
        height: u32,
    },
    /// A cell has a character that is no symbol.
    #[error("given: {mark:?} at ({x}, {y}) is not one of the symbols; write `?` for an open cell")]
    UnknownSymbol {
        /// The character.
        mark: char,
        /// Its column.
        x: u32,
        /// Its row.
        y: u32,
    },
    /// A hole has a character.
    #[error("given: {mark:?} at ({x}, {y}) lies on a hole; write `?` or a space there")]
    OnHole {
        /// The character.
        mark: char,
        /// Its column.
        x: u32,
        /// Its row.
        y: u32,
    },
    /// The region with its pins cannot be built.
    #[error(transparent)]
    Region(#[from] RegionError),
}

impl From<OutOfMemory> for GivenError {
    fn from(shortage: OutOfMemory) -> Self {
        Self::Region(shortage.into())
    }
}

impl Translation {
    /// The symbols and patterns, unless the rules are pieces.
    pub fn shift(&self) -> Option<&Shift> {
        if let Rules::Symbols(shift) = &self.rules { Some(shift) } else { None }
    }

    /// The symbol that a tile stands for, if it stands for one.
    pub fn symbol_of(&self, tile: u16) -> Option<char> {
        Some(self.shift()?.symbols()[self.item_of(tile)?])
    }

    /// The symbol that a pin fixes, if it allows just the tiles of one.
    pub(crate) fn symbol_given_by(&self, pin: &Pin) -> Option<char> {
        let (&first, &last) = pin.tiles.first().zip(pin.tiles.last())?;
        let tiles = self.tiles_of(self.item_of(first)?);
        self.symbol_of(first)
            .filter(|_| tiles == (first..last.saturating_add(1)) && tiles.len() == pin.tiles.len())
    }

    /// Whether [`write_given`](Self::write_given) can write these pins.
    pub(in crate::wang) fn are_given(&self, pins: &[Pin]) -> bool {
        pins.is_sorted_by_key(|pin| (pin.y, pin.x))
            && pins.iter().all(|pin| self.symbol_given_by(pin).is_some())
    }

    /// Writes the pins of one row as a JSON string of symbols and wildcards.
    pub(in crate::wang) fn write_given(&self, row: &[Pin], out: &mut impl Write) -> io::Result<()> {
        let mut written = 0;
        out.write_all(b"\"")?;
        for pin in row {
            (written..pin.x).try_for_each(|_| write!(out, "{WILDCARD}"))?;
            let symbol = self.symbol_given_by(pin).expect("the pins are given symbols");
            write!(out, "{}{symbol}", if matches!(symbol, '"' | '\\') { "\\" } else { "" })?;
            written = pin.x + 1;
        }
        out.write_all(b"\"")
    }
}

impl Problem {
    /// The same problem of symbols with some of them fixed. `rows` start at the north-west corner, and have `?`
    /// for an open cell, and `?` or a space for a hole. Cells that they do not reach stay open.
    pub fn with_given<'a>(self, rows: impl IntoIterator<Item = &'a str>) -> Result<Self, GivenError> {
        self.with_given_in(rows, &Memory::default())
    }

    pub(in crate::wang) fn with_given_in<'a>(
        self,
        rows: impl IntoIterator<Item = &'a str>,
        memory: &Memory,
    ) -> Result<Self, GivenError> {
        let Self { tiles, region } = self;
        let translation = tiles.translation().ok_or(GivenError::NoSymbols)?;
        let shift = translation.shift().ok_or(GivenError::NoSymbols)?;
        let (width, height) = (region.width(), region.height());
        let mut draft = Draft::of(&region, memory)?;
        let tile_lists = (0..shift.symbols().len()).map(|symbol| draft.share(translation.tiles_of(symbol)));
        let tile_lists = tile_lists.collect::<Result<Vec<_>, _>>()?;
        for (y, row) in (0..).zip(rows) {
            for (x, mark) in (0..).zip(row.chars()) {
                match (mark, region.contains(x, y), shift.place_of(mark)) {
                    _ if x >= width || y >= height => {
                        return Err(GivenError::Outside { x, y, width, height });
                    }
                    (WILDCARD, ..) | (' ', false, _) => {}
                    (_, false, _) => return Err(GivenError::OnHole { mark, x, y }),
                    (_, true, None) => return Err(GivenError::UnknownSymbol { mark, x, y }),
                    (_, true, Some(symbol)) => {
                        draft.add_shared_pin(Pin { x, y, tiles: tile_lists[symbol].clone() })?
                    }
                }
            }
        }
        Ok(Self { region: draft.finish()?, tiles })
    }
}
