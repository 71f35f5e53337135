//! The problem that the search solves: table constraints on variables, of which most are in two.
//!
//! A variable is an edge of a region, a chain of edges that determine each other, or the side of a
//! block. A node is a cell or a block, and its tuples are the ways to tile it.

use super::table::{Filter, Quad, Tables};
use super::values::Value;
use crate::collections::buffer;

pub type Var = u32;
pub type NodeId = u32;

pub const NO_NODE: NodeId = NodeId::MAX;
/// The table of a node that only keeps its place in the numbering.
pub const NO_TABLE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Distinct variables, but for those with one value.
    pub scope: Quad<Var>,
    pub table: u32,
    /// Where the node's filter begins in [`Network::filters`].
    filter: u32,
    /// The search's clock when it last revised the node.
    pub revised_at: u64,
}

#[derive(Clone, Debug)]
pub struct Network {
    pub tables: Tables,
    pub nodes: Vec<Node>,
    /// The number of values of each variable.
    pub sizes: Vec<u32>,
    /// Variables that are held to one value, or with `None` to one that they lack.
    pub fixed: Vec<(Var, Option<Value>)>,
    /// The nodes of each variable that has more than two. The search lists them.
    pub(super) fans: Vec<Vec<NodeId>>,
    /// Sets of tuples. The first, which nodes share, allows every tuple.
    filters: Vec<u64>,
}

impl Network {
    /// A network with room for so many nodes, and variables with these numbers of values.
    pub fn new(tables: Tables, nodes: usize, sizes: Vec<u32>) -> Self {
        let filters = vec![u64::MAX; tables.words];
        let mut network =
            Self { tables, nodes: Vec::new(), sizes, fixed: Vec::new(), fans: Vec::new(), filters };
        buffer::reserve(&mut network.nodes, nodes);
        network
    }

    /// A copy of what a search keeps of it.
    pub(super) fn fork(&self) -> Self {
        let (nodes, filters) = (buffer::copy_of(&self.nodes), buffer::copy_of(&self.filters));
        Self {
            tables: self.tables.clone(),
            nodes,
            sizes: Vec::new(),
            fixed: Vec::new(),
            fans: self.fans.clone(),
            filters,
        }
    }

    #[inline]
    pub fn add_node(&mut self, table: u32, scope: Quad<Var>) {
        self.nodes.push(Node { scope, table, filter: 0, revised_at: 0 });
    }

    /// Forbids every tuple of a node that is not in the set `tuples`. Returns whether any is left.
    pub fn restrict(&mut self, node: NodeId, tuples: &[u64]) -> bool {
        let node = &mut self.nodes[node as usize];
        if node.filter == 0 {
            node.filter = self.filters.len().try_into().expect("the filters fit the memory that was claimed");
            self.filters.extend_from_within(..self.tables.words);
        }
        let filter = &mut self.filters[node.filter as usize..][..self.tables.words];
        let tuples = tuples.iter().chain(std::iter::repeat(&0));
        filter.iter_mut().zip(tuples).for_each(|(allowed, tuples)| *allowed &= tuples);
        filter.iter().any(|&allowed| allowed != 0)
    }

    #[inline(always)]
    pub fn filter(&self, node: &Node) -> Filter<'_> {
        Filter {
            words: &self.filters[node.filter as usize..][..self.tables.words],
            allows_all: node.filter == 0,
        }
    }
}
