//! Every tiling of a region, one at a time.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::cdcl::{NodeId, Preference, RestartPolicy, Solution, Strategy};
use super::grid::{Grid, GridBuilder, Shape, centre_outward, lay};
use super::model::{Outcome, Task, TileTables, Window};
use super::options::Options;
use super::scope::Scope;
use super::turn::{Effort, Turn};
use crate::collections::ClaimedVec;
use crate::limits::{Reason, Ticks};
use crate::wang::tiling::Layout;
use crate::wang::{Answer, Deadline, Region, Tiling};

const TICKS_PER_LOOSE_CELL: Ticks = 8;

/// The iterator of [`Solver::tilings`](super::optimized::Solver::tilings). It yields each tiling once, in memory that
/// does not grow with their number. It owns all that it needs, and can move to another thread.
#[derive(Debug)]
pub struct Tilings {
    tables: Arc<TileTables>,
    region: Region,
    options: Options,
    scope: Scope,
    /// The box in which tilings have to differ, if not anywhere.
    focus: Option<Window>,
    /// Made for the first tiling.
    search: Option<Enumeration>,
    effort: Effort,
    /// The work at which to look at the options' limits again, and at which to ask the solver again whether there is
    /// any tiling.
    next_look: Ticks,
    next_consultation: Ticks,
    ending: Option<Result<(), Reason>>,
}

#[derive(Debug)]
struct Enumeration {
    grid: Grid,
    focus: Option<Focus>,
    /// The tile of each node in the last tiling, or nothing if the search has moved on.
    tiles: Solution,
    /// The nodes that count and have other tiles with the same shared edges. The search does not tell those apart.
    loose: ClaimedVec<NodeId>,
}

/// The box in which tilings have to differ.
#[derive(Debug)]
struct Focus {
    window: Window,
    /// Its nodes from the middle outward, as the search decides those of a free region. The listing then rules out the
    /// values of the variable that is decided first. A large table would tell any other variable of that only late, and
    /// the search would meet a conflict for each value that has been listed.
    nodes: ClaimedVec<NodeId>,
}

impl Focus {
    fn new(task: Task<'_>, shape: Shape, window: Window) -> Result<Self, Reason> {
        let Window { x, y, width, height } = window;
        let mut nodes = ClaimedVec::with_capacity(width as usize * height as usize, task.memory)?;
        if width > 0 && height > 0 {
            centre_outward(width, height, |column, row| nodes.push_reserved(shape.node(x + column, y + row)));
        }
        Ok(Self { window, nodes })
    }

    fn contains(&self, (column, row): (u32, u32)) -> bool {
        let Window { x, y, width, height } = self.window;
        (x..x + width).contains(&column) && (y..y + height).contains(&row)
    }
}

/// Where a listing stands after some work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Found,
    Paused,
    Ended,
}

impl Tilings {
    pub(super) fn new(tables: Arc<TileTables>, region: Region, options: Options) -> Self {
        let options = Options { threads: NonZeroUsize::MIN, seed: None, proof: false, ..options };
        Self {
            tables,
            region,
            scope: Scope::new(options.memory(), options.threads),
            focus: None,
            search: None,
            effort: Effort::default(),
            next_look: 0,
            next_consultation: options.settings.tuning.schedule.longest_turn,
            options,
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
        assert!(
            self.search.is_none() && x + width <= self.region.width() && y + height <= self.region.height()
        );
        Self { focus: Some(Window { x, y, width, height }), ..self }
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
        if self.ending.is_some() {
            return Step::Ended;
        }
        let step = self.try_step(budget);
        if matches!(step, Ok(Step::Ended) | Err(_)) {
            self.end(step.map(drop));
        }
        step.unwrap_or(Step::Ended)
    }

    fn end(&mut self, ending: Result<(), Reason>) {
        (self.ending, self.search) = (Some(ending), None);
    }

    fn try_step(&mut self, budget: Ticks) -> Result<Step, Reason> {
        let task = self.scope.task(&self.tables, &self.region, &self.options);
        let longest_turn = task.tuning.schedule.longest_turn;
        if self.effort.ticks >= self.next_look {
            self.next_look = self.effort.ticks + longest_turn;
            self.options.should_stop_after(self.effort.ticks).map_or(Ok(()), Err)?;
        }
        let (root, mut turn) = (&self.scope.shared.root, Turn::new(task.interrupt, budget.min(longest_turn)));
        let step = match (&mut self.search, root.domains()) {
            (Some(search), _) => search.step(&mut turn),
            (None, None) => {
                GridBuilder::check_room(task.tables.cell_table()?, Shape::whole(task.region), task.memory)?;
                let is_refuted = matches!(root.advance(task, &mut turn)?, Outcome::Refuted(_));
                Ok(if is_refuted { Step::Ended } else { Step::Paused })
            }
            (None, Some(domains)) => {
                let grid = Grid::whole(task, domains, strategy(task)?, &mut turn)?;
                self.search = Some(Enumeration::new(task, grid, self.focus)?);
                Ok(Step::Paused)
            }
        };
        self.effort += turn.effort();
        step
    }

    /// Until a tiling is found, the solver gets as much work as the listing has had. Its other methods refute at once
    /// much that a search never would.
    fn consult_solver(&mut self, work: Ticks) {
        let options = Options { work: Some(work), ..self.options.clone() };
        let solution = self.scope.solve(&self.tables, &self.region, &options);
        self.effort += solution.statistics.total();
        self.next_consultation = 2 * self.effort.ticks;
        match solution.answer {
            Answer::Unsat => self.end(Ok(())),
            Answer::Sat(_) => self.next_consultation = Ticks::MAX,
            Answer::Unknown => {}
        }
    }

    fn write_tiling(&mut self) -> Result<Tiling, Reason> {
        let task = self.scope.task(&self.tables, &self.region, &self.options);
        let search = self.search.as_ref().expect("a tiling has been found");
        let (mut tiling, mut turn) =
            (task.blank_tiling(Layout::Rows)?, Turn::new(task.interrupt, Ticks::MAX));
        lay(search.grid.shape, &search.tiles, task.region, &mut tiling, &mut turn)?;
        self.effort += turn.effort();
        Ok(tiling.released())
    }
}

fn strategy(task: Task<'_>) -> Result<Strategy, Reason> {
    let sequence = Shape::whole(task.region).tightest_first(task.region, 0, task.memory)?;
    Ok(Strategy { sequence, preference: Preference::First, restart_policy: RestartPolicy::Stable })
}

impl Enumeration {
    fn new(task: Task<'_>, grid: Grid, focus: Option<Window>) -> Result<Self, Reason> {
        let focus = focus.map(|window| Focus::new(task, grid.shape, window)).transpose()?;
        Ok(Self { grid, focus, tiles: ClaimedVec::new(task.memory), loose: ClaimedVec::new(task.memory) })
    }

    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Step, Reason> {
        if !self.tiles.is_empty() {
            if self.choose_next_loose_tiles(turn) {
                return Ok(Step::Found);
            }
            self.tiles.clear();
            if !self.take_next_path()? {
                return Ok(Step::Ended);
            }
        }
        Ok(match self.grid.run(turn)? {
            Some(true) => {
                let (focus, shape) = (self.focus.as_ref(), self.grid.shape);
                self.grid.search.first_tuples(&mut self.tiles, &mut self.loose, turn)?;
                self.loose
                    .retain(|&node| focus.is_none_or(|focus| focus.contains(shape.place_of_node(node))));
                Step::Found
            }
            Some(false) if !self.take_next_path()? => Step::Ended,
            _ => Step::Paused,
        })
    }

    fn take_next_path(&mut self) -> Result<bool, Reason> {
        Ok(self.grid.search.take_next_path(self.focus.as_ref().map(|focus| &focus.nodes[..]))?)
    }

    /// Counts through the tiles of the loose nodes as an odometer does. Returns false once it is back at the first.
    fn choose_next_loose_tiles(&mut self, turn: &mut Turn<'_>) -> bool {
        self.loose.iter().any(|&node| {
            turn.charge(TICKS_PER_LOOSE_CELL);
            let (search, tile) = (&self.grid.search, &mut self.tiles[node as usize]);
            let next = search.tuple_from(node, *tile as usize + 1);
            *tile = next.or_else(|| search.tuple_from(node, 0)).expect("a solved node has a tuple") as u32;
            next.is_some()
        })
    }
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
                        self.consult_solver(self.options.settings.tuning.schedule.grace);
                        self.next_consultation = Ticks::MAX;
                    }
                    return None;
                }
                Step::Found => {
                    self.next_consultation = Ticks::MAX;
                    return self.write_tiling().inspect_err(|&reason| self.end(Err(reason))).ok();
                }
            }
        }
    }
}
