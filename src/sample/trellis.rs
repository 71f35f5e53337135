//! What the sparse kernel carries for sampling: beside each profile's weight, every transition that leads to it.

use crate::collections::ClaimedVec;
use crate::count::real_sum::Reals;
use crate::count::weights::Weights;
use crate::limits::{Meter, OutOfMemory, Reason};
use crate::transfer::{Label, Labels, Payload, Values};
use crate::wang::random::Random;

/// Stands for the first profile, which no transition leads to.
const START: u32 = u32::MAX;

/// The transitions into one profile form a list from the last one back, as in reservoir sampling.
#[derive(Clone, Copy)]
struct Transition {
    /// Its share of the weight that it and the earlier ones of the list bring. For the first that is 1.
    chance: f64,
    earlier: u32,
    /// The last transition into the profile that it leaves.
    source: u32,
    label: Label,
}

pub(super) struct Trellis<'a> {
    reals: Reals<'a>,
    transitions: ClaimedVec<Transition>,
    /// The last transition into each profile, before the cell and after it.
    current: ClaimedVec<u32>,
    next: ClaimedVec<u32>,
}

impl<'a> Trellis<'a> {
    pub(super) fn new(weights: &'a Weights) -> Result<Self, OutOfMemory> {
        let memory = weights.classes.memory();
        let (transitions, current) = (ClaimedVec::new(memory), ClaimedVec::filled(START, 1, memory)?);
        Ok(Self { reals: Reals::new(weights)?, transitions, current, next: ClaimedVec::new(memory) })
    }

    /// Whether a sweep that has ended found no tiling.
    pub(super) fn is_empty(&self) -> bool {
        self.current.is_empty()
    }

    /// The labels of a random tiling, from the last cell back to the first.
    pub(super) fn draw(&self, random: &mut Random) -> impl Iterator<Item = Label> {
        let mut index = self.current[0];
        std::iter::from_fn(move || {
            let mut transition = self.transitions.get(index as usize)?;
            while transition.earlier != START && random.fraction() >= transition.chance {
                transition = &self.transitions[transition.earlier as usize];
            }
            index = transition.source;
            Some(transition.label)
        })
    }
}

impl Payload for Trellis<'_> {
    /// A profile has about two transitions, and they are what remains of it.
    fn bytes_each(&self) -> usize {
        2 * size_of::<Transition>()
    }

    #[inline]
    fn carry(&mut self, from: usize, to: usize, label: Label, _copies: u16) -> Result<(), OutOfMemory> {
        let ([term, sum], index) = (self.reals.add(from, to, label)?, self.transitions.len() as u32);
        if index == START {
            return Err(self.next.memory().allocation_failed(1));
        }
        let (chance, earlier) = match self.next.get_mut(to) {
            Some(last) => (term.share_of(sum), std::mem::replace(last, index)),
            None => self.next.push(index).map(|()| (1.0, START))?,
        };
        self.transitions.push(Transition { chance, earlier, source: self.current[from], label })
    }

    fn arrive(&mut self) {
        self.reals.arrive();
        std::mem::swap(&mut self.current, &mut self.next);
        self.next.clear();
    }
}

impl Values for Trellis<'_> {
    const ACCUMULATES: bool = true;

    fn reads_labels(&self) -> bool {
        true
    }

    fn begin_cell(&mut self, labels: &Labels, meter: &mut Meter<'_>) -> Result<(), Reason> {
        self.reals.begin_cell(labels, meter)
    }

    fn record(&mut self, _: impl Iterator<Item = usize>, _: &mut Meter<'_>) -> Result<(), Reason> {
        assert!(self.current.len() <= 1, "there is one profile after the last cell");
        Ok(())
    }

    fn rest(&mut self) {
        self.reals.rest();
    }
}
