//! Cylinders round which an orbit nearly closes, and the columns of tiles that go round them.

use std::sync::Arc;

use super::machine::Transition;
use super::orbit::{Map, Point};
use crate::limits::Ticks;
use crate::wang::{Color, TileId};

/// The states of all lines between two columns, packed into bits.
pub type Cut = u64;

/// Lines that an orbit is followed for before its returns are looked for, to get past a transient.
const WARM_UP: usize = 16;
/// The most tiles that are tried in listing the columns beside one cut.
const MOST_TRIES: Ticks = 4096;
const TICKS_PER_TRY: Ticks = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    East,
    West,
}

#[derive(Debug)]
struct Line {
    /// Where its state lies in a cut.
    shift: u32,
    mask: Cut,
    /// By direction and state: the tiles beyond it, each with its far state in its place in a cut.
    beyond: [Vec<Vec<(Transition, Cut)>>; 2],
}

#[derive(Debug)]
pub struct Cylinder {
    pub map: Arc<Map>,
    lines: Vec<Line>,
    /// The colours that the last line may hand to the first.
    seam_colors: Vec<Color>,
}

impl Cylinder {
    /// One cylinder for each time that the orbit comes closer to its start than ever before.
    pub fn along_orbit(map: &Arc<Map>, start: Point, ticks: &mut Ticks) -> Vec<Self> {
        let orbit = std::iter::successors(Some(start), |&point| map.next(point, ticks));
        let orbit: Vec<Point> = orbit.skip(WARM_UP).take(Cut::BITS as usize + 1).collect();
        let (mut cylinders, mut closest) = (Vec::new(), f64::INFINITY);
        for (period, &point) in orbit.iter().enumerate().skip(1) {
            let distance = (point.mean - orbit[0].mean).abs();
            if map.pieces[point.piece].multiplier == map.pieces[orbit[0].piece].multiplier
                && distance < closest
            {
                closest = distance;
                cylinders.extend(Self::new(map, &orbit[..period], ticks));
            }
        }
        cylinders
    }

    /// The cylinder of these lines, if a cut can hold their states.
    fn new(map: &Arc<Map>, orbit: &[Point], ticks: &mut Ticks) -> Option<Self> {
        let (mut lines, mut shift) = (Vec::new(), 0);
        for point in orbit {
            let leaving = &map.pieces[point.piece].leaving;
            let bits = leaving.len().next_power_of_two().ilog2().max(1);
            if shift + bits > Cut::BITS {
                return None;
            }
            let mut beyond = [(); 2].map(|()| vec![Vec::new(); leaving.len()]);
            for &transition in leaving.iter().flatten() {
                let Transition { west, east, .. } = transition;
                beyond[Direction::East as usize][usize::from(west)]
                    .push((transition, Cut::from(east) << shift));
                beyond[Direction::West as usize][usize::from(east)]
                    .push((transition, Cut::from(west) << shift));
                *ticks += 50;
            }
            lines.push(Line { shift, mask: (1 << bits) - 1, beyond });
            shift += bits;
        }
        let mut seam_colors: Vec<Color> =
            map.pieces[orbit[0].piece].leaving.iter().flatten().map(|t| t.north).collect();
        seam_colors.sort_unstable();
        seam_colors.dedup();
        Some(Self { map: Arc::clone(map), lines, seam_colors })
    }

    pub fn period(&self) -> usize {
        self.lines.len()
    }

    /// A cut, given a way to choose a number below a bound.
    pub fn choose_cut(&self, mut below: impl FnMut(usize) -> usize) -> Cut {
        self.lines.iter().map(|line| (below(line.beyond[0].len()) as Cut) << line.shift).sum()
    }

    /// Passes the far cut and the tiles of each column beyond `cut` to `visit`. Returns the work.
    pub fn columns(&self, cut: Cut, direction: Direction, visit: impl FnMut(Cut, &[TileId])) -> Ticks {
        let mut listing = Listing {
            lines: &self.lines,
            cut,
            direction,
            seam: 0,
            tiles: [0; Cut::BITS as usize],
            tries: 0,
            visit,
        };
        for &color in &self.seam_colors {
            listing.seam = color;
            listing.extend(0, color, 0);
        }
        listing.tries * TICKS_PER_TRY
    }
}

/// A depth-first listing of the columns beside a cut.
struct Listing<'a, Visit> {
    lines: &'a [Line],
    cut: Cut,
    direction: Direction,
    seam: Color,
    tiles: [TileId; Cut::BITS as usize],
    tries: Ticks,
    visit: Visit,
}

impl<Visit: FnMut(Cut, &[TileId])> Listing<'_, Visit> {
    fn extend(&mut self, depth: usize, north: Color, far_cut: Cut) {
        self.tries += 1;
        let Some(line) = self.lines.get(depth) else {
            if north == self.seam {
                (self.visit)(far_cut, &self.tiles[..depth]);
            }
            return;
        };
        let state = (self.cut >> line.shift & line.mask) as usize;
        for (transition, far_state) in &line.beyond[self.direction as usize][state] {
            if transition.north == north && self.tries < MOST_TRIES {
                self.tiles[depth] = transition.tile;
                self.extend(depth + 1, transition.south, far_cut | far_state);
            }
        }
    }
}
