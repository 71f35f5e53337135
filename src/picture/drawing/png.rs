//! Paints a drawing into pixels.

use std::io::{self, Write};

use tiny_skia::{
    Color, FillRule, IntSize, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform,
};

use super::{Bounds, Drawing, Point, Rgb, Shape, font};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};

impl Drawing {
    /// Writes a PNG file of the drawing on a white page.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        encode(&self.painted(self.page(), Color::WHITE)?, out)
    }

    fn painted(&self, area: Bounds, background: Color) -> Result<Pixmap, OutOfMemory> {
        let mut pixels = blank_pixels(area.width() as u32, area.height() as u32)?;
        pixels.fill(background);
        self.paint(&mut pixels, Transform::from_translate(-area.left, -area.top))?;
        Ok(pixels)
    }

    fn paint(&self, pixels: &mut Pixmap, shift: Transform) -> Result<(), OutOfMemory> {
        let fill = |pixels: &mut Pixmap, path: &Path, color: Rgb| {
            pixels.fill_path(path, &solid(color), FillRule::Winding, shift, None);
        };
        let stamp = |pixels: &mut Pixmap, stamp: &Pixmap, (x, y): Point| {
            let (x, y) = ((x + shift.tx).round() as i32, (y + shift.ty).round() as i32);
            pixels.draw_pixmap(x, y, stamp.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
        };
        for shape in &self.shapes {
            match shape {
                Shape::Polygon { corners, color } => {
                    path_through(corners).iter().for_each(|path| fill(pixels, path, *color));
                }
                Shape::Lines { lines, width, color } => {
                    let stroke = Stroke { width: *width, line_join: LineJoin::Round, ..Stroke::default() };
                    for path in lines.iter().filter_map(|line| path_through(line)) {
                        pixels.stroke_path(&path, &solid(*color), &stroke, shift, None);
                    }
                }
                Shape::Disc { centre: (x, y), radius, color } => {
                    PathBuilder::from_circle(*x, *y, *radius)
                        .iter()
                        .for_each(|path| fill(pixels, path, *color));
                }
                Shape::Text { baseline, text, font } => {
                    font::outlines(text, *baseline, *font).for_each(|path| fill(pixels, &path, font.color));
                }
                Shape::Raster(raster) => stamp(pixels, raster, (0.0, 0.0)),
                Shape::Copies { drawing, places } => match places[..] {
                    [(x, y)] => drawing.paint(pixels, shift.pre_translate(x, y))?,
                    _ => {
                        let area = drawing.bounds.padded(2.0);
                        let copy = drawing.painted(area, Color::TRANSPARENT)?;
                        places.iter().for_each(|(x, y)| stamp(pixels, &copy, (x + area.left, y + area.top)));
                    }
                },
            }
        }
        Ok(())
    }
}

/// Transparent pixels. Neither side may be 0.
pub(crate) fn blank_pixels(width: u32, height: u32) -> Result<Pixmap, OutOfMemory> {
    let bytes = ClaimedVec::zeroed(4 * width as usize * height as usize, &Memory::default())?;
    let size = IntSize::from_wh(width, height).expect("neither side is 0");
    Ok(Pixmap::from_vec(bytes.into_vec(), size).expect("there are four bytes for each pixel"))
}

/// Writes opaque pixels as a PNG file, row by row, so that they are never in memory twice.
pub(super) fn encode(pixels: &Pixmap, out: impl Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    let mut file = encoder.write_header()?;
    let mut rows = file.stream_writer_with_size(1 << 16)?;
    rows.write_all(pixels.data())?;
    rows.finish()?;
    Ok(file.finish()?)
}

fn solid(color: Rgb) -> Paint<'static> {
    let [red, green, blue] = color.channels();
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

fn path_through(points: &[Point]) -> Option<Path> {
    let (&(x, y), rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(x, y);
    rest.iter().for_each(|&(x, y)| path.line_to(x, y));
    path.finish()
}
