//! Sweeping the whole region: from the better of its two ends, and in strips if there are threads.

use std::sync::Arc;

use super::{POSITIONS_PER_ROUND, Rules, Stop, Strip};
use crate::limits::Ticks;
use crate::solver::Claim;
use crate::solver::model::Task;
use crate::solver::model::TileIndex;
use crate::solver::turn::Turn;
use crate::threads::{ThreadBudget, Threads, map_in_parallel};

/// Strips that cover the region, in the order of the sweep, and their memory.
pub type Swept<'a> = (Vec<Strip<'a>>, Vec<Claim>);

struct Runner<'a> {
    strip: Strip<'a>,
    claim: Claim,
}

/// The sweep from one end.
enum Lane<'a> {
    Unbegun,
    Running(Box<Runner<'a>>),
    Abandoned,
}

impl Lane<'_> {
    fn remainder(&self) -> usize {
        match self {
            Self::Unbegun => 0,
            Self::Running(runner) => runner.strip.remainder(),
            Self::Abandoned => usize::MAX,
        }
    }

    fn lines_done(&self) -> u32 {
        if let Self::Running(runner) = self { runner.strip.line } else { 0 }
    }
}

/// Two sweeps from opposite ends, of which the one that has left less to search goes on. Tiles often
/// determine their neighbours in one direction only.
pub struct Race<'a> {
    task: Task<'a>,
    index: &'a TileIndex,
    rules: Arc<Rules>,
    _rules_claim: Claim,
    /// The forward sweep, and the backward one.
    lanes: [Lane<'a>; 2],
    /// What counts against each beside its remainder.
    handicaps: [usize; 2],
    strips: usize,
    /// It keeps the threads of its strips until the tiling is written.
    pub threads: Option<Threads<'a>>,
}

impl<'a> Race<'a> {
    pub fn new(
        task: Task<'a>,
        index: &'a TileIndex,
        rules: Rules,
        rules_claim: Claim,
        budget: &'a ThreadBudget,
    ) -> Self {
        let (lines, line_len) = (rules.lines as usize, rules.line_len);
        // A later strip first sweeps a square of the one before it, so it should be a few squares long.
        let most_strips =
            (lines * line_len / task.tuning.sweep.least_cells_per_strip).min(lines / line_len / 4);
        let threads = budget.take(most_strips.saturating_sub(1), task.memory);
        let strips = threads.count();
        // The end that the region says more about goes first, and the other only if that leaves more than
        // a few dense lines.
        let mut handicaps = [0; 2];
        handicaps[usize::from(!rules.says_more_at_the_end())] = 64 + 4 * line_len;
        let lanes = [Lane::Unbegun, Lane::Unbegun];
        Self {
            task,
            index,
            rules: Arc::new(rules),
            _rules_claim: rules_claim,
            lanes,
            handicaps,
            strips,
            threads: Some(threads),
        }
    }

    fn runner(&self, backward: bool) -> Result<Box<Runner<'a>>, Stop> {
        let claim = self.task.memory.claim(0)?;
        Ok(Box::new(Runner { strip: Strip::new(self.index, Arc::clone(&self.rules), backward), claim }))
    }

    pub fn lines_left(&self) -> u32 {
        self.rules.lines - self.lanes[0].lines_done().max(self.lanes[1].lines_done())
    }

    /// Works for about `budget`; but once it has chosen a direction for several strips, to their end.
    pub fn run(&mut self, turn: &mut Turn<'_>) -> Result<Option<Swept<'a>>, Stop> {
        let end = if self.strips == 1 { self.rules.lines } else { self.rules.line_len as u32 };
        let Some(winner) = self.race_to(end, turn)? else { return Ok(None) };
        let runners = if self.strips == 1 { Ok(vec![*winner]) } else { self.run_in_strips(winner, turn) };
        if matches!(runners, Err(Stop::TooDense)) {
            // The direction was chosen on a few lines, and later strips know less than one would.
            (self.strips, self.threads, self.lanes) = (1, None, [Lane::Unbegun, Lane::Unbegun]);
            return Ok(None);
        }
        Ok(Some(runners?.into_iter().map(|runner| (runner.strip, runner.claim)).unzip()))
    }

    fn race_to(&mut self, end: u32, turn: &mut Turn<'_>) -> Result<Option<Box<Runner<'a>>>, Stop> {
        while !turn.is_out() {
            let scores = [0, 1].map(|lane| self.lanes[lane].remainder().saturating_add(self.handicaps[lane]));
            let leader = usize::from(scores[1] < scores[0]);
            let mut runner = match std::mem::replace(&mut self.lanes[leader], Lane::Abandoned) {
                Lane::Unbegun => self.runner(leader == 1)?,
                Lane::Running(runner) => runner,
                Lane::Abandoned => return Err(Stop::TooDense),
            };
            let before = runner.strip.ticks();
            let outcome = runner.run(end, scores[1 - leader] - self.handicaps[leader], turn.left());
            turn.charge(runner.strip.ticks() - before);
            match outcome {
                Ok(()) if runner.strip.line < end => self.lanes[leader] = Lane::Running(runner),
                Ok(()) => return Ok(Some(runner)),
                Err(Stop::TooDense) => {}
                Err(stop) => return Err(stop),
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn run_in_strips(&self, first: Box<Runner<'a>>, turn: &mut Turn<'_>) -> Result<Vec<Runner<'a>>, Stop> {
        let border = |strip: usize| (strip * self.rules.lines as usize / self.strips) as u32;
        let (before, later) =
            (first.strip.ticks(), (1..self.strips).map(|_| self.runner(first.strip.backward)));
        let later: Vec<_> = later.collect::<Result<_, _>>()?;
        let swept =
            map_in_parallel(std::iter::once(first).chain(later).enumerate(), |(number, mut runner)| {
                if number > 0 {
                    // What nothing is known about soon runs out of the region, and is best forgotten.
                    runner.strip.skip_to(border(number) - self.rules.line_len as u32)?;
                    while runner.strip.line < border(number) {
                        runner.strip.make_room(runner.strip.line, &mut runner.claim)?;
                        runner.strip.advance(border(number))?;
                    }
                    runner.strip.start_afresh();
                }
                while runner.strip.line < border(number + 1) {
                    self.task.interrupt.should_stop().map_or(Ok(()), |_| Err(Stop::Stopped))?;
                    runner.run(border(number + 1), usize::MAX, Ticks::MAX)?;
                }
                Ok(*runner)
            });
        let runners = swept.into_iter().collect::<Result<Vec<_>, Stop>>()?;
        turn.charge(runners.iter().map(|runner| runner.strip.ticks()).sum::<Ticks>() - before);
        Ok(runners)
    }
}

impl Runner<'_> {
    /// Sweeps a round of lines before `end`, or fewer if the remainder passes the rival's or the work `budget`.
    #[inline(never)]
    fn run(&mut self, end: u32, rival: usize, budget: Ticks) -> Result<(), Stop> {
        let (line_len, strip) = (self.strip.rules.line_len, &mut self.strip);
        // The ends of a region may be dense, and after them a quarter of the cells.
        let allowance = 256 + 8 * line_len + strip.positions_logged() / 4;
        if strip.remainder() > allowance {
            return Err(Stop::TooDense);
        }
        let (most, limit) = (allowance.min(rival), strip.ticks().saturating_add(budget));
        let round_end = end.min(strip.line + (POSITIONS_PER_ROUND / line_len) as u32);
        while strip.line < round_end && strip.remainder() <= most && strip.ticks() < limit {
            strip.advance(end)?;
        }
        // A few lines say too little about how long the log will be.
        let is_settled = strip.positions_logged() >= POSITIONS_PER_ROUND / 2;
        Ok(strip.make_room(if is_settled { end } else { strip.line }, &mut self.claim)?)
    }
}
