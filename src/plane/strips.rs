//! Looks for a periodic tiling in ever higher strips, as the transducers of Jeandel and Rao do.
//!
//! A column of tiles is itself a tile. Its west and east colours are its words on those sides. Its north
//! colour is the column less its last tile, and its south colour the column less its first, so that columns
//! above each other overlap. These tiles tile the plane in just the ways that the set does.
//!
//! In a periodic tiling, every column comes again to the east and to the south. So whatever lies on no
//! cycle in either direction is dropped, before the columns grow by one tile. A rigid set soon keeps only
//! the columns of its few tilings, and then a period of any length is cheap to reach.

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::pieces::{Piece, Pieces};
use crate::solver::Turn;
use crate::solver::{Outcome, Worker};

use crate::solver::{Claim, Memory, OutOfMemory};
use crate::wang::{MAX_POSITIONS, Side, TileId, TileSet, Tiling};

/// A set with more columns than this is not rigid, and one pass over them would delay a timeout.
const MAX_COLUMNS: u64 = 1 << 20;
/// With the graphs, the table of words and the columns of the height before.
const BYTES_PER_COLUMN: u64 = 160;
const TICKS_PER_COLUMN: Ticks = 30;
const TICKS_PER_PASS: Ticks = 300;

/// Which way the columns grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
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

/// What is to be done next.
#[derive(Clone, Copy, Debug)]
enum Pass {
    Start,
    Trim {
        side: Side,
        /// Whether every column lies on a cycle in the other direction.
        is_other_trimmed: bool,
    },
    Close,
    Grow,
}

/// The search along one axis.
#[derive(Debug)]
pub struct Strips<'a> {
    tiles: &'a TileSet,
    distinct: &'a [TileId],
    growth: Growth,
    memory: &'a Memory,
    claim: Option<Claim>,
    height: u32,
    current: Pieces<Ends>,
    next_pass: Pass,
}

impl<'a> Strips<'a> {
    /// It uses only the `distinct` tiles.
    pub fn new(tiles: &'a TileSet, distinct: &'a [TileId], growth: Growth, memory: &'a Memory) -> Self {
        let current = Pieces { list: Vec::new(), color_counts: [tiles.color_count(); 2] };
        Self { tiles, distinct, growth, memory, claim: None, height: 1, current, next_pass: Pass::Start }
    }

    fn color(&self, tile: TileId, side: Side) -> u32 {
        let side = if self.growth == Growth::Eastward { side.transposed() } else { side };
        self.tiles.color_at(tile, side).into()
    }

    /// Joins each column to each that may overlap it from the south. False if there are too many.
    fn grow(&mut self) -> Result<bool, OutOfMemory> {
        let count = self.current.count_pairs(Side::South);
        if count > MAX_COLUMNS {
            return Ok(false);
        }
        self.claim = None;
        self.claim = Some(self.memory.claim(count * BYTES_PER_COLUMN)?);
        self.current =
            self.current.pairs(Side::South, |upper, lower| Ends { first: upper.first, last: lower.last });
        self.height += 1;
        Ok(true)
    }

    /// A torus as high as the columns, if there is one: a cycle of those whose two ends match.
    fn close(&self) -> Result<Option<Tiling>, OutOfMemory> {
        let ends_match = |Piece { content, .. }: &&Piece<Ends>| {
            self.color(content.first, Side::North) == self.color(content.last, Side::South)
        };
        let list = self.current.list.iter().filter(ends_match).copied().collect();
        let mut rings = Pieces { list, ..self.current };
        rings.trim(Side::East);
        let Some(start) = rings.list.first() else { return Ok(None) };
        let cycle = rings.graph(Side::East).cycle_from(start.colors[Side::West as usize]);

        let (length, height) = (cycle.len() as u32, self.height);
        let cells = u64::from(length) * u64::from(height);
        if cells > MAX_POSITIONS {
            return Ok(None);
        }
        let _claim = self.memory.claim(cells * size_of::<TileId>() as u64)?;
        let oriented = |x: u32, y: u32| if self.growth == Growth::Eastward { (y, x) } else { (x, y) };
        let (torus_width, torus_height) = oriented(length, height);
        let mut torus = Tiling::empty(torus_width, torus_height);
        let southward = self.current.graph(Side::South);
        for (along, ring) in (0..).zip(cycle) {
            // Whichever column overlaps this one from the south, it starts with this one's second tile.
            let mut column = &rings.list[ring as usize];
            for across in 0..height {
                let (x, y) = oriented(along, across);
                torus.set(x, y, Some(column.content.first));
                let below = southward.leaving(column.colors[Side::South as usize])[0];
                column = &self.current.list[below.number as usize];
            }
        }
        Ok(Some(torus))
    }

    /// Makes one pass over the columns, and gives the outcome if that was the last.
    fn pass(&mut self) -> Result<Option<Outcome>, OutOfMemory> {
        let pass = self.next_pass;
        self.next_pass = match pass {
            Pass::Start => {
                let single = |&tile: &TileId| Piece {
                    colors: Side::ALL.map(|side| self.color(tile, side)),
                    content: Ends { first: tile, last: tile },
                };
                self.current.list = self.distinct.iter().map(single).collect();
                Pass::Trim { side: Side::East, is_other_trimmed: false }
            }
            Pass::Trim { side, is_other_trimmed } => {
                if self.current.trim(side) || !is_other_trimmed {
                    Pass::Trim {
                        side: if side == Side::East { Side::South } else { Side::East },
                        is_other_trimmed: true,
                    }
                } else {
                    Pass::Close
                }
            }
            Pass::Close => match self.close()? {
                Some(torus) => return Ok(Some(Outcome::Tiled(torus))),
                None => Pass::Grow,
            },
            // Two steps of a cycle to the south are one step of a cycle of the higher columns.
            Pass::Grow if self.grow()? => Pass::Trim { side: Side::East, is_other_trimmed: true },
            Pass::Grow => return Ok(Some(Outcome::Exhausted)),
        };
        Ok(self.current.list.is_empty().then_some(Outcome::Refuted(None)))
    }
}

impl Worker for Strips<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        while !turn.is_out() {
            let outcome = self.pass().transpose();
            turn.charge(TICKS_PER_PASS + TICKS_PER_COLUMN * self.current.list.len() as Ticks);
            if let Some(outcome) = outcome {
                // The other searches go on, and may need the memory.
                (self.current.list, self.claim) = (Vec::new(), None);
                return Ok(outcome?);
            }
        }
        Ok(Outcome::Paused)
    }
}
