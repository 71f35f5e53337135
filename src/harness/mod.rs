//! The comparison runner.

pub mod records;
