//! Tilings that repeat.

pub mod folds;
pub mod guillotine;
