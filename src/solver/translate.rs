//! Meeting a few conditions by translating a tiling of the plane.
//!
//! Some methods build tilings of a free rectangle without any search, but know nothing of conditions. And for an
//! aperiodic set, one pin can be as hard to grow a tiling round as many. So such a method is given a free box that is
//! larger than the region, and the region is slid over its tiling until the conditions hold. With five pins that each
//! allow half of the tiles, about one place in 32 will do.

use super::grid::cut_holes;
use super::model::{Outcome, Task, Worker};
use super::shared::Shared;
use super::turn::Turn;
use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{Color, Region, Side, Tiling, Wrap};

/// The box is larger by one of these along each axis.
const MARGINS: [u32; 4] = [16, 64, 256, 1024];
const MOST_CONDITIONS: usize = 32;
/// The positions that a box may have beyond twice those of the region.
const MOST_ADDED: u64 = 4 << 20;
const TICKS_PER_POSITION: Ticks = 8;

/// Makes a worker for a free region, unless it has nothing to offer.
type Start<'a> = fn(Task<'a>, &'a Shared) -> Option<Box<dyn Worker + 'a>>;

/// The worker that `start` makes if the region is free, and else one that translates its tilings. `None` unless tiles
/// that are drawn at random would sometimes meet all the conditions.
pub(super) fn translating<'a>(
    task: Task<'a>,
    shared: &'a Shared,
    start: Start<'a>,
) -> Option<Box<dyn Worker + 'a>> {
    let Task { tiles, region, .. } = task;
    if region.is_free() {
        return start(task, shared);
    }
    let sides = region.edges().iter().take(MOST_CONDITIONS + 1).map(|run| run.len as usize);
    if region.pins().len() + sides.sum::<usize>() > MOST_CONDITIONS || region.wrap() != Wrap::NONE {
        return None;
    }
    let sides: Vec<_> = region.colored_sides().collect();
    let showing = |&(.., side, color): &(u32, u32, Side, Color)| {
        tiles.tiles().iter().filter(|tile| tile[side as usize] == color).count()
    };
    let allowed = region.pins().iter().map(|pin| pin.tiles.len()).chain(sides.iter().map(showing));
    let chance: f64 = allowed.map(|allowed| (allowed as f64 / tiles.len() as f64).min(1.0)).product();
    // The first margin is the least that should have two good places.
    let margin = MARGINS.iter().position(|&margin| f64::from(margin * margin) * chance >= 2.0)?;
    let worker = start(larger_box(task, shared, margin)?, shared)?;
    Some(Box::new(Translating { task, shared, start, sides, margin, worker }))
}

/// The task of tiling the free box with the margin of this number, if that is not too large.
fn larger_box<'a>(task: Task<'a>, shared: &'a Shared, margin: usize) -> Option<Task<'a>> {
    let (region, &lines) = (task.region, MARGINS.get(margin)?);
    let larger =
        Region::rectangle(region.width().checked_add(lines)?, region.height().checked_add(lines)?).ok()?;
    let is_affordable = larger.positions() <= 2 * region.positions() + MOST_ADDED;
    is_affordable.then(|| Task { region: shared.larger_boxes[margin].get_or_init(|| larger), ..task })
}

struct Translating<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    start: Start<'a>,
    /// The prescribed colours.
    sides: Vec<(u32, u32, Side, Color)>,
    /// The number of the margin of the box that `worker` tiles.
    margin: usize,
    worker: Box<dyn Worker + 'a>,
}

impl Translating<'_> {
    /// The first offset in the box's tiling at which the conditions hold.
    fn find_offset(&self, larger: &Tiling, turn: &mut Turn<'_>) -> Result<Option<(u32, u32)>, Reason> {
        let (Task { tiles, region, .. }, lines) = (self.task, MARGINS[self.margin]);
        for (right, down) in (0..=lines).flat_map(|down| (0..=lines).map(move |right| (right, down))) {
            turn.spend(TICKS_PER_POSITION)?;
            let at = |x: u32, y: u32| larger.get(x + right, y + down).expect("the box has no holes");
            if region.pins().iter().all(|pin| pin.tiles.binary_search(&at(pin.x, pin.y)).is_ok())
                && self.sides.iter().all(|&(x, y, side, color)| tiles.color_at(at(x, y), side) == color)
            {
                return Ok(Some((right, down)));
            }
        }
        Ok(None)
    }

    fn cut_out(
        &self,
        larger: &Tiling,
        (right, down): (u32, u32),
        turn: &mut Turn<'_>,
    ) -> Result<Tiling, Reason> {
        let (region, mut tiling) = (self.task.region, self.task.blank_tiling(Layout::Rows)?);
        with_cells!(&mut tiling.cells, cells => {
            for (y, row) in (down..).zip(cells.chunks_mut(region.width() as usize)) {
                turn.spend(row.len() as Ticks)?;
                for (x, cell) in (right..).zip(row) {
                    *cell = Cell::from_tile(larger.get(x, y).expect("the box has no holes"));
                }
            }
        });
        cut_holes(region, &mut tiling);
        Ok(tiling)
    }
}

impl Worker for Translating<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let larger = match self.worker.step(turn)? {
            Outcome::Tiled(larger) => larger,
            Outcome::Paused => return Ok(Outcome::Paused),
            // A larger box would be harder still.
            Outcome::Exhausted | Outcome::Refuted(_) => return Ok(Outcome::Exhausted),
        };
        if let Some(offset) = self.find_offset(&larger, turn)? {
            return self.cut_out(&larger, offset, turn).map(Outcome::Tiled);
        }
        self.margin += 1;
        let next =
            larger_box(self.task, self.shared, self.margin).and_then(|task| (self.start)(task, self.shared));
        Ok(next.map(|worker| self.worker = worker).map_or(Outcome::Exhausted, |()| Outcome::Paused))
    }

    /// Conditions that need a wide margin often have no tiling at all.
    fn outlook(&self) -> Outlook {
        match self.worker.outlook() {
            _ if self.margin >= MARGINS.len() / 2 => Outlook::Unlikely,
            Outlook::Finishing => Outlook::Promising,
            outlook => outlook,
        }
    }

    fn next_step(&self) -> Ticks {
        self.worker.next_step()
    }
}
