//! What a region says about each cell of a row.

use crate::solver::model::conditions::holes;
use crate::solver::model::context::Context;
use crate::wang::{Color, Tile, TileId};

/// Stands for any colour.
pub const ANY: Color = Color::MAX;
/// Stands for a colour that no tile has.
const NONE: Color = Color::MAX - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule<'a> {
    colors: Tile,
    pub pinned: Option<&'a [TileId]>,
    pub is_hole: bool,
}

impl Rule<'_> {
    pub const FREE: Self = Self { colors: [ANY; 4], pinned: None, is_hole: false };

    #[inline(always)]
    pub fn allows_all(&self) -> bool {
        self.colors == Self::FREE.colors && self.pinned.is_none()
    }

    #[inline(always)]
    pub fn allows(&self, tile: TileId, colors: Tile) -> bool {
        shows(colors, self.colors) && self.pinned.is_none_or(|pinned| pinned.binary_search(&tile).is_ok())
    }
}

/// Whether a tile has the `wanted` colours, of which some may be [`ANY`].
#[inline(always)]
pub fn shows(colors: Tile, wanted: Tile) -> bool {
    (0..4).all(|side| wanted[side] == ANY || wanted[side] == colors[side])
}

pub struct RowRules<'a> {
    pub rules: Vec<Rule<'a>>,
    /// The columns whose rule may not be free. Some are listed twice.
    pub ruled: Vec<u32>,
}

impl<'a> RowRules<'a> {
    pub fn new(width: u32) -> Self {
        Self { rules: vec![Rule::FREE; width as usize], ruled: Vec::new() }
    }

    /// Becomes those of row `y`, in time that goes with its conditions.
    pub fn read(&mut self, context: Context<'a>, y: u32) {
        let (region, conditions) = (context.region, context.conditions());
        let (Self { rules, ruled }, columns) = (self, 0..region.width());
        ruled.drain(..).for_each(|x| rules[x as usize] = Rule::FREE);
        conditions.for_each_run(&columns, &(y..y + 1), |run| {
            for (x, _) in run.positions() {
                let color = &mut rules[x as usize].colors[run.side as usize];
                *color = if *color == ANY || *color == run.color { run.color.min(NONE) } else { NONE };
                ruled.push(x);
            }
        });
        for pin in conditions.pins(region, columns.clone(), y) {
            rules[pin.x as usize].pinned = Some(&pin.tiles);
            ruled.push(pin.x);
        }
        for x in holes(region, columns, y).flatten() {
            rules[x as usize].is_hole = true;
            ruled.push(x);
        }
    }
}
