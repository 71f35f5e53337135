//! The three methods of counting, taking turns by counted work.

use num_bigint::BigUint;

use super::blocks::Blocks;
use super::heats::Heats;
use super::subject::Subject;
use super::{CountError, Progress};
use crate::limits::Meter;

use crate::solver::optimized::{Step, Tilings};
use crate::solver::{Options, Reason, Ticks};
use crate::wang::{Answer, Region, TileSet, verify};

const MAX_PROFILE_BYTES: usize = 256 << 20;
/// Propagation costs more than it can save on this many profiles per cell. With more, the tallies start anew after it.
const FEW_PROFILES: u64 = 64;
/// Listing this many tilings would take weeks.
const TOO_MANY_TO_LIST: u64 = 1 << 40;
/// The first turn is long enough for a few tilings. A solve starts anew at each turn, so turns double.
const FIRST_TURN: Ticks = 250_000;
const FIRST_TURN_PER_CELL: Ticks = 10;
/// The listing waits while it could not finish in this many turns of the present length.
const LISTING_HORIZON: Ticks = 4;
const MANY_LISTED: u64 = 1 << 12;
/// The work between two looks at the options' limits, and between two reports.
const SLICE: Ticks = 1_000_000;

/// A method that has state.
enum Stage<T> {
    NotStarted,
    Running(T),
    Over,
}

pub(super) struct Counter<'a> {
    subject: Subject<'a>,
    options: &'a Options,
    limit: Option<&'a BigUint>,
    report: &'a mut dyn FnMut(Progress<'_>),
    spent: Ticks,
    at_least: BigUint,
    /// It starts once the solver has found a tiling.
    blocks: Stage<Box<Blocks<'a>>>,
    listing: Stage<Box<Tilings>>,
    listed: u64,
    heats: Stage<Heats<'a>>,
    has_propagated: bool,
}

/// Why counting ends.
enum Ending {
    Counted(BigUint),
    Stopped(Reason),
}

impl<'a> Counter<'a> {
    pub(super) fn new(
        tiles: &'a TileSet,
        region: &'a Region,
        limit: Option<&'a BigUint>,
        options: &'a Options,
        report: &'a mut dyn FnMut(Progress<'_>),
    ) -> Self {
        Self {
            subject: Subject::new(tiles, region, options),
            options,
            limit,
            report,
            spent: 0,
            at_least: BigUint::ZERO,
            blocks: Stage::NotStarted,
            listing: Stage::NotStarted,
            listed: 0,
            heats: Stage::NotStarted,
            has_propagated: false,
        }
    }

    /// The count, or a number that is no less than the limit.
    pub(super) fn run(mut self) -> Result<BigUint, CountError> {
        let mut turn = FIRST_TURN + FIRST_TURN_PER_CELL * self.subject.region.positions();
        while !matches!((&self.blocks, &self.listing, &self.heats), (Stage::Over, Stage::Over, Stage::Over)) {
            match self.take_turns(turn) {
                Ok(()) => turn = turn.saturating_mul(2),
                Err(Ending::Counted(count)) => return Ok(count),
                Err(Ending::Stopped(Reason::Deadline)) => {
                    return Err(CountError::TimedOut { at_least: self.at_least });
                }
                Err(Ending::Stopped(reason)) => {
                    return Err(CountError::Stopped { reason, at_least: self.at_least });
                }
            }
        }
        Err(CountError::TooLarge { at_least: self.at_least })
    }

    fn take_turns(&mut self, turn: Ticks) -> Result<(), Ending> {
        self.look_around()?;
        if let Stage::NotStarted = self.blocks {
            self.solve(turn)?;
        }
        // Without a limit, the bound can only tell that listing is hopeless.
        self.take_turn(Self::raise_bound, if self.limit.is_some() { turn } else { turn / 4 })?;
        self.take_turn(Self::tally, turn)?;
        if self.may_list_in(turn.saturating_mul(LISTING_HORIZON)) {
            // The more tilings a listing has found, the less likely it is to be near its end.
            let is_outsider =
                self.limit.is_none() && self.listed >= MANY_LISTED && matches!(self.heats, Stage::Running(_));
            self.take_turn(Self::list, if is_outsider { turn / 8 } else { turn })?;
        }
        self.look_around()
    }

    /// A method that does no work has none left.
    fn take_turn(
        &mut self,
        method: fn(&mut Self, &mut Meter<'_>) -> Result<(), Ending>,
        turn: Ticks,
    ) -> Result<(), Ending> {
        let end = self.spent.saturating_add(turn);
        while self.spent < end {
            self.look_around()?;
            let mut meter = Meter::new(self.options, SLICE.min(end - self.spent));
            method(self, &mut meter)?;
            if meter.spent() == 0 {
                break;
            }
            self.spent += meter.spent();
        }
        Ok(())
    }

    /// Whether this much work could list the tilings that are known to exist, at a tick for each cell.
    fn may_list_in(&self, work: Ticks) -> bool {
        self.at_least <= BigUint::from(self.listed) + work / self.subject.region.positions()
    }

    fn look_around(&mut self) -> Result<(), Ending> {
        if self.limit.is_some_and(|limit| self.at_least >= *limit) {
            return Err(Ending::Counted(self.at_least.clone()));
        }
        let share_swept =
            if let Stage::Running(heats) = &self.heats { Some(heats.share_done()) } else { None };
        (self.report)(Progress { at_least: &self.at_least, share_swept });
        let is_worn_out = self.options.work.is_some_and(|work| self.spent >= work);
        let reason = self.options.should_stop().or(is_worn_out.then_some(Reason::Work));
        reason.map_or(Ok(()), |reason| Err(Ending::Stopped(reason)))
    }

    fn solve(&mut self, turn: Ticks) -> Result<(), Ending> {
        let Subject { tiles, region, .. } = self.subject;
        let work = self.options.work.map_or(turn, |work| turn.min(work - self.spent));
        let options = Options { work: Some(work), ..self.subject.options.clone() };
        let solution = self.subject.solver.solve_with(region, &options);
        self.spent += solution.statistics.total().ticks;
        match (solution.answer, solution.reason) {
            (Answer::Sat(tiling), _) => {
                assert_eq!(
                    verify(tiles, region, &tiling),
                    Ok(()),
                    "a lower bound must rest on a valid tiling"
                );
                self.at_least = BigUint::ONE;
                let blocks = Blocks::new(&self.subject, tiling, &mut Meter::new(self.options, 0));
                self.blocks = blocks.map_or(Stage::Over, |blocks| Stage::Running(Box::new(blocks)));
            }
            (Answer::Unsat, _) => return Err(Ending::Counted(BigUint::ZERO)),
            (_, Some(reason @ (Reason::Deadline | Reason::Cancelled))) => {
                return Err(Ending::Stopped(reason));
            }
            (_, Some(Reason::Work)) => {}
            _ => self.blocks = Stage::Over,
        }
        Ok(())
    }

    fn raise_bound(&mut self, meter: &mut Meter<'_>) -> Result<(), Ending> {
        let too_many_to_list = BigUint::from(TOO_MANY_TO_LIST);
        let goal = self.limit.unwrap_or(&too_many_to_list);
        if let Stage::Running(blocks) = &mut self.blocks
            && blocks.raise(&self.subject, &mut self.at_least, goal, meter) != Ok(false)
        {
            self.blocks = Stage::Over;
        }
        if self.at_least >= too_many_to_list {
            self.listing = Stage::Over;
        }
        Ok(())
    }

    fn list(&mut self, meter: &mut Meter<'_>) -> Result<(), Ending> {
        // Until the solver is done, a listing would be just another search for the first tiling.
        if matches!(self.listing, Stage::NotStarted) && !matches!(self.blocks, Stage::NotStarted) {
            let Subject { solver, region, options, .. } = &self.subject;
            self.listing = Stage::Running(Box::new(solver.tilings_with(region, options)));
        }
        let Stage::Running(tilings) = &mut self.listing else { return Ok(()) };
        let most = self.limit.and_then(|limit| limit.try_into().ok()).unwrap_or(u64::MAX);
        // Stepping on from a tiling scans tiles, which the search's own count of work leaves out.
        let ticks_per_tiling = 4 * self.subject.tiles.len() + 8 * self.subject.region.positions() as usize;
        let mut step = Step::Paused;
        while step != Step::Ended && self.listed < most && !meter.is_out() {
            let before = tilings.effort().ticks;
            step = tilings.step(SLICE);
            meter.charge((tilings.effort().ticks - before).max(1) as usize);
            if step == Step::Found {
                self.listed += 1;
                meter.charge(ticks_per_tiling);
            }
        }
        self.at_least = BigUint::from(self.listed).max(std::mem::take(&mut self.at_least));
        match (step, tilings.reason()) {
            (Step::Ended, None) => return Err(Ending::Counted(self.listed.into())),
            (Step::Ended, Some(Reason::Memory(_))) => self.listing = Stage::Over,
            (Step::Ended, Some(reason)) => return Err(Ending::Stopped(reason)),
            _ => {}
        }
        Ok(())
    }

    fn tally(&mut self, meter: &mut Meter<'_>) -> Result<(), Ending> {
        let Subject { tiles, region, .. } = self.subject;
        let outcome = match &mut self.heats {
            Stage::NotStarted => {
                let heats = Heats::new(tiles, region, None, &self.subject.memory, MAX_PROFILE_BYTES, meter);
                self.heats = heats.map_or(Stage::Over, Stage::Running);
                return Ok(());
            }
            Stage::Running(heats) => {
                heats.advance(region, meter).map(|count| (count, heats.remaining_work()))
            }
            Stage::Over => return Ok(()),
        };
        match outcome {
            Ok((Some(count), _)) => return Err(Ending::Counted(count)),
            Ok((None, work)) if self.has_propagated || work <= FEW_PROFILES * region.positions() => {}
            _ => {
                self.heats = Stage::Over;
                if !std::mem::replace(&mut self.has_propagated, true) {
                    let heats = self.subject.heats(region, MAX_PROFILE_BYTES, meter);
                    self.heats = heats.map_or(Stage::Over, Stage::Running);
                }
            }
        }
        Ok(())
    }
}
