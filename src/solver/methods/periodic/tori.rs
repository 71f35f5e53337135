//! The search for a torus whose copies meet some conditions. The right periods are not known beforehand, so all are
//! tried from the smallest up, and share the work by successive halving.

use crate::collections::ClaimedVec;
use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::cdcl::{Preference, RestartPolicy, Strategy};
use crate::solver::grid::{Axis, Grid, GridBuilder, Shape};
use crate::solver::model::{Outcome, SuccessiveHalving, Task, Trial, Worker};
use crate::solver::random::mix;
use crate::solver::turn::Turn;
use crate::wang::{EdgeRun, Pin, Side};

const TICKS_PER_RUN: Ticks = 20;

type Shapes = Box<dyn Iterator<Item = Shape> + Send>;

/// The periods with which an axis can repeat, up to its whole length.
#[derive(Clone, Copy)]
struct Periods {
    whole: Axis,
    /// Whether the ends are joined or both prescribed, so that a period has to divide the length.
    is_closed: bool,
}

impl Periods {
    /// `far_side` is the side at the end of the axis.
    fn new(whole: Axis, far_side: Side, edges: &[EdgeRun]) -> Self {
        let is_prescribed = |side: Side, line: u32| {
            edges
                .iter()
                .any(|run| run.side == side && line == if side.is_horizontal() { run.y } else { run.x })
        };
        let has_both_ends = is_prescribed(far_side, whole.len() - 1) && is_prescribed(far_side.opposite(), 0);
        Self { whole, is_closed: whole.is_ring() || has_both_ends }
    }

    fn axis(self, period: u32) -> Option<Axis> {
        let len = self.whole.len();
        let fits = period == len || period <= len / 2 && (!self.is_closed || len.is_multiple_of(period));
        fits.then(|| self.whole.repeating(period))
    }
}

/// Every pair of periods, in rising order of the longer one.
fn shapes(task: Task<'_>, edges: &[EdgeRun]) -> Shapes {
    let whole = Shape::whole(task.region);
    let (along_x, along_y) =
        (Periods::new(whole.x, Side::East, edges), Periods::new(whole.y, Side::South, edges));
    let (width, height) = (task.region.width(), task.region.height());
    // Along a narrow strip, periods beyond the square of its width are left to the transfer matrix.
    let longest = width.max(height).min(width.min(height).saturating_pow(2).max(64));
    let pairs = (1..=longest.min(task.tuning.periodic.longest_period)).flat_map(move |longer| {
        let (x, y) = (along_x.axis(longer), along_y.axis(longer));
        (1..=if x.or(y).is_some() { longer } else { 0 }).flat_map(move |shorter| {
            let tall = along_x.axis(shorter).zip(y).filter(|_| shorter < longer);
            x.zip(along_y.axis(shorter)).into_iter().chain(tall)
        })
    });
    Box::new(pairs.map(|(x, y)| Shape { x, y }).filter(|shape| !shape.is_whole()))
}

pub(crate) struct Tori<'a> {
    task: Task<'a>,
    /// If there are any, the only conditions that a torus has to meet.
    chosen_edges: Option<ClaimedVec<EdgeRun>>,
    halving: SuccessiveHalving<Shapes>,
    next: Option<Trial<Shape>>,
    /// The grid of the next trial, once that has begun.
    current: Option<Grid>,
    trials: u64,
}

impl<'a> Tori<'a> {
    /// Tori that meet all of the region's conditions.
    pub fn new(task: Task<'a>) -> Self {
        Self::meeting(task, None)
    }

    /// Tori that meet only the `chosen_edges`, if those are given.
    pub(super) fn meeting(task: Task<'a>, chosen_edges: Option<ClaimedVec<EdgeRun>>) -> Self {
        let shapes = shapes(task, chosen_edges.as_deref().unwrap_or(task.region.edges()));
        let mut halving = SuccessiveHalving::new(shapes, &task.tuning.trials);
        Self { task, chosen_edges, next: halving.next(), halving, current: None, trials: 0 }
    }

    fn conditions(&self) -> (&[EdgeRun], &[Pin]) {
        self.chosen_edges
            .as_deref()
            .map_or((self.task.region.edges(), self.task.region.pins()), |edges| (edges, &[]))
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.next.is_none()
    }

    /// Works on the next trial, and returns its grid if that is solved. The same periods are not tried again.
    pub(super) fn try_next(&mut self, turn: &mut Turn<'_>) -> Result<Option<Grid>, Reason> {
        let Some(trial) = self.next else { return Ok(None) };
        let mut grid = self.current.take().map_or_else(|| self.begin(trial, turn), Ok)?;
        let verdict = grid.run(turn)?;
        if verdict.is_none() && !grid.is_spent() {
            self.current = Some(grid);
            return Ok(None);
        }
        self.halving.score(trial, verdict.is_none().then(|| grid.search.progress()));
        self.next = self.halving.next();
        Ok((verdict == Some(true)).then_some(grid))
    }

    fn begin(&mut self, trial: Trial<Shape>, turn: &mut Turn<'_>) -> Result<Grid, Reason> {
        self.trials += 1;
        let (task, shape, random) = (self.task, trial.entrant, mix(self.trials, 0));
        let builder = GridBuilder::of_periods(task, self.conditions(), shape, turn)?;
        let strategy = Strategy {
            sequence: shape.tightest_first(task.region, random, task.memory)?,
            preference: Preference::Shuffled(random),
            restart_policy: RestartPolicy::Stable,
        };
        Ok(builder.finish(strategy, turn)?.allowing(trial.allowance(shape.places(), &task.tuning.trials)))
    }
}

impl Worker for Tori<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        Ok(match self.try_next(turn)? {
            Some(grid) => Outcome::Tiled(grid.tiling(self.task, turn)?),
            None if self.is_exhausted() => Outcome::Exhausted,
            None => Outcome::Paused,
        })
    }

    /// Pins seldom repeat.
    fn outlook(&self) -> Outlook {
        if self.conditions().1.len() > 1 { Outlook::Unlikely } else { Outlook::Probing }
    }

    fn next_step(&self) -> Ticks {
        let unbegun = self.next.filter(|_| self.current.is_none());
        unbegun.map_or(0, |trial| {
            GridBuilder::cost(trial.entrant) + TICKS_PER_RUN * self.conditions().0.len() as Ticks
        })
    }
}
