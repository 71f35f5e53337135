//! A rolling horizon: the region is searched one block at a time, in reading order.
//!
//! The search of a block also decides a margin to its south and east, and propagates further still, so that it leaves
//! sides that can be continued. Only the block itself is kept. Every search starts from the root's domains, and so knows
//! what a distant boundary will ask.

use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::grid::{Progress, Repair, Surroundings};
use crate::solver::model::{Outcome, Task, Window, Worker};
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;
use crate::wang::Tiling;
use crate::wang::tiling::Layout;

pub(crate) struct RollingHorizon<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    tiling: Option<Tiling>,
    /// The block under way. Those before it in reading order are laid.
    block: Window,
    repair: Repair,
    spent: Ticks,
}

impl<'a> RollingHorizon<'a> {
    /// `None` unless there are several blocks along each axis.
    pub fn new(task: Task<'a>, shared: &'a Shared) -> Option<Self> {
        let block = block_at(task, 0, 0);
        let applies = block.width < task.region.width() && block.height < task.region.height();
        applies.then(|| Self { task, shared, tiling: None, block, repair: search_of(task, block), spent: 0 })
    }

    fn positions_laid(&self) -> u64 {
        let Window { x, y, height, .. } = self.block;
        u64::from(y) * u64::from(self.task.region.width()) + u64::from(x) * u64::from(height)
    }
}

/// The block with this north-west corner. What is left of each axis is divided evenly.
fn block_at(task: Task<'_>, x: u32, y: u32) -> Window {
    let side = |left: u32| left.div_ceil(left.div_ceil(task.tuning.lns.block_side));
    Window { x, y, width: side(task.region.width() - x), height: side(task.region.height() - y) }
}

fn search_of(task: Task<'_>, block: Window) -> Repair {
    Repair::new(block.grown(task.region, [0, task.tuning.lns.look_ahead], true), task)
}

impl Worker for RollingHorizon<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let (task, block, before) = (self.task, self.block, turn.spent());
        let root = self.shared.root.domains();
        if root.is_none() {
            return self.shared.root.advance(task, turn);
        }
        let mut tiling = self.tiling.take().map_or_else(|| task.blank_tiling(Layout::Rows), Ok)?;
        let (east, south) = (block.x + block.width, block.y + block.height);
        // The cells above this band of blocks, and those in it up to some column, with a margin round them.
        let laid_up_to = |column: u32, margin: u32| {
            move |x: u32, y: u32| y < block.y || (y < south + margin && x < column + margin)
        };
        let is_decided = laid_up_to(east, task.tuning.lns.decided_margin + self.repair.radius);
        let around = Surroundings {
            tiling: &tiling,
            is_laid: &laid_up_to(block.x, 0),
            is_decided: Some(&is_decided),
            root,
        };
        match self.repair.run(task, around, turn)? {
            Progress::Failed => return Ok(Outcome::Exhausted),
            Progress::Pending => {}
            Progress::Found => {
                self.repair.write(task, &mut tiling, laid_up_to(east, 0), turn)?;
                self.block = match (east < task.region.width(), south < task.region.height()) {
                    (true, _) => block_at(task, east, block.y),
                    (false, true) => block_at(task, 0, south),
                    (false, false) => return Ok(Outcome::Tiled(tiling)),
                };
                self.repair = search_of(task, self.block);
            }
        }
        (self.tiling, self.spent) = (Some(tiling), self.spent + turn.spent() - before);
        Ok(Outcome::Paused)
    }

    fn outlook(&self) -> Outlook {
        let laid = self.positions_laid();
        if laid > 0 && self.repair.is_routine(self.task) {
            let left = self.task.region.positions() - laid;
            Outlook::OnCourse { remaining: (self.spent as f64 * left as f64 / laid as f64) as Ticks }
        } else if self.block.y > 0 {
            // The further it has come, the likelier it is that choices have only local effects.
            Outlook::Promising
        } else {
            Outlook::Probing
        }
    }

    fn next_step(&self) -> Ticks {
        self.shared.root.next_step(self.task, 0)
    }
}
