//! Looks for a periodic tiling in ever higher strips, as the transducers of Jeandel and Rao do.
//!
//! A column of tiles is itself a tile. Its west and east colours are its words on those sides. Its north
//! colour is the column less its last tile, and its south colour the column less its first, so that columns
//! above each other overlap. These tiles tile the plane in just the ways that the set does.
//!
//! In a periodic tiling, every column comes again to the east and to the south. So the columns are
//! [trimmed](crate::pieces) along both axes before they grow by one tile. If none is left, the set does not tile the plane.
//! If the columns whose north and south ends match have a cycle to the east, that cycle is a torus. A rigid set soon keeps
//! only the columns of its few tilings, and then a period of any length is cheap to reach.

use super::search::{Finding, Search, Subject};
use super::tuning::MOST_COLUMNS;
use crate::collections::ClaimedVec;
use crate::limits::{Meter, Reason, Ticks};
use crate::pieces::{DistinctPieces, Piece, Pieces};
use crate::wang::{MAX_POSITIONS, Side, TileId, Tiling};

const TICKS_PER_TILE: usize = 50;
const TICKS_PER_CELL: usize = 10;

/// Which way the columns grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Southward,
    /// Everything is transposed, so that the columns are rows.
    Eastward,
}

/// The first and the last tile of a column.
#[derive(Clone, Copy, Debug)]
struct Ends {
    first: TileId,
    last: TileId,
}

/// A pass over all columns.
#[derive(Clone, Copy, Debug)]
enum Pass {
    /// Makes the tiles the columns of height 1.
    Start,
    Trim {
        side: Side,
        /// Whether every column lies on a cycle along the other axis.
        is_other_trimmed: bool,
    },
    SeekTorus,
    Grow,
}

/// The search along one axis.
#[derive(Debug)]
pub struct Strips<'a> {
    subject: &'a Subject<'a>,
    direction: Direction,
    height: u32,
    columns: Pieces<Ends>,
    next_pass: Pass,
}

impl<'a> Strips<'a> {
    pub fn new(subject: &'a Subject<'a>, direction: Direction) -> Self {
        let columns = Pieces { list: ClaimedVec::new(&subject.memory), color_counts: [0; 2] };
        Self { subject, direction, height: 1, columns, next_pass: Pass::Start }
    }

    fn color(&self, tile: TileId, side: Side) -> u64 {
        let side = if self.direction == Direction::Eastward { side.transposed() } else { side };
        self.subject.tiles.color_at(tile, side).into()
    }

    fn single_tiles(&self, meter: &mut Meter<'_>) -> Result<Pieces<Ends>, Reason> {
        let Subject { tiles, memory, .. } = self.subject;
        let mut columns = DistinctPieces::with_capacity(tiles.len(), memory)?;
        meter.spend(TICKS_PER_TILE * tiles.len())?;
        for tile in 0..tiles.len() as TileId {
            columns
                .add(Side::ALL.map(|side| self.color(tile, side)), || Ok(Ends { first: tile, last: tile }))?;
        }
        Ok(columns.finish())
    }

    /// A torus as high as the columns, if there is one.
    fn torus(&self, meter: &mut Meter<'_>) -> Result<Option<Tiling>, Reason> {
        let Subject { tiles, memory, .. } = self.subject;
        let ends_match = |Piece { content, .. }: &&Piece<Ends>| {
            self.color(content.first, Side::North) == self.color(content.last, Side::South)
        };
        meter.spend(self.columns.list.len())?;
        let list = ClaimedVec::collect(self.columns.list.iter().filter(ends_match).copied(), memory)?;
        let mut rings = Pieces { list, ..self.columns };
        rings.trim_towards(Side::East, meter)?;
        let Some(start) = rings.list.first() else { return Ok(None) };
        let cycle = rings.graph(Side::East)?.cycle_from(start.colors[Side::West as usize])?;
        if cycle.len() as u64 * u64::from(self.height) > MAX_POSITIONS {
            return Ok(None);
        }

        let oriented = |x: u32, y: u32| if self.direction == Direction::Eastward { (y, x) } else { (x, y) };
        let (width, height) = oriented(cycle.len() as u32, self.height);
        let mut torus = Tiling::try_empty(width, height, tiles.len(), memory)?;
        let southward = self.columns.graph(Side::South)?;
        for (along, &ring) in (0..).zip(&cycle) {
            meter.spend(TICKS_PER_CELL * self.height as usize)?;
            // Whichever column overlaps this one from the south, it starts with this one's second tile.
            let mut column = &rings.list[ring as usize];
            for across in 0..self.height {
                let (x, y) = oriented(along, across);
                torus.set(x, y, Some(column.content.first));
                let below = southward.leaving(column.colors[Side::South as usize])[0];
                column = &self.columns.list[below.number as usize];
            }
        }
        Ok(Some(torus.released()))
    }

    fn pass(&mut self, meter: &mut Meter<'_>) -> Result<Finding, Reason> {
        self.next_pass = match self.next_pass {
            Pass::Start => {
                self.columns = self.single_tiles(meter)?;
                Pass::Trim { side: Side::East, is_other_trimmed: false }
            }
            Pass::Trim { side, is_other_trimmed } => {
                let is_settled = !self.columns.trim_towards(side, meter)? && is_other_trimmed;
                if is_settled {
                    Pass::SeekTorus
                } else {
                    Pass::Trim { side: side.transposed(), is_other_trimmed: true }
                }
            }
            Pass::SeekTorus => match self.torus(meter)? {
                Some(torus) => return Ok(Finding::Torus(torus)),
                None => Pass::Grow,
            },
            Pass::Grow if self.columns.count_pairs(Side::South)? > MOST_COLUMNS => {
                return Ok(Finding::Exhausted);
            }
            Pass::Grow => {
                let ends = |upper: &Ends, lower: &Ends| Ends { first: upper.first, last: lower.last };
                (self.columns, self.height) =
                    (self.columns.pairs(Side::South, ends, meter)?, self.height + 1);
                // Two steps of a cycle to the south are one step of a cycle of the higher columns.
                Pass::Trim { side: Side::East, is_other_trimmed: true }
            }
        };
        Ok(if self.columns.list.is_empty() { Finding::NoTiling } else { Finding::Paused })
    }
}

impl Search for Strips<'_> {
    fn take_turn(&mut self, meter: &mut Meter<'_>, _: Ticks) -> Result<Finding, Reason> {
        loop {
            match self.pass(meter)? {
                Finding::Paused if !meter.is_out() => {}
                finding => return Ok(finding),
            }
        }
    }
}
