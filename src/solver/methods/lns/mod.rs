//! Large neighbourhood search: the region is tiled window by window, and never searched as a whole. Answers SAT only.
//!
//! **The idea.** In many problems a choice has only local effects. Then a tiling can be laid in reading order, and where
//! it meets a dead end, it is enough to take up the tiles round that place and search that window again. If that
//! fails, a larger window is tried. Time and memory then go with the area, and the search stays in the cache.
//!
//! - [`greedy`] lays rows without any propagation, and at a dead end has a window searched by clause learning.
//! - [`collapse`] propagates each choice, and at a dead end erases a window and decides it again. That suits large
//!   tile sets, whose tiles commit cells far ahead.
//! - [`resample`] begins with a whole tiling, and has its windows searched anew when the user has asked for variety.
//!
//! **Why it is right.** A window is tiled to meet its own conditions and to fit every tile that stays round it. So what
//! has been laid is always a valid tiling of its part of the region.
//!
//! **Source.** Shaw, *Using constraint programming and local search methods to solve vehicle routing problems* (1998).
//! For tilings, Merrell's *modifying in blocks* in *Model synthesis* (2009).

mod collapse;
mod greedy;
mod resample;
mod row;

pub(crate) use collapse::Collapse;
pub(crate) use greedy::Greedy;
pub(crate) use resample::{Bias, Resampling};
