//! A problem as the counting kernels see it.

use super::direction::Direction;
use super::pieces::Pieces;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::wang::{Color, EdgeRun, Region, Side, TileSet};

/// The tiles and the region over whose tilings a sum is taken.
pub(crate) struct Model<'a> {
    pub(crate) tiles: &'a TileSet,
    pub(crate) region: Region,
    pub(crate) memory: Memory,
    pub(super) pieces: Option<Pieces>,
    pub(crate) heights: Option<Heights>,
}

/// Asks for a sum after each row. The model's region then goes on below the last of them, so that all rows that
/// are crossed are inner rows, and each sum is over the profiles that fit the south side.
pub(crate) struct Heights {
    pub(crate) count: u32,
    /// The colour that the south side needs in each column.
    pub(super) south: ClaimedVec<Option<Color>>,
}

/// A colour that is on no tile.
const IMPOSSIBLE: Color = Color::MAX;

impl<'a> Model<'a> {
    pub(crate) fn new(tiles: &'a TileSet, region: &Region, memory: &Memory) -> Result<Self, OutOfMemory> {
        let pieces = Pieces::find(tiles, memory)?;
        Ok(Self { tiles, region: region.clone(), memory: memory.clone(), pieces, heights: None })
    }

    /// Whether the region has a meaning at every height, because its rows differ only at its two ends.
    pub(crate) fn has_equal_rows(region: &Region) -> bool {
        let fits_any_height = |run: &EdgeRun| match run.side {
            Side::North => run.y == 0,
            Side::South => run.y == region.height() - 1,
            Side::East | Side::West => run.len == region.height(),
        };
        region.holes().is_empty() && region.pins().is_empty() && region.edges().iter().all(fits_any_height)
    }

    /// The model for each height of a region that [has equal rows](Self::has_equal_rows).
    pub(crate) fn of_each_height(self) -> Result<Self, OutOfMemory> {
        let Self { tiles, region, memory, pieces, .. } = self;
        let mut south = ClaimedVec::filled(None, region.width() as usize, &memory)?;
        for run in region.edges().iter().filter(|run| run.side == Side::South) {
            for needed in &mut south[run.x as usize..][..run.len as usize] {
                *needed =
                    Some(if needed.is_none_or(|other| other == run.color) { run.color } else { IMPOSSIBLE });
            }
        }
        // The cells that pieces take do not tell their colours, except that none is taken below an outline.
        let pieces = pieces.filter(|pieces| match region.wrap().y {
            true => region.edges().iter().all(|run| !run.side.is_horizontal()),
            false => south.iter().all(|&color| color.is_some() && color == pieces.outline),
        });
        if pieces.is_some() && !region.wrap().y {
            south.fill(Some(0));
        }
        let direction = Direction::new(&region, Side::South);
        let height = region.height() + pieces.as_ref().map_or(1, |pieces| pieces.depth(direction));
        let mut longer = Region::builder(region.width(), height).wrap(region.wrap());
        for &run in region.edges().iter().filter(|run| run.side != Side::South) {
            longer =
                longer.edge_run(if run.side == Side::North { run } else { EdgeRun { len: height, ..run } });
        }
        // Only a region at the very limit on positions cannot be made longer.
        let longer = longer.build().map_err(|_| memory.allocation_failed(region.positions()))?;
        let heights = Some(Heights { count: region.height(), south });
        Ok(Self { tiles, region: longer, memory, pieces, heights })
    }

    /// The directions in which the region may be crossed, the most promising first.
    pub(crate) fn directions(&self) -> Vec<Direction> {
        match self.heights {
            Some(_) => vec![Direction::new(&self.region, Side::South)],
            None => Direction::promising(&self.region).collect(),
        }
    }

    /// The number of lines to cross.
    pub(crate) fn lines(&self, direction: Direction) -> u32 {
        self.heights.as_ref().map_or(direction.lines, |heights| heights.count)
    }
}
