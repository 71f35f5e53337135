//! Conditions that rule out a tiling at one cell or edge, whatever the size of the region.

use crate::collections::ClaimedMap;
use crate::limits::{Memory, Reason, Ticks};
use crate::solver::model::{Conditions, sites};
use crate::solver::turn::Turn;
use crate::wang::{Color, Deadline, Region, Side, TileId, TileSet};

const TICKS_PER_SITE: Ticks = 300;
const TICKS_PER_TILE: Ticks = 2;

/// A cause of UNSAT that is plain enough to be a mistake in the problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contradiction {
    /// The set is empty, and this is a cell.
    NoTiles(u32, u32),
    /// This side of this cell is prescribed a colour that no tile has on that side.
    Color(u32, u32, Side, Color),
    /// This cell's pin allows no tile of the set.
    Pin(u32, u32),
    /// No tile fits both the pin and the prescribed colours of this cell.
    Cell(u32, u32),
    /// The conditions of this cell and of its neighbour on this side allow their edge no colour.
    Edge(u32, u32, Side),
}

impl Contradiction {
    /// The first plain contradiction, in time that goes with the conditions and not with the cells. Those between
    /// two conditions are found only if an index of the conditions fits the memory.
    pub fn find(tiles: &TileSet, region: &Region) -> Option<Self> {
        Self::in_one_condition(tiles, region).or_else(|| {
            let (memory, turn) = (Memory::default(), &mut Turn::new(&Deadline::NEVER, Ticks::MAX));
            let conditions = Conditions::new(region, &memory, turn).ok()?;
            let mut inspector = Inspector::new(tiles, region, &memory);
            sites(region).find_map(|site| inspector.inspect(&conditions, site, turn).transpose())?.ok()
        })
    }

    /// The cause as a sentence without a full stop, with colours as the problem names them.
    pub fn describe(self, tiles: &TileSet, region: &Region) -> String {
        match self {
            Self::NoTiles(..) => "the set has no tiles".into(),
            Self::Color(x, y, side, color) => {
                let name =
                    region.color_name(tiles, color).map_or(color.to_string(), |name| format!("{name:?}"));
                format!("no tile has the colour {name} on its {side} side, as cell ({x}, {y}) must")
            }
            Self::Pin(x, y) => format!("the pins of cell ({x}, {y}) allow no tile of the set"),
            Self::Cell(x, y) => format!("no tile meets all the conditions of cell ({x}, {y})"),
            Self::Edge(x, y, side) => {
                format!(
                    "the conditions of cell ({x}, {y}) and of its neighbour to the {side} allow their edge no colour"
                )
            }
        }
    }

    pub(super) fn cell(self) -> (u32, u32) {
        let (Self::NoTiles(x, y)
        | Self::Color(x, y, ..)
        | Self::Pin(x, y)
        | Self::Cell(x, y)
        | Self::Edge(x, y, _)) = self;
        (x, y)
    }

    pub(super) fn in_one_condition(tiles: &TileSet, region: &Region) -> Option<Self> {
        if tiles.is_empty() {
            return region.cells().next().map(|(x, y)| Self::NoTiles(x, y));
        }
        let is_tile = |&tile: &TileId| usize::from(tile) < tiles.len();
        if let Some(pin) = region.pins().iter().find(|pin| !pin.tiles.iter().any(is_tile)) {
            return Some(Self::Pin(pin.x, pin.y));
        }
        let mut shown = vec![[false; 4]; tiles.color_count()];
        for tile in tiles.tiles() {
            (0..4).for_each(|side| shown[usize::from(tile[side])][side] = true);
        }
        region.edges().iter().find_map(|&run| {
            let is_shown = shown.get(usize::from(run.color)).is_some_and(|sides| sides[run.side as usize]);
            let (x, y) = run.positions().take_while(|_| !is_shown).find(|&(x, y)| region.contains(x, y))?;
            Some(Self::Color(x, y, run.side, run.color))
        })
    }
}

/// The colour prescribed on each side of a cell.
type Prescribed = [Option<Color>; 4];

/// Holds a cell's conditions against each other, and against those of its neighbours.
pub(super) struct Inspector<'a> {
    tiles: &'a TileSet,
    region: &'a Region,
    /// Whether any tile has these colours.
    has_tile: ClaimedMap<Prescribed, bool>,
    /// For each colour, the last edge at which a cell could show it. Edges are counted as they are looked at.
    shown_at: Vec<u64>,
    edges: u64,
    /// The tiles that have been read for the current cell.
    tiles_read: usize,
}

impl<'a> Inspector<'a> {
    pub(super) fn new(tiles: &'a TileSet, region: &'a Region, memory: &Memory) -> Self {
        Self {
            tiles,
            region,
            has_tile: ClaimedMap::new(memory),
            shown_at: Vec::new(),
            edges: 0,
            tiles_read: 0,
        }
    }

    pub(super) fn inspect(
        &mut self,
        conditions: &Conditions,
        (x, y): (u32, u32),
        turn: &mut Turn<'_>,
    ) -> Result<Option<Contradiction>, Reason> {
        turn.spend(TICKS_PER_SITE + TICKS_PER_TILE * std::mem::take(&mut self.tiles_read) as Ticks)?;
        if !self.region.contains(x, y) {
            return Ok(None);
        }
        let Some(own) = prescribed(conditions, x, y) else { return Ok(Some(Contradiction::Cell(x, y))) };
        let pinned = self.pinned(conditions, x, y);
        let has_tile = match pinned {
            Some(pinned) => fitting(self.tiles, pinned.iter().copied(), own).next().is_some(),
            None => *self.has_tile.entry(own)?.or_insert_with(|| {
                self.tiles_read += self.tiles.len();
                fitting(self.tiles, 0..self.tiles.len() as TileId, own).next().is_some()
            }),
        };
        if !has_tile {
            return Ok(Some(Contradiction::Cell(x, y)));
        }
        let mut clashes = |side: Side| {
            let (x, y) = self.region.neighbor(x, y, side)?;
            let (facing_pin, facing) = (self.pinned(conditions, x, y), prescribed(conditions, x, y)?);
            let mut facing = colors_on(self.tiles, side.opposite(), facing_pin, facing)?;
            self.shown_at.resize(self.tiles.color_count(), 0);
            (self.edges, self.tiles_read) = (self.edges + 1, self.tiles_read + pinned.map_or(0, <[_]>::len));
            colors_on(self.tiles, side, pinned, own)?
                .for_each(|color| self.shown_at[usize::from(color)] = self.edges);
            Some(!facing.any(|color| self.shown_at.get(usize::from(color)) == Some(&self.edges)))
        };
        let side = Side::ALL.into_iter().find(|&side| clashes(side) == Some(true));
        Ok(side.map(|side| Contradiction::Edge(x, y, side)))
    }

    fn pinned(&self, conditions: &Conditions, x: u32, y: u32) -> Option<&'a [TileId]> {
        conditions.pins(x..x + 1, y).next().map(|(_, number)| &self.region.pins()[number as usize].tiles[..])
    }
}

/// The colours to which a cell's conditions hold one side, if they do.
fn colors_on<'t>(
    tiles: &'t TileSet,
    side: Side,
    pinned: Option<&'t [TileId]>,
    prescribed: Prescribed,
) -> Option<impl Iterator<Item = Color> + 't> {
    let without_pin = if pinned.is_none() { Some(prescribed[side as usize]?) } else { None };
    let fitting = fitting(tiles, pinned.unwrap_or_default().iter().copied(), prescribed);
    Some(fitting.map(move |tile| tiles.color_at(tile, side)).chain(without_pin))
}

/// `None` if a side has two colours.
fn prescribed(conditions: &Conditions, x: u32, y: u32) -> Option<Prescribed> {
    let (mut colors, mut agree) = ([None; 4], true);
    conditions.for_each_run(&(x..x + 1), &(y..y + 1), |run| {
        agree &= *colors[run.side as usize].get_or_insert(run.color) == run.color
    });
    agree.then_some(colors)
}

fn fitting(
    tiles: &TileSet,
    among: impl Iterator<Item = TileId>,
    prescribed: Prescribed,
) -> impl Iterator<Item = TileId> {
    among.filter(move |&tile| {
        let fits = |colors: &[Color; 4]| {
            (0..4).all(|side| prescribed[side].is_none_or(|color| color == colors[side]))
        };
        tiles.tiles().get(usize::from(tile)).is_some_and(fits)
    })
}
