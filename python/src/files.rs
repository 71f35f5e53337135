//! Saving a file, or writing one into an object of Python.

use std::io::{self, Write};
use std::path::Path;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use wangbench::solver::{Claim, Memory};

use crate::errors::unwritten;

/// Writes what `contents` produces, without the interpreter's lock.
pub fn save(
    py: Python<'_>,
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
) -> PyResult<()> {
    // On Unix, a file is replaced whole or not at all.
    #[cfg(unix)]
    let write = || wangbench::output::OutputFile::prepare(path, &[])?.write(contents);
    #[cfg(not(unix))]
    let write = || contents(&mut std::fs::File::create(path)?);
    py.detach(write).map_err(|cause| unwritten(&cause, path))
}

/// What `contents` produces, without the interpreter's lock. It is a `MemoryError` if that does not fit.
pub fn in_memory(
    py: Python<'_>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
) -> PyResult<FileInMemory> {
    let mut file =
        FileInMemory { bytes: Vec::new(), claim: Memory::default().claim(0).map_err(io::Error::from)? };
    py.detach(|| contents(&mut file))?;
    Ok(file)
}

pub struct FileInMemory {
    pub bytes: Vec<u8>,
    /// It covers the bytes, and the copy that Python will make of them.
    claim: Claim,
}

impl FileInMemory {
    pub fn to_text<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        PyString::from_bytes(py, &self.bytes)
    }
}

impl Write for FileInMemory {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.claim.resize(2 * (self.bytes.len() + bytes.len()) as u64)?;
        self.bytes.try_reserve(bytes.len())?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A copy that raises `MemoryError` where `PyBytes::new` would panic.
pub fn to_bytes<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, bytes.len(), |copy| {
        copy.copy_from_slice(bytes);
        Ok(())
    })
}
