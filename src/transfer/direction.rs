//! A region as seen while crossing it towards one side.

use std::ops::Range;

use crate::wang::{Region, Side};

/// No direction has profiles more than this many times as long as those of the best one.
const MAX_DISADVANTAGE: u64 = 4;

/// A line is a row if the direction is north or south, and a column otherwise. Lines count in the
/// direction of travel, and the places in a line by rising x or y.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Direction {
    pub(crate) ahead: Side,
    /// The number of places in a line.
    pub(crate) width: u32,
    pub(crate) lines: u32,
    /// Whether each line's last place is joined to its first.
    pub(crate) wraps_line: bool,
    /// Whether the last line is joined to the first.
    pub(crate) wraps_ahead: bool,
}

impl Direction {
    pub(crate) fn new(region: &Region, ahead: Side) -> Self {
        let (x, y) = ((region.width(), region.wrap().x), (region.height(), region.wrap().y));
        let ((width, wraps_line), (lines, wraps_ahead)) = if ahead.is_horizontal() { (x, y) } else { (y, x) };
        Self { ahead, width, lines, wraps_line, wraps_ahead }
    }

    /// The directions that are worth a try, those with short profiles first.
    pub(crate) fn promising(region: &Region) -> impl Iterator<Item = Self> + use<> {
        let mut all = [Side::South, Side::East, Side::North, Side::West].map(|side| Self::new(region, side));
        all.sort_by_key(|direction| direction.profile_length());
        let longest = all[0].profile_length() * MAX_DISADVANTAGE;
        all.into_iter().filter(move |direction| direction.profile_length() <= longest)
    }

    /// The number of edges that must be remembered between two lines.
    pub(crate) fn profile_length(self) -> u64 {
        u64::from(self.width) << u32::from(self.wraps_ahead)
    }

    /// Whether lines count against x or y.
    pub(crate) fn is_reversed(self) -> bool {
        matches!(self.ahead, Side::North | Side::West)
    }

    /// 0 if the lines are rows, and 1 if they are columns.
    pub(crate) fn axis(self) -> usize {
        usize::from(!self.ahead.is_horizontal())
    }

    /// The side of a cell that faces the next place in its line.
    pub(crate) fn after(self) -> Side {
        if self.ahead.is_horizontal() { Side::East } else { Side::South }
    }

    /// A line's x or y. This is its own inverse.
    #[inline]
    pub(crate) fn coordinate(self, line: u32) -> u32 {
        if self.is_reversed() { self.lines - 1 - line } else { line }
    }

    /// The `(x, y)` of a place in a line.
    #[inline]
    pub(crate) fn position(self, line: u32, place: u32) -> (u32, u32) {
        let across = self.coordinate(line);
        if self.ahead.is_horizontal() { (place, across) } else { (across, place) }
    }

    /// The place so many places after another, round the line if need be.
    #[inline]
    pub(crate) fn shifted(self, place: u32, places: i16) -> u32 {
        (i64::from(place) + i64::from(places)).rem_euclid(self.width.into()) as u32
    }

    /// The lines and the places of a rectangle.
    pub(crate) fn lines_and_places(self, columns: Range<u32>, rows: Range<u32>) -> [Range<u32>; 2] {
        let (lines, places) = if self.ahead.is_horizontal() { (rows, columns) } else { (columns, rows) };
        [if self.is_reversed() { self.lines - lines.end..self.lines - lines.start } else { lines }, places]
    }
}
