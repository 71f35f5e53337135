//! The *type* of a cell is the tiles that it may hold and what lies across each of its sides. Most cells share
//! their type with many others, so types are numbered, and moves are found once for each.

use crate::collections::{ClaimedMap, ClaimedVec, Interner};
use crate::limits::{Memory, Meter, OutOfMemory, Reason};
use crate::wang::{Color, Side, TileId, TileSet};

pub(crate) type TypeId = u32;
/// A sorted list of tiles.
pub(crate) type ListId = u32;

/// The type of a position that is not in the region.
pub(super) const HOLE: TypeId = 0;
/// The type of a cell with four neighbours that may hold any tile.
pub(super) const PLAIN: TypeId = 1;

const TICKS_PER_NEW_TYPE: usize = 216;

/// What lies across a side. Where conditions disagree, the earliest of these variants holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Link {
    Nothing,
    /// A neighbour at the other end of a wrapped axis.
    Seam,
    Neighbor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Condition {
    Hole,
    Link(Side, Link),
    Color(Side, Color),
    Among(ListId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct CellType {
    /// `None` at a hole.
    tiles: Option<ListId>,
    links: [Link; 4],
}

pub(super) struct CellTypes<'a> {
    pub(super) tiles: &'a TileSet,
    pub(super) lists: Interner<TileId>,
    types: Interner<CellType>,
    restricted: ClaimedMap<(TypeId, Condition), TypeId>,
    kept: ClaimedVec<TileId>,
}

impl<'a> CellTypes<'a> {
    /// The numbers of `lists` stay valid.
    pub(super) fn new(
        tiles: &'a TileSet,
        mut lists: Interner<TileId>,
        memory: &Memory,
    ) -> Result<Self, OutOfMemory> {
        let kept = ClaimedVec::collect((0..tiles.len()).map(|tile| tile as TileId), memory)?;
        let all = lists.intern(&kept)?;
        let mut types = Interner::new(memory);
        let hole = types.intern(&[CellType { tiles: None, links: [Link::Nothing; 4] }])?;
        let plain = types.intern(&[CellType { tiles: Some(all), links: [Link::Neighbor; 4] }])?;
        debug_assert_eq!((hole, plain), (HOLE, PLAIN));
        Ok(Self { tiles, lists, types, restricted: ClaimedMap::new(memory), kept })
    }

    /// The tiles that a cell may hold, or `None` at a hole.
    pub(super) fn tiles_of(&self, id: TypeId) -> Option<&[TileId]> {
        self.types.get(id)[0].tiles.map(|list| self.lists.get(list))
    }

    pub(super) fn link(&self, id: TypeId, side: Side) -> Link {
        self.types.get(id)[0].links[side as usize]
    }

    /// The type of a cell that must also meet `condition`.
    #[inline]
    pub(super) fn restrict(
        &mut self,
        id: TypeId,
        condition: Condition,
        meter: &mut Meter<'_>,
    ) -> Result<TypeId, Reason> {
        match self.restricted.get(&(id, condition)) {
            Some(&known) => Ok(known),
            None => {
                let restricted = self.restrict_anew(id, condition, meter)?;
                self.restricted.insert((id, condition), restricted)?;
                Ok(restricted)
            }
        }
    }

    fn restrict_anew(
        &mut self,
        id: TypeId,
        condition: Condition,
        meter: &mut Meter<'_>,
    ) -> Result<TypeId, Reason> {
        let CellType { tiles: Some(mut list), mut links } = self.types.get(id)[0] else { return Ok(HOLE) };
        meter.spend(TICKS_PER_NEW_TYPE)?;
        self.kept.clear();
        let before = self.lists.get(list);
        match condition {
            Condition::Hole => return Ok(HOLE),
            Condition::Link(side, link) => links[side as usize] = link.min(links[side as usize]),
            Condition::Color(side, color) => {
                meter.charge(before.len());
                let shows_color = |&tile: &TileId| self.tiles.color_at(tile, side) == color;
                self.kept.extend(before.iter().copied().filter(shows_color))?;
                list = self.lists.intern(&self.kept)?;
            }
            Condition::Among(allowed) => {
                let allowed = self.lists.get(allowed);
                meter.charge(8 * allowed.len());
                let is_left = |tile: &TileId| before.binary_search(tile).is_ok();
                self.kept.extend(allowed.iter().copied().filter(is_left))?;
                list = self.lists.intern(&self.kept)?;
            }
        }
        Ok(self.types.intern(&[CellType { tiles: Some(list), links }])?)
    }
}
