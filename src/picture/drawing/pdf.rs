//! Writes a drawing as a PDF page, with the letters that it uses embedded, as publishers demand.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};
use rustc_hash::FxBuildHasher;
use subsetter::GlyphRemapper;

use super::font::{FILES, face, glyphs};
use super::{Drawing, Font, Point, Rgb, Shape};
use crate::picture::text::printable;

/// A pixel is 1/96 inch, as in SVG, and a point is 1/72.
const POINTS_PER_PIXEL: f32 = 0.75;
/// A PDF font measures its glyphs in thousandths of its size.
const GLYPH_UNITS: f32 = 1000.0;
/// How far the control points of a quarter circle lie from its ends, in radii.
const QUARTER_CIRCLE_HANDLE: f32 = 0.552_284_8;
const COMPRESSION_LEVEL: u8 = 6;
/// The names of the regular and the bold face.
const FONT_NAMES: [&str; 2] = ["DejaVuSans", "DejaVuSans-Bold"];
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

impl Drawing {
    /// A PDF file of one page that fits the drawing. The drawing must have no raster.
    pub fn pdf(&self, title: &str) -> Vec<u8> {
        let bounds = self.page();
        let mut painter = Painter { content: Content::new(), subsets: Default::default() };
        let scale = POINTS_PER_PIXEL;
        painter.content.transform([scale, 0.0, 0.0, -scale, -scale * bounds.left, scale * bounds.bottom]);
        painter.content.set_line_join(LineJoinStyle::RoundJoin);
        painter.paint(self);

        let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
        // The oldest version that can hold all this, so that every TeX engine includes it without a warning.
        pdf.set_version(1, 4);
        let [catalog, pages, page, content, info] = [(); 5].map(|()| next.bump());
        let used =
            [false, true].into_iter().zip(&painter.subsets).filter(|(_, subset)| !subset.letters.is_empty());
        let fonts: Vec<(Name, Ref)> = used
            .map(|(bold, subset)| (resource_name(bold), subset.embed(bold, &mut pdf, &mut next)))
            .collect();
        pdf.document_info(info).title(TextStr(&printable(title)));
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        let size = Rect::new(0.0, 0.0, scale * bounds.width(), scale * bounds.height());
        pdf.page(page).parent(pages).media_box(size).contents(content).resources().fonts().pairs(fonts);
        write_stream(&mut pdf, content, &painter.content.finish());
        pdf.finish()
    }
}

/// What the page calls a face.
fn resource_name(bold: bool) -> Name<'static> {
    Name(FONT_NAMES[usize::from(bold)].as_bytes())
}

fn write_stream(pdf: &mut Pdf, id: Ref, bytes: &[u8]) {
    pdf.stream(id, &compress_to_vec_zlib(bytes, COMPRESSION_LEVEL)).filter(Filter::FlateDecode);
}

struct Painter {
    content: Content,
    /// Of the regular and the bold face.
    subsets: [Subset; 2],
}

impl Painter {
    fn paint(&mut self, drawing: &Drawing) {
        for shape in &drawing.shapes {
            match shape {
                Shape::Polygon { corners, color } => {
                    self.fill_with(*color);
                    self.trace(corners);
                    self.content.fill_nonzero();
                }
                Shape::Lines { lines, width, color } => {
                    let [red, green, blue] = intensities(*color);
                    self.content.set_stroke_rgb(red, green, blue).set_line_width(*width);
                    lines.iter().for_each(|line| self.trace(line));
                    self.content.stroke();
                }
                Shape::Disc { centre, radius, color } => {
                    self.fill_with(*color);
                    self.trace_circle(*centre, *radius);
                    self.content.fill_nonzero();
                }
                Shape::Text { baseline, text, font } => self.write(*baseline, text, *font),
                Shape::Raster(_) => unreachable!("only plots are written as PDF, and they have no raster"),
                Shape::Copies { drawing, places } => {
                    for &(x, y) in places {
                        self.content.save_state().transform([1.0, 0.0, 0.0, 1.0, x, y]);
                        self.paint(drawing);
                        self.content.restore_state();
                    }
                }
            }
        }
    }

    fn fill_with(&mut self, color: Rgb) {
        let [red, green, blue] = intensities(color);
        self.content.set_fill_rgb(red, green, blue);
    }

    fn trace(&mut self, points: &[Point]) {
        let Some((&(x, y), rest)) = points.split_first() else { return };
        self.content.move_to(x, y);
        rest.iter().for_each(|&(x, y)| _ = self.content.line_to(x, y));
    }

    /// PDF has no circles, so this takes four Bézier curves.
    fn trace_circle(&mut self, (x, y): Point, radius: f32) {
        self.content.move_to(x + radius, y);
        for (dx, dy) in [(radius, 0.0), (0.0, radius), (-radius, 0.0), (0.0, -radius)] {
            // From the centre, `along` radii towards the start of this quarter and `across` towards its end.
            let at = |along: f32, across: f32| (x + along * dx - across * dy, y + along * dy + across * dx);
            let (first, second, end) =
                (at(1.0, QUARTER_CIRCLE_HANDLE), at(QUARTER_CIRCLE_HANDLE, 1.0), at(0.0, 1.0));
            self.content.cubic_to(first.0, first.1, second.0, second.1, end.0, end.1);
        }
    }

    fn write(&mut self, (x, y): Point, text: &str, font: Font) {
        let start = font.start(0.0, text);
        // The page's y grows downward, so the letters are flipped back.
        let matrix = if font.is_turned {
            [0.0, -1.0, -1.0, 0.0, x, y - start]
        } else {
            [1.0, 0.0, 0.0, -1.0, x + start, y]
        };
        let codes = self.subsets[usize::from(font.bold)].encode(text, font);
        self.fill_with(font.color);
        self.content.begin_text().set_font(resource_name(font.bold), font.size);
        self.content.set_text_matrix(matrix).show(Str(&codes)).end_text();
    }
}

fn intensities(color: Rgb) -> [f32; 3] {
    color.channels().map(|channel| f32::from(channel) / 255.0)
}

/// The glyphs of one face that the page uses, numbered anew.
#[derive(Default)]
struct Subset {
    numbers: GlyphRemapper,
    /// The letter and the width of each glyph, by its new number.
    letters: BTreeMap<u16, (char, f32)>,
}

impl Subset {
    /// The new number of each glyph of `text`, in two bytes.
    fn encode(&mut self, text: &str, font: Font) -> Vec<u8> {
        let letters = text.chars().zip(glyphs(text, Font { size: GLYPH_UNITS, ..font }));
        let codes = letters.flat_map(|(letter, (glyph, width))| {
            let number = self.numbers.remap(glyph.0);
            self.letters.insert(number, (letter, width));
            number.to_be_bytes()
        });
        codes.collect()
    }

    /// The six capitals before the name of a subset. Programs that merge PDF files take equal names for equal fonts.
    fn tag(&self) -> String {
        let hash = FxBuildHasher.hash_one(Vec::from_iter(self.numbers.remapped_gids()));
        hash.to_be_bytes()[..6].iter().map(|byte| char::from(b'A' + byte % 26)).collect()
    }

    /// Writes the objects of the font, and returns the one that a page refers to.
    fn embed(&self, bold: bool, pdf: &mut Pdf, next: &mut Ref) -> Ref {
        let [font, descendant, descriptor, file, to_unicode] = [(); 5].map(|()| next.bump());
        let name = format!("{}+{}", self.tag(), FONT_NAMES[usize::from(bold)]);
        let name = Name(name.as_bytes());
        let mut composite = pdf.type0_font(font);
        composite.base_font(name).encoding_predefined(Name(b"Identity-H"));
        composite.descendant_font(descendant).to_unicode(to_unicode);
        composite.finish();

        let mut glyph_font = pdf.cid_font(descendant);
        glyph_font.subtype(CidFontType::Type2).base_font(name).system_info(IDENTITY);
        glyph_font.font_descriptor(descriptor).cid_to_gid_map_predefined(Name(b"Identity"));
        let mut widths = glyph_font.widths();
        self.letters.iter().for_each(|(&number, &(_, width))| _ = widths.same(number, number, width));
        widths.finish();
        glyph_font.finish();

        let (face, scale) = face(Font { size: GLYPH_UNITS, bold, ..Font::BODY });
        let (extent, scaled) = (face.global_bounding_box(), |length: i16| scale * f32::from(length));
        let [left, bottom, right, top] = [extent.x_min, extent.y_min, extent.x_max, extent.y_max].map(scaled);
        let mut metrics = pdf.font_descriptor(descriptor);
        metrics
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .font_file2(file);
        metrics
            .ascent(scaled(face.ascender()))
            .descent(scaled(face.descender()))
            .cap_height(scaled(face.ascender()));
        // The format demands the width of stems, which only matters for a font that is not embedded.
        metrics.italic_angle(0.0).stem_v(0.0);
        metrics.finish();

        let subset = subsetter::subset(FILES[usize::from(bold)](), 0, &self.numbers);
        write_stream(pdf, file, &subset.expect("the built-in font is valid"));
        let mut letters = UnicodeCmap::new(Name(b"Letters"), IDENTITY);
        self.letters.iter().for_each(|(&number, &(letter, _))| letters.pair(number, letter));
        write_stream(pdf, to_unicode, &letters.finish());
        font
    }
}
