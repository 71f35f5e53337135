//! A region cut into blocks, as a network with a node for each and a variable for each side.

use super::patterns::{Corners, Patterns};
use super::tables::{Kind, Table, Tabulator, Word};
use crate::collections::ClaimedVec;
use crate::limits::Ticks;
use crate::limits::{OutOfMemory, Reason};
use crate::solver::cdcl::{Quad, Relation, RestartPolicy, Strategy, Tables, Value};
use crate::solver::grid::{Axis, Grid, GridBuilder, Shape, cut_holes};
use crate::solver::model::Task;
use crate::solver::model::Window;
use crate::solver::model::{CellRules, ProofWriter, Rule};
use crate::solver::turn::Turn;
use crate::wang::tiling::Layout;
use crate::wang::{Color, MAX_COLORS, Region, Side, TileId, Tiling, Wrap};

pub const TICKS_PER_BLOCK: Ticks = 500;
const TICKS_PER_TUPLE: Ticks = 30;

pub struct Recoding {
    /// The width and the height of a whole block.
    size: [u32; 2],
    shape: Shape,
    patterns: Vec<Patterns>,
    tables: Vec<Table>,
    /// The table of each block.
    blocks: Vec<usize>,
    /// For each axis, the words as a proof numbers them, and the number of each value's word.
    words: [Vec<Word>; 2],
    pub word_numbers: [Vec<Color>; 2],
}

fn block_at(region: &Region, shape: Shape, [width, height]: [u32; 2], node: u32) -> Window {
    let (x, y) = (node % shape.x.size() * width, node / shape.x.size() * height);
    Window { x, y, width: width.min(region.width() - x), height: height.min(region.height() - y) }
}

impl Recoding {
    /// `None` if a block has too many patterns, or would be its own neighbour.
    pub fn new(task: Task<'_>, corners: &Corners, size: [u32; 2], turn: &mut Turn<'_>) -> Option<Self> {
        let (region, Wrap { x: wraps_x, y: wraps_y }) = (task.region, task.region.wrap());
        let shape = Shape {
            x: Axis::whole(region.width().div_ceil(size[0]), wraps_x),
            y: Axis::whole(region.height().div_ceil(size[1]), wraps_y),
        };
        if [shape.x, shape.y].iter().any(|fold| fold.is_ring() && fold.size() == 1) {
            return None;
        }
        let (mut tabulator, mut blocks) = (Tabulator::default(), Vec::new());
        for node in 0..shape.places() as u32 {
            let kind = Kind::of(region, block_at(region, shape, size, node), task.tuning.blocks.reach);
            turn.charge(TICKS_PER_BLOCK);
            blocks.push(tabulator.table_of(kind, task, corners, turn)?);
        }
        let Tabulator { patterns, tables, words, .. } = tabulator;
        if words.iter().any(|words| words.len() >= MAX_COLORS) {
            return None;
        }
        let words = words.map(|numbers| {
            let mut words = vec![Word::new(); numbers.len()];
            numbers.into_iter().for_each(|(word, number)| words[number as usize] = word);
            words
        });
        let mut recoding =
            Self { size, shape, patterns, tables, blocks, words, word_numbers: Default::default() };
        recoding.drop_unmatched_words();
        Some(recoding)
    }

    /// Whether every table is small enough for sets of bits, which large blocks need to be quick.
    pub fn is_dense(&self, task: Task<'_>) -> bool {
        let most_tuples = self.tables.iter().map(|table| table.tuples.len()).max().unwrap_or(0);
        task.tables
            .limits
            .are_dense(most_tuples, self.word_numbers[0].len().max(self.word_numbers[1].len()) as u32)
    }

    /// The work of making its grid.
    pub fn cost(&self) -> Ticks {
        TICKS_PER_BLOCK * self.shape.places()
            + TICKS_PER_TUPLE * self.tables.iter().map(|table| table.tuples.len() as Ticks).sum::<Ticks>()
    }

    /// Opens a proof with the blocks and their words.
    pub fn declare(&self, task: Task<'_>, proof: &mut ProofWriter) -> Result<(), OutOfMemory> {
        proof.with_room(0)?.oblong_blocks(self.size, task.tuning.blocks.reach);
        for (side, words) in [Side::North, Side::West].into_iter().zip(&self.words) {
            for word in words {
                proof.with_room(word.len())?.word(side, word);
            }
        }
        Ok(())
    }

    fn block(&self, region: &Region, node: u32) -> Window {
        block_at(region, self.shape, self.size, node)
    }

    /// Drops the tuples with a word that no block shows from the other side, as propagation would, and gives
    /// values only to the words that are left. Fewer values make for quicker sets.
    fn drop_unmatched_words(&mut self) {
        let is_border = |word: &Word| word.iter().all(Option::is_none);
        let mut is_shown: Quad<Vec<bool>> =
            std::array::from_fn(|side| self.words[side % 2].iter().map(is_border).collect());
        for tuple in self.tables.iter().flat_map(|table| &table.tuples) {
            (0..4).for_each(|side| is_shown[side][tuple[side] as usize] = true);
        }
        let values: [Vec<Option<Value>>; 2] = std::array::from_fn(|axis| {
            let numbers = &mut self.word_numbers[axis];
            let value_of = |word: usize| {
                (is_shown[axis][word] && is_shown[axis + 2][word]).then(|| {
                    numbers.push(word as Color);
                    numbers.len() as Value - 1
                })
            };
            (0..self.words[axis].len()).map(value_of).collect()
        });
        for table in &mut self.tables {
            let mut kept = Vec::new();
            let renumber = |words: &Quad<Value>| {
                let [north, east, south, west] =
                    std::array::from_fn(|side| values[side % 2][words[side] as usize]);
                kept.push([north?, east?, south?, west?]);
                Some(kept.len() - 1)
            };
            let places: Vec<Option<usize>> = table.tuples.iter().map(renumber).collect();
            table.members.retain_mut(|(_, tuple)| places[*tuple].inspect(|&place| *tuple = place).is_some());
            table.tuples = kept;
        }
    }

    /// The patterns of a block that meet the conditions on its cells, each with its tuple. First comes whether it has any conditions.
    fn allowed(
        &self,
        task: Task<'_>,
        rules: &CellRules,
        node: u32,
    ) -> (bool, impl Iterator<Item = (&[TileId], usize)>) {
        let (block, table) = (self.block(task.region, node), &self.tables[self.blocks[node as usize]]);
        let rule_of =
            |cell: u32| (cell as usize, rules.at(block.x + cell % block.width, block.y + cell / block.width));
        let ruled: Vec<_> = (0..block.positions() as u32)
            .map(rule_of)
            .filter(|&(_, rule)| rule != Rule::FREE && !rule.is_hole())
            .collect();
        let members =
            table.members.iter().map(|&(pattern, tuple)| (self.patterns[table.outline].get(pattern), tuple));
        (
            !ruled.is_empty(),
            members.filter(move |(pattern, _)| {
                ruled.iter().all(|&(cell, rule)| {
                    rule.allows(task.region, pattern[cell], task.tiles.tiles()[usize::from(pattern[cell])])
                })
            }),
        )
    }

    pub fn grid(&self, task: Task<'_>, attempt: u64, turn: &mut Turn<'_>) -> Result<Grid, Reason> {
        turn.charge(self.cost());
        let (shape, sizes) =
            (self.shape, [0, 1, 0, 1].map(|axis| self.word_numbers[axis].len().max(1) as u32));
        let mut relations = ClaimedVec::new(task.memory);
        for table in &self.tables {
            relations.push(Relation { sizes, tuples: ClaimedVec::copy_of(&table.tuples, task.memory)? })?;
        }
        let (tables, rules) = (Tables::new(relations, task.tables.limits)?, task.rules(turn)?);
        let mut allowed = vec![0; tables.words];
        let mut builder = GridBuilder::of_tables(task, shape, tables, sizes, turn)?;
        for (node, &table) in (0..).zip(&self.blocks) {
            builder.network.nodes[node as usize].table = table as u32;
            if let (true, patterns) = self.allowed(task, rules, node) {
                allowed.fill(0);
                patterns.for_each(|(_, tuple)| allowed[tuple / 64] |= 1 << (tuple % 64));
                builder.network.restrict(node, &allowed)?;
                turn.spend(10 * self.tables[table].members.len() as Ticks)?;
            }
        }
        let strategy = Strategy {
            sequence: shape.tightest_first(task.region, attempt, task.memory)?,
            preference: task.preference(attempt).unweighted(),
            restart_policy: RestartPolicy::FocusedFirst,
        };
        builder.finish(strategy, turn)
    }

    /// The tiling that a solution stands for.
    pub fn tiling(&self, task: Task<'_>, grid: &Grid, turn: &mut Turn<'_>) -> Result<Tiling, Reason> {
        let (mut tiling, rules) = (task.blank_tiling(Layout::Rows)?, task.rules(turn)?);
        for (node, &chosen) in (0..).zip(&grid.search.solution(turn)?) {
            let (block, mut allowed) = (self.block(task.region, node), self.allowed(task, rules, node).1);
            let (pattern, _) =
                allowed.find(|&(_, tuple)| tuple == chosen as usize).expect("a tuple has a pattern");
            for (index, &tile) in (0..).zip(pattern) {
                tiling.set(block.x + index % block.width, block.y + index / block.width, Some(tile));
            }
        }
        cut_holes(task.region, &mut tiling);
        Ok(tiling)
    }
}
