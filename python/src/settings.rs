//! The keywords that switch the solver's methods off and change its options.

use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString};
use wangbench::solver::{Method, Settings};

use crate::errors::bad_input;

/// The shipped settings with the changes that `only`, `without` and `options` ask for.
pub fn read(
    only: Option<&Bound<'_, PyAny>>,
    without: Option<&Bound<'_, PyAny>>,
    options: Option<&Bound<'_, PyMapping>>,
) -> PyResult<Settings> {
    let mut settings = Settings::default();
    if let Some(options) = options {
        for (name, value) in options.items()?.extract::<Vec<(String, f64)>>()? {
            settings.set(&name, &value.to_string()).map_err(bad_input)?;
        }
    }
    if let Some(only) = only {
        settings = settings.only(&methods(only)?);
    }
    if let Some(without) = without {
        settings = settings.without(&methods(without)?);
    }
    Ok(settings)
}

/// Reads any collection of names, or one string of them with commas, as the command takes it.
fn methods(names: &Bound<'_, PyAny>) -> PyResult<Vec<Method>> {
    let names =
        if names.is_instance_of::<PyString>() { &names.call_method1("split", (",",))? } else { names };
    names.try_iter()?.map(|name| name?.extract::<String>()?.trim().parse().map_err(bad_input)).collect()
}
