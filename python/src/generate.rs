//! The function `generate`.

use pyo3::prelude::*;
use pyo3::types::PyString;
use wangbench::families::{Recipe, Size};
use wangbench::formula::{self, Family};
use wangbench::input::Input;

use crate::arguments::Integer;
use crate::errors::{bad_input, refused};
use crate::problem::Problem;
use crate::values;

/// The problem that the command `wangbench generate` prints: the same on every machine and in every release.
///
/// `family` is a name with its parameters, such as "pack:T4". `size` is (width, height), the side of a square, or
/// text such as "12x20". A family of formulas takes `variables` in place of `size`.
#[pyfunction]
#[pyo3(
    signature = (family, size=None, *, variables=None, seed=None),
    text_signature = "(family, size=None, *, variables=None, seed=0)"
)]
pub fn generate(
    py: Python<'_>,
    family: String,
    size: Option<&Bound<'_, PyAny>>,
    variables: Option<Integer<'_>>,
    seed: Option<Integer<'_>>,
) -> PyResult<Problem> {
    let seed = seed.map_or(Ok(0), |seed| seed.within("seed", 0..=u64::MAX))?;
    match (Family::named(&family), size, variables) {
        (Some(family), None, Some(variables)) => {
            let variables = variables.within("variables", 1..=usize::MAX)?;
            let formula = py.detach(|| formula::generate(family, variables, seed)).map_err(refused)?;
            Problem::of_input(py, Input::Formula(formula), String::new())
        }
        (None, Some(size), None) => {
            let recipe = Recipe { family, size: read_size(size)?, seed };
            // Reading the file numbers the colours as the commands do, so that their proofs hold here too.
            let file = py.detach(|| recipe.to_file()).map_err(refused)?;
            let input = py.detach(|| Input::from_bytes(recipe.family.as_ref(), &file)).map_err(refused)?;
            Problem::of_input(py, input, recipe.command())
        }
        (Some(_), ..) => {
            Err(bad_input(format_args!("{family} is a family of formulas: give variables, and no size")))
        }
        (None, ..) => Err(bad_input("a family of problems needs a size, and no variables")),
    }
}

fn read_size(size: &Bound<'_, PyAny>) -> PyResult<Size> {
    if let Ok(text) = size.cast::<PyString>() {
        return text.to_str()?.parse().map_err(refused);
    }
    let [width, height] = match size.extract::<Integer<'_>>() {
        Ok(side) => [side.within("size", 1..=u32::MAX)?; 2],
        Err(_) => values::read("size", size)?,
    };
    Ok(Size { width, height })
}
