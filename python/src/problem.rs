//! The class `Problem`.

use std::ffi::CString;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping, PyString};
use pyo3::{IntoPyObjectExt, intern};
use wangbench::formula::Formula;
use wangbench::input::{Input, InputError};
use wangbench::oracle::cnf::Cnf;
use wangbench::proof::Minimality;
use wangbench::solver::Options;
use wangbench::wang::{self, Region, Tiling};

use crate::arguments::{self, Integer, deadline};
use crate::arrays::{self, to_tiling};
use crate::colors::{Colors, Palette};
use crate::errors::{bad_input, refused};
use crate::picture::{self, Picture};
use crate::result::Result;
use crate::tile_set::TileSet;
use crate::tilings::Tilings;
use crate::{conditions, counting, files, proofs, values};

/// A tile set and a region to cover. It has a keyword for each key of a problem file.
///
/// `tiles` is a TileSet, or what makes one with `order` and `weights`. `wrap` is "x", "y" or "xy".
/// `north`, `east`, `south` and `west` are a colour, or a list of colours and None. `holes` lists positions
/// (x, y). `edges` is a dict {(x, y, side): colour}, and `pins` a dict {(x, y): [tile numbers]}.
/// `border` is the colour of every side that faces a hole or the outside.
///
/// `board`, a list of rows such as "##.#", can take the place of `width`, `height` and `holes`. The place of `tiles`
/// can be taken by `pieces`, a list such as ["L3", "###/.#."], or by `symbols` such as ".o" with `forbidden` patterns
/// such as ["oo", "o/o"] and rows of `given` symbols.
#[pyclass(module = "wangbench", frozen)]
pub struct Problem {
    /// The tile set. For pieces or symbols, these are the plain tiles that tilings refer to.
    #[pyo3(get)]
    pub tiles: Py<TileSet>,
    pub inner: wang::Problem,
    /// What the region was made from, if anything.
    pub formula: Option<Formula>,
    comment: String,
    /// For a core: "minimal" if no cell, pin or colour can be dropped, "pins" if no pin can, and
    /// otherwise "unknown". It is None for any other problem.
    #[pyo3(get)]
    minimality: Option<&'static str>,
}

#[pymethods]
impl Problem {
    #[new]
    #[pyo3(
        signature = (tiles=None, width=None, height=None, *, order=None, weights=None, comment=None, **keys),
        text_signature = "(tiles=None, width=None, height=None, *, order=None, weights=None, pieces=None, \
                          symbols=None, forbidden=None, given=None, board=None, wrap=None, border=None, north=None, \
                          east=None, south=None, west=None, holes=None, edges=None, pins=None, comment=None)"
    )]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new<'py>(
        py: Python<'py>,
        tiles: Option<&Bound<'py, PyAny>>,
        width: Option<Bound<'py, PyAny>>,
        height: Option<Bound<'py, PyAny>>,
        order: Option<&Bound<'py, PyString>>,
        weights: Option<&Bound<'py, PyAny>>,
        comment: Option<String>,
        keys: Option<Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let mut named = vec![(intern!(py, "width"), width), (intern!(py, "height"), height)];
        let set = match (tiles.map(|tiles| (tiles, tiles.cast::<TileSet>())), order, weights) {
            (Some((_, Ok(set))), None, None) => Some(set.clone().unbind()),
            (Some((tiles, _)), ..) => Some(Py::new(py, TileSet::new(tiles, order, weights)?)?),
            (None, ..) => {
                let order = order.map(|order| order.as_any().clone());
                named.extend([(intern!(py, "order"), order), (intern!(py, "weights"), weights.cloned())]);
                None
            }
        };
        let named = named.into_iter().filter_map(|(key, value)| Some((key.as_any().clone(), value?)));
        let palette = set.as_ref().map_or(Ok(Palette::new(py)), |set| set.get().palette.copy(py))?;
        let colors = Colors { palette: &palette, tiles: set.as_ref().map(|set| set.get().tiles()) };
        let keys = values::object(named.chain(keys.into_iter().flatten()), Some(colors));
        let input = Input::Problem(wang::Problem::from_keys(colors.tiles, keys)?);
        warn_of(py, &input)?;
        let inner = input.into_problem().map_err(refused)?;
        let tiles = set.map_or_else(|| Py::new(py, TileSet::of(&inner.tiles, palette)), Ok)?;
        Ok(Self { tiles, inner, formula: None, comment: comment.unwrap_or_default(), minimality: None })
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

    /// Writes a problem file, with the pieces, symbols or border that the problem was stated by.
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

    /// The joined axes: "x", "y", "xy" or None.
    #[getter]
    fn wrap(&self) -> Option<&'static str> {
        self.inner.region.wrap().name()
    }

    /// The positions (x, y) that take no tile, in reading order.
    #[getter]
    fn holes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        conditions::holes(py, &self.inner.region)
    }

    /// A dict {(x, y): [tile numbers]} of the pinned cells. A given symbol is a pin to its tiles.
    #[getter]
    fn pins<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        conditions::pins(py, &self.inner.region)
    }

    /// A dict {(x, y, side): colour} of all prescribed colours, with those of the box's sides and the border.
    #[getter]
    fn edges<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        conditions::edges(py, &self.inner, &self.tiles.get().palette)
    }

    /// The same problem in plain tiles and prescribed colours, as the command `wangbench reduce` prints it.
    fn reduce(&self, py: Python<'_>) -> PyResult<Self> {
        let file = files::in_memory(py, |out| self.inner.write_json(out))?;
        let input = py.detach(|| Input::from_bytes(Path::new("<reduced>"), &file.bytes)).map_err(refused)?;
        Self::of_input(py, input, String::new())?.with_colors_of(self.tiles.bind(py))
    }

    /// Verifies a tiling, and numbers its placed pieces from 0 in reading order: an array [y, x] with -1 at holes.
    fn pieces_of<'py>(&self, tiling: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        arrays::piece_numbers(tiling.py(), &self.inner, &to_tiling(tiling)?)
    }

    /// Verifies a tiling, and gives its symbols: an array [y, x] of characters, with a space at holes.
    fn symbols_of<'py>(&self, tiling: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        if !self.has_symbols() {
            return Err(bad_input("this problem has no `symbols`"));
        }
        arrays::symbols(tiling.py(), &self.inner, &to_tiling(tiling)?)
    }

    /// Verifies a tiling, and gives a line for each row: the symbols, or letters that differ where pieces touch.
    fn text_of<'py>(&self, tiling: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyString>> {
        self.text(tiling.py(), &to_tiling(tiling)?)
    }

    /// Finds a verified tiling, shows that there is none, or gives up after `timeout` seconds.
    ///
    /// A `seed` asks for a varied tiling: the same for the same seed on one thread, unless memory is short.
    /// With `proof`, the answer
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

    /// The exact number of tilings, or `limit` if there are more. One other keyword may take the place of `limit`.
    ///
    /// `each_height` gives a dict {height: count}. `by` lists tiles, pieces or symbols by number, and gives a dict
    /// {k: the tilings that use them k times}. `weighted` gives the sum of the tilings' weights: an int if all weights
    /// are integers, and otherwise a Decimal. `shard=(i, n)` gives one share as bytes, and `merge` takes all shares, as
    /// bytes or paths, and gives the count.
    ///
    /// Raises TimeoutError after `timeout` seconds, and MemoryError if the region is too large to count.
    #[pyo3(
        signature = (*, limit=None, each_height=false, by=None, weighted=false, shard=None, merge=None, timeout=None, threads=None, memory_limit_mib=None),
        text_signature = "($self, *, limit=None, each_height=False, by=None, weighted=False, shard=None, merge=None, \
                          timeout=None, threads=1, memory_limit_mib=None)"
    )]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn count<'py>(
        &self,
        py: Python<'py>,
        limit: Option<Integer<'py>>,
        each_height: bool,
        by: Option<Bound<'py, PyAny>>,
        weighted: bool,
        shard: Option<(Integer<'py>, Integer<'py>)>,
        merge: Option<Bound<'py, PyAny>>,
        timeout: Option<f64>,
        threads: Option<Integer<'py>>,
        memory_limit_mib: Option<Integer<'py>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let options = counting::limits(timeout, threads, memory_limit_mib)?;
        counting::Question { limit, each_height, by, weighted, shard, merge }.answer(py, self, options)
    }

    /// A list of `number` verified random tilings, each with a probability exactly in proportion to its weight.
    ///
    /// Where that raises MemoryError, `sweeps` draws them from a Markov chain, with so many sweeps before each. Those
    /// are neither exact nor independent. Raises ValueError if there is no tiling.
    #[pyo3(
        signature = (*, seed=None, number=None, sweeps=None, timeout=None, threads=None, memory_limit_mib=None),
        text_signature = "($self, *, seed=0, number=1, sweeps=None, timeout=None, threads=1, memory_limit_mib=None)"
    )]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn sample<'py>(
        &self,
        py: Python<'py>,
        seed: Option<Integer<'py>>,
        number: Option<Integer<'py>>,
        sweeps: Option<Integer<'py>>,
        timeout: Option<f64>,
        threads: Option<Integer<'py>>,
        memory_limit_mib: Option<Integer<'py>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let seed = seed.map(|seed| seed.within("seed", 0..=u64::MAX)).transpose()?;
        let number = number.map_or(Ok(1), |number| number.within("number", 0..=usize::MAX))?;
        let sweeps =
            sweeps.map(|sweeps| sweeps.within("sweeps", NonZeroU64::MIN..=NonZeroU64::MAX)).transpose()?;
        let options = Options { seed, ..counting::limits(timeout, threads, memory_limit_mib)? };
        counting::draw(py, &self.inner, (number, sweeps), options)
    }

    /// The problem as DIMACS CNF. With `exact` it has one model for each tiling, for a model counter.
    #[pyo3(signature = (*, exact=false))]
    fn export<'py>(&self, py: Python<'py>, exact: bool) -> PyResult<Bound<'py, PyString>> {
        let encode = if exact { Cnf::exact } else { Cnf::new };
        let cnf = encode(&self.inner.tiles, &self.inner.region).map_err(bad_input)?;
        files::in_memory(py, |out| cnf.write_dimacs(out))?.to_text(py)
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
        proofs::read(proof, |text, options| proofs::check(&self.inner, text, options))
    }

    /// Checks a proof, and returns a problem with as few of the cells, colours and pins as still leave no tiling.
    /// It solves again for about `shrink_seconds` at most to drop more, and `minimality` says how far it came.
    #[pyo3(signature = (proof, *, shrink_seconds=None), text_signature = "($self, proof, *, shrink_seconds=20)")]
    fn core(&self, proof: &Bound<'_, PyAny>, shrink_seconds: Option<f64>) -> PyResult<Self> {
        let core = proofs::core(&self.inner, proof, shrink_seconds)?;
        let minimality = Some(match core.minimality {
            Minimality::Minimal => "minimal",
            Minimality::Pins => "pins",
            _ => "unknown",
        });
        Ok(Self { minimality, ..Self::of(self.tiles.clone_ref(proof.py()), core.region) })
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

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        self.draw(py, None, None, None)?._repr_svg_(py)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.inner == other.inner
    }

    fn __repr__(&self) -> String {
        let wang::Problem { tiles, region } = &self.inner;
        let rules = tiles.translation().map(|translation| translation.rules());
        let (items, noun) = rules.map_or((tiles.len(), "tile"), |rules| (rules.item_count(), rules.noun()));
        let counted =
            |count: u64, noun: &str| format!(", {count} {noun}{}", if count == 1 { "" } else { "s" });
        let mut text = format!("{}×{}{}", self.width(), self.height(), counted(items as u64, noun));
        let edges =
            if rules.is_some() { 0 } else { region.edges().iter().map(|run| u64::from(run.len)).sum() };
        let holes = region.positions() - region.active_cells();
        for (count, noun) in [(holes, "hole"), (region.pins().len() as u64, "pin"), (edges, "edge")] {
            text.extend((count > 0).then(|| counted(count, noun)));
        }
        format!("<wangbench.Problem: {text}>")
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let file = files::in_memory(py, |out| match &self.formula {
            Some(formula) => write!(out, "{formula}"),
            None => self.inner.write_stated_json("", out),
        })?;
        // The text has only the names of colours that are objects.
        let tiles = Some(&self.tiles).filter(|tiles| !tiles.get().palette.is_empty(py));
        (py.get_type::<Self>().getattr("_unpickle")?, (file.to_text(py)?, &self.comment, tiles))
            .into_bound_py_any(py)
    }

    #[staticmethod]
    fn _unpickle(
        py: Python<'_>,
        text: &str,
        comment: String,
        tiles: Option<&Bound<'_, TileSet>>,
    ) -> PyResult<Self> {
        let input =
            py.detach(|| Input::from_bytes(Path::new("<pickle>"), text.as_bytes())).map_err(refused)?;
        let problem = Self::of_input(py, input, comment)?;
        match tiles {
            Some(tiles) => problem.with_colors_of(tiles),
            None => Ok(problem),
        }
    }
}

fn warn_of(py: Python<'_>, input: &Input) -> PyResult<()> {
    let Some(warning) = input.warning() else { return Ok(()) };
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(warning)?, 1)
}

impl Problem {
    fn of(tiles: Py<TileSet>, region: Region) -> Self {
        let inner = wang::Problem { tiles: tiles.get().tiles().clone(), region };
        Self { tiles, inner, formula: None, comment: String::new(), minimality: None }
    }

    pub fn of_input(py: Python<'_>, input: Input, comment: String) -> PyResult<Self> {
        let formula = if let Input::Formula(formula) = &input { Some(formula.clone()) } else { None };
        let inner = py.detach(|| input.into_problem()).map_err(refused)?;
        Ok(Self {
            tiles: Py::new(py, TileSet::of(&inner.tiles, Palette::new(py)))?,
            inner,
            formula,
            comment,
            minimality: None,
        })
    }

    /// The same problem, whose colours are again the objects that `other` has under their names.
    fn with_colors_of(self, other: &Bound<'_, TileSet>) -> PyResult<Self> {
        let tiles = TileSet::of(&self.inner.tiles, other.get().palette.copy(other.py())?);
        Ok(Self { tiles: Py::new(other.py(), tiles)?, ..self })
    }

    fn read(
        py: Python<'_>,
        name: &Path,
        read: impl FnOnce(&Path) -> std::result::Result<Input, InputError> + Send,
    ) -> PyResult<Self> {
        let input = py.detach(|| read(name)).map_err(refused)?;
        warn_of(py, &input)?;
        Self::of_input(py, input, String::new())
    }

    pub fn has_symbols(&self) -> bool {
        self.inner.tiles.translation().is_some_and(|translation| translation.shift().is_some())
    }

    pub fn text<'py>(&self, py: Python<'py>, tiling: &Tiling) -> PyResult<Bound<'py, PyString>> {
        let characters = py.detach(|| self.inner.characters(tiling)).map_err(refused)?;
        files::in_memory(py, |out| characters.write(0..self.width(), 0..self.height(), out))?.to_text(py)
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
