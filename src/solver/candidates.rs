//! The tiles that arc consistency leaves in each cell of a region, for counting.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::model::{Outcome, TileTables};
use super::options::Options;
use super::scope::Scope;
use super::turn::Turn;
use crate::limits::{Memory, Reason};
use crate::wang::{Region, TileId};

#[derive(Debug)]
pub(crate) struct Candidates {
    tables: Arc<TileTables>,
    region: Region,
    options: Options,
    scope: Scope,
}

impl Candidates {
    /// `None` if a cell has no tile left.
    pub(super) fn new(
        tables: Arc<TileTables>,
        region: &Region,
        options: &Options,
        memory: &Memory,
    ) -> Result<Option<Self>, Reason> {
        let scope = Scope::new(memory.clone(), NonZeroUsize::MIN);
        let task = scope.task(&tables, region, options);
        while scope.shared.root.domains().is_none() {
            options.should_stop().map_or(Ok(()), Err)?;
            let turn = &mut Turn::new(options, task.tuning.schedule.longest_turn);
            if let Outcome::Refuted(_) = scope.shared.root.advance(task, turn)? {
                return Ok(None);
            }
        }
        tables.by_side()?;
        Ok(Some(Self { tables, region: region.clone(), options: options.clone(), scope }))
    }

    /// Replaces `tiles` with those of a position, in rising order. A hole has none.
    pub(crate) fn at(&self, x: u32, y: u32, tiles: &mut Vec<TileId>) {
        let task = self.scope.task(&self.tables, &self.region, &self.options);
        let root = self.scope.shared.root.domains().expect("the propagation is done");
        tiles.clear();
        root.for_each_tile(task, (x, y), |tile, _| tiles.push(tile)).expect("the indexes have been built");
        tiles.sort_unstable();
    }
}
