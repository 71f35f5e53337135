//! Reports, diffs and pictures.

mod commands;
mod diff;
mod merging;
mod names;
mod pictures;
mod runs;
mod tables;
