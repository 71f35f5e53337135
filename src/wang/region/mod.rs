//! The shape to be tiled and its constraints, stored as runs so that size costs nothing.

mod board;
mod builder;
mod draft;
mod outline;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) use board::is_drawn_cell;
pub use builder::RegionBuilder;
pub(super) use draft::Draft;

use super::{Color, Side, TileId, TileSet};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};

/// The most positions (width × height) that a region may have.
pub const MAX_POSITIONS: u64 = 2_000_000_000;

/// Positions `(x, y)` to `(x + len - 1, y)` are not in the region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HoleRun {
    /// The row.
    pub y: u32,
    /// The first column.
    pub x: u32,
    /// The number of positions.
    pub len: u32,
}

/// One side of `len` cells has a prescribed colour. The run starts at `(x, y)` and follows that
/// side: eastward for north and south, southward for east and west. It skips holes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeRun {
    /// The first cell's column.
    pub x: u32,
    /// The first cell's row.
    pub y: u32,
    /// The number of positions.
    pub len: u32,
    /// Which side of each cell.
    pub side: Side,
    /// The colour that it must have.
    pub color: Color,
}

impl EdgeRun {
    /// The run along one whole side of a box.
    pub(crate) fn along_box(width: u32, height: u32, side: Side, color: Color) -> Self {
        let x = if side == Side::East { width.saturating_sub(1) } else { 0 };
        let y = if side == Side::South { height.saturating_sub(1) } else { 0 };
        Self { x, y, len: if side.is_horizontal() { width } else { height }, side, color }
    }

    /// Adds the run to a list, or lengthens the last run there if this one continues it.
    #[inline]
    fn append_to(self, runs: &mut ClaimedVec<Self>) -> Result<(), OutOfMemory> {
        let continues = |last: &Self| {
            let (dx, dy) = if self.side.is_horizontal() { (last.len, 0) } else { (0, last.len) };
            (last.side, last.color) == (self.side, self.color)
                && (last.x.checked_add(dx), last.y.checked_add(dy)) == (Some(self.x), Some(self.y))
        };
        match runs.last_mut() {
            Some(last) if continues(last) => last.len = last.len.saturating_add(self.len),
            _ if self.len > 0 => runs.push(self)?,
            _ => {}
        }
        Ok(())
    }

    /// The positions of the run, holes included.
    pub fn positions(self) -> impl Iterator<Item = (u32, u32)> {
        let horizontal = self.side.is_horizontal();
        (0..self.len).map(move |i| if horizontal { (self.x + i, self.y) } else { (self.x, self.y + i) })
    }
}

/// A cell that must hold one of the listed tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pin {
    /// The cell's column.
    pub x: u32,
    /// The cell's row.
    pub y: u32,
    /// The allowed tiles, sorted and distinct. A number that is not in the set allows nothing.
    /// Pins with the same tiles share one list.
    pub tiles: Arc<[TileId]>,
}

/// Which opposite sides of a region's box are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wrap {
    /// The east side is joined to the west.
    pub x: bool,
    /// The south side is joined to the north.
    pub y: bool,
}

impl Wrap {
    /// No side is joined.
    pub const NONE: Self = Self { x: false, y: false };
    /// A torus.
    pub const BOTH: Self = Self { x: true, y: true };

    /// The value of `wrap` in a problem file, or `None` if no side is joined.
    pub fn name(self) -> Option<&'static str> {
        match (self.x, self.y) {
            (false, false) => None,
            (true, false) => Some("x"),
            (false, true) => Some("y"),
            (true, true) => Some("xy"),
        }
    }
}

/// Why a description is not a [`Region`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RegionError {
    /// The width or height is 0.
    #[error("the width and height must be at least 1")]
    Empty,
    /// More than [`MAX_POSITIONS`] positions.
    #[error("the region has more than the limit of {MAX_POSITIONS} positions (width × height)")]
    TooLarge,
    /// A hole, edge or pin lies outside the box, or an edge or pin lies on a hole.
    #[error("the {what} at ({x}, {y}) is outside the region")]
    Outside {
        /// `"hole"`, `"edge"` or `"pin"`.
        what: &'static str,
        /// Its column.
        x: u32,
        /// Its row.
        y: u32,
    },
    /// A drawn board has a character that is neither a cell nor a hole.
    #[error("the board has {mark:?} at ({x}, {y}): write `#` for a cell, and `.` or a space for a hole")]
    BadMark {
        /// The character.
        mark: char,
        /// Its column.
        x: u32,
        /// Its row.
        y: u32,
    },
    /// The holes, edges and pins do not fit the memory.
    #[error("{0}")]
    Memory(#[from] OutOfMemory),
}

/// A box of cells with (0, 0) at its top left, less its holes, with coloured edges and pins. Clones share
/// their memory.
///
/// ```
/// use wangbench::wang::{Region, Side};
/// let region = Region::builder(3, 2).border(Side::North, 0).hole(2, 1).pin(0, 0, [0, 1]).build()?;
/// assert_eq!(region.active_cells(), 5);
/// # Ok::<(), wangbench::wang::RegionError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    width: u32,
    height: u32,
    wrap: Wrap,
    /// The colour of the sides that face a hole or the outside in each direction, unless they have another.
    outline: [Option<Color>; 4],
    lists: Arc<Lists>,
}

#[derive(Debug, PartialEq, Eq)]
struct Lists {
    holes: Vec<HoleRun>,
    edges: Vec<EdgeRun>,
    /// This many of the edges were stated one by one. The rest spell out the outline.
    stated_edges: usize,
    pins: Vec<Pin>,
    /// The names of prescribed colours that no tile has.
    absent_colors: BTreeMap<Color, String>,
}

impl Region {
    /// A rectangle with free sides.
    pub fn rectangle(width: u32, height: u32) -> Result<Self, RegionError> {
        Self::builder(width, height).build()
    }

    /// Starts from a rectangle with free sides.
    pub fn builder(width: u32, height: u32) -> RegionBuilder {
        Self::builder_in(width, height, &Memory::default())
    }

    /// Like [`builder`](Self::builder), with lists that are claimed from `memory` until the region is built.
    pub fn builder_in(width: u32, height: u32, memory: &Memory) -> RegionBuilder {
        RegionBuilder::new(Ok(Draft::new(width, height, memory)))
    }

    /// Starts from this region, to add holes or constraints. If it has an [outline](RegionBuilder::outline),
    /// the sides of new holes get that colour too.
    pub fn into_builder(self) -> RegionBuilder {
        RegionBuilder::new(Draft::of(&self, &Memory::default()))
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Which sides are joined.
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// Width × height.
    pub fn positions(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The number of cells: positions that are not holes.
    pub fn active_cells(&self) -> u64 {
        self.positions() - self.holes().iter().map(|run| u64::from(run.len)).sum::<u64>()
    }

    /// The holes in row-major order, as runs that neither overlap nor touch.
    pub fn holes(&self) -> &[HoleRun] {
        &self.lists.holes
    }

    /// The prescribed colours, in the order given, and after them those of the [outline](Self::outline).
    /// Runs may overlap, and then all apply.
    pub fn edges(&self) -> &[EdgeRun] {
        &self.lists.edges
    }

    /// The colour that was given to the whole [outline](RegionBuilder::outline), if one was. An engine need
    /// not ask, since [`edges`](Self::edges) spells it out.
    pub fn outline(&self) -> Option<Color> {
        self.outline[0].filter(|&color| self.outline == [Some(color); 4])
    }

    /// The colour of the outline where it faces in each direction.
    pub(super) fn outline_by_side(&self) -> [Option<Color>; 4] {
        self.outline
    }

    /// The prescribed colours without those that come from the outline.
    pub(super) fn stated_edges(&self) -> &[EdgeRun] {
        &self.edges()[..self.lists.stated_edges]
    }

    /// Whether all four sides of the box have one colour, while some side that faces a hole is free. Whoever
    /// wrote such a region probably meant that colour for the whole [outline](RegionBuilder::outline).
    pub fn seems_to_lack_outline(&self) -> bool {
        let Self { width, height, wrap, .. } = *self;
        let Some(color) = self.edges().first().map(|run| run.color) else { return false };
        let is_framed = |side| self.edges().contains(&EdgeRun::along_box(width, height, side, color));
        if self.holes().is_empty() || self.outline != [None; 4] || !Side::ALL.into_iter().all(is_framed) {
            return false;
        }
        let shape = outline::Shape { width, height, wrap, holes: self.holes() };
        let Ok(mut runs) = ClaimedVec::copy_of(self.edges(), &Memory::default()) else { return false };
        shape.add_outline(&mut runs, [Some(color); 4]).is_ok() && runs.len() > self.edges().len()
    }

    /// The name of a colour: the one that `tiles` gives it, or, if no tile has it, the one that it
    /// was prescribed by.
    pub fn color_name<'a>(&'a self, tiles: &'a TileSet, color: Color) -> Option<&'a str> {
        tiles.color_name(color).or_else(|| self.lists.absent_colors.get(&color).map(String::as_str))
    }

    /// The named colours that are on no tile.
    pub(super) fn absent_colors(&self) -> impl Iterator<Item = (Color, &str)> {
        self.lists.absent_colors.iter().map(|(&color, name)| (color, name.as_str()))
    }

    /// The pinned cells in the order given, each once, with the tiles that all its pins allow.
    pub fn pins(&self) -> &[Pin] {
        &self.lists.pins
    }

    /// Whether it has a prescribed colour or a pin.
    pub(crate) fn prescribes_anything(&self) -> bool {
        !self.edges().is_empty() || !self.pins().is_empty()
    }

    /// Whether it prescribes nothing and does not wrap, so that any tiling of the plane tiles it.
    pub(crate) fn is_free(&self) -> bool {
        !self.prescribes_anything() && self.wrap() == Wrap::NONE
    }

    /// Whether `(x, y)` is a cell of the region.
    #[inline]
    pub fn contains(&self, x: u32, y: u32) -> bool {
        x < self.width && y < self.height && !is_hole(self.holes(), x, y)
    }

    /// The cell across `side` from `(x, y)`, if there is one. On a wrapped axis of length 1 that is
    /// the cell itself.
    #[inline]
    pub fn neighbor(&self, x: u32, y: u32, side: Side) -> Option<(u32, u32)> {
        self.position_across(x, y, side).filter(|&(x, y)| self.contains(x, y))
    }

    /// Like [`neighbor`](Self::neighbor), but the position may be a hole.
    #[inline]
    pub fn position_across(&self, x: u32, y: u32, side: Side) -> Option<(u32, u32)> {
        position_across((self.width, self.height), self.wrap, (x, y), side)
    }

    /// Every cell as `(x, y)`, in row-major order.
    pub fn cells(&self) -> impl Iterator<Item = (u32, u32)> {
        let positions = (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)));
        positions.filter(|&(x, y)| self.contains(x, y))
    }

    /// Every prescribed colour as `(x, y, side, color)`, one cell at a time.
    pub fn colored_sides(&self) -> impl Iterator<Item = (u32, u32, Side, Color)> {
        self.edges().iter().flat_map(move |&run| {
            let cells = run.positions().filter(|&(x, y)| self.contains(x, y));
            cells.map(move |(x, y)| (x, y, run.side, run.color))
        })
    }
}

/// Whether `(x, y)` lies in one of `holes`, which are sorted.
#[inline]
fn is_hole(holes: &[HoleRun], x: u32, y: u32) -> bool {
    let after = holes.partition_point(|run| (run.y, run.x) <= (y, x));
    holes[..after].last().is_some_and(|run| run.y == y && x - run.x < run.len)
}

#[inline]
fn position_across(
    (width, height): (u32, u32),
    wrap: Wrap,
    (x, y): (u32, u32),
    side: Side,
) -> Option<(u32, u32)> {
    let before = |at: u32, len: u32, wraps: bool| at.checked_sub(1).or(wraps.then_some(len - 1));
    let after = |at: u32, len: u32, wraps: bool| if at < len - 1 { Some(at + 1) } else { wraps.then_some(0) };
    Some(match side {
        Side::North => (x, before(y, height, wrap.y)?),
        Side::East => (after(x, width, wrap.x)?, y),
        Side::South => (x, after(y, height, wrap.y)?),
        Side::West => (before(x, width, wrap.x)?, y),
    })
}
