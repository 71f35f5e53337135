//! The comparison runner, and the worker processes that it times.

mod error;
#[allow(dead_code)]
mod machine;
#[allow(dead_code)]
mod process;
#[allow(dead_code)]
mod programs;
pub mod records;
mod solve;
mod verdict;
pub mod worker;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

pub use error::Error;
pub use process::supervise;
pub use programs::Programs;
pub use solve::{SolveOptions, Witness, solve};

/// Writes a line to standard error, which may be closed.
fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes a file for a worker to read.
fn write_file(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let written = File::create(path).and_then(|mut file| contents(&mut file));
    written.map_err(Error::io(format_args!("cannot write {}", path.display())))
}
