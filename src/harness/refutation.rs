//! The proof that `wangbench solve --proof` saves.

use std::io;

use super::Error;
use crate::engine::{self, Engine, Failure};
use crate::output::OutputFile;
use crate::proof::{DratError, write_drat};
use crate::solver::{Method, Options, Proof, Reason, Settings};
use crate::wang::Problem;

/// How a proof is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ProofFormat {
    /// For `wangbench verify --proof`
    #[default]
    Wang,
    /// For other people's checkers, with the CNF that `export` writes; only the method `cdcl` takes part
    Drat,
}

impl ProofFormat {
    /// The settings with only the methods whose proofs can be written in this format.
    pub(super) fn restrict(self, settings: Settings) -> Settings {
        match self {
            Self::Wang => settings,
            Self::Drat => settings.only(&[Method::Cdcl]),
        }
    }
}

/// A proof of UNSAT. Once it is saved, the checker has accepted it.
#[derive(Clone, Debug)]
pub struct Refutation {
    proof: Proof,
    /// For DRAT, which the checker follows step by step while it is written.
    to_translate_for: Option<Problem>,
}

impl Refutation {
    /// The inner error is the reason for which the options stopped the checker.
    pub(super) fn new(
        problem: &Problem,
        proof: Proof,
        format: ProofFormat,
        options: &Options,
    ) -> Result<Result<Self, Reason>, Failure> {
        Ok(match format {
            ProofFormat::Wang => engine::check_proof(problem, &proof, options)?
                .map_or(Ok(Self { proof, to_translate_for: None }), Err),
            ProofFormat::Drat => Ok(Self { proof, to_translate_for: Some(problem.clone()) }),
        })
    }

    /// Writes the proof. If the checker refuses it, a regular file stays as it was.
    pub fn save(&self, file: OutputFile) -> Result<(), Error> {
        let text = self.proof.as_bytes();
        let Some(Problem { tiles, region }) = &self.to_translate_for else {
            return Ok(file.write(|out| out.write_all(text))?);
        };
        let mut failure = None;
        let written = file.write(|out| {
            failure = Some(match write_drat(tiles, region, text, out, u64::MAX) {
                Ok(()) => return Ok(()),
                Err(DratError::Unwritable(cause)) => return Err(cause),
                Err(DratError::Refused(refusal)) => refusal.into(),
                Err(other) => Failure::broken(other),
            });
            Err(io::ErrorKind::InvalidData.into())
        });
        match failure {
            Some(failure) => Err(Error::Engine { engine: Engine::DEFAULT, failure }),
            None => Ok(written?),
        }
    }
}
