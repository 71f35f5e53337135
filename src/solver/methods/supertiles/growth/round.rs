//! Tiling a region with the blocks of a sample.

use rustc_hash::FxHashMap;

use super::Sample;
use super::harvest::Harvest;
use crate::solver::OutOfMemory;
use crate::solver::cdcl::{Network, NodeId, Preference};
use crate::solver::grid::{Grid, Shape};
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Ticks};
use crate::wang::tiling::Cell;
use crate::wang::{Region, Side, TileId, TileSet};

pub struct Round {
    pub grid: Grid,
    size: usize,
    origins: Vec<usize>,
}

impl Round {
    /// The blocks overhang the region to the east and south, and cover its holes.
    pub fn new(
        context: Context<'_>,
        region: &Region,
        (sample, harvest): (&Sample, Harvest),
        preference: Preference,
        effort: &mut Effort,
    ) -> Result<Self, OutOfMemory> {
        let (size, (relation, origins)) = (harvest.size, harvest.finish());
        let lines = [region.width(), region.height()].map(|len| len.div_ceil(size as u32));
        let conditions =
            region.pins().len() as u64 + region.edges().iter().map(|run| u64::from(run.len)).sum::<u64>();
        let filters = conditions.min(lines.map(u64::from).iter().product());
        effort.ticks += (60 + 4 * filters) * origins.len() as Ticks;
        let restrict = |shape, network: &mut _| {
            impose(context.tiles(), region, (sample, size, &origins), shape, network)
        };
        let grid = Grid::of_blocks(context, lines, relation, preference, (filters, restrict))?;
        Ok(Self { grid, size, origins })
    }

    /// Writes its solution to the rows of `cells`. Returns false if two sides with one hash differ after all.
    pub fn lay<T: Cell>(&mut self, tiles: &TileSet, sample: &Sample, cells: &mut [T], width: usize) -> bool {
        let (mut chosen, size) = (Vec::new(), self.size);
        self.grid.search.choose_tuples(&mut chosen);
        for (band, blocks) in
            cells.chunks_mut(size * width).zip(chosen.chunks(self.grid.shape.x.size() as usize))
        {
            for (y, row) in band.chunks_mut(width).enumerate() {
                for (part, &block) in row.chunks_mut(size).zip(blocks) {
                    let source = &sample.tiles[self.origins[block as usize] + y * sample.side..];
                    part.iter_mut().zip(source).for_each(|(cell, &tile)| *cell = T::from_tile(tile));
                }
            }
        }
        let meet = |before: T, side: Side, after: T| {
            tiles.color_at(before.tile(), side) == tiles.color_at(after.tile(), side.opposite())
        };
        let rows = || cells.chunks(width);
        rows().all(|row| (size..width).step_by(size).all(|x| meet(row[x - 1], Side::East, row[x])))
            && rows().zip(rows().skip(1)).skip(size - 1).step_by(size).all(|(above, below)| {
                above.iter().zip(below).all(|(&above, &below)| meet(above, Side::South, below))
            })
    }
}

/// Leaves each node the blocks that meet the conditions on its cells.
fn impose(
    tiles: &TileSet,
    region: &Region,
    (sample, size, origins): (&Sample, usize, &[usize]),
    shape: Shape,
    network: &mut Network,
) {
    type Test<'a> = Box<dyn Fn(TileId) -> bool + 'a>;
    let pins = region
        .pins()
        .iter()
        .map(|pin| (pin.x, pin.y, Box::new(|tile| pin.tiles.binary_search(&tile).is_ok()) as Test));
    let sides = region
        .colored_sides()
        .map(|(x, y, side, color)| (x, y, Box::new(move |tile| tiles.color_at(tile, side) == color) as Test));
    let mut tests: FxHashMap<NodeId, Vec<(usize, Test)>> = FxHashMap::default();
    for (x, y, test) in pins.chain(sides) {
        let offset = y as usize % size * sample.side + x as usize % size;
        tests.entry(shape.node(x / size as u32, y / size as u32)).or_default().push((offset, test));
    }
    for (node, tests) in tests {
        let passes = |origin: usize| tests.iter().all(|(offset, test)| test(sample.tiles[origin + offset]));
        let word = |origins: &[usize]| {
            origins.iter().rev().fold(0, |word, &origin| word << 1 | u64::from(passes(origin)))
        };
        network.restrict(node, &origins.chunks(64).map(word).collect::<Vec<_>>());
    }
}
