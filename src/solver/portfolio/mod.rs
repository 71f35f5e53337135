//! The methods of the optimized solver under one schedule.
//!
//! No one method suits every problem, and the right one often wins by a factor of hundreds. So all that apply take turns,
//! and the first answer ends the solve. [`registry`] lists the methods with their shares of the work, [`settings`] lets
//! users change those and every other number, and [`run`] deals out the turns, on one thread or in a [`team`].

mod registry;
#[cfg(feature = "fitting")]
pub mod replay;
mod run;
mod settings;
mod statistics;
mod team;

pub use registry::Method;
pub(super) use run::{Request, solve};
pub use settings::{Settings, SettingsError, Tunable};
pub use statistics::Statistics;
