//! The methods of counting, which take turns by counted work until one has the result.
//!
//! Some methods rest on the [solver], and the others on the [transfer] matrix. [`standing`] decides how they share
//! the work.

mod solver;
mod standing;
mod transfer;

use num_bigint::BigUint;

use super::blocks::Blocks;
use super::goal::Goal;
use super::{CountError, Progress};
use crate::limits::{Meter, OutOfMemory, Reason, Ticks};
use crate::schedule::{Outlook, Schedule, Share, Status};
use crate::solver::Options;
use crate::solver::optimized::Solver;
use crate::transfer::dense::{Cost, LiveProfiles, Plan, Planner};
use crate::transfer::{Model, Sweep};
use solver::Listing;

/// The first solve is long enough for most problems that have a quick answer. Each further one is twice as long.
const FIRST_SOLVE: Ticks = 250_000;
const FIRST_SOLVE_PER_CELL: Ticks = 10;

pub(crate) enum Ending<Output> {
    Summed(Output),
    /// The number of tilings, or a number that is no less than the limit. Without listing it is always 0.
    Counted(BigUint),
}

/// A method between two turns. Its turn may use it up, or turn it into another.
enum Entrant<'a, V> {
    /// The solver, which refutes much that no other method can, with the work of its next attempt.
    Solving(Ticks),
    Blocks(Box<Blocks<'a>>),
    Listing(Listing),
    /// The solver's propagation, after which the sweeps over colours start anew.
    Propagation,
    /// The sparse kernel. A backup is seldom better than another entrant of its kind.
    Sweep {
        sweep: Box<Sweep<'a, V>>,
        is_backup: bool,
    },
    /// The planner of the dense kernel, with the work of its next attempt.
    Planning {
        planner: Box<Planner<'a>>,
        budget: Ticks,
        is_backup: bool,
    },
    /// The dense kernel, whose work is one step.
    Planned {
        plan: Box<Plan<'a>>,
        cost: Cost,
    },
}

/// How a turn ends.
enum Turn<'a, V, Output> {
    Paused(Entrant<'a, V>),
    Retired,
    Won(Ending<Output>),
}

type TurnOf<'a, G> = Result<Turn<'a, <G as Goal<'a>>::Values, <G as Goal<'a>>::Output>, Reason>;

pub(crate) struct Race<'a, 'r, G: Goal<'a>> {
    model: &'a Model<'a>,
    goal: &'r G,
    solver: &'r Solver,
    options: &'r Options,
    report: &'r mut dyn FnMut(Progress<'_>),
    /// An entrant is `None` only during its turn.
    schedule: Schedule<Option<Entrant<'a, G::Values>>>,
    /// Whether the result is the number of tilings, which can also be listed, and the limit on it.
    is_plain_count: bool,
    limit: Option<&'r BigUint>,
    has_propagated: bool,
    at_least: BigUint,
    /// What the planners have found between the rows and between the columns.
    live_profiles: [LiveProfiles; 2],
    /// The share of its work that the leader has done, and its states.
    share_done: Option<f64>,
    states: u64,
    /// The least memory that a method lacked, for the sparse methods and for those that plan and so know their needs.
    shortages: [Option<OutOfMemory>; 2],
}

impl<'a, 'r, G: Goal<'a>> Race<'a, 'r, G> {
    pub(crate) fn new(
        model: &'a Model<'a>,
        goal: &'r G,
        solver: &'r Solver,
        options: &'r Options,
        report: &'r mut dyn FnMut(Progress<'_>),
    ) -> Self {
        Self {
            model,
            goal,
            solver,
            options,
            report,
            schedule: Schedule::new(standing::POLICY),
            is_plain_count: false,
            limit: None,
            has_propagated: false,
            at_least: BigUint::ZERO,
            live_profiles: Default::default(),
            share_done: None,
            states: 0,
            shortages: [None; 2],
        }
    }

    /// Lets the tilings be listed too, and ends once they are known to reach `limit`.
    pub(super) fn counting_up_to(self, limit: Option<&'r BigUint>) -> Self {
        Self { is_plain_count: true, limit, ..self }
    }

    pub(super) fn spent(&self) -> Ticks {
        self.schedule.spent()
    }

    pub(crate) fn run(&mut self) -> Result<Ending<G::Output>, CountError> {
        if self.model.heights.is_none() {
            self.enter(
                Entrant::Solving(FIRST_SOLVE + FIRST_SOLVE_PER_CELL * self.model.region.positions()),
                1.0,
            );
            if let Some(ending) = self.take_turn().map_err(|reason| self.failure(reason))? {
                return Ok(ending);
            }
        }
        self.run_without_solving()
    }

    pub(super) fn run_without_solving(&mut self) -> Result<Ending<G::Output>, CountError> {
        self.enter_transfer_methods();
        loop {
            if let Some(ending) = self.take_turn().map_err(|reason| self.failure(reason))? {
                return Ok(ending);
            }
        }
    }

    fn failure(&self, reason: Reason) -> CountError {
        CountError::new(reason, self.at_least.clone(), self.share_done)
    }

    fn enter(&mut self, entrant: Entrant<'a, G::Values>, weight: f64) {
        self.schedule.enter(Some(entrant), Share::constant(weight), Status::PROBING);
    }

    fn entrants(&self) -> impl Iterator<Item = &Entrant<'a, G::Values>> {
        self.schedule.waiting().iter().flat_map(|entry| &entry.entrant)
    }

    fn note(&mut self, shortage: OutOfMemory, has_planned: bool) {
        let known = self.shortages[usize::from(has_planned)].get_or_insert(shortage);
        *known = std::cmp::min_by_key(*known, shortage, |shortage| shortage.needed);
    }

    fn raise_lower_bound(&mut self, bound: BigUint) {
        self.at_least = bound.max(std::mem::take(&mut self.at_least));
    }

    fn report_progress(&mut self) {
        (self.report)(Progress {
            at_least: &self.at_least,
            share_swept: self.share_done,
            states: self.states,
        });
    }

    fn take_turn(&mut self) -> Result<Option<Ending<G::Output>>, Reason> {
        if self.limit.is_some_and(|limit| self.at_least >= *limit) {
            return Ok(Some(Ending::Counted(self.at_least.clone())));
        }
        self.report_progress();
        self.options.should_stop_after(self.spent()).map_or(Ok(()), Err)?;
        self.drop_hopeless_entrants();
        self.choose_leader();
        let Some((mut entry, budget)) = self.schedule.next() else {
            let [guessed, planned] = self.shortages;
            return Err(planned.or(guessed).map_or(Reason::NoMethod, Reason::Memory));
        };
        let entrant = entry.entrant.take().expect("it was put back after its last turn");
        let has_planned = matches!(entrant, Entrant::Planning { .. } | Entrant::Planned { .. });
        let work_left = self.options.work.map_or(Ticks::MAX, |work| work - self.spent());
        let (status, meter) = (entry.status(), &mut Meter::new(self.options, budget.min(work_left)));
        let turn = match entrant {
            Entrant::Solving(work) => self.solve(work.min(work_left), meter),
            Entrant::Blocks(blocks) => self.count_blocks(blocks, meter),
            Entrant::Listing(listing) => self.list(listing, meter),
            Entrant::Propagation => self.propagate(meter),
            Entrant::Sweep { sweep, is_backup } => {
                self.sweep(sweep, is_backup, status.outlook != Outlook::Unlikely, meter)
            }
            Entrant::Planning { planner, budget, is_backup } => {
                self.plan(planner, (budget, work_left), is_backup, meter)
            }
            Entrant::Planned { cost, .. } if cost.ticks as Ticks > work_left => Err(Reason::Work),
            Entrant::Planned { plan, cost } => self.evaluate(*plan, cost, meter),
        };
        match turn {
            Ok(Turn::Paused(entrant)) => {
                entry.entrant = Some(entrant);
                self.schedule.resume(entry, meter.spent().max(1), status);
                return Ok(None);
            }
            Err(Reason::Memory(shortage)) => self.note(shortage, has_planned),
            Err(reason) => return Err(reason),
            Ok(Turn::Retired | Turn::Won(_)) => {}
        }
        self.schedule.retire(meter.spent());
        Ok(if let Ok(Turn::Won(ending)) = turn { Some(ending) } else { None })
    }
}
