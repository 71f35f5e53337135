//! Tilings that repeat. Answers SAT only.
//!
//! Most sets that tile at all tile periodically, and a boundary often only asks for a frame round the
//! repeating part. Even an aperiodic set often tiles long cylinders of certain circumferences, where a
//! plain search keeps meeting conflicts far from their cause. The periods are not known beforehand, so
//! each kind of fold holds a halving, from the smallest up.

use crate::solver::OutOfMemory;
use crate::solver::cdcl::{Preference, RestartPolicy, Strategy};
use crate::solver::grid::{Fold, Grid, Shape};
use crate::solver::model::context::Context;
use crate::solver::model::halving::{SuccessiveHalving, Trial};
use crate::solver::model::random::mix;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};
use crate::wang::{Region, Side};

pub type Shapes = Box<dyn Iterator<Item = Shape> + Send>;

/// The periods with which a whole axis can repeat, up to the whole itself.
#[derive(Clone, Copy)]
struct Periods {
    whole: Fold,
    /// Whether the ends are joined or both prescribed, so that a period fits only a whole number of times.
    is_closed: bool,
}

impl Periods {
    fn along_both_axes(region: &Region) -> [Self; 2] {
        let whole = Shape::whole(region);
        let is_prescribed = |side: Side, line: u32| {
            let line_of = |x: u32, y: u32| if side.is_horizontal() { y } else { x };
            region.edges().iter().any(|run| run.side == side && line_of(run.x, run.y) == line)
        };
        [(whole.x, Side::East), (whole.y, Side::South)].map(|(whole, far_side)| Self {
            whole,
            is_closed: whole.is_ring()
                || is_prescribed(far_side, whole.len() - 1) && is_prescribed(far_side.opposite(), 0),
        })
    }

    fn fold(self, period: u32) -> Option<Fold> {
        let len = self.whole.len();
        let fits = period == len || period <= len / 2 && (!self.is_closed || len.is_multiple_of(period));
        fits.then(|| self.whole.repeating(period))
    }
}

/// Blocks that repeat along both axes, in rising order of a size that favours squares.
pub fn tori(region: &Region) -> Shapes {
    let [along_x, along_y] = Periods::along_both_axes(region);
    let (width, height) = (region.width(), region.height());
    // A closed axis has few periods, and a long strip few that are worth a try: those up to the other side's square.
    let longest = width.max(height).min(width.min(height).saturating_pow(2).max(64)).min(1 << 10);
    let pairs = (1..=longest).flat_map(move |longer| {
        let (x, y) = (along_x.fold(longer), along_y.fold(longer));
        let shorter = 1..=if x.or(y).is_some() { longer } else { 0 };
        shorter.flat_map(move |shorter| {
            let tall = along_x.fold(shorter).zip(y).filter(|_| shorter < longer);
            x.zip(along_y.fold(shorter)).into_iter().chain(tall)
        })
    });
    Box::new(pairs.map(|(x, y)| Shape { x, y }).filter(|shape| !shape.is_whole()))
}

/// A repeating square within margins, where anything is prescribed.
pub fn frames(region: &Region) -> Shapes {
    let whole = Shape::whole(region);
    let is_free = region.is_free();
    let longest = if is_free { 0 } else { (region.width().max(region.height()) / 2).min(1 << 10) };
    // Each period first comes without margins, and then with ever wider ones beside longer periods.
    let with_margins = |size: u32| {
        let margins =
            [0].into_iter().chain((0..).map(|power| 1 << power)).take_while(move |margin| 2 * margin < size);
        margins.map(move |margin| (size - 2 * margin, margin))
    };
    let shapes = (1..=longest).flat_map(with_margins).map(move |(period, margin)| Shape {
        x: whole.x.framed(period, margin),
        y: whole.y.framed(period, margin),
    });
    Box::new(
        shapes.filter(move |shape| shape.links().next().is_some() && 2 * shape.places() <= whole.places()),
    )
}

/// Bands across the whole region that repeat along the other axis, from the smallest up.
pub fn cylinders(region: &Region) -> Shapes {
    const LONGEST_PERIOD: u32 = 128;
    let (whole, [along_x, along_y]) = (Shape::whole(region), Periods::along_both_axes(region));
    let wide = (1..=LONGEST_PERIOD).filter_map(|period| Some(Shape { x: along_x.fold(period)?, ..whole }));
    let tall = (1..=LONGEST_PERIOD).filter_map(|period| Some(Shape { y: along_y.fold(period)?, ..whole }));
    let mut shapes: Vec<Shape> = wide.chain(tall).filter(|shape| !shape.is_whole()).collect();
    shapes.sort_by_key(|shape| shape.places());
    Box::new(shapes.into_iter())
}

/// A halving among folds of a region, which need not be the context's.
pub struct Folds<'a> {
    context: Context<'a>,
    halving: SuccessiveHalving<Shapes>,
    next: Option<Trial<Shape>>,
    /// The grid of the next trial once it has begun.
    current: Option<Grid>,
    trials: u64,
}

impl<'a> Folds<'a> {
    pub fn new(context: Context<'a>, shapes: Shapes) -> Self {
        let mut halving = SuccessiveHalving::new(shapes, context.settings());
        Self { context, next: halving.next(), halving, current: None, trials: 0 }
    }

    pub fn is_exhausted(&self) -> bool {
        self.next.is_none()
    }

    /// Works for about `budget`, and returns a solved grid if it finds one. The same fold is not tried again.
    pub fn find(
        &mut self,
        region: &Region,
        budget: Ticks,
        effort: &mut Effort,
    ) -> Result<Option<Grid>, OutOfMemory> {
        let end = effort.ticks + budget;
        while let Some(trial) = self.next {
            let mut grid = self.current.take().map_or_else(|| self.begin(region, trial, effort), Ok)?;
            let verdict = grid.run(end.saturating_sub(effort.ticks), effort)?;
            if verdict.is_none() && !grid.is_spent() {
                self.current = Some(grid);
            } else {
                self.halving.score(trial, verdict.is_none().then(|| grid.search.progress()));
                self.next = self.halving.next();
                if verdict == Some(true) {
                    return Ok(Some(grid));
                }
            }
            if effort.ticks + self.next_step() >= end {
                break;
            }
        }
        Ok(None)
    }

    fn begin(
        &mut self,
        region: &Region,
        trial: Trial<Shape>,
        effort: &mut Effort,
    ) -> Result<Grid, OutOfMemory> {
        self.trials += 1;
        let (shape, luck) = (trial.entrant, mix(self.trials, 0));
        let (sequence, preference) = (|| shape.tightest_first(region, luck), Preference::Shuffled(luck));
        let strategy =
            || Strategy { sequence: sequence(), preference, restart_policy: RestartPolicy::Stable };
        let grid = Grid::new(self.context, region, shape, strategy, effort)?;
        Ok(grid.allowing(trial.allowance(shape.places(), self.context.settings())))
    }
}

impl Worker for Folds<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        Ok(match self.find(self.context.region, budget, effort)? {
            Some(mut grid) => Outcome::Tiled(grid.tiling(self.context)?),
            None if self.is_exhausted() => Outcome::Exhausted,
            None => Outcome::PAUSED,
        })
    }

    /// Pins seldom repeat.
    fn promise(&self) -> f32 {
        1.0 / (1 + self.context.region.pins().len().min(5)) as f32
    }

    fn next_step(&self) -> Ticks {
        let unbegun = self.next.filter(|_| self.current.is_none());
        unbegun.map_or(0, |trial| Grid::cost(self.context.region, trial.entrant))
    }
}
