//! How the methods share the work.
//!
//! The transfer-matrix methods can say how much work they have left, so the one with the least *leads*, and the others
//! nearly rest. The estimate of a sparse sweep is optimistic, since it supposes that its profiles stay as many as they
//! are. So each sweep is followed until it proves dearer than another method, which costs little more than a line.
//! The solver's methods cannot say, and each gets about as much work as the leader.

use super::{Entrant, Race};
use crate::count::goal::Goal;
use crate::limits::Ticks;
use crate::schedule::{Outlook, Policy, Status};
use crate::transfer::dense::Planner;
use crate::transfer::{Sweep, Values};

pub(super) const POLICY: Policy = Policy { unlikely: 1.0 / 512.0, promising: 32.0, ..Policy::PLAIN };
/// A sweep keeps the lead until it has this many times the work of another, so that equal ones do not take turns.
pub(super) const MARGIN: f64 = 2.0;
/// The factor on the estimate of a backup.
pub(super) const HANDICAP: f64 = 8.0;
/// The ticks of a sweep that count as one word of its remaining work, when it is a backup.
const TICKS_PER_WORD: f64 = 2.0;
/// A planner may spend one part in so many of what the best other method needs.
const PLANNING_SHARE: f64 = 8.0;
/// From this share of the planning on, a planner is judged by its pace.
const PLANNING_TO_JUDGE: f64 = 0.1;
/// Where planning is dear, compiling and evaluating the plan add about half as much again.
const PLANNING_AND_EVALUATION: f64 = 1.5;
/// An attempt to solve is due, at the latest, when all work so far is this many times its own.
const WORK_PER_SOLVE: Ticks = 3;
pub(super) const TICKS_TO_PROPAGATE_CELL: Ticks = 300;
/// Listing tilings with this many cells in all would take hours.
pub(super) const TOO_MANY_CELLS_TO_LIST: Ticks = 1 << 40;
/// The more tilings a listing has found, the less likely it is to be near its end. For each so many, it lets the
/// leader work once more as long as it has itself, up to the second number of times.
const LISTED_PER_WAIT: u64 = 256;
const MOST_WAITS: u64 = 12;

/// What decides which of the sweeps is ahead. It leaves out their values, which do not depend on the direction. A
/// backup also pays for its work so far, since finding its first moves can take longer than the whole count.
pub(super) fn rank<V: Values>(sweep: &Sweep<'_, V>, is_backup: bool) -> f64 {
    match is_backup {
        true => HANDICAP * (sweep.remaining_words() + sweep.spent as f64 / TICKS_PER_WORD),
        false => sweep.remaining_words(),
    }
}

/// Each attempt is half as long as all before it. Once some lines are planned, they tell what the rest will take.
fn planning_estimate(planner: &Planner<'_>, budget: Ticks) -> f64 {
    let share = planner.share_done;
    let by_pace =
        if share < PLANNING_TO_JUDGE { f64::INFINITY } else { (PLANNING_AND_EVALUATION - share) / share };
    (2.0 * budget as f64 * by_pace.min(PLANNING_SHARE)).max(planner.least_work())
}

impl<'a, G: Goal<'a>> Race<'a, '_, G> {
    /// The cells of the tilings that are known to exist.
    fn known_cells(&self) -> Ticks {
        Ticks::try_from(&self.at_least).unwrap_or(Ticks::MAX).saturating_mul(self.model.region.positions())
    }

    pub(super) fn drop_hopeless_entrants(&mut self) {
        let may_list = self.is_plain_count && self.known_cells() < TOO_MANY_CELLS_TO_LIST;
        let needs_tiling = may_list || self.limit.is_some() || self.known_cells() == 0;
        let (memory, live_profiles) = (&self.model.memory, self.live_profiles);
        self.schedule.retain(|entry| match &entry.entrant {
            Some(Entrant::Listing(_)) => may_list,
            Some(Entrant::Solving(_) | Entrant::Blocks(_)) => needs_tiling,
            Some(Entrant::Sweep { sweep, .. }) => {
                let live = live_profiles[sweep.direction.axis()];
                live.most == 0.0 || memory.check(sweep.lacking_bytes(live) as u64).is_ok()
            }
            _ => true,
        });
    }

    /// The work for which a transfer-matrix method may take the lead.
    fn estimate(&self, entrant: &Entrant<'a, G::Values>) -> Option<f64> {
        Some(match entrant {
            Entrant::Sweep { sweep, .. } => sweep.remaining_work(self.live_profiles[sweep.direction.axis()]),
            Entrant::Planning { planner, budget, is_backup } => {
                planning_estimate(planner, *budget) * if *is_backup { HANDICAP } else { 1.0 }
            }
            Entrant::Planned { cost, .. } => cost.ticks,
            _ => return None,
        })
    }

    fn leader(&self) -> Option<&Entrant<'a, G::Values>> {
        fn least<T>(candidates: impl Iterator<Item = (T, f64)>) -> Option<T> {
            candidates.min_by(|first, second| first.1.total_cmp(&second.1)).map(|(candidate, _)| candidate)
        }
        let best_sweep = least(self.schedule.waiting().iter().filter_map(|entry| {
            let Some(entrant @ Entrant::Sweep { sweep, is_backup }) = &entry.entrant else { return None };
            let margin = if entry.status().outlook == Outlook::Unlikely { MARGIN } else { 1.0 };
            Some((entrant, rank(sweep, *is_backup) * margin))
        }));
        let others = self.entrants().filter(|entrant| !matches!(entrant, Entrant::Sweep { .. }));
        least(others.chain(best_sweep).filter_map(|entrant| Some((entrant, self.estimate(entrant)?))))
    }

    /// Tells the scheduler how each entrant stands.
    pub(super) fn choose_leader(&mut self) {
        if let Some(&Entrant::Planned { cost, .. }) = self.leader() {
            // It starts only when the others have had their share, which is a part of the time to expect.
            let spent = self.spent() as f64;
            (self.share_done, self.states) = (Some(spent / (spent + cost.ticks)), cost.states as u64);
        }
        let leader = self.leader().map(std::ptr::from_ref);
        let (positions, known_cells, spent) =
            (self.model.region.positions(), self.known_cells(), self.spent());
        self.schedule.refresh(|entrant| {
            let entrant = entrant.as_ref()?;
            let if_leading = |outlook| if leader == Some(entrant) { outlook } else { Outlook::Unlikely };
            let (outlook, next_step) = match entrant {
                // The lead may have changed hands often, and a refutation must not wait for each leader in turn.
                Entrant::Solving(work) if spent / WORK_PER_SOLVE >= *work => (Outlook::Promising, 0),
                // Its earlier attempts took as long as this one, of which half is counted in advance.
                Entrant::Solving(work) => (Outlook::Probing, work.saturating_add(work / 2)),
                Entrant::Blocks(_) => (Outlook::Probing, 0),
                // It waits until it could have listed the tilings that are known to exist, at a tick for each cell.
                Entrant::Listing(listing) => {
                    let waits = if self.limit.is_some() {
                        0
                    } else {
                        MOST_WAITS.min(listing.listed / LISTED_PER_WAIT)
                    };
                    (Outlook::Probing, (known_cells - listing.listed * positions).max(listing.spent * waits))
                }
                Entrant::Propagation => (Outlook::Probing, TICKS_TO_PROPAGATE_CELL * positions),
                Entrant::Sweep { sweep, .. } if sweep.share_done() > 0.5 => {
                    (if_leading(Outlook::Promising), 0)
                }
                Entrant::Sweep { .. } => (if_leading(Outlook::Probing), 0),
                Entrant::Planning { budget, .. } => (if_leading(Outlook::Probing), *budget),
                Entrant::Planned { cost, .. } => (if_leading(Outlook::Promising), cost.ticks as Ticks),
            };
            Some(Status { outlook, next_step })
        });
    }
}
