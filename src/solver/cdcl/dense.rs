//! A table over sets of bits, compiled so that revising it takes a few look-ups.
//!
//! A revision has two steps: from the four domains to the set of tuples that fit them all, and from those tuples back to
//! the values that they use. Both steps are tabulated a *chunk* of four or eight bits at a time. With 11 tiles and 5
//! colours, for example, the first takes one look-up for each side, and the second takes two in all.
//!
//! With more than 256 tuples those tables would overflow the cache. Then only each value's tuples are kept, and a
//! revision tests the values that are left one by one (as in Demeulenaere et al., *Compact-Table*, 2016).

use std::ops::ControlFlow;

#[cfg(target_arch = "x86_64")]
use fearless_simd::{Level, Simd};

use super::table::{Filter, Quad, Relation, Support, Table, words_for};
use super::values::{Bits, Value, for_each_chunk, members};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory, Ticks};

/// Evaluates `$body` with `WORDS` a constant, which keeps sets of tuples in registers.
macro_rules! with_constant_words {
    ($words:expr, $body:expr) => {
        with_constant_words!($words, $body, 1 2 3 4 8 16 32)
    };
    ($words:expr, $body:expr, $($size:literal)*) => {
        match $words {
            $($size => {
                const WORDS: usize = $size;
                $body
            })*
            _ => unreachable!("a larger table is sparse"),
        }
    };
}

/// Sets of tuples of more words than this are not tabulated by chunks.
const MOST_CHUNKED_WORDS: usize = 4;

#[derive(Debug)]
pub struct Dense<V> {
    /// The words of a set of its tuples.
    words: usize,
    ticks_per_call: Ticks,
    #[cfg(target_arch = "x86_64")]
    level: Option<Level>,
    tuples: ClaimedVec<Quad<Value>>,
    /// Where each column's rows begin in `holders`.
    column_starts: Quad<u32>,
    /// By column, chunk of a value set and its bits: the tuples with one of those values. Or by column and value.
    holders: ClaimedVec<u64>,
    /// By chunk of a tuple set and its bits: the values of those tuples. Or empty.
    projections: ClaimedVec<Quad<V>>,
}

impl<V: Bits> Dense<V> {
    pub const MAX_WORDS: usize = 32;
    const ROWS_PER_CHUNK: usize = 1 << V::CHUNK;

    pub fn new(Relation { sizes, tuples }: Relation) -> Result<Self, OutOfMemory> {
        assert!(sizes.iter().all(|&size| size <= V::CAPACITY));
        let words = words_for(tuples.len());
        let is_chunked = words <= MOST_CHUNKED_WORDS;
        let row_of = |value: u32| if is_chunked { Self::row_of(value as usize) } else { value as usize };
        let mut rows = 0;
        let column_starts = sizes.map(|size| {
            let start = rows;
            rows += row_of(size);
            start as u32
        });
        let mut holders = ClaimedVec::filled(0, rows * words, tuples.memory())?;
        let mut projections = ClaimedVec::new(tuples.memory());
        for (tuple, values) in tuples.iter().enumerate() {
            for (start, &value) in column_starts.into_iter().zip(values) {
                holders[(start as usize + row_of(value)) * words + tuple / 64] |= 1 << (tuple % 64);
            }
        }
        let mut ticks_per_call = 20;
        if is_chunked {
            for (start, size) in column_starts.into_iter().zip(sizes) {
                let column = &mut holders[start as usize * words..][..row_of(size) * words];
                Self::fill_unions(column, words, |first, second| first | second);
            }
            projections = ClaimedVec::filled([V::default(); 4], Self::row_of(tuples.len()), tuples.memory())?;
            for (tuple, values) in tuples.iter().enumerate() {
                projections[Self::row_of(tuple)] = values.map(V::of);
            }
            Self::fill_unions(projections.as_flattened_mut(), 4, |first, second| first.or(&second));
            ticks_per_call = (10 + (tuples.len() + 4 * sizes[0] as usize) / V::CHUNK * 3 / 4) as Ticks;
        }
        Ok(Self {
            words,
            ticks_per_call,
            #[cfg(target_arch = "x86_64")]
            level: (words > 1).then(Level::new),
            tuples,
            column_starts,
            holders,
            projections,
        })
    }

    /// The row of the subset that holds just `member`. The subsets of all lesser members come before it.
    fn row_of(member: usize) -> usize {
        member / V::CHUNK * Self::ROWS_PER_CHUNK + (1 << (member % V::CHUNK))
    }

    /// Completes a table with `width` entries a row, given its rows for single members.
    fn fill_unions<T: Copy>(table: &mut [T], width: usize, union: impl Fn(T, T) -> T) {
        for chunk in table.chunks_mut(Self::ROWS_PER_CHUNK * width) {
            for subset in 3..chunk.len() / width {
                let without_lowest = subset & (subset - 1);
                let lowest = subset - without_lowest;
                for entry in 0..width {
                    chunk[subset * width + entry] =
                        union(chunk[without_lowest * width + entry], chunk[lowest * width + entry]);
                }
            }
        }
    }

    /// Sets of several words are united two or three times as fast in wide registers.
    #[inline(always)]
    fn vectorized<R>(&self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.level.and_then(Level::as_avx2) {
            return avx2.vectorize(work);
        }
        work()
    }

    #[inline(never)]
    fn support_wide(&self, filter: Filter<'_>, domains: Quad<&V>) -> Support<V> {
        self.vectorized(
            #[inline(always)]
            || with_constant_words!(self.words, self.support_in::<WORDS>(filter, domains)),
        )
    }

    /// Adds the work that goes with the number of values.
    #[inline(always)]
    fn count_values(&self, sets: Quad<&V>, ticks: &mut Ticks) {
        if self.words > MOST_CHUNKED_WORDS {
            *ticks += Ticks::from(sets.into_iter().map(V::len).sum::<u32>()) * (8 + self.words as Ticks) / 6;
        }
    }

    #[inline(always)]
    fn support_in<const WORDS: usize>(&self, filter: Filter<'_>, domains: Quad<&V>) -> Support<V> {
        let live = self.live::<WORDS>(filter, domains);
        if is_empty(&live) {
            return Support::None;
        }
        let mut values = domains.map(|&domain| domain);
        if WORDS <= MOST_CHUNKED_WORDS {
            values = self.projection(&live);
        } else {
            for (column, values) in values.iter_mut().enumerate().filter(|(_, values)| !values.is_single()) {
                *values = self.used_among(&live, column, *values);
            }
        }
        let has_changed = |column: usize| !domains[column].is_within(&values[column]);
        let changed = (0..4).fold(0, |changed, column| changed | u8::from(has_changed(column)) << column);
        Support::Values { values, changed }
    }

    #[inline(never)]
    fn blame_wide(&self, filter: Filter<'_>, assumed: &Quad<V>, order: &[usize], lost: &mut Quad<V>) {
        self.vectorized(
            #[inline(always)]
            || with_constant_words!(self.words, self.blame_in::<WORDS>(filter, assumed, order, lost)),
        );
    }

    #[inline(always)]
    fn blame_in<const WORDS: usize>(
        &self,
        filter: Filter<'_>,
        assumed: &Quad<V>,
        order: &[usize],
        lost: &mut Quad<V>,
    ) {
        let mut alive = self.live::<WORDS>(filter, assumed.each_ref());
        let remove = |tuples: &mut [u64; WORDS], column: usize, values: V| {
            let holders = self.holders::<WORDS>(column, values);
            (0..WORDS).for_each(|word| tuples[word] &= !holders[word]);
        };
        for (place, &column) in order.iter().enumerate() {
            let mut left_to_it = alive;
            order[place + 1..].iter().for_each(|&later| remove(&mut left_to_it, later, lost[later]));
            let suspects = std::mem::take(&mut lost[column]);
            if !is_empty(&left_to_it) {
                lost[column] = self.used_among(&left_to_it, column, suspects);
                remove(&mut alive, column, lost[column]);
            }
        }
    }

    #[inline(never)]
    fn live_wide(&self, filter: Filter<'_>, domains: Quad<&V>) -> [u64; Dense::<u32>::MAX_WORDS] {
        let mut live = [0; _];
        with_constant_words!(self.words, live[..WORDS].copy_from_slice(&self.live::<WORDS>(filter, domains)));
        live
    }

    #[inline(always)]
    fn live<const WORDS: usize>(&self, filter: Filter<'_>, domains: Quad<&V>) -> [u64; WORDS] {
        let mut live = *filter.words.first_chunk::<WORDS>().expect("a filter has the table's words");
        for (column, &domain) in domains.into_iter().enumerate() {
            let holders = self.holders::<WORDS>(column, domain);
            (0..WORDS).for_each(|word| live[word] &= holders[word]);
        }
        live
    }

    /// The tuples that have one of `values` in a column.
    #[inline(always)]
    fn holders<const WORDS: usize>(&self, column: usize, values: V) -> [u64; WORDS] {
        let (rows, start) = (self.holders.as_chunks::<WORDS>().0, self.column_starts[column] as usize);
        let mut holders = [0; WORDS];
        if WORDS <= MOST_CHUNKED_WORDS {
            values.for_each_chunk(
                #[inline(always)]
                |place, subset| unite(&mut holders, &rows[start + place * Self::ROWS_PER_CHUNK + subset]),
            );
        } else {
            values.for_each_member(
                #[inline(always)]
                |value| unite(&mut holders, &rows[start + value]),
            );
        }
        holders
    }

    /// The values that `tuples` have in a column, all of which are among the `candidates`.
    #[inline(always)]
    fn used_among<const WORDS: usize>(&self, tuples: &[u64; WORDS], column: usize, candidates: V) -> V {
        if WORDS <= MOST_CHUNKED_WORDS {
            return self.projection(tuples)[column];
        }
        let rows = &self.holders.as_chunks::<WORDS>().0[self.column_starts[column] as usize..];
        candidates.filtered(
            #[inline(always)]
            |value| !is_empty::<WORDS>(&std::array::from_fn(|word| rows[value][word] & tuples[word])),
        )
    }

    /// The values that `tuples` have in each column.
    #[inline(always)]
    fn projection(&self, tuples: &[u64]) -> Quad<V> {
        let mut used = [V::default(); 4];
        let mut add = |place: usize, subset: usize| {
            let values = &self.projections[place * Self::ROWS_PER_CHUNK + subset];
            (0..4).for_each(|column| used[column] = used[column].or(&values[column]));
        };
        match *tuples {
            // Few tuples are looked up without a branch that depends on which they are.
            [word] if V::CHUNK == 8 && self.tuples.len() < 8 => add(0, word as usize),
            [word] if V::CHUNK == 8 && self.tuples.len() <= 16 => {
                (0..2).for_each(|place| add(place, (word >> (8 * place)) as usize & 0xff));
            }
            _ => for_each_chunk(tuples, V::CHUNK, add),
        }
        used
    }
}

#[inline(always)]
fn unite<const WORDS: usize>(set: &mut [u64; WORDS], more: &[u64; WORDS]) {
    (0..WORDS).for_each(|word| set[word] |= more[word]);
}

#[inline(always)]
fn is_empty<const WORDS: usize>(set: &[u64; WORDS]) -> bool {
    set.iter().fold(0, |union, word| union | word) == 0
}

impl<V: Bits> Table for Dense<V> {
    type Values = V;
    /// The work beyond that of every call.
    type Scratch = Ticks;
    const IS_LAZY: bool = false;

    fn scratch(_: &[Self], _: &Memory) -> Result<Ticks, OutOfMemory> {
        Ok(0)
    }

    fn tuple(&self, tuple: usize) -> Quad<Value> {
        self.tuples[tuple]
    }

    #[inline(always)]
    fn take_ticks(&self, ticks: &mut Ticks) -> Ticks {
        self.ticks_per_call + std::mem::take(ticks)
    }

    #[inline(always)]
    fn support(&self, filter: Filter<'_>, domains: Quad<&V>, ticks: &mut Ticks) -> Support<V> {
        if self.words == 1 {
            self.support_in::<1>(filter, domains)
        } else {
            self.count_values(domains, ticks);
            self.support_wide(filter, domains)
        }
    }

    #[inline(always)]
    fn blame(
        &self,
        filter: Filter<'_>,
        assumed: &Quad<V>,
        order: &[usize],
        lost: &mut Quad<V>,
        ticks: &mut Ticks,
    ) {
        if self.words == 1 {
            self.blame_in::<1>(filter, assumed, order, lost);
        } else {
            self.count_values(assumed.each_ref(), ticks);
            self.blame_wide(filter, assumed, order, lost);
        }
    }

    #[inline(always)]
    fn find_tuple(
        &self,
        filter: Filter<'_>,
        domains: Quad<&V>,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Option<usize> {
        if self.words == 1 {
            members(&self.live::<1>(filter, domains)).find(|&tuple| visit(tuple).is_break())
        } else {
            members(&self.live_wide(filter, domains)[..self.words]).find(|&tuple| visit(tuple).is_break())
        }
    }
}
