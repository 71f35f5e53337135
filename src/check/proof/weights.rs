//! The rule for weights. A tile's gain is the weight on its south and east edges less that on its
//! north and west edges. Each shared edge counts once each way, so a tiling's gains add up to 0.
//!
//! The window is cut into rectangles whose cells have the same kind and the same shared sides. In such a
//! rectangle the gains repeat with the periods, so one period is worked out and counted as often as it occurs.

use std::ops::Range;

use super::budget::Budget;
use super::layout::{FREE, HOLE, Kind, Layout, Lines, stretches};
use super::reader::Reader;
use super::window::Span;
use super::{Fault, Refusal, TooLarge};
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::wang::{Color, Side, Tile};

/// The most cells whose gains are remembered at a time.
const MOST_REMEMBERED: usize = 1 << 12;
/// What finding the weights of one cell counts as.
const WORK_PER_CELL: usize = 4;

/// One step `weight`.
#[derive(Clone, Copy)]
struct Weight {
    edge: EdgeName,
    color: Color,
    value: i64,
    line: u64,
}

/// The row, the column and the side of an edge within the periods, so that edges sort in that order.
type EdgeName = (u32, u32, bool);

fn edge_name(x: u32, y: u32, side: Side) -> EdgeName {
    (y, x, side == Side::West)
}

/// What the tiles of one cell can gain.
#[derive(Clone, Copy)]
enum Gain {
    NoTile,
    /// At least this much, or exactly this much modulo the modulus.
    Bound(i128),
    Varies,
}

pub fn check(layout: &Layout, reader: &mut Reader, budget: &Budget) -> Result<(), Refusal> {
    assert_eq!(layout.direction, Lines::Rows);
    let mut step = reader.expect("weights", "`weights`")?;
    let (modulus, period): (u64, (u32, u32)) = (step.number()?, (step.number()?, step.number()?));
    if period.0 == 0 || period.1 == 0 {
        return Err(step.malformed("periods of at least 1"));
    }
    step.finish()?;
    let weights = read_weights(reader, period, budget)?;
    // Each weight may call for a look at every tile in two cells.
    budget.allow(8 * weights.len() as u64 * layout.tables.get(FREE).len() as u64);
    let mut sum = Sum {
        layout,
        budget,
        modulus: modulus.into(),
        period,
        weights: &weights,
        last_found: [0; 4],
        by_color: ClaimedVec::zeroed(layout.colors, budget.memory)?,
        remembered: ClaimedMap::new(budget.memory),
        total: 0,
        has_empty_cell: false,
        varying: None,
    };
    sum.add_window()?;
    sum.fault().map_or(Ok(()), |fault| Err(reader.invalid(fault)))
}

/// The weights, sorted by edge and colour.
fn read_weights(
    reader: &mut Reader,
    period: (u32, u32),
    budget: &Budget,
) -> Result<ClaimedVec<Weight>, Refusal> {
    let mut weights = ClaimedVec::new(budget.memory);
    while let Some(mut step) = reader.step("weight")? {
        let (x, y): (u32, u32) = (step.number()?, step.number()?);
        if x >= period.0 || y >= period.1 {
            return Err(step.malformed("a position within the periods"));
        }
        let side = step.side()?;
        if !matches!(side, Side::North | Side::West) {
            return Err(step.malformed("n or w: weights lie on north and west edges"));
        }
        let (color, value) = (step.number()?, step.number()?);
        step.finish()?;
        weights.push(Weight { edge: edge_name(x, y, side), color, value, line: step.line() })?;
    }
    reader.end("`weight` or `end`")?;
    weights.sort_unstable_by_key(|weight| (weight.edge, weight.color, weight.line));
    let repeats =
        weights.windows(2).filter(|pair| (pair[0].edge, pair[0].color) == (pair[1].edge, pair[1].color));
    match repeats.map(|pair| pair[1].line).min() {
        Some(line) => {
            Err(Refusal::Malformed { line, column: 1, expected: "only one weight for a colour on an edge" })
        }
        None => Ok(weights),
    }
}

/// Adds up the gains of all cells.
struct Sum<'a> {
    layout: &'a Layout,
    budget: &'a Budget<'a>,
    modulus: i128,
    period: (u32, u32),
    weights: &'a [Weight],
    /// Where the weights of each side of the last cell were looked up.
    last_found: [usize; 4],
    /// The weights on the sides of one cell, and otherwise zeroes.
    by_color: ClaimedVec<[i64; 4]>,
    /// The gain of a kind, by where the weights of each side start and end.
    remembered: ClaimedMap<(Kind, [Range<usize>; 4]), Gain>,
    /// There are under 2³¹ cells, each with four weights below 2⁶³, so this cannot overflow.
    total: i128,
    has_empty_cell: bool,
    varying: Option<(u32, u32)>,
}

/// The offsets of a stretch that lie in its first period, each with how many of the stretch are like it.
fn one_period(stretch: Range<u32>, period: u32) -> impl Iterator<Item = (u32, u32)> {
    stretch.clone().take(period as usize).map(move |offset| (offset, (stretch.end - offset).div_ceil(period)))
}

/// The places of an offset and of the next one within a period.
fn phases(span: Span, offset: u32, period: u32) -> (u32, u32) {
    (span.global(offset) % period, span.global(span.after(offset).unwrap_or(offset)) % period)
}

impl Sum<'_> {
    fn add_window(&mut self) -> Result<(), TooLarge> {
        let layout = self.layout;
        let (x_span, y_span) = (layout.window.x, layout.window.y);
        // A seam inside the window breaks the periods, so stretches end there too.
        let mut row_starts =
            ClaimedVec::collect(layout.band_starts().chain(y_span.local(0)), self.budget.memory)?;
        row_starts.sort_unstable();
        let mut column_starts = ClaimedVec::new(self.budget.memory);
        for rows in stretches(row_starts.iter().copied(), y_span.len) {
            let lines @ [above, own, below] =
                [y_span.before(rows.start), Some(rows.start), y_span.after(rows.start)]
                    .map(|y| layout.line(y));
            column_starts.clear();
            column_starts.extend(
                lines.iter().flat_map(|line| line.runs).map(|run| run.start).chain(x_span.local(0)),
            )?;
            column_starts.sort_unstable();
            for columns in stretches(column_starts.iter().copied(), x_span.len) {
                self.budget.pass(100)?;
                let x = columns.start;
                let neighbors = [
                    above.kind(Some(x)),
                    own.kind(x_span.after(x)),
                    below.kind(Some(x)),
                    own.kind(x_span.before(x)),
                ];
                match own.kind(Some(x)) {
                    HOLE => {}
                    kind => {
                        self.add_rectangle(columns, rows.clone(), kind, neighbors.map(|kind| kind != HOLE))?
                    }
                }
            }
        }
        Ok(())
    }

    fn add_rectangle(
        &mut self,
        columns: Range<u32>,
        rows: Range<u32>,
        kind: Kind,
        is_shared: [bool; 4],
    ) -> Result<(), TooLarge> {
        let window = self.layout.window;
        for (row, like_rows) in one_period(rows, self.period.1) {
            let (y, next_y) = phases(window.y, row, self.period.1);
            for (column, like_columns) in one_period(columns.clone(), self.period.0) {
                self.budget.spend(WORK_PER_CELL)?;
                self.budget.pass(50)?;
                let (x, next_x) = phases(window.x, column, self.period.0);
                // A south or east edge is the north or west edge of the neighbour.
                let edges = [
                    (x, y, Side::North),
                    (next_x, y, Side::West),
                    (x, next_y, Side::North),
                    (x, y, Side::West),
                ];
                let lists = std::array::from_fn(|side| {
                    let (x, y, named) = edges[side];
                    if is_shared[side] { self.weights_of(edge_name(x, y, named), side) } else { 0..0 }
                });
                match self.gain(kind, lists)? {
                    Gain::NoTile => self.has_empty_cell = true,
                    Gain::Bound(gain) => {
                        self.total += gain * i128::from(like_rows) * i128::from(like_columns)
                    }
                    Gain::Varies => {
                        _ = self.varying.get_or_insert((window.x.global(column), window.y.global(row)))
                    }
                }
            }
        }
        Ok(())
    }

    /// The indices of an edge's weights. The search starts where it ended for that side of the last cell.
    fn weights_of(&mut self, edge: EdgeName, side: usize) -> Range<usize> {
        const NEARBY: usize = 16;
        let (weights, last) = (self.weights, self.last_found[side]);
        let is_before = |weight: &Weight| weight.edge < edge;
        let is_nearby = weights[..last].last().is_none_or(is_before)
            && !weights.get(last + NEARBY).is_some_and(is_before);
        let start = match is_nearby {
            true => last + weights[last..].iter().take_while(|weight| is_before(weight)).count(),
            false => weights.partition_point(is_before),
        };
        self.last_found[side] = start;
        match weights[start..].iter().take_while(|weight| weight.edge == edge).count() {
            0 => 0..0,
            count => start..start + count,
        }
    }

    fn gain(&mut self, kind: Kind, lists: [Range<usize>; 4]) -> Result<Gain, TooLarge> {
        self.budget.spend(lists.iter().map(Range::len).sum())?;
        let key = (kind, lists);
        if let Some(&known) = self.remembered.get(&key) {
            return Ok(known);
        }
        let tiles = self.layout.tables.get(kind);
        self.budget.spend(4 * tiles.len())?;
        self.spread(&key.1, |weight| weight.value);
        let gain = self.gain_of_tiles(tiles);
        self.spread(&key.1, |_| 0);
        if self.remembered.len() == MOST_REMEMBERED {
            self.remembered.clear();
        }
        self.remembered.insert(key, gain)?;
        Ok(gain)
    }

    /// Enters a value for each weight of the four sides in the table by colour.
    fn spread(&mut self, lists: &[Range<usize>; 4], value: impl Fn(&Weight) -> i64) {
        for (side, list) in lists.iter().enumerate() {
            for weight in &self.weights[list.clone()] {
                if let Some(sides) = self.by_color.get_mut(usize::from(weight.color)) {
                    sides[side] = value(weight);
                }
            }
        }
    }

    fn gain_of_tiles(&self, tiles: &[Tile]) -> Gain {
        let gain = |tile: &Tile| {
            let weight =
                |side: Side| i128::from(self.by_color[usize::from(tile[side as usize])][side as usize]);
            weight(Side::South) + weight(Side::East) - weight(Side::North) - weight(Side::West)
        };
        let differs_from =
            |least| self.modulus != 0 && tiles.iter().any(|tile| (gain(tile) - least) % self.modulus != 0);
        match tiles.iter().map(gain).min() {
            None => Gain::NoTile,
            Some(least) if differs_from(least) => Gain::Varies,
            Some(least) => Gain::Bound(least),
        }
    }

    fn fault(&self) -> Option<Fault> {
        let is_contradiction =
            if self.modulus == 0 { self.total > 0 } else { self.total % self.modulus != 0 };
        match self.varying {
            _ if self.has_empty_cell => None,
            Some((x, y)) => Some(Fault::GainVaries(x, y)),
            None => (!is_contradiction).then_some(Fault::GainsBalance),
        }
    }
}
