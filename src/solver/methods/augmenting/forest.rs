//! The breadth-first search for augmenting paths, from any number of mismatches at once.
//!
//! Each mismatch grows a tree of *steps*. A step asks a cell for a new colour on one side. Each move that gives it that
//! colour changes one other side, and so asks the next cell for a new colour in turn. A path ends where that other side
//! is free, or need not change, or ends another mismatch, or meets a step of another tree that the same move satisfies.
//! A cell belongs to only one tree at a time, so the paths of different trees never disturb each other.

use super::draft::{Draft, HalfEdge, Move};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory, Ticks};
use crate::solver::random::mix;
use crate::solver::turn::Turn;
use crate::wang::{Color, NO_TILE, TileId};

const TICKS_PER_STEP: Ticks = 22;
const TICKS_PER_MOVE: Ticks = 7;
const NO_STEP: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Step {
    entry: HalfEdge,
    color: Color,
    tree: u32,
    /// The step before, and the tile that its cell takes if the path goes on to this one.
    previous: u32,
    previous_tile: TileId,
}

pub struct Forest {
    /// In the order in which they are followed.
    steps: ClaimedVec<Step>,
    followed: usize,
    /// Whether each tree has mended its mismatch. Its cells are then free for the others.
    is_done: ClaimedVec<bool>,
    /// For each cell, the number of the last step that reached it. It may be left over from an earlier search.
    last_step: ClaimedVec<u32>,
    /// The paths that this search has found.
    pub paths: usize,
}

impl Forest {
    pub fn new(positions: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        let (steps, is_done) = (ClaimedVec::new(memory), ClaimedVec::new(memory));
        Ok(Self { steps, followed: 0, is_done, last_step: ClaimedVec::zeroed(positions, memory)?, paths: 0 })
    }

    /// Forgets the last search.
    pub fn clear(&mut self) {
        self.steps.clear();
        self.is_done.clear();
        (self.followed, self.paths) = (0, 0);
    }

    /// The step by which a growing tree holds the cell of a half edge, if one does.
    #[inline(always)]
    fn holder(&self, draft: &Draft<'_>, half: HalfEdge) -> Option<u32> {
        let number = self.last_step[draft.cell(half)];
        let step = self.steps.get(number as usize)?;
        ((step.entry.x, step.entry.y) == (half.x, half.y) && !self.is_done[step.tree as usize])
            .then_some(number)
    }

    #[inline(always)]
    fn add(&mut self, draft: &Draft<'_>, step: Step) -> Result<(), OutOfMemory> {
        self.last_step[draft.cell(step.entry)] = self.steps.len() as u32;
        self.steps.push(step)
    }

    /// Begins a tree at a mismatch, unless another tree holds one of its two cells. Either cell may give way.
    pub fn plant(&mut self, draft: &Draft<'_>, mismatch: HalfEdge) -> Result<(), OutOfMemory> {
        let other = draft.facing(mismatch).expect("a mismatch has two cells");
        if self.holder(draft, mismatch).or(self.holder(draft, other)).is_some() {
            return Ok(());
        }
        let tree = self.is_done.len() as u32;
        self.is_done.push(false)?;
        for (entry, facing) in [(mismatch, other), (other, mismatch)] {
            self.add(
                draft,
                Step { entry, color: draft.color(facing), tree, previous: NO_STEP, previous_tile: NO_TILE },
            )?;
        }
        Ok(())
    }

    /// Grows the trees for the rest of the turn, and lays each path as it is found. Returns whether the search is over.
    pub fn grow(
        &mut self,
        draft: &mut Draft<'_>,
        seed: u64,
        turn: &mut Turn<'_>,
    ) -> Result<bool, OutOfMemory> {
        while let Some(&step) = self.steps.get(self.followed) {
            if turn.is_out() {
                return Ok(false);
            }
            if !self.is_done[step.tree as usize] {
                self.follow(draft, step, seed, turn)?;
            }
            self.followed += 1;
        }
        Ok(true)
    }

    #[inline(always)]
    fn follow(
        &mut self,
        draft: &mut Draft<'_>,
        step: Step,
        seed: u64,
        turn: &mut Turn<'_>,
    ) -> Result<(), OutOfMemory> {
        let (number, cell) = (self.followed as u32, draft.cell(step.entry));
        let moves = draft.moves(step.entry, step.color, turn)?;
        turn.charge(TICKS_PER_STEP + TICKS_PER_MOVE * moves.len() as Ticks);
        // Each try begins with other moves, so that it finds other paths of the same length.
        let first = moves.start + (((mix(seed, cell as u64) >> 32) * moves.len() as u64) >> 32) as u32;
        for candidate in (first..moves.end).chain(moves.start..first) {
            let Move { tile, exit, color } = draft.get_move(candidate);
            if !draft.allows(cell, tile) {
                continue;
            }
            let exit = HalfEdge { side: exit, ..step.entry };
            let changed = |&next: &HalfEdge| color != draft.color(exit) && color != draft.color(next);
            let Some(next) = draft.facing(exit).filter(changed) else {
                self.lay_path(draft, number, tile);
                self.paths += 1;
                return Ok(());
            };
            match self.holder(draft, next) {
                None => self.add(
                    draft,
                    Step { entry: next, color, tree: step.tree, previous: number, previous_tile: tile },
                )?,
                Some(other) if self.steps[other as usize].tree == step.tree => {}
                Some(other) => {
                    if let Some(joining) = self.joining_tile(draft, other, next, color, turn)? {
                        self.lay_path(draft, number, tile);
                        self.lay_path(draft, other, joining);
                        self.paths += 1;
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// A tile that satisfies the step numbered `other`, and also has `color` on the side `second_entry` of its cell.
    fn joining_tile(
        &self,
        draft: &mut Draft<'_>,
        other: u32,
        second_entry: HalfEdge,
        color: Color,
        turn: &mut Turn<'_>,
    ) -> Result<Option<TileId>, OutOfMemory> {
        let other = self.steps[other as usize];
        let moves = draft.moves(other.entry, other.color, turn)?.map(|number| draft.get_move(number));
        let mut joining = moves.filter(|found| (found.exit, found.color) == (second_entry.side, color));
        Ok(joining.find(|found| draft.allows(draft.cell(other.entry), found.tile)).map(|found| found.tile))
    }

    /// Gives a step's cell a tile, and each cell back to the tree's mismatch the tile that leads there.
    fn lay_path(&mut self, draft: &mut Draft<'_>, mut number: u32, mut tile: TileId) {
        self.is_done[self.steps[number as usize].tree as usize] = true;
        while let Some(step) = self.steps.get(number as usize) {
            let cell = draft.cell(step.entry);
            draft.tiles[cell] = tile;
            (number, tile) = (step.previous, step.previous_tile);
        }
    }
}
