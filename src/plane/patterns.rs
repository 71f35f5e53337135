//! The patterns that can be surrounded to some depth.

use crate::solver::optimized::{Solver, Tilings};
use crate::solver::{Memory, Options, Reason};
use crate::wang::{Fault, Region, RegionError, TileSet, Tiling, verify};

/// Lists each `width` × `height` pattern that lies in the middle of some tiling with `radius` more cells on
/// every side. Each comes once, in no particular order, and the tiling around it has been verified.
///
/// ```
/// use wangbench::{plane::patterns, solver::Options, wang::TileSet};
///
/// // Nothing fits to the east of the second tile.
/// let tiles = TileSet::from_numbered([[0, 0, 0, 0], [0, 1, 0, 0]])?;
/// assert_eq!(patterns(&tiles, 1, 1, 0, &Options::default())?.count(), 2);
/// assert_eq!(patterns(&tiles, 1, 1, 1, &Options::default())?.count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn patterns(
    tiles: &TileSet,
    width: u32,
    height: u32,
    radius: u32,
    options: &Options,
) -> Result<Patterns, RegionError> {
    let middle = Region::rectangle(width, height)?;
    let surrounded = |length: u32| length.saturating_add(radius.saturating_mul(2));
    let region = Region::rectangle(surrounded(width), surrounded(height))?;
    let memory = options.memory();
    let options = Options { shared_memory: Some(memory.clone()), ..options.clone() };
    let mut tilings = Solver::new_in(tiles, &memory).tilings_with(&region, &options);
    if radius > 0 {
        tilings = tilings.distinct_in(radius, radius, width, height);
    }
    Ok(Patterns { tilings: Some(tilings), tiles: tiles.clone(), region, middle, radius, memory })
}

/// Why a list of patterns ends before it is complete.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Incomplete {
    /// A limit of the options was reached.
    #[error(transparent)]
    Stopped(#[from] Reason),
    /// The verifier rejected a tiling. That is a fault of this library, and not of the set.
    #[error("internal fault: a tiling that was found is wrong: {0}")]
    WrongTiling(#[from] Fault),
}

/// The iterator of [`patterns`]. An error is its last item.
#[derive(Debug)]
pub struct Patterns {
    tilings: Option<Tilings>,
    tiles: TileSet,
    region: Region,
    middle: Region,
    radius: u32,
    memory: Memory,
}

impl Patterns {
    fn middle_of(&self, tiling: Tiling) -> Result<Tiling, Incomplete> {
        verify(&self.tiles, &self.region, &tiling)?;
        if self.radius == 0 {
            return Ok(tiling);
        }
        let (width, height) = (self.middle.width(), self.middle.height());
        let mut pattern =
            Tiling::try_empty(width, height, self.tiles.len(), &self.memory).map_err(Reason::from)?;
        for (x, y) in self.middle.cells() {
            pattern.set(x, y, tiling.get(x + self.radius, y + self.radius));
        }
        Ok(pattern.released())
    }
}

impl Iterator for Patterns {
    type Item = Result<Tiling, Incomplete>;

    fn next(&mut self) -> Option<Self::Item> {
        let tilings = self.tilings.as_mut()?;
        let pattern = match tilings.next() {
            Some(tiling) => self.middle_of(tiling),
            None => Err(tilings.reason()?.into()),
        };
        Some(pattern.inspect_err(|_| self.tilings = None))
    }
}
