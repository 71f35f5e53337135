//! Sets of rectangles' sizes, and all that straight cuts put together from them.

use crate::limits::Ticks;

/// Sides are below this.
pub const SIDES: u32 = u128::BITS;

/// A width and a height.
pub type Size = [u32; 2];

/// For each height up to a bound, the widths as bits.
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

    /// These sizes, and those of rectangles that are made of two others.
    pub fn closure(&self, ticks: &mut Ticks) -> Self {
        let mut rows = self.0.clone();
        *ticks += (rows.len() * (40 + rows.len() / 2)) as Ticks;
        for height in 1..rows.len() {
            let stacked = (1..=height / 2)
                .fold(rows[height], |widths, upper| widths | rows[upper] & rows[height - upper]);
            // With the empty sum.
            let mut sums = 1_u128;
            while stacked & !sums != 0 {
                let width = (stacked & !sums).trailing_zeros();
                let multiples = std::iter::successors(Some(width), |shift| Some(2 * shift));
                multiples.take_while(|&shift| shift < SIDES).for_each(|shift| sums |= sums << shift);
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
        let closure = sizes.closure(&mut 0);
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
