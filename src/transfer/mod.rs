//! The transfer-matrix method: dynamic programming over the lines of a region, whose time is linear in a
//! strip's length.
//!
//! The cells are visited line by line in some [`Direction`]. All that the cells done so far mean for the rest is
//! their *profile*: the colours of the edges between the two. A tiling is a path from profile to profile, with one
//! transition for each cell.
//!
//! | Who | Wants | Uses |
//! | --- | --- | --- |
//! | The solver | One path | A [`Traversal`], [depth first](DepthFirst) or [breadth first](BreadthFirst), on the moves of a [`Scan`] |
//! | Counting and sampling | A sum over all paths | A [`Model`], and either a [`Sweep`] of the sparse kernel or the [`dense`] kernel |

mod breadth_first;
mod cell_types;
mod cover;
pub(crate) mod dense;
mod depth_first;
mod direction;
mod frontier;
mod history;
mod labels;
mod model;
mod moves;
mod periods;
mod pieces;
mod profile;
mod reader;
mod scan;
mod sparse;
mod trail;
mod traversal;
mod writer;

pub(crate) use breadth_first::{BreadthFirst, MAX_PROFILES};
pub(crate) use depth_first::DepthFirst;
pub(crate) use direction::Direction;
pub(crate) use frontier::Payload;
pub(crate) use labels::{Label, Labels, Placed};
pub(crate) use model::Model;
pub(crate) use reader::Candidates;
pub(crate) use scan::Scan;
pub(crate) use sparse::{Sweep, Values};
pub(crate) use traversal::{SearchCounts, Status, Traversal};
pub(crate) use writer::TilingWriter;
