//! Row by row, each tile the first that fits, or with a seed any. Where a row cannot go on, a window
//! round that cell is searched, which takes back what led there. Answers SAT only.

use std::ops::RangeFrom;

use super::patch::{Mend, Progress};
use super::row::{Choices, Filling, Row};
use crate::solver::model::conditions::Conditions;
use crate::solver::model::context::Context;
use crate::solver::model::halving::{SuccessiveHalving, Trial};
use crate::solver::model::random::mix;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};
use crate::solver::{Claim, OutOfMemory};
use crate::wang::Tiling;
use crate::wang::tiling::{Layout, with_cells};

const TICKS_PER_ROW: Ticks = 60;
const TICKS_PER_TILE: Ticks = 200;
/// A cell may take this part of what it may in a start, since few should need any search.
const CHEAPER: u64 = 16;

pub struct Greedy<'a> {
    context: Context<'a>,
    /// Among orders of the tiles.
    halving: SuccessiveHalving<RangeFrom<u64>>,
    attempt: Option<Attempt<'a>>,
    failures: u32,
}

struct Attempt<'a> {
    trial: Trial<u64>,
    tiling: Tiling,
    _claim: Claim,
    choices: Choices,
    seed: Option<u64>,
    row: Row<'a>,
    mend: Option<Mend>,
    spent: Ticks,
}

impl<'a> Greedy<'a> {
    /// `None` if a cell is its own neighbour.
    pub fn new(context: Context<'a>) -> Option<Self> {
        (!super::is_thin(context.region)).then_some(Self {
            context,
            halving: SuccessiveHalving::new(0.., context.settings()),
            attempt: None,
            failures: 0,
        })
    }

    fn begin(&mut self) -> Result<Attempt<'a>, OutOfMemory> {
        let context = self.context;
        let trial = self.halving.next().expect("orders never run out");
        let row_bytes = Row::BYTES_PER_CELL * u64::from(context.region.width());
        let tiling = context.blank_tiling(Layout::Rows)?;
        let claim = context.memory().claim(context.tiling_bytes() + row_bytes)?;
        let (choices, mut row) = (Choices::new(context.tiles(), trial.entrant), Row::new(context));
        let seed = context.options.seed.map(|seed| mix(seed, trial.entrant));
        row.start(0);
        Ok(Attempt { trial, tiling, _claim: claim, choices, seed, row, mend: None, spent: 0 })
    }
}

impl Attempt<'_> {
    /// The cells so far, to the end of the current row, within which it goes back and forth.
    fn laid(&self, context: Context<'_>) -> u64 {
        u64::from(self.row.y + 1) * u64::from(context.region.width())
    }

    fn allowance(&self, context: Context<'_>) -> Ticks {
        // Drawn tiles meet dead ends all along, and another draw would too.
        let cells = self.laid(context) / if self.seed.is_some() { 1 } else { CHEAPER };
        self.trial.allowance(cells, context.settings())
    }

    fn run(
        &mut self,
        context: Context<'_>,
        budget: Ticks,
        effort: &mut Effort,
    ) -> Result<Progress, OutOfMemory> {
        let end = effort.ticks + budget;
        while effort.ticks < end {
            let left = end - effort.ticks;
            if self.mend.is_some() {
                if self.mend(context, left, effort)? == Progress::Failed {
                    return Ok(Progress::Failed);
                }
                continue;
            }
            match with_cells!(&mut self.tiling.cells, cells => self.row.fill(cells, &self.choices, self.seed, left, effort))
            {
                Filling::Pending => {}
                Filling::Stuck => self.mend = Some(Mend::new((self.row.x, self.row.y))),
                Filling::Done if self.row.y + 1 == context.region.height() => return Ok(Progress::Found),
                Filling::Done => {
                    effort.ticks += TICKS_PER_ROW;
                    self.row.start(self.row.y + 1);
                }
            }
        }
        Ok(Progress::Pending)
    }

    fn mend(
        &mut self,
        context: Context<'_>,
        budget: Ticks,
        effort: &mut Effort,
    ) -> Result<Progress, OutOfMemory> {
        let mend = self.mend.as_mut().expect("a mend is under way");
        let (x, y, width) = (mend.core.x, mend.core.y, context.region.width());
        let progress =
            mend.run(context, (&self.tiling, |column, row| (row, column) < (y, x)), budget, effort)?;
        if let (Progress::Found, Some(patch)) = (progress, &mut mend.patch) {
            // The rest of the window was only a look ahead.
            let resumed = if x + mend.radius + 1 >= width { width } else { x + mend.radius / 2 + 1 };
            patch.write(context, &mut self.tiling, |column, row| (row, column) < (y, resumed));
            self.row.resume_at(resumed);
            self.mend = None;
        }
        Ok(progress)
    }
}

impl Worker for Greedy<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        effort.ticks += self.next_step();
        let (mut attempt, before) = (self.attempt.take().map_or_else(|| self.begin(), Ok)?, effort.ticks);
        let progress = attempt.run(
            self.context,
            budget.min(attempt.allowance(self.context) + 1 - attempt.spent),
            effort,
        )?;
        if progress == Progress::Found {
            return Ok(Outcome::Tiled(attempt.tiling));
        }
        attempt.spent += effort.ticks - before;
        let done = attempt.laid(self.context) as f64 / self.context.region.positions() as f64;
        if progress == Progress::Failed || attempt.spent > attempt.allowance(self.context) {
            self.halving.score(attempt.trial, (progress == Progress::Pending).then_some(done as f32));
            self.failures += 1;
            return Ok(Outcome::PAUSED);
        }
        // After many attempts that began as well, this one is unlikely to be the last.
        let remaining = attempt.spent as f64 * (1.0 / done - 1.0) * f64::from(1 + self.failures).powi(2);
        // The first row has none above it to fit, so it says nothing of the rest.
        let is_steady = attempt.row.y > 1 && attempt.mend.as_ref().is_none_or(Mend::is_routine);
        self.attempt = Some(attempt);
        Ok(Outcome::Paused { remaining: is_steady.then_some(remaining as Ticks) })
    }

    fn next_step(&self) -> Ticks {
        let region = self.context.region;
        let set_up = Conditions::cost(region)
            + TICKS_PER_TILE * self.context.tiles().len() as Ticks
            + 20 * Ticks::from(region.width());
        if self.attempt.is_some() { 0 } else { set_up }
    }

    /// It is the cheapest way to a varied tiling by far.
    fn promise(&self) -> f32 {
        if self.context.options.seed.is_some() { 16.0 } else { 1.0 }
    }
}
