//! The few slots of a line that a glider takes up, and what one line does to them.

use super::Stop;
use super::kinds::Kinds;
use super::line::{Line, Slot};
use super::log::Log;
use super::wires::WiringId;

/// The positions in a window.
pub const WINDOW: usize = 8;
/// The positions of a window below its first stale one.
pub const MARGIN: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Up,
    Down,
}

impl Heading {
    /// The place in the window that is left behind when it moves.
    #[inline(always)]
    pub fn rear(self) -> usize {
        if self == Self::Up { 0 } else { WINDOW - 1 }
    }

    /// The next position, or one beyond every line if there is none.
    #[inline(always)]
    pub fn step(self, position: usize) -> usize {
        position.wrapping_add_signed(if self == Self::Up { 1 } else { -1 })
    }
}

/// Part of a line. Wires keep their variables, so those in its slots mean nothing.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub slots: [Slot; WINDOW],
    pub stale: [bool; WINDOW],
}

impl Window {
    /// The window from `start` on, if it lies in the line and holds all that is stale.
    pub fn cut(line: &Line, start: usize) -> Option<Self> {
        let mut window = Self { slots: *line.slots.get(start..)?.first_chunk()?, stale: [false; WINDOW] };
        for position in line.stale.iter() {
            *window.stale.get_mut(position.checked_sub(start)?)? = true;
        }
        Some(window)
    }

    /// Puts it in a line in which nothing else is stale.
    pub fn paste(&self, line: &mut Line, start: usize) {
        line.stale.clear();
        for (place, slot) in line.slots[start..][..WINDOW].iter_mut().enumerate() {
            *slot = Slot { var: slot.var, ..self.slots[place] };
            if self.stale[place] {
                line.stale.insert(start + place);
            }
        }
    }

    pub fn moved(mut self, heading: Heading, incoming: Slot) -> Self {
        assert!(!self.stale[heading.rear()], "what a glider leaves behind is settled");
        self.slots[heading.rear()] = incoming;
        let places = if heading == Heading::Up { 1 } else { WINDOW - 1 };
        self.slots.rotate_left(places);
        self.stale.rotate_left(places);
        self
    }

    /// What tells it from every other window.
    pub fn description(&self) -> [[u16; 6]; WINDOW] {
        std::array::from_fn(|place| {
            let [lower, higher, entry, rule] = self.slots[place].situation.parts();
            [lower, higher, entry, rule, self.slots[place].wire, self.stale[place].into()]
        })
    }

    /// The window after a line, if that takes only plain wires and leaves both of its ends alone.
    pub fn swept(&self, kinds: &mut Kinds<'_>) -> Result<Option<Self>, Stop> {
        let is_quiet = |line: &Line, place: usize| {
            !self.stale[place] && line.slots[place].situation == self.slots[place].situation
        };
        if self.stale[0] {
            return Ok(None);
        }
        let mut line = Line::new(self.slots.to_vec());
        self.paste(&mut line, 0);
        line.offer_upward(kinds)?;
        if !is_quiet(&line, WINDOW - 1) {
            return Ok(None);
        }
        line.settle_downward(kinds, &mut Log::with_capacity(WINDOW))?;
        Ok(Self::cut(&line, 0).filter(|_| is_quiet(&line, 0) && line.unwired.is_empty()))
    }
}

/// A wire that differs from that of the line before.
#[derive(Clone, Copy, Debug, Default)]
pub struct Patch {
    pub wire: WiringId,
    pub place: u8,
    /// Whether it may stay. If not, its position is stale, and the next line patches it again.
    pub lasts: bool,
}

/// What it takes to write the line of a phase.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    /// `None` if the window holds no glider.
    pub heading: Option<Heading>,
    patch_count: u8,
    patches: [Patch; WINDOW],
}

impl Motion {
    pub fn new(before: &Window, after: &Window) -> Self {
        let heading = match after.stale.iter().position(|&is_stale| is_stale) {
            Some(lowest) if lowest == MARGIN + 1 => Some(Heading::Up),
            Some(lowest) if lowest + 1 == MARGIN => Some(Heading::Down),
            _ => None,
        };
        let mut motion = Self { heading, ..Self::default() };
        for place in 0..WINDOW {
            let wire = after.slots[place].wire;
            if before.stale[place] || before.slots[place].wire != wire {
                let patch = Patch { wire, place: place as u8, lasts: !after.stale[place] };
                motion.patches[usize::from(motion.patch_count)] = patch;
                motion.patch_count += 1;
            }
        }
        motion
    }

    #[inline(always)]
    pub fn patches(&self) -> &[Patch] {
        &self.patches[..self.patch_count.into()]
    }
}
