//! A table with very many tuples or values, where a revision costs what is still alive.
//!
//! The tuples are kept in the order of each column. A revision reads only those that the narrowest domain allows, and
//! collects the values of the ones that fit the other three (simple tabular reduction: Ullmann, 2007). While even the
//! narrowest domain allows very many, the revision is put off, since so wide a choice tells the neighbours little.

use std::ops::ControlFlow;

use super::large_set::{Form, LargeSet};
use super::table::{Filter, Quad, Relation, Support, Table};
use super::values::{Value, Values, has_member, members};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory, Ticks};

const TICKS_PER_CALL: Ticks = 90;
const TICKS_PER_TUPLE: Ticks = 5;

#[derive(Debug)]
pub struct Sparse {
    tuples: ClaimedVec<Quad<Value>>,
    columns: Quad<Column>,
    most_examined: usize,
}

/// The tuples in the order of their value in one column, each with its number.
#[derive(Debug)]
struct Column {
    /// The tuples with value `v` lie between entries `v` and `v + 1`.
    bounds: ClaimedVec<u32>,
    tuples: ClaimedVec<(u32, Quad<Value>)>,
}

impl Column {
    fn new(column: usize, Relation { sizes, tuples }: &Relation) -> Result<Self, OutOfMemory> {
        let mut bounds = ClaimedVec::filled(0, sizes[column] as usize + 1, tuples.memory())?;
        tuples.iter().for_each(|values| bounds[values[column] as usize] += 1);
        (1..bounds.len()).for_each(|value| bounds[value] += bounds[value - 1]);
        let mut sorted = ClaimedVec::filled(Default::default(), tuples.len(), tuples.memory())?;
        for (tuple, &values) in tuples.iter().enumerate().rev() {
            let place = &mut bounds[values[column] as usize];
            *place -= 1;
            sorted[*place as usize] = (tuple as u32, values);
        }
        Ok(Self { bounds, tuples: sorted })
    }

    #[inline(always)]
    fn holding(&self, value: Value) -> &[(u32, Quad<Value>)] {
        &self.tuples[self.bounds[value as usize] as usize..self.bounds[value as usize + 1] as usize]
    }
}

/// Where to read a set of tuples that includes all that fit.
#[derive(Clone, Copy)]
enum Source {
    /// Under the values of this column's domain.
    Column(usize),
    Filter,
}

#[derive(Debug)]
pub struct Scratch {
    /// For each column, a bit for each value. All are clear between calls.
    marks: Quad<ClaimedVec<u32>>,
    /// The first `alive` entries are the tuples that fit. There is room for all tuples and one more.
    tuples: ClaimedVec<Quad<Value>>,
    alive: usize,
    /// Room for all the values of a column, and one more.
    values: ClaimedVec<Value>,
    ticks: Ticks,
}

#[inline(always)]
fn is_marked(marks: &[u32], value: Value) -> bool {
    marks[value as usize / 32] >> (value % 32) & 1 == 1
}

/// Marks the values that a set lists or has bits for, or with `is_marking` false clears them again.
#[inline(always)]
fn mark(marks: &mut [u32], set: &LargeSet, is_marking: bool) {
    match (set.parts(), is_marking) {
        ((Form::Bits, words), true) => marks[..words.len()].copy_from_slice(words),
        ((Form::Bits, words), false) => marks[..words.len()].fill(0),
        ((_, values), true) => {
            values.iter().for_each(|&value| marks[value as usize / 32] |= 1 << (value % 32))
        }
        ((_, values), false) => values.iter().for_each(|&value| marks[value as usize / 32] = 0),
    }
}

impl Scratch {
    /// The distinct values in one column of the living tuples that pass.
    #[inline(always)]
    fn project(&mut self, column: usize, passes: impl Fn(&Quad<Value>) -> bool) -> &[Value] {
        let (seen, found, mut len) = (&mut self.marks[column][..], &mut self.values[..], 0);
        for value in
            self.tuples[..self.alive].iter().filter(|values| passes(values)).map(|values| values[column])
        {
            // Writing every value and keeping the new ones avoids a branch that cannot be predicted.
            found[len] = value;
            len += usize::from(!is_marked(seen, value));
            seen[value as usize / 32] |= 1 << (value % 32);
        }
        found[..len].iter().for_each(|&value| seen[value as usize / 32] = 0);
        self.ticks += 2 * self.alive as Ticks;
        &found[..len]
    }
}

impl Sparse {
    pub fn new(relation: Relation, most_examined: usize) -> Result<Self, OutOfMemory> {
        let [a, b, c, d] = [0, 1, 2, 3].map(|column| Column::new(column, &relation));
        Ok(Self { columns: [a?, b?, c?, d?], tuples: relation.tuples, most_examined })
    }

    /// The smallest source, and about the number of its tuples.
    fn source(&self, filter: Filter<'_>, domains: Quad<&LargeSet>) -> (Source, usize) {
        let mut best = (Source::Filter, self.tuples.len());
        for (index, (column, domain)) in self.columns.iter().zip(domains).enumerate() {
            let tuples = match domain.parts() {
                (Form::List, values) => values.iter().map(|&value| column.holding(value).len()).sum(),
                (Form::Bits, _) => domain.len() as usize * self.tuples.len() / (column.bounds.len() - 1),
                (Form::AllBut, _) => continue,
            };
            if tuples <= best.1 {
                best = (Source::Column(index), tuples);
            }
        }
        if !filter.allows_all && best.1 > filter.words.len() {
            let allowed = filter.words.iter().map(|word| word.count_ones() as usize).sum();
            if allowed < best.1 {
                best = (Source::Filter, allowed);
            }
        }
        best
    }

    /// Passes each tuple of a source that the filter allows to `visit`, until it breaks.
    #[inline(always)]
    fn read(
        &self,
        source: Source,
        filter: Filter<'_>,
        domains: Quad<&LargeSet>,
        mut visit: impl FnMut(usize, Quad<Value>) -> ControlFlow<()>,
    ) -> Option<usize> {
        let Source::Column(column) = source else {
            let mut allowed = members(filter.words).take_while(|&tuple| tuple < self.tuples.len());
            return allowed.find(|&tuple| visit(tuple, self.tuples[tuple]).is_break());
        };
        let found = domains[column].try_for_each_member(
            #[inline(always)]
            |value| {
                for &(tuple, values) in self.columns[column].holding(value) {
                    if filter.allows_all || has_member(filter.words, tuple as usize) {
                        visit(tuple as usize, values).map_break(|()| tuple as usize)?;
                    }
                }
                ControlFlow::Continue(())
            },
        );
        found.break_value()
    }

    /// Lists the tuples that fit in the scratch.
    fn collect(&self, source: Source, filter: Filter<'_>, domains: Quad<&LargeSet>, scratch: &mut Scratch) {
        let Scratch { marks, tuples, .. } = scratch;
        (0..4).for_each(|column| mark(&mut marks[column], domains[column], true));
        let is_inverted = domains.map(|domain| domain.parts().0 == Form::AllBut);
        let (marked, tuples) = (marks.each_ref().map(|marks| &marks[..]), &mut tuples[..]);
        let (mut alive, mut read) = (0, 0);
        self.read(
            source,
            filter,
            domains,
            #[inline(always)]
            |_, values| {
                let fits = |column: usize| is_marked(marked[column], values[column]) != is_inverted[column];
                tuples[alive] = values;
                alive += usize::from(fits(0) & fits(1) & fits(2) & fits(3));
                read += 1;
                ControlFlow::Continue(())
            },
        );
        (0..4).for_each(|column| mark(&mut marks[column], domains[column], false));
        (scratch.alive, scratch.ticks) = (alive, scratch.ticks + TICKS_PER_TUPLE * read);
    }
}

impl Table for Sparse {
    type Values = LargeSet;
    type Scratch = Scratch;
    const IS_LAZY: bool = true;

    fn scratch(tables: &[Self], memory: &Memory) -> Result<Scratch, OutOfMemory> {
        let tuples = tables.iter().map(|table| table.tuples.len()).max().unwrap_or(0);
        let values = tables
            .iter()
            .flat_map(|table| &table.columns)
            .map(|column| column.bounds.len())
            .max()
            .unwrap_or(0);
        let marks = || ClaimedVec::zeroed(2 * values.div_ceil(64), memory);
        Ok(Scratch {
            marks: [marks()?, marks()?, marks()?, marks()?],
            tuples: ClaimedVec::zeroed(tuples + 1, memory)?,
            alive: 0,
            values: ClaimedVec::zeroed(values + 1, memory)?,
            ticks: 0,
        })
    }

    fn tuple(&self, tuple: usize) -> Quad<Value> {
        self.tuples[tuple]
    }

    fn take_ticks(&self, scratch: &mut Scratch) -> Ticks {
        TICKS_PER_CALL + std::mem::take(&mut scratch.ticks)
    }

    fn support(
        &self,
        filter: Filter<'_>,
        domains: Quad<&LargeSet>,
        scratch: &mut Scratch,
    ) -> Support<LargeSet> {
        let (source, tuples) = self.source(filter, domains);
        if tuples > self.most_examined
            && filter.allows_all
            && !domains.iter().any(|domain| domain.is_single())
        {
            return Support::Unexamined;
        }
        self.collect(source, filter, domains, scratch);
        if scratch.alive == 0 {
            return Support::None;
        }
        let (mut values, mut changed) = (Quad::<LargeSet>::default(), 0);
        for (column, domain) in domains.into_iter().enumerate().filter(|(_, domain)| !domain.is_single()) {
            let used = scratch.project(column, |_| true);
            if used.len() < domain.len() as usize {
                (values[column], changed) = (LargeSet::of_distinct(used), changed | 1 << column);
            }
        }
        Support::Values { values, changed }
    }

    fn blame(
        &self,
        filter: Filter<'_>,
        assumed: &Quad<LargeSet>,
        order: &[usize],
        lost: &mut Quad<LargeSet>,
        scratch: &mut Scratch,
    ) {
        let (mut assumed, mut order) = (assumed.clone(), order.to_vec());
        if self.source(filter, assumed.each_ref()).1 > self.most_examined {
            // Too many tuples fit to read them all. So all the losses of the narrowest column are blamed, and only
            // the tuples that survive those are read.
            let left = |place: &usize| assumed[order[*place]].len() - lost[order[*place]].len();
            if let Some(narrowest) = (0..order.len()).rev().min_by_key(left) {
                let column = order.remove(narrowest);
                assumed[column] = assumed[column].minus(&lost[column]);
            }
        }
        self.collect(self.source(filter, assumed.each_ref()).0, filter, assumed.each_ref(), scratch);
        for (place, &column) in order.iter().enumerate() {
            // A tuple that an earlier column has been blamed for, or that a later one can be, is not this one's.
            let is_left_to_it = |values: &Quad<Value>| {
                (0..order.len())
                    .all(|other| other == place || !lost[order[other]].contains(values[order[other]]))
            };
            scratch.ticks += TICKS_PER_TUPLE * scratch.alive as Ticks;
            lost[column] = LargeSet::of_distinct(scratch.project(column, is_left_to_it));
        }
    }

    fn find_tuple(
        &self,
        filter: Filter<'_>,
        domains: Quad<&LargeSet>,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Option<usize> {
        self.read(self.source(filter, domains).0, filter, domains, |tuple, values| {
            let fits = (0..4).all(|column| domains[column].contains(values[column]));
            if fits { visit(tuple) } else { ControlFlow::Continue(()) }
        })
    }
}
