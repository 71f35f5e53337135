//! What a search keeps of each variable, beside its domain.

use super::network::{NO_NODE, Network, NodeId};
use super::values::Value;
use crate::limits::OutOfMemory;

/// Marks an entry of [`Variable::nodes`] that is no node, but the number of a list of nodes.
const LISTED: NodeId = 1 << 31;

#[derive(Clone, Debug)]
pub struct Variable<V> {
    /// The nodes that it is in. An edge has two, but a wire may have more. Then the second entry is [`LISTED`] plus
    /// the number of their list in the network.
    pub nodes: [NodeId; 2],
    /// The place on the trail of its latest event. Each event links to the one before.
    pub last_event: u32,
    /// 0 if no clause has ever watched it, and else one more than the number of its watch lists.
    pub watched: u32,
    /// Its values at the root. Those that went there never come back, and need no explanation.
    pub root_domain: V,
    /// The value that it last had, to be tried first (phase saving: Pipatsrisawat and Darwiche), and the
    /// [`run`](super::search::Search::run) in which it had it.
    pub phase: Value,
    pub phase_run: u32,
    /// Its value in the largest assignment without a conflict (target phases: Biere and Fleury), and the
    /// [`mode`](super::restart::RestartState::mode) in which that was found.
    pub target: Value,
    pub target_mode: u32,
}

impl<V> Variable<V> {
    /// Whether it is in several nodes. A variable that is in only one, such as an edge on a free side of the region,
    /// is never narrowed or decided: any tuple that the node has left will do.
    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.nodes[1] != NO_NODE
    }

    /// For a shared variable in more than two nodes, the number of their list.
    #[inline(always)]
    pub fn node_list(&self) -> Option<usize> {
        debug_assert!(self.is_shared());
        self.nodes[1].checked_sub(LISTED).map(|list| list as usize)
    }

    /// The nodes of a shared variable.
    #[inline(always)]
    pub fn nodes<'a>(&'a self, network: &'a Network) -> &'a [NodeId] {
        self.node_list().map_or(&self.nodes, |list| &network.node_lists[list])
    }

    /// Returns whether that makes it shared.
    #[inline(always)]
    pub fn add_node(&mut self, node: NodeId, network: &mut Network) -> Result<bool, OutOfMemory> {
        debug_assert!(!self.nodes.contains(&node), "a node's variables are distinct");
        let was_shared = self.is_shared();
        match self.nodes {
            [first, NO_NODE] => self.nodes[usize::from(first != NO_NODE)] = node,
            _ if let Some(list) = self.node_list() => network.node_lists[list].push(node)?,
            [first, second] => self.nodes[1] = LISTED + network.add_node_list(&[first, second, node])?,
        }
        Ok(self.is_shared() != was_shared)
    }

    #[inline(always)]
    pub fn node_other_than(&self, node: NodeId) -> NodeId {
        self.nodes[usize::from(self.nodes[0] == node)]
    }
}
