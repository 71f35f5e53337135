//! The colours that each edge may still have, narrowed by arc consistency on the cells.
//!
//! Invariant: every tiling of the board that meets the current assumptions has, on each edge, a
//! colour of that edge's domain.

use super::TooLarge;
use super::board::Board;
use super::budget::Budget;
use super::layout::HOLE;
use super::observer::{Cause, Colors, Observer};
use super::set::Set;
use super::support::{Revision, Supports};
use super::window::{Cell, Edge};
use crate::collections::ClaimedVec;

/// Why propagation stopped early.
#[derive(Debug)]
pub enum Stop {
    /// An edge has no colour left.
    Conflict,
    /// A limit was reached. It is boxed, so that the results of the inner loops stay small.
    Limit(Box<TooLarge>),
}

impl<Limit: Into<TooLarge>> From<Limit> for Stop {
    #[cold]
    fn from(limit: Limit) -> Self {
        Self::Limit(Box::new(limit.into()))
    }
}

pub struct Network<'a, const W: usize> {
    board: &'a Board,
    budget: &'a Budget<'a>,
    pub observer: Option<&'a mut dyn Observer>,
    pub domains: ClaimedVec<Set<W>>,
    /// The cells that agree with their edges. Holes never do, so that nothing wakes them.
    asleep: ClaimedVec<bool>,
    /// The cells to revise, and those that are being revised.
    woken: ClaimedVec<Cell>,
    wave: ClaimedVec<Cell>,
    /// Each narrowed edge with its domain before, unless `is_recording` is off.
    pub trail: ClaimedVec<(Edge, Set<W>)>,
    pub is_recording: bool,
    supports: Supports<'a, W>,
}

impl<'a, const W: usize> Network<'a, W> {
    pub fn new(
        board: &'a Board,
        budget: &'a Budget,
        observer: Option<&'a mut dyn Observer>,
    ) -> Result<Self, TooLarge> {
        let (positions, memory) = (board.kinds.len(), budget.memory);
        let (mut domains, all) =
            (ClaimedVec::with_capacity(2 * positions, memory)?, Set::below(board.colors));
        for _ in 0..positions {
            budget.pass(2 * W)?;
            domains.extend([all; 2])?;
        }
        Ok(Self {
            board,
            budget,
            observer,
            domains,
            asleep: ClaimedVec::zeroed(positions, memory)?,
            woken: ClaimedVec::new(memory),
            wave: ClaimedVec::new(memory),
            trail: ClaimedVec::new(memory),
            is_recording: false,
            supports: Supports::new(board, budget)?,
        })
    }

    /// Revises every cell until none changes. Scans from each corner in turn do most of that in the
    /// order of memory, and only the last keeps a list of the cells that it wakes.
    pub fn start(&mut self) -> Result<(), Stop> {
        for (is_upward, is_westward) in [(false, true), (true, false), (true, true)] {
            self.scan(is_upward, is_westward, false)?;
        }
        self.scan(false, false, true)
    }

    fn scan(&mut self, is_upward: bool, is_westward: bool, is_last: bool) -> Result<(), Stop> {
        let (window, mut last) = (self.board.window, Revision::OF_HOLE);
        for row in 0..window.y.len {
            let first = window.cell(0, if is_upward { window.y.len - 1 - row } else { row });
            for column in 0..window.x.len {
                self.budget.pass(8 * W)?;
                let cell = first + if is_westward { window.x.len - 1 - column } else { column };
                if self.asleep[cell as usize] || self.board.kind(cell) == HOLE {
                    continue;
                }
                self.revise(cell, &mut last)?;
                self.asleep[cell as usize] = true;
                while is_last && !self.is_asleep() {
                    self.revise_woken()?;
                }
                self.woken.clear();
            }
        }
        Ok(())
    }

    pub fn is_asleep(&self) -> bool {
        self.woken.is_empty()
    }

    /// Revises the cells that are awake now. Where one wakes just one other, as along a wire, it goes on there.
    pub fn revise_woken(&mut self) -> Result<(), Stop> {
        self.wave.clear();
        std::mem::swap(&mut self.wave, &mut self.woken);
        let mut last = Revision::OF_HOLE;
        for index in 0..self.wave.len() {
            let waiting = self.woken.len();
            let mut next = Some(self.wave[index]);
            while let Some(cell) = next {
                self.budget.pass(8 * W)?;
                let revised = self.revise(cell, &mut last);
                self.asleep[cell as usize] = true;
                revised?;
                next = if self.woken.len() == waiting + 1 { self.woken.pop() } else { None };
            }
        }
        Ok(())
    }

    /// Leaves each edge of a cell only the colours of the tiles that fit all four. `last` is a
    /// revision that may well be the same.
    #[inline(always)]
    fn revise(&mut self, cell: Cell, last: &mut Revision<W>) -> Result<(), Stop> {
        let [north, east, south, west] = self.board.window.around(cell);
        let edges = [2 * cell, 2 * east + 1, 2 * south, 2 * cell + 1];
        let domains: [Set<W>; 4] = std::array::from_fn(|side| self.domains[edges[side] as usize]);
        let kind = self.board.kind(cell);
        if !last.is_for(kind, &domains) {
            *last = *self.supports.revision(kind, &domains)?;
        }
        self.apply(cell, north, edges[0], &domains[0], &last.supported[0])?;
        self.apply(cell, east, edges[1], &domains[1], &last.supported[1])?;
        self.apply(cell, south, edges[2], &domains[2], &last.supported[2])?;
        self.apply(cell, west, edges[3], &domains[3], &last.supported[3])
    }

    #[inline(always)]
    fn apply(
        &mut self,
        cell: Cell,
        across: Cell,
        edge: Edge,
        before: &Set<W>,
        after: &Set<W>,
    ) -> Result<(), Stop> {
        if before != after {
            self.replace(edge, before, after, Cause::Cell(cell))?;
            self.wake(across)?;
        }
        Ok(())
    }

    /// Leaves an edge only those of its colours that are in `allowed`.
    #[inline]
    pub fn narrow(&mut self, edge: Edge, allowed: &Set<W>, cause: Cause) -> Result<(), Stop> {
        let before = self.domains[edge as usize];
        if !before.is_within(allowed) {
            self.replace(edge, &before, &before.and(allowed), cause)?;
            for (cell, _) in self.board.window.ends(edge) {
                self.wake(cell)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn replace(&mut self, edge: Edge, before: &Set<W>, after: &Set<W>, cause: Cause) -> Result<(), Stop> {
        if let Some(observer) = &mut self.observer {
            observer.narrowed(edge, Colors(&before.without(after).0), cause);
        }
        if after.is_empty() {
            return Err(Stop::Conflict);
        }
        if self.is_recording {
            self.trail.push((edge, *before))?;
        }
        self.domains[edge as usize] = *after;
        Ok(())
    }

    #[inline(always)]
    fn wake(&mut self, cell: Cell) -> Result<(), Stop> {
        if !self.asleep[cell as usize] {
            return Ok(());
        }
        self.asleep[cell as usize] = false;
        Ok(self.woken.push(cell)?)
    }

    /// Takes back all that the trail holds, which began with every cell asleep.
    pub fn undo(&mut self) {
        for (edge, before) in self.trail.drain(..).rev() {
            self.domains[edge as usize] = before;
        }
        for cell in self.wave.drain(..).chain(self.woken.drain(..)) {
            self.asleep[cell as usize] = true;
        }
    }
}
