//! Tiling a window anew, so that it meets its own conditions and fits the tiles around it. This is the step of a large
//! neighbourhood search, whichever way the windows are chosen.

use super::Grid;
use super::builder::GridBuilder;

use super::shape::SCANS;

use crate::limits::{Reason, Ticks};
use crate::solver::cdcl::{RestartPolicy, Strategy};
use crate::solver::model::{CellRules, Task, Window};
use crate::solver::random::mix;
use crate::solver::turn::Turn;
use crate::wang::{TileId, Tiling};

const TICKS_PER_WINDOW: Ticks = 1000;
const TICKS_PER_CELL: Ticks = 15;

/// Says something of each position of the region.
type Predicate<'a> = &'a dyn Fn(u32, u32) -> bool;

/// A tiling under way.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub tiling: &'a Tiling,
    /// The cells that have a tile. Where one of them lies next to the window, the window has to fit it.
    pub is_laid: Predicate<'a>,
}

impl<'a> Surroundings<'a> {
    /// A tiling that has a tile in every cell.
    pub fn complete(tiling: &'a Tiling) -> Self {
        Self { tiling, is_laid: &|_, _| true }
    }
}

/// How a search stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Found,
    Pending,
    Failed,
}

/// The search of one window.
pub(crate) struct WindowSearch {
    window: Window,
    grid: Grid,
    /// How many times the work of a first trial it may take.
    patience: Ticks,
}

impl WindowSearch {
    /// With a seed, the number of the `attempt` chooses the tiles and the corner to begin at, so that many windows together
    /// favour no direction.
    pub fn new<'a>(
        task: Task<'a>,
        around: Surroundings<'a>,
        window: Window,
        attempt: u64,
        turn: &mut Turn<'_>,
    ) -> Result<Self, Reason> {
        turn.charge(TICKS_PER_WINDOW);
        let mut rules = CellRules::new(task.memory);
        rules.read(task.region, task.conditions(turn)?, window, turn)?;
        let mut builder = GridBuilder::of_window(task, window, |x, y| rules.at(x, y), turn)?;
        fit_surroundings(task, &mut builder, around, window)?;
        let strategy = Strategy {
            sequence: builder.shape.scan(task.seed.map_or(0, |seed| mix(seed, attempt) % SCANS)),
            preference: task.preference(attempt),
            restart_policy: RestartPolicy::Stable,
        };
        let (trials, patience) = (&task.tuning.trials, task.tuning.lns.patience);
        let allowance = patience * (trials.ticks + trials.ticks_per_cell * window.positions());
        Ok(Self { window, grid: builder.finish(strategy, turn)?.allowing(allowance), patience })
    }

    pub fn run(&mut self, turn: &mut Turn<'_>) -> Result<Progress, Reason> {
        let (before, conflicts) = (turn.spent(), turn.conflicts);
        let verdict = self.grid.run(turn)?;
        // Large tables make every step dearer. So work that met no conflict is not held against the window.
        if turn.conflicts == conflicts {
            self.grid.allowance += self.patience * (turn.spent() - before);
        }
        Ok(match verdict {
            Some(true) => Progress::Found,
            None if !self.grid.is_spent() => Progress::Pending,
            _ => Progress::Failed,
        })
    }

    /// Writes what it found to the cells that are `wanted`, all of which must have been decided. Each change is also
    /// passed to `on_change`, as the old tile and the new one.
    pub fn write(
        &self,
        task: Task<'_>,
        tiling: &mut Tiling,
        wanted: impl Fn(u32, u32) -> bool,
        mut on_change: impl FnMut(TileId, TileId),
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        for node in 0..self.grid.shape.places() as u32 {
            let (x, y) = self.grid.shape.place_of_node(node);
            let (x, y) = self.window.locate(task.region, x, y);
            if wanted(x, y) {
                turn.spend(TICKS_PER_CELL)?;
                let tile = self.grid.search.tuple_of(node).map(|tuple| tuple as TileId);
                if let Some((old, new)) = tiling.get(x, y).zip(tile).filter(|(old, new)| old != new) {
                    on_change(old, new);
                }
                tiling.set(x, y, tile);
            }
        }
        Ok(())
    }
}

/// Prescribes, for each outer side of the window, the colour of the laid tile that it touches.
fn fit_surroundings(
    task: Task<'_>,
    builder: &mut GridBuilder<'_>,
    around: Surroundings<'_>,
    window: Window,
) -> Result<(), Reason> {
    for ((x, y), side) in window.outer_sides(task.region) {
        let cell = Some(window.locate(task.region, x, y)).filter(|&(x, y)| task.region.contains(x, y));
        let neighbor =
            cell.and_then(|(x, y)| task.region.neighbor(x, y, side)).filter(|&(x, y)| (around.is_laid)(x, y));
        if let Some(tile) = neighbor.and_then(|(x, y)| around.tiling.get(x, y)) {
            builder.fix(x, y, side, task.tiles.color_at(tile, side.opposite()))?;
        }
    }
    Ok(())
}

/// Searches ever larger windows round a core, until one can be tiled.
pub(crate) struct Repair {
    pub core: Window,
    /// The lines that the window has round the core.
    pub radius: u32,
    search: Option<WindowSearch>,
}

impl Repair {
    pub fn new(core: Window, task: Task<'_>) -> Self {
        Self { core, radius: task.tuning.lns.first_radius, search: None }
    }

    /// Whether it is still so small that it says nothing bad about the tiling around it.
    pub fn is_routine(&self, task: Task<'_>) -> bool {
        self.radius <= task.tuning.lns.routine_radius
    }

    /// It fails once the window is most of the region, which a search of the whole does better.
    pub fn run<'a>(
        &mut self,
        task: Task<'a>,
        around: Surroundings<'a>,
        turn: &mut Turn<'_>,
    ) -> Result<Progress, Reason> {
        let search = match &mut self.search {
            Some(search) => search,
            None => {
                let window = self.core.grown(task.region, [self.radius; 2], true);
                if 2 * window.positions() > task.region.positions() {
                    return Ok(Progress::Failed);
                }
                let attempt = u64::from(self.core.x) << 32 | u64::from(self.core.y + self.radius);
                self.search.insert(WindowSearch::new(task, around, window, attempt, turn)?)
            }
        };
        let progress = search.run(turn)?;
        if progress != Progress::Failed {
            return Ok(progress);
        }
        // Round a large core, a line or two more would change little.
        let step = self.radius.div_ceil(2).max(self.core.width.max(self.core.height) / 8);
        (self.search, self.radius) = (None, self.radius + step);
        Ok(Progress::Pending)
    }

    /// After [`Progress::Found`], writes the window's tiles to the cells that are `wanted`.
    pub fn write(
        &self,
        task: Task<'_>,
        tiling: &mut Tiling,
        wanted: impl Fn(u32, u32) -> bool,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        self.search.as_ref().expect("a window has been tiled").write(task, tiling, wanted, |_, _| {}, turn)
    }
}
