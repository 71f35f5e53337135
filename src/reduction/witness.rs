//! From a tiling to an assignment, and back.

use super::Reduction;
use super::tiles::VARIABLE_TILES;
use crate::wang::{Problem, Tiling};

/// The values that the west column of a formula's tiling gives its variables, or `None` if that
/// column does not hold variable tiles.
pub fn read_assignment(tiling: &Tiling) -> Option<Vec<bool>> {
    let value = |variable: u32| {
        let placed = [0, 1, 2].map(|copy| tiling.get(0, 4 * variable + copy));
        VARIABLE_TILES.iter().position(|tiles| tiles.map(Some) == placed).map(|value| value == 1)
    };
    (0..tiling.height().div_ceil(4)).map(value).collect()
}

impl Reduction {
    /// The region with its variables pinned to `assignment`. Any solver extends the assignment to
    /// a tiling of it, which exists exactly when the assignment satisfies the formula.
    ///
    /// Panics unless there is one value per variable.
    pub fn pinned_to(&self, assignment: &[bool]) -> Problem {
        let Problem { tiles, region } = self.problem.clone();
        assert_eq!(assignment.len(), region.height().div_ceil(4) as usize, "one value per variable");
        let mut builder = region.into_builder();
        for (variable, &value) in (0..).zip(assignment) {
            for (copy, tile) in (0..).zip(VARIABLE_TILES[usize::from(value)]) {
                builder = builder.pin(0, 4 * variable + copy, [tile]);
            }
        }
        Problem { tiles, region: builder.build().expect("the west column is in the region") }
    }
}
