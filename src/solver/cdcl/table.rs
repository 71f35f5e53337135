//! Table constraints on four variables, and the choice of how to store them.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::dense::Dense;
use super::sparse::Sparse;
use super::values::{Bits, Value, Values, Words};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory, Ticks};

/// One thing for each of a table's columns.
pub type Quad<T> = [T; 4];

/// The tuples that a table allows. Column `c` takes the values below `sizes[c]`.
#[derive(Debug)]
pub struct Relation {
    pub sizes: Quad<u32>,
    pub tuples: ClaimedVec<Quad<Value>>,
}

/// The tuples of its table that one node may use, with a bit for each.
#[derive(Clone, Copy, Debug)]
pub struct Filter<'a> {
    pub words: &'a [u64],
    pub allows_all: bool,
}

/// What a table makes of its variables' domains.
pub enum Support<V> {
    /// No tuple fits.
    None,
    /// `changed` has a bit for each column that loses a value. For those, `values` has the ones that are left.
    Values { values: Quad<V>, changed: u8 },
    /// Too many tuples may fit for a look at them to pay. This is never the answer once a domain has one value.
    Unexamined,
}

pub trait Table: std::fmt::Debug + Send + Sync + Sized + 'static {
    type Values: Values;
    /// Room that one search lends to every call.
    type Scratch: std::fmt::Debug + Send + Sync;
    /// Whether a revision is so dear that it is put off while the domains are large.
    const IS_LAZY: bool;

    fn scratch(tables: &[Self], memory: &Memory) -> Result<Self::Scratch, OutOfMemory>;

    fn tuple(&self, tuple: usize) -> Quad<Value>;

    /// The work of the last call with this scratch.
    fn take_ticks(&self, scratch: &mut Self::Scratch) -> Ticks;

    fn support(
        &self,
        filter: Filter<'_>,
        domains: Quad<&Self::Values>,
        scratch: &mut Self::Scratch,
    ) -> Support<Self::Values>;

    /// Every tuple that fits `assumed` has a value in `lost`. This cuts `lost` down to values that are still enough
    /// for that. Each column of `order` is spared as far as the columns after it can do the work.
    fn blame(
        &self,
        filter: Filter<'_>,
        assumed: &Quad<Self::Values>,
        order: &[usize],
        lost: &mut Quad<Self::Values>,
        scratch: &mut Self::Scratch,
    );

    /// Passes the tuples that fit to `visit`, until it breaks. Returns the tuple at which it did.
    fn find_tuple(
        &self,
        filter: Filter<'_>,
        domains: Quad<&Self::Values>,
        visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Option<usize>;
}

/// The words of a set of `tuples` tuples, one bit each. Dense tables are compiled for only a few such numbers.
pub fn words_for(tuples: usize) -> usize {
    match tuples.div_ceil(64) {
        words @ ..=4 => words.max(1),
        words @ ..=Dense::<u32>::MAX_WORDS => words.next_power_of_two(),
        words => words,
    }
}

/// The tables of one network, in the quickest form that holds them all. Clones share them.
#[derive(Clone, Debug)]
pub struct Tables {
    pub(super) stored: Stored,
    /// The words of a filter.
    pub words: usize,
}

/// Dense tables for up to 32, 64 and 256 values, and sparse ones for any number.
#[derive(Clone, Debug)]
pub(super) enum Stored {
    Narrow(Arc<ClaimedVec<Dense<u32>>>),
    Medium(Arc<ClaimedVec<Dense<Words<1>>>>),
    Wide(Arc<ClaimedVec<Dense<Words<4>>>>),
    Sparse(Arc<ClaimedVec<Sparse>>),
}

/// Where dense tables end, and how lazy sparse ones are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableLimits {
    /// Tables whose variables have more values than this are sparse.
    pub most_dense_values: u32,
    /// A sparse table is revised once it has no more than this many tuples to look at.
    pub most_examined: usize,
}

impl TableLimits {
    /// Whether tables of so many tuples, with so many values in a column, are dense.
    pub fn are_dense(self, tuples: usize, values: u32) -> bool {
        words_for(tuples) <= Dense::<u32>::MAX_WORDS
            && values <= self.most_dense_values.min(Words::<4>::CAPACITY)
    }
}

impl Tables {
    pub fn new(mut relations: ClaimedVec<Relation>, limits: TableLimits) -> Result<Self, OutOfMemory> {
        fn compiled<T>(
            relations: &mut ClaimedVec<Relation>,
            compile: impl Fn(Relation) -> Result<T, OutOfMemory>,
        ) -> Result<Arc<ClaimedVec<T>>, OutOfMemory> {
            let mut tables = ClaimedVec::with_capacity(relations.len(), relations.memory())?;
            for relation in relations.drain(..) {
                tables.push_reserved(compile(relation)?);
            }
            Ok(Arc::new(tables))
        }

        let most_values = relations.iter().flat_map(|relation| relation.sizes).max().unwrap_or(1);
        let most_tuples = relations.iter().map(|relation| relation.tuples.len()).max().unwrap_or(0);
        let stored = if !limits.are_dense(most_tuples, most_values) {
            Stored::Sparse(compiled(&mut relations, |relation| Sparse::new(relation, limits.most_examined))?)
        } else if most_values <= u32::CAPACITY {
            Stored::Narrow(compiled(&mut relations, Dense::new)?)
        } else if most_values <= Words::<1>::CAPACITY {
            Stored::Medium(compiled(&mut relations, Dense::new)?)
        } else {
            Stored::Wide(compiled(&mut relations, Dense::new)?)
        };
        Ok(Self { stored, words: words_for(most_tuples) })
    }

    /// The tables of a network whose nodes are all alike.
    pub fn single(relation: Relation, limits: TableLimits) -> Result<Self, OutOfMemory> {
        let memory = relation.tuples.memory().clone();
        Self::new(ClaimedVec::collect([relation], &memory)?, limits)
    }

    /// About what a search claims at first for each of its variables, with its share of the nodes and the trail.
    /// It lets a search that cannot fit be refused before any of it is built.
    pub fn bytes_per_variable(&self) -> u64 {
        match self.stored {
            Stored::Narrow(_) => 120,
            Stored::Medium(_) => 150,
            Stored::Wide(_) => 240,
            Stored::Sparse(_) => 360,
        }
    }
}
