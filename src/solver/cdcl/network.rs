//! The problem that the search solves: table constraints on variables, of which most are in two tables.

use super::table::{Filter, Quad, Tables};
use super::values::Value;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};

pub type Var = u32;
pub type NodeId = u32;

pub const NO_NODE: NodeId = NodeId::MAX;
/// The table of a node that only keeps its place in the numbering, as a hole does.
pub const NO_TABLE: u32 = u32::MAX;

/// A set of tuples to which nodes can be restricted, as a pin restricts a cell to some tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FilterId(u32);

impl FilterId {
    const ALLOWS_ALL: Self = Self(0);
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Its variables. They are distinct, except for those that have only one value.
    pub scope: Quad<Var>,
    pub table: u32,
    filter: FilterId,
    /// The search's clock when it last revised the node. At 0 it has yet to do so.
    pub revised_at: u64,
}

/// For each variable a set of values, as bits, such that the network is arc consistent with them.
pub type Consistent<'a> = &'a (dyn Fn(Var) -> &'a [u64] + 'a);

#[derive(Debug)]
pub struct Network {
    pub tables: Tables,
    pub nodes: ClaimedVec<Node>,
    /// The number of values of each variable.
    pub(super) sizes: ClaimedVec<u32>,
    /// Columns of nodes that are held to one value, or with `None` to one that they lack.
    pub(super) fixed: ClaimedVec<(NodeId, u8, Option<Value>)>,
    /// The nodes of each variable that is in more than two. The search lists them.
    pub(super) node_lists: ClaimedVec<ClaimedVec<NodeId>>,
    /// The words of all filters. A [`FilterId`] is the index of a first word.
    filters: ClaimedVec<u64>,
}

impl Network {
    /// Variables, events and words of filters are numbered in 32 bits. There are a few events for each variable.
    pub const MOST_VARIABLES: u64 = u32::MAX as u64 / 16;

    /// A network with room for so many nodes, and variables with these numbers of values.
    pub fn new(tables: Tables, nodes: usize, sizes: ClaimedVec<u32>) -> Result<Self, OutOfMemory> {
        let memory = sizes.memory();
        Ok(Self {
            nodes: ClaimedVec::with_capacity(nodes, memory)?,
            fixed: ClaimedVec::new(memory),
            node_lists: ClaimedVec::new(memory),
            filters: ClaimedVec::filled(u64::MAX, tables.words, memory)?,
            tables,
            sizes,
        })
    }

    pub(super) fn memory(&self) -> &Memory {
        self.nodes.memory()
    }

    /// Adds one of the nodes that there is room for.
    #[inline]
    pub fn add_node(&mut self, table: u32, scope: Quad<Var>) {
        self.nodes.push_reserved(Node { scope, table, filter: FilterId::ALLOWS_ALL, revised_at: 0 });
    }

    /// Holds the variable in one column of a node to a value. With `None` there is no solution.
    pub fn fix(&mut self, node: NodeId, column: usize, value: Option<Value>) -> Result<(), OutOfMemory> {
        self.fixed.push((node, column as u8, value))
    }

    /// Stores a set of tuples, with a bit for each, for any number of nodes to [use](Self::set_filter).
    pub fn add_filter(&mut self, tuples: &[u64]) -> Result<FilterId, OutOfMemory> {
        let start = self.filters.len();
        let id = u32::try_from(start).map_err(|_| self.memory().too_many_to_number())?;
        self.filters.extend_from_slice(&tuples[..tuples.len().min(self.tables.words)])?;
        self.filters.resize(start + self.tables.words, 0)?;
        Ok(FilterId(id))
    }

    #[inline]
    pub fn set_filter(&mut self, node: NodeId, filter: FilterId) {
        self.nodes[node as usize].filter = filter;
    }

    /// Forbids every tuple of a node that is not in the set `tuples`. Returns whether any is left. The node must
    /// not share a filter with others.
    pub fn restrict(&mut self, node: NodeId, tuples: &[u64]) -> Result<bool, OutOfMemory> {
        if self.nodes[node as usize].filter == FilterId::ALLOWS_ALL {
            self.nodes[node as usize].filter = self.add_filter(tuples)?;
        }
        let filter = &mut self.filters[self.nodes[node as usize].filter.0 as usize..][..self.tables.words];
        filter.iter_mut().zip(tuples).for_each(|(allowed, tuples)| *allowed &= tuples);
        Ok(filter.iter().any(|&allowed| allowed != 0))
    }

    #[inline(always)]
    pub(super) fn filter(&self, node: &Node) -> Filter<'_> {
        Filter {
            words: &self.filters[node.filter.0 as usize..][..self.tables.words],
            allows_all: node.filter == FilterId::ALLOWS_ALL,
        }
    }

    pub(super) fn add_node_list(&mut self, nodes: &[NodeId]) -> Result<u32, OutOfMemory> {
        self.node_lists.push(ClaimedVec::copy_of(nodes, self.nodes.memory())?)?;
        Ok(self.node_lists.len() as u32 - 1)
    }
}
