//! Revising a cell: finding the tiles that fit its situation, and the colours that they leave on its sides.
//!
//! A region has few distinct situations. So each is worked out from the tile set when it first occurs, and after that
//! a revision is one look-up.

use std::sync::Arc;

use super::cell::{
    Colors, ENTRY, EXIT, FREE, HIGHER, Kind, KindId, LOWER, MAX_VALUES, NO_WIRING, Situation, WiringId,
};
use super::changes::{Changes, Condition};
use super::lists::{EMPTY, Lists};
use super::memo::{Memo, pack, unpack};
use super::stop::Stop;
use super::wires::Wirings;
use crate::collections::ClaimedVec;
use crate::limits::{Meter, OutOfMemory};
use crate::solver::cdcl::{Quad, members};
use crate::solver::model::{MAX_INDEXED, Task, TileBits, TileIndex};
use crate::wang::{Color, NO_TILE, Side, TileId};

const TICKS_PER_SITUATION: usize = 100;
const TICKS_PER_TILE: usize = 4;

/// The kind of a hole. Its description is the empty list.
const HOLE: KindId = EMPTY;

/// What the downward pass learns about a cell.
#[derive(Clone, Copy)]
pub struct Revision {
    pub lower: Colors,
    pub kind: KindId,
    /// If the cell is a wire by itself: that wiring, and the colours that it passes to the next line.
    pub wire: WiringId,
    pub exit: Colors,
}

/// The tiles that fit a situation.
struct Fit {
    tiles: TileBits,
    exit_is_open: bool,
}

/// Revises the cells of one strip, and numbers the lists of colours, the kinds and the wirings that it meets.
pub struct Reviser<'a> {
    index: &'a TileIndex,
    changes: Arc<Changes>,
    /// The compass side of [`LOWER`], [`HIGHER`], [`ENTRY`] and [`EXIT`].
    pub sides: Quad<Side>,
    all_tiles: TileBits,
    /// The tiles whose exit colour some tile has on its entry side.
    continuable: TileBits,
    pub colors: Lists,
    /// For each kind, the colours of its four sides and then its tiles.
    descriptions: Lists,
    pub kinds: ClaimedVec<Kind>,
    /// The tiles of all kinds together, as a measure of the tables that a search would need.
    pub total_tiles: usize,
    pub wirings: Wirings,
    upward: Memo,
    downward: Memo,
    /// Room for one description.
    scratch: ClaimedVec<u16>,
    /// Counts the work on new situations. One line may have so many that the deadline has to be looked at within it.
    pub meter: Meter<'a>,
}

impl<'a> Reviser<'a> {
    pub fn new(task: Task<'a>, changes: Arc<Changes>, backward: bool) -> Result<Self, OutOfMemory> {
        let (index, memory, [first, last]) = (task.tables.index()?, task.memory, changes.facing_sides());
        let (entry, exit) = if backward { (last, first) } else { (first, last) };
        let continues = |&tile: &TileId| {
            index.showing(entry, index.tiles.color_at(tile, exit)).iter().any(|&word| word != 0)
        };
        let mut kinds = ClaimedVec::with_capacity(32, memory)?;
        let tiles = ClaimedVec::filled((NO_TILE, [0; 4]), 1, memory)?;
        kinds.push_reserved(Kind { colors: [FREE; 4], sizes: [1; 4], tiles });
        Ok(Self {
            index,
            changes,
            sides: [first.transposed(), last.transposed(), entry, exit],
            all_tiles: index.set_of(0..index.tiles.len() as TileId),
            continuable: index.set_of((0..index.tiles.len() as TileId).filter(continues)),
            colors: Lists::new(memory)?,
            descriptions: Lists::new(memory)?,
            kinds,
            total_tiles: 0,
            wirings: Wirings::new(memory)?,
            upward: Memo::new(memory)?,
            downward: Memo::new(memory)?,
            scratch: ClaimedVec::new(memory),
            meter: Meter::unlimited(task.interrupt),
        })
    }

    pub fn kind(&self, kind: KindId) -> &Kind {
        &self.kinds[usize::from(kind)]
    }

    /// The colours that a cell supports on its higher side, given those on its lower side and its entry.
    #[inline(always)]
    pub fn upward(&mut self, situation: Situation) -> Result<Colors, Stop> {
        match self.known_upward(situation) {
            Some(higher) => Ok(higher),
            None => self.revise_upward(situation.with(HIGHER, FREE)),
        }
    }

    #[inline(always)]
    pub fn known_upward(&self, situation: Situation) -> Option<Colors> {
        self.upward.get(situation.with(HIGHER, FREE).key()).map(|higher| higher as Colors)
    }

    /// What is left of a cell, once its higher neighbour has narrowed the edge between them.
    #[inline(always)]
    pub fn downward(&mut self, situation: Situation) -> Result<Revision, Stop> {
        match self.known_downward(situation) {
            Some(revision) => Ok(revision),
            None => self.revise_downward(situation),
        }
    }

    #[inline(always)]
    pub fn known_downward(&self, situation: Situation) -> Option<Revision> {
        let [lower, kind, wire, exit] = unpack(self.downward.get(situation.key())?);
        Some(Revision { lower, kind, wire, exit })
    }

    /// The wiring of a chain of cells, listed from the highest position down, or [`NO_WIRING`].
    pub fn wiring(&mut self, chain: &[KindId]) -> Result<WiringId, Stop> {
        self.wirings.find(chain, &self.kinds, &mut self.colors, &mut self.meter)
    }

    /// The colours that may leave a cell of which only the conditions are known.
    pub fn any_exit(&mut self, situation: Situation) -> Result<Colors, Stop> {
        match self.fitting(situation)? {
            Some(Fit { tiles, exit_is_open: false }) => self.colors_on(&tiles, EXIT),
            _ => Ok(FREE),
        }
    }

    #[cold]
    fn revise_upward(&mut self, situation: Situation) -> Result<Colors, Stop> {
        let higher = match self.fitting(situation)? {
            Some(Fit { tiles, .. }) => self.colors_on(&tiles, HIGHER)?,
            None => FREE,
        };
        self.upward.insert(situation.key(), higher.into())?;
        Ok(higher)
    }

    #[cold]
    fn revise_downward(&mut self, situation: Situation) -> Result<Revision, Stop> {
        let mut kind = HOLE;
        if let Some(Fit { tiles, exit_is_open }) = self.fitting(situation)? {
            let [lower, higher, entry] = [LOWER, HIGHER, ENTRY].map(|side| situation.colors(side));
            let lower = if lower == FREE { FREE } else { self.colors_on(&tiles, LOWER)? };
            let exit = if exit_is_open { FREE } else { self.colors_on(&tiles, EXIT)? };
            kind = self.kind_of(&tiles, [lower, higher, entry, exit])?;
        }
        let Kind { colors, sizes, .. } = *self.kind(kind);
        let wire = if sizes[LOWER] == 1 && sizes[HIGHER] == 1 { self.wiring(&[kind])? } else { NO_WIRING };
        let exit = if wire == NO_WIRING { FREE } else { self.wirings.get(wire).exits[0] };
        self.downward.insert(situation.key(), pack([colors[LOWER], kind, wire, exit]))?;
        Ok(Revision { lower: colors[LOWER], kind, wire, exit })
    }

    /// The tiles that meet the conditions and have the colours, unless the position is a hole.
    fn fitting(&mut self, situation: Situation) -> Result<Option<Fit>, Stop> {
        let (index, conditions) = (self.index, self.changes.conditions(situation.conditions()));
        self.meter.spend(TICKS_PER_SITUATION + (TICKS_PER_TILE + conditions.len()) * index.words)?;
        let mut fit = Fit { tiles: [u64::MAX; _], exit_is_open: false };
        let keep = |tiles: &mut TileBits, kept: &TileBits| {
            (0..index.words).for_each(|word| tiles[word] &= kept[word])
        };
        for condition in conditions {
            match condition {
                Condition::Hole => return Ok(None),
                Condition::Open(side) => fit.exit_is_open |= side == self.sides[EXIT],
                Condition::Colored(side, color) => index.keep_showing(&mut fit.tiles, side, &[color]),
                Condition::Pinned(list) => {
                    let pinned = self.changes.pinned_tiles(list);
                    self.meter.charge(pinned.len());
                    keep(&mut fit.tiles, &index.set_of(pinned.iter().copied()));
                }
            }
        }
        keep(&mut fit.tiles, if fit.exit_is_open { &self.all_tiles } else { &self.continuable });
        for side in [LOWER, HIGHER, ENTRY].into_iter().filter(|&side| situation.colors(side) != FREE) {
            let colors = self.colors.get(situation.colors(side));
            self.meter.charge(colors.len() * index.words);
            index.keep_showing(&mut fit.tiles, self.sides[side], colors);
        }
        let is_empty = fit.tiles[..index.words].iter().all(|&word| word == 0);
        if is_empty { Err(Stop::Refuted) } else { Ok(Some(fit)) }
    }

    /// The colours that `tiles` have on one side, in rising order.
    fn colors_on(&mut self, tiles: &TileBits, side: usize) -> Result<Colors, Stop> {
        let (set, mut is_shown) = (&self.index.tiles, [0_u64; MAX_INDEXED / 64]);
        for tile in members(&tiles[..self.index.words]) {
            self.meter.charge(TICKS_PER_TILE);
            let color = usize::from(set.color_at(tile as TileId, self.sides[side]));
            is_shown[color / 64] |= 1 << (color % 64);
        }
        self.scratch.clear();
        self.scratch
            .extend(members(&is_shown[..set.color_count().div_ceil(64)]).map(|color| color as Color))?;
        self.colors.number(&self.scratch)
    }

    fn kind_of(&mut self, tiles: &TileBits, colors: Quad<Colors>) -> Result<KindId, Stop> {
        self.scratch.clear();
        self.scratch.extend_from_slice(&colors)?;
        self.scratch.extend(members(&tiles[..self.index.words]).map(|tile| tile as TileId))?;
        let kind = self.descriptions.number(&self.scratch)?;
        if usize::from(kind) == self.kinds.len() {
            let lists: Quad<&[Color]> = colors.map(|colors| self.colors.get(colors));
            if lists.iter().any(|list| list.len() > MAX_VALUES) {
                return Err(Stop::TooDense);
            }
            // A free side has an empty list, and the value 0.
            let value = |tile: TileId, side: usize| {
                let color = self.index.tiles.color_at(tile, self.sides[side]);
                lists[side].iter().position(|&other| other == color).unwrap_or(0) as u8
            };
            let with_values = |&tile: &TileId| (tile, std::array::from_fn(|side| value(tile, side)));
            let tiles = ClaimedVec::collect(self.scratch[4..].iter().map(with_values), self.kinds.memory())?;
            self.total_tiles += tiles.len();
            self.meter.charge(TICKS_PER_SITUATION + 4 * TICKS_PER_TILE * tiles.len());
            self.kinds.push(Kind { colors, sizes: lists.map(|list| list.len().max(1) as u8), tiles })?;
        }
        Ok(kind)
    }
}
