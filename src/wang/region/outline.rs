//! The outline of a region: the sides of its cells that face a hole or the outside of the box. The work goes
//! with the number of runs of holes, and not with the number of cells.

use super::{EdgeRun, HoleRun, Wrap, is_hole, position_across};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::wang::{Color, Side};

/// A box and its holes, which are sorted and merged.
pub(super) struct Shape<'a> {
    pub width: u32,
    pub height: u32,
    pub wrap: Wrap,
    pub holes: &'a [HoleRun],
}

/// The positions `start..end` along a row, or along a column for the east and west sides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stretch {
    line: u32,
    start: u32,
    end: u32,
}

impl Stretch {
    fn of(run: &EdgeRun) -> Self {
        let (line, start) = if run.side.is_horizontal() { (run.y, run.x) } else { (run.x, run.y) };
        Self { line, start, end: start + run.len }
    }

    fn of_holes(run: &HoleRun) -> Self {
        Self { line: run.y, start: run.x, end: run.x + run.len }
    }

    fn colored(self, side: Side, color: Color) -> EdgeRun {
        let (x, y) = if side.is_horizontal() { (self.start, self.line) } else { (self.line, self.start) };
        EdgeRun { x, y, len: self.end - self.start, side, color }
    }

    /// Passes the parts that lie outside all of `covers` to `keep`. The covers are sorted and disjoint.
    fn without<Cover>(
        mut self,
        covers: &[Cover],
        stretch_of: impl Fn(&Cover) -> Self,
        mut keep: impl FnMut(Self) -> Result<(), OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        let ends_before = |cover: Self| (cover.line, cover.end) <= (self.line, self.start);
        let first = covers.partition_point(|cover| ends_before(stretch_of(cover)));
        for cover in covers[first..].iter().map(stretch_of) {
            if cover.line != self.line || cover.start >= self.end {
                break;
            }
            if cover.start > self.start {
                keep(Self { end: cover.start, ..self })?;
            }
            self.start = cover.end;
        }
        if self.start < self.end { keep(self) } else { Ok(()) }
    }
}

impl Shape<'_> {
    /// Adds runs that give each side of the outline the colour for its direction, except where `runs` has one.
    pub fn add_outline(
        &self,
        runs: &mut ClaimedVec<EdgeRun>,
        colors: [Option<Color>; 4],
    ) -> Result<(), OutOfMemory> {
        for (side, color) in Side::ALL.into_iter().zip(colors) {
            let Some(color) = color else { continue };
            let on_this_side = runs.iter().filter(|run| run.side == side).map(Stretch::of);
            let overridden = merged(ClaimedVec::collect(on_this_side, runs.memory())?);
            for stretch in &self.outline_facing(side, runs.memory())? {
                stretch.without(&overridden, |&cover| cover, |rest| runs.push(rest.colored(side, color)))?;
            }
        }
        Ok(())
    }

    /// The part of the outline that faces towards `side`. The stretch along the box may pass over holes.
    fn outline_facing(&self, side: Side, memory: &Memory) -> Result<ClaimedVec<Stretch>, OutOfMemory> {
        let Self { width, height, wrap, holes } = *self;
        let mut stretches = ClaimedVec::new(memory);
        if !if side.is_horizontal() { wrap.y } else { wrap.x } {
            stretches.push(Stretch::of(&EdgeRun::along_box(width, height, side, 0)))?;
        }
        for run in holes {
            // A cell whose west side faces the run lies beyond its last position.
            let x = if side == Side::West { run.x + run.len - 1 } else { run.x };
            let Some((x, y)) = position_across((width, height), wrap, (x, run.y), side.opposite()) else {
                continue;
            };
            if side.is_horizontal() {
                let beside = Stretch { line: y, ..Stretch::of_holes(run) };
                beside.without(holes, Stretch::of_holes, |cells| stretches.push(cells))?;
            } else if !is_hole(holes, x, y) {
                stretches.push(Stretch { line: x, start: y, end: y + 1 })?;
            }
        }
        Ok(merged(stretches))
    }
}

/// Sorts the stretches, and joins those that overlap or touch.
fn merged(mut stretches: ClaimedVec<Stretch>) -> ClaimedVec<Stretch> {
    stretches.sort_unstable();
    stretches.dedup_by(|next, stretch| {
        let joins = next.line == stretch.line && next.start <= stretch.end;
        if joins {
            stretch.end = stretch.end.max(next.end);
        }
        joins
    });
    stretches
}
