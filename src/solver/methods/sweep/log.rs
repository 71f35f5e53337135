//! What differs from each line to the next, from which the tiling is written.

use super::gliders::PhaseId;
use super::lists::MAX_LISTS;
use super::wires::WiringId;
use crate::collections::buffer::Growing;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A wiring of one cell stands at this position.
    Wire { wire: WiringId, position: usize },
    /// A longer wiring stands at `highest` and the positions below it.
    Wiring { wiring: WiringId, highest: usize },
    /// The next node stands at this position.
    Node(usize),
    /// The line is complete, and stands so many times.
    Lines(u16),
    /// A glider's window starts at this position.
    Window(usize),
    /// A whole line: the glider is in this phase, and then its window moves on.
    Glide(PhaseId),
}

/// A step as an action and its argument. The action is a wire, one of the numbers below, or a longer
/// wiring counted from the last of them.
type Packed = [u16; 2];

const NODE: u16 = MAX_LISTS as u16;
const LINES: u16 = NODE + 1;
const WINDOW: u16 = NODE + 2;
const GLIDE: u16 = NODE + 3;
const FIRST_WIRING: u16 = NODE + 4;

#[derive(Debug)]
pub struct Log(Growing<Packed>);

impl Log {
    pub const BYTES_PER_STEP: usize = size_of::<Packed>();

    pub fn with_capacity(steps: usize) -> Self {
        Self(Growing::with_capacity(steps))
    }

    #[inline(always)]
    pub fn push(&mut self, step: Step) {
        let (action, argument) = match step {
            Step::Wire { wire, position } => (wire, position as u16),
            Step::Wiring { wiring, highest } => (FIRST_WIRING + wiring, highest as u16),
            Step::Node(position) => (NODE, position as u16),
            Step::Lines(count) => (LINES, count),
            Step::Window(start) => (WINDOW, start as u16),
            Step::Glide(phase) => (GLIDE, phase),
        };
        self.0.push([action, argument]);
    }

    pub fn steps(&self) -> Steps<'_> {
        Steps(self.0.items())
    }

    pub fn len(&self) -> usize {
        self.0.items().len()
    }

    pub fn capacity(&self) -> usize {
        self.0.capacity()
    }

    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }
}

/// The rest of a log.
#[derive(Clone, Copy, Debug)]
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
        let &[action, argument] = self.0.split_off_first()?;
        if action < NODE {
            return Some(Step::Wire { wire: action, position: argument.into() });
        }
        Some(match action {
            NODE => Step::Node(argument.into()),
            LINES => Step::Lines(argument),
            WINDOW => Step::Window(argument.into()),
            GLIDE => Step::Glide(argument),
            _ => Step::Wiring { wiring: action - FIRST_WIRING, highest: argument.into() },
        })
    }
}
