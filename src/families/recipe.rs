//! A family, a size and a seed, as text and as a problem.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use super::{FAMILIES, Request, split_parameters};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::wang::builtin::UnknownSet;
use crate::wang::{Problem, Region, RegionError, RulesError, TileSetError};

/// The longest side of a generated problem. Lists along a longer one would not fit a problem file.
pub const MAX_SIDE: u32 = 10_000_000;

/// Why a [`Recipe`] names no problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FamilyError {
    /// The text is not three words.
    #[error("expected a family, a size and a seed, as in \"pack:T4 12x20 0\"")]
    NotARecipe,
    /// The text is no [`Size`].
    #[error("expected a size such as 40 or 12x2000, with sides from 1 to the limit of {MAX_SIDE}")]
    NotASize,
    /// No family has this name.
    #[error(
        "no family of problems is called {:?}; they are {}",
        .0, FAMILIES.iter().map(|family| family.name()).collect::<Vec<_>>().join(", ")
    )]
    UnknownFamily(String),
    /// There are too few or too many parameters for the family with this usage.
    #[error("write the family as {0}")]
    Usage(&'static str),
    /// A parameter or the size does not suit the family.
    #[error("{usage}: {what} must be {expected}")]
    Unsuitable {
        /// The family's usage.
        usage: &'static str,
        /// The parameter's name, or `"the size"`.
        what: &'static str,
        /// The values that would do.
        expected: String,
    },
    /// A parameter names no built-in set.
    #[error(transparent)]
    UnknownSet(#[from] UnknownSet),
    /// The tile set would be past a limit.
    #[error(transparent)]
    Tiles(#[from] TileSetError),
    /// The pieces would need too many tiles.
    #[error(transparent)]
    Rules(#[from] RulesError),
    /// The problem does not fit the memory.
    #[error("{0}")]
    Memory(#[from] OutOfMemory),
    /// The region would be past a limit.
    #[error(transparent)]
    Region(#[from] RegionError),
}

/// The box of a problem, written `12x2000`, or `40` for a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl FromStr for Size {
    type Err = FamilyError;

    fn from_str(text: &str) -> Result<Self, FamilyError> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = |text: &str| text.parse().map_err(|_| FamilyError::NotASize);
        Ok(Self { width: side(width)?, height: side(height)? })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

/// The name of a generated problem. As text it is three words, such as `holed:domino,20 300 1`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Recipe {
    /// One of the [`FAMILIES`], with values for its parameters.
    pub family: String,
    /// The box.
    pub size: Size,
    /// Which problem of that family and size. Families with only one ignore it.
    pub seed: u64,
}

impl Recipe {
    /// Makes the problem.
    pub fn problem(&self) -> Result<Problem, FamilyError> {
        self.problem_in(&Memory::default())
    }

    /// Like [`problem`](Self::problem), with what it builds claimed from `memory` until it is done.
    pub fn problem_in(&self, memory: &Memory) -> Result<Problem, FamilyError> {
        let (name, values) = split_parameters(&self.family);
        let family = FAMILIES.iter().find(|family| family.name() == name.replace('_', "-"));
        let family = family.ok_or_else(|| FamilyError::UnknownFamily(name.chars().take(60).collect()))?;
        if self.size.width.max(self.size.height) > MAX_SIDE {
            return Err(FamilyError::NotASize);
        }
        Region::rectangle(self.size.width, self.size.height)?;
        (family.build)(&mut Request::new(family.usage, values, self.size, self.seed, memory)?)
    }

    /// The bytes of the problem file, whose comment is the command that makes it.
    pub fn to_file(&self) -> Result<Vec<u8>, FamilyError> {
        let mut file = ClaimedVec::new(&Memory::default());
        match self.problem()?.write_stated_json(&self.command(), &mut file) {
            Ok(()) => Ok(file.into_vec()),
            Err(error) => Err(error.downcast::<OutOfMemory>().expect("only memory can run out").into()),
        }
    }

    /// The command that prints the problem file.
    pub fn command(&self) -> String {
        format!("wangbench generate --family {} --size {} --seed {}", self.family, self.size, self.seed)
    }
}

impl FromStr for Recipe {
    type Err = FamilyError;

    fn from_str(text: &str) -> Result<Self, FamilyError> {
        let [family, size, seed] = text.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(FamilyError::NotARecipe);
        };
        let seed = seed.parse().map_err(|_| FamilyError::NotARecipe)?;
        Ok(Self { family: family.to_owned(), size: size.parse()?, seed })
    }
}

impl TryFrom<String> for Recipe {
    type Error = FamilyError;

    fn try_from(text: String) -> Result<Self, FamilyError> {
        text.parse()
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {} {}", self.family, self.size, self.seed)
    }
}
