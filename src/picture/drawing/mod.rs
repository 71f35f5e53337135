//! A list of shapes that can be written as SVG, PNG or PDF. Pictures of tilings and plots both use it.

mod font;
#[cfg(feature = "cli")]
mod pdf;
mod png;
mod svg;

pub(crate) use self::png::blank_pixels;
pub(crate) use font::text_width;
use tiny_skia::Pixmap;

use super::text::{lines, printable};

/// x and y in pixels, with y growing downward.
pub(crate) type Point = (f32, f32);

/// A colour as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rgb(pub u32);

impl Rgb {
    pub const WHITE: Self = Self(0xffffff);
    pub const INK: Self = Self(0x1a1a1a);
    pub const FAINT_INK: Self = Self(0x5f6670);
    // The palette of Masataka Okabe and Kei Ito, made for the common kinds of colour blindness.
    pub const ORANGE: Self = Self(0xe69f00);
    pub const SKY: Self = Self(0x56b4e9);
    pub const GREEN: Self = Self(0x009e73);
    pub const YELLOW: Self = Self(0xf0e442);
    pub const BLUE: Self = Self(0x0072b2);
    pub const VERMILION: Self = Self(0xd55e00);
    pub const PURPLE: Self = Self(0xcc79a7);

    pub fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// Black or white, whichever reads better on this colour.
    pub fn contrasting(self) -> Self {
        let [red, green, blue] = self.channels().map(u32::from);
        if 3 * red + 6 * green + blue < 1000 { Self::WHITE } else { Self::INK }
    }
}

/// How a line of text is set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Font {
    pub size: f32,
    pub color: Rgb,
    pub bold: bool,
    pub anchor: Anchor,
    /// Whether the text runs from bottom to top.
    pub is_turned: bool,
}

/// Which part of a text lies at its x.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

impl Font {
    pub const TITLE: Self = Self { size: 15.0, bold: true, ..Self::BODY };
    pub const BODY: Self =
        Self { size: 12.0, color: Rgb::INK, bold: false, anchor: Anchor::Start, is_turned: false };
    pub const SMALL: Self = Self { size: 11.0, color: Rgb::FAINT_INK, ..Self::BODY };

    pub fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    /// This font, shrunk as far as `text` needs to fit in `width`.
    pub fn fitted(self, text: &str, width: f32) -> Self {
        Self { size: self.size * (width / text_width(text, self)).min(1.0), ..self }
    }

    /// Where `text` starts if its anchor is at `x`.
    fn start(self, x: f32, text: &str) -> f32 {
        x - text_width(text, self) * f32::from(self.anchor as u8) / 2.0
    }
}

#[derive(Clone, Debug)]
enum Shape {
    Polygon {
        corners: Vec<Point>,
        color: Rgb,
    },
    Lines {
        lines: Vec<Vec<Point>>,
        width: f32,
        color: Rgb,
    },
    Disc {
        centre: Point,
        radius: f32,
        color: Rgb,
    },
    Text {
        baseline: Point,
        text: String,
        font: Font,
    },
    /// One pixel per unit, with its top left at the origin.
    Raster(Pixmap),
    /// Copies of a drawing, each with its origin at one of the places.
    Copies {
        drawing: Drawing,
        places: Vec<Point>,
    },
}

/// The box around a drawing's shapes and its origin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Bounds {
    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    /// The same box with a margin, and its sides on whole pixels.
    fn padded(self, margin: f32) -> Self {
        Self {
            left: (self.left - margin).floor(),
            top: (self.top - margin).floor(),
            right: (self.right + margin).ceil(),
            bottom: (self.bottom + margin).ceil(),
        }
    }
}

/// Shapes in painting order. Coordinates may be negative: the page is cut to fit whatever was drawn.
#[derive(Clone, Debug, Default)]
pub(crate) struct Drawing {
    shapes: Vec<Shape>,
    bounds: Bounds,
}

impl Drawing {
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn page(&self) -> Bounds {
        self.bounds.padded(14.0)
    }

    /// Makes the bounds reach as far as `point`.
    pub fn include(&mut self, (x, y): Point) {
        let Bounds { left, top, right, bottom } = self.bounds;
        self.bounds =
            Bounds { left: left.min(x), top: top.min(y), right: right.max(x), bottom: bottom.max(y) };
    }

    pub fn polygon(&mut self, corners: &[Point], color: Rgb) {
        corners.iter().for_each(|&corner| self.include(corner));
        self.shapes.push(Shape::Polygon { corners: corners.to_vec(), color });
    }

    pub fn rectangle(&mut self, (left, top): Point, (right, bottom): Point, color: Rgb) {
        self.polygon(&[(left, top), (right, top), (right, bottom), (left, bottom)], color);
    }

    pub fn frame(&mut self, (left, top): Point, (right, bottom): Point, width: f32, color: Rgb) {
        self.line(&[(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], width, color);
    }

    pub fn line(&mut self, points: &[Point], width: f32, color: Rgb) {
        self.lines(vec![points.to_vec()], width, color);
    }

    pub fn lines(&mut self, lines: Vec<Vec<Point>>, width: f32, color: Rgb) {
        if !lines.is_empty() {
            lines.iter().flatten().for_each(|&point| self.include(point));
            self.shapes.push(Shape::Lines { lines, width, color });
        }
    }

    pub fn disc(&mut self, centre @ (x, y): Point, radius: f32, color: Rgb) {
        self.include((x - radius, y - radius));
        self.include((x + radius, y + radius));
        self.shapes.push(Shape::Disc { centre, radius, color });
    }

    /// One line of text, whose anchor is at `(x, y)` and halfway up its letters.
    pub fn text(&mut self, (x, y): Point, text: &str, font: Font) {
        let text = printable(text);
        let point = |along: f32, down: f32| {
            if font.is_turned { (x + down, y - along) } else { (x + along, y + down) }
        };
        let start = font.start(0.0, &text);
        self.include(point(start, -0.6 * font.size));
        self.include(point(start + text_width(&text, font), 0.6 * font.size));
        self.shapes.push(Shape::Text { baseline: point(0.0, 0.36 * font.size), text, font });
    }

    pub fn raster(&mut self, pixels: Pixmap) {
        self.include((pixels.width() as f32, pixels.height() as f32));
        self.shapes.push(Shape::Raster(pixels));
    }

    /// Repeats `drawing` at each of the places, which costs little more than drawing it once.
    pub fn copies(&mut self, drawing: Self, places: Vec<Point>) {
        let Bounds { left, top, right, bottom } = drawing.bounds;
        for &(x, y) in &places {
            self.include((x + left, y + top));
            self.include((x + right, y + bottom));
        }
        if !places.is_empty() {
            self.shapes.push(Shape::Copies { drawing, places });
        }
    }

    /// Adds `part` with its origin at `place`.
    pub fn place(&mut self, part: Self, place: Point) {
        self.copies(part, vec![place]);
    }

    /// Adds `part` below everything else, flush left.
    pub fn append(&mut self, part: Self, gap: f32) {
        let gap = if self.shapes.is_empty() { 0.0 } else { gap };
        let place = (self.bounds.left - part.bounds.left, self.bounds.bottom + gap - part.bounds.top);
        if !part.shapes.is_empty() {
            self.place(part, (place.0.round(), place.1.round()));
        }
    }

    /// A drawing of one line of text.
    pub fn label(text: &str, font: Font) -> Self {
        let mut label = Self::default();
        label.text((0.0, 0.0), text, font);
        label
    }

    /// This drawing with `caption` to its right, as an entry of a legend.
    pub fn captioned(mut self, caption: &str) -> Self {
        let Bounds { right, top, bottom, .. } = self.bounds;
        self.text((right + 6.0, (top + bottom) / 2.0), caption, Font::BODY);
        self
    }

    /// The items from left to right, in as many lines as `width` requires.
    pub fn flow(items: impl IntoIterator<Item = Self>, width: f32, (gap, line_gap): Point) -> Self {
        let mut flow = Self::default();
        let (mut x, mut y) = (0.0, 0.0);
        for item in items {
            let bounds = item.bounds;
            if x > 0.0 && x + bounds.width() > width {
                (x, y) = (0.0, flow.bounds.bottom + line_gap + bounds.height() / 2.0);
            }
            flow.place(item, ((x - bounds.left).round(), (y - (bounds.top + bounds.bottom) / 2.0).round()));
            x += bounds.width() + gap;
        }
        flow
    }

    /// `text` broken at spaces into lines of at most `width`.
    pub fn paragraph(text: &str, width: f32, font: Font) -> Self {
        let mut paragraph = Self::default();
        for (index, line) in lines(text, |line| text_width(line, font) <= width).iter().enumerate() {
            paragraph.text((0.0, index as f32 * 1.4 * font.size), line, font);
        }
        paragraph
    }
}
