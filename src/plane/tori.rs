//! Gives the solver one upright torus after another. This serves sets too large for [`bricks`](super::bricks).

use super::lattice::Lattice;
use super::shared::Shared;

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::solver::Turn;
use crate::solver::{Outcome, Worker};

/// What a torus gets at first. It doubles whenever that is too little.
const FIRST_PATIENCE: Ticks = 10_000_000;

#[derive(Debug)]
pub struct Tori<'a> {
    shared: &'a Shared<'a>,
    lattice: Lattice,
    patience: Ticks,
}

impl<'a> Tori<'a> {
    pub fn new(shared: &'a Shared<'a>) -> Self {
        Self { shared, lattice: Lattice::FIRST, patience: FIRST_PATIENCE }
    }
}

impl Worker for Tori<'_> {
    /// Tries one torus, whatever the budget, since a solve cannot be resumed.
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let Ok(torus) = self.lattice.upright_torus() else { return Ok(Outcome::Exhausted) };
        match self.shared.solve(&torus, self.patience, false, turn)? {
            Outcome::Refuted(_) => self.lattice = self.lattice.next_brick(),
            Outcome::Paused => self.patience *= 2,
            last => return Ok(last),
        }
        Ok(Outcome::Paused)
    }
}
