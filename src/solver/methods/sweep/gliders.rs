//! A shortcut for lines that differ from the one before only by a small pattern that has moved one position on.
//!
//! As in cellular automata, such a pattern is called a *glider*. A signal that runs diagonally across a bundle of wires
//! is one. What happens in its line depends only on the segment of eight slots round it. Each content of that segment, a
//! *phase*, is swept once by itself. From then on, the next phase is looked up by this one and the slot that comes into
//! the segment. So a line costs one step of a finite automaton, which is built as it is needed.

use std::ops::Range;

use super::cell::Slot;
use super::line::Line;
use super::log::{Log, PhaseId, Step};
use super::memo::Memo;
use super::pass_through::PassThrough;
use super::revision::Reviser;
use super::segment::{Drift, MARGIN, Motion, SEGMENT, Segment};
use super::stop::Stop;
use crate::collections::{ClaimedVec, Interner};
use crate::limits::{Memory, OutOfMemory};
use crate::solver::tuning::SweepTuning;

const TICKS_PER_PHASE: usize = 400;
/// The size of the automaton's alphabet, which is the situations that have come into segments.
const MAX_SYMBOLS: usize = 64;
const NO_PHASE: PhaseId = PhaseId::MAX;

/// The part of a phase that the inner loop reads.
struct Transitions {
    drift: Option<Drift>,
    left_behind: Slot,
    /// The next phase for each symbol, as far as it is known.
    successors: [PhaseId; MAX_SYMBOLS],
}

/// A glider that is being followed.
#[derive(Clone, Copy)]
struct Glider {
    drift: Drift,
    phase: PhaseId,
    /// Where its segment starts.
    start: usize,
    lines_left: u32,
}

impl Glider {
    /// The slot that comes into the segment next, unless the line or the lines are at their end.
    #[inline(always)]
    fn incoming(&self, slots: &[Slot]) -> Option<Slot> {
        let ahead = self.drift.step(self.start + SEGMENT - 1 - self.drift.rear());
        slots.get(ahead).filter(|_| self.lines_left > 0).copied()
    }
}

pub struct Gliders {
    tuning: SweepTuning,
    /// These four have an entry for each phase. Its segments are those before and after its line.
    descriptions: Interner<u16>,
    segments: ClaimedVec<[Segment; 2]>,
    transitions: ClaimedVec<Transitions>,
    pub motions: ClaimedVec<Motion>,
    symbols: Memo,
    /// Room for sweeping one segment by itself.
    scratch: (Line, Log),
    /// It looks for no glider before this line. The pause doubles with each look that finds none.
    next_look: u32,
    pause: u32,
}

impl Gliders {
    pub fn new(tuning: SweepTuning, memory: &Memory) -> Result<Box<Self>, OutOfMemory> {
        Ok(Box::new(Self {
            tuning,
            descriptions: Interner::new(memory),
            segments: ClaimedVec::new(memory),
            transitions: ClaimedVec::new(memory),
            motions: ClaimedVec::new(memory),
            symbols: Memo::new(memory)?,
            scratch: (Line::new(SEGMENT, memory)?, Log::with_room(SEGMENT, memory)?),
            next_look: 0,
            pause: 0,
        }))
    }

    /// Takes `line` through as many of the lines `now..end` as a glider accounts for, and returns their number. No
    /// condition may change in them. The log must have room for one step more than a line has positions.
    #[inline(never)]
    pub fn follow(
        &mut self,
        line: &mut Line,
        (reviser, pass_through): (&mut Reviser<'_>, &mut PassThrough),
        log: &mut Log,
        Range { start: now, end }: Range<u32>,
    ) -> Result<u32, Stop> {
        let start = line.dirty.iter().next().and_then(|lowest| lowest.checked_sub(MARGIN));
        let Some(start) = start.filter(|_| now >= self.next_look) else { return Ok(0) };
        let Some(segment) = Segment::of_line(line, start) else { return Ok(0) };
        let mut lines = 0;
        if let Some(phase) = self.phase_of(segment, reviser, pass_through)?
            && let Some(drift) = self.transitions[usize::from(phase)].drift
        {
            log.push(Step::Glider(start));
            let mut glider = Glider { drift, phase, start, lines_left: end - now };
            loop {
                glider = self.run_automaton(glider, &mut line.slots, log);
                if !self.add_transition(glider, &line.slots, reviser, pass_through)? {
                    break;
                }
            }
            self.write_back(glider, line, log);
            lines = end - now - glider.lines_left;
        }
        // One failure is usual where a glider begins or ends, so the first costs no pause.
        self.next_look = now + lines + self.pause;
        self.pause = if lines > 1 { 0 } else { (2 * self.pause + 1).min(self.tuning.longest_glider_pause) };
        Ok(lines)
    }

    /// Follows a glider as far as its transitions are known. The slots in its segment are left out of date.
    #[inline(never)]
    fn run_automaton(&self, mut glider: Glider, slots: &mut [Slot], log: &mut Log) -> Glider {
        let Glider { drift, .. } = glider;
        while let Some(incoming) = glider.incoming(slots) {
            let transitions = &self.transitions[usize::from(glider.phase)];
            let Some(symbol) = self.symbols.get(incoming.situation.key()) else { break };
            let next = transitions.successors[symbol as usize];
            if next == NO_PHASE || transitions.drift != Some(drift) {
                break;
            }
            let rear = &mut slots[glider.start + drift.rear()];
            (rear.situation, rear.wire) = (transitions.left_behind.situation, transitions.left_behind.wire);
            log.push(Step::Phase(glider.phase));
            glider.phase = next;
            glider.start = drift.step(glider.start);
            glider.lines_left -= 1;
        }
        glider
    }

    /// Brings the line and the log up to date with the glider's segment.
    fn write_back(&self, glider: Glider, line: &mut Line, log: &mut Log) {
        let [segment, _] = &self.segments[usize::from(glider.phase)];
        segment.copy_to(line, glider.start);
        for place in (0..SEGMENT).filter(|&place| segment.dirty[place]) {
            log.push(Step::Wire { wire: segment.slots[place].wire, position: glider.start + place });
        }
    }

    /// Works out the transition at which the automaton has stopped. Returns whether there is one.
    fn add_transition(
        &mut self,
        glider: Glider,
        slots: &[Slot],
        reviser: &mut Reviser<'_>,
        pass_through: &mut PassThrough,
    ) -> Result<bool, Stop> {
        let phase = usize::from(glider.phase);
        let keeps_drift = self.transitions[phase].drift == Some(glider.drift);
        let Some(incoming) = glider.incoming(slots).filter(|_| keeps_drift) else { return Ok(false) };
        let key = incoming.situation.key();
        if self.symbols.get(key).is_none() && self.symbols.len() < MAX_SYMBOLS {
            self.symbols.insert(key, self.symbols.len() as u64)?;
        }
        let Some(symbol) = self.symbols.get(key) else { return Ok(false) };
        let [_, after] = self.segments[phase];
        let next = self.phase_of(after.moved(glider.drift, incoming), reviser, pass_through)?;
        self.transitions[phase].successors[symbol as usize] = next.unwrap_or(NO_PHASE);
        Ok(next.is_some())
    }

    /// `None` if the segment is new, and there are too many phases already.
    fn phase_of(
        &mut self,
        before: Segment,
        reviser: &mut Reviser<'_>,
        pass_through: &mut PassThrough,
    ) -> Result<Option<PhaseId>, Stop> {
        let description = before.description();
        let known = self.descriptions.find(description.as_flattened());
        if known.is_some() || self.segments.len() >= self.tuning.most_glider_phases {
            return Ok(known.map(|phase| phase as PhaseId));
        }
        reviser.meter.spend(TICKS_PER_PHASE)?;
        let after = match self.swept(&before, reviser, pass_through) {
            // A phase is worked out one line ahead, and by then a condition may have changed.
            Err(Stop::Refuted) => None,
            swept => swept?,
        };
        let motion = after.map_or(Motion::default(), |after| Motion::new(&before, &after));
        let (after, drift) = (after.unwrap_or(before), motion.drift);
        let left_behind = after.slots[drift.map_or(0, Drift::rear)];
        self.transitions.push(Transitions { drift, left_behind, successors: [NO_PHASE; _] })?;
        self.segments.push([before, after])?;
        self.motions.push(motion)?;
        Ok(Some(self.descriptions.intern(description.as_flattened())? as PhaseId))
    }

    /// The segment after one line, if that line has only wires and changes neither end of the segment. The rest of the
    /// line then neither affects it nor is affected.
    #[cold]
    fn swept(
        &mut self,
        before: &Segment,
        reviser: &mut Reviser<'_>,
        pass_through: &mut PassThrough,
    ) -> Result<Option<Segment>, Stop> {
        let is_unchanged = |line: &Line, place: usize| {
            !before.dirty[place] && line.slots[place].situation == before.slots[place].situation
        };
        if before.dirty[0] {
            return Ok(None);
        }
        let (line, log) = &mut self.scratch;
        before.copy_to(line, 0);
        line.pass_upward(reviser)?;
        if !is_unchanged(line, SEGMENT - 1) {
            return Ok(None);
        }
        log.clear();
        line.pass_downward(reviser, pass_through, log)?;
        Ok(Segment::of_line(line, 0).filter(|_| is_unchanged(line, 0) && line.unwired.is_empty()))
    }
}
