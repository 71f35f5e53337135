//! The dense kernel, which keeps a value for each profile in an array, with no keys and no gaps.
//!
//! The [`Planner`] describes the profiles between each two lines by an [automaton] that ranks them, as Iwashita,
//! Nakazawa, Kawahara, Uno and Minato rank paths. A line's [step] then adds whole runs of the array to other runs.
//! It is compiled, a few cells at a time, into [programs](program) that the [kernel] runs in vector instructions. The
//! work of planning depends on the size of the automata and not on the number of profiles, so a [`Plan`] tells the
//! time and the memory that it needs before any of them is spent.

mod automaton;
mod evaluation;
mod graph;
mod kernel;
mod lines;
mod pass;
mod paths;
mod plan;
mod planner;
mod program;
mod step;
mod symbolic;
mod symmetry;
mod traceback;

pub(crate) use evaluation::{Compiled, Supervision};
pub(crate) use kernel::{LANES, Semiring, Vector};
pub(crate) use plan::{Cost, Demand, Plan};
pub(crate) use planner::{LiveProfiles, Planner};
pub(crate) use program::WeightId;
pub(crate) use traceback::History;
