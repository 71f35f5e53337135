//! Whether the next few lines can follow a state, as far along as its own line has come.
//!
//! The positions of those lines at one place make a *column*. Of a way to tile the columns so far, only the colours
//! that it shows to the next column matter. So each state carries the number of a set of such *ends*, which grows by
//! one column at each place. If the set is empty, no tiling has that state.

use crate::check::proof::TooLarge;
use crate::check::proof::budget::Budget;
use crate::check::proof::layout::{HOLE, Kind, Tables};
use crate::collections::{ClaimedMap, ClaimedVec, Interner};
use crate::limits::{Memory, OutOfMemory};
use crate::wang::{Color, Side, Tile};

/// The most lines that a proof may look ahead.
pub const MOST_AHEAD: usize = 8;

/// The kinds at one place of the next lines. Lines that are not looked at count as holes.
pub type Column = [Kind; MOST_AHEAD];
/// For each line, the colour that the next column must match, if any.
type End = [Option<Color>; MOST_AHEAD];
/// The number of a set of ends.
pub type Ends = u32;

/// The set before the first column, whose one end demands nothing.
pub const UNBEGUN: Ends = 0;

pub struct Lookahead {
    /// The sides towards the next line and towards the next place.
    forward: Side,
    onward: Side,
    sets: Interner<End>,
    columns: Interner<Kind>,
    /// What has been found for a set, a column's number and the colour that is offered to it.
    successors: ClaimedMap<(Ends, u32, Option<Color>), Option<Ends>>,
    /// The tiles of each kind that has been met, sorted by their colour towards the line before.
    sorted_tiles: ClaimedMap<Kind, ClaimedVec<Tile>>,
}

impl Lookahead {
    pub fn new(forward: Side, onward: Side, memory: &Memory) -> Result<Self, OutOfMemory> {
        let mut sets = Interner::new(memory);
        assert_eq!(sets.intern(&[[None; MOST_AHEAD]])?, UNBEGUN);
        let (successors, sorted_tiles) = (ClaimedMap::new(memory), ClaimedMap::new(memory));
        Ok(Self { forward, onward, sets, columns: Interner::new(memory), successors, sorted_tiles })
    }

    /// The memory that grows with the lines that are visited.
    pub fn bytes(&self) -> usize {
        self.sets.bytes() + self.columns.bytes() + self.successors.allocation_size()
    }

    /// The number by which [`extend`](Self::extend) knows a column.
    pub fn number_of(&mut self, column: Column, tables: &Tables, budget: &Budget) -> Result<u32, TooLarge> {
        for kind in column {
            if self.sorted_tiles.get(&kind).is_none() {
                let mut tiles = ClaimedVec::collect(tables.get(kind).iter().copied(), budget.memory)?;
                budget.pass(20 * tiles.len())?;
                tiles.sort_unstable_by_key(|tile| tile[self.forward.opposite() as usize]);
                self.sorted_tiles.insert(kind, tiles)?;
            }
        }
        Ok(self.columns.intern(&column)?)
    }

    /// The ends after one more column, whose first cell must match the colour `offered`. `None` if there are none.
    #[inline]
    pub fn extend(
        &mut self,
        ends: Ends,
        column: u32,
        offered: Option<Color>,
        budget: &Budget,
    ) -> Result<Option<Ends>, TooLarge> {
        if let Some(&known) = self.successors.get(&(ends, column, offered)) {
            return Ok(known);
        }
        // Each end goes with the colour that it offers to the next line.
        let mut ways =
            ClaimedVec::collect(self.sets.get(ends).iter().map(|&end| (end, offered)), budget.memory)?;
        for (line, &kind) in self.columns.get(column).iter().enumerate() {
            ways = self.with_one_more_cell(&ways, line, kind, budget)?;
        }
        let mut longer = ClaimedVec::collect(ways.iter().map(|&(end, _)| end), budget.memory)?;
        longer.dedup();
        let successor = if longer.is_empty() { None } else { Some(self.sets.intern(&longer)?) };
        self.successors.insert((ends, column, offered), successor)?;
        Ok(successor)
    }

    /// The sorted ways to go on at a position of this kind, in this line of the column.
    fn with_one_more_cell(
        &self,
        ways: &[(End, Option<Color>)],
        line: usize,
        kind: Kind,
        budget: &Budget,
    ) -> Result<ClaimedVec<(End, Option<Color>)>, TooLarge> {
        let [behind, before] = [self.forward, self.onward].map(|side| side.opposite() as usize);
        let tiles = self.sorted_tiles.get(&kind).expect("the column has a number");
        let mut longer = ClaimedVec::new(budget.memory);
        for &(end, offered) in ways {
            let mut add = |onward: Option<Color>, forward: Option<Color>| {
                let mut end = end;
                end[line] = onward;
                longer.push((end, forward))
            };
            if kind == HOLE {
                add(None, None)?;
            }
            let place_of = |color: Color| tiles.partition_point(|tile| tile[behind] < color);
            let fitting = offered.map_or(&tiles[..], |color| &tiles[place_of(color)..place_of(color + 1)]);
            budget.spend(20 + 10 * fitting.len())?;
            for tile in fitting.iter().filter(|tile| end[line].is_none_or(|color| color == tile[before])) {
                add(Some(tile[self.onward as usize]), Some(tile[self.forward as usize]))?;
            }
        }
        longer.sort_unstable();
        longer.dedup();
        Ok(longer)
    }
}
