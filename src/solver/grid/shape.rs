//! Where the nodes and variables of a grid stand, and the orders in which to decide them.

use super::fold::Fold;
use super::palette::axis_of;
use crate::solver::cdcl::{NodeId, Quad, Sequence, Var};
use crate::wang::{Region, Side};

/// A region folded along each axis. Its places are nodes, numbered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub x: Fold,
    pub y: Fold,
}

/// The scans of a grid: along either axis, from each corner.
pub const SCANS: u64 = 8;

impl Shape {
    pub fn whole(region: &Region) -> Self {
        Self {
            x: Fold::whole(region.width(), region.wrap().x),
            y: Fold::whole(region.height(), region.wrap().y),
        }
    }

    pub fn is_whole(self) -> bool {
        self.x.is_whole() && self.y.is_whole()
    }

    pub fn places(self) -> u64 {
        u64::from(self.x.size()) * u64::from(self.y.size())
    }

    #[inline]
    pub fn node(self, x: u32, y: u32) -> NodeId {
        y * self.x.size() + x
    }

    /// Variables stand in a lattice of the cuts along each axis, two at each point: an edge to the east
    /// of it, and one to the south.
    pub fn variables(self) -> u64 {
        2 * u64::from(cuts(self.x)) * u64::from(cuts(self.y))
    }

    #[inline]
    fn variable(self, x: u32, y: u32, side: Side) -> Var {
        2 * (y * cuts(self.x) + x) + axis_of(side) as Var
    }

    /// The place that has a variable on its north or west side, in a shape without links.
    pub fn place_of_variable(self, var: Var) -> (u32, u32, Side) {
        let (point, side) = (var / 2, if var.is_multiple_of(2) { Side::North } else { Side::West });
        (point % cuts(self.x), point / cuts(self.x), side)
    }

    /// A shared variable's counterpart so many places further east and south, round the rings.
    pub fn shifted(self, var: Var, (right, down): (u32, u32)) -> Var {
        let (x, y, side) = self.place_of_variable(var);
        self.variable((x + right) % self.x.size(), (y + down) % self.y.size(), side)
    }

    #[inline]
    pub fn scope(self, x: u32, y: u32) -> Quad<Var> {
        [
            self.variable(x, cut_before(self.y, y), Side::North),
            self.variable(cut_after(self.x, x), y, Side::East),
            self.variable(x, cut_after(self.y, y), Side::South),
            self.variable(cut_before(self.x, x), y, Side::West),
        ]
    }

    /// The axis and the variables of each link. It joins both halves of an edge in each of two linked cuts.
    pub fn links(self) -> impl Iterator<Item = (usize, Quad<Var>)> {
        let halves = |fold: Fold| {
            Some(fold.linked_cuts()?).map(|[first, second]| [first, second, fold.size() + 1, fold.size() + 2])
        };
        let between_rows = halves(self.y).into_iter().flat_map(move |cuts| {
            (0..self.x.size())
                .map(move |x| (axis_of(Side::North), cuts.map(|y| self.variable(x, y, Side::North))))
        });
        let between_columns = halves(self.x).into_iter().flat_map(move |cuts| {
            (0..self.y.size())
                .map(move |y| (axis_of(Side::West), cuts.map(|x| self.variable(x, y, Side::West))))
        });
        between_rows.chain(between_columns)
    }

    /// One of the [`SCANS`]. The first four have the shorter lines, which lose less when one is taken back.
    pub fn scan(self, number: u64) -> Sequence {
        let (width, height) = (self.x.size(), self.y.size());
        let [from_south, from_east, has_long_lines] = [1, 2, 4].map(|bit| number & bit != 0);
        let first = self.node(if from_east { width - 1 } else { 0 }, if from_south { height - 1 } else { 0 });
        let along_x = (width, if from_east { -1 } else { 1 });
        let along_y = (height, if from_south { -(width as i32) } else { width as i32 });
        let ((line_len, step), (lines, line_step)) =
            if (width <= height) != has_long_lines { (along_x, along_y) } else { (along_y, along_x) };
        Sequence::Scan { first, line_len, lines, step, line_step }
    }

    /// From one of the corners if the region prescribes colours, and else from the middle.
    pub fn tightest_first(self, region: &Region, corner: u64) -> Sequence {
        if region.edges().is_empty() { self.outward() } else { self.scan(corner % (SCANS / 2)) }
    }

    pub fn outward(self) -> Sequence {
        let mut nodes = Vec::with_capacity(self.places() as usize);
        centre_outward(self.x.size(), self.y.size(), |x, y| nodes.push(self.node(x, y)));
        Sequence::Listed(nodes.into())
    }
}

/// A linked cut is split in two, and its later half is numbered after all the others.
#[inline]
fn cuts(fold: Fold) -> u32 {
    fold.size() + if fold.linked_cuts().is_some() { 3 } else { 1 }
}

#[inline]
fn cut_before(fold: Fold, place: u32) -> u32 {
    let link = fold.linked_cuts().and_then(|cuts| cuts.iter().position(|&cut| cut == place));
    link.map_or(place, |link| fold.size() + 1 + link as u32)
}

/// A ring of one place keeps two cuts, since a node's variables are distinct. Its tiles are filtered instead.
#[inline]
fn cut_after(fold: Fold, place: u32) -> u32 {
    if place + 1 == fold.size() && fold.is_ring() && place > 0 { 0 } else { place + 1 }
}

/// Visits each `(x, y)` of a box, as a rectangle that grows from the centre one side at a time.
/// The middle of a region is the hardest to tile, and a compact patch has the least border.
pub fn centre_outward(width: u32, height: u32, mut visit: impl FnMut(u32, u32)) {
    let (mut columns, mut rows) = (width / 2..width / 2 + 1, height / 2..height / 2);
    let mut add = |columns: std::ops::Range<u32>, rows: std::ops::Range<u32>| {
        rows.for_each(|y| columns.clone().for_each(|x| visit(x, y)));
    };
    while columns != (0..width) || rows != (0..height) {
        if rows.end < height {
            add(columns.clone(), rows.end..rows.end + 1);
            rows.end += 1;
        }
        if columns.start > 0 {
            columns.start -= 1;
            add(columns.start..columns.start + 1, rows.clone());
        }
        if rows.start > 0 {
            rows.start -= 1;
            add(columns.clone(), rows.start..rows.start + 1);
        }
        if columns.end < width {
            add(columns.end..columns.end + 1, rows.clone());
            columns.end += 1;
        }
    }
}

/// The number of values of each variable of a shape, given those of a node's columns.
pub fn variable_sizes(shape: Shape, columns: Quad<u32>) -> Vec<u32> {
    [columns[Side::North as usize], columns[Side::West as usize]].repeat(shape.variables() as usize / 2)
}
