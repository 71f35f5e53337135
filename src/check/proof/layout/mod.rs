//! The problem as the rules see it: which positions of a window are cells, and which tiles each allows.
//!
//! A line of positions is stored as runs of one kind, and consecutive equal lines as one band. So memory goes
//! with the boundary of the region, and not with its area.

mod conditions;

use std::ops::Range;

use super::TooLarge;
use super::budget::Budget;
use super::window::{Span, Window};
use crate::collections::{ClaimedMap, ClaimedVec, Interner};
use crate::limits::{Memory, OutOfMemory};
use crate::wang::{Region, Tile, TileSet};
use conditions::{Condition, Painter};

/// The number of a list of allowed tiles.
pub type Kind = u32;

/// The kind of a cell with no pin and no prescribed colour.
pub const FREE: Kind = 0;
/// The kind of a position that is not a cell.
pub const HOLE: Kind = Kind::MAX;

/// The tiles that each kind allows.
pub struct Tables(Interner<Tile>);

impl Tables {
    /// The tables of which the first, that of [`FREE`], has these tiles.
    pub fn new(free: &[Tile], memory: &Memory) -> Result<Self, OutOfMemory> {
        let mut tables = Self(Interner::new(memory));
        tables.kind_of(free).map(|_| tables)
    }

    pub fn kind_of(&mut self, tiles: &[Tile]) -> Result<Kind, OutOfMemory> {
        self.0.intern(tiles)
    }

    #[inline(always)]
    pub fn get(&self, kind: Kind) -> &[Tile] {
        if kind == HOLE { &[] } else { self.0.get(kind) }
    }
}

/// Which lines of the window are stored as runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    Rows,
    Columns,
}

impl Lines {
    /// Turns `(x, y)` into `(place in a line, line)`, or back.
    pub fn order<T>(self, (x, y): (T, T)) -> (T, T) {
        if self == Self::Rows { (x, y) } else { (y, x) }
    }
}

/// Positions of one kind, from `start` up to the next run or the end of the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub start: u32,
    pub kind: Kind,
}

/// Equal lines, from `start` up to the next band or the end of the window.
#[derive(Clone, Copy, Debug)]
struct Band {
    start: u32,
    /// The number of their list of runs.
    runs: u32,
}

/// Positions count from the corner of the window.
pub struct Layout {
    pub window: Window,
    pub direction: Lines,
    /// The axis along a line, and the one from line to line.
    pub places: Span,
    pub lines: Span,
    pub tables: Tables,
    /// Every colour of a tile is below this number, which is at least 1.
    pub colors: usize,
    bands: ClaimedVec<Band>,
    runs: Interner<Run>,
}

impl Layout {
    pub fn new(
        tiles: &TileSet,
        region: &Region,
        window: Window,
        direction: Lines,
        budget: &Budget,
    ) -> Result<Self, TooLarge> {
        let memory = budget.memory;
        let (places, lines) = direction.order((window.x, window.y));
        let mut painter = Painter::new(tiles, region, window, budget)?;
        let (mut bands, mut runs) = (ClaimedVec::new(memory), Interner::new(memory));
        let mut waiting = &Condition::list(region, window, direction, budget)?[..];
        let (mut active, mut start) = (ClaimedVec::<&Condition>::new(memory), 0);
        while start < lines.len {
            let beginning;
            (beginning, waiting) =
                waiting.split_at(waiting.partition_point(|next| next.lines.start <= start));
            active.retain(|condition| condition.lines.end > start);
            active.extend(beginning)?;
            add_band(&mut bands, Band { start, runs: runs.intern(painter.paint(&active, places.len)?)? })?;
            let changes = active.iter().map(|condition| condition.lines.end);
            start = changes.chain(waiting.first().map(|next| next.lines.start)).min().unwrap_or(lines.len);
        }
        let (tables, colors) = (painter.tables, tiles.color_count().max(1));
        Ok(Self { window, direction, places, lines, tables, colors, bands, runs })
    }

    fn band_at(&self, line: u32) -> usize {
        self.bands.partition_point(|band| band.start <= line) - 1
    }

    fn lines_of(&self, band: usize) -> Range<u32> {
        self.bands[band].start..self.bands.get(band + 1).map_or(self.lines.len, |next| next.start)
    }

    /// The first line of each band.
    pub fn band_starts(&self) -> impl Iterator<Item = u32> {
        self.bands.iter().map(|band| band.start)
    }

    /// A line, or one of holes for `None`, which stands for the outside of the window.
    pub fn line(&self, line: Option<u32>) -> Line<'_> {
        let number = line.map(|line| self.bands[self.band_at(line)].runs);
        let runs = number.map_or(&[Run { start: 0, kind: HOLE }][..], |number| self.runs.get(number));
        Line { number, runs, len: self.places.len }
    }

    /// Makes a hole of every cell that no path of shared edges joins to the position `(x, y)`.
    ///
    /// A run is a rectangle of cells that reaches across its band, so the search goes from run to run.
    pub fn keep_piece(&mut self, position: (u32, u32), budget: &Budget) -> Result<(), TooLarge> {
        let memory = budget.memory;
        let (mut reached, mut open) = (ClaimedMap::new(memory), ClaimedVec::new(memory));
        let (place, line) = self.direction.order(position);
        // Each entry is a line, with some of its places that belong to the piece unless they are holes.
        open.push((line, place..place + 1))?;
        while let Some((line, places)) = open.pop() {
            let band = self.band_at(line);
            for (run, kind) in self.line(Some(line)).runs_meeting(places) {
                budget.pass(100)?;
                if kind != HOLE && reached.insert((band, run.start), ())?.is_none() {
                    let lines = self.lines_of(band);
                    let beside = [self.places.before(run.start), self.places.after(run.end - 1)];
                    open.extend(beside.into_iter().flatten().map(|place| (line, place..place + 1)))?;
                    let across = [self.lines.before(lines.start), self.lines.after(lines.end - 1)];
                    open.extend(across.into_iter().flatten().map(|line| (line, run.clone())))?;
                }
            }
        }
        let (mut bands, mut kept) = (ClaimedVec::new(memory), ClaimedVec::new(memory));
        for band in 0..self.bands.len() {
            let runs = self.runs.get(self.bands[band].runs);
            budget.pass(20 * runs.len())?;
            kept.clear();
            for &Run { start, kind } in runs {
                add_run(
                    &mut kept,
                    Run { start, kind: if reached.contains_key(&(band, start)) { kind } else { HOLE } },
                )?;
            }
            add_band(&mut bands, Band { runs: self.runs.intern(&kept)?, ..self.bands[band] })?;
        }
        self.bands = bands;
        Ok(())
    }
}

fn add_run(runs: &mut ClaimedVec<Run>, run: Run) -> Result<(), OutOfMemory> {
    if runs.last().is_some_and(|last| last.kind == run.kind) { Ok(()) } else { runs.push(run) }
}

fn add_band(bands: &mut ClaimedVec<Band>, band: Band) -> Result<(), OutOfMemory> {
    if bands.last().is_some_and(|last| last.runs == band.runs) { Ok(()) } else { bands.push(band) }
}

/// The kinds along one line.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Lines with the same number are equal.
    pub number: Option<u32>,
    pub runs: &'a [Run],
    len: u32,
}

impl Line<'_> {
    fn run_at(self, place: u32) -> usize {
        self.runs.partition_point(|run| run.start <= place) - 1
    }

    /// The kind at a place, where `None` is outside the window.
    pub fn kind(self, place: Option<u32>) -> Kind {
        place.map_or(HOLE, |place| self.runs[self.run_at(place)].kind)
    }

    /// The whole of each run that has one of these places.
    pub fn runs_meeting(self, places: Range<u32>) -> impl Iterator<Item = (Range<u32>, Kind)> {
        (self.run_at(places.start)..=self.run_at(places.end - 1)).map(move |index| {
            let Run { start, kind } = self.runs[index];
            (start..self.runs.get(index + 1).map_or(self.len, |next| next.start), kind)
        })
    }
}

/// Cuts `0..len` at each of the ascending `starts`, and cuts the first and the last position off each part. So
/// where nothing changes between two starts, the positions of a stretch also have the same neighbours.
pub fn stretches(starts: impl Iterator<Item = u32>, len: u32) -> impl Iterator<Item = Range<u32>> {
    let cuts = starts.chain([len]).flat_map(|start| [start.saturating_sub(1), start, start + 1]);
    let mut reached = 0;
    let stretch_up_to = move |cut: u32| {
        let stretch = reached..cut.clamp(reached, len);
        reached = stretch.end;
        stretch
    };
    cuts.map(stretch_up_to).filter(|stretch| !stretch.is_empty())
}
