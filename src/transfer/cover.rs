//! The profiles of an exact cover by [`Pieces`], moved on by one cell at a time.
//!
//! A profile has a bit for each cell from the present one on, in the order of the scan, which is set if the cell is
//! taken. A cell that is not taken must be the first cell of a placement.

use std::ops::Range;

use super::direction::Direction;
use super::frontier::{CACHED_PROFILES, Payload};
use super::labels::{Label, Labels, NOTHING};
use super::pieces::Pieces;
use super::reader::{PatternId, Reader};
use crate::collections::{ClaimedVec, Interner};
use crate::limits::{Memory, Meter, OutOfMemory, Reason};

/// Successors are collected for this many profiles before any is looked up, so that their cache misses overlap.
const BATCH: usize = 64;
/// The table is cleared in pieces of this many entries, between which the deadline is looked at.
const PIECE: usize = 1 << 16;
/// No profile has its highest bit set, since each has been shifted.
const VACANT: u64 = u64::MAX;

const TICKS_PER_CELL: usize = 40;
const TICKS_PER_MOVE: usize = 6;

#[derive(Clone, Copy)]
struct Shape {
    cells: u64,
    label: Label,
}

/// A move that has yet to be looked up.
#[derive(Clone, Copy, Default)]
struct Successor {
    profile: u64,
    from: u32,
    label: Label,
}

pub(super) struct Cover<'a> {
    pieces: &'a Pieces,
    direction: Direction,
    pub(super) reader: Reader<'a>,
    /// The patterns of each line with those that its pieces reach.
    lines: Interner<PatternId>,
    /// For each of those and each place, the shapes that begin there.
    shapes_at: ClaimedVec<Range<usize>>,
    shapes: ClaimedVec<Shape>,
    line: usize,
    pub(super) current: ClaimedVec<u64>,
    next: ClaimedVec<u64>,
    /// The profiles in `next` with their indexes, by linear probing.
    table: ClaimedVec<(u64, u32)>,
    successors: ClaimedVec<Successor>,
    /// How many profiles have been moved across the cell.
    moved: usize,
}

impl<'a> Cover<'a> {
    /// Whether a profile fits a word, and every placement has a first line.
    pub(super) fn suits(pieces: &Pieces, direction: Direction) -> bool {
        let last_line = if direction.wraps_line { direction.width } else { pieces.breadth(direction) };
        let bits = u64::from(pieces.depth(direction) - 1) * u64::from(direction.width) + u64::from(last_line);
        !direction.wraps_ahead && bits <= u64::BITS.into()
    }

    pub(super) fn new(
        pieces: &'a Pieces,
        direction: Direction,
        reader: Reader<'a>,
        memory: &Memory,
    ) -> Result<Self, OutOfMemory> {
        Ok(Self {
            pieces,
            direction,
            reader,
            lines: Interner::new(memory),
            shapes_at: ClaimedVec::new(memory),
            shapes: ClaimedVec::new(memory),
            line: 0,
            current: ClaimedVec::filled(0, 1, memory)?,
            next: ClaimedVec::new(memory),
            table: ClaimedVec::new(memory),
            successors: ClaimedVec::new(memory),
            moved: 0,
        })
    }

    pub(super) fn is_within_cell(&self) -> bool {
        self.moved > 0
    }

    /// Frees the memory that is only needed within a cell.
    pub(super) fn rest(&mut self) {
        drop((self.next.take(), self.table.take()));
    }

    pub(super) fn begin_line(
        &mut self,
        number: u32,
        labels: &mut Labels,
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason> {
        let known = self.lines.len();
        let depth = self.pieces.depth(self.direction);
        self.line = self.reader.patterns_from(number, depth, &mut self.lines, meter)? as usize;
        if self.line == known { self.add_shapes(labels, meter) } else { Ok(()) }
    }

    fn add_shapes(&mut self, labels: &mut Labels, meter: &mut Meter<'_>) -> Result<(), Reason> {
        let (direction, patterns) = (self.direction, self.lines.get(self.line as u32));
        let mut placed = ClaimedVec::new(self.shapes.memory());
        for placement in &self.pieces.placements((direction, &self.reader), patterns, labels, meter)? {
            let tiles = labels.get(placement.label);
            let indexes = tiles.iter().map(|tile| {
                let place = direction.shifted(placement.place, tile.places);
                (tile.lines as u32 * direction.width + place, tile.places)
            });
            // On a cylinder the scan may meet another tile before the placement's own first one.
            let (first, offset) = indexes.clone().min().unwrap_or((placement.place, 0));
            let cells = indexes.fold(1, |cells, (index, _)| cells | 1_u64 << (index - first));
            if cells.count_ones() as usize >= tiles.len() {
                placed
                    .push((first, Shape { cells, label: labels.join(NOTHING, placement.label, -offset)? }))?;
            }
        }
        placed.sort_unstable_by_key(|&(place, shape)| (place, shape.label));
        let start_of = |place| self.shapes.len() + placed.partition_point(|&(first, _)| first < place);
        self.shapes_at.extend((0..direction.width).map(|place| start_of(place)..start_of(place + 1)))?;
        Ok(self.shapes.extend(placed.iter().map(|&(_, shape)| shape))?)
    }

    /// Like [`Frontier::cross`](super::frontier::Frontier::cross).
    pub(super) fn cross(
        &mut self,
        place: u32,
        payload: &mut impl Payload,
        meter: &mut Meter<'_>,
    ) -> Result<bool, Reason> {
        let shapes = self.shapes_at[self.line * self.direction.width as usize + place as usize].clone();
        if self.moved == 0 {
            self.next.clear();
            self.index_next(self.current.len(), meter)?;
            self.successors
                .resize(BATCH.min(self.current.len()) * (shapes.len() + 1), Successor::default())?;
            meter.spend(TICKS_PER_CELL)?;
        }
        while self.moved < self.current.len() {
            let found = self.collect_successors(shapes.clone());
            if 3 * (self.next.len() + found) > 2 * self.table.len() {
                self.index_next(self.next.len() + found, meter)?;
            }
            self.add_successors(found, payload)?;
            meter.charge(
                found
                    * (TICKS_PER_MOVE
                        + 3 * (self.current.len() / CACHED_PROFILES + 1).ilog2() as usize
                        + payload.bytes_each() / 8)
                    + TICKS_PER_CELL,
            );
            if meter.is_out() && self.moved < self.current.len() {
                return Ok(false);
            }
        }
        std::mem::swap(&mut self.current, &mut self.next);
        self.moved = 0;
        payload.arrive();
        Ok(true)
    }

    /// Makes a table with room for `profiles`, which holds those of `next`.
    fn index_next(&mut self, profiles: usize, meter: &mut Meter<'_>) -> Result<(), Reason> {
        let len = (2 * profiles).next_power_of_two().max(4);
        u32::try_from(len).map_err(|_| self.table.memory().allocation_failed(len as u64))?;
        self.table.clear();
        if len > self.table.capacity() {
            drop(self.table.take());
            self.table.reserve(len)?;
        }
        while self.table.len() < len {
            let piece = PIECE.min(len);
            self.table.resize(self.table.len() + piece, (VACANT, 0))?;
            meter.spend(piece)?;
        }
        for (index, &profile) in (0..).zip(&self.next) {
            *entry_for(&mut self.table, profile) = (profile, index);
            meter.spend(TICKS_PER_MOVE)?;
        }
        Ok(())
    }

    /// Moves a batch of profiles, and returns the number of their successors.
    fn collect_successors(&mut self, shapes: Range<usize>) -> usize {
        let batch = self.moved..self.current.len().min(self.moved + BATCH);
        let (successors, shapes) = (&mut self.successors[..], &self.shapes[shapes]);
        let (mut found, mut open, mut open_count) = (0, [(0, 0); BATCH], 0);
        // Each candidate is written, and kept by moving on, since a branch here would often be mispredicted.
        for (from, &profile) in (batch.start as u32..).zip(&self.current[batch.clone()]) {
            successors[found] = Successor { profile: profile >> 1, from, label: NOTHING };
            open[open_count] = (from, profile);
            found += profile as usize & 1;
            open_count += !profile as usize & 1;
        }
        for &(from, profile) in &open[..open_count] {
            for &Shape { cells, label } in shapes {
                successors[found] = Successor { profile: (profile | cells) >> 1, from, label };
                found += usize::from(profile & cells == 0);
            }
        }
        self.moved = batch.end;
        found
    }

    fn add_successors(&mut self, found: usize, payload: &mut impl Payload) -> Result<(), OutOfMemory> {
        let successors = &self.successors[..found];
        // Reading the first entry of each before any branch depends on one brings them all into the cache at once.
        let first_probe = |successor: &Successor| self.table[home_of(&self.table, successor.profile)].0;
        std::hint::black_box(successors.iter().map(first_probe).fold(0, u64::wrapping_add));
        for &Successor { profile, from, label } in successors {
            let entry = entry_for(&mut self.table, profile);
            if entry.0 == VACANT {
                *entry = (profile, self.next.len() as u32);
                self.next.push(profile)?;
            }
            payload.carry(from as usize, entry.1 as usize, label, 1)?;
        }
        Ok(())
    }
}

#[inline]
fn home_of(table: &[(u64, u32)], profile: u64) -> usize {
    super::profile::hash(&[profile]) as usize & (table.len() - 1)
}

/// The entry that holds `profile`, or else the vacant one where it belongs.
#[inline]
fn entry_for(table: &mut [(u64, u32)], profile: u64) -> &mut (u64, u32) {
    let mut index = home_of(table, profile);
    while table[index].0 != profile && table[index].0 != VACANT {
        index = (index + 1) & (table.len() - 1);
    }
    &mut table[index]
}
