//! Tiling a window anew, so that it meets its own conditions and fits the tiles around it.

use crate::solver::OutOfMemory;
use crate::solver::cdcl::{NO_TUPLE, RestartPolicy, Strategy};
use crate::solver::grid::{Grid, Shape};
use crate::solver::model::conditions::Window;
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Ticks};
use crate::wang::{EdgeRun, Side, TileId, Tiling};

const TICKS_PER_PATCH: Ticks = 2500;
/// A window gets this many times the work of a first trial.
const PATIENCE: Ticks = 6;

/// The search of one window.
pub struct Patch {
    pub window: Window,
    grid: Grid,
}

/// Where a search for a patch stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Found,
    Pending,
    Failed,
}

impl Patch {
    /// Of the cells around the window, only those that are `laid` have a tile to fit.
    pub fn new(
        context: Context<'_>,
        (tiling, laid): (&Tiling, impl Fn(u32, u32) -> bool),
        window: Window,
        attempt: u64,
        effort: &mut Effort,
    ) -> Result<Self, OutOfMemory> {
        let (region, Window { width, height, .. }) = (context.region, window);
        let mut builder = context.conditions().crop(region, window);
        for side in Side::ALL {
            let (len, spans_axis) = if side.is_horizontal() {
                (width, height == region.height())
            } else {
                (height, width == region.width())
            };
            for along in (0..len).filter(|_| !spans_axis) {
                let (x, y) = [(along, 0), (width - 1, along), (along, height - 1), (0, along)][side as usize];
                let cell = window.locate(region, x, y);
                let neighbor = region.neighbor(cell.0, cell.1, side).filter(|&(x, y)| laid(x, y));
                if let Some(tile) = neighbor.and_then(|(x, y)| tiling.get(x, y)) {
                    let color = context.tiles().color_at(tile, side.opposite());
                    builder = builder.edge_run(EdgeRun { x, y, len: 1, side, color });
                }
            }
        }
        let part = builder.build().expect("a window is a region");
        let shape = Shape::whole(&part);
        let strategy = || Strategy {
            sequence: shape.scan(0),
            preference: context.preference(attempt),
            restart_policy: RestartPolicy::Stable,
        };
        effort.ticks += TICKS_PER_PATCH;
        let (grid, settings) = (Grid::new(context, &part, shape, strategy, effort)?, context.settings());
        let allowance =
            PATIENCE * (settings.trial_ticks + settings.trial_ticks_per_cell * window.positions());
        Ok(Self { window, grid: grid.allowing(allowance) })
    }

    pub fn run(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Progress, OutOfMemory> {
        if self.grid.search.is_setting_out() {
            // Large tables make every step dearer, as this one shows.
            let before = effort.ticks;
            let holds = self.grid.search.propagate_root(budget, effort);
            self.grid.allowance += 4 * (effort.ticks - before);
            if holds != Some(true) {
                return Ok(if holds.is_some() { Progress::Failed } else { Progress::Pending });
            }
        }
        Ok(match self.grid.run(budget, effort)? {
            Some(true) => Progress::Found,
            None if !self.grid.is_spent() => Progress::Pending,
            _ => Progress::Failed,
        })
    }

    /// Writes what it found to the cells that are `wanted`. Returns whether that changed any.
    pub fn write(
        &mut self,
        context: Context<'_>,
        tiling: &mut Tiling,
        wanted: impl Fn(u32, u32) -> bool,
    ) -> bool {
        let (mut tuples, mut has_changed) = (Vec::new(), false);
        self.grid.search.choose_tuples(&mut tuples);
        for (y, row) in (0..).zip(tuples.chunks(self.window.width as usize)) {
            for (x, &tuple) in (0..).zip(row) {
                let ((x, y), tile) = (
                    self.window.locate(context.region, x, y),
                    (tuple != NO_TUPLE).then_some(tuple as TileId),
                );
                if wanted(x, y) {
                    has_changed |= tiling.get(x, y) != tile;
                    tiling.set(x, y, tile);
                }
            }
        }
        has_changed
    }
}

/// Ever larger windows round a core, until one can be tiled.
pub struct Mend {
    pub core: Window,
    pub radius: u32,
    pub patch: Option<Patch>,
}

impl Mend {
    pub fn new(site: (u32, u32)) -> Self {
        Self::of(Window::of_cell(site))
    }

    pub fn of(core: Window) -> Self {
        Self { core, radius: 2, patch: None }
    }

    /// Whether it is still so small that it says nothing bad about the tiling around it.
    pub fn is_routine(&self) -> bool {
        self.radius <= 9
    }

    /// It fails once the window is most of the region, which a grid can search better.
    pub fn run(
        &mut self,
        context: Context<'_>,
        surroundings: (&Tiling, impl Fn(u32, u32) -> bool),
        budget: Ticks,
        effort: &mut Effort,
    ) -> Result<Progress, OutOfMemory> {
        let patch = match &mut self.patch {
            Some(patch) => patch,
            None => {
                let window = self.core.grown(context.region, [self.radius; 2], true);
                if 2 * window.positions() > context.region.positions() {
                    return Ok(Progress::Failed);
                }
                let attempt = u64::from(self.core.x) << 32 | u64::from(self.core.y + self.radius);
                self.patch.insert(Patch::new(context, surroundings, window, attempt, effort)?)
            }
        };
        let progress = patch.run(budget, effort)?;
        if progress != Progress::Failed {
            return Ok(progress);
        }
        // Round a large core, a line or two more would change little.
        let step = (self.radius / 2).max(self.core.width.max(self.core.height) / 6);
        (self.patch, self.radius) = (None, self.radius + step);
        Ok(Progress::Pending)
    }
}
