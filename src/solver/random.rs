//! Numbers that look random and depend only on what they are made from, so that a seed repeats exactly.

/// Scrambles two numbers into one, with the finaliser of SplitMix64 (Steele, Lea and Flood).
#[inline(always)]
pub fn mix(seed: u64, index: u64) -> u64 {
    let mut bits = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A number above 0 and below 1.
#[inline(always)]
pub fn fraction(random: u64) -> f64 {
    ((random >> 12) as f64 + 0.5) / (1_u64 << 52) as f64
}

/// Draws one of the items that it is offered, each with a chance in proportion to its weight. It needs only one
/// pass, and no list (weighted reservoir sampling: Chao, 1982).
pub struct WeightedDraw<T> {
    seed: u64,
    offers: u64,
    total: f64,
    pub chosen: Option<T>,
}

impl<T> WeightedDraw<T> {
    pub fn new(seed: u64) -> Self {
        Self { seed, offers: 0, total: 0.0, chosen: None }
    }

    #[inline(always)]
    pub fn offer(&mut self, item: T, weight: f64) {
        (self.offers, self.total) = (self.offers + 1, self.total + weight);
        if self.offers == 1 || fraction(mix(self.seed, self.offers)) * self.total < weight {
            self.chosen = Some(item);
        }
    }
}
