//! What a tile set does in the plane: its [`patterns()`], and whether it is periodic or finite ([`classify()`]).
//!
//! A set does one of three things: it tiles some torus, or fails on some square, or is aperiodic. The first two can be found
//! by search (Wang, 1961), and no method can tell the third from a search that has not ended yet (Berger, 1966). So
//! `classify` runs these searches side by side, under the scheduler that the solver uses too.
//!
//! | Module | Looks for |
//! | --- | --- |
//! | `bricks` | A period, in each `lattice` in turn. `tori` stands in for it on very large sets |
//! | `strips` | A period, among the columns that can repeat. It also shows quickly that a set does not tile the plane |
//! | `squares` | The first square without a tiling, and its proof |

mod batch;
mod bricks;
mod class;
mod classify;
mod lattice;
mod patterns;
mod search;
mod set_lines;
mod squares;
mod strips;
#[cfg(test)]
mod tests;
mod tori;
mod tuning;

pub use batch::classify_batch;
pub use class::{Class, WrongEvidence};
pub use classify::classify;
pub use patterns::{Incomplete, Patterns, patterns};
pub use set_lines::{LineError, MAX_LINE_BYTES, SetLine, SetLines};
