//! Looks for a periodic tiling by trying every [`Lattice`] of periods, from the smallest brick up.
//!
//! A set whose smallest torus is 35 × 35 often repeats a brick of just 35 cells, which is shifted from row to row. There are
//! only about a thousand lattices up to that size, and each is a tiny search. So this finds the periods of sets with very
//! many patterns, for which [`strips`](super::strips) would have to list too much.
//!
//! A periodic tiling can be moved so that any of its cells comes first. So once a tile has failed in the first cell of a
//! brick, it is in no tiling with that lattice, and it is left out of all cells when the next tile is tried there.

use super::lattice::Lattice;
use super::search::{Finding, Search, Subject};
use crate::backtrack::{Backtracker, TileBits};
use crate::collections::ClaimedVec;
use crate::limits::{Meter, Reason, Ticks};
use crate::wang::{Side, TileId};

const TICKS_PER_CELL: usize = 10;
const TICKS_PER_FIRST_TILE: usize = 10;

/// The search, unless the set is too large for the backtracker's table of neighbours.
pub fn search<'a>(subject: &'a Subject<'a>) -> Option<Box<dyn Search + 'a>> {
    match subject.tiles.len().div_ceil(64) {
        ..=1 => Some(Box::new(Bricks::<1>::new(subject))),
        2 => Some(Box::new(Bricks::<2>::new(subject))),
        3..=4 => Some(Box::new(Bricks::<4>::new(subject))),
        5..=16 => Some(Box::new(Bricks::<16>::new(subject))),
        _ => None,
    }
}

#[derive(Debug)]
struct Bricks<'a, const WORDS: usize> {
    subject: &'a Subject<'a>,
    /// `None` before the first turn.
    backtracker: Option<Backtracker<WORDS>>,
    /// The domain of all cells in each of the searches of one lattice. Its first tile goes into the first cell.
    domains: ClaimedVec<TileBits<WORDS>>,
    lattice: Lattice,
    /// How many searches of this lattice have begun, and whether the last is still under way.
    begun: usize,
    is_searching: bool,
}

impl<'a, const WORDS: usize> Bricks<'a, WORDS> {
    fn new(subject: &'a Subject<'a>) -> Self {
        let domains = ClaimedVec::new(&subject.memory);
        Self { subject, backtracker: None, domains, lattice: Lattice::FIRST, begun: 0, is_searching: false }
    }

    /// Makes the backtracker and the domains, which are the same for all lattices.
    fn set_up(&mut self, meter: &mut Meter<'_>) -> Result<(), Reason> {
        let Subject { tiles, memory, .. } = self.subject;
        let adjacency = &self.backtracker.insert(Backtracker::new(tiles, memory)?).adjacency;
        // Of equal tiles only the first is used, since the others would only multiply the work.
        let is_first = |&tile: &TileId| {
            let [north, east, south, west] =
                Side::ALL.map(|side| adjacency.showing(side, tiles.color_at(tile, side)));
            (north & east & south & west).split_first().is_some_and(|(first, _)| first == tile)
        };
        let mut domain = TileBits::of((0..tiles.len() as TileId).filter(is_first));
        while let Some((_, others)) = domain.split_first() {
            meter.spend(WORDS * tiles.len())?;
            let supported = adjacency.supported(domain);
            if supported == domain {
                self.domains.push(domain)?;
            }
            domain = if supported == domain { others } else { supported };
        }
        Ok(())
    }
}

impl<const WORDS: usize> Search for Bricks<'_, WORDS> {
    fn take_turn(&mut self, meter: &mut Meter<'_>, _: Ticks) -> Result<Finding, Reason> {
        if self.backtracker.is_none() {
            self.set_up(meter)?;
        }
        let Some(backtracker) = self.backtracker.as_mut().filter(|_| !self.domains.is_empty()) else {
            return Ok(Finding::NoTiling);
        };
        loop {
            if !self.is_searching {
                if self.begun == self.domains.len() {
                    (self.lattice, self.begun) = (self.lattice.next(), 0);
                }
                if self.begun == 0 {
                    meter.charge(TICKS_PER_CELL * self.lattice.cells() as usize);
                    backtracker.set_cells(self.lattice.neighbors())?;
                    backtracker.order_outward_from(0)?;
                }
                let domain = self.domains[self.begun];
                meter.charge(TICKS_PER_FIRST_TILE + self.lattice.cells() as usize);
                backtracker.restart(domain);
                backtracker.restrict(0, TileBits::of(domain.split_first().map(|(first, _)| first)))?;
                self.begun += 1;
            }
            let verdict = backtracker.search(meter)?;
            self.is_searching = verdict.is_none();
            match verdict {
                None => return Ok(Finding::Paused),
                Some(false) => {}
                Some(true) => {
                    return Ok(Finding::Torus(
                        self.lattice.torus(self.subject, |cell| backtracker.tile(cell))?,
                    ));
                }
            }
        }
    }
}
