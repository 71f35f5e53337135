//! The class `Picture`.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};
use serde::Deserialize;
use wangbench::picture::{self, Format, PictureError, Style, Window};

use crate::errors::{bad_input, refused};
use crate::{files, values};

/// A drawing, from the method `picture` of a TileSet, a Problem or a Result. A notebook shows it.
///
/// These keywords set its style. `title`, `rulers`, `legend` and `labels` can be False, and `tile_numbers` True.
/// `tile_size` is in pixels. `inks` is a dict from a colour, piece or symbol to "#rrggbb", "#rgb" or a basic name such as "red".
/// `show` is "tiles" or "pieces", to draw the cells otherwise than the problem states them.
#[pyclass(module = "wangbench", frozen)]
pub struct Picture(picture::Picture);

impl Picture {
    pub fn draw(
        py: Python<'_>,
        draw: impl FnOnce() -> Result<picture::Picture, PictureError> + Send,
    ) -> PyResult<Self> {
        py.detach(draw).map(Self).map_err(refused)
    }
}

#[pymethods]
impl Picture {
    /// The text of an SVG file.
    fn svg<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        files::in_memory(py, |out| self.0.write(Format::Svg, out))?.to_text(py)
    }

    /// The bytes of a PNG file.
    fn png<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        files::to_bytes(py, &files::in_memory(py, |out| self.0.write(Format::Png, out))?.bytes)
    }

    /// Writes a file whose name ends in .svg or .png.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let format = Format::of(&path).map_err(bad_input)?;
        files::save(py, &path, |out| self.0.write(format, out))
    }

    pub fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        files::in_memory(py, |out| self.0.write_inline_svg(out))?.to_text(py)
    }
}

pub fn style(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Style> {
    Ok(Style::deserialize(values::object(keywords.into_iter().flatten(), None))?)
}

pub fn window(numbers: &Bound<'_, PyAny>) -> PyResult<Window> {
    let [x, y, width, height] = values::read("window", numbers)?;
    Window::new(x, y, width, height).map_err(bad_input)
}
