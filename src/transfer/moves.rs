//! The moves that can be made at one cell, less those that the next few lines cannot follow.
//!
//! In a tight tile set, most ways to finish a line are dead ends, because no further line fits on them. So each
//! profile carries a *lookahead*: the ways to tile the next few lines as far along as its own line has come, given the
//! colours that it offers them. A move is dropped if it leaves no such way. Of each way only the colours at its open
//! end matter, so a lookahead is a set of open ends, and a state of an automaton that is built as it is needed.
//!
//! A lookahead is a function of its profile, so carrying it never turns one state into two. It ignores that the two
//! ends of a wrapped line must match, which only makes it drop fewer moves than it could.

use std::ops::Range;

use super::cell_types::{CellTypes, Link, TypeId};
use super::direction::Direction;
use super::profile::color_bits;
use crate::collections::{ClaimedMap, ClaimedVec, Interner};
use crate::limits::{Memory, Meter, OutOfMemory, Reason};
use crate::wang::{Color, NO_TILE, Side, TileId, TileSet};

/// The most lines that are looked ahead.
pub(super) const MAX_DEPTH: usize = 6;
/// Lookahead stops at the depth where a single column of cells has more tilings than this.
const MAX_TILINGS_AHEAD: u64 = 4000;
/// A lookahead with more open ends than this rules out too little to be worth its cost.
const MAX_OPEN_ENDS: usize = 1 << 16;
const MAX_LOOKAHEAD_BYTES: usize = 16 << 20;

const TICKS_PER_FIT: usize = 72;
const TICKS_PER_NEW_ENTRY: usize = 126;
const TICKS_PER_NEW_LOOKAHEAD: usize = 72;
const TICKS_PER_OPEN_END: usize = 22;

/// A *view* is the type of a cell together with the types of the cells ahead of it that are looked at.
pub(crate) type ViewId = u32;
pub(super) type MoveId = u32;
pub(super) type Lookahead = u32;
/// At the start of a line, the lines ahead are not begun.
pub(super) const CLEAR: Lookahead = 0;
/// There was no room for the lookahead, so nothing is ruled out for the rest of the line.
const UNKNOWN: Lookahead = Lookahead::MAX;

/// Placing a tile. *Behind* and *ahead* are the sides towards the last line and the next, and *before* and *after*
/// those towards the last place and the next. A side that has no neighbour, or is on a seam, has colour 0 here.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub(super) behind: Color,
    pub(super) before: Color,
    pub(super) ahead: Color,
    pub(super) after: Color,
    /// The first of the tiles that make this move, or [`NO_TILE`] at a hole.
    pub(super) tile: TileId,
    /// The number of those tiles.
    pub(super) copies: u16,
    pub(super) lookahead: Lookahead,
    /// A bit for each side that is on a seam, by `Side as usize`.
    pub(super) seams: u8,
    /// Whether no further move is possible from the same profile.
    pub(super) is_last: bool,
}

pub(super) struct Moves {
    /// Behind, before, ahead and after.
    sides: [Side; 4],
    color_bits: u32,
    /// Whether tiles that differ only on the boundary make one move.
    pub(super) merges_tiles: bool,
    /// The moves of each type without regard to what follows, by the colours behind and before.
    fits: ClaimedVec<ClaimedMap<[Color; 2], Range<MoveId>>>,
    views: Interner<TypeId>,
    /// The moves of each view, by lookahead and the colours behind and before.
    tables: ClaimedVec<ClaimedMap<u64, Range<MoveId>>>,
    entries: usize,
    list: ClaimedVec<Move>,
    /// Each is a sorted set of open ends, and an open end packs one colour per line ahead.
    lookaheads: Interner<u64>,
    /// Scratch space for the open ends with the colour that each offers to the next line ahead.
    partial: [ClaimedVec<(u64, Color)>; 2],
    ends: ClaimedVec<u64>,
}

impl Moves {
    pub(super) fn new(tiles: &TileSet, direction: Direction, memory: &Memory) -> Result<Self, OutOfMemory> {
        let mut lookaheads = Interner::new(memory);
        lookaheads.intern(&[0])?;
        Ok(Self {
            sides: [
                direction.ahead.opposite(),
                direction.after().opposite(),
                direction.ahead,
                direction.after(),
            ],
            color_bits: color_bits(tiles),
            merges_tiles: true,
            fits: ClaimedVec::new(memory),
            views: Interner::new(memory),
            tables: ClaimedVec::new(memory),
            entries: 0,
            list: ClaimedVec::new(memory),
            lookaheads,
            partial: [(); 2].map(|()| ClaimedVec::new(memory)),
            ends: ClaimedVec::new(memory),
        })
    }

    /// The view of a cell of the first type, with the others ahead of it.
    pub(super) fn view(
        &mut self,
        cells: &[TypeId],
        types: &CellTypes<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<ViewId, Reason> {
        let view = self.views.intern(cells)?;
        if view as usize == self.tables.len() {
            self.tables.push(ClaimedMap::new(self.list.memory()))?;
            meter.charge(TICKS_PER_NEW_ENTRY);
            for &id in cells {
                while self.fits.len() <= id as usize {
                    self.fits.push(ClaimedMap::new(self.list.memory()))?;
                }
                if self.fits[id as usize].is_empty() {
                    self.index_fits(id, types, meter)?;
                }
            }
        }
        Ok(view)
    }

    fn index_fits(&mut self, id: TypeId, types: &CellTypes<'_>, meter: &mut Meter<'_>) -> Result<(), Reason> {
        let colors_at = |tile: TileId, link: Link| {
            let color =
                |side| if types.link(id, side) == link { types.tiles.color_at(tile, side) } else { 0 };
            self.sides.map(color)
        };
        let tiles = types.tiles_of(id).unwrap_or(&[NO_TILE]);
        let describe = |&tile: &TileId| (colors_at(tile, Link::Neighbor), colors_at(tile, Link::Seam), tile);
        let mut described = ClaimedVec::collect(tiles.iter().map(describe), self.list.memory())?;
        described.sort_unstable();
        let is_seam = |&side: &Side| types.link(id, side) == Link::Seam;
        let seams = Side::ALL.into_iter().filter(is_seam).map(|side| 1 << side as u8).sum();
        let merges = self.merges_tiles;
        for alike in described.chunk_by(|first, second| merges && (first.0, first.1) == (second.0, second.1))
        {
            let ([behind, before, ahead, after], _, tile) = alike[0];
            let next = self.list.len() as MoveId;
            self.fits[id as usize].entry([behind, before])?.or_insert(next..next).end += 1;
            let (copies, lookahead) = (alike.len() as u16, CLEAR);
            self.list.push(Move {
                behind,
                before,
                ahead,
                after,
                tile,
                copies,
                lookahead,
                seams,
                is_last: false,
            })?;
        }
        self.entries += self.fits[id as usize].len();
        meter.spend(TICKS_PER_NEW_ENTRY + TICKS_PER_FIT * tiles.len())
    }

    /// The moves from a profile with this lookahead, and these colours behind and before the cell.
    #[inline]
    pub(super) fn find(
        &mut self,
        view: ViewId,
        lookahead: Lookahead,
        colors @ [behind, before]: [Color; 2],
        meter: &mut Meter<'_>,
    ) -> Result<Range<MoveId>, Reason> {
        let key = u64::from(lookahead) << 32 | u64::from(behind) << 16 | u64::from(before);
        if let Some(known) = self.tables[view as usize].get(&key) {
            return Ok(known.clone());
        }
        let found = self.find_anew(view, lookahead, colors, meter)?;
        self.tables[view as usize].insert(key, found.clone())?;
        Ok(found)
    }

    #[cold]
    fn find_anew(
        &mut self,
        view: ViewId,
        lookahead: Lookahead,
        colors: [Color; 2],
        meter: &mut Meter<'_>,
    ) -> Result<Range<MoveId>, Reason> {
        let start = self.list.len();
        let fitting = self.fits[self.views.get(view)[0] as usize].get(&colors).cloned().unwrap_or_default();
        // Fits are sorted by the colour ahead, on which alone the next lookahead depends.
        let mut last: Option<(Color, Option<Lookahead>)> = None;
        for id in fitting {
            let fit = self.list[id as usize];
            let next = match last {
                Some((ahead, next)) if ahead == fit.ahead => next,
                _ => self.look_ahead(view, lookahead, fit.ahead, meter)?,
            };
            last = Some((fit.ahead, next));
            self.list.extend(next.map(|lookahead| Move { lookahead, ..fit }))?;
        }
        if let Some(last) = self.list[start..].last_mut() {
            last.is_last = true;
        }
        self.entries += 1;
        meter.charge(TICKS_PER_NEW_ENTRY + 5 * (self.list.len() - start));
        Ok(start as MoveId..self.list.len() as MoveId)
    }

    /// The lookahead after tiling the cells ahead, the first of which is offered `color`, unless that fails.
    fn look_ahead(
        &mut self,
        view: ViewId,
        lookahead: Lookahead,
        color: Color,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Lookahead>, Reason> {
        let cells_ahead = &self.views.get(view)[1..];
        if lookahead == UNKNOWN || cells_ahead.is_empty() {
            return Ok(Some(lookahead));
        }
        let [partial, longer] = &mut self.partial;
        partial.clear();
        partial.extend(self.lookaheads.get(lookahead).iter().map(|&end| (end, color)))?;
        let mask = (1_u64 << self.color_bits) - 1;
        for (&id, shift) in cells_ahead.iter().zip((0..).step_by(self.color_bits as usize)) {
            longer.clear();
            for &(end, behind) in &*partial {
                let before = (end >> shift & mask) as Color;
                let Some(fitting) = self.fits[id as usize].get(&[behind, before]) else { continue };
                let fits = &self.list[fitting.start as usize..fitting.end as usize];
                let other_lines = end & !(mask << shift);
                longer.extend(
                    fits.iter().map(|fit| (other_lines | u64::from(fit.after) << shift, fit.ahead)),
                )?;
                if longer.len() > MAX_OPEN_ENDS {
                    meter.spend(longer.len())?;
                    return Ok(Some(UNKNOWN));
                }
            }
            meter.spend(TICKS_PER_OPEN_END * (1 + partial.len() / 2 + longer.len()))?;
            longer.sort_unstable();
            longer.dedup();
            std::mem::swap(partial, longer);
        }
        if partial.is_empty() {
            return Ok(None);
        }
        self.ends.clear();
        self.ends.extend(partial.iter().map(|&(end, _)| end))?;
        self.ends.dedup();
        meter.charge(TICKS_PER_NEW_LOOKAHEAD);
        let has_room = self.lookaheads.bytes() <= MAX_LOOKAHEAD_BYTES;
        let id = if has_room {
            Some(self.lookaheads.intern(&self.ends)?)
        } else {
            self.lookaheads.find(&self.ends)
        };
        Ok(Some(id.unwrap_or(UNKNOWN)))
    }

    #[inline]
    pub(super) fn get(&self, id: MoveId) -> &Move {
        &self.list[id as usize]
    }

    #[inline]
    pub(super) fn all(&self, ids: Range<MoveId>) -> &[Move] {
        &self.list[ids.start as usize..ids.end as usize]
    }

    pub(super) fn bytes(&self) -> usize {
        // The tables are half full on average.
        let entries = 2 * self.entries * size_of::<(u64, Range<MoveId>)>();
        let tables = size_of_val(&*self.tables) + size_of_val(&*self.fits);
        entries + tables + self.views.bytes() + size_of_val(&*self.list) + self.lookaheads.bytes()
    }
}

/// The most lines that it pays to look ahead with these tiles.
pub(super) fn max_depth(tiles: &TileSet, ahead: Side, memory: &Memory) -> Result<usize, OutOfMemory> {
    let mut ending_in = ClaimedVec::filled(1_u64, tiles.color_count(), memory)?;
    let mut shorter = ending_in.try_clone()?;
    let mut one_more_is_small_enough = || {
        std::mem::swap(&mut shorter, &mut ending_in);
        ending_in.fill(0);
        for tile in tiles.tiles() {
            ending_in[usize::from(tile[ahead as usize])] +=
                shorter[usize::from(tile[ahead.opposite() as usize])];
        }
        ending_in.iter().sum::<u64>() <= MAX_TILINGS_AHEAD
    };
    let colors_per_end = (u64::BITS / color_bits(tiles)) as usize;
    Ok((0..MAX_DEPTH.min(colors_per_end)).take_while(|_| one_more_is_small_enough()).count())
}
