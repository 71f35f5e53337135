//! How the sweep describes a cell. Everything is a 16-bit number, so that all inputs of a revision fit into one word.

use super::lists::{EMPTY, ListId};
use super::memo::unpack;
use crate::collections::ClaimedVec;
use crate::solver::cdcl::{Quad, Var};
use crate::wang::TileId;

/// The list of the colours that an edge may have. Their places in the list are the values of its variable.
pub type Colors = ListId;
/// Stands for an edge that joins no two cells. It has one value, whatever its colour.
pub const FREE: Colors = EMPTY;
/// The most colours that an edge may keep.
pub const MAX_VALUES: usize = 32;
/// The variable of every edge that has one value.
pub const CONSTANT: Var = 0;

/// The list of all that the region says about a cell.
pub type ConditionsId = ListId;
pub type KindId = ListId;
pub type WiringId = ListId;
pub const NO_WIRING: WiringId = WiringId::MAX;

// The sides of a cell. Two face the lower and the higher positions of its own line. The entry faces the lines that
// are done, and the exit those that are still to come.
pub const LOWER: usize = 0;
pub const HIGHER: usize = 1;
pub const ENTRY: usize = 2;
pub const EXIT: usize = 3;

/// The inputs of a cell's revision: the colours on its [`LOWER`], [`HIGHER`] and [`ENTRY`] side, and its conditions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Situation(u64);

impl Situation {
    const PART_BITS: usize = ListId::BITS as usize;
    /// The conditions are the part after those of the three sides.
    const CONDITIONS: usize = 3;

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
        let shift = Self::PART_BITS * side;
        Self(self.0 & !(u64::from(Colors::MAX) << shift) | u64::from(colors) << shift)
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

    pub fn conditions(self) -> ConditionsId {
        self.parts()[Self::CONDITIONS]
    }

    /// `difference` is the exclusive or of the old and the new number.
    pub fn change_conditions(&mut self, difference: ConditionsId) {
        self.0 ^= u64::from(difference) << (Self::PART_BITS * Self::CONDITIONS);
    }
}

/// What is known at one position of the current line.
#[derive(Clone, Copy)]
pub struct Slot {
    /// Its lower colours are those that the upward pass brought, and its higher ones those of the downward pass.
    pub situation: Situation,
    /// The wiring of the cell, if it is a wire by itself. Unless the slot is dirty, this follows from the situation.
    pub wire: WiringId,
    /// The variable of the entry edge.
    pub var: Var,
}

impl Slot {
    /// No conditions, and every side [`FREE`].
    pub const UNKNOWN: Self = Self { situation: Situation(0), wire: NO_WIRING, var: CONSTANT };

    pub fn entry(&self) -> Colors {
        self.situation.colors(ENTRY)
    }
}

/// The table of a cell once its line is arc consistent. Many cells share one.
pub struct Kind {
    pub colors: Quad<Colors>,
    /// The number of values on each side.
    pub sizes: Quad<u8>,
    /// Each tile that is left, with its value on each side.
    pub tiles: ClaimedVec<(TileId, Quad<u8>)>,
}
