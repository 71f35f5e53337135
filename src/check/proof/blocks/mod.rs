//! The rule for blocks: a board whose cells are blocks of another's, and whose colours are the words
//! of colours along their sides. A tiling of the other gives a tiling of this one.

mod patterns;

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::board::{Board, FREE, HOLE, Kind};
use super::budget::Budget;
use super::reader::Reader;
use super::{Refusal, TooLarge};
use crate::wang::{Color, MAX_COLORS, Side, Tile};
use patterns::{Outline, Patterns};

/// The longest side of a block.
const MAX_SIZE: u32 = 32;

/// The colour at each position of a block's side, where that edge is shared.
pub type Word = Vec<Option<Color>>;

pub struct Recoding {
    pub board: Board,
    /// The kind that each block would have without pins and prescribed colours.
    pub unconstrained: Vec<Kind>,
    /// The width and the height of a whole block.
    pub size: [u32; 2],
    pub reach: u32,
    /// The listed words of north and south sides, and of east and west sides.
    pub words: [Vec<Word>; 2],
}

/// Reads `blocks` and its words, and recodes the board.
pub fn recode(cells: &Board, reader: &mut Reader, budget: &Budget) -> Result<Recoding, Refusal> {
    let mut step = reader.expect("blocks", "`blocks`")?;
    let width = step.number()?;
    let size = [width, if step.skip(b'x') { step.digits()? } else { width }];
    if !size.iter().all(|side| (1..=MAX_SIZE).contains(side)) {
        return Err(step.malformed("a size from 1 to 32"));
    }
    let reach = step.number()?;
    step.finish()?;
    let words = read_words(reader, size, budget)?;

    let mut tiles = cells.table(FREE).to_vec();
    tiles.sort_unstable();
    tiles.dedup();
    // All words that are not listed get this one number, which only lets more blocks match.
    let unlisted = words[0].len().max(words[1].len());
    let mut coder = Coder {
        cells,
        budget,
        tiles,
        numbers: words.each_ref().map(|words| words.iter().map(Vec::as_slice).zip(0..).collect()),
        unlisted: unlisted as Color,
        blocks: Board::blank(cells.window.in_blocks(size), unlisted + 1, budget)?,
        patterns: FxHashMap::default(),
        tables: FxHashMap::default(),
    };
    let mut unconstrained = budget.filled(coder.blocks.kinds.len(), HOLE)?;
    let window = coder.blocks.window;
    for (x, y) in (0..window.y.len).flat_map(|y| (0..window.x.len).map(move |x| (x, y))) {
        let block = window.cell(x, y) as usize;
        let (surroundings, kinds) = coder.describe(x * size[0], y * size[1], size, reach)?;
        [unconstrained[block], coder.blocks.kinds[block]] = coder.kinds(surroundings, kinds)?;
    }
    Ok(Recoding { board: coder.blocks, unconstrained, size, reach, words })
}

fn read_words(reader: &mut Reader, size: [u32; 2], budget: &Budget) -> Result<[Vec<Word>; 2], Refusal> {
    let mut words = [Vec::new(), Vec::new()];
    while let Some(mut step) = reader.step("word")? {
        let axis = step.side()? as usize % 2;
        let (list, mut word) = (&mut words[axis], Word::new());
        while word.len() < size[axis] as usize && !step.is_done() {
            word.push(if step.skip(b'-') { None } else { Some(step.digits()?) });
            step.require_space()?;
        }
        step.finish()?;
        if list.len() + 1 == MAX_COLORS {
            return Err(step.malformed("fewer words on an axis than a tile set may have colours"));
        }
        budget.claim(128 + size_of_val(&word[..]))?;
        list.push(word);
    }
    Ok(words)
}

/// All that a block's table depends on, but for pins and prescribed colours.
#[derive(PartialEq, Eq, Hash)]
struct Surroundings {
    outline: Outline,
    /// For each side, whether the edge at each position along it is shared.
    is_shared: [Vec<bool>; 4],
    /// The lines of cells beyond each side, as far as the reach; or none, if there is a hole among them.
    room: [u32; 4],
}

/// The patterns that blocks with the same surroundings may hold.
struct Table {
    /// Each pattern, with the numbers of its four words.
    members: Vec<(usize, Tile)>,
    /// The kind of a block, by the kinds of its cells.
    kinds: FxHashMap<Vec<Kind>, Kind>,
}

struct Coder<'a> {
    cells: &'a Board,
    budget: &'a Budget,
    /// Sorted and distinct.
    tiles: Vec<Tile>,
    numbers: [FxHashMap<&'a [Option<Color>], Color>; 2],
    unlisted: Color,
    blocks: Board,
    patterns: FxHashMap<Outline, Patterns>,
    tables: FxHashMap<Surroundings, Table>,
}

impl Coder<'_> {
    /// The surroundings of the block with this corner, and the kinds of its cells.
    fn describe(
        &self,
        x: u32,
        y: u32,
        size: [u32; 2],
        reach: u32,
    ) -> Result<(Surroundings, Vec<Kind>), TooLarge> {
        let (board, window) = (self.cells, self.cells.window);
        let (right, bottom) = (window.x.len.min(x + size[0]), window.y.len.min(y + size[1]));
        let cells: Vec<_> = (y..bottom).flat_map(|y| (x..right).map(move |x| window.cell(x, y))).collect();
        let kinds: Vec<Kind> = cells.iter().map(|&cell| board.kind(cell)).collect();
        let outline = Outline {
            width: (right - x) as usize,
            is_cell: kinds.iter().map(|&kind| kind != HOLE).collect(),
        };
        let is_shared = Side::ALL.map(|side| {
            let is_shared =
                |at: usize| kinds[at] != HOLE && board.kind(window.across(cells[at], side)) != HOLE;
            outline.along(side).map(is_shared).collect()
        });

        let room @ [north, east, south, west] =
            [y, window.x.len - right, window.y.len - bottom, x].map(|lines| lines.min(reach));
        let (rows, len) = (y - north..bottom + south, (west + (right - x) + east) as usize);
        self.budget.spend(rows.len() * len / 8)?;
        let has_hole =
            rows.into_iter().any(|y| board.kinds[window.cell(x - west, y) as usize..][..len].contains(&HOLE));
        Ok((Surroundings { outline, is_shared, room: if has_hole { [0; 4] } else { room } }, kinds))
    }

    /// The kind of a block without the constraints on its cells, and with them.
    fn kinds(&mut self, surroundings: Surroundings, cells: Vec<Kind>) -> Result<[Kind; 2], TooLarge> {
        let outline = surroundings.outline.clone();
        if let Entry::Vacant(vacant) = self.patterns.entry(outline.clone()) {
            vacant.insert(Patterns::list(&self.tiles, &outline, self.budget)?);
        }
        let patterns = &self.patterns[&outline];
        let members = if self.tables.contains_key(&surroundings) {
            Vec::new()
        } else {
            self.members(&surroundings, patterns)?
        };
        let table = self.tables.entry(surroundings).or_insert(Table { members, kinds: FxHashMap::default() });

        let mut kind_of = |cells: Vec<Kind>| {
            if let Some(&known) = table.kinds.get(&cells) {
                return Ok(known);
            }
            let mut members = table.members.clone();
            for (position, &kind) in
                cells.iter().enumerate().filter(|&(_, &kind)| kind != FREE && kind != HOLE)
            {
                self.budget.spend(self.tiles.len() + members.len())?;
                let mut is_allowed = vec![false; self.tiles.len()];
                for tile in self.cells.table(kind) {
                    is_allowed[self.tiles.binary_search(tile).expect("a free cell allows every tile")] = true;
                }
                members.retain(|&(pattern, _)| is_allowed[patterns.tile(pattern, position)]);
            }
            let tuples = members.into_iter().map(|(_, words)| words);
            let tuples = tuples.filter(|words| self.blocks.window.lets_match_itself(words)).collect();
            self.budget.claim(size_of_val(&cells[..]))?;
            let kind = self.blocks.add_kind(tuples, self.budget)?;
            table.kinds.insert(cells, kind);
            Ok(kind)
        };
        let free = cells.iter().map(|&kind| if kind == HOLE { HOLE } else { FREE }).collect();
        Ok([kind_of(free)?, kind_of(cells)?])
    }

    fn members(
        &self,
        surroundings: &Surroundings,
        patterns: &Patterns,
    ) -> Result<Vec<(usize, Tile)>, TooLarge> {
        let left = patterns.trimmed(surroundings.room, self.budget)?;
        self.budget.spend(patterns.len() + 16 * left.len())?;
        self.budget.claim(1024 + left.len() * size_of::<(usize, Tile)>())?;
        let mut word = Word::new();
        let mut number = |pattern: usize, side: Side| {
            let edges = surroundings.outline.along(side).zip(&surroundings.is_shared[side as usize]);
            let color = |position: usize| self.tiles[patterns.tile(pattern, position)][side as usize];
            word.clear();
            word.extend(edges.map(|(position, is_shared)| is_shared.then(|| color(position))));
            self.numbers[side as usize % 2].get(&word[..]).copied().unwrap_or(self.unlisted)
        };
        Ok(left.into_iter().map(|pattern| (pattern, Side::ALL.map(|side| number(pattern, side)))).collect())
    }
}
