//! Handing a proof to the checker.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use wangbench::check::proof::{Limits, Refusal, check_with};
use wangbench::proof::{Core, DEFAULT_SHRINKING_TIME, core_with};
use wangbench::solver::Options;
use wangbench::wang::Problem;

use crate::errors::bad_input;
use crate::work::Work;

pub fn check(
    Problem { tiles, region }: &Problem,
    text: impl BufRead,
    options: &Options,
) -> Result<(), Refusal> {
    check_with(tiles, region, text, &Limits::new(options.memory()).until(&|| options.should_stop()))
}

pub fn core(problem: &Problem, proof: &Bound<'_, PyAny>, seconds: Option<f64>) -> PyResult<Core> {
    let time = seconds.map_or(Ok(DEFAULT_SHRINKING_TIME), |seconds| match seconds {
        0.0.. => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        _ => Err(bad_input("shrink_seconds: write a number of seconds, such as 30 or 0.5")),
    })?;
    read(proof, |text, options| core_with(&problem.tiles, &problem.region, text, options, time))
}

/// Passes a proof, which is bytes or a path, to `checker`.
pub fn read<T: Send>(
    proof: &Bound<'_, PyAny>,
    checker: impl FnOnce(&mut dyn BufRead, &Options) -> Result<T, Refusal> + Send,
) -> PyResult<T> {
    let (source, name): (io::Result<Box<dyn Read + Send>>, _) = match proof.cast::<PyBytes>() {
        Ok(bytes) => (Ok(Box::new(bytes.as_bytes())), String::new()),
        Err(_) => {
            let path: PathBuf = proof.extract()?;
            (File::open(&path).map(|file| Box::new(file) as _), format!("{}: ", path.display()))
        }
    };
    let verdict = Work::new(Options::default()).run(proof.py(), |options| {
        checker(&mut BufReader::new(DecodeReaderBytesBuilder::new().build(source?)), options)
    })?;
    verdict.map_err(|refusal| match refusal {
        Refusal::TooLarge(_) => PyMemoryError::new_err(format!("{name}{refusal}")),
        _ => bad_input(format_args!("{name}{refusal}")),
    })
}
