//! What the schedule asks of a worker: to work for a while, say how it stands, and go on later.

use crate::solver::{Memory, OutOfMemory, Proof};
use crate::wang::{Region, TileSet, Tiling};

pub use crate::limits::Ticks;

/// How much has been done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// How often a value was chosen.
    pub decisions: u64,
    /// How often choices had to be taken back.
    pub conflicts: u64,
    /// The counted work.
    pub ticks: Ticks,
}

impl std::ops::AddAssign for Effort {
    fn add_assign(&mut self, other: Self) {
        self.decisions += other.decisions;
        self.conflicts += other.conflicts;
        self.ticks += other.ticks;
    }
}

impl std::ops::Sub for Effort {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            decisions: self.decisions - earlier.decisions,
            conflicts: self.conflicts - earlier.conflicts,
            ticks: self.ticks - earlier.ticks,
        }
    }
}

/// What a worker is given.
#[derive(Clone, Copy, Debug)]
pub struct Task<'a> {
    pub tiles: &'a TileSet,
    pub region: &'a Region,
    pub memory: &'a Memory,
    /// Whether a refutation must come with its proof.
    pub wants_proof: bool,
}

/// How a worker stands after a turn.
#[derive(Debug)]
pub enum Outcome {
    Tiled(Tiling),
    /// There is no tiling. The proof is there if the task wants one.
    Refuted(Option<Proof>),
    /// It can go on. A worker that moves steadily towards an answer estimates the work that is left.
    Paused {
        remaining: Option<Ticks>,
    },
    /// It has nothing more to try.
    Exhausted,
}

impl Outcome {
    /// It can go on, and cannot say how far.
    pub const PAUSED: Self = Self::Paused { remaining: None };
}

/// One way to decide a region. Making one costs nothing: all its work is done, and counted, in turns.
pub trait Worker: Send {
    /// Works for about `budget` ticks, and adds what it did to `effort`. It gets another turn only
    /// after [`Outcome::Paused`].
    fn advance(&mut self, budget: Ticks, effort: &mut Effort) -> Result<Outcome, OutOfMemory>;

    /// The work of its next step, if that cannot be split. It waits until its share has come to so much.
    fn next_step(&self) -> Ticks {
        0
    }

    /// A factor on its share of the work, by what it has seen so far.
    fn promise(&self) -> f32 {
        1.0
    }
}
