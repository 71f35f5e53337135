//! The built-in typeface, DejaVu Sans. It is wide, so a layout made for it also fits the typefaces
//! that a browser may use for an SVG.

use once_cell::sync::Lazy;
use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::{Font, Point};

/// The files of the regular and the bold face.
pub(super) const FILES: [fn() -> &'static [u8]; 2] = [dejavu::sans::regular, dejavu::sans::bold];
static FACES: Lazy<[Face<'static>; 2]> =
    Lazy::new(|| FILES.map(|file| Face::parse(file(), 0).expect("a valid font")));

/// The face for `font`, and the pixels per unit of its design grid.
pub(super) fn face(font: Font) -> (&'static Face<'static>, f32) {
    let face = &FACES[usize::from(font.bold)];
    (face, font.size / f32::from(face.units_per_em()))
}

/// Each glyph of `text`, with its advance in pixels.
pub(super) fn glyphs(text: &str, font: Font) -> impl Iterator<Item = (GlyphId, f32)> {
    let (face, scale) = face(font);
    text.chars().map(move |character| match face.glyph_index(character) {
        Some(glyph) => (glyph, f32::from(face.glyph_hor_advance(glyph).unwrap_or_default()) * scale),
        None => (GlyphId(0), font.size),
    })
}

pub(crate) fn text_width(text: &str, font: Font) -> f32 {
    // A plot may measure 100,000 labels, and finding a glyph in the face is slow.
    static ASCII_WIDTHS: Lazy<[Vec<f32>; 2]> = Lazy::new(|| {
        let ascii = String::from_iter('\0'..='\x7f');
        [false, true].map(|bold| {
            glyphs(&ascii, Font { size: 1.0, bold, ..Font::BODY }).map(|(_, advance)| advance).collect()
        })
    });
    if text.is_ascii() {
        let widths = &ASCII_WIDTHS[usize::from(font.bold)];
        return font.size * text.bytes().map(|byte| widths[usize::from(byte)]).sum::<f32>();
    }
    glyphs(text, font).map(|(_, advance)| advance).sum()
}

/// The outlines of the letters of `text`, whose anchor is at `(x, y)` on the baseline.
pub(super) fn outlines(text: &str, (x, y): Point, font: Font) -> impl Iterator<Item = Path> {
    let (face, scale) = face(font);
    let mut pen = font.start(x, text);
    let turn = Transform::from_rotate_at(if font.is_turned { -90.0 } else { 0.0 }, x, y);
    glyphs(text, font).filter_map(move |(glyph, advance)| {
        let placement = Transform::from_row(scale, 0.0, 0.0, -scale, pen, y).post_concat(turn);
        pen += advance;
        let mut outline = Outline(PathBuilder::new());
        face.outline_glyph(glyph, &mut outline)?;
        outline.0.finish()?.transform(placement)
    })
}

struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
