//! Every tiling of a region, one at a time, and the tiles that propagation leaves in each cell.

use std::num::NonZeroUsize;
use std::sync::Arc;

use crate::solver::cdcl::{NodeId, Preference, RestartPolicy, Searcher, Strategy};
use crate::solver::grid::{Grid, Shape, lay};
use crate::solver::model::context::{Context, Prepared, Shared};
use crate::solver::model::worker::{Effort, Ticks};
use crate::solver::portfolio::run;
use crate::solver::{Options, OutOfMemory, Reason};
use crate::wang::tiling::Layout;
use crate::wang::{Answer, Deadline, Region, TileId, Tiling};

/// What it takes to read a cell's tile from a solution.
const TICKS_PER_CELL: Ticks = 8;

fn grid_for(context: Context<'_>, effort: &mut Effort) -> Result<Grid, OutOfMemory> {
    let shape = Shape::whole(context.region);
    let strategy = || Strategy {
        sequence: shape.tightest_first(context.region, 0),
        preference: Preference::First,
        restart_policy: RestartPolicy::Stable,
    };
    Grid::new(context, context.region, shape, strategy, effort)
}

/// The iterator of [`Solver::tilings`](super::Solver::tilings). It yields each tiling once, in memory that
/// does not grow with their number. It owns all that it needs, and can move to another thread.
#[derive(Debug)]
pub struct Tilings {
    prepared: Arc<Prepared>,
    region: Region,
    options: Options,
    shared: Shared,
    /// Made for the first tiling.
    grid: Option<Grid>,
    /// The nodes in which tilings have to differ, if not all.
    focus: Option<Vec<NodeId>>,
    /// The tile of each node in the last tiling, or nothing if the search has moved on.
    tiles: Vec<u32>,
    /// The nodes that count and have other tiles with the same shared edges.
    loose: Vec<NodeId>,
    effort: Effort,
    next_look: Ticks,
    /// The work at which to ask the solver again whether there is any tiling.
    next_consultation: Ticks,
    ending: Option<Result<(), Reason>>,
}

/// Where a listing stands after some work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Found,
    Paused,
    Ended,
}

impl Tilings {
    pub(super) fn new(prepared: Arc<Prepared>, region: Region, options: Options) -> Self {
        let (shared, effort) = (Shared::new(options.memory()), Effort::default());
        let next_consultation = options.settings.longest_turn;
        Self {
            prepared,
            region,
            options,
            shared,
            grid: None,
            focus: None,
            tiles: Vec::new(),
            loose: Vec::new(),
            effort,
            next_look: 0,
            next_consultation,
            ending: None,
        }
    }

    /// Ends the listing at `deadline`.
    #[must_use]
    pub fn until(mut self, deadline: Deadline) -> Self {
        self.options.deadline = deadline;
        self
    }

    /// Yields just one tiling for each different content of a box. Panics if the box is not inside the
    /// region, or the listing has begun.
    #[must_use]
    pub fn distinct_in(self, x: u32, y: u32, width: u32, height: u32) -> Self {
        let shape = Shape::whole(&self.region);
        assert!(
            self.grid.is_none() && x + width <= self.region.width() && y + height <= self.region.height()
        );
        let nodes = (y..y + height).flat_map(|y| (x..x + width).map(move |x| shape.node(x, y)));
        Self { focus: Some(nodes.collect()), ..self }
    }

    /// Whether the listing ended early.
    pub fn gave_up(&self) -> bool {
        self.reason().is_some()
    }

    /// Why the listing ended early, if it did.
    pub fn reason(&self) -> Option<Reason> {
        self.ending?.err()
    }

    /// The work so far.
    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// Moves to the next tiling without writing it, unless that takes more than about `budget`.
    pub(crate) fn step(&mut self, budget: Ticks) -> Step {
        let step = if self.ending.is_none() { self.try_step(budget) } else { Ok(Step::Ended) };
        if self.ending.is_none() && matches!(step, Ok(Step::Ended) | Err(_)) {
            (self.ending, self.grid) = (Some(step.map(drop)), None);
        }
        step.unwrap_or(Step::Ended)
    }

    /// Until a tiling is found, the solver gets as much work as the listing has had. Other methods refute at
    /// once much that a search never would.
    fn consult_solver(&mut self, work: Ticks) {
        let (work, threads) = (Some(work), NonZeroUsize::MIN);
        let options = Options { work, threads, seed: None, proof: false, ..self.options.clone() };
        let shared = Shared::new(self.shared.memory.clone());
        let solution = run::run(Context {
            prepared: &self.prepared,
            region: &self.region,
            options: &options,
            shared: &shared,
        });
        self.effort += solution.statistics.total();
        self.next_consultation = 2 * self.effort.ticks;
        match solution.answer {
            Answer::Unsat => (self.ending, self.grid) = (Some(Ok(())), None),
            Answer::Sat(_) => self.next_consultation = Ticks::MAX,
            Answer::Unknown => {}
        }
    }

    fn try_step(&mut self, budget: Ticks) -> Result<Step, Reason> {
        let Self { prepared, region, options, shared, grid, focus, tiles, loose, effort, next_look, .. } =
            self;
        let context = Context { prepared, region, options, shared };
        let grid = match grid {
            Some(grid) => grid,
            None => grid.insert(grid_for(context, effort)?),
        };
        if effort.ticks >= *next_look {
            *next_look = effort.ticks + options.settings.longest_turn;
            options.should_stop_after(effort.ticks).map_or(Ok(()), Err)?;
            grid.make_room()?;
        }
        let (search, focus) = (&mut *grid.search, focus.as_deref());
        effort.ticks += TICKS_PER_CELL * tiles.len() as Ticks;
        if !tiles.is_empty() {
            if choose_next_tiles(search, loose, tiles) {
                return Ok(Step::Found);
            }
            tiles.clear();
            if !search.take_next_path(focus) {
                return Ok(Step::Ended);
            }
        }
        Ok(match search.run(budget.min(options.settings.longest_turn), effort, &mut ()) {
            Some(true) => {
                search.first_tuples(tiles, loose);
                loose.retain(|node| focus.is_none_or(|focus| focus.binary_search(node).is_ok()));
                Step::Found
            }
            Some(false) if !search.take_next_path(focus) => Step::Ended,
            _ => Step::Paused,
        })
    }
}

/// Steps to the next choice among tiles that differ only on sides without a neighbour, or not at all.
fn choose_next_tiles(search: &dyn Searcher, loose: &[NodeId], tiles: &mut [u32]) -> bool {
    loose.iter().any(|&node| {
        let tile = &mut tiles[node as usize];
        let next = search.tuple_from(node, *tile as usize + 1);
        *tile = next.or_else(|| search.tuple_from(node, 0)).expect("a solved node has a tuple") as u32;
        next.is_some()
    })
}

impl Iterator for Tilings {
    type Item = Tiling;

    fn next(&mut self) -> Option<Tiling> {
        loop {
            match self.step(Ticks::MAX) {
                Step::Paused if self.effort.ticks >= self.next_consultation => {
                    self.consult_solver(self.effort.ticks)
                }
                Step::Paused => {}
                Step::Ended => {
                    // What is too large to list may yet have nothing to list.
                    if matches!(self.reason(), Some(Reason::Memory(_))) && self.next_consultation < Ticks::MAX
                    {
                        self.consult_solver(self.options.settings.grace);
                        self.next_consultation = Ticks::MAX;
                    }
                    return None;
                }
                Step::Found => break,
            }
        }
        self.next_consultation = Ticks::MAX;
        let region = &self.region;
        let mut tiling = Tiling::zeroed(
            region.width(),
            region.height(),
            Layout::Rows,
            self.prepared.tiles.len(),
            &crate::limits::Memory::default(),
        )
        .ok()?;
        lay(Shape::whole(region), &self.tiles, region, &mut tiling);
        Some(tiling)
    }
}

/// The tiles that arc consistency leaves in each cell of a region.
#[derive(Debug)]
pub(crate) struct Candidates {
    grid: Grid,
}

impl Candidates {
    pub(super) fn new(context: Context<'_>) -> Result<Option<Self>, Reason> {
        let mut effort = Effort::default();
        let mut grid = grid_for(context, &mut effort)?;
        loop {
            context.options.should_stop().map_or(Ok(()), Err)?;
            if let Some(holds) = grid.search.propagate_root(context.settings().longest_turn, &mut effort) {
                return Ok(holds.then_some(Self { grid }));
            }
        }
    }

    /// Replaces `tiles` with those of a position, in rising order. A hole has none.
    pub(crate) fn at(&self, x: u32, y: u32, tiles: &mut Vec<TileId>) {
        tiles.clear();
        self.grid.search.for_each_tuple(self.grid.shape.node(x, y), &mut |tile| tiles.push(tile as TileId));
        tiles.sort_unstable();
    }
}
