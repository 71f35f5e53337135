//! A region's conditions, sorted so that those of a small window can be found without reading the rest.

use std::ops::Range;

use crate::solver::model::worker::Ticks;
use crate::wang::{EdgeRun, HoleRun, Pin, Region, RegionBuilder, Wrap};

/// Runs down a column that are no longer than this are filed by row, a cell at a time.
const SHORT_RUN: u32 = 8;

/// A box of positions. It may cross the seam of a wrapped axis, unless it is as long as that axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Window {
    pub fn of_cell((x, y): (u32, u32)) -> Self {
        Self { x, y, width: 1, height: 1 }
    }

    /// The part of the region within `radius` of a position.
    pub fn around(region: &Region, position: (u32, u32), radius: u32, crosses_seams: bool) -> Self {
        Self::of_cell(position).grown(region, [radius; 2], crosses_seams)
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
}

/// The one or two stretches of an axis that a window covers, each with its start in the window.
fn stretches(start: u32, size: u32, len: u32) -> impl Iterator<Item = (Range<u32>, u32)> + Clone {
    let before_seam = size.min(len - start);
    [(start..start + before_seam, 0), (0..size - before_seam, before_seam)]
        .into_iter()
        .filter(|(lines, _)| !lines.is_empty())
}

#[derive(Clone, Copy, Debug)]
struct Span {
    line: u32,
    start: u32,
    /// The furthest end of this run and the earlier ones in its line.
    reach: u32,
    run: EdgeRun,
}

#[derive(Debug)]
pub struct Conditions {
    /// For each side apart, since runs of one side seldom overlap.
    by_row: [Vec<Span>; 4],
    by_column: [Vec<Span>; 4],
    /// The row, the column and the number of each pin.
    pins: Vec<(u32, u32, usize)>,
}

impl Conditions {
    /// The work of making them.
    pub fn cost(region: &Region) -> Ticks {
        60 * (region.edges().len() + region.pins().len()) as Ticks
    }

    pub fn new(region: &Region) -> Self {
        let [mut by_row, mut by_column] = <[[Vec<Span>; 4]; 2]>::default();
        for &run in region.edges() {
            let (by_row, by_column) = (&mut by_row[run.side as usize], &mut by_column[run.side as usize]);
            if run.side.is_horizontal() {
                by_row.push(Span { line: run.y, start: run.x, reach: run.x + run.len, run });
            } else if run.len <= SHORT_RUN {
                let cell =
                    |(x, y)| Span { line: y, start: x, reach: x + 1, run: EdgeRun { x, y, len: 1, ..run } };
                by_row.extend(run.positions().map(cell));
            } else {
                by_column.push(Span { line: run.x, start: run.y, reach: run.y + run.len, run });
            }
        }
        for spans in by_row.iter_mut().chain(&mut by_column) {
            spans.sort_by_key(|span| (span.line, span.start));
            // A run within another of its colour says nothing, and would be read again at every query after it.
            spans.dedup_by(|later, earlier| {
                (later.line, later.run.color) == (earlier.line, earlier.run.color)
                    && later.reach <= earlier.reach
            });
            for index in 1..spans.len() {
                if spans[index - 1].line == spans[index].line {
                    spans[index].reach = spans[index].reach.max(spans[index - 1].reach);
                }
            }
        }
        let mut pins: Vec<_> =
            region.pins().iter().enumerate().map(|(index, pin)| (pin.y, pin.x, index)).collect();
        pins.sort_unstable();
        Self { by_row, by_column, pins }
    }

    /// Passes the part of each run that lies in a box to `visit`.
    pub fn for_each_run(&self, columns: &Range<u32>, rows: &Range<u32>, mut visit: impl FnMut(EdgeRun)) {
        let by_row = self.by_row.iter().map(|spans| (&spans[..], rows, columns));
        let by_column = self.by_column.iter().map(|spans| (&spans[..], columns, rows));
        for (mut spans, lines, places) in by_row.chain(by_column).filter(|(spans, ..)| !spans.is_empty()) {
            let mut line = lines.start;
            while line < lines.end {
                spans =
                    &spans[spans.partition_point(|span| (span.line, span.reach) <= (line, places.start))..];
                let Some(first) = spans.first() else { break };
                if first.line > line {
                    line = first.line;
                    continue;
                }
                for &Span { run, .. } in
                    spans.iter().take_while(|span| span.line == line && span.start < places.end)
                {
                    let (x, y) = (run.x.max(columns.start), run.y.max(rows.start));
                    let (start, end) = if run.side.is_horizontal() {
                        (x, columns.end.min(run.x + run.len))
                    } else {
                        (y, rows.end.min(run.y + run.len))
                    };
                    if start < end && (run.side.is_horizontal() || columns.contains(&run.x)) {
                        visit(EdgeRun { x, y, len: end - start, ..run });
                    }
                }
                line += 1;
            }
        }
    }

    /// The pins in part of a row.
    pub fn pins<'r>(&self, region: &'r Region, columns: Range<u32>, y: u32) -> impl Iterator<Item = &'r Pin> {
        let from = &self.pins[self.pins.partition_point(|&(row, x, _)| (row, x) < (y, columns.start))..];
        from.iter()
            .take_while(move |&&(row, x, _)| row == y && x < columns.end)
            .map(|&(.., index)| &region.pins()[index])
    }

    /// A window as a region of its own, with free sides.
    pub fn crop(&self, region: &Region, window: Window) -> RegionBuilder {
        let wrap = Wrap {
            x: region.wrap().x && window.width == region.width(),
            y: region.wrap().y && window.height == region.height(),
        };
        let (mut builder, mut runs) = (Region::builder(window.width, window.height).wrap(wrap), Vec::new());
        for (rows, top) in stretches(window.y, window.height, region.height()) {
            for (columns, left) in stretches(window.x, window.width, region.width()) {
                let (new_x, new_y) = (|x: u32| x - columns.start + left, |y: u32| y - rows.start + top);
                self.for_each_run(&columns, &rows, |run| {
                    runs.push(EdgeRun { x: new_x(run.x), y: new_y(run.y), ..run })
                });
                for y in rows.clone() {
                    for hole in holes(region, columns.clone(), y) {
                        builder = builder.hole_run(HoleRun {
                            x: new_x(hole.start),
                            y: new_y(y),
                            len: hole.len() as u32,
                        });
                    }
                    for pin in self.pins(region, columns.clone(), y) {
                        builder = builder.pin(new_x(pin.x), new_y(y), pin.tiles.iter().copied());
                    }
                }
            }
        }
        runs.into_iter().fold(builder, RegionBuilder::edge_run)
    }
}

/// The columns of the holes in part of a row.
pub fn holes(region: &Region, columns: Range<u32>, y: u32) -> impl Iterator<Item = Range<u32>> {
    let from = &region.holes()
        [region.holes().partition_point(|run| (run.y, run.x + run.len) <= (y, columns.start))..];
    let within = from.iter().take_while(move |run| run.y == y && run.x < columns.end);
    within.map(move |run| run.x.max(columns.start)..columns.end.min(run.x + run.len))
}

/// The cells at which conditions begin or end. If conditions clash at one cell, they clash at one of these.
pub fn sites(region: &Region) -> impl Iterator<Item = (u32, u32)> + Send {
    let ends = region.edges().iter().flat_map(|&run| {
        let last = if run.side.is_horizontal() {
            (run.x + run.len - 1, run.y)
        } else {
            (run.x, run.y + run.len - 1)
        };
        [(run.x, run.y), last].into_iter().take(run.len as usize)
    });
    region.pins().iter().map(|pin| (pin.x, pin.y)).chain(ends)
}
