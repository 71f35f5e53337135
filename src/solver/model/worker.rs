//! What the scheduler asks of a method: to work for a while, say how it stands, and go on later.

use crate::limits::{Reason, Ticks};
use crate::schedule::{Outlook, Status};
use crate::solver::proof::Proof;
use crate::solver::turn::Turn;
use crate::wang::Tiling;

/// What the loop round a step takes. It also makes sure that every turn ends.
const TICKS_PER_STEP: Ticks = 4;

/// How a worker stands after a step.
#[derive(Debug)]
pub(crate) enum Outcome {
    Tiled(Tiling),
    /// There is no tiling. If a proof is wanted and this has none, the methods that can prove it go on.
    Refuted(Option<Proof>),
    /// It can go on.
    Paused,
    /// It has nothing more to try.
    Exhausted,
}

/// A method at work on one problem. Making one costs nothing: all its work is done, and counted, in steps.
pub(crate) trait Worker: Send {
    /// Does some work, at most about what is left of the turn unless [`next_step`](Self::next_step) has said so. It
    /// is called again only after [`Outcome::Paused`].
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason>;

    /// What it has seen of its chance to answer soon. The scheduler turns that into a share of the work.
    fn outlook(&self) -> Outlook {
        Outlook::Probing
    }

    /// The work of its next step, if that cannot be split. It waits until its share has come to so much.
    fn next_step(&self) -> Ticks {
        0
    }

    fn status(&self) -> Status {
        Status { outlook: self.outlook(), next_step: self.next_step() }
    }

    /// Takes one step, and then more as long as they fit into the turn.
    fn take_turn(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        loop {
            turn.charge(TICKS_PER_STEP);
            match self.step(turn)? {
                Outcome::Paused if self.next_step() < turn.left() => {}
                outcome => return Ok(outcome),
            }
        }
    }
}
