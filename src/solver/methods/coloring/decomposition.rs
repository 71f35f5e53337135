//! Cuts a region into boxes of cells that are alike, in time that goes with its boundary.
//!
//! A sweep goes down the region in *bands*, which are runs of rows with the same conditions and holes. Each band is cut at
//! the columns where something changes. A rectangle with one colour on each side becomes nine boxes, however large it is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Claim, Memory, OutOfMemory, Reason, Ticks};
use crate::solver::turn::Turn;
use crate::wang::{Color, HoleRun, Region, Side, Tile, TileId};

const TICKS_PER_QUEUED: Ticks = 15;
const TICKS_PER_BAND: Ticks = 150;
const TICKS_PER_BLOCK: Ticks = 100;
const TICKS_PER_CONDITION: Ticks = 60;
const TICKS_PER_COVERED_BLOCK: Ticks = 3;

/// All that a cell's tiles and their gains depend on, but its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kind<'a> {
    /// Whether each side has a neighbour.
    pub shared: [bool; 4],
    pub colors: [Option<Color>; 4],
    /// The only tiles that may be used.
    pub pin: Option<&'a [TileId]>,
}

impl Kind<'_> {
    /// Whether a side may have any colour without a neighbour to match it.
    pub fn is_open(&self) -> bool {
        self.shared.iter().zip(self.colors).any(|(&shared, color)| !shared && color.is_none())
    }

    /// How many tiles [`tile`](Self::tile) chooses from.
    pub fn candidates(&self, tiles: &[Tile]) -> usize {
        self.pin.map_or(tiles.len(), <[_]>::len)
    }

    /// The candidate with this index, if the cell allows it.
    pub fn tile(&self, tiles: &[Tile], index: usize) -> Option<Tile> {
        let tile = *tiles.get(self.pin.map_or(index, |pin| pin[index].into()))?;
        self.colors.iter().zip(tile).all(|(wanted, color)| wanted.is_none_or(|c| c == color)).then_some(tile)
    }
}

/// A box of cells of one kind. The last column and the last row of a region share no box with others.
#[derive(Clone, Debug)]
pub struct Block {
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    /// An index into [`Decomposition::kinds`].
    pub kind: u32,
}

impl Block {
    pub fn cells(&self) -> u64 {
        self.columns.len() as u64 * self.rows.len() as u64
    }
}

/// A run of coloured edges or a pin. They are numbered together, the edges first.
#[derive(Clone, Debug)]
struct Condition {
    number: usize,
    columns: Range<u32>,
    rows: Range<u32>,
}

/// The blocks so far, and the state of the sweep that finds them.
#[derive(Debug)]
pub struct Decomposition<'a> {
    region: &'a Region,
    /// In row-major order. Those of one band have the same rows.
    pub blocks: ClaimedVec<Block>,
    pub kinds: ClaimedVec<Kind<'a>>,
    kind_numbers: ClaimedMap<Kind<'a>, u32>,
    /// How many conditions have been put into `waiting`.
    queued: usize,
    /// The first row and the number of each condition below the sweep.
    waiting: BinaryHeap<Reverse<(u32, usize)>>,
    waiting_claim: Claim,
    /// The conditions that reach into the current row.
    active: ClaimedVec<Condition>,
    /// The first row that is not done.
    y: u32,
}

impl<'a> Decomposition<'a> {
    pub fn new(region: &'a Region, memory: &Memory) -> Self {
        Self {
            region,
            blocks: ClaimedVec::new(memory),
            kinds: ClaimedVec::new(memory),
            kind_numbers: ClaimedMap::new(memory),
            queued: 0,
            waiting: BinaryHeap::new(),
            waiting_claim: memory.empty_claim(),
            active: ClaimedVec::new(memory),
            y: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.y == self.region.height()
    }

    /// The index of a kind in [`kinds`](Self::kinds), where it is added if it is new.
    pub fn number(&mut self, kind: Kind<'a>) -> Result<u32, OutOfMemory> {
        let number = self.kind_numbers.number(kind)?;
        if number as usize == self.kinds.len() {
            self.kinds.push(kind)?;
        }
        Ok(number)
    }

    /// Queues one condition, or once all are queued, adds one band.
    pub fn step(&mut self, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let conditions = self.region.edges().len() + self.region.pins().len();
        if self.queued < conditions {
            if self.queued == 0 {
                let bytes = (conditions * size_of::<(u32, usize)>()) as u64;
                self.waiting_claim.allocate(bytes, || self.waiting.try_reserve_exact(conditions).ok())?;
            }
            self.waiting.push(Reverse((self.condition(self.queued).rows.start, self.queued)));
            self.queued += 1;
            return turn.spend(TICKS_PER_QUEUED);
        }
        turn.spend(TICKS_PER_BAND + TICKS_PER_CONDITION * self.active.len() as Ticks)?;
        while let Some(&Reverse((_, number))) =
            self.waiting.peek().filter(|condition| condition.0.0 == self.y)
        {
            turn.spend(TICKS_PER_CONDITION)?;
            self.waiting.pop();
            self.active.push(self.condition(number))?;
        }
        let rows = self.y..self.band_end();
        self.add_band(&rows, turn)?;
        self.active.retain(|condition| condition.rows.end > rows.end);
        self.y = rows.end;
        Ok(())
    }

    fn condition(&self, number: usize) -> Condition {
        let edges = self.region.edges();
        let (x, y, width, height) = match edges.get(number) {
            Some(run) if run.side.is_horizontal() => (run.x, run.y, run.len, 1),
            Some(run) => (run.x, run.y, 1, run.len),
            None => {
                let pin = &self.region.pins()[number - edges.len()];
                (pin.x, pin.y, 1, 1)
            }
        };
        Condition { number, columns: x..x + width, rows: y..y + height }
    }

    fn holes_from(&self, y: u32) -> &'a [HoleRun] {
        let holes = self.region.holes();
        &holes[holes.partition_point(|run| run.y < y)..]
    }

    /// The first row that may differ from the current one.
    fn band_end(&self) -> u32 {
        let last_row = self.region.height() - 1;
        let Some(above) = self.y.checked_sub(1) else { return 1 };
        let beside_holes = self.holes_from(above).first().map(|run| run.y.saturating_sub(1));
        let next_condition = self.waiting.peek().map(|condition| condition.0.0);
        let changes =
            self.active.iter().map(|condition| condition.rows.end).chain(next_condition).chain(beside_holes);
        changes.fold(last_row, u32::min).max(self.y + 1)
    }

    /// The columns where a cell of the current row may differ from the one before, and the width.
    fn cuts(&self) -> Result<ClaimedVec<u32>, OutOfMemory> {
        let width = self.region.width();
        let mut cuts = ClaimedVec::new(self.blocks.memory());
        cuts.extend([0, 1, width - 1, width])?;
        let across = |side| self.region.position_across(0, self.y, side).map(|(_, y)| y);
        for y in [across(Side::North), Some(self.y), across(Side::South)].into_iter().flatten() {
            for run in self.holes_from(y).iter().take_while(|run| run.y == y) {
                cuts.extend([run.x, run.x + run.len])?;
                if y == self.y {
                    cuts.extend([run.x.saturating_sub(1), width.min(run.x + run.len + 1)])?;
                }
            }
        }
        cuts.extend(
            self.active.iter().flat_map(|condition| [condition.columns.start, condition.columns.end]),
        )?;
        cuts.sort_unstable();
        cuts.dedup();
        Ok(cuts)
    }

    fn add_band(&mut self, rows: &Range<u32>, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let (region, cuts) = (self.region, self.cuts()?);
        let mut kinds = ClaimedVec::filled(Kind::default(), cuts.len() - 1, self.blocks.memory())?;
        for condition in &self.active {
            let index = |x| cuts.partition_point(|&cut| cut < x);
            for kind in &mut kinds[index(condition.columns.start)..index(condition.columns.end)] {
                turn.spend(TICKS_PER_COVERED_BLOCK)?;
                let Some(run) = region.edges().get(condition.number) else {
                    kind.pin.get_or_insert(&region.pins()[condition.number - region.edges().len()].tiles);
                    continue;
                };
                if *kind.colors[run.side as usize].get_or_insert(run.color) != run.color {
                    // Two colours on one side allow no tile.
                    kind.pin = Some(&[]);
                }
            }
        }
        for (ends, kind) in cuts.windows(2).zip(&mut kinds) {
            turn.spend(TICKS_PER_BLOCK)?;
            if region.contains(ends[0], rows.start) {
                kind.shared = Side::ALL.map(|side| region.neighbor(ends[0], rows.start, side).is_some());
                // Numbering the kind hashes its pin.
                turn.charge(kind.pin.map_or(0, <[_]>::len) as Ticks / 4);
                let kind = self.number(*kind)?;
                self.blocks.push(Block { columns: ends[0]..ends[1], rows: rows.clone(), kind })?;
            }
        }
        Ok(())
    }
}
