//! The grid of the whole region, propagated once for all the methods that search it.
//!
//! With many pins or tiles, that is most of the work of an easy problem. Whichever method has a turn
//! takes it further, and each then gets a copy.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Grid, Shape};
use crate::solver::OutOfMemory;
use crate::solver::cdcl::{Preference, RestartPolicy, Strategy};
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Ticks};

const TICKS_PER_COPIED_VARIABLE: Ticks = 12;

#[derive(Debug, Default)]
pub struct Root {
    grid: Mutex<Option<Grid>>,
    /// Apart from the grid, so that the schedule can read it while a thread works on that.
    status: Mutex<Status>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Status {
    spent: Ticks,
    /// `None` while there is no grid.
    next_step: Option<Ticks>,
}

/// Where the propagation stands.
pub enum Rooting {
    Pending,
    /// A cell has no tile left, which a proof need not explain.
    Refuted,
    /// A grid for the caller to begin on.
    Ready(Grid),
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Root {
    pub fn spent(&self) -> Ticks {
        lock(&self.status).spent
    }

    pub fn has_grid(&self) -> bool {
        lock(&self.status).next_step.is_some()
    }

    pub fn next_step(&self, context: Context<'_>) -> Ticks {
        lock(&self.status)
            .next_step
            .unwrap_or_else(|| Grid::cost(context.region, Shape::whole(context.region)))
    }

    /// Frees its memory. Whoever still wants a grid starts again.
    pub fn release(&self) {
        let mut slot = lock(&self.grid);
        (*slot, lock(&self.status).next_step) = (None, None);
    }

    /// The caller's `own` grid if it has one. Otherwise it propagates for about `budget`.
    pub fn grid_for(
        &self,
        own: Option<Grid>,
        context: Context<'_>,
        budget: Ticks,
        effort: &mut Effort,
    ) -> Result<Rooting, OutOfMemory> {
        if let Some(own) = own {
            return Ok(Rooting::Ready(own));
        }
        let (mut slot, shape, before) = (lock(&self.grid), Shape::whole(context.region), effort.ticks);
        let strategy = || Strategy {
            sequence: shape.scan(0),
            preference: Preference::First,
            restart_policy: RestartPolicy::Fixed,
        };
        let grid = match &mut *slot {
            Some(grid) => grid,
            None => slot.insert(Grid::new(context, context.region, shape, strategy, effort)?),
        };
        let holds = grid.search.propagate_root(budget, effort);
        let (spent, copying) = (effort.ticks - before, TICKS_PER_COPIED_VARIABLE * shape.variables());
        let rooting = match holds {
            None => Rooting::Pending,
            Some(false) => Rooting::Refuted,
            // Without room for a copy, the caller takes the grid itself.
            Some(true) => {
                let copy = grid.fork(context.memory()).inspect(|_| effort.ticks += copying);
                Rooting::Ready(copy.or_else(|| slot.take()).expect("there is a grid"))
            }
        };
        let mut status = lock(&self.status);
        status.spent += spent;
        status.next_step = slot.as_ref().map(|_| if holds.is_some() { copying } else { 0 });
        Ok(rooting)
    }
}
