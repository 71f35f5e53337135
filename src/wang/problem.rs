//! A tile set with a region, and the symmetries that cannot change its answer.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::{Color, EdgeRun, HoleRun, Region, RegionBuilder, Side, TileId, TileSet};

/// Everything that a region engine is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The tiles that may be used.
    pub tiles: TileSet,
    /// The cells to be covered.
    pub region: Region,
}

impl Problem {
    /// The same problem with x and y exchanged.
    pub fn transposed(&self) -> Self {
        let region = &self.region;
        let mut builder = Region::builder(region.height(), region.width());
        for run in region.holes() {
            builder = (run.x..run.x + run.len).fold(builder, |builder, x| builder.hole(run.y, x));
        }
        for &run in region.edges() {
            builder = builder.edge_run(EdgeRun { x: run.y, y: run.x, side: run.side.transposed(), ..run });
        }
        for pin in region.pins() {
            builder = builder.pin(pin.y, pin.x, pin.tiles.iter().copied());
        }
        Self::rebuilt(self.tiles.reflected(Side::transposed), builder)
    }

    /// The same problem with east and west exchanged.
    pub fn mirrored(&self) -> Self {
        let region = &self.region;
        let flip = |x: u32, columns: u32| region.width() - x - columns;
        let mut builder = Region::builder(region.width(), region.height());
        for &run in region.holes() {
            builder = builder.hole_run(HoleRun { x: flip(run.x, run.len), ..run });
        }
        for &run in region.edges() {
            let columns = if run.side.is_horizontal() { run.len } else { 1 };
            builder = builder.edge_run(EdgeRun { x: flip(run.x, columns), side: run.side.mirrored(), ..run });
        }
        for pin in region.pins() {
            builder = builder.pin(flip(pin.x, 1), pin.y, pin.tiles.iter().copied());
        }
        Self::rebuilt(self.tiles.reflected(Side::mirrored), builder)
    }

    /// The same problem with the tiles in a random order, and so the colours numbered anew.
    pub fn shuffled(&self, seed: u64) -> Self {
        let mut order: Vec<TileId> = (0..self.tiles.len() as TileId).collect();
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let name = |color: Color| self.tiles.color_name(color);
        let names =
            |&tile: &TileId| Side::ALL.map(|side| name(self.tiles.color_at(tile, side)).unwrap_or_default());
        let tiles = TileSet::new(order.iter().map(names)).expect("the set is no larger than before");
        let renumbered: Vec<Option<Color>> =
            (0..tiles.color_count() as Color).map(|color| tiles.color(name(color)?)).collect();

        let region = &self.region;
        let mut builder = Region::builder(region.width(), region.height());
        builder = region.holes().iter().copied().fold(builder, RegionBuilder::hole_run);
        for &run in region.edges() {
            let color = renumbered.get(usize::from(run.color)).copied().flatten().unwrap_or(run.color);
            builder = builder.edge_run(EdgeRun { color, ..run });
        }
        for pin in region.pins() {
            let allowed = |&new: &TileId| pin.tiles.binary_search(&order[usize::from(new)]).is_ok();
            builder = builder.pin(pin.x, pin.y, (0..order.len() as TileId).filter(allowed));
        }
        Self::rebuilt(tiles, builder)
    }

    fn rebuilt(tiles: TileSet, builder: RegionBuilder) -> Self {
        Self { tiles, region: builder.build().expect("a symmetry keeps a region valid") }
    }
}
