//! What every method reads.

pub mod conditions;
pub mod context;
pub mod halving;
pub mod parts;
pub mod random;
pub mod tile_index;
pub mod worker;
