//! Counts tilings in one direction, by carrying a number with each profile across the region.

use num_bigint::BigUint;

use super::ways::Ways;
use crate::limits::Meter;
use crate::solver::{Claim, Memory, Reason};
use crate::transfer::{Frontier, Line, Payload, Scan};
use crate::wang::{Region, TileSet};

/// The moves are found anew once they take this much memory.
const MAX_TABLE_BYTES: usize = 32 << 20;

pub(super) struct Tally<'a> {
    scan: Scan<'a>,
    frontier: Frontier,
    ways: Ways,
    number: u32,
    line: Line,
    place: u32,
    claim: Claim,
    max_bytes: usize,
}

impl<'a> Tally<'a> {
    /// The profiles and their numbers may claim `max_bytes`.
    pub(super) fn new(
        tiles: &TileSet,
        scan: Scan<'a>,
        memory: &Memory,
        max_bytes: usize,
    ) -> Result<Self, Reason> {
        Ok(Self {
            frontier: Frontier::new(&scan, memory)?,
            scan,
            ways: Ways::new(tiles.len()),
            number: 0,
            line: Line::default(),
            place: 0,
            claim: memory.empty_claim(),
            max_bytes,
        })
    }

    /// The number of tilings, once it is known.
    pub(super) fn result(&self) -> Option<BigUint> {
        (self.remaining_work() == 0).then(|| self.ways.total())
    }

    /// The work that is left if the number of profiles stays as it is. It leaves out the length of the
    /// numbers, which does not depend on the direction.
    pub(super) fn remaining_work(&self) -> u64 {
        let direction = self.scan.direction;
        let cells =
            u64::from(direction.lines - self.number) * u64::from(direction.width) - u64::from(self.place);
        self.frontier.profiles().len() as u64 * cells
    }

    /// Profiles multiply fastest within the first line.
    pub(super) fn lines_done(&self) -> f64 {
        f64::from(self.number) + f64::from(self.place) / f64::from(self.scan.direction.width)
    }

    pub(super) fn share_done(&self) -> f64 {
        self.lines_done() / f64::from(self.scan.direction.lines)
    }

    /// The memory of the present profiles and their numbers.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.frontier.profiles()) + self.frontier.len() * self.ways.bytes_each()
    }

    /// Frees the memory that is only needed within a cell.
    pub(super) fn rest(&mut self) {
        self.ways.rest();
        self.frontier.rest();
    }

    /// Goes on until the meter is out, the count is known, or more than `most_work` remains.
    pub(super) fn advance(
        &mut self,
        region: &Region,
        most_work: u64,
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason> {
        let should_go_on = |tally: &Self, meter: &Meter| {
            !meter.is_out() && (1..=most_work).contains(&tally.remaining_work())
        };
        while should_go_on(self, meter) {
            let (turn, _) = meter.slice(100_000, |meter| {
                if self.bytes() > self.max_bytes {
                    return Err(self.claim.memory().allocation_failed(0).into());
                }
                self.claim.resize(
                    (self.ways.product_bytes() + 4 * self.frontier.len() * self.ways.bytes_each()) as u64,
                )?;
                if self.scan.prepare(region, meter)? {
                    while should_go_on(self, meter) {
                        self.cross_cell(meter)?;
                    }
                }
                Ok::<_, Reason>(())
            });
            turn?;
        }
        Ok(())
    }

    #[inline]
    fn cross_cell(&mut self, meter: &mut Meter<'_>) -> Result<(), Reason> {
        if !self.frontier.is_within_cell() {
            if self.place == 0 {
                if self.scan.table_bytes() > MAX_TABLE_BYTES {
                    self.scan.forget_moves()?;
                }
                self.line = self.scan.line(self.number, self.scan.max_depth, meter)?;
            }
            self.ways.make_room();
        }
        if self.frontier.cross(&mut self.scan, (self.line, self.place), &mut self.ways, meter)? {
            self.place += 1;
            if self.place == self.scan.direction.width {
                (self.number, self.place) = (self.number + 1, 0);
            }
        }
        Ok(())
    }
}
