//! Reusing a short clause at every translation, where the region looks the same from each of them.
//!
//! That holds along the wrapped axes of a region without conditions. Longer clauses cost more to watch
//! than their copies save. No rule of the proofs covers this, so it is off when one is wanted.

use crate::solver::cdcl::LearnedClause;
use crate::solver::grid::Shape;
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Ticks};

const TICKS_PER_COPY: Ticks = 300;

pub struct Translations {
    shape: Shape,
    /// How many shifts there are along each axis.
    shifts: (u32, u32),
    most_literals: usize,
    spent: Ticks,
}

impl Translations {
    pub fn new(context: Context<'_>) -> Option<Self> {
        let (region, most_literals) = (context.region, context.settings().most_translated_literals);
        let along = |wraps: bool, len: u32| if wraps { len } else { 1 };
        let shifts = (along(region.wrap().x, region.width()), along(region.wrap().y, region.height()));
        let is_even = region.holes().is_empty() && !region.prescribes_anything();
        let applies = is_even && shifts != (1, 1) && most_literals > 0 && !context.options.proof;
        applies.then(|| Self { shape: Shape::whole(region), shifts, most_literals, spent: 0 })
    }

    /// The glue below which a clause may be short enough.
    pub fn glue_bound(&self) -> u16 {
        self.most_literals.try_into().unwrap_or(u16::MAX)
    }

    /// The copies of the short clauses, as far as they take no more than half the `searched` work so far.
    pub fn copies(
        &mut self,
        clauses: &[LearnedClause],
        searched: Ticks,
        effort: &mut Effort,
    ) -> Vec<LearnedClause> {
        let ((columns, rows), mut copies) = (self.shifts, Vec::new());
        let cost = TICKS_PER_COPY * Ticks::from(columns) * Ticks::from(rows);
        for learned in clauses.iter().filter(|learned| learned.literals().count() <= self.most_literals) {
            if 2 * (self.spent + cost) > searched {
                break;
            }
            (self.spent, effort.ticks) = (self.spent + cost, effort.ticks + cost);
            let shifts = (0..rows).flat_map(|down| (0..columns).map(move |right| (right, down))).skip(1);
            copies.extend(shifts.map(|shift| learned.renamed(|var| self.shape.shifted(var, shift))));
        }
        copies
    }
}
