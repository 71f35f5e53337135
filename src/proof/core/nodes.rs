//! What the clauses of a proof are about: cells or blocks, each with its tiles and the constraints on them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::part::{Constraint, Part};
use crate::check::proof::TooLarge;
use crate::check::proof::blocks::{Recoding, Word};
use crate::check::proof::board::{Board, Kind};
use crate::check::proof::budget::Budget;
use crate::check::proof::window::{Cell, Window};
use crate::solver::Proof;
use crate::wang::{Color, Region, Side, Tile, TileId, TileSet};

/// Tiles, and the indices of those with each colour on each side.
pub struct Table {
    pub tiles: Vec<Tile>,
    showing: FxHashMap<(Side, Color), Vec<usize>>,
}

impl Table {
    fn new(tiles: &[Tile], budget: &Budget) -> Result<Self, TooLarge> {
        budget.claim(256 * tiles.len())?;
        let mut showing = FxHashMap::<_, Vec<_>>::default();
        for (index, tile) in tiles.iter().enumerate() {
            Side::ALL
                .into_iter()
                .for_each(|side| showing.entry((side, tile[side as usize])).or_default().push(index));
        }
        Ok(Self { tiles: tiles.to_vec(), showing })
    }

    pub fn showing(&self, side: Side, color: Color) -> &[usize] {
        self.showing.get(&(side, color)).map_or(&[], Vec::as_slice)
    }
}

/// A block has one constraint, with its own number, which stands for all those on its cells.
struct Blocks {
    size: [u32; 2],
    reach: u32,
    words: [Vec<Word>; 2],
    unconstrained: Vec<Kind>,
    tables: FxHashMap<Kind, Table>,
    /// The sorted tiles that each block with constraints allows.
    allowed: FxHashMap<Cell, Vec<Tile>>,
}

pub struct Nodes {
    pub window: Window,
    pub colors: usize,
    /// The cells and their constraints, also where the nodes are blocks.
    pub whole: Part,
    tiles: Table,
    blocks: Option<Blocks>,
}

impl Nodes {
    pub fn new(tiles: &TileSet, region: &Region, board: &Board, budget: &Budget) -> Result<Self, TooLarge> {
        let (whole, tiles) = (Part::whole(board, region, budget)?, Table::new(tiles.tiles(), budget)?);
        Ok(Self { window: board.window, colors: board.colors, whole, tiles, blocks: None })
    }

    pub fn recode(&mut self, recoding: &Recoding, budget: &Budget) -> Result<(), TooLarge> {
        let Recoding { board, unconstrained, size, reach, words } = recoding;
        let (mut tables, mut allowed) = (FxHashMap::default(), FxHashMap::default());
        for (block, &kind) in (0..).zip(unconstrained) {
            if let std::collections::hash_map::Entry::Vacant(vacant) = tables.entry(kind) {
                vacant.insert(Table::new(board.table(kind), budget)?);
            }
            if board.kind(block) != kind {
                budget.claim(size_of_val(board.table(board.kind(block))))?;
                allowed.insert(block, board.table(board.kind(block)).to_vec());
            }
        }
        (self.window, self.colors) = (board.window, board.colors);
        let (words, unconstrained) = (words.clone(), unconstrained.clone());
        self.blocks = Some(Blocks { size: *size, reach: *reach, words, unconstrained, tables, allowed });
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
        let before = |node| self.whole.constraints.partition_point(|&(cell, _)| cell < node) as u32;
        match &self.blocks {
            Some(blocks) => node..node + u32::from(blocks.allowed.contains_key(&node)),
            None => before(node)..before(node + 1),
        }
    }

    /// Whether a constraint allows the tile that has this index in its node's table.
    pub fn allows(&self, constraint: u32, index: usize, tile: &Tile) -> bool {
        if let Some(blocks) = &self.blocks {
            return blocks.allowed[&constraint].binary_search(tile).is_ok();
        }
        match &self.whole.constraints[constraint as usize].1 {
            Constraint::Pin(allowed) => allowed.binary_search(&(index as TileId)).is_ok(),
            Constraint::Color(side, color) => tile[*side as usize] == *color,
        }
    }

    /// The steps that come before the clauses.
    pub fn start_proof(&self) -> Proof {
        let (mut proof, Window { x, y }) = (Proof::new(), self.whole.window);
        proof.window(x.start, y.start, x.len, y.len);
        if let Some(Blocks { size, reach, words, .. }) = &self.blocks {
            proof.oblong_blocks(*size, *reach);
            for (side, words) in [Side::North, Side::West].into_iter().zip(words) {
                words.iter().for_each(|word| proof.word(side, word));
            }
        }
        proof
    }

    /// The cells and constraints of some nodes and constraints.
    pub fn into_part(self, has_node: impl Fn(Cell) -> bool, has_constraint: impl Fn(u32) -> bool) -> Part {
        let Part { window, mut cells, constraints } = self.whole;
        let [width, height] = self.blocks.as_ref().map_or([1; 2], |blocks| blocks.size);
        let node_of = |cell: Cell| window.offsets(cell).map(|(x, y)| self.window.cell(x / width, y / height));
        let mut is_kept: Vec<bool> = (0..self.window.framed_positions() as Cell).map(has_node).collect();
        if let Some(blocks) = &self.blocks {
            // A block's table rests on the cells within its reach, and its words on those beside it.
            widen(&mut is_kept, self.window, [height, width].map(|size| blocks.reach.max(1).div_ceil(size)));
        }
        for (cell, is_chosen) in (0..).zip(&mut cells) {
            *is_chosen = *is_chosen && node_of(cell).is_some_and(|node| is_kept[node as usize]);
        }
        let number = |index, cell| if self.blocks.is_some() { node_of(cell) } else { Some(index) };
        let needed = (0..)
            .zip(constraints)
            .filter(|&(index, (cell, _))| number(index, cell).is_some_and(&has_constraint));
        Part { window, cells, constraints: needed.map(|(_, constraint)| constraint).collect() }
    }
}

/// Also keeps the positions that are at most `steps` from a kept one, vertically and horizontally.
fn widen(is_kept: &mut [bool], window: Window, steps: [u32; 2]) {
    for side in Side::ALL {
        let inside = |&cell: &Cell| window.offsets(cell).is_some();
        let mut front: Vec<Cell> =
            (0..is_kept.len() as Cell).filter(|&cell| is_kept[cell as usize]).collect();
        for _ in 0..steps[side as usize % 2].min(window.x.len.max(window.y.len)) {
            let next = front.iter().map(|&cell| window.across(cell, side)).filter(inside);
            front = next.filter(|&cell| !std::mem::replace(&mut is_kept[cell as usize], true)).collect();
        }
    }
}
