//! A region's conditions, sorted so that those of a small window can be found without reading the rest.

use std::ops::Range;

use crate::collections::ClaimedVec;
use crate::limits::{Memory, Reason, Ticks};
use crate::solver::turn::Turn;
use crate::wang::{EdgeRun, Region};

/// Runs down a column that are no longer than this are filed by row, a cell at a time.
const SHORT_RUN: u32 = 8;
const TICKS_PER_CONDITION: Ticks = 30;

/// A run of prescribed colours, as it lies in a row or column.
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
    /// The sides are kept apart, since runs of one side seldom overlap.
    by_row: [ClaimedVec<Span>; 4],
    by_column: [ClaimedVec<Span>; 4],
    /// The row, the column and the number of each pin.
    pins: ClaimedVec<(u32, u32, u32)>,
}

impl Conditions {
    /// The work of making them.
    pub fn cost(region: &Region) -> Ticks {
        2 * TICKS_PER_CONDITION * (region.edges().len() + region.pins().len()) as Ticks
    }

    /// Whether the region has at least as many prescribed colours, holes and pins as it has lines.
    pub fn are_many(region: &Region) -> bool {
        let runs = region.edges().iter().map(|run| run.len).chain(region.holes().iter().map(|run| run.len));
        runs.map(u64::from).sum::<u64>() + region.pins().len() as u64
            >= region.width().max(region.height()).into()
    }

    pub(crate) fn new(region: &Region, memory: &Memory, turn: &mut Turn<'_>) -> Result<Self, Reason> {
        let [mut by_row, mut by_column] = [(); 2].map(|()| [(); 4].map(|()| ClaimedVec::new(memory)));
        for &run in region.edges() {
            turn.spend(TICKS_PER_CONDITION)?;
            let (by_row, by_column) = (&mut by_row[run.side as usize], &mut by_column[run.side as usize]);
            if run.side.is_horizontal() {
                by_row.push(Span { line: run.y, start: run.x, reach: run.x + run.len, run })?;
            } else if run.len <= SHORT_RUN {
                let cell =
                    |(x, y)| Span { line: y, start: x, reach: x + 1, run: EdgeRun { x, y, len: 1, ..run } };
                by_row.extend(run.positions().map(cell))?;
            } else {
                by_column.push(Span { line: run.x, start: run.y, reach: run.y + run.len, run })?;
            }
        }
        for spans in by_row.iter_mut().chain(&mut by_column) {
            turn.spend(TICKS_PER_CONDITION * spans.len() as Ticks)?;
            spans.sort_unstable_by_key(|span| (span.line, span.start, span.run.color, !span.reach));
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
        turn.spend(2 * TICKS_PER_CONDITION * region.pins().len() as Ticks)?;
        let pins = (0..).zip(region.pins()).map(|(index, pin)| (pin.y, pin.x, index));
        let mut pins = ClaimedVec::collect(pins, memory)?;
        pins.sort_unstable();
        Ok(Self { by_row, by_column, pins })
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

    /// The column and the number of each pin in part of a row.
    pub fn pins(&self, columns: Range<u32>, y: u32) -> impl Iterator<Item = (u32, u32)> {
        let from = &self.pins[self.pins.partition_point(|&(row, x, _)| (row, x) < (y, columns.start))..];
        from.iter()
            .take_while(move |&&(row, x, _)| row == y && x < columns.end)
            .map(|&(_, x, number)| (x, number))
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
