//! The holes, pins and prescribed colours of a problem, in the forms that its keywords take.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use wangbench::solver::Memory;
use wangbench::wang::{Problem, Region};

use crate::colors::Palette;
use crate::errors::{bad_input, refused};

/// Refuses to make so many entries, each with a tuple as its key, and so many further numbers, unless they fit.
/// PyO3 panics if Python cannot allocate a tuple or a number.
fn check_memory(entries: u64, numbers: u64) -> PyResult<()> {
    const BYTES_PER_ENTRY: u64 = 320;
    const BYTES_PER_NUMBER: u64 = 40;
    Memory::default().claim(entries * BYTES_PER_ENTRY + numbers * BYTES_PER_NUMBER).map(drop).map_err(refused)
}

pub fn holes<'py>(py: Python<'py>, region: &Region) -> PyResult<Bound<'py, PyList>> {
    check_memory(region.positions() - region.active_cells(), 0)?;
    let holes = PyList::empty(py);
    for run in region.holes() {
        (run.x..run.x + run.len).try_for_each(|x| holes.append((x, run.y)))?;
    }
    Ok(holes)
}

pub fn pins<'py>(py: Python<'py>, region: &Region) -> PyResult<Bound<'py, PyDict>> {
    check_memory(region.pins().len() as u64, region.pins().iter().map(|pin| pin.tiles.len() as u64).sum())?;
    let pins = PyDict::new(py);
    region.pins().iter().try_for_each(|pin| pins.set_item((pin.x, pin.y), &*pin.tiles))?;
    Ok(pins)
}

pub fn edges<'py>(
    py: Python<'py>,
    Problem { tiles, region }: &Problem,
    palette: &Palette,
) -> PyResult<Bound<'py, PyDict>> {
    check_memory(region.edges().iter().map(|run| u64::from(run.len)).sum(), 0)?;
    let edges = PyDict::new(py);
    for (x, y, side, color) in region.colored_sides() {
        let key = (x, y, side.to_string()).into_pyobject(py)?;
        let color = palette.object(py, region.color_name(tiles, color).unwrap_or("on no tile"))?;
        if let Some(other) = edges.get_item(&key)?
            && other.ne(&color)?
        {
            return Err(bad_input(format_args!(
                "the {side} side of ({x}, {y}) has two colours, {other} and {color}"
            )));
        }
        edges.set_item(key, color)?;
    }
    Ok(edges)
}
