//! The rule for blocks: a board whose cells are blocks of another's, and whose colours are the words
//! of colours along their sides. A tiling of the other gives a tiling of this one.

mod patterns;

use super::board::Board;
use super::budget::Budget;
use super::layout::{FREE, HOLE, Kind};
use super::reader::Reader;
use super::{Refusal, TooLarge};
use crate::collections::{ClaimedMap, ClaimedVec, Interner};
use crate::limits::{Memory, OutOfMemory};
use crate::wang::{Color, MAX_COLORS, Side, Tile};
use patterns::{Outline, Patterns};

/// The longest side of a block.
const MAX_SIZE: u32 = 32;

/// The listed words of north and south sides, or of east and west sides. A word has the colour at each
/// position of a block's side, where that edge is shared.
pub struct Words {
    distinct: Interner<Option<Color>>,
    /// Which distinct word each number stands for.
    listed: ClaimedVec<u32>,
    /// The number of each distinct word. One that is listed twice has its last number.
    numbers: ClaimedVec<Color>,
}

impl Words {
    fn new(memory: &Memory) -> Self {
        Self {
            distinct: Interner::new(memory),
            listed: ClaimedVec::new(memory),
            numbers: ClaimedVec::new(memory),
        }
    }

    fn push(&mut self, word: &[Option<Color>]) -> Result<(), OutOfMemory> {
        let distinct = self.distinct.intern(word)?;
        self.numbers.resize(self.distinct.len(), 0)?;
        self.numbers[distinct as usize] = self.listed.len() as Color;
        self.listed.push(distinct)
    }

    fn number(&self, word: &[Option<Color>]) -> Option<Color> {
        self.distinct.find(word).map(|distinct| self.numbers[distinct as usize])
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Option<Color>]> {
        self.listed.iter().map(|&distinct| self.distinct.get(distinct))
    }
}

pub struct Recoding {
    pub board: Board,
    /// The kind that each block would have without pins and prescribed colours.
    pub unconstrained: ClaimedVec<Kind>,
    /// The width and the height of a whole block.
    pub size: [u32; 2],
    pub reach: u32,
    pub words: [Words; 2],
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
    let (words, memory) = (read_words(reader, size, budget.memory)?, budget.memory);

    let mut tiles = ClaimedVec::copy_of(cells.table(FREE), memory)?;
    tiles.sort_unstable();
    tiles.dedup();
    // All words that are not listed get this one number, which only lets more blocks match.
    let unlisted = words[0].listed.len().max(words[1].listed.len());
    let mut coder = Coder {
        cells,
        budget,
        tiles,
        words: &words,
        unlisted: unlisted as Color,
        blocks: Board::blank(cells.window.in_blocks(size), unlisted + 1, budget)?,
        contents: Interner::new(memory),
        patterns: ClaimedMap::new(memory),
        members: ClaimedMap::new(memory),
        kinds: ClaimedMap::new(memory),
    };
    let mut unconstrained = ClaimedVec::filled(HOLE, coder.blocks.kinds.len(), memory)?;
    let window = coder.blocks.window;
    for (x, y) in (0..window.y.len).flat_map(|y| (0..window.x.len).map(move |x| (x, y))) {
        let block = window.cell(x, y) as usize;
        let (surroundings, contents) = coder.describe(x * size[0], y * size[1], size, reach)?;
        unconstrained[block] = coder.kind(surroundings, surroundings.shape.free_contents)?;
        coder.blocks.kinds[block] = coder.kind(surroundings, contents)?;
    }
    Ok(Recoding { board: coder.blocks, unconstrained, size, reach, words })
}

fn read_words(reader: &mut Reader, size: [u32; 2], memory: &Memory) -> Result<[Words; 2], Refusal> {
    let mut words = [Words::new(memory), Words::new(memory)];
    while let Some(mut step) = reader.step("word")? {
        let axis = step.side()? as usize % 2;
        let mut word = Vec::new();
        while word.len() < size[axis] as usize && !step.is_done() {
            word.push(if step.skip(b'-') { None } else { Some(step.digits()?) });
            step.require_space()?;
        }
        step.finish()?;
        if words[axis].listed.len() + 1 == MAX_COLORS {
            return Err(step.malformed("fewer words on an axis than a tile set may have colours"));
        }
        words[axis].push(&word)?;
    }
    Ok(words)
}

/// All that a block's patterns depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    width: usize,
    /// The number of the block's contents, with every cell free.
    free_contents: u32,
}

/// All that a block's table depends on, but for pins and prescribed colours.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Surroundings {
    shape: Shape,
    /// For each side, a bit for each position along it whose edge is shared.
    shared: [u32; 4],
    /// The lines of cells beyond each side, as far as the reach; or none, if there is a hole among them.
    room: [u32; 4],
}

/// A pattern that a block may hold, with the numbers of its four words.
type Member = (usize, Tile);

struct Coder<'a> {
    cells: &'a Board,
    budget: &'a Budget<'a>,
    /// Sorted and distinct.
    tiles: ClaimedVec<Tile>,
    words: &'a [Words; 2],
    unlisted: Color,
    blocks: Board,
    /// A block's contents are the kinds of its positions, row by row.
    contents: Interner<Kind>,
    patterns: ClaimedMap<Shape, Patterns>,
    members: ClaimedMap<Surroundings, ClaimedVec<Member>>,
    /// The kind of a block, by its surroundings and the number of its contents.
    kinds: ClaimedMap<(Surroundings, u32), Kind>,
}

impl Coder<'_> {
    /// The surroundings of the block with this corner, and the number of its contents.
    fn describe(
        &mut self,
        x: u32,
        y: u32,
        size: [u32; 2],
        reach: u32,
    ) -> Result<(Surroundings, u32), TooLarge> {
        let (board, window) = (self.cells, self.cells.window);
        let (right, bottom) = (window.x.len.min(x + size[0]), window.y.len.min(y + size[1]));
        let cells: Vec<_> = (y..bottom).flat_map(|y| (x..right).map(move |x| window.cell(x, y))).collect();
        let kinds: Vec<Kind> = cells.iter().map(|&cell| board.kind(cell)).collect();
        let free: Vec<Kind> = kinds.iter().map(|&kind| if kind == HOLE { HOLE } else { FREE }).collect();
        let outline = Outline { width: (right - x) as usize, kinds: &free };
        let shared = Side::ALL.map(|side| {
            let is_shared =
                |at: usize| kinds[at] != HOLE && board.kind(window.across(cells[at], side)) != HOLE;
            outline.along(side).enumerate().map(|(bit, at)| u32::from(is_shared(at)) << bit).sum()
        });

        let room @ [north, east, south, west] =
            [y, window.x.len - right, window.y.len - bottom, x].map(|lines| lines.min(reach));
        let (rows, len) = (y - north..bottom + south, (west + (right - x) + east) as usize);
        self.budget.spend(rows.len() * len / 8)?;
        self.budget.pass(300 + 10 * cells.len())?;
        let has_hole =
            rows.into_iter().any(|y| board.kinds[window.cell(x - west, y) as usize..][..len].contains(&HOLE));
        let shape = Shape { width: outline.width, free_contents: self.contents.intern(&free)? };
        Ok((
            Surroundings { shape, shared, room: if has_hole { [0; 4] } else { room } },
            self.contents.intern(&kinds)?,
        ))
    }

    /// The kind of a block: the words of those members whose tiles its cells allow.
    fn kind(&mut self, surroundings: Surroundings, contents: u32) -> Result<Kind, TooLarge> {
        if let Some(&known) = self.kinds.get(&(surroundings, contents)) {
            return Ok(known);
        }
        if !self.members.contains_key(&surroundings) {
            self.list_members(surroundings)?;
        }
        let (patterns, mut members) =
            (&self.patterns[&surroundings.shape], self.members[&surroundings].try_clone()?);
        let cells = self.contents.get(contents).iter().enumerate();
        for (position, &kind) in cells.filter(|&(_, &kind)| kind != FREE && kind != HOLE) {
            self.budget.spend(self.tiles.len() + members.len())?;
            let mut is_allowed = vec![false; self.tiles.len()];
            for tile in self.cells.table(kind) {
                is_allowed[self.tiles.binary_search(tile).expect("a free cell allows every tile")] = true;
            }
            members.retain(|&(pattern, _)| is_allowed[patterns.tile(pattern, position)]);
        }
        self.budget.pass(50 * members.len())?;
        let tuples = members
            .iter()
            .map(|&(_, words)| words)
            .filter(|words| self.blocks.window.lets_match_itself(words));
        let mut tuples = ClaimedVec::collect(tuples, self.budget.memory)?;
        tuples.sort_unstable();
        tuples.dedup();
        let kind = self.blocks.tables.kind_of(&tuples)?;
        self.kinds.insert((surroundings, contents), kind)?;
        Ok(kind)
    }

    fn list_members(
        &mut self,
        surroundings @ Surroundings { shape, shared, room }: Surroundings,
    ) -> Result<(), TooLarge> {
        let outline = Outline { width: shape.width, kinds: self.contents.get(shape.free_contents) };
        if !self.patterns.contains_key(&shape) {
            self.patterns.insert(shape, Patterns::list(&self.tiles, &outline, self.budget)?)?;
        }
        let patterns = &self.patterns[&shape];
        let left = patterns.trimmed(room, self.budget)?;
        self.budget.spend(patterns.len())?;
        let (mut members, mut word) =
            (ClaimedVec::with_capacity(left.len(), self.budget.memory)?, Vec::new());
        for &pattern in &left {
            self.budget.spend(16)?;
            let words =
                Side::ALL.map(|side| {
                    let color = |position: usize| self.tiles[patterns.tile(pattern, position)][side as usize];
                    let edges = outline.along(side).enumerate();
                    word.clear();
                    word.extend(edges.map(|(bit, position)| {
                        (shared[side as usize] >> bit & 1 == 1).then(|| color(position))
                    }));
                    self.words[side as usize % 2].number(&word).unwrap_or(self.unlisted)
                });
            members.push_reserved((pattern, words));
        }
        self.members.insert(surroundings, members)?;
        Ok(())
    }
}
