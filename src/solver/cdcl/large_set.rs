//! Sets of values for variables that have too many for a few words of bits.
//!
//! A large tile set has hundreds of colours, and a table of blocks may have 10⁵ sides. Most sets of them that a search
//! meets have a few members, or lack only a few. Those are stored as short lists, and the rest as bits.

use std::borrow::Cow;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::values::{Value, Values, bits};

/// This many values, or words of bits, are stored in the set itself. It then fills one cache line.
const INLINE: usize = 12;

type Storage = SmallVec<[u32; INLINE]>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// The members, in rising order.
    #[default]
    List,
    /// The values of the variable that are not members, in rising order.
    AllBut,
    /// A bit for each value. Words beyond the last are zero.
    Bits,
}

#[derive(Debug, Default)]
pub struct LargeSet {
    form: Form,
    len: u32,
    data: Storage,
}

impl Clone for LargeSet {
    #[inline]
    fn clone(&self) -> Self {
        Self { data: Storage::from_slice(&self.data), ..*self }
    }
}

/// Whether a list of `len` values below `bound` is better stored as bits.
fn is_dense(len: usize, bound: usize) -> bool {
    len > INLINE && len > bound / 32
}

impl LargeSet {
    /// The set of `values`, which must be distinct, and may be in any order.
    pub fn of_distinct(values: &[Value]) -> Self {
        let bound = values.iter().max().map_or(0, |&most| most as usize + 1);
        let len = values.len() as u32;
        if is_dense(values.len(), bound) {
            return Self { form: Form::Bits, len, data: words_of_list(values, bound) };
        }
        let mut data = Storage::from_slice(values);
        data.sort_unstable();
        Self { form: Form::List, len, data }
    }

    fn of_sorted(values: Storage) -> Self {
        if values.len() > INLINE {
            return Self::of_distinct(&values);
        }
        Self { form: Form::List, len: values.len() as u32, data: values }
    }

    fn of_bits(words: Storage) -> Self {
        let len = words.iter().map(|word| word.count_ones()).sum();
        let set = Self { form: Form::Bits, len, data: words };
        if is_dense(len as usize, 32 * set.data.len()) {
            return set;
        }
        Self { form: Form::List, len, data: set.members().collect() }
    }

    /// The values below `size` but for `excluded`, which must be sorted.
    fn all_but(size: u32, excluded: Storage) -> Self {
        let set = Self { form: Form::AllBut, len: size - excluded.len() as u32, data: excluded };
        let is_better_as_is = !is_dense(set.data.len(), size as usize) && set.len as usize > set.data.len();
        if is_better_as_is { set } else { Self::of_bits(set.words().into_owned().into()) }
    }

    /// How it is stored, for a table that reads many values at once.
    #[inline(always)]
    pub fn parts(&self) -> (Form, &[u32]) {
        (self.form, &self.data)
    }

    /// The number of values of the variable, for a set of the form [`Form::AllBut`].
    fn size(&self) -> u32 {
        self.len + self.data.len() as u32
    }

    #[inline(always)]
    pub fn try_for_each_member<B>(&self, mut visit: impl FnMut(Value) -> ControlFlow<B>) -> ControlFlow<B> {
        if self.form != Form::Bits {
            return self.members().try_for_each(visit);
        }
        for (index, &word) in (0..).zip(&self.data) {
            for bit in bits(word.into()) {
                visit(32 * index + bit as Value)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn words(&self) -> Cow<'_, [u32]> {
        match self.form {
            Form::Bits => Cow::Borrowed(&self.data),
            Form::List => words_of_list(&self.data, self.data.last().map_or(0, |&most| most as usize + 1))
                .into_vec()
                .into(),
            Form::AllBut => {
                let (size, mut words) = (self.size(), words_of_list(&self.data, self.size() as usize));
                for (index, word) in (0..).zip(&mut words) {
                    *word = !*word & u32::below((size - 32 * index).min(32));
                }
                words.into_vec().into()
            }
        }
    }

    /// Applies `operation` to each word of this set and the same word of `other`.
    #[inline(always)]
    fn combine(&self, other: &Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        let (mut own, others) = (Storage::from_slice(&self.words()), other.words());
        own.resize(own.len().max(others.len()), 0);
        let (common, rest) = own.split_at_mut(others.len());
        common.iter_mut().zip(&*others).for_each(|(word, &other)| *word = operation(*word, other));
        rest.iter_mut().for_each(|word| *word = operation(*word, 0));
        Self::of_bits(own)
    }

    /// The entries of its list that `other` has, or those that it lacks.
    fn listed_where(&self, other: &Self, is_member: bool) -> Storage {
        self.data.iter().copied().filter(|&value| other.contains(value) == is_member).collect()
    }

    /// The entries of the lists of both.
    fn listed_in_either(&self, other: &Self) -> Storage {
        let mut both = Storage::from_slice(&self.data);
        both.extend_from_slice(&other.data);
        both.sort_unstable();
        both.dedup();
        both
    }
}

fn words_of_list(values: &[Value], bound: usize) -> Storage {
    let mut words = Storage::from_elem(0, bound.div_ceil(32));
    values.iter().for_each(|&value| words[value as usize / 32] |= 1 << (value % 32));
    words
}

impl Values for LargeSet {
    fn below(size: u32) -> Self {
        Self::all_but(size, Storage::new())
    }

    fn of(value: Value) -> Self {
        Self { form: Form::List, len: 1, data: Storage::from_slice(&[value]) }
    }

    fn of_words(words: &[u64]) -> Self {
        Self::of_bits(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
    }

    fn and(&self, other: &Self) -> Self {
        match (self.form, other.form) {
            (Form::List, _) => Self::of_sorted(self.listed_where(other, true)),
            (_, Form::List) => Self::of_sorted(other.listed_where(self, true)),
            (Form::AllBut, Form::AllBut) => Self::all_but(self.size(), self.listed_in_either(other)),
            _ => self.combine(other, |own, other| own & other),
        }
    }

    fn or(&self, other: &Self) -> Self {
        match (self.form, other.form) {
            _ if other.is_empty() => self.clone(),
            _ if self.is_empty() => other.clone(),
            (Form::List, Form::List) => Self::of_sorted(self.listed_in_either(other)),
            (Form::AllBut, _) => Self::all_but(self.size(), self.listed_where(other, false)),
            (_, Form::AllBut) | (Form::List, Form::Bits) => other.or(self),
            (Form::Bits, _) => self.combine(other, |own, other| own | other),
        }
    }

    fn minus(&self, other: &Self) -> Self {
        match (self.form, other.form) {
            _ if other.is_empty() => self.clone(),
            (Form::List, _) => Self::of_sorted(self.listed_where(other, false)),
            (_, Form::AllBut) => Self::of_sorted(other.listed_where(self, true)),
            (Form::AllBut, Form::List) => Self::all_but(self.size(), self.listed_in_either(other)),
            _ => self.combine(other, |own, other| own & !other),
        }
    }

    #[inline(always)]
    fn len(&self) -> u32 {
        self.len
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    fn is_single(&self) -> bool {
        self.len == 1
    }

    #[inline(always)]
    fn contains(&self, value: Value) -> bool {
        match self.form {
            Form::Bits => {
                self.data.get(value as usize / 32).is_some_and(|word| word >> (value % 32) & 1 == 1)
            }
            form => self.data.binary_search(&value).is_ok() == (form == Form::List),
        }
    }

    fn members(&self) -> impl Iterator<Item = Value> {
        let (listed, unlisted, words) = match self.form {
            Form::List => (&self.data[..], 0, &[][..]),
            Form::AllBut => (&[][..], self.size(), &[][..]),
            Form::Bits => (&[][..], 0, &self.data[..]),
        };
        let of_word =
            |(index, &word): (Value, &u32)| bits(word.into()).map(move |bit| 32 * index + bit as Value);
        let unlisted = (0..unlisted).filter(|&value| self.contains(value));
        listed.iter().copied().chain(unlisted).chain((0..).zip(words).flat_map(of_word))
    }

    fn meets(&self, other: &Self) -> bool {
        match (self.form, other.form) {
            (Form::List, _) => self.data.iter().any(|&value| other.contains(value)),
            (Form::Bits, Form::Bits) => {
                self.data.iter().zip(&other.data).any(|(own, other)| own & other != 0)
            }
            (Form::AllBut, Form::AllBut | Form::Bits) => {
                self.listed_where(other, true).len() < other.len as usize
            }
            _ => other.meets(self),
        }
    }

    fn is_within(&self, other: &Self) -> bool {
        self.len <= other.len
            && match (self.form, other.form) {
                (Form::List, _) => self.data.iter().all(|&value| other.contains(value)),
                _ => self.minus(other).is_empty(),
            }
    }

    fn exclusions(&self) -> Option<&[Value]> {
        (self.form == Form::AllBut).then_some(&self.data)
    }

    #[inline(always)]
    fn heap_bytes(&self) -> usize {
        /// What the allocator adds to a block.
        const OVERHEAD: usize = 16;
        if self.data.spilled() { OVERHEAD + size_of::<u32>() * self.data.capacity() } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::solver::random::mix;

    /// Sets of every form, from empty to full, each beside a plain copy.
    fn samples(size: u32) -> Vec<(BTreeSet<Value>, LargeSet)> {
        let mut samples = Vec::new();
        for (seed, draws) in (0..).zip([0, 1, 1, 5, 12, 14, 25, 60, 400]) {
            let some: BTreeSet<Value> = (0..draws).map(|draw| mix(seed, draw) as u32 % size).collect();
            let list = LargeSet::of_distinct(&some.iter().rev().copied().collect::<Vec<_>>());
            let rest = (0..size).filter(|value| !some.contains(value)).collect();
            samples.extend([(rest, LargeSet::below(size).minus(&list)), (some, list)]);
        }
        samples
    }

    #[test]
    fn every_operation_agrees_with_a_plain_set() {
        let plain = |set: &LargeSet| {
            let members: BTreeSet<Value> = set.members().collect();
            assert_eq!(members.len(), set.len() as usize);
            members
        };
        let mut forms = BTreeSet::new();
        for size in [1, 7, 64, 333, 900] {
            let samples = samples(size);
            for (a, first) in &samples {
                forms.insert(first.form as u8);
                assert_eq!(&plain(first), a);
                for (b, second) in &samples {
                    let results = [first.and(second), first.or(second), first.minus(second)];
                    assert_eq!(results.each_ref().map(plain), [a & b, a | b, a - b]);
                    assert_eq!(
                        (first.meets(second), first.is_within(second)),
                        (!a.is_disjoint(b), a.is_subset(b))
                    );
                }
            }
        }
        assert_eq!(forms.len(), 3);
    }
}
