//! Sweeps in several directions, of which the one that looks cheapest runs.
//!
//! The direction decides the number of states: a sweep should start where the constraints are, and
//! many tile sets are much tighter along one axis than along the other.

use num_bigint::BigUint;

use super::OutOfTime;
use super::candidates::{Candidates, Grid};
use super::layer::LayerBuilder;
use super::sweep::{Halt, Sweep};
use crate::wang::{Deadline, Side, TileSet};

/// No sweep has lines longer than this many times the narrow side.
const MAX_ASPECT: u32 = 4;

pub(super) struct Race {
    grid: Grid,
    sweeps: Vec<Sweep>,
    max_bytes: usize,
}

impl Race {
    /// `max_bytes` bounds the states of all the sweeps together, and again those being made.
    pub(super) fn new(tiles: &TileSet, grid: Grid, max_bytes: usize) -> Self {
        let mut sweeps = Vec::new();
        for ahead in Side::ALL {
            let (line_length, lines) = Sweep::extent(&grid, ahead);
            if line_length / MAX_ASPECT <= lines {
                sweeps.push(Sweep::new(tiles, &grid, ahead));
            }
        }
        Self { grid, sweeps, max_bytes }
    }

    /// The number of tilings, or `None` if every direction needs too much memory. After
    /// [`OutOfTime`], another call goes on from there.
    pub(super) fn run(
        &mut self,
        candidates: &Candidates,
        deadline: Deadline,
    ) -> Result<Option<BigUint>, OutOfTime> {
        loop {
            self.sweeps.sort_by_key(|sweep| std::cmp::Reverse(sweep.remaining_work()));
            let Some(mut leader) = self.sweeps.pop() else { return Ok(None) };
            // The margin keeps sweeps of about the same cost from taking turns.
            let rival = self.sweeps.last().map_or(u64::MAX, |rival| rival.remaining_work().saturating_mul(2));
            let mut next = LayerBuilder::default();
            let mut outcome = Ok(());
            while outcome.is_ok() && (1..=rival).contains(&leader.remaining_work()) {
                outcome = leader.step(candidates, &self.grid, &mut next, self.max_bytes, deadline);
            }
            if let Some(count) = leader.result() {
                return Ok(Some(count));
            }
            if !matches!(outcome, Err(Halt::OutOfMemory)) {
                leader.rest();
                self.sweeps.push(leader);
            }
            if matches!(outcome, Err(Halt::OutOfTime)) {
                return Err(OutOfTime);
            }
            self.sweeps.sort_by(|first, second| second.lines_done().total_cmp(&first.lines_done()));
            while self.sweeps.len() > 1
                && self.sweeps.iter().map(Sweep::bytes).sum::<usize>() > self.max_bytes
            {
                self.sweeps.pop();
            }
        }
    }
}
