//! The native solvers. They see a tile set and a region, and nothing else.
//!
//! [`optimized`] is the one to use, and [`reference`] is a plain one to compare it with.

// The layers of the optimized solver. Each imports only from those above it in this list.
mod proof;
mod random;
mod tuning;
mod turn;

mod cdcl;

mod model;

mod grid;

mod shared;
mod translate;

mod methods;

mod portfolio;

mod options;
mod solution;

mod scope;

mod candidates;
#[cfg(feature = "fitting")]
#[doc(hidden)]
pub mod fitting;
mod listing;
#[cfg(feature = "micro")]
#[doc(hidden)]
pub mod micro;
pub mod optimized;
pub mod parallel;
pub mod reference;
#[cfg(test)]
mod testing;

pub use methods::windows::Contradiction;
pub use model::EdgeLiteral;
pub use options::{Cancel, Observer, Options};

pub use portfolio::{Method, Settings, SettingsError, Statistics, Tunable};
pub use proof::Proof;
pub use solution::Solution;
pub use turn::Effort;

pub use crate::limits::{Claim, Memory, OutOfMemory, Reason, Ticks};
