//! Tilings made of ever larger tiles.

pub mod fusion;
pub mod growth;
