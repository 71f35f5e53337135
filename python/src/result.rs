//! The class `Result`.

use std::fmt::Display;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyString};
use wangbench::check::proof::{Refusal, TooLarge};
use wangbench::plane::WrongEvidence;
use wangbench::reduction::read_assignment;
use wangbench::solver::{Contradiction, Options, Solution};
use wangbench::wang::{self, Answer, Tiling, verify_in_parallel};

use crate::arrays::{self, to_array, to_tiling};
use crate::errors::{bad_input, wrong_evidence};
use crate::picture::Picture;
use crate::problem::Problem;
use crate::work::Work;
use crate::{files, proofs};

/// What Problem.solve found. It is true if there is a tiling, and false if there is none.
#[pyclass(module = "wangbench", frozen)]
pub struct Result {
    /// The problem that was solved.
    #[pyo3(get)]
    problem: Py<Problem>,
    /// Why there is no answer, or None if there is one.
    #[pyo3(get)]
    reason: Option<String>,
    /// For a formula with a tiling, the checked value of each variable. Otherwise None.
    #[pyo3(get)]
    assignment: Option<Vec<bool>>,
    /// The checked proof that there is no tiling, as bytes, if one was asked for. Otherwise None.
    #[pyo3(get)]
    proof: Option<Py<PyBytes>>,
    answer: Answer,
    /// It is text after pickling, and until then is spelled out only when it is asked for.
    statistics: Box<dyn Display + Send + Sync>,
    /// Made when it is first asked for.
    array: PyOnceLock<Py<PyAny>>,
}

impl Result {
    pub fn solve(problem: Bound<'_, Problem>, options: Options) -> PyResult<Self> {
        let (py, Problem { tiles, inner, formula, .. }) = (problem.py(), problem.get());
        let solver = &tiles.get().solver;
        let (mut solution, checked) = Work::new(options).run(py, |options| {
            let solution = solver.solve_with(&inner.region, options);
            let checked = check(inner, &solution, options);
            (solution, checked)
        })?;
        let mut reason = solution.reason.map(|reason| reason.to_string());
        // A proof that cannot be checked within the limits shows nothing.
        if let Some(limit) = checked.map_err(wrong_evidence)? {
            (solution.answer, solution.proof, reason) = (Answer::Unknown, None, Some(limit));
        }
        let assignment =
            match (formula, &solution.answer) {
                (Some(formula), Answer::Sat(tiling)) => {
                    let values = read_assignment(tiling).filter(|values| formula.is_satisfied_by(values));
                    Some(values.ok_or_else(|| {
                        wrong_evidence("internal fault: an assignment that was found is wrong")
                    })?)
                }
                _ => None,
            };
        let Solution { answer, proof, statistics, .. } = solution;
        let proof =
            proof.map(|proof| files::to_bytes(py, proof.as_bytes()).map(Bound::unbind)).transpose()?;
        Ok(Self {
            problem: problem.unbind(),
            reason,
            assignment,
            proof,
            answer,
            statistics: Box::new(statistics),
            array: PyOnceLock::new(),
        })
    }

    fn found(&self) -> Option<&Tiling> {
        if let Answer::Sat(tiling) = &self.answer { Some(tiling) } else { None }
    }
}

/// Checks the tiling or the proof. Returns the limit that kept the checker from its end, if one did.
fn check(
    problem: &wang::Problem,
    solution: &Solution,
    options: &Options,
) -> std::result::Result<Option<String>, WrongEvidence> {
    if let Answer::Sat(tiling) = &solution.answer {
        verify_in_parallel(&problem.tiles, &problem.region, tiling, options.threads)?;
    }
    let Some(proof) = &solution.proof else { return Ok(None) };
    match proofs::check(problem, proof.as_bytes(), options) {
        Ok(()) => Ok(None),
        Err(Refusal::TooLarge(TooLarge::Stopped(reason))) => Ok(Some(reason.to_string())),
        Err(Refusal::TooLarge(limit)) => Ok(Some(limit.to_string())),
        Err(refusal) => Err(refusal.into()),
    }
}

#[pymethods]
impl Result {
    /// True, False, or None with a reason.
    #[getter]
    fn satisfiable(&self) -> Option<bool> {
        self.answer.is_satisfiable()
    }

    /// The verified tiling as an array [y, x] of int16, with -1 at holes, or None.
    #[getter]
    fn tiling(&self, py: Python<'_>) -> PyResult<Option<&Py<PyAny>>> {
        let array = |tiling| self.array.get_or_try_init(py, || to_array(py, tiling).map(Bound::unbind));
        self.found().map(array).transpose()
    }

    /// For a tiling of pieces, or of tiles with a border: the number of the placed piece at each cell, as an array
    /// [y, x] with -1 at holes. Otherwise None.
    #[getter]
    fn pieces<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let problem = &self.problem.get().inner;
        let tiling = self.found().filter(|_| problem.piece_outline().is_ok());
        tiling.map(|tiling| arrays::piece_numbers(py, problem, tiling)).transpose()
    }

    /// For a tiling of symbols: the symbol at each cell, as an array [y, x] with a space at holes. Otherwise None.
    #[getter]
    fn symbols<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let problem = self.problem.get();
        let tiling = self.found().filter(|_| problem.has_symbols());
        tiling.map(|tiling| arrays::symbols(py, &problem.inner, tiling)).transpose()
    }

    /// For a tiling of pieces or symbols, the lines that `wangbench render --text` prints. Otherwise None.
    #[getter]
    fn text<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyString>>> {
        let problem = self.problem.get();
        let tiling = self.found().filter(|_| problem.has_symbols() || problem.inner.piece_outline().is_ok());
        tiling.map(|tiling| problem.text(py, tiling)).transpose()
    }

    /// If there is no tiling for a plain cause, such as two pins that do not match, that cause. Otherwise None.
    #[getter]
    fn contradiction(&self) -> Option<String> {
        let wang::Problem { tiles, region } = &self.problem.get().inner;
        let found = matches!(self.answer, Answer::Unsat).then(|| Contradiction::find(tiles, region))??;
        Some(found.describe(tiles, region))
    }

    /// A table of the work that each method did.
    #[getter]
    fn statistics(&self) -> String {
        self.statistics.to_string()
    }

    /// Draws the tiling, or without one the region. `window` is (x, y, width, height). See Picture for `style`.
    #[pyo3(signature = (*, window=None, **style))]
    fn picture(
        &self,
        py: Python<'_>,
        window: Option<&Bound<'_, PyAny>>,
        style: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Picture> {
        self.problem.get().draw(py, self.found(), window, style)
    }

    /// Without a tiling, a notebook shows the verdict, which the empty region would hide.
    fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyString>>> {
        self.found().map(|_| self.picture(py, None, None)?._repr_svg_(py)).transpose()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        // The array that the user has may have been changed since.
        let tiling = self.found().map(|tiling| to_array(py, tiling)).transpose()?;
        let parts = (
            &self.problem,
            self.satisfiable(),
            tiling,
            &self.reason,
            &self.assignment,
            &self.proof,
            self.statistics(),
        );
        (py.get_type::<Self>().getattr("_unpickle")?, parts).into_bound_py_any(py)
    }

    #[staticmethod]
    fn _unpickle(
        problem: Py<Problem>,
        satisfiable: Option<bool>,
        tiling: Option<&Bound<'_, PyAny>>,
        reason: Option<String>,
        assignment: Option<Vec<bool>>,
        proof: Option<Py<PyBytes>>,
        statistics: String,
    ) -> PyResult<Self> {
        let answer = match (tiling, satisfiable) {
            (Some(tiling), _) => Answer::Sat(to_tiling(tiling)?),
            (None, Some(false)) => Answer::Unsat,
            (None, _) => Answer::Unknown,
        };
        let statistics = Box::new(statistics);
        Ok(Self { problem, reason, assignment, proof, answer, statistics, array: PyOnceLock::new() })
    }

    fn __bool__(&self) -> PyResult<bool> {
        let reason = self.reason.as_deref().unwrap_or_default();
        self.satisfiable()
            .ok_or_else(|| bad_input(format_args!("the result is neither true nor false: {reason}")))
    }

    fn __repr__(&self) -> String {
        let verdict = match self.answer {
            Answer::Sat(_) => "satisfiable",
            Answer::Unsat => "unsatisfiable",
            Answer::Unknown => "unknown",
        };
        let cause = self.reason.clone().or_else(|| self.contradiction()).map(|cause| format!(": {cause}"));
        format!("<wangbench.Result: {verdict}{}>", cause.unwrap_or_default())
    }
}
