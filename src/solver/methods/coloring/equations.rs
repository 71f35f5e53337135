//! The search for weights of one period on one part of a region.
//!
//! The weights are the unknowns, and the equations say that all tiles of a cell gain the same. Under any solution the total
//! gain does not depend on the tiling, so the solution refutes the region unless that total is zero.
//!
//! A cell with an open side often spoils these equations, since it can let any colour out. So they are first solved for the
//! closed cells alone. A solution over the integers still refutes the region if the total stays above or below zero
//! whatever the open cells hold. Only if that fails do the open cells add their equations.

use std::ops::Range;

use super::decomposition::{Block, Decomposition};
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::model::{Group, GroupError, ProofWriter, Task, Unknown};
use crate::solver::turn::Turn;
use crate::wang::{Color, Side, Tile};

const TICKS_PER_COUNT: Ticks = 25;
const TICKS_PER_CLASS: Ticks = 80;
const TICKS_PER_CANDIDATE: Ticks = 6;
const TICKS_PER_GAIN: Ticks = 30;

/// A position within the period.
type Place = (u8, u8);

/// Cells that allow the same tiles, with the same gains. Classes are taken in the order of these fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Class {
    is_open: bool,
    /// Inner cells come first, since their equations leave little for the others to add.
    is_on_boundary: bool,
    place: Place,
    /// The column of the position to the east, and the row of that to the south.
    next: Place,
    kind: u32,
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
struct GainRange {
    generator: Unknown,
    /// The least and greatest that a tile of the current class gains over the first.
    of_class: [i64; 2],
    total: [i128; 2],
}

/// The weights on a tile's sides, each with its sign.
type Gain = [Option<(Unknown, i64)>; 4];

#[derive(Debug)]
pub struct Equations<'a> {
    task: Task<'a>,
    period: (u32, u32),
    /// The colours of north and west edges that weigh nothing. Adding a constant to all weights of an
    /// edge changes no total, so the weight of one colour may be fixed at 0.
    weightless: [Color; 2],
    stage: Stage,
    /// The blocks that are still to be counted.
    uncounted: Range<usize>,
    counts: ClaimedMap<Class, u64>,
    /// With the number of cells of each. The closed ones come first.
    classes: ClaimedVec<(Class, u64)>,
    closed_classes: usize,
    /// The gain of the first tile of each class that was reached.
    first_gains: ClaimedVec<Gain>,
    /// The current class, and its next candidate for a tile.
    cursor: (usize, usize),
    ranges: ClaimedVec<GainRange>,
    unknowns: ClaimedMap<(Place, Side, Color), Unknown>,
    group: Group,
}

impl<'a> Equations<'a> {
    pub fn new(task: Task<'a>, blocks: Range<usize>, period: u32, weightless: [Color; 2]) -> Self {
        Self {
            task,
            period: (period.min(task.region.width()), period.min(task.region.height())),
            weightless,
            stage: Stage::Counting,
            uncounted: blocks,
            counts: ClaimedMap::new(task.memory),
            classes: ClaimedVec::new(task.memory),
            closed_classes: 0,
            first_gains: ClaimedVec::new(task.memory),
            cursor: (0, 0),
            ranges: ClaimedVec::new(task.memory),
            unknowns: ClaimedMap::new(task.memory),
            group: Group::new(task.memory),
        }
    }

    /// Whether the equations so far have a solution other than zero.
    pub fn has_solution(&self) -> bool {
        self.group.orders().iter().any(|&order| order != 1)
    }

    /// Counts one block, or takes one tile, or ends a stage.
    pub fn step(&mut self, decomposition: &Decomposition, turn: &mut Turn<'_>) -> Result<Progress, Reason> {
        if self.stage == Stage::Counting {
            match self.uncounted.next() {
                Some(block) => self.count(&decomposition.blocks[block], decomposition, turn)?,
                None => self.list_classes(turn)?,
            }
            return Ok(Progress::Working);
        }
        let end = if self.stage == Stage::Closed { self.closed_classes } else { self.classes.len() };
        if self.cursor.0 == end {
            return self.end_stage(turn);
        }
        self.take_tile(decomposition, turn).or_else(|error| match error {
            GroupError::Overflow => Ok(Progress::Failed),
            GroupError::Stopped(reason) => Err(reason),
        })
    }

    fn count(
        &mut self,
        block: &Block,
        decomposition: &Decomposition,
        turn: &mut Turn<'_>,
    ) -> Result<(), OutOfMemory> {
        // Each place of a range, the place after it, and how often it occurs.
        let places = |range: Range<u32>, period: u32, size: u32| {
            range.clone().take(period as usize).map(move |at| {
                ((at % period) as u8, ((at + 1) % size % period) as u8, (range.end - at).div_ceil(period))
            })
        };
        let (region, kind) = (self.task.region, &decomposition.kinds[block.kind as usize]);
        let (is_open, is_on_boundary) = (kind.is_open(), kind.shared != [true; 4]);
        for (y, next_y, rows) in places(block.rows.clone(), self.period.1, region.height()) {
            for (x, next_x, columns) in places(block.columns.clone(), self.period.0, region.width()) {
                let class = Class {
                    is_open,
                    is_on_boundary,
                    kind: block.kind,
                    place: (x, y),
                    next: (next_x, next_y),
                };
                *self.counts.entry(class)?.or_default() += u64::from(rows) * u64::from(columns);
                turn.charge(TICKS_PER_COUNT);
            }
        }
        Ok(())
    }

    fn list_classes(&mut self, turn: &mut Turn<'_>) -> Result<(), Reason> {
        self.classes.extend(self.counts.iter().map(|(&class, &cells)| (class, cells)))?;
        turn.spend(300 + TICKS_PER_CLASS * self.classes.len() as Ticks)?;
        self.classes.sort_unstable_by_key(|&(class, _)| class);
        self.closed_classes = self.classes.partition_point(|(class, _)| !class.is_open);
        self.stage = Stage::Closed;
        Ok(())
    }

    /// Takes the next candidate of the current class, or moves on to the next class.
    fn take_tile(
        &mut self,
        decomposition: &Decomposition,
        turn: &mut Turn<'_>,
    ) -> Result<Progress, GroupError> {
        let ((index, candidate), tiles) = (self.cursor, self.task.tiles.tiles());
        let (class, cells) = self.classes[index];
        let kind = &decomposition.kinds[class.kind as usize];
        turn.charge(TICKS_PER_CANDIDATE);
        if candidate == kind.candidates(tiles) {
            for GainRange { of_class, total, .. } in &mut self.ranges {
                *total = [0, 1].map(|end| total[end] + i128::from(cells) * i128::from(of_class[end]));
                *of_class = [0; 2];
            }
            self.cursor = (index + 1, 0);
            // A cell without any tile is left to the other methods, which refute it at once.
            return Ok(if index < self.first_gains.len() { Progress::Working } else { Progress::Failed });
        }
        self.cursor.1 += 1;
        let Some(tile) = kind.tile(tiles, candidate) else { return Ok(Progress::Working) };
        turn.charge(TICKS_PER_GAIN);
        let gain = self.gain(class, kind.shared, tile, turn)?;
        let Some(&first) = self.first_gains.get(index) else {
            self.first_gains.push(gain)?;
            return Ok(Progress::Working);
        };
        let loss = first.into_iter().flatten().map(|(unknown, sign)| (unknown, -sign));
        let excess = gain.into_iter().flatten().chain(loss);
        if self.stage != Stage::Bounding {
            return self.group.relate(excess, turn).map(|()| Progress::Working);
        }
        for GainRange { generator, of_class: [least, greatest], .. } in &mut self.ranges {
            let excess =
                excess.clone().map(|(unknown, sign)| sign * self.group.value(unknown, *generator)).sum();
            (*least, *greatest) = ((*least).min(excess), (*greatest).max(excess));
            turn.charge(TICKS_PER_GAIN);
        }
        Ok(Progress::Working)
    }

    fn gain(
        &mut self,
        Class { place, next, .. }: Class,
        shared: [bool; 4],
        tile: Tile,
        turn: &mut Turn<'_>,
    ) -> Result<Gain, OutOfMemory> {
        let mut gain = [None; 4];
        for side in Side::ALL {
            // An east or south edge is the west or north edge of the neighbour.
            let (place, named, sign) = match side {
                Side::North | Side::West => (place, side, -1),
                Side::East => ((next.0, place.1), Side::West, 1),
                Side::South => ((place.0, next.1), Side::North, 1),
            };
            let color = tile[side as usize];
            if shared[side as usize] && color != self.weightless[usize::from(named == Side::West)] {
                let unknown = self.group.unknown_named((place, named, color), &mut self.unknowns, turn)?;
                gain[side as usize] = Some((unknown, sign));
            }
        }
        Ok(gain)
    }

    fn end_stage(&mut self, turn: &mut Turn<'_>) -> Result<Progress, Reason> {
        if self.stage == Stage::Closed && self.closed_classes < self.classes.len() {
            let free = self.group.free_generators().take(self.task.tuning.coloring.most_inequalities);
            self.ranges.extend(free.map(|generator| GainRange {
                generator,
                of_class: [0; 2],
                total: [0; 2],
            }))?;
            self.stage = if self.ranges.is_empty() { Stage::Open } else { Stage::Bounding };
            return Ok(Progress::Working);
        }
        let totals = self.totals(turn)?;
        if self.stage != Stage::Bounding {
            let mut solutions = (0..).zip(totals.iter().copied()).zip(self.group.orders());
            let unbalanced = solutions
                .find(|&((_, total), &order)| total != 0 && (order == 0 || total % i128::from(order) != 0));
            return Ok(unbalanced.map_or(Progress::Failed, |((generator, total), _)| {
                Progress::Found(Argument { generator, sign: total.signum() as i64 })
            }));
        }
        for GainRange { generator, total: [least, greatest], .. } in self.ranges.drain(..) {
            let total = totals[generator as usize];
            if total + least > 0 || total + greatest < 0 {
                return Ok(Progress::Found(Argument { generator, sign: total.signum() as i64 }));
            }
        }
        (self.stage, self.cursor) = (Stage::Open, (self.closed_classes, 0));
        Ok(Progress::Working)
    }

    /// Each solution's total gain if every cell holds its first tile.
    fn totals(&self, turn: &mut Turn<'_>) -> Result<ClaimedVec<i128>, Reason> {
        let mut totals = ClaimedVec::filled(0, self.group.orders().len(), self.task.memory)?;
        turn.spend(200 + 5 * totals.len() as Ticks)?;
        for (&(_, cells), gain) in self.classes.iter().zip(&self.first_gains) {
            for &(unknown, sign) in gain.iter().flatten() {
                turn.spend(5 + 2 * self.group.values(unknown).len() as Ticks)?;
                for &(generator, value) in self.group.values(unknown) {
                    totals[generator as usize] += i128::from(cells) * i128::from(sign * value);
                }
            }
        }
        Ok(totals)
    }

    /// Adds the weights of an argument to a proof.
    pub fn write(
        &self,
        Argument { generator, sign }: Argument,
        proof: &mut ProofWriter,
    ) -> Result<(), OutOfMemory> {
        proof.with_room(0)?.weights(
            self.group.orders()[generator as usize].unsigned_abs(),
            self.period.0,
            self.period.1,
        );
        let weights =
            self.unknowns.iter().map(|(&edge, &unknown)| (edge, self.group.value(unknown, generator)));
        let mut weights = ClaimedVec::collect(weights.filter(|&(_, weight)| weight != 0), self.task.memory)?;
        weights.sort_unstable();
        for &(((x, y), side, color), weight) in &weights {
            proof.with_room(0)?.weight(x.into(), y.into(), side, color, sign * weight);
        }
        Ok(())
    }
}
