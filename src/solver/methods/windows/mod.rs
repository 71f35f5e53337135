//! Refuting a region in a small window of it. Answers UNSAT only.
//!
//! **The idea.** A region of a billion cells is far too large to search, but the reason why it has no tiling is often
//! local: two pins that clash, or a tile set that cannot cover 15 × 15 cells anywhere. So this looks only where such a
//! reason can lie. First it reads the conditions of single cells and edges ([`contradiction`]). Then it searches windows
//! with free sides, of twice the radius in each round: one in the middle of the region, and one round each condition.
//!
//! For example, the seven tiles of Jeandel and Vanier tile no square of side 15. On 8,000 × 8,000 cells, the third window
//! in the middle has side 17, and refutes the region.
//!
//! **Why it is right.** A tiling of the region would give a tiling of each window. The proof names the window, and then
//! has the clauses that its search learned.

mod contradiction;

pub use contradiction::Contradiction;
use contradiction::Inspector;

use crate::collections::ClaimedMap;
use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::cdcl::{Preference, RestartPolicy, Strategy};
use crate::solver::grid::{Grid, GridBuilder, ProofTracer, Shape};
use crate::solver::model::{CellRules, Conditions, Outcome, Task, Window, Worker, sites};
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;

const TICKS_PER_WINDOW: Ticks = 1000;
const TICKS_PER_SITE: Ticks = 20;

type Sites<'a> = Box<dyn Iterator<Item = (u32, u32)> + Send + 'a>;

enum Stage<'a> {
    /// Each condition is held against the tile set by itself.
    SingleConditions,
    /// The cells with conditions are inspected, each with its neighbours.
    Cells(Sites<'a>, Inspector<'a>),
    /// The window in the middle comes next.
    Middle,
    /// The windows round these cells are left for this radius. One window serves all the cells in a square with
    /// that side, and the map has the squares that are done.
    Conditions(Sites<'a>, ClaimedMap<(u32, u32), ()>),
}

/// The search of one window.
struct WindowRefutation<'a> {
    window: Window,
    grid: Grid,
    tracer: ProofTracer<'a>,
    is_middle: bool,
    spent: Ticks,
}

pub(crate) struct Windows<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    stage: Stage<'a>,
    has_few_conditions: bool,
    radius: u32,
    current: Option<WindowRefutation<'a>>,
}

impl<'a> Windows<'a> {
    pub fn new(task: Task<'a>, shared: &'a Shared) -> Self {
        let has_few_conditions = task.region.prescribes_anything() && !Conditions::are_many(task.region);
        Self { task, shared, stage: Stage::SingleConditions, has_few_conditions, radius: 2, current: None }
    }

    fn refuted_by(&self, contradiction: Contradiction) -> Result<Outcome, Reason> {
        let window = Window::around(self.task.region, contradiction.cell(), 1, true);
        Ok(Outcome::Refuted(self.tracer_for(window)?.conclude()))
    }

    fn tracer_for(&self, Window { x, y, width, height }: Window) -> Result<ProofTracer<'a>, Reason> {
        let mut tracer = ProofTracer::new(self.task);
        if let Some(proof) = &mut tracer.proof {
            proof.with_room(0)?.window(x, y, width, height);
        }
        Ok(tracer)
    }

    /// The window in the middle is searched to the end, since the next one would only contain it. The others are many,
    /// and each gets the work of a trial for each line of its side.
    fn open(&mut self, window: Window, is_middle: bool, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let (task, mut rules) = (self.task, CellRules::new(self.task.memory));
        turn.charge(TICKS_PER_WINDOW);
        rules.read(task.region, task.conditions(turn)?, window, turn)?;
        let builder = GridBuilder::of_window(task, window, |x, y| rules.at(x, y), turn)?;
        let sequence = builder.shape.outward(task.memory)?;
        let strategy =
            Strategy { sequence, preference: Preference::First, restart_policy: RestartPolicy::Stable };
        let brief = task.tuning.trials.ticks_per_cell * window.positions() * u64::from(self.radius);
        let grid = builder.finish(strategy, turn)?.allowing(if is_middle { Ticks::MAX } else { brief });
        self.current =
            Some(WindowRefutation { window, grid, tracer: self.tracer_for(window)?, is_middle, spent: 0 });
        Ok(())
    }

    fn next_window(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let (Task { tiles, region, memory, .. }, radius) = (self.task, self.radius);
        match &mut self.stage {
            Stage::SingleConditions => {
                turn.charge(self.next_step());
                if let Some(contradiction) = Contradiction::in_one_condition(tiles, region) {
                    return self.refuted_by(contradiction);
                }
                self.stage = Stage::Cells(Box::new(sites(region)), Inspector::new(tiles, region, memory));
            }
            Stage::Cells(sites, inspector) => match sites.next() {
                Some(site) => {
                    if let Some(contradiction) = inspector.inspect(self.task.conditions(turn)?, site, turn)? {
                        return self.refuted_by(contradiction);
                    }
                }
                None => self.stage = Stage::Middle,
            },
            Stage::Middle => {
                let window = Window::around(region, (region.width() / 2, region.height() / 2), radius, false);
                // A window of much of the region would gain nothing on a search of the whole.
                if 4 * window.positions() > region.positions() {
                    return Ok(Outcome::Exhausted);
                }
                self.open(window, true, turn)?;
                self.stage = Stage::Conditions(Box::new(sites(region)), ClaimedMap::new(memory));
            }
            Stage::Conditions(sites, squares) => match sites.next() {
                Some((x, y)) => {
                    turn.charge(TICKS_PER_SITE);
                    if squares.insert((x / radius, y / radius), ())?.is_none() {
                        self.open(Window::around(region, (x, y), radius, false), false, turn)?;
                    }
                }
                None => (self.stage, self.radius) = (Stage::Middle, 2 * radius),
            },
        }
        Ok(Outcome::Paused)
    }
}

impl Worker for Windows<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let Some(WindowRefutation { window, grid, tracer, spent, .. }) = &mut self.current else {
            return self.next_window(turn);
        };
        let before = turn.spent();
        let verdict = grid.run_traced(turn, &mut tracer.on_cells(grid.shape, (window.x, window.y))?)?;
        *spent += turn.spent() - before;
        match verdict {
            Some(false) => return Ok(Outcome::Refuted(tracer.conclude())),
            None if !grid.is_spent() => {}
            _ => self.current = None,
        }
        Ok(Outcome::Paused)
    }

    fn outlook(&self) -> Outlook {
        let region = self.task.region;
        // Reading the conditions is sure to end soon, and if they are few it costs next to nothing beside a tiling.
        if matches!(self.stage, Stage::SingleConditions | Stage::Cells(..)) && self.has_few_conditions {
            return Outlook::OnCourse { remaining: self.task.tuning.trials.ticks + Conditions::cost(region) };
        }
        // If the tiles do not tile the plane, a square in the middle is sure to fail once it is large enough.
        let holds_squares =
            region.holes().is_empty() && 2 * self.radius < region.width().min(region.height());
        if holds_squares && self.shared.is_finite.is_raised() {
            return Outlook::Finishing;
        }
        // A set that is about to fail shows it by much work for each cell. But a window gains on a search of the whole
        // region only by what it need not set up.
        let is_struggling = self.current.as_ref().is_some_and(|current| {
            current.is_middle
                && current.spent > self.task.tuning.trials.ticks_per_cell * current.window.positions() / 2
                && 4 * current.spent < GridBuilder::cost(Shape::whole(region))
        });
        if is_struggling { Outlook::Promising } else { Outlook::Probing }
    }

    fn next_step(&self) -> Ticks {
        match self.stage {
            Stage::SingleConditions => {
                Conditions::cost(self.task.region) / 20 + self.task.tiles.len() as Ticks
            }
            _ => self.task.conditions_cost(),
        }
    }
}
