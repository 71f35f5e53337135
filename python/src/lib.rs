//! The Python module `wangbench`. It converts values and calls the library, and decides nothing itself.
//!
//! Doc comments on classes and methods are what Python's `help` shows. Their types are in `wangbench.pyi`.

mod arguments;
mod arrays;
mod colors;
mod conditions;
mod counting;
mod errors;
mod files;
mod generate;
mod picture;
mod problem;
mod proofs;
mod result;
mod settings;
mod tile_set;
mod tilings;
mod values;
mod work;

/// Fast Wang-tiling solvers, with a check for every answer.
///
/// A position is (x, y), counted from the top left, so y points down. A tiling is an array [y, x].
#[pyo3::pymodule(name = "wangbench")]
mod module {
    #[pymodule_export]
    use crate::{
        generate::generate, picture::Picture, problem::Problem, result::Result, tile_set::TileSet,
        tilings::Tilings,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "the name is Python's")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
