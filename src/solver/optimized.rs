//! The optimized solver.
//!
//! No one method suits every problem, and the right one often wins by a factor of hundreds. So several take turns under
//! one schedule, which gives more of the work to those that are seen to advance. `docs/solver.md` describes them.

use std::sync::Arc;

pub(crate) use super::candidates::Candidates;
pub(crate) use super::listing::Step;
pub use super::listing::Tilings;
use super::model::TileTables;
use super::options::Options;
use super::scope::Scope;
use super::solution::Solution;
use super::tuning::Tuning;
use crate::limits::{Memory, Reason};
pub use crate::wang::simd_name;
use crate::wang::{Deadline, Region, TileSet};

/// Decides whether `tiles` cover `region`, or gives up at `deadline`.
pub fn solve(tiles: &TileSet, region: &Region, deadline: Deadline) -> Solution {
    solve_with(tiles, region, &Options::until(deadline))
}

/// Decides whether `tiles` cover `region`.
pub fn solve_with(tiles: &TileSet, region: &Region, options: &Options) -> Solution {
    let memory = options.memory();
    let tables = TileTables::new(tiles, &options.settings.tuning, memory.clone());
    Scope::new(memory, options.threads).solve(&tables, region, options)
}

/// A tile set that keeps its tables, for solving many regions. It learns nothing from one for the next.
/// Clones share the tables, and can go to other threads.
///
/// ```
/// use wangbench::solver::optimized::Solver;
/// use wangbench::wang::{Region, TileSet};
///
/// let checkers = TileSet::new([["a", "c", "b", "d"], ["b", "d", "a", "c"]])?;
/// let solver = Solver::new(&checkers);
/// assert_eq!(solver.tilings(&Region::rectangle(8, 8)?).count(), 2);
/// let clash = Region::builder(8, 8).pin(0, 0, [0]).pin(7, 7, [1]).build()?;
/// assert_eq!(solver.solve(&clash).answer.is_satisfiable(), Some(false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solver {
    tables: Arc<TileTables>,
}

impl Solver {
    /// Takes a tile set. Each table is built when a solve first needs it.
    pub fn new(tiles: &TileSet) -> Self {
        Self::new_in(tiles, &Memory::default())
    }

    /// Like [`new`](Self::new), with tables that are claimed from `memory`.
    pub fn new_in(tiles: &TileSet, memory: &Memory) -> Self {
        Self { tables: Arc::new(TileTables::new(tiles, &Tuning::DEFAULT, memory.clone())) }
    }

    /// The tile set.
    pub fn tiles(&self) -> &TileSet {
        &self.tables.tiles
    }

    /// Decides whether the tiles cover `region`, however long that takes.
    pub fn solve(&self, region: &Region) -> Solution {
        self.solve_with(region, &Options::default())
    }

    /// Decides whether the tiles cover `region`, or gives up at `deadline`.
    pub fn solve_until(&self, region: &Region, deadline: Deadline) -> Solution {
        self.solve_with(region, &Options::until(deadline))
    }

    /// Decides whether the tiles cover `region`.
    pub fn solve_with(&self, region: &Region, options: &Options) -> Solution {
        Scope::new(options.memory(), options.threads).solve(&self.tables_for(options), region, options)
    }

    /// Lists the tilings of `region`, in no particular order.
    pub fn tilings(&self, region: &Region) -> Tilings {
        self.tilings_with(region, &Options::default())
    }

    /// Lists the tilings of `region` on one thread, within the limits of `options`.
    pub fn tilings_with(&self, region: &Region, options: &Options) -> Tilings {
        Tilings::new(self.tables_for(options), region.clone(), options.clone())
    }

    /// The tiles that arc consistency leaves in each cell, or `None` if it leaves a cell without any.
    pub(crate) fn root_candidates(
        &self,
        region: &Region,
        options: &Options,
        memory: &Memory,
    ) -> Result<Option<Candidates>, Reason> {
        Candidates::new(self.tables_for(options), region, options, memory)
    }

    /// Its own tables, unless the options ask for them to be stored in another way.
    fn tables_for(&self, options: &Options) -> Arc<TileTables> {
        let tuning = &options.settings.tuning;
        if TileTables::limits_of(tuning) == self.tables.limits {
            Arc::clone(&self.tables)
        } else {
            Arc::new(TileTables::new(self.tiles(), tuning, options.memory()))
        }
    }
}
