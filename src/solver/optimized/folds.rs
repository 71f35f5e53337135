//! Looking for a tiling that repeats.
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
const FIRST_WORK_PER_CELL: u64 = 20;
/// From round to round, the field shrinks and the work for each grows by this factor.
const ELIMINATION: usize = 4;

/// A tiling that repeats a small square, if one turns up for much less than the whole grid costs.
pub fn tile_by_small_torus(table: &TileTable<'_>, region: &Region, effort: &mut Effort) -> Option<Tiling> {
    const LEAST_POSITIONS: u64 = 1 << 15;
    if region.positions() < LEAST_POSITIONS {
        return None;
    }
    let mut budget = (region.positions() / 8).min(1 << 20);
    for period in 2..=MAX_PERIOD {
        budget = budget.checked_sub(conditions(region))?;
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
pub struct Cylinders<'a> {
    table: &'a TileTable<'a>,
    region: &'a Region,
    /// The best first. The round's field is the first `field` of them, of which `tried` are done.
    candidates: Vec<Candidate>,
    field: usize,
    tried: usize,
    contests: u32,
    work_per_cell: u64,
    current: Option<(Grid<'a>, Search<'a>)>,
    /// The plain search's work per node before cylinders get any.
    head_start: u64,
    found: Option<Tiling>,
    effort: Effort,
}

impl<'a> Cylinders<'a> {
    /// One member's share of the cylinders.
    pub fn new(
        table: &'a TileTable<'a>,
        region: &'a Region,
        member: usize,
        members: usize,
        head_start: u64,
    ) -> Self {
        let whole = Periods::none(region);
        let along_x = (2..=MAX_PERIOD.min(whole.x / 2)).map(|x| Periods { x, ..whole });
        let along_y = (2..=MAX_PERIOD.min(whole.y / 2)).map(|y| Periods { y, ..whole });
        let share = along_x.chain(along_y).skip(member).step_by(members);
        let mut candidates: Vec<_> = share.map(|periods| Candidate { periods, progress: 0.0 }).collect();
        candidates.sort_by_key(|candidate| candidate.periods.cells());
        Self {
            table,
            region,
            field: candidates.len(),
            candidates,
            tried: 0,
            contests: 0,
            work_per_cell: FIRST_WORK_PER_CELL,
            current: None,
            head_start,
            found: None,
            effort: Effort::default(),
        }
    }

    fn start_next_round(&mut self) {
        self.candidates[..self.field].sort_by(|a, b| b.progress.total_cmp(&a.progress));
        self.tried = 0;
        if self.field > ELIMINATION {
            self.field = self.field.div_ceil(ELIMINATION);
            self.work_per_cell *= ELIMINATION as u64;
        } else {
            self.contests += 1;
            self.field = self.candidates.len();
            self.work_per_cell = FIRST_WORK_PER_CELL << self.contests;
        }
    }
}

impl Sideline for Cylinders<'_> {
    fn take_turn(&mut self, plain: &Search<'_>) -> bool {
        // A free region that is this hard is likely to have tilings. Pins and prescribed colours
        // seldom repeat, and only the plain search can prove that they allow none.
        let is_free = self.region.edges().is_empty() && self.region.pins().is_empty();
        let plain_work = plain.effort.work.saturating_sub(self.head_start * plain.node_count() as u64);
        let share = if is_free { 3 * plain_work } else { plain_work / 16 };
        if self.candidates.is_empty() || self.effort.work >= share {
            return false;
        }
        let candidate = &mut self.candidates[self.tried];
        let (grid, search) = self.current.get_or_insert_with(|| {
            let (grid, mut search) = Grid::new(self.table, self.region, candidate.periods);
            search.scramble(self.effort.work);
            (grid, search)
        });
        let budget = self.work_per_cell * candidate.periods.cells() as u64;
        let (before, verdict) = (search.effort.work, search.run(SLICE.min(budget)));
        self.effort.work += search.effort.work - before;
        if verdict.is_none() && search.effort.work < budget {
            return true;
        }
        if verdict == Some(true) {
            self.found = Some(grid.tiling(|node| search.chosen_tuple(node)));
        }
        candidate.progress = search.progress();
        self.effort +=
            Effort { work: candidate.periods.cells() as u64 + conditions(self.region), ..search.effort };
        self.current = None;
        if verdict == Some(false) {
            self.candidates.remove(self.tried);
            self.field -= 1;
        } else {
            self.tried += 1;
        }
        if self.tried == self.field {
            self.start_next_round();
        }
        true
    }

    fn take_tiling(&mut self) -> Option<Tiling> {
        self.found.take()
    }

    fn effort(&self) -> Effort {
        self.effort
    }
}
