//! What a search of [`classify`](super::classify) is given, and what it can find.
//!
//! The searches use only the solver's public interface: a [`Solver`], its [`Options`], and the work that a solution reports.

use std::cell::OnceCell;

use crate::limits::{Memory, Meter, Reason, Ticks};
use crate::schedule::Status;
use crate::solver::optimized::Solver;
use crate::solver::{Options, Proof, Solution};
use crate::wang::{Region, RegionError, TileSet, Tiling, Wrap};

/// The work of a solve that the solver does not count, since it comes before the first turn or after the last.
const TICKS_PER_SOLVE: Ticks = 3000;

/// How a search stands after a turn.
#[derive(Debug)]
pub enum Finding {
    /// A tiling whose opposite sides match.
    Torus(Tiling),
    /// The set does not tile the plane, but there is no proof of that yet.
    NoTiling,
    /// The proof that the square after the largest has no tiling.
    Proof(Proof),
    /// It can go on.
    Paused,
    /// It has nothing more to try.
    Exhausted,
}

pub trait Search {
    /// Works until about when the meter is out. A step that cannot be split may take longer, but no more than `work_left`,
    /// which is what the options still allow.
    fn take_turn(&mut self, meter: &mut Meter<'_>, work_left: Ticks) -> Result<Finding, Reason>;

    fn status(&self) -> Status {
        Status::PROBING
    }
}

/// A tile set with the limits of its classification.
#[derive(Debug)]
pub struct Subject<'a> {
    pub tiles: &'a TileSet,
    pub options: &'a Options,
    /// The one budget of all searches and checks.
    pub memory: Memory,
    /// Most periodic sets never need it.
    solver: OnceCell<Solver>,
}

impl<'a> Subject<'a> {
    pub fn new(tiles: &'a TileSet, options: &'a Options) -> Self {
        Self { tiles, options, memory: options.memory(), solver: OnceCell::new() }
    }

    /// A box without conditions.
    pub fn region(&self, width: u32, height: u32, wrap: Wrap) -> Result<Region, RegionError> {
        Region::builder_in(width, height, &self.memory).wrap(wrap).build()
    }

    /// Solves `region` within `work`, and charges what that took. An answer that is unknown only because the work ran out
    /// is no error.
    pub fn solve(
        &self,
        region: &Region,
        work: Ticks,
        proof: bool,
        meter: &mut Meter<'_>,
    ) -> Result<Solution, Reason> {
        let shared_memory = Some(self.memory.clone());
        let options = Options { work: Some(work), proof, seed: None, shared_memory, ..self.options.clone() };
        let solution =
            self.solver.get_or_init(|| Solver::new_in(self.tiles, &self.memory)).solve_with(region, &options);
        // Writing and verifying a tiling takes about a tick for each cell.
        meter.charge((TICKS_PER_SOLVE + solution.statistics.total().ticks + region.positions()) as usize);
        solution.reason.filter(|&reason| reason != Reason::Work).map_or(Ok(solution), Err)
    }
}
