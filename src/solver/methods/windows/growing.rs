//! Refuting a region in a small part of it, which needs no grid for the rest. Answers UNSAT only.
//!
//! Two series of ever larger windows take turns: one in the middle, for a set that cannot tile much, and
//! one round the conditions.

use std::sync::atomic::Ordering;

use rustc_hash::FxHashSet;

use crate::solver::OutOfMemory;
use crate::solver::cdcl::{Preference, RestartPolicy, Strategy};
use crate::solver::grid::tracer::ProofTracer;
use crate::solver::grid::{Grid, Shape};
use crate::solver::model::conditions::{Conditions, Window, sites};
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};

const FIRST_RADIUS: u32 = 2;
const TICKS_PER_WINDOW: Ticks = 3000;

pub struct Windows<'a> {
    context: Context<'a>,
    series: Vec<Series<'a>>,
}

struct Series<'a> {
    windows: Box<dyn Iterator<Item = Window> + Send + 'a>,
    /// Whether a window is searched to the end, as it must be if the next one only contains it.
    is_patient: bool,
    /// The window under way.
    current: Option<Inquest<'a>>,
    spent: Ticks,
}

impl<'a> Windows<'a> {
    pub fn new(context: Context<'a>) -> Self {
        let region = context.region;
        let middle = (region.width() / 2, region.height() / 2);
        let is_small = move |&radius: &u32| {
            4 * Window::around(region, middle, radius, false).positions() <= region.positions()
        };
        let radii =
            std::iter::successors(Some(FIRST_RADIUS), |radius| radius.checked_mul(2)).take_while(is_small);
        let central = radii.clone().map(move |radius| Window::around(region, middle, radius, false));
        let round_conditions = radii.flat_map(move |radius| {
            // One window serves all the conditions in a square of half its side.
            let mut squares = FxHashSet::default();
            let distinct = sites(region).filter(move |&(x, y)| squares.insert((x / radius, y / radius)));
            distinct.map(move |site| Window::around(region, site, radius, false))
        });
        let series = |windows, is_patient| Series { windows, is_patient, current: None, spent: 0 };
        Self {
            context,
            series: vec![series(Box::new(central), true), series(Box::new(round_conditions), false)],
        }
    }
}

/// The search for a refutation in one window, whatever lies round it.
pub struct Inquest<'a> {
    grid: Grid,
    tracer: ProofTracer<'a>,
}

impl<'a> Inquest<'a> {
    /// The window must not cross a seam. It may take so much work for each of its positions.
    pub fn open(
        context: Context<'a>,
        window: Window,
        ticks_per_cell: Ticks,
        effort: &mut Effort,
    ) -> Result<Self, OutOfMemory> {
        effort.ticks += TICKS_PER_WINDOW;
        let part = context.conditions().crop(context.region, window).build().expect("a window is a region");
        let shape = Shape::whole(&part);
        let strategy = || Strategy {
            sequence: shape.outward(),
            preference: Preference::First,
            restart_policy: RestartPolicy::Stable,
        };
        let (mut grid, mut tracer) =
            (Grid::new(context, &part, shape, strategy, effort)?, ProofTracer::new(context));
        grid.origin = (window.x, window.y);
        if let Some(proof) = &mut tracer.proof {
            proof.window(window.x, window.y, window.width, window.height);
        }
        Ok(Self { grid: grid.allowing(ticks_per_cell.saturating_mul(window.positions())), tracer })
    }

    /// It is exhausted once the window is tiled, or its work is spent.
    pub fn advance(
        &mut self,
        context: Context<'a>,
        budget: Ticks,
        effort: &mut Effort,
    ) -> Result<Outcome, OutOfMemory> {
        let colors = context.prepared.palette().colors();
        Ok(match self.grid.run_for(&mut self.tracer, colors, None, budget, effort)? {
            Some(false) => Outcome::Refuted(self.tracer.conclude()),
            None if !self.grid.is_spent() => Outcome::PAUSED,
            _ => Outcome::Exhausted,
        })
    }
}

impl<'a> Series<'a> {
    fn advance(
        &mut self,
        context: Context<'a>,
        budget: Ticks,
        effort: &mut Effort,
    ) -> Result<Outcome, OutOfMemory> {
        let mut inquest = match self.current.take() {
            Some(current) => current,
            None => {
                let Some(window) = self.windows.next() else { return Ok(Outcome::Exhausted) };
                let brief =
                    context.settings().trial_ticks_per_cell * u64::from(window.width.max(window.height));
                Inquest::open(context, window, if self.is_patient { Ticks::MAX } else { brief }, effort)?
            }
        };
        match inquest.advance(context, budget, effort)? {
            Outcome::Paused { .. } => self.current = Some(inquest),
            Outcome::Exhausted => {}
            refuted => return Ok(refuted),
        }
        Ok(Outcome::PAUSED)
    }
}

impl Worker for Windows<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let end = effort.ticks + budget;
        while effort.ticks < end {
            let behind = self.series.iter_mut().enumerate().min_by_key(|(_, series)| series.spent);
            let Some((index, series)) = behind else { return Ok(Outcome::Exhausted) };
            let before = effort.ticks;
            match series.advance(self.context, end - before, effort)? {
                Outcome::Paused { .. } => series.spent += effort.ticks - before,
                Outcome::Exhausted => drop(self.series.remove(index)),
                answer => return Ok(answer),
            }
        }
        Ok(Outcome::PAUSED)
    }

    /// A set that is about to fail shows it by many conflicts for each cell.
    fn promise(&self) -> f32 {
        let central = self.series.iter().find(|series| series.is_patient);
        // Only a whole square is sure to fail in the end.
        let is_square = |Inquest { grid, .. }: &Inquest<'_>| grid.shape.x == grid.shape.y;
        let holds_squares = self.context.region.holes().is_empty()
            && central.is_some_and(|series| series.current.as_ref().is_none_or(is_square));
        if holds_squares && self.context.shared.is_finite.load(Ordering::Relaxed) {
            return 1024.0;
        }
        let effort_per_cell =
            central.and_then(|series| Some(series.spent / series.current.as_ref()?.grid.shape.places()));
        let beyond_trial =
            effort_per_cell.unwrap_or(0) as f32 / self.context.settings().trial_ticks_per_cell as f32;
        // A window gains on the search of the whole region only by what it need not set up.
        let spent: Ticks = self.series.iter().map(|series| series.spent).sum();
        if 4 * spent < Grid::cost(self.context.region, Shape::whole(self.context.region)) {
            (4.0 * beyond_trial).clamp(1.0, 32.0)
        } else {
            1.0
        }
    }

    fn next_step(&self) -> Ticks {
        if self.series.iter().all(|series| series.spent == 0) {
            Conditions::cost(self.context.region)
        } else {
            0
        }
    }
}
