//! A proof that grows with the problem or with the search, and so has to claim its memory.

use crate::limits::{Claim, Memory, OutOfMemory, Reason, Ticks};
use crate::solver::proof::Proof;
use crate::solver::turn::Turn;
use crate::wang::{Color, Region, Side};

#[derive(Debug)]
pub struct ProofWriter {
    proof: Proof,
    claim: Claim,
}

impl ProofWriter {
    /// The most that a step takes without its colours, and so does one literal of a clause.
    pub const BYTES_PER_STEP: usize = 64;
    pub const BYTES_PER_COLOR: usize = 6;

    pub fn new(memory: &Memory) -> Self {
        Self { proof: Proof::new(), claim: memory.empty_claim() }
    }

    /// The proof, with room for one more step or literal of so many colours.
    #[inline]
    pub fn with_room(&mut self, colors: usize) -> Result<&mut Proof, OutOfMemory> {
        // There is always room left for the last step.
        self.proof.reserve(2 * Self::BYTES_PER_STEP + Self::BYTES_PER_COLOR * colors, &mut self.claim)?;
        Ok(&mut self.proof)
    }

    /// The whole proof for weights on the north and west edges of single cells, under which the least gains of the
    /// cells add up to more than 0.
    pub(crate) fn of_weights(
        mut self,
        region: &Region,
        weights: impl Iterator<Item = (u32, u32, Side, Color, i64)>,
        turn: &mut Turn<'_>,
    ) -> Result<Proof, Reason> {
        const TICKS_PER_WEIGHT: Ticks = 100;
        self.with_room(0)?.weights(0, region.width(), region.height());
        for (x, y, side, color, weight) in weights {
            turn.spend(TICKS_PER_WEIGHT)?;
            self.with_room(0)?.weight(x, y, side, color, weight);
        }
        Ok(self.end())
    }

    /// Claims the contradiction, and hands the proof over.
    pub fn end(self) -> Proof {
        self.proof.end()
    }
}
