//! A choice among the cells, pins and prescribed colours of a region.

use crate::check::proof::TooLarge;
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Memory, OutOfMemory};
use crate::wang::{Color, HoleRun, Region, RegionBuilder, RegionError, Side, TileId, TileSet};

/// One thing that a core may keep or drop. Items sort by row, then by column, and a cell before its constraints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item {
    pub y: u32,
    pub x: u32,
    pub what: What,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum What {
    Cell,
    /// The cell's pin in the [`Whole`].
    Pin,
    Color(Side, Color),
}

impl Item {
    pub fn cell((x, y): (u32, u32)) -> Self {
        Self { y, x, what: What::Cell }
    }

    pub fn position(self) -> (u32, u32) {
        (self.x, self.y)
    }

    pub fn is_cell(self) -> bool {
        self.what == What::Cell
    }
}

/// Sorted and distinct items. The cell of each constraint is among them.
pub type Part = ClaimedVec<Item>;

/// Which cells the region of a part has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cells {
    /// All those of the whole region.
    All,
    Chosen,
}

/// The problem that parts are taken from.
pub struct Whole<'a> {
    pub tiles: &'a TileSet,
    region: &'a Region,
    memory: &'a Memory,
    pins: ClaimedMap<(u32, u32), &'a [TileId]>,
}

impl<'a> Whole<'a> {
    pub fn new(tiles: &'a TileSet, region: &'a Region, memory: &'a Memory) -> Result<Self, OutOfMemory> {
        let mut pins = ClaimedMap::new(memory);
        region.pins().iter().try_for_each(|pin| pins.insert((pin.x, pin.y), &*pin.tiles).map(drop))?;
        Ok(Self { tiles, region, memory, pins })
    }

    /// Whether an item lets its cell hold a tile.
    pub fn allows(&self, item: Item, tile: TileId) -> bool {
        match item.what {
            What::Cell => true,
            What::Pin => self.pins[&item.position()].binary_search(&tile).is_ok(),
            What::Color(side, color) => self.tiles.color_at(tile, side) == color,
        }
    }

    /// The whole box, with only the constraints of `part`.
    pub fn region(&self, part: &[Item], cells: Cells) -> Result<Region, TooLarge> {
        let Self { tiles, region: whole, memory, .. } = *self;
        let mut builder = Region::builder_in(whole.width(), whole.height(), memory).wrap(whole.wrap());
        builder = match cells {
            Cells::All => whole.holes().iter().copied().fold(builder, RegionBuilder::hole_run),
            Cells::Chosen => self.with_holes_around(part, builder)?,
        };
        let mut colors = ClaimedVec::new(memory);
        for &Item { x, y, what } in part {
            match what {
                What::Cell => {}
                What::Pin => builder = builder.pin(x, y, self.pins[&(x, y)].iter().copied()),
                What::Color(side, color) => colors.push((side, x, y, color))?,
            }
        }
        // In this order the builder joins them into runs.
        colors.sort_unstable_by_key(
            |&(side, x, y, _)| if side.is_horizontal() { (side, y, x) } else { (side, x, y) },
        );
        for &(side, x, y, color) in &colors {
            builder = builder.edge(x, y, side, color);
            if let (None, Some(name)) = (tiles.color_name(color), whole.color_name(tiles, color)) {
                builder = builder.absent_color(color, name);
            }
        }
        builder.build().map_err(|error| match error {
            RegionError::Memory(shortage) => shortage.into(),
            other => unreachable!("a part of a region is a region, but {other}"),
        })
    }

    fn with_holes_around(
        &self,
        part: &[Item],
        mut builder: RegionBuilder,
    ) -> Result<RegionBuilder, OutOfMemory> {
        let (width, height) = (self.region.width(), self.region.height());
        // Each row takes a run of holes, so a very tall box is refused before the time is spent.
        self.memory.check(u64::from(height) * size_of::<HoleRun>() as u64)?;
        let mut cells = part.iter().filter(|item| item.is_cell()).peekable();
        for y in 0..height {
            let mut x = 0;
            while let Some(cell) = cells.next_if(|cell| cell.y == y) {
                builder = builder.hole_run(HoleRun { x, y, len: cell.x - x });
                x = cell.x + 1;
            }
            builder = builder.hole_run(HoleRun { x, y, len: width - x });
        }
        Ok(builder)
    }
}
