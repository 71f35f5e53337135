//! Single steps of the solver, for the micro-benchmarks. Each function times `count` of its step.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::solver::cdcl::{NodeId, Preference, RestartPolicy, Strategy};
use crate::solver::grid::{Grid, Shape};
use crate::solver::methods::sweep::{Rules, Strip};
use crate::solver::model::context::{Context, Prepared, Shared};
use crate::solver::model::tile_index::TileIndex;
use crate::solver::model::worker::{Effort, Ticks};
use crate::solver::{Options, Settings};
use crate::wang::{Problem, Region};

fn time(step: impl FnOnce()) -> Duration {
    let start = Instant::now();
    step();
    start.elapsed()
}

fn strategy(region: &Region) -> Strategy {
    Strategy {
        sequence: Shape::whole(region).outward(),
        preference: Preference::First,
        restart_policy: RestartPolicy::Stable,
    }
}

/// The grid of a region, with its root propagated.
fn grid(prepared: &Prepared, region: &Region) -> Grid {
    let (options, effort) = (Options::default(), &mut Effort::default());
    let context = Context { prepared, region, options: &options, shared: &Shared::new(options.memory()) };
    let mut grid =
        Grid::new(context, region, Shape::whole(region), || strategy(region), effort).expect("the grid fits");
    assert_eq!(grid.search.propagate_root(Ticks::MAX, effort), Some(true));
    grid
}

/// Revises a cell of a grid whose root is propagated.
pub fn revise_cells(Problem { tiles, region }: &Problem, count: u64) -> Duration {
    let mut grid = grid(&Prepared::new(tiles, Settings::DEFAULT.tables), region);
    let nodes = (0..region.positions() as NodeId).cycle().take(count as usize);
    time(|| nodes.for_each(|node| assert!(black_box(&mut grid).search.revise(node))))
}

/// Builds the grid of a region and propagates its root.
pub fn propagate_roots(Problem { tiles, region }: &Problem, count: u64) -> Duration {
    let prepared = Prepared::new(tiles, Settings::DEFAULT.tables);
    time(|| (0..count).for_each(|_| drop(grid(&prepared, region))))
}

/// Takes back all the decisions of a solved grid.
pub fn undo_solutions(Problem { tiles, region }: &Problem, count: u64) -> Duration {
    let (mut grid, strategy) =
        (grid(&Prepared::new(tiles, Settings::DEFAULT.tables), region), strategy(region));
    let solve_and_undo = |_| {
        assert_eq!(grid.run(Ticks::MAX, &mut Effort::default()), Ok(Some(true)));
        time(|| grid.search.begin(strategy.clone(), &mut ()))
    };
    (0..count).map(solve_and_undo).sum()
}

/// Sweeps a column of a wide region, from the east, starting again whenever the region ends.
pub fn sweep_columns(Problem { tiles, region }: &Problem, mut count: u64) -> Duration {
    let index = TileIndex::new(tiles).expect("the set is small");
    let rules = Arc::new(Rules::new(region).expect("the region has few rules"));
    time(|| {
        while count > 0 {
            let (mut strip, end) =
                (Strip::new(&index, Arc::clone(&rules), true), count.min(rules.lines.into()) as u32);
            while strip.line < end {
                strip.advance(end).expect("the sweep reaches the end");
            }
            count -= u64::from(end);
        }
    })
}
