//! A region as lines across its long axis, and the places where a cell's conditions differ from
//! those of the cell beside it in the line before.

use std::ops::Range;

use super::Stop;
use super::lists::{EMPTY, ListId, Lists, MAX_LISTS};
use super::memo::{Memo, pack};
use crate::solver::model::MAX_INDEXED;
use crate::wang::tiling::Layout;
use crate::wang::{Color, Region, Side};

/// Something that the region says about a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Hole,
    /// No cell lies across this side. Only stated for the sides that face other lines.
    Open(Side),
    Colored(Side, Color),
    /// The list of the tiles that it may hold.
    Pinned(ListId),
}

impl Condition {
    const FIRST_OPEN: u16 = MAX_LISTS as u16 + 1;
    const FIRST_COLORED: u16 = Self::FIRST_OPEN + 4;

    /// Its number in a rule. All colours that no indexed tile can have are one.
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

/// All the conditions of a cell.
pub type Rule = ListId;

/// The rules at `position` on the two sides of a border between lines, as their exclusive or, so
/// that it can be applied in either direction. Border `b` comes just before line `b`.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub border: u32,
    pub position: u16,
    pub difference: Rule,
}

/// A condition that starts or ends at a position.
#[derive(Clone, Copy, Debug)]
struct Toggle {
    moment: Moment,
    position: u16,
    code: u16,
}

/// A border, and whether something starts there. Ends come first, so that no rule is made up of
/// conditions from two lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Moment(u32);

impl Moment {
    fn new(border: u32, starts: bool) -> Self {
        Self(2 * border + u32::from(starts))
    }

    fn border(self) -> u32 {
        self.0 / 2
    }

    fn starts(self) -> bool {
        self.0 % 2 == 1
    }
}

#[derive(Debug)]
pub struct Rules {
    pub layout: Layout,
    pub lines: u32,
    /// The cells of a line. It is at most the square root of the size limit, so it fits 16 bits.
    pub line_len: usize,
    lists: Lists,
    /// In the order of their borders.
    changes: Vec<Change>,
}

impl Rules {
    /// About the number of places at which a condition starts.
    pub fn count(region: &Region) -> u64 {
        let in_columns = region.width() >= region.height();
        let across =
            |len: u32, is_horizontal: bool| if is_horizontal == in_columns { 1 } else { u64::from(len) };
        let edges = region.edges().iter().map(|run| across(run.len, run.side.is_horizontal()));
        let holes = region.holes().iter().map(|run| 3 * across(run.len, true));
        edges.chain(holes).sum::<u64>() + region.pins().len() as u64
    }

    pub fn new(region: &Region) -> Result<Self, Stop> {
        let (width, height) = (region.width(), region.height());
        let layout = if width >= height { Layout::Columns } else { Layout::Rows };
        let (lines, line_len) = (width.max(height), width.min(height) as usize);
        assert!(line_len <= u16::MAX.into() && lines < u32::MAX / 2);
        let mut rules =
            Self { layout, lines, line_len, lists: Lists::with_capacity(32), changes: Vec::new() };
        let toggles = sorted(rules.toggles(region)?, lines);
        rules.record_changes(&toggles)?;
        Ok(rules)
    }

    /// Follows the rule at each position through the toggles, which are in order.
    fn record_changes(&mut self, toggles: &[Toggle]) -> Result<(), Stop> {
        let (mut recorded, mut current) = (vec![EMPTY; self.line_len], vec![EMPTY; self.line_len]);
        let (mut known, mut codes) = (Memo::with_capacity(128), Vec::with_capacity(8));
        self.changes.reserve(toggles.len() / 2 + self.line_len);
        for together in toggles.chunk_by(|a, b| a.moment.border() == b.moment.border()) {
            for toggle in together {
                let rule = &mut current[usize::from(toggle.position)];
                let key = pack([*rule, toggle.code, toggle.moment.starts().into(), 0]);
                *rule = match known.get(key) {
                    Some(next) => next as Rule,
                    None => {
                        let next = self.toggled(*rule, toggle, &mut codes)?;
                        known.insert(key, next.into());
                        next
                    }
                };
            }
            for &Toggle { moment, position, .. } in together {
                let rule = current[usize::from(position)];
                let difference = rule ^ std::mem::replace(&mut recorded[usize::from(position)], rule);
                if difference != 0 {
                    self.changes.push(Change { border: moment.border(), position, difference });
                }
            }
        }
        debug_assert!(current.iter().all(|&rule| rule == EMPTY), "a backward sweep starts without rules");
        Ok(())
    }

    /// A rule with one condition more or less. Its codes are sorted, and repeat where runs overlap.
    #[cold]
    fn toggled(&mut self, rule: Rule, toggle: &Toggle, codes: &mut Vec<u16>) -> Result<Rule, Stop> {
        self.lists.get(rule).clone_into(codes);
        let place = codes.partition_point(|&code| code < toggle.code);
        if toggle.moment.starts() {
            codes.insert(place, toggle.code);
        } else {
            assert_eq!(codes.remove(place), toggle.code, "a condition ends after it has started");
        }
        self.lists.number(codes)
    }

    /// Where each condition starts and ends.
    fn toggles(&mut self, region: &Region) -> Result<Vec<Toggle>, Stop> {
        let (lines, line_len, in_columns) =
            (self.lines, self.line_len as u32, self.layout == Layout::Columns);
        let [entry, exit] = self.facing_sides();
        let mut toggles =
            Vec::with_capacity(2 * region.edges().len() + 6 * region.holes().len() + 8 * self.line_len);
        let mut cover = |condition: Condition, lines: Range<u32>, positions: Range<u32>| {
            let moments = [Moment::new(lines.start, true), Moment::new(lines.end, false)];
            let code = condition.code();
            for position in positions {
                toggles.extend(moments.map(|moment| Toggle { moment, position: position as u16, code }));
            }
        };
        let place = |x: u32, y: u32, len: u32, horizontal: bool| {
            let (xs, ys) = if horizontal { (x..x + len, y..y + 1) } else { (x..x + 1, y..y + len) };
            if in_columns { (xs, ys) } else { (ys, xs) }
        };
        cover(Condition::Open(entry), 0..1, 0..line_len);
        cover(Condition::Open(exit), lines - 1..lines, 0..line_len);
        for run in region.holes() {
            let (span, positions) = place(run.x, run.y, run.len, true);
            if span.start > 0 {
                cover(Condition::Open(exit), span.start - 1..span.start, positions.clone());
            }
            if span.end < lines {
                cover(Condition::Open(entry), span.end..span.end + 1, positions.clone());
            }
            cover(Condition::Hole, span, positions);
        }
        for run in region.edges() {
            let (span, positions) = place(run.x, run.y, run.len, run.side.is_horizontal());
            cover(Condition::Colored(run.side, run.color), span, positions);
        }
        for pin in region.pins() {
            let (span, positions) = place(pin.x, pin.y, 1, true);
            cover(Condition::Pinned(self.lists.number(&pin.tiles)?), span, positions);
        }
        Ok(toggles)
    }

    /// Whether more rules change in the last square of the region than in the first.
    pub fn says_more_at_the_end(&self) -> bool {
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

    pub fn conditions(&self, rule: Rule) -> impl Iterator<Item = Condition> {
        self.lists.get(rule).iter().map(|&code| Condition::from_code(code))
    }

    pub fn pinned_tiles(&self, list: ListId) -> &[u16] {
        self.lists.get(list)
    }

    /// The change that a sweep meets after `passed` others, with the border counted from its start.
    #[inline]
    pub fn change(&self, passed: usize, backward: bool) -> Option<Change> {
        let index = if backward { self.changes.len().checked_sub(passed + 1)? } else { passed };
        let change = *self.changes.get(index)?;
        Some(if backward { Change { border: self.lines - change.border, ..change } } else { change })
    }
}

fn sorted(mut toggles: Vec<Toggle>, lines: u32) -> Vec<Toggle> {
    if !(lines as usize..=u32::MAX as usize).contains(&toggles.len()) {
        // Runs usually come in order, which the stable sort merges in linear time.
        toggles.sort_by_key(|toggle| toggle.moment);
        return toggles;
    }
    // With a toggle or more for each line, counting is several times quicker.
    let mut ends = vec![0_u32; Moment::new(lines, true).0 as usize];
    toggles.iter().for_each(|toggle| ends[toggle.moment.0 as usize] += 1);
    (1..ends.len()).for_each(|moment| ends[moment] += ends[moment - 1]);
    let mut in_order = toggles.clone();
    for toggle in toggles {
        let end = &mut ends[toggle.moment.0 as usize];
        *end -= 1;
        in_order[*end as usize] = toggle;
    }
    in_order
}
