//! The table of each kind of block: the words on the sides of the patterns that it may hold.

use rustc_hash::FxHashMap;

use super::patterns::{Corners, Outline, Patterns};
use crate::limits::Ticks;
use crate::pieces::number_of;
use crate::solver::cdcl::{Quad, Value};
use crate::solver::model::Task;
use crate::solver::model::{Window, holes};
use crate::solver::turn::Turn;
use crate::wang::{Color, Region, Side};

const TICKS_PER_MEMBER: Ticks = 30;
const TICKS_PER_WORD: Ticks = 50;

/// The colours along a block's side, from the west or north, where the edge is shared.
pub type Word = Vec<Option<Color>>;

/// All that a block's table depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Kind {
    outline: Outline,
    /// For each side and each position along it, whether that edge is shared with a neighbour.
    shared: Quad<Vec<bool>>,
    /// How far the region goes on beyond each side, as far as is looked.
    room: Quad<u32>,
}

/// The cell at a position along one side of a box.
fn along(side: Side, position: usize, width: usize, height: usize) -> (usize, usize) {
    [(position, 0), (width - 1, position), (position, height - 1), (0, position)][side as usize]
}

impl Kind {
    pub fn of(region: &Region, block: Window, reach: u32) -> Self {
        let (width, height) = (block.width as usize, block.height as usize);
        let cell = |(x, y): (usize, usize)| (block.x + x as u32, block.y + y as u32);
        let is_cell = |(x, y): (u32, u32)| region.contains(x, y);
        let cells = (0..width * height).map(|index| is_cell(cell((index % width, index / width)))).collect();
        let shared = Side::ALL.map(|side| {
            let cells = (0..if side.is_horizontal() { width } else { height })
                .map(|position| cell(along(side, position, width, height)));
            cells.map(|(x, y)| is_cell((x, y)) && region.neighbor(x, y, side).is_some()).collect()
        });
        let beyond = [
            block.y,
            region.width() - block.x - block.width,
            region.height() - block.y - block.height,
            block.x,
        ];
        let room @ [north, east, south, west] = beyond.map(|lines| lines.min(reach));
        let columns = block.x - west..block.x + block.width + east;
        let is_solid = (block.y - north..block.y + block.height + south)
            .all(|y| holes(region, columns.clone(), y).next().is_none());
        let can_overlap = width > 1 && height > 1;
        Self {
            outline: Outline { width, height, cells },
            shared,
            room: if is_solid && can_overlap { room } else { [0; 4] },
        }
    }
}

pub struct Table {
    /// Its place among the [`Tabulator::patterns`].
    pub outline: usize,
    /// Each pattern that it allows, and the tuple of its sides.
    pub members: Vec<(usize, usize)>,
    pub tuples: Vec<Quad<Value>>,
}

/// An outline, its shared edges, and the patterns that are left.
type Content = (usize, Quad<Vec<bool>>, Vec<usize>);

/// Makes tables as they are asked for. Kinds that are left with the same patterns and edges share one.
#[derive(Default)]
pub struct Tabulator {
    pub patterns: Vec<Patterns>,
    pub tables: Vec<Table>,
    /// For each axis, the number of each word.
    pub words: [FxHashMap<Word, Value>; 2],
    outlines: FxHashMap<Outline, usize>,
    by_kind: FxHashMap<Kind, usize>,
    by_content: FxHashMap<Content, usize>,
    /// For an outline, a side and its shared edges: the word of each pattern, once it has been needed.
    side_words: FxHashMap<(usize, Side, Vec<bool>), Vec<Option<Value>>>,
    members: usize,
}

impl Tabulator {
    /// The number of a kind's table. `None` if it has too many patterns, or all tables together do.
    pub fn table_of(
        &mut self,
        kind: Kind,
        task: Task<'_>,
        corners: &Corners,
        turn: &mut Turn<'_>,
    ) -> Option<usize> {
        if let Some(&known) = self.by_kind.get(&kind) {
            return Some(known);
        }
        let most = task.tuning.blocks.most_patterns;
        if !self.outlines.contains_key(&kind.outline) {
            self.outlines.insert(kind.outline.clone(), self.patterns.len());
            self.patterns.push(Patterns::list(task.tiles, corners, &kind.outline, most, turn)?);
        }
        let outline = self.outlines[&kind.outline];
        let left = self.patterns[outline].trimmed(kind.room, turn);
        self.members = Some(self.members + left.len()).filter(|&members| members <= 8 * most)?;
        let content = (outline, kind.shared.clone(), left);
        if !self.by_content.contains_key(&content) {
            let table = self.table(task, &kind, outline, &content.2, turn);
            self.by_content.insert(content.clone(), self.tables.len());
            self.tables.push(table);
        }
        Some(*self.by_kind.entry(kind).or_insert(self.by_content[&content]))
    }

    fn table(
        &mut self,
        task: Task<'_>,
        kind: &Kind,
        outline: usize,
        left: &[usize],
        turn: &mut Turn<'_>,
    ) -> Table {
        let sides = Side::ALL.map(|side| self.words_on(task, kind, (outline, side), left, turn));
        let (mut table, mut numbers) =
            (Table { outline, members: Vec::new(), tuples: Vec::new() }, FxHashMap::default());
        for (index, &pattern) in left.iter().enumerate() {
            let tuple = sides.each_ref().map(|words| words[index]);
            let number = number_of(&mut numbers, tuple) as usize;
            if number == table.tuples.len() {
                table.tuples.push(tuple);
            }
            table.members.push((pattern, number));
        }
        turn.charge(TICKS_PER_MEMBER * left.len() as Ticks);
        table
    }

    /// The number of the word that each of some patterns has on one side.
    fn words_on(
        &mut self,
        task: Task<'_>,
        kind: &Kind,
        (outline, side): (usize, Side),
        left: &[usize],
        turn: &mut Turn<'_>,
    ) -> Vec<Value> {
        let (patterns, &Outline { width, height, .. }) = (&self.patterns[outline], &kind.outline);
        let (shared, numbers, mut word) =
            (&kind.shared[side as usize], &mut self.words[side as usize % 2], Word::new());
        let known = self
            .side_words
            .entry((outline, side, shared.clone()))
            .or_insert_with(|| vec![None; patterns.len()]);
        let mut spell = |pattern: usize| {
            let color = |(position, &is_shared): (usize, &bool)| {
                let (x, y) = along(side, position, width, height);
                is_shared.then(|| task.tiles.color_at(patterns.get(pattern)[y * width + x], side))
            };
            turn.charge(TICKS_PER_WORD);
            word.clear();
            word.extend(shared.iter().enumerate().map(color));
            numbers.get(&word).copied().unwrap_or_else(|| number_of(numbers, word.clone()))
        };
        left.iter().map(|&pattern| *known[pattern].get_or_insert_with(|| spell(pattern))).collect()
    }
}
