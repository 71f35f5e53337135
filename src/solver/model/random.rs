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

/// Of several such keys, each is the least with a chance in proportion to its weight.
#[inline(always)]
pub fn weighted_key(random: u64, weight: f64) -> u64 {
    // Positive floats are ordered as their bits are.
    (-fraction(random).ln() / weight).to_bits()
}
