//! The log of a strip: what differs from each line to the next. The tiling is reconstructed from it.

use super::cell::WiringId;
use super::lists::{ListId, MAX_LISTS};
use crate::collections::buffer::Growing;
use crate::limits::{Memory, OutOfMemory};

/// The number of a phase of a glider.
pub type PhaseId = ListId;

#[derive(Clone, Copy)]
pub enum Step {
    /// A wiring of one cell stands at this position.
    Wire { wire: WiringId, position: usize },
    /// A longer wiring stands at `highest` and the positions below it.
    Wiring { wiring: WiringId, highest: usize },
    /// The strip's next node stands at this position.
    Node(usize),
    /// The line is complete, and stands so many times.
    Lines(u16),
    /// A glider's segment starts at this position.
    Glider(usize),
    /// A whole line: the glider is in this phase, and then its segment moves on.
    Phase(PhaseId),
}

/// A step as a code and an argument. The code is a wire, one of the numbers below, or a longer wiring counted from the
/// last of them.
type Packed = [u16; 2];

const NODE: u16 = MAX_LISTS as u16;
const LINES: u16 = NODE + 1;
const GLIDER: u16 = NODE + 2;
const PHASE: u16 = NODE + 3;
const FIRST_WIRING: u16 = NODE + 4;

pub struct Log(Growing<Packed>);

impl Log {
    pub fn with_room(steps: usize, memory: &Memory) -> Result<Self, OutOfMemory> {
        let mut log = Self(Growing::new(memory));
        log.reserve(steps).map(|()| log)
    }

    /// There must be [room](Self::room) for it.
    #[inline(always)]
    pub fn push(&mut self, step: Step) {
        self.0.push_reserved(match step {
            Step::Wire { wire, position } => [wire, position as u16],
            Step::Wiring { wiring, highest } => [FIRST_WIRING + wiring, highest as u16],
            Step::Node(position) => [NODE, position as u16],
            Step::Lines(count) => [LINES, count],
            Step::Glider(start) => [GLIDER, start as u16],
            Step::Phase(phase) => [PHASE, phase],
        });
    }

    pub fn steps(&self) -> Steps<'_> {
        Steps(self.0.items())
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// How many more steps it can take.
    #[inline]
    pub fn room(&self) -> usize {
        self.0.room()
    }

    pub fn reserve(&mut self, steps: usize) -> Result<(), OutOfMemory> {
        self.0.reserve(steps)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// The rest of a log.
#[derive(Clone, Copy)]
pub struct Steps<'a>(&'a [Packed]);

impl Steps<'_> {
    /// Takes the next step if `pick` makes something of it.
    #[inline(always)]
    pub fn next_as<T>(&mut self, pick: impl FnOnce(Step) -> Option<T>) -> Option<T> {
        let mut rest = *self;
        let picked = pick(rest.next()?)?;
        *self = rest;
        Some(picked)
    }
}

impl Iterator for Steps<'_> {
    type Item = Step;

    #[inline(always)]
    fn next(&mut self) -> Option<Step> {
        let &[code, argument] = self.0.split_off_first()?;
        if code < NODE {
            return Some(Step::Wire { wire: code, position: argument.into() });
        }
        Some(match code {
            NODE => Step::Node(argument.into()),
            LINES => Step::Lines(argument),
            GLIDER => Step::Glider(argument.into()),
            PHASE => Step::Phase(argument),
            _ => Step::Wiring { wiring: code - FIRST_WIRING, highest: argument.into() },
        })
    }
}
