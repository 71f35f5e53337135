//! Tile sets, regions and tilings, and the verifier that checks one against the others.

mod answer;
pub mod builtin;
mod files;
mod problem;
pub(crate) mod random;
mod region;
mod shuffle;
mod tileset;
pub(crate) mod tiling;
mod translation;

pub use answer::{Answer, Deadline};
pub use files::{BadOrder, ProblemFileError, SideOrder, TileListCause, TileListError, TilingFileError};
pub use problem::Problem;
pub use region::{EdgeRun, HoleRun, MAX_POSITIONS, Pin, Region, RegionBuilder, RegionError, Wrap};
pub use tileset::{Color, MAX_COLORS, MAX_TILES, Side, Tile, TileId, TileSet, TileSetError};
pub use tiling::{NO_TILE, Tiling};
pub use translation::{
    Characters, DecodeError, GivenError, PatternCause, Piece, PieceError, Rules, RulesError, Shift,
    Translation,
};

pub use crate::check::tiling::{Fault, simd_name, verify, verify_in_parallel, verify_plainly};
