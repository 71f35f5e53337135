//! A confidence interval for a ratio of times that assumes no shape of distribution.
//!
//! If one engine's times are distributed as another's multiplied by a factor, the number of
//! pairwise ratios below that factor is Mann and Whitney's U, whose distribution depends on the two
//! sample counts alone. So the k-th smallest and k-th largest pairwise ratio enclose the factor
//! with probability 1 − 2·P(U < k). This is the interval of Moses, on logarithms.

/// An interval is the narrowest one whose level is at least this.
pub const LEAST_LEVEL: f64 = 0.95;

/// A range that holds the true ratio in a share `level` of repeated experiments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The real confidence level for these sample counts, between [`LEAST_LEVEL`] and 1.
    pub level: f64,
}

impl Interval {
    /// The interval for `numerators / denominators`, or `None` if there are too few samples to
    /// reach [`LEAST_LEVEL`]. A time of 0 counts as 1.
    ///
    /// ```
    /// let slow = [200, 202, 204, 206, 208, 210, 212];
    /// let interval = wangbench::report::Interval::of_ratio(&slow, &[100; 7]).unwrap();
    /// assert_eq!((interval.low, interval.high), (2.02, 2.10));
    /// assert_eq!(format!("{:.3}", interval.level), "0.962");
    /// ```
    pub fn of_ratio(numerators: &[u64], denominators: &[u64]) -> Option<Self> {
        let (m, n) = (numerators.len() as u64, denominators.len() as u64);
        let (rank, level) = match exact_cdf(m, n) {
            Some(cdf) => narrowest(m * n, |u| cdf[u as usize]),
            None => narrowest(m * n, |u| approximate_cdf(m, n, u)),
        }?;
        let [numerators, denominators] = [numerators, denominators].map(|times| {
            let mut times: Vec<f64> = times.iter().map(|&time| time.max(1) as f64).collect();
            times.sort_unstable_by(f64::total_cmp);
            times
        });
        let [low, high] = [rank, m * n + 1 - rank].map(|rank| ranked_ratio(&numerators, &denominators, rank));
        Some(Self { low, high, level })
    }
}

/// The least number in `low..high` for which `holds` is true, or `high`. It must stay true from there on.
fn first_where(mut low: u64, mut high: u64, holds: impl Fn(u64) -> bool) -> u64 {
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) { high = middle } else { low = middle + 1 }
    }
    low
}

/// The highest rank that keeps the level, and that level. `cdf(u)` is P(U ≤ u).
fn narrowest(pairs: u64, cdf: impl Fn(u64) -> f64) -> Option<(u64, f64)> {
    let level = |u: u64| 1.0 - 2.0 * cdf(u);
    let rank = first_where(0, pairs / 2, |u| level(u) < LEAST_LEVEL);
    Some((rank, level(rank.checked_sub(1)?)))
}

/// P(U ≤ u) for u up to half the pairs, unless the orders of the samples are too many to count in
/// 128 bits (from about 63 against 63).
fn exact_cdf(m: u64, n: u64) -> Option<Vec<f64>> {
    let (fewer, more) = (m.min(n), m.max(n));
    let orders = (1..=fewer)
        .try_fold(1_u128, |orders, i| Some(orders.checked_mul((more + i).into())? / u128::from(i)))?;
    // The orders with each U are the coefficients of ∏ (1 − q^(more + i)) / (1 − q^i). Terms on the
    // way may be negative, and wrap back.
    let mut counts = vec![0_u128; (m * n / 2 + 1) as usize];
    counts[0] = 1;
    for i in 1..=fewer as usize {
        let power = more as usize + i;
        (power..counts.len()).rev().for_each(|u| counts[u] = counts[u].wrapping_sub(counts[u - power]));
        (i..counts.len()).for_each(|u| counts[u] = counts[u].wrapping_add(counts[u - i]));
    }
    let cumulative = counts.iter().scan(0, |sum, count| {
        *sum += count;
        Some(*sum as f64 / orders as f64)
    });
    Some(cumulative.collect())
}

/// P(U ≤ u) by the normal law, corrected for continuity and for U's kurtosis (Edgeworth).
fn approximate_cdf(m: u64, n: u64, u: u64) -> f64 {
    let (m, n) = (m as f64, n as f64);
    let spread = m * n * (m + n + 1.0);
    let z = (u as f64 + 0.5 - m * n / 2.0) / (spread / 12.0).sqrt();
    let kurtosis = -1.2 * (m * m + n * n + m * n + m + n) / spread;
    let density = (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt();
    libm::erfc(-z / std::f64::consts::SQRT_2) / 2.0 - density * kurtosis / 24.0 * (z * z * z - 3.0 * z)
}

/// The `rank`-th smallest, from 1, of all pairwise ratios of two sorted lists. Positive floats are
/// ordered as their bits are, so a bisection finds it exactly without listing the pairs.
fn ranked_ratio(numerators: &[f64], denominators: &[f64], rank: u64) -> f64 {
    let count_up_to = |limit: f64| {
        let mut taken = 0;
        let per_denominator = denominators.iter().map(|denominator| {
            taken +=
                numerators[taken..].iter().take_while(|&numerator| numerator / denominator <= limit).count();
            taken as u64
        });
        per_denominator.sum::<u64>()
    };
    let least = numerators[0] / denominators[denominators.len() - 1];
    let most = numerators[numerators.len() - 1] / denominators[0];
    f64::from_bits(first_where(least.to_bits(), most.to_bits(), |bits| {
        count_up_to(f64::from_bits(bits)) >= rank
    }))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn seven_against_seven_takes_the_9th_and_41st_ratio() {
        let (slow, fast) = ([311, 353, 401, 457, 503, 557, 601], [101, 103, 107, 109, 113, 127, 131]);
        let mut ratios: Vec<f64> = slow.iter().flat_map(|&a| fast.map(|b| a as f64 / b as f64)).collect();
        ratios.sort_by(f64::total_cmp);
        let interval = Interval::of_ratio(&slow, &fast).unwrap();
        assert_eq!((interval.low, interval.high), (ratios[8], ratios[40]));
        assert_eq!(format!("{:.1}", 100.0 * interval.level), "96.2");
    }

    #[test]
    fn too_few_samples_give_no_interval() {
        let has_interval = |m: usize, n: usize| Interval::of_ratio(&vec![2; m], &vec![1; n]).is_some();
        for (m, n) in [(0, 0), (0, 50), (1, 1), (3, 3), (3, 4), (2, 7), (1, 38)] {
            assert!(!has_interval(m, n), "{m} against {n}");
        }
        for (m, n) in [(4, 4), (3, 5), (2, 8), (1, 39)] {
            assert!(has_interval(m, n), "{m} against {n}");
        }
    }

    #[test]
    fn the_exact_distribution_matches_a_list_of_all_orders() {
        for (m, n) in [(1, 6), (3, 3), (4, 9), (7, 7), (8, 5)] {
            let orders = (0_u32..1 << (m + n)).filter(|order| order.count_ones() == m);
            let pairs_below = |order: u32| {
                (0..m + n).filter(|bit| order >> bit & 1 == 0).map(|bit| (order >> bit).count_ones()).sum()
            };
            let statistics: Vec<u32> = orders.map(pairs_below).collect();
            for (u, probability) in (0..).zip(exact_cdf(m.into(), n.into()).unwrap()) {
                let count = statistics.iter().filter(|&&statistic| statistic <= u).count();
                assert_eq!(probability, count as f64 / statistics.len() as f64, "{m} against {n}, U ≤ {u}");
            }
        }
    }

    #[test]
    fn the_approximation_gives_the_level_to_the_digits_shown() {
        for (m, n) in [(60, 60), (20, 400), (9, 20_000)] {
            let cdf = exact_cdf(m, n).unwrap();
            let (rank, level) = narrowest(m * n, |u| approximate_cdf(m, n, u)).unwrap();
            assert!((level - (1.0 - 2.0 * cdf[rank as usize - 1])).abs() < 5e-4, "{m} against {n}");
        }
    }

    #[test]
    fn the_interval_holds_the_true_ratio_as_often_as_its_level_says() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        // A floor with a Pareto tail, as far from normal as real timings are.
        let mut times = |count: usize, scale: f64| -> Vec<u64> {
            (0..count).map(|_| (scale * 1e6 / (1.0 - random.random::<f64>()).powf(0.7)) as u64).collect()
        };
        for (m, n, factor, trials) in
            [(7, 7, 1.0, 4000), (4, 4, 3.0, 4000), (5, 12, 0.2, 3000), (70, 80, 1.5, 1000)]
        {
            let intervals: Vec<Interval> =
                (0..trials).map(|_| Interval::of_ratio(&times(m, factor), &times(n, 1.0)).unwrap()).collect();
            let level = intervals[0].level;
            let hits = intervals.iter().filter(|interval| (interval.low..=interval.high).contains(&factor));
            let coverage = hits.count() as f64 / f64::from(trials);
            let standard_error = (level * (1.0 - level) / f64::from(trials)).sqrt();
            assert!(
                (coverage - level).abs() < 3.0 * standard_error,
                "{m} against {n}: {coverage} for {level}"
            );
        }
    }
}
