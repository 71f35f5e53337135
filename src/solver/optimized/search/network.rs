//! The problem that the search solves: table constraints on variables, at most two per variable.
//!
//! A variable is an edge of a region, or a chain of edges that determine each other. A node is a
//! cell, and its tuples are the tiles.

use super::table::{Quad, Table, Values};

pub type Var = u32;
pub type NodeId = u32;

pub const NO_NODE: NodeId = NodeId::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub table: u32,
    /// Where the node's set of allowed tuples begins in [`Network::allowed`].
    pub allowed: u32,
    /// The search's clock when it last revised the node.
    pub revised_at: u64,
}

#[derive(Clone, Debug)]
pub struct Network<'a> {
    pub tables: &'a [Table],
    /// The number of quads of columns, which all tables share.
    pub quads: usize,
    pub nodes: Vec<Node>,
    /// The variables of each node, `quads` entries a node. They are distinct, or have one value.
    pub scopes: Vec<Quad<Var>>,
    pub domains: Vec<Values>,
    /// Sets of tuples. The first, which nodes share, allows every tuple.
    pub allowed: Vec<u64>,
}

impl<'a> Network<'a> {
    /// An empty network with room for so many nodes and variables.
    pub fn new(tables: &'a [Table], nodes: usize, variables: usize) -> Self {
        let quads = tables.first().map_or(1, |table| table.quads);
        let words = tables.iter().map(|table| table.words).max().unwrap_or(1);
        Self {
            tables,
            quads,
            nodes: Vec::with_capacity(nodes),
            scopes: Vec::with_capacity(nodes * quads),
            domains: Vec::with_capacity(variables),
            allowed: vec![u64::MAX; words],
        }
    }

    /// Adds a variable with the values below `size`.
    pub fn add_variable(&mut self, size: u8) -> Var {
        self.domains.push(((1_u64 << size) - 1) as Values);
        self.domains.len() as Var - 1
    }

    pub fn add_node(&mut self, table: u32, scope: impl IntoIterator<Item = Quad<Var>>) -> NodeId {
        self.nodes.push(Node { table, allowed: 0, revised_at: 0 });
        self.scopes.extend(scope);
        self.nodes.len() as NodeId - 1
    }

    /// Forbids every tuple of a node that is not in the set `tuples`.
    pub fn restrict(&mut self, node: NodeId, tuples: &[u64]) {
        let node = &mut self.nodes[node as usize];
        if node.allowed == 0 {
            node.allowed = self.allowed.len() as u32;
            self.allowed.extend_from_within(..tuples.len());
        }
        let allowed = &mut self.allowed[node.allowed as usize..];
        allowed.iter_mut().zip(tuples).for_each(|(allowed, tuples)| *allowed &= tuples);
    }

    pub fn table(&self, node: NodeId) -> &'a Table {
        &self.tables[self.nodes[node as usize].table as usize]
    }

    pub fn scope(&self, node: NodeId) -> &[Var] {
        self.scopes[node as usize * self.quads..][..self.quads].as_flattened()
    }

    /// [`Table::support`] with the node's table and allowed tuples.
    #[inline(always)]
    pub fn support(&self, node: NodeId, domains: &mut [Quad<Values>]) -> bool {
        let Node { table, allowed, .. } = self.nodes[node as usize];
        self.tables[table as usize].support(&self.allowed[allowed as usize..], domains)
    }

    /// [`Table::blame`] with the node's table and allowed tuples.
    #[inline(always)]
    pub fn blame(&self, node: NodeId, assumed: &[Quad<Values>], order: &[usize], needed: &mut [Values]) {
        let Node { table, allowed, .. } = self.nodes[node as usize];
        self.tables[table as usize].blame(&self.allowed[allowed as usize..], assumed, order, needed);
    }

    #[inline(always)]
    pub fn domains_of(&self, [a, b, c, d]: Quad<Var>) -> Quad<Values> {
        [
            self.domains[a as usize],
            self.domains[b as usize],
            self.domains[c as usize],
            self.domains[d as usize],
        ]
    }

    /// The domains of all of a node's variables.
    pub fn scope_domains(&self, node: NodeId) -> Vec<Quad<Values>> {
        self.scope(node).as_chunks().0.iter().map(|&quad| self.domains_of(quad)).collect()
    }

    /// The node's first tuple, from `first` on, that the domains still allow.
    pub fn tuple_from(&self, node: NodeId, first: usize) -> Option<usize> {
        let (table, allowed) =
            (self.table(node), &self.allowed[self.nodes[node as usize].allowed as usize..]);
        match self.quads {
            1 => table.tuple_from(first, allowed, &[self.domains_of(self.scopes[node as usize])]),
            _ => table.tuple_from(first, allowed, &self.scope_domains(node)),
        }
    }
}
