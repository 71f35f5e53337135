//! From a region's holes, pins and prescribed colours to the runs of a line.

use std::ops::Range;

use super::{FREE, HOLE, Kind, Lines, Run, Tables};
use crate::check::proof::TooLarge;
use crate::check::proof::budget::Budget;
use crate::check::proof::window::Window;
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::wang::{Color, Region, Side, Tile, TileSet};

/// What the region says about a rectangle of the window.
pub struct Condition {
    places: Range<u32>,
    pub lines: Range<u32>,
    demand: Demand,
}

#[derive(Clone, Copy)]
enum Demand {
    /// The pin with this index.
    Pin(u32),
    Color(Side, Color),
    Hole,
}

impl Condition {
    /// All of them, in the order of their first lines.
    pub fn list(
        region: &Region,
        window: Window,
        direction: Lines,
        budget: &Budget,
    ) -> Result<ClaimedVec<Self>, TooLarge> {
        let holes = region.holes().iter().map(|run| ((run.x, run.y), (run.len, 1), Demand::Hole));
        let pins = (0..).zip(region.pins()).map(|(index, pin)| ((pin.x, pin.y), (1, 1), Demand::Pin(index)));
        let colors = region.edges().iter().map(|run| {
            let size = if run.side.is_horizontal() { (run.len, 1) } else { (1, run.len) };
            ((run.x, run.y), size, Demand::Color(run.side, run.color))
        });
        let mut conditions = ClaimedVec::new(budget.memory);
        for ((x, y), (width, height), demand) in holes.chain(pins).chain(colors) {
            budget.pass(10)?;
            for columns in window.x.clip(x..x + width) {
                for rows in window.y.clip(y..y + height) {
                    let (places, lines) = direction.order((columns.clone(), rows));
                    conditions.push(Self { places, lines, demand })?;
                }
            }
        }
        conditions.sort_unstable_by_key(|condition| condition.lines.start);
        Ok(conditions)
    }
}

/// Works out the runs of a line from the conditions on it.
pub struct Painter<'a> {
    tiles: &'a TileSet,
    region: &'a Region,
    window: Window,
    budget: &'a Budget<'a>,
    pub tables: Tables,
    /// What is left of a kind once a side has a colour.
    colored: ClaimedMap<(Kind, Side, Color), Kind>,
    kept: ClaimedVec<Tile>,
    runs: ClaimedVec<Run>,
}

impl<'a> Painter<'a> {
    pub fn new(
        tiles: &'a TileSet,
        region: &'a Region,
        window: Window,
        budget: &'a Budget,
    ) -> Result<Self, TooLarge> {
        let memory = budget.memory;
        let kept = ClaimedVec::collect(
            tiles.tiles().iter().copied().filter(|tile| window.lets_match_itself(tile)),
            memory,
        )?;
        let (tables, colored, runs) =
            (Tables::new(&kept, memory)?, ClaimedMap::new(memory), ClaimedVec::new(memory));
        Ok(Self { tiles, region, window, budget, tables, colored, kept, runs })
    }

    pub fn paint(&mut self, conditions: &[&Condition], len: u32) -> Result<&[Run], TooLarge> {
        let ends = conditions.iter().flat_map(|condition| [condition.places.start, condition.places.end]);
        self.runs.clear();
        self.runs
            .extend(ends.chain([0]).filter(|&start| start < len).map(|start| Run { start, kind: FREE }))?;
        self.runs.sort_unstable_by_key(|run| run.start);
        self.runs.dedup();
        // A pin goes by the numbers of tiles, which a kind no longer knows, so pins come first. A cell has at most one.
        for pins_only in [true, false] {
            for condition in conditions.iter().filter(|it| matches!(it.demand, Demand::Pin(_)) == pins_only) {
                let index_of = |place| self.runs.partition_point(|run| run.start < place);
                for index in index_of(condition.places.start)..index_of(condition.places.end) {
                    self.budget.pass(50)?;
                    self.runs[index].kind = self.restrict(self.runs[index].kind, condition.demand)?;
                }
            }
        }
        self.runs.dedup_by(|next, run| next.kind == run.kind);
        Ok(&self.runs)
    }

    /// The kind that allows those tiles of `kind` that meet a demand.
    fn restrict(&mut self, kind: Kind, demand: Demand) -> Result<Kind, TooLarge> {
        self.kept.clear();
        match demand {
            Demand::Pin(index) => {
                assert_eq!(kind, FREE, "a region has one pin for a cell");
                let numbers = &self.region.pins()[index as usize].tiles;
                let listed = numbers.iter().filter_map(|&number| self.tiles.tiles().get(usize::from(number)));
                self.budget.pass(4 * numbers.len())?;
                self.kept.extend(listed.copied().filter(|tile| self.window.lets_match_itself(tile)))?;
                Ok(self.tables.kind_of(&self.kept)?)
            }
            Demand::Color(side, color) if kind != HOLE => {
                if let Some(&known) = self.colored.get(&(kind, side, color)) {
                    return Ok(known);
                }
                let tiles = self.tables.get(kind);
                self.budget.pass(4 * tiles.len())?;
                self.kept.extend(tiles.iter().copied().filter(|tile| tile[side as usize] == color))?;
                let restricted = self.tables.kind_of(&self.kept)?;
                self.colored.insert((kind, side, color), restricted)?;
                Ok(restricted)
            }
            Demand::Color(..) | Demand::Hole => Ok(HOLE),
        }
    }
}
