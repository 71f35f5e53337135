//! Every way to tile a block, and those of them that can be continued.

use rustc_hash::FxHashMap;

use crate::limits::Ticks;
use crate::pieces::number_of;
use crate::solver::turn::Turn;
use crate::wang::{Color, NO_TILE, Side, TileId, TileSet};

const TICKS_PER_STEP: Ticks = 10;

/// A block's size, and for each position, row by row, whether it is a cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Outline {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<bool>,
}

/// The tiles for each north and west colour, by their [`corner_key`].
pub type Corners = FxHashMap<u64, Vec<TileId>>;

/// `None` is any colour.
fn corner_key(corner: [Option<Color>; 2]) -> u64 {
    let [north, west] = corner.map(|color| color.map_or(0, |color| u64::from(color) + 1));
    north << 32 | west
}

pub fn corners(tiles: &TileSet) -> Corners {
    let mut corners = Corners::default();
    for (tile, &[north, _, _, west]) in (0..).zip(tiles.tiles()) {
        for corner in [[Some(north), Some(west)], [Some(north), None], [None, Some(west)], [None, None]] {
            corners.entry(corner_key(corner)).or_default().push(tile);
        }
    }
    corners
}

pub struct Patterns {
    width: usize,
    area: usize,
    /// Each pattern, row by row.
    tiles: Vec<TileId>,
    /// For each pattern and side, a number for all of it but the line on the opposite side. Two patterns
    /// can lie one step apart if their facing parts are equal.
    parts: Vec<[u32; 4]>,
}

impl Patterns {
    /// `None` if there are more than `most` of some first few cells.
    pub fn list(
        tiles: &TileSet,
        corners: &Corners,
        outline: &Outline,
        most: usize,
        turn: &mut Turn<'_>,
    ) -> Option<Self> {
        let (width, area) = (outline.width, outline.cells.len());
        let mut patterns = Self { width, area, tiles: Vec::new(), parts: Vec::new() };
        let (mut laid, mut untried, mut visits) = (Vec::new(), Vec::<&[TileId]>::new(), vec![0; area + 1]);
        let west_of: Vec<_> = (0..area).map(|cell| (cell % width > 0).then(|| cell - 1)).collect();
        loop {
            let cell = laid.len();
            turn.charge(TICKS_PER_STEP);
            visits[cell] += 1;
            if visits[cell] > if cell == area { most } else { 8 * most } {
                return None;
            }
            let shown = |neighbor: Option<usize>, side: Side| {
                Some(tiles.tiles().get(usize::from(laid[neighbor?]))?[side as usize])
            };
            untried.push(match outline.cells.get(cell) {
                None => {
                    patterns.tiles.extend_from_slice(&laid);
                    &[]
                }
                Some(false) => &[NO_TILE],
                Some(true) => {
                    let corner =
                        [shown(cell.checked_sub(width), Side::South), shown(west_of[cell], Side::East)];
                    corners.get(&corner_key(corner)).map_or(&[], Vec::as_slice)
                }
            });
            let tile = loop {
                let Some(choices) = untried.last_mut() else { return Some(patterns) };
                match choices.split_off_first() {
                    Some(&tile) => break tile,
                    None => drop((untried.pop(), laid.pop())),
                }
            };
            laid.push(tile);
        }
    }

    pub fn len(&self) -> usize {
        self.tiles.len() / self.area
    }

    pub fn get(&self, pattern: usize) -> &[TileId] {
        &self.tiles[pattern * self.area..][..self.area]
    }

    /// The patterns that are left after a round of trimming for each step of `room`, where a round drops
    /// those that no other continues towards a side. A side takes part in as many of the last rounds as it has room.
    pub fn trimmed(&mut self, room: [u32; 4], turn: &mut Turn<'_>) -> Vec<usize> {
        let mut left: Vec<usize> = (0..self.len()).collect();
        let rounds = room.into_iter().max().unwrap_or(0);
        if rounds > 0 && self.parts.is_empty() {
            self.number_parts(turn);
        }
        for round in (0..rounds).rev() {
            turn.charge(TICKS_PER_STEP * left.len() as Ticks);
            let mut is_offered = vec![[false; 4]; 2 * self.len()];
            for &pattern in &left {
                (0..4).for_each(|side| is_offered[self.parts[pattern][side] as usize][side] = true);
            }
            let continues = |pattern: usize, side: Side| {
                is_offered[self.parts[pattern][side as usize] as usize][side.opposite() as usize]
            };
            left.retain(|&pattern| {
                Side::ALL.into_iter().all(|side| room[side as usize] <= round || continues(pattern, side))
            });
        }
        left
    }

    fn number_parts(&mut self, turn: &mut Turn<'_>) {
        let (width, height) = (self.width, self.area / self.width);
        turn.charge(self.len() as Ticks * (60 + 2 * self.area as Ticks));
        let by_columns: Vec<usize> =
            (0..self.area).map(|cell| cell % height * width + cell / height).collect();
        let mut transposed = Vec::with_capacity(self.tiles.len());
        for pattern in self.tiles.chunks(self.area) {
            transposed.extend(by_columns.iter().map(|&cell| pattern[cell]));
        }
        let mut numbers: [FxHashMap<&[TileId], u32>; 2] = Default::default();
        let parts = self.tiles.chunks(self.area).zip(transposed.chunks(self.area)).map(|(rows, columns)| {
            let parts = [
                &rows[..self.area - width],
                &columns[height..],
                &rows[width..],
                &columns[..self.area - height],
            ];
            std::array::from_fn(|side| number_of(&mut numbers[side % 2], parts[side]))
        });
        self.parts = parts.collect();
    }
}
