//! Sliding the region over a tiling of a larger free box, until its few conditions hold. Answers SAT only.
//!
//! One pin can be as hard to grow a tiling round as many, while the methods for free regions need no search.

use crate::solver::grid::cut_holes;
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Outcome, Ticks, Worker};
use crate::solver::portfolio::settings::Method;
use crate::solver::{Claim, OutOfMemory};
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{Color, Region, Side, Tiling, Wrap};

/// The methods for the box. What a repeating or greedy tiling can meet is left to `repair`.
const ORDERLY: [Method; 3] = [Method::Balanced, Method::Fusion, Method::Growth];
/// The box is larger by one of these along each axis.
const MARGINS: [u32; 4] = [16, 64, 256, 1024];
/// The places that a margin should be expected to have.
const LEAST_PLACES: f64 = 2.0;
const MOST_CONDITIONS: usize = 32;
/// The positions that a box may have beyond twice those of the region.
const MOST_ADDED: u64 = 4 << 20;
const TICKS_PER_POSITION: Ticks = 8;

pub struct Shifts<'a> {
    context: Context<'a>,
    /// Those that are still to be tried.
    margins: &'static [u32],
    /// The last box, and its workers, each with its work so far divided by its promise.
    free: Context<'a>,
    workers: Vec<(Box<dyn Worker + 'a>, f32)>,
    /// Its tiling, until that has been looked through.
    found: Option<(Tiling, Claim)>,
}

impl<'a> Shifts<'a> {
    /// `None` unless tiles that are drawn at random would sometimes meet all the conditions.
    pub fn new(context: Context<'a>) -> Option<Self> {
        let (tiles, region) = (context.tiles(), context.region);
        let sides = region.edges().iter().take(MOST_CONDITIONS + 1).map(|run| run.len as usize);
        let conditions = region.pins().len() + sides.sum::<usize>();
        if !(1..=MOST_CONDITIONS).contains(&conditions) || region.wrap() != Wrap::NONE {
            return None;
        }
        let showing = |(.., side, color): (u32, u32, Side, Color)| {
            tiles.tiles().iter().filter(|tile| tile[side as usize] == color).count()
        };
        let allowed =
            region.pins().iter().map(|pin| pin.tiles.len()).chain(region.colored_sides().map(showing));
        let enough = |chance: f64| {
            MARGINS.iter().position(|&margin| f64::from(margin * margin) * chance >= LEAST_PLACES)
        };
        let chance = allowed.map(|allowed| (allowed as f64 / tiles.len() as f64).min(1.0)).product();
        Some(Self {
            context,
            margins: &MARGINS[enough(chance)?..],
            free: context,
            workers: Vec::new(),
            found: None,
        })
    }

    /// Sets out on the next box, if there is one.
    fn begin(&mut self) -> Option<()> {
        let (region, &margin) = (self.context.region, self.margins.split_off_first()?);
        let larger =
            Region::rectangle(region.width().checked_add(margin)?, region.height().checked_add(margin)?);
        self.free = self.free.on_other(
            larger.ok().filter(|larger| larger.positions() <= 2 * region.positions() + MOST_ADDED)?,
        );
        self.workers =
            ORDERLY.into_iter().filter_map(|method| Some((method.worker(self.free, 0)?, 0.0))).collect();
        Some(())
    }

    /// The worker that is furthest behind.
    fn next(&self) -> Option<usize> {
        let end = |index: usize| {
            let (worker, clock) = &self.workers[index];
            clock + worker.next_step() as f32 / worker.promise()
        };
        (0..self.workers.len()).min_by(|&one, &other| end(one).total_cmp(&end(other)))
    }

    fn place_in(&self, free: &Tiling, effort: &mut Effort) -> Option<(u32, u32)> {
        let (tiles, region) = (self.context.tiles(), self.context.region);
        let sides: Vec<_> = region.colored_sides().collect();
        let margin = free.width() - region.width();
        (0..=margin).flat_map(|down| (0..=margin).map(move |right| (right, down))).find(|&(right, down)| {
            let mut at = |x: u32, y: u32| {
                effort.ticks += TICKS_PER_POSITION;
                free.get(x + right, y + down).expect("the box has no holes")
            };
            region.pins().iter().all(|pin| pin.tiles.binary_search(&at(pin.x, pin.y)).is_ok())
                && sides.iter().all(|&(x, y, side, color)| tiles.color_at(at(x, y), side) == color)
        })
    }

    fn cut_out(&self, free: &Tiling, (right, down): (u32, u32)) -> Result<Tiling, OutOfMemory> {
        let (region, mut tiling) = (self.context.region, self.context.blank_tiling(Layout::Rows)?);
        with_cells!(&mut tiling.cells, cells => {
            for (y, row) in (down..).zip(cells.chunks_mut(region.width() as usize)) {
                (right..).zip(row).for_each(|(x, cell)| *cell = Cell::from_tile(free.get(x, y).expect("the box has no holes")));
            }
        });
        cut_holes(region, &mut tiling);
        Ok(tiling)
    }
}

impl Worker for Shifts<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        if let Some((free, _claim)) = self.found.take() {
            let place = self.place_in(&free, effort);
            return place.map_or(Ok(Outcome::PAUSED), |place| self.cut_out(&free, place).map(Outcome::Tiled));
        }
        let Some(index) = self.next().or_else(|| self.begin().and_then(|()| self.next())) else {
            return Ok(Outcome::Exhausted);
        };
        let ((worker, clock), before) = (&mut self.workers[index], effort.ticks);
        match worker.advance(budget, effort).unwrap_or(Outcome::Exhausted) {
            Outcome::Tiled(free) => {
                effort.ticks += self.free.region.positions() / 4;
                self.found = Some((free, self.free.memory().claim(self.free.tiling_bytes())?));
                self.workers.clear();
            }
            Outcome::Paused { .. } => *clock += (effort.ticks - before) as f32 / worker.promise(),
            // A larger box would be harder still.
            _ if self.workers.len() == 1 => return Ok(Outcome::Exhausted),
            _ => drop(self.workers.remove(index)),
        }
        Ok(Outcome::PAUSED)
    }

    fn next_step(&self) -> Ticks {
        if self.found.is_some() {
            return TICKS_PER_POSITION
                * u64::from(self.free.region.width() - self.context.region.width()).pow(2);
        }
        self.next().map_or(0, |index| self.workers[index].0.next_step())
    }

    /// Conditions that need a wide margin often have no tiling at all.
    fn promise(&self) -> f32 {
        let margin = self.free.region.width() - self.context.region.width();
        let most = if margin < MARGINS[2] { 8.0 } else { 1.0 };
        self.next().map_or(1.0, |index| self.workers[index].0.promise()).min(most)
    }
}
