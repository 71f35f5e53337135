//! Choosing the width and height of the blocks. Many sets are far more rigid along one axis than the other.

use super::patterns::{Corners, Outline, Patterns};
use crate::solver::model::Task;
use crate::solver::turn::Turn;

/// Where even blocks with this side are few, propagation on cells does as well.
const LONGEST_SIDE: u32 = 8;
/// Fewer blocks than this along an axis would mostly be ones that cannot be continued.
const LEAST_BLOCKS_ACROSS: u32 = 2;

/// With more patterns than this, a revision costs more than the conflicts that it saves.
const MOST_CONTINUED: usize = 1024;

/// A size, judged by a block in the middle of a large region.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub sides: [u32; 2],
    /// The patterns that can be continued.
    pub patterns: usize,
    /// How many times as many there are in all.
    pub trimming: f32,
}

impl Size {
    /// The first size, or else `smaller` with one more column or row, whichever has fewer patterns for its area.
    /// `None` if both have too many.
    pub fn after(
        smaller: Option<&Self>,
        task: Task<'_>,
        corners: &Corners,
        turn: &mut Turn<'_>,
    ) -> Option<Self> {
        let mut judge = |sides| Self::judged(sides, task, corners, turn);
        let Some(&Self { sides: [width, height], .. }) = smaller else { return judge([2, 2]) };
        let density = |size: &Self| size.patterns as f32 / size.area();
        let larger = [[width + 1, height], [width, height + 1]].into_iter().filter_map(judge);
        larger.min_by(|first, second| density(first).total_cmp(&density(second)))
    }

    fn judged(sides: [u32; 2], task: Task<'_>, corners: &Corners, turn: &mut Turn<'_>) -> Option<Self> {
        let (region, settings) = (task.region, task.tuning);
        let has_room = |side: u32, len: u32| side <= LONGEST_SIDE && LEAST_BLOCKS_ACROSS * side <= len;
        if !has_room(sides[0], region.width()) || !has_room(sides[1], region.height()) {
            return None;
        }
        let [width, height] = sides.map(|side| side as usize);
        let outline = Outline { width, height, cells: vec![true; width * height] };
        let mut all = Patterns::list(task.tiles, corners, &outline, settings.blocks.most_patterns, turn)?;
        let patterns = all.trimmed([settings.blocks.reach; 4], turn).len();
        let trimming = all.len().max(1) as f32 / patterns.max(1) as f32;
        (patterns <= MOST_CONTINUED).then_some(Self { sides, patterns, trimming })
    }

    pub fn area(&self) -> f32 {
        (self.sides[0] * self.sides[1]) as f32
    }
}
