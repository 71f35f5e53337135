//! Building the network of a grid, and laying a region's conditions on it.

use std::sync::Arc;

use super::Grid;
use super::root::RootDomains;
use super::shape::Shape;
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Memory, OutOfMemory, Reason, Ticks};
use crate::solver::cdcl::{Consistent, NO_TABLE, Network, Quad, Strategy, Tables, Var};
use crate::solver::model::{ANY, Rule, Task, Window};
use crate::solver::turn::Turn;
use crate::wang::{Color, EdgeRun, Pin, Side, TileId};

const TICKS_PER_NODE: Ticks = 8;
const TICKS_PER_CONDITION: Ticks = 12;
/// What it takes in all to build a node and its variables, and to revise it once.
const TICKS_PER_PLACE: Ticks = 80;
const PLACES_PER_GIB: u64 = 4 << 20;

pub(crate) struct GridBuilder<'a> {
    task: Task<'a>,
    pub shape: Shape,
    pub network: Network,
    /// The arc consistent domains to start from, if it is the whole region.
    root: Option<&'a RootDomains>,
    /// Room for a set of tiles.
    tile_bits: ClaimedVec<u64>,
}

impl<'a> GridBuilder<'a> {
    /// The work of making a grid, and as much again for each GiB, so that cheaper methods get their chance first.
    pub fn cost(shape: Shape) -> Ticks {
        (TICKS_PER_PLACE * shape.places()).saturating_mul(1 + shape.places() / PLACES_PER_GIB)
    }

    /// Fails at once if a search of this shape would not fit.
    pub fn check_room(tables: &Tables, shape: Shape, memory: &Memory) -> Result<(), OutOfMemory> {
        memory.check(shape.variables() * tables.bytes_per_variable())?;
        if shape.variables() > Network::MOST_VARIABLES { Err(memory.too_many_to_number()) } else { Ok(()) }
    }

    /// A grid whose nodes need not be cells. All have the first table, whose columns have `sizes` values.
    pub fn of_tables(
        task: Task<'a>,
        shape: Shape,
        tables: Tables,
        sizes: Quad<u32>,
        turn: &mut Turn<'_>,
    ) -> Result<Self, Reason> {
        Self::check_room(&tables, shape, task.memory)?;
        let mut variable_sizes = ClaimedVec::with_capacity(shape.variables() as usize, task.memory)?;
        for _ in 0..shape.variables() / 2 {
            turn.spend(1)?;
            [Side::North, Side::West]
                .into_iter()
                .for_each(|side| variable_sizes.push_reserved(sizes[side as usize]));
        }
        let mut network = Network::new(tables, shape.places() as usize, variable_sizes)?;
        for y in 0..shape.y.size() {
            for x in 0..shape.x.size() {
                turn.spend(TICKS_PER_NODE)?;
                network.add_node(0, shape.scope(x, y));
            }
        }
        Ok(Self { task, shape, network, root: None, tile_bits: ClaimedVec::new(task.memory) })
    }

    /// A grid of cells without conditions. No place may be its own neighbour.
    pub fn of_cells(task: Task<'a>, shape: Shape, turn: &mut Turn<'_>) -> Result<Self, Reason> {
        Self::of_tables(task, shape, task.tables.cell_table()?.clone(), task.tables.palette()?.sizes, turn)
    }

    /// A window of the region with free sides, where `rule_at` gives the conditions of each of its own positions.
    pub fn of_window(
        task: Task<'a>,
        window: Window,
        rule_at: impl Fn(u32, u32) -> Rule,
        turn: &mut Turn<'_>,
    ) -> Result<Self, Reason> {
        let mut builder = Self::of_cells(task, Shape::of_window(task.region, window), turn)?;
        builder.apply_rules(rule_at, turn)?;
        Ok(builder)
    }

    /// The whole region, which starts from the root's domains.
    pub fn of_root(task: Task<'a>, root: &'a RootDomains, turn: &mut Turn<'_>) -> Result<Self, Reason> {
        let (mut builder, rules) =
            (Self::of_cells(task, Shape::whole(task.region), turn)?, task.rules(turn)?);
        builder.root = Some(root);
        builder.apply_rules(|x, y| rules.at(x, y), turn)?;
        Ok(builder)
    }

    /// A grid whose axes have periods. Each place gets the given conditions of all the positions that it stands
    /// for. It covers their holes too, which can only lose tilings.
    pub fn of_periods(
        task: Task<'a>,
        (edges, pins): (&[EdgeRun], &[Pin]),
        shape: Shape,
        turn: &mut Turn<'_>,
    ) -> Result<Self, Reason> {
        let mut builder = Self::of_cells(task, shape, turn)?;
        for &EdgeRun { x, y, len, side, color } in edges {
            let (columns, rows) = if side.is_horizontal() { (len, 1) } else { (1, len) };
            for y in shape.y.places_of(y..y + rows) {
                for x in shape.x.places_of(x..x + columns) {
                    turn.spend(TICKS_PER_CONDITION)?;
                    builder.fix(x, y, side, color)?;
                }
            }
        }
        if shape.x.is_thin() || shape.y.is_thin() {
            builder.set_tile_bits(0..task.tiles.len() as TileId, turn)?;
            for node in 0..shape.places() as u32 {
                builder.network.restrict(node, &builder.tile_bits)?;
            }
        }
        for pin in pins {
            builder.set_tile_bits(pin.tiles.iter().copied(), turn)?;
            let node = shape.node(shape.x.place_of(pin.x), shape.y.place_of(pin.y));
            // Most periods put clashing pins on one place at once, and the rest need not be read.
            if !builder.network.restrict(node, &builder.tile_bits)? {
                break;
            }
        }
        Ok(builder)
    }

    fn apply_rules(&mut self, rule_at: impl Fn(u32, u32) -> Rule, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let (task, shape) = (self.task, self.shape);
        let mut filters = ClaimedMap::new(task.memory);
        for (x, y) in (0..shape.y.size()).flat_map(|y| (0..shape.x.size()).map(move |x| (x, y))) {
            let (rule, node) = (rule_at(x, y), shape.node(x, y));
            turn.spend(2)?;
            if rule.is_hole() {
                self.network.nodes[node as usize].table = NO_TABLE;
                continue;
            }
            // The root's domains have the prescribed colours already.
            if rule.colors != [ANY; 4] && self.root.is_none() {
                for side in Side::ALL.into_iter().filter(|&side| rule.colors[side as usize] != ANY) {
                    self.fix(x, y, side, rule.colors[side as usize])?;
                }
            }
            let pinned = rule.pinned(task.region);
            if pinned.is_some() || task.is_thin() {
                turn.charge(TICKS_PER_CONDITION);
                let key = pinned.map(|tiles| Arc::as_ptr(tiles).addr());
                if !filters.contains_key(&key) {
                    match pinned {
                        Some(tiles) => self.set_tile_bits(tiles.iter().copied(), turn)?,
                        None => self.set_tile_bits(0..task.tiles.len() as TileId, turn)?,
                    }
                    filters.insert(key, self.network.add_filter(&self.tile_bits)?)?;
                }
                self.network.set_filter(node, filters[&key]);
            }
        }
        Ok(())
    }

    /// Makes `tile_bits` those of the listed tiles that the shape allows. A number that is no tile's is left out.
    fn set_tile_bits(
        &mut self,
        tiles: impl ExactSizeIterator<Item = TileId>,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        let (all, words) = (self.task.tiles.tiles(), self.network.tables.words);
        turn.spend(TICKS_PER_CONDITION + (2 * tiles.len() + words) as Ticks)?;
        self.tile_bits.clear();
        self.tile_bits.resize(words, 0)?;
        for tile in tiles.map(usize::from) {
            if all.get(tile).is_some_and(|&colors| self.shape.allows(colors)) {
                self.tile_bits[tile / 64] |= 1 << (tile % 64);
            }
        }
        Ok(())
    }

    /// Prescribes a colour for one side of a cell.
    pub fn fix(&mut self, x: u32, y: u32, side: Side, color: Color) -> Result<(), OutOfMemory> {
        self.network.fix(self.shape.node(x, y), side as usize, self.task.tables.palette()?.value(side, color))
    }

    pub fn finish(self, strategy: Strategy, turn: &mut Turn<'_>) -> Result<Grid, Reason> {
        let (task, shape) = (self.task, self.shape);
        let from_root = self.root.map(|root| move |var: Var| root.domain(var));
        let consistent = from_root.as_ref().map(|domain| domain as Consistent<'_>);
        let search = self.network.into_search(consistent, strategy, task.tuning.search, turn)?;
        Ok(Grid { shape, search, allowance: Ticks::MAX })
    }
}
