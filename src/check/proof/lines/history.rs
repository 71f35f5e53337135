//! What a sweep remembers of the lines that it has visited, so that a line which comes again costs one look-up.

use super::Heading;
use super::lookahead::{Lookahead, MOST_AHEAD};
use crate::check::proof::layout::Line;
use crate::collections::{ClaimedMap, Interner};
use crate::limits::{Memory, OutOfMemory};

/// The room for remembered sets of states.
const MOST_REMEMBERED_BYTES: u64 = 256 << 20;
/// Sets that take less than this are remembered without asking how much memory there is.
const FEW_BYTES: usize = 1 << 10;

/// All that the visits of a line depend on, beside the states.
pub struct Surroundings<'a> {
    /// The line before, the line itself and the next.
    pub lines: [Line<'a>; 3],
    /// The lines that are looked ahead, and then lines of holes.
    pub ahead: [Line<'a>; MOST_AHEAD],
    /// The first line and the last may have a seam, so they are like no other.
    pub is_first: bool,
    pub is_last: bool,
}

/// The number of a line's surroundings, and that of a set of states.
pub type Situation = (u32, u32);

/// Sets of states by number, and which set a line has made of which.
pub struct History {
    pub sets: Interner<u64>,
    /// The numbers of the lines of each of the surroundings.
    surroundings: Interner<Option<u32>>,
    pub lookahead: Lookahead,
    /// The number of the next set, and how many lines were done when this situation last came.
    pub successors: ClaimedMap<Situation, (u32, u32)>,
}

impl History {
    pub fn new(heading: &Heading, memory: &Memory) -> Result<Self, OutOfMemory> {
        Ok(Self {
            sets: Interner::new(memory),
            surroundings: Interner::new(memory),
            lookahead: Lookahead::new(heading.forward, heading.onward(), memory)?,
            successors: ClaimedMap::new(memory),
        })
    }

    pub fn number_of(
        &mut self,
        Surroundings { lines, ahead, .. }: &Surroundings,
    ) -> Result<u32, OutOfMemory> {
        let mut numbers = [None; 3 + MOST_AHEAD];
        numbers.iter_mut().zip(lines.iter().chain(ahead)).for_each(|(number, line)| *number = line.number);
        self.surroundings.intern(&numbers)
    }

    pub fn is_full(&self, memory: &Memory) -> bool {
        let bytes = self.sets.bytes()
            + self.surroundings.bytes()
            + self.lookahead.bytes()
            + self.successors.allocation_size();
        bytes > FEW_BYTES && (bytes as u64 > MOST_REMEMBERED_BYTES || memory.check(3 * bytes as u64).is_err())
    }
}
