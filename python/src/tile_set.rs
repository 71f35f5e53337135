//! The class `TileSet`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyMapping, PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, intern};
use wangbench::input::{InputCause, read_tile_set};
use wangbench::plane::{self, Class};
use wangbench::solver::Options;
use wangbench::solver::optimized::Solver;
use wangbench::wang::{self, Color, ProblemFileError, Tile};

use crate::arguments::{Integer, deadline};
use crate::arrays::to_array;
use crate::colors::{Colors, Palette};
use crate::errors::{bad_input, incomplete, refused, wrong_evidence};
use crate::picture::{self, Picture};
use crate::work::Work;
use crate::{files, values};

/// A list of Wang tiles: the name of a built-in set, the path of a file, or four colours for each tile.
///
/// A colour is any hashable object but None, and a word of four letters is a tile.
/// `order` names the sides that the four colours stand for: "NESW" unless stated, and "ENWS" for slabbe.
/// `weights` has a positive number for each tile, and steers a solve with a seed.
/// Its items are tuples (north, east, south, west).
#[pyclass(module = "wangbench", frozen, sequence)]
pub struct TileSet {
    /// Keeps the set's tables from one problem to the next.
    pub solver: Solver,
    pub palette: Palette,
}

#[pymethods]
impl TileSet {
    #[new]
    #[pyo3(signature = (tiles, order=None, weights=None))]
    pub fn new(
        tiles: &Bound<'_, PyAny>,
        order: Option<&Bound<'_, PyString>>,
        weights: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let (mut tiles, palette) = read(tiles, order)?;
        if let Some(weights) = weights {
            let weighted = tiles.with_weights(read_weights(weights)?);
            tiles = weighted.map_err(|cause| bad_input(ProblemFileError::Weights(cause)))?;
        }
        Ok(Self::of(&tiles, palette))
    }

    /// The weight of each tile, or None.
    #[getter]
    fn weights(&self) -> Option<&[f64]> {
        self.tiles().weights()
    }

    /// Each pattern of this size that lies in the middle of some tiling with `radius` more cells on every
    /// side, in no particular order. Raises TimeoutError after `timeout` seconds.
    #[pyo3(signature = (width, height, radius, *, timeout=None))]
    fn patterns<'py>(
        &self,
        py: Python<'py>,
        width: Integer<'py>,
        height: Integer<'py>,
        radius: Integer<'py>,
        timeout: Option<f64>,
    ) -> PyResult<Bound<'py, PyList>> {
        /// What an array and its place in the list take beside the cells, rounded up.
        const BYTES_PER_ARRAY: u64 = 256;
        /// The patterns of about this many bytes are found without the interpreter's lock, and then made arrays.
        const BYTES_PER_BATCH: u64 = 1 << 20;
        let (width, height) = (width.within("width", 1..=u32::MAX)?, height.within("height", 1..=u32::MAX)?);
        let (radius, work) =
            (radius.within("radius", 0..=u32::MAX)?, Work::new(Options::until(deadline(timeout)?)));
        let mut patterns = plane::patterns(self.tiles(), width, height, radius, work.options())
            .map_err(|cause| bad_input(format_args!("width, height and radius: {cause}")))?;
        let bytes_each = BYTES_PER_ARRAY + size_of::<i16>() as u64 * u64::from(width) * u64::from(height);
        let batch_len = BYTES_PER_BATCH.div_ceil(bytes_each) as usize;
        let (arrays, mut claim) = (PyList::empty(py), work.options().memory().claim(0).map_err(refused)?);
        loop {
            let batch = work.run(py, |_| patterns.by_ref().take(batch_len).collect::<Result<Vec<_>, _>>())?;
            let batch = batch.map_err(incomplete)?;
            claim.resize(bytes_each * (arrays.len() + batch.len()) as u64).map_err(refused)?;
            py.check_signals()?;
            batch.iter().try_for_each(|pattern| arrays.append(to_array(py, pattern)?))?;
            if batch.len() < batch_len {
                return Ok(arrays);
            }
        }
    }

    /// Whether the set is "periodic" or "finite", or else "unknown" after `timeout` seconds.
    ///
    /// With `evidence`, the dict also has the torus or the largest square as "tiling", and for a finite set
    /// the "proof" that the next square has none.
    #[pyo3(signature = (timeout=10.0, *, evidence=false), text_signature = "($self, timeout=10, *, evidence=False)")]
    fn classify<'py>(
        &self,
        py: Python<'py>,
        timeout: Option<f64>,
        evidence: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let work = Work::new(Options::until(deadline(timeout)?));
        let class =
            work.run(py, |options| plane::classify(self.tiles(), options))?.map_err(wrong_evidence)?;
        let facts =
            py.import(intern!(py, "json"))?.call_method1(intern!(py, "loads"), (class.to_string(),))?;
        if evidence {
            facts.set_item("tiling", class.tiling().map(|tiling| to_array(py, tiling)).transpose()?)?;
            if let Class::Finite { proof, .. } = &class {
                facts.set_item("proof", files::to_bytes(py, proof.as_bytes())?)?;
            }
        }
        Ok(facts)
    }

    /// Writes the set as a problem file without a size.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        files::save(py, &path, |out| self.tiles().write_json(out))
    }

    /// Draws the numbered tiles. See Picture for the keywords of `style`.
    #[pyo3(signature = (**style))]
    fn picture(&self, py: Python<'_>, style: Option<&Bound<'_, PyDict>>) -> PyResult<Picture> {
        let style = picture::style(style)?;
        Picture::draw(py, || wangbench::picture::Picture::of_tile_set_in(self.tiles(), &style))
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        self.picture(py, None)?._repr_svg_(py)
    }

    fn __len__(&self) -> usize {
        self.tiles().len()
    }

    fn __getitem__<'py>(&self, py: Python<'py>, index: isize) -> PyResult<Bound<'py, PyTuple>> {
        let start = if index < 0 { self.tiles().len() } else { 0 };
        let tile = start.checked_add_signed(index).and_then(|index| self.tiles().tiles().get(index));
        self.colors_of(py, tile.ok_or_else(|| PyIndexError::new_err(format!("there is no tile {index}")))?)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.to_list(py)?.try_iter()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.tiles() == other.tiles()
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.tiles().tiles().hash(&mut hasher);
        hasher.finish()
    }

    fn __repr__(&self) -> String {
        format!("<wangbench.TileSet: {} tiles, {} colours>", self.tiles().len(), self.tiles().color_count())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        Ok((py.get_type::<Self>(), (self.to_list(py)?, py.None(), self.weights()).into_pyobject(py)?))
    }
}

impl TileSet {
    pub fn of(tiles: &wang::TileSet, palette: Palette) -> Self {
        Self { solver: Solver::new(&tiles.clone().plain()), palette }
    }

    pub fn tiles(&self) -> &wang::TileSet {
        self.solver.tiles()
    }

    fn to_list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let tiles = self.tiles().tiles().iter().map(|tile| self.colors_of(py, tile));
        PyList::new(py, tiles.collect::<PyResult<Vec<_>>>()?)
    }

    fn colors_of<'py>(&self, py: Python<'py>, tile: &Tile) -> PyResult<Bound<'py, PyTuple>> {
        let named = |color: Color| {
            self.palette.object(py, self.tiles().color_name(color).expect("the colour is on a tile"))
        };
        let [north, east, south, west] = tile.map(named);
        PyTuple::new(py, [north?, east?, south?, west?])
    }
}

/// Reads no more weights than it takes to see that there are too many, since an iterator may be endless.
fn read_weights(weights: &Bound<'_, PyAny>) -> PyResult<Vec<f64>> {
    let items = weights.try_iter().ok().filter(|_| weights.cast::<PyMapping>().is_err());
    let Some(items) = items else { return values::read("weights", weights) };
    let items = items.take(wang::MAX_TILES + 1).collect::<PyResult<Vec<_>>>()?;
    values::read("weights", PyList::new(weights.py(), items)?.as_any())
}

fn read(
    source: &Bound<'_, PyAny>,
    order: Option<&Bound<'_, PyString>>,
) -> PyResult<(wang::TileSet, Palette)> {
    let py = source.py();
    match (source.cast::<TileSet>(), order) {
        (Ok(set), None) => return Ok((set.get().tiles().clone(), set.get().palette.copy(py)?)),
        (Ok(_), Some(_)) => return Err(bad_input(InputCause::NeedlessOrder)),
        (Err(_), _) => {}
    }
    let palette = Palette::new(py);
    if let Ok(name) = source.extract::<PathBuf>() {
        let parse = |order: &Bound<'_, PyString>| {
            order.to_str()?.parse().map_err(|_| bad_input(ProblemFileError::BadOrder))
        };
        let order = order.map(parse).transpose()?;
        return Ok((py.detach(|| read_tile_set(&name, order)).map_err(refused)?, palette));
    }
    let keys = [(intern!(py, "tiles"), source.clone()), (intern!(py, "order"), order.into_bound_py_any(py)?)];
    let keys = keys.into_iter().map(|(key, value)| (key.as_any().clone(), value));
    let colors = Colors { palette: &palette, tiles: None };
    Ok((wang::TileSet::from_keys(values::object(keys, Some(colors)))?, palette))
}
