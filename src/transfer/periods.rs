//! Notices when a depth-first walk may be back at an earlier profile, within a stretch of equal lines. It keeps only
//! hashes, so the caller must compare the profiles.

use super::scan::Line;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, Meter, OutOfMemory};

const FEWEST_ENTRIES: usize = 256;
const MOST_ENTRIES: usize = 1 << 20;
/// Profiles that lead nowhere overwrite entries too, so the table grows to several entries for each line.
const ENTRIES_PER_LINE: usize = 8;

pub(super) struct Periods {
    /// The id of the furthest line.
    line_id: Option<u32>,
    /// The first of the lines up to the furthest that have this id and are not repeated.
    since: u32,
    /// By the hash of a profile, the last line that began with it.
    began: ClaimedVec<u32>,
}

impl Periods {
    pub(super) fn new(memory: &Memory) -> Result<Self, OutOfMemory> {
        Ok(Self { line_id: None, since: 0, began: ClaimedVec::filled(0, FEWEST_ENTRIES, memory)? })
    }

    /// The walk has come one line further than ever.
    pub(super) fn reach(
        &mut self,
        number: u32,
        line: Line,
        meter: &mut Meter<'_>,
    ) -> Result<(), OutOfMemory> {
        if self.line_id.replace(line.id) != Some(line.id) {
            self.since = number;
        }
        if self.began.len() < MOST_ENTRIES.min((number - self.since) as usize * ENTRIES_PER_LINE) {
            let len = self.began.len();
            self.began.resize(2 * len, 0)?;
            self.began.copy_within(..len, len);
            meter.charge(self.began.len());
        }
        Ok(())
    }

    /// No period may include a line before this one.
    pub(super) fn start_at(&mut self, number: u32) {
        self.since = number;
    }

    /// Notes the profile with which a line begins. Returns how many lines ago it may have been met, if
    /// those lines and the one before them are like this one.
    #[inline]
    pub(super) fn possible_period(&mut self, number: u32, line: Line, hash: u64) -> Option<u32> {
        let entry = hash as usize & (self.began.len() - 1);
        let earlier = std::mem::replace(&mut self.began[entry], number);
        (self.line_id == Some(line.id) && self.since < earlier && earlier < number).then(|| number - earlier)
    }
}
