//! A region cut into blocks, as a network with a node for each and a variable for each side.

use rustc_hash::FxHashMap;

use super::patterns::{Corners, Outline, Patterns};
use crate::solver::optimized::conditions::{Window, holes};
use crate::solver::optimized::context::Context;
use crate::solver::optimized::grid::{Fold, Grid, Shape, cut_holes, variable_sizes};
use crate::solver::optimized::search::{Manner, Network, Pace, Quad, Relation, Tables, Value};
use crate::solver::optimized::technique::{Effort, Ticks};
use crate::solver::{OutOfMemory, Proof};
use crate::wang::tiling::Layout;
use crate::wang::{Color, MAX_COLORS, Region, Side, TileId, Tiling, Wrap};

pub const TICKS_PER_BLOCK: Ticks = 500;
const TICKS_PER_TUPLE: Ticks = 30;

/// The colours along a block's side, from the west or north, where the edge is shared.
pub type Word = Vec<Option<Color>>;

/// All that a block's table depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Kind {
    outline: Outline,
    /// For each side and each position along it, whether that edge is shared with a neighbour.
    shared: Quad<Vec<bool>>,
    /// How far the region goes on beyond each side, as far as is looked.
    room: Quad<u32>,
}

struct Table {
    outline: usize,
    /// Each pattern that it allows, and the tuple of its sides.
    members: Vec<(usize, usize)>,
    tuples: Vec<Quad<Value>>,
}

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

/// The cell at a position along one side of a box.
fn along(side: Side, position: usize, width: usize, height: usize) -> (usize, usize) {
    [(position, 0), (width - 1, position), (position, height - 1), (0, position)][side as usize]
}

impl Kind {
    fn of(region: &Region, block: Window, reach: u32) -> Self {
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

impl Recoding {
    /// `None` if a block has too many patterns, or would be its own neighbour.
    pub fn new(context: Context<'_>, corners: &Corners, size: [u32; 2], effort: &mut Effort) -> Option<Self> {
        let (region, Wrap { x: wraps_x, y: wraps_y }) = (context.region, context.region.wrap());
        let shape = Shape {
            x: Fold::whole(region.width().div_ceil(size[0]), wraps_x),
            y: Fold::whole(region.height().div_ceil(size[1]), wraps_y),
        };
        if [shape.x, shape.y].iter().any(|fold| fold.is_ring() && fold.size() == 1) {
            return None;
        }
        let mut recoding = Self {
            size,
            shape,
            patterns: Vec::new(),
            tables: Vec::new(),
            blocks: Vec::new(),
            words: Default::default(),
            word_numbers: Default::default(),
        };
        let (mut kinds, mut outlines) = (FxHashMap::default(), FxHashMap::default());
        let mut values: [FxHashMap<Word, Value>; 2] = Default::default();
        let (reach, most) = (context.settings().block_reach, context.settings().most_block_patterns);
        let mut patterns_left = 8 * most;
        for node in 0..shape.places() as u32 {
            let kind = Kind::of(region, recoding.block(region, node), reach);
            effort.ticks += TICKS_PER_BLOCK;
            if !kinds.contains_key(&kind) {
                if !outlines.contains_key(&kind.outline) {
                    outlines.insert(kind.outline.clone(), recoding.patterns.len());
                    recoding.patterns.push(Patterns::list(
                        context.tiles(),
                        corners,
                        &kind.outline,
                        most,
                        effort,
                    )?);
                }
                kinds.insert(kind.clone(), recoding.tables.len());
                let table = recoding.table(context, &kind, outlines[&kind.outline], &mut values, effort);
                patterns_left = patterns_left.checked_sub(table.members.len())?;
                recoding.tables.push(table);
            }
            recoding.blocks.push(kinds[&kind]);
        }
        if values.iter().any(|words| words.len() >= MAX_COLORS) {
            return None;
        }
        recoding.number_words(values);
        recoding.drop_unmatched_words();
        Some(recoding)
    }

    /// Whether every table is small enough for sets of bits, which large blocks need to be quick.
    pub fn is_dense(&self, context: Context<'_>) -> bool {
        let most_tuples = self.tables.iter().map(|table| table.tuples.len()).max().unwrap_or(0);
        context
            .settings()
            .tables
            .are_dense(most_tuples, self.word_numbers[0].len().max(self.word_numbers[1].len()) as u32)
    }

    /// The work of making its grid.
    pub fn cost(&self) -> Ticks {
        TICKS_PER_BLOCK * self.shape.places()
            + TICKS_PER_TUPLE * self.tables.iter().map(|table| table.tuples.len() as Ticks).sum::<Ticks>()
    }

    /// Opens a proof with the blocks and their words.
    pub fn declare(&self, context: Context<'_>, proof: &mut Proof) {
        proof.oblong_blocks(self.size, context.settings().block_reach);
        for (side, words) in [Side::North, Side::West].into_iter().zip(&self.words) {
            words.iter().for_each(|word| proof.word(side, word));
        }
    }

    fn block(&self, region: &Region, node: u32) -> Window {
        let [width, height] = self.size;
        let (x, y) = (node % self.shape.x.size() * width, node / self.shape.x.size() * height);
        Window { x, y, width: width.min(region.width() - x), height: height.min(region.height() - y) }
    }

    fn table(
        &mut self,
        context: Context<'_>,
        kind: &Kind,
        outline: usize,
        values: &mut [FxHashMap<Word, Value>; 2],
        effort: &mut Effort,
    ) -> Table {
        let (patterns, Outline { width, height, .. }) = (&mut self.patterns[outline], &kind.outline);
        let (mut table, mut numbers, mut word) =
            (Table { outline, members: Vec::new(), tuples: Vec::new() }, FxHashMap::default(), Word::new());
        for pattern in patterns.trimmed(kind.room, effort) {
            let tuple = Side::ALL.map(|side| {
                let color = |(position, &is_shared): (usize, &bool)| {
                    let (x, y) = along(side, position, *width, *height);
                    is_shared.then(|| context.tiles().color_at(patterns.get(pattern)[y * width + x], side))
                };
                word.clear();
                word.extend(kind.shared[side as usize].iter().enumerate().map(color));
                let values = &mut values[side as usize % 2];
                values.get(&word).copied().unwrap_or_else(|| {
                    values.insert(word.clone(), values.len() as Value);
                    values.len() as Value - 1
                })
            });
            let number = *numbers.entry(tuple).or_insert(table.tuples.len());
            if number == table.tuples.len() {
                table.tuples.push(tuple);
            }
            table.members.push((pattern, number));
        }
        effort.ticks += 200 * table.members.len() as Ticks;
        table
    }

    fn number_words(&mut self, values: [FxHashMap<Word, Value>; 2]) {
        self.words = values.map(|values| {
            let mut words = vec![Word::new(); values.len()];
            values.into_iter().for_each(|(word, value)| words[value as usize] = word);
            words
        });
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

    /// The patterns of a block that meet the conditions on its cells, each with its tuple.
    fn allowed(&self, context: Context<'_>, node: u32) -> (bool, impl Iterator<Item = (&[TileId], usize)>) {
        let (block, table) = (self.block(context.region, node), &self.tables[self.blocks[node as usize]]);
        let part = context.conditions().crop(context.region, block).build().expect("a block is a region");
        let (has_conditions, tiles) = (part.prescribes_anything(), context.tiles().clone());
        let members =
            table.members.iter().map(|&(pattern, tuple)| (self.patterns[table.outline].get(pattern), tuple));
        let allowed = members.filter(move |(pattern, _)| {
            let at = |x: u32, y: u32| pattern[(y * block.width + x) as usize];
            part.pins().iter().all(|pin| pin.tiles.binary_search(&at(pin.x, pin.y)).is_ok())
                && part.colored_sides().all(|(x, y, side, color)| tiles.color_at(at(x, y), side) == color)
        });
        (has_conditions, allowed)
    }

    pub fn grid(&self, context: Context<'_>, attempt: u64, effort: &mut Effort) -> Result<Grid, OutOfMemory> {
        effort.ticks += self.cost();
        let (shape, sizes) =
            (self.shape, [0, 1, 0, 1].map(|axis| self.word_numbers[axis].len().max(1) as u32));
        let relations = self.tables.iter().map(|table| Relation { sizes, tuples: table.tuples.clone() });
        let tables = Tables::new(relations.collect(), context.settings().tables);
        let (claim, mut allowed) =
            (Grid::claim(context.memory(), &tables, shape, shape.places())?, vec![0; tables.words]);
        let mut network = Network::new(tables, self.blocks.len(), variable_sizes(shape, sizes));
        for (node, &table) in (0..).zip(&self.blocks) {
            network.add_node(table as u32, shape.scope(node % shape.x.size(), node / shape.x.size()));
            if let (true, patterns) = self.allowed(context, node) {
                allowed.fill(0);
                patterns.for_each(|(_, tuple)| allowed[tuple / 64] |= 1 << (tuple % 64));
                network.restrict(node, &allowed);
                effort.ticks += 10 * self.tables[table].members.len() as Ticks;
            }
        }
        let manner = Manner {
            sequence: shape.tightest_first(context.region, attempt),
            preference: context.preference(attempt).unweighted(),
            pace: Pace::RapidFirst,
        };
        Ok(Grid::of_search(shape, network.into_search(manner, context.settings().search), claim))
    }

    /// The tiling that a solution stands for.
    pub fn tiling(&self, context: Context<'_>, grid: &mut Grid) -> Result<Tiling, OutOfMemory> {
        let (mut tiling, mut tuples) = (context.blank_tiling(Layout::Rows)?, Vec::new());
        grid.search.choose_tuples(&mut tuples);
        for (node, chosen) in (0..).zip(tuples) {
            let (block, mut allowed) = (self.block(context.region, node), self.allowed(context, node).1);
            let (pattern, _) =
                allowed.find(|&(_, tuple)| tuple == chosen as usize).expect("a tuple has a pattern");
            for (index, &tile) in (0..).zip(pattern) {
                tiling.set(block.x + index % block.width, block.y + index / block.width, Some(tile));
            }
        }
        cut_holes(context.region, &mut tiling);
        Ok(tiling)
    }
}
