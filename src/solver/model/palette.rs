//! A tile set as a table of the search. Each axis numbers its own colours from 0, so that sets of them need few bits.
//! Those numbers are the *values* of an edge, and a tile is a tuple of four values.

use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::solver::cdcl::{Quad, Value};
use crate::wang::{Color, Side, TileSet};

/// 0 for the north and south sides, and 1 for the east and west sides.
pub fn axis_of(side: Side) -> usize {
    usize::from(!side.is_horizontal())
}

#[derive(Debug)]
pub struct Palette {
    /// For each axis, the colour of each value, and the value of each colour.
    colors: [ClaimedVec<Color>; 2],
    values: [ClaimedVec<Option<Value>>; 2],
    /// The number of values on each side.
    pub sizes: Quad<u32>,
    /// The values of each tile.
    pub tuples: ClaimedVec<Quad<Value>>,
}

impl Palette {
    pub fn new(tiles: &TileSet, memory: &Memory) -> Result<Self, OutOfMemory> {
        let no_colors = || ClaimedVec::with_capacity(tiles.color_count(), memory);
        let no_values = || ClaimedVec::filled(None, tiles.color_count(), memory);
        let (mut colors, mut values) = ([no_colors()?, no_colors()?], [no_values()?, no_values()?]);
        let mut value_of = |side: Side, color: Color| {
            *values[axis_of(side)][usize::from(color)].get_or_insert_with(|| {
                colors[axis_of(side)].push_reserved(color);
                colors[axis_of(side)].len() as Value - 1
            })
        };
        let tuples =
            tiles.tiles().iter().map(|tile| Side::ALL.map(|side| value_of(side, tile[side as usize])));
        let tuples = ClaimedVec::collect(tuples, memory)?;
        // Even without tiles, a variable has a value.
        let sizes = Side::ALL.map(|side| colors[axis_of(side)].len().max(1) as u32);
        Ok(Self { colors, values, sizes, tuples })
    }

    /// For each axis, the colour of each value.
    pub fn colors(&self) -> [&[Color]; 2] {
        self.colors.each_ref().map(|colors| &colors[..])
    }

    /// `None` if no tile has the colour on that axis.
    pub fn value(&self, side: Side, color: Color) -> Option<Value> {
        *self.values[axis_of(side)].get(usize::from(color))?
    }
}
