//! The native solvers. They see a tile set and a region, and nothing else.

pub mod optimized;
mod options;
pub mod parallel;
mod proof;
pub mod reference;
mod solution;

pub use optimized::plain::Contradiction;
pub use optimized::settings::{Method, Settings, SettingsError, Share, Tunable};
pub use optimized::technique::Effort;
pub use options::{Cancel, EdgeLiteral, Observer, Options};
pub use proof::Proof;
pub use solution::{Solution, Statistics};

pub use crate::limits::{Claim, Memory, OutOfMemory, Reason, Ticks};
