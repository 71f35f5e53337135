//! What a region says about each cell of a window, written out cell by cell.

use std::sync::Arc;

use super::conditions::{Conditions, holes};
use super::tile_index::{ANY, shows};
use super::window::Window;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, Reason, Ticks};
use crate::solver::turn::Turn;
use crate::wang::{Color, EdgeRun, Region, Tile, TileId};

/// Stands for a colour that no tile has, as on a side that is prescribed two colours.
const NO_COLOR: Color = ANY - 1;
const NO_PIN: u32 = u32::MAX;
const HOLE: u32 = u32::MAX - 1;

const TICKS_PER_CELL: Ticks = 2;
const TICKS_PER_CONDITION: Ticks = 5;
const TICKS_PER_ROW: Ticks = 30;

/// The conditions on one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The prescribed colour of each side, or [`ANY`].
    pub colors: Tile,
    /// The number of its pin in the region, or [`NO_PIN`], or [`HOLE`].
    pin: u32,
}

impl Rule {
    pub const FREE: Self = Self { colors: [ANY; 4], pin: NO_PIN };

    #[inline(always)]
    pub fn is_hole(self) -> bool {
        self.pin == HOLE
    }

    /// The tiles that its pin allows, if it has one. Equal pins share one list, so its address tells them apart.
    #[inline(always)]
    pub fn pinned(self, region: &Region) -> Option<&Arc<[TileId]>> {
        region.pins().get(self.pin as usize).map(|pin| &pin.tiles)
    }

    #[inline(always)]
    pub fn allows(self, region: &Region, tile: TileId, colors: Tile) -> bool {
        shows(colors, self.colors)
            && self.pinned(region).is_none_or(|pinned| pinned.binary_search(&tile).is_ok())
    }
}

/// A rule for each position of a window, row by row.
#[derive(Debug)]
pub struct CellRules {
    width: usize,
    rules: ClaimedVec<Rule>,
}

impl CellRules {
    /// About the work of [`of_region`](Self::of_region).
    pub fn cost(region: &Region) -> Ticks {
        let conditions = region.edges().len() + region.pins().len() + region.holes().len();
        TICKS_PER_CELL * region.positions() + TICKS_PER_CONDITION * conditions as Ticks
    }

    /// Rules for no position, to be [read](Self::read).
    pub fn new(memory: &Memory) -> Self {
        Self { width: 0, rules: ClaimedVec::new(memory) }
    }

    pub(crate) fn of_region(region: &Region, memory: &Memory, turn: &mut Turn<'_>) -> Result<Self, Reason> {
        let mut rules = Self::new(memory);
        rules.reset(Window::whole(region), turn)?;
        for &run in region.edges() {
            turn.spend(TICKS_PER_CONDITION * Ticks::from(run.len))?;
            rules.prescribe(run);
        }
        for (number, pin) in (0..).zip(region.pins()) {
            turn.spend(TICKS_PER_CONDITION)?;
            rules.at_mut(pin.x, pin.y).pin = number;
        }
        for run in region.holes() {
            turn.spend(TICKS_PER_CONDITION + Ticks::from(run.len))?;
            (run.x..run.x + run.len).for_each(|x| rules.at_mut(x, run.y).pin = HOLE);
        }
        Ok(rules)
    }

    /// Becomes the rules of a window, in time that goes with that window and not with the region.
    pub(crate) fn read(
        &mut self,
        region: &Region,
        conditions: &Conditions,
        window: Window,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        self.reset(window, turn)?;
        for (columns, rows, (left, top)) in window.parts(region) {
            let (own_x, own_y) = (|x: u32| x - columns.start + left, |y: u32| y - rows.start + top);
            conditions.for_each_run(&columns, &rows, |run| {
                turn.charge(TICKS_PER_CONDITION * Ticks::from(run.len));
                self.prescribe(EdgeRun { x: own_x(run.x), y: own_y(run.y), ..run });
            });
            for y in rows.clone() {
                turn.spend(TICKS_PER_ROW)?;
                for (x, number) in conditions.pins(columns.clone(), y) {
                    turn.charge(TICKS_PER_CONDITION);
                    self.at_mut(own_x(x), own_y(y)).pin = number;
                }
                holes(region, columns.clone(), y)
                    .flatten()
                    .for_each(|x| self.at_mut(own_x(x), own_y(y)).pin = HOLE);
            }
        }
        Ok(())
    }

    fn reset(&mut self, window: Window, turn: &mut Turn<'_>) -> Result<(), Reason> {
        self.width = window.width as usize;
        self.rules.clear();
        self.rules.resize_metered(window.positions() as usize, Rule::FREE, &mut turn.meter)
    }

    fn prescribe(&mut self, run: EdgeRun) {
        for (x, y) in run.positions() {
            let color = &mut self.at_mut(x, y).colors[run.side as usize];
            *color = if *color == ANY || *color == run.color { run.color.min(NO_COLOR) } else { NO_COLOR };
        }
    }

    fn at_mut(&mut self, x: u32, y: u32) -> &mut Rule {
        &mut self.rules[y as usize * self.width + x as usize]
    }

    #[inline(always)]
    pub fn at(&self, x: u32, y: u32) -> Rule {
        self.rules[y as usize * self.width + x as usize]
    }

    /// All of them, row by row.
    #[inline(always)]
    pub fn all(&self) -> &[Rule] {
        &self.rules
    }
}
