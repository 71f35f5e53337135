//! All that is known about crossing a region in one direction, which the traversals and a sweep over colours share.

use std::sync::Arc;

use super::cell_types::{HOLE, TypeId};
use super::direction::Direction;
use super::moves::{self, MAX_DEPTH, Moves, ViewId};
use super::profile::Packing;
use super::reader::{Candidates, PatternId, Reader};
use crate::collections::{ClaimedVec, Interner};
use crate::limits::{Memory, Meter, OutOfMemory, Reason};
use crate::wang::{Region, TileId, TileSet};

const TICKS_TO_START: usize = 900;
const TICKS_PER_LINE: usize = 25;
const TICKS_PER_VIEW: usize = 25;

/// A line together with those that are looked at ahead of it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Line {
    /// Lines with the same id have the same moves.
    pub(super) id: u32,
    /// The lines from this one up to that one have the same id.
    pub(super) same_until: u32,
}

pub(crate) struct Scan<'a> {
    pub(crate) direction: Direction,
    pub(super) packing: Packing<'a>,
    pub(super) moves: Moves,
    /// The most lines that are worth looking ahead.
    pub(crate) max_depth: usize,
    reader: Reader<'a>,
    /// The patterns of each line and those ahead.
    lines: Interner<PatternId>,
    /// For each line id, the view at each place.
    views: ClaimedVec<ViewId>,
    /// An error may leave the tables half written, so it is repeated to whoever else uses them.
    failure: Option<Reason>,
}

impl<'a> Scan<'a> {
    pub(crate) fn new(
        tiles: &'a TileSet,
        direction: Direction,
        candidates: Option<Arc<Candidates>>,
        memory: &Memory,
        meter: &mut Meter<'_>,
    ) -> Result<Self, OutOfMemory> {
        let lists = candidates.as_ref().map_or(0, |candidates| candidates.lists.bytes());
        meter.charge(TICKS_TO_START + 8 * tiles.len() + 2 * direction.width as usize + lists / 8);
        Ok(Self {
            direction,
            packing: Packing::new(tiles, direction, memory)?,
            moves: Moves::new(tiles, direction, memory)?,
            max_depth: moves::max_depth(tiles, direction.ahead, memory)?,
            reader: Reader::new(tiles, direction, candidates, memory)?,
            lines: Interner::new(memory),
            views: ClaimedVec::new(memory),
            failure: None,
        })
    }

    /// Goes on collecting the region's conditions. Returns whether all are collected, before which no line may
    /// be asked for. Each turn begins with this.
    pub(crate) fn prepare(&mut self, region: &Region, meter: &mut Meter<'_>) -> Result<bool, Reason> {
        self.failure.map_or(Ok(()), Err)?;
        self.reader
            .gather(region, meter)
            .map_err(Reason::from)
            .inspect_err(|&reason| self.failure = Some(reason))
    }

    /// The memory of the moves found so far.
    pub(crate) fn table_bytes(&self) -> usize {
        self.moves.bytes() + self.lines.bytes() + size_of_val(&*self.views)
    }

    /// Frees the moves found so far. No line, move or lookahead that was handed out may be used again.
    pub(crate) fn forget_moves(&mut self) -> Result<(), OutOfMemory> {
        let memory = self.views.memory().clone();
        let merges_tiles = self.moves.merges_tiles;
        self.moves = Moves::new(self.reader.types.tiles, self.direction, &memory)?;
        self.moves.merges_tiles = merges_tiles;
        (self.lines, self.views) = (Interner::new(&memory), ClaimedVec::new(&memory));
        Ok(())
    }

    /// The line with this number, looking `depth` lines ahead.
    pub(crate) fn line(&mut self, number: u32, depth: usize, meter: &mut Meter<'_>) -> Result<Line, Reason> {
        self.read_line(number, depth, meter).inspect_err(|&reason| self.failure = Some(reason))
    }

    #[inline]
    fn read_line(&mut self, number: u32, depth: usize, meter: &mut Meter<'_>) -> Result<Line, Reason> {
        debug_assert!(depth <= self.max_depth);
        let seen = (depth + 1).min((self.direction.lines - number) as usize);
        let mut stretch = self.reader.stretch(number, meter)?;
        let same_until = stretch.end.saturating_sub(depth as u32).max(number + 1);
        let mut patterns = [0; 1 + MAX_DEPTH];
        for (pattern, number) in patterns[..seen].iter_mut().zip(number..) {
            if number >= stretch.end {
                stretch = self.reader.stretch(number, meter)?;
            }
            *pattern = stretch.pattern;
        }
        meter.charge(TICKS_PER_LINE + 2 * depth);
        let known = self.lines.len();
        let id = self.lines.intern(&patterns[..seen])?;
        if id as usize == known {
            self.add_views(&patterns[..seen], meter)?;
        }
        Ok(Line { id, same_until })
    }

    fn add_views(&mut self, patterns: &[PatternId], meter: &mut Meter<'_>) -> Result<(), Reason> {
        for place in 0..self.direction.width as usize {
            let mut cells: [TypeId; 1 + MAX_DEPTH] = [HOLE; _];
            for (cell, &pattern) in cells.iter_mut().zip(patterns) {
                *cell = self.reader.patterns.get(pattern)[place];
            }
            self.views.push(self.moves.view(&cells[..patterns.len()], &self.reader.types, meter)?)?;
        }
        meter.charge((TICKS_PER_VIEW + patterns.len()) * self.direction.width as usize);
        Ok(())
    }

    #[inline]
    pub(super) fn view(&self, line: Line, place: u32) -> ViewId {
        self.views[line.id as usize * self.direction.width as usize + place as usize]
    }

    /// The tiles that a position may hold by its own conditions, or `None` at a hole.
    pub(crate) fn tiles_at(
        &mut self,
        line: u32,
        place: u32,
        meter: &mut Meter<'_>,
    ) -> Result<Option<&[TileId]>, Reason> {
        let pattern = self.reader.stretch(line, meter)?.pattern;
        Ok(self.reader.types.tiles_of(self.reader.patterns.get(pattern)[place as usize]))
    }
}
