//! Which rectangle to search next. Each size has a price, which rises when a search fails on it, and the
//! next is one of the cheapest way to cut up the region.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::sizes::{SIDES, Size, Sizes};
use crate::limits::Ticks;
use crate::solver::model::{Group, Unknown};
use crate::wang::{Region, TileSet};

/// How many times its price a size has after a failure.
const MARKUP: u64 = 4;

/// The areas are examined in one step, which ends after this work.
const MOST_AREA_TICKS: Ticks = 2_000_000;

pub struct Plan {
    /// A side that is too long for [`Sizes`] loses a multiple of this.
    pub period: u32,
    /// The sizes that the region is made of in that way, the largest last.
    targets: Vec<Size>,
    /// The prices that are no longer the area.
    prices: FxHashMap<Size, u64>,
    /// The sizes that are too dear so far, with their prices.
    dear: BinaryHeap<Reverse<(u64, Size)>>,
    /// All that can be put together from the rectangles that have been tiled.
    pub tiled: Sizes,
    /// Those rectangles, and the ones that are neither too dear nor refuted.
    hoped: Sizes,
}

fn area([width, height]: Size) -> u64 {
    u64::from(width * height)
}

/// A number that divides the area of every tiled rectangle whose opposite sides match, if there is a small one.
fn area_divisor(tiles: &TileSet, ticks: &mut Ticks) -> Option<u32> {
    // If each tile adds one cell's worth to the weights of the colours, such an area is worth nothing.
    let (mut group, end) = (Group::default(), *ticks + MOST_AREA_TICKS);
    let (cell, mut weights) = (group.unknown(), FxHashMap::<_, Unknown>::default());
    for tile in tiles.tiles() {
        let mut weight =
            |side: usize| *weights.entry((side % 2, tile[side])).or_insert_with(|| group.unknown());
        let terms = [(weight(0), -1), (weight(1), 1), (weight(2), 1), (weight(3), -1), (cell, -1)];
        let is_related = group.relate(terms).is_ok();
        *ticks += group.take_ticks();
        (is_related && *ticks < end).then_some(())?;
    }
    group.values(cell).iter().try_fold(1, |divisor: u32, &(generator, value)| {
        let modulus = group.orders()[generator as usize];
        let order = u8::try_from(modulus / modulus.gcd(&value)).ok()?;
        Some(divisor.lcm(&order.into())).filter(|divisor| (1..=SIDES / 4).contains(divisor))
    })
}

impl Plan {
    pub fn new(tiles: &TileSet, region: &Region, ticks: &mut Ticks) -> Option<Self> {
        let divisor = area_divisor(tiles, ticks)?;
        let period = SIDES / 2 - SIDES / 2 % (2 * divisor);
        let lengths = |len: u32| if len < 2 * period { [len; 2] } else { [period, period + len % period] };
        let (widths, heights) = (lengths(region.width()), lengths(region.height()));
        let targets = widths.into_iter().flat_map(|width| heights.map(|height| [width, height])).collect();
        let sizes = (1..=widths[1]).flat_map(|width| (1..=heights[1]).map(move |height| [width, height]));
        // A search of most of the region is left to others.
        let is_candidate = |&size: &Size| {
            area(size).is_multiple_of(divisor.into()) && 4 * area(size) <= 3 * region.positions()
        };
        let dear = sizes.filter(is_candidate).map(|size| Reverse((area(size), size))).collect();
        *ticks += 5 * area([widths[1], heights[1]]);
        let none = Sizes::none(heights[1]);
        Some(Self { period, targets, prices: FxHashMap::default(), dear, tiled: none.clone(), hoped: none })
    }

    pub fn is_done(&self) -> bool {
        self.targets.iter().all(|&target| self.tiled.has(target))
    }

    /// The area of a size, times the markup for each failure.
    pub fn price(&self, size: Size) -> u64 {
        self.prices.get(&size).copied().unwrap_or(area(size))
    }

    /// The next size to search, unless no hope is left.
    pub fn next(&mut self, ticks: &mut Ticks) -> Option<Size> {
        let mut possible = self.hoped.closure(ticks);
        while !self.targets.iter().all(|&target| possible.has(target)) {
            let &Reverse((least, _)) = self.dear.peek()?;
            while let Some(&Reverse((_, size))) =
                self.dear.peek().filter(|Reverse((price, _))| price - least <= least / 8)
            {
                self.hoped.set(size, true);
                self.dear.pop();
            }
            possible = self.hoped.closure(ticks);
        }
        let mut size = *self.targets.iter().find(|&&target| !self.tiled.has(target))?;
        let open_area = |size: Size| if self.tiled.has(size) { 0 } else { area(size) };
        let work = |&(_, [first, second]): &(usize, [Size; 2])| {
            open_area(first) + if first == second { 0 } else { open_area(second) }
        };
        while let Some((_, parts)) = possible.cuts(size).min_by_key(work) {
            *ticks += 5 * Ticks::from(size[0] + size[1]);
            size = parts.into_iter().find(|&part| !self.tiled.has(part)).expect("the whole is not tiled");
        }
        Some(size)
    }

    /// Notes whether a size has a tiling, or that a search could not tell.
    pub fn settle(&mut self, size: Size, verdict: Option<bool>, ticks: &mut Ticks) {
        self.hoped.set(size, verdict == Some(true));
        if verdict == Some(true) {
            self.tiled.set(size, true);
            self.tiled = self.tiled.closure(ticks);
        } else if verdict.is_none() {
            let price = self.price(size).saturating_mul(MARKUP);
            self.prices.insert(size, price);
            self.dear.push(Reverse((price, size)));
        }
    }
}
