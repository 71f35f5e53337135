//! Reports, diffs and pictures.

mod ablation;
mod commands;
mod diff;
mod evidence;
mod exports;
mod figures;
mod interval;
mod merging;
mod names;
mod pictures;
mod runs;
mod summary;
mod tables;
