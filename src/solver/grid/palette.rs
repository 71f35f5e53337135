//! A tile set as a table: each axis numbers its own colours, and a tile is a tuple of four such values.

use std::sync::OnceLock;

use crate::solver::cdcl::{Relation, TableSettings, Tables, Value, words_for};
use crate::wang::{Color, Side, TileId, TileSet};

/// The table of a cell. Those of links follow it, one for each [`axis_of`].
pub const CELL_TABLE: u32 = 0;

/// 0 for the sides that run along a row, and 1 for the others.
pub fn axis_of(side: Side) -> usize {
    usize::from(!side.is_horizontal())
}

#[derive(Debug)]
pub struct Palette {
    /// For each axis, the colour of each value, and the value of each colour.
    colors: [Vec<Color>; 2],
    values: [Vec<Option<Value>>; 2],
    pub relation: Relation,
    settings: TableSettings,
    tables: [OnceLock<Tables>; 2],
}

impl Palette {
    pub fn new(tiles: &TileSet, settings: TableSettings) -> Self {
        let mut colors = [Vec::new(), Vec::new()];
        let mut values = [vec![None; tiles.color_count()], vec![None; tiles.color_count()]];
        let mut value_of = |side: Side, color: Color| {
            *values[axis_of(side)][usize::from(color)].get_or_insert_with(|| {
                colors[axis_of(side)].push(color);
                colors[axis_of(side)].len() as Value - 1
            })
        };
        let tuples = tiles
            .tiles()
            .iter()
            .map(|tile| Side::ALL.map(|side| value_of(side, tile[side as usize])))
            .collect();
        // Even without tiles, a variable has a value.
        let sizes = Side::ALL.map(|side| colors[axis_of(side)].len().max(1) as u32);
        Self { colors, values, relation: Relation { sizes, tuples }, settings, tables: Default::default() }
    }

    /// The cell's table, and if asked those of links, which make four edges of one axis equal.
    pub fn tables(&self, with_links: bool) -> &Tables {
        self.tables[usize::from(with_links)].get_or_init(|| {
            let link = |size: u32| Relation {
                sizes: [size; 4],
                tuples: (0..size).map(|value| [value; 4]).collect(),
            };
            let links = self.relation.sizes[..if with_links { 2 } else { 0 }].iter().copied().map(link);
            Tables::new(std::iter::once(self.relation.clone()).chain(links).collect(), self.settings)
        })
    }

    pub fn colors(&self) -> [&[Color]; 2] {
        self.colors.each_ref().map(Vec::as_slice)
    }

    /// `None` if no tile has the colour on that axis.
    pub fn value(&self, side: Side, color: Color) -> Option<Value> {
        *self.values[axis_of(side)].get(usize::from(color))?
    }

    /// Makes `set` the listed tiles, a bit for each, less numbers that are no tiles.
    pub fn fill_set(&self, set: &mut Vec<u64>, tiles: impl IntoIterator<Item = TileId>) {
        set.clear();
        set.resize(words_for(self.relation.tuples.len()), 0);
        for tile in tiles.into_iter().map(usize::from).filter(|&tile| tile < self.relation.tuples.len()) {
            set[tile / 64] |= 1 << (tile % 64);
        }
    }
}
