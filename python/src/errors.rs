//! The library's errors as Python's exceptions.

use std::error::Error;
use std::fmt::Display;
use std::io;
use std::path::Path;

use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyTimeoutError, PyValueError};
use wangbench::count::CountError;
use wangbench::plane::Incomplete;
use wangbench::solver::{OutOfMemory, Reason};

pub fn bad_input(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// A `MemoryError` if a lack of memory lies behind `error`, and otherwise a `ValueError`.
pub fn refused(error: impl Error + 'static) -> PyErr {
    if lacks_memory(&error) { PyMemoryError::new_err(error.to_string()) } else { bad_input(error) }
}

/// The `OSError`, with its `errno` and `filename`, for a file that could not be written.
pub fn unwritten(error: &(dyn Error + 'static), path: &Path) -> PyErr {
    let cause = causes(error).find_map(|cause| cause.downcast_ref::<io::Error>());
    match cause.and_then(|cause| Some((cause.raw_os_error()?, cause))) {
        _ if lacks_memory(error) => PyMemoryError::new_err(error.to_string()),
        Some((errno, cause)) => {
            let message =
                format!("cannot write the file: {cause}").replace(&format!(" (os error {errno})"), "");
            PyOSError::new_err((errno, message, path.as_os_str().to_owned()))
        }
        None => PyOSError::new_err(error.to_string()),
    }
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

fn lacks_memory(error: &(dyn Error + 'static)) -> bool {
    causes(error).any(|cause| {
        cause.is::<OutOfMemory>()
            || cause.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::OutOfMemory)
    })
}

/// Evidence failed its check. That is a fault of the library, and not of the input.
pub fn wrong_evidence(cause: impl Display) -> PyErr {
    PyRuntimeError::new_err(cause.to_string())
}

pub fn incomplete(cause: Incomplete) -> PyErr {
    let message = cause.to_string();
    match cause {
        Incomplete::Stopped(Reason::Deadline) => PyTimeoutError::new_err(message),
        Incomplete::Stopped(Reason::Memory(_)) => PyMemoryError::new_err(message),
        Incomplete::Stopped(_) | Incomplete::WrongTiling(_) => PyRuntimeError::new_err(message),
    }
}

pub fn uncounted(cause: CountError) -> PyErr {
    let message = cause.to_string();
    match cause {
        CountError::TimedOut { .. } => PyTimeoutError::new_err(message),
        CountError::TooLarge { .. } => PyMemoryError::new_err(message),
        CountError::Stopped { .. } | CountError::FailedCheck => PyRuntimeError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
