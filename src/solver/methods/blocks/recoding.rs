//! A region cut into blocks, as a network with a node for each block and a variable for each side.

use super::tables::{BlockTables, Kind, Member};
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Reason, Ticks};
use crate::solver::cdcl::{Quad, Relation, RestartPolicy, Strategy, Tables, Value};
use crate::solver::grid::{Axis, Grid, GridBuilder, Parts, Shape};
use crate::solver::model::{ANY, CellRules, ProofWriter, Rule, Task, TileLists, Window};
use crate::solver::turn::Turn;
use crate::wang::{Color, MAX_COLORS, Region, Side, TileId, Tiling};

/// The work of finding a block's kind, or of reading its conditions.
pub const TICKS_PER_BLOCK: Ticks = 200;
const TICKS_PER_MEMBER: Ticks = 15;
const TICKS_PER_TUPLE: Ticks = 30;

pub struct Recoding {
    /// The width and the height of a whole block. Those of the last column and row may be smaller.
    size: [u32; 2],
    shape: Shape,
    tables: BlockTables,
    /// The table of each block.
    blocks: ClaimedVec<u32>,
    /// The tuples of each table, until the grid has taken them.
    relations: ClaimedVec<Relation>,
    /// For each axis, the word that each value of the search stands for. A proof has those numbers as its colours.
    pub words_of_values: [ClaimedVec<Color>; 2],
}

impl Recoding {
    /// `None` if there are too many patterns or words, or if a table is too large for the form with sets of bits.
    /// Large blocks are slow without that form.
    pub fn new(
        task: Task<'_>,
        corners: &TileLists,
        size: [u32; 2],
        turn: &mut Turn<'_>,
    ) -> Result<Option<Self>, Reason> {
        let Task { region, memory, .. } = task;
        let shape = Shape {
            x: Axis::whole(region.width().div_ceil(size[0]), region.wrap().x),
            y: Axis::whole(region.height().div_ceil(size[1]), region.wrap().y),
        };
        // The search will need a `Rule` for every position, and more memory besides. If even the rules do not fit, it
        // is better to fail now.
        memory.check(size_of::<Rule>() as u64 * region.positions())?;
        let mut recoding = Self {
            size,
            shape,
            tables: BlockTables::new(memory),
            blocks: ClaimedVec::with_capacity(shape.places() as usize, memory)?,
            relations: ClaimedVec::new(memory),
            words_of_values: [ClaimedVec::new(memory), ClaimedVec::new(memory)],
        };
        for node in 0..shape.places() as u32 {
            turn.spend(TICKS_PER_BLOCK)?;
            let kind = Kind::of(region, recoding.block(region, node), task.tuning.blocks.reach);
            let Some(table) = recoding.tables.table_of(kind, task, corners, turn)? else { return Ok(None) };
            recoding.blocks.push_reserved(table);
        }
        if recoding.tables.words.iter().any(|words| words.len() >= MAX_COLORS) {
            return Ok(None);
        }
        recoding.make_relations(task, turn)?;
        let is_dense = |relation: &Relation| {
            task.tables.limits.are_dense(relation.tuples.len(), relation.sizes[0].max(relation.sizes[1]))
        };
        Ok(recoding.relations.iter().all(is_dense).then_some(recoding))
    }

    fn block(&self, region: &Region, node: u32) -> Window {
        let ((column, row), [width, height]) = (self.shape.place_of_node(node), self.size);
        let (x, y) = (column * width, row * height);
        Window { x, y, width: width.min(region.width() - x), height: height.min(region.height() - y) }
    }

    /// The number of values on each side.
    fn sizes(&self) -> Quad<u32> {
        [0, 1, 0, 1].map(|axis| self.words_of_values[axis].len().max(1) as u32)
    }

    /// Gives values to the words of an axis, and returns that of each. A word that blocks show from only one side gets
    /// none, since propagation would remove it at once, and fewer values make for quicker sets.
    fn give_values(&mut self, task: Task<'_>, axis: usize) -> Result<ClaimedVec<Option<Value>>, Reason> {
        let (words, numbers) = (&self.tables.words[axis], &mut self.words_of_values[axis]);
        let faces_nothing = |word: u32| [words.get(word).iter().all(|&color| color == ANY); 2];
        let mut is_shown = ClaimedVec::collect((0..words.len() as u32).map(faces_nothing), task.memory)?;
        for member in self.tables.tables.iter().flat_map(|table| &table.members) {
            is_shown[member.words[axis] as usize][0] = true;
            is_shown[member.words[axis + 2] as usize][1] = true;
        }
        numbers.reserve(words.len())?;
        let values = is_shown.iter().enumerate().map(|(word, &is_shown)| {
            (is_shown == [true; 2]).then(|| {
                numbers.push_reserved(word as Color);
                numbers.len() as Value - 1
            })
        });
        Ok(ClaimedVec::collect(values, task.memory)?)
    }

    /// Drops the members that have a word without a value, and gives the others their tuples.
    fn make_relations(&mut self, task: Task<'_>, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let values = [self.give_values(task, 0)?, self.give_values(task, 1)?];
        let tuple_of = |member: &Member| {
            let [north, east, south, west] =
                std::array::from_fn(|side| values[side % 2][member.words[side] as usize]);
            Some([north?, east?, south?, west?])
        };
        let (sizes, mut numbers) = (self.sizes(), ClaimedMap::new(task.memory));
        for table in &mut self.tables.tables {
            turn.spend(TICKS_PER_MEMBER * table.members.len() as Ticks)?;
            table.members.retain(|member| tuple_of(member).is_some());
            let mut tuples = ClaimedVec::with_capacity(table.members.len(), task.memory)?;
            numbers.clear();
            for member in &mut table.members {
                let tuple = tuple_of(member).expect("the others were dropped");
                member.tuple = numbers.number(tuple)?;
                if member.tuple as usize == tuples.len() {
                    tuples.push_reserved(tuple);
                }
            }
            self.relations.push(Relation { sizes, tuples })?;
        }
        Ok(())
    }

    /// The work of making its grid.
    pub fn cost(&self) -> Ticks {
        let tuples: usize = self.relations.iter().map(|relation| relation.tuples.len()).sum();
        TICKS_PER_BLOCK * self.shape.places() + TICKS_PER_TUPLE * tuples as Ticks
    }

    /// Opens a proof with the size of the blocks and with their words.
    pub fn declare(&self, task: Task<'_>, proof: &mut ProofWriter) -> Result<(), Reason> {
        proof.with_room(0)?.oblong_blocks(self.size, task.tuning.blocks.reach);
        for (side, words) in [Side::North, Side::West].into_iter().zip(&self.tables.words) {
            for word in (0..words.len() as u32).map(|word| words.get(word)) {
                let colors: Vec<_> = word.iter().map(|&color| (color != ANY).then_some(color)).collect();
                proof.with_room(colors.len())?.word(side, &colors);
            }
        }
        Ok(())
    }

    /// The positions of a block that have a pin or a prescribed colour, each with its rule.
    fn conditions(&self, region: &Region, rules: &CellRules, node: u32) -> Vec<(usize, Rule)> {
        let Window { x, y, width, height } = self.block(region, node);
        let all = (y..y + height).flat_map(|y| (x..x + width).map(move |x| rules.at(x, y))).enumerate();
        all.filter(|&(_, rule)| rule != Rule::FREE && !rule.is_hole()).collect()
    }

    /// The patterns of a block that meet its `conditions`, each with its tuple, from the member numbered `first` on.
    fn allowed(
        &self,
        task: Task<'_>,
        node: u32,
        conditions: &[(usize, Rule)],
        first: usize,
    ) -> impl Iterator<Item = (&[TileId], u32)> {
        let table = &self.tables.tables[self.blocks[node as usize] as usize];
        let patterns = &self.tables.patterns[table.outline];
        let members =
            table.members[first..].iter().map(|member| (patterns.get(member.pattern), member.tuple));
        members.filter(move |(tiles, _)| {
            conditions.iter().all(|&(position, rule)| {
                rule.allows(task.region, tiles[position], task.tiles.tiles()[usize::from(tiles[position])])
            })
        })
    }

    /// Its search, which can be made only once. Each `attempt` prefers other patterns.
    pub fn grid(&mut self, task: Task<'_>, attempt: u64, turn: &mut Turn<'_>) -> Result<Grid, Reason> {
        turn.spend(self.cost() - TICKS_PER_BLOCK * self.shape.places())?;
        let (tables, rules) = (Tables::new(self.relations.take(), task.tables.limits)?, task.rules(turn)?);
        let mut tuples = ClaimedVec::filled(0_u64, tables.words, task.memory)?;
        let mut builder = GridBuilder::of_tables(task, self.shape, tables, self.sizes(), turn)?;
        for (node, &table) in (0..).zip(&self.blocks) {
            turn.spend(TICKS_PER_BLOCK)?;
            builder.network.nodes[node as usize].table = table;
            let conditions = self.conditions(task.region, rules, node);
            if !conditions.is_empty() {
                turn.charge(TICKS_PER_MEMBER * self.tables.tables[table as usize].members.len() as Ticks);
                tuples.fill(0);
                self.allowed(task, node, &conditions, 0)
                    .for_each(|(_, tuple)| tuples[tuple as usize / 64] |= 1 << (tuple % 64));
                builder.network.restrict(node, &tuples)?;
            }
        }
        let strategy = Strategy {
            sequence: self.shape.tightest_first(task.region, attempt, task.memory)?,
            preference: task.preference(attempt).unweighted(),
            restart_policy: RestartPolicy::FocusedFirst,
        };
        builder.finish(strategy, turn)
    }

    /// The tiling that a solution of its grid stands for.
    pub fn tiling(&self, task: Task<'_>, grid: &Grid, turn: &mut Turn<'_>) -> Result<Tiling, Reason> {
        let (mut parts, rules, mut chosen) =
            (Parts::new(task.memory), task.rules(turn)?, grid.search.solution(turn)?);
        for (node, choice) in (0..).zip(&mut chosen) {
            turn.spend(TICKS_PER_BLOCK)?;
            let (block, conditions) =
                (self.block(task.region, node), self.conditions(task.region, rules, node));
            // Tuples are numbered as they first occur, so no earlier member has this one.
            let found =
                self.allowed(task, node, &conditions, *choice as usize).find(|(_, tuple)| tuple == choice);
            let (tiles, _) = found.expect("an allowed tuple has an allowed pattern");
            *choice = parts.store([block.width, block.height], tiles.iter().copied())?;
        }
        parts.tiling(task, &chosen, self.shape.x.size(), turn)
    }
}
