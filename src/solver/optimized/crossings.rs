//! A search without the cells in which colours only run straight through. Answers SAT or UNSAT.
//!
//! In a circuit laid out on a grid, most cells are plain wires and crossings once the conditions have been
//! propagated. Such a cell constrains nothing, so the edges before and after it become one variable.

use super::context::Context;
use super::grid::{Grid, Shape, lay, variable_sizes};
use super::scribe::Scribe;
use super::search::{Manner, NO_TABLE, NO_TUPLE, Network, NodeId, Pace, Quad, Value, Var};
use super::technique::{Effort, Outcome, Technique, Ticks};
use crate::solver::OutOfMemory;
use crate::wang::tiling::Layout;
use crate::wang::{Side, Tile};

const TICKS_PER_CELL: Ticks = 40;
const TICKS_PER_TUPLE: Ticks = 5;
/// Unless the open cells become so many times fewer, a search of them all does as well.
const LEAST_GAIN: f32 = 1.5;

pub struct Crossings<'a> {
    context: Context<'a>,
    pinned_share: f32,
    /// All the cells. It only propagates.
    whole: Option<Grid>,
    /// Of the cells so far, and the work of reading their tiles.
    roles: Vec<Role>,
    reading_cost: Ticks,
    /// The cells that are left, and how many times fewer of them are open.
    contracted: Option<(Grid, f32)>,
    scribe: Scribe<'a>,
}

/// What a cell's remaining tiles do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Settled,
    /// Along each axis it either hands on whatever enters, which is `true`, or has one colour on each side.
    Crossing([bool; 2]),
    Gate,
}

impl<'a> Crossings<'a> {
    /// `None` unless there are conditions to make wires, and tiles to carry more than one colour.
    pub fn new(context: Context<'a>) -> Option<Self> {
        let carries = |&&[north, east, south, west]: &&Tile| north == south || east == west;
        let (region, tiles) = (context.region, context.tiles().tiles());
        let applies = region.prescribes_anything() && tiles.iter().filter(carries).nth(1).is_some();
        applies.then(|| Self {
            context,
            pinned_share: region.pins().len() as f32 / region.positions() as f32,
            whole: None,
            roles: Vec::new(),
            reading_cost: 0,
            contracted: None,
            scribe: Scribe::new(context),
        })
    }

    /// Whether a grid would propagate fully. Tables of lists put off revisions, so that a cell's tiles may
    /// not be all that its neighbours allow.
    fn has_dense_tables(&self) -> bool {
        let (prepared, tiles) = (self.context.prepared, self.context.tiles().len());
        let most_values = || prepared.palette().relation.sizes.into_iter().fold(0, u32::max);
        prepared.table_settings.are_dense(tiles, 1) && prepared.table_settings.are_dense(tiles, most_values())
    }

    fn manner(&self) -> Manner {
        let sequence = Shape::whole(self.context.region).scan(0);
        Manner { sequence, preference: self.context.preference(0), pace: Pace::RapidFirst }
    }

    fn find_roles(&mut self, whole: &Grid, budget: Ticks, effort: &mut Effort) {
        let (region, tuples) = (self.context.region, &self.context.prepared.palette().relation.tuples);
        let (mut left, before) = (Vec::new(), effort.ticks);
        while (self.roles.len() as u64) < region.positions() && effort.ticks - before < budget {
            let (x, y) = (self.roles.len() as u32 % region.width(), self.roles.len() as u32 / region.width());
            left.clear();
            whole.search.for_each_tuple(whole.shape.node(x, y), &mut |tuple| left.push(tuples[tuple]));
            effort.ticks += TICKS_PER_CELL + TICKS_PER_TUPLE * left.len() as Ticks;
            // A wire must end at a cell that stays, which chooses its colour.
            let is_inner = || {
                x > 0
                    && y > 0
                    && x + 1 < region.width()
                    && y + 1 < region.height()
                    && Side::ALL.into_iter().all(|side| region.neighbor(x, y, side).is_some())
            };
            self.roles.push(match role_of(&mut left) {
                Role::Crossing(_) if !is_inner() => Role::Gate,
                role => role,
            });
        }
        self.reading_cost += effort.ticks - before;
    }

    /// The grid without its crossings. Each cell that stays keeps to the tiles that it has left.
    fn contract(&self, whole: &Grid, effort: &mut Effort) -> Result<Grid, OutOfMemory> {
        let (context, shape, roles) = (self.context, whole.shape, &self.roles);
        let (palette, mut allowed, mut tiles) = (context.prepared.palette(), Vec::new(), Vec::new());
        let (tables, sizes) = (palette.tables(false), palette.relation.sizes);
        let claim = Grid::claim(context.memory(), tables, shape, shape.places())?;
        let mut network = Network::new(tables.clone(), roles.len(), variable_sizes(shape, sizes));
        // The variable of the wire that comes down each column, and along the row.
        let (mut from_north, mut from_west) = (vec![None::<Var>; shape.x.size() as usize], None);
        for (node, &role) in (0..).zip(roles) {
            let (x, y) = (node % shape.x.size(), node / shape.x.size());
            let (mut scope, from_north) = (shape.scope(x, y), &mut from_north[x as usize]);
            let (north, west) = (Side::North as usize, Side::West as usize);
            scope[north] = from_north.take().unwrap_or(scope[north]);
            scope[west] = from_west.take().unwrap_or(scope[west]);
            if let Role::Crossing([goes_down, goes_along]) = role {
                (*from_north, from_west) =
                    (goes_down.then_some(scope[north]), goes_along.then_some(scope[west]));
            }
            tiles.clear();
            if !matches!(role, Role::Crossing(_)) {
                whole.search.for_each_tuple(node, &mut |tile| tiles.push(tile as _));
            }
            network.add_node(if tiles.is_empty() { NO_TABLE } else { 0 }, scope);
            if !tiles.is_empty() {
                palette.fill_set(&mut allowed, tiles.iter().copied());
                network.restrict(node, &allowed);
            }
        }
        effort.ticks += self.reading_cost;
        Ok(Grid::of_search(shape, network.into_search(self.manner(), context.settings().search), claim))
    }
}

fn role_of(tuples: &mut Vec<Quad<Value>>) -> Role {
    let Some(&first) = tuples.first() else { return Role::Settled };
    let is_fixed = |axis: usize| {
        tuples.iter().all(|tuple| tuple[axis] == first[axis] && tuple[axis + 2] == first[axis + 2])
    };
    let is_wire = [!is_fixed(0), !is_fixed(1)];
    if is_wire == [false; 2] {
        return Role::Settled;
    } else if (0..2).any(|axis| is_wire[axis] && tuples.iter().any(|tuple| tuple[axis] != tuple[axis + 2])) {
        return Role::Gate;
    }
    tuples.sort_unstable();
    tuples.dedup();
    // The two wires are independent if every colour of one goes with the same colours of the other.
    let mut by_north =
        tuples.chunk_by(|one, other| one[0] == other[0]).map(|group| group.iter().map(|tuple| tuple[1]));
    let crossing = by_north.next().expect("there is a tuple");
    if by_north.all(|other| other.eq(crossing.clone())) { Role::Crossing(is_wire) } else { Role::Gate }
}

/// Gives each crossing, in reading order, a tile that fits those to its north and west.
fn fill_crossings(whole: &Grid, tiles: &[Tile], chosen: &mut [u32]) {
    let width = whole.shape.x.size() as usize;
    for node in width..chosen.len() {
        let shown = |node: usize, side: Side| Some(tiles.get(chosen[node] as usize)?[side as usize]);
        let wanted = [shown(node - width, Side::South), shown(node - 1, Side::East)];
        if chosen[node] == NO_TUPLE {
            whole.search.for_each_tuple(node as NodeId, &mut |tile| {
                if [Side::North, Side::West].map(|side| Some(tiles[tile][side as usize])) == wanted {
                    chosen[node] = tile as u32;
                }
            });
        }
    }
}

impl Technique for Crossings<'_> {
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory> {
        let (context, region) = (self.context, self.context.region);
        let mut whole = match self.whole.take() {
            Some(whole) => whole,
            None if !self.has_dense_tables() => return Ok(Outcome::Exhausted),
            None => {
                // It keeps two grids, and must leave room for the starts and the search.
                Grid::check_room(context, 4)?;
                Grid::new(context, region, Shape::whole(region), || self.manner(), effort)?
            }
        };
        if let Some((grid, _)) = &mut self.contracted {
            match grid.run_for(&mut self.scribe, context.prepared.palette().colors(), None, budget, effort)? {
                Some(true) => {
                    let (mut tiling, mut chosen) = (context.blank_tiling(Layout::Rows)?, Vec::new());
                    grid.search.choose_tuples(&mut chosen);
                    fill_crossings(&whole, context.tiles().tiles(), &mut chosen);
                    lay(whole.shape, &chosen, region, &mut tiling);
                    return Ok(Outcome::Tiled(tiling));
                }
                Some(false) => return Ok(Outcome::Refuted(self.scribe.conclude())),
                None => {}
            }
        } else if whole.search.is_setting_out() {
            if whole.search.propagate_root(budget, effort) == Some(false) {
                return Ok(Outcome::Refuted(self.scribe.conclude()));
            }
        } else if (self.roles.len() as u64) < region.positions() {
            self.find_roles(&whole, budget, effort);
        } else {
            let count = |wanted: fn(&&Role) -> bool| self.roles.iter().filter(wanted).count() as f32;
            let gain = count(|role| **role != Role::Settled) / count(|role| **role == Role::Gate).max(1.0);
            if gain < LEAST_GAIN {
                return Ok(Outcome::Exhausted);
            }
            self.contracted = Some((self.contract(&whole, effort)?, gain));
        }
        self.whole = Some(whole);
        Ok(Outcome::PAUSED)
    }

    fn next_step(&self) -> Ticks {
        let region = self.context.region;
        if self.whole.is_none() {
            Grid::cost(region, Shape::whole(region))
        } else if self.contracted.is_none() && self.roles.len() as u64 == region.positions() {
            self.reading_cost / 2
        } else {
            0
        }
    }

    /// It does what a search of all cells would, for as much less as it has fewer. Long wires need many pins.
    fn promise(&self) -> f32 {
        self.contracted.as_ref().map_or(0.25 + 4.0 * self.pinned_share, |&(_, gain)| (gain * gain).min(64.0))
    }
}
