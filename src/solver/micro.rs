//! Single steps of the solver, for the micro-benchmarks. Each function times `count` of its step.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cdcl::{NodeId, Preference, RestartPolicy, Strategy};
use super::grid::{Grid, RootDomains, Shape};
use super::methods::sweep::{Changes, Strip};
use super::model::{Task, TileTables};
use super::options::Options;
use super::scope::Scope;
use super::turn::Turn;
use crate::limits::Ticks;
use crate::wang::{Deadline, Problem};

fn time(step: impl FnOnce()) -> Duration {
    let start = Instant::now();
    step();
    start.elapsed()
}

fn endless_turn() -> Turn<'static> {
    Turn::new(&Deadline::NEVER, Ticks::MAX)
}

fn with_task<T>(
    Problem { tiles, region }: &Problem,
    work: impl for<'a> FnOnce(Task<'a>, &'a Scope) -> T,
) -> T {
    let options = Options::default();
    let tables = TileTables::new(tiles, &options.settings.tuning, options.memory());
    let scope = Scope::new(options.memory(), options.threads);
    work(scope.task(&tables, region, &options), &scope)
}

/// Propagates the root of a problem, and then calls `work`.
fn with_root<T>(problem: &Problem, work: impl for<'a> FnOnce(Task<'a>, &'a RootDomains) -> T) -> T {
    with_task(problem, |task, scope| {
        scope.shared.root.advance(task, &mut endless_turn()).expect("the root fits");
        work(task, scope.shared.root.domains().expect("the root is consistent"))
    })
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
pub fn sweep_columns(problem: &Problem, mut count: u64) -> Duration {
    with_task(problem, |task, _| {
        let meter = &mut endless_turn().meter;
        let changes =
            Arc::new(Changes::new(task.region, task.memory, meter).expect("there are few conditions"));
        time(|| {
            while count > 0 {
                let end = count.min(changes.lines.into());
                let mut strip = Strip::new(task, &changes, true).expect("the strip fits");
                strip.run(end as u32, meter).expect("the sweep reaches the end");
                count -= end;
            }
        })
    })
}
