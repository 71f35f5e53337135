//! Choosing the width and height of the blocks. Many sets are far more rigid along one axis than the other.

use super::patterns::{LONGEST_SIDE, Outline, Patterns};
use crate::limits::Reason;
use crate::solver::model::{Task, TileLists};
use crate::solver::turn::Turn;

/// A size, judged by a block in the middle of a large region.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub sides: [u32; 2],
    /// The number of patterns that can be continued.
    pub patterns: usize,
    /// The number of all patterns, divided by the number that can be continued.
    pub trimming: f64,
}

impl Size {
    /// 2 × 2 at first, and then `smaller` with one more column or row, whichever has fewer patterns for its area.
    /// `None` if both have too many.
    pub fn after(
        smaller: Option<Self>,
        task: Task<'_>,
        corners: &TileLists,
        turn: &mut Turn<'_>,
    ) -> Result<Option<Self>, Reason> {
        let mut judge = |sides| Self::judged(sides, task, corners, turn);
        let Some(Self { sides: [width, height], .. }) = smaller else { return judge([2, 2]) };
        let density = |size: &Self| size.patterns as f64 / f64::from(size.area());
        let larger = [judge([width + 1, height])?, judge([width, height + 1])?];
        Ok(larger.into_iter().flatten().min_by(|first, second| density(first).total_cmp(&density(second))))
    }

    fn judged(
        sides: [u32; 2],
        task: Task<'_>,
        corners: &TileLists,
        turn: &mut Turn<'_>,
    ) -> Result<Option<Self>, Reason> {
        let (region, tuning) = (task.region, &task.tuning.blocks);
        // With two whole blocks along each axis, none is its own neighbour on a torus.
        let fits = |side: u32, len: u32| side <= LONGEST_SIDE && 2 * side <= len;
        if !fits(sides[0], region.width()) || !fits(sides[1], region.height()) {
            return Ok(None);
        }
        let outline = Outline { width: sides[0] as usize, height: sides[1] as usize, holes: 0 };
        let Some(mut all) = Patterns::list(task, corners, outline, turn)? else { return Ok(None) };
        let patterns = all.trimmed([tuning.reach; 4], turn)?.len();
        let trimming = all.len().max(1) as f64 / patterns.max(1) as f64;
        Ok((patterns <= tuning.most_continued).then_some(Self { sides, patterns, trimming }))
    }

    pub fn area(self) -> u32 {
        self.sides[0] * self.sides[1]
    }
}
