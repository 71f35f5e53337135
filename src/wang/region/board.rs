//! A region that is drawn as rows of characters.

use super::{Draft, HoleRun, Region, RegionBuilder, RegionError};
use crate::limits::Memory;

/// Whether a character of a drawing is a cell, or `None` if it is neither a cell nor a hole.
pub(in crate::wang) fn is_drawn_cell(mark: char) -> Option<bool> {
    match mark {
        '#' => Some(true),
        '.' | ' ' => Some(false),
        _ => None,
    }
}

impl Region {
    /// Starts from a drawing: its rows from the north, with `#` for a cell, and `.` or a space for a hole.
    /// Short rows end in holes.
    ///
    /// ```
    /// let region = wangbench::wang::Region::board(["..##", "####", "###"])?.build()?;
    /// assert_eq!((region.width(), region.height(), region.active_cells()), (4, 3, 9));
    /// # Ok::<(), wangbench::wang::RegionError>(())
    /// ```
    pub fn board<'a>(
        rows: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
    ) -> Result<RegionBuilder, RegionError> {
        let mut draft = Draft::new(0, 0, &Memory::default());
        draft.draw_board(rows.into_iter())?;
        Ok(RegionBuilder::new(Ok(draft)))
    }
}

impl Draft {
    /// Takes the size and the holes from a drawing.
    pub fn draw_board<'a>(&mut self, rows: impl Iterator<Item = &'a str> + Clone) -> Result<(), RegionError> {
        let narrow = |len: usize| u32::try_from(len).map_err(|_| RegionError::TooLarge);
        self.width = narrow(rows.clone().map(str::len).max().unwrap_or(0))?;
        self.height = narrow(rows.clone().count())?;
        for (y, row) in (0..).zip(rows) {
            for (x, mark) in (0..).zip(row.chars()) {
                if !is_drawn_cell(mark).ok_or(RegionError::BadMark { mark, x, y })? {
                    self.add_holes(HoleRun { y, x, len: 1 })?;
                }
            }
            let end = row.len() as u32;
            self.add_holes(HoleRun { y, x: end, len: self.width - end })?;
        }
        Ok(())
    }
}
