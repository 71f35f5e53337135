//! Positive numbers of any size, with enough precision that billions of roundings leave 12 right digits.

use std::fmt;
use std::ops::{Add, Mul};

const MANTISSA_BITS: u32 = 80;
const MANTISSA_MASK: u128 = (1 << MANTISSA_BITS) - 1;
const EXPONENT_BITS: u32 = u128::BITS - MANTISSA_BITS;
const BIAS: i64 = 1 << (EXPONENT_BITS - 1);

/// A biased binary exponent above a mantissa whose highest bit is set, or else all zeros for 0. So the larger
/// number has the larger bits. The exponent holds the product of the most extreme weight over the largest region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Real(u128);

// SAFETY: it is a `u128`, and no operation relies on its bits for safety.
unsafe impl bytemuck::Zeroable for Real {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Real {}

impl Real {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self::new(1, 0);

    /// `mantissa × 2^exponent`, rounded down. The mantissa must not be 0.
    #[inline]
    const fn new(mantissa: u128, exponent: i64) -> Self {
        let zeros = mantissa.leading_zeros();
        let exponent = exponent + EXPONENT_BITS as i64 - zeros as i64;
        Self(((exponent + BIAS) as u128) << MANTISSA_BITS | mantissa << zeros >> EXPONENT_BITS)
    }

    #[inline]
    fn mantissa(self) -> u128 {
        self.0 & MANTISSA_MASK
    }

    #[inline]
    fn exponent(self) -> i64 {
        (self.0 >> MANTISSA_BITS) as i64 - BIAS
    }

    pub(super) fn power_of_ten(exponent: i64) -> Self {
        let base = if exponent < 0 { Self::new(u128::MAX / 10, -128) } else { Self::from(10) };
        let bits = (0..i64::BITS - exponent.unsigned_abs().leading_zeros()).rev();
        bits.fold(Self::ONE, |power, bit| {
            power * power * if exponent.unsigned_abs() >> bit & 1 == 1 { base } else { Self::ONE }
        })
    }

    /// The quotient by a number that is no smaller, and not 0.
    #[inline]
    pub(crate) fn share_of(self, total: Self) -> f64 {
        let leading = |number: Self| (number.mantissa() >> (MANTISSA_BITS - 63)) as i64 as f64;
        let power_of_two = f64::from_bits(((self.exponent() - total.exponent() + 1023).max(0) as u64) << 52);
        leading(self) / leading(total) * power_of_two
    }

    /// The nearest `f64` to a number above 0, or NaN if that would lose digits.
    pub(super) fn to_f64(self) -> f64 {
        let fraction = self.mantissa() as f64 / (1_u128 << (MANTISSA_BITS - 1)) as f64;
        match self.exponent() + i64::from(MANTISSA_BITS) - 1 {
            exponent @ -1022..=1022 => fraction * f64::from_bits(((exponent + 1023) as u64) << 52),
            _ => f64::NAN,
        }
    }

    /// The same number, unless it is infinite or NaN. It must not be negative.
    pub(super) fn from_f64(number: f64) -> Option<Self> {
        let (mantissa, exponent, _) = num_traits::Float::integer_decode(number);
        number
            .is_finite()
            .then(|| if number == 0.0 { Self::ZERO } else { Self::new(mantissa.into(), exponent.into()) })
    }

    pub(super) fn to_decimal(self) -> Decimal {
        if self == Self::ZERO {
            return Decimal { digits: 0, exponent: 0 };
        }
        // The first guess gives a few digits too many, which are rounded off.
        let magnitude = (self.exponent() + i64::from(MANTISSA_BITS)) as f64 * std::f64::consts::LOG10_2;
        let mut exponent = magnitude as i64 - i64::from(Decimal::DIGITS) - 3;
        let scaled = self * Self::power_of_ten(-exponent);
        let integer = scaled.mantissa() >> -scaled.exponent();
        let mut unit = 1;
        while (integer + unit / 2) / unit >= 10_u128.pow(Decimal::DIGITS) {
            (unit, exponent) = (10 * unit, exponent + 1);
        }
        Decimal { digits: ((integer + unit / 2) / unit) as u64, exponent }
    }
}

impl From<u64> for Real {
    fn from(number: u64) -> Self {
        if number == 0 { Self::ZERO } else { Self::new(number.into(), 0) }
    }
}

impl Add for Real {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (larger, smaller) = (self.max(other), self.min(other));
        let shift = (larger.exponent() - smaller.exponent()).min(MANTISSA_BITS.into());
        let sum = larger.mantissa() + (smaller.mantissa() >> shift);
        let carry = sum >> MANTISSA_BITS;
        Self((larger.0 & !MANTISSA_MASK) + (carry << MANTISSA_BITS) + (sum >> (carry & 1)))
    }
}

impl Mul for Real {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let (_, high) = (self.0 << EXPONENT_BITS).carrying_mul(other.0 << EXPONENT_BITS, 0);
        let exponent = self.exponent() + other.exponent() + i64::from(u128::BITS - 2 * EXPONENT_BITS);
        if high == 0 { Self::ZERO } else { Self::new(high, exponent) }
    }
}

/// The number `digits × 10^exponent`. It is printed as in `1.23456789012345e678`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    /// The first 15 digits, of which 12 or more are right, or else 0.
    pub digits: u64,
    /// The power of ten of the last digit.
    pub exponent: i64,
}

impl Decimal {
    const DIGITS: u32 = 15;
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.digits.to_string().split_at(1) {
            ("0", _) => formatter.write_str("0"),
            (first, rest) => write!(formatter, "{first}.{rest}e{}", self.exponent + rest.len() as i64),
        }
    }
}
