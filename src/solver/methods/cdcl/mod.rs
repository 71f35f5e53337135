//! Clause learning on the whole region.

pub mod long_run;
pub mod restarts;
pub mod translation;
