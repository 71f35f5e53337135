//! Where the nodes and variables of a grid stand, and the orders in which to decide them.

use std::sync::Arc;

use super::period::Axis;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::solver::cdcl::{NodeId, Quad, Sequence, Var};
use crate::solver::model::{Window, axis_of};
use crate::wang::{Region, Side};

/// The two axes of a grid. Its places are nodes, numbered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub x: Axis,
    pub y: Axis,
}

/// The number of ways to scan a grid: along either axis, from each corner.
pub const SCANS: u64 = 8;

impl Shape {
    pub fn whole(region: &Region) -> Self {
        Self::of_window(region, Window::whole(region))
    }

    /// A window wraps where it spans a wrapped axis.
    pub fn of_window(region: &Region, Window { width, height, .. }: Window) -> Self {
        Self {
            x: Axis::whole(width, region.wrap().x && width == region.width()),
            y: Axis::whole(height, region.wrap().y && height == region.height()),
        }
    }

    pub fn rectangle(columns: u32, rows: u32) -> Self {
        Self { x: Axis::whole(columns, false), y: Axis::whole(rows, false) }
    }

    /// Whether it has a place for each position.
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

    #[inline]
    pub fn place_of_node(self, node: NodeId) -> (u32, u32) {
        (node % self.x.size(), node / self.x.size())
    }

    /// Each place has two variables, for its north and its west side. So has a last row and column beyond the grid,
    /// for the south and east sides. Some of those belong to no node.
    pub fn variables(self) -> u64 {
        2 * (u64::from(self.x.size()) + 1) * (u64::from(self.y.size()) + 1)
    }

    #[inline]
    fn variable(self, x: u32, y: u32, side: Side) -> Var {
        2 * (y * (self.x.size() + 1) + x) + axis_of(side) as Var
    }

    /// The place that has a variable on its north or west side.
    #[inline]
    pub fn place_of_variable(self, var: Var) -> (u32, u32, Side) {
        let (point, side) = (var / 2, if var.is_multiple_of(2) { Side::North } else { Side::West });
        (point % (self.x.size() + 1), point / (self.x.size() + 1), side)
    }

    /// A shared variable's counterpart so many places further east and south, round the rings.
    pub fn shifted(self, var: Var, (right, down): (u32, u32)) -> Var {
        let (x, y, side) = self.place_of_variable(var);
        self.variable((x + right) % self.x.size(), (y + down) % self.y.size(), side)
    }

    /// The variables on the sides of a place, from north to west.
    #[inline]
    pub fn scope(self, x: u32, y: u32) -> Quad<Var> {
        // On a ring of one place both sides keep a variable of their own, since a node's variables must be distinct.
        // Such a node is restricted to the tiles that match themselves.
        let after = |axis: Axis, place: u32| {
            if place + 1 == axis.size() && axis.is_ring() && place > 0 { 0 } else { place + 1 }
        };
        [
            self.variable(x, y, Side::North),
            self.variable(after(self.x, x), y, Side::West),
            self.variable(x, after(self.y, y), Side::North),
            self.variable(x, y, Side::West),
        ]
    }

    /// Whether a tile with these colours or values fits itself wherever a place is its own neighbour.
    pub fn allows<T: PartialEq>(self, [north, east, south, west]: [T; 4]) -> bool {
        (!self.x.is_thin() || east == west) && (!self.y.is_thin() || north == south)
    }

    /// One of the [`SCANS`]. The first four have the shorter lines, which lose less when one is taken back.
    pub fn scan(self, number: u64) -> Sequence {
        self.scan_of(Window { x: 0, y: 0, width: self.x.size(), height: self.y.size() }, number)
    }

    /// A [scan](Self::scan) of only some of its places.
    pub fn scan_of(self, Window { x, y, width, height }: Window, number: u64) -> Sequence {
        let [from_south, from_east, has_long_lines] = [1, 2, 4].map(|bit| number & bit != 0);
        let first =
            self.node(if from_east { x + width - 1 } else { x }, if from_south { y + height - 1 } else { y });
        let along_x = (width, if from_east { -1 } else { 1 });
        let along_y = (height, if from_south { -1 } else { 1 } * self.x.size() as i32);
        let ((line_len, step), (lines, line_step)) =
            if (width <= height) != has_long_lines { (along_x, along_y) } else { (along_y, along_x) };
        Sequence::Scan { first, line_len, lines, step, line_step }
    }

    /// From one of the corners if the region prescribes colours, and else from the middle.
    pub fn tightest_first(
        self,
        region: &Region,
        corner: u64,
        memory: &Memory,
    ) -> Result<Sequence, OutOfMemory> {
        if region.edges().is_empty() { self.outward(memory) } else { Ok(self.scan(corner % (SCANS / 2))) }
    }

    pub fn outward(self, memory: &Memory) -> Result<Sequence, OutOfMemory> {
        let mut nodes = ClaimedVec::with_capacity(self.places() as usize, memory)?;
        centre_outward(self.x.size(), self.y.size(), |x, y| nodes.push_reserved(self.node(x, y)));
        Ok(Sequence::Listed(Arc::new(nodes)))
    }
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
