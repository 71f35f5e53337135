//! Every tiling of a region, one at a time.

use super::grid::{Grid, Periods, TileTable};
use super::search::{NodeId, Search};
use super::team::SLICE;
use crate::wang::{Deadline, Region, Tiling};

/// The iterator of [`Solver::tilings`](super::Solver::tilings). It yields each tiling once.
#[derive(Debug)]
pub struct Tilings<'a> {
    /// Gone once the last tiling is out.
    grid: Option<(Grid<'a>, Search<'a>)>,
    /// The tile of each node in the last tiling, if there was one.
    tiles: Option<Vec<usize>>,
    deadline: Deadline,
    gave_up: bool,
}

impl<'a> Tilings<'a> {
    pub(super) fn new(table: &'a TileTable<'a>, region: &'a Region) -> Self {
        let grid = table.can_hold(region).then(|| Grid::new(table, region, Periods::none(region)));
        Self { gave_up: grid.is_none(), grid, tiles: None, deadline: Deadline::NEVER }
    }

    /// Ends the listing at `deadline`.
    #[must_use]
    pub fn until(self, deadline: Deadline) -> Self {
        Self { deadline, ..self }
    }

    /// Whether the listing ended early: at its deadline, or because the region has more than
    /// [`MAX_SEARCHED_CELLS`](super::MAX_SEARCHED_CELLS) positions.
    pub fn gave_up(&self) -> bool {
        self.gave_up
    }
}

/// Steps to the next choice among tiles that differ only on sides without a neighbour, or not at all.
fn choose_next_tiles(search: &Search<'_>, tiles: &mut [usize]) -> bool {
    (0..).zip(tiles).any(|(node, tile)| {
        let next = search.tuple_from(node, *tile + 1);
        *tile = next.unwrap_or_else(|| search.chosen_tuple(node));
        next.is_some()
    })
}

impl Iterator for Tilings<'_> {
    type Item = Tiling;

    fn next(&mut self) -> Option<Tiling> {
        loop {
            let (grid, search) = self.grid.as_mut()?;
            if self.deadline.has_passed() {
                (self.grid, self.gave_up) = (None, true);
                return None;
            }
            let found = match &mut self.tiles {
                Some(tiles) => choose_next_tiles(search, tiles),
                None => match search.run(SLICE) {
                    Some(found) => found,
                    None => continue,
                },
            };
            if found {
                let first_tiles =
                    || (0..search.node_count() as NodeId).map(|node| search.chosen_tuple(node)).collect();
                let tiles = self.tiles.get_or_insert_with(first_tiles);
                return Some(grid.tiling(|node| tiles[node as usize]));
            }
            self.tiles = None;
            if !search.take_next_path() {
                self.grid = None;
            }
        }
    }
}
