//! The piecewise affine map that a machine applies to the mean value of a line's colours.

use std::ops::RangeInclusive;

use super::machine::{Machine, Multiplier, Transition};
use crate::collections::{ClaimedLists, ClaimedVec};
use crate::limits::{Memory, OutOfMemory, Reason, Ticks};
use crate::solver::turn::Turn;

/// One piece of the map: a multiplier, with only those of its tiles under which a certain next multiplier has a tile.
#[derive(Debug)]
pub struct Piece {
    pub multiplier: usize,
    next_multiplier: usize,
    /// The means of the north colours of its endless lines.
    domain: RangeInclusive<f64>,
    /// The tiles that leave each state.
    pub leaving: ClaimedLists<Transition>,
}

/// A line of an orbit.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// An index into [`Map::pieces`].
    pub piece: usize,
    /// The mean value of its north colours.
    pub mean: f64,
}

#[derive(Debug)]
pub struct Map {
    pub machine: Machine,
    pub pieces: Vec<Piece>,
    /// How many further lines must be possible after one that is chosen.
    look_ahead: u32,
}

impl Map {
    pub fn new(
        machine: Machine,
        look_ahead: u32,
        memory: &Memory,
        turn: &mut Turn<'_>,
    ) -> Result<Self, Reason> {
        let count = machine.multipliers.len();
        let pairs = (0..count).flat_map(|upper| (0..count).map(move |lower| (upper, lower)));
        let mut pieces = Vec::new();
        for (upper, lower) in pairs {
            pieces.extend(Piece::new(&machine, upper, lower, memory, turn)?);
        }
        Ok(Self { machine, pieces, look_ahead })
    }

    pub fn multiplier(&self, point: Point) -> &Multiplier {
        &self.machine.multipliers[self.pieces[point.piece].multiplier]
    }

    /// One of a sequence of first lines, spread evenly over the domains.
    pub fn start(&self, number: usize) -> Option<Point> {
        let piece = number.checked_rem(self.pieces.len())?;
        let (low, high) = self.pieces[piece].domain.clone().into_inner();
        let share = ((number + 1) as f64 * std::f64::consts::GOLDEN_RATIO).fract();
        Some(Point { piece, mean: low + share * (high - low) })
    }

    /// The line under this one, unless the orbit would leave the domains within the look-ahead.
    pub fn next(&self, point: Point, turn: &mut Turn<'_>) -> Option<Point> {
        self.next_surviving(point, self.look_ahead, turn)
    }

    fn next_surviving(&self, point: Point, lines: u32, turn: &mut Turn<'_>) -> Option<Point> {
        turn.charge(10 + 2 * self.pieces.len() as Ticks);
        let Multiplier { factor, offset, .. } = self.multiplier(point);
        let (mean, multiplier) = (factor * point.mean + offset, self.pieces[point.piece].next_multiplier);
        let fits = |piece: &Piece| piece.multiplier == multiplier && piece.domain.contains(&mean);
        let mut points = (0..self.pieces.len())
            .filter(|&piece| fits(&self.pieces[piece]))
            .map(|piece| Point { piece, mean });
        points.find(|&next| lines == 0 || self.next_surviving(next, lines - 1, turn).is_some())
    }
}

impl Piece {
    /// `None` if the tiles that are kept make no endless line.
    fn new(
        machine: &Machine,
        multiplier: usize,
        next_multiplier: usize,
        memory: &Memory,
        turn: &mut Turn<'_>,
    ) -> Result<Option<Self>, Reason> {
        let (upper, lower) = (&machine.multipliers[multiplier], &machine.multipliers[next_multiplier]);
        let (states, mut leaving) = (upper.carries.len(), ClaimedLists::empty(upper.carries.len(), memory)?);
        let ticks_per_transition = 60 + 4 * states + lower.transitions.len() / 2;
        turn.spend((300 + upper.transitions.len() * ticks_per_transition) as Ticks)?;
        for &transition in &upper.transitions {
            if lower.transitions.iter().any(|below| below.north == transition.south) {
                leaving.push(transition.west.into(), transition)?;
            }
        }
        let greatest_mean = |sign: f64| {
            let arcs = leaving
                .iter()
                .flatten()
                .map(|arc| (arc.west.into(), arc.east.into(), sign * machine.values[&arc.north]));
            greatest_cycle_mean(states, &arcs.collect::<Vec<_>>(), memory)
        };
        let domain = greatest_mean(-1.0)?.zip(greatest_mean(1.0)?).map(|(negated, most)| -negated..=most);
        Ok(domain.map(|domain| Self { multiplier, next_multiplier, domain, leaving }))
    }
}

/// The greatest mean weight of a cycle, by Karp's formula (1978). An arc is its source, target and weight.
fn greatest_cycle_mean(
    vertices: usize,
    arcs: &[(usize, usize, f64)],
    memory: &Memory,
) -> Result<Option<f64>, OutOfMemory> {
    // The weight of the heaviest walk of each length to each vertex.
    let mut heaviest = ClaimedVec::filled(f64::NEG_INFINITY, (vertices + 1) * vertices, memory)?;
    let at = |length: usize, vertex: usize| length * vertices + vertex;
    heaviest[..vertices].fill(0.0);
    for length in 0..vertices {
        for &(source, target, weight) in arcs {
            let longer = at(length + 1, target);
            heaviest[longer] = heaviest[longer].max(heaviest[at(length, source)] + weight);
        }
    }
    let bound = |vertex: usize| {
        let mean_after = |length: usize| {
            (heaviest[at(vertices, vertex)] - heaviest[at(length, vertex)]) / (vertices - length) as f64
        };
        (0..vertices).map(mean_after).fold(f64::INFINITY, f64::min)
    };
    Ok((0..vertices).filter(|&vertex| heaviest[at(vertices, vertex)].is_finite()).map(bound).reduce(f64::max))
}
