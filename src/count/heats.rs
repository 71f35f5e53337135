//! Tallies in several directions, of which the one that looks cheapest runs.
//!
//! The direction decides the number of profiles: a tally should start where the constraints are, and
//! many tile sets are much tighter along one axis than along the other.

use std::cmp::Reverse;
use std::sync::Arc;

use num_bigint::BigUint;

use super::tally::Tally;
use crate::limits::Meter;
use crate::solver::{Memory, Reason};
use crate::transfer::{Candidates, Direction, Scan};
use crate::wang::{Region, TileSet};

pub(super) struct Heats<'a> {
    /// The last is the leader. There is none if the region is known to have no tiling.
    tallies: Vec<Tally<'a>>,
    /// The leader goes on while it has no more work left than this.
    most_work: u64,
    max_bytes: usize,
}

impl<'a> Heats<'a> {
    /// `max_bytes` bounds the profiles and numbers of all the tallies together, between cells.
    pub(super) fn new(
        tiles: &'a TileSet,
        region: &Region,
        candidates: Option<Candidates>,
        memory: &Memory,
        max_bytes: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Reason> {
        let candidates = candidates.map(Arc::new);
        let mut start = |direction| {
            let scan = Scan::new(tiles, direction, candidates.clone(), memory, meter)?;
            Tally::new(tiles, scan, memory, max_bytes)
        };
        let tallies = Direction::promising(region).map(&mut start).collect::<Result<_, _>>()?;
        Ok(Self { tallies, most_work: 0, max_bytes })
    }

    /// For a region that is known to have no tiling.
    pub(super) fn without_tilings() -> Self {
        Self { tallies: Vec::new(), most_work: 0, max_bytes: 0 }
    }

    /// The words of profiles that the leader has yet to move across a cell, if their number stays as it is.
    pub(super) fn remaining_work(&self) -> u64 {
        self.tallies.last().map_or(0, Tally::remaining_work)
    }

    /// The share of the region that the leader has crossed.
    pub(super) fn share_done(&self) -> f64 {
        self.tallies.last().map_or(0.0, Tally::share_done)
    }

    /// The number of tilings, or `None` if the meter is out first. It fails, for good, if no direction
    /// fits in memory.
    pub(super) fn advance(
        &mut self,
        region: &Region,
        meter: &mut Meter<'_>,
    ) -> Result<Option<BigUint>, Reason> {
        while !meter.is_out() {
            let Some(leader) = self.tallies.last_mut() else { return Ok(Some(BigUint::ZERO)) };
            if let Err(error) = leader.advance(region, self.most_work, meter) {
                if self.tallies.len() == 1 {
                    return Err(error);
                }
                self.tallies.pop();
                self.choose_leader();
            } else if let Some(count) = leader.result() {
                return Ok(Some(count));
            } else if leader.remaining_work() > self.most_work {
                leader.rest();
                self.choose_leader();
            }
        }
        Ok(None)
    }

    fn choose_leader(&mut self) {
        self.tallies.sort_by(|first, second| second.lines_done().total_cmp(&first.lines_done()));
        while self.tallies.len() > 1 && self.tallies.iter().map(Tally::bytes).sum::<usize>() > self.max_bytes
        {
            self.tallies.pop();
        }
        self.tallies.sort_by_key(|tally| Reverse(tally.remaining_work()));
        // The margin keeps tallies of about the same cost from taking turns.
        let rival = self.tallies.iter().nth_back(1);
        self.most_work = rival.map_or(u64::MAX, |rival| rival.remaining_work().saturating_mul(2));
    }
}
