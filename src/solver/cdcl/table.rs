//! Table constraints on four variables, and the choice of how to store them.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::dense::Dense;
use super::sparse::Sparse;
use super::values::{Bits, Value, Values, Words};
use crate::solver::model::worker::Ticks;

/// One thing for each of a table's columns.
pub type Quad<T> = [T; 4];

/// The tuples that a table allows. Column `c` takes the values below `sizes[c]`.
#[derive(Clone, Debug)]
pub struct Relation {
    pub sizes: Quad<u32>,
    pub tuples: Vec<Quad<Value>>,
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
    /// The values of the tuples that fit.
    Values(Quad<V>),
    /// Too many may fit for a look at them to pay. Never the answer once a domain has one value.
    Unexamined,
}

pub trait Table: std::fmt::Debug + Send + Sync + 'static {
    type Values: Values;
    /// Room that one search lends to every call.
    type Scratch: Default + Clone + std::fmt::Debug + Send + Sync;

    fn tuple(&self, tuple: usize) -> Quad<Value>;

    /// The work of the calls with this scratch since it was last asked, or else of a typical call.
    fn take_ticks(&self, scratch: &mut Self::Scratch) -> Ticks;

    fn support(
        &self,
        filter: Filter<'_>,
        domains: Quad<&Self::Values>,
        scratch: &mut Self::Scratch,
    ) -> Support<Self::Values>;

    /// Cuts `needed` down to values that are enough to rule out every tuple that fits `assumed`.
    /// A column is spared as far as the columns after it in `order` can do the work.
    fn blame(
        &self,
        filter: Filter<'_>,
        assumed: &Quad<Self::Values>,
        order: &[usize],
        needed: &mut Quad<Self::Values>,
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

/// The words of a set of `tuples` tuples, one bit each.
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

#[derive(Clone, Debug)]
pub(super) enum Stored {
    Narrow(Arc<[Dense<u32>]>),
    Medium(Arc<[Dense<Words<1>>]>),
    Wide(Arc<[Dense<Words<4>>]>),
    Sparse(Arc<[Sparse]>),
}

/// How tables are stored and revised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableSettings {
    /// Variables with more values than this get lists instead of bits. At most 256.
    pub most_bits: u32,
    /// A table of lists is revised once it has no more than this many tuples to look at.
    pub most_examined: usize,
}

impl TableSettings {
    /// Whether tables of so many tuples, with so many values in a column, are stored as bits.
    pub fn are_dense(self, tuples: usize, values: u32) -> bool {
        words_for(tuples) <= Dense::<u32>::MAX_WORDS && values <= self.most_bits.min(Words::<4>::CAPACITY)
    }
}

impl Tables {
    pub fn new(relations: Vec<Relation>, settings: TableSettings) -> Self {
        let most_values = relations.iter().flat_map(|relation| relation.sizes).max().unwrap_or(1);
        let most_tuples = relations.iter().map(|relation| relation.tuples.len()).max().unwrap_or(0);
        let (words, relations) = (words_for(most_tuples), relations.into_iter());
        let stored = if !settings.are_dense(most_tuples, most_values) {
            Stored::Sparse(relations.map(|relation| Sparse::new(relation, settings.most_examined)).collect())
        } else if most_values <= u32::CAPACITY {
            Stored::Narrow(relations.map(Dense::new).collect())
        } else if most_values <= Words::<1>::CAPACITY {
            Stored::Medium(relations.map(Dense::new).collect())
        } else {
            Stored::Wide(relations.map(Dense::new).collect())
        };
        Self { stored, words }
    }

    /// About what a search takes for each of its variables, with its share of the nodes and the trail.
    pub fn bytes_per_variable(&self) -> u64 {
        match self.stored {
            Stored::Narrow(_) => 190,
            Stored::Medium(_) => 240,
            Stored::Wide(_) | Stored::Sparse(_) => 440,
        }
    }
}
