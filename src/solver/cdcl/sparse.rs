//! A table with very many tuples or values, where a revision costs what is alive.
//!
//! The tuples are kept in the order of each column. A revision reads only those that the narrowest
//! domain allows, and waits while even they are many: so wide a choice tells the neighbours little.

use std::ops::ControlFlow;

use super::listed::Listed;
use super::table::{Filter, Quad, Relation, Support, Table};
use super::values::{Value, Values, has_member, members};
use crate::solver::model::worker::Ticks;

const TICKS_PER_CALL: Ticks = 180;
const TICKS_PER_TUPLE: Ticks = 12;

#[derive(Debug)]
pub struct Sparse {
    tuples: Vec<Quad<Value>>,
    columns: Quad<Column>,
    most_examined: usize,
}

#[derive(Debug)]
struct Column {
    /// The tuples with value `v` lie between entries `v` and `v + 1`.
    bounds: Vec<u32>,
    tuples: Vec<(u32, Quad<Value>)>,
}

impl Column {
    fn new(column: usize, size: u32, tuples: &[Quad<Value>]) -> Self {
        let mut bounds = vec![0; size as usize + 1];
        tuples.iter().for_each(|values| bounds[values[column] as usize] += 1);
        (1..bounds.len()).for_each(|value| bounds[value] += bounds[value - 1]);
        let mut sorted = vec![Default::default(); tuples.len()];
        for (tuple, &values) in tuples.iter().enumerate().rev() {
            let place = &mut bounds[values[column] as usize];
            *place -= 1;
            sorted[*place as usize] = (tuple as u32, values);
        }
        Self { bounds, tuples: sorted }
    }

    fn holding(&self, value: Value) -> &[(u32, Quad<Value>)] {
        &self.tuples[self.bounds[value as usize] as usize..self.bounds[value as usize + 1] as usize]
    }
}

/// Where to find a set of tuples that includes all that fit.
#[derive(Clone, Copy)]
enum Source<'a> {
    Column(usize, &'a [Value]),
    Filter,
}

#[derive(Clone, Debug, Default)]
pub struct Scratch {
    alive: Vec<Quad<Value>>,
    values: Vec<Value>,
    ticks: Ticks,
}

impl Scratch {
    /// The values in one column of the tuples in `alive` that pass.
    fn project(&mut self, column: usize, passes: impl Fn(&Quad<Value>) -> bool) -> &[Value] {
        self.values.clear();
        self.values.extend(self.alive.iter().filter(|values| passes(values)).map(|values| values[column]));
        self.values.sort_unstable();
        self.values.dedup();
        self.ticks += TICKS_PER_TUPLE * self.alive.len() as Ticks;
        &self.values
    }
}

impl Sparse {
    pub fn new(Relation { sizes, tuples }: Relation, most_examined: usize) -> Self {
        Self {
            columns: std::array::from_fn(|column| Column::new(column, sizes[column], &tuples)),
            tuples,
            most_examined,
        }
    }

    /// The smallest source, and the number of its tuples.
    fn source<'a>(&self, filter: Filter<'_>, domains: Quad<&'a Listed>) -> (Source<'a>, usize) {
        let mut best = (Source::Filter, self.tuples.len());
        for (column, domain) in domains.into_iter().enumerate() {
            if let Some(values) = domain.listed().filter(|values| values.len() <= best.1) {
                let tuples = values.iter().map(|&value| self.columns[column].holding(value).len()).sum();
                if tuples <= best.1 {
                    best = (Source::Column(column, values), tuples);
                }
            }
        }
        if !filter.allows_all && best.1 > filter.words.len() {
            let allowed = self.allowed_by(filter).take(best.1).count();
            if allowed < best.1 {
                best = (Source::Filter, allowed);
            }
        }
        best
    }

    fn allowed_by(&self, filter: Filter<'_>) -> impl Iterator<Item = usize> {
        members(filter.words).take_while(|&tuple| tuple < self.tuples.len())
    }

    fn find_in(
        &self,
        source: Source<'_>,
        filter: Filter<'_>,
        domains: Quad<&Listed>,
        mut visit: impl FnMut(usize, Quad<Value>) -> ControlFlow<()>,
    ) -> Option<usize> {
        let fits = |values: &Quad<Value>, known: usize| {
            (0..4).all(|column| column == known || domains[column].contains(values[column]))
        };
        match source {
            Source::Filter => self.allowed_by(filter).find(|&tuple| {
                fits(&self.tuples[tuple], usize::MAX) && visit(tuple, self.tuples[tuple]).is_break()
            }),
            Source::Column(column, values) => {
                for &value in values {
                    for &(tuple, values) in self.columns[column].holding(value) {
                        let is_allowed = filter.allows_all || has_member(filter.words, tuple as usize);
                        if is_allowed && fits(&values, column) && visit(tuple as usize, values).is_break() {
                            return Some(tuple as usize);
                        }
                    }
                }
                None
            }
        }
    }

    fn collect(
        &self,
        source: (Source<'_>, usize),
        filter: Filter<'_>,
        domains: Quad<&Listed>,
        into: &mut Scratch,
    ) {
        into.alive.clear();
        into.ticks += TICKS_PER_CALL + TICKS_PER_TUPLE * source.1 as Ticks;
        self.find_in(source.0, filter, domains, |_, values| {
            into.alive.push(values);
            ControlFlow::Continue(())
        });
    }
}

impl Table for Sparse {
    type Values = Listed;
    type Scratch = Scratch;

    fn tuple(&self, tuple: usize) -> Quad<Value> {
        self.tuples[tuple]
    }

    fn take_ticks(&self, scratch: &mut Scratch) -> Ticks {
        TICKS_PER_CALL + std::mem::take(&mut scratch.ticks)
    }

    fn support(&self, filter: Filter<'_>, domains: Quad<&Listed>, scratch: &mut Scratch) -> Support<Listed> {
        let source = self.source(filter, domains);
        if source.1 > self.most_examined
            && filter.allows_all
            && !domains.iter().any(|domain| domain.is_single())
        {
            return Support::Unexamined;
        }
        self.collect(source, filter, domains, scratch);
        if scratch.alive.is_empty() {
            return Support::None;
        }
        Support::Values(std::array::from_fn(|column| {
            let domain = domains[column];
            if domain.is_single() {
                return domain.clone();
            }
            let values = scratch.project(column, |_| true);
            if values.len() == domain.len() as usize { domain.clone() } else { Listed::new(values) }
        }))
    }

    fn blame(
        &self,
        filter: Filter<'_>,
        assumed: &Quad<Listed>,
        order: &[usize],
        needed: &mut Quad<Listed>,
        scratch: &mut Scratch,
    ) {
        let (mut assumed, mut order) = (assumed.clone(), order.to_vec());
        if self.source(filter, assumed.each_ref()).1 > self.most_examined {
            // Too many tuples fit. So the narrowest column is not spared at all, and the rest are weighed.
            let left = |place: &usize| assumed[order[*place]].len() - needed[order[*place]].len();
            if let Some(narrowest) = (0..order.len()).rev().min_by_key(left) {
                let column = order.remove(narrowest);
                assumed[column] = assumed[column].minus(&needed[column]);
            }
        }
        self.collect(self.source(filter, assumed.each_ref()), filter, assumed.each_ref(), scratch);
        for (place, &column) in order.iter().enumerate() {
            let is_left_to_it = |values: &Quad<Value>| {
                !order[place + 1..].iter().any(|&later| needed[later].contains(values[later]))
            };
            needed[column] = Listed::new(scratch.project(column, is_left_to_it));
            scratch.alive.retain(|values| !needed[column].contains(values[column]));
        }
        debug_assert!(scratch.alive.is_empty());
    }

    fn find_tuple(
        &self,
        filter: Filter<'_>,
        domains: Quad<&Listed>,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Option<usize> {
        self.find_in(self.source(filter, domains).0, filter, domains, |tuple, _| visit(tuple))
    }
}
