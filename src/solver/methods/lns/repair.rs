//! A repeating tiling, mended round each condition that it breaks. Answers SAT only.
//!
//! The repeating tiling meets only the conditions that run along much of the region. A mend meets all
//! those in its window and changes nothing outside, so one pass over the rest is enough.

use super::patch::{Mend, Progress};
use crate::solver::grid::{Grid, cut_holes, lay};
use crate::solver::methods::periodic::folds::{self, Folds};
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};
use crate::solver::{Claim, OutOfMemory};
use crate::wang::tiling::Layout;
use crate::wang::{EdgeRun, Region, RegionBuilder, Tiling};

const TICKS_PER_CHECK: Ticks = 20;
const TICKS_PER_MEND: Ticks = 10_000;
const CELLS_LAID_PER_TICK: u64 = 4;

pub struct Repair<'a> {
    context: Context<'a>,
    outline: Region,
    backgrounds: [Folds<'a>; 2],
    stage: Stage,
    has_laid: bool,
}

enum Stage {
    Seeking,
    Found(Grid),
    Mending(Box<Mending>),
}

struct Mending {
    tiling: Tiling,
    _claim: Claim,
    /// The conditions before this one hold: the pins, and then the runs.
    checked: usize,
    /// So do so many cells of that one.
    offset: u32,
    mend: Option<Mend>,
    spent: Ticks,
}

fn is_long(region: &Region, run: &EdgeRun) -> bool {
    run.len > if run.side.is_horizontal() { region.width() } else { region.height() } / 2
}

impl<'a> Repair<'a> {
    /// `None` if the repeating tiling would have to meet every condition itself.
    pub fn new(context: Context<'a>) -> Option<Self> {
        let region = context.region;
        if region.pins().is_empty() && region.edges().iter().all(|run| is_long(region, run)) {
            return None;
        }
        let long_runs = region.edges().iter().copied().filter(|run| is_long(region, run));
        let builder = Region::builder(region.width(), region.height()).wrap(region.wrap());
        let outline =
            long_runs.fold(builder, RegionBuilder::edge_run).build().expect("the runs lie in the box");
        let backgrounds =
            [folds::tori(&outline), folds::frames(&outline)].map(|shapes| Folds::new(context, shapes));
        Some(Self { context, outline, backgrounds, stage: Stage::Seeking, has_laid: false })
    }

    /// What it would take to mend every condition that the repeating tiling may break.
    fn mending_cost(&self) -> Ticks {
        let region = self.context.region;
        let short_runs = region.edges().iter().filter(|run| !is_long(region, run));
        TICKS_PER_MEND
            * (region.pins().len() as Ticks + short_runs.map(|run| Ticks::from(run.len)).sum::<Ticks>())
    }

    fn seek(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        for folds in &mut self.backgrounds {
            if let Some(grid) = folds.find(&self.outline, budget / 2, effort)? {
                self.stage = Stage::Found(grid);
                let is_first = !std::mem::replace(&mut self.has_laid, true);
                return Ok(Outcome::Paused {
                    remaining: is_first.then(|| self.next_step() + self.mending_cost()),
                });
            }
        }
        Ok(if self.backgrounds.iter().all(Folds::is_exhausted) {
            Outcome::Exhausted
        } else {
            Outcome::PAUSED
        })
    }

    fn lay(&self, mut grid: Grid) -> Result<Mending, OutOfMemory> {
        let (mut tiling, mut tuples) = (self.context.blank_tiling(Layout::Rows)?, Vec::new());
        let claim = self.context.memory().claim(self.context.tiling_bytes())?;
        grid.search.choose_tuples(&mut tuples);
        lay(grid.shape, &tuples, &self.outline, &mut tiling);
        cut_holes(self.context.region, &mut tiling);
        Ok(Mending { tiling, _claim: claim, checked: 0, offset: 0, mend: None, spent: 0 })
    }
}

impl Mending {
    /// Checks the next cell of the conditions. Moves on if that holds, and else returns the cell.
    fn breach(&mut self, context: Context<'_>) -> Option<(u32, u32)> {
        let (pins, tiling) = (context.region.pins(), &self.tiling);
        let mut cells = 1;
        if let Some(pin) = pins.get(self.checked) {
            if tiling.get(pin.x, pin.y).is_none_or(|tile| pin.tiles.binary_search(&tile).is_err()) {
                return Some((pin.x, pin.y));
            }
        } else if let run = context.region.edges()[self.checked - pins.len()]
            && !is_long(context.region, &run)
        {
            let (x, y) = if run.side.is_horizontal() {
                (run.x + self.offset, run.y)
            } else {
                (run.x, run.y + self.offset)
            };
            if tiling.get(x, y).is_some_and(|tile| context.tiles().color_at(tile, run.side) != run.color) {
                return Some((x, y));
            }
            cells = run.len;
        }
        self.offset = (self.offset + 1) % cells;
        self.checked += usize::from(self.offset == 0);
        None
    }

    fn run(
        &mut self,
        context: Context<'_>,
        budget: Ticks,
        effort: &mut Effort,
    ) -> Result<Progress, OutOfMemory> {
        let end = effort.ticks + budget;
        while effort.ticks < end {
            if let Some(mend) = &mut self.mend {
                match mend.run(context, (&self.tiling, |_, _| true), end - effort.ticks, effort)? {
                    Progress::Pending => continue,
                    Progress::Failed => return Ok(Progress::Failed),
                    Progress::Found => {
                        mend.patch.as_mut().expect("found").write(context, &mut self.tiling, |_, _| true)
                    }
                };
            } else if self.checked == condition_count(context.region) {
                return Ok(Progress::Found);
            }
            effort.ticks += TICKS_PER_CHECK;
            self.mend = self.breach(context).map(Mend::new);
        }
        Ok(Progress::Pending)
    }
}

fn condition_count(region: &Region) -> usize {
    region.pins().len() + region.edges().len()
}

impl Worker for Repair<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        effort.ticks += self.next_step();
        let mut mending = match std::mem::replace(&mut self.stage, Stage::Seeking) {
            Stage::Seeking => return self.seek(budget, effort),
            Stage::Found(grid) => Box::new(self.lay(grid)?),
            Stage::Mending(mending) => mending,
        };
        let before = effort.ticks;
        match mending.run(self.context, budget, effort)? {
            Progress::Found => return Ok(Outcome::Tiled(mending.tiling)),
            Progress::Failed => return Ok(Outcome::PAUSED),
            Progress::Pending => mending.spent += effort.ticks - before,
        }
        let left = (condition_count(self.context.region) - mending.checked) as Ticks;
        let is_steady = mending.mend.as_ref().is_none_or(Mend::is_routine);
        let remaining = is_steady.then_some(mending.spent / (mending.checked as Ticks + 1) * left);
        self.stage = Stage::Mending(mending);
        Ok(Outcome::Paused { remaining })
    }

    fn next_step(&self) -> Ticks {
        if matches!(self.stage, Stage::Found(_)) {
            self.context.region.positions() / CELLS_LAID_PER_TICK
        } else {
            0
        }
    }
}
