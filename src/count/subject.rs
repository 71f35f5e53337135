//! What is being counted, and what the solver can say about it.

use super::heats::Heats;
use crate::collections::{ClaimedVec, Interner};
use crate::limits::Meter;
use crate::solver::optimized::{self, Solver};
use crate::solver::{Memory, Options, OutOfMemory, Reason};
use crate::transfer::Candidates;
use crate::wang::{Region, TileSet};

/// Propagation is optional, and on more positions than this it would take gigabytes.
const MAX_PROPAGATED_POSITIONS: u64 = 1 << 25;
const TICKS_TO_PROPAGATE_CELL: usize = 300;

pub(super) struct Subject<'a> {
    pub(super) tiles: &'a TileSet,
    pub(super) region: &'a Region,
    pub(super) solver: Solver,
    /// For each solve and the listing, which never run together.
    pub(super) options: Options,
    /// For everything else.
    pub(super) memory: Memory,
}

impl<'a> Subject<'a> {
    pub(super) fn new(tiles: &'a TileSet, region: &'a Region, options: &Options) -> Self {
        let half = Some(options.memory().available() / 2);
        let options = Options { work: None, memory_limit: half, seed: None, proof: false, ..options.clone() };
        Self { tiles, region, solver: Solver::new(tiles), options, memory: Memory::new(half) }
    }

    /// Starts to count the tilings of the region, or of a block of it.
    ///
    /// A tally would carry a profile all the way to the condition that rules it out. The solver's
    /// propagation moves that knowledge towards the tally, and removes no tile that is in a tiling.
    pub(super) fn heats(
        &self,
        region: &Region,
        max_bytes: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Heats<'a>, Reason> {
        let mut candidates = None;
        if region.positions() <= MAX_PROPAGATED_POSITIONS {
            meter.charge(TICKS_TO_PROPAGATE_CELL * region.positions() as usize);
            match self.solver.root_candidates(region, &self.options, &self.memory) {
                Ok(Some(left)) => candidates = self.number_lists(region, &left).ok(),
                Ok(None) => return Ok(Heats::without_tilings()),
                // The tallies can do without, and a reason to stop is seen again before their turn.
                Err(_) => {}
            }
        }
        Heats::new(self.tiles, region, candidates, &self.memory, max_bytes, meter)
    }

    fn number_lists(&self, region: &Region, left: &optimized::Candidates) -> Result<Candidates, OutOfMemory> {
        let (mut lists, mut tiles) = (Interner::new(&self.memory), Vec::new());
        let mut positions = ClaimedVec::with_capacity(region.positions() as usize, &self.memory)?;
        for (x, y) in (0..region.height()).flat_map(|y| (0..region.width()).map(move |x| (x, y))) {
            left.at(x, y, &mut tiles);
            positions.push(lists.intern(&tiles)?)?;
        }
        Ok(Candidates { lists, positions, columns: region.width() })
    }
}
