//! Lines whose colours are balanced words.
//!
//! The *error* at an edge is the sum of the colours' values up to it, less what the line's mean would give. A word is
//! balanced if its errors stay small. A tile turns the error e at its north-east corner into factor × e + carry at its
//! south-east corner. Always taking the tile that leaves the least error keeps every word balanced, which is Kari's
//! construction.

use std::sync::Arc;

use super::machine::Transition;
use super::orbit::{Map, Point};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory, Ticks};
use crate::solver::turn::Turn;
use crate::wang::{Color, TileId};

/// The most cells that are tiled at a time.
const STRETCH: usize = 256;
pub const TICKS_PER_CELL: Ticks = 7;
const TICKS_PER_STRETCH: Ticks = 20;
const TICKS_PER_COLOR: Ticks = 5;

/// The south side of a cell in the last line that has reached it.
#[derive(Clone, Copy, Debug)]
struct Edge {
    color: Color,
    /// The error at its east end.
    error: f64,
}

#[derive(Debug)]
pub struct Words {
    pub map: Arc<Map>,
    point: Point,
    length: usize,
    /// The lines that are not done, and the next cell of the first of them.
    lines: usize,
    position: usize,
    /// The state at the west side of that cell.
    state: usize,
    /// The error at the west end of the line.
    first_error: f64,
    /// The error at the east end of the first word, as far as it is made up.
    north_error: f64,
    edges: ClaimedVec<Edge>,
    stretch: Vec<TileId>,
}

impl Words {
    pub fn new(
        map: Arc<Map>,
        point: Point,
        (length, lines): (usize, usize),
        memory: &Memory,
    ) -> Result<Self, OutOfMemory> {
        let (edges, stretch) = (ClaimedVec::with_capacity(length, memory)?, Vec::with_capacity(STRETCH));
        Ok(Self {
            map,
            point,
            length,
            lines,
            position: 0,
            state: 0,
            first_error: 0.0,
            north_error: 0.0,
            edges,
            stretch,
        })
    }

    pub fn cells_left(&self) -> u64 {
        (self.lines * self.length - self.position) as u64
    }

    /// The tiles of the next few cells, or `None` if the lines cannot go on.
    pub fn next_stretch(&mut self, turn: &mut Turn<'_>) -> Option<&[TileId]> {
        let end = self.length.min(self.position + STRETCH);
        turn.charge(TICKS_PER_STRETCH + (end - self.position) as Ticks * TICKS_PER_CELL);
        self.extend_first_word(end, turn)?;
        let (multiplier, leaving) =
            (self.map.multiplier(self.point), &self.map.pieces[self.point.piece].leaving);
        let error_below = |error: f64, state: usize| multiplier.factor * error + multiplier.carries[state];
        if self.position == 0 {
            self.state = nearest_zero(0..leaving.len(), |state| error_below(self.first_error, state))?;
            self.first_error = error_below(self.first_error, self.state);
        }
        self.stretch.clear();
        for edge in &mut self.edges[self.position..end] {
            let fitting = leaving[self.state].iter().filter(|transition| transition.north == edge.color);
            let chosen = nearest_zero(fitting, |transition| error_below(edge.error, transition.east.into()))?;
            self.state = chosen.east.into();
            *edge = Edge { color: chosen.south, error: error_below(edge.error, self.state) };
            self.stretch.push(chosen.tile);
        }
        self.position = end;
        if end == self.length {
            (self.lines, self.position) = (self.lines - 1, 0);
            self.point = self.map.next(self.point, turn)?;
        }
        Some(&self.stretch)
    }

    /// Makes up the north colours of the first line, as far as `end`.
    fn extend_first_word(&mut self, end: usize, turn: &mut Turn<'_>) -> Option<()> {
        if self.edges.len() >= end {
            return Some(());
        }
        let transitions = self.map.pieces[self.point.piece].leaving.iter().flatten();
        let mut colors: Vec<Color> = transitions.map(|&Transition { north, .. }| north).collect();
        colors.sort_unstable();
        colors.dedup();
        while self.edges.len() < end {
            let after = |color: Color| self.north_error + self.map.machine.values[&color] - self.point.mean;
            let color = nearest_zero(colors.iter().copied(), after)?;
            self.north_error = after(color);
            self.edges.push_reserved(Edge { color, error: self.north_error });
            turn.charge(TICKS_PER_COLOR * colors.len() as Ticks);
        }
        Some(())
    }
}

#[inline]
fn nearest_zero<T: Copy>(mut choices: impl Iterator<Item = T>, value: impl Fn(T) -> f64) -> Option<T> {
    let first = choices.next()?;
    Some(choices.fold(first, |best, other| if value(other).abs() < value(best).abs() { other } else { best }))
}
