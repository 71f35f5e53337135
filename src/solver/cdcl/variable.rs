//! What a search keeps of each variable, beside its domain.

use super::network::{NO_NODE, Network, NodeId};
use super::values::Value;

/// Above every node's number.
const FAN: NodeId = 1 << 31;

#[derive(Clone, Debug)]
pub struct Variable<V> {
    /// If it has more than two, the second is [`FAN`] plus their place in the network's list.
    pub nodes: [NodeId; 2],
    pub last_event: u32,
    pub watched: u32,
    pub root_domain: V,
    /// The value to try first: the one that it last had (Pipatsrisawat and Darwiche), if that was
    /// in the current start.
    pub phase: Value,
    pub phase_start: u32,
    /// Its value in the largest assignment without a conflict of this mode, if it was in it (Biere and Fleury).
    pub target: Value,
    pub target_mode: u32,
}

impl<V> Variable<V> {
    /// A variable with one node is never narrowed or decided: any tuple that the node has left will do.
    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.nodes[1] != NO_NODE
    }

    /// Where the network lists the nodes of a shared variable, if it has more than two.
    #[inline(always)]
    pub fn fan(&self) -> Option<usize> {
        debug_assert!(self.is_shared());
        self.nodes[1].checked_sub(FAN).map(|fan| fan as usize)
    }

    /// The nodes of a shared variable.
    #[inline(always)]
    pub fn nodes<'a>(&'a self, network: &'a Network) -> &'a [NodeId] {
        self.fan().map_or(&self.nodes, |fan| &network.fans[fan])
    }

    /// Returns whether that makes it shared.
    #[inline(always)]
    pub fn add_node(&mut self, node: NodeId, fans: &mut Vec<Vec<NodeId>>) -> bool {
        debug_assert!(!self.nodes.contains(&node), "a node's variables are distinct");
        let was_shared = self.is_shared();
        match self.nodes {
            [first, NO_NODE] => self.nodes[usize::from(first != NO_NODE)] = node,
            _ if let Some(fan) = self.fan() => fans[fan].push(node),
            [first, second] => {
                self.nodes[1] = FAN + fans.len() as NodeId;
                fans.push(vec![first, second, node]);
            }
        }
        self.is_shared() != was_shared
    }

    #[inline(always)]
    pub fn node_other_than(&self, node: NodeId) -> NodeId {
        self.nodes[usize::from(self.nodes[0] == node)]
    }
}
