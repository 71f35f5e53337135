//! A region as lines across its long axis, and its conditions as differences from each line to the next.
//!
//! A border of one colour along a million lines is two changes: one where it starts, and one where it ends. So this
//! takes time and memory in proportion to the runs of the region, where a table of all cells would go with its area.

use std::ops::Range;

use super::cell::ConditionsId;
use super::lists::{EMPTY, ListId, Lists, MAX_LISTS};
use super::memo::{Memo, pack};
use super::stop::Stop;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, Meter, Reason, Ticks};
use crate::solver::model::MAX_INDEXED;
use crate::wang::tiling::Layout;
use crate::wang::{Color, Region, Side};

/// For each of the three things that are done with a toggle: listing, sorting and applying it.
const TICKS_PER_TOGGLE: usize = 5;

/// Something that the region says about a cell.
#[derive(Clone, Copy)]
pub enum Condition {
    Hole,
    /// No cell lies across this side. It is stated only for the sides that face other lines.
    Open(Side),
    Colored(Side, Color),
    /// The list of the tiles that it may hold.
    Pinned(ListId),
}

impl Condition {
    const FIRST_OPEN: u16 = MAX_LISTS as u16 + 1;
    const FIRST_COLORED: u16 = Self::FIRST_OPEN + 4;

    /// Its number in a list of conditions. The colours that are too large for any tile to have share one.
    fn code(self) -> u16 {
        match self {
            Self::Pinned(tiles) => tiles,
            Self::Hole => MAX_LISTS as u16,
            Self::Open(side) => Self::FIRST_OPEN + side as u16,
            Self::Colored(side, color) => {
                Self::FIRST_COLORED + 4 * color.min(MAX_INDEXED as Color) + side as u16
            }
        }
    }

    fn from_code(code: u16) -> Self {
        let side = |offset: u16| Side::ALL[usize::from(offset % 4)];
        match (code.checked_sub(Self::FIRST_COLORED), code.checked_sub(Self::FIRST_OPEN)) {
            (Some(offset), _) => Self::Colored(side(offset), offset / 4),
            (_, Some(offset)) => Self::Open(side(offset)),
            _ if code == Self::Hole.code() => Self::Hole,
            _ => Self::Pinned(code),
        }
    }
}

/// The conditions at `position` differ between line `border` and the line before it.
#[derive(Clone, Copy)]
pub struct Change {
    pub border: u32,
    pub position: u16,
    /// The exclusive or of the two numbers, so that a sweep in either direction can apply it.
    pub difference: ConditionsId,
}

/// One condition starts or ends at a position.
#[derive(Clone, Copy)]
struct Toggle {
    /// Twice the border, plus 1 for a start. In this order the ends at a border come before the starts, so that no
    /// list is ever made of conditions from two lines.
    time: u32,
    position: u16,
    code: u16,
}

impl Toggle {
    fn border(self) -> u32 {
        self.time / 2
    }

    fn starts(self) -> bool {
        self.time % 2 == 1
    }
}

pub struct Changes {
    pub layout: Layout,
    pub lines: u32,
    /// The cells of a line. That is at most the square root of the largest region, so it fits 16 bits.
    pub line_len: usize,
    /// The lists of conditions, and the lists of the tiles of pins.
    lists: Lists,
    /// In the order of their borders.
    changes: ClaimedVec<Change>,
}

impl Changes {
    /// About the number of toggles. A run along the lines has two, and one across them has two for each cell.
    fn toggle_count(region: &Region) -> usize {
        let in_columns = region.width() >= region.height();
        let positions =
            |len: u32, is_horizontal: bool| if is_horizontal == in_columns { 1 } else { len as usize };
        let edges = region.edges().iter().map(|run| positions(run.len, run.side.is_horizontal()));
        let holes = region.holes().iter().map(|run| 3 * positions(run.len, true));
        let ends = 2 * region.width().min(region.height()) as usize;
        2 * (edges.chain(holes).sum::<usize>() + region.pins().len() + ends)
    }

    /// The work of making them.
    pub fn cost(region: &Region) -> Ticks {
        (3 * TICKS_PER_TOGGLE * Self::toggle_count(region)) as Ticks
    }

    pub(crate) fn new(region: &Region, memory: &Memory, meter: &mut Meter<'_>) -> Result<Self, Stop> {
        let (width, height) = (region.width(), region.height());
        let layout = if width >= height { Layout::Columns } else { Layout::Rows };
        let (lines, line_len) = (width.max(height), width.min(height) as usize);
        assert!(line_len <= u16::MAX.into() && lines < u32::MAX / 2);
        let mut changes =
            Self { layout, lines, line_len, lists: Lists::new(memory)?, changes: ClaimedVec::new(memory) };
        let toggles = changes.toggles(region, meter)?;
        changes.record(&sorted_by_time(toggles, 2 * lines, meter)?, meter)?;
        Ok(changes)
    }

    /// Lists where each condition starts and ends.
    fn toggles(&mut self, region: &Region, meter: &mut Meter<'_>) -> Result<ClaimedVec<Toggle>, Stop> {
        let (lines, line_len, in_columns) =
            (self.lines, self.line_len as u32, self.layout == Layout::Columns);
        let [backward, forward] = self.facing_sides();
        let mut toggles = ClaimedVec::with_capacity(Self::toggle_count(region), self.changes.memory())?;
        let mut cover = |condition: Condition, lines: Range<u32>, positions: Range<u32>| {
            let code = condition.code();
            for position in positions.map(|position| position as u16) {
                meter.spend(2 * TICKS_PER_TOGGLE)?;
                toggles.push_reserved(Toggle { time: 2 * lines.start + 1, position, code });
                toggles.push_reserved(Toggle { time: 2 * lines.end, position, code });
            }
            Ok::<_, Reason>(())
        };
        let lines_and_positions = |x: u32, y: u32, len: u32, is_horizontal: bool| {
            let (xs, ys) = if is_horizontal { (x..x + len, y..y + 1) } else { (x..x + 1, y..y + len) };
            if in_columns { (xs, ys) } else { (ys, xs) }
        };
        cover(Condition::Open(backward), 0..1, 0..line_len)?;
        cover(Condition::Open(forward), lines - 1..lines, 0..line_len)?;
        for run in region.holes() {
            let (span, positions) = lines_and_positions(run.x, run.y, run.len, true);
            if span.start > 0 {
                cover(Condition::Open(forward), span.start - 1..span.start, positions.clone())?;
            }
            if span.end < lines {
                cover(Condition::Open(backward), span.end..span.end + 1, positions.clone())?;
            }
            cover(Condition::Hole, span, positions)?;
        }
        for run in region.edges() {
            let (span, positions) = lines_and_positions(run.x, run.y, run.len, run.side.is_horizontal());
            cover(Condition::Colored(run.side, run.color), span, positions)?;
        }
        for pin in region.pins() {
            let (span, positions) = lines_and_positions(pin.x, pin.y, 1, true);
            cover(Condition::Pinned(self.lists.number(&pin.tiles)?), span, positions)?;
        }
        Ok(toggles)
    }

    /// Follows the conditions at each position through the sorted toggles, and notes where they differ.
    fn record(&mut self, toggles: &[Toggle], meter: &mut Meter<'_>) -> Result<(), Stop> {
        let memory = self.changes.memory();
        let mut current = ClaimedVec::filled(EMPTY, self.line_len, memory)?;
        let (mut recorded, mut results) = (current.try_clone()?, Memo::new(memory)?);
        self.changes.reserve(toggles.len() / 2 + self.line_len)?;
        for at_border in toggles.chunk_by(|a, b| a.border() == b.border()) {
            for &toggle in at_border {
                meter.spend(TICKS_PER_TOGGLE)?;
                let conditions = &mut current[usize::from(toggle.position)];
                let key = pack([*conditions, toggle.code, toggle.starts().into(), 0]);
                *conditions = match results.get(key) {
                    Some(result) => result as ConditionsId,
                    None => {
                        let result = self.toggled(*conditions, toggle, meter)?;
                        results.insert(key, result.into())?;
                        result
                    }
                };
            }
            for &toggle @ Toggle { position, .. } in at_border {
                let conditions = current[usize::from(position)];
                let difference =
                    conditions ^ std::mem::replace(&mut recorded[usize::from(position)], conditions);
                if difference != 0 {
                    self.changes.push(Change { border: toggle.border(), position, difference })?;
                }
            }
        }
        debug_assert!(
            current.iter().all(|&list| list == EMPTY),
            "a backward sweep starts with no conditions"
        );
        Ok(())
    }

    /// A list with one condition more or less. Its codes are sorted, and repeat where runs overlap.
    #[cold]
    fn toggled(
        &mut self,
        list: ConditionsId,
        toggle: Toggle,
        meter: &mut Meter<'_>,
    ) -> Result<ConditionsId, Stop> {
        let mut codes = ClaimedVec::copy_of(self.lists.get(list), self.changes.memory())?;
        meter.spend(codes.len())?;
        let place = codes.partition_point(|&code| code < toggle.code);
        if toggle.starts() {
            codes.insert(place, toggle.code)?;
        } else {
            assert_eq!(codes.remove(place), toggle.code, "a condition ends after it has started");
        }
        self.lists.number(&codes)
    }

    /// Whether there are more changes in the last square of the region than in the first.
    pub fn are_denser_at_the_end(&self) -> bool {
        let depth = (self.line_len as u32).min(self.lines / 2);
        let before = |border: u32| self.changes.partition_point(|change| change.border < border);
        self.changes.len() - before(self.lines - depth) > before(depth + 1)
    }

    /// The cell at a position of a line.
    pub fn cell(&self, line: u32, position: u32) -> (u32, u32) {
        if self.layout == Layout::Columns { (line, position) } else { (position, line) }
    }

    /// The sides of a cell that face the line before it and the line after it.
    pub fn facing_sides(&self) -> [Side; 2] {
        if self.layout == Layout::Columns { [Side::West, Side::East] } else { [Side::North, Side::South] }
    }

    pub fn conditions(&self, list: ConditionsId) -> impl ExactSizeIterator<Item = Condition> {
        self.lists.get(list).iter().map(|&code| Condition::from_code(code))
    }

    pub fn pinned_tiles(&self, list: ListId) -> &[u16] {
        self.lists.get(list)
    }

    /// The change that a sweep meets after `passed` others, with its border counted from where the sweep began.
    #[inline]
    pub fn get(&self, passed: usize, backward: bool) -> Option<Change> {
        let index = if backward { self.changes.len().checked_sub(passed + 1)? } else { passed };
        let change = *self.changes.get(index)?;
        Some(if backward { Change { border: self.lines - change.border, ..change } } else { change })
    }
}

/// A radix sort, lowest digit first. Its digits have about as many values as there are toggles, so that it takes one
/// pass where most lines have a toggle, and rarely more than two otherwise.
fn sorted_by_time(
    mut toggles: ClaimedVec<Toggle>,
    latest: u32,
    meter: &mut Meter<'_>,
) -> Result<ClaimedVec<Toggle>, Reason> {
    let time_bits = latest.ilog2() + 1;
    let passes = time_bits.div_ceil((toggles.len().ilog2() + 1).clamp(8, 16));
    let digit_bits = time_bits.div_ceil(passes);
    let mut sorted = toggles.try_clone()?;
    for pass in 0..passes {
        let digit = |toggle: &Toggle| (toggle.time >> (pass * digit_bits)) as usize & ((1 << digit_bits) - 1);
        let mut next_place = ClaimedVec::filled(0, 1 << digit_bits, toggles.memory())?;
        toggles.iter().for_each(|toggle| next_place[digit(toggle)] += 1);
        let mut total = 0;
        next_place.iter_mut().for_each(|count| total += std::mem::replace(count, total));
        for toggle in &toggles {
            meter.spend(TICKS_PER_TOGGLE / 2)?;
            sorted[next_place[digit(toggle)]] = *toggle;
            next_place[digit(toggle)] += 1;
        }
        std::mem::swap(&mut toggles, &mut sorted);
    }
    Ok(toggles)
}
