//! The native solvers. They see a tile set and a region, and nothing else.

mod cdcl;
mod grid;
mod listing;
mod methods;
#[cfg(feature = "micro")]
#[doc(hidden)]
pub mod micro;
pub(crate) mod model;
pub mod optimized;
mod options;
pub mod parallel;
mod portfolio;
mod proof;
pub mod reference;
mod solution;

pub use methods::windows::contradiction::Contradiction;
pub use model::worker::Effort;
pub use options::{Cancel, EdgeLiteral, Observer, Options};
pub use portfolio::settings::{Method, Settings, SettingsError, Share, Tunable};
pub use proof::Proof;
pub use solution::{Solution, Statistics};

pub use crate::limits::{Claim, Memory, OutOfMemory, Reason, Ticks};
