//! A bit for each of the searches that run side by side.

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::{Simd, SimdFrom, u64x8};

use crate::solver::cdcl::members;
use crate::solver::random::mix;

/// The lanes are numbered with so many bits.
pub const LANE_BITS: usize = 9;
pub const LANES: usize = 1 << LANE_BITS;

/// The bits of a mask, without its alignment.
pub type Bits = [u64; LANES / 64];

/// It fills one cache line, and one AVX-512 register.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Mask(pub Bits);

impl Mask {
    pub const NONE: Self = Self([0; _]);
    pub const ALL: Self = Self([u64::MAX; _]);

    pub fn of(has: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).map(|bit| u64::from(has(64 * word + bit)) << bit).sum()))
    }

    pub fn random(seed: u64) -> Self {
        Self(std::array::from_fn(|word| mix(seed, word as u64)))
    }

    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S) -> u64x8<S> {
        u64x8::simd_from(simd, self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(vector: u64x8<S>) -> Self {
        Self(vector.into())
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(0, |union, word| union | word) == 0
    }

    pub fn len(self) -> u32 {
        self.0.into_iter().map(u64::count_ones).sum()
    }

    pub fn has(self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        members(&self.0)
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(std::array::from_fn(|word| !self.0[word]))
    }
}
