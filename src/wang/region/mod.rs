//! The shape to be tiled and its constraints, stored as runs so that size costs nothing.

mod builder;

use std::collections::BTreeMap;

pub use builder::RegionBuilder;

use super::{Color, Side, TileId, TileSet};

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
    pub tiles: Vec<TileId>,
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
}

/// A box of cells with (0, 0) at its top left, less its holes, with coloured edges and pins.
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
    holes: Vec<HoleRun>,
    edges: Vec<EdgeRun>,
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
        Self {
            width,
            height,
            wrap: Wrap::NONE,
            holes: Vec::new(),
            edges: Vec::new(),
            pins: Vec::new(),
            absent_colors: BTreeMap::new(),
        }
        .into_builder()
    }

    /// Starts from this region, to add holes or constraints.
    pub fn into_builder(self) -> RegionBuilder {
        RegionBuilder::new(self)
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
        self.positions() - self.holes.iter().map(|run| u64::from(run.len)).sum::<u64>()
    }

    /// The holes in row-major order, as runs that neither overlap nor touch.
    pub fn holes(&self) -> &[HoleRun] {
        &self.holes
    }

    /// The prescribed colours, in the order given. Runs may overlap, and then all apply.
    pub fn edges(&self) -> &[EdgeRun] {
        &self.edges
    }

    /// The name of a colour: the one that `tiles` gives it, or, if no tile has it, the one that it
    /// was prescribed by.
    pub fn color_name<'a>(&'a self, tiles: &'a TileSet, color: Color) -> Option<&'a str> {
        tiles.color_name(color).or_else(|| self.absent_colors.get(&color).map(String::as_str))
    }

    /// The named colours that are on no tile.
    pub(super) fn absent_colors(&self) -> impl Iterator<Item = (Color, &str)> {
        self.absent_colors.iter().map(|(&color, name)| (color, name.as_str()))
    }

    /// The pinned cells in the order given, each once, with the tiles that all its pins allow.
    pub fn pins(&self) -> &[Pin] {
        &self.pins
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
        let after = self.holes.partition_point(|run| (run.y, run.x) <= (y, x));
        let in_hole = self.holes[..after].last().is_some_and(|run| run.y == y && x - run.x < run.len);
        x < self.width && y < self.height && !in_hole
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
        let before = |at: u32, len: u32, wraps: bool| at.checked_sub(1).or(wraps.then_some(len - 1));
        let after =
            |at: u32, len: u32, wraps: bool| if at < len - 1 { Some(at + 1) } else { wraps.then_some(0) };
        Some(match side {
            Side::North => (x, before(y, self.height, self.wrap.y)?),
            Side::East => (after(x, self.width, self.wrap.x)?, y),
            Side::South => (x, after(y, self.height, self.wrap.y)?),
            Side::West => (before(x, self.width, self.wrap.x)?, y),
        })
    }

    /// Every cell as `(x, y)`, in row-major order.
    pub fn cells(&self) -> impl Iterator<Item = (u32, u32)> {
        let positions = (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)));
        positions.filter(|&(x, y)| self.contains(x, y))
    }

    /// Every prescribed colour as `(x, y, side, color)`, one cell at a time.
    pub fn colored_sides(&self) -> impl Iterator<Item = (u32, u32, Side, Color)> {
        self.edges.iter().flat_map(move |&run| {
            let cells = run.positions().filter(|&(x, y)| self.contains(x, y));
            cells.map(move |(x, y)| (x, y, run.side, run.color))
        })
    }
}
