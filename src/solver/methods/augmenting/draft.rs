//! A *draft* has a tile in every cell, each within its own cell's conditions, but neighbours need not match.

use std::ops::Range;

use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::model::{ANY, CellRules, Rule, Task, TileLists, with_color};
use crate::solver::turn::Turn;
use crate::wang::{Color, NO_TILE, Side, Tile, TileId};

const TICKS_PER_CELL: Ticks = 20;
const TICKS_PER_TILE: Ticks = 4;
const TICKS_PER_NEW_MOVES: Ticks = 100;

/// One side of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HalfEdge {
    pub x: u32,
    pub y: u32,
    pub side: Side,
}

/// A tile that a cell could take to get a new colour on one side, and the one other side that may change with it.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub tile: TileId,
    pub exit: Side,
    /// The tile's colour on that side.
    pub color: Color,
}

pub struct Draft<'a> {
    pub task: Task<'a>,
    rules: &'a CellRules,
    /// Row by row.
    pub tiles: ClaimedVec<TileId>,
    by_three_sides: TileLists,
    /// The moves from a tile for a side and its new colour, listed when they are first asked for.
    move_lists: ClaimedMap<(TileId, Side, Color), Range<u32>>,
    moves: ClaimedVec<Move>,
}

impl<'a> Draft<'a> {
    /// A draft with no tiles yet.
    pub fn new(task: Task<'a>, turn: &mut Turn<'_>) -> Result<Self, Reason> {
        turn.charge(TileLists::cost(task.tiles));
        Ok(Self {
            task,
            rules: task.rules(turn)?,
            tiles: ClaimedVec::new(task.memory),
            by_three_sides: TileLists::new(task.tiles, TileLists::THREE_SIDES, 0, task.memory)?,
            move_lists: ClaimedMap::new(task.memory),
            moves: ClaimedVec::new(task.memory),
        })
    }

    pub fn clear(&mut self, turn: &mut Turn<'_>) -> Result<(), Reason> {
        self.tiles.clear();
        self.tiles.resize_metered(self.task.region.positions() as usize, NO_TILE, &mut turn.meter)
    }

    /// The number of the cell that a half edge belongs to.
    #[inline(always)]
    pub fn cell(&self, HalfEdge { x, y, .. }: HalfEdge) -> usize {
        y as usize * self.task.region.width() as usize + x as usize
    }

    #[inline(always)]
    fn colors(&self, tile: TileId) -> Tile {
        self.task.tiles.tiles()[usize::from(tile)]
    }

    #[inline(always)]
    pub fn color(&self, half: HalfEdge) -> Color {
        self.colors(self.tiles[self.cell(half)])[half.side as usize]
    }

    /// The other half of an edge, if the cell there has a tile.
    #[inline(always)]
    pub fn facing(&self, HalfEdge { x, y, side }: HalfEdge) -> Option<HalfEdge> {
        let (x, y) = self.task.region.position_across(x, y, side)?;
        Some(HalfEdge { x, y, side: side.opposite() })
            .filter(|&other| self.tiles[self.cell(other)] != NO_TILE)
    }

    pub fn is_mismatched(&self, half: HalfEdge) -> bool {
        self.tiles[self.cell(half)] != NO_TILE
            && self.facing(half).is_some_and(|other| self.color(other) != self.color(half))
    }

    #[inline(always)]
    pub fn allows(&self, cell: usize, tile: TileId) -> bool {
        let rule = self.rules.all()[cell];
        rule == Rule::FREE || rule.allows(self.task.region, tile, self.colors(tile))
    }

    /// The numbers of the moves that give the side `entry` a colour. The cell's conditions may not allow them all.
    #[inline(always)]
    pub fn moves(
        &mut self,
        entry: HalfEdge,
        color: Color,
        turn: &mut Turn<'_>,
    ) -> Result<Range<u32>, OutOfMemory> {
        let key = (self.tiles[self.cell(entry)], entry.side, color);
        if let Some(known) = self.move_lists.get(&key) {
            return Ok(known.clone());
        }
        let (wanted, start) = (with_color(self.colors(key.0), entry.side, color), self.moves.len() as u32);
        for exit in Side::ALL.into_iter().filter(|&side| side != entry.side) {
            for &tile in self.by_three_sides.fitting(with_color(wanted, exit, ANY)) {
                self.moves.push(Move { tile, exit, color: self.task.tiles.color_at(tile, exit) })?;
            }
        }
        turn.charge(TICKS_PER_NEW_MOVES);
        self.move_lists.insert(key, start..self.moves.len() as u32)?;
        Ok(start..self.moves.len() as u32)
    }

    #[inline(always)]
    pub fn get_move(&self, number: u32) -> Move {
        self.moves[number as usize]
    }

    /// Gives a cell its first tile: the one closest to a `background`, or else one that fits to the north and west as
    /// far as it can. Returns false if the cell allows no tile.
    pub fn lay(
        &mut self,
        (x, y): (u32, u32),
        background: Option<TileId>,
        by_corner: &TileLists,
        turn: &mut Turn<'_>,
    ) -> bool {
        let (rule, set, region) = (self.rules.at(x, y), self.task.tiles.tiles(), self.task.region);
        turn.charge(TICKS_PER_CELL);
        if rule.is_hole() {
            return true;
        }
        let mut is_allowed = |&&tile: &&TileId| {
            turn.charge(TICKS_PER_TILE);
            set.get(usize::from(tile)).is_some_and(|&colors| rule.allows(region, tile, colors))
        };
        let any = || rule.pinned(region).map_or_else(|| by_corner.fitting([ANY; 4]), |pinned| &pinned[..]);
        let tile = match background {
            Some(tile) if is_allowed(&&tile) => Some(tile),
            Some(background) => {
                let distance = |tile| {
                    (0..4).filter(|&side| self.colors(tile)[side] != self.colors(background)[side]).count()
                };
                any().iter().filter(is_allowed).copied().min_by_key(|&tile| distance(tile))
            }
            None => {
                let shown =
                    |side| self.facing(HalfEdge { x, y, side }).map_or(ANY, |other| self.color(other));
                let (north, west) = (shown(Side::North), shown(Side::West));
                let corners = [[north, west], [north, ANY], [ANY, west]]
                    .into_iter()
                    .filter(|&corner| corner != [ANY; 2]);
                let mut fitting =
                    corners.flat_map(|[north, west]| by_corner.fitting([north, ANY, ANY, west]));
                fitting.find(&mut is_allowed).or_else(|| any().iter().find(is_allowed)).copied()
            }
        };
        let cell = self.cell(HalfEdge { x, y, side: Side::North });
        self.tiles[cell] = tile.unwrap_or(NO_TILE);
        tile.is_some()
    }
}
