//! A box of positions in a region.

use std::ops::Range;

use crate::wang::{Region, Side};

/// A box of positions. It may cross the seam of a wrapped axis, unless it is as long as that axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Window {
    pub fn whole(region: &Region) -> Self {
        Self { x: 0, y: 0, width: region.width(), height: region.height() }
    }

    pub fn of_cell((x, y): (u32, u32)) -> Self {
        Self { x, y, width: 1, height: 1 }
    }

    /// The part of the region within `radius` of a position.
    pub fn around(region: &Region, position: (u32, u32), radius: u32, crosses_seams: bool) -> Self {
        Self::of_cell(position).grown(region, [radius; 2], crosses_seams)
    }

    /// The smallest box with both positions, which crosses a seam where that is the shorter way.
    pub fn spanning(region: &Region, first: (u32, u32), second: (u32, u32)) -> Self {
        let span = |first: u32, second: u32, len: u32, wraps: bool| {
            let (low, high) = (first.min(second), first.max(second));
            if wraps && high - low > len / 2 { (high, len - high + low + 1) } else { (low, high - low + 1) }
        };
        let (x, width) = span(first.0, second.0, region.width(), region.wrap().x);
        let (y, height) = span(first.1, second.1, region.height(), region.wrap().y);
        Self { x, y, width, height }
    }

    /// With so many more lines to the north and west, and to the south and east, as far as the region has them.
    pub fn grown(self, region: &Region, margins: [u32; 2], crosses_seams: bool) -> Self {
        let [before, after] = margins.map(u64::from);
        let span = |start: u32, size: u32, len: u32, wraps: bool| {
            let [start, size, len] = [start, size, len].map(u64::from);
            let (start, size) = match (wraps && crosses_seams, before + size + after < len) {
                (true, true) => ((start + len - before) % len, before + size + after),
                (true, false) => (0, len),
                (false, _) => {
                    let first = start.saturating_sub(before);
                    (first, len.min(start + size + after) - first)
                }
            };
            (start as u32, size as u32)
        };
        let (x, width) = span(self.x, self.width, region.width(), region.wrap().x);
        let (y, height) = span(self.y, self.height, region.height(), region.wrap().y);
        Self { x, y, width, height }
    }

    pub fn positions(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// Where one of its own positions lies in the region.
    #[inline]
    pub fn locate(self, region: &Region, x: u32, y: u32) -> (u32, u32) {
        let wrapped = |at: u32, len: u32| if at >= len { at - len } else { at };
        (wrapped(self.x + x, region.width()), wrapped(self.y + y, region.height()))
    }

    /// Its positions in the region, row by row.
    pub fn cells(self, region: &Region) -> impl Iterator<Item = (u32, u32)> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| self.locate(region, x, y)))
    }

    /// The sides of its own positions that face outward. An axis that it covers from end to end has none.
    pub fn outer_sides(self, region: &Region) -> impl Iterator<Item = ((u32, u32), Side)> + use<> {
        let Self { width, height, .. } = self;
        let [across, down] = [(width, height < region.height()), (height, width < region.width())]
            .map(|(len, has_beyond)| if has_beyond { len } else { 0 });
        let rows = (0..across).flat_map(move |x| [((x, 0), Side::North), ((x, height - 1), Side::South)]);
        rows.chain((0..down).flat_map(move |y| [((0, y), Side::West), ((width - 1, y), Side::East)]))
    }

    /// The up to four boxes of the region that it covers, which the seams part. Each is its columns, its rows, and
    /// the position of its corner in the window.
    pub fn parts(
        self,
        region: &Region,
    ) -> impl Iterator<Item = (Range<u32>, Range<u32>, (u32, u32))> + use<> {
        let all_columns = stretches(self.x, self.width, region.width());
        stretches(self.y, self.height, region.height()).flat_map(move |(rows, top)| {
            all_columns.clone().map(move |(columns, left)| (columns, rows.clone(), (left, top)))
        })
    }
}

/// The one or two stretches of an axis that a window covers, each with its start in the window.
fn stretches(start: u32, size: u32, len: u32) -> impl Iterator<Item = (Range<u32>, u32)> + Clone {
    let before_seam = size.min(len - start);
    [(start..start + before_seam, 0), (0..size - before_seam, before_seam)]
        .into_iter()
        .filter(|(lines, _)| !lines.is_empty())
}
