//! Lines that differ from the one before only by a disturbance that has moved one position on.
//!
//! What happens in such a line depends on a small window of slots alone. Each content of the window,
//! a phase, is swept once on its own. From then on the next phase is looked up by this one and the
//! slot that comes into the window, so a line costs one step of a finite automaton.

use std::ops::Range;

use super::Stop;
use super::kinds::Kinds;
use super::line::{Line, Slot};
use super::lists::{ListId, Lists};
use super::log::{Log, Step};
use super::memo::Memo;
use super::window::{Heading, MARGIN, Motion, WINDOW, Window};

pub type PhaseId = ListId;

const MOST_PHASES: usize = 8192;
/// The most situations that may come into windows.
const MOST_ARRIVALS: usize = 64;
const NO_PHASE: PhaseId = PhaseId::MAX;
/// After a try that came to nothing the pause doubles, up to so many lines.
const LONGEST_PAUSE: u32 = 256;

#[derive(Debug)]
struct Phase {
    before: Window,
    /// Meant only if the phase has a heading.
    after: Window,
}

/// What it takes to go from a phase to the next.
#[derive(Debug)]
struct Stride {
    heading: Option<Heading>,
    left_behind: Slot,
    /// By the number of the situation that comes into the window, as far as they are known.
    successors: [PhaseId; MOST_ARRIVALS],
}

/// A glider on its way.
#[derive(Clone, Copy, Debug)]
struct Flight {
    heading: Heading,
    phase: PhaseId,
    /// Where its window starts.
    start: usize,
    lines_left: u32,
}

impl Flight {
    /// The position that comes into the window next.
    #[inline(always)]
    fn ahead(&self) -> usize {
        self.heading.step(self.start + WINDOW - 1 - self.heading.rear())
    }
}

#[derive(Debug)]
pub struct Gliders {
    descriptions: Lists,
    phases: Vec<Phase>,
    strides: Vec<Stride>,
    motions: Vec<Motion>,
    /// A short number for each situation that has come into a window.
    arrivals: Memo,
    next_try: u32,
    pause: u32,
}

impl Gliders {
    /// With its share of the tables, and room for them to double.
    pub const BYTES_PER_PHASE: usize = 2048;

    pub fn new() -> Self {
        Self {
            descriptions: Lists::with_capacity(64),
            phases: Vec::new(),
            strides: Vec::new(),
            motions: Vec::new(),
            arrivals: Memo::sparse(),
            next_try: 0,
            pause: 0,
        }
    }

    pub fn motions(&self) -> &[Motion] {
        &self.motions
    }

    /// Takes `line` through as many of the lines `now..end` as a glider accounts for, and returns their
    /// number. No rule may change in them.
    #[inline(never)]
    pub fn glide(
        &mut self,
        line: &mut Line,
        kinds: &mut Kinds<'_>,
        log: &mut Log,
        Range { start: now, end }: Range<u32>,
    ) -> Result<u32, Stop> {
        let start = line.stale.iter().next().and_then(|lowest| lowest.checked_sub(MARGIN));
        let Some(start) = start.filter(|_| now >= self.next_try) else { return Ok(0) };
        let Some(window) = Window::cut(line, start) else { return Ok(0) };
        let phase = self.phase_of(window, kinds)?;
        let mut lines = 0;
        if let Some(phase) = phase
            && let Some(heading) = self.strides[usize::from(phase)].heading
        {
            log.push(Step::Window(start));
            let mut flight = Flight { heading, phase, start, lines_left: end - now };
            loop {
                flight = self.fly(flight, &mut line.slots, log);
                if !self.learn_successor(flight, &line.slots, kinds)? {
                    break;
                }
            }
            self.land(flight, line, log);
            lines = end - now - flight.lines_left;
        }
        // One failure is usual where a glider sets out or ends.
        self.next_try = now + lines + self.pause;
        self.pause = if lines > 1 { 0 } else { (2 * self.pause + 1).min(LONGEST_PAUSE) };
        Ok(lines)
    }

    /// Follows a glider as far as its phases are known. The slots in its window are left out of date.
    #[inline(never)]
    fn fly(&self, mut flight: Flight, slots: &mut [Slot], log: &mut Log) -> Flight {
        let Flight { heading, .. } = flight;
        while let Some(incoming) = slots.get(flight.ahead()).filter(|_| flight.lines_left > 0) {
            let stride = &self.strides[usize::from(flight.phase)];
            let Some(arrival) = self.arrivals.get(incoming.situation.key()) else { break };
            let next = stride.successors[arrival as usize];
            if next == NO_PHASE || stride.heading != Some(heading) {
                break;
            }
            let rear = &mut slots[flight.start + heading.rear()];
            (rear.situation, rear.wire) = (stride.left_behind.situation, stride.left_behind.wire);
            log.push(Step::Glide(flight.phase));
            flight.phase = next;
            flight.start = heading.step(flight.start);
            flight.lines_left -= 1;
        }
        flight
    }

    /// Brings the line and the log up to date with the window.
    fn land(&self, flight: Flight, line: &mut Line, log: &mut Log) {
        let window = &self.phases[usize::from(flight.phase)].before;
        window.paste(line, flight.start);
        for place in (0..WINDOW).filter(|&place| window.stale[place]) {
            log.push(Step::Wire { wire: window.slots[place].wire, position: flight.start + place });
        }
    }

    /// Whether a glider that has stopped can go on, now that its next phase has been learned.
    fn learn_successor(
        &mut self,
        flight: Flight,
        slots: &[Slot],
        kinds: &mut Kinds<'_>,
    ) -> Result<bool, Stop> {
        let phase = usize::from(flight.phase);
        let goes_on = flight.lines_left > 0 && self.strides[phase].heading == Some(flight.heading);
        let Some(&incoming) = slots.get(flight.ahead()).filter(|_| goes_on) else { return Ok(false) };
        let key = incoming.situation.key();
        if self.arrivals.get(key).is_none() && self.arrivals.len() < MOST_ARRIVALS {
            self.arrivals.insert(key, self.arrivals.len() as u64);
        }
        let Some(arrival) = self.arrivals.get(key) else { return Ok(false) };
        let window = self.phases[phase].after.moved(flight.heading, incoming);
        let Some(next) = self.phase_of(window, kinds)? else { return Ok(false) };
        self.strides[phase].successors[arrival as usize] = next;
        Ok(true)
    }

    /// `None` if the window is new, and there is no room for more.
    fn phase_of(&mut self, before: Window, kinds: &mut Kinds<'_>) -> Result<Option<PhaseId>, Stop> {
        let description = before.description();
        if self.phases.len() >= MOST_PHASES {
            return Ok(self.descriptions.find(description.as_flattened()).map(|list| list - 1));
        }
        // Lists are numbered from 1.
        let phase = self.descriptions.number(description.as_flattened())? - 1;
        if usize::from(phase) == self.phases.len() {
            self.learn(before, kinds)?;
        }
        Ok(Some(phase))
    }

    #[cold]
    fn learn(&mut self, before: Window, kinds: &mut Kinds<'_>) -> Result<(), Stop> {
        let after = match before.swept(kinds) {
            // A phase is learned a line ahead, and by then a rule may have changed.
            Err(Stop::Refuted) => None,
            swept => swept?,
        };
        let motion = after.map_or(Motion::default(), |after| Motion::new(&before, &after));
        let (after, heading) = (after.unwrap_or(before), motion.heading);
        let left_behind = after.slots[heading.map_or(0, Heading::rear)];
        self.strides.push(Stride { heading, left_behind, successors: [NO_PHASE; MOST_ARRIVALS] });
        self.phases.push(Phase { before, after });
        self.motions.push(motion);
        Ok(())
    }
}
