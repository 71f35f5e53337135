//! A region as a search with a node per cell, perhaps folded so that its tiling repeats.

pub mod exchange;
mod fold;
mod palette;
mod root;
mod shape;
pub mod tracer;

pub use fold::Fold;
use palette::CELL_TABLE;
pub use palette::{Palette, axis_of};
pub use root::{Root, Rooting};
pub use shape::{SCANS, Shape, centre_outward, variable_sizes};

use crate::solver::cdcl::{
    NO_TABLE, NO_TUPLE, Network, Preference, Relation, RestartPolicy, Searcher, Strategy, Tables, Tracer, Var,
};
use crate::solver::grid::tracer::{Edge, ProofTracer};
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Outcome, Ticks};
use crate::solver::{Claim, Memory, OutOfMemory};
use crate::wang::tiling::{Cell, Layout, with_cells};
use crate::wang::{Color, EdgeRun, NO_TILE, Region, Side, TileId, Tiling};

const TICKS_PER_CONDITION: Ticks = 12;
/// What it takes to build a node and its variables, and to revise it once.
const TICKS_PER_PLACE: Ticks = 80;
const PLACES_PER_GIB: u64 = 3 << 20;

#[derive(Debug)]
pub struct Grid {
    pub shape: Shape,
    pub search: Box<dyn Searcher>,
    /// Where its corner lies in the region that proofs and observers know.
    pub origin: (u32, u32),
    /// The edge of the shape that each variable stands for. Empty where they are the shape's own.
    pub edges: Vec<Var>,
    /// The work that it may still take. At first there is no limit.
    pub allowance: Ticks,
    claim: Claim,
    fixed_bytes: u64,
}

impl Grid {
    /// The work of making one, and as much again for each GiB, so that cheaper methods get their chance first.
    pub fn cost(region: &Region, shape: Shape) -> Ticks {
        let conditions =
            region.edges().len() + region.holes().len() + region.pins().len().min(shape.places() as usize);
        let work = TICKS_PER_PLACE * shape.places() + TICKS_PER_CONDITION * conditions as Ticks;
        work.saturating_mul(1 + shape.places() / PLACES_PER_GIB)
    }

    /// Claims what a search of a shape takes before it learns anything, with so many nodes that have a filter.
    pub fn claim(
        memory: &Memory,
        tables: &Tables,
        shape: Shape,
        filters: u64,
    ) -> Result<(Claim, u64), OutOfMemory> {
        let bytes = Self::bytes(memory, tables, shape, filters)?;
        Ok((memory.claim(bytes)?, bytes))
    }

    fn bytes(memory: &Memory, tables: &Tables, shape: Shape, filters: u64) -> Result<u64, OutOfMemory> {
        let filter_words = filters.min(shape.places()) * tables.words as u64;
        let bytes = shape.variables() * tables.bytes_per_variable() + 16 * filter_words;
        // Variables, events and filters are numbered in 32 bits, which few machines' memory would exceed.
        if shape.variables().max(filter_words / 16) > u64::from(u32::MAX / 16) {
            return Err(OutOfMemory { needed: bytes, limit: memory.available().min(bytes - 1) });
        }
        Ok(bytes)
    }

    /// Whether so many grids of the context's whole region would fit the memory now.
    pub fn check_room(context: Context<'_>, grids: u64) -> Result<(), OutOfMemory> {
        let (tables, pins) = (context.prepared.palette().tables(false), context.region.pins().len());
        let bytes = Self::bytes(context.memory(), tables, Shape::whole(context.region), pins as u64)?;
        context.memory().check(grids * bytes)
    }

    /// Fails if the starts and the search might not fit, which come before any method that calls this.
    pub fn leave_room(context: Context<'_>) -> Result<(), OutOfMemory> {
        Self::check_room(context, 3)
    }

    /// A grid for `region`, which need not be the context's. `strategy` is asked for once there is room.
    pub fn new(
        context: Context<'_>,
        region: &Region,
        shape: Shape,
        strategy: impl FnOnce() -> Strategy,
        effort: &mut Effort,
    ) -> Result<Self, OutOfMemory> {
        let palette = context.prepared.palette();
        let tables = palette.tables(shape.links().next().is_some());
        let is_thin = [shape.x, shape.y].iter().any(|fold| fold.is_ring() && fold.size() == 1);
        let filters = if is_thin { shape.places() } else { region.pins().len() as u64 };
        let claim = Self::claim(context.memory(), tables, shape, filters)?;
        let sizes = variable_sizes(shape, palette.relation.sizes);
        let mut network = Network::new(tables.clone(), shape.variables() as usize / 2, sizes);
        for y in 0..shape.y.size() {
            (0..shape.x.size()).for_each(|x| network.add_node(CELL_TABLE, shape.scope(x, y)));
        }
        shape.links().for_each(|(axis, scope)| network.add_node(CELL_TABLE + 1 + axis as u32, scope));
        let conditions = impose(region, shape, palette, &mut network);
        if is_thin {
            keep_self_matching(shape, palette, &mut network);
        }
        effort.ticks += 10 * shape.places() + TICKS_PER_CONDITION * conditions;
        let search = network.into_search(strategy(), context.settings().search);
        Ok(Self::of_search(shape, search, claim))
    }

    /// A grid whose nodes need not be cells, given its [`claim`](Self::claim).
    pub fn of_search(shape: Shape, search: Box<dyn Searcher>, (claim, fixed_bytes): (Claim, u64)) -> Self {
        Self { shape, search, origin: (0, 0), edges: Vec::new(), allowance: Ticks::MAX, claim, fixed_bytes }
    }

    /// A free rectangle of nodes that stand for blocks, to be decided from the middle. `restrict` may
    /// give so many `filters` to its nodes.
    pub fn of_blocks(
        context: Context<'_>,
        [columns, rows]: [u32; 2],
        blocks: Relation,
        preference: Preference,
        (filters, restrict): (u64, impl FnOnce(Shape, &mut Network)),
    ) -> Result<Self, OutOfMemory> {
        let shape = Shape { x: Fold::whole(columns, false), y: Fold::whole(rows, false) };
        let (sizes, tables) = (blocks.sizes, Tables::new(vec![blocks], context.settings().growth.tables));
        let claim = Self::claim(context.memory(), &tables, shape, filters)?;
        let mut network = Network::new(tables, shape.places() as usize, variable_sizes(shape, sizes));
        for y in 0..rows {
            (0..columns).for_each(|x| network.add_node(0, shape.scope(x, y)));
        }
        restrict(shape, &mut network);
        let strategy =
            Strategy { sequence: shape.outward(), preference, restart_policy: RestartPolicy::Stable };
        Ok(Self::of_search(shape, network.into_search(strategy, context.settings().search), claim))
    }

    /// A copy of a grid that has only propagated, if that leaves ample room for the clauses of a search.
    fn fork(&self, memory: &Memory) -> Option<Self> {
        const AMPLE: u64 = 4;
        let claim =
            memory.check(AMPLE * self.fixed_bytes).and_then(|()| memory.claim(self.fixed_bytes)).ok()?;
        Some(Self::of_search(self.shape, self.search.fork(), (claim, self.fixed_bytes)))
    }

    #[must_use]
    pub fn allowing(self, allowance: Ticks) -> Self {
        Self { allowance, ..self }
    }

    pub fn is_spent(&self) -> bool {
        self.allowance == 0
    }

    fn spend(&mut self, budget: Ticks, effort: &mut Effort, tracer: &mut dyn Tracer) -> Option<bool> {
        let before = effort.ticks;
        let verdict = self.search.run(budget.min(self.allowance).max(1), effort, tracer);
        self.allowance = self.allowance.saturating_sub(effort.ticks - before);
        verdict
    }

    /// Claims what the clauses of the next turn may need.
    pub fn make_room(&mut self) -> Result<(), OutOfMemory> {
        self.claim.resize(self.fixed_bytes + self.search.clause_bytes())
    }

    /// Searches for about `budget`. Returns whether it has a solution, if it finds out.
    pub fn run(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Option<bool>, OutOfMemory> {
        self.make_room()?;
        Ok(self.spend(budget, effort, &mut ()))
    }

    /// Like [`run`](Self::run), in a new strategy if one is given. What it learns goes to `tracer`, with
    /// the `colors` of each axis for its values, so it must not be folded.
    pub fn run_for(
        &mut self,
        tracer: &mut ProofTracer<'_>,
        colors: [&[Color]; 2],
        strategy: Option<Strategy>,
        budget: Ticks,
        effort: &mut Effort,
    ) -> Result<Option<bool>, OutOfMemory> {
        assert!(self.shape.is_whole(), "what a fold learns need not hold for the region");
        self.claim.resize(self.fixed_bytes + self.search.clause_bytes() + tracer.bytes())?;
        let (shape, origin, edges) = (self.shape, self.origin, std::mem::take(&mut self.edges));
        let mut tracer = tracer.tracer(|var| {
            let (x, y, side) = shape.place_of_variable(edges.get(var as usize).copied().unwrap_or(var));
            Edge { x: origin.0 + x, y: origin.1 + y, side, colors: colors[axis_of(side)] }
        });
        if let Some(strategy) = strategy {
            self.search.begin(strategy, &mut tracer);
        }
        let verdict = self.spend(budget, effort, &mut tracer);
        drop(tracer);
        self.edges = edges;
        Ok(verdict)
    }

    /// Searches on a grid that is held to values which are known to be part of a tiling.
    pub fn complete(
        &mut self,
        context: Context<'_>,
        budget: Ticks,
        effort: &mut Effort,
    ) -> Result<Option<Outcome>, OutOfMemory> {
        let Some(is_tiled) = self.run(budget, effort)? else { return Ok(None) };
        assert!(is_tiled, "the values that are held are part of a tiling");
        self.tiling(context).map(|tiling| Some(Outcome::Tiled(tiling)))
    }

    /// The tiling that its solution gives the context's region.
    pub fn tiling(&mut self, context: Context<'_>) -> Result<Tiling, OutOfMemory> {
        let (mut tiling, mut tuples) = (context.blank_tiling(Layout::Rows)?, Vec::new());
        self.search.choose_tuples(&mut tuples);
        lay(self.shape, &tuples, context.region, &mut tiling);
        Ok(tiling)
    }
}

/// Writes the tile of each place wherever it stands in a tiling of `region` that is stored by rows.
pub fn lay(shape: Shape, tuples: &[u32], region: &Region, tiling: &mut Tiling) {
    let width = region.width() as usize;
    with_cells!(&mut tiling.cells, cells => {
        let rows = tuples[..shape.places() as usize].chunks(shape.x.size() as usize);
        for (row, tuples) in cells.chunks_mut(width).zip(rows) {
            for (cell, &tuple) in row.iter_mut().zip(tuples) {
                *cell = Cell::from_tile(if tuple == NO_TUPLE { NO_TILE } else { tuple as TileId });
            }
            shape.x.unfold(row, 1);
        }
        shape.y.unfold(cells, width);
    });
    if !shape.is_whole() {
        cut_holes(region, tiling);
    }
}

/// Empties the holes of a tiling that is stored by rows.
pub fn cut_holes(region: &Region, tiling: &mut Tiling) {
    assert_eq!(tiling.layout, Layout::Rows);
    for run in region.holes() {
        let start = tiling.index(run.x, run.y);
        with_cells!(&mut tiling.cells, cells => cells[start..][..run.len as usize].fill(Cell::EMPTY));
    }
}

/// Lays the region's conditions on the places of their cells, and returns how many there were, where a long pin counts as several. A place
/// that stands for several positions covers their holes too, which can only lose tilings.
fn impose(region: &Region, shape: Shape, palette: &Palette, network: &mut Network) -> u64 {
    let mut holes = 0;
    for run in region.holes() {
        let y = shape.y.place_of(run.y);
        for x in shape.x.places_of(run.x..run.x + run.len).take_while(|_| shape.y.is_unique(y)) {
            if shape.x.is_unique(x) {
                network.nodes[shape.node(x, y) as usize].table = NO_TABLE;
            }
            holes += 1;
        }
    }
    for &EdgeRun { x, y, len, side, color } in region.edges() {
        let (columns, rows) = if side.is_horizontal() { (len, 1) } else { (1, len) };
        let value = palette.value(side, color);
        for y in shape.y.places_of(y..y + rows) {
            for x in shape.x.places_of(x..x + columns) {
                let node = &network.nodes[shape.node(x, y) as usize];
                if node.table != NO_TABLE {
                    network.fixed.push((node.scope[side as usize], value));
                }
            }
        }
    }
    // Most folds put clashing pins on one place at once, and the rest need not be read.
    let mut pinned = Vec::new();
    let agreeing = region.pins().iter().take_while(|pin| {
        palette.fill_set(&mut pinned, pin.tiles.iter().copied());
        network.restrict(shape.node(shape.x.place_of(pin.x), shape.y.place_of(pin.y)), &pinned)
    });
    let pins: usize = agreeing.map(|pin| 2 + pin.tiles.len() / 8).sum();
    holes + (pins + region.holes().len() + network.fixed.len()) as u64
}

/// On a ring of one place, a tile is its own neighbour.
fn keep_self_matching(shape: Shape, palette: &Palette, network: &mut Network) {
    let matches_itself = |&tile: &TileId| {
        let values = palette.relation.tuples[usize::from(tile)];
        [(shape.x, Side::East), (shape.y, Side::South)].into_iter().all(|(fold, side)| {
            !fold.is_ring() || fold.size() > 1 || values[side as usize] == values[side.opposite() as usize]
        })
    };
    let mut allowed = Vec::new();
    palette.fill_set(&mut allowed, (0..palette.relation.tuples.len() as TileId).filter(matches_itself));
    for node in 0..shape.places() as u32 {
        network.restrict(node, &allowed);
    }
}
