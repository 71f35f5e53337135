//! Augmenting paths: mending the mismatches of a draft by moving each along a chain of cells. Answers SAT or UNSAT.
//!
//! **The idea.** Lay a tile in every cell, whether it matches or not ([`draft`]). A cell can often take another tile that
//! mends a mismatch on one side and differs on just one other side. The mismatch has then moved on by one cell. A
//! breadth-first search ([`forest`]) finds a chain of such moves at whose end the mismatch vanishes.
//!
//! For example, in a row of dominoes with an unpaired cell at each end, `a BB CC d`, every domino shifts by one:
//! `AA BB DD`. For dominoes and ice this is the augmenting path of matching and flow theory, and for wires it is maze
//! routing. The first try on a draft searches from all mismatches at once while that mends any, and then from one at a
//! time. Later tries search from one at a time.
//!
//! **Why it is right.** A path never leaves a new mismatch, so the draft is a tiling once its own mismatches are gone.
//! The first mismatch of a draft that has no path is used to build a [`cut`], which is checked before it counts as a
//! refutation. For dominoes it always finds a tiling or a cut, unless an axis of odd length wraps. For other tiles it may
//! find neither, and then tries again in another order, or with another draft.
//!
//! **Source.** Berge (1957) for augmenting paths, and Lee (1961) for maze routing. For many searches at once, Azad,
//! Buluç and Pothen, *Computing maximum cardinality matchings in parallel on bipartite graphs via tree-grafting* (2017).

mod cut;
mod draft;
mod forest;

use draft::{Draft, HalfEdge};
use forest::Forest;

use crate::collections::ClaimedVec;
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::model::{CellRules, Outcome, Task, TileLists, Worker};
use crate::solver::random::mix;
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{Side, Tile, TileId};

const TICKS_PER_CELL: Ticks = 30;
const TICKS_PER_MISMATCH: Ticks = 30;

pub(crate) struct Augmenting<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    attempt: Option<Box<Attempt<'a>>>,
    /// The drafts so far, and those of them on which most mismatches could not be mended.
    drafts: u64,
    hopeless_drafts: u64,
}

/// The tries on one first draft.
struct Attempt<'a> {
    draft: Draft<'a>,
    forest: Forest,
    stage: Stage,
    background: Option<TileId>,
    by_corner: TileLists,
    /// The draft as it was laid, to which each try goes back.
    first_tiles: ClaimedVec<TileId>,
    /// Its mismatches. Those that a try could not mend come first in the next.
    mismatches: ClaimedVec<HalfEdge>,
    /// Those that may be left in this try, the next one last.
    open: ClaimedVec<HalfEdge>,
    tries: u64,
    /// The number of mismatches that this try could not mend.
    failures: usize,
    /// The work on this draft so far, with laying it and all its tries.
    spent: Ticks,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Laying,
    /// A search from all open mismatches is under way.
    Together,
    /// A search from this one is, if there is one.
    Alone(Option<HalfEdge>),
}

impl<'a> Augmenting<'a> {
    /// `None` if the region has no pins and no prescribed colours, or if a cell is its own neighbour.
    pub fn new(task: Task<'a>, shared: &'a Shared) -> Option<Self> {
        let applies = task.region.prescribes_anything() && !task.is_thin();
        applies.then_some(Self { task, shared, attempt: None, drafts: 0, hopeless_drafts: 0 })
    }

    /// Every second draft starts from one background tile that matches itself on both axes. The tile that agrees with
    /// most of the first 16 runs of prescribed colours is chosen.
    fn background(&self) -> Option<TileId> {
        let (tiles, edges) = (self.task.tiles.tiles(), self.task.region.edges());
        let plain = (0..).zip(tiles).filter(|(_, [north, east, south, west])| north == south && east == west);
        let agreement = |colors: &Tile| {
            edges.iter().take(16).filter(|run| colors[run.side as usize] == run.color).count()
        };
        let rank = |&(tile, colors): &(TileId, &Tile)| (agreement(colors), mix(self.drafts, tile.into()));
        plain.max_by_key(rank).map(|(tile, _)| tile).filter(|_| self.drafts.is_multiple_of(2))
    }

    fn begin(&mut self, turn: &mut Turn<'_>) -> Result<Box<Attempt<'a>>, Reason> {
        let (task, positions) = (self.task, self.task.region.positions() as usize);
        let (mut draft, background) = (Draft::new(task, turn)?, self.background());
        draft.clear(turn)?;
        turn.charge(TileLists::cost(task.tiles));
        self.drafts += 1;
        Ok(Box::new(Attempt {
            draft,
            forest: Forest::new(positions, task.memory)?,
            stage: Stage::Laying,
            background,
            by_corner: TileLists::new(task.tiles, TileLists::CORNERS, self.drafts - 1, task.memory)?,
            first_tiles: ClaimedVec::with_capacity(positions, task.memory)?,
            mismatches: ClaimedVec::new(task.memory),
            open: ClaimedVec::new(task.memory),
            tries: 0,
            failures: 0,
            spent: 0,
        }))
    }
}

impl Attempt<'_> {
    fn step(&mut self, seed: u64, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let seed = mix(seed, self.tries);
        match self.stage {
            Stage::Laying => return self.lay(turn),
            Stage::Together if !self.forest.grow(&mut self.draft, seed, turn)? => {}
            Stage::Together if self.forest.paths > 0 => self.search_together(turn)?,
            Stage::Together => self.stage = Stage::Alone(None),
            Stage::Alone(Some(_)) if !self.forest.grow(&mut self.draft, seed, turn)? => {}
            Stage::Alone(Some(mismatch)) => {
                self.stage = Stage::Alone(None);
                if self.forest.paths == 0 {
                    (self.failures, turn.conflicts) = (self.failures + 1, turn.conflicts + 1);
                    // If the tiles are of a kind whose cuts are proofs, the first failure gives one.
                    if (self.tries, self.failures) == (0, 1) {
                        return Ok(cut::refute(&mut self.draft, mismatch, turn)?.unwrap_or(Outcome::Paused));
                    }
                }
            }
            Stage::Alone(None) => return self.search_from_next(turn),
        }
        Ok(Outcome::Paused)
    }

    /// Lays more of the draft, and notes its mismatches.
    fn lay(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let width = self.draft.task.region.width();
        while self.first_tiles.len() < self.draft.tiles.len() {
            if turn.is_out() {
                return Ok(Outcome::Paused);
            }
            let cell = self.first_tiles.len();
            let (x, y) = (cell as u32 % width, cell as u32 / width);
            if !self.draft.lay((x, y), self.background, &self.by_corner, turn) {
                return Ok(Outcome::Refuted(self.draft.task.proof_by_propagation()));
            }
            self.first_tiles.push_reserved(self.draft.tiles[cell]);
            let halves = Side::ALL.into_iter().map(|side| HalfEdge { x, y, side });
            self.mismatches.extend(halves.filter(|&half| self.draft.is_mismatched(half)))?;
        }
        self.open.extend(self.mismatches.iter().rev().copied())?;
        self.search_together(turn)?;
        Ok(Outcome::Paused)
    }

    fn search_together(&mut self, turn: &mut Turn<'_>) -> Result<(), Reason> {
        self.open.retain(|&mismatch| self.draft.is_mismatched(mismatch));
        self.forest.clear();
        for &mismatch in self.open.iter().rev() {
            turn.spend(TICKS_PER_MISMATCH)?;
            self.forest.plant(&self.draft, mismatch)?;
        }
        self.stage = Stage::Together;
        Ok(())
    }

    fn search_from_next(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        turn.charge(TICKS_PER_MISMATCH);
        let Some(mismatch) = self.open.pop() else { return self.end_try(turn) };
        if self.draft.is_mismatched(mismatch) {
            self.forest.clear();
            self.forest.plant(&self.draft, mismatch)?;
            self.stage = Stage::Alone(Some(mismatch));
        }
        Ok(Outcome::Paused)
    }

    /// Ends with the tiling if no mismatch is left, and else begins the next try.
    fn end_try(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        turn.spend(
            TICKS_PER_MISMATCH * self.mismatches.len() as Ticks + self.first_tiles.len() as Ticks / 8,
        )?;
        let those_that_are = |is_left: bool| {
            let draft = &self.draft;
            self.mismatches.iter().copied().filter(move |&mismatch| draft.is_mismatched(mismatch) == is_left)
        };
        if those_that_are(true).next().is_none() {
            return Ok(self.tiling()?);
        }
        self.mismatches =
            ClaimedVec::collect(those_that_are(true).chain(those_that_are(false)), self.open.memory())?;
        self.open.extend(self.mismatches.iter().rev().copied())?;
        self.draft.tiles.copy_from_slice(&self.first_tiles);
        (self.tries, self.failures) = (self.tries + 1, 0);
        Ok(Outcome::Paused)
    }

    fn tiling(&self) -> Result<Outcome, OutOfMemory> {
        let mut tiling = self.draft.task.blank_tiling(Layout::Rows)?;
        with_cells!(&mut tiling.cells, cells => {
            cells.iter_mut().zip(&self.draft.tiles).for_each(|(cell, &tile)| *cell = Cell::from_tile(tile));
        });
        Ok(Outcome::Tiled(tiling))
    }

    /// The mismatches that this try has come to, mended or not.
    fn dealt_with(&self) -> usize {
        if self.stage == Stage::Laying { 0 } else { self.mismatches.len() - self.open.len() }
    }
}

impl Worker for Augmenting<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let mut attempt = self.attempt.take().map_or_else(|| self.begin(turn), Ok)?;
        let (before, tuning) = (turn.spent(), &self.task.tuning.augmenting);
        let outcome = attempt.step(self.drafts, turn)?;
        attempt.spent += turn.spent() - before;
        if attempt.failures > 0
            && attempt.open.is_empty()
            && attempt.dealt_with() >= tuning.mended_per_failure * attempt.failures
        {
            self.shared.has_bottleneck.set(true);
        }
        if 2 * attempt.failures > attempt.dealt_with() + tuning.most_behind {
            self.hopeless_drafts += 1;
        } else if attempt.tries <= tuning.tries_per_draft * self.drafts {
            self.attempt = Some(attempt);
        }
        let has_tried_enough =
            self.hopeless_drafts >= tuning.most_hopeless_drafts || self.drafts >= tuning.most_drafts;
        let gives_up = matches!(outcome, Outcome::Paused) && self.attempt.is_none() && has_tried_enough;
        Ok(if gives_up { Outcome::Exhausted } else { outcome })
    }

    fn outlook(&self) -> Outlook {
        let is_unbeaten =
            |attempt: &&Attempt<'_>| self.drafts <= 2 && attempt.tries == 0 && attempt.failures == 0;
        match self.attempt.as_deref().filter(is_unbeaten) {
            // The estimate extrapolates from the mismatches mended so far. The last paths are the longest, so it is
            // never less than the work already done.
            Some(attempt) if attempt.dealt_with() > 1 && attempt.stage == Stage::Together => {
                let left = attempt.open.len() as f64 / attempt.dealt_with() as f64;
                Outlook::OnCourse { remaining: (attempt.spent as f64 * left.max(1.0)) as Ticks }
            }
            Some(attempt) if attempt.dealt_with() > attempt.open.len() => Outlook::Promising,
            _ if self.hopeless_drafts >= 2 => Outlook::Unlikely,
            _ => Outlook::Probing,
        }
    }

    fn next_step(&self) -> Ticks {
        let (region, tiles) = (self.task.region, self.task.tiles);
        let first_draft =
            CellRules::cost(region) + TICKS_PER_CELL * region.positions() + 2 * TileLists::cost(tiles);
        if self.attempt.is_some() { 0 } else { first_draft }
    }
}
