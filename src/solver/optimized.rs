//! The optimized solver.
//!
//! No one method suits every problem, and the right one often wins by hundreds. So several take turns
//! under one schedule, which gives more of the work to those that are seen to advance.

use std::sync::Arc;

pub use super::listing::Tilings;
pub(crate) use super::listing::{Candidates, Step};
#[cfg(feature = "micro")]
#[doc(hidden)]
pub use super::micro as steps;
use super::model::context::{Context, Prepared, Shared};

use super::{Memory, Options, Reason, Solution};
pub use crate::wang::simd_name;
use crate::wang::{Deadline, Region, TileSet};

/// Decides whether `tiles` cover `region`, or gives up at `deadline`.
pub fn solve(tiles: &TileSet, region: &Region, deadline: Deadline) -> Solution {
    solve_with(tiles, region, &Options::until(deadline))
}

/// Decides whether `tiles` cover `region`.
pub fn solve_with(tiles: &TileSet, region: &Region, options: &Options) -> Solution {
    solve_prepared(&Prepared::new(tiles, options.settings.tables), region, options)
}

fn solve_prepared(prepared: &Prepared, region: &Region, options: &Options) -> Solution {
    let shared = Shared::new(options.memory());
    super::portfolio::run::run(Context { prepared, region, options, shared: &shared })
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
    prepared: Arc<Prepared>,
}

impl Solver {
    /// Takes a tile set. Each table is built when a solve first needs it.
    pub fn new(tiles: &TileSet) -> Self {
        Self { prepared: Arc::new(Prepared::new(tiles, super::Settings::DEFAULT.tables)) }
    }

    /// The tile set.
    pub fn tiles(&self) -> &TileSet {
        &self.prepared.tiles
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
        solve_prepared(&self.prepared_for(options), region, options)
    }

    /// Lists the tilings of `region`, in no particular order.
    pub fn tilings(&self, region: &Region) -> Tilings {
        self.tilings_with(region, &Options::default())
    }

    /// Lists the tilings of `region` on one thread, within the limits of `options`.
    pub fn tilings_with(&self, region: &Region, options: &Options) -> Tilings {
        Tilings::new(self.prepared_for(options), region.clone(), options.clone())
    }

    /// The tiles that arc consistency leaves in each cell, or `None` if it leaves a cell without any.
    pub(crate) fn root_candidates(
        &self,
        region: &Region,
        options: &Options,
        memory: &Memory,
    ) -> Result<Option<Candidates>, Reason> {
        let shared = Shared::new(memory.clone());
        Candidates::new(Context { prepared: &self.prepared_for(options), region, options, shared: &shared })
    }

    fn prepared_for(&self, options: &Options) -> Arc<Prepared> {
        if options.settings.tables == self.prepared.table_settings {
            Arc::clone(&self.prepared)
        } else {
            Arc::new(Prepared::new(self.tiles(), options.settings.tables))
        }
    }
}
