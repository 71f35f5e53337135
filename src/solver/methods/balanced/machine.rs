//! Finds the arithmetic in a tile set: values for colours under which lines of tiles multiply.
//!
//! A row of tiles is a finite automaton with output, which Kari calls a sequential machine. The west and east colours are
//! its states, and it reads the north colours and writes the south colours. Each strongly connected component is one kind
//! of row. Its tiles give linear equations for the values of their colours, and the values that different components find
//! are then brought to one scale.
//!
//! Lines are described as rows here. For columns, the tiles are transposed first. The method takes sets of a few hundred
//! tiles at most, so lists with one entry for each tile need no claim.

use rustc_hash::FxHashMap;

use crate::collections::ClaimedMap;
use crate::graph::Graph;
use crate::limits::{Memory, OutOfMemory, Reason, Ticks};
use crate::solver::model::{Group, GroupError, Unknown};
use crate::solver::turn::Turn;
use crate::wang::tiling::Layout;
use crate::wang::{Color, Side, Tile, TileId, TileSet};

/// The most multipliers in a machine. Every pair of them is examined.
const MOST_MULTIPLIERS: usize = 16;
/// Values closer than this are equal. They are ratios of small integers.
const TOLERANCE: f64 = 1e-9;

/// A tile of a multiplier. Its west and east colours are states, numbered from 0.
#[derive(Clone, Copy, Debug)]
pub struct Transition {
    pub tile: TileId,
    pub north: Color,
    pub south: Color,
    pub west: u16,
    pub east: u16,
}

/// Tiles that can follow each other along a line for ever, and that all satisfy
/// south = `factor` × north + `offset` + carry(east) − carry(west).
#[derive(Debug)]
pub struct Multiplier {
    pub factor: f64,
    pub offset: f64,
    /// For each state. The least and the greatest are equally far from zero.
    pub carries: Vec<f64>,
    pub transitions: Vec<Transition>,
}

#[derive(Debug)]
pub struct Machine {
    /// Which lines of the region are its lines.
    pub layout: Layout,
    /// The value of every north and south colour of the multipliers.
    pub values: FxHashMap<Color, f64>,
    pub multipliers: Vec<Multiplier>,
}

impl Machine {
    /// The machine, if it has two multipliers or more. The orbits of a single one are periodic or finite.
    pub fn find(
        tiles: &TileSet,
        layout: Layout,
        memory: &Memory,
        turn: &mut Turn<'_>,
    ) -> Result<Option<Self>, Reason> {
        let sides = if layout == Layout::Rows { Side::ALL } else { Side::ALL.map(Side::transposed) };
        let oriented: Vec<Tile> =
            tiles.tiles().iter().map(|tile| sides.map(|side| tile[side as usize])).collect();
        turn.charge((1000 + 50 * tiles.len() + 10 * tiles.color_count()) as Ticks);
        let classes = classes(&oriented, tiles.color_count(), memory)?;
        if !(2..=MOST_MULTIPLIERS).contains(&classes.len()) {
            return Ok(None);
        }
        let mut scales = Vec::new();
        for class in &classes {
            let before = turn.spent();
            match class.scales(memory, turn) {
                Ok(pair) => scales.extend(pair.into_iter().flatten()),
                Err(GroupError::Overflow) => {}
                Err(GroupError::Stopped(reason)) => return Err(reason),
            }
            // So small a system runs with cold caches, and takes twice its counted work.
            turn.charge(turn.spent() - before);
        }
        let values = common_values(scales);
        let mut multipliers = Vec::new();
        for class in classes {
            let ends = class.transitions.iter().map(|tile| (tile.west.into(), tile.east.into()));
            let graph = Graph::new(class.states, ends, memory)?;
            multipliers.extend(class.multiplier(&graph, &values));
        }
        Ok((multipliers.len() > 1).then_some(Self { layout, values, multipliers }))
    }
}

/// The tiles whose west and east colours lie in one strongly connected component.
struct Class {
    states: usize,
    transitions: Vec<Transition>,
}

/// The classes with more than one tile.
fn classes(tiles: &[Tile], colors: usize, memory: &Memory) -> Result<Vec<Class>, OutOfMemory> {
    let labels =
        Graph::new(colors, tiles.iter().map(|&[_, east, _, west]| (west.into(), east.into())), memory)?
            .components()?;
    let label = |color: Color| labels[usize::from(color)];
    let mut on_cycles: Vec<(TileId, Tile)> = (0..).zip(tiles.iter().copied()).collect();
    on_cycles.retain(|&(_, [_, east, _, west])| label(west) == label(east));
    on_cycles.sort_by_key(|&(_, [.., west])| label(west));
    let groups = on_cycles.chunk_by(|&(_, [.., one]), &(_, [.., other])| label(one) == label(other));
    let mut state_of = vec![None; colors];
    let class = |tiles: &[(TileId, Tile)]| {
        let mut states = 0;
        let mut state = |color: Color| {
            *state_of[usize::from(color)].get_or_insert_with(|| {
                states += 1;
                states - 1
            })
        };
        let transition = |&(tile, [north, east, south, west]): &(TileId, Tile)| Transition {
            tile,
            north,
            south,
            west: state(west),
            east: state(east),
        };
        let transitions = tiles.iter().map(transition).collect();
        Class { states: states.into(), transitions }
    };
    Ok(groups.filter(|tiles| tiles.len() > 1).map(class).collect())
}

/// Values for some colours, of which only the ratios of differences matter.
type Scale = Vec<(Color, f64)>;

/// Along some tiles: the sum of the north values, the number of tiles, and the sum of the south values.
type Sums = [f64; 3];

impl Class {
    /// Scales for the north and the south colours such that south = north + carry(east) − carry(west),
    /// if the class leaves no choice.
    fn scales(&self, memory: &Memory, turn: &mut Turn<'_>) -> Result<Option<[Scale; 2]>, GroupError> {
        let mut group = Group::new(memory);
        let carries: Vec<Unknown> =
            (0..self.states).map(|_| group.unknown(turn)).collect::<Result<_, _>>()?;
        let mut colors = [(); 2].map(|()| ClaimedMap::new(memory));
        for (index, transition) in self.transitions.iter().enumerate() {
            let north = group.unknown_named(transition.north, &mut colors[0], turn)?;
            let south = group.unknown_named(transition.south, &mut colors[1], turn)?;
            let [west, east] = [transition.west, transition.east].map(|state| carries[usize::from(state)]);
            if index == 0 {
                // Adding a constant to all colours, or to all carries, gives nothing new.
                group.relate([(north, 1)], turn)?;
                group.relate([(west, 1)], turn)?;
            }
            group.relate([(north, 1), (south, -1), (east, 1), (west, -1)], turn)?;
        }
        let [generator] = group.free_generators().collect::<Vec<_>>()[..] else { return Ok(None) };
        let value = |(&color, &unknown): (&Color, &Unknown)| (color, group.value(unknown, generator) as f64);
        let scales: [Scale; 2] = colors.map(|colors| colors.iter().map(value).collect());
        Ok(scales.iter().all(|scale| scale.iter().any(|entry| entry.1 != scale[0].1)).then_some(scales))
    }

    /// The class as a multiplier, if it is one under these values. The graph has an arc for each of its tiles.
    fn multiplier(self, graph: &Graph, values: &FxHashMap<Color, f64>) -> Option<Multiplier> {
        let sums = |tile: &Transition| Some([*values.get(&tile.north)?, 1.0, *values.get(&tile.south)?]);
        let steps: Vec<Sums> = self.transitions.iter().map(sums).collect::<Option<_>>()?;
        let paths = self.paths(graph, &steps);
        // Carries cancel between two paths to one state, which leaves south = factor × north + offset × tiles.
        let difference = |(tile, step): (&Transition, &Sums)| -> Sums {
            std::array::from_fn(|at| {
                paths[usize::from(tile.west)][at] + step[at] - paths[usize::from(tile.east)][at]
            })
        };
        let equations: Vec<Sums> = self.transitions.iter().zip(&steps).map(difference).collect();
        let first = equations.iter().find(|equation| equation[1] != 0.0)?;
        let minor = |other: &Sums, at: usize| other[at] * first[1] - other[1] * first[at];
        let second = equations.iter().find(|other| minor(other, 0).abs() > TOLERANCE)?;
        let factor = minor(second, 2) / minor(second, 0);
        let offset = (first[2] - factor * first[0]) / first[1];
        let carry = |[north, tiles, south]: &Sums| south - factor * north - offset * tiles;
        if equations.iter().any(|equation| carry(equation).abs() > TOLERANCE) {
            return None;
        }
        let extreme = |pick: fn(f64, f64) -> f64| paths.iter().map(carry).fold(0.0, pick);
        let middle = extreme(f64::min).midpoint(extreme(f64::max));
        let carries = paths.iter().map(|path| carry(path) - middle).collect();
        Some(Multiplier { factor, offset, carries, transitions: self.transitions })
    }

    /// For each state, the sums along one path to it from the first.
    fn paths(&self, graph: &Graph, steps: &[Sums]) -> Vec<Sums> {
        let (mut paths, mut reached) = (vec![None; self.states], vec![(0, [0.0; 3])]);
        while let Some((state, sums)) = reached.pop() {
            if paths[state as usize].is_none() {
                paths[state as usize] = Some(sums);
                let after =
                    |tile: u32| -> Sums { std::array::from_fn(|at| sums[at] + steps[tile as usize][at]) };
                reached.extend(graph.leaving(state).iter().map(|arc| (arc.target, after(arc.number))));
            }
        }
        paths.into_iter().map(|path| path.expect("a class is strongly connected")).collect()
    }
}

/// Extends the largest scale by every other that the colours in common tie to it.
fn common_values(mut scales: Vec<Scale>) -> FxHashMap<Color, f64> {
    let largest = scales.iter().max_by_key(|scale| scale.len());
    let mut values: FxHashMap<Color, f64> =
        largest.into_iter().flat_map(|scale| scale.iter().copied()).collect();
    while let Some((index, (unit, zero))) =
        scales.iter().enumerate().find_map(|(index, scale)| Some((index, fit(scale, &values)?)))
    {
        values.extend(scales.swap_remove(index).iter().map(|&(color, own)| (color, unit * own + zero)));
    }
    values
}

/// The unit and the zero that turn a scale into `values`, if the colours in common settle them.
fn fit(scale: &Scale, values: &FxHashMap<Color, f64>) -> Option<(f64, f64)> {
    let mut pairs = scale.iter().filter_map(|(color, own)| Some((*own, *values.get(color)?)));
    let first = pairs.clone().next()?;
    let second = pairs.clone().find(|pair| pair.0 != first.0)?;
    let unit = (second.1 - first.1) / (second.0 - first.0);
    let zero = first.1 - unit * first.0;
    let agrees = pairs.all(|(own, value)| (unit * own + zero - value).abs() < TOLERANCE);
    (agrees && unit.abs() > TOLERANCE).then_some((unit, zero))
}
