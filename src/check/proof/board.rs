//! A [`Layout`] with an entry for every position, for the rules that work on single cells and edges.

use super::TooLarge;
use super::budget::Budget;
use super::layout::{FREE, HOLE, Kind, Layout, Lines, Tables, stretches};
use super::window::{Cell, Edge, Window};
use crate::collections::ClaimedVec;
use crate::wang::Tile;

pub struct Board {
    pub window: Window,
    /// The kind of each position, the frame's included.
    pub kinds: ClaimedVec<Kind>,
    pub tables: Tables,
    /// Every colour of a tile is below this number, which is at least 1.
    pub colors: usize,
}

impl Board {
    pub fn new(layout: Layout, budget: &Budget) -> Result<Self, TooLarge> {
        assert_eq!(layout.direction, Lines::Rows);
        let window = layout.window;
        let mut kinds = framed_kinds(window, budget)?;
        for rows in stretches(layout.band_starts(), window.y.len) {
            let runs = layout.line(Some(rows.start)).runs_meeting(0..window.x.len);
            for (columns, kind) in runs.filter(|&(_, kind)| kind != FREE) {
                for y in rows.clone() {
                    budget.pass(10 + columns.len())?;
                    kinds[window.cell(columns.start, y) as usize..][..columns.len()].fill(kind);
                }
            }
        }
        Ok(Self { window, kinds, tables: layout.tables, colors: layout.colors })
    }

    /// A board whose cells allow nothing until they are given kinds.
    pub fn blank(window: Window, colors: usize, budget: &Budget) -> Result<Self, TooLarge> {
        Ok(Self {
            window,
            kinds: framed_kinds(window, budget)?,
            tables: Tables::new(&[], budget.memory)?,
            colors,
        })
    }

    #[inline(always)]
    pub fn kind(&self, cell: Cell) -> Kind {
        self.kinds[cell as usize]
    }

    #[inline(always)]
    pub fn table(&self, kind: Kind) -> &[Tile] {
        self.tables.get(kind)
    }
}

/// Free cells in a frame of holes.
fn framed_kinds(window: Window, budget: &Budget) -> Result<ClaimedVec<Kind>, TooLarge> {
    let edges = Edge::try_from(2 * window.framed_positions()).map_err(|_| TooLarge::Count)?;
    let (positions, row) = (edges as usize / 2, window.x.len as usize + 1);
    let mut kinds = ClaimedVec::zeroed(positions, budget.memory)?;
    kinds[..row].fill(HOLE);
    kinds[positions - row..].fill(HOLE);
    for kinds in kinds.chunks_mut(row) {
        budget.pass(row)?;
        kinds[row - 1] = HOLE;
    }
    Ok(kinds)
}
