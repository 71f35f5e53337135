//! Gives the solver one torus after another, by their area. This serves the sets that are too large for
//! [`bricks`](super::bricks), and leaves out the lattices with a shift.

use super::lattice::Lattice;
use super::search::{Finding, Search, Subject};
use super::tuning::FIRST_TORUS_ALLOWANCE;
use crate::limits::{Meter, Reason, Ticks};
use crate::wang::{Answer, Wrap};

#[derive(Debug)]
pub struct Tori<'a> {
    subject: &'a Subject<'a>,
    lattice: Lattice,
    allowance: Ticks,
}

impl<'a> Tori<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        Self { subject, lattice: Lattice::FIRST, allowance: FIRST_TORUS_ALLOWANCE }
    }
}

impl Search for Tori<'_> {
    /// Tries one torus, however short the turn is, since a solve cannot be resumed.
    fn take_turn(&mut self, meter: &mut Meter<'_>, work_left: Ticks) -> Result<Finding, Reason> {
        let Ok(torus) = self.subject.region(self.lattice.width, self.lattice.height, Wrap::BOTH) else {
            return Ok(Finding::Exhausted);
        };
        match self.subject.solve(&torus, self.allowance.min(work_left), false, meter)?.answer {
            Answer::Sat(torus) => return Ok(Finding::Torus(torus)),
            Answer::Unsat => self.lattice = self.lattice.next_brick(),
            Answer::Unknown => self.allowance *= 2,
        }
        Ok(Finding::Paused)
    }
}
