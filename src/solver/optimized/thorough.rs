//! One long search of the whole region. Given time and memory, it always answers.
//!
//! With several threads there are several, which prefer different tiles and exchange their better clauses.

use super::context::Context;
use super::exchange::Exchange;
use super::grid::{Grid, Shape};
use super::scribe::Scribe;
use super::search::{Manner, Pace};
use super::technique::{Effort, Outcome, Technique, Ticks};
use super::translation::Translations;
use crate::solver::OutOfMemory;

/// Whether it fits the memory is found out after no more work than this, so that a refusal is quick.
const ROOM_CHECK: Ticks = 2_000_000;

/// A search that has never decided this share of the variables at once is confined.
const CONFINED: f32 = 0.25;

pub struct Thorough<'a> {
    context: Context<'a>,
    member: usize,
    has_room: bool,
    spent: Ticks,
    grid: Option<Grid>,
    scribe: Scribe<'a>,
    translations: Option<Translations>,
}

impl<'a> Thorough<'a> {
    pub fn new(context: Context<'a>, member: usize) -> Self {
        let (mut scribe, translations) = (Scribe::new(context), Translations::new(context));
        scribe.shares_below =
            Exchange::glue_bound(context).max(translations.as_ref().map_or(0, Translations::glue_bound));
        Self { context, member, has_room: false, spent: 0, grid: None, scribe, translations }
    }

    /// Passes on what it has learned, to itself at other places and to the other searches, and takes theirs.
    fn exchange(&mut self, grid: &mut Grid, effort: &mut Effort) {
        if let Some(translations) = &mut self.translations {
            grid.search.teach(translations.copies(&self.scribe.outbox, self.spent, effort));
        }
        grid.search.teach(self.context.shared.cell_clauses.swap(self.member, &mut self.scribe.outbox));
    }

    /// The work left, while it keeps up the rate that is asked of a start.
    fn remaining(&self, progress: f32) -> Option<Ticks> {
        let (settings, cells) = (self.context.settings(), self.context.region.active_cells() as f32);
        let allowance = (settings.trial_ticks + 3 * self.cost()) as f32
            + settings.trial_ticks_per_cell as f32 * cells * progress;
        let is_on_course = self.is_first() && (self.spent as f32) < allowance;
        is_on_course.then_some((self.spent as f32 * (1.0 - progress)) as Ticks)
    }

    /// Whether it is the first whole search to run. Where there is a boundary, the starts are.
    fn is_first(&self) -> bool {
        self.member == 0 && self.context.region.edges().is_empty()
    }

    fn cost(&self) -> Ticks {
        Grid::cost(self.context.region, Shape::whole(self.context.region))
    }
}

impl Technique for Thorough<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let (context, shape) = (self.context, Shape::whole(self.context.region));
        if !std::mem::replace(&mut self.has_room, true) && self.cost() > ROOM_CHECK {
            return Grid::check_room(context, 1).map(|()| Outcome::PAUSED);
        }
        let before = effort.ticks;
        let (member, preference) = (self.member as u64, context.preference(self.member as u64));
        let manner = || Manner {
            sequence: shape.tightest_first(context.region, member),
            preference,
            pace: Pace::Alternating,
        };
        let mut grid =
            self.grid.take().map_or_else(|| Grid::new(context, context.region, shape, manner, effort), Ok)?;
        match grid.run_for(&mut self.scribe, context.prepared.palette().colors(), None, budget, effort)? {
            Some(true) => return grid.tiling(context).map(Outcome::Tiled),
            Some(false) => return Ok(Outcome::Refuted(self.scribe.conclude())),
            None if self.scribe.shares_below > 0 => self.exchange(&mut grid, effort),
            None => {}
        }
        self.spent += effort.ticks - before;
        let remaining = self.remaining(grid.search.progress());
        self.grid = Some(grid);
        Ok(Outcome::Paused { remaining })
    }

    /// Propagation from the middle often tiles a region without a conflict, so that is tried soon. And a
    /// search that stays in a small part is likely to be refuting it. In a free region, fusion and the windows do both.
    fn promise(&self) -> f32 {
        let is_confined = |grid: &Grid| grid.search.progress() < CONFINED;
        if self.is_first() && !self.context.region.is_free() && self.grid.as_ref().is_none_or(is_confined) {
            4.0
        } else {
            1.0
        }
    }

    fn next_step(&self) -> Ticks {
        match (self.has_room, &self.grid) {
            (false, _) => self.cost().min(ROOM_CHECK),
            (true, None) => self.cost(),
            (true, Some(_)) => 0,
        }
    }
}
