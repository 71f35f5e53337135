//! The tiles that each cell may hold.
//!
//! A sweep would carry a state all the way to the constraint that rules it out. Arc consistency
//! moves that knowledge towards the sweep, and removes no tile that is in a tiling.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::OutOfTime;
use crate::wang::{Color, Deadline, Region, Side, TileId, TileSet, Tiling};

/// A set of tiles, as a number: most cells share theirs with many others.
pub(super) type SetId = u32;

const ALL_TILES: SetId = 0;
/// Propagation is optional, and stops before its sets take more memory than this.
const MAX_SET_BYTES: usize = 64 << 20;

/// The sets met so far, and those that a region's own constraints give to its cells.
pub(super) struct Candidates<'a> {
    pub(super) tiles: &'a TileSet,
    pub(super) region: &'a Region,
    sets: Vec<Rc<[TileId]>>,
    ids: FxHashMap<Rc<[TileId]>, SetId>,
    bytes: usize,
    constrained: FxHashMap<(u32, u32), SetId>,
    supported: FxHashMap<(SetId, Side, SetId), SetId>,
}

/// A rectangle of positions, each with its set, or `None` at a hole.
pub(super) struct Grid {
    pub(super) width: u32,
    pub(super) height: u32,
    cells: Vec<Option<SetId>>,
}

impl Grid {
    /// The set at `(x, y)`, or `None` at a hole or outside.
    pub(super) fn get(&self, (x, y): (u32, u32)) -> Option<SetId> {
        if x < self.width && y < self.height { self.cells[self.index((x, y))] } else { None }
    }

    fn index(&self, (x, y): (u32, u32)) -> usize {
        y as usize * self.width as usize + x as usize
    }
}

/// The position across `side`. Past the north or west border it wraps, and so is outside any grid.
pub(super) fn across((x, y): (u32, u32), side: Side) -> (u32, u32) {
    let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][side as usize];
    (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))
}

impl<'a> Candidates<'a> {
    pub(super) fn new(tiles: &'a TileSet, region: &'a Region) -> Self {
        let (sets, ids, constrained, supported) = Default::default();
        let mut candidates = Self { tiles, region, sets, ids, bytes: 0, constrained, supported };
        candidates.intern((0..tiles.len() as TileId).collect());
        for (x, y, side, color) in region.colored_sides() {
            let set = candidates.showing(candidates.given((x, y)), side, color);
            candidates.constrained.insert((x, y), set);
        }
        for pin in region.pins() {
            let given = candidates.given((pin.x, pin.y));
            let set = candidates.filtered(given, |tile| pin.tiles.binary_search(&tile).is_ok());
            candidates.constrained.insert((pin.x, pin.y), set);
        }
        candidates
    }

    pub(super) fn set(&self, id: SetId) -> &[TileId] {
        &self.sets[id as usize]
    }

    /// The candidates within a window, around which the region is tiled as in `surroundings`.
    pub(super) fn grid(
        &mut self,
        [columns, rows]: [Range<u32>; 2],
        surroundings: Option<&Tiling>,
        deadline: Deadline,
    ) -> Result<Grid, OutOfTime> {
        let mut grid = Grid { width: columns.len() as u32, height: rows.len() as u32, cells: Vec::new() };
        grid.cells.reserve_exact(columns.len() * rows.len());
        for y in rows.clone() {
            for x in columns.clone() {
                OutOfTime::check_at_times(deadline, grid.cells.len())?;
                let mut set = self.region.contains(x, y).then(|| self.given((x, y)));
                for side in Side::ALL {
                    let (x, y) = across((x, y), side);
                    if !(columns.contains(&x) && rows.contains(&y))
                        && let Some(tile) = surroundings.and_then(|tiling| tiling.get(x, y))
                    {
                        let color = self.tiles.color_at(tile, side.opposite());
                        set = set.map(|set| self.showing(set, side, color));
                    }
                }
                grid.cells.push(set);
            }
        }
        self.propagate(&mut grid, deadline)?;
        Ok(grid)
    }

    fn propagate(&mut self, grid: &mut Grid, deadline: Deadline) -> Result<(), OutOfTime> {
        let width = grid.width;
        let mut unvisited = (0..grid.height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let mut changed = Vec::new();
        let mut visits = 0;
        while self.bytes < MAX_SET_BYTES
            && let Some(cell) = changed.pop().or_else(|| unvisited.next())
        {
            visits += 1;
            OutOfTime::check_at_times(deadline, visits)?;
            let Some(support) = grid.get(cell) else { continue };
            for side in Side::ALL {
                let neighbor = across(cell, side);
                let Some(before) = grid.get(neighbor) else { continue };
                let after = self.supported_by(before, side.opposite(), support);
                if after != before {
                    let index = grid.index(neighbor);
                    grid.cells[index] = Some(after);
                    changed.push(neighbor);
                }
            }
        }
        Ok(())
    }

    fn given(&self, cell: (u32, u32)) -> SetId {
        self.constrained.get(&cell).copied().unwrap_or(ALL_TILES)
    }

    /// The tiles of `set` that match, on `side`, some tile of `neighbor`.
    fn supported_by(&mut self, set: SetId, side: Side, neighbor: SetId) -> SetId {
        if let Some(&known) = self.supported.get(&(set, side, neighbor)) {
            return known;
        }
        let tiles = self.tiles;
        let mut offered = vec![false; tiles.color_count()];
        for &tile in self.set(neighbor) {
            offered[usize::from(tiles.color_at(tile, side.opposite()))] = true;
        }
        let result = self.filtered(set, |tile| offered[usize::from(tiles.color_at(tile, side))]);
        self.supported.insert((set, side, neighbor), result);
        self.bytes += 32;
        result
    }

    fn showing(&mut self, set: SetId, side: Side, color: Color) -> SetId {
        let tiles = self.tiles;
        self.filtered(set, |tile| tiles.color_at(tile, side) == color)
    }

    fn filtered(&mut self, set: SetId, keep: impl Fn(TileId) -> bool) -> SetId {
        self.intern(self.set(set).iter().copied().filter(|&tile| keep(tile)).collect())
    }

    fn intern(&mut self, set: Rc<[TileId]>) -> SetId {
        *self.ids.entry(set).or_insert_with_key(|set| {
            self.bytes += 64 + size_of_val(&**set);
            self.sets.push(Rc::clone(set));
            self.sets.len() as SetId - 1
        })
    }
}
