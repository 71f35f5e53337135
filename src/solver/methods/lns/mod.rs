//! Large neighbourhood search: the region is tiled window by window, and never searched as a whole. Answers SAT only.
//!
//! **The idea.** In many problems a choice has only local effects. Then a tiling can be laid in reading order, and where
//! it meets a dead end, it is enough to take up the tiles round that place and search that window again. If that
//! fails, a larger window is tried. Time and memory then go with the area, and the search stays in the cache.
//!
//! There is one such step, [`Repair`](crate::solver::grid::Repair), and three ways to choose the windows.
//!
//! - [`greedy`] lays rows without any search, and opens a window only at a dead end.
//! - [`rolling`] searches one block after another, each with a look ahead. That suits a game's map, where a tile that
//!   begins a house commits the next ten cells.
//! - [`resample`] begins with a whole tiling, and draws its windows anew when the user has asked for variety.
//!
//! **Why it is right.** A window is tiled to meet its own conditions and to fit every tile that stays round it. So what
//! has been laid is always a valid tiling of its part of the region.
//!
//! **Source.** Shaw, *Using constraint programming and local search methods to solve vehicle routing problems* (1998).
//! For tilings, Merrell's *modifying in blocks* in *Model synthesis* (2009).

mod greedy;
mod resample;
mod rolling;
mod row;

pub(crate) use greedy::Greedy;
pub(crate) use resample::Resampling;
pub(crate) use rolling::RollingHorizon;
