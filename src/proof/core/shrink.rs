//! Shrinks a core by solving again, as the deletion-based extraction of minimal unsatisfiable subsets does.
//!
//! Some items are left out, and the rest is solved. If it still has no tiling, they are dropped. If a single item
//! was left out and a tiling appears, that item is necessary, and stays so however the core shrinks later. The core
//! is minimal once all its items are necessary. These solves are faster without proofs, so only what is left in the
//! end is proved.

use std::time::{Duration, Instant};

use super::part::{Cells, Item, Part, What, Whole};
use super::{Minimality, Traced, trace};
use crate::check::proof::budget::Budget;
use crate::check::proof::{Limits, Refusal, TooLarge};
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Memory, Meter, Reason, Ticks};
use crate::solver::optimized::Solver;
use crate::solver::{Options, Solution};
use crate::wang::{self, Answer, Deadline, Region, Side, TileId, Tiling};

/// The work of each solve in the first round. What that leaves open waits for the next, which has more.
const FIRST_WORK: Ticks = 400_000_000;
const WORK_GROWTH: Ticks = 4;
/// Making and tracing a proof takes about this many times as long as a solve without one.
const PROOF_TIME_FACTOR: u32 = 8;
/// The proof is given up after this many times the work of that solve.
const PROOF_WORK_FACTOR: Ticks = 100;

pub struct Shrinker<'a> {
    whole: &'a Whole<'a>,
    solver: Solver,
    /// The user's options, with the memory that all solves share.
    options: Options,
    memory: &'a Memory,
    /// The last core that was proved.
    pub proved: Traced,
    /// What is left of it, and the time and work that it took to find that this has no tiling.
    part: Part,
    cost: Option<(Duration, Ticks)>,
    necessary: ClaimedMap<Item, ()>,
}

/// What became of a solve without some items.
enum Outcome {
    Dropped,
    Tiled(Tiling),
    OutOfWork,
}

impl<'a> Shrinker<'a> {
    pub fn new(
        whole: &'a Whole,
        proved: Traced,
        options: &Options,
        memory: &'a Memory,
    ) -> Result<Self, TooLarge> {
        let options = Options { shared_memory: Some(memory.clone()), ..options.clone() };
        let (solver, part) = (Solver::new_in(whole.tiles, memory), proved.part.try_clone()?);
        Ok(Self {
            whole,
            solver,
            options,
            memory,
            proved,
            part,
            cost: None,
            necessary: ClaimedMap::new(memory),
        })
    }

    /// Drops pins, or with [`Cells::Chosen`] items of any kind, until none can go or a limit is reached.
    pub fn shrink(&mut self, cells: Cells, deadline: Deadline) -> Result<(), Refusal> {
        let mut work = FIRST_WORK;
        // The core so far holds, so a limit only ends the shrinking.
        while self.open_items(cells).next().is_some() && self.run_round(cells, deadline, work).is_ok() {
            work = work.saturating_mul(WORK_GROWTH);
        }
        let Some((_, work)) = self.cost.take() else { return Ok(()) };
        match self.prove(cells, FIRST_WORK.saturating_add(work.saturating_mul(PROOF_WORK_FACTOR))) {
            Ok(smaller) => self.proved = smaller,
            // What the smaller part needs, the proved one may do without.
            Err(Refusal::TooLarge(_)) => self.necessary.clear(),
            Err(fault) => return Err(fault),
        }
        self.part = self.proved.part.try_clone()?;
        Ok(())
    }

    fn prove(&self, cells: Cells, work: Ticks) -> Result<Traced, Refusal> {
        let region = self.whole.region(&self.part, cells)?;
        let options = Options { proof: true, work: Some(work), ..self.options.clone() };
        let Solution { proof, reason, .. } = self.solver.solve_with(&region, &options);
        let proof = proof
            .ok_or_else(|| TooLarge::from(reason.expect("the solver has refuted this region before")))?;
        let should_stop = || self.options.should_stop();
        let limits = Limits::new(self.memory.clone()).until(&should_stop);
        trace(self.whole, &region, &mut proof.as_bytes(), &Budget::new(&limits))
    }

    pub fn minimality(&self) -> Minimality {
        match [Cells::Chosen, Cells::All].map(|cells| self.open_items(cells).next().is_none()) {
            [true, _] => Minimality::Minimal,
            [false, true] if self.part.iter().any(|item| item.what == What::Pin) => Minimality::Pins,
            [false, _] => Minimality::Unknown,
        }
    }

    /// The items of the core that could be dropped, and are not known to be necessary.
    fn open_items(&self, cells: Cells) -> impl Iterator<Item = Item> {
        let may_go = move |item: &Item| cells == Cells::Chosen || item.what == What::Pin;
        self.part.iter().copied().filter(may_go).filter(|item| !self.necessary.contains_key(item))
    }

    /// Tries each open item. It takes more at a time after two successes in a row, and fewer after a failure.
    fn run_round(&mut self, cells: Cells, deadline: Deadline, work: Ticks) -> Result<(), TooLarge> {
        let mut waiting = ClaimedVec::collect(self.open_items(cells), self.memory)?;
        let mut count = waiting.len().div_ceil(2);
        let mut was_dropped = false;
        while !waiting.is_empty() {
            let rest = waiting.len().saturating_sub(count);
            let left_out = &waiting[rest..];
            let outcome = self.solve_without(left_out, cells, deadline, work)?;
            let is_dropped = matches!(outcome, Outcome::Dropped);
            match (outcome, left_out) {
                (Outcome::Dropped, _) => count = left_out.len() * if was_dropped { 2 } else { 1 },
                (Outcome::Tiled(tiling), &[item]) => self.rotate(item, tiling, cells)?,
                (Outcome::OutOfWork, [_]) => waiting.truncate(rest),
                _ => count = left_out.len() / 2,
            }
            was_dropped = is_dropped;
            waiting
                .retain(|item| !self.necessary.contains_key(item) && self.part.binary_search(item).is_ok());
        }
        Ok(())
    }

    fn solve_without(
        &mut self,
        left_out: &[Item],
        cells: Cells,
        deadline: Deadline,
        work: Ticks,
    ) -> Result<Outcome, TooLarge> {
        let time_for_proof = self.cost.map_or(Duration::ZERO, |(time, _)| time * PROOF_TIME_FACTOR);
        let deadline = deadline
            .remaining()
            .map_or(deadline, |left| Deadline::after(left.saturating_sub(time_for_proof)));
        // Each drop makes the rest harder to refute.
        let work = self.cost.map_or(work, |(_, last)| work.max(last.saturating_mul(WORK_GROWTH)));
        let options = Options { deadline, work: Some(work), proof: false, ..self.options.clone() };
        options.should_stop().map_or(Ok(()), Err)?;
        let stays = |item: &Item| {
            [*item, Item::cell(item.position())].iter().all(|it| left_out.binary_search(it).is_err())
        };
        let rest = ClaimedVec::collect(self.part.iter().copied().filter(stays), self.memory)?;
        let region = self.whole.region(&rest, cells)?;
        let started = Instant::now();
        let Solution { answer, reason, statistics, .. } = self.solver.solve_with(&region, &options);
        match (answer, reason) {
            (Answer::Sat(tiling), _) => {
                wang::verify(self.whole.tiles, &region, &tiling).expect("the solver's tiling is valid");
                Ok(Outcome::Tiled(tiling))
            }
            (Answer::Unsat, _) => {
                (self.part, self.cost) = (rest, Some((started.elapsed(), statistics.total().ticks)));
                Ok(Outcome::Dropped)
            }
            (Answer::Unknown, Some(Reason::Work)) => Ok(Outcome::OutOfWork),
            (Answer::Unknown, reason) => Err(reason.unwrap_or(Reason::NoMethod).into()),
        }
    }

    /// Marks `item` as necessary, given a tiling without it, and finds more such items without solving.
    ///
    /// The tiling is valid but for one cell. Put any tile there: if that breaks just one constraint, or the match
    /// with just one neighbour, then that constraint or neighbour is necessary too, and the search goes on from the
    /// neighbour. This is recursive model rotation (Belov and Marques-Silva, 2011).
    fn rotate(&mut self, item: Item, mut tiling: Tiling, cells: Cells) -> Result<(), TooLarge> {
        let (region, start) = (self.whole.region(&self.part, cells)?, item.position());
        self.necessary.insert(item, ())?;
        self.necessary.insert(Item::cell(start), ())?;
        // Each entry is a cell, the tile that it had, and the tiles that are still to be tried there.
        let all_tiles = 0..self.whole.tiles.len() as TileId;
        let mut path = ClaimedVec::collect([(start, None, all_tiles.clone())], self.memory)?;
        let mut meter = Meter::unlimited(&self.options);
        while let Some((cell @ (x, y), original, untried)) =
            path.last_mut().map(|(cell, tile, rest)| (*cell, *tile, rest))
        {
            meter.spend(200)?;
            let Some(tile) = untried.next() else {
                tiling.set(x, y, original);
                path.pop();
                continue;
            };
            tiling.set(x, y, Some(tile));
            if let Some(broken) = self.only_fault(&region, &tiling, cell)
                && self.necessary.insert(broken, ())?.is_none()
                && broken.is_cell()
            {
                path.push((broken.position(), tiling.get(broken.x, broken.y), all_tiles.clone()))?;
            }
        }
        Ok(())
    }

    /// The constraint or neighbour that the tile of `cell` disagrees with, if there is just one.
    fn only_fault(&self, region: &Region, tiling: &Tiling, cell @ (x, y): (u32, u32)) -> Option<Item> {
        let (part, tiles, tile) = (&self.part, self.whole.tiles, tiling.get(x, y)?);
        let own = part[part.partition_point(|&item| item < Item::cell(cell))..].iter().copied();
        let broken =
            own.take_while(|item| item.position() == cell).filter(|&item| !self.whole.allows(item, tile));
        let mismatched = Side::ALL.into_iter().filter_map(|side| {
            let neighbor = region.neighbor(x, y, side)?;
            let facing = tiling.get(neighbor.0, neighbor.1).expect("every other cell has a tile");
            (tiles.color_at(facing, side.opposite()) != tiles.color_at(tile, side))
                .then_some(Item::cell(neighbor))
        });
        let mut faults = broken.chain(mismatched);
        faults.next().filter(|_| faults.next().is_none())
    }
}
