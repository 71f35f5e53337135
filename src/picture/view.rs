//! Which cells a picture shows, and how large.

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use super::tile::READABLE_TILE;
use super::{PictureError, Style};
use crate::picture::drawing::{Anchor, Drawing, Font, Point, Rgb};
use crate::picture::text::{grouped, round_step};
use crate::wang::{EdgeRun, Region};

/// The most pixels that the cells take, across and down.
const BOARD: Point = (1600.0, 1200.0);
/// Small regions aim for this smaller board, so that they fit on a page of text.
const SMALL_BOARD: Point = (860.0, 860.0);
const LARGEST_CELL: f32 = 56.0;
const COMFORTABLE_CELL: f32 = 20.0;
/// Below this size, four triangles are a blur.
const SMALLEST_TILE: f32 = 6.0;
/// An overview of a thin region is stretched towards this thickness.
const THINNEST_OVERVIEW: f32 = 160.0;

/// The sides of a tile that a user can ask for, in pixels.
pub(super) const TILE_SIZES: RangeInclusive<u32> = 8..=1000;
/// The most pixels across or down that tiles of a chosen size may take.
pub(super) const LARGEST_BOARD: u32 = 8000;

/// The side of a tile that `style` asks for, if any.
pub(super) fn chosen_tile_size(style: &Style) -> Result<Option<f32>, PictureError> {
    match style.tile_size {
        Some(size) if !TILE_SIZES.contains(&size) => Err(PictureError::TileSize(size)),
        size => Ok(size.map(|size| size as f32)),
    }
}

/// Refuses a row or column of `tiles` that would be longer than [`LARGEST_BOARD`].
pub(super) fn check_room(tiles: f32, size: f32) -> Result<(), PictureError> {
    let fits = tiles * size <= LARGEST_BOARD as f32;
    if fits { Ok(()) } else { Err(PictureError::TooLarge { tile_size: size as u32 }) }
}

/// A rectangle of positions, written `X,Y,W,H`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Window {
    /// A window, unless it is empty.
    pub fn new(x: u32, y: u32, width: u32, height: u32) -> Result<Self, PictureError> {
        if width > 0 && height > 0 {
            Ok(Self { x, y, width, height })
        } else {
            Err(PictureError::MalformedWindow)
        }
    }

    /// The columns and rows of `region` that a window shows, or without one all of them.
    pub fn clip(window: Option<Self>, region: &Region) -> Result<(Range<u32>, Range<u32>), PictureError> {
        let (width, height) = (region.width(), region.height());
        let window = window.unwrap_or(Self { x: 0, y: 0, width, height });
        let columns = window.x..window.x.saturating_add(window.width).min(width);
        let rows = window.y..window.y.saturating_add(window.height).min(height);
        if columns.is_empty() || rows.is_empty() {
            return Err(PictureError::WindowOutside { window, width, height });
        }
        Ok((columns, rows))
    }
}

impl FromStr for Window {
    type Err = PictureError;

    fn from_str(text: &str) -> Result<Self, PictureError> {
        let numbers: Result<Vec<u32>, _> = text.split(',').map(|number| number.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[x, y, width, height]) => Self::new(x, y, width, height),
            _ => Err(PictureError::MalformedWindow),
        }
    }
}

impl fmt::Display for Window {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}

/// The visible columns, or the visible rows.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub cells: Range<u32>,
    /// A whole number.
    pub pixels: f32,
}

impl Span {
    pub fn len(&self) -> u32 {
        self.cells.end - self.cells.start
    }

    /// Pixels per cell.
    pub fn pitch(&self) -> f32 {
        self.pixels / self.len() as f32
    }

    /// The pixel at which `cell` begins.
    pub fn start_of(&self, cell: u32) -> f32 {
        let offset = f64::from(cell) - f64::from(self.cells.start);
        (offset * f64::from(self.pixels) / f64::from(self.len())) as f32
    }

    pub fn middle_of(&self, cell: u32) -> f32 {
        self.start_of(cell) + self.pitch() / 2.0
    }

    /// The cell under the middle of a pixel.
    pub fn cell_at(&self, pixel: u32) -> u32 {
        let offset = (2 * u64::from(pixel) + 1) * u64::from(self.len()) / (2 * self.pixels as u64);
        self.cells.start + offset as u32
    }

    /// The visible ones of `len` cells from `first`.
    pub fn clip(&self, first: u32, len: u32) -> Range<u32> {
        first.max(self.cells.start)..first.saturating_add(len).min(self.cells.end)
    }

    /// Round cell numbers that are at least `spacing` pixels apart.
    fn ticks(&self, spacing: f32) -> impl Iterator<Item = u32> {
        let step = round_step(spacing / self.pitch());
        let first = u64::from(self.cells.start).next_multiple_of(step);
        (first..self.cells.end.into()).step_by(step as usize).map(|cell| cell as u32)
    }
}

/// The map from positions to pixels. The first visible cell has its corner at the origin.
#[derive(Clone, Debug)]
pub(super) struct View {
    pub columns: Span,
    pub rows: Span,
    /// The pixels per cell if tiles are drawn, and `None` in an overview.
    pub tile_size: Option<f32>,
}

impl View {
    /// Fits the part of `window` that lies in the region, or else the whole region, on the board.
    /// An overview gives each row `overview_row` pixels, if there is room.
    pub fn new(
        region: &Region,
        window: Option<Window>,
        style: &Style,
        overview_row: f32,
    ) -> Result<Self, PictureError> {
        let (columns, rows) = Window::clip(window, region)?;
        let (across, down) = (columns.len() as f32, rows.len() as f32);
        let fit = |(width, height): Point| (width / across).min(height / down);
        let size = fit(SMALL_BOARD).clamp(COMFORTABLE_CELL, LARGEST_CELL).min(fit(BOARD));
        let size = if size >= 1.0 { size.floor() } else { size };
        let enlarged = (style.tile_numbers && size < READABLE_TILE).then_some(READABLE_TILE);
        let size = chosen_tile_size(style)?.or(enlarged).unwrap_or(size);
        check_room(across.max(down), size)?;
        let tile_size = (size >= SMALLEST_TILE).then_some(size);
        let pixels = |cells: f32, wanted: f32, limit: f32| match tile_size {
            Some(size) => cells * size,
            None => {
                let pitch = size.max(wanted).max((THINNEST_OVERVIEW / cells).min(COMFORTABLE_CELL));
                (cells * pitch).round().min(limit)
            }
        };
        Ok(Self {
            columns: Span { cells: columns, pixels: pixels(across, 0.0, BOARD.0) },
            rows: Span { cells: rows, pixels: pixels(down, overview_row, BOARD.1) },
            tile_size,
        })
    }

    pub fn shows(&self, x: u32, y: u32) -> bool {
        self.columns.cells.contains(&x) && self.rows.cells.contains(&y)
    }

    /// The top left corner of a cell.
    pub fn corner(&self, x: u32, y: u32) -> Point {
        (self.columns.start_of(x), self.rows.start_of(y))
    }

    /// The visible columns and rows of a run, if it has any.
    pub fn clip(&self, run: &EdgeRun) -> Option<(Range<u32>, Range<u32>)> {
        let (width, height) = if run.side.is_horizontal() { (run.len, 1) } else { (1, run.len) };
        let (columns, rows) = (self.columns.clip(run.x, width), self.rows.clip(run.y, height));
        (!columns.is_empty() && !rows.is_empty()).then_some((columns, rows))
    }

    /// Numbers the columns above the drawing and the rows to its left, as `--window` counts them.
    pub fn add_rulers(&self, drawing: &mut Drawing) {
        let left = drawing.bounds().left.min(0.0) - 7.0;
        let top = drawing.bounds().top.min(0.0) - 7.0;
        let widest = grouped(self.columns.cells.end).len() as f32 * 7.0;
        for column in self.columns.ticks(widest + 30.0) {
            let x = self.columns.middle_of(column);
            drawing.line(&[(x, top), (x, top + 4.0)], 1.0, Rgb::FAINT_INK);
            drawing.text((x, top - 8.0), &grouped(column), Font::SMALL.anchored(Anchor::Middle));
        }
        for row in self.rows.ticks(36.0) {
            let y = self.rows.middle_of(row);
            drawing.line(&[(left, y), (left + 4.0, y)], 1.0, Rgb::FAINT_INK);
            drawing.text((left - 3.0, y), &grouped(row), Font::SMALL.anchored(Anchor::End));
        }
    }
}
