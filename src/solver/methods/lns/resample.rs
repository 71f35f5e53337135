//! Drawing the windows of a whole tiling anew, each within the tiles around it, for a user who has given a seed.
//!
//! A tiling that repeats a block has no variety at all. One that was laid in reading order has variety, but often also
//! the direction of that order: nine dominoes in ten may point the same way. Each window here is searched from a random
//! corner, so many of them wear that direction away. A window that fails keeps what it had.
//!
//! It stops once the numbers of the tiles have stopped drifting. That is judged after 1, 2, 4, … rounds of windows: the
//! changes of windows that are already in balance cancel out, while those of a biased tiling add up.

use num_integer::Integer;

use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::grid::{Progress, Surroundings, WindowSearch};
use crate::solver::model::{Outcome, Task, Window, Worker};
use crate::solver::random::mix;
use crate::solver::turn::Turn;
use crate::wang::{TileId, Tiling};

/// What is to be expected of the tiling, by the method that made it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bias {
    /// It repeats a block, or ignores the seed. It gets at least one whole pass.
    Repetition,
    /// It was laid in one order. A sample of its windows shows whether that has left a trace.
    Direction,
    /// It was laid in no fixed order. It is left as it is if a whole pass would take more work than is allowed.
    Slight,
}

/// The changes in the number of each tile since the drift was last judged.
struct Drift {
    total: ClaimedVec<i64>,
    /// The sum of the squared changes of single windows. The squared total is about as large if those are independent.
    noise: f64,
    /// The windows that were searched, and those of them that changed.
    windows: u64,
    changed: u64,
}

pub(crate) struct Resampling<'a> {
    task: Task<'a>,
    tiling: Option<Tiling>,
    /// The columns and rows of the windows of one pass over the region.
    lattice: [u64; 2],
    /// The windows so far, and the number after which the drift is judged next.
    windows: u64,
    next_judgement: u64,
    /// The judgements that still have to find no drift.
    judgements_left: u32,
    bias: Bias,
    unchanged_in_a_row: u64,
    search: Option<WindowSearch>,
    drift: Drift,
    spent: Ticks,
}

impl<'a> Resampling<'a> {
    pub fn new(task: Task<'a>, tiling: Tiling, bias: Bias) -> Self {
        let tuning = &task.tuning.variety;
        let lattice =
            [task.region.width(), task.region.height()].map(|len| u64::from(len.div_ceil(tuning.stride)) + 1);
        let pass = lattice[0] * lattice[1];
        Self {
            task,
            tiling: Some(tiling),
            lattice,
            windows: 0,
            next_judgement: pass.min(tuning.first_sample),
            judgements_left: 1,
            bias,
            unchanged_in_a_row: 0,
            search: None,
            drift: Drift { total: ClaimedVec::new(task.memory), noise: 0.0, windows: 0, changed: 0 },
            spent: 0,
        }
    }

    fn windows_per_pass(&self) -> u64 {
        self.lattice[0] * self.lattice[1]
    }

    /// Each pass has its lattice at another offset, and visits it in long strides, so that its first windows are a
    /// sample of the whole region.
    fn next_window(&self) -> Window {
        const GOLDEN_SECTION: f64 = 0.618;
        let (count, region, tuning) = (self.windows_per_pass(), self.task.region, &self.task.tuning.variety);
        let stride = ((count as f64 * GOLDEN_SECTION) as u64..)
            .find(|stride| stride.gcd(&count) == 1)
            .expect("1 is one");
        let (pass, place) = (self.windows / count, self.windows % count * stride % count);
        let centre = |index: u64, axis: u64, len: u32| {
            let offset = mix(pass, axis) % u64::from(tuning.stride);
            (index * u64::from(tuning.stride)).saturating_sub(offset).min(u64::from(len - 1)) as u32
        };
        let (column, row) = (place % self.lattice[0], place / self.lattice[0]);
        Window::around(
            region,
            (centre(column, 0, region.width()), centre(row, 1, region.height())),
            tuning.radius,
            true,
        )
    }

    fn keep(&mut self, search: &WindowSearch, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let (mut changes, mut noted) = (ClaimedMap::new(self.task.memory), Ok(()));
        let mut count =
            |tile: TileId, change: i64| changes.entry(tile).map(|entry| *entry.or_insert(0) += change);
        let note = |old, new| noted = noted.and(count(old, -1)).and(count(new, 1));
        search.write(self.task, self.tiling.as_mut().expect("it has not ended"), |_, _| true, note, turn)?;
        noted?;
        if !changes.is_empty() {
            self.unchanged_in_a_row = 0;
            self.drift.changed += 1;
        }
        Ok(self.drift.add(self.task.tiles.len(), &changes)?)
    }

    fn is_done(&mut self) -> bool {
        let (tuning, pass) = (&self.task.tuning.variety, self.windows_per_pass());
        if self.unchanged_in_a_row >= tuning.rigid_after {
            return true;
        }
        if self.bias == Bias::Repetition && self.windows < pass {
            return false;
        }
        let allowed =
            tuning.resampling_ticks + tuning.resampling_ticks_per_cell * self.task.region.positions();
        // One costly window is no evidence, so the cost of a pass is judged from several.
        let cost_of_pass = self.spent / self.windows.max(tuning.first_sample / 8).max(1) * pass;
        if self.spent >= allowed || self.bias == Bias::Slight && cost_of_pass > allowed {
            return true;
        }
        // A tiling with a strong direction is nearly rigid, and its few changes are no evidence that it is in balance.
        if self.windows < self.next_judgement || self.drift.changed < tuning.first_sample {
            return false;
        }
        // Once there is a drift, whole passes follow, so that no part of the region is left behind.
        self.next_judgement = (2 * self.windows).next_multiple_of(pass);
        // The last of a drift is slow, and easily hidden by chance. So after a drift it takes several judgements to stop.
        if self.drift.take_significance(pass) >= tuning.significance {
            self.judgements_left = tuning.judgements_after_drift;
        } else {
            self.judgements_left -= 1;
        }
        self.judgements_left == 0
    }
}

impl Drift {
    fn add(&mut self, tiles: usize, changes: &ClaimedMap<TileId, i64>) -> Result<(), OutOfMemory> {
        self.total.resize(tiles, 0)?;
        for (&tile, &change) in changes.iter() {
            self.total[usize::from(tile)] += change;
            self.noise += (change * change) as f64;
        }
        Ok(())
    }

    /// How many times larger the squared total is than chance would make it. A later pass takes back much of what an
    /// earlier one did by chance, so the noise of no more than one pass counts.
    fn take_significance(&mut self, windows_per_pass: u64) -> f64 {
        let squared: f64 = self.total.iter().map(|&change| (change as f64).powi(2)).sum();
        let noise = self.noise * (windows_per_pass as f64 / self.windows as f64).min(1.0);
        self.total.clear();
        (self.noise, self.windows, self.changed) = (0.0, 0, 0);
        squared / noise.max(1.0)
    }
}

impl Worker for Resampling<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let before = turn.spent();
        let mut search = match self.search.take() {
            Some(search) => search,
            None if self.is_done() => {
                return Ok(Outcome::Tiled(self.tiling.take().expect("it has not ended")));
            }
            None => {
                let around = Surroundings::complete(self.tiling.as_ref().expect("it has not ended"));
                let search = WindowSearch::new(self.task, around, self.next_window(), self.windows, turn)?;
                self.windows += 1;
                self.drift.windows += 1;
                self.unchanged_in_a_row += 1;
                search
            }
        };
        match search.run(turn)? {
            Progress::Pending => self.search = Some(search),
            Progress::Found => self.keep(&search, turn)?,
            Progress::Failed => {}
        }
        self.spent += turn.spent() - before;
        Ok(Outcome::Paused)
    }
}
