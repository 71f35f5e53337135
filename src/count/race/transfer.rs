//! The turns of the two transfer-matrix kernels.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::FromPrimitive;

use super::standing::{HANDICAP, MARGIN, rank};
use super::{Ending, Entrant, Race, Turn, TurnOf};
use crate::count::goal::Goal;
use crate::limits::{Meter, OutOfMemory, Reason, Ticks};
use crate::transfer::dense::{Cost, Plan, Planner, Supervision};
use crate::transfer::{Candidates, Sweep};

/// Propagation costs more than it can save on this many profiles per cell. With more, the sweeps start anew after it.
const FEW_PROFILES: f64 = 64.0;
/// Propagation is optional, and on more positions than this it would take gigabytes.
const MAX_PROPAGATED_POSITIONS: u64 = 1 << 25;
/// The work of the first attempt to plan. Each further one is half as long again.
const FIRST_PLANNING: Ticks = 60_000;
/// An attempt may take this many times its budget to finish a line, whose work would otherwise be lost.
const OVERRUN: Ticks = 3;

impl<'a, G: Goal<'a>> Race<'a, '_, G> {
    /// Enters a method, or notes that it did not fit.
    fn try_to_enter(&mut self, entrant: Result<Entrant<'a, G::Values>, OutOfMemory>) {
        match entrant {
            Ok(entrant) => self.enter(entrant, 1.0),
            Err(shortage) => self.note(shortage, false),
        }
    }

    pub(super) fn enter_transfer_methods(&mut self) {
        let (model, goal) = (self.model, self.goal);
        // The profiles of these methods hardly depend on the end at which they start.
        let axes = model.directions().into_iter().filter(|direction| !direction.is_reversed());
        for (direction, is_backup) in axes.zip([false, true]) {
            if let Some(sweep) =
                goal.values().and_then(|values| Sweep::of_cells(model, direction, values)).transpose()
            {
                self.try_to_enter(sweep.map(|sweep| Entrant::Sweep { sweep: Box::new(sweep), is_backup }));
            }
            if G::IS_SUM || !direction.wraps_ahead {
                let planner = Planner::new(model, direction, &goal.weights().classes, 2.0 * G::VALUE_BYTES);
                let entrant = |planner| Entrant::Planning {
                    planner: Box::new(planner),
                    budget: FIRST_PLANNING,
                    is_backup,
                };
                self.try_to_enter(planner.map(entrant));
            }
        }
        self.enter_color_sweeps(None);
    }

    /// Each other sweep, and whether it is a backup.
    fn sweeps(&self) -> impl Iterator<Item = (&Sweep<'a, G::Values>, bool)> {
        self.entrants().filter_map(|entrant| match entrant {
            Entrant::Sweep { sweep, is_backup } => Some((&**sweep, *is_backup)),
            _ => None,
        })
    }

    /// They are backups if there is a sweep over taken cells.
    pub(super) fn enter_color_sweeps(&mut self, candidates: Option<Arc<Candidates>>) {
        let (is_backup, meter) = (self.sweeps().next().is_some(), &mut Meter::unlimited(self.options));
        for direction in self.model.directions() {
            let start = |values| Sweep::of_colors(self.model, direction, candidates.clone(), values, meter);
            let sweep = self.goal.values().and_then(start);
            self.try_to_enter(sweep.map(|sweep| Entrant::Sweep { sweep: Box::new(sweep), is_backup }));
        }
        self.schedule.retire(meter.spent());
    }

    pub(super) fn sweep(
        &mut self,
        mut sweep: Box<Sweep<'a, G::Values>>,
        is_backup: bool,
        leads: bool,
        meter: &mut Meter<'_>,
    ) -> TurnOf<'a, G> {
        let positions = self.model.region.positions();
        let may_propagate = self.model.heights.is_none() && positions <= MAX_PROPAGATED_POSITIONS;
        let awaits_propagation = may_propagate && !self.has_propagated && sweep.has_colors();
        let few_words = if awaits_propagation { FEW_PROFILES * positions as f64 } else { f64::INFINITY };
        let rival =
            self.sweeps().map(|(rival, is_backup)| rank(rival, is_backup)).fold(f64::INFINITY, f64::min);
        let most_words = few_words.min(MARGIN * rival / if is_backup { HANDICAP } else { 1.0 });

        let outcome = sweep.advance(most_words, meter);
        if leads {
            // The share of the cells would flatter a sweep whose profiles are still multiplying.
            let work_left = sweep.remaining_work(self.live_profiles[sweep.direction.axis()]);
            let share_of_work =
                sweep.share_done().min(sweep.spent as f64 / (1.0 + sweep.spent as f64 + work_left));
            (self.share_done, self.states) = (Some(share_of_work), sweep.states() as u64);
        }
        match outcome {
            Ok(true) => return Ok(Turn::Won(Ending::Summed(self.goal.finish(*sweep, meter)?))),
            Ok(false) if sweep.remaining_words() <= few_words => {
                if sweep.remaining_words() > most_words {
                    sweep.rest();
                }
                return Ok(Turn::Paused(Entrant::Sweep { sweep, is_backup }));
            }
            _ if awaits_propagation && !self.sweeps().any(|(other, _)| other.has_colors()) => {
                self.has_propagated = true;
                self.enter(Entrant::Propagation, if is_backup { 1.0 / HANDICAP } else { 1.0 });
            }
            _ => {}
        }
        outcome.map(|_| Turn::Retired)
    }

    pub(super) fn plan(
        &mut self,
        mut planner: Box<Planner<'a>>,
        (budget, work_left): (Ticks, Ticks),
        is_backup: bool,
        meter: &mut Meter<'_>,
    ) -> TurnOf<'a, G> {
        let attempt = &mut Meter::new(self.options, work_left.min(budget.saturating_mul(OVERRUN)));
        let plan = planner.attempt(G::IS_SUM, budget, attempt);
        meter.charge(attempt.spent() as usize);
        // Each live profile lies in a tiling of its own. The margin is far more than sums of `f64` can be wrong by.
        self.live_profiles[planner.direction.axis()] = planner.live_profiles;
        self.raise_lower_bound(
            BigUint::from_f64(planner.live_profiles.most.min(f64::MAX) * 0.999).unwrap_or_default(),
        );
        Ok(match plan {
            Err(Reason::Work) => Turn::Paused(Entrant::Planning {
                planner,
                budget: (budget + budget / 2).max(attempt.spent() / 2),
                is_backup,
            }),
            Err(reason) => return Err(reason),
            Ok(plan) if plan.is_empty() => Turn::Won(Ending::Counted(BigUint::ZERO)),
            Ok(mut plan) => {
                drop(planner);
                Turn::Paused(Entrant::Planned {
                    cost: self.goal.price(&mut plan, meter)?,
                    plan: Box::new(plan),
                })
            }
        })
    }

    pub(super) fn evaluate(&mut self, plan: Plan<'a>, cost: Cost, meter: &mut Meter<'_>) -> TurnOf<'a, G> {
        let compiled = plan.compile(cost, &self.goal.weights().classes, meter)?;
        if self.model.memory.check((cost.values * G::VALUE_BYTES) as u64).is_err() {
            // The arrays did fit when the plan was made, so the others have taken their place since.
            self.schedule.retain(|_| false);
        }
        let (goal, options) = (self.goal, self.options);
        let report = &mut |share| {
            (self.share_done, self.states) = (Some(share), cost.states as u64);
            self.report_progress();
        };
        let output =
            goal.evaluate(compiled, Supervision { interrupt: options, threads: options.threads, report })?;
        meter.charge(cost.ticks as usize);
        Ok(Turn::Won(Ending::Summed(output)))
    }
}
