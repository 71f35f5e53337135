//! What [`classify`](super::classify) finds, and the checks that come before it is told.

use std::fmt;

use crate::check::proof::{self, Refusal};
use crate::solver::{Options, Proof};
use crate::wang::{Fault, Region, TileSet, Tiling, Wrap, verify};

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
        /// The largest square that was tiled. Only the empty set has none.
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

    /// The class, if its evidence holds. A proof that cannot be checked within the limits shows nothing.
    pub(super) fn checked(self, tiles: &TileSet, options: &Options) -> Result<Self, WrongEvidence> {
        let side = self.width();
        let region = |width: u32, height: u32, wrap: Wrap| {
            Region::builder(width, height).wrap(wrap).build().expect("the search had this region")
        };
        match &self {
            Self::Periodic { torus } => verify(tiles, &region(side, torus.height(), Wrap::BOTH), torus)?,
            _ => self
                .tiling()
                .map_or(Ok(()), |square| verify(tiles, &region(side, side, Wrap::NONE), square))?,
        }
        let Self::Finite { square, proof } = self else { return Ok(self) };
        let should_stop = || options.should_stop();
        let limits = proof::Limits::new(options.memory()).until(&should_stop);
        match proof::check_with(tiles, &region(side + 1, side + 1, Wrap::NONE), proof.as_bytes(), &limits) {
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
