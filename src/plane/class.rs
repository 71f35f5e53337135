//! What [`classify`](super::classify) finds, and the checks that come before it is told.

use std::fmt;

use super::search::Subject;
use crate::check::proof::{self, Refusal};
use crate::solver::Proof;
use crate::wang::{Fault, Tiling, Wrap, verify};

/// What a tile set does in the plane, with the evidence. It is displayed as one line of JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Class {
    /// The set tiles the plane, by repeating a torus.
    Periodic {
        /// A tiling whose opposite sides match. It need not be the smallest.
        torus: Tiling,
    },
    /// The set does not tile the plane.
    Finite {
        /// A tiling of the largest square that has one. Only the empty set has none.
        square: Option<Tiling>,
        /// The proof that the next square has no tiling.
        proof: Proof,
    },
    /// Neither was shown within the limits. Aperiodic sets end here.
    Unknown {
        /// The largest square that was tiled, up to a side of about 2,000. There is none if the set is empty, or if not
        /// even one cell fitted the memory.
        square: Option<Tiling>,
    },
}

/// The evidence for a class failed its check. That is a fault of this library, and not of the set.
#[derive(Debug, thiserror::Error)]
pub enum WrongEvidence {
    /// The verifier rejected a tiling.
    #[error("internal fault: a tiling that was found is wrong: {0}")]
    Tiling(#[from] Fault),
    /// The checker rejected a proof.
    #[error("internal fault: a proof that was made is wrong: {0}")]
    Proof(#[from] Refusal),
}

impl Class {
    /// The torus, or the largest square that was tiled.
    pub fn tiling(&self) -> Option<&Tiling> {
        match self {
            Self::Periodic { torus } => Some(torus),
            Self::Finite { square, .. } | Self::Unknown { square } => square.as_ref(),
        }
    }

    fn width(&self) -> u32 {
        self.tiling().map_or(0, Tiling::width)
    }

    /// The class, if its evidence holds. Evidence that cannot be checked within the limits shows nothing.
    pub(super) fn checked(self, subject: &Subject<'_>) -> Result<Self, WrongEvidence> {
        let (tiles, side) = (subject.tiles, self.width());
        if let Some(tiling) = self.tiling() {
            let wrap = if matches!(self, Self::Periodic { .. }) { Wrap::BOTH } else { Wrap::NONE };
            let height = if wrap == Wrap::BOTH { tiling.height() } else { side };
            let Ok(region) = subject.region(side, height, wrap) else {
                return Ok(Self::Unknown { square: None });
            };
            verify(tiles, &region, tiling)?;
        }
        let Self::Finite { square, proof } = self else { return Ok(self) };
        let Ok(next_square) = subject.region(side + 1, side + 1, Wrap::NONE) else {
            return Ok(Self::Unknown { square });
        };
        let should_stop = || subject.options.should_stop();
        let limits = proof::Limits::new(subject.memory.clone()).until(&should_stop);
        match proof::check_with(tiles, &next_square, proof.as_bytes(), &limits) {
            Ok(()) => Ok(Self::Finite { square, proof }),
            Err(Refusal::TooLarge(_)) => Ok(Self::Unknown { square }),
            Err(refusal) => Err(refusal.into()),
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.width();
        match self {
            Self::Periodic { torus } => {
                write!(
                    formatter,
                    r#"{{"class": "periodic", "width": {width}, "height": {}}}"#,
                    torus.height()
                )
            }
            Self::Finite { .. } => write!(formatter, r#"{{"class": "finite", "largest_square": {width}}}"#),
            Self::Unknown { .. } => write!(formatter, r#"{{"class": "unknown", "square_found": {width}}}"#),
        }
    }
}
