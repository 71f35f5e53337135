//! A region too large for tiles, as pixels. The work depends on the pixels and on the number of
//! holes, runs and pins, never on the number of cells.

use std::ops::Range;

use rustc_hash::FxHashSet;
use tiny_skia::{ColorU8, Pixmap};

use super::palette::Palette;
use super::view::{Span, View};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::picture::drawing::{Drawing, Rgb, blank_pixels};
use crate::wang::{Region, Side};

/// The least thickness of a prescribed edge, in pixels.
const EDGE_PIXELS: u32 = 4;
/// The least size of a hole, in pixels.
const HOLE_PIXELS: u32 = 2;
/// Pins closer than this many pixels share one mark.
const PIN_SPACING: f32 = 8.0;

/// Pixels that stand for the visible cells.
pub(super) struct Overview<'a> {
    view: &'a View,
    region: &'a Region,
    pixels: Pixmap,
}

impl<'a> Overview<'a> {
    /// Gives each pixel the `ink` of the cell under its middle. A pixel that touches a hole is
    /// made paler, so that no hole is lost between two samples.
    pub fn new(
        view: &'a View,
        region: &'a Region,
        ink: impl Fn(u32, u32) -> Rgb,
    ) -> Result<Self, OutOfMemory> {
        let (width, height) = (view.columns.pixels as u32, view.rows.pixels as u32);
        let mut overview = Self { view, region, pixels: blank_pixels(width, height)? };
        let mut near_hole = ClaimedVec::<bool>::zeroed((width * height) as usize, &Memory::default())?;
        for run in region.holes().iter().filter(|run| view.rows.cells.contains(&run.y)) {
            let columns = view.columns.clip(run.x, run.len);
            if !columns.is_empty() {
                let across = pixels_of(&view.columns, columns, HOLE_PIXELS);
                for y in pixels_of(&view.rows, run.y..run.y + 1, HOLE_PIXELS) {
                    near_hole[(y * width + across.start) as usize..][..across.len()].fill(true);
                }
            }
        }
        let columns: Vec<u32> = (0..width).map(|x| view.columns.cell_at(x)).collect();
        for y in 0..height {
            let row = view.rows.cell_at(y);
            for (x, &column) in (0..).zip(&columns) {
                let channels = match near_hole[(y * width + x) as usize] {
                    false => ink(column, row).channels(),
                    true if region.contains(column, row) => {
                        ink(column, row).channels().map(|value| 170 + value / 3)
                    }
                    true => Rgb::WHITE.channels(),
                };
                overview.set(x, y, channels);
            }
        }
        Ok(overview)
    }

    /// Paints each run of prescribed sides as a stripe of its colour's outer ink.
    pub fn add_edges(&mut self, palette: &Palette) {
        for run in self.region.edges() {
            let Some((columns, rows)) = self.view.clip(run) else { continue };
            let stripe = |span: &Span, cells: Range<u32>| {
                let all = pixels_of(span, cells, EDGE_PIXELS);
                let thickness = EDGE_PIXELS.min(all.len() as u32);
                match run.side {
                    Side::North | Side::West => all.start..all.start + thickness,
                    Side::South | Side::East => all.end - thickness..all.end,
                }
            };
            let (across, down) = if run.side.is_horizontal() {
                (pixels_of(&self.view.columns, columns, 1), stripe(&self.view.rows, rows))
            } else {
                (stripe(&self.view.columns, columns), pixels_of(&self.view.rows, rows, 1))
            };
            let ink = palette.look(run.color)[0].channels();
            down.for_each(|y| across.clone().for_each(|x| self.set(x, y, ink)));
        }
    }

    fn set(&mut self, x: u32, y: u32, [red, green, blue]: [u8; 3]) {
        let index = (y * self.pixels.width() + x) as usize;
        self.pixels.pixels_mut()[index] = ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply();
    }

    /// The pixels in a frame, with a mark on the pins.
    pub fn into_drawing(self) -> Drawing {
        let Self { view, region, pixels } = self;
        let mut drawing = Drawing::default();
        drawing.raster(pixels);
        drawing.frame((-0.5, -0.5), (view.columns.pixels + 0.5, view.rows.pixels + 0.5), 1.0, Rgb::FAINT_INK);
        let mut marked = FxHashSet::default();
        let pins = region.pins().iter().filter(|pin| view.shows(pin.x, pin.y));
        let places = pins.map(|pin| (view.columns.middle_of(pin.x), view.rows.middle_of(pin.y)));
        let places =
            places.filter(|(x, y)| marked.insert(((x / PIN_SPACING) as u32, (y / PIN_SPACING) as u32)));
        drawing.copies(super::board::pin_mark(0.0), places.collect());
        drawing
    }
}

/// The pixels that visible `cells` touch, widened to `least` where the span has room.
fn pixels_of(span: &Span, cells: Range<u32>, least: u32) -> Range<u32> {
    let (pixels, len) = (span.pixels as u64, u64::from(span.len()));
    let scaled = |cell: u32| u64::from(cell - span.cells.start) * pixels;
    let start = scaled(cells.start) / len;
    let end = scaled(cells.end).div_ceil(len).max(start + u64::from(least)).min(pixels);
    start.min(end.saturating_sub(least.into())) as u32..end as u32
}
