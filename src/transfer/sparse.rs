//! The sparse kernel, which keeps the profiles that occur in a hash table and carries a value with each.
//!
//! It needs no plan, so it suits tile sets whose profiles are few or have no simple description.

use std::sync::Arc;

use super::cover::Cover;
use super::dense::LiveProfiles;
use super::direction::Direction;
use super::frontier::{CACHED_PROFILES, Frontier, Payload};
use super::labels::Labels;
use super::model::Model;
use super::reader::{Candidates, Reader};
use super::scan::{Line, Scan};
use crate::limits::{Meter, OutOfMemory, Reason, Ticks};

/// The moves are found anew once they take this much memory.
const MAX_TABLE_BYTES: usize = 32 << 20;
/// The work of moving one word of a profile across a cell, for profiles of colours and of taken cells.
const TICKS_PER_COLORS: f64 = 22.0;
const TICKS_PER_CELLS: f64 = 18.0;
/// The pace so far may raise an estimate to this many times the work so far.
const MOST_BY_PACE: f64 = 2.0;
/// With this many profiles, their growth along a line is extrapolated to its end.
const PROFILES_TO_FORECAST: usize = 1 << 18;
/// A sweep is given up if such a forecast is this many times the memory that there is. Sampling gives up sooner,
/// since a Markov chain can take its place.
const DOUBT_IN_SUMS: f64 = 100.0;
const DOUBT_IN_SAMPLING: f64 = 2.0;
/// What a profile takes beside its words and its value, in a hash table that has just grown.
const INDEX_BYTES: usize = 24;

/// The values that a [`Sweep`] carries. It starts with the value 1 for the only profile.
pub(crate) trait Values: Payload {
    /// Whether the memory of all earlier cells is kept.
    const ACCUMULATES: bool = false;

    /// Whether transitions that differ only in their labels must be carried one by one.
    fn reads_labels(&self) -> bool;

    /// Called before each cell. `labels` has every label that the cell can use.
    fn begin_cell(&mut self, labels: &Labels, meter: &mut Meter<'_>) -> Result<(), Reason>;

    /// Notes the sum over the profiles with these indexes as a result.
    fn record(&mut self, profiles: impl Iterator<Item = usize>, meter: &mut Meter<'_>) -> Result<(), Reason>;

    /// Frees the memory that is only needed within a cell.
    fn rest(&mut self);
}

#[expect(clippy::large_enum_variant, reason = "a sweep has just one")]
enum Profiles<'a> {
    /// The colours of the edges, less the profiles that the next few lines cannot follow.
    Colors { scan: Scan<'a>, frontier: Frontier, line: Line },
    /// The cells that pieces have taken.
    Cells(Cover<'a>),
}

/// One crossing of a region, which works in turns.
pub(crate) struct Sweep<'a, V> {
    model: &'a Model<'a>,
    pub(crate) direction: Direction,
    profiles: Profiles<'a>,
    pub(crate) labels: Labels,
    pub(crate) values: V,
    /// The work so far.
    pub(crate) spent: Ticks,
    line: u32,
    place: u32,
    /// The last few cells at which the profiles had doubled, with their number then.
    doublings: [(u64, usize); DOUBLINGS],
}

/// Growth is measured over this many doublings of the profiles.
const DOUBLINGS: usize = 4;

impl<'a, V: Values> Sweep<'a, V> {
    /// A sweep over profiles of colours, which tries only the `candidates` in each cell if there are any.
    pub(crate) fn of_colors(
        model: &'a Model<'a>,
        direction: Direction,
        candidates: Option<Arc<Candidates>>,
        values: V,
        meter: &mut Meter<'_>,
    ) -> Result<Self, OutOfMemory> {
        let mut scan = Scan::new(model.tiles, direction, candidates, &model.memory, meter)?;
        scan.moves.merges_tiles = !values.reads_labels();
        if model.heights.is_some() {
            // A profile that no further line can follow still counts for the height at which it arose.
            scan.max_depth = 0;
        }
        let frontier = Frontier::new(&scan, &model.memory)?;
        Self::new(model, direction, Profiles::Colors { scan, frontier, line: Line::default() }, values)
    }

    /// A sweep over profiles of taken cells, if the tiles form pieces that suit it.
    pub(crate) fn of_cells(
        model: &'a Model<'a>,
        direction: Direction,
        values: V,
    ) -> Result<Option<Self>, OutOfMemory> {
        let Some(pieces) = model.pieces.as_ref().filter(|pieces| Cover::suits(pieces, direction)) else {
            return Ok(None);
        };
        let reader = Reader::new(model.tiles, direction, None, &model.memory)?;
        let cover = Cover::new(pieces, direction, reader, &model.memory)?;
        Self::new(model, direction, Profiles::Cells(cover), values).map(Some)
    }

    fn new(
        model: &'a Model<'a>,
        direction: Direction,
        profiles: Profiles<'a>,
        values: V,
    ) -> Result<Self, OutOfMemory> {
        let labels = Labels::new(model.tiles.len(), &model.memory)?;
        Ok(Self {
            model,
            direction,
            profiles,
            labels,
            values,
            spent: 0,
            line: 0,
            place: 0,
            doublings: [(0, 1); _],
        })
    }

    pub(crate) fn has_colors(&self) -> bool {
        matches!(self.profiles, Profiles::Colors { .. })
    }

    pub(crate) fn states(&self) -> usize {
        match &self.profiles {
            Profiles::Colors { frontier, .. } => frontier.len(),
            Profiles::Cells(cover) => cover.current.len(),
        }
    }

    fn words(&self) -> usize {
        match &self.profiles {
            Profiles::Colors { scan, .. } => scan.packing.words(),
            Profiles::Cells(_) => 1,
        }
    }

    fn cells_done(&self) -> u64 {
        u64::from(self.line) * u64::from(self.direction.width) + u64::from(self.place)
    }

    fn cells_left(&self) -> u64 {
        u64::from(self.model.lines(self.direction)) * u64::from(self.direction.width) - self.cells_done()
    }

    pub(crate) fn share_done(&self) -> f64 {
        self.cells_done() as f64 / (self.cells_done() + self.cells_left()) as f64
    }

    /// The words of profiles that have yet to be moved across a cell, if their number stays as it is.
    pub(crate) fn remaining_words(&self) -> f64 {
        (self.states() * self.words()) as f64 * self.cells_left() as f64
    }

    /// The ticks that are left, if its values go on growing, and its profiles stay as many as they are or as the `live`
    /// ones are on average.
    pub(crate) fn remaining_work(&self, live: LiveProfiles) -> f64 {
        let states = (self.states() as f64).max(live.all / f64::from(self.direction.lines));
        let cache_misses = (states / CACHED_PROFILES as f64 + 1.0).log2() / 4.0;
        let per_word =
            if self.has_colors() { TICKS_PER_COLORS } else { TICKS_PER_CELLS } * (1.0 + cache_misses);
        let grown = (self.values.bytes_each() - size_of::<u64>()) as f64;
        let growth = if V::ACCUMULATES { 1.0 } else { (1.0 + 1.0 / self.share_done().max(0.01)) / 2.0 };
        let per_state = per_word * self.words() as f64 + grown * growth / 6.0;
        // Finding the moves can take longer than making them, and goes on while new lookaheads turn up.
        let at_pace = self.spent as f64 * (1.0 / self.share_done() - 1.0).min(MOST_BY_PACE);
        at_pace.max(states * per_state * self.cells_left() as f64)
    }

    /// The least further memory that it needs to hold the `live` profiles, which it may have met already.
    pub(crate) fn lacking_bytes(&self, live: LiveProfiles) -> f64 {
        let share_left = if self.states() as f64 * 2.0 < live.most { 1.0 - self.share_done() } else { 0.0 };
        let history = live.all * f64::from(self.direction.width) * self.values.bytes_each() as f64 / 2.0;
        share_left * (live.most * INDEX_BYTES as f64 + if V::ACCUMULATES { history } else { 0.0 })
    }

    fn is_within_cell(&self) -> bool {
        match &self.profiles {
            Profiles::Colors { frontier, .. } => frontier.is_within_cell(),
            Profiles::Cells(cover) => cover.is_within_cell(),
        }
    }

    /// Frees the memory that is only needed within a cell, unless it is within one.
    pub(crate) fn rest(&mut self) {
        if !self.is_within_cell() {
            self.values.rest();
            match &mut self.profiles {
                Profiles::Colors { frontier, .. } => frontier.rest(),
                Profiles::Cells(cover) => cover.rest(),
            }
        }
    }

    /// Goes on until the meter is out, or more than `most_words` [remain](Self::remaining_words). Returns
    /// whether all results are recorded.
    pub(crate) fn advance(&mut self, most_words: f64, meter: &mut Meter<'_>) -> Result<bool, Reason> {
        let (outcome, ticks) = meter.slice(Ticks::MAX, |meter| self.cross_cells(most_words, meter));
        self.spent += ticks;
        outcome
    }

    fn cross_cells(&mut self, most_words: f64, meter: &mut Meter<'_>) -> Result<bool, Reason> {
        let is_ready = match &mut self.profiles {
            Profiles::Colors { scan, .. } => scan.prepare(&self.model.region, meter)?,
            Profiles::Cells(cover) => cover.reader.gather(&self.model.region, meter)?,
        };
        while is_ready && !meter.is_out() {
            if !self.cross_cell(meter)? {
                continue;
            }
            self.place += 1;
            if self.place == self.direction.width {
                (self.line, self.place) = (self.line + 1, 0);
                self.record_height(meter)?;
            }
            if self.cells_left() == 0 || self.states() == 0 {
                if self.model.heights.is_none() {
                    self.values.record(0..self.states(), meter)?;
                }
                return Ok(true);
            }
            self.forecast()?;
            if self.remaining_words() > most_words {
                break;
            }
        }
        Ok(false)
    }

    #[inline]
    fn cross_cell(&mut self, meter: &mut Meter<'_>) -> Result<bool, Reason> {
        if !self.is_within_cell() {
            match &mut self.profiles {
                _ if self.place > 0 => {}
                Profiles::Cells(cover) => cover.begin_line(self.line, &mut self.labels, meter)?,
                Profiles::Colors { scan, line, .. } => {
                    if scan.table_bytes() > MAX_TABLE_BYTES {
                        scan.forget_moves()?;
                    }
                    *line = scan.line(self.line, scan.max_depth, meter)?;
                }
            }
            self.values.begin_cell(&self.labels, meter)?;
        }
        match &mut self.profiles {
            Profiles::Cells(cover) => cover.cross(self.place, &mut self.values, meter),
            Profiles::Colors { scan, frontier, line } => {
                frontier.cross(scan, (*line, self.place), &mut self.values, meter)
            }
        }
    }

    fn record_height(&mut self, meter: &mut Meter<'_>) -> Result<(), Reason> {
        let Some(heights) = &self.model.heights else { return Ok(()) };
        let all = 0..self.states();
        match &self.profiles {
            Profiles::Cells(cover) => {
                self.values.record(all.filter(|&index| cover.current[index] == 0), meter)
            }
            Profiles::Colors { scan, frontier, .. } => {
                let profiles = all.zip(frontier.profiles().chunks_exact(scan.packing.words()));
                let fitting =
                    profiles.filter(|(_, profile)| scan.packing.may_end_with(profile, &heights.south));
                self.values.record(fitting.map(|(index, _)| index), meter)
            }
        }
    }

    /// Fails early if the profiles are on their way to far more memory than there is.
    #[inline]
    fn forecast(&mut self) -> Result<(), OutOfMemory> {
        let (cell, states) = (self.cells_done(), self.states());
        if states < 2 * self.doublings[DOUBLINGS - 1].1 {
            return Ok(());
        }
        let (earlier_cell, earlier_states) = self.doublings[0];
        self.doublings.rotate_left(1);
        self.doublings[DOUBLINGS - 1] = (cell, states);
        let mut growth = 1.0;
        if states >= PROFILES_TO_FORECAST && cell - earlier_cell <= self.place.into() {
            let spans_left = f64::from(self.direction.width - self.place) / (cell - earlier_cell) as f64;
            growth = (states as f64 / earlier_states as f64).powf(spans_left);
        }
        // What is kept of each cell is halved, since the profiles often become fewer towards the far side.
        let layers = if V::ACCUMULATES { self.cells_left() as f64 / 2.0 } else { 2.0 };
        let bytes_each = layers * self.values.bytes_each() as f64 + (16 * self.words() + INDEX_BYTES) as f64;
        let needed = states as f64 * growth * bytes_each;
        let doubt = growth.min(if V::ACCUMULATES { DOUBT_IN_SAMPLING } else { DOUBT_IN_SUMS });
        let fits = self.model.memory.check((needed / doubt) as u64);
        fits.map_err(|refusal| OutOfMemory { needed: needed as u64, ..refusal })
    }
}
