//! Sets of the sizes of rectangles, and all sizes that guillotine cuts put together from them.

use crate::limits::Ticks;

/// Sides are below this.
pub const SIDES: u32 = u128::BITS;

/// A width and a height.
pub type Size = [u32; 2];

/// For each height up to a bound, the widths as bits. That is 2 KiB at most.
#[derive(Clone, Debug)]
pub struct Sizes(Vec<u128>);

impl Sizes {
    pub fn none(most_height: u32) -> Self {
        assert!(most_height < SIDES);
        Self(vec![0; most_height as usize + 1])
    }

    pub fn has(&self, [width, height]: Size) -> bool {
        self.0[height as usize] >> width & 1 == 1
    }

    pub fn set(&mut self, [width, height]: Size, is_member: bool) {
        let widths = &mut self.0[height as usize];
        *widths = *widths & !(1 << width) | u128::from(is_member) << width;
    }

    /// Adds the sizes of one height whose widths are multiples of `step`, up to `most`.
    pub fn add_multiples(&mut self, height: u32, step: u32, most: u32) {
        self.0[height as usize] |= with_multiples(1, step) & !1 & u128::MAX >> (SIDES - 1 - most);
    }

    /// About the work of [`closure`](Self::closure).
    pub fn closure_cost(&self) -> Ticks {
        (self.0.len() * (40 + self.0.len() / 2)) as Ticks
    }

    /// These sizes, and those of all rectangles that can be cut into them.
    pub fn closure(&self) -> Self {
        let mut rows = self.0.clone();
        for height in 1..rows.len() {
            // A width that two lower heights have in common is had by their sum, and then any sum of widths is.
            let stacked = (1..=height / 2)
                .fold(rows[height], |widths, upper| widths | rows[upper] & rows[height - upper]);
            let mut sums = 1;
            while stacked & !sums != 0 {
                sums = with_multiples(sums, (stacked & !sums).trailing_zeros());
            }
            rows[height] = sums & !1;
        }
        Self(rows)
    }

    /// Each way to cut a rectangle into two that are in the set, with the axis along which they lie.
    pub fn cuts(&self, size: Size) -> impl Iterator<Item = (usize, [Size; 2])> {
        let halves =
            move |axis: usize| (1..=size[axis] / 2).map(move |length| (axis, cut(size, axis, length)));
        halves(0).chain(halves(1)).filter(|(_, parts)| parts.iter().all(|&part| self.has(part)))
    }
}

/// Each of the `widths` plus each multiple of `step`, which is above 0.
fn with_multiples(widths: u128, step: u32) -> u128 {
    let doublings = std::iter::successors(Some(step), |shift| Some(2 * shift));
    doublings.take_while(|&shift| shift < SIDES).fold(widths, |widths, shift| widths | widths << shift)
}

/// The first `length` lines along an axis, and the rest.
pub fn cut(size: Size, axis: usize, length: u32) -> [Size; 2] {
    let mut parts = [size; 2];
    (parts[0][axis], parts[1][axis]) = (length, size[axis] - length);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_in_the_closure_exactly_if_it_is_given_or_can_be_cut() {
        let given = [[5, 10], [10, 5], [14, 10], [15, 14], [64, 3]];
        let mut sizes = Sizes::none(40);
        given.into_iter().for_each(|size| sizes.set(size, true));
        let closure = sizes.closure();
        for size in (1..SIDES).flat_map(|width| (1..=40).map(move |height| [width, height])) {
            assert_eq!(
                closure.has(size),
                given.contains(&size) || closure.cuts(size).next().is_some(),
                "{size:?}"
            );
        }
        assert!(closure.has([15, 24]) && !closure.has([15, 15]));
    }
}
