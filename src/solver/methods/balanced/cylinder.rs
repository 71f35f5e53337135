//! Cylinders round which an orbit nearly closes, and the columns of tiles that go round them.

use std::sync::Arc;

use super::machine::Transition;
use super::orbit::{Map, Point};
use crate::collections::{ClaimedLists, ClaimedVec};
use crate::limits::{Reason, Ticks};
use crate::solver::model::Task;
use crate::solver::turn::Turn;
use crate::wang::{Color, TileId};

/// The states of all lines between two columns, packed into bits.
pub type Profile = u64;

const TICKS_PER_TRANSITION: Ticks = 50;
const TICKS_PER_TRY: Ticks = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    East,
    West,
}

#[derive(Debug)]
struct Line {
    /// Where its state lies in a profile.
    shift: u32,
    mask: Profile,
    /// By direction and state: the tiles beyond it, each with its far state in its place in a profile.
    beyond: [ClaimedLists<(Transition, Profile)>; 2],
}

#[derive(Debug)]
pub struct Cylinder {
    pub map: Arc<Map>,
    lines: ClaimedVec<Line>,
    /// The colours that the last line may hand to the first.
    seam_colors: Vec<Color>,
    /// The most tiles that are tried in listing the columns beside one profile.
    most_tries: Ticks,
}

impl Cylinder {
    /// One cylinder for each time that the orbit comes closer to its start than ever before.
    pub fn along_orbit(
        map: &Arc<Map>,
        start: Point,
        task: Task,
        turn: &mut Turn<'_>,
    ) -> Result<Vec<Self>, Reason> {
        let orbit = std::iter::successors(Some(start), |&point| map.next(point, turn));
        let orbit: Vec<Point> =
            orbit.skip(task.tuning.balanced.warm_up).take(Profile::BITS as usize + 1).collect();
        let (mut cylinders, mut closest) = (Vec::new(), f64::INFINITY);
        for (period, &point) in orbit.iter().enumerate().skip(1) {
            let distance = (point.mean - orbit[0].mean).abs();
            if map.pieces[point.piece].multiplier == map.pieces[orbit[0].piece].multiplier
                && distance < closest
            {
                closest = distance;
                cylinders.extend(Self::new(map, &orbit[..period], task, turn)?);
            }
        }
        Ok(cylinders)
    }

    /// The cylinder of these lines, if a profile can hold their states.
    fn new(map: &Arc<Map>, orbit: &[Point], task: Task, turn: &mut Turn<'_>) -> Result<Option<Self>, Reason> {
        let (mut lines, mut shift) = (ClaimedVec::with_capacity(orbit.len(), task.memory)?, 0);
        for point in orbit {
            let leaving = &map.pieces[point.piece].leaving;
            let bits = leaving.len().next_power_of_two().ilog2().max(1);
            if shift + bits > Profile::BITS {
                return Ok(None);
            }
            let no_tiles = || ClaimedLists::empty(leaving.len(), task.memory);
            let mut beyond = [no_tiles()?, no_tiles()?];
            for &transition in leaving.iter().flatten() {
                let Transition { west, east, .. } = transition;
                beyond[Direction::East as usize]
                    .push(west.into(), (transition, Profile::from(east) << shift))?;
                beyond[Direction::West as usize]
                    .push(east.into(), (transition, Profile::from(west) << shift))?;
                turn.spend(TICKS_PER_TRANSITION)?;
            }
            lines.push_reserved(Line { shift, mask: (1 << bits) - 1, beyond });
            shift += bits;
        }
        let mut seam_colors: Vec<Color> =
            map.pieces[orbit[0].piece].leaving.iter().flatten().map(|t| t.north).collect();
        seam_colors.sort_unstable();
        seam_colors.dedup();
        Ok(Some(Self {
            map: Arc::clone(map),
            lines,
            seam_colors,
            most_tries: task.tuning.balanced.most_tries,
        }))
    }

    pub fn period(&self) -> usize {
        self.lines.len()
    }

    /// A profile, given a way to choose a number below a bound.
    pub fn choose_profile(&self, mut below: impl FnMut(usize) -> usize) -> Profile {
        self.lines.iter().map(|line| (below(line.beyond[0].len()) as Profile) << line.shift).sum()
    }

    /// Passes the far profile and the tiles of each column beyond `profile` to `visit`. Returns the work.
    pub fn columns(
        &self,
        profile: Profile,
        direction: Direction,
        visit: impl FnMut(Profile, &[TileId]),
    ) -> Ticks {
        let mut listing = Listing {
            lines: &self.lines,
            profile,
            direction,
            seam: 0,
            tiles: [0; Profile::BITS as usize],
            tries: 0,
            most_tries: self.most_tries,
            visit,
        };
        for &color in &self.seam_colors {
            listing.seam = color;
            listing.extend(0, color, 0);
        }
        listing.tries * TICKS_PER_TRY
    }
}

/// A depth-first listing of the columns beside a profile.
struct Listing<'a, Visit> {
    lines: &'a [Line],
    profile: Profile,
    direction: Direction,
    seam: Color,
    tiles: [TileId; Profile::BITS as usize],
    tries: Ticks,
    most_tries: Ticks,
    visit: Visit,
}

impl<Visit: FnMut(Profile, &[TileId])> Listing<'_, Visit> {
    fn extend(&mut self, depth: usize, north: Color, far_profile: Profile) {
        self.tries += 1;
        let Some(line) = self.lines.get(depth) else {
            if north == self.seam {
                (self.visit)(far_profile, &self.tiles[..depth]);
            }
            return;
        };
        let state = (self.profile >> line.shift & line.mask) as usize;
        for (transition, far_state) in &line.beyond[self.direction as usize][state] {
            if transition.north == north && self.tries < self.most_tries {
                self.tiles[depth] = transition.tile;
                self.extend(depth + 1, transition.south, far_profile | far_state);
            }
        }
    }
}
