//! Colours that are any hashable objects. The library knows colours by their names, so each object gets one.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyString};
use wangbench::wang::{MAX_COLORS, TileSet};

/// The names of a set's colours that are neither strings nor integers, such as slabbe's tuples and rationals.
pub struct Palette {
    names: Py<PyDict>,
    objects: Py<PyDict>,
}

impl Palette {
    pub fn new(py: Python<'_>) -> Self {
        Self { names: PyDict::new(py).unbind(), objects: PyDict::new(py).unbind() }
    }

    /// A palette that learns more colours without changing this one.
    pub fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        Ok(Self {
            names: self.names.bind(py).copy()?.unbind(),
            objects: self.objects.bind(py).copy()?.unbind(),
        })
    }

    pub fn is_empty(&self, py: Python<'_>) -> bool {
        self.names.bind(py).is_empty()
    }

    /// The name of a colour. Objects have the same name if they are equal, so a whole number of any type is named
    /// as that integer. Any other is named as it prints, with primes if an unequal one prints the same.
    fn name_of(&self, color: &Bound<'_, PyAny>) -> PyResult<String> {
        let py = color.py();
        let (names, objects) = (self.names.bind(py), self.objects.bind(py));
        if let Some(name) = names.get_item(color)? {
            return name.extract();
        }
        if let Ok(integer) = py.get_type::<PyInt>().call1((color,))
            && (color.hasattr("__index__")? || integer.eq(color)?)
        {
            return Ok(integer.str()?.to_str()?.to_owned());
        }
        let mut name = color.str()?.to_str()?.to_owned();
        while objects.contains(&name)? {
            name.push('\'');
        }
        // Past the limit of a set, a colour is on no tile, and which of those it is makes no difference.
        if names.len() <= MAX_COLORS {
            names.set_item(color, &name)?;
            objects.set_item(&name, color)?;
        }
        Ok(name)
    }

    /// Whether `color` has been given a name.
    fn knows(&self, color: &Bound<'_, PyAny>) -> bool {
        self.names.bind(color.py()).contains(color).unwrap_or(false)
    }

    /// The colour with this name. As in a file, a name that spells an integer is that integer.
    pub fn object<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let text = PyString::new(py, name);
        match (self.objects.bind(py).get_item(&text)?, name.parse::<i64>()) {
            (Some(object), _) => Ok(object),
            (None, Ok(number)) if number.to_string() == name => number.into_bound_py_any(py),
            (None, _) => Ok(text.into_any()),
        }
    }
}

/// What is known of the colours while keywords are read.
#[derive(Clone, Copy)]
pub struct Colors<'a> {
    /// It names each colour that is met.
    pub palette: &'a Palette,
    /// The tiles, if they are known already.
    pub tiles: Option<&'a TileSet>,
}

/// What a value stands for, as far as that decides where its colours are. A tuple can be a list or a colour.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// An object with the keys of a problem or an edge, or a list of such.
    Keys(Colors<'a>),
    Tiles(Colors<'a>),
    Tile(Colors<'a>),
    /// A colour, or a list of colours and `None`.
    Side(Colors<'a>),
    Color(Colors<'a>),
    Other,
}

impl Role<'_> {
    pub fn of_items(self) -> Self {
        match self {
            Self::Keys(_) => self,
            Self::Tiles(colors) => Self::Tile(colors),
            Self::Tile(colors) | Self::Side(colors) => Self::Color(colors),
            Self::Color(_) | Self::Other => Self::Other,
        }
    }

    pub fn of_key(self, key: &str) -> Self {
        match (self, key) {
            (Self::Keys(colors), "tiles") => Self::Tiles(colors),
            (Self::Keys(colors), "north" | "east" | "south" | "west") => Self::Side(colors),
            (Self::Keys(colors), "border" | "color") => Self::Color(colors),
            (Self::Keys(_), "edges") => self,
            _ => Self::Other,
        }
    }

    /// The name of `value`, if it is a colour here. It is no string and no plain integer.
    pub fn color_name(self, value: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
        let (Self::Side(Colors { palette, tiles }) | Self::Color(Colors { palette, tiles })) = self else {
            return Ok(None);
        };
        // NaN marks a missing value, and equals no colour, not even itself.
        if value.hash().is_err() || value.ne(value)? {
            return Ok(None);
        }
        if matches!(self, Self::Side(_)) && value.hasattr(pyo3::intern!(value.py(), "__iter__"))? {
            let printed = value.str()?.to_str()?.to_owned();
            if !palette.knows(value) && tiles.is_none_or(|tiles| tiles.color(&printed).is_none()) {
                return Ok(None);
            }
        }
        palette.name_of(value).map(Some)
    }
}
