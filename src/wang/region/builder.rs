//! The public way to describe a [`Region`], one hole or constraint at a time.

use super::{Draft, EdgeRun, HoleRun, Region, RegionError, Wrap};
use crate::limits::OutOfMemory;
use crate::wang::{Color, Side, TileId};

/// Collects the holes and constraints of a [`Region`]. [`build`](Self::build) checks them, and also reports
/// it if they did not fit the memory.
#[derive(Debug)]
#[must_use]
pub struct RegionBuilder(Result<Box<Draft>, OutOfMemory>);

impl RegionBuilder {
    pub(super) fn new(draft: Result<Draft, OutOfMemory>) -> Self {
        Self(draft.map(Box::new))
    }

    /// Applies `change`, unless an earlier one ran out of memory.
    #[inline]
    fn try_change(self, change: impl FnOnce(&mut Draft) -> Result<(), OutOfMemory>) -> Self {
        Self(self.0.and_then(|mut draft| change(&mut draft).map(|()| draft)))
    }

    fn change(self, change: impl FnOnce(&mut Draft)) -> Self {
        self.try_change(|draft| {
            change(draft);
            Ok(())
        })
    }

    /// Joins opposite sides of the box. Nothing matches across a hole.
    pub fn wrap(self, wrap: Wrap) -> Self {
        self.change(|draft| draft.wrap = wrap)
    }

    /// Takes one position out of the region.
    pub fn hole(self, x: u32, y: u32) -> Self {
        self.hole_run(HoleRun { y, x, len: 1 })
    }

    /// Takes a run of positions out of the region.
    pub fn hole_run(self, run: HoleRun) -> Self {
        self.try_change(|draft| draft.add_holes(run))
    }

    /// Prescribes the colour of one side of one cell.
    pub fn edge(self, x: u32, y: u32, side: Side, color: Color) -> Self {
        self.try_change(|draft| draft.add_edge(x, y, side, color))
    }

    /// Prescribes the colour of a run of sides.
    pub fn edge_run(self, run: EdgeRun) -> Self {
        self.try_change(|draft| draft.add_edge_run(run))
    }

    /// Prescribes one colour for a whole side of the box.
    pub fn border(self, side: Side, color: Color) -> Self {
        self.try_change(|draft| {
            draft.add_edge_run(EdgeRun::along_box(draft.width, draft.height, side, color))
        })
    }

    /// Prescribes a colour for every side of a cell that faces a hole or the outside of the box, except for
    /// the sides that another method gives a colour. This is the key `border` of a problem file.
    ///
    /// ```
    /// use wangbench::wang::Region;
    /// let ring = Region::builder(3, 3).outline(0).hole(1, 1).build()?;
    /// assert_eq!(ring.colored_sides().count(), 12 + 4);
    /// # Ok::<(), wangbench::wang::RegionError>(())
    /// ```
    pub fn outline(self, color: Color) -> Self {
        self.outline_by_side([Some(color); 4])
    }

    /// Like [`outline`](Self::outline), with a colour or none for the sides that face in each direction.
    pub(in crate::wang) fn outline_by_side(self, colors: [Option<Color>; 4]) -> Self {
        self.change(|draft| draft.outline = colors)
    }

    /// Gives a name to a colour that is on no tile, for messages and files.
    pub fn absent_color(self, color: Color, name: impl Into<String>) -> Self {
        self.change(|draft| _ = draft.absent_colors.insert(color, name.into()))
    }

    /// Restricts a cell to the listed tiles. Several pins on one cell all apply.
    pub fn pin(self, x: u32, y: u32, tiles: impl IntoIterator<Item = TileId>) -> Self {
        self.try_change(|draft| draft.add_pin(x, y, tiles))
    }

    /// The region, or the first thing that is wrong with it.
    pub fn build(self) -> Result<Region, RegionError> {
        self.0?.finish()
    }
}

impl Clone for RegionBuilder {
    fn clone(&self) -> Self {
        Self::new(self.0.as_ref().map_err(|&shortage| shortage).and_then(|draft| draft.try_clone()))
    }
}
