//! The methods under one schedule.

pub mod registry;
pub mod run;
pub mod settings;
