//! A depth-first walk over profiles, which finds a tiling where there are too many profiles to list.
//!
//! It backtracks, remembers the profiles from which a line has failed, and deepens its lookahead the more it has
//! to take back. When a profile returns within a stretch of equal lines, the lines between are a period, which is
//! repeated to the end of the stretch. Failures are remembered by their hashes alone, and two may collide, so
//! running out of moves proves nothing.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::direction::Direction;
use super::moves::{CLEAR, Lookahead, Move, MoveId};
use super::periods::Periods;
use super::profile::hash;
use super::scan::{Line, Scan};
use super::trail::Trail;
use super::traversal::{SearchCounts, Status, Traversal};
use super::writer::TilingWriter;
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Memory, Meter, OutOfMemory, Reason, Ticks};

/// The size of the cache of dead ends within a line. A new entry overwrites an old one.
const CACHE_ENTRIES: usize = 512;
/// Failed profiles are forgotten from this number on, once the walk has left them this many lines behind.
const FEW_FAILURES: usize = 1 << 13;
const LEFT_BEHIND: u32 = 64;
const MAX_FAILURES: usize = 1 << 22;
/// Some backtracking is normal. Each line that is passed for the first time excuses this many retractions per cell.
const RETRACTIONS_PER_CELL: u64 = 32;
/// With this many retractions beyond those, the walk looks one line ahead. Each further line takes four times as many.
const RETRACTIONS_BEFORE_LOOKING: u64 = 200;
/// On a square region, the walk may be stuck for this much work for each line that it has passed. It gets more, by the
/// square of the aspect ratio, on a long strip, where the other methods do worst.
const PATIENCE_PER_LINE: f64 = 10_000.0;
const MAX_PATIENCE: f64 = 1e10;

const TICKS_PER_MOVE: usize = 16;
const TICKS_PER_RETRACTION: usize = 13;
const TICKS_PER_LINE: usize = 27;

pub(crate) struct DepthFirst {
    /// The moves made, and the profile after them.
    trail: Trail,
    profile: ClaimedVec<u64>,
    number: u32,
    line: Line,
    place: u32,
    /// The next move to try at this place.
    next: Option<MoveId>,
    /// The lines before this one were repeated, or tiled with less look-ahead, so they must be begun anew.
    stale_before: u32,
    depth: usize,
    excess_retractions: u64,
    /// The work of finding the moves at this depth.
    lookahead_work: Ticks,

    /// Hashes of a line's number with a profile from which it has failed.
    failures: ClaimedMap<u64, ()>,
    /// The furthest line when the failures were last forgotten.
    failures_since: u32,
    /// Hashes of moves from which the end of the line cannot be reached, on this visit to it.
    dead_ends: Box<[u64; CACHE_ENTRIES]>,
    /// Counts the visits to lines. It is a part of each hash, so raising it empties the cache.
    visit: u64,
    /// The moves before this place have led to the end of the line.
    live_before: u32,

    /// The highest number of a line that has been begun.
    furthest: u32,
    /// The lines up to the furthest that were not repeated.
    lines_searched: u32,
    periods: Periods,
}

impl DepthFirst {
    pub(crate) fn new(scan: &mut Scan<'_>, memory: &Memory, meter: &mut Meter<'_>) -> Result<Self, Reason> {
        let mut walk = Self {
            trail: Trail::new(memory),
            profile: ClaimedVec::filled(0, scan.packing.words(), memory)?,
            number: 0,
            line: Line::default(),
            place: 0,
            next: None,
            stale_before: 0,
            depth: 0,
            excess_retractions: 0,
            lookahead_work: 0,
            failures: ClaimedMap::new(memory),
            failures_since: 0,
            dead_ends: Box::new([0; _]),
            visit: 0,
            live_before: 0,
            furthest: 0,
            lines_searched: 0,
            periods: Periods::new(memory)?,
        };
        meter.charge(300);
        walk.begin_line(scan, meter)?;
        Ok(walk)
    }

    fn begin_line(&mut self, scan: &mut Scan<'_>, meter: &mut Meter<'_>) -> Result<(), Reason> {
        self.line = scan.line(self.number, self.depth, meter)?;
        if self.number > self.furthest {
            let excused = RETRACTIONS_PER_CELL * u64::from(scan.direction.width);
            self.excess_retractions = self.excess_retractions.saturating_sub(excused);
            self.periods.reach(self.number, self.line, meter)?;
            (self.furthest, self.lines_searched) = (self.number, self.lines_searched + 1);
        }
        if let Some(period) = self.periods.possible_period(self.number, self.line, hash(&self.profile)) {
            self.repeat_lines(period, scan, meter)?;
        }
        (self.place, self.live_before, self.visit) = (0, 0, self.visit + 1);
        self.next = self.first_move(CLEAR, scan, meter)?;
        Ok(())
    }

    /// Repeats the last `period` lines, if they began with the present profile and that leads somewhere new.
    fn repeat_lines(
        &mut self,
        period: u32,
        scan: &Scan<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<(), OutOfMemory> {
        let width = scan.direction.width as usize;
        // At least one line is left to be tiled.
        let times = (self.line.same_until - 1 - self.number) / period;
        let colors_ahead = |lines_back: u32| {
            let moves = self.trail.recent().iter().rev().skip(lines_back as usize * width).take(width);
            moves.map(|&id| scan.moves.get(id).ahead)
        };
        if self.number + period * times > self.furthest && colors_ahead(0).eq(colors_ahead(period)) {
            self.trail.repeat(period as usize * width, times)?;
            self.number += period * times;
            (self.furthest, self.stale_before) = (self.number, self.number);
            self.periods.start_at(self.number);
            meter.charge(width);
        }
        Ok(())
    }

    #[inline]
    fn first_move(
        &mut self,
        lookahead: Lookahead,
        scan: &mut Scan<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<MoveId>, Reason> {
        let offered = scan.packing.place(self.place).offered(&self.profile);
        let spent = meter.spent();
        let mut moves = scan.moves.find(scan.view(self.line, self.place), lookahead, offered, meter)?;
        self.lookahead_work += meter.spent() - spent;
        Ok(moves.next())
    }

    /// The entry and the hash that mark `step`, made at this place, as a dead end.
    #[inline]
    fn dead_end(&self, step: &Move) -> (usize, u64) {
        let mark = FxBuildHasher.hash_one((self.visit, self.place, step.after, step.lookahead));
        (mark as usize % CACHE_ENTRIES, mark)
    }

    fn failure(&self, number: u32) -> u64 {
        FxBuildHasher.hash_one((hash(&self.profile), number))
    }

    /// Makes a move if it may lead anywhere. Returns whether it has completed the tiling.
    #[inline]
    fn try_move(&mut self, id: MoveId, scan: &mut Scan<'_>, meter: &mut Meter<'_>) -> Result<bool, Reason> {
        let (step, place) = (*scan.moves.get(id), scan.packing.place(self.place));
        let (entry, mark) = self.dead_end(&step);
        meter.charge(TICKS_PER_MOVE);
        if self.dead_ends[entry] == mark || !place.allows(&self.profile, &step) {
            self.next = (!step.is_last).then_some(id + 1);
            return Ok(false);
        }
        place.apply(&mut self.profile, &step);
        self.trail.push(id)?;
        self.place += 1;
        if self.place < scan.direction.width {
            self.next = self.first_move(step.lookahead, scan, meter)?;
        } else if self.number + 1 == scan.direction.lines {
            return Ok(true);
        } else if self.failures.contains_key(&self.failure(self.number + 1)) {
            (self.next, self.live_before) = (None, self.place);
            meter.charge(TICKS_PER_LINE);
        } else {
            self.number += 1;
            self.begin_line(scan, meter)?;
            meter.charge(TICKS_PER_LINE + 2 * self.profile.len());
        }
        Ok(false)
    }

    #[inline]
    fn undo_move(&mut self, scan: &Scan<'_>, meter: &mut Meter<'_>) -> MoveId {
        let id = self.trail.pop();
        self.place -= 1;
        scan.packing.place(self.place).undo(&mut self.profile, scan.moves.get(id));
        meter.charge(TICKS_PER_RETRACTION);
        id
    }

    #[inline]
    fn retract_move(&mut self, scan: &Scan<'_>, meter: &mut Meter<'_>) {
        let id = self.undo_move(scan, meter);
        let step = scan.moves.get(id);
        if self.place < self.live_before {
            self.live_before = self.place;
        } else {
            let (entry, mark) = self.dead_end(step);
            self.dead_ends[entry] = mark;
        }
        // The next move opens the line's seam anew, on which the dead ends depend.
        self.visit += u64::from(self.place == 0 && scan.direction.wraps_line);
        self.next = (!step.is_last).then_some(id + 1);
        self.excess_retractions += 1;
    }

    fn retract_line(&mut self, scan: &mut Scan<'_>, meter: &mut Meter<'_>) -> Result<(), Reason> {
        self.failures.insert(self.failure(self.number), ())?;
        meter.charge(
            TICKS_PER_LINE * (1 + self.failures.len() / FEW_FAILURES).ilog2() as usize + TICKS_PER_LINE,
        );
        self.number -= 1;
        (self.place, self.live_before, self.visit) =
            (scan.direction.width, scan.direction.width, self.visit + 1);
        if self.number < self.stale_before {
            self.restart_line(scan, meter)?;
        } else {
            self.line = scan.line(self.number, self.depth, meter)?;
        }
        Ok(())
    }

    fn restart_line(&mut self, scan: &mut Scan<'_>, meter: &mut Meter<'_>) -> Result<(), Reason> {
        while self.place > 0 {
            self.undo_move(scan, meter);
        }
        self.stale_before = self.number;
        self.begin_line(scan, meter)?;
        Ok(())
    }

    /// The moves for one more line ahead cost several times as much to find as those so far.
    fn should_look_further(&self) -> bool {
        let wasted = self.excess_retractions * (TICKS_PER_MOVE + TICKS_PER_RETRACTION) as Ticks;
        self.excess_retractions > RETRACTIONS_BEFORE_LOOKING << (2 * self.depth)
            && wasted > 2 * self.lookahead_work
    }

    fn forget_old_failures(&mut self) {
        let has_moved_on = self.furthest >= self.failures_since + LEFT_BEHIND;
        if self.failures.len() >= if has_moved_on { FEW_FAILURES } else { MAX_FAILURES } {
            (self.failures, self.failures_since) = (ClaimedMap::new(self.profile.memory()), self.furthest);
        }
    }
}

impl Traversal for DepthFirst {
    fn advance(
        &mut self,
        scan: &mut Scan<'_>,
        meter: &mut Meter<'_>,
        counts: &mut SearchCounts,
    ) -> Result<Status, Reason> {
        self.forget_old_failures();
        if self.depth < scan.max_depth && self.should_look_further() {
            (self.depth, self.excess_retractions, self.lookahead_work) = (self.depth + 1, 0, 0);
            self.restart_line(scan, meter)?;
        }
        while !meter.is_out() {
            if let Some(id) = self.next {
                counts.decisions += 1;
                if self.try_move(id, scan, meter)? {
                    return Ok(Status::Crossed);
                }
            } else if self.place > 0 {
                self.retract_move(scan, meter);
            } else if self.number > 0 {
                counts.conflicts += 1;
                self.retract_line(scan, meter)?;
            } else {
                return Ok(Status::GaveUp);
            }
        }
        Ok(Status::Paused)
    }

    fn lines_passed(&self) -> u32 {
        self.furthest
    }

    fn patience(&self, direction: Direction) -> Ticks {
        let slenderness = f64::from(direction.lines) / direction.profile_length() as f64;
        let for_progress = PATIENCE_PER_LINE * slenderness * slenderness * f64::from(self.lines_searched + 1);
        let for_one_line = (4 * TICKS_PER_MOVE) as Ticks * Ticks::from(direction.width);
        for_one_line + for_progress.min(MAX_PATIENCE) as Ticks
    }

    fn draw_line(
        &mut self,
        scan: &mut Scan<'_>,
        writer: &mut TilingWriter,
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason> {
        let width = scan.direction.width as usize;
        if let Some((period, times)) = self.trail.take_repeat() {
            writer.repeat_next((period / width) as u32, times);
        }
        writer.draw(|| scan.moves.get(self.trail.pop()).tile);
        meter.charge(4 + 2 * width);
        Ok(())
    }
}
