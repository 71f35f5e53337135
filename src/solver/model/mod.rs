//! What every method reads: the problem and its indexes, and the interface through which a method takes turns.

mod conditions;
mod group;
mod halving;
mod palette;

mod proof_writer;
mod rules;
mod task;
mod tile_index;
mod window;
mod worker;

pub use conditions::{Conditions, holes, sites};
pub use group::{Group, GroupError, Unknown};
pub use halving::{SuccessiveHalving, Trial};
pub use palette::{Palette, axis_of};

pub use proof_writer::ProofWriter;
pub use rules::{CellRules, Rule};
pub use task::EdgeLiteral;
pub(crate) use task::{RegionIndex, Task, TileTables};
pub use tile_index::{ANY, MAX_INDEXED, TileBits, TileIndex, TileLists, shows, with_color};
pub use window::Window;
pub(crate) use worker::{Outcome, Worker};
