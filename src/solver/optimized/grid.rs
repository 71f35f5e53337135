//! A region as a network with a node per cell, perhaps folded onto a cylinder or a torus.

use super::search::{MAX_VALUES, NO_NODE, Network, NodeId, Quad, Search, Table, Var};
use super::tile_index::TileIndex;
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{NO_TILE, Region, TileId, Tiling};

/// The most positions that are searched cell by cell, at about 250 bytes each. A set with more
/// than 32 colours on an axis counts a position once for every 31 of them.
pub const MAX_SEARCHED_CELLS: u64 = 50_000_000;

/// A tile set as one table, with a column for each side.
///
/// Where an axis has more colours than a variable has values, an edge is several variables. Each
/// has a share of the colours, and one more value for all the rest.
#[derive(Debug)]
pub struct TileTable<'a> {
    pub index: TileIndex<'a>,
    table: [Table; 1],
    sizes: Vec<Quad<u8>>,
}

impl<'a> TileTable<'a> {
    pub fn new(index: TileIndex<'a>) -> Self {
        let (tiles, color_count) = (index.tiles, index.tiles.color_count());
        let mut ranks = [vec![None; color_count], vec![None; color_count]];
        let mut counts = [0_usize; 2];
        let mut ranked: Vec<Quad<usize>> = Vec::with_capacity(tiles.len());
        for colors in tiles.tiles() {
            ranked.push(std::array::from_fn(|side| {
                *ranks[side % 2][usize::from(colors[side])].get_or_insert_with(|| {
                    counts[side % 2] += 1;
                    counts[side % 2] - 1
                })
            }));
        }
        let most = counts[0].max(counts[1]);
        let quads = if most <= MAX_VALUES { 1 } else { most.div_ceil(MAX_VALUES - 1) };
        let shares = counts.map(|count| count.div_ceil(quads).max(1));
        let size = |side: usize| (shares[side % 2] + usize::from(quads > 1)) as u8;
        let sizes = vec![std::array::from_fn(size); quads];
        let value =
            |rank: usize, share: usize, quad: usize| if rank / share == quad { rank % share } else { share };
        let tuples = ranked.iter().flat_map(|ranks| {
            (0..quads)
                .map(move |quad| std::array::from_fn(|side| value(ranks[side], shares[side % 2], quad) as u8))
        });
        Self { table: [Table::new(&sizes, tuples.collect())], sizes, index }
    }

    /// Whether the region is small enough to be searched as a grid.
    pub fn can_hold(&self, region: &Region) -> bool {
        region.positions() * self.sizes.len() as u64 <= MAX_SEARCHED_CELLS
    }
}

/// The periods that a tiling is asked to have. A period as long as the region asks nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Periods {
    pub x: u32,
    pub y: u32,
}

impl Periods {
    pub fn none(region: &Region) -> Self {
        Self { x: region.width(), y: region.height() }
    }

    pub fn cells(self) -> usize {
        self.x as usize * self.y as usize
    }
}

/// Where the nodes of a search stand in the region. Every solution is a tiling of it.
#[derive(Debug)]
pub struct Grid<'a> {
    region: &'a Region,
    periods: Periods,
    tile_count: usize,
    /// The node at each position of one period, row by row.
    nodes: Vec<NodeId>,
}

impl<'a> Grid<'a> {
    /// A grid and its search. Each period must be the region's whole extent, or from 2 up to that.
    pub fn new(table: &'a TileTable<'a>, region: &'a Region, periods: Periods) -> (Self, Search<'a>) {
        let (width, height) = (periods.x as usize, periods.y as usize);
        let mut nodes = vec![0; periods.cells()];
        // A fold covers the holes too, which can only lose tilings.
        if periods == Periods::none(region) {
            for run in region.holes() {
                nodes[run.y as usize * width + run.x as usize..][..run.len as usize].fill(NO_NODE);
            }
        }
        let wraps = (periods.x < region.width(), periods.y < region.height());
        let mut network =
            Network::new(&table.table, nodes.len(), (2 * nodes.len() + width + height) * table.sizes.len());
        let mut scope = Vec::with_capacity(network.quads);
        for y in 0..height {
            for x in 0..width {
                let index = y * width + x;
                if nodes[index] == NO_NODE {
                    continue;
                }
                let earlier_neighbors = [
                    (y > 0).then(|| nodes[index - width]),
                    (wraps.0 && x == width - 1).then(|| nodes[y * width]),
                    (wraps.1 && y == height - 1).then(|| nodes[x]),
                    (x > 0).then(|| nodes[index - 1]),
                ];
                for (quad, sizes) in table.sizes.iter().enumerate() {
                    scope.push(std::array::from_fn::<Var, 4, _>(|side| match earlier_neighbors[side] {
                        Some(node) if node != NO_NODE => network.scope(node)[4 * quad + (side ^ 2)],
                        _ => network.add_variable(sizes[side]),
                    }));
                }
                nodes[index] = network.add_node(0, scope.drain(..));
            }
        }

        let node_at = |x: u32, y: u32| nodes[(y % periods.y) as usize * width + (x % periods.x) as usize];
        for (x, y, side, color) in region.colored_sides() {
            network.restrict(node_at(x, y), table.index.showing(side, color));
        }
        let tile_count = table.index.tiles.len();
        for pin in region.pins() {
            let pinned = table.index.set_of(pin.tiles.iter().copied());
            network.restrict(node_at(pin.x, pin.y), &pinned[..table.index.words]);
        }
        let mut sequence = Vec::with_capacity(nodes.len());
        centre_outward(width, height, |x, y| sequence.push(nodes[y * width + x]));
        let search = Search::new(network, sequence.into_iter().filter(|&node| node != NO_NODE));
        (Self { region, periods, tile_count, nodes }, search)
    }

    /// The tiling of the whole region that puts `tile_of(node)` wherever a node stands.
    pub fn tiling(&self, tile_of: impl Fn(NodeId) -> usize) -> Tiling {
        let (region, periods) = (self.region, self.periods);
        let width = region.width() as usize;
        let mut tiling = Tiling::zeroed(region.width(), region.height(), Layout::Rows, self.tile_count);
        with_cells!(&mut tiling.cells, cells => {
            for (row, nodes) in cells.chunks_mut(width).zip(self.nodes.chunks(periods.x as usize)) {
                for (cell, &node) in row.iter_mut().zip(nodes) {
                    *cell = Cell::from_tile(if node == NO_NODE { NO_TILE } else { tile_of(node) as TileId });
                }
                repeat_start(row, nodes.len());
            }
            repeat_start(cells, periods.y as usize * width);
            for run in region.holes() {
                cells[run.y as usize * width + run.x as usize..][..run.len as usize].fill(Cell::EMPTY);
            }
        });
        tiling
    }
}

/// Fills `cells` with copies of its first `period` entries.
fn repeat_start<T: Copy>(cells: &mut [T], mut period: usize) {
    while period < cells.len() {
        cells.copy_within(..period.min(cells.len() - period), period);
        period *= 2;
    }
}

/// Visits each `(x, y)` of a box, as a rectangle that grows from the centre one side at a time.
/// The middle of a region is the hardest to tile, and a compact patch has the least border.
pub fn centre_outward(width: usize, height: usize, mut visit: impl FnMut(usize, usize)) {
    let (mut columns, mut rows) = (width / 2..width / 2 + 1, height / 2..height / 2);
    let mut add = |columns: std::ops::Range<usize>, rows: std::ops::Range<usize>| {
        rows.for_each(|y| columns.clone().for_each(|x| visit(x, y)));
    };
    while columns.len() < width || rows.len() < height {
        if rows.end < height {
            add(columns.clone(), rows.end..rows.end + 1);
            rows.end += 1;
        }
        if columns.start > 0 {
            columns.start -= 1;
            add(columns.start..columns.start + 1, rows.clone());
        }
        if rows.start > 0 {
            rows.start -= 1;
            add(columns.clone(), rows.start..rows.start + 1);
        }
        if columns.end < width {
            add(columns.end..columns.end + 1, rows.clone());
            columns.end += 1;
        }
    }
}
