//! Sets of a variable's values. The search is compiled once for each kind of set.

use std::fmt::Debug;

/// A variable's value: its place among the colours that the edge can have.
pub type Value = u32;

pub trait Values: Clone + Default + Debug + Send + Sync + 'static {
    /// Every value of a variable that has `size` of them.
    fn below(size: u32) -> Self;
    fn of(value: Value) -> Self;
    /// The set whose members are the bits of `words`.
    fn of_words(words: &[u64]) -> Self;
    fn and(&self, other: &Self) -> Self;
    fn or(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn len(&self) -> u32;
    fn is_empty(&self) -> bool;
    fn is_single(&self) -> bool;
    fn contains(&self, value: Value) -> bool;
    /// Lowest first.
    fn members(&self) -> impl Iterator<Item = Value>;

    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        !self.and(other).is_empty()
    }

    #[inline(always)]
    fn is_within(&self, other: &Self) -> bool {
        self.minus(other).is_empty()
    }

    #[inline(always)]
    fn lowest(&self) -> Value {
        self.members().next().expect("the set has a value")
    }

    /// The values that it lacks, if that is how it is stored.
    fn exclusions(&self) -> Option<&[Value]> {
        None
    }

    /// The memory that it takes beyond its own size.
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// A set with a bit for each value.
pub trait Bits: Values + Copy {
    const CAPACITY: u32;
    /// Tables are indexed by this many bits of a set at a time.
    const CHUNK: usize;

    /// Passes the place and the bits of every chunk that has a member, and perhaps of others.
    fn for_each_chunk(self, visit: impl FnMut(usize, usize));

    /// The members that pass.
    fn filtered(self, passes: impl FnMut(usize) -> bool) -> Self;

    #[inline(always)]
    fn for_each_member(self, mut visit: impl FnMut(usize)) {
        self.filtered(
            #[inline(always)]
            |member| {
                visit(member);
                true
            },
        );
    }
}

impl Values for u32 {
    fn below(size: u32) -> Self {
        ((1_u64 << size) - 1) as Self
    }

    #[inline(always)]
    fn of_words(words: &[u64]) -> Self {
        words[0] as Self
    }

    #[inline(always)]
    fn of(value: Value) -> Self {
        1 << value
    }

    #[inline(always)]
    fn and(&self, other: &Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn or(&self, other: &Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn len(&self) -> u32 {
        self.count_ones()
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        *self == 0
    }

    #[inline(always)]
    fn is_single(&self) -> bool {
        // The left side is the lowest member and the bits below it. The right one is larger if there is a higher member.
        self ^ self.wrapping_sub(1) > self.wrapping_sub(1)
    }

    #[inline(always)]
    fn contains(&self, value: Value) -> bool {
        self >> value & 1 == 1
    }

    #[inline(always)]
    fn members(&self) -> impl Iterator<Item = Value> {
        bits((*self).into()).map(|bit| bit as Value)
    }
}

impl Bits for u32 {
    const CAPACITY: u32 = Self::BITS;
    const CHUNK: usize = 8;

    #[inline(always)]
    fn filtered(self, passes: impl FnMut(usize) -> bool) -> Self {
        Words([self.into()]).filtered(passes).0[0] as Self
    }

    #[inline(always)]
    fn for_each_chunk(mut self, mut visit: impl FnMut(usize, usize)) {
        visit(0, self as usize & 0xff);
        let mut place = 0;
        while self > 0xff {
            (place, self) = (place + 1, self >> 8);
            visit(place, self as usize & 0xff);
        }
    }
}

/// A set of up to `64 * N` values.
#[derive(Clone, Copy, Debug)]
pub struct Words<const N: usize>([u64; N]);

impl<const N: usize> Default for Words<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Values for Words<N> {
    fn below(size: u32) -> Self {
        Self(std::array::from_fn(|word| !u64::MAX.unbounded_shl(size.saturating_sub(64 * word as u32))))
    }

    #[inline(always)]
    fn of_words(words: &[u64]) -> Self {
        Self(std::array::from_fn(|word| words.get(word).copied().unwrap_or(0)))
    }

    #[inline(always)]
    fn of(value: Value) -> Self {
        let mut set = Self::default();
        set.0[value as usize / 64] = 1 << (value % 64);
        set
    }

    #[inline(always)]
    fn and(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    fn or(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline(always)]
    fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |union, word| union | word) == 0
    }

    #[inline(always)]
    fn is_single(&self) -> bool {
        let used_words = self.0.iter().filter(|&&word| word != 0).count();
        let union = self.0.iter().fold(0, |union, word| union | word);
        used_words == 1 && union & (union - 1) == 0
    }

    #[inline(always)]
    fn contains(&self, value: Value) -> bool {
        has_member(&self.0, value as usize)
    }

    #[inline(always)]
    fn members(&self) -> impl Iterator<Item = Value> {
        members(&self.0).map(|member| member as Value)
    }
}

impl<const N: usize> Bits for Words<N> {
    const CAPACITY: u32 = 64 * N as u32;
    const CHUNK: usize = if N == 1 { 8 } else { 4 };

    #[inline(always)]
    fn filtered(mut self, mut passes: impl FnMut(usize) -> bool) -> Self {
        for (index, word) in self.0.iter_mut().enumerate() {
            for bit in bits(*word) {
                *word ^= u64::from(!passes(64 * index + bit)) << bit;
            }
        }
        self
    }

    #[inline(always)]
    fn for_each_chunk(self, visit: impl FnMut(usize, usize)) {
        for_each_chunk(&self.0, Self::CHUNK, visit);
    }
}

/// Passes the place and the bits of each chunk of `size` bits that has a member.
#[inline(always)]
pub fn for_each_chunk(words: &[u64], size: usize, mut visit: impl FnMut(usize, usize)) {
    let mask = (1 << size) - 1;
    for (index, mut word) in words.iter().copied().enumerate() {
        while word != 0 {
            let place = word.trailing_zeros() as usize / size;
            visit(64 / size * index + place, (word >> (size * place) & mask) as usize);
            word &= !(mask << (size * place));
        }
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The members of a set that is stored in words, lowest first.
#[inline(always)]
pub fn members(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| bits(word).map(move |bit| 64 * index + bit))
}

#[inline(always)]
pub fn has_member(words: &[u64], member: usize) -> bool {
    words[member / 64] >> (member % 64) & 1 == 1
}
