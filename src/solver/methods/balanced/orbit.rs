//! The piecewise affine map that a machine applies to the mean value of a line's colours.

use std::ops::RangeInclusive;

use super::machine::{Machine, Multiplier, Transition};
use crate::limits::Ticks;

/// How many further lines must be possible after one that is chosen.
const LOOKAHEAD: u32 = 3;

/// A multiplier, kept to the tiles that a certain other one can lie under.
#[derive(Debug)]
pub struct Piece {
    pub multiplier: usize,
    next_multiplier: usize,
    /// The means of the north colours of its endless lines.
    domain: RangeInclusive<f64>,
    /// The tiles that leave each state.
    pub leaving: Vec<Vec<Transition>>,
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
}

impl Map {
    pub fn new(machine: Machine, ticks: &mut Ticks) -> Self {
        let count = machine.multipliers.len();
        let pairs = (0..count).flat_map(|upper| (0..count).map(move |lower| (upper, lower)));
        let pieces = pairs.filter_map(|(upper, lower)| Piece::new(&machine, upper, lower, ticks)).collect();
        Self { machine, pieces }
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

    /// The line under this one, unless the orbit is about to die.
    pub fn next(&self, point: Point, ticks: &mut Ticks) -> Option<Point> {
        self.next_surviving(point, LOOKAHEAD, ticks)
    }

    fn next_surviving(&self, point: Point, lines: u32, ticks: &mut Ticks) -> Option<Point> {
        *ticks += 10 + 2 * self.pieces.len() as Ticks;
        let Multiplier { factor, offset, .. } = self.multiplier(point);
        let (mean, multiplier) = (factor * point.mean + offset, self.pieces[point.piece].next_multiplier);
        let fits = |piece: &Piece| piece.multiplier == multiplier && piece.domain.contains(&mean);
        let mut points = (0..self.pieces.len())
            .filter(|&piece| fits(&self.pieces[piece]))
            .map(|piece| Point { piece, mean });
        points.find(|&next| lines == 0 || self.next_surviving(next, lines - 1, ticks).is_some())
    }
}

impl Piece {
    fn new(machine: &Machine, multiplier: usize, next_multiplier: usize, ticks: &mut Ticks) -> Option<Self> {
        let (upper, lower) = (&machine.multipliers[multiplier], &machine.multipliers[next_multiplier]);
        let (states, mut leaving) = (upper.carries.len(), vec![Vec::new(); upper.carries.len()]);
        *ticks += (300 + upper.transitions.len() * (60 + 4 * states + lower.transitions.len() / 2)) as Ticks;
        for &transition in &upper.transitions {
            if lower.transitions.iter().any(|below| below.north == transition.south) {
                leaving[usize::from(transition.west)].push(transition);
            }
        }
        let greatest_mean = |sign: f64| {
            let arcs = leaving
                .iter()
                .flatten()
                .map(|arc| (arc.west.into(), arc.east.into(), sign * machine.values[&arc.north]));
            greatest_cycle_mean(states, &arcs.collect::<Vec<_>>())
        };
        let domain = -greatest_mean(-1.0)?..=greatest_mean(1.0)?;
        Some(Self { multiplier, next_multiplier, domain, leaving })
    }
}

/// The greatest mean weight of a cycle, by Karp's formula. An arc is its source, target and weight.
fn greatest_cycle_mean(vertices: usize, arcs: &[(usize, usize, f64)]) -> Option<f64> {
    // The heaviest walk of each length to each vertex.
    let mut heaviest = vec![vec![0.0; vertices]];
    for length in 0..vertices {
        let mut longer = vec![f64::NEG_INFINITY; vertices];
        for &(source, target, weight) in arcs {
            longer[target] = longer[target].max(heaviest[length][source] + weight);
        }
        heaviest.push(longer);
    }
    let bound = |vertex: usize| {
        let mean_after = |length: usize| {
            (heaviest[vertices][vertex] - heaviest[length][vertex]) / (vertices - length) as f64
        };
        (0..vertices).map(mean_after).fold(f64::INFINITY, f64::min)
    };
    (0..vertices).filter(|&vertex| heaviest[vertices][vertex].is_finite()).map(bound).reduce(f64::max)
}
