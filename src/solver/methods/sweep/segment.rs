//! The few slots of a line that hold a glider, and what one line does to them.

use super::cell::{Slot, WiringId};
use super::line::Line;

/// The positions in a segment.
pub const SEGMENT: usize = 8;
/// The positions of a segment below its first dirty one.
pub const MARGIN: usize = 2;

/// The way in which a glider moves along the line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drift {
    Up,
    Down,
}

impl Drift {
    /// The place in the segment that is left behind when it moves.
    #[inline(always)]
    pub fn rear(self) -> usize {
        if self == Self::Up { 0 } else { SEGMENT - 1 }
    }

    /// The next position. Below 0 that wraps round to one that no line has.
    #[inline(always)]
    pub fn step(self, position: usize) -> usize {
        position.wrapping_add_signed(if self == Self::Up { 1 } else { -1 })
    }
}

/// Part of a line. Wires leave the variables where they are, so those in its slots are ignored.
#[derive(Clone, Copy)]
pub struct Segment {
    pub slots: [Slot; SEGMENT],
    pub dirty: [bool; SEGMENT],
}

impl Segment {
    /// The segment from `start` on, if it lies within the line and holds all dirty positions.
    pub fn of_line(line: &Line, start: usize) -> Option<Self> {
        let mut segment = Self { slots: *line.slots.get(start..)?.first_chunk()?, dirty: [false; SEGMENT] };
        for position in line.dirty.iter() {
            *segment.dirty.get_mut(position.checked_sub(start)?)? = true;
        }
        Some(segment)
    }

    /// Copies it into a line, in which nothing else is dirty afterwards.
    pub fn copy_to(&self, line: &mut Line, start: usize) {
        line.dirty.clear();
        for (place, slot) in line.slots[start..][..SEGMENT].iter_mut().enumerate() {
            *slot = Slot { var: slot.var, ..self.slots[place] };
            if self.dirty[place] {
                line.dirty.insert(start + place);
            }
        }
    }

    /// The segment one position further on, where it takes in the slot `incoming`.
    pub fn moved(mut self, drift: Drift, incoming: Slot) -> Self {
        assert!(!self.dirty[drift.rear()], "what a glider leaves behind needs no revision");
        self.slots[drift.rear()] = incoming;
        let places = if drift == Drift::Up { 1 } else { SEGMENT - 1 };
        self.slots.rotate_left(places);
        self.dirty.rotate_left(places);
        self
    }

    /// Numbers that tell it from every other segment.
    pub fn description(&self) -> [[u16; 6]; SEGMENT] {
        std::array::from_fn(|place| {
            let [lower, higher, entry, conditions] = self.slots[place].situation.parts();
            [lower, higher, entry, conditions, self.slots[place].wire, self.dirty[place].into()]
        })
    }
}

/// A wire in a segment that differs from that of the line before.
#[derive(Clone, Copy, Default)]
pub struct WireChange {
    pub wire: WiringId,
    pub place: u8,
    /// Whether later lines keep it. If not, its position is dirty, and the next line changes it again.
    pub lasts: bool,
}

/// What one line does to a segment, as far as the reconstruction has to know.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    /// `None` if the segment holds no glider.
    pub drift: Option<Drift>,
    change_count: u8,
    changes: [WireChange; SEGMENT],
}

impl Motion {
    pub fn new(before: &Segment, after: &Segment) -> Self {
        let drift = match after.dirty.iter().position(|&is_dirty| is_dirty) {
            Some(lowest) if lowest == MARGIN + 1 => Some(Drift::Up),
            Some(lowest) if lowest + 1 == MARGIN => Some(Drift::Down),
            _ => None,
        };
        let mut motion = Self { drift, ..Self::default() };
        for place in 0..SEGMENT {
            let wire = after.slots[place].wire;
            if before.dirty[place] || before.slots[place].wire != wire {
                let change = WireChange { wire, place: place as u8, lasts: !after.dirty[place] };
                motion.changes[usize::from(motion.change_count)] = change;
                motion.change_count += 1;
            }
        }
        motion
    }

    #[inline(always)]
    pub fn changes(&self) -> &[WireChange] {
        &self.changes[..self.change_count.into()]
    }
}
