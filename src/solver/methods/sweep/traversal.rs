//! Sweeping the whole region: choosing the end to start from, and cutting it into strips if there are threads.
//!
//! Tiles often determine their neighbours in one direction only, and a sweep the other way soon finds almost every cell
//! to be a node. So it starts from the end where the region has more conditions, and if that is too dense, from the other.

use std::sync::Arc;

use super::changes::Changes;
use super::stop::Stop;
use super::strip::Strip;
use crate::limits::{Meter, Ticks};
use crate::solver::model::Task;
use crate::threads::{ThreadBudget, map_in_parallel};
use crate::wang::Region;

/// What a line costs where the sweep succeeds.
const TICKS_PER_LINE: Ticks = 30;

/// Strips that cover the region, in the order of the sweep.
pub type Strips<'a> = Vec<Box<Strip<'a>>>;

pub struct Traversal<'a> {
    task: Task<'a>,
    threads: &'a ThreadBudget,
    changes: Arc<Changes>,
    backward: bool,
    has_turned: bool,
    /// How many strips it would like to have.
    strips: usize,
    /// The strip at the end that it starts from, once that has begun.
    first: Option<Box<Strip<'a>>>,
}

impl<'a> Traversal<'a> {
    pub(super) fn new(task: Task<'a>, threads: &'a ThreadBudget, changes: Changes) -> Self {
        let (lines, line_len) = (changes.lines as usize, changes.line_len);
        // A later strip first sweeps one square of the strip before it, so each should be a few squares long.
        let most_strips =
            (lines * line_len / task.tuning.sweep.least_cells_per_strip).min(lines / line_len / 4);
        let strips = if threads.has_spare() { most_strips.max(1) } else { 1 };
        let backward = changes.are_denser_at_the_end();
        Self { task, threads, changes: Arc::new(changes), backward, has_turned: false, strips, first: None }
    }

    /// The work of a sweep that goes well.
    pub fn cost(region: &Region) -> Ticks {
        TICKS_PER_LINE * Ticks::from(region.width().max(region.height()))
    }

    /// What is left of that.
    pub fn remaining(&self) -> Ticks {
        TICKS_PER_LINE * Ticks::from(self.changes.lines - self.first.as_ref().map_or(0, |first| first.line))
    }

    /// Sweeps for the rest of the turn. Strips on several threads cannot pause, and run to their ends. So they are
    /// started only once the first square has shown the direction to be right.
    pub(super) fn step(&mut self, meter: &mut Meter<'_>) -> Result<Option<Strips<'a>>, Stop> {
        let mut first = match self.first.take() {
            Some(first) => first,
            None => Strip::new(self.task, &self.changes, self.backward)?,
        };
        let end = if self.strips == 1 { self.changes.lines } else { self.changes.line_len as u32 };
        match first.run(end, meter) {
            Err(Stop::TooDense) if !self.has_turned => {
                (self.backward, self.has_turned) = (!self.backward, true)
            }
            Err(stop) => return Err(stop),
            Ok(()) if first.line < end => self.first = Some(first),
            Ok(()) if self.strips == 1 => return Ok(Some(vec![first])),
            Ok(()) => return self.split(first, meter),
        }
        Ok(None)
    }

    #[inline(never)]
    fn split(&mut self, first: Box<Strip<'a>>, meter: &mut Meter<'_>) -> Result<Option<Strips<'a>>, Stop> {
        let threads = self.threads.take(std::mem::replace(&mut self.strips, 1) - 1, self.task.memory);
        if threads.count() == 1 {
            self.first = Some(first);
            return Ok(None);
        }
        let border = |number: usize| (number * self.changes.lines as usize / threads.count()) as u32;
        let sweep = |number: usize, begun: Option<Box<Strip<'a>>>, meter: &mut Meter<'_>| {
            let mut strip = begun.map_or_else(|| Strip::new(self.task, &self.changes, self.backward), Ok)?;
            if number > 0 {
                strip.begin_at(border(number), meter)?;
            }
            strip.run(border(number + 1), meter).map(|()| strip)
        };
        let begun = std::iter::once(Some(first)).chain((1..threads.count()).map(|_| None));
        let swept = map_in_parallel(begun.enumerate(), |(number, begun)| {
            let mut meter = Meter::unlimited(self.task.interrupt);
            (sweep(number, begun, &mut meter), meter.spent())
        });
        swept.iter().for_each(|&(_, ticks)| meter.charge(ticks as usize));
        match swept.into_iter().map(|(strip, _)| strip).collect() {
            // A later strip knows less than a single one would, so a single one may still succeed.
            Err(Stop::TooDense) => Ok(None),
            strips => strips.map(Some),
        }
    }
}
