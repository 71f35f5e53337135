//! What a cell can be, given its rule and the colours around it. A region has few such
//! situations, so each is worked out from the tile set once, when it is first met.

use std::sync::Arc;

use super::Stop;
use super::lists::{EMPTY, ListId, Lists};
use super::memo::{Memo, pack, unpack};
use super::rules::{Condition, Rule, Rules};
use super::wires::{NO_WIRING, WiringId, Wirings};
use crate::solver::cdcl::{Quad, members};
use crate::solver::model::{TileBits, TileIndex};
use crate::wang::{Color, NO_TILE, Side, TileId};

/// The colours that an edge may have. Their places in the list are the values of its variable.
pub type Colors = ListId;
/// An edge that joins no two cells. It has one value, whatever its colour.
pub const FREE: Colors = EMPTY;

/// The most colours that an edge may keep.
pub const MAX_VALUES: usize = 32;

pub type KindId = ListId;

/// A cell's sides as the sweep sees them: towards the lower and higher positions of its line,
/// and towards the lines that are done and still to come.
pub const LOWER: usize = 0;
pub const HIGHER: usize = 1;
pub const ENTRY: usize = 2;
pub const EXIT: usize = 3;

/// All that decides a cell's kind, as the one word that it is looked up by: the colours on its
/// [`LOWER`], [`HIGHER`] and [`ENTRY`] side, and its rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Situation(u64);

impl Situation {
    /// No rule, and every side [`FREE`].
    pub const UNCONSTRAINED: Self = Self(0);
    const PART_BITS: usize = ListId::BITS as usize;
    /// The rule is the part after those of the three sides.
    const RULE: usize = 3;

    #[inline(always)]
    pub fn key(self) -> u64 {
        self.0
    }

    pub fn parts(self) -> [ListId; 4] {
        unpack(self.0)
    }

    #[inline(always)]
    pub fn colors(self, side: usize) -> Colors {
        (self.0 >> (Self::PART_BITS * side)) as Colors
    }

    #[inline(always)]
    pub fn with(self, side: usize, colors: Colors) -> Self {
        Self(
            self.0 & !(u64::from(Colors::MAX) << (Self::PART_BITS * side))
                | u64::from(colors) << (Self::PART_BITS * side),
        )
    }

    /// Sets the colours on a side, and returns whether that changed them.
    #[inline(always)]
    pub fn update(&mut self, side: usize, colors: Colors) -> bool {
        let changed = self.colors(side) != colors;
        if changed {
            *self = self.with(side, colors);
        }
        changed
    }

    pub fn rule(self) -> Rule {
        self.parts()[Self::RULE]
    }

    pub fn change_rule(&mut self, difference: Rule) {
        self.0 ^= u64::from(difference) << (Self::PART_BITS * Self::RULE);
    }
}

/// The tiles that remain for a cell once its line is consistent.
#[derive(Debug, Default)]
pub struct Kind {
    pub colors: Quad<Colors>,
    /// The number of values on each side.
    pub sizes: Quad<u8>,
    /// Each tile, with its value on each side.
    pub tiles: Vec<(TileId, Quad<u8>)>,
}

/// What the pass towards lower positions learns about a cell.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub lower: Colors,
    pub kind: KindId,
    /// If the cell is a wire on its own: that wiring, and the colours that it passes on.
    pub wire: WiringId,
    pub exit: Colors,
}

struct Fit {
    tiles: TileBits,
    exit_is_open: bool,
}

#[derive(Debug)]
pub struct Kinds<'a> {
    index: &'a TileIndex,
    rules: Arc<Rules>,
    pub sides: Quad<Side>,
    all_tiles: TileBits,
    /// The tiles whose exit colour some tile has on its entry side.
    continuable: TileBits,
    pub colors: Lists,
    descriptions: Lists,
    kinds: Vec<Kind>,
    /// The tiles of all kinds together, as a measure of the tables that they would need.
    pub total_tiles: usize,
    pub wirings: Wirings,
    offers: Memo,
    outcomes: Memo,
    scratch: Vec<u16>,
}

impl<'a> Kinds<'a> {
    pub fn new(index: &'a TileIndex, rules: Arc<Rules>, backward: bool) -> Self {
        let [first, last] = rules.facing_sides();
        let (entry, exit) = if backward { (last, first) } else { (first, last) };
        let continues = |&tile: &TileId| {
            index.showing(entry, index.tiles.color_at(tile, exit)).iter().any(|&word| word != 0)
        };
        let mut kinds = Vec::with_capacity(32);
        // Kind 0 has the empty description: it is a hole.
        kinds.push(Kind { colors: [FREE; 4], sizes: [1; 4], tiles: vec![(NO_TILE, [0; 4])] });
        Self {
            index,
            rules,
            sides: [first.transposed(), last.transposed(), entry, exit],
            all_tiles: index.set_of(0..index.tiles.len() as TileId),
            continuable: index.set_of((0..index.tiles.len() as TileId).filter(continues)),
            colors: Lists::with_capacity(16),
            descriptions: Lists::with_capacity(32),
            kinds,
            total_tiles: 0,
            wirings: Wirings::new(),
            offers: Memo::with_capacity(64),
            outcomes: Memo::with_capacity(64),
            scratch: Vec::with_capacity(32),
        }
    }

    /// Spends memory on quicker look-ups, once the sweep has proved long.
    pub fn make_sparse(&mut self) {
        self.offers.make_sparse();
        self.outcomes.make_sparse();
    }

    pub fn all(&self) -> &[Kind] {
        &self.kinds
    }

    pub fn get(&self, kind: KindId) -> &Kind {
        &self.kinds[usize::from(kind)]
    }

    /// The colours that a cell can offer its higher neighbour, given what it is offered.
    #[inline(always)]
    pub fn offer(&mut self, situation: Situation) -> Result<Colors, Stop> {
        match self.known_offer(situation) {
            Some(offer) => Ok(offer),
            None => self.find_offer(situation.with(HIGHER, FREE)),
        }
    }

    #[inline(always)]
    pub fn known_offer(&self, situation: Situation) -> Option<Colors> {
        self.offers.get(situation.with(HIGHER, FREE).key()).map(|offer| offer as Colors)
    }

    /// The cell, given what it is offered and what its higher neighbour accepted.
    #[inline(always)]
    pub fn outcome(&mut self, situation: Situation) -> Result<Outcome, Stop> {
        match self.known_outcome(situation) {
            Some(outcome) => Ok(outcome),
            None => self.find_outcome(situation),
        }
    }

    #[inline(always)]
    pub fn known_outcome(&self, situation: Situation) -> Option<Outcome> {
        let [lower, kind, wire, exit] = unpack(self.outcomes.get(situation.key())?);
        Some(Outcome { lower, kind, wire, exit })
    }

    /// The wiring of linked cells, listed from the highest position down, if they have one.
    pub fn wiring(&mut self, chain: &[KindId]) -> Result<WiringId, Stop> {
        self.wirings.find(chain, &self.kinds, &mut self.colors)
    }

    /// What may enter a cell from the one before it, of which only the rule is known.
    pub fn any_entry(&mut self, previous: Situation) -> Result<Colors, Stop> {
        match self.fitting(previous)? {
            Some(Fit { tiles, exit_is_open: false }) => self.colors_on(&tiles, EXIT),
            _ => Ok(FREE),
        }
    }

    #[cold]
    fn find_offer(&mut self, situation: Situation) -> Result<Colors, Stop> {
        let higher = match self.fitting(situation)? {
            Some(Fit { tiles, .. }) => self.colors_on(&tiles, HIGHER)?,
            None => FREE,
        };
        self.offers.insert(situation.key(), higher.into());
        Ok(higher)
    }

    #[cold]
    fn find_outcome(&mut self, situation: Situation) -> Result<Outcome, Stop> {
        let mut kind = EMPTY;
        if let Some(Fit { tiles, exit_is_open }) = self.fitting(situation)? {
            let [lower, higher, entry] = [LOWER, HIGHER, ENTRY].map(|side| situation.colors(side));
            let lower = if lower == FREE { FREE } else { self.colors_on(&tiles, LOWER)? };
            let exit = if exit_is_open { FREE } else { self.colors_on(&tiles, EXIT)? };
            kind = self.kind_of(&tiles, [lower, higher, entry, exit])?;
        }
        let Kind { colors, sizes, .. } = *self.get(kind);
        let wire = if sizes[LOWER] == 1 && sizes[HIGHER] == 1 { self.wiring(&[kind])? } else { NO_WIRING };
        let exit = if wire == NO_WIRING { FREE } else { self.wirings.get(wire).exits[0] };
        self.outcomes.insert(situation.key(), pack([colors[LOWER], kind, wire, exit]));
        Ok(Outcome { lower: colors[LOWER], kind, wire, exit })
    }

    /// The tiles that obey the rule and fit the colours, unless the position is a hole.
    fn fitting(&self, situation: Situation) -> Result<Option<Fit>, Stop> {
        let index = self.index;
        let mut fit = Fit { tiles: [u64::MAX; _], exit_is_open: false };
        let keep = |tiles: &mut TileBits, kept: &TileBits| {
            (0..index.words).for_each(|word| tiles[word] &= kept[word])
        };
        for condition in self.rules.conditions(situation.rule()) {
            match condition {
                Condition::Hole => return Ok(None),
                Condition::Open(side) => fit.exit_is_open |= side == self.sides[EXIT],
                Condition::Colored(side, color) => index.keep_showing(&mut fit.tiles, side, &[color]),
                Condition::Pinned(list) => {
                    keep(&mut fit.tiles, &index.set_of(self.rules.pinned_tiles(list).iter().copied()));
                }
            }
        }
        keep(&mut fit.tiles, if fit.exit_is_open { &self.all_tiles } else { &self.continuable });
        for side in [LOWER, HIGHER, ENTRY] {
            if situation.colors(side) != FREE {
                index.keep_showing(&mut fit.tiles, self.sides[side], self.colors.get(situation.colors(side)));
            }
        }
        if fit.tiles[..index.words].iter().all(|&word| word == 0) {
            Err(Stop::Refuted)
        } else {
            Ok(Some(fit))
        }
    }

    /// The colours that `tiles` have on one side, in rising order.
    fn colors_on(&mut self, tiles: &TileBits, side: usize) -> Result<Colors, Stop> {
        self.scratch.clear();
        for tile in members(&tiles[..self.index.words]) {
            let color = self.index.tiles.color_at(tile as TileId, self.sides[side]);
            if let Err(place) = self.scratch.binary_search(&color) {
                self.scratch.insert(place, color);
            }
        }
        self.colors.number(&self.scratch)
    }

    fn kind_of(&mut self, tiles: &TileBits, colors: Quad<Colors>) -> Result<KindId, Stop> {
        self.scratch.clear();
        self.scratch.extend(colors);
        self.scratch.extend(members(&tiles[..self.index.words]).map(|tile| tile as TileId));
        let kind = self.descriptions.number(&self.scratch)?;
        if usize::from(kind) == self.kinds.len() {
            let lists: Quad<&[Color]> = colors.map(|colors| self.colors.get(colors));
            if lists.iter().any(|list| list.len() > MAX_VALUES) {
                return Err(Stop::TooDense);
            }
            let value = |tile: TileId, side: usize| {
                let color = self.index.tiles.color_at(tile, self.sides[side]);
                lists[side].iter().position(|&other| other == color).unwrap_or(0) as u8
            };
            let with_values = |&tile: &TileId| (tile, std::array::from_fn(|side| value(tile, side)));
            let tiles: Vec<_> = self.scratch[4..].iter().map(with_values).collect();
            self.total_tiles += tiles.len();
            self.kinds.push(Kind { colors, sizes: lists.map(|list| list.len().max(1) as u8), tiles });
        }
        Ok(kind)
    }
}
