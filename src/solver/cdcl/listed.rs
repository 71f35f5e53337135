//! Sets of values as sorted lists, for variables with too many values for a bit each.

use std::sync::Arc;

use super::values::{Value, Values};

/// A few values, or all but a few.
#[derive(Clone, Debug, Default)]
pub struct Listed {
    /// The set is all values below this that are not listed, and they are more than those that are.
    /// If it is 0, the set is the listed values.
    universe: u32,
    list: Option<Arc<[Value]>>,
}

impl Listed {
    /// The set of `values`, which must be sorted and distinct.
    pub fn new(values: &[Value]) -> Self {
        debug_assert!(values.is_sorted_by(|a, b| a < b));
        Self { universe: 0, list: (!values.is_empty()).then(|| values.into()) }
    }

    fn all_but(universe: u32, excluded: &[Value]) -> Self {
        let set = Self { universe, ..Self::new(excluded) };
        if 2 * excluded.len() < universe as usize {
            return set;
        }
        Self::new(&set.members().collect::<Vec<_>>())
    }

    /// The members, unless it is stored by what it lacks.
    pub fn listed(&self) -> Option<&[Value]> {
        (self.universe == 0).then(|| self.list())
    }

    fn list(&self) -> &[Value] {
        self.list.as_deref().unwrap_or_default()
    }

    /// Those of `values`, which are the members, that pass.
    fn filtered(&self, values: &[Value], mut passes: impl FnMut(Value) -> bool) -> Self {
        let Some(first_failure) = values.iter().position(|&value| !passes(value)) else {
            return self.clone();
        };
        let mut kept = Vec::with_capacity(values.len());
        kept.extend_from_slice(&values[..first_failure]);
        kept.extend(values[first_failure + 1..].iter().filter(|&&value| passes(value)));
        Self::new(&kept)
    }

    /// A test of membership, for values in rising order.
    fn cursor(&self) -> impl FnMut(Value) -> bool {
        let (mut rest, is_complement) = (self.list(), self.universe != 0);
        move |value| {
            while let [first, later @ ..] = rest
                && *first < value
            {
                rest = later;
            }
            (rest.first() == Some(&value)) != is_complement
        }
    }
}

fn union(first: &[Value], second: &[Value]) -> Vec<Value> {
    let mut both = Vec::with_capacity(first.len() + second.len());
    let mut second = second.iter().copied().peekable();
    for &value in first {
        both.extend(std::iter::from_fn(|| second.next_if(|&other| other < value)));
        second.next_if_eq(&value);
        both.push(value);
    }
    both.extend(second);
    both
}

impl Values for Listed {
    fn below(size: u32) -> Self {
        Self { universe: size, list: None }
    }

    fn of(value: Value) -> Self {
        Self::new(&[value])
    }

    fn and(&self, other: &Self) -> Self {
        match (self.listed(), other.listed()) {
            (Some(own), Some(others)) if others.len() < own.len() => other.filtered(others, self.cursor()),
            (Some(own), _) => self.filtered(own, other.cursor()),
            (None, Some(others)) => other.filtered(others, self.cursor()),
            (None, None) => Self::all_but(self.universe, &union(self.list(), other.list())),
        }
    }

    fn or(&self, other: &Self) -> Self {
        match (self.listed(), other.listed()) {
            (_, Some([])) => self.clone(),
            (Some([]), _) => other.clone(),
            (Some(own), Some(others)) => Self::new(&union(own, others)),
            (Some(_), None) => other.or(self),
            (None, _) => {
                let mut is_in_other = other.cursor();
                Self { universe: self.universe, ..self.filtered(self.list(), |value| !is_in_other(value)) }
            }
        }
    }

    fn minus(&self, other: &Self) -> Self {
        match (self.listed(), other.listed()) {
            (_, Some([])) => self.clone(),
            (Some(own), _) => {
                let mut is_in_other = other.cursor();
                self.filtered(own, |value| !is_in_other(value))
            }
            (None, Some(others)) => Self::all_but(self.universe, &union(self.list(), others)),
            (None, None) => Self { universe: 0, ..other.filtered(other.list(), self.cursor()) },
        }
    }

    fn len(&self) -> u32 {
        self.listed().map_or_else(|| self.universe - self.list().len() as u32, |values| values.len() as u32)
    }

    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn is_single(&self) -> bool {
        self.len() == 1
    }

    fn contains(&self, value: Value) -> bool {
        self.list().binary_search(&value).is_ok() == (self.universe == 0)
    }

    fn members(&self) -> impl Iterator<Item = Value> {
        let mut is_member = self.cursor();
        let unlisted = (0..self.universe).filter(move |&value| is_member(value));
        self.listed().unwrap_or_default().iter().copied().chain(unlisted)
    }

    fn meets(&self, other: &Self) -> bool {
        match (self.listed(), other.listed()) {
            (Some(own), _) => own.iter().copied().any(other.cursor()),
            (None, Some(_)) => other.meets(self),
            // Each has more than half of the values.
            (None, None) => true,
        }
    }

    fn is_within(&self, other: &Self) -> bool {
        self.len() <= other.len()
            && match (self.listed(), other.listed()) {
                (None, None) => !other.list().iter().copied().any(self.cursor()),
                _ => self.members().all(other.cursor()),
            }
    }

    fn exclusions(&self) -> Option<&[Value]> {
        (self.universe != 0).then(|| self.list())
    }

    fn heap_bytes(&self) -> usize {
        self.list.as_ref().map_or(0, |list| 32 + size_of_val(&**list))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operation_agrees_with_bits() {
        const SIZE: u32 = 6;
        let as_bits = |set: &Listed| set.members().fold(0_u32, |bits, value| bits | 1 << value);
        let both_forms = |bits: u32| {
            let listed = |bits: u32| bits.members().collect::<Vec<_>>();
            [Listed::new(&listed(bits)), Listed::all_but(SIZE, &listed(u32::below(SIZE) & !bits))]
        };
        let sets: Vec<_> = (0..1 << SIZE).flat_map(|bits| both_forms(bits).map(|set| (bits, set))).collect();
        for (a, first) in &sets {
            assert_eq!((first.is_empty(), first.is_single()), (*a == 0, a.count_ones() == 1));
            assert_eq!(a.is_single(), a.count_ones() == 1);
            assert!((0..SIZE).all(|value| first.contains(value) == a.contains(value)));
            for (b, second) in &sets {
                let results = [first.and(second), first.or(second), first.minus(second)];
                assert_eq!(results.each_ref().map(as_bits), [a & b, a | b, a & !b]);
                assert!(results.iter().all(|set| set.listed().is_some() || 2 * set.len() > SIZE));
                assert_eq!((first.meets(second), first.is_within(second)), (a & b != 0, a & !b == 0));
            }
        }
    }
}
