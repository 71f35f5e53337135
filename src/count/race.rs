//! Sweeps in several orders, of which the one that looks cheapest runs.
//!
//! The order decides the number of states. A sweep should start where the constraints are. A thin
//! first band is full of states that no further line can follow, and a thick one has more edges.

use num_bigint::BigUint;

use super::OutOfTime;
use super::candidates::{Candidates, Grid};
use super::layer::LayerBuilder;
use super::sweep::{Halt, Sweep};
use crate::wang::{Deadline, Side};

const BANDS: [u32; 3] = [1, 4, 12];
/// No sweep has lines longer than this many times the narrow side.
const MAX_ASPECT: u32 = 4;

pub(super) struct Race {
    grid: Grid,
    sweeps: Vec<Sweep>,
    max_bytes: usize,
}

impl Race {
    /// `max_bytes` bounds the states of all the sweeps together, and again those being made.
    pub(super) fn new(grid: Grid, color_count: usize, max_bytes: usize) -> Self {
        let mut sweeps = Vec::new();
        for ahead in Side::ALL {
            let (line_length, lines) = Sweep::extent(&grid, ahead);
            if line_length / MAX_ASPECT <= lines {
                let bands = BANDS.into_iter().filter(|&band| band == 1 || band < lines.min(line_length));
                sweeps.extend(bands.map(|band| Sweep::new(&grid, color_count, ahead, band)));
            }
        }
        Self { grid, sweeps, max_bytes }
    }

    /// The number of tilings, or `None` if every order needs too much memory. After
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
            self.sweeps.sort_by(|first, second| second.bands_done().total_cmp(&first.bands_done()));
            while self.sweeps.len() > 1
                && self.sweeps.iter().map(Sweep::bytes).sum::<usize>() > self.max_bytes
            {
                self.sweeps.pop();
            }
        }
    }
}
