//! The class `Problem`.

use std::path::{Path, PathBuf};

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyMapping, PyString};
use wangbench::count::{count_formula, count_with};
use wangbench::formula::Formula;
use wangbench::input::{Input, InputError};
use wangbench::solver::Options;
use wangbench::wang::{self, Region, Tiling};

use crate::arguments::{self, Integer, deadline};
use crate::arrays::to_tiling;
use crate::errors::{bad_input, uncounted};
use crate::picture::{self, Picture};
use crate::result::Result;
use crate::tile_set::TileSet;
use crate::tilings::Tilings;
use crate::work::Work;
use crate::{files, proofs, values};

/// A tile set and a region to cover. It has a keyword for each key of a problem file.
///
/// `tiles` is a TileSet, or what makes one with `order` and `weights`. `wrap` is "x", "y" or "xy".
/// `north`, `east`, `south` and `west` are a colour, or a list of colours and None. `holes` lists positions
/// (x, y). `edges` is a dict {(x, y, side): colour}, and `pins` a dict {(x, y): [tile numbers]}.
#[pyclass(module = "wangbench", frozen)]
pub struct Problem {
    /// The tile set.
    #[pyo3(get)]
    pub tiles: Py<TileSet>,
    pub inner: wang::Problem,
    /// What the region was made from, if anything.
    pub formula: Option<Formula>,
    comment: String,
}

#[pymethods]
impl Problem {
    #[new]
    #[pyo3(
        signature = (tiles, width, height, *, order=None, weights=None, comment=None, **keys),
        text_signature = "(tiles, width, height, *, order=None, weights=None, wrap=None, north=None, east=None, \
                          south=None, west=None, holes=None, edges=None, pins=None, comment=None)"
    )]
    fn new<'py>(
        tiles: &Bound<'py, PyAny>,
        width: Bound<'py, PyAny>,
        height: Bound<'py, PyAny>,
        order: Option<&Bound<'py, PyString>>,
        weights: Option<&Bound<'py, PyAny>>,
        comment: Option<String>,
        keys: Option<Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let py = tiles.py();
        let tiles = match (tiles.cast::<TileSet>(), order, weights) {
            (Ok(set), None, None) => set.clone().unbind(),
            _ => Py::new(py, TileSet::new(tiles, order, weights)?)?,
        };
        let size = [(intern!(py, "width"), width), (intern!(py, "height"), height)];
        let size = size.into_iter().map(|(key, value)| (key.as_any().clone(), value));
        let region = wang::Problem::from_keys(
            Some(tiles.get().tiles()),
            values::object(size.chain(keys.into_iter().flatten())),
        )?
        .region;
        Ok(Self { comment: comment.unwrap_or_default(), ..Self::of(tiles, region) })
    }

    /// Reads a problem file, or a .cm13 formula as its region.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        Self::read(py, &path, Input::read)
    }

    /// Like load, for the text of such a file.
    #[staticmethod]
    fn parse(py: Python<'_>, text: &str) -> PyResult<Self> {
        Self::read(py, Path::new("<text>"), |name| Input::from_bytes(name, text.as_bytes()))
    }

    /// Writes a problem file.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        files::save(py, &path, |out| self.inner.write_stated_json(&self.comment, out))
    }

    /// The number of columns.
    #[getter]
    fn width(&self) -> u32 {
        self.inner.region.width()
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> u32 {
        self.inner.region.height()
    }

    /// Finds a verified tiling, shows that there is none, or gives up after `timeout` seconds.
    ///
    /// A `seed` asks for a varied tiling: the same for the same seed on one thread. With `proof`, the answer
    /// is False only with a proof that the checker has accepted. `only` and `without` name methods, and
    /// `options` is a dict of numbers; the command `wangbench methods` lists both.
    #[pyo3(
        signature = (timeout=None, *, seed=None, threads=None, proof=false, only=None, without=None, options=None),
        text_signature = "($self, timeout=None, *, seed=None, threads=1, proof=False, only=None, without=None, options=None)"
    )]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn solve(
        this: Bound<'_, Self>,
        timeout: Option<f64>,
        seed: Option<Integer<'_>>,
        threads: Option<Integer<'_>>,
        proof: bool,
        only: Option<&Bound<'_, PyAny>>,
        without: Option<&Bound<'_, PyAny>>,
        options: Option<&Bound<'_, PyMapping>>,
    ) -> PyResult<Result> {
        let seed = seed.map(|seed| seed.within("seed", 0..=u64::MAX)).transpose()?;
        let threads = arguments::threads(threads)?;
        let settings = crate::settings::read(only, without, options)?;
        Result::solve(this, Options { seed, threads, proof, settings, ..Options::until(deadline(timeout)?) })
    }

    /// The exact number of tilings, or `limit` if there are more.
    ///
    /// Raises TimeoutError after `timeout` seconds, and MemoryError if the region is too large to count.
    #[pyo3(signature = (*, limit=None, timeout=None))]
    fn count<'py>(
        &self,
        py: Python<'py>,
        limit: Option<Integer<'py>>,
        timeout: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let limit = limit.map(|limit| limit.natural("limit")).transpose()?;
        let counted =
            Work::new(Options::until(deadline(timeout)?)).run(py, |options| match &self.formula {
                Some(formula) => count_formula(formula, limit.as_ref(), options.deadline),
                None => count_with(&self.inner.tiles, &self.inner.region, limit.as_ref(), options, |_| {}),
            })?;
        py.get_type::<PyInt>()
            .call_method1("from_bytes", (counted.map_err(uncounted)?.to_bytes_le(), "little"))
    }

    /// An iterator over the verified tilings, each once. It raises TimeoutError `timeout` seconds from now.
    #[pyo3(signature = (*, timeout=None))]
    fn tilings(this: Py<Self>, timeout: Option<f64>) -> PyResult<Tilings> {
        Ok(Tilings::new(this, Options::until(deadline(timeout)?)))
    }

    /// Checks a tiling. Raises ValueError with the first fault.
    fn verify(&self, tiling: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, tiling) = (tiling.py(), to_tiling(tiling)?);
        py.detach(|| wang::verify(&self.inner.tiles, &self.inner.region, &tiling)).map_err(bad_input)
    }

    /// Checks a proof that there is no tiling, given as bytes or as a path. Raises ValueError with the first
    /// step that fails.
    fn check_proof(&self, proof: &Bound<'_, PyAny>) -> PyResult<()> {
        proofs::read(proof, |text| proofs::check(&self.inner, text))
    }

    /// Checks a proof, and returns a problem with just the cells, colours and pins that it needs.
    fn core(&self, proof: &Bound<'_, PyAny>) -> PyResult<Self> {
        let region = proofs::read(proof, |text| proofs::core(&self.inner, text))?;
        Ok(Self::of(self.tiles.clone_ref(proof.py()), region))
    }

    /// Draws the region, or a tiling of it. `window` is (x, y, width, height). See Picture for `style`.
    #[pyo3(signature = (tiling=None, *, window=None, **style))]
    fn picture(
        &self,
        py: Python<'_>,
        tiling: Option<&Bound<'_, PyAny>>,
        window: Option<&Bound<'_, PyAny>>,
        style: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Picture> {
        self.draw(py, tiling.map(to_tiling).transpose()?.as_ref(), window, style)
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.draw(py, None, None, None)?._repr_svg_(py))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.inner == other.inner
    }

    fn __repr__(&self) -> String {
        format!("<wangbench.Problem: {}×{}, {} tiles>", self.width(), self.height(), self.inner.tiles.len())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        let text = match &self.formula {
            Some(formula) => formula.to_string(),
            None => {
                let mut json = Vec::new();
                self.inner.write_stated_json(&self.comment, &mut json)?;
                String::from_utf8(json).expect("JSON is text")
            }
        };
        Ok((py.get_type::<Self>().getattr("parse")?, (text,)))
    }
}

impl Problem {
    fn of(tiles: Py<TileSet>, region: Region) -> Self {
        let inner = wang::Problem { tiles: tiles.get().tiles().clone(), region };
        Self { tiles, inner, formula: None, comment: String::new() }
    }

    fn read(
        py: Python<'_>,
        name: &Path,
        read: impl FnOnce(&Path) -> std::result::Result<Input, InputError> + Send,
    ) -> PyResult<Self> {
        let input = py.detach(|| read(name)).map_err(bad_input)?;
        let formula = if let Input::Formula(formula) = &input { Some(formula.clone()) } else { None };
        let wang::Problem { tiles, region } =
            py.detach(|| input.into_problem()).map_err(|cause| bad_input(InputError::new(name, cause)))?;
        Ok(Self { formula, ..Self::of(Py::new(py, TileSet::from(&tiles))?, region) })
    }

    pub fn draw(
        &self,
        py: Python<'_>,
        tiling: Option<&Tiling>,
        window: Option<&Bound<'_, PyAny>>,
        style: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Picture> {
        let (window, style) = (window.map(picture::window).transpose()?, picture::style(style)?);
        Picture::draw(py, || match &self.formula {
            Some(formula) => wangbench::picture::Picture::of_formula_in(formula, tiling, window, &style),
            None => wangbench::picture::Picture::of_problem_in(&self.inner, tiling, window, &style),
        })
    }
}
