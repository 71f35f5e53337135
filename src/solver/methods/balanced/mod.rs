//! Tilings by sets that multiply, as Kari's and Culik's do.
//!
//! Linear algebra finds values for the colours such that each line of tiles applies an affine map to
//! the mean of the colours along it. An orbit of these maps says which tiles each line uses, and
//! balanced words fill the lines. Where the set lacks tiles for that, the orbit still tells round
//! which cylinders a long tiling is likely, and those are searched.

mod canvas;
mod cylinder;
mod machine;
mod orbit;
#[cfg(test)]
mod tests;
mod walk;
mod words;

use std::collections::VecDeque;
use std::sync::Arc;

use canvas::{Canvas, extent};
use cylinder::Cylinder;
use machine::Machine;
use orbit::Map;
use walk::Walks;
use words::Words;

use crate::limits::Reason;
use crate::limits::Ticks;
use crate::schedule::Outlook;
use crate::solver::OutOfMemory;
use crate::solver::model::{Outcome, Task, Worker};
use crate::solver::turn::Turn;
use crate::wang::tiling::Layout;
use crate::wang::{TileId, Tiling};

/// Larger sets are not examined, since that is done in one step.
const MOST_TILES: usize = 512;
/// How many orbits are tried.
const STARTS: usize = 8;
/// The side of the square on which an orbit must succeed before memory for the region is claimed.
const TRIAL_SIDE: usize = 32;

#[derive(Debug)]
enum Job {
    Examine(Layout),
    /// Tries the orbit with this number.
    Start(Arc<Map>, usize),
    /// Without a canvas, this is the trial.
    Words {
        words: Words,
        start: usize,
        canvas: Option<Canvas>,
    },
    Walk(Box<Walks>),
    /// Copies the lines of a cylinder to the positions from `written` on.
    Unroll {
        tiles: Vec<TileId>,
        written: u64,
        canvas: Canvas,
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
        (task.region.is_free() && task.tiles.len() <= MOST_TILES).then_some(Self { task, jobs: None })
    }
}

impl Worker for Balanced<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let jobs = self.jobs.get_or_insert_with(|| [Layout::Rows, Layout::Columns].map(Job::Examine).into());
        let Some(job) = jobs.pop_front() else { return Ok(Outcome::Exhausted) };
        Ok(turn.counting(|ticks| job.step(self.task, jobs, ticks))?.map_or(Outcome::Paused, Outcome::Tiled))
    }

    /// All but the walks is soon over, either way.
    fn outlook(&self) -> Outlook {
        match self.jobs.as_ref().and_then(VecDeque::front) {
            Some(Job::Walk(_)) => Outlook::Probing,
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
        ticks: &mut Ticks,
    ) -> Result<Option<Tiling>, OutOfMemory> {
        let Task { tiles, region, memory, .. } = task;
        *ticks += 20;
        match self {
            Self::Examine(layout) => {
                if let Some(machine) = Machine::find(tiles, layout, ticks, memory) {
                    jobs.push_front(Self::Start(Arc::new(Map::new(machine, ticks)), 0));
                }
            }
            Self::Start(map, STARTS) => {
                let length = extent(region, map.machine.layout).0;
                for cylinder in cylinders(&map, ticks) {
                    jobs.push_back(Self::Walk(Box::new(Walks::new(cylinder, length, memory)?)));
                }
            }
            Self::Start(map, start) => {
                if let Some(point) = map.start(start) {
                    let words = Words::new(map, point, (TRIAL_SIDE, TRIAL_SIDE), memory)?;
                    jobs.push_front(Self::Words { words, start, canvas: None });
                }
            }
            Self::Words { mut words, start, mut canvas } if words.cells_left() > 0 => {
                match words.next_stretch(ticks) {
                    Some(stretch) => {
                        canvas.iter_mut().for_each(|canvas| canvas.append(stretch));
                        jobs.push_front(Self::Words { words, start, canvas });
                    }
                    None => jobs.push_front(Self::Start(words.map, start + 1)),
                }
            }
            Self::Words { words: Words { map, .. }, start, canvas: None } => {
                let (layout, point) = (map.machine.layout, map.start(start).expect("the trial started here"));
                let words = Words::new(map, point, extent(region, layout), memory)?;
                jobs.push_front(Self::Words { words, start, canvas: Some(Canvas::new(task, layout)?) });
            }
            Self::Walk(mut walks) => match walks.advance(ticks)? {
                Some(tiles) => {
                    let canvas = Canvas::new(task, walks.cylinder.map.machine.layout)?;
                    *jobs = [Self::Unroll { tiles, written: 0, canvas }].into();
                }
                None if walks.has_stalled() => {}
                None => jobs.push_back(Self::Walk(walks)),
            },
            Self::Unroll { tiles, written, mut canvas } if written < region.positions() => {
                let rest = &tiles[(written % tiles.len() as u64) as usize..];
                let count = (region.positions() - written).min(rest.len() as u64).min(4096);
                canvas.append(&rest[..count as usize]);
                *ticks += count / 4;
                jobs.push_front(Self::Unroll { tiles, written: written + count, canvas });
            }
            Self::Words { canvas: Some(canvas), .. } | Self::Unroll { canvas, .. } => {
                *ticks += 2 * (region.positions() - region.active_cells());
                return Ok(Some(canvas.finish(region)));
            }
        }
        Ok(None)
    }

    fn remaining(&self, task: Task) -> Option<Ticks> {
        match self {
            Self::Words { words, canvas: Some(_), .. } => Some(words.cells_left() * words::TICKS_PER_CELL),
            Self::Unroll { written, .. } => Some((task.region.positions() - written) / 4),
            _ => None,
        }
    }
}

/// A cylinder of each period at which one of the orbits nearly closes.
fn cylinders(map: &Arc<Map>, ticks: &mut Ticks) -> Vec<Cylinder> {
    let starts = (0..STARTS).filter_map(|start| map.start(start));
    let mut cylinders: Vec<_> = starts.flat_map(|start| Cylinder::along_orbit(map, start, ticks)).collect();
    cylinders.sort_by_key(Cylinder::period);
    cylinders.dedup_by_key(|cylinder| cylinder.period());
    cylinders
}
