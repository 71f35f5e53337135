//! Exact sampling. A kernel finds the weight of the tilings behind each profile, and a tiling is then drawn from the
//! last cell back, choosing each transition by the weight that it brings.

use super::trellis::Trellis;
use crate::count::goal::Goal;
use crate::count::real::Real;
use crate::count::real_sum::{ONE_PASS, RealRing};
use crate::count::weights::Weights;
use crate::limits::{Meter, OutOfMemory, Reason};
use crate::transfer::dense::{Compiled, Cost, History, Plan, Supervision};
use crate::transfer::{Direction, Placed, Sweep};
use crate::wang::TileId;
use crate::wang::random::Random;

/// The work of drawing a tiling from the dense kernel, for each profile between two lines.
const TICKS_PER_PROFILE: f64 = 10.0;
const TICKS_PER_DENSE_CELL: f64 = 300.0;
const TICKS_PER_SPARSE_CELL: usize = 30;

/// The goal of drawing so many tilings.
pub(super) struct Sampling<'a> {
    pub(super) weights: &'a Weights,
    pub(super) number: usize,
}

/// What tilings are drawn from.
pub(super) enum Source<'a> {
    Sparse(Box<Sweep<'a, Trellis<'a>>>),
    Dense(Box<Compiled<'a>>, RealRing, History<Real>),
}

impl<'a> Goal<'a> for Sampling<'a> {
    type Values = Trellis<'a>;
    /// `None` if there is no tiling.
    type Output = Option<Source<'a>>;
    const VALUE_BYTES: f64 = size_of::<Real>() as f64;
    const IS_SUM: bool = false;

    fn weights(&self) -> &'a Weights {
        self.weights
    }

    fn values(&self) -> Result<Trellis<'a>, OutOfMemory> {
        Trellis::new(self.weights)
    }

    fn finish(&self, sweep: Sweep<'a, Trellis<'a>>, _: &mut Meter<'_>) -> Result<Self::Output, Reason> {
        Ok((!sweep.values.is_empty()).then(|| Source::Sparse(Box::new(sweep))))
    }

    fn price(&self, plan: &mut Plan<'a>, meter: &mut Meter<'_>) -> Result<Cost, Reason> {
        let (mut cost, profiles) = (plan.cost(ONE_PASS, meter)?, plan.sizes().sum::<f64>());
        self.weights.classes.memory().check(((cost.values + profiles) * Self::VALUE_BYTES) as u64)?;
        let cells = f64::from(plan.direction.width) * f64::from(plan.direction.lines);
        cost.ticks += self.number as f64 * (TICKS_PER_PROFILE * profiles + TICKS_PER_DENSE_CELL * cells);
        Ok(cost)
    }

    fn evaluate(&self, compiled: Compiled<'a>, supervision: Supervision<'_>) -> Result<Self::Output, Reason> {
        let ring = RealRing::new(self.weights, &compiled)?;
        let history = compiled.history(&ring, supervision)?;
        Ok(Some(Source::Dense(Box::new(compiled), ring, history)))
    }
}

impl Source<'_> {
    /// Tells `put` the position and the tile of each cell of a random tiling.
    pub(super) fn draw(
        &self,
        random: &mut Random,
        mut put: impl FnMut((u32, u32), TileId),
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason> {
        let mut lay = |direction: Direction, line: u32, place: u32, tiles: &[Placed]| {
            for &Placed { lines, places, tile } in tiles {
                put(
                    direction
                        .position((line + lines as u32) % direction.lines, direction.shifted(place, places)),
                    tile,
                );
            }
        };
        match self {
            Self::Sparse(sweep) => {
                let (direction, width) = (sweep.direction, sweep.direction.width);
                for (cell, label) in (0..direction.lines * width).rev().zip(sweep.values.draw(random)) {
                    lay(direction, cell / width, cell % width, sweep.labels.get(label));
                    meter.spend(TICKS_PER_SPARSE_CELL)?;
                }
                Ok(())
            }
            Self::Dense(compiled, ring, history) => {
                let Plan { direction, labels, .. } = &compiled.plan;
                let lay = |line, place, label| lay(*direction, line, place, labels.get(label));
                compiled.trace_back((history, &ring.0), |weights| choose(weights, random), lay, meter)
            }
        }
    }
}

/// An index, with a chance in proportion to the weight that it has. Some weight must be above 0.
fn choose(weights: &[Real], random: &mut Random) -> usize {
    let (mut chosen, mut sum) = (None, Real::ZERO);
    for (index, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight != Real::ZERO) {
        sum = sum + weight;
        if chosen.is_none() || random.fraction() < weight.share_of(sum) {
            chosen = Some(index);
        }
    }
    chosen.expect("a state with a weight has a transition that brought it")
}
