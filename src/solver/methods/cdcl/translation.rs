//! Symmetric learning: a short clause is copied to every translation, where the region looks the same from each of them.
//!
//! That holds along the wrapped axes of a region without conditions. Longer clauses cost more to watch than their
//! copies save. No rule of the proofs covers this, so it is off when a proof is wanted.

use crate::limits::{Reason, Ticks};
use crate::solver::cdcl::{LearnedClause, Searcher};
use crate::solver::grid::Shape;
use crate::solver::model::Task;
use crate::solver::turn::Turn;

const TICKS_PER_COPY: Ticks = 200;

pub struct Translations {
    shape: Shape,
    /// How many shifts there are along each axis.
    shifts: (u32, u32),
    most_literals: u16,
    spent: Ticks,
}

impl Translations {
    pub fn new(task: Task<'_>) -> Option<Self> {
        let (region, most_literals) = (task.region, task.tuning.cdcl.most_translated_literals);
        let along = |wraps: bool, len: u32| if wraps { len } else { 1 };
        let shifts = (along(region.wrap().x, region.width()), along(region.wrap().y, region.height()));
        let is_uniform = region.holes().is_empty() && !region.prescribes_anything();
        let applies = is_uniform && shifts != (1, 1) && most_literals > 0 && !task.wants_proof;
        applies.then(|| Self { shape: Shape::whole(region), shifts, most_literals, spent: 0 })
    }

    /// The glue below which a clause may be short enough.
    pub fn glue_bound(&self) -> u16 {
        self.most_literals
    }

    /// Gives `search` the copies of the short clauses, as far as that takes no more than half of the `searched` work.
    pub fn copy(
        &mut self,
        clauses: &[LearnedClause],
        search: &mut dyn Searcher,
        searched: Ticks,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        let (columns, rows) = self.shifts;
        let cost = TICKS_PER_COPY * Ticks::from(columns) * Ticks::from(rows);
        for clause in clauses.iter().filter(|clause| clause.literals().len() <= self.most_literals.into()) {
            if 2 * (self.spent + cost) > searched {
                break;
            }
            self.spent += cost;
            for shift in (0..rows).flat_map(|down| (0..columns).map(move |right| (right, down))).skip(1) {
                turn.spend(TICKS_PER_COPY)?;
                search.import(clause.renamed(|var| self.shape.shifted(var, shift)))?;
            }
        }
        Ok(())
    }
}
