//! Weights without any period, from the linear relaxation.
//!
//! In the relaxation each cell holds a mixture of its tiles, with shares that add up to 1, and the two cells of an edge
//! have to show each colour with the same share. If no such mixtures exist, there are weights on the colours of single
//! edges that prove it (Farkas' lemma). Every cut of a flow problem is of this kind: say, twenty-one paths that have to
//! pass a gap of twenty.
//!
//! This minimises the sum of the squared violations by accelerated projected gradient descent (Beck and Teboulle,
//! *FISTA*, 2009), scaled as by Pock and Chambolle (2011). If the minimum is above zero, the violations that are left
//! are such weights. Their running mean settles long before the mixtures do, and the true weights are mostly small
//! integers. So the mean is rounded coarsely from time to time, and tried. Only that exact test counts.

use fearless_simd::{Level, dispatch};

use crate::collections::ClaimedVec;
use crate::limits::{Memory, Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::model::{Outcome, Palette, Task, Worker, axis_of};
use crate::solver::shared::Shared;
use crate::solver::turn::Turn;
use crate::wang::{Side, TileId};

/// The largest weight is rounded to one of these. Each test tries 1 and one other, in turn.
const SCALES: [f64; 6] = [2.0, 3.0, 6.0, 12.0, 60.0, (1 << 24) as f64];
/// Below this, the squared violation times the number of shares is taken to be on its way to zero. A cut that lacks
/// one path leaves more than 1.
const FEASIBLE_BELOW: f64 = 1e-4;
const TICKS_PER_SHARE_SET_UP: Ticks = 8;
/// A pass over all planes counts its work after this many entries.
const STRETCH: usize = 1 << 16;

pub(crate) struct Relaxation<'a> {
    task: Task<'a>,
    shared: &'a Shared,
    descent: Option<Descent<'a>>,
    /// The squared violation at the last iteration whose number is a power of two, and whether it had hardly fallen.
    violation: f64,
    has_levelled_off: bool,
}

/// Every array is a stack of planes with an entry for each position, and for one more row and column. The entry of an
/// edge is that of the position to its south or east, so that a step on one plane is a loop over plain slices.
struct Descent<'a> {
    task: Task<'a>,
    palette: &'a Palette,
    stride: usize,
    plane: usize,
    /// Where the plane of the sums of the cells begins among the violations.
    sums: usize,

    /// For each tile and side, the plane of its colour. The commonest colour of each axis has none, since its shares
    /// agree if all the others do.
    color_planes: ClaimedVec<[Option<usize>; 4]>,
    /// For each tile: its share, the point ahead at which the gradient is taken, and the step size, which is 0 where
    /// the cell does not allow the tile.
    shares: ClaimedVec<f64>,
    ahead: ClaimedVec<f64>,
    steps: ClaimedVec<f32>,
    /// For each colour, and last for the sum of a cell's shares: the scaled violation, its scale, and its running mean.
    violations: ClaimedVec<f64>,
    scales: ClaimedVec<f32>,
    means: ClaimedVec<f64>,
    /// Room for two planes.
    scratch: ClaimedVec<f64>,
    iterations: u64,
}

impl<'a> Relaxation<'a> {
    /// `None` if nothing is prescribed, or if a cell is its own neighbour.
    pub fn new(task: Task<'a>, shared: &'a Shared) -> Option<Self> {
        let applies = !task.region.is_free() && !task.is_thin();
        applies.then_some(Self {
            task,
            shared,
            descent: None,
            violation: f64::INFINITY,
            has_levelled_off: false,
        })
    }

    /// The number of shares, which is about the work of an iteration.
    fn size(&self) -> Ticks {
        self.task.region.positions() * (self.task.tiles.len() as Ticks + 2)
    }
}

impl<'a> Descent<'a> {
    fn new(task: Task<'a>, turn: &mut Turn<'_>) -> Result<Self, Reason> {
        let (palette, memory, stride) =
            (task.tables.palette()?, task.memory, task.region.width() as usize + 1);
        let plane = stride * (task.region.height() as usize + 1);
        let commonest = [0, 1].map(|axis| commonest_value(palette, axis));
        let plane_of = |side: usize, value: u32| {
            let skipped = commonest[side % 2];
            let first = if side % 2 == 1 { palette.sizes[0] - 1 } else { 0 };
            (value != skipped).then(|| (first + value - u32::from(value > skipped)) as usize)
        };
        let color_planes =
            palette.tuples.iter().map(|values| std::array::from_fn(|side| plane_of(side, values[side])));
        let (of_tiles, of_colors) =
            (plane * task.tiles.len(), plane * (palette.sizes[0] + palette.sizes[1] - 1) as usize);
        let mut descent = Self {
            task,
            palette,
            stride,
            plane,
            sums: of_colors - plane,
            color_planes: ClaimedVec::collect(color_planes, memory)?,
            shares: zeros(of_tiles, memory, turn)?,
            ahead: zeros(of_tiles, memory, turn)?,
            steps: zeros(of_tiles, memory, turn)?,
            violations: zeros(of_colors, memory, turn)?,
            scales: zeros(of_colors, memory, turn)?,
            means: zeros(of_colors, memory, turn)?,
            scratch: ClaimedVec::zeroed(2 * plane, memory)?,
            iterations: 0,
        };
        descent.set_scales(turn)?;
        Ok(descent)
    }

    /// The entries of a plane that cover all cells.
    fn cells(&self) -> usize {
        self.plane - self.stride - 1
    }

    /// For each side of a tile whose colour has a plane: where the edge of the first cell is, and whether its share is
    /// added or subtracted there.
    fn terms(&self, tile: usize) -> impl Iterator<Item = (usize, f64)> + use<> {
        let (planes, plane) = (self.color_planes[tile], self.plane);
        let offsets = [(0, -1.0), (1, 1.0), (self.stride, 1.0), (0, -1.0)];
        planes
            .into_iter()
            .zip(offsets)
            .filter_map(move |(color, (offset, sign))| Some((color? * plane + offset, sign)))
    }

    /// A constraint is scaled by the number of its shares, and a share's step by the number of its constraints. A step
    /// of that size can never overshoot. The shares of a cell start out equal.
    fn set_scales(&mut self, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let (Task { tiles, region, .. }, rules, sums) = (self.task, self.task.rules(turn)?, self.sums);
        let is_cell = |(x, y): (u32, u32)| !rules.at(x, y).is_hole();
        for (x, y) in (0..region.height())
            .flat_map(|y| (0..region.width()).map(move |x| (x, y)))
            .filter(|&at| is_cell(at))
        {
            turn.spend(TICKS_PER_SHARE_SET_UP * tiles.len() as Ticks)?;
            let (rule, index) = (rules.at(x, y), |(x, y): (u32, u32)| y as usize * self.stride + x as usize);
            let edges = Side::ALL.map(|side| {
                let neighbor = region.position_across(x, y, side).filter(|&at| is_cell(at))?;
                Some(index(if matches!(side, Side::North | Side::West) { (x, y) } else { neighbor }))
            });
            for (tile, &colors) in tiles.tiles().iter().enumerate() {
                if rule.allows(region, tile as TileId, colors) {
                    let constraints = (0..4)
                        .filter_map(|side| Some(self.color_planes[tile][side]? * self.plane + edges[side]?));
                    let constraints = constraints.chain([sums + index((x, y))]);
                    let count = constraints.inspect(|&constraint| self.scales[constraint] += 1.0).count();
                    self.steps[tile * self.plane + index((x, y))] = 1.0 / count as f32;
                }
            }
        }
        for scales in self.scales.chunks_mut(self.plane) {
            turn.spend(scales.len() as Ticks)?;
            scales.iter_mut().filter(|count| **count > 0.0).for_each(|count| *count = count.recip());
        }
        let planes = self.shares.chunks_mut(self.plane).zip(self.ahead.chunks_mut(self.plane));
        for ((shares, ahead), steps) in planes.zip(self.steps.chunks(self.plane)) {
            turn.spend(2 * shares.len() as Ticks)?;
            for ((share, &step), &scale) in shares.iter_mut().zip(steps).zip(&self.scales[sums..]) {
                *share = if step > 0.0 { scale.into() } else { 0.0 };
            }
            ahead.copy_from_slice(shares);
        }
        Ok(())
    }

    /// On a wrapped axis the row or column beyond the last is the first. This passes both entries of each such edge.
    fn for_each_seam(&self, colors: &mut [f64], visit: impl Fn(&mut f64, &mut f64)) {
        let (region, first_of_columns) = (self.task.region, self.palette.sizes[0] as usize - 1);
        for (number, plane) in colors[..self.sums].chunks_mut(self.plane).enumerate() {
            if number < first_of_columns && region.wrap().y {
                let (first, beyond) = plane.split_at_mut(self.plane - self.stride);
                first.iter_mut().zip(beyond).for_each(|(first, beyond)| visit(first, beyond));
            } else if number >= first_of_columns && region.wrap().x {
                for row in plane.chunks_mut(self.stride) {
                    let [first, .., beyond] = row else {
                        unreachable!("a row has a cell, and an entry beyond it")
                    };
                    visit(first, beyond);
                }
            }
        }
    }

    /// Computes the scaled violations at the point ahead, and returns the sum of their squares.
    #[inline(always)]
    fn measure(&mut self, turn: &mut Turn<'_>) -> Result<f64, Reason> {
        let (cells, sums, mut violations) = (self.cells(), self.sums, self.violations.take());
        for stretch in violations[..sums].chunks_mut(STRETCH) {
            turn.spend(stretch.len() as Ticks / 8)?;
            stretch.fill(0.0);
        }
        violations[sums..].fill(-1.0);
        for (tile, shares) in self.ahead.chunks(self.plane).enumerate() {
            turn.spend(cells as Ticks / 3)?;
            for (start, sign) in self.terms(tile).chain([(sums, 1.0)]) {
                violations[start..][..cells]
                    .iter_mut()
                    .zip(shares)
                    .for_each(|(sum, share)| *sum += sign * share);
            }
        }
        self.for_each_seam(&mut violations, |first, beyond| *first += *beyond);
        // Later iterations count for more in the mean.
        let (kept, mut squares) = (self.iterations as f64 / (self.iterations + 4) as f64, [0.0; 8]);
        let stretches = violations.chunks_mut(STRETCH).zip(self.means.chunks_mut(STRETCH));
        for ((violations, means), scales) in stretches.zip(self.scales.chunks(STRETCH)) {
            turn.spend(3 * violations.len() as Ticks / 8)?;
            for ((violations, means), scales) in
                violations.chunks_mut(8).zip(means.chunks_mut(8)).zip(scales.chunks(8))
            {
                for (((violation, mean), &scale), square) in
                    violations.iter_mut().zip(means).zip(scales).zip(&mut squares)
                {
                    let scaled = *violation * f64::from(scale);
                    (*square, *mean, *violation) =
                        (*square + scaled * *violation, kept * *mean + scaled, scaled);
                }
            }
        }
        self.for_each_seam(&mut violations, |first, beyond| *beyond = *first);
        self.violations = violations;
        Ok(squares.iter().sum())
    }

    /// Adds to each entry of `total` what a tile gains there under the weights in `violations`.
    #[inline(always)]
    fn add_gains(&self, tile: usize, total: &mut [f64]) {
        for (start, sign) in self.terms(tile) {
            total
                .iter_mut()
                .zip(&self.violations[start..])
                .for_each(|(total, weight)| *total += sign * weight);
        }
    }

    /// Takes one step downhill, and returns the squared violation before it.
    #[inline(always)]
    fn iterate(&mut self, turn: &mut Turn<'_>) -> Result<f64, Reason> {
        let (violation, cells, mut scratch) = (self.measure(turn)?, self.cells(), self.scratch.take());
        let momentum = self.iterations as f64 / (self.iterations + 3) as f64;
        for tile in 0..self.color_planes.len() {
            turn.spend(2 * cells as Ticks / 3)?;
            let (gradient, start) = (&mut scratch[..cells], tile * self.plane);
            gradient.copy_from_slice(&self.violations[self.sums..][..cells]);
            self.add_gains(tile, gradient);
            let entries =
                self.shares[start..].iter_mut().zip(&mut self.ahead[start..]).zip(&self.steps[start..]);
            for (((share, ahead), &step), gradient) in entries.zip(gradient) {
                let next = *ahead - f64::from(step) * *gradient;
                let next = if next > 0.0 { next } else { 0.0 };
                (*share, *ahead) = (next, next + momentum * (next - *share));
            }
        }
        (self.scratch, self.iterations) = (scratch, self.iterations + 1);
        Ok(violation)
    }

    /// Puts the mean, rounded so that its largest entry is `scale`, in the place of the violations. Returns whether the
    /// least gains of the cells then add up to more than 0. Integers of this size are exact in floating point.
    #[inline(always)]
    fn try_rounded(&mut self, scale: f64, turn: &mut Turn<'_>) -> Result<bool, Reason> {
        let (cells, sums, mut weights) = (self.cells(), self.sums, self.violations.take());
        let mut largest = f64::MIN_POSITIVE;
        for means in self.means[..sums].chunks(STRETCH) {
            turn.spend(means.len() as Ticks / 2)?;
            largest = means.iter().fold(largest, |most, mean| most.max(mean.abs()));
        }
        for (weights, means) in weights.chunks_mut(STRETCH).zip(self.means.chunks(STRETCH)) {
            turn.spend(means.len() as Ticks / 2)?;
            weights
                .iter_mut()
                .zip(means)
                .for_each(|(weight, mean)| *weight = (mean / largest * scale).round_ties_even());
        }
        self.for_each_seam(&mut weights, |first, beyond| *beyond = *first);
        self.violations = weights;
        let mut scratch = self.scratch.take();
        let (gains, least) = scratch[..2 * cells].split_at_mut(cells);
        least.fill(f64::INFINITY);
        for (tile, steps) in self.steps.chunks(self.plane).enumerate() {
            turn.spend(cells as Ticks)?;
            gains.fill(0.0);
            self.add_gains(tile, gains);
            for ((least, &gain), &step) in least.iter_mut().zip(&*gains).zip(steps) {
                *least = if step > 0.0 && gain < *least { gain } else { *least };
            }
        }
        // A position without any tile is a hole, or a cell that propagation refutes.
        let total: i128 =
            least.iter().filter(|least| least.is_finite()).map(|&least| i128::from(least as i64)).sum();
        self.scratch = scratch;
        Ok(total > 0)
    }

    /// The outcome for the weights that [`try_rounded`](Self::try_rounded) has just accepted.
    fn refutation(&self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let Some(proof) = self.task.new_proof() else { return Ok(Outcome::Refuted(None)) };
        let region = self.task.region;
        let colors = [Side::North, Side::West].into_iter().flat_map(|side| {
            let (skipped, colors) =
                (commonest_value(self.palette, axis_of(side)), self.palette.colors()[axis_of(side)]);
            (0..)
                .zip(colors)
                .filter(move |&(value, _)| value != skipped)
                .map(move |(_, &color)| (side, color))
        });
        let weights = colors.zip(self.violations.chunks(self.plane)).flat_map(|((side, color), plane)| {
            let positions = (0..region.height()).flat_map(|y| (0..region.width()).map(move |x| (x, y)));
            positions
                .map(move |(x, y)| (x, y, side, color, plane[y as usize * self.stride + x as usize] as i64))
        });
        Ok(Outcome::Refuted(Some(proof.of_weights(
            region,
            weights.filter(|&(.., weight)| weight != 0),
            turn,
        )?)))
    }
}

/// The pages are touched here, a few at a time. Writing the entries of one cell would otherwise touch them all at once.
fn zeros<T: Clone + Default>(
    len: usize,
    memory: &Memory,
    turn: &mut Turn<'_>,
) -> Result<ClaimedVec<T>, Reason> {
    let mut zeros = ClaimedVec::with_capacity(len, memory)?;
    zeros.resize_metered(len, T::default(), &mut turn.meter).map(|()| zeros)
}

fn commonest_value(palette: &Palette, axis: usize) -> u32 {
    let mut uses = vec![0_u32; palette.sizes[axis] as usize];
    palette.tuples.iter().for_each(|values| uses[values[axis] as usize] += 1);
    (0..).zip(uses).max_by_key(|&(_, uses)| uses).map_or(0, |(value, _)| value)
}

impl Worker for Relaxation<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let (size, interval) = (self.size(), self.task.tuning.coloring.rounding_interval);
        let descent = match &mut self.descent {
            Some(descent) => descent,
            None => self.descent.insert(Descent::new(self.task, turn)?),
        };
        let violation = dispatch!(Level::new(), _simd => descent.iterate(turn))?;
        if descent.iterations.is_power_of_two() {
            self.has_levelled_off = descent.iterations >= interval && 2.0 * violation > self.violation;
            self.violation = violation;
        }
        if descent.iterations.is_multiple_of(interval) {
            for scale in [1.0, SCALES[(descent.iterations / interval) as usize % SCALES.len()]] {
                if dispatch!(Level::new(), _simd => descent.try_rounded(scale, turn))? {
                    return descent.refutation(turn);
                }
            }
        }
        Ok(if violation * (size as f64) < FEASIBLE_BELOW { Outcome::Exhausted } else { Outcome::Paused })
    }

    /// Where the relaxation has a solution, the violation falls at least fourfold as the iterations double.
    fn outlook(&self) -> Outlook {
        if self.has_levelled_off || self.shared.has_bottleneck.is_raised() {
            Outlook::Promising
        } else {
            Outlook::Probing
        }
    }

    /// Beginning is of no use without the time for as many iterations as it takes to cross the region.
    fn next_step(&self) -> Ticks {
        let crossing = Ticks::from(self.task.region.width().max(self.task.region.height()));
        self.size().saturating_mul(if self.descent.is_some() { 1 } else { TICKS_PER_SHARE_SET_UP + crossing })
    }
}
