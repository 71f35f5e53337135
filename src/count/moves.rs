//! The moves that a sweep can make at one cell, less those that the next few lines cannot follow.
//!
//! Most ways to finish a line are dead ends. So each state carries an outlook: the ways to tile the
//! next lines as far along as its own has come, given the colours that it offers them. Only the
//! colours at their open end matter, which makes an outlook a state of a lazily built automaton.
//! It follows from the profile, so it never splits a state.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::candidates::{Candidates, Grid, SetId, across};
use crate::wang::{Color, MAX_COLORS, Side, TileSet};

const COLOR_BITS: u32 = MAX_COLORS.ilog2();
/// As many colours as fit in a `u64`.
const MAX_DEPTH: usize = (u64::BITS / COLOR_BITS) as usize;
/// The sweep looks ahead by as many cells as have at most this many tilings in a row.
const MAX_ROWS_AHEAD: u64 = 4000;
/// For the outlooks, and again for the tables.
const MAX_BYTES: usize = 8 << 20;

pub(super) type Outlook = u32;
/// At the start of a line, the lines ahead are not begun.
pub(super) const CLEAR: Outlook = 0;
/// There was no room for the outlook, so nothing is ruled out for the rest of the line.
const UNKNOWN: Outlook = Outlook::MAX;

/// A cell's candidates, and which of its sides have a neighbour. `None` is a hole.
type Kind = Option<(SetId, [bool; 4])>;
/// A cell and those ahead of it.
type View = [Kind; 1 + MAX_DEPTH];
/// From the colours behind a cell and before it in its line, to those ahead and after, with the number
/// of tiles that have all four. A side with no neighbour counts as colour 0.
type Tiles = FxHashMap<[Color; 2], Vec<([Color; 2], u64)>>;
type Table = FxHashMap<(Outlook, Color, Color), Vec<Move>>;

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) ahead: Color,
    pub(super) after: Color,
    pub(super) outlook: Outlook,
    /// The number of tiles that make this move.
    pub(super) tiles: u64,
}

pub(super) struct Moves {
    ahead: Side,
    depth: usize,
    outlooks: Outlooks,
    tiles: FxHashMap<Kind, Rc<Tiles>>,
    tables: FxHashMap<View, (Vec<Rc<Tiles>>, Table)>,
    table_bytes: usize,
}

/// The moves at one cell.
pub(super) struct CellMoves<'a> {
    cells: &'a [Rc<Tiles>],
    table: &'a mut Table,
    outlooks: &'a mut Outlooks,
    table_bytes: &'a mut usize,
}

impl Moves {
    pub(super) fn new(tiles: &TileSet, ahead: Side) -> Self {
        let mut outlooks = Outlooks::default();
        outlooks.intern(vec![0]);
        let (kinds, tables) = Default::default();
        Self { ahead, depth: depth(tiles, ahead), outlooks, tiles: kinds, tables, table_bytes: 0 }
    }

    pub(super) fn at(&mut self, candidates: &Candidates, grid: &Grid, mut cell: (u32, u32)) -> CellMoves<'_> {
        if self.table_bytes > MAX_BYTES {
            (self.tiles, self.tables, self.table_bytes) = Default::default();
        }
        let mut view: View = Default::default();
        for kind in &mut view[..=self.depth] {
            *kind =
                grid.get(cell).map(|set| (set, Side::ALL.map(|side| grid.get(across(cell, side)).is_some())));
            cell = across(cell, self.ahead);
        }
        let (cells, table) = self.tables.entry(view).or_insert_with(|| {
            self.table_bytes += 256;
            let mut tiles_of = |&kind: &Kind| {
                Rc::clone(self.tiles.entry(kind).or_insert_with(|| {
                    let tiles = tiles_of_kind(candidates, kind, self.ahead);
                    self.table_bytes += tiles.values().map(|moves| 32 + size_of_val(&**moves)).sum::<usize>();
                    Rc::new(tiles)
                }))
            };
            (view[..=self.depth].iter().map(&mut tiles_of).collect(), Table::default())
        });
        CellMoves { cells, table, outlooks: &mut self.outlooks, table_bytes: &mut self.table_bytes }
    }
}

impl CellMoves<'_> {
    #[inline]
    pub(super) fn from(&mut self, outlook: Outlook, behind: Color, before: Color) -> &[Move] {
        match self.table.entry((outlook, behind, before)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(entry) => {
                let fitting = self.cells[0].get(&[behind, before]).into_iter().flatten();
                let live = fitting.filter_map(|&([ahead, after], tiles)| {
                    let outlook = self.outlooks.advance(outlook, ahead, &self.cells[1..])?;
                    Some(Move { ahead, after, outlook, tiles })
                });
                let moves = entry.insert(live.collect());
                *self.table_bytes += 48 + size_of_val(&**moves);
                moves
            }
        }
    }
}

/// Each is a sorted set of open ends, and an open end packs one colour per line ahead.
#[derive(Default)]
struct Outlooks {
    sets: Vec<Rc<[u64]>>,
    ids: FxHashMap<Rc<[u64]>, Outlook>,
    bytes: usize,
}

impl Outlooks {
    /// The outlook after tiling `cells`, the first of which is offered `color`, or `None` if that fails.
    fn advance(&mut self, outlook: Outlook, color: Color, cells: &[Rc<Tiles>]) -> Option<Outlook> {
        let Some(ends) = self.sets.get(outlook as usize) else { return Some(UNKNOWN) };
        let mut partial: Vec<(u64, Color)> = ends.iter().map(|&end| (end, color)).collect();
        for (tiles, shift) in cells.iter().zip((0..).step_by(COLOR_BITS as usize)) {
            let place_tile = |&(end, behind): &(u64, Color)| {
                let before = (end >> shift) % MAX_COLORS as u64;
                let fitting = tiles.get(&[behind, before as Color]).into_iter().flatten();
                fitting.map(move |&([ahead, after], _)| (end ^ (before ^ u64::from(after)) << shift, ahead))
            };
            partial = partial.iter().flat_map(place_tile).collect();
            partial.sort_unstable();
            partial.dedup();
        }
        let mut ends: Vec<u64> = partial.into_iter().map(|(end, _)| end).collect();
        ends.dedup();
        (!ends.is_empty()).then(|| self.intern(ends))
    }

    fn intern(&mut self, ends: Vec<u64>) -> Outlook {
        match self.ids.entry(ends.into()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(_) if self.bytes > MAX_BYTES => UNKNOWN,
            Entry::Vacant(entry) => {
                self.bytes += 64 + size_of_val(&**entry.key());
                self.sets.push(Rc::clone(entry.key()));
                *entry.insert(self.sets.len() as Outlook - 1)
            }
        }
    }
}

fn depth(tiles: &TileSet, ahead: Side) -> usize {
    let mut rows_ending_in = vec![1_u64; tiles.color_count()];
    let mut is_small_enough = || {
        let shorter = std::mem::replace(&mut rows_ending_in, vec![0; tiles.color_count()]);
        for tile in tiles.tiles() {
            rows_ending_in[usize::from(tile[ahead as usize])] +=
                shorter[usize::from(tile[ahead.opposite() as usize])];
        }
        rows_ending_in.iter().sum::<u64>() <= MAX_ROWS_AHEAD
    };
    (0..MAX_DEPTH).take_while(|_| is_small_enough()).count()
}

fn tiles_of_kind(candidates: &Candidates, kind: Kind, ahead: Side) -> Tiles {
    let Some((set, shared)) = kind else { return Tiles::from_iter([([0, 0], vec![([0, 0], 1)])]) };
    let after = if ahead.is_horizontal() { Side::East } else { Side::South };
    let mut with_colors: BTreeMap<[Color; 4], u64> = BTreeMap::new();
    for &tile in candidates.set(set) {
        let color =
            |side: Side| if shared[side as usize] { candidates.tiles.color_at(tile, side) } else { 0 };
        *with_colors.entry([ahead.opposite(), after.opposite(), ahead, after].map(color)).or_default() += 1;
    }
    let mut tiles = Tiles::default();
    for ([behind, before, ahead, after], number) in with_colors {
        tiles.entry([behind, before]).or_default().push(([ahead, after], number));
    }
    tiles
}
