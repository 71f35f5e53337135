//! Reads a region's holes, colours and pins as stretches of equal lines, no further than is asked.

use std::ops::Range;
use std::sync::Arc;

use super::cell_types::{CellTypes, Condition, Link, ListId, PLAIN, TypeId};
use super::direction::Direction;
use super::pieces::MAX_PIECE_CELLS;
use crate::collections::{ClaimedVec, Interner};
use crate::limits::{Memory, Meter, OutOfMemory, Reason};
use crate::wang::{EdgeRun, HoleRun, Region, Side, TileId, TileSet};

/// The types of a line's cells, as a number.
pub(super) type PatternId = u32;

/// Spans are sorted in batches of this many, so that no sort keeps the deadline waiting.
const BATCH: usize = 1 << 18;

const TICKS_TO_GATHER_SPAN: usize = 18;
const TICKS_TO_SORT_SPAN: usize = 18;
const TICKS_TO_APPLY_SPAN: usize = 9;
const TICKS_PER_STRETCH: usize = 45;

/// The tiles that are known to be left for each position.
#[derive(Debug)]
pub(crate) struct Candidates {
    pub(crate) lists: Interner<TileId>,
    /// In row-major order.
    pub(crate) positions: ClaimedVec<ListId>,
    pub(crate) columns: u32,
}

/// A condition on a rectangle of positions.
#[derive(Clone)]
struct Span {
    lines: Range<u32>,
    places: Range<u32>,
    condition: Condition,
}

/// Equal lines, from the end of the stretch before.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub(super) end: u32,
    pub(super) pattern: PatternId,
}

pub(super) struct Reader<'a> {
    direction: Direction,
    candidates: Option<Arc<Candidates>>,
    pub(super) types: CellTypes<'a>,
    pub(super) patterns: Interner<TypeId>,
    /// How many of the region's holes, edges and pins have become spans.
    gathered: usize,
    is_ready: bool,
    spans: ClaimedVec<Span>,
    /// The spans before this one are sorted by their first line, within each batch.
    sorted: usize,
    /// For each batch, the spans that begin after the lines read.
    waiting: ClaimedVec<Range<usize>>,
    /// The spans that reach past the lines read.
    open_spans: ClaimedVec<Span>,
    stretches: ClaimedVec<Stretch>,
    last_asked: usize,
    cells: ClaimedVec<TypeId>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        tiles: &'a TileSet,
        direction: Direction,
        candidates: Option<Arc<Candidates>>,
        memory: &Memory,
    ) -> Result<Self, OutOfMemory> {
        let lists = candidates.as_ref().map_or(Ok(Interner::new(memory)), |known| known.lists.try_clone())?;
        Ok(Self {
            direction,
            candidates,
            types: CellTypes::new(tiles, lists, memory)?,
            patterns: Interner::new(memory),
            gathered: 0,
            is_ready: false,
            spans: ClaimedVec::new(memory),
            sorted: 0,
            waiting: ClaimedVec::new(memory),
            open_spans: ClaimedVec::new(memory),
            stretches: ClaimedVec::new(memory),
            last_asked: 0,
            cells: ClaimedVec::new(memory),
        })
    }

    /// Collects the region's conditions. Lines can be read once this has returned true.
    pub(super) fn gather(&mut self, region: &Region, meter: &mut Meter<'_>) -> Result<bool, OutOfMemory> {
        let (holes, edges, pins) = (region.holes(), region.edges(), region.pins());
        let total = holes.len() + edges.len() + pins.len();
        while self.gathered < total {
            if meter.is_out() {
                return Ok(false);
            }
            // Conditions mostly come by rising x or y, and sorting what is in order costs little.
            let index = if self.direction.is_reversed() { total - 1 - self.gathered } else { self.gathered };
            let spans_before = self.spans.len();
            if let Some(&run) = holes.get(index) {
                self.add_hole(region, run)?;
            } else if let Some(&EdgeRun { x, y, len, side, color }) = edges.get(index - holes.len()) {
                let (columns, rows) = if side.is_horizontal() { (len, 1) } else { (1, len) };
                self.add(x..x + columns, y..y + rows, Condition::Color(side, color))?;
            } else {
                let pin = &pins[index - holes.len() - edges.len()];
                let allowed = self.types.lists.intern(&pin.tiles)?;
                self.add(pin.x..pin.x + 1, pin.y..pin.y + 1, Condition::Among(allowed))?;
                meter.charge(10 + pin.tiles.len());
            }
            self.gathered += 1;
            meter.charge(TICKS_TO_GATHER_SPAN * (self.spans.len() - spans_before));
            if self.spans.len() - self.sorted >= BATCH {
                self.sort_batch(meter)?;
            }
        }
        if !std::mem::replace(&mut self.is_ready, true) {
            self.add_borders(region)?;
            self.sort_batch(meter)?;
        }
        Ok(true)
    }

    fn sort_batch(&mut self, meter: &mut Meter<'_>) -> Result<(), OutOfMemory> {
        let batch = self.sorted..self.spans.len();
        let _room_to_sort = self.spans.memory().claim(size_of_val(&self.spans[batch.clone()]) as u64)?;
        self.spans[batch.clone()].sort_by_key(|span| span.lines.start);
        meter.charge(TICKS_TO_SORT_SPAN * batch.len());
        self.sorted = batch.end;
        self.waiting.push(batch)
    }

    fn add(
        &mut self,
        columns: Range<u32>,
        rows: Range<u32>,
        condition: Condition,
    ) -> Result<(), OutOfMemory> {
        let [lines, places] = self.direction.lines_and_places(columns, rows);
        self.spans.push(Span { lines, places, condition })
    }

    fn add_hole(&mut self, region: &Region, HoleRun { x, y, len }: HoleRun) -> Result<(), OutOfMemory> {
        self.add(x..x + len, y..y + 1, Condition::Hole)?;
        for side in Side::ALL {
            let end_of_run = if side == Side::East { x + len - 1 } else { x };
            if let Some((x, y)) = region.position_across(end_of_run, y, side) {
                let columns = if side.is_horizontal() { len } else { 1 };
                self.add(x..x + columns, y..y + 1, Condition::Link(side.opposite(), Link::Nothing))?;
            }
        }
        Ok(())
    }

    fn add_borders(&mut self, region: &Region) -> Result<(), OutOfMemory> {
        let (width, height, wrap) = (region.width(), region.height(), region.wrap());
        for (side, columns, rows, wraps) in [
            (Side::North, 0..width, 0..1, wrap.y),
            (Side::East, width - 1..width, 0..height, wrap.x),
            (Side::South, 0..width, height - 1..height, wrap.y),
            (Side::West, 0..1, 0..height, wrap.x),
        ] {
            self.add(columns, rows, Condition::Link(side, if wraps { Link::Seam } else { Link::Nothing }))?;
        }
        Ok(())
    }

    /// The stretch that holds `line`. It may turn out longer when more is read.
    #[inline]
    pub(super) fn stretch(&mut self, line: u32, meter: &mut Meter<'_>) -> Result<Stretch, Reason> {
        while self.lines_read() <= line {
            self.read_stretch(meter)?;
        }
        // Lines are asked for one after another, in either direction.
        const NEAR: usize = 8;
        for _ in 0..NEAR {
            if self.stretches[self.last_asked].end <= line {
                self.last_asked += 1;
            } else if self.last_asked > 0 && self.stretches[self.last_asked - 1].end > line {
                self.last_asked -= 1;
            } else {
                return Ok(self.stretches[self.last_asked]);
            }
        }
        self.last_asked = self.stretches.partition_point(|stretch| stretch.end <= line);
        Ok(self.stretches[self.last_asked])
    }

    /// The number in `lists` of the patterns of `depth` lines from `first` on, or of those that there are.
    pub(super) fn patterns_from(
        &mut self,
        first: u32,
        depth: u32,
        lists: &mut Interner<PatternId>,
        meter: &mut Meter<'_>,
    ) -> Result<u32, Reason> {
        let Direction { lines, wraps_ahead, .. } = self.direction;
        let mut patterns = [0; MAX_PIECE_CELLS];
        let patterns = &mut patterns[..if wraps_ahead { depth } else { depth.min(lines - first) } as usize];
        for (pattern, line) in patterns.iter_mut().zip(first..) {
            *pattern = self.stretch(line % lines, meter)?.pattern;
        }
        meter.charge(TICKS_PER_STRETCH);
        Ok(lists.intern(patterns)?)
    }

    fn lines_read(&self) -> u32 {
        self.stretches.last().map_or(0, |stretch| stretch.end)
    }

    fn read_stretch(&mut self, meter: &mut Meter<'_>) -> Result<(), Reason> {
        let line = self.lines_read();
        assert!(line < self.direction.lines, "the region has no such line");
        self.open_spans.retain(|span| span.lines.end > line);
        let mut end = self.direction.lines;
        for waiting in &mut self.waiting {
            for span in &self.spans[waiting.clone()] {
                if span.lines.start > line {
                    end = end.min(span.lines.start);
                    break;
                }
                self.open_spans.push(span.clone())?;
                waiting.start += 1;
            }
        }
        self.cells.clear();
        self.cells.resize(self.direction.width as usize, PLAIN)?;
        if let Some(candidates) = &self.candidates {
            for (place, cell) in (0..).zip(&mut self.cells) {
                let (x, y) = self.direction.position(line, place);
                let list = candidates.positions[y as usize * candidates.columns as usize + x as usize];
                *cell = self.types.restrict(PLAIN, Condition::Among(list), meter)?;
            }
            meter.charge(TICKS_TO_APPLY_SPAN * self.cells.len());
            end = line + 1;
        }
        for span in &self.open_spans {
            let cells = &mut self.cells[span.places.start as usize..span.places.end as usize];
            for equal in cells.chunk_by_mut(|first, second| first == second) {
                equal.fill(self.types.restrict(equal[0], span.condition, meter)?);
                meter.spend(TICKS_TO_APPLY_SPAN + equal.len())?;
            }
            end = end.min(span.lines.end);
        }
        let pattern = self.patterns.intern(&self.cells)?;
        meter.charge(TICKS_PER_STRETCH + self.cells.len());
        match self.stretches.last_mut() {
            Some(last) if last.pattern == pattern => last.end = end,
            _ => self.stretches.push(Stretch { end, pattern })?,
        }
        Ok(())
    }
}
