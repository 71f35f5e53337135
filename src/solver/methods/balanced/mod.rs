//! Tilings by sets that multiply numbers, as Kari's and Culik's do. Answers SAT only.
//!
//! **The idea.** In such a set each north and south colour has a numeric value, and a row of tiles is a multiplication
//! with carries: if the colours above the row have the mean x, those below it have the mean ax + b. Rows of different
//! kinds have different maps. So a tiling is an *orbit*, a sequence of means in which each row's map gives the next, and
//! each mean is spelled as a *balanced word*, which spreads its values as evenly as possible. This method finds the values
//! and the maps by linear algebra, follows an orbit, and writes each row in one pass without any search.
//!
//! For example, Kari's set has rows that double and rows that multiply by 2/3. The word 1 1 0 1 1 0 … has the mean 2/3. A
//! doubling row turns it into a word of the mean 4/3, such as 1 2 1 1 2 1 …, and a row of the other kind turns that into
//! one of the mean 8/9.
//!
//! Some sets lack a few of the tiles that balanced words need, and tile large squares but not the plane. If their orbit
//! nearly returns after p rows, a long tiling with the period p is likely, so that cylinder is searched.
//!
//! **Why it is right.** The arithmetic only guides the choice. Each tile is taken from those that match its north and west
//! neighbours, and an attempt in which none does is dropped. So rounding errors can lose a tiling, but never spoil one.
//!
//! **Source.** Kari, *A small aperiodic set of Wang tiles* (1996).
//!
//! | Files | Job |
//! | --- | --- |
//! | `machine` | The values of the colours, and the kinds of row |
//! | `orbit` | Which kind of row can follow which, at which means |
//! | `words` | Filling the rows of an orbit |
//! | `cylinder`, `path_search` | The cylinders round which an orbit nearly closes, and their search |
//! | `writer` | Writing the tiling |

mod cylinder;
mod machine;
mod orbit;
mod path_search;
#[cfg(test)]
mod tests;
mod words;
mod writer;

use std::collections::VecDeque;
use std::sync::Arc;

use cylinder::Cylinder;
use machine::Machine;
use orbit::Map;
use path_search::PathSearch;
use words::Words;
use writer::{LineWriter, extent};

use crate::collections::ClaimedVec;
use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::model::{Outcome, Task, Worker};
use crate::solver::turn::Turn;
use crate::wang::tiling::Layout;
use crate::wang::{TileId, Tiling};

const TICKS_PER_JOB: Ticks = 20;
const COPIES_PER_TICK: u64 = 4;
const MOST_COPIED_AT_A_TIME: u64 = 4096;

#[derive(Debug)]
enum Job {
    /// Looks for arithmetic along the rows or the columns.
    Examine(Layout),
    /// Tries the orbit with this number, or after the last one, the cylinders.
    Start(Arc<Map>, usize),
    /// Fills lines with balanced words. Without a writer this is a trial on a small square, which must succeed before
    /// memory for the region is claimed.
    Words {
        words: Words,
        start: usize,
        writer: Option<LineWriter>,
    },
    SearchCylinder(Box<PathSearch>),
    /// Copies the lines of a cylinder to the positions from `written` on.
    Unroll {
        tiles: ClaimedVec<TileId>,
        written: u64,
        writer: LineWriter,
    },
}

/// Tiles a region that prescribes nothing. It never refutes one.
#[derive(Debug)]
pub(crate) struct Balanced<'a> {
    task: Task<'a>,
    /// The first is next. There is no list until the first turn.
    jobs: Option<VecDeque<Job>>,
}

impl<'a> Balanced<'a> {
    pub fn new(task: Task<'a>) -> Option<Self> {
        (task.region.is_free() && task.tiles.len() <= task.tuning.balanced.most_tiles)
            .then_some(Self { task, jobs: None })
    }
}

impl Worker for Balanced<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let jobs = self.jobs.get_or_insert_with(|| [Layout::Rows, Layout::Columns].map(Job::Examine).into());
        let Some(job) = jobs.pop_front() else { return Ok(Outcome::Exhausted) };
        Ok(job.step(self.task, jobs, turn)?.map_or(Outcome::Paused, Outcome::Tiled))
    }

    /// Every job but the search of a cylinder soon succeeds or fails, so it is worth doing early.
    fn outlook(&self) -> Outlook {
        match self.jobs.as_ref().and_then(VecDeque::front) {
            Some(Job::SearchCylinder(_)) => Outlook::Probing,
            job => job
                .and_then(|job| job.remaining(self.task))
                .map_or(Outlook::Promising, |remaining| Outlook::OnCourse { remaining }),
        }
    }
}

impl Job {
    /// Does a little, and puts what follows from it among the `jobs`.
    fn step(
        self,
        task: Task,
        jobs: &mut VecDeque<Self>,
        turn: &mut Turn<'_>,
    ) -> Result<Option<Tiling>, Reason> {
        let (Task { tiles, region, memory, .. }, tuning) = (task, task.tuning.balanced);
        turn.charge(TICKS_PER_JOB);
        match self {
            Self::Examine(layout) => {
                if let Some(machine) = Machine::find(tiles, layout, memory, turn)? {
                    let map = Map::new(machine, tuning.look_ahead, memory, turn)?;
                    jobs.push_front(Self::Start(Arc::new(map), 0));
                }
            }
            Self::Start(map, start) if start == tuning.orbits => {
                let length = extent(region, map.machine.layout).0;
                for cylinder in cylinders(&map, task, turn)? {
                    jobs.push_back(Self::SearchCylinder(Box::new(PathSearch::new(cylinder, length, task))));
                }
            }
            Self::Start(map, start) => {
                if let Some(point) = map.start(start) {
                    let words = Words::new(map, point, (tuning.trial_side, tuning.trial_side), memory)?;
                    jobs.push_front(Self::Words { words, start, writer: None });
                }
            }
            Self::Words { mut words, start, mut writer } if words.cells_left() > 0 => {
                match words.next_stretch(turn) {
                    Some(stretch) => {
                        writer.iter_mut().for_each(|writer| writer.append(stretch));
                        jobs.push_front(Self::Words { words, start, writer });
                    }
                    None => jobs.push_front(Self::Start(words.map, start + 1)),
                }
            }
            Self::Words { words: Words { map, .. }, start, writer: None } => {
                let (layout, point) = (map.machine.layout, map.start(start).expect("the trial started here"));
                let words = Words::new(map, point, extent(region, layout), memory)?;
                jobs.push_front(Self::Words { words, start, writer: Some(LineWriter::new(task, layout)?) });
            }
            Self::SearchCylinder(mut search) => match search.advance(turn)? {
                Some(tiles) => {
                    let writer = LineWriter::new(task, search.cylinder.map.machine.layout)?;
                    *jobs = [Self::Unroll { tiles, written: 0, writer }].into();
                }
                None if search.has_stalled() => {}
                None => jobs.push_back(Self::SearchCylinder(search)),
            },
            Self::Unroll { tiles, written, mut writer } if written < region.positions() => {
                let rest = &tiles[(written % tiles.len() as u64) as usize..];
                let count = (region.positions() - written).min(rest.len() as u64).min(MOST_COPIED_AT_A_TIME);
                writer.append(&rest[..count as usize]);
                turn.charge(count / COPIES_PER_TICK);
                jobs.push_front(Self::Unroll { tiles, written: written + count, writer });
            }
            Self::Words { writer: Some(writer), .. } | Self::Unroll { writer, .. } => {
                return writer.finish(region, turn).map(Some);
            }
        }
        Ok(None)
    }

    fn remaining(&self, task: Task) -> Option<Ticks> {
        match self {
            Self::Words { words, writer: Some(_), .. } => Some(words.cells_left() * words::TICKS_PER_CELL),
            Self::Unroll { written, .. } => Some((task.region.positions() - written) / COPIES_PER_TICK),
            _ => None,
        }
    }
}

/// A cylinder of each period at which one of the orbits nearly closes.
fn cylinders(map: &Arc<Map>, task: Task, turn: &mut Turn<'_>) -> Result<Vec<Cylinder>, Reason> {
    let mut cylinders = Vec::new();
    for start in (0..task.tuning.balanced.orbits).filter_map(|start| map.start(start)) {
        cylinders.extend(Cylinder::along_orbit(map, start, task, turn)?);
    }
    cylinders.sort_by_key(Cylinder::period);
    cylinders.dedup_by_key(|cylinder| cylinder.period());
    Ok(cylinders)
}
