//! Writes a drawing as SVG. The template engine escapes all text.

use std::io::{self, Write};

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use maud::{Markup, PreEscaped, Render, html};

use super::{Anchor, Drawing, Font, Point, Rgb, Shape, png};
use crate::picture::text::printable;

impl Drawing {
    /// The element that [`write_svg`](Self::write_svg) writes.
    pub fn svg(&self, prefix: &str, title: &str) -> Markup {
        let mut text = Vec::new();
        self.write_svg(prefix, title, &mut text).expect("a vector can be written to");
        PreEscaped(String::from_utf8(text).expect("SVG is text"))
    }

    /// Writes the drawing on a white page, which keeps it readable on a dark site. Element ids start with `prefix`,
    /// so that several drawings can share an HTML page. It writes shape by shape, since the whole can be large.
    pub fn write_svg(&self, prefix: &str, title: &str, out: &mut dyn Write) -> io::Result<()> {
        let page = self.page();
        let (left, top, width, height) = (page.left, page.top, page.width(), page.height());
        write!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" "#
        )?;
        write!(out, r#"viewBox="{left} {top} {width} {height}" stroke-linejoin="round" "#)?;
        write!(out, r#"font-family="Helvetica,Arial,'DejaVu Sans',sans-serif">"#)?;
        let mut file = SvgFile { out, prefix, ids_used: 0 };
        file.add(html! {
            title { (printable(title)) }
            rect x=(left) y=(top) width=(width) height=(height) fill=(Rgb::WHITE) {}
        })?;
        file.add_shapes(self)?;
        file.out.write_all(b"</svg>")
    }
}

struct SvgFile<'a> {
    out: &'a mut dyn Write,
    prefix: &'a str,
    ids_used: usize,
}

impl SvgFile<'_> {
    fn add(&mut self, markup: Markup) -> io::Result<()> {
        self.out.write_all(markup.0.as_bytes())
    }

    fn add_shapes(&mut self, drawing: &Drawing) -> io::Result<()> {
        drawing.shapes.iter().try_for_each(|shape| match shape {
            Shape::Polygon { corners, color } => {
                self.add(html! { path d=(Polyline(corners)) fill=(color) {} })
            }
            Shape::Lines { lines, width, color } => self.add(html! {
                path d={ @for line in lines { (Polyline(line)) } }
                    fill="none" stroke=(color) stroke-width=(Length(*width)) {}
            }),
            Shape::Disc { centre: (x, y), radius, color } => {
                self.add(html! { circle cx=(Length(*x)) cy=(Length(*y)) r=(Length(*radius)) fill=(color) {} })
            }
            Shape::Text { baseline, text, font } => self.add(text_element(*baseline, text, *font)),
            Shape::Raster(pixels) => {
                write!(self.out, r#"<image width="{}" height="{}" "#, pixels.width(), pixels.height())?;
                write!(self.out, r#"style="image-rendering:pixelated" href="data:image/png;base64,"#)?;
                let mut base64 = EncoderWriter::new(&mut *self.out, &BASE64_STANDARD);
                png::encode(pixels, &mut base64)?;
                base64.finish()?.write_all(br#""></image>"#)
            }
            Shape::Copies { drawing, places } => self.add_copies(drawing, places),
        })
    }

    fn add_copies(&mut self, drawing: &Drawing, places: &[Point]) -> io::Result<()> {
        if let [(x, y)] = *places {
            write!(
                self.out,
                r#"<g transform="translate({} {})">"#,
                Length(x).render().0,
                Length(y).render().0
            )?;
            self.add_shapes(drawing)?;
            return self.out.write_all(b"</g>\n");
        }
        let id = format!("{}{}", self.prefix, self.ids_used);
        self.ids_used += 1;
        write!(self.out, r#"<defs><g id="{}">"#, id.render().0)?;
        self.add_shapes(drawing)?;
        self.out.write_all(b"</g></defs>")?;
        for some in places.chunks(1024) {
            self.add(
                html! { @for (x, y) in some { use href={ "#" (id) } x=(Length(*x)) y=(Length(*y)) {} } },
            )?;
        }
        self.out.write_all(b"\n")
    }
}

fn text_element((x, y): Point, text: &str, font: Font) -> Markup {
    let anchor = match font.anchor {
        Anchor::Start => None,
        Anchor::Middle => Some("middle"),
        Anchor::End => Some("end"),
    };
    let turn = font.is_turned.then(|| format!("rotate(-90 {x:.2} {y:.2})"));
    html! {
        text x=(Length(x)) y=(Length(y)) font-size=(Length(font.size)) fill=(font.color)
            font-weight=[font.bold.then_some("bold")] text-anchor=[anchor] transform=[turn] { (text) }
    }
}

/// A number of pixels, to a hundredth.
struct Length(f32);

impl Render for Length {
    fn render_to(&self, buffer: &mut String) {
        // Most lengths are whole, and a large plot has millions: integers print several times faster.
        let value = (self.0 * 100.0).round() / 100.0;
        if value.fract() == 0.0 { (value as i32).render_to(buffer) } else { value.render_to(buffer) }
    }
}

struct Polyline<'a>(&'a [Point]);

impl Render for Polyline<'_> {
    fn render_to(&self, buffer: &mut String) {
        for (index, &(x, y)) in self.0.iter().enumerate() {
            buffer.push(if index == 0 { 'M' } else { ' ' });
            Length(x).render_to(buffer);
            buffer.push(',');
            Length(y).render_to(buffer);
        }
    }
}

impl Render for Rgb {
    fn render_to(&self, buffer: &mut String) {
        buffer.push_str(&format!("#{:06x}", self.0));
    }
}
