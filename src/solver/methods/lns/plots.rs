//! Searching a large region one plot at a time, in reading order. Answers SAT or UNSAT.
//!
//! Where choices have only local effects, the search of a plot has little to lose at a restart, and stays in
//! the cache. It looks some way beyond the plot, to leave sides that can be continued. Where they cannot, it
//! reopens ever more of what has been laid, and asks whether that part has any tiling at all.

use super::patch::{Mend, Progress};
use crate::solver::methods::windows::growing::Inquest;
use crate::solver::model::conditions::{Conditions, Window};
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};
use crate::solver::{Claim, OutOfMemory};
use crate::wang::Tiling;
use crate::wang::tiling::Layout;

/// The lines that a search has ahead of its plot, beyond those that a mend has on every side.
const MARGIN: u32 = 2;

pub struct Plots<'a> {
    context: Context<'a>,
    laid: Option<(Tiling, Claim)>,
    /// The plot under way. Those before it in reading order are laid.
    plot: Window,
    mend: Mend,
    inquest: Option<Inquest<'a>>,
    spent: Ticks,
}

impl<'a> Plots<'a> {
    /// `None` unless there are several plots along each axis.
    pub fn new(context: Context<'a>) -> Option<Self> {
        let (plot, region) = (plot_at(context, 0, 0), context.region);
        let applies = plot.width < region.width() && plot.height < region.height();
        applies.then(|| Self {
            context,
            laid: None,
            plot,
            mend: mend_of(context, plot),
            inquest: None,
            spent: 0,
        })
    }

    /// The share of the region that is laid.
    fn done(&self) -> f64 {
        let (Window { x, y, height, .. }, region) = (self.plot, self.context.region);
        (u64::from(y) * u64::from(region.width()) + u64::from(x) * u64::from(height)) as f64
            / region.positions() as f64
    }

    /// Takes one step, and returns the outcome if that is the last.
    fn step(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Option<Outcome>, OutOfMemory> {
        let (context, plot, radius) = (self.context, self.plot, self.mend.radius);
        if let Some(inquest) = &mut self.inquest {
            match inquest.advance(context, budget, effort)? {
                Outcome::Paused { .. } => {}
                Outcome::Exhausted => self.inquest = None,
                refuted => return Ok(Some(refuted)),
            }
            return Ok(None);
        }
        let (tiling, _) = self.laid.as_mut().expect("it has begun");
        let is_before = |end: u32| move |x: u32, y: u32| y < plot.y || (y < plot.y + plot.height && x < end);
        match self.mend.run(context, (tiling, is_before(plot.x)), budget, effort)? {
            Progress::Failed => return Ok(Some(Outcome::Exhausted)),
            Progress::Pending if self.mend.radius > radius && !self.mend.is_routine() => {
                let window = plot.grown(context.region, [radius, radius + MARGIN], false);
                let patience = context.settings().trial_ticks_per_cell * u64::from(radius);
                self.inquest = Some(Inquest::open(context, window, patience, effort)?);
            }
            Progress::Pending => {}
            Progress::Found => {
                self.mend.patch.as_mut().expect("found").write(
                    context,
                    tiling,
                    is_before(plot.x + plot.width),
                );
                self.plot = match (plot.x + plot.width, plot.y + plot.height) {
                    (x, _) if x < context.region.width() => plot_at(context, x, plot.y),
                    (_, y) if y < context.region.height() => plot_at(context, 0, y),
                    _ => return Ok(self.laid.take().map(|(tiling, _)| Outcome::Tiled(tiling))),
                };
                self.mend = mend_of(context, self.plot);
            }
        }
        Ok(None)
    }
}

/// The plot with this north-west corner. What is left of each axis is divided evenly.
fn plot_at(context: Context<'_>, x: u32, y: u32) -> Window {
    let side = |left: u32| left.div_ceil(left.div_ceil(context.settings().plot_side));
    Window { x, y, width: side(context.region.width() - x), height: side(context.region.height() - y) }
}

fn mend_of(context: Context<'_>, plot: Window) -> Mend {
    Mend::of(plot.grown(context.region, [0, MARGIN], true))
}

impl Worker for Plots<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let context = self.context;
        effort.ticks += self.next_step();
        if self.laid.is_none() {
            self.laid =
                Some((context.blank_tiling(Layout::Rows)?, context.memory().claim(context.tiling_bytes())?));
        }
        let before = effort.ticks;
        while effort.ticks < before + budget {
            if let Some(outcome) = self.step(before + budget - effort.ticks, effort)? {
                return Ok(outcome);
            }
        }
        self.spent += effort.ticks - before;
        let is_steady = self.done() > 0.0 && self.mend.is_routine();
        Ok(Outcome::Paused {
            remaining: is_steady.then(|| (self.spent as f64 * (1.0 / self.done() - 1.0)) as Ticks),
        })
    }

    fn next_step(&self) -> Ticks {
        if self.laid.is_some() { 0 } else { Conditions::cost(self.context.region) }
    }

    /// The further it has come, the likelier it is that choices have only local effects.
    fn promise(&self) -> f32 {
        let plots =
            self.done() as f32 * self.context.region.positions() as f32 / self.plot.positions() as f32;
        (1.0 + plots / 4.0).min(32.0)
    }
}
