//! The search for weights of one period on one part of a region.
//!
//! The weights are unknowns, and all tiles of a cell must gain the same. Every solution of these
//! equations fixes the total gain, and refutes the region unless that is zero.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::census::{Block, Census};
use crate::limits::Ticks;
use crate::solver::Proof;
use crate::solver::model::Task;
use crate::solver::model::{Group, Overflow, Unknown};
use crate::wang::{Color, Side, Tile};

/// The most solutions that are tried as inequalities.
const MOST_INEQUALITIES: usize = 8;

/// A position within the period.
type Place = (u8, u8);

/// Cells that allow the same tiles, with the same gains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Class {
    kind: u32,
    place: Place,
    /// The column of the position to the east, and the row of that to the south.
    next: Place,
}

/// A solution for which the gains cannot add up to zero.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    generator: Unknown,
    sign: i64,
}

#[derive(Debug)]
pub enum Progress {
    Working,
    Found(Argument),
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// Counts the cells of each class.
    Counting,
    /// Equates the gains in each class without an open side.
    Closed,
    /// Finds how far the open classes can move the total of each solution so far.
    Bounding,
    /// Equates the gains in the open classes too.
    Open,
}

/// The range of one solution's total gain, less the gains of each class's first tile.
#[derive(Clone, Copy, Debug)]
struct Slack {
    generator: Unknown,
    /// The least and greatest that a tile of the current class gains over the first.
    of_class: [i64; 2],
    total: [i128; 2],
}

/// The weights on a tile's sides, each with its sign.
type Gain = [Option<(Unknown, i64)>; 4];

#[derive(Debug)]
pub struct Attempt<'a> {
    task: Task<'a>,
    period: (u32, u32),
    /// The colours of north and west edges that weigh nothing. Adding a constant to all weights of an
    /// edge changes no total, so one colour is ours to fix.
    weightless: [Color; 2],
    stage: Stage,
    uncounted: Range<usize>,
    counts: FxHashMap<Class, u64>,
    /// With the number of cells of each. The closed ones come first.
    classes: Vec<(Class, u64)>,
    closed_classes: usize,
    /// The gain of the first tile of each class that was reached.
    first_gains: Vec<Gain>,
    /// The current class, and its next candidate for a tile.
    cursor: (usize, usize),
    slacks: Vec<Slack>,
    unknowns: FxHashMap<(Place, Side, Color), Unknown>,
    group: Group,
}

impl<'a> Attempt<'a> {
    pub fn new(task: Task<'a>, blocks: Range<usize>, period: u32, weightless: [Color; 2]) -> Self {
        Self {
            task,
            period: (period.min(task.region.width()), period.min(task.region.height())),
            weightless,
            stage: Stage::Counting,
            uncounted: blocks,
            counts: FxHashMap::default(),
            classes: Vec::new(),
            closed_classes: 0,
            first_gains: Vec::new(),
            cursor: (0, 0),
            slacks: Vec::new(),
            unknowns: FxHashMap::default(),
            group: Group::default(),
        }
    }

    /// At least the memory in use.
    pub fn bytes(&self) -> u64 {
        self.group.bytes() + (256 * self.counts.len() + 48 * self.unknowns.len()) as u64
    }

    /// Whether the equations so far have a solution other than zero.
    pub fn has_solution(&self) -> bool {
        self.group.orders().iter().any(|&order| order != 1)
    }

    /// Does a little, and adds the work to `ticks`.
    pub fn step(&mut self, census: &Census, ticks: &mut Ticks) -> Progress {
        if self.stage == Stage::Counting {
            match self.uncounted.next() {
                Some(block) => self.count(&census.blocks[block], ticks),
                None => self.list_classes(census, ticks),
            }
            return Progress::Working;
        }
        let end = if self.stage == Stage::Closed { self.closed_classes } else { self.classes.len() };
        if self.cursor.0 == end {
            return self.end_stage(ticks);
        }
        let progress = self.take_tile(census, ticks).unwrap_or(Progress::Failed);
        *ticks += self.group.take_ticks();
        progress
    }

    fn count(&mut self, block: &Block, ticks: &mut Ticks) {
        // Each place of a range, the place after it, and how often it occurs.
        let places = |range: Range<u32>, period: u32, size: u32| {
            range.clone().take(period as usize).map(move |at| {
                ((at % period) as u8, ((at + 1) % size % period) as u8, (range.end - at).div_ceil(period))
            })
        };
        let region = self.task.region;
        for (y, next_y, rows) in places(block.rows.clone(), self.period.1, region.height()) {
            for (x, next_x, columns) in places(block.columns.clone(), self.period.0, region.width()) {
                let class = Class { kind: block.kind, place: (x, y), next: (next_x, next_y) };
                *self.counts.entry(class).or_default() += u64::from(rows) * u64::from(columns);
                *ticks += 25;
            }
        }
    }

    fn list_classes(&mut self, census: &Census, ticks: &mut Ticks) {
        let kind = |class: &Class| &census.kinds[class.kind as usize];
        self.classes = self.counts.iter().map(|(&class, &cells)| (class, cells)).collect();
        // Inner cells come first, since their equations leave little for the others to add.
        self.classes.sort_by_cached_key(|(class, _)| {
            (kind(class).is_open(), kind(class).shared != [true; 4], class.place, class.next, class.kind)
        });
        self.closed_classes = self.classes.partition_point(|(class, _)| !kind(class).is_open());
        self.stage = Stage::Closed;
        *ticks += 300 + 80 * self.classes.len() as Ticks;
    }

    /// Takes the next candidate of the current class, or moves on to the next class.
    fn take_tile(&mut self, census: &Census, ticks: &mut Ticks) -> Result<Progress, Overflow> {
        let ((index, candidate), tiles) = (self.cursor, self.task.tiles.tiles());
        let (class, cells) = self.classes[index];
        let kind = &census.kinds[class.kind as usize];
        *ticks += 6;
        if candidate == kind.candidates(tiles) {
            for Slack { of_class, total, .. } in &mut self.slacks {
                *total = [0, 1].map(|end| total[end] + i128::from(cells) * i128::from(of_class[end]));
                *of_class = [0; 2];
            }
            self.cursor = (index + 1, 0);
            // A cell without a tile is plain to any search.
            return Ok(if index < self.first_gains.len() { Progress::Working } else { Progress::Failed });
        }
        self.cursor.1 += 1;
        let Some(tile) = kind.tile(tiles, candidate) else { return Ok(Progress::Working) };
        *ticks += 30;
        let gain = self.gain(class, kind.shared, tile);
        let Some(&first) = self.first_gains.get(index) else {
            self.first_gains.push(gain);
            return Ok(Progress::Working);
        };
        let loss = first.into_iter().flatten().map(|(unknown, sign)| (unknown, -sign));
        let excess = gain.into_iter().flatten().chain(loss);
        if self.stage != Stage::Bounding {
            return self.group.relate(excess).map(|()| Progress::Working);
        }
        for Slack { generator, of_class: [least, greatest], .. } in &mut self.slacks {
            let excess =
                excess.clone().map(|(unknown, sign)| sign * self.group.value(unknown, *generator)).sum();
            (*least, *greatest) = ((*least).min(excess), (*greatest).max(excess));
            *ticks += 30;
        }
        Ok(Progress::Working)
    }

    fn gain(&mut self, Class { place, next, .. }: Class, shared: [bool; 4], tile: Tile) -> Gain {
        Side::ALL.map(|side| {
            // An east or south edge is the west or north edge of the neighbour.
            let (place, named, sign) = match side {
                Side::North | Side::West => (place, side, -1),
                Side::East => ((next.0, place.1), Side::West, 1),
                Side::South => ((place.0, next.1), Side::North, 1),
            };
            let color = tile[side as usize];
            let weighs = shared[side as usize] && color != self.weightless[usize::from(named == Side::West)];
            let key = (place, named, color);
            weighs.then(|| (*self.unknowns.entry(key).or_insert_with(|| self.group.unknown()), sign))
        })
    }

    fn end_stage(&mut self, ticks: &mut Ticks) -> Progress {
        if self.stage == Stage::Closed && self.closed_classes < self.classes.len() {
            let free = self.group.free_generators().take(MOST_INEQUALITIES);
            self.slacks =
                free.map(|generator| Slack { generator, of_class: [0; 2], total: [0; 2] }).collect();
            self.stage = if self.slacks.is_empty() { Stage::Open } else { Stage::Bounding };
            return Progress::Working;
        }
        let totals = self.totals(ticks);
        if self.stage != Stage::Bounding {
            let mut solutions = (0..).zip(totals).zip(self.group.orders());
            let unbalanced = solutions
                .find(|&((_, total), &order)| total != 0 && (order == 0 || total % i128::from(order) != 0));
            return unbalanced.map_or(Progress::Failed, |((generator, total), _)| {
                Progress::Found(Argument { generator, sign: total.signum() as i64 })
            });
        }
        for Slack { generator, total: [least, greatest], .. } in self.slacks.drain(..) {
            let total = totals[generator as usize];
            if total + least > 0 || total + greatest < 0 {
                return Progress::Found(Argument { generator, sign: total.signum() as i64 });
            }
        }
        (self.stage, self.cursor) = (Stage::Open, (self.closed_classes, 0));
        Progress::Working
    }

    /// Each solution's total gain if every cell holds its first tile.
    fn totals(&self, ticks: &mut Ticks) -> Vec<i128> {
        let mut totals = vec![0; self.group.orders().len()];
        *ticks += 200 + 5 * totals.len() as Ticks;
        for (&(_, cells), gain) in self.classes.iter().zip(&self.first_gains) {
            for &(unknown, sign) in gain.iter().flatten() {
                *ticks += 5 + 2 * self.group.values(unknown).len() as Ticks;
                for &(generator, value) in self.group.values(unknown) {
                    totals[generator as usize] += i128::from(cells) * i128::from(sign * value);
                }
            }
        }
        totals
    }

    /// Adds the weights of an argument to a proof.
    pub fn write(&self, Argument { generator, sign }: Argument, proof: &mut Proof) {
        proof.weights(self.group.orders()[generator as usize].unsigned_abs(), self.period.0, self.period.1);
        let mut weights: Vec<_> = self
            .unknowns
            .iter()
            .map(|(&edge, &unknown)| (edge, self.group.value(unknown, generator)))
            .collect();
        weights.retain(|&(_, weight)| weight != 0);
        weights.sort_unstable();
        for (((x, y), side, color), weight) in weights {
            proof.weight(x.into(), y.into(), side, color, sign * weight);
        }
    }
}
