//! The grid of the whole region, propagated once for all the methods that search it.
//!
//! With many pins or tiles, that is most of the work of an easy problem. Whichever method has a turn
//! takes it further, and each then gets a copy.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use super::{Grid, Shape};
use crate::solver::OutOfMemory;
use crate::solver::optimized::context::Context;
use crate::solver::optimized::search::{Manner, Pace, Preference};
use crate::solver::optimized::technique::{Effort, Ticks};

#[derive(Debug, Default)]
pub struct Root {
    grid: Mutex<Option<Grid>>,
    /// The work that went into that grid. It can be read while another thread has it.
    spent: AtomicU64,
}

/// Where the propagation stands.
pub enum Rooting {
    Pending,
    /// A cell has no tile left, which a proof need not explain.
    Refuted,
    /// A grid for the caller to begin on.
    Ready(Grid),
}

impl Root {
    pub fn spent(&self) -> Ticks {
        self.spent.load(Ordering::Relaxed)
    }

    pub fn next_step(&self, context: Context<'_>) -> Ticks {
        if self.spent() > 0 { 0 } else { Grid::cost(context.region, Shape::whole(context.region)) }
    }

    /// Propagates for about `budget`, unless the caller has its `own` grid already.
    pub fn unless(
        &self,
        own: Option<Grid>,
        context: Context<'_>,
        budget: Ticks,
        effort: &mut Effort,
    ) -> Result<Rooting, OutOfMemory> {
        if let Some(own) = own {
            return Ok(Rooting::Ready(own));
        }
        let mut slot = self.grid.lock().unwrap_or_else(PoisonError::into_inner);
        let (shape, before) = (Shape::whole(context.region), effort.ticks);
        let manner = || Manner { sequence: shape.scan(0), preference: Preference::First, pace: Pace::Fixed };
        let mut grid =
            slot.take().map_or_else(|| Grid::new(context, context.region, shape, manner, effort), Ok)?;
        let holds = grid.search.propagate_root(budget, effort);
        self.spent.fetch_add(effort.ticks - before, Ordering::Relaxed);
        let rooting = match holds {
            None => Rooting::Pending,
            Some(false) => Rooting::Refuted,
            Some(true) => match grid.fork(context.memory()) {
                Some(copy) => Rooting::Ready(copy),
                None => {
                    self.spent.store(0, Ordering::Relaxed);
                    return Ok(Rooting::Ready(grid));
                }
            },
        };
        *slot = Some(grid);
        Ok(rooting)
    }
}
