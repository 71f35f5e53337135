//! The turns of the methods that rest on the solver. This file is all that counting knows of it.

use std::num::NonZeroUsize;
use std::sync::Arc;

use num_bigint::BigUint;

use super::standing::{TICKS_TO_PROPAGATE_CELL, TOO_MANY_CELLS_TO_LIST};
use super::{Ending, Entrant, Race, Turn, TurnOf};
use crate::collections::{ClaimedVec, Interner};
use crate::count::blocks::Blocks;
use crate::count::goal::Goal;
use crate::limits::{Meter, Reason, Ticks};
use crate::solver::Options;
use crate::solver::optimized::{Step, Tilings};
use crate::transfer::{Candidates, Model};
use crate::wang::{Answer, verify};

/// Without a limit, the blocks can only tell that listing is hopeless, and get this share of the work.
const BLOCKS_WITHOUT_LIMIT: f64 = 1.0 / 8.0;

pub(super) struct Listing {
    tilings: Box<Tilings>,
    pub(super) listed: u64,
    pub(super) spent: Ticks,
}

impl<'a, G: Goal<'a>> Race<'a, '_, G> {
    fn solver_options(&self, work: Option<Ticks>) -> Options {
        let (shared_memory, threads) = (Some(self.model.memory.clone()), NonZeroUsize::MIN);
        Options { work, shared_memory, threads, seed: None, proof: false, ..self.options.clone() }
    }

    pub(super) fn solve(&mut self, work: Ticks, meter: &mut Meter<'_>) -> TurnOf<'a, G> {
        let Model { tiles, region, .. } = self.model;
        let solution = self.solver.solve_with(region, &self.solver_options(Some(work)));
        meter.charge(solution.statistics.total().ticks as usize);
        match (solution.answer, solution.reason) {
            (Answer::Unsat, _) => return Ok(Turn::Won(Ending::Counted(BigUint::ZERO))),
            (Answer::Sat(tiling), _) if self.is_plain_count => {
                assert_eq!(
                    verify(tiles, region, &tiling),
                    Ok(()),
                    "a lower bound must rest on a valid tiling"
                );
                self.raise_lower_bound(BigUint::ONE);
                if let Ok(blocks) = Blocks::new(self.model, tiling, meter) {
                    self.enter(
                        Entrant::Blocks(Box::new(blocks)),
                        self.limit.map_or(BLOCKS_WITHOUT_LIMIT, |_| 1.0),
                    );
                }
            }
            (_, Some(reason @ (Reason::Deadline | Reason::Cancelled))) => return Err(reason),
            (_, Some(Reason::Work)) => {
                // Each attempt enters anew, so that its earlier ones do not count against it once it is due.
                self.enter(Entrant::Solving(work.saturating_mul(2)), 1.0);
                return Ok(Turn::Retired);
            }
            _ => {}
        }
        // Until the solver is done, a listing would be just another search for the first tiling.
        if self.is_plain_count {
            let tilings = Box::new(self.solver.tilings_with(region, &self.solver_options(None)));
            self.enter(Entrant::Listing(Listing { tilings, listed: 0, spent: 0 }), 1.0);
        }
        Ok(Turn::Retired)
    }

    pub(super) fn count_blocks(
        &mut self,
        mut blocks: Box<Blocks<'a>>,
        meter: &mut Meter<'_>,
    ) -> TurnOf<'a, G> {
        let too_many_to_list = BigUint::from(TOO_MANY_CELLS_TO_LIST.div_ceil(self.model.region.positions()));
        let means = (self.goal.weights(), self.solver, &self.solver_options(None));
        let is_done =
            blocks.raise((&mut self.at_least, self.limit.unwrap_or(&too_many_to_list)), means, meter)?;
        Ok(if is_done { Turn::Retired } else { Turn::Paused(Entrant::Blocks(blocks)) })
    }

    pub(super) fn list(
        &mut self,
        Listing { mut tilings, mut listed, spent }: Listing,
        meter: &mut Meter<'_>,
    ) -> TurnOf<'a, G> {
        let most = self.limit.and_then(|limit| limit.try_into().ok()).unwrap_or(u64::MAX);
        // Stepping on from a tiling scans tiles, which the search's own count of work leaves out.
        let ticks_per_tiling = 4 * self.model.tiles.len() + 8 * self.model.region.positions() as usize;
        let mut step = Step::Paused;
        while step != Step::Ended && listed < most && !meter.is_out() {
            let before = tilings.effort().ticks;
            step = tilings.step(meter.left());
            meter.charge((tilings.effort().ticks - before).max(1) as usize);
            if step == Step::Found {
                listed += 1;
                meter.charge(ticks_per_tiling);
            }
        }
        self.raise_lower_bound(listed.into());
        match (step, tilings.reason()) {
            (Step::Ended, None) => Ok(Turn::Won(Ending::Counted(listed.into()))),
            (Step::Ended, Some(reason)) => Err(reason),
            _ => {
                Ok(Turn::Paused(Entrant::Listing(Listing { tilings, listed, spent: spent + meter.spent() })))
            }
        }
    }

    /// A sweep would carry a profile all the way to the condition that rules it out. The solver's propagation moves
    /// that knowledge towards the sweep, and removes no tile that is in a tiling.
    pub(super) fn propagate(&mut self, meter: &mut Meter<'_>) -> TurnOf<'a, G> {
        meter.charge((TICKS_TO_PROPAGATE_CELL * self.model.region.positions()) as usize);
        match self.candidates(meter) {
            Ok(None) => return Ok(Turn::Won(Ending::Counted(BigUint::ZERO))),
            // The sweeps can do without, and a reason to stop is seen again before their turn.
            candidates => self.enter_color_sweeps(candidates.ok().flatten().map(Arc::new)),
        }
        Ok(Turn::Retired)
    }

    /// The tiles that propagation leaves in each cell, or `None` if it leaves a cell without any.
    fn candidates(&self, meter: &mut Meter<'_>) -> Result<Option<Candidates>, Reason> {
        let Model { region, memory, .. } = self.model;
        let Some(left) = self.solver.root_candidates(region, &self.solver_options(None), memory)? else {
            return Ok(None);
        };
        let (mut lists, mut tiles) = (Interner::new(memory), Vec::new());
        let mut positions = ClaimedVec::with_capacity(region.positions() as usize, memory)?;
        for (x, y) in (0..region.height()).flat_map(|y| (0..region.width()).map(move |x| (x, y))) {
            left.at(x, y, &mut tiles);
            positions.push_reserved(lists.intern(&tiles)?);
            meter.spend(20 + 4 * tiles.len())?;
        }
        Ok(Some(Candidates { lists, positions, columns: region.width() }))
    }
}
