//! The numbers that steer [`classify`](super::classify). They decide how soon a class is found, and never which one.
//!
//! The solves that it starts are steered by the solver's own table. Constants called `TICKS_PER_…` elsewhere are measured
//! costs, and not choices.

use crate::limits::Ticks;
use crate::schedule::{Policy, Share};

/// The first turn goes to the bricks, and is long enough to find the period of most sets that have one.
pub const POLICY: Policy = Policy { shortest_turn: 4000, ..Policy::PLAIN };
/// The share of the work that each search gets.
pub const SHARE: Share = Share::constant(1.0);

/// A set with more columns than this is not rigid, and one pass over them would delay a timeout.
pub const MOST_COLUMNS: u64 = 1 << 20;

/// The work that a torus may take at first. It doubles whenever that is too little.
pub const FIRST_TORUS_ALLOWANCE: Ticks = 10_000_000;

/// The side at which the squares end, unless the set is known not to tile the plane. A larger square would say no more
/// about a set, and would only fill the memory and the user's disk.
pub const LARGEST_SIDE: u32 = 2048;
/// The side of the squares grows by at most its own length divided by this.
pub const GROWTH_DIVISOR: u32 = 3;
/// A square may take this work, and twice that of all squares before it. A solve that runs out of work is lost.
pub const LEAST_SQUARE_ALLOWANCE: Ticks = 2_000_000;
/// Most sets are settled at once by the other searches, so the squares wait until each of those has done this work.
pub const SQUARES_DELAY: Ticks = 2_000_000;
