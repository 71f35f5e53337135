//! Many short runs of the search, each from the root with another strategy. They share one grid and their best clauses.
//!
//! A good strategy tiles the region in one pass, and a bad one seldom recovers. So a run lasts only while it decides
//! cells at a set rate, and the strategies that got furthest come back with more patience, by successive halving.

use std::ops::RangeFrom;

use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::cdcl::{Preference, RestartPolicy, Sequence, Strategy};
use crate::solver::grid::{Grid, GridBuilder, ProofTracer, SCANS, Shape};
use crate::solver::model::{Outcome, SuccessiveHalving, Task, Trial, Worker};
use crate::solver::random::mix;
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;

/// Which tile a run tries first, unless the user's seed draws them.
#[derive(Clone, Copy)]
enum Tiles {
    /// The first or the last of the set that fits. That is often the greedy choice, which no random order is.
    First,
    Last,
    /// One random order for all cells, which finds tilings that repeat.
    Shuffled,
    /// A new draw at each cell, which finds tilings that must not.
    Drawn,
}

/// The kinds of run, which come in this order again and again, each time with other scans and random choices.
const KINDS: [(Tiles, RestartPolicy); 7] = [
    (Tiles::First, RestartPolicy::Never),
    (Tiles::Last, RestartPolicy::Stable),
    (Tiles::Drawn, RestartPolicy::Stable),
    (Tiles::Shuffled, RestartPolicy::Never),
    (Tiles::Drawn, RestartPolicy::Focused),
    (Tiles::Shuffled, RestartPolicy::Stable),
    (Tiles::Drawn, RestartPolicy::Never),
];

/// The scans in the order in which runs take them. Each begins at another corner than the one before. There is no
/// common factor with the number of kinds, so every kind meets every scan.
const SCAN_ORDER: [u64; SCANS as usize] = [0, 3, 1, 2, 7, 4, 6, 5];

/// The run under way.
#[derive(Clone, Copy)]
struct Run {
    /// Its entrant is the number of its strategy.
    trial: Trial<u64>,
    spent: Ticks,
}

pub(crate) struct Restarts<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    shape: Shape,
    halving: SuccessiveHalving<RangeFrom<u64>>,
    grid: Option<Grid>,
    outward: Option<Sequence>,
    tracer: ProofTracer<'a>,
    run: Option<Run>,
    failures: u32,
}

impl<'a> Restarts<'a> {
    pub fn new(task: Task<'a>, shared: &'a Shared) -> Self {
        let (shape, halving) = (Shape::whole(task.region), SuccessiveHalving::new(0.., &task.tuning.trials));
        let tracer = ProofTracer::new(task);
        Self { task, shared, shape, halving, grid: None, outward: None, tracer, run: None, failures: 0 }
    }

    fn strategy(&mut self, number: u64) -> Result<Strategy, OutOfMemory> {
        let (mut tiles, restart_policy) = KINDS[number as usize % KINDS.len()];
        // Once the first and the last tile have met every scan, they would only repeat themselves.
        if number >= KINDS.len() as u64 * SCANS && matches!(tiles, Tiles::First | Tiles::Last) {
            tiles = Tiles::Shuffled;
        }
        let preference = match tiles {
            _ if self.task.seed.is_some() => self.task.preference(number),
            Tiles::First => Preference::First,
            Tiles::Last => Preference::Last,
            Tiles::Shuffled => Preference::Shuffled(mix(0, number)),
            Tiles::Drawn => Preference::Drawn { seed: mix(0, number), weights: None },
        };
        // Without a boundary to start from, every other run starts from the middle.
        let sequence = match &self.outward {
            _ if number.is_multiple_of(2) || !self.task.region.edges().is_empty() => {
                self.shape.scan(SCAN_ORDER[(number % SCANS) as usize])
            }
            Some(outward) => outward.clone(),
            None => self.outward.insert(self.shape.outward(self.task.memory)?).clone(),
        };
        Ok(Strategy { sequence, preference, restart_policy })
    }

    fn begin_run(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let Some(root) = self.shared.root.domains() else { return self.shared.root.advance(self.task, turn) };
        let trial = self.halving.next().expect("the strategies never run out");
        let strategy = self.strategy(trial.entrant)?;
        match &mut self.grid {
            Some(grid) => {
                grid.search.change_strategy(strategy, &mut self.tracer.on_cells(self.shape, (0, 0))?)?
            }
            None => self.grid = Some(Grid::whole(self.task, root, strategy, turn)?),
        }
        self.run = Some(Run { trial, spent: 0 });
        Ok(Outcome::Paused)
    }

    /// The work that a run may have taken by the time it has come this far.
    fn allowance(task: Task<'_>, run: Run, progress: f32) -> Ticks {
        run.trial.allowance((progress * task.region.active_cells() as f32) as u64, &task.tuning.trials)
    }
}

impl Worker for Restarts<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let (Some(run), Some(grid)) = (&mut self.run, &mut self.grid) else { return self.begin_run(turn) };
        grid.allowance = Self::allowance(self.task, *run, grid.search.progress()).saturating_sub(run.spent);
        let before = turn.spent();
        let verdict = grid.run_traced(turn, &mut self.tracer.on_cells(self.shape, (0, 0))?)?;
        match verdict {
            Some(true) => return grid.tiling(self.task, turn).map(Outcome::Tiled),
            Some(false) => return Ok(Outcome::Refuted(self.tracer.conclude())),
            None => run.spent += turn.spent() - before,
        }
        let progress = grid.search.progress();
        if run.spent >= Self::allowance(self.task, *run, progress) {
            self.halving.score(run.trial, Some(progress));
            (self.run, self.failures) = (None, self.failures + 1);
        }
        Ok(Outcome::Paused)
    }

    fn outlook(&self) -> Outlook {
        let progress = self.grid.as_ref().map_or(0.0, |grid| grid.search.progress());
        match self.run {
            // The more runs have failed, the less likely this one is to be the last.
            Some(run) if progress > 0.0 => Outlook::OnCourse {
                remaining: (run.spent as f32 * (1.0 / progress - 1.0) * (1 + self.failures) as f32) as Ticks,
            },
            // The order matters most where there is a boundary to start from.
            _ if !self.task.region.edges().is_empty() => Outlook::Promising,
            _ => Outlook::Probing,
        }
    }

    fn next_step(&self) -> Ticks {
        if self.grid.is_some() {
            0
        } else {
            self.shared.root.next_step(self.task, GridBuilder::cost(self.shape))
        }
    }
}
