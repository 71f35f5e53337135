//! Every way to tile a block, and those of them that can go on beyond its sides.

use crate::check::proof::TooLarge;
use crate::check::proof::budget::Budget;
use crate::check::proof::layout::{HOLE, Kind};
use crate::collections::{ClaimedMap, ClaimedVec, Interner};
use crate::wang::{Side, Tile};

/// What a step of the listing counts as, so that a block with too many patterns is refused in seconds.
const WORK_PER_STEP: usize = 32;

/// A block's width, and the kind of each position, row by row. Only the holes matter.
#[derive(Clone, Copy)]
pub struct Outline<'a> {
    pub width: usize,
    pub kinds: &'a [Kind],
}

impl Outline<'_> {
    /// The positions along a side, from the west or the north.
    pub fn along(&self, side: Side) -> impl Iterator<Item = usize> + Clone + use<> {
        let (width, area) = (self.width, self.kinds.len());
        match side {
            Side::North => (0..width).step_by(1),
            Side::East => (width - 1..area).step_by(width),
            Side::South => (area - width..area).step_by(1),
            Side::West => (0..area).step_by(width),
        }
    }
}

pub struct Patterns {
    area: usize,
    /// The patterns end to end, each as the number of the tile at each position. A hole has 0.
    tiles: ClaimedVec<u16>,
    /// For each pattern and side, a number for what is left of it without the line on the opposite side.
    overlaps: ClaimedVec<[u32; 4]>,
}

impl Patterns {
    /// Lays the tiles a cell at a time, in every way that matches to the north and the west.
    pub fn list(tiles: &[Tile], outline: &Outline, budget: &Budget) -> Result<Self, TooLarge> {
        let (width, area) = (outline.width, outline.kinds.len());
        // By the colours that the north and the west demand, if any.
        let (memory, mut fitting) = (budget.memory, ClaimedMap::new(budget.memory));
        for (number, &[north, _, _, west]) in (0..).zip(tiles) {
            for demands in [(None, None), (Some(north), None), (None, Some(west)), (Some(north), Some(west))]
            {
                fitting.entry(demands)?.or_insert_with(|| ClaimedVec::new(memory)).push(number)?;
            }
        }
        let mut patterns = Self { area, tiles: ClaimedVec::new(memory), overlaps: ClaimedVec::new(memory) };
        budget.spend(WORK_PER_STEP * tiles.len())?;
        patterns.extend(&mut Vec::new(), budget, &|laid| {
            let position = laid.len();
            let shown = |neighbor: Option<usize>, side: Side| {
                neighbor
                    .filter(|&at| outline.kinds[at] != HOLE)
                    .map(|at| tiles[usize::from(laid[at])][side as usize])
            };
            let north = shown(position.checked_sub(width), Side::South);
            let west = shown((position % width > 0).then(|| position - 1), Side::East);
            if outline.kinds[position] != HOLE {
                fitting.get(&(north, west)).map_or(&[], |numbers| numbers)
            } else {
                &[0]
            }
        })?;
        patterns.number_overlaps(outline, budget)?;
        Ok(patterns)
    }

    fn extend<'a>(
        &mut self,
        laid: &mut Vec<u16>,
        budget: &Budget,
        choices: &impl Fn(&[u16]) -> &'a [u16],
    ) -> Result<(), TooLarge> {
        budget.spend(WORK_PER_STEP)?;
        if laid.len() == self.area {
            budget.spend(WORK_PER_STEP * self.area)?;
            return Ok(self.tiles.extend_from_slice(laid)?);
        }
        for &tile in choices(laid) {
            laid.push(tile);
            self.extend(laid, budget, choices)?;
            laid.pop();
        }
        Ok(())
    }

    fn number_overlaps(&mut self, outline: &Outline, budget: &Budget) -> Result<(), TooLarge> {
        self.overlaps = ClaimedVec::zeroed(self.len(), budget.memory)?;
        let mut overlap = Vec::new();
        for sides in [[Side::North, Side::South], [Side::East, Side::West]] {
            let mut numbers = Interner::new(budget.memory);
            for side in sides {
                let is_kept =
                    |&position: &usize| outline.along(side.opposite()).all(|other| other != position);
                let kept: Vec<usize> = (0..self.area).filter(is_kept).collect();
                for (pattern, overlaps) in self.tiles.chunks(self.area).zip(&mut self.overlaps) {
                    budget.pass(50 + 2 * self.area)?;
                    overlap.clear();
                    overlap.extend(kept.iter().map(|&position| pattern[position]));
                    overlaps[side as usize] = numbers.intern(&overlap)?;
                }
            }
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.tiles.len() / self.area
    }

    pub fn tile(&self, pattern: usize, position: usize) -> usize {
        self.tiles[pattern * self.area + position].into()
    }

    /// The patterns that may lie in a block beyond whose sides there are `room` more lines of cells.
    ///
    /// After the round for a distance, what is left includes every pattern that a tiling shows in
    /// that room within so many steps of the block: one more step shows one that the round before has left.
    pub fn trimmed(&self, room: [u32; 4], budget: &Budget) -> Result<ClaimedVec<usize>, TooLarge> {
        let mut left = ClaimedVec::collect(0..self.len(), budget.memory)?;
        let overlap = |pattern: usize, side: usize| self.overlaps[pattern][side] as usize;
        for distance in (0..room.into_iter().fold(0, u32::max)).rev() {
            budget.spend(self.len() + 4 * left.len())?;
            let mut is_offered = ClaimedVec::<[bool; 4]>::zeroed(2 * self.len(), budget.memory)?;
            for &pattern in &left {
                (0..4).for_each(|side| is_offered[overlap(pattern, side)][side ^ 2] = true);
            }
            left.retain(|&pattern| {
                (0..4).all(|side| room[side] <= distance || is_offered[overlap(pattern, side)][side])
            });
        }
        Ok(left)
    }
}
