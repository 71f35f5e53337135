//! What the clauses of a proof are about: cells or blocks, each with its tiles and the constraints on them.

use std::ops::Range;

use super::part::{Item, Part, What, Whole};
use crate::check::proof::TooLarge;
use crate::check::proof::blocks::Recoding;
use crate::check::proof::board::Board;
use crate::check::proof::budget::Budget;
use crate::check::proof::layout::{HOLE, Kind};
use crate::check::proof::window::{Cell, Window};
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Memory, OutOfMemory};
use crate::solver::Proof;
use crate::wang::{Color, Region, Side, Tile, TileId};

/// Tiles, and their indices in the order of their colours on each side.
pub struct Table {
    pub tiles: ClaimedVec<Tile>,
    by_color: [ClaimedVec<usize>; 4],
}

impl Table {
    fn new(tiles: &[Tile], memory: &Memory) -> Result<Self, OutOfMemory> {
        let sorted_by = |side: usize| {
            let mut indices = ClaimedVec::collect(0..tiles.len(), memory)?;
            indices.sort_unstable_by_key(|&index| (tiles[index][side], index));
            Ok(indices)
        };
        let by_color = [sorted_by(0)?, sorted_by(1)?, sorted_by(2)?, sorted_by(3)?];
        Ok(Self { tiles: ClaimedVec::copy_of(tiles, memory)?, by_color })
    }

    /// The indices of the tiles that have a colour on a side.
    pub fn showing(&self, side: Side, color: Color) -> impl Iterator<Item = usize> {
        let (indices, color_of) =
            (&self.by_color[side as usize], move |index: usize| self.tiles[index][side as usize]);
        let from_color = &indices[indices.partition_point(|&index| color_of(index) < color)..];
        from_color.iter().copied().take_while(move |&index| color_of(index) == color)
    }
}

/// A block has one constraint, with its own number, which stands for all those on its cells.
struct Blocks {
    size: [u32; 2],
    reach: u32,
    /// The kind of each block without its constraint, and with it.
    unconstrained: ClaimedVec<Kind>,
    constrained: ClaimedVec<Kind>,
    tables: ClaimedMap<Kind, Table>,
}

pub struct Nodes<'a> {
    pub window: Window,
    pub colors: usize,
    /// The steps that come before the clauses.
    pub opening: Proof,
    whole: &'a Whole<'a>,
    /// The cells and their constraints, also where the nodes are blocks. The constraints are sorted by cell.
    cell_window: Window,
    is_cell: ClaimedVec<bool>,
    constraints: ClaimedVec<(Cell, Item)>,
    tiles: Table,
    blocks: Option<Blocks>,
}

impl<'a> Nodes<'a> {
    pub fn new(whole: &'a Whole, region: &Region, board: &Board, budget: &Budget) -> Result<Self, TooLarge> {
        let (window @ Window { x, y }, memory) = (board.window, budget.memory);
        let is_cell = ClaimedVec::collect(board.kinds.iter().map(|&kind| kind != HOLE), memory)?;
        let pins = region.pins().iter().map(|pin| Item { x: pin.x, y: pin.y, what: What::Pin });
        let colors = region.edges().iter().flat_map(|run| {
            let (width, height) = if run.side.is_horizontal() { (run.len, 1) } else { (1, run.len) };
            let rows = y.clip(run.y..run.y + height).flatten();
            let offsets = rows
                .flat_map(move |row| x.clip(run.x..run.x + width).flatten().map(move |column| (column, row)));
            offsets.map(move |(column, row)| Item {
                x: x.global(column),
                y: y.global(row),
                what: What::Color(run.side, run.color),
            })
        });
        let mut constraints = ClaimedVec::new(memory);
        for item in pins.chain(colors) {
            budget.pass(20)?;
            constraints.extend(
                window.find(item.x, item.y).filter(|&cell| is_cell[cell as usize]).map(|cell| (cell, item)),
            )?;
        }
        constraints.sort_unstable();
        constraints.dedup();
        let (tiles, mut opening) = (Table::new(whole.tiles.tiles(), memory)?, Proof::new());
        opening.window(x.start, y.start, x.len, y.len);
        Ok(Self {
            window,
            colors: board.colors,
            opening,
            whole,
            cell_window: window,
            is_cell,
            constraints,
            tiles,
            blocks: None,
        })
    }

    pub fn recode(&mut self, recoding: &Recoding, budget: &Budget) -> Result<(), TooLarge> {
        let Recoding { board, unconstrained, size, reach, words } = recoding;
        let mut tables = ClaimedMap::new(budget.memory);
        for &kind in unconstrained.iter().chain(&board.kinds) {
            if !tables.contains_key(&kind) {
                budget.pass(200 * board.table(kind).len())?;
                tables.insert(kind, Table::new(board.table(kind), budget.memory)?)?;
            }
        }
        self.opening.oblong_blocks(*size, *reach);
        for (side, words) in [Side::North, Side::West].into_iter().zip(words) {
            words.iter().for_each(|word| self.opening.word(side, word));
        }
        (self.window, self.colors) = (board.window, board.colors);
        let (unconstrained, constrained) = (unconstrained.try_clone()?, board.kinds.try_clone()?);
        self.blocks = Some(Blocks { size: *size, reach: *reach, unconstrained, constrained, tables });
        Ok(())
    }

    /// What a node would allow without its constraints.
    pub fn table(&self, node: Cell) -> &Table {
        self.blocks
            .as_ref()
            .map_or(&self.tiles, |blocks| &blocks.tables[&blocks.unconstrained[node as usize]])
    }

    /// The numbers of a node's constraints.
    pub fn constraints(&self, node: Cell) -> Range<u32> {
        let before = |node| self.constraints.partition_point(|&(cell, _)| cell < node) as u32;
        match &self.blocks {
            Some(blocks) => {
                node..node
                    + u32::from(blocks.constrained[node as usize] != blocks.unconstrained[node as usize])
            }
            None => before(node)..before(node + 1),
        }
    }

    /// Whether a constraint allows the tile that has this index in its node's table.
    pub fn allows(&self, constraint: u32, index: usize, tile: &Tile) -> bool {
        match &self.blocks {
            Some(blocks) => {
                blocks.tables[&blocks.constrained[constraint as usize]].tiles.binary_search(tile).is_ok()
            }
            None => self.whole.allows(self.constraints[constraint as usize].1, index as TileId),
        }
    }

    /// The items of some nodes and constraints.
    pub fn part(
        &self,
        has_node: impl Fn(Cell) -> bool,
        has_constraint: impl Fn(u32) -> bool,
        budget: &Budget,
    ) -> Result<Part, TooLarge> {
        let (window, [width, height]) =
            (self.cell_window, self.blocks.as_ref().map_or([1; 2], |blocks| blocks.size));
        let node_of = |cell: Cell| window.offsets(cell).map(|(x, y)| self.window.cell(x / width, y / height));
        let mut is_kept =
            ClaimedVec::collect((0..self.window.framed_positions() as Cell).map(has_node), budget.memory)?;
        if let Some(blocks) = &self.blocks {
            // A block's table rests on the cells within its reach, and its words on those beside it.
            widen(&mut is_kept, self.window, [height, width].map(|size| blocks.reach.max(1).div_ceil(size)))?;
        }
        let mut part = Part::new(budget.memory);
        for (cell, _) in (0..).zip(&self.is_cell).filter(|&(_, &is_cell)| is_cell) {
            budget.pass(20)?;
            if node_of(cell).is_some_and(|node| is_kept[node as usize]) {
                part.extend(window.position(cell).map(Item::cell))?;
            }
        }
        let number = |index, cell| if self.blocks.is_some() { node_of(cell) } else { Some(index) };
        let needed = (0..)
            .zip(&self.constraints)
            .filter(|&(index, &(cell, _))| number(index, cell).is_some_and(&has_constraint));
        part.extend(needed.map(|(_, &(_, item))| item))?;
        part.sort_unstable();
        Ok(part)
    }
}

/// Also keeps the positions that are at most `steps` from a kept one, vertically and horizontally.
fn widen(is_kept: &mut ClaimedVec<bool>, window: Window, steps: [u32; 2]) -> Result<(), OutOfMemory> {
    let memory = is_kept.memory().clone();
    for side in Side::ALL {
        let inside = |&cell: &Cell| window.offsets(cell).is_some();
        let kept = (0..is_kept.len() as Cell).filter(|&cell| is_kept[cell as usize]);
        let mut front = ClaimedVec::collect(kept.filter(inside), &memory)?;
        for _ in 0..steps[side as usize % 2].min(window.x.len.max(window.y.len)) {
            let next = front.iter().map(|&cell| window.across(cell, side)).filter(inside);
            front = ClaimedVec::collect(
                next.filter(|&cell| !std::mem::replace(&mut is_kept[cell as usize], true)),
                &memory,
            )?;
        }
    }
    Ok(())
}
