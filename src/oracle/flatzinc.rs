//! A region as a constraint programmer would state it, in FlatZinc: a variable for the colour of each edge,
//! and for each cell a table whose rows are the tiles. The model is written as it is made, never stored.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::str::FromStr;

use rustc_hash::FxHashMap;

use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Memory, OutOfMemory};
use crate::wang::{Color, Region, Side, Tile, TileId, TileSet, Tiling};

/// How a table is stated. FlatZinc has no standard predicate for one, and each solver names its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Table {
    /// A variable for the row, and an `array_int_element` for each column. Every solver reads this.
    #[default]
    Element,
    /// A predicate such as `chuffed_table_int`, which takes the variables and the rows as one flat array.
    Predicate(String),
}

/// A text is not the name of a FlatZinc predicate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write the name of the solver's table predicate, such as chuffed_table_int, or array_int_element")]
pub struct BadPredicate;

const ELEMENT: &str = "array_int_element";

impl FromStr for Table {
    type Err = BadPredicate;

    fn from_str(name: &str) -> Result<Self, BadPredicate> {
        let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        match name {
            ELEMENT => Ok(Self::Element),
            _ if is_identifier => Ok(Self::Predicate(name.into())),
            _ => Err(BadPredicate),
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Element => ELEMENT,
            Self::Predicate(name) => name,
        })
    }
}

/// The north or west edge of a position, which may lie just past the box.
#[derive(Clone, Copy, Debug)]
struct Edge {
    is_north: bool,
    x: u32,
    y: u32,
}

impl Edge {
    /// The edge that a variable of this name stands for.
    fn named(name: &str) -> Option<Self> {
        let (x, y) = name.strip_prefix(['n', 'w'])?.split_once('_')?;
        Some(Self { is_north: name.starts_with('n'), x: x.parse().ok()?, y: y.parse().ok()? })
    }
}

impl fmt::Display for Edge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}_{}", if self.is_north { 'n' } else { 'w' }, self.x, self.y)
    }
}

/// The model that has a solution exactly when a region has a tiling.
///
/// ```
/// use wangbench::oracle::flatzinc::{FlatZinc, Table};
/// use wangbench::wang::{Region, TileSet};
/// let (tiles, region) = (TileSet::new([[0, 1, 0, 1], [2, 1, 2, 1]])?, Region::rectangle(3, 2)?);
/// let mut text = Vec::new();
/// FlatZinc::new(&tiles, &region).write(&Table::Element, &mut text)?;
/// assert!(text.ends_with(b"satisfy;\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct FlatZinc<'a> {
    region: &'a Region,
    /// The values of the colours on west and east sides, then of those on north and south sides. They count
    /// from 1 without gaps, since a solver may spend memory on every number in a variable's range.
    values: [FxHashMap<Color, u16>; 2],
    /// The tiles, with values in place of colours. One that fits nowhere has the value 0, which no edge has.
    rows: Vec<Tile>,
}

impl<'a> FlatZinc<'a> {
    /// Numbers the colours, in a time that does not depend on the size of the region.
    pub fn new(tiles: &TileSet, region: &'a Region) -> Self {
        let mut values = [FxHashMap::default(), FxHashMap::default()];
        let mut value_of = |tile: &Tile, side: Side| {
            let known: &mut FxHashMap<Color, u16> = &mut values[usize::from(side.is_horizontal())];
            let next = known.len() as u16 + 1;
            *known.entry(tile[side as usize]).or_insert(next)
        };
        let mut rows: Vec<Tile> =
            tiles.tiles().iter().map(|tile| Side::ALL.map(|side| value_of(tile, side))).collect();
        for side in [Side::East, Side::South].into_iter().filter(|&side| is_loop(region, side)) {
            let mismatched =
                rows.iter_mut().filter(|row| row[side as usize] != row[side.opposite() as usize]);
            mismatched.for_each(|row| *row = [0; 4]);
        }
        Self { region, values, rows }
    }

    /// Writes the model, in large pieces: `output` needs no buffer.
    pub fn write(&self, table: &Table, output: impl Write) -> io::Result<()> {
        let out = &mut BufWriter::with_capacity(1 << 16, output);
        writeln!(out, "% nX_Y and wX_Y are the colours on the north and west sides of the position (X, Y).")?;
        if self.has_impossible_cell() {
            // Some solvers refuse an empty table or domain as an error.
            writeln!(out, "var 0..1: never;\nconstraint int_lt(never, 0);")?;
        } else {
            self.write_tables(table, out)?;
            self.write_variables(table, out)?;
            self.write_constraints(table, out)?;
        }
        writeln!(out, "solve satisfy;")?;
        out.flush()
    }

    fn has_impossible_cell(&self) -> bool {
        (self.rows.is_empty() && self.region.active_cells() > 0)
            || self.region.pins().iter().any(|pin| self.known(&pin.tiles).is_empty())
    }

    /// Those of a pin's tiles that are in the set.
    fn known<'tiles>(&self, tiles: &'tiles [TileId]) -> &'tiles [TileId] {
        &tiles[..tiles.partition_point(|&tile| usize::from(tile) < self.rows.len())]
    }

    fn write_tables(&self, table: &Table, out: &mut impl Write) -> io::Result<()> {
        let Table::Predicate(name) = table else {
            return Side::ALL.into_iter().try_for_each(|side| {
                let column = List(self.rows.iter().map(|row| row[side as usize]));
                writeln!(out, "array [1..{}] of int: {side} = [{column}];", self.rows.len())
            });
        };
        let rows = self.rows.as_flattened();
        writeln!(out, "predicate {name}(array [int] of var int: x, array [int] of int: t);")?;
        writeln!(out, "array [1..{}] of int: tiles = [{}];", rows.len(), List(rows.iter()))
    }

    fn write_variables(&self, table: &Table, out: &mut impl Write) -> io::Result<()> {
        for (x, y) in self.region.cells() {
            for side in [Side::North, Side::West, Side::East, Side::South] {
                // A shared edge is declared by the cell whose north or west side it is.
                let is_shared = || !is_loop(self.region, side) && self.region.neighbor(x, y, side).is_some();
                if matches!(side, Side::North | Side::West) || !is_shared() {
                    let highest = self.values[usize::from(side.is_horizontal())].len();
                    writeln!(out, "var 1..{highest}: {} :: output_var;", self.edge(x, y, side))?;
                }
            }
            if *table == Table::Element {
                writeln!(out, "var 1..{}: t{x}_{y};", self.rows.len())?;
            }
        }
        Ok(())
    }

    fn write_constraints(&self, table: &Table, out: &mut impl Write) -> io::Result<()> {
        for (x, y, side, color) in self.region.colored_sides() {
            // No edge can be 0, and so none can have a colour that is on no tile.
            let value = self.values[usize::from(side.is_horizontal())].get(&color).unwrap_or(&0);
            writeln!(out, "constraint int_eq({}, {value});", self.edge(x, y, side))?;
        }
        let edges = |x, y| List(Side::ALL.into_iter().map(move |side| self.edge(x, y, side)));
        for pin in self.region.pins() {
            let (x, y, allowed) =
                (pin.x, pin.y, self.known(&pin.tiles).iter().map(|&tile| usize::from(tile)));
            if let Table::Predicate(name) = table {
                let rows = List(allowed.flat_map(|tile| self.rows[tile]));
                writeln!(out, "constraint {name}([{}], [{rows}]);", edges(x, y))?;
            } else {
                writeln!(out, "constraint set_in(t{x}_{y}, {{{}}});", List(allowed.map(|tile| tile + 1)))?;
            }
        }
        self.region.cells().try_for_each(|(x, y)| match table {
            Table::Predicate(name) => writeln!(out, "constraint {name}([{}], tiles);", edges(x, y)),
            Table::Element => Side::ALL.into_iter().try_for_each(|side| {
                writeln!(out, "constraint {ELEMENT}(t{x}_{y}, {side}, {});", self.edge(x, y, side))
            }),
        })
    }

    fn edge(&self, x: u32, y: u32, side: Side) -> Edge {
        let across = self.region.position_across(x, y, side).filter(|_| !is_loop(self.region, side));
        let (x, y) = match side {
            Side::North | Side::West => (x, y),
            Side::East => across.unwrap_or((x + 1, y)),
            Side::South => across.unwrap_or((x, y + 1)),
        };
        Edge { is_north: side.is_horizontal(), x, y }
    }

    /// A place for the values that a solver prints.
    pub fn solution(&self, memory: &Memory) -> Result<Solution<'_>, OutOfMemory> {
        let corners = (self.region.width() as usize + 1) * (self.region.height() as usize + 1);
        Ok(Solution { model: self, values: ClaimedVec::zeroed(2 * corners, memory)? })
    }
}

/// Whether each cell is its own neighbour across `side`. That edge then gets a variable for each of its ends,
/// and the rows keep them equal, because some solvers answer wrongly if a table has one variable twice.
fn is_loop(region: &Region, side: Side) -> bool {
    region.position_across(0, 0, side) == Some((0, 0))
}

/// The values of a model's edges, with 0 for those that have none yet.
#[derive(Debug)]
pub struct Solution<'a> {
    model: &'a FlatZinc<'a>,
    values: ClaimedVec<u16>,
}

impl Solution<'_> {
    /// Takes in a line of a solver's output such as `n3_4 = 2;`. Any other line is ignored.
    pub fn read_line(&mut self, line: &str) {
        let assignment = || {
            let (name, value) = line.trim().strip_suffix(';')?.split_once('=')?;
            Some((self.index(Edge::named(name.trim())?)?, value.trim().parse().ok()?))
        };
        if let Some((index, value)) = assignment() {
            self.values[index] = value;
        }
    }

    fn index(&self, Edge { is_north, x, y }: Edge) -> Option<usize> {
        let (width, height) = (self.model.region.width(), self.model.region.height());
        let corner = (x <= width && y <= height).then(|| y as usize * (width as usize + 1) + x as usize)?;
        Some(2 * corner + usize::from(is_north))
    }

    /// The tiling that the values stand for. A cell whose edges fit no tile stays empty, for the verifier to find.
    pub fn tiling(&self) -> Result<Tiling, OutOfMemory> {
        let (model @ FlatZinc { region, rows, .. }, memory) = (self.model, self.values.memory());
        let row_at = |x, y| {
            Side::ALL.map(|side| self.index(model.edge(x, y, side)).map_or(0, |index| self.values[index]))
        };
        let mut tile_of_row = ClaimedMap::new(memory);
        (0..).zip(rows).try_for_each(|(tile, &row): (TileId, _)| tile_of_row.insert(row, tile).map(drop))?;
        let mut tiling = Tiling::try_empty(region.width(), region.height(), rows.len(), memory)?;
        region.cells().for_each(|(x, y)| tiling.set(x, y, tile_of_row.get(&row_at(x, y)).copied()));
        // Of several tiles with the same colours, a pin may allow only some.
        for pin in region.pins() {
            let row = row_at(pin.x, pin.y);
            let fits = |&tile: &TileId| rows.get(usize::from(tile)) == Some(&row);
            tiling.set(pin.x, pin.y, pin.tiles.iter().copied().find(fits));
        }
        Ok(tiling)
    }
}

/// Items with commas between them.
struct List<Items>(Items);

impl<Items: Iterator<Item: fmt::Display> + Clone> fmt::Display for List<Items> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separators = std::iter::once("").chain(std::iter::repeat(","));
        separators
            .zip(self.0.clone())
            .try_for_each(|(separator, item)| write!(formatter, "{separator}{item}"))
    }
}
