//! The Yang–Zhang construction (arXiv:2405.01017): a region that the 23 tiles cover exactly when a
//! formula is satisfiable. Tile numbers and spare columns follow Tiling Foundry.

mod layout;
mod routing;
mod tiles;
mod witness;

pub use crate::wang::builtin::yang_zhang::tile_set;
pub use layout::{Block, Reduction};
pub use tiles::TILE_NAMES;
pub use witness::read_assignment;
