//! What can be made from a proof that a region has no tiling: a core, and a DRAT proof.
//!
//! Both follow the [checker](crate::check::proof) as it reads the proof, and neither has to be
//! trusted: a core is checked again, and DRAT is for other people's checkers.

mod core;
mod drat;

pub use self::core::{Core, DEFAULT_SHRINKING_TIME, Minimality, core, core_with};
pub use drat::{DratError, write_drat};
