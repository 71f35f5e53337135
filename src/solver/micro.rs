//! Single steps of the solver, for the micro-benchmarks. Each function times `count` of its step.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cdcl::{NodeId, Preference, RestartPolicy, Strategy};
use super::grid::{Grid, RootDomains, Shape};
use super::methods::sweep::{Rules, Strip};
use super::model::{Task, TileIndex, TileTables};
use super::options::Options;
use super::scope::Scope;
use super::turn::Turn;
use crate::limits::{Memory, Ticks};
use crate::wang::{Deadline, Problem};

fn time(step: impl FnOnce()) -> Duration {
    let start = Instant::now();
    step();
    start.elapsed()
}

fn endless_turn() -> Turn<'static> {
    Turn::new(&Deadline::NEVER, Ticks::MAX)
}

/// Propagates the root of a problem, and then calls `work`.
fn with_root<T>(
    Problem { tiles, region }: &Problem,
    work: impl for<'a> FnOnce(Task<'a>, &'a RootDomains) -> T,
) -> T {
    let options = Options::default();
    let tables = TileTables::new(tiles, &options.settings.tuning, options.memory());
    let scope = Scope::new(options.memory(), options.threads);
    let task = scope.task(&tables, region, &options);
    scope.shared.root.advance(task, &mut endless_turn()).expect("the root fits");
    work(task, scope.shared.root.domains().expect("the root is consistent"))
}

/// Calls `work` with the grid of a problem, and the strategy that it has.
fn with_grid<T>(problem: &Problem, work: impl FnOnce(Grid, Strategy) -> T) -> T {
    with_root(problem, |task, root| {
        let sequence = Shape::whole(task.region).outward(task.memory).expect("the sequence fits");
        let strategy =
            Strategy { sequence, preference: Preference::First, restart_policy: RestartPolicy::Stable };
        work(Grid::whole(task, root, strategy.clone(), &mut endless_turn()).expect("the grid fits"), strategy)
    })
}

/// Revises a cell of a grid whose root is propagated.
pub fn revise_cells(problem: &Problem, count: u64) -> Duration {
    let nodes = (0..problem.region.positions() as NodeId).cycle().take(count as usize);
    with_grid(problem, |mut grid, _| {
        time(|| nodes.for_each(|node| assert!(black_box(&mut grid).search.revise(node))))
    })
}

/// Propagates the root of a region.
pub fn propagate_roots(problem: &Problem, count: u64) -> Duration {
    time(|| (0..count).for_each(|_| with_root(problem, |_, _| ())))
}

/// Takes back all the decisions of a solved grid.
pub fn undo_solutions(problem: &Problem, count: u64) -> Duration {
    with_grid(problem, |mut grid, strategy| {
        let solve_and_undo = |_| {
            assert_eq!(grid.run(&mut endless_turn()), Ok(Some(true)));
            time(|| grid.search.change_strategy(strategy.clone(), &mut ()).expect("the clauses fit"))
        };
        (0..count).map(solve_and_undo).sum()
    })
}

/// Sweeps a column of a wide region, from the east, starting again whenever the region ends.
pub fn sweep_columns(Problem { tiles, region }: &Problem, mut count: u64) -> Duration {
    let index = TileIndex::new(tiles, &Memory::default()).expect("the index fits");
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
