//! A choice of cells and constraints within a window.

use crate::check::proof::TooLarge;
use crate::check::proof::board::{Board, HOLE};
use crate::check::proof::budget::Budget;
use crate::check::proof::window::{Cell, Window};
use crate::wang::{Color, HoleRun, Region, Side, TileId, TileSet};

/// A pin, or the colour of one side.
#[derive(Clone, Debug)]
pub enum Constraint {
    Pin(Vec<TileId>),
    Color(Side, Color),
}

#[derive(Clone, Debug)]
pub struct Part {
    pub window: Window,
    /// Whether each position of the board is a chosen cell.
    pub cells: Vec<bool>,
    /// Sorted by cell. Those of a cell that is not chosen do not count.
    pub constraints: Vec<(Cell, Constraint)>,
}

impl Part {
    /// All that a board has of a region.
    pub fn whole(board: &Board, region: &Region, budget: &Budget) -> Result<Self, TooLarge> {
        let window = board.window;
        budget.claim(board.kinds.len())?;
        let cells: Vec<bool> = board.kinds.iter().map(|&kind| kind != HOLE).collect();
        let pins = region.pins().iter().filter_map(|pin| {
            window.find(pin.x, pin.y).map(|cell| (cell, Constraint::Pin(pin.tiles.to_vec())))
        });
        let colors = region.edges().iter().flat_map(|&run| {
            window.clip_run(run).map(move |cell| (cell, Constraint::Color(run.side, run.color)))
        });
        let mut constraints = Vec::new();
        for constraint in pins.chain(colors).filter(|&(cell, _)| cells[cell as usize]) {
            budget.push(&mut constraints, constraint)?;
        }
        constraints.sort_by_key(|&(cell, _)| cell);
        Ok(Self { window, cells, constraints })
    }

    /// The number of cells and constraints.
    pub fn size(&self) -> usize {
        self.cells.iter().filter(|&&is_chosen| is_chosen).count() + self.constraints.len()
    }

    /// The box of `whole`, with nothing but this part in it.
    pub fn region(&self, tiles: &TileSet, whole: &Region, budget: &Budget) -> Result<Region, TooLarge> {
        let mut builder = Region::builder(whole.width(), whole.height()).wrap(whole.wrap());
        let columns = self.window.x;
        // A window that crosses the seam starts in the middle of its row.
        let first_column = columns.local(0).unwrap_or(0);
        budget.afford(whole.height() as usize * 4 * size_of::<HoleRun>())?;
        for y in 0..whole.height() {
            let mut x = 0;
            if let Some(row) = self.window.y.local(y) {
                let in_order = (first_column..columns.len).chain(0..first_column);
                for column in in_order.filter(|&column| self.cells[self.window.cell(column, row) as usize]) {
                    builder = builder.hole_run(HoleRun { x, y, len: columns.global(column) - x });
                    x = columns.global(column) + 1;
                }
            }
            builder = builder.hole_run(HoleRun { x, y, len: whole.width() - x });
        }

        let mut colors = Vec::new();
        for (cell, constraint) in self.constraints.iter().filter(|&&(cell, _)| self.cells[cell as usize]) {
            let (x, y) = self.window.position(*cell).expect("a cell is not in the frame");
            match *constraint {
                Constraint::Pin(ref tiles) => builder = builder.pin(x, y, tiles.iter().copied()),
                Constraint::Color(side, color) => colors.push((side, x, y, color)),
            }
        }
        // In this order the builder joins them into runs.
        colors.sort_unstable_by_key(
            |&(side, x, y, _)| if side.is_horizontal() { (side, y, x) } else { (side, x, y) },
        );
        for (side, x, y, color) in colors {
            builder = builder.edge(x, y, side, color);
            if let (None, Some(name)) = (tiles.color_name(color), whole.color_name(tiles, color)) {
                builder = builder.absent_color(color, name);
            }
        }
        Ok(builder.build().expect("a part of a region is a region"))
    }
}
