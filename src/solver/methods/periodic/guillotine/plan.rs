//! Which rectangle to search next.
//!
//! Each size has a *price*, which is its area at first, and rises whenever a search of it runs out of work. The plan finds
//! the least bound such that the region can be cut into sizes of at most that price, and the next search is of one of those.

use num_integer::Integer;

use super::sizes::{SIDES, Size, Sizes};
use crate::collections::ClaimedMap;
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::model::{Group, GroupError, Task};
use crate::solver::tuning::GuillotineTuning;
use crate::solver::turn::Turn;

const TICKS_PER_CUT: Ticks = 5;

pub struct Plan {
    tuning: GuillotineTuning,
    /// A side that is too long for [`Sizes`] is cut into one piece that is short enough, and pieces of this length.
    pub period: u32,
    /// The sizes that the region is made of in that way, the largest last.
    targets: [Size; 4],
    /// Only sizes are searched whose area is a multiple of `divisor`, and at most `most_area`.
    divisor: u32,
    most_area: u64,
    /// The prices that are no longer the area. A size without a tiling has none.
    prices: ClaimedMap<Size, Option<u64>>,
    bound: u64,
    /// All sizes that can be put together from the rectangles that have been tiled.
    pub tiled: Sizes,
}

fn area([width, height]: Size) -> u64 {
    u64::from(width * height)
}

/// A small number that divides the area of every tiled rectangle whose opposite sides match, such as 5 for pentominoes.
/// `None` if there is only a large one, or if it takes too long to find.
///
/// Give each colour a weight in an abelian group, such that for every tile, those on its east and south sides less those on
/// its north and west sides come to one and the same element. Over a rectangle the weights cancel, so its area times that
/// element is 0. The number is the order of that element.
fn area_divisor(task: Task<'_>, turn: &mut Turn<'_>) -> Result<Option<u32>, Reason> {
    let (mut group, end) = (Group::new(task.memory), turn.spent() + task.tuning.guillotine.most_area_ticks);
    let (cell, mut weights) = (group.unknown(turn)?, ClaimedMap::new(task.memory));
    for tile in task.tiles.tiles() {
        let mut weight = |side: usize| group.unknown_named((side % 2, tile[side]), &mut weights, turn);
        let terms = [(weight(0)?, -1), (weight(1)?, 1), (weight(2)?, 1), (weight(3)?, -1), (cell, -1)];
        match group.relate(terms, turn) {
            Ok(()) if turn.spent() <= end => {}
            Ok(()) | Err(GroupError::Overflow) => return Ok(None),
            Err(GroupError::Stopped(reason)) => return Err(reason),
        }
    }
    Ok(group.values(cell).iter().try_fold(1, |divisor: u32, &(generator, value)| {
        let modulus = group.orders()[generator as usize];
        let order = u8::try_from(modulus / modulus.gcd(&value)).ok()?;
        Some(divisor.lcm(&order.into())).filter(|divisor| (1..=SIDES / 4).contains(divisor))
    }))
}

impl Plan {
    pub fn new(task: Task<'_>, turn: &mut Turn<'_>) -> Result<Option<Self>, Reason> {
        let Some(divisor) = area_divisor(task, turn)? else { return Ok(None) };
        // The period is even and a multiple of the divisor, so that no parity or area rules out a piece of that length.
        let period = SIDES / 2 - SIDES / 2 % (2 * divisor);
        let lengths = |len: u32| if len < 2 * period { [len; 2] } else { [period, period + len % period] };
        let (widths, heights) = (lengths(task.region.width()), lengths(task.region.height()));
        let tuning = task.tuning.guillotine;
        Ok(Some(Self {
            tuning,
            period,
            targets: std::array::from_fn(|target| [widths[target / 2], heights[target % 2]]),
            divisor,
            most_area: ((tuning.largest_part * task.region.positions() as f64) as u64)
                .min(area([widths[1], heights[1]])),
            prices: ClaimedMap::new(task.memory),
            bound: divisor.into(),
            tiled: Sizes::none(heights[1]),
        }))
    }

    fn has_targets(&self, sizes: &Sizes) -> bool {
        self.targets.iter().all(|&target| sizes.has(target))
    }

    pub fn is_done(&self) -> bool {
        self.has_targets(&self.tiled)
    }

    pub fn price(&self, size: Size) -> u64 {
        self.prices.get(&size).copied().flatten().unwrap_or(area(size))
    }

    /// The sizes that are tiled, or whose price is within the bound.
    fn affordable(&self) -> Sizes {
        let ([most_width, most_height], mut sizes) = (self.targets[3], self.tiled.clone());
        let most_area = self.bound.min(self.most_area) as u32;
        for height in 1..=most_height.min(most_area) {
            sizes.add_multiples(
                height,
                self.divisor / self.divisor.gcd(&height),
                most_width.min(most_area / height),
            );
        }
        for (&size, price) in self.prices.iter() {
            sizes.set(size, self.tiled.has(size) || price.is_some_and(|price| price <= self.bound));
        }
        sizes
    }

    /// The next size to search, unless the region cannot be cut into sizes that may have a tiling.
    pub fn next(&mut self, turn: &mut Turn<'_>) -> Option<Size> {
        let highest_price =
            self.prices.values().flatten().fold(self.most_area, |highest, &price| highest.max(price));
        let possible = loop {
            turn.charge(self.tiled.closure_cost());
            let possible = self.affordable().closure();
            if self.has_targets(&possible) {
                break possible;
            } else if self.bound >= highest_price {
                return None;
            }
            self.bound = self
                .bound
                .saturating_add(self.divisor.into())
                .max((self.bound as f64 * self.tuning.bound_growth) as u64);
        };
        // From a target down, take the cut that leaves the least area to be tiled, until a size cannot be cut.
        let mut size = *self.targets.iter().find(|&&target| !self.tiled.has(target))?;
        let open_area = |size: Size| if self.tiled.has(size) { 0 } else { area(size) };
        let area_left = |&(_, [first, second]): &(usize, [Size; 2])| {
            open_area(first) + if first == second { 0 } else { open_area(second) }
        };
        while let Some((_, parts)) = possible.cuts(size).min_by_key(area_left) {
            turn.charge(TICKS_PER_CUT * Ticks::from(size[0] + size[1]));
            size = parts.into_iter().find(|&part| !self.tiled.has(part)).expect("the whole is not tiled");
        }
        Some(size)
    }

    /// Notes whether a size has a tiling, or that a search could not tell.
    pub fn settle(
        &mut self,
        size: Size,
        verdict: Option<bool>,
        turn: &mut Turn<'_>,
    ) -> Result<(), OutOfMemory> {
        if verdict == Some(true) {
            turn.charge(self.tiled.closure_cost());
            self.tiled.set(size, true);
            self.tiled = self.tiled.closure();
            return Ok(());
        }
        let price = verdict.is_none().then(|| self.price(size).saturating_mul(self.tuning.markup));
        self.prices.insert(size, price).map(drop)
    }
}
