//! Tiling with ever larger supertiles, for tile sets that build a hierarchy. Answers SAT only.

mod fusion;
mod growth;

pub(crate) use fusion::Fusion;
pub(crate) use growth::Growth;

use crate::limits::Reason;
use crate::solver::cdcl::{Preference, Relation, RestartPolicy, Strategy, TableLimits, Tables};
use crate::solver::grid::{Grid, GridBuilder, Shape};
use crate::solver::model::Task;
use crate::solver::turn::Turn;

/// A free rectangle of nodes that each hold one of the `supertiles`, to be decided from the middle.
fn grid_of(
    task: Task<'_>,
    [columns, rows]: [u32; 2],
    supertiles: Relation,
    preference: Preference,
    turn: &mut Turn<'_>,
) -> Result<Grid, Reason> {
    let (shape, sizes, tuning) = (Shape::rectangle(columns, rows), supertiles.sizes, &task.tuning.supertiles);
    // A supertile tells its neighbours much, so it pays to put revisions off until one is nearly decided.
    let limits =
        TableLimits { most_dense_values: tuning.most_dense_values, most_examined: tuning.most_examined };
    let builder = GridBuilder::of_tables(task, shape, Tables::single(supertiles, limits)?, sizes, turn)?;
    builder.finish(
        Strategy { sequence: shape.outward(task.memory)?, preference, restart_policy: RestartPolicy::Stable },
        turn,
    )
}
