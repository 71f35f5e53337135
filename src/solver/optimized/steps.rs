//! Single steps of the solver, for the micro-benchmarks. Each function times `count` of its step.

use std::hint::black_box;
use std::time::{Duration, Instant};

use super::grid::{Grid, Periods};
use super::search::NodeId;
use super::sweep::{Rules, Strip};
use super::{Solver, TileIndex};
use crate::wang::Problem;

fn time(step: impl FnOnce()) -> Duration {
    let start = Instant::now();
    step();
    start.elapsed()
}

/// Revises a cell of a grid whose root is propagated.
pub fn revise_cells(Problem { tiles, region }: &Problem, count: u64) -> Duration {
    let solver = Solver::new(tiles);
    let (_, mut search) = Grid::new(&solver.table, region, Periods::none(region));
    assert!(search.propagate_fully());
    let nodes = (0..search.node_count() as NodeId).cycle().take(count as usize);
    time(|| nodes.for_each(|node| assert!(black_box(&mut search).revise(node).is_ok())))
}

/// Builds the grid of a region and propagates its root.
pub fn propagate_roots(Problem { tiles, region }: &Problem, count: u64) -> Duration {
    let solver = Solver::new(tiles);
    let propagate_root =
        |_| assert!(Grid::new(&solver.table, region, Periods::none(region)).1.propagate_fully());
    time(|| (0..count).for_each(propagate_root))
}

/// Takes back all the decisions of a solved grid.
pub fn undo_solutions(Problem { tiles, region }: &Problem, count: u64) -> Duration {
    let solver = Solver::new(tiles);
    let (_, mut search) = Grid::new(&solver.table, region, Periods::none(region));
    let solve_and_undo = |_| {
        assert_eq!(search.run(u64::MAX), Some(true));
        time(|| search.backtrack(0))
    };
    (0..count).map(solve_and_undo).sum()
}

/// Sweeps a column of a wide region, from the east, starting again whenever the region ends.
pub fn sweep_columns(Problem { tiles, region }: &Problem, mut count: u64) -> Duration {
    let (index, rules) = (TileIndex::new(tiles), Rules::new(region).expect("the region has few rules"));
    time(|| {
        while count > 0 {
            let (mut strip, end) = (Strip::new(&index, &rules, true), count.min(rules.lines.into()) as u32);
            while strip.line < end {
                strip.advance(end).expect("the sweep reaches the end");
            }
            count -= u64::from(end);
        }
    })
}
