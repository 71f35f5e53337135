//! Fusing neighbouring lines of tiles, again and again, until a few pieces cover the region. Answers SAT only.
//!
//! A set that builds a hierarchy has about as many pieces at each scale, if lines are fused where the set
//! itself marks them (as in Labbé's desubstitution). So the work goes with the logarithm of the region, and
//! the tiling is written by copying. Only what can be part of an endless tiling is kept, judged on 2×2 pieces.

mod level;

use level::{Level, across, trim};

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::pieces::Pieces;
use crate::schedule::Outlook;
use crate::solver::cdcl::Preference;
use crate::solver::grid::{Grid, cut_holes};
use crate::solver::model::Task;
use crate::solver::model::{Outcome, Worker};
use crate::solver::model::{PartId, Parts};
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;
use crate::solver::{Claim, OutOfMemory};
use crate::wang::tiling::{Layout, with_cells};
use crate::wang::{Side, Tiling};

/// A set with more pairs of pieces than this has no hierarchy to speak of, and one step would delay a timeout.
const MOST_PAIRS: u64 = 1 << 18;
/// With the graphs and the table of words.
const BYTES_PER_PAIR: u64 = 160;
const TICKS_PER_PAIR: Ticks = 25;
/// What a step takes for each pair, with trimming.
const TICKS_PER_TRIMMED_PAIR: Ticks = 80;
const SQUARES_PER_TILE: u64 = 12;
const TICKS_PER_TILE: Ticks = 100;
/// What a search of pieces takes for each of them and for each place, if it goes well.
const TICKS_PER_TUPLE: Ticks = 150;
const TICKS_PER_PLACE: Ticks = 1000;
/// A search may take this many times what is expected of it.
const PATIENCE: Ticks = 4;
/// Fusion ends after this many steps, which are enough for the slowest hierarchy that the limit on tiles allows.
const MOST_STEPS: u32 = 2000;

pub(crate) struct Fusion<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    /// `None` before the first turn.
    climb: Option<Climb<'a>>,
}

struct Climb<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    parts: Parts,
    level: Level,
    steps: u32,
    spent: Ticks,
    /// The side towards which lines are fused next, and the pairs towards it once they are made.
    towards: Side,
    dominoes: Option<Pieces<()>>,
    /// How many pairs the next step makes, of pieces or of dominoes.
    next_pairs: u64,
    /// The first and the latest count of the pairs of dominoes.
    squares: Option<[u64; 2]>,
    search: Option<Grid>,
    search_allowance: Ticks,
    /// The searches that have failed, and the places of the last.
    failures: u32,
    failed_places: u64,
    claim: Claim,
}

impl<'a> Fusion<'a> {
    /// The region must be free.
    pub fn new(task: Task<'a>, shared: &'a Shared) -> Self {
        Self { task, shared, climb: None }
    }
}

impl<'a> Climb<'a> {
    fn new(task: Task<'a>, shared: &'a Shared, ticks: &mut Ticks) -> Result<Option<Self>, OutOfMemory> {
        // There is no point in steps that lead to a tiling which does not fit.
        task.check_room_for_tiling()?;
        let (mut parts, claim) = (Parts::default(), task.memory.claim(0)?);
        let Some(level) = Level::of_tiles(task.tiles, &mut parts, ticks) else {
            shared.is_finite.set(true);
            return Ok(None);
        };
        let mut climb = Self {
            task,
            shared,
            parts,
            level,
            steps: 0,
            spent: 0,
            towards: Side::South,
            dominoes: None,
            next_pairs: 0,
            squares: None,
            search: None,
            search_allowance: 0,
            failures: 0,
            failed_places: u64::MAX,
            claim,
        };
        climb.aim();
        Ok(Some(climb))
    }

    /// Keeps the pieces about square, even for a strip: long thin ones would multiply.
    fn aim(&mut self) {
        let [width, height] = self.level.mean_size;
        self.towards = if height <= width { Side::South } else { Side::East };
        self.next_pairs = self.level.pieces.count_pairs(self.towards);
    }

    /// The columns and rows of pieces that are sure to cover the region.
    fn lines(&self) -> [u32; 2] {
        let (region, [width, height]) = (self.task.region, self.level.least_size);
        [region.width().div_ceil(width), region.height().div_ceil(height)]
    }

    fn places(&self) -> u64 {
        self.lines().map(u64::from).iter().product()
    }

    fn search_cost(&self) -> Ticks {
        TICKS_PER_TUPLE * self.level.pieces.list.len() as Ticks + TICKS_PER_PLACE * self.places()
    }

    /// `None` if it can fuse no more.
    fn fusing_cost(&self) -> Option<Ticks> {
        let goes_on = self.next_pairs <= MOST_PAIRS && self.steps < MOST_STEPS && self.places() > 1;
        goes_on.then_some(TICKS_PER_TRIMMED_PAIR * self.next_pairs)
    }

    /// Whether a search now is likely to cost less than the steps that would shorten it.
    fn should_search(&self) -> bool {
        let is_new = self.places() <= self.failed_places / 2 && self.places() < self.task.region.positions();
        is_new
            && self.fusing_cost().is_none_or(|cost| TICKS_PER_PLACE * self.places() <= cost + self.spent / 4)
    }

    /// The work that its search has left, while that advances as expected.
    fn remaining(&self) -> Option<Ticks> {
        let grid = self.search.as_ref()?;
        let (progress, used) = (grid.search.progress(), (self.search_allowance - grid.allowance) as f32);
        let is_on_course = progress > 0.0 && used <= 2.0 * progress * self.search_cost() as f32;
        is_on_course.then(|| (used * (1.0 / progress - 1.0)) as Ticks)
    }

    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        if let Some(mut grid) = self.search.take() {
            match grid.run(turn)? {
                Some(true) => return self.tiling(&grid, turn).map(Outcome::Tiled),
                Some(false) => return Ok(Outcome::Exhausted),
                None if grid.is_spent() => {
                    (self.failures, self.failed_places) = (self.failures + 1, self.places())
                }
                None => self.search = Some(grid),
            }
        } else if self.should_search() {
            turn.charge(TICKS_PER_TUPLE * self.level.pieces.list.len() as Ticks);
            let pieces = self.level.relation(self.task.memory)?;
            let grid = super::grid_of(self.task, self.lines(), pieces, Preference::First, turn)?;
            self.search_allowance = self.spent + PATIENCE * self.search_cost();
            self.search = Some(grid.allowing(self.search_allowance));
        } else if self.fusing_cost().is_none() || !turn.counting(|ticks| self.fuse(ticks))? {
            return Ok(Outcome::Exhausted);
        }
        Ok(Outcome::Paused)
    }

    /// Makes the dominoes, or from them the next level. Returns whether any piece is left.
    fn fuse(&mut self, ticks: &mut Ticks) -> Result<bool, OutOfMemory> {
        let held =
            self.level.pieces.list.len() + self.dominoes.as_ref().map_or(0, |dominoes| dominoes.list.len());
        self.claim.resize(2 * self.parts.bytes() + BYTES_PER_PAIR * (held as u64 + self.next_pairs))?;
        *ticks += TICKS_PER_PAIR * self.next_pairs;
        let (towards, along) = (self.towards, across(self.towards));
        let Some(dominoes) = self.dominoes.take() else {
            let mut dominoes = self.level.pieces.pairs(towards, |_, _| ());
            trim(&mut dominoes, along, ticks);
            self.next_pairs = dominoes.count_pairs(along);
            self.squares = Some([self.squares.map_or(self.next_pairs, |[first, _]| first), self.next_pairs]);
            self.dominoes = Some(dominoes);
            return Ok(true);
        };
        let mut squares = dominoes.pairs(along, |_, _| ());
        trim(&mut squares, towards, ticks);
        let mut used: Vec<u32> = squares.list.iter().map(|square| square.step(along).0).collect();
        used.dedup();
        let pairs: Vec<_> =
            used.into_iter().map(|domino| dominoes.list[domino as usize].step(towards)).collect();
        let Some(level) = self.level.fused(&pairs, towards, &mut self.parts, ticks) else {
            self.shared.is_finite.set(true);
            return Ok(false);
        };
        (self.level, self.steps) = (level, self.steps + 1);
        self.aim();
        Ok(true)
    }

    fn tiling(&self, grid: &Grid, turn: &mut Turn<'_>) -> Result<Tiling, Reason> {
        let (mut tiling, chosen) = (self.task.blank_tiling(Layout::Rows)?, grid.search.solution(turn)?);
        let parts: Vec<PartId> =
            chosen.iter().map(|&piece| self.level.pieces.list[piece as usize].content).collect();
        let (rows, width) = (parts.chunks(grid.shape.x.size() as usize), self.task.region.width() as usize);
        with_cells!(&mut tiling.cells, cells => self.parts.lay(rows, cells, width));
        cut_holes(self.task.region, &mut tiling);
        Ok(tiling)
    }
}

impl Worker for Fusion<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        if self.climb.is_none() {
            turn.charge(self.next_step());
            self.climb = turn.counting(|ticks| Climb::new(self.task, self.shared, ticks))?;
            return Ok(if self.climb.is_some() { Outcome::Paused } else { Outcome::Exhausted });
        }
        let (climb, before) = (self.climb.as_mut().expect("it has set out"), turn.spent());
        let outcome = climb.step(turn)?;
        climb.spent += turn.spent() - before;
        Ok(outcome)
    }

    fn next_step(&self) -> Ticks {
        match &self.climb {
            None => TICKS_PER_TILE * self.task.tiles.len() as Ticks,
            Some(climb) if climb.search.is_some() => 0,
            Some(climb) if climb.should_search() => climb.search_cost() / 4,
            Some(climb) => climb.fusing_cost().unwrap_or(0),
        }
    }

    /// In a set without a hierarchy, the squares of pieces soon grow faster in number than in area.
    fn outlook(&self) -> Outlook {
        if let Some(remaining) = self.climb.as_ref().and_then(Climb::remaining) {
            return Outlook::OnCourse { remaining };
        }
        let Some(Climb { level, squares: Some([first, latest]), failures, .. }) = &self.climb else {
            return Outlook::Probing;
        };
        // The smallest sets of a hierarchy start with fewer squares than they go on to have.
        let usual = (*first).max(SQUARES_PER_TILE * self.task.tiles.len() as u64);
        let gain = level.mean_size[0] * level.mean_size[1] * usual as f32 / usual.max(*latest) as f32;
        match gain.min(32.0) / (1 + 3 * failures) as f32 {
            3.0.. => Outlook::Promising,
            0.3.. => Outlook::Probing,
            _ => Outlook::Unlikely,
        }
    }
}
