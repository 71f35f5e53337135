//! Short attempts beside the plain search, most of them at a tiling that repeats.
//!
//! A period shrinks the problem, and can only lose tilings. Even an aperiodic set often tiles long
//! cylinders of certain circumferences, where the plain search keeps meeting conflicts far from
//! their cause. Those circumferences are not known beforehand, so all get a little work, and the
//! ones that came closest get more (successive halving: Karnin, Koren and Somekh).

use super::conditions;
use super::grid::{Grid, Periods, TileTable};
use super::search::{Effort, Search};
use super::team::{SLICE, Sideline};
use crate::wang::{Region, Tiling};

/// The longest period that is tried.
const MAX_PERIOD: u32 = 64;
/// The work per cell that each cylinder gets in the first round of the first contest.
const FIRST_WORK_PER_CELL: u64 = 30;
/// The work per cell of a fresh start on the whole region, which is enough for a lucky one.
const FRESH_WORK_PER_CELL: u64 = 160;
/// From round to round, the field shrinks by the first factor and the work for each grows by the second.
const ELIMINATION: usize = 4;
const PROMOTION: u64 = 3;
/// A round with no more cylinders than this ends its contest.
const FINALISTS: usize = 8;

/// A tiling that repeats a small square, if one turns up for much less than the whole grid costs.
pub fn tile_by_small_torus(table: &TileTable<'_>, region: &Region, effort: &mut Effort) -> Option<Tiling> {
    const LEAST_POSITIONS: u64 = 1 << 15;
    if region.positions() < LEAST_POSITIONS {
        return None;
    }
    let mut budget = (region.positions() / 8).min(1 << 20);
    let setup_work = conditions(region);
    for period in 2..=MAX_PERIOD {
        budget = budget.checked_sub(setup_work)?;
        let periods = Periods { x: period.min(region.width()), y: period.min(region.height()) };
        let (grid, mut search) = Grid::new(table, region, periods);
        let verdict = search.run(budget);
        *effort += search.effort;
        if verdict? {
            return Some(grid.tiling(|node| search.chosen_tuple(node)));
        }
        budget = budget.checked_sub(search.effort.work)?;
    }
    None
}

/// A cylinder that is not refuted, and how close its last search came.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    periods: Periods,
    progress: f32,
}

/// Contests among cylinders, each with twice the work of the one before.
struct Contests {
    /// The best first. The round's field is the first `field` of them, of which `tried` are done.
    candidates: Vec<Candidate>,
    field: usize,
    tried: usize,
    finished: u32,
    work_per_cell: u64,
}

impl Contests {
    /// Contests among one member's share of the cylinders.
    fn new(whole: Periods, member: usize, members: usize) -> Self {
        let along_x = (2..=MAX_PERIOD.min(whole.x / 2)).map(|x| Periods { x, ..whole });
        let along_y = (2..=MAX_PERIOD.min(whole.y / 2)).map(|y| Periods { y, ..whole });
        let share = along_x.chain(along_y).skip(member).step_by(members);
        let mut candidates: Vec<_> = share.map(|periods| Candidate { periods, progress: 0.0 }).collect();
        candidates.sort_by_key(|candidate| candidate.periods.cells());
        Self {
            field: candidates.len(),
            candidates,
            tried: 0,
            finished: 0,
            work_per_cell: FIRST_WORK_PER_CELL,
        }
    }

    /// The cylinder to try now, and its work per cell.
    fn next(&self) -> Option<(Periods, u64)> {
        Some((self.candidates.get(self.tried)?.periods, self.work_per_cell))
    }

    /// Notes how close that cylinder came, or with `None` that it has no tiling.
    fn score(&mut self, progress: Option<f32>) {
        if let Some(progress) = progress {
            self.candidates[self.tried].progress = progress;
            self.tried += 1;
        } else {
            self.candidates.remove(self.tried);
            self.field -= 1;
        }
        if self.tried < self.field {
            return;
        }
        self.candidates[..self.field].sort_by(|a, b| b.progress.total_cmp(&a.progress));
        self.tried = 0;
        if self.field > FINALISTS {
            self.field = self.field.div_ceil(ELIMINATION);
            self.work_per_cell *= PROMOTION;
        } else {
            self.finished += 1;
            self.field = self.candidates.len();
            self.work_per_cell = FIRST_WORK_PER_CELL << self.finished;
        }
    }
}

struct Attempt<'a> {
    grid: Grid<'a>,
    search: Search<'a>,
    periods: Periods,
    budget: u64,
}

/// Short searches from scratch, on cylinders and on the whole region.
pub struct Attempts<'a> {
    table: &'a TileTable<'a>,
    region: &'a Region,
    member: usize,
    contests: Contests,
    current: Option<Attempt<'a>>,
    /// The plain search's work per node before attempts get any.
    head_start: u64,
    /// The part of the work that went to the whole region.
    unfolded_work: u64,
    found: Option<Tiling>,
    effort: Effort,
}

impl<'a> Attempts<'a> {
    pub fn new(
        table: &'a TileTable<'a>,
        region: &'a Region,
        member: usize,
        members: usize,
        head_start: u64,
    ) -> Self {
        let contests = Contests::new(Periods::none(region), member, members);
        let (current, unfolded_work, found, effort) = Default::default();
        Self { table, region, member, contests, current, head_start, unfolded_work, found, effort }
    }

    fn start(&self) -> Option<Attempt<'a>> {
        let mut next = self.contests.next()?;
        // A search that starts badly seldom recovers, so two fresh starts come first, and more get an
        // eighth of the work.
        if self.unfolded_work < 2 * FRESH_WORK_PER_CELL * self.region.positions() + self.effort.work / 8 {
            next = (Periods::none(self.region), FRESH_WORK_PER_CELL);
        }
        let (periods, work_per_cell) = next;
        let (grid, mut search) = Grid::new(self.table, self.region, periods);
        search.scramble((self.effort.work << 10) + self.member as u64 + 1);
        search.effort.work = periods.cells() as u64 + conditions(self.region);
        Some(Attempt { grid, search, periods, budget: work_per_cell * periods.cells() as u64 })
    }
}

impl Sideline for Attempts<'_> {
    fn take_turn(&mut self, plain: &Search<'_>) -> bool {
        // A free region that is this hard is likely to have tilings. Pins and prescribed colours
        // seldom repeat, and only the plain search can prove that they allow none.
        let is_free = self.region.edges().is_empty() && self.region.pins().is_empty();
        let plain_work = plain.effort.work.saturating_sub(self.head_start * plain.node_count() as u64);
        let share = if is_free { 5 * plain_work } else { plain_work / 16 };
        if self.effort().work >= share {
            return false;
        }
        let Some(mut attempt) = self.current.take().or_else(|| self.start()) else { return false };
        let Attempt { grid, search, periods, budget } = &mut attempt;
        let verdict = search.run(SLICE.min(*budget));
        if verdict.is_none() && search.effort.work < *budget {
            self.current = Some(attempt);
            return true;
        }
        self.effort += search.effort;
        if verdict == Some(true) {
            self.found = Some(grid.tiling(|node| search.chosen_tuple(node)));
        } else if *periods == Periods::none(self.region) {
            self.unfolded_work += search.effort.work;
        } else {
            self.contests.score(verdict.is_none().then(|| search.progress()));
        }
        true
    }

    fn take_tiling(&mut self) -> Option<Tiling> {
        self.found.take()
    }

    fn effort(&self) -> Effort {
        let mut effort = self.effort;
        self.current.iter().for_each(|attempt| effort += attempt.search.effort);
        effort
    }
}
