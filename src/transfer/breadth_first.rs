//! Finds every profile that can be reached, line by line. If none is left, there is no tiling.
//!
//! Each set of profiles is stored once, so a line that has been met with the same set before costs a
//! look-up, and a set that returns within a stretch of equal lines skips whole periods. A tiling is
//! recovered backwards, from one source kept for each profile.

use super::frontier::{Frontier, Payload};
use super::history::{History, NOT_DRAWN, SetId, StepId};
use super::labels::{Label, tile_of};
use super::profile::Place;
use super::scan::{Line, Scan};
use super::trail::Trail;
use super::traversal::{SearchCounts, Status, Traversal};
use super::writer::TilingWriter;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, Meter, OutOfMemory, Reason};
use crate::wang::TileId;

const MAX_FRONTIER_BYTES: usize = 256 << 20;
const MAX_HISTORY_BYTES: usize = 256 << 20;
/// No set has more profiles than this.
pub(crate) const MAX_PROFILES: u64 = MAX_FRONTIER_BYTES as u64 / 16;
/// With more profiles than this, one line is looked ahead. Each further line takes four times as many.
const PROFILES_BEFORE_LOOKING: usize = 96;
/// Profiles that have multiplied this much within a line are taken to go on doing so until its end.
const EXPLOSION: usize = 32;
/// The sets of a stretch of equal lines are expected to repeat within this many lines.
const LINES_TO_SETTLE: u32 = 32;
/// The method gives up rather than move this many profiles across a cell.
const HOPELESS: f64 = 1e9;
/// A deeper lookahead is not expected to shrink the sets by more than this factor.
const MOST_GAIN_FROM_LOOKAHEAD: f64 = 1e4;

const TICKS_PER_KNOWN_LINE: usize = 14;
const TICKS_PER_NEW_LINE: usize = 162;

pub(crate) struct BreadthFirst {
    /// The line being crossed, and the set at its start.
    number: u32,
    line: Line,
    set: SetId,
    /// The number of profiles at the start of the line and after each cell. Empty between lines.
    sizes: ClaimedVec<usize>,
    frontier: Frontier,
    origins: Origins,
    depth: usize,
    /// The first of the lines up to this one that have the same id and are not repeated.
    uniform_since: u32,
    history: History,
    /// The step of each line, unless that took too much memory. The traversal can then only refute.
    trail: Option<Trail>,
    /// While drawing, the index of the profile after the next line.
    target: u32,
    paths: ClaimedVec<(u32, TileId)>,
}

impl BreadthFirst {
    pub(crate) fn new(scan: &Scan<'_>, memory: &Memory) -> Result<Self, OutOfMemory> {
        let frontier = Frontier::new(scan, memory)?;
        Ok(Self {
            number: 0,
            line: Line::default(),
            set: 0,
            sizes: ClaimedVec::new(memory),
            history: History::new(scan.packing.words(), frontier.profiles(), memory)?,
            frontier,
            origins: Origins { current: ClaimedVec::new(memory), next: ClaimedVec::new(memory) },
            depth: 0,
            uniform_since: 0,
            trail: Some(Trail::new(memory)),
            target: 0,
            paths: ClaimedVec::new(memory),
        })
    }

    /// Passes the line if its step is known, or else loads its set.
    fn begin_line(&mut self, scan: &mut Scan<'_>, meter: &mut Meter<'_>) -> Result<(), Reason> {
        let line = scan.line(self.number, self.depth, meter)?;
        if std::mem::replace(&mut self.line, line).id != line.id {
            self.uniform_since = self.number;
        }
        meter.charge(TICKS_PER_KNOWN_LINE);
        if let Some(earlier) = self.history.begin(self.set, self.number)
            && (self.uniform_since..self.number).contains(&earlier)
            && let period = self.number - earlier
            && let times @ 1.. = (line.same_until - self.number) / period
        {
            self.trail.take_if(|trail| trail.repeat(period as usize, times).is_err());
            self.number += period * times;
            self.uniform_since = self.number;
        } else if let Some(step) = self.history.known_step(self.set, line.id) {
            self.pass_line(step);
        } else {
            self.frontier.load(self.history.set(self.set))?;
            self.origins.current.clear();
            self.origins.current.extend(0..self.frontier.len() as u32)?;
            self.sizes.push(self.frontier.len())?;
            meter.charge(self.frontier.profiles().len());
        }
        Ok(())
    }

    fn pass_line(&mut self, step: StepId) {
        self.trail.take_if(|trail| trail.push(step).is_err());
        self.set = self.history.step(step).to;
        self.number += 1;
    }

    fn end_line(&mut self, meter: &mut Meter<'_>) -> Result<(), OutOfMemory> {
        let reached = self.frontier.profiles();
        meter.charge(TICKS_PER_NEW_LINE + 7 * reached.len());
        self.sizes.clear();
        let bytes =
            self.history.bytes() + self.trail.as_ref().map_or(0, Trail::bytes) + 2 * size_of_val(reached);
        if bytes <= MAX_HISTORY_BYTES
            && let Ok(step) =
                self.history.add_step(self.set, self.line.id, &self.frontier, &self.origins.current)
        {
            self.pass_line(step);
        } else {
            self.trail = None;
            self.history.restart(reached)?;
            (self.set, self.number) = (0, self.number + 1);
        }
        Ok(())
    }

    /// The number of profiles that will be moved across a cell, judged by how they have grown.
    fn expected_work(&self, scan: &Scan<'_>) -> f64 {
        let (done, width) = (self.sizes.len() - 1, scan.direction.width as usize);
        let mut profiles = self.sizes[done] as f64;
        // The first cell says little, since it may also choose the colour before it.
        if done >= 2 && self.sizes[done] >= EXPLOSION * self.sizes[0] {
            let growth = (profiles / self.sizes[done / 2] as f64).max(1.0);
            profiles *= growth.powf((width - done) as f64 / (done - done / 2) as f64);
        }
        profiles * width as f64 * f64::from(LINES_TO_SETTLE.min(scan.direction.lines - self.number))
    }

    /// After a cell that has left many profiles, begins the line again with more lookahead if that may help. Returns
    /// whether it is worth going on.
    fn adapt_to_growth(&mut self, scan: &Scan<'_>) -> bool {
        let (work, can_look_further) = (self.expected_work(scan), self.depth < scan.max_depth);
        let is_crowded = self.frontier.len() > PROFILES_BEFORE_LOOKING << (2 * self.depth);
        if can_look_further && (is_crowded || work > HOPELESS) {
            self.depth += 1;
            self.sizes.clear();
        }
        work <= if can_look_further { HOPELESS * MOST_GAIN_FROM_LOOKAHEAD } else { HOPELESS }
    }
}

impl Traversal for BreadthFirst {
    fn advance(
        &mut self,
        scan: &mut Scan<'_>,
        meter: &mut Meter<'_>,
        _counts: &mut SearchCounts,
    ) -> Result<Status, Reason> {
        while self.number < scan.direction.lines {
            if meter.is_out() {
                return Ok(Status::Paused);
            }
            let Some(place) = self.sizes.len().checked_sub(1) else {
                self.begin_line(scan, meter)?;
                continue;
            };
            let is_done = self.frontier.cross(scan, (self.line, place as u32), &mut self.origins, meter)?;
            if self.frontier.bytes() > MAX_FRONTIER_BYTES || self.frontier.len() as u64 > MAX_PROFILES {
                return Ok(Status::GaveUp);
            } else if !is_done {
                continue;
            }
            self.sizes.push(self.frontier.len())?;
            if self.frontier.len() == 0 {
                return Ok(Status::Refuted { depth: self.depth });
            } else if place + 1 == scan.direction.width as usize {
                self.end_line(meter)?;
            } else if self.frontier.len() > PROFILES_BEFORE_LOOKING && !self.adapt_to_growth(scan) {
                return Ok(Status::GaveUp);
            }
        }
        Ok(if self.trail.is_some() { Status::Crossed } else { Status::GaveUp })
    }

    fn lines_passed(&self) -> u32 {
        self.number
    }

    fn draw_line(
        &mut self,
        scan: &mut Scan<'_>,
        writer: &mut TilingWriter,
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason> {
        let number = writer.next_line().expect("a line is left to draw");
        let step = self.history.step(self.trail.as_mut().expect("the region was crossed").pop());
        let source = *self.history.source(step, self.target);
        meter.charge(TICKS_PER_KNOWN_LINE + scan.direction.width as usize / 4);
        if source.drawn_at == NOT_DRAWN {
            let line = scan.line(number, 0, meter)?;
            self.frontier.load(self.history.profile(step.from, source.index))?;
            self.paths.clear();
            let goal = self.history.profile(step.to, self.target);
            let mut payload = PathsToGoal { goal, list: &mut self.paths, before: 0, start: 0 };
            for place in 0..scan.direction.width {
                while !self.frontier.cross(scan, (line, place), &mut payload, meter)? {}
            }
            assert_eq!(self.frontier.profiles(), goal, "a profile's source leads to it");
            let mut index = self.paths.len() - 1;
            writer.draw(|| {
                let (before, tile) = self.paths[index];
                index = before as usize;
                tile
            });
            self.history.source(step, self.target).drawn_at = number;
        } else {
            writer.copy(source.drawn_at);
        }
        self.target = source.index;
        Ok(())
    }
}

/// For each profile, the index of one at the start of the line that leads to it.
struct Origins {
    current: ClaimedVec<u32>,
    next: ClaimedVec<u32>,
}

impl Payload for Origins {
    fn bytes_each(&self) -> usize {
        size_of::<u32>()
    }

    #[inline]
    fn carry(&mut self, from: usize, to: usize, _: Label, _: u16) -> Result<(), OutOfMemory> {
        if to == self.next.len() {
            self.next.push(self.current[from])?;
        }
        Ok(())
    }

    fn arrive(&mut self) {
        std::mem::swap(&mut self.current, &mut self.next);
        self.next.clear();
    }
}

/// The ways through one line that lead towards one profile.
struct PathsToGoal<'a> {
    goal: &'a [u64],
    /// For each profile after each cell, the entry for the profile before it, and the tile between.
    list: &'a mut ClaimedVec<(u32, TileId)>,
    /// Where the entries before and after the cell start.
    before: usize,
    start: usize,
}

impl Payload for PathsToGoal<'_> {
    fn bytes_each(&self) -> usize {
        size_of::<(u32, TileId)>()
    }

    #[inline]
    fn wants(&self, place: Place<'_>, profile: &[u64]) -> bool {
        place.agree(profile, self.goal)
    }

    #[inline]
    fn carry(&mut self, from: usize, to: usize, label: Label, _: u16) -> Result<(), OutOfMemory> {
        if self.start + to == self.list.len() {
            self.list.push(((self.before + from) as u32, tile_of(label)))?;
        }
        Ok(())
    }

    fn arrive(&mut self) {
        (self.before, self.start) = (self.start, self.list.len());
    }
}
